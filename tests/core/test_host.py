"""The program that imports cardsolve finds its own world as it left it."""

import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grimp
import numpy as np
import psutil
import pytest
from piquet_oracle import ending

import cardsolve
from cardsolve import piquet, truc
from cardsolve._core import memory
from cardsolve._engine.sources import sources_of
from cardsolve.truc._game import rounds as _api
from cardsolve.truc._solution import solution as _solution

PACKAGE = Path(cardsolve.__file__).parent
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
USE_BOTH_GAMES = f"""
from cardsolve import piquet, truc
solution = truc.solve_points(rules=truc.Rules(2, 4))
truc.Bot(solution)(truc.Round.of(("778", "788"), None, solution.rules).view())
piquet.advise_discard({HAND!r}, effort=0.01, standing=(0, 0, 3))
piquet.Bot()
"""


def test_the_hosts_own_numba_code_compiles_beside_warm_kernels(python):
    exec(USE_BOTH_GAMES, {})
    program = f"""import logging; logging.basicConfig(level="INFO")
{USE_BOTH_GAMES}
import numba
from numba.experimental import jitclass

@jitclass([("total", numba.int64)])
class Tally:
    def __init__(self):
        self.total = 3

made = {{}}
exec("def double(x): return 2 * x", made)
print(numba.njit(made["double"])(Tally().total))
"""
    outcome = python("-c", program)
    assert outcome.out == "6\n"
    assert "Compiling" not in outcome.err


def test_an_untested_numba_needs_none_of_its_private_parts(python):
    program = """
import numba
from numba.core import codegen, compiler
numba.njit(lambda: 0)()  # Numba's own modules take what they need of these.
numba.version_info = numba.version_info._replace(short=(1, 0))
del codegen.JITCodeLibrary, compiler.Compiler

from cardsolve._engine.jit import helper
double = helper(lambda x: 2 * x)
print(numba.njit(lambda: double(21))())
"""
    assert python("-c", program).out == "42\n"


def test_no_global_state_is_changed(python):
    program = f"""
import gc, logging, os, random, signal, sys, threading, warnings
import filelock, numba, numpy, psutil, scipy.linalg, scipy.sparse
numba.njit(lambda: 0)()  # What other libraries do on first use is not ours.
signal.signal(signal.SIGINT, lambda *_: None)
numpy.seterr(all="raise")
warnings.simplefilter("error")

def state():
    ours, root = logging.getLogger("cardsolve"), logging.getLogger()
    return {{
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "logging": [(log.level, log.handlers[:], log.propagate) for log in (ours, root)],
        "warnings": (warnings.filters[:], warnings.showwarning, numpy.geterr()),
        "environment": (dict(os.environ), os.getcwd(), sys.path[:], sys.getrecursionlimit()),
        "streams": (sys.stdout, sys.stderr, sys.excepthook, os.fstat(2).st_ino),
        "random": (random.getstate(), numpy.random.get_state()[1].tobytes()),
        "threads": threading.active_count(),
        "blocked imports": [name for name, module in sys.modules.items() if module is None],
    }}

before = state()
{USE_BOTH_GAMES}
print([name for name, now in state().items() if now != before[name]])
"""
    assert python("-c", program).out == "[]\n"


def test_another_threads_message_survives_an_openspiel_error(capfd):
    pytest.importorskip("pyspiel")
    from cardsolve._interop.openspiel.library import pyspiel, without_echo

    with pytest.raises(pyspiel.SpielError), without_echo():
        os.write(2, b"the host's\n")
        pyspiel.load_game("kuhn_poker(colour=3)")
    assert capfd.readouterr().err == "the host's\n"


