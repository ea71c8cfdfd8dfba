"""No process of ours runs a file that happens to lie in the current folder."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from serving import Server

from cardsolve._core import progress
from cardsolve._core.background import Worker

AS_INSTALLED = "-P", "-c", "from cardsolve._cli import main; main()"
# The last two are tried, and need not exist.
MODULES = "queue", "signal", "random", "socket", "multiprocessing", "numpy", "org", "_winapi"


@pytest.fixture
def folder(tmp_path):
    for name in MODULES:
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w').close()")
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("program", [AS_INSTALLED, ("-m", "cardsolve")])
def test_the_server_runs_none_of_the_users_files(folder, program):
    with Server(folder / "games", program=program, cwd=folder) as server:
        assert server.post("/study/games", kind="deal", level="beginner", seed=1).json["name"]
    assert not [*folder.glob("*.ran")]


@pytest.mark.slow
def test_solving_ahead_runs_none_of_the_users_files(folder, empty_cache):
    flags = "truc play --seed 1 --ranks 2 --copies 3 --target 1"
    command = [sys.executable, *AS_INSTALLED, *flags.split()]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **pipes) as game:
        while not [*empty_cache.glob("truc-*-at-*"), *folder.glob("*.ran")]:
            assert game.poll() is None
            time.sleep(0.05)
        os.killpg(game.pid, signal.SIGINT)
        assert game.stderr.read() == b""  # It ends only when every child has.
    assert game.returncode == 130 and not [*folder.glob("*.ran")]


def test_children_get_a_safe_path_even_where_the_environment_is_ignored(python, tmp_path):
    (tmp_path / "script.py").write_text(
        f"import sys; sys.path[:] = {sys.path!r}\n"
        "from cardsolve._cli.startup import keep_children_off_the_current_folder\n"
        "keep_children_off_the_current_folder()\n"
        "print(sys.flags.safe_path, sys.argv[1:])"
    )
    assert python("-E", tmp_path / "script.py", "serve").out == "True ['serve']\n"


def test_a_worker_reports_progress_and_faults_and_leaves_the_environment_alone():
    worker, updates, before = Worker(), [], dict(os.environ)
    try:
        worker.run(partial(progress.report, "Job", 0.5, "half"), updates.append)
        with pytest.raises(ZeroDivisionError):
            worker.run(partial(divmod, 1, 0))
        assert worker.run(partial(divmod, 7, 2)) == (3, 1)
    finally:
        worker.stop()
    assert updates == [("Job", 0.5, "half")] and dict(os.environ) == before
