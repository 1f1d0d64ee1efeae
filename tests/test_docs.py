"""The examples in the manual, page by page, in a folder that has only `examples`."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"))


class Checker(doctest.OutputChecker):
    """The manual calls each error by its public name."""

    def check_output(self, want, got, flags):
        return super().check_output(want, got.replace("geattr._errors.", "geattr."), flags)


def run_pycon(text, names):
    example = doctest.DocTestParser().get_doctest(text, names, "the manual", None, 0)
    assert (
        not doctest.DocTestRunner(Checker(), optionflags=FLAGS)
        .run(example, clear_globs=False)
        .failed
    )
    names.update(example.globs)


def run_console(text, _):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            command, shell=True, env=environment, capture_output=True, text=True, check=False
        )
        assert done.stderr == ""
        assert Checker().check_output(expected, done.stdout, FLAGS), done.stdout


def run_program_with_a_mistake(text, _):
    """Its last line, and only that one, fails both mypy and the run."""
    Path("example.py").write_text(text, encoding="utf-8")
    last = text.count("\n")
    assert re.findall(
        r"example.py:(\d+): error", run_python("-m", "mypy", "--strict", "example.py").stdout
    ) == [str(last)]
    assert re.search(rf'(?s)example.py", line {last},.*KindError', run_python("example.py").stderr)


def write_file(text, _):
    Path(text.split()[1]).write_text(text, encoding="utf-8")


RUNNERS = {
    "pycon": run_pycon,
    "console": run_console,
    "python": run_program_with_a_mistake,
    "proto": write_file,
    "toml": write_file,
}


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "__main__"}
    for language, text in blocks(page):
        if language != "sh":  # Those install the package and start these very checks.
            RUNNERS[language](text, names)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
