"""The command as a process: on a terminal, in a pipe and in other locales."""

import contextlib
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest
from rich.cells import cell_len

from support import EXAMPLE, run_python, wire

COMMAND = [sys.executable, "-m", "geattr"]
HOSTILE = "[bold red]x[/]\x1b]0;title\x07\x9b2J\u202e"
LONG_NAME = "卷积/" + "long_name_" * 20


@pytest.fixture
def path(model, written):
    conv = model.graph[0].op[2]
    conv.name, conv.type = LONG_NAME, HOSTILE
    conv.attr[HOSTILE].s = HOSTILE.encode() + b"\xff"
    return written(wire(model), "模型.air")


def on_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "60", "NO_COLOR": "", **environment}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


def test_tables_fit_and_only_our_styles_take_effect(path):
    for arguments in (["ops", path], ["info", path]):
        styled, plain = on_terminal(*arguments), on_terminal(*arguments, NO_COLOR="1")
        assert styled != plain == re.sub("\x1b\\[\\d+m", "", styled)
        assert max(map(cell_len, plain.splitlines())) <= 60
        assert "[bold" in plain


@pytest.mark.parametrize(
    "arguments",
    [["ops"], ["show", LONG_NAME], ["show", LONG_NAME, "--json"], ["get", "graph[0].op[2].type"], ["get", 'graph[0].op[2].attr["x"]'], ["show", HOSTILE], ["check"]],
)  # fmt: skip
def test_a_files_strings_cannot_drive_the_terminal(path, arguments):
    output = on_terminal(arguments[0], path, *arguments[1:], NO_COLOR="1")
    assert output.replace("\r\n", "").isprintable()
    assert "Traceback" not in output


def test_a_pipe_gets_uncut_utf8_in_any_locale(path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "COLUMNS": "20"}
    result = run_python("-m", "geattr", "ops", path, "--name", "卷积*", env=os.environ | ascii_only)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines()[1].startswith(f"{LONG_NAME}  [bold red]x[/]\\x1b]0;")


def test_a_reader_that_leaves_early_is_no_error(model, written):
    model.graph[0].op.extend([model.graph[0].op[2]] * 5000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "ops", written(wire(model))], **pipes) as process:
        assert process.stdout.readline().startswith(b"NAME")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_closed_stream_is_no_crash(tmp_path):
    def run(arguments, redirection):
        command = f"{shlex.join([sys.executable, '-m', 'geattr', *map(str, arguments)])} {redirection}"  # fmt: skip
        done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        return done.returncode, done.stderr

    assert run(["info", EXAMPLE], ">&-") == (2, "geattr: output: standard output is closed\n")
    assert run(["convert", EXAMPLE, tmp_path / "out.txt"], ">&- 2>&-") == (0, "")
    assert (tmp_path / "out.txt").read_bytes() == EXAMPLE.read_bytes()
