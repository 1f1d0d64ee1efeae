"""`geattr get`."""

from __future__ import annotations

import io
import sys
from types import ModuleType

import click
from google.protobuf.message import Message

from geattr._cli import options
from geattr._cli.screen import printable
from geattr._files import LeftOutError, ModelFile
from geattr._formats import Omissions, write_text
from geattr._generated.ge.messages import OpDef, TensorDef
from geattr._graph import is_a
from geattr._literals import to_json, to_text
from geattr._paths import Attributes, kind_at, list_item_at, parent_at, parse, steps_taken, value_at
from geattr._prototypes import attribute_value, meant_data_type


@click.command("get")
@click.argument("file_path", metavar="FILE")
@click.argument("path", type=options.text)
@click.option("--model", type=int, metavar="N", help="Start from this model of the file.")
@options.ops_package
@options.as_json
def get_command(
    file_path: str, path: str, model: int | None, package: ModuleType | None, as_json: bool
) -> None:
    """Print the value at an attribute path.

    PATH starts from the model, or from op["NAME"] in any graph. A string prints bare.

    \b
    Examples:
      geattr get model.om 'attr["soc_version"]'
      geattr get model.om 'op["conv1"].attr["strides"][-1]'
      geattr get model.om 'graph[0].op[3].output_desc[0].shape.dim'
    """
    file = options.open_file(file_path)
    root, full_path = file.locate(path, model)
    if file.omissions.fields:
        _refuse_omitted_fields(file.omissions, root, full_path)
    if (value := _in_tensor_data(file, root, full_path)) is not None:
        kind = None
    else:
        value, kind = _value_in(file, root, full_path, package), kind_at(root, full_path)
    if as_json:
        print(to_json(value, kind))
    elif isinstance(value, Message):
        text = io.BytesIO()
        write_text(value, text.write)
        print(text.getvalue().decode(), end="")
    elif isinstance(value, str) and not sys.stdout.isatty():
        print(value)
    else:
        print(*map(printable, to_text(value, kind).split("\n")), sep="\n")


def _in_tensor_data(file: ModelFile, root: Message, path: str) -> object:
    """Read a path that leads to or into a tensor's data, which the message may not hold."""
    for count, (owner, step) in enumerate(steps_taken(root, path), 1):
        if is_a(owner, TensorDef) and step.key == "data":
            rest = "".join(each.text for each in parse(path)[count:])
            data = file.tensor_data(owner)
            return value_at(data, rest) if rest else data
    return None


def _value_in(file: ModelFile, root: Message, path: str, package: ModuleType | None) -> object:
    """Read a path, with what only the file or the op's type knows about its value."""
    value, owner, step = value_at(root, path), parent_at(root, path), parse(path)[-1]
    if value is None and file.omissions.empty_values:
        raise LeftOutError(f"{file.omissions.by} leaves out this value", f"path {path!r}")
    if isinstance(owner, Attributes) and is_a(owner.owner, OpDef):
        return attribute_value(owner.owner, str(step.key), package)
    if (item := list_item_at(root, path)) and is_a(op := item.attrs.owner, OpDef):
        data_types = meant_data_type(op, item.key, package)
        if isinstance(data_types, list):
            return data_types[item.position]
    return value


def _refuse_omitted_fields(omissions: Omissions, root: Message, path: str) -> None:
    """Such a field reads as empty, which would pass for its value."""
    for owner, step in steps_taken(root, path):
        if isinstance(owner, Message) and (
            reason := omissions.reason(f"{owner.DESCRIPTOR.name}.{step.key}")
        ):
            raise LeftOutError(reason, f"path {path!r}")
