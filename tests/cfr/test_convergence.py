"""Histories, callbacks, plots and update rules, for any game and for Le Truc."""

import functools
import math
import pickle

import numpy as np
import pytest
from small_games import kuhn
from truc_oracle import SMALL

import cardsolve
from cardsolve import InputError, truc

SOLVES = {
    "any game": functools.partial(cardsolve.solve, kuhn()),
    "Le Truc": functools.partial(truc.solve, (1, 0), rules=SMALL, threads=1),
    "for points": functools.partial(truc.solve_points, rules=truc.Rules(3, 2), threads=1),
}


@pytest.fixture(params=SOLVES)
def solve(request):
    return SOLVES[request.param]


def test_the_history_ends_at_the_solution_and_is_kept(solve, tmp_path):
    seen = []
    solution = solve(callback=seen.append)
    iterations, seconds, reached = zip(*solution.history, strict=True)
    assert iterations[:5] == (1, 2, 3, 5, 8) and list(seconds) == sorted(seconds)
    assert (iterations[-1], reached[-1]) == (solution.iterations, solution.exploitability)
    assert [each.iteration for each in seen] == sorted(set(iterations))
    assert reached[4] == pytest.approx(solve(iterations=8).exploitability, rel=0.1)
    solution.save(tmp_path / "saved")
    for copy in cardsolve.load(tmp_path / "saved"), pickle.loads(pickle.dumps(solution)):
        assert copy.history == solution.history


def test_watching_changes_nothing():
    unwatched = truc.solution_at((1, 0), rules=SMALL)
    watched = truc.solve((1, 0), rules=SMALL, iterations=unwatched.iterations, exploitability=0)
    assert len(watched.history) > len(unwatched.history) > 0
    assert watched._result[:3] == unwatched._result[:3]


def test_a_callback_stops_the_solve_only_with_true(solve, tmp_path, caplog):
    options = {"checkpoint": tmp_path / "running"}
    stopped = solve(callback=lambda at: np.int64(at.iteration) > 10, **options)
    assert (stopped.iterations, stopped.converged) == (12, False)
    assert "Fell short" not in caplog.text
    resumed = solve(callback=lambda _: 1, **options)
    assert resumed.converged and resumed.value == solve().value


def textbook(payoffs, iterations, alpha, beta, gamma, predictive):
    """Each player's average strategy in a matrix game, by the papers' recurrences."""
    regrets, weights, averages = ([np.zeros(n) for n in payoffs.shape] for _ in range(3))

    def playing(player):
        positive = np.maximum(weights[player], 0)
        return (
            positive / positive.sum() if positive.any() else np.ones(len(positive)) / len(positive)
        )

    for t in range(1, iterations + 1):
        kept = [float(e > 0) if math.isinf(e) else t**e / (t**e + 1) for e in (alpha, beta)]
        for player, own in enumerate([payoffs, -payoffs.T]):
            averages[player] = averages[player] * ((t - 1) / t) ** gamma + playing(player)
            values = own @ playing(1 - player)
            latest = values - values @ playing(player)
            summed = regrets[player] + latest
            regrets[player] = summed * np.where(summed > 0, *kept)
            weights[player] = regrets[player] + latest if predictive else regrets[player]
    return [average / average.sum() for average in averages]


@pytest.mark.parametrize(
    ("options", "rule", "name"),
    [
        ({}, (1.5, 0, 3, False), "dcfr"),
        ({"alpha": 2, "beta": -0.7, "gamma": 3}, (2, -0.7, 3, False), "dcfr(alpha=2, beta=-0.7)"),
        (
            {"beta": -math.inf, "gamma": 30},
            (1.5, -math.inf, 30, False),
            "dcfr(beta=-inf, gamma=30)",
        ),
        ({"algorithm": "lcfr"}, (1, 1, 1, False), "lcfr"),
        ({"algorithm": "DCFR+"}, (1.5, -math.inf, 4, False), "dcfr+"),
        ({"algorithm": "pdcfr+"}, (2.3, -math.inf, 5, True), "pdcfr+"),
    ],
)
def test_each_rule_follows_its_paper(options, rule, name):
    payoffs = np.random.default_rng(1).normal(size=(6, 5))
    solution = cardsolve.solve(payoffs, iterations=40, exploitability=0, **options)
    assert solution.algorithm == name
    expected = np.concatenate(textbook(payoffs, 40, *rule))
    assert solution.table()["probability"].to_pylist() == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "options", [{"algorithm": name} for name in ("lcfr", "dcfr+", "pdcfr+")] + [{"gamma": 8}]
)
def test_each_rule_solves_le_truc(options):
    solution = truc.solve((1, 0), rules=SMALL, exploitability=1e-3, **options)
    assert solution.converged
    assert solution.value == pytest.approx(truc.win_chance((1, 0), rules=SMALL), abs=2e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "cfr+", "beta": 1}, r"cfr\+ has no beta to set; it is for dcfr"),
        ({"alpha": math.nan}, "alpha must be a number from -30 to 30, or infinite"),
        ({"gamma": -1}, "gamma must be a number from 0 to"),
        ({"callback": "print"}, "callback must be a function"),
    ],
)
def test_a_faulty_setting_is_refused(solve, options, message):
    with pytest.raises(InputError, match=message):
        solve(**options)


def test_a_plot_shows_each_history(tmp_path):
    solutions = {name: solve() for name, solve in SOLVES.items()}
    (panel,) = cardsolve.plot_convergence(solutions, tmp_path / "plot.png", by="seconds").axes
    for line, (name, solution) in zip(panel.lines, solutions.items(), strict=True):
        assert line.get_label() == name
        assert line.get_xydata().tolist() == [list(at[1:]) for at in solution.history]
    assert panel.get_ylabel() == "Exploitability (payoff or win chance or points)"
    assert (tmp_path / "plot.png").read_bytes()[1:4] == b"PNG"
    exact = cardsolve.plot_convergence(cardsolve.solve([[1]], algorithm="lp"), tmp_path / "lp.pdf")
    assert [line.get_label() for line in exact.axes[0].lines] == ["lp", "exactly 0"]
