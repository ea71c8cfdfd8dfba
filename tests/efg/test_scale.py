"""Games that are large or lopsided, and payoffs that are."""

import numpy as np
import pytest
from small_games import Written, kuhn, random_game

import cardsolve
from cardsolve import Chance, End, InputError
from cardsolve._efg import cfr, size
from cardsolve._efg.source import OwnGame

SEVENTH = np.array([[3, -1], [-2, 1]])


@pytest.mark.parametrize(
    ("payoffs", "value", "within"),
    [
        ([*SEVENTH, [-1e9, -1e9]], 1 / 7, 1e-12),
        ([*SEVENTH, [-1e30, -1e30], [-1e18, -1e30]], 1 / 7, 1e-12),
        ([[3, -1, 1e9], [-2, 1, 1e9], [-1e9, -1e9, 0]], 1 / 7, 1e-12),
        (SEVENTH + 1e8, 1e8 + 1 / 7, 2e-8),
        (SEVENTH * 1e-12, 1e-12 / 7, 1e-24),
        ([[5, 5]], 5, 0),
    ],
)
def test_the_linear_program_is_exact_at_any_scale(payoffs, value, within, caplog):
    solution = cardsolve.solve(payoffs, algorithm="lp")
    assert (solution.lower, solution.upper) == pytest.approx((value, value), abs=within, rel=0)
    assert not caplog.text


def test_the_linear_program_says_why_it_falls_short(caplog):
    solution = cardsolve.solve([[1e40, 0], [0, 1]], algorithm="lp")
    assert solution.lower <= 1 <= solution.upper and solution.exploitability > 0.1
    assert "The payoffs times their chances range from 1 to 1e+40" in caplog.text


@pytest.mark.parametrize(("times", "plus"), [(1000, 0), (1e-5, 0), (1e-60, 0), (1e9, 0), (1, 1e9)])
def test_the_default_accuracy_allows_for_the_size_of_the_payoffs(times, plus):
    usual, scaled = cardsolve.solve(kuhn()), cardsolve.solve(kuhn(times, plus))
    assert scaled.converged and scaled.iterations == pytest.approx(usual.iterations, rel=0.1)
    assert (scaled.value - plus) / times == pytest.approx(-1 / 18, abs=1e-4)


def test_an_accuracy_that_is_given_stays_absolute():
    assert cardsolve.solve(kuhn(1e-5), exploitability=1e-4).iterations == 24
    assert cardsolve.solve(kuhn(1000), exploitability=0.01).exploitability <= 0.01
    assert cardsolve.solve(kuhn(1e-10), exploitability=1e-13).converged
    assert "-5.556e-12 (payoff" in str(cardsolve.solve(kuhn(1e-10), algorithm="lp"))


@pytest.mark.parametrize("chances", [[0.333333] * 3, [0.166667] * 6, [0.142857] * 7])
def test_chances_rounded_to_six_places_are_scaled_to_sum_to_one(chances):
    outcomes = dict(zip("abcdefg", chances, strict=False))
    game = Written({"": Chance(outcomes)} | dict.fromkeys(outcomes, End(1000)) | {"a": End(0)})
    assert cardsolve.solve(game).value == pytest.approx(1000 - 1000 / len(chances), abs=1e-9)


class Lopsided:
    """Of 1,000 outcomes of chance, one leads to a subtree of 2,047 nodes."""

    def __init__(self, place):
        self.place = place

    def start(self):
        return None

    def turn(self, depth):
        if depth is None:
            return Chance(dict.fromkeys(range(1000), 0.001))
        return Chance({0: 0.5, 1: 0.5}) if depth else End(1)

    def after(self, depth, move):
        return 10 * (move == self.place) if depth is None else depth - 1


def test_a_sample_alone_refuses_no_game(monkeypatch):
    monkeypatch.setattr(size, "_STRIDE", 100)
    nodes, games = 1000 + 2047, [Lopsided(place) for place in range(0, 1000, 40)]
    misjudged = [g for g in games if size._estimated_sizes(OwnGame(g), 1e9)[-1] > 2 * nodes]
    assert misjudged
    for game in misjudged:
        assert cardsolve.solve(game, max_nodes=nodes).value == pytest.approx(1)
        with pytest.raises(InputError, match="too large"):
            cardsolve.solve(game, max_nodes=nodes - 1)


@pytest.mark.parametrize("algorithm", ["dcfr", "pcfr+"])
def test_the_result_is_the_same_for_any_number_of_threads(algorithm, monkeypatch):
    monkeypatch.setattr(cfr, "_WORTH_A_THREAD", 1)
    for game in kuhn(), SEVENTH, Written({"": End(1)}), *(random_game(n, 7) for n in range(6)):
        solves = [
            cardsolve.solve(game, algorithm=algorithm, iterations=30, threads=n) for n in (1, 2, 3)
        ]
        assert len({repr((each.policy(), each.lower, each.upper)) for each in solves}) == 1
