"""The header parser on damaged copies of our sample: it refuses them, or gives a working class.

`GEATTR_FUZZ_INPUTS` sets how many inputs it gets.
"""

import ast
import os
import random
import re
from pathlib import Path

from codegen.ops.definitions import Definition
from codegen.ops.parser import read_blocks
from codegen.ops.tokens import HeaderError
from codegen.ops.views import plan_views
from geattr.runtime.ops import ATTRIBUTE_TYPES, OpView, make_prototype
from geattr.runtime.ops._view import view_namespace

PIECES = re.findall(r"\w+|\s+|.", Path(__file__).with_name("sample_ops.h").read_text("utf-8"))
HOSTILE = [
    *("/*", "*/", "\\\n", "\\", '"', "'", "\n#if 0\n", "\n#else\n", "\0", "\udcff", "é", "٣", "\f"),
    *("{" * 50, "(" * 50, "9" * 5000, "9" * 90, "1e999", "1e308 / 1e-308", "0x", "08", "-", "/ 0"),
    *("None", "self", "_attr", "of", "__init__", "static_cast<int>(", "FLT_MAX", "{}", "true"),
    *ATTRIBUTE_TYPES,
]


def damaged(generator):
    pieces = PIECES.copy()
    for _ in range(generator.randint(1, 4)):
        start = generator.randrange(len(pieces))
        new = generator.choices(generator.choice([PIECES, HOSTILE]), k=generator.randint(0, 1))
        pieces[start : start + generator.choice([0, 1, 1, 5])] = new
    return "".join(pieces)


def use(definition):
    view_class = type("X", (OpView,), view_namespace(make_prototype("X", definition.rows)))
    assert len(view_class.prototype.attributes) == sum(bool(m.type) for m in definition.members)
    assert ast.literal_eval(repr(definition.rows)) == definition.rows
    [plan] = plan_views([definition])
    body = [plan.docstring, *(f"{field.name}: int" for field in plan.fields)]
    [parsed] = ast.parse(f"class {plan.name}:\n " + "\n ".join(body)).body
    assert len(parsed.body) == len(body)


def test_damaged_headers():
    generator = random.Random(12)
    definitions, refusals = set(), 0
    for _ in range(int(os.environ.get("GEATTR_FUZZ_INPUTS", "1000"))):
        text = damaged(generator)
        try:
            results = [block.result for block in read_blocks(text)]
        except HeaderError as error:
            results = [error]
        for result in results:
            if isinstance(result, Definition):
                definitions.add(result)
            else:
                refusals += 1
                assert 1 <= result.line <= text.count("\n") + 1
    for definition in definitions:
        use(definition)
    assert refusals > 0 < len(definitions) - 2
