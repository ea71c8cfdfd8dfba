"""The sweeps over the public tree, against recursion through the plain rules engine."""

import itertools

import numpy as np
import pytest
import truc_oracle as oracle

from cardsolve._core.workers import Workers
from cardsolve.truc import Rules
from cardsolve.truc._game.whole_game import table_with
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.payoffs import Payoffs, away_score
from cardsolve.truc._tree.sweeps import guarantee


def decisions(rules, situation, history=()):
    """Every choice in the order that docs/files.md gives: seat, hand, history and actions."""
    ranks = oracle.RANKS[: rules.ranks]
    sixth = len(situation.tricks) == 2 and situation.lead and not situation.offer
    if situation.over or (sixth and not situation.bets()):
        return
    for hand in itertools.combinations_with_replacement(ranks, situation.held(situation.seat)):
        yield situation.seat, hand, history, situation.actions(hand)
    for action in situation.actions(() if sixth else ranks):
        yield from decisions(rules, situation.after(action), (*history, action))


def random_policy(payoffs, seed):
    """The same random policy as a function, and as the kernels hold it."""
    rng = np.random.default_rng(seed)
    opening = Situation.opening(payoffs.rules, payoffs.score)._replace(may_propose=False)
    mixes, by_seat = {}, ([], [])
    for seat, hand, history, actions in decisions(payoffs.rules, opening):
        weights = (rng.random(len(actions)) ** 3 * 60000 + 1).astype(int).tolist()
        by_seat[seat].extend(weights)
        mixes[hand, history] = {a: w / sum(weights) for a, w in zip(actions, weights, strict=True)}
    array = payoffs.tree.from_file_order([np.array(w, np.uint16) for w in by_seat])
    return lambda hand, history: mixes.get((hand, history)) or {hand[0]: 1}, array


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "score", "seat"),
    [
        (oracle.TINY, (0, 0), 0),
        (oracle.TINY, (0, 0), 1),
        (oracle.SMALL, (2, 0), 0),
        (Rules(3, 4), None, 1),
        (Rules(4, 2, alternate_raises=True), None, 0),
        (Rules(6, 1, target=2), (0, 1), 1),
    ],
)
def test_the_best_response_equals_brute_force_and_sees_no_hidden_card(rules, score, seat):
    if score is None:
        payoffs = Payoffs.for_points(rules)
    else:
        away = away_score(score, rules)
        table = table_with(rules, [away])
        payoffs = table.payoffs(rules, score, void=1 - table.entries[away[::-1]].value)
    function, array = random_policy(payoffs, seed=seat)
    with Workers() as workers:
        ours = guarantee(payoffs, 1 - seat, array, workers)

    game = rules, score, seat, function, oracle.payoff_rule(rules, score)
    assert ours == pytest.approx(oracle.best_response(*game, redeal=False), abs=1e-12)
    if rules == oracle.TINY:
        cheating = oracle.best_response(*game, redeal=False, sees_all=True)
        assert (cheating - ours) * (1 - 2 * seat) > 1e-3
