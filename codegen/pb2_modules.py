"""A schema from modules that protoc has already written, in some other package."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.message import Message

from geattr.runtime import class_for, descriptor_of

from .errors import GenerationError, one_line
from .names import import_line
from .render import Origin, render
from .schema import Schema
from .table import Source


class Pb2Modules(Schema):
    """The package's `messages` module gathers the classes that it uses."""

    def __init__(self, source: Source) -> None:
        self._modules = {name: import_module(name, source.folder) for name in source.modules}
        self._classes: dict[str, Descriptor] = {}
        files: dict[str, FileDescriptor] = {}
        for name, module in self._modules.items():
            if not (found := _files_in(module)):
                raise GenerationError(f"[schema] modules: {name} has no protobuf messages")
            files |= found
        super().__init__(list(files.values()))

    def _import(self, message: Descriptor) -> str:
        if message not in self._classes.values():
            self._classes[self.names.claim_class(message.name, "Message")] = message
        name = next(name for name, known in self._classes.items() if known is message)
        return self.names.import_claimed(".messages", name)

    def exports(self) -> dict[str, list[str]]:
        return {"messages": list(self._classes)}

    def render(self, origin: Origin) -> dict[str, str]:
        imports, hidden = [], {}
        for name, message in self._classes.items():
            if (module := self._home(message)) and not _misleads_checkers(message.file):
                imports.append(import_line(module, message.name, name))
            else:
                hidden[name] = message.full_name
        module, relative = self._any_class() if hidden else ("", "")
        text = render(
            "imported_messages.py.j2",
            origin,
            imports=imports,
            hidden=hidden,
            names=sorted(self._classes),
            module=module,
            relative=relative,
        )
        return {"messages.py": text}

    def _home(self, message: Descriptor) -> str | None:
        """Return a module that exports a class: one that the table names, or else its own."""
        cls = class_for(message)
        candidates = {**self._modules}
        # In a module that was moved after protoc wrote it, `__module__` is out of date.
        candidates.setdefault(cls.__module__, sys.modules.get(cls.__module__, sys))
        exporting = (n for n, m in candidates.items() if getattr(m, message.name, None) is cls)
        return next(exporting, None)

    def _any_class(self) -> tuple[str, str]:
        for module_name, module in self._modules.items():
            for name in _classes_in(module):
                return module_name, name
        raise GenerationError("[schema] modules must have at least one message class")


def import_module(name: str, folder: Path) -> ModuleType:
    """Import a module that a table names, which may lie beside the table."""
    try:
        # What the module prints must not end up in a draft.
        with importable(folder), redirect_stdout(sys.stderr):
            return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise GenerationError(f"cannot import {name}: {one_line(error)}") from None


@contextmanager
def importable(folder: Path) -> Iterator[None]:
    """Let imports find the modules in a folder, and in the current one, after all others."""
    before = sys.path[:]
    sys.path += [str(folder.resolve()), str(Path.cwd())]
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:] = before


def _misleads_checkers(file: FileDescriptor) -> bool:
    """Return whether a type checker would take the classes of a file's module for variables.

    protoc wrote them so, with `_reflection`, until 3.20. A stub beside the module overrides that.
    """
    modules = (vars(module) for name, module in [*sys.modules.items()] if name.endswith("_pb2"))
    return any(
        "_reflection" in names and not Path(names["__file__"]).with_suffix(".pyi").exists()
        for names in modules
        if names.get("DESCRIPTOR") is file
    )


def _classes_in(module: ModuleType) -> dict[str, Descriptor]:
    return {
        name: descriptor_of(cls)
        for name, cls in sorted(vars(module).items())
        if isinstance(cls, type) and issubclass(cls, Message) and cls is not Message
    }


def _files_in(module: ModuleType) -> dict[str, FileDescriptor]:
    """Return a module's own file, or the files of the classes that it passes on."""
    own = getattr(module, "DESCRIPTOR", None)
    if isinstance(own, FileDescriptor):
        return {own.name: own}
    return {message.file.name: message.file for message in _classes_in(module).values()}
