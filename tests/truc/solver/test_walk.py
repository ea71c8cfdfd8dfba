"""The tuned kernel, against the general sweeps over the real game's tree."""

import numpy as np
import pytest

from cardsolve._cfr import updates
from cardsolve._core.workers import Workers
from cardsolve.truc import Rules
from cardsolve.truc._game.rounds import payoffs_at
from cardsolve.truc._solver.cfr import RoundCFR
from cardsolve.truc._tree.sweeps import guarantee


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        (Rules(), (0, 0)),
        (Rules(), (11, 3)),
        (Rules(), (6, 10)),
        (Rules(5, 3, alternate_raises=True), None),
        (Rules(4, 2, 3), (0, 1)),
        (Rules(6, 1), None),
        (Rules(2, 16), None),
        (Rules(4, 3, doubling=True), None),
        (Rules(4, 3, spoiler_leads=True), None),
        (Rules(4, 3, non_dealer_wins_ties=True), None),
        (Rules(2, 4, 5, True, True, True, True), (1, 0)),
    ],
)
@pytest.mark.parametrize("iterations", [3, 40])
def test_the_reduced_games_guarantees_hold_in_the_real_one(rules, score, iterations):
    payoffs, rule = payoffs_at(rules, score), updates.named("dcfr")
    with Workers() as workers:
        engine = RoundCFR(payoffs, rule, workers)
        engine.run(rule.schedule(0, iterations))
        lower, upper = engine.bounds()
        weights = np.zeros((payoffs.tree.row_count, 8), np.float32)
        for number, block in enumerate(payoffs.tree.blocks):
            for rows, own in zip(block.rows, engine.average(number), strict=True):
                weights[rows] = own
        real = [guarantee(payoffs, seat, weights, workers) for seat in (0, 1)]
    # A mean price defends at least as well as a mix of prices, so real bounds can only be tighter.
    assert lower - 5e-6 <= real[0] <= real[1] <= upper + 5e-6
    assert real[1] - real[0] > 0.9 * (upper - lower)
