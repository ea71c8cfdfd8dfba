"""Bets that a player never needs, whatever he holds, because another action does all that they do.

A player who lacks no more than the stake already wins the game with the round. His opponent will
accept any bet, so a higher stake can only add to what the opponent wins. And a raise that puts the
whole game at stake *is* a reste.
"""

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember
from cardsolve.truc._rules.rules import Situation, ladder
from cardsolve.truc._tree.graph import RAISE, RESTE, WORDS, Graph
from cardsolve.truc._tree.payoffs import Payoffs, needs_at
from cardsolve.truc._tree.shape import Shape

NEEDED, CANNOT_HELP, SAME_AS_RESTE = range(3)


def raise_is_reste(situation: Situation) -> bool:
    """Whether the two bets are the same, if the player to act may bet."""
    return situation.ceiling is not None and situation.offered >= situation.ceiling


@remember(144)  # A few kB for each score, since a server is asked about all in turn.
def needless_bets(payoffs: Payoffs) -> NDArray[np.int8]:
    """By state and edge: NEEDED, or else why not."""
    graph = payoffs.graph
    verdicts = np.full((len(graph.situations), len(WORDS)), NEEDED, np.int8)
    if payoffs.score is None:
        return verdicts
    needs = needs_at(payoffs.score, payoffs.rules)
    for state in np.flatnonzero(graph.tables.child[:, RESTE] >= 0).tolist():
        situation = graph.situations[state]
        if needs[situation.seat] <= situation.stake:
            verdicts[state, [RAISE, RESTE]] = CANNOT_HELP
        elif raise_is_reste(situation):
            verdicts[state, RAISE] = SAME_AS_RESTE
    return verdicts


def with_restes(payoffs: Payoffs, play: tuple[str, ...]) -> tuple[str, ...]:
    """The same actions, with any raise that is a reste spelt as one."""
    if "raise" not in play or payoffs.score is None:
        return play
    stake = ladder(payoffs.rules.doubling)[play.count("raise")]
    if stake < max(needs_at(payoffs.score, payoffs.rules)):
        return play
    last = len(play) - 1 - play[::-1].index("raise")  # No bet follows one that stakes the game.
    return (*play[:last], "reste", *play[last + 1 :])


def rows_as_reste(graph: Graph, shape: Shape, node: NDArray[np.int32]) -> NDArray[np.int64]:
    """By row, itself; or if it follows a raise that is a reste, the same row after the reste.

    `node` gives each row's node in the shape, in rising order.
    """
    tables, twin = graph.tables, np.arange(len(node))
    states = np.unique(shape.state[tables.child[shape.state, RESTE] >= 0])
    alike = [state for state in states.tolist() if raise_is_reste(graph.situations[state])]
    on_level = tables.level[shape.state] == tables.level[shape.state[0]]
    bettors = np.flatnonzero(np.isin(shape.state, alike) & on_level)
    # What follows the raise is as long as what follows the reste, which comes next.
    starts, middles = (
        np.searchsorted(node, bettors + tables.skip[shape.state[bettors], bet])
        for bet in (RAISE, RESTE)
    )
    for start, middle in zip(starts.tolist(), middles.tolist(), strict=True):
        twin[start:middle] += middle - start
    return twin
