"""`diff` pairs the ops that the compiler numbers by their place, and hides nothing by that."""

import random
import re

import pytest

import geattr
from support import wire


def graph(*lines):
    """Each line is an op's name, its type, and its inputs. `=N` gives it an attribute."""
    ops = []
    for line in lines:
        name, op_type, *rest = line.split()
        attr = {"k": geattr.AttrDef(i=int(rest[0][1:]))} if rest and rest[0][0] == "=" else {}
        inputs = [each if ":" in each else f"{each}:0" for each in rest if each[0] != "="]
        ops.append({"name": name, "type": op_type, "input": inputs, "attr": attr})
    return geattr.ModelFile(geattr.ModelDef(graph=[{"op": ops}]))


def brief(old, new):
    return [(each.kind, each.old_op, each.op, each.path) for each in geattr.diff(old, new)]


TWO_CONSTANTS = (
    "dynamic_const_0 Const =0", "dynamic_const_1 Const =1",
    "a Conv2D dynamic_const_0", "b Conv2D dynamic_const_1",
)  # fmt: skip


def test_swapped_numbers_are_no_difference_but_swapped_edges_are():
    old = graph(*TWO_CONSTANTS)
    swapped_edges = ["a Conv2D dynamic_const_1", "b Conv2D dynamic_const_0"]
    assert brief(old, graph("dynamic_const_1 Const =0", "dynamic_const_0 Const =1", *swapped_edges)) == []  # fmt: skip
    assert brief(old, graph(*TWO_CONSTANTS[:2], *swapped_edges)) == [
        ("changed", "dynamic_const_0", "dynamic_const_1", 'attr["k"]'),
        ("changed", "dynamic_const_1", "dynamic_const_0", 'attr["k"]'),
    ]


def test_one_rewired_edge_is_one_change():
    new = graph(*TWO_CONSTANTS[:2], "a Conv2D dynamic_const_1", TWO_CONSTANTS[3])
    assert brief(graph(*TWO_CONSTANTS), new) == [("changed", None, "a", "input")]


def test_an_edge_whose_text_is_the_same_but_whose_op_is_not():
    old = graph(*TWO_CONSTANTS, "c Relu dynamic_const_0:-1")
    new = graph(
        "dynamic_const_1 Const =0", "dynamic_const_0 Const =1",
        "a Conv2D dynamic_const_1", "b Conv2D dynamic_const_0", "c Relu dynamic_const_0:-1",
    )  # fmt: skip
    assert brief(old, new) == [("changed", None, "c", "input")]


def test_a_constant_is_followed_through_folding_and_fusion():
    old = graph(
        "dynamic_const_0 Const", "trans_Cast_1 Cast dynamic_const_0", "a Conv2D trans_Cast_1"
    )
    new = graph("dynamic_const_7_2 Const", "ab Conv2D dynamic_const_7_2")
    geattr.AttrHolder(new.op("ab"))["_datadump_original_op_names"] = ["a", "b"]
    assert {change[::2] for change in brief(old, new)} == {
        ("removed", "trans_Cast_1"), ("removed", "a"), ("added", "ab"),
    }  # fmt: skip


def test_a_number_alone_pairs_only_ops_that_play_the_same_part():
    old = graph("dynamic_const_0 Const =0", "a Conv2D dynamic_const_0")
    renamed = graph("dynamic_const_0 Const =1", "b Conv2D dynamic_const_0")
    assert ("changed", None, "dynamic_const_0", 'attr["k"]') in brief(old, renamed)
    unrelated = graph("dynamic_const_0 Const =1", "b Scale dynamic_const_0")
    assert geattr.diff_stat(geattr.diff(old, unrelated)).removed == {"Const": 1, "Conv2D": 1}


def test_ops_that_feed_no_data_to_a_named_op():
    def numbered(n):
        return graph(
            f"atomic_addr_clean0_{n} AtomicAddrClean", f"a Relu atomic_addr_clean0_{n}:-1",
            f"trans_Cast_{n} Cast a", f"End{n} End trans_Cast_{n}", f"End{n + 1} End a:1",
        )  # fmt: skip

    assert brief(numbered(1), numbered(2)) == []


def test_a_users_name_and_a_repeated_name_are_never_paired_by_place():
    old, new = (graph(f"Relu_{n} Relu", f"a Abs Relu_{n}") for n in (1, 2))
    assert ("removed", None, "Relu_1", "") in brief(old, new)
    twice = graph(*TWO_CONSTANTS, "dynamic_const_0 Const =5")
    assert brief(graph(*TWO_CONSTANTS), twice) == [("added", None, "dynamic_const_0", "")]


@pytest.mark.parametrize(
    "name",
    ["corpus/cann5.0.4_310_tf_vae.om", "samples/stages/ge_proto_00035_GenerateTaskAfter.txt"],
)
def test_a_real_compile_with_its_counters_shuffled(shared, name):
    file = geattr.load(shared / name)
    model = file.model
    generated = re.compile(rb"(dynamic_const_(?:\d+_)?|trans_[A-Za-z]+_)(\d+)")
    numbers = {}

    def renumber(found):
        # The same length keeps the wire form valid, and the permutation keeps the names apart.
        size = len(found[2])
        order = numbers.setdefault(size, random.Random(0).sample(range(10**size), 10**size))
        return found[1] + b"%0*d" % (size, order[int(found[2])])

    other = geattr.ModelDef.FromString(generated.sub(renumber, wire(model)))
    assert [op.name for op in other.graph[0].op] != [op.name for op in model.graph[0].op]
    assert geattr.diff(file, geattr.ModelFile(other, weights_from=file)) == []


def test_real_stages(run, shared, corpus):
    stages = [next((shared / "samples/stages").glob(f"ge_proto_000{n}_*")) for n in (23, 24)]
    lines = run("diff", *stages, "--stat", status=1).splitlines()
    assert lines[:2] == ["50 Cast and 25 TransData removed", "50 Const and 25 Conv2D changed"]
    assert "~ op dynamic_const_124 (was dynamic_const_0)\n" in run("diff", *stages, status=1)

    # Both ResNets give 54 layers a weight, and the first and last of them a bias. Shapes stay.
    files = [geattr.load(path) for path in sorted(corpus.glob("*_resnet_*"))]
    stat = geattr.diff_stat(geattr.diff(*files))
    assert 162 - stat.removed["Const"] == 373 - stat.added["Const"] == 56
    assert not any("shape" in each.path for each in stat.paths)


def test_of_two_alike_ops_the_one_whose_number_stays_is_kept():
    old = graph(
        "x Data", "trans_Cast_1 Cast x", "trans_Cast_2 Cast trans_Cast_1", "a Abs trans_Cast_2"
    )
    new = graph("x Data", "trans_Cast_1 Cast x", "a Abs trans_Cast_1")
    assert brief(old, new) == [
        ("removed", None, "trans_Cast_2", ""),
        ("changed", None, "a", "input"),
    ]
