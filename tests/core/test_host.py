"""The program that imports cardsolve finds its own world as it left it."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from piquet_oracle import ending

import cardsolve
from cardsolve import piquet, truc
from cardsolve._core import memory
from cardsolve.truc._advice import solution as _solution
from cardsolve.truc._game import rounds

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
USE_BOTH_GAMES = f"""
from cardsolve import piquet, truc
solution = truc.solve_points(rules=truc.Rules(2, 4))
truc.Bot(solution)(truc.Round.of(("778", "788"), None, solution.rules).view())
piquet.advise_discard({HAND!r}, effort=0.01, standing=(0, 0, 3))
piquet.Bot()
"""


@pytest.mark.slow
def test_the_host_keeps_its_global_state_and_compiles_its_own_code_beside_warm_kernels(python):
    exec(USE_BOTH_GAMES, {})
    program = f"""
import gc, logging, os, random, signal, sys, threading, warnings
import filelock, numba, numpy, psutil, scipy.linalg, scipy.sparse
numba.njit(lambda: 0)()  # What other libraries do on first use is not ours.
signal.signal(signal.SIGINT, lambda *_: None)
numpy.seterr(all="raise")
warnings.simplefilter("error")
logging.basicConfig(level="INFO")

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

warnings.resetwarnings()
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
    assert outcome.out == "[]\n6\n"
    assert "Compiling" not in outcome.err


def test_another_threads_message_survives_an_openspiel_error(capfd):
    pytest.importorskip("pyspiel")
    from cardsolve._interop.openspiel.library import pyspiel, without_echo

    with pytest.raises(pyspiel.SpielError), without_echo():
        os.write(2, b"the host's\n")
        pyspiel.load_game("kuhn_poker(colour=3)")
    assert capfd.readouterr().err == "the host's\n"


def test_threads_that_share_a_cold_bot_load_each_round_once(monkeypatch):
    rules, made = truc.Rules(3, 3, 2), []
    view = truc.Round.of(("778", "8AA"), (1, 0), rules).view()
    expected = truc.Bot(resolve=False).probabilities(view)
    rounds._cached_solution.cache_clear()

    def slowly(module, name):
        def make(*arguments):
            made.append(name)
            time.sleep(0.05)  # Every other thread arrives meanwhile.
            return real(*arguments)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, make)

    for step in (rounds, "read_solution"), (_solution, "Adviser"):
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
    monkeypatch.setattr(memory, "_BYTES_WORTH_A_CHECK", 0)
    assert truc.solve_points(rules=truc.Rules(2, 3), iterations=1).iterations == 1
    if estimate == "swap_memory":
        with pytest.raises(cardsolve.CardsolveError, match="MB is free"):
            memory.check_memory("a huge job", 1e18)


@pytest.mark.slow
def test_a_host_that_traps_every_floating_point_error_is_served():
    with np.errstate(all="raise"):
        solution = truc.solve((0, 1), rules=truc.Rules(4, 2, 3))
        assert truc.grade(solution.table(), solution).exploitability < 1e-3
        assert solution.explain("7 8 A", "reste").opponent
        assert truc.exploit(solution, "never bluffs", seat=0, exploitability=1e-2).gain > -1e-2
        assert truc.betting(solution)
        assert piquet.advise(ending(1, 8, standing=(5, 9, 4)).view()).options
