"""Comparing files, and going through a folder of dumps"""

from collections.abc import Iterator
from pathlib import Path

import geattr
from benchmarks import inputs
from benchmarks.timing import Row, best


def run(folder: Path) -> Iterator[Row]:
    models = {
        "ResNet-50": inputs.repeated_resnet(1),
        "20,000 small ops": inputs.varied(20_000),
        "64 MB of weights": inputs.with_weights(64, 2**20),
    }
    for name, model in models.items():
        old, new = (geattr.ModelFile(geattr.ModelDef.FromString(model.SerializeToString())) for _ in range(2))  # fmt: skip
        names = {"diff": geattr.diff, "old": old, "new": new}
        ours, theirs = best("diff(old, new)", "old.model == new.model", **names)
        yield Row(f"`diff` of equal files, {name}", ours, "`==`", theirs, at_most=3)

    small, large = ([geattr.ModelFile(inputs.varied(count, seed)) for seed in (0, 1)] for count in (2_000, 20_000))  # fmt: skip
    ours, tenth = best(lambda: geattr.diff(*large), lambda: geattr.diff(*small))
    yield Row("`diff`, 20,000 changed ops", ours, "2,000 ops", tenth, at_most=13)

    few, many = (_dumps(folder / f"{count}_stages", count) for count in (5, 50))
    for target in (None, "conv1"):
        names = {"history": geattr.history, "few": few, "many": many, "target": target}
        ours, tenth = best("history(many, target)", "history(few, target)", **names)
        work = f"`history` of {'an op' if target else 'every stage'}, 50 dumps of ResNet-50"
        yield Row(work, ours, "5 dumps", tenth, at_most=13)


def _dumps(folder: Path, count: int) -> Path:
    """Write stages of a real graph, each of which changes every tenth op."""
    folder.mkdir()
    model = geattr.load(inputs.corpus(inputs.RESNET)).model
    for number in range(count):
        for op in model.graph[0].op[number % 10 :: 10]:
            op.attr["stage"].i = number
        inputs.saved(model, folder / f"ge_proto_{number:05}_Pass.txt")
    return folder
