"""What the type checkers make of a loaded file. The domi package stands in for another schema."""

from typing import Any

from typing_extensions import assert_type

import geattr
from geattr import domi, ops
from geattr._generated import ge


class Newer:
    ModelDef = domi.ModelDef
    GraphDef = geattr.GraphDef
    OpDef = domi.OpDef


file = geattr.load("net.air")
assert_type(file, geattr.ModelFile)
assert_type(file.model, geattr.ModelDef)
assert_type(file.op("conv1"), geattr.OpDef)
assert_type(next(file.ops_of(ops.Conv2D)), ops.Conv2D)
assert_type(geattr.ModelFile(geattr.Graph()).model, geattr.ModelDef)
assert_type(geattr.ModelFile(domi.ModelDef()).model, Any)
assert_type(geattr.load("net.air", schema=ge).model, geattr.ModelDef)

newer = geattr.load("net.air", schema=Newer())
assert_type(newer.model, domi.ModelDef)
assert_type(next(newer.ops()), domi.OpDef)
assert_type(newer.const_copy(newer.op("w")), domi.OpDef)

newer.const_data(file.op("w"))  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