def test_a_kernel_notices_an_edit_to_a_constant_in_any_folder(python, tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "cardsolve", ignore=lambda *_: ["__pycache__"])
    (copy / "_core" / "probe.py").write_text(
        "from cardsolve._engine.jit import kernel\n"
        "from cardsolve.piquet._rules.rules import TALON_SIZE\n"
        "@kernel\ndef talon_size():\n    return TALON_SIZE\n"
    )
    program = (
        "from cardsolve._core.probe import talon_size as kernel;"
        "print(kernel(), sum(kernel.stats.cache_hits.values()))"
    )
    assert [python("-c", program, cwd=tmp_path).out for _ in range(2)] == ["8 0\n", "8 1\n"]
    (home,) = (path for path in copy.rglob("*.py") if "\nTALON_SIZE = 8" in path.read_text("utf-8"))
    home.write_text(home.read_text("utf-8").replace("TALON_SIZE = 8", "TALON_SIZE = 10"), "utf-8")
    assert python("-c", program, cwd=tmp_path).out == "10 0\n"


def test_the_cache_key_covers_all_that_an_import_graph_finds():
    graph = grimp.build_graph("cardsolve", cache_dir=None)

    def file_of(module):
        place = PACKAGE.parent.joinpath(*module.split("."))
        return place / "__init__.py" if place.is_dir() else place.with_suffix(".py")

    assert len(graph.modules) > 100
    for module in graph.modules:
        waiting, needed = [module], set()
        while waiting:
            needed.add(each := waiting.pop())
            waiting += graph.find_modules_directly_imported_by(each) - needed
        assert {*map(file_of, needed)} <= sources_of(file_of(module)), module


def test_kernels_that_may_not_compile_say_so(python):
    program = """import cardsolve
try:
    cardsolve.truc.solve_points(rules=cardsolve.truc.Rules(2, 3))
except cardsolve.CardsolveError as error:
    print(error)"""
    assert "unset NUMBA_DISABLE_JIT" in python("-c", program, NUMBA_DISABLE_JIT="1").out


def test_threads_that_share_a_cold_bot_load_each_round_once(monkeypatch):
    rules, made = truc.Rules(3, 3, 2), []
    view = truc.Round.of(("778", "8AA"), (1, 0), rules).view()
    expected = truc.Bot(resolve=False).probabilities(view)
    _api._cached_solution.cache_clear()

    def slowly(module, name):
        def make(*arguments):
            made.append(name)
            time.sleep(0.05)  # Every other thread arrives meanwhile.
            return real(*arguments)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, make)

    for step in (_api, "read_solution"), (_solution, "Adviser"):
        slowly(*step)
    bot, together = truc.Bot(resolve=False), threading.Barrier(8)
    with ThreadPoolExecutor(8) as pool:
        mixes = pool.map(lambda _: (together.wait(), bot.probabilities(view))[1], range(8))
    assert list(mixes) == [expected] * 8
    assert made == ["read_solution", "Adviser"]


@pytest.mark.parametrize("estimate", ["swap_memory", "virtual_memory", "Process"])
def test_an_estimate_of_memory_that_cannot_be_had_stops_nothing(monkeypatch, estimate):
    def broken():
        raise RuntimeError("PdhAddEnglishCounterW failed")

    monkeypatch.setattr(psutil, estimate, broken)
    assert truc.solve_points(iterations=1).iterations == 1
    if estimate == "swap_memory":
        with pytest.raises(cardsolve.CardsolveError, match="MB is free"):
            memory.check_memory("a huge job", 1e18)


def test_a_host_that_traps_every_floating_point_error_is_served():
    with np.errstate(all="raise"):
        solution = truc.solve((0, 1), rules=truc.Rules(4, 2, 3))
        assert truc.grade(solution.table(), solution).exploitability < 1e-3
        assert truc.explain(solution, "7 8 A", "reste").opponent
        assert truc.exploit(solution, "never bluffs", seat=0, exploitability=1e-2).gain > -1e-2
        assert truc.betting(solution)
        assert piquet.advise(ending(1, 8, standing=(5, 9, 4)).view()).options
