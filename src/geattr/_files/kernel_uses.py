"""The kernels that an op says it runs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from geattr._generated import keys

if TYPE_CHECKING:
    from geattr._generated.ge.messages import OpDef


class KernelUse(NamedTuple):
    """One kernel of an op."""

    name: str
    """The name of its function, which is what an error log shows."""
    stored_as: tuple[str, ...]
    """The names that an `.om` may keep it under, in the order to try them."""
    binary: bytes = b""
    """Some compilers also copy it into the op."""
    is_library: bool = False
    """Whether it is a shared library for the AI CPU, which `name` then names."""


def kernel_names(op: OpDef) -> list[str]:
    """Return the names of the kernels that an op runs, as an error log shows them."""
    return list(dict.fromkeys(use.name for use in kernel_uses(op) if not use.is_library))


def kernel_uses(op: OpDef) -> list[KernelUse]:
    """Return an op's own kernels, then the one that clears its output first, if it has one."""
    # An op that runs on two kinds of core has a kernel for each, under prefixed attributes.
    uses = [_prefixed(op, prefix) for prefix in _texts(op, keys.KERNEL_NAMES_PREFIX)]
    uses = uses or [_main(op)]
    return [use for use in (*uses, *_per_thread(op), _atomic(op), _custom_cpu(op)) if use.name]


def _main(op: OpDef) -> KernelUse:
    name = _function(op, keys.KERNELNAME)
    if not name and keys.TBE_KERNEL_NAME not in op.attr:
        return KernelUse("", ())
    stored_keys = (keys.TBE_KERNEL_NAME_FOR_LOAD, keys.KERNELNAME, keys.TBE_KERNEL_NAME)
    stored_as = (*(_text(op, key) for key in stored_keys), op.name)
    return KernelUse(name or stored_as[-2], stored_as, _binary(op, keys.TBE_KERNEL_BUFFER))


def _prefixed(op: OpDef, prefix: str) -> KernelUse:
    stored_as = _text(op, prefix + keys.TBE_KERNEL_NAME)
    name = _function(op, keys.KERNELNAME, prefix) or stored_as
    return KernelUse(name, (stored_as,), _binary(op, prefix + keys.TBE_KERNEL_BUFFER))


def _per_thread(op: OpDef) -> Iterator[KernelUse]:
    names, stored = _texts(op, "_thread_kernelname"), _texts(op, "_thread_tbe_kernel_name")
    for name, stored_as in zip_longest(names, stored, fillvalue=""):
        yield KernelUse(name or stored_as, (stored_as, name))


def _atomic(op: OpDef) -> KernelUse:
    stored_as = _text(op, keys.ATOMIC_TBE_KERNEL_NAME)
    return KernelUse(_function(op, keys.ATOMIC_KERNELNAME) or stored_as, (stored_as,))


def _custom_cpu(op: OpDef) -> KernelUse:
    return KernelUse(_text(op, "kernelSo"), (op.name,), is_library=True)


def _function(op: OpDef, key: str, prefix: str = "") -> str:
    """Before CANN 7, and in dumps since, the key starts with the op's name."""
    return _text(op, prefix + op.name + key) or _text(op, prefix + key)


def _text(op: OpDef, key: str) -> str:
    return op.attr[key].s.decode(errors="surrogateescape") if key in op.attr else ""


def _texts(op: OpDef, key: str) -> list[str]:
    stored = op.attr[key].list.s[:] if key in op.attr else []
    return [text.decode(errors="surrogateescape") for text in stored]


def _binary(op: OpDef, key: str) -> bytes:
    return op.attr[key].bt if key in op.attr else b""
