"""Render packages of typed ops, and the keys, in memory."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from codegen.ops.definitions import Definition
from codegen.ops.keys import plan_keys
from codegen.ops.tables import own_definitions
from codegen.ops.views import plan_views
from codegen.render import _ENVIRONMENT, _notice, _tidy

_TABLES = "codegen/ops/tables"


def own_files(generated: Path, command: str) -> dict[Path, str]:
    """Return the files of `geattr.ops` and `geattr.keys`, under the folder `generated`."""
    files = _package(own_definitions(), generated / "ops", _TABLES, command)
    keys = _render("keys.py", "keys.py.j2", _TABLES, command, keys=plan_keys())
    return files | {generated / "keys.py": keys}


def _package(
    definitions: Sequence[Definition], out: Path, source: str, command: str
) -> dict[Path, str]:
    ops = sorted(definitions, key=lambda definition: definition.type)
    views = plan_views(ops)
    templates = {
        "__init__.py": "package.py.j2",
        "__init__.pyi": "package.pyi.j2",
        "_declarations.py": "declarations.py.j2",
    }
    return {
        out / name: _render(name, template, source, command, ops=ops, views=views)
        for name, template in templates.items()
    }


def _render(name: str, template: str, source: str, command: str, **context: object) -> str:
    template = f"ops/{template}"
    header = "".join(f"# {line}\n" for line in _notice(source, template, command))
    return _tidy(name, header + _ENVIRONMENT.get_template(template).render(**context))
