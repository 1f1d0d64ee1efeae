"""A table's messages, wherever they come from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from google.protobuf.descriptor import Descriptor, FileDescriptor

from .errors import GenerationError
from .fields import is_usable
from .names import Namespace
from .render import Origin


class Schema(ABC):
    """Descriptors, and the names that generated code has for their classes."""

    def __init__(self, files: Sequence[FileDescriptor]) -> None:
        self.files = files
        self.names = Namespace()

    def find(self, name: str) -> Descriptor | None:
        """Return a message by its full name, or by its name in the package of one of the files."""
        for file in self.files:
            for full_name in (name, f"{file.package}.{name}"):
                try:
                    descriptor: Descriptor = file.pool.FindMessageTypeByName(full_name)
                except KeyError:
                    continue
                return descriptor
        return None

    def message(self, name: str) -> Descriptor:
        """Like `find`, for a message that must be there."""
        if descriptor := self.find(name):
            return descriptor
        raise GenerationError(f"the schema has no message {name}")

    def class_name(self, message: Descriptor) -> str:
        """Return the Python expression for a message's class, such as `AttrDef.ListValue`."""
        if not is_usable(message.name):
            raise GenerationError(
                f"{message.full_name} has a name that Python or protobuf reserves"
            )
        if message.containing_type is None:
            return self._import(message)
        return f"{self.class_name(message.containing_type)}.{message.name}"

    def accepted_classes(self, message: Descriptor) -> str:
        """Return the annotation of a parameter that takes such a message."""
        return self.class_name(message)

    def all_files(self) -> list[FileDescriptor]:
        """Return the files and all that they import, each after its own imports."""
        ordered: dict[str, FileDescriptor] = {}

        def visit(files: Iterable[FileDescriptor]) -> None:
            for file in files:
                if file.name not in ordered:
                    visit(file.dependencies)
                    ordered[file.name] = file

        visit(self.files)
        return list(ordered.values())

    def all_messages(self) -> Iterator[Descriptor]:
        """Yield every message, nested ones included, apart from protobuf's own."""
        pending = [
            message
            for file in self.all_files()
            if not is_well_known(file)
            for message in top_messages(file)
        ]
        for message in pending:
            pending += message.nested_types
            yield message

    @abstractmethod
    def _import(self, message: Descriptor) -> str:
        """Return the name that a top-level message has in generated code."""

    @abstractmethod
    def exports(self) -> dict[str, list[str]]:
        """Return the classes that the package offers, by the module that has them."""

    @abstractmethod
    def render(self, origin: Origin) -> dict[str, str]:
        """Return the package's modules of messages, by file name."""


def top_messages(file: FileDescriptor) -> list[Descriptor]:
    """Return a file's top-level messages, in an order that no version of protobuf changes."""
    return sorted(file.message_types_by_name.values(), key=lambda message: message.name)


def is_well_known(file: FileDescriptor) -> bool:
    """Return whether a file is one of those that protobuf's own package defines."""
    return file.name.startswith("google/protobuf/")
