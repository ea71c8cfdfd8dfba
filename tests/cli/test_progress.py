"""What a first run shows while it compiles."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

# Two new kernels, of which another thread compiles the first, and a job between them.
FIRST_RUN = """
import threading
from cardsolve._cli.output import notices, progress_bars
from cardsolve._core import progress
from cardsolve._cfr.jit import helper, kernel

@helper
def one():
    return 1

@kernel
def two():
    return one() + 1

@kernel
def three():
    return 3

with notices(), progress_bars():
    (thread := threading.Thread(target=two)).start()
    thread.join()
    progress.report("Solving", 0.5, "half")
    three()
    progress.report("Solving", 1.0, "done")
"""


@pytest.fixture
def first_run(tmp_path):
    (script := tmp_path / "first_run.py").write_text(FIRST_RUN)
    return script


def test_without_a_terminal_compiling_takes_one_line(python, first_run):
    assert python(first_run).err.splitlines() == [
        "Compiling the solver for this kind of task. Later runs skip this.",
        "Solving: 50% half",
        "Solving: 100% done",
    ]


def on_a_terminal(*arguments, until=None):
    """What a program shows, without its colours. Its input ends once it has shown `until`."""
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    screen, terminal = os.openpty()
    shown, environment = b"", os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=terminal, env=environment) as run:
        os.close(terminal)
        with os.fdopen(screen, "rb") as stream, suppress(OSError):
            while more := stream.read1():
                shown += more
                if until and until in shown:
                    run.stdin.close()
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown.decode())


def test_a_wait_that_reports_nothing_has_a_bar_too():
    program = """import select
from cardsolve._cli.output import progress_bars
with progress_bars():
    select.select([0], [], [], 60)"""
    assert "Working" in on_a_terminal("-c", program, until=b"Working")


def test_a_terminal_has_one_bar_for_the_whole_wait(first_run):
    draw_every_update = "import rich.progress as p; p.Progress.update.__kwdefaults__['refresh'] = 1"
    first_run.write_text(draw_every_update + FIRST_RUN)
    notice, bar = on_a_terminal(first_run).rstrip().split("\n")
    assert "Compiling the solver" in notice and "%" not in bar
    assert re.search(r"Compiling \S+ function 2 .*Solving \S+ half \(Compiling\)", bar)
