"""Folders without `flock` serve as well as any."""

import errno
import os
from pathlib import Path

import pytest

from cardsolve._core import cache
from cardsolve._core.filesystem import file_lock, replacing, write_text
from cardsolve._web.study.games import lock_of

fcntl = pytest.importorskip("fcntl")


@pytest.fixture(autouse=True, params=["ENOSYS", "ENOLCK", "EOPNOTSUPP", "EACCES"])
def without_flock(request, monkeypatch, tmp_path):
    def fail(*_):
        raise OSError(getattr(errno, request.param), "no locks here")

    monkeypatch.setattr(fcntl, "flock", fail)
    monkeypatch.chdir(tmp_path)


def test_the_lock_on_a_folder_of_games_has_one_holder_at_a_time():
    for _ in range(2):
        with lock_of(Path("games")), pytest.raises(TimeoutError):
            lock_of(Path("games")).acquire(blocking=False)


def test_a_dead_holders_lock_is_taken_over(python):
    program = """import fcntl, os, pathlib
del fcntl.flock
from cardsolve._core.filesystem import file_lock
held = file_lock(pathlib.Path(".lock")).acquire()
os._exit(0)"""
    python("-c", program)
    assert Path(".lock").read_text()
    with file_lock(Path(".lock")).acquire(timeout=30) as lock:
        assert lock.is_locked


def test_the_cache_is_filled_and_cleared_but_for_what_is_being_made(empty_cache):
    path = empty_cache / "entry"
    with cache.exclusive(path) as waited:
        cache.keep(path, lambda at: write_text(at, "kept"))
        assert (waited, cache.clear()) == (False, 0)
    assert cache.clear() == len("kept")
    assert list(empty_cache.iterdir()) == []


def test_only_a_temporary_file_that_has_long_lain_untouched_is_cleared_up():
    old = Path(f".cardsolve-{'0' * 32}.part")
    old.touch()
    os.utime(old, (1, 1))
    with replacing("slow.csv") as slow:
        write_text("quick.csv", "quick")
        slow.write(b"slow")
    assert sorted(path.read_text() for path in Path().iterdir()) == ["quick", "slow"]
