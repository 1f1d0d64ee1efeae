"""The `.om` container, on files that the tests build."""

import pytest

import geattr
from geattr import FormatError, ModelDef
from om_builder import VERSION_1, VERSION_2, coded_key, compressed, container, field, merge_weights
from support import parse, wire


@pytest.mark.parametrize(
    "layout",
    [
        {"wide": True},
        {"wide": False},
        {"wide": False, "version": VERSION_1},
        {"wide": False, "version": VERSION_1, "model_type": 3},
        {"wide": False, "version": VERSION_1, "model_type": 5},
    ],
)
def test_any_width_and_order(model, written, layout):
    partitions = [(77, b"odd"), (2, b""), (0, wire(model)), (0, b"a later one is ignored")]
    data = container(partitions, name="网".encode() * 10 + b"\xe7", **layout)
    file = geattr.load(written(data, "model.txt"))
    assert (file.format, file.model, file.header.name) == ("om", model, "网" * 10)
    assert [(each.type, data[each.offset :][: each.size]) for each in file.partitions] == partitions
    assert [each.name for each in file.partitions[:3]] == ["UNKNOWN_77", "TASK_INFO", "MODEL_DEF"]


def test_compression_is_undone(model, written):
    conv = model.graph[0].op[2]
    conv.output_desc[0].attr["origin_format"].s = b"NCHW"
    conv.attr["no_strings"].list.val_type = 1
    unused_names = {f"unused{n}": False for n in range(127**2)}
    stored = compressed(model, unused_names)
    assert "\0\1\1\2" in stored.graph[0].op[0].attr
    assert wire(geattr.load(written(container([(0, wire(stored))]))).model) == wire(model)


def test_a_plain_key_beats_its_coded_twin(model, written):
    stored = compressed(model)
    stored.graph[0].op[2].attr["groups"].i = model.graph[0].op[2].attr["groups"].i = 9
    conv = geattr.load(written(container([(0, wire(stored))]))).op("conv1")
    assert dict(conv.attr) == dict(model.graph[0].op[2].attr)


@pytest.mark.parametrize("twice", [False, True])
def test_a_dynamic_file(model, written, twice):
    weights = merge_weights(model, b"w" * 24)
    root = parse(ModelDef, "graph { name: 'root' op { name: 'call' subgraph_name: 'main' } }")
    root.graph.append(model.graph[0])
    names, strings = {}, {}
    stored_root = compressed(root, names, strings)
    stored = compressed(model, names, strings, with_tables=False)
    stored = compressed(stored) if twice else stored
    file = geattr.load(
        written(
            container([(0, wire(stored_root)), (1, bytes(999))], [(0, wire(stored)), (1, weights)])
        )
    )
    assert file.models == [root, model]
    assert [graph.name for graph in file.graphs()] == ["root", "main"]
    assert file.op("conv1") is file.model.graph[1].op[2]
    assert file.const_data("conv1_weights") == b"w" * 24
    assert file.const_data(file.models[1].graph[0].op[1]) == b"w" * 24


def flow(*submodels):
    root = parse(ModelDef, "graph { name: 'flow' op { name: 'call' subgraph_name: 'main' } }")
    return container([(0, wire(root)), (6, b""), *((7, each) for each in submodels)], model_type=3)


def test_a_flow_model(model, written, tmp_path):
    weights = merge_weights(model, b"w" * 24)
    npu = field(1, b"name") + field(3, container([(0, wire(compressed(model))), (1, weights)]))
    udf = field(4, wire(parse(geattr.GraphDef, "name: 'udf' op { name: 'f' }")))
    file = geattr.load(written(flow(npu, udf, field(9, b"other.om"))))
    assert [graph.name for graph in file.graphs()] == ["flow", "main", "udf"]
    assert (file.models[1], list(file.external_models)) == (model, ["other.om"])
    assert file.const_data("conv1_weights") == b"w" * 24
    with pytest.raises(FormatError, match="nests 3 models"):
        file.save(tmp_path / "out.air")
    file.save(tmp_path / "out.air", model=1)
    assert geattr.load(tmp_path / "out.air").const_data("conv1_weights") == b"w" * 24


