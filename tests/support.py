"""Helpers that several test modules share."""

import csv
import os
import subprocess
import sys
from pathlib import Path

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


def assert_agrees_with_protobuf(path, text):
    """Load a text `ModelDef`: the result is protobuf's, or a refusal where protobuf refuses."""
    path.write_bytes(text)
    try:
        expected = parse(geattr.ModelDef, text)
    except (text_format.ParseError, ValueError):
        expected = None
    try:
        file = geattr.load(path)
    except geattr.FormatError as error:
        refusal = str(error)
        assert expected is None or not expected.graph, refusal
    else:
        if expected is None:
            assert file.unknown_names or not text.startswith(b'name: "tiny_net"\ngraph')
        else:
            assert printed(file.model) == printed(expected)
            assert not file.unknown_names
