"""Get a table's descriptors: compile its `.proto` file, or import its message modules."""

from __future__ import annotations

import importlib
import os
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from codegen.errors import GenerationError
from codegen.table import Table

# Names that generated modules use themselves. TensorFlow calls its value message `AttrValue`.
_ALIASES = {
    name: f"{name}Message" for name in ("AttrValue", "ValueType", "Schema", "Tag", "Values")
}


@dataclass(frozen=True)
class Compiled:
    """What protoc makes of a `.proto` file."""

    name: str
    descriptor: bytes
    stub: str


@dataclass(frozen=True)
class Schema:
    """A table's messages. `compiled` is `None` if they come from existing modules."""

    pool: Any
    compiled: Compiled | None

    def message(self, full_name: str) -> Descriptor:
        """Return a message's descriptor."""
        try:
            descriptor: Descriptor = self.pool.FindMessageTypeByName(full_name)
        except KeyError:
            raise GenerationError(f"the schema has no message {full_name}") from None
        return descriptor

    def class_name(self, message: Descriptor) -> str:
        """Return the Python expression for a message's class, such as `AttrDef.ListValue`."""
        top, dot, nested = _relative_name(message).partition(".")
        return _ALIASES.get(top, top) + dot + nested

    def import_line(self, message: Descriptor) -> str:
        """Return the statement that makes `class_name` usable in a generated module."""
        top = _relative_name(message).partition(".")[0]
        module = ".messages" if self.compiled else GetMessageClass(message).__module__
        return f"from {module} import {top}" + (f" as {_ALIASES[top]}" if top in _ALIASES else "")


def _relative_name(message: Descriptor) -> str:
    return str(message.full_name.removeprefix(f"{message.file.package}."))


def proto_type(field: FieldDescriptor) -> str:
    """Return a field's type as a `.proto` file spells it, with full names."""
    named = field.message_type or field.enum_type
    if named is not None:
        return str(named.full_name)
    types = descriptor_pb2.FieldDescriptorProto.Type
    return types.Name(types.ValueType(field.type)).removeprefix("TYPE_").lower()


def load_schema(table: Table) -> Schema:
    """Load the schema that a table names."""
    section = table.schema
    if bool(section.proto) == bool(section.modules):
        raise GenerationError("[schema] needs either proto or modules")
    if section.modules:
        try:
            modules = [importlib.import_module(name) for name in section.modules]
            return Schema(modules[0].DESCRIPTOR.pool, None)
        except (ImportError, AttributeError) as error:
            raise GenerationError(f"[schema] modules must be protoc's modules: {error}") from None
    compiled = _compile((table.path.parent / section.proto).resolve())
    pool: Any = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(compiled.descriptor)
    return Schema(pool, compiled)


def _compile(proto: Path) -> Compiled:
    if not proto.is_file():
        raise GenerationError(f"[schema] proto: there is no file {proto}")
    # protoc looks for the stub plugin on PATH, which lacks it unless the environment is activated.
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        protoc = subprocess.run(
            [
                *(sys.executable, "-m", "grpc_tools.protoc", "-I.", proto.name),
                *(f"--descriptor_set_out={out / 'set'}", f"--mypy_out=quiet:{out}"),
            ],
            cwd=proto.parent,
            env={**os.environ, "PATH": search_path},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if protoc.returncode:
            raise GenerationError(f"protoc failed:\n{protoc.stderr.strip()}")
        (file,) = descriptor_pb2.FileDescriptorSet.FromString((out / "set").read_bytes()).file
        stub = next(out.glob("*.pyi")).read_text(encoding="utf-8")
    if file.dependency:
        raise GenerationError(
            f"{proto.name} imports {', '.join(file.dependency)}; compile a schema of several "
            "files with protoc, and name its modules in [schema] modules"
        )
    return Compiled(proto.name, file.SerializeToString(deterministic=True), stub)
