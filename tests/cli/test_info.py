"""`geattr info`, and the summary that it prints."""

from support import EXAMPLE, words


def test_info(run):
    lines = words(run("info", EXAMPLE))
    for line in (
        "Chip Ascend310P3",
        "Compiler not recorded",
        "0 image FLOAT [1, 3, 8, 8] NCHW",
        "Conv2D 1",
    ):
        assert line in lines
    info = run("info", EXAMPLE, "--json")
    assert (info["format"], info["memory_size"], info["graphs"]) == (
        "text",
        None,
        [{"name": "main", "op_count": 5}],
    )
    assert [(each["name"], each["shape"]) for each in info["outputs"]] == [
        ("relu1:0", [1, 2, 4, 4])
    ]
