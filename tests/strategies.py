"""Models, and dumps of them in other layouts or with damage."""

import random

from google.protobuf import text_format
from hypothesis import strategies as st

from geattr import AttrDef, GraphDef, ModelDef, NamedAttrs, OpDef, TensorDef
from support import EXAMPLE

int64 = st.integers(-(2**63), 2**63 - 1)
floats = st.floats(width=32, allow_nan=False)
tricky = st.lists(st.sampled_from(["\n", "  }", " {", '"', "\\", "#", "é", "'", ": ", "a"])).map(
    "".join
)
names = st.text(max_size=4) | tricky
raw = st.binary(max_size=6) | tricky.map(str.encode)


def maps(values):
    return st.dictionaries(names, values, max_size=3)


lists = st.builds(
    AttrDef.ListValue,
    s=st.lists(raw, max_size=2),
    f=st.lists(floats, max_size=2),
    val_type=st.integers(0, 12),
)
attrs = st.recursive(
    st.one_of(
        st.builds(AttrDef),
        *(
            st.builds(AttrDef, **{field: values})
            for field, values in {
                "s": raw, "i": int64, "f": floats, "b": st.booleans(), "list": lists, "t": st.builds(TensorDef, data=raw),
            }.items()
        ),
    ),
    lambda inner: st.builds(AttrDef, func=st.builds(NamedAttrs, attr=maps(inner))),
    max_leaves=3,
)  # fmt: skip
ops = st.builds(OpDef, name=names, input=st.lists(names, max_size=2), id=int64, attr=maps(attrs))
graphs = st.builds(GraphDef, name=names, op=st.lists(ops, max_size=3))
models = st.builds(ModelDef, name=names, graph=st.lists(graphs, min_size=1, max_size=2))


def relaid(model, options, seed, chance):
    """Print a model, then change the layout of some lines but not their meaning."""
    dice = random.Random(seed)
    indent = dice.choice(["  ", "  ", "\t", "    ", " ", ""])
    lines = []
    for line in text_format.MessageToString(model, **options).split("\n"):
        content = line.lstrip(" ")
        line = indent * ((len(line) - len(content)) // 2) + content
        changes = [content, f"  {line}", line.removeprefix(indent), f"{line} ", f"\n{line}"]
        changes += [f"{line} # a {{", f"# op {{\n{line}", f"#\n  # }}\n{line}"]
        if content.endswith(" {") and not options.get("as_one_line"):
            changes += [f"{line[:-2]}: {{", f"{line[:-2]}\n{{"]
        elif content and not content.endswith("<"):
            changes += [f"{line},", f"{line}\n;"] if not options.get("as_one_line") else []
        lines.append(dice.choice(changes) if dice.random() < chance else line)
    return "\n".join(lines).encode()


print_options = st.sampled_from(
    [{"as_utf8": False}, {"as_utf8": True}, {"as_one_line": True}, {"pointy_brackets": True}, {"use_short_repeated_primitives": True}]
)  # fmt: skip
relaid_dumps = st.builds(
    relaid, models, print_options, st.integers(), st.sampled_from([0, 0.05, 0.5])
)

PIECES = [
    b"",
    b"\n",
    b" ",
    b"{",
    b"}",
    b" {\n",
    b"\n    }",
    b'"',
    b"\\",
    b"#",
    b":",
    b",",
    b"1",
    b"-",
    b"<",
    b"[",
    b"\xff",
]


def edited(seed):
    """Return the example with a few lines moved, repeated or dropped, or a few bytes changed."""
    dice = random.Random(seed)
    lines = EXAMPLE.read_bytes().split(b"\n")
    for _ in range(dice.randint(1, 3)):
        at, other = (dice.randrange(2, len(lines)) for _ in range(2))
        cut = dice.randint(0, len(lines[at]))
        spliced = lines[at][:cut] + dice.choice(PIECES) + lines[at][cut + dice.randint(0, 1) :]
        lines[at : at + 1] = dice.choice(
            [
                [],
                [lines[at]] * 2,
                [lines[other], lines[at]],
                [*lines[at : at + 5], lines[at]],
                [spliced],
                [spliced],
            ]
        )
    return b"\n".join(lines)


edited_dumps = st.integers().map(edited)
