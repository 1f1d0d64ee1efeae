"""Message classes in a descriptor pool of their own, and copies between pools."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import DecodeError, Message

from geattr._errors import RangeError
from geattr._wire import MAX_DEPTH


def load_messages(serialized_file: bytes, module: str) -> dict[str, Any]:
    """Return what protoc's module for a file would define, by name.

    The pool is private, so another package may register the same names in the default one.
    """
    pool = descriptor_pool.DescriptorPool()
    file = pool.AddSerializedFile(serialized_file)
    # Protobuf before 4.22 has only the second spelling, and from 6 on only the first.
    factory: Any = message_factory
    class_for: Callable[[Any], Any] = (
        getattr(factory, "GetMessageClass", None) or factory.MessageFactory(pool).GetPrototype
    )

    def define(descriptors: Iterable[Any], scope: str) -> dict[str, Any]:
        classes = {descriptor.name: class_for(descriptor) for descriptor in descriptors}
        for name, cls in classes.items():
            cls.__module__, cls.__qualname__, cls.__reduce__ = module, scope + name, _reduce
            for inner, nested in define(cls.DESCRIPTOR.nested_types, f"{scope}{name}.").items():
                setattr(cls, inner, nested)
        return classes

    names = {"DESCRIPTOR": file, **define(file.message_types_by_name.values(), "")}
    for enum in file.enum_types_by_name.values():
        names[enum.name] = EnumTypeWrapper(enum)
        names.update((value.name, value.number) for value in enum.values)
    return names


def _reduce(message: Message) -> tuple[object, ...]:
    # Protobuf's own method looks nested classes up in the default pool.
    return type(message), (), {"serialized": message.SerializePartialToString()}


def copy_message(target: Message, source: Message) -> None:
    """Make `target` equal to `source`, which may be of another pool. Neither holds the other."""
    target.SetInParent()
    try:
        if type(target) is type(source):
            target.CopyFrom(source)
        else:
            target.ParseFromString(source.SerializeToString())
    except DecodeError:
        raise RangeError(f"messages nest more than {MAX_DEPTH} deep") from None
