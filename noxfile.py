"""Every check. `nox` runs them all, and `nox -s NAME -- ARGUMENTS` runs one."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nox

ROOT = Path(__file__).parent
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")


def group(*names: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, *names)


def pythons_at_hand() -> dict[int, str]:
    """Return interpreters by minor version: this one, those on PATH, and pyenv's."""
    found = {sys.version_info.minor: sys.executable}
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    for minor in range(10, 20):
        name = f"python3.{minor}"
        for path in filter(None, [*pyenv.glob(f"*/bin/{name}"), shutil.which(name)]):
            # A pyenv shim is on PATH even where it refuses to run.
            if subprocess.run([path, "-c", ""], capture_output=True, check=False).returncode == 0:
                found.setdefault(minor, str(path))
    return found


PYTHONS = pythons_at_hand()
WITHOUT_TOOLS = ("--ignore=tests/generator", "--ignore=tests/test_docs.py")


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code."""
    session.install(*group("format"))
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def typing(session: nox.Session) -> None:
    """Check the source with mypy, and the typing examples with mypy and pyright."""
    session.install("-e", ".[numpy]", *group("codegen", "typing"))
    session.run("mypy")
    session.run("pyright")


@nox.session
def drift(session: nox.Session) -> None:
    """Check that the generated files are up to date."""
    session.install("-e", ".", *group("codegen"))
    session.run("python", "-m", "codegen", "--check")


@nox.session
def tests(session: nox.Session) -> None:
    """Run all tests, and the examples in the docs, against the installed package."""
    session.install(".[numpy]", *group("tooling"))
    session.run("pytest", *session.posargs)


@nox.session(python=PYTHONS.get(10, "3.10"))
@nox.parametrize("protobuf", ["3.20.3", "4.21.12"])
def oldest(session: nox.Session, protobuf: str) -> None:
    """Run the library's tests on Python 3.10, with CANN's protobuf and the first upb-based one."""
    session.install(".[numpy]", f"protobuf=={protobuf}", *group("test"))
    session.run("pytest", *WITHOUT_TOOLS, *session.posargs)


@nox.session(python=PYTHONS[max(PYTHONS)])
def newest(session: nox.Session) -> None:
    """Run the library's tests on the newest Python at hand, with the newest protobuf."""
    session.install("--upgrade", ".[numpy]", "protobuf", *group("test"))
    session.run("pytest", *WITHOUT_TOOLS, *session.posargs)


@nox.session
@nox.parametrize("source", ["wheel", "git"])
def install(session: nox.Session, source: str) -> None:
    """Install with no extra, then run and type-check the example outside the checkout."""
    if source == "wheel":
        wheels = Path(session.create_tmp())
        session.run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheels, ".")
        session.install(*wheels.glob("*.whl"))
    elif (ROOT / ".git").exists():
        session.install(f"git+{ROOT.as_uri()}")
    else:
        session.skip("this is not a git checkout")
    session.install(*(pin for pin in group("typing") if pin.startswith("mypy")))
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        session.run("python", "retune.py", "out.air")
        session.run("geattr", "check", "out.air")
        session.run("mypy", "--strict", "retune.py")


@nox.session(default=False)
def generate(session: nox.Session) -> None:
    """Regenerate the accessors, or generate from your own table."""
    session.install("-e", ".", *group("codegen"))
    session.run("python", "-m", "codegen", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Run the benchmarks, or the named groups of them."""
    session.install(".[numpy]", *group("bench"))
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session(default=False)
def fuzz(session: nox.Session) -> None:
    """Fuzz each parser with 100,000 inputs, or with as many as given."""
    session.install(".[numpy]", *group("test"))
    count = session.posargs[0] if session.posargs else "100000"
    session.run("pytest", "tests/test_fuzz.py", env={"GEATTR_FUZZ_INPUTS": count})
