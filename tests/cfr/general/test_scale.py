"""Games that are large or lopsided, and payoffs that are."""

import re

import numpy as np
import pytest
from small_games import Written, kuhn, random_game

import cardsolve
from cardsolve import Chance, Decision, End, InputError
from cardsolve._cfr.general import cfr, evaluation, size
from cardsolve._cfr.general.reader import PythonGame
from cardsolve._cfr.updates import ALGORITHMS
from cardsolve._core import memory, progress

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


@pytest.mark.parametrize(
    "payoffs",
    [
        [[3, -1, 1e9], [-2, 1, 0]],
        [[3, -1], [-2, 1], [-1e100, 5]],
        [[3, -1, 1e9, 1e9], [-2, 1, 1e9, 2e9]],
    ],
)
def test_by_default_the_linear_program_takes_over_where_cfr_fails(payoffs, caplog):
    seen = []
    solution = cardsolve.solve(payoffs, callback=seen.append)
    assert (solution.lower, solution.upper) == pytest.approx((1 / 7, 1 / 7))
    assert (solution.algorithm, solution.converged, caplog.text) == ("lp", True, "")
    assert max(at.iteration for at in seen) < 10_000


@pytest.mark.parametrize(
    "options",
    [{"algorithm": "dcfr"}, {"iterations": 20_000}, {"callback": lambda at: at.iteration > 9}],
)
def test_cfr_that_is_asked_for_or_stopped_is_not_replaced(options):
    solution = cardsolve.solve([[3, -1, 1e9], [-2, 1, 0]], **options)
    assert (solution.algorithm, solution.converged) == ("dcfr", False)


def test_the_command_leaves_the_choice_open_too(cli, tmp_path):
    (tmp_path / "game.csv").write_text("3,-1,1e9\n-2,1,0\n")
    assert "iterations of lp" in cli("solve", tmp_path / "game.csv").out
    assert "iterations of dcfr" in cli("solve", tmp_path / "game.csv", "--algorithm", "dcfr").out


class Chain:
    """The players take turns. Move i may stop with the payoff i mod 3, and the end pays 0."""

    LENGTH = 2200

    def start(self):
        return 0

    def turn(self, state):
        if state == self.LENGTH:
            return End(0)
        return (
            state if isinstance(state, End) else Decision(state % 2, str(state), ["take", "pass"])
        )

    def after(self, state, move):
        return End(state % 3) if move == "take" else state + 1


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "lp"])
def test_a_chain_too_deep_for_its_reach_has_the_right_values(algorithm, tmp_path):
    solution = cardsolve.solve(Chain(), algorithm=algorithm)
    assert solution.converged and solution.value == pytest.approx(1, abs=1e-4)
    solution.save(tmp_path / "chain.zip")  # A file with a NaN would not load.
    rows = cardsolve.load(tmp_path / "chain.zip").table().to_pylist()
    rows = {(int(row["information"]), row["action"]): row for row in rows}
    later, found, expected = 0, [], []
    for move in reversed(range(Chain.LENGTH)):
        taken, passed, sign = rows[move, "take"], rows[move, "pass"], (-1) ** move
        found += taken["value"], passed["value"]
        expected += sign * (move % 3), sign * later
        later = taken["probability"] * (move % 3) + passed["probability"] * later
    assert found == pytest.approx(expected)


def test_payoffs_too_small_to_invert_are_solved():
    assert cardsolve.solve(SEVENTH * 1e-310).value / 1e-310 == pytest.approx(1 / 7, abs=1e-3)


def test_a_solve_that_overflows_gives_no_result(monkeypatch):
    monkeypatch.setattr(evaluation, "bounds", lambda *_: (np.nan,) * 3)
    with pytest.raises(cardsolve.CardsolveError, match="dcfr overflowed"):
        cardsolve.solve(SEVENTH, iterations=1)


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
    monkeypatch.setattr(size, "_SMALL_TREE", 100 * size._BYTES_A_NODE)
    nodes, games = 1000 + 2047, [Lopsided(place) for place in range(0, 1000, 40)]
    misjudged = [g for g in games if size._estimated_sizes(PythonGame(g), 1e9)[-1] > 2 * nodes]
    assert misjudged
    for game in misjudged:
        assert cardsolve.solve(game, max_nodes=nodes).value == pytest.approx(1)
        with pytest.raises(InputError, match="too large"):
            cardsolve.solve(game, max_nodes=nodes - 1)


class Dice:
    """So many throws of a die with ten faces."""

    def __init__(self, throws):
        self.start = lambda: throws

    def turn(self, left):
        return Chance(dict.fromkeys(range(10), 0.1)) if left else End(1)

    def after(self, left, _):
        return left - 1


@pytest.mark.parametrize(
    ("game", "max_nodes", "message"),
    [
        (Dice(6), 100, "about 1,100,000, would take about 220 MB of memory. Choose a smaller game"),
        (Dice(6), 60_000, "about 1,100,000, would take about 220 MB"),
        (Dice(8), 100, "about 22,000 MB of memory. Only 1,000 MB is free, so choose a smaller"),
        (Dice(9999), 100, "at least 1,000,000,000,000, would take at least 200,000,000 MB"),
        (np.ones((100, 99)), 100, "about 10,000, would take about 2 MB"),
    ],
)
def test_a_tree_past_the_limit_is_refused_with_its_size(game, max_nodes, message, monkeypatch):
    monkeypatch.setattr(size, "free_bytes", lambda: 1e9)
    with pytest.raises(InputError, match=re.escape(message)):
        cardsolve.solve(game, max_nodes=max_nodes)


def test_a_tree_within_the_limit_but_not_the_memory_is_refused(monkeypatch):
    for module in size, memory:
        monkeypatch.setattr(module, "free_bytes", lambda: 1e7)
    with pytest.raises(cardsolve.CardsolveError, match="222 MB of memory, and 10 MB is free"):
        cardsolve.solve(Dice(6), max_nodes=10**15)


def test_a_tree_far_past_a_raised_limit_is_not_counted_to_it(monkeypatch):
    monkeypatch.setattr(size, "MAX_NODES", 100_000)
    monkeypatch.setattr(size, "free_bytes", lambda: 1e15)
    with pytest.raises(InputError, match="more than 1,000,000,000 nodes"):
        cardsolve.solve(Dice(20), max_nodes=10**9)


def test_a_slow_reading_reports_its_share_of_the_tree_and_not_of_the_limit(monkeypatch):
    monkeypatch.setattr(size, "_QUIET_SECONDS", -1)
    updates = []
    with progress.listening(updates.append):
        PythonGame(Dice(4)).read(10**12)
    fractions = [update.fraction for update in updates]
    assert fractions == sorted(fractions) and fractions[-2] > 0.9 and fractions[-1] == 1
    assert updates[1].detail == "1 of about 11,000 nodes"


@pytest.mark.parametrize("algorithm", ["dcfr", "pcfr+"])
def test_the_result_is_the_same_for_any_number_of_threads(algorithm, monkeypatch):
    monkeypatch.setattr(cfr, "_WORTH_A_THREAD", 1)
    for game in kuhn(), SEVENTH, Written({"": End(1)}), *(random_game(n, 7) for n in range(3)):
        solves = [
            cardsolve.solve(game, algorithm=algorithm, iterations=12, threads=n) for n in (1, 2, 3)
        ]
        assert len({repr((each.policy(), each.lower, each.upper)) for each in solves}) == 1
