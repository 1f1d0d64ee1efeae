"""A schema from `.proto` files, whose messages and stubs become part of the package."""

from __future__ import annotations

import os
import re
import sys
import sysconfig
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from .errors import GenerationError
from .render import Origin, render
from .schema import Schema, is_well_known, top_messages
from .table import Source
from .tools import require, run

_LITERAL_WIDTH = 84
_STUB_IMPORT = re.compile(r"(?m)^(?:from ([\w.]+) )?import (\w+_pb2)(?: as (\w+))?$")


class ProtoFiles(Schema):
    """Each file gets a module. The first that the table names is `messages`."""

    def __init__(self, source: Source) -> None:
        try:
            require("grpcio-tools", "mypy-protobuf")
        except GenerationError as error:
            raise GenerationError(
                f"{error} (to keep an old protobuf, name modules instead)"
            ) from None
        with tempfile.TemporaryDirectory() as scratch:
            roots, compiled = _compile(source, Path(scratch))
            self._stubs = {
                ".".join(path.relative_to(scratch).with_suffix("").parts): path.read_text("utf-8")
                for path in Path(scratch).rglob("*.pyi")
            }
        self._serialized = {f.name: f.SerializeToString(deterministic=True) for f in compiled}
        pool: Any = descriptor_pool.DescriptorPool()
        files = {name: pool.AddSerializedFile(data) for name, data in self._serialized.items()}
        super().__init__([files[name] for name in roots])
        self._modules = {roots[0]: "messages"}
        for file in self.all_files():
            stem = re.sub(r"\W", "_", PurePosixPath(file.name).stem, flags=re.ASCII).lower()
            if file.name not in self._modules:
                self._modules[file.name] = self.names.claim(f"{stem}_messages".lstrip("0123456789"))

    def _import(self, message: Descriptor) -> str:
        return self.names.imported(f".{self._modules[message.file.name]}", message.name, "Message")

    def accepted_classes(self, message: Descriptor) -> str:
        ours = self.class_name(message)
        if not is_well_known(message.file) or message.containing_type:
            return ours
        # Our pool has its own copy of a well-known type, but users have protobuf's at hand.
        standard = self.names.imported(_protoc_module(message.file.name), message.name, "Standard")
        return f"{ours} | {standard}"

    def exports(self) -> dict[str, list[str]]:
        return {
            self._modules[file.name]: [message.name for message in top_messages(file)]
            for file in (*self.files, *self.all_files())
        }

    def render(self, origin: Origin) -> dict[str, str]:
        modules: dict[str, str] = {}
        earlier = ""
        for file in self.all_files():
            module = self._modules[file.name]
            lines = _byte_lines(self._serialized[file.name])
            modules[f"{module}.py"] = render(
                "messages.py.j2", origin, file=file, lines=lines, earlier=earlier
            )
            modules[f"{module}.pyi"] = render("messages.pyi.j2", origin, stub=self._stub(file))
            earlier = module
        return modules

    def _stub(self, file: FileDescriptor) -> str:
        """Return mypy-protobuf's stub, with its imports of other files pointed at our modules."""
        if "sys" in (*file.message_types_by_name, *file.enum_types_by_name):
            raise GenerationError(f"{file.name} defines sys, a name that its stub needs for itself")
        ours = {_protoc_module(name): module for name, module in self._modules.items()}

        def repoint(found: re.Match[str]) -> str:
            package, name, alias = found.groups()
            module = ours.get(f"{package}.{name}" if package else name)
            return f"from . import {module} as {alias or name}" if module else found[0]

        return _STUB_IMPORT.sub(repoint, self._stubs[_protoc_module(file.name)])


def _protoc_module(file_name: str) -> str:
    return file_name.removesuffix(".proto").replace("-", "_").replace("/", ".") + "_pb2"


def _compile(source: Source, out: Path) -> tuple[list[str], list[FileDescriptorProto]]:
    """Write stubs to `out`. Return the names of the table's files, and every file's descriptor."""
    paths = [(source.folder / name).resolve() for name in source.proto]
    if absent := [path for path in paths if not path.is_file()]:
        raise GenerationError(f"[schema] proto: there is no file {absent[0]}")
    folders = [(source.folder / name).resolve() for name in source.include]
    if absent := [folder for folder in folders if not folder.is_dir()]:
        raise GenerationError(f"[schema] include: there is no folder {absent[0]}")
    folders += [*(path.parent for path in paths), source.folder.resolve()]
    if split := [folder for folder in folders if os.pathsep in str(folder)]:
        raise GenerationError(f"protoc cannot read a folder with {os.pathsep!r} in it: {split[0]}")
    roots = [
        next(path.relative_to(top) for top in folders if path.is_relative_to(top)).as_posix()
        for path in paths
    ]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", *(f"-I{top}" for top in folders)]
    run("protoc", [*protoc, *map(str, paths), "--include_imports", f"-o{out / 'set'}"], cwd=out)
    files = list(FileDescriptorSet.FromString((out / "set").read_bytes()).file)

    # protoc looks for the stub plugin on PATH, which lacks it unless the environment is activated.
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    stubs = [*(file.name for file in files), f"--mypy_out=quiet:{out}"]
    run("protoc", [*protoc, *stubs], cwd=out, PATH=search_path)
    return roots, files


def _byte_lines(data: bytes) -> list[str]:
    """Split a descriptor into bytes literals that fit a line."""
    lines, line = [], b""
    for byte in data:
        if len(repr(line)) > _LITERAL_WIDTH:
            lines.append(repr(line))
            line = b""
        line += bytes([byte])
    return [*lines, repr(line)]
