"""Message classes in a descriptor pool of their own, and copies between pools."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, cast

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import DecodeError, Message

from geattr._errors import RangeError
from geattr._wire import MAX_DEPTH


def load_messages(
    serialized_file: bytes, module: str, *, beside: FileDescriptor | None = None
) -> dict[str, Any]:
    """Return what protoc's module for a file would define, by name.

    The pool is private, so another package may register the same names in the default one.
    A file that imports others is loaded `beside` them.
    """
    pool = descriptor_pool.DescriptorPool() if beside is None else beside.pool
    file = pool.AddSerializedFile(serialized_file)

    def define(descriptors: Iterable[Descriptor], scope: str) -> dict[str, Any]:
        classes: dict[str, Any] = {each.name: class_for(each) for each in descriptors}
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


def class_for(descriptor: Descriptor) -> type[Message]:
    """Return the class of a message, in any pool."""
    if hasattr(message_factory, "GetMessageClass"):
        return message_factory.GetMessageClass(descriptor)
    # Before 4.22, a factory knows only the classes that it made, and would replace any other.
    try:
        cls: type[Message] = cast(Any, descriptor)._concrete_class
    except (AttributeError, SystemError, TypeError):  # Each backend says "none yet" its own way.
        cls = _old_factory(descriptor.file.pool).GetPrototype(descriptor)
    return cls


@cache
def _old_factory(pool: descriptor_pool.DescriptorPool) -> Any:
    return message_factory.MessageFactory(pool)


def message_class(relative: type[Message], full_name: str) -> Any:
    """Return a message class that no module exports, given another class of the same pool."""
    return class_for(descriptor_of(relative).file.pool.FindMessageTypeByName(full_name))


def descriptor_of(cls: type[Message]) -> Descriptor:
    """Return a class's descriptor, under one type for all of protobuf's implementations."""
    return cast("Descriptor", cls.DESCRIPTOR)


def is_blank(message: Message) -> bool:
    """Return whether a message has no field at all, not even an unknown one."""
    return not message.ListFields() and not message.SerializePartialToString()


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
            target.ParseFromString(source.SerializePartialToString())
    except DecodeError:
        raise RangeError(f"messages nest more than {MAX_DEPTH} deep") from None
