"""The generator's place in a wheel, which holds `codegen/` and `templates/` in this folder."""

from pathlib import Path

_HERE = Path(__file__).parent
if not (_HERE / "codegen").is_dir():  # In a checkout, they are at its top.
    __path__.append(str(_HERE.parents[2]))
