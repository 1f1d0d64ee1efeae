"""The public surface, and what importing it costs."""

import inspect
import itertools

import pytest

import geattr
from geattr import domi, tensors, tile
from support import run_python

SHARED_KINDS = "str bytes bool int int32 uint32 float"
MESSAGES = "AttrDef ModelDef NamedAttrs OpDef"
GE_NAMES = """
    AttrGroupDef AttrGroups AttributeDef GraphDef InputSourceDef OtherGroupDef ReplacementDef
    ShapeDef ShapeEnvAttrGroupsDef ShapeEnvSettingDef SymbolCheckInfoDef SymbolInfoDef TensorDef
    TensorDescAttrGroupsDef TensorDescriptor DataType

    ApiInfoDef AscendCIROpAttrGroupsDef AscGraphAttrGroupsDef AscIrAttrDef AscNodeAttrGroupsDef
    AscTensorAttrGroupsDef AxisDef MemAttrDef MemBufAttrDef MemOptAttrDef MemQueueAttrDef
    SchedInfoDef TmpBufDescDef TmpBufferGroupDef

    GeAttrError AmbiguousNameError FormatError ItemIndexError KindError MissingError
    MissingFieldError PathSyntaxError RangeError RecordError LeftOutError OutsideFolderError

    Key OpView Output may_have_lost_attributes

    AttrHolder IntWidth from_named_attrs read_attrs to_named_attrs write_attrs
    delattr_ getattr_ hasattr_ setattr_

    Edge Graph Header ModelFile Partition PlacedGraph load data_type_of format_of shape_of set_data_type set_format
    origin_data_type_of origin_format_of origin_shape_of data_size_of is_dynamic shape_range_of
    ConstLocation Format Kernel Omissions Unknown const_descriptor kernel_names save_kernels

    Change Count Finding GraphInfo OpInfo SelectedOp Summary TensorInfo
    check count_ops describe_op diff select_ops set_from_text summarize
    AippInfo Consumer EngineInfo Gears TensorValues WeightInfo list_weights save_weights weight_values
    DiffStat PathStat Revision Stage StageStat diff_stat history extract
"""


def generated_names(with_lists, without_lists):
    names = {"AttrValue", "ValueType", *MESSAGES.split()}
    for target in ("op_attr", "model_attr", "attr"):
        names |= {f"has_{target}", f"del_{target}", f"add_{target}_def"}
        for kind in f"{with_lists} {without_lists}".split():
            names |= {f"add_{target}_{kind}", f"get_{target}_{kind}", f"set_attr_def_{kind}"}
        families = [
            "add_{}_list",
            "set_{}_list",
            "get_{}_list",
            "get_{}_list_item",
            "get_{}_list_size",
        ]
        families += ["add_attr_def_list", "set_attr_def_list"]
        pairs = itertools.product(families, with_lists.split())
        names |= {f"{family.format(target)}_{kind}" for family, kind in pairs}
    return names


GE_KINDS = f"{SHARED_KINDS} data_type named_attrs tensor_desc tensor graph"


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (geattr, generated_names(GE_KINDS, "list_list_int list_list_float") | {*GE_NAMES.split()}),
        (domi, generated_names(SHARED_KINDS, "named_attrs")),
        (
            tile,
            {
                "AttrHolder",
                "DataType",
                "Element",
                "SymbolicScalar",
                "OP_ATTR_PREFIX",
                "OP_EMUOP_PREFIX",
            },
        ),
        (tensors, {"from_array", "numpy_dtype", "to_array"}),
    ],
    ids=["geattr", "domi", "tile", "tensors"],
)
def test_the_public_names(module, names):
    assert sorted(module.__all__) == sorted(names)
    functions = filter(inspect.isfunction, (getattr(module, name) for name in names))
    assert all(function.__doc__ for function in functions)


def test_no_accessor_has_any_in_its_signature():
    for module in (geattr, domi):
        for name in (name for name in module.__all__ if "_attr_" in name):
            assert "Any" not in str(inspect.signature(getattr(module, name)))


def test_the_library_imports_no_heavy_package():
    program = "import sys, geattr; from geattr import *; geattr.tile.Element, geattr.domi.OpDef; print(*sys.modules)"
    modules = set(run_python("-c", program).stdout.split())
    assert "geattr._files" in modules
    assert not modules & {"numpy", "click", "rich", "jinja2"}
