"""What the state of the partie changes: what a deal is played for, and what is expected in it.

Before the last deal the final payment is an expectation. Each later deal is taken to be a fresh
draw from the scores of the blueprint's self-play for points, which leaves out that both players
will adapt to the totals.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._bits.claims import POINT_AT, SET_AT
from cardsolve.piquet._model.abstraction import (
    ALL,
    LESS,
    SINKING_BUCKET_NAMES,
    SINKING_NODES,
    SINKING_TRAITS,
    Habits,
    notes_to,
)
from cardsolve.piquet._model.blueprint import Blueprint, chosen
from cardsolve.piquet._model.game_chances import game_stakes
from cardsolve.piquet._open.stakes import (
    COUNTS,
    EARLIER_DEAL,
    LAST_DEAL,
    Stakes,
    point_stakes,
    settlements,
)
from cardsolve.piquet._rules.cards import ELDER, YOUNGER
from cardsolve.piquet._rules.count import RUBICON
from cardsolve.piquet._rules.rules import Rules, Standing

_GRID = 512  # A lead of more than this, less the Rubicon, is never made up.
MOST_LATER = 768  # Five deals' sums stay inside it, so that nothing wraps round in a transform.
# How often the bot declares less, and nothing, in a last deal: the benchmarks' part
# `piquet-last-sinking` counts it. By seat, for a point, sequences, a set that cannot be beaten, and
# a trio that can.
_LAST_DEAL_SINKING = np.array(
    [
        [(0.04, 0.01), (0.03, 0.03), (0.02, 0.03), (0.07, 0.28)],
        [(0.02, 0.05), (0.02, 0.04), (0.02, 0.02), (0.04, 0.09)],
    ]
)
SINKING_AGAIN = 0.13  # The mean of those two, once it has sunk an earlier class.


def is_last_deal(standing: Standing | None) -> bool:
    """Whether a deal is the last of a partie."""
    return standing is not None and standing.deals_left == 1


def later_totals(
    deals: int, blueprint: Blueprint, shape: tuple[int, int]
) -> NDArray[np.complex128]:
    """The Fourier transform of the chances of both players' points in so many later deals.

    The first axis is for the player who was just Elder. The points are a convolution of each deal's
    scores, which the transform makes into a product.
    """
    counts = blueprint._counts["scores"]
    scores = counts / counts.sum()
    as_elder, as_younger = (np.fft.rfft2(each, shape) for each in (scores, scores.T))
    return as_younger ** ((deals + 1) // 2) * as_elder ** (deals // 2)


@remember(8)
def _outlook(deals: int, blueprint: Blueprint) -> Floats:
    """The expected payment to the player who was just Elder, by both totals, with `deals` to go."""
    span = _GRID + COUNTS
    shape = span + MOST_LATER, span + MOST_LATER
    payments = np.fft.rfft2(settlements(0, 0, shape[0]))
    future = later_totals(deals, blueprint, shape)
    return np.fft.irfft2(payments * future.conj(), shape)[:span, :span].copy()


@remember(8)
def stakes_at(standing: Standing | None, blueprint: Blueprint | None = None) -> Stakes:
    """The stakes of a deal. Later deals go as in the blueprint, by default the shipped one."""
    if standing is None:
        return point_stakes()
    elder, younger, deals_left = standing
    assert deals_left is not None  # Au cent, `stakes_under` needs the rules too.
    if deals_left == 1:
        return Stakes(settlements(elder, younger, COUNTS).astype(np.float32), LAST_DEAL)
    # Past the Rubicon only the difference matters, and a huge lead is paid point for point.
    shift = max(0, min(elder, younger) - RUBICON)
    row, column = min(elder - shift, _GRID), min(younger - shift, _GRID)
    outlook = _outlook(deals_left - 1, chosen(blueprint))
    payoffs = outlook[row : row + COUNTS, column : column + COUNTS]
    return Stakes((payoffs + (elder - row) - (younger - column)).astype(np.float32), EARLIER_DEAL)


def stakes_under(rules: Rules, standing: Standing | None, blueprint: Blueprint) -> Stakes:
    """The stakes of a deal in any form of the game."""
    if rules.target and standing:
        needs = rules.target - standing.elder, rules.target - standing.younger
        return game_stakes(*needs, rules.small_cards_count)
    return stakes_at(standing, blueprint)


@remember(4)
def _wary_habits(blueprint: Blueprint) -> Habits:
    """The blueprint's habits, with every sinking expected at least as often as in a last deal."""
    habits = blueprint._habits
    set_trait = list(SINKING_TRAITS).index("set")
    is_beatable = np.array([name[set_trait] == "trio" for name in SINKING_BUCKET_NAMES])
    notes = np.array([len(notes_to(node)) for node in range(SINKING_NODES)])
    expected = habits.expected.copy()
    for seat in ELDER, YOUNGER:
        kinds = np.clip(notes - seat, POINT_AT, SET_AT)  # By node. Younger has noted the call.
        rows = kinds + is_beatable[:, None] * (kinds == SET_AT)  # By bucket and node.
        sinkings = np.maximum(expected[seat, ..., LESS:], _LAST_DEAL_SINKING[seat, rows])
        sinkings /= np.maximum(sinkings.sum(axis=-1, keepdims=True), 1)
        expected[seat, ..., LESS:], expected[seat, ..., ALL] = sinkings, 1 - sinkings.sum(axis=-1)
    return habits._replace(expected=expected)


def habits_at(standing: Standing | None, blueprint: Blueprint) -> Habits:
    """What a player expects of his opponent. In a last deal, that he may sink for the Rubicon."""
    return _wary_habits(blueprint) if is_last_deal(standing) else blueprint._habits
