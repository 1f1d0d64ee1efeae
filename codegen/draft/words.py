"""What the names in a schema suggest."""

from __future__ import annotations

import re
from collections.abc import Iterable

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from ..fields import INTEGER_BOUNDS, proto_type
from ..names import LOWER_CASE_NAME

KEY_NAMES = ("name", "key")


def snake_case(name: str) -> str:
    """Return `sparse_tensor` for `SparseTensor` or `SPARSE_TENSOR`."""
    if not name.isupper():
        name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)
    return name.lower().strip("_")


def noun_for(message: Descriptor) -> str:
    """Return `node` for `NodeProto`, `NodeDef` or `Node`."""
    return re.sub(r"_(proto|def)$", "", snake_case(message.name))


def python_type(field: FieldDescriptor) -> str:
    """Return what a row's `python` would be, if bytes were always bytes."""
    stored = proto_type(field)
    if field.message_type:
        return "message"
    if field.enum_type or stored in INTEGER_BOUNDS:
        return "int"
    return {"double": "float", "string": "str"}.get(stored, stored)


def first_free(candidates: Iterable[str], taken: set[str]) -> str:
    """Take the first candidate that is a legal name and is free, or else a numbered one."""
    legal = [name for name in candidates if LOWER_CASE_NAME.fullmatch(name)] or ["other"]
    numbered = (f"{legal[-1]}{number}" for number in range(2, len(taken) + 3))
    name = next(name for name in (*legal, *numbered) if name not in taken)
    taken.add(name)
    return name
