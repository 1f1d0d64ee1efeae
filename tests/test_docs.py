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
    """A command must exit with 0, unless `echo $?` follows it and shows another status."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    step = r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?"
    for command, expected, status in re.findall(step, text):
        done = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert Checker().check_output(expected, done.stdout, FLAGS), f"{command}\n{done.stdout}"
        assert done.returncode == int(status or 0), command


def run_program_with_a_mistake(text, _):
    """Its last line, and only that one, fails both mypy and the run."""
    Path("example.py").write_text(text, encoding="utf-8")
    last = text.count("\n")
    assert re.findall(
        r"example.py:(\d+): error", run_python("-m", "mypy", "--strict", "example.py").stdout
    ) == [str(last)]
    assert re.search(rf'(?s)example.py", line {last},.*KindError', run_python("example.py").stderr)


def write_file(text, _):
    """The block's first line is a comment that names the file."""
    path = Path(text.split()[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


# These install the package, or start these very checks.
NOT_RUN = ("sh", "yaml")
RUNNERS = {
    "pycon": run_pycon,
    "console": run_console,
    "python": run_program_with_a_mistake,
    "proto": write_file,
    "toml": write_file,
    "cpp": write_file,
}


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "__main__"}
    for language, text in blocks(page):
        if language not in NOT_RUN:
            RUNNERS[language](text, names)
    # Other tests generate packages of the same names.
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in (vars(module).get("__file__") or ""):
            del sys.modules[name]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            assert not anchor or anchor in anchors(linked), f"{page.name}: {target}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
