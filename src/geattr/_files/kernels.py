"""The compiled kernels that a file holds, each with the ops that run it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from geattr._files.compiled import compiled_graphs
from geattr._files.constants import LeftOutError
from geattr._files.kernel_uses import KernelUse, kernel_uses
from geattr._formats import Contents, Stretch, kernel_records

if TYPE_CHECKING:
    from geattr._formats import StoredModel
    from geattr._generated.ge.messages import OpDef

_Binary = bytes | Stretch
_Store = dict[str, Stretch]


class Kernel:
    """A compiled kernel."""

    def __init__(self, name: str, binary: _Binary) -> None:
        self.name = name
        """The name of its function, which is what an error log shows."""
        self.ops: list[OpDef] = []
        """The ops that run it."""
        self._binary = binary

    def __repr__(self) -> str:
        return f"<Kernel {self.name!r}, of {self.size:,} bytes>"

    @property
    def size(self) -> int:
        """The size of `data`, which is known without reading it."""
        return len(self._binary)

    @property
    def data(self) -> bytes:
        """The binary, which is an ELF file."""
        return self._binary if isinstance(self._binary, bytes) else self._binary.read()


def kernels_in(contents: Contents) -> list[Kernel]:
    """Do the work of `ModelFile.kernels`."""
    stores = {id(stored): _store_of(stored) for stored in contents.models}
    catalogue = _Catalogue()
    used: set[_Binary] = set()
    for graph, listed_in, compiled_into in compiled_graphs(contents.models):
        if not listed_in.repeats_root:
            own_stores = [stores[id(compiled_into)], stores[id(listed_in)]]
            for op, name, binary in _binaries(graph.op[:], own_stores):
                used.add(binary)
                ops = catalogue.kernel(name, binary).ops
                if not (ops and ops[-1] is op):
                    ops.append(op)
    for store in stores.values():
        for name, stored_binary in store.items():
            if stored_binary not in used:
                catalogue.kernel(name, stored_binary)
    if not catalogue.kernels and contents.omissions.fields:
        raise LeftOutError(f"{contents.omissions.by} leaves out the kernels")
    return catalogue.kernels


def _store_of(stored: StoredModel) -> _Store:
    store: _Store = {}
    for partition in stored.kernels:
        for name, binary in kernel_records(partition):
            store.setdefault(name, binary)  # Of two with one name, GE takes the first.
    return store


def _binaries(ops: list[OpDef], stores: list[_Store]) -> Iterator[tuple[OpDef, str, _Binary]]:
    """Yield each kernel of some ops whose binary is in a store, or else in the op."""
    uses = [(op, use) for op in ops for use in kernel_uses(op)]
    found = [_stored(use, stores) or use.binary for _, use in uses]
    # A custom AI CPU library is stored once, under the name of one of the ops that use it.
    libraries = {use.name: binary for (_, use), binary in zip(uses, found, strict=True) if binary}
    for (op, use), own in zip(uses, found, strict=True):
        if binary := own or (use.is_library and libraries.get(use.name)):
            yield op, use.name, binary


def _stored(use: KernelUse, stores: list[_Store]) -> Stretch | None:
    keys = [key for key in use.stored_as if key]
    return next((store[key] for store in stores for key in keys if key in store), None)


class _Catalogue:
    """Kernels with one name and the same bytes are one. Old files repeat them for each op."""

    def __init__(self) -> None:
        self.kernels: list[Kernel] = []
        self._by_place: dict[tuple[str, _Binary], Kernel] = {}
        self._first: dict[tuple[str, int], Kernel] = {}
        self._by_data: dict[tuple[str, bytes], Kernel] = {}

    def kernel(self, name: str, binary: _Binary) -> Kernel:
        if (name, binary) not in self._by_place:
            self._by_place[name, binary] = self._equal_or_new(Kernel(name, binary))
        return self._by_place[name, binary]

    def _equal_or_new(self, new: Kernel) -> Kernel:
        kernel = self._first.setdefault((new.name, new.size), new)
        if kernel is not new:  # Only now are bytes read.
            self._by_data.setdefault((new.name, kernel.data), kernel)
            kernel = self._by_data.setdefault((new.name, new.data), new)
        if kernel is new:
            self.kernels.append(new)
        return kernel
