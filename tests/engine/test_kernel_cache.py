"""Numba's cache, after a full disk."""

import errno
import importlib.util
import sys

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

SOURCE = """
from cardsolve._engine.jit import kernel

@kernel
def double(number):
    return 2 * number
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import a kernel afresh and call it. That gives its result, and whether it was cached."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (path := tmp_path / "doubling.py").write_text(SOURCE)

    def afresh():
        spec = importlib.util.spec_from_file_location("doubling", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "doubling", module)
        return module.double(21), bool(module.double.stats.cache_hits)

    return afresh


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cut_file_is_compiled_again_and_replaced(run, tmp_path, suffix):
    assert run() == (42, False)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    whole = file.read_bytes()
    for damaged in b"", whole[: len(whole) // 2], bytes(len(whole)):
        file.write_bytes(damaged)
        assert [run(), run()] == [(42, False), (42, True)]


def test_a_kernel_that_cannot_be_saved_still_runs(run, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert [run(), run()] == [(42, False), (42, False)]
