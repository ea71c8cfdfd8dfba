"""Values under the house rules, against the reference and against linear programs."""

import numpy as np
import pytest
import scipy.optimize
import truc_oracle as oracle
from truc_oracle import EVERY_HOUSE_RULE, HOUSE_RULES, MIXES, with_options

from cardsolve import truc
from cardsolve.truc import Rules
from cardsolve.truc._game.rounds import cache_path
from cardsolve.truc._game.values import ScoreTable, is_shipped
from cardsolve.truc._solver.last_bet import last_bet, price_count
from cardsolve.truc._tree.graph import winner_of
from cardsolve.truc._tree.payoffs import Payoffs

ALONE = [(name,) for name in HOUSE_RULES]


@pytest.mark.parametrize(
    ("mix", "reference"),
    [*zip(ALONE, (-0.2318018, -0.2016323, -0.2150579), strict=True), (HOUSE_RULES, -0.210708)],
)
def test_a_round_for_points_matches_the_reference(mix, reference):
    solution = truc.solve_points(rules=with_options(mix, 4, 2), exploitability=5e-5)
    assert solution.converged
    assert solution.value == pytest.approx(reference, abs=1e-5)
    assert solution.lower <= reference <= solution.upper


@pytest.mark.parametrize(
    ("mix", "pack", "score"),
    [
        # A third raise stakes this game only if it doubles.
        pytest.param(("doubling",), (2, 4, 7), (0, 5), marks=pytest.mark.slow),
        (("spoiler_leads",), (3, 2, 3), (0, 1)),
        (("non_dealer_wins_ties",), (3, 2, 3), (1, 0)),
        pytest.param(
            ("doubling", "non_dealer_wins_ties"), (2, 4, 4), (0, 0), marks=pytest.mark.slow
        ),
        (("alternate_raises", "spoiler_leads"), (2, 4, 4), (0, 2)),
        (MIXES[-1], (2, 4, 5), (1, 0)),
    ],
)
def test_a_value_at_a_score_matches_a_linear_program(mix, pack, score):
    rules = with_options(mix, *pack)
    exact = oracle.linear_program_value(rules, score, redeal=False)
    solution = truc.solution_at(score, rules=rules)
    assert solution.converged
    assert solution.lower - 1e-6 <= exact <= solution.upper + 1e-6
    assert truc.win_chance(score, rules=rules) == pytest.approx(exact, abs=1e-5)


def solved_last_bet(payoffs, leading, weights):
    """The follower's value, by how often his card is higher than the lead, equal and lower."""
    seat, following = 1 - leading.leader, leading.after("8")
    bets = following.bets()

    def paid(*actions):
        end = following
        for action in actions:
            end = end.after(action)
        return payoffs.to(seat, winner_of(end), end.stake)

    # The leader chooses how often to call each bet, and so holds down what each card can earn.
    rows, limits = [], []
    for earned, card in zip(np.eye(3), "78A", strict=True):
        rows.append([*np.zeros(len(bets)), *-earned])
        limits.append(-paid(card))
        for called, bet in zip(np.eye(len(bets)), bets, strict=True):
            rows.append([*called * (paid(bet, "accept", card) - paid(bet, "concede")), *-earned])
            limits.append(-paid(bet, "concede"))
    bounds = [(0, 1)] * len(bets) + [(None, None)] * 3
    return scipy.optimize.linprog([*np.zeros(len(bets)), *weights], rows, limits, bounds=bounds).fun


@pytest.mark.parametrize("mix", MIXES, ids="+".join)
def test_the_last_bets_closed_form_matches_a_linear_program(mix):
    rules, rng, checked = with_options(mix, 3, 3), np.random.default_rng(len(mix)), 0
    rounds = [
        Payoffs.at(rules, score, lambda away: away[1] / sum(away), void)
        for score, void in (((0, 0), 1 / 2), ((9, 2), 10 / 13))
    ]
    for payoffs in Payoffs.for_points(rules), *rounds:
        for leading in payoffs.graph.situations:
            on_lead = len(leading.tricks) == 2 and not (leading.lead or leading.offer)
            if on_lead and not (leading.over or leading.has_bet):
                weights = rng.dirichlet([1, 1, 1])
                by_price = last_bet(payoffs, leading)["paid"][: price_count(leading)] @ weights
                exact = solved_last_bet(payoffs, leading, weights)
                assert by_price.min() == pytest.approx(exact, abs=1e-5), leading
                checked += 1
    assert checked > 20


def test_a_raise_and_a_reste_that_drift_apart_are_merged(monkeypatch):
    rules = Rules(3, 3, 4, spoiler_leads=True, non_dealer_wins_ties=True)
    assert truc.solve((3, 1), rules=rules, exploitability=2e-6).converged
    monkeypatch.setattr("cardsolve.truc._solver.cfr.merge_raises_into_restes", lambda _, same: same)
    assert truc.solve((3, 1), rules=rules, exploitability=2e-6).exploitability > 1e-3


def test_values_are_read_back_with_their_rules(tmp_path):
    rules = Rules(3, 3, 1, **EVERY_HOUSE_RULE)  # Its two bounds differ by rounding alone.
    found = truc.solve_all(rules=rules, values=tmp_path / "values.json")
    table = ScoreTable.read(tmp_path / "values.json")
    assert table.name == ScoreTable.empty(rules).name
    assert table.entries[1, 1][:3] == found.scores[0, 0]


def test_shipped_and_cached_rounds_serve_only_their_own_rules(tmp_path):
    assert [mix for mix in MIXES if is_shipped(with_options(mix), (0, 0))] == [()]
    assert len({ScoreTable.empty(with_options(mix)).name for mix in MIXES}) == len(MIXES)
    paths = {cache_path("at", with_options(mix, 2, 3, 1), (0, 0), tmp_path) for mix in MIXES}
    assert len(paths) == len(MIXES)
    for rules in Rules(), Rules(sixes=True):
        assert (
            cache_path("at", rules, (10, 8), tmp_path).name == "truc-3-at-10-8-cad0994d393821f2.zip"
        )
