"""Compiling kernels, and Numba's cache of them after an edit or a full disk."""

import errno
import importlib.util
import sys
from pathlib import Path

import grimp
import numba
import pytest
from numba.core.caching import IndexDataCacheFile

import cardsolve
from cardsolve._cfr import jit, kernel_cache

PACKAGE = Path(cardsolve.__file__).parent
SOURCE = """
from cardsolve._cfr.jit import kernel
from cardsolve.elsewhere import FACTOR

@kernel
def times(number):
    return FACTOR * number
"""


def forget_digests():
    for function in vars(kernel_cache).values():
        if hasattr(function, "cache_clear"):
            function.cache_clear()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import a kernel afresh and call it. That gives its result, and whether it was cached.

    It takes its constant, at second hand, from a stand-in for the package.
    """
    (package := tmp_path / "cardsolve").mkdir()
    (package / "elsewhere.py").write_text("from cardsolve.constants import FACTOR")
    (package / "constants.py").write_text("FACTOR = 2")
    (path := tmp_path / "multiplying.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernel_cache, "_ROOT", tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(name, file):
        spec = importlib.util.spec_from_file_location(name, file)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, name, module)
        return module

    def afresh():
        forget_digests()
        for name in "constants", "elsewhere":
            load(f"cardsolve.{name}", package / f"{name}.py")
        times = load("multiplying", path).times
        return times(21), bool(times.stats.cache_hits)

    yield afresh
    forget_digests()


def test_a_kernel_notices_an_edit_to_a_constant_in_another_file(run, tmp_path):
    assert [run(), run()] == [(42, False), (42, True)]
    (tmp_path / "cardsolve" / "constants.py").write_text("FACTOR = 10")
    assert run() == (210, False)


def test_the_cache_key_covers_all_that_an_import_graph_finds():
    graph = grimp.build_graph("cardsolve", cache_dir=None)

    def file_of(module):
        place = PACKAGE.parent.joinpath(*module.split("."))
        return place / "__init__.py" if place.is_dir() else place.with_suffix(".py")

    files = {module: file_of(module) for module in graph.modules}
    assert len(files) > 100
    for module, file in files.items():
        needed = {files[each] for each in graph.find_upstream_modules(module)}
        assert needed | {file} <= kernel_cache.sources_of(file), module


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


def test_an_untested_numba_needs_none_of_its_private_parts(python):
    program = """
import numba
from numba.core import codegen, compiler
numba.njit(lambda: 0)()  # Numba's own modules take what they need of these.
numba.version_info = numba.version_info._replace(short=(1, 0))
del codegen.JITCodeLibrary, compiler.Compiler

from cardsolve._cfr.jit import helper
double = helper(lambda x: 2 * x)
print(numba.njit(lambda: double(21))())
"""
    assert python("-c", program).out == "42\n"


def test_kernels_that_may_not_compile_say_so(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    with pytest.raises(cardsolve.CardsolveError, match="unset NUMBA_DISABLE_JIT"):
        jit.kernel(lambda: 0)()


@pytest.mark.slow
def test_a_solve_that_may_not_compile_says_so(python):
    program = """import cardsolve
try:
    cardsolve.truc.solve_points(rules=cardsolve.truc.Rules(2, 3))
except cardsolve.CardsolveError as error:
    print(error)"""
    assert "unset NUMBA_DISABLE_JIT" in python("-c", program, NUMBA_DISABLE_JIT="1").out
