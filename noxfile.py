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
DEPENDENCIES = PROJECT["project"]["dependencies"]
EXTRAS = PROJECT["project"]["optional-dependencies"]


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
WITHOUT_TOOLS = (
    "--ignore=tests/generator",
    "--ignore=tests/ops/generator",
    "--ignore=tests/test_docs.py",
)


def floors(requirements: list[str]) -> list[str]:
    """Return the oldest version that each requirement allows."""
    return [requirement.replace(">=", "==") for requirement in requirements]


def pytest(session: nox.Session, *arguments: str, **environment: str) -> None:
    session.run("pytest", "--numprocesses=auto", *arguments, *session.posargs, env=environment)


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code, and the imports between layers."""
    session.install(*group("lint"))
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports", "--no-cache", env={"PYTHONPATH": "src"})


@nox.session
def typing(session: nox.Session) -> None:
    """Check the source with mypy, and the typing examples with mypy and pyright."""
    session.install("-e", ".[numpy,codegen-modules]", *group("typing"))
    session.run("mypy")
    session.run("pyright")


@nox.session
def drift(session: nox.Session) -> None:
    """Check that the generated files are up to date."""
    session.install("-e", ".[numpy,codegen]")
    session.run("python", "-m", "codegen", "--check")


@nox.session
def tests(session: nox.Session) -> None:
    """Run all tests, and the examples in the docs, against the installed package."""
    session.install(".[numpy,codegen]", *group("tooling"))
    # With this, the tests of one file share a process, and so share what they generate.
    pytest(session, "--dist=loadfile")


@nox.session(python=PYTHONS.get(10, "3.10"))
def oldest(session: nox.Session) -> None:
    """Run the library's tests on Python 3.10, with the oldest version of every dependency."""
    session.install(".[numpy]", *floors(DEPENDENCIES + EXTRAS["numpy"]), *group("test"))
    pytest(session, *WITHOUT_TOOLS)


@nox.session(python=PYTHONS.get(10, "3.10"))
def backends(session: nox.Session) -> None:
    """Run tests on CANN's protobuf, on the first upb-based one, and on the one in pure Python."""
    session.install(".[numpy]", "protobuf==3.20.3", *group("test"))
    pytest(session, "tests/accessors", "tests/holders")
    session.install("protobuf==4.21.12")
    pytest(session, *WITHOUT_TOOLS)
    session.install("--upgrade", "protobuf")
    pytest(
        session, "tests/accessors", "tests/holders", PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION="python"
    )


@nox.session(python=PYTHONS[max(PYTHONS)])
def newest(session: nox.Session) -> None:
    """Run the library's tests on the newest Python at hand, with the newest protobuf."""
    session.install("--upgrade", ".[numpy]", "protobuf", *group("test"))
    pytest(session, *WITHOUT_TOOLS)


@nox.session
@nox.parametrize("source", ["wheel", "git"])
def install(session: nox.Session, source: str) -> None:
    """Install, and use the example and then the generator outside the checkout."""
    if source == "wheel":
        wheels = Path(session.create_tmp()).resolve()
        session.run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheels, ".")
        [url] = [wheel.as_uri() for wheel in wheels.glob("*.whl")]
    elif (ROOT / ".git").exists():
        url = f"git+{ROOT.as_uri()}"
    else:
        session.skip("this is not a git checkout")
    session.install(f"geattr @ {url}", *(pin for pin in group("typing") if pin.startswith("mypy")))
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        session.run("python", "retune.py", "out.air")
        session.run("geattr", "check", "out.air")
        generate = ("geattr", "generate", "--table", "domi", "--out", "domiattr")
        if "geattr[codegen]" not in str(session.run(*generate, success_codes=[2], silent=True)):
            session.error("without the extra, the generator must say what to install")
        session.install(f"geattr[codegen] @ {url}")
        session.run(*generate)
        session.run("mypy", "--strict", "retune.py", "domiattr")


@nox.session(python=PYTHONS.get(10, "3.10"))
def pinned(session: nox.Session) -> None:
    """Generate from existing modules beside protobuf 3.20.3, with the generator's oldest tools."""
    schemas = ["onnx==1.14.1", "numpy<2"]
    session.install(".", "protobuf==3.20.3", *floors(EXTRAS["codegen-modules"]), *schemas)
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        table = session.run("geattr", "generate", "--draft", "onnx", silent=True)
        Path("draft.toml").write_text(str(table), encoding="utf-8")
        session.run("geattr", "generate", "--table", "draft.toml", "--out", "drafted")
        session.run("geattr", "generate", "--table", "onnx", "--out", "onnxattr")
        session.run("python", "-c", "import onnxattr; assert onnxattr.AttrValue([3]).get() == [3]")


@nox.session(default=False)
def generate(session: nox.Session) -> None:
    """Regenerate the accessors, or generate from your own table."""
    session.install("-e", ".[numpy,codegen]")
    session.run("python", "-m", "codegen", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Run the benchmarks, or the named groups of them."""
    session.install(".[numpy,codegen]", *group("bench"))
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session(default=False)
def fuzz(session: nox.Session) -> None:
    """Fuzz each parser with 100,000 inputs, or with as many as given."""
    session.install(".[numpy,codegen-modules]", *group("test"))
    count = session.posargs[0] if session.posargs else "100000"
    fuzzers = ["tests/test_fuzz.py", "tests/ops/generator/test_header_fuzz.py"]
    session.run("pytest", *fuzzers, env={"GEATTR_FUZZ_INPUTS": count})