def test_mobile_rows_of_floats(model, written):
    rows = parse(geattr.AttrDef.ListListFloat, "list_list_f { list_f: 0.5 }")
    model.graph[0].op[0].attr["rows"].ParseFromString(field(15, wire(rows)))
    data = container([(0, wire(model))], version=VERSION_1, wide=False, model_type=3)
    assert geattr.get_op_attr_list_list_float(geattr.load(written(data)).op("image"), "rows") == [
        [0.5]
    ]


def test_partitions_are_read_on_request(model, written):
    nested = container([(0, wire(model)), (2, b"t" * (2**20 + 1))])
    file = geattr.load(written(flow(field(3, nested))))
    assert [each.name for each in file.partitions] == ["MODEL_DEF", "FLOW_MODEL", "FLOW_SUBMODEL"]
    _, tasks = file.partitions_of(1)
    assert list(file.partition_chunks(tasks)) == [b"t" * 2**20, b"t"]
    with pytest.raises(FormatError, match="not one of the file's partitions"):
        file.partition_chunks(tasks._replace(offset=0))


def test_only_a_flow_model_has_flow_partitions(model, written):
    file = geattr.load(written(container([(0, wire(model)), (6, b"io"), (7, b"\xff")])))
    assert [each.name for each in file.partitions] == ["MODEL_DEF", "UNKNOWN_6", "UNKNOWN_7"]


@pytest.mark.parametrize(("version", "platform_at"), [(VERSION_1, 156), (VERSION_2, 160)])
def test_the_header_fields(model, written, version, platform_at):
    data = container([(0, wire(model))], version=version, wide=False, model_type=2)
    data = patched(patched(data, 152, b"\5\0\0\1"), platform_at, b"v" * 20 + b"\x09")
    header = geattr.load(written(patched(data, 193, b"\1"))).header
    assert header[:-1] == (version, 2, "net", 2**24 + 5, "v" * 20, 9, 1, version == VERSION_2, 32)


def patched(data, offset, value):
    return data[:offset] + value + data[offset + len(value) :]


def with_attr(model, key, **fields):
    stored = compressed(model)
    stored.graph[0].op[0].attr[key].CopyFrom(geattr.AttrDef(**fields))
    return container([(0, wire(stored))])


def nested_flow(depth):
    return flow(field(3, nested_flow(depth - 1))) if depth else flow()


def bomb(model):
    model.graph[0].op[0].attr["a"].list.CopyFrom(
        geattr.AttrDef.ListValue(s=[b"x" * 10**5], val_type=1)
    )
    stored = compressed(model)
    stored.graph[0].op[0].attr[coded_key(0)].list.i.extend([0] * 10**5)
    return container([(0, wire(stored))])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda om, model: om[:100], "cut short"),
        (lambda om, model: om[:-1], "cut short"),
        (lambda om, model: om.replace(b"\n", b"\r\n"), "text mode"),
        (lambda om, model: patched(om, 80, b"\1"), "encrypted"),
        (lambda om, model: patched(om, 82, b"\5"), "bundle"),
        (lambda om, model: patched(patched(om, 82, b"\5"), 0, bytes(12)), "bundle"),
        (lambda om, model: patched(om, 156, b"\xff" * 4), "table of model 1"),
        (lambda om, model: patched(om, 256, b"\xff" * 4), "claims 4,294,967,295 partitions"),
        (lambda om, model: patched(om, 280, b"\xff" * 8), "past the end"),
        (lambda om, model: container([(20, b"desc")], model_type=4), "exeom"),
        (lambda om, model: container([(1, b"weights")]), "no MODEL_DEF"),
        (lambda om, model: container([(0, b"\xff")]), "is no ModelDef"),
        (lambda om, model: container([(0, b"")]), "no graph"),
        (lambda om, model: with_attr(model, coded_key(500), i=0), "outside the name table"),
        (lambda om, model: with_attr(model, "\0", i=0), "outside the name table"),
        (lambda om, model: with_attr(model, coded_key(2), i=-1), "outside the string table"),
        (lambda om, model: with_attr(model, coded_key(2), f=1), "should hold indexes"),
        (lambda om, model: bomb(model), "200 times its size"),
        (lambda om, model: flow(b"\xff"), "no SubmodelDef"),
        (lambda om, model: nested_flow(9), "nest more than 8"),
    ],
)
def test_a_bad_container_is_named(model, written, damage, message):
    with pytest.raises(FormatError, match=message):
        geattr.load(written(damage(container([(0, wire(model))]), model)))
