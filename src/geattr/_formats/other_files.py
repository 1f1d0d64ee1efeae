"""Saying what a file is, when it is not one that we read."""

from __future__ import annotations

import re

from geattr._errors import FormatError

OTHER_JSON = "this is JSON, but not a GE model as atc --mode=1 writes one"
TENSORFLOW_TEXT = "this is a TensorFlow graph in text form, and neither GE IR nor torchair's .pbtxt"

_SIGNATURES = [
    (rb"\s*\Z", "the file is empty"),
    (rb"PICO", "this is a PICO model, for HiSilicon's Smart Vision Platform, and not GE IR"),
    (rb"PK\x03\x04", "this is a ZIP archive, such as an om2 package, and holds no GE IR protobuf"),
    (rb"\x1f\x8b", "this is a gzip archive; unpack it first"),
    (rb"\xff\xfe|\xfe\xff", "this is UTF-16 text; save it as UTF-8"),
    (
        rb"version https://git-lfs",
        "this is a Git LFS pointer, not the model itself; fetch that with git lfs pull",
    ),
    (rb"\s*(\{\s*\}|\[\s*\{)", OTHER_JSON),
    (rb"\s*<(!doctype|html)", "this is a web page, not a model; the download may have failed"),
    (rb"\x08[\x01-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]", "this is an ONNX model, and not GE IR"),
    (
        rb"[^\x00-\x20:]{1,999}\.(omc?|air|txt)\s*\Z",
        "this holds only a path, as a symbolic link does when it is checked out as a file",
    ),
]


def refuse_foreign(head: bytes) -> None:
    """Raise if a file's first bytes show that it is something else."""
    head = head.removeprefix(b"\xef\xbb\xbf")
    for signature, problem in _SIGNATURES:
        if re.match(signature, head, re.IGNORECASE):
            raise FormatError(problem)


def onnx_text_error(text: bytes, file_name: str) -> FormatError:
    """Return the error for an ONNX model in text form, which may be GE's view of a dump."""
    if b'"ge:' not in text:
        return FormatError("this is an ONNX model in text form, and not GE IR")
    view = re.search(r"ge_onnx(_\d+_.*)\.pbtxt", file_name)
    sibling = f"ge_proto{view[1]}.txt" if view else "the ge_proto_*.txt file"
    return FormatError(f"this is GE's ge_onnx view of a graph, not GE IR; open {sibling} beside it")
