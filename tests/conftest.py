import gc
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from cardsolve._cli import main

# BLAS's spare threads would spin on the other workers' cores. NumPy reads this when it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(500_000)  # As the command does: Numba leaves very many objects to look through.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if not importlib.util.find_spec("pyspiel"):
    collect_ignore_glob = ["*/test_openspiel*.py"]


def pytest_collection_modifyitems(items):
    """Start two workers on different games, so that they do not both compile the same kernels.

    Each takes half of the list. The tests that need both games go at the ends of the halves.
    """
    piquet = [item for item in items if item.nodeid.startswith("tests/piquet/")]
    truc = [item for item in items if item.nodeid.startswith("tests/truc/")]
    rest = [item for item in items if not item.nodeid.startswith(("tests/piquet/", "tests/truc/"))]
    room = max(0, len(items) // 2 - len(piquet))
    items[:] = piquet + rest[:room] + truc + rest[room:]


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """One cache for all the workers, so each small game is solved once. TEST_CACHE keeps one."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARDSOLVE_CACHE", os.environ.get("TEST_CACHE") or str(folder))
        yield


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_interrupts():
    """A shell's background job starts with Ctrl-C ignored, and some tests press it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDSOLVE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on the path, or in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def python():
    """Run a new interpreter, and return what it prints."""

    def run(*arguments, cwd=None, **environment):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment
        )
        assert done.returncode == 0, done.stderr
        return Outcome(0, done.stdout, done.stderr)

    return run
