"""What is answered without solving, and without Numba."""

import itertools

import numpy as np
import pytest

from cardsolve import InputError, truc
from cardsolve._formats.archive import array_layouts
from cardsolve.truc import Rules
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._game.rounds import FIRST_TRICKS, payoffs_at, shipped_first_trick
from cardsolve.truc._game.values import shipped_values

NO_NUMBA = "import sys; sys.modules['numba'] = None; from cardsolve._cli import main; main()"


@pytest.mark.parametrize("score", [(11, 10), pytest.param((0, 0), marks=pytest.mark.slow)])
def test_the_shipped_first_trick_is_that_of_a_fresh_solve(score):
    payoffs = payoffs_at(Rules(), score)
    fresh = truc.solve(score)._adviser.first_trick().arrays(payoffs.graph)
    stored = shipped_first_trick(payoffs).arrays(payoffs.graph)
    assert fresh.keys() == stored.keys()
    for name, array in fresh.items():
        assert np.array_equal(array, stored[name]), name


def test_every_score_is_shipped_in_under_fifteen_megabytes():
    assert FIRST_TRICKS.stat().st_size < 15_000_000
    rounds = {name.split("/")[0] for name in array_layouts(FIRST_TRICKS)}
    assert rounds == {"{}-{}".format(*away) for away in shipped_values().entries}


@pytest.mark.slow
def test_each_shipped_first_trick_is_of_the_certified_round():
    for (first, second), entry in sorted(shipped_values().entries.items(), key=lambda e: max(e[0])):
        bounds = shipped_first_trick(payoffs_at(Rules(), (12 - first, 12 - second))).bounds
        assert bounds.exploitability == pytest.approx(entry.exploitability, abs=1e-12)
        assert bounds.value == pytest.approx(entry.value, abs=1e-6)


@pytest.mark.parametrize(
    "question",
    [
        ["--history", ""],
        ["--history", "K", "--me", 3],
        ["--history", "A raise", "--target", 7],
        ["--history", "reste"],
        ["--history", "8", "--score", "10-11"],
    ],
)
def test_the_first_trick_needs_no_numba_and_no_cache(python, empty_cache, question):
    outcome = python("-c", NO_NUMBA, "truc", "advise", "--hand", "7 A 9", "--why", *question)
    assert "Opponent holds" in outcome.out
    assert not outcome.err and not empty_cache.exists()


@pytest.mark.slow
def test_no_first_trick_without_a_late_slip_needs_a_solve(monkeypatch):
    monkeypatch.setattr("cardsolve.truc._solver.resolve.solve_subgame", None)
    monkeypatch.setattr("cardsolve.truc._game.advisers.round_solution", None)
    for score in sorted(itertools.product(range(12), repeat=2), key=min):
        adviser = adviser_at(Rules(), score)
        kept = shipped_first_trick(adviser.payoffs).subgames
        assert adviser.resolver.ordinary_subgames().keys() == kept.keys()


@pytest.mark.parametrize(
    ("history", "options"), [("8 K", {}), ("reste", {"ranks": 4, "copies": 2, "target": 3})]
)
def test_a_cached_round_needs_no_numba(python, history, options):
    expected = truc.advise("7 8 K", history, rules=Rules(**options))
    flags = [each for name, value in options.items() for each in (f"--{name}", value)]
    outcome = python(
        "-c", NO_NUMBA, "truc", "advise", "--hand", "7 8 K", "--history", history, "--why", *flags
    )
    assert outcome.out.startswith(str(expected))


def test_the_whole_game_is_solved_as_tightly_as_asked(cli):
    flags = "--ranks", 5, "--copies", 2, "--target", 2, "--json"
    loose, tight = (
        cli("truc", "solve", "--all", "--exploitability", x, *flags).json for x in (1e-2, 2e-5)
    )
    assert tight["exploitability"] <= 2e-5 < loose["exploitability"] <= 1e-2
    assert loose["lower"] <= tight["value"] <= loose["upper"]
    with pytest.raises(InputError, match=r"finer than the 1\.1e-05 that a whole game can reach"):
        truc.solve_all(exploitability=1e-6)
