"""Growth: ten times the size should take about ten times as long"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, best_fresh

_SETUP = """
from dataclasses import make_dataclass
from geattr import *
from geattr import domi, tile
n = {size}
op, old, values = OpDef(), domi.OpDef(), list(range(n))
holder, Record = AttrHolder(op), make_dataclass("Record", [("k", list[int])])
"""
_LIST = "holder['k'] = values"
_ARRAY = (
    "import ml_dtypes, numpy; from geattr.tensors import *; array = numpy.ones(n, ml_dtypes.int4)"
)
_OPS = """
names = [f"op{i}" for i in values]
file = ModelFile(ModelDef(graph=[GraphDef(op=[OpDef(name=name) for name in names])]))
"""

# The work, its size, what it needs, and its statement.
_CASES = [
    ("append one by one", 10**6, "", "for i in values: add_op_attr_list_int(op, 'k', i)"),
    ("append one by one, domi", 10**6, "", "for i in values: domi.add_op_attr_list_int(old, 'k', i)"),
    ("overwrite one int", 10**6, "", "for i in values: add_op_attr_int(op, 'k', i)"),
    ("overwrite one list", 10**6, "", "for i in values: set_op_attr_list_int(op, 'k', [i, i])"),
    ("overwrite one str, by holder", 10**6, "", "for i in values: holder['k'] = 'NCHW'"),
    ("read each element", 10**6, _LIST, "for i in values: get_op_attr_list_item_int(op, 'k', i)"),
    ("read each element, by path", 10**5, _LIST, "for i in values: getattr_(op, f'attr[\"k\"][{i}]')"),
    ("write and read a list, by holder", 10**6, "", "holder['k'] = values; holder['k']"),
    ("the same, domi", 10**6, "holder = AttrHolder(old)", "holder['k'] = values; holder['k']"),
    ("write and read a list, by record", 10**6, "", "write_attrs(op, Record(values)); read_attrs(op, Record)"),
    ("dump and load a list as JSON", 10**6, _LIST, "AttrHolder.from_json(holder.dump_json())"),
    ("the same, by tile holder", 10**6, "", "tile.AttrHolder.from_json(tile.AttrHolder({'k': values}).dump_json())"),
    ("an array to a tensor and back", 10**7, _ARRAY, "to_array(from_array(array))"),
    ("set and copy keys, by holder", 10**5, "", "holder.update({str(i): i for i in values}); AttrHolder().copy_from(holder)"),
    ("find each op by name", 10**5, _OPS, "for name in names: file.op(name)"),
    ("find each op, adding one each time", 10**5, _OPS, "for name in names: file.op(name); file.model.graph[0].op.add(name=name + '/cast')"),
    ("find one op, by path", 10**5, _OPS + "getattr_(file.model, 'graph[0].op[0]')", "getattr_(file.model, 'graph[0].op[\"op7\"]')"),
]  # fmt: skip


def run(_: Path) -> Iterator[Row]:
    for work, size, needs, statement in _CASES:
        programs = [(_SETUP.format(size=each) + needs, statement) for each in (size, size // 10)]
        (ours, peak), (tenth, tenth_peak) = best_fresh(*programs, rounds=3)
        memory = f"peak {tenth_peak / 1e6:.0f} to {peak / 1e6:.0f} MB"
        yield Row(f"{work}: {size:,} ({memory})", ours, f"{size // 10:,}", tenth, at_most=15)
