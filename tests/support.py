"""Helpers that several test modules share. None of them calls the code under test."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from google.protobuf import text_format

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


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def run_python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
