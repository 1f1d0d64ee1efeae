"""Helpers that several test modules share."""

import csv
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from google import protobuf
from google.protobuf import text_format

import geattr

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("GEATTR_SHARED", ROOT.parent / "shared"))
EXAMPLE = ROOT / "examples" / "tiny_net.txt"


def parse(cls, text):
    return text_format.Parse(text, cls())


def op_with(api, **attrs):
    """Return an op, given each attribute's fields."""
    return api.OpDef(attr={key: api.AttrDef(**fields) for key, fields in attrs.items()})


def wire(message):
    return message.SerializeToString(deterministic=True)


def printed(message):
    """For comparing. In protobuf 3.20, equal maps may differ on the wire, and NaN from itself."""
    return text_format.MessageToString(message)


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def run_python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def parse_as_protobuf_does(text, **options):
    """Return the model in a text `ModelDef` or `GraphDef`, or `None` if protobuf rejects it."""
    for cls in (geattr.ModelDef, geattr.GraphDef):
        with suppress(text_format.ParseError, ValueError):
            message = text_format.Parse(text, cls(), **options)
            if cls is geattr.GraphDef:
                return geattr.ModelDef(graph=[message]) if message.op else None
            if message.graph:
                return message
    return None


def assert_agrees_with_protobuf(path, text):
    """Load a dump: the result is protobuf's, or a refusal where protobuf refuses.

    The one exception is a name that the schema lacks. Protobuf must then reject the text as it is,
    and give our result once it is told to skip such fields and those enum names are -1.
    """
    path.write_bytes(text)
    # A comment may be in any encoding. Anywhere else, the question mark is an error too.
    text = re.sub("[\udc80-\udcff].*", "?", text.decode("utf-8-sig", "surrogateescape"))
    expected = parse_as_protobuf_does(text)
    try:
        file = geattr.load(path)
    except geattr.FormatError as error:
        refusal = str(error)
        assert expected is None, refusal
        return
    if file.unknowns:
        assert expected is None
        if protobuf.__version__ < "4" and any("[]" in unknown.text for unknown in file.unknowns):
            return  # Protobuf 3.20 cannot skip a list.
        for unknown in file.unknowns:
            if unknown.kind == "enum":
                field, name = unknown.text.split(": ")
                text = re.sub(rf"({field}\s*:\s*){re.escape(name)}(?![\w+-])", r"\1-1", text)  # fmt: skip
        expected = parse_as_protobuf_does(text, allow_unknown_field=True)
    assert expected is not None
    assert printed(file.model) == printed(expected)
