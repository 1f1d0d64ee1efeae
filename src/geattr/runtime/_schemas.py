"""What a generated package offers to the code that serves any schema."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from geattr._errors import GeAttrError, missing_key
from geattr.runtime._annotations import NO_DEFAULT
from geattr.runtime._entries import Attrs
from geattr.runtime._kinds import AnyKind
from geattr.runtime._places import place_of
from geattr.runtime._value import BaseValue


class Pair(NamedTuple):
    """A message that holds one attribute's name and its value message."""

    full_name: str
    name_field: str
    value_field: str


class Schema:
    """One generated package's kinds, with the means to read and write them.

    `decode` gives any attribute as a Python value. `fields` are the containers that the table
    names, which come first on a holder that has several. `getters` take opened `Attrs`, a key and
    a default; a package whose accessors take maps passes those, since they are quicker.
    """

    def __init__(
        self,
        value_class: type[BaseValue[Any, Any]],
        decode: Callable[[Any], Any],
        *,
        fields: Sequence[str],
        pairs: Collection[Pair] = (),
        getters: Mapping[AnyKind, Callable[..., Any]] | None = None,
    ) -> None:
        self.value_class, self.decode, self.fields, self.pairs = value_class, decode, fields, pairs
        self.writer = value_class.writer
        self.reader, self.inference = self.writer.reader, self.writer.inference
        self.kinds, self.message = self.reader.kinds, self.reader.layout.message
        self.getters = getters or {kind: partial(self._get, kind) for kind in self.kinds}

    def for_version(self, value: Descriptor) -> Schema:
        """Return this schema for another version of its value message, which may lack kinds."""
        other = copy.copy(self)
        other.writer = self.writer.for_version(value)
        return other

    def _get(self, kind: AnyKind, attrs: Attrs, key: str, default: object = NO_DEFAULT) -> object:
        try:
            if key in attrs:
                attr: Message = attrs[key]
                if kind.holds(attr):
                    return kind.read(attr)
                raise self.reader.mismatch(kind, attr)
            if default is NO_DEFAULT:
                raise missing_key(key, attrs)
        except GeAttrError as error:
            raise error.at(place_of(None, key)) from None
        return default
