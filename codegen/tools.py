"""The other programs that shape the output. Each has one version, so that output never varies."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from .errors import GenerationError

VERSIONS = {"ruff": "0.17.8", "grpcio-tools": "1.86.1", "mypy-protobuf": "5.1.0"}
"""The newest versions that the `codegen` extra allows, which are those that it installs."""


def require(*packages: str) -> None:
    """Refuse to go on without the exact version of each package."""
    if any(_installed(name) != VERSIONS[name] for name in packages):
        pins = " ".join(f"{name}=={VERSIONS[name]}" for name in packages)
        raise GenerationError(
            f"this needs exact versions of geattr[codegen]'s tools; run: pip install {pins}"
        )


def _installed(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def run(name: str, command: Sequence[str], cwd: Path, **environment: str) -> None:
    """Run a program, and turn its failure into our error."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        lines = (done.stderr or done.stdout).strip().splitlines() or [""]
        raise GenerationError(*(f"{name} failed: {line}" for line in lines))
