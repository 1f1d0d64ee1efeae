"""A dataclass's plan: how each field is read and written. It is worked out once for a schema."""

from __future__ import annotations

import dataclasses
import inspect
import sys
from collections.abc import Callable
from functools import lru_cache
from types import NoneType, SimpleNamespace, UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, RecordError, wrong_type
from geattr._records.codecs import Codec, Codecs, Convert, flattened
from geattr.runtime import (
    NO_DEFAULT,
    Attrs,
    Container,
    MessageKind,
    Prepared,
    check_key,
    container_of,
    place_of,
)

_RecordT = TypeVar("_RecordT")

# Called as a generated getter is, with an attribute map, a key and a default.
_Getter = Callable[[Attrs, str, object], object]


class _Field(NamedTuple):
    name: str
    key: str
    codec: Codec
    get: _Getter
    default: object
    stores_none: bool
    """Whether `None` is written as a missing key, which it then reads back from."""


class Plan(Generic[_RecordT]):
    """Reads and writes one dataclass, in one container of a schema."""

    def __init__(self, cls: type[_RecordT], container: Container) -> None:
        if not (isinstance(cls, type) and dataclasses.is_dataclass(cls)):
            raise wrong_type("a dataclass", cls)
        self._cls: type[_RecordT] = cls
        self._container, self._schema = container, container.schema
        self._codecs = Codecs(self._schema.kinds, self._nested)
        self._fields: list[_Field] = []
        errors: list[GeAttrError] = []
        for field in dataclasses.fields(cls):
            try:
                if field.init:
                    self._fields.append(self._plan_field(field, _annotation(cls, field)))
            except GeAttrError as error:
                errors.append(error.at(f"field {field.name!r}"))
        if errors:
            raise RecordError(f"{cls.__name__} cannot be a record:", errors)

        self._names = [field.name for field in self._fields]
        self._reads = [(field.get, field.key, field.default) for field in self._fields]
        self._positional = self._names == [
            parameter.name
            for parameter in inspect.signature(cls).parameters.values()
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        ]

    def _plan_field(self, field: dataclasses.Field[object], hint: object) -> _Field:
        key = field.metadata.get("key", field.name)
        check_key(key)
        if any(key == earlier.key for earlier in self._fields):
            raise KindError(f"an earlier field has the key {key!r} too")

        default: object = NO_DEFAULT if field.default is dataclasses.MISSING else field.default
        factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
        optional = get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint)
        if optional and len(get_args(hint)) == 2:
            [hint] = set(get_args(hint)) - {NoneType}
            if default is NO_DEFAULT and factory is None:
                default = None
        codec = self._codecs.for_hint(hint)
        get = self._schema.getters.get(codec.kind)
        if get is None:
            raise KindError(f"this schema stores {codec.kind.label} only in lists")
        if codec.load or factory:
            get = _converting(get, codec.load, factory)
        return _Field(field.name, key, codec, get, default, optional and default is None)

    def _nested(self, cls: type) -> Codec:
        kind = self._schema.kinds.by_name.get("NAMED_ATTRS")
        if not isinstance(kind, MessageKind):
            raise KindError("the schema has no NAMED_ATTRS kind to hold a nested record")
        named_attrs = kind.python_type

        # The plan is looked up on use, since a record may hold its own class.
        def dump(record: object) -> object:
            message = named_attrs()
            plan_for(cls, named_attrs).write(message, record)
            return message

        return Codec(kind, lambda message: plan_for(cls, named_attrs).read(message), dump)

    def read(self, message: Message) -> _RecordT:
        """Return a record of the attributes of `message`."""
        attrs = self._container.open(message)
        values: list[object] = []
        errors: list[GeAttrError] = []
        for get, key, default in self._reads:
            try:
                values.append(get(attrs, key, default))
            except GeAttrError as error:
                errors += flattened(error, "")
        if errors:
            raise RecordError(f"cannot read {self._cls.__name__}:", errors).at(place_of(message))
        if self._positional:
            return self._cls(*values)
        return self._cls(**dict(zip(self._names, values, strict=True)))

    def write(self, message: Message, record: object) -> None:
        """Store a record's fields as attributes of `message`, all or nothing."""
        if not isinstance(record, self._cls):
            raise wrong_type(self._cls.__name__, record)
        attrs = self._container.open(message)
        prepared: dict[str, Prepared | None] = {}
        errors: list[GeAttrError] = []
        for field in self._fields:
            try:
                prepared[field.key] = self._prepare(field, getattr(record, field.name), attrs)
            except GeAttrError as error:
                errors += flattened(error, place_of(None, field.key))
        if errors:
            raise RecordError(f"cannot write {self._cls.__name__}:", errors).at(place_of(message))
        for key, write in prepared.items():
            if write:
                kind, encoded = write
                kind.store(attrs[key], encoded)
            elif key in attrs:
                del attrs[key]

    def _prepare(self, field: _Field, value: object, attrs: Attrs) -> Prepared | None:
        current = attrs[field.key] if field.key in attrs else None
        if value is None:
            if field.stores_none:
                return None
            raise KindError("None can be stored only in an optional field whose default is None")
        kind, _, dump = field.codec
        return self._schema.writer.prepare(dump(value) if dump else value, current, kind)


def _annotation(cls: type, field: dataclasses.Field[object]) -> object:
    """Resolve one field's annotation, in the scope of the class that declares it."""
    owner = next(base for base in cls.__mro__ if field.name in inspect.get_annotations(base))
    module = vars(sys.modules[owner.__module__]) if owner.__module__ in sys.modules else {}
    scope = {name: value for name, value in vars(owner).items() if isinstance(value, type)}
    alone: Any = SimpleNamespace(__annotations__={"field": field.type})
    try:
        hints = get_type_hints(alone, module, {owner.__name__: owner, **scope}, include_extras=True)
    except NameError as error:
        raise KindError(f"its annotation cannot be resolved: {error}") from None
    return hints["field"]


def _converting(
    get: _Getter, load: Convert | None, factory: Callable[[], object] | None
) -> _Getter:
    def get_converted(attrs: Attrs, key: str, default: object) -> object:
        if key not in attrs:
            return factory() if factory else get(attrs, key, default)
        value = get(attrs, key, default)
        try:
            return load(value) if load else value
        except GeAttrError as error:
            raise RecordError("", flattened(error, place_of(None, key))) from None

    return get_converted


def plan_for(cls: type[_RecordT], message_class: type, field: str | None = None) -> Plan[_RecordT]:
    """Return the plan of a dataclass on messages of a class."""
    return Plan(cls, container_of(message_class, field))


if not TYPE_CHECKING:  # As a decorator, the cache would hide the generic signature.
    plan_for = lru_cache(maxsize=1024)(plan_for)
