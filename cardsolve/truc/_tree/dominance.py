"""Weakly dominated actions, which no belief about the opponent's hand can justify.

Bets:

- A player who needs no more than the stake already wins the game with the round. His opponent will
  accept any bet, so a higher stake can only add to what the opponent wins.
- A raise that puts the whole game at stake is the same bet as a reste, so only the reste is kept.

Answers to a bet:

- Conceding is dominated if it loses the game, or if the player can force a win against every hand
  that the opponent may hold.
- Accepting is dominated if every such hand can force a win before the player has a turn to bluff.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.hands import cards_only, wins_face_up
from cardsolve.truc._rules.rules import Play, ladder
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.graph import BETS, RAISE, RESTE, WORDS, Graph
from cardsolve.truc._tree.payoffs import Payoffs, away_score
from cardsolve.truc._tree.public_tree import Subtree

UNDOMINATED, DOMINATED, SAME_AS_RESTE = range(3)

# Bits that say how the round can end for a player who accepts a bet, against one opposing hand.
MAY_LOSE, MAY_WIN = 1, 2


def _stakes_the_game(situation: Situation) -> bool:
    """Whether a raise, or the bet that is on offer, would put the whole game at stake."""
    return situation.ceiling is not None and situation.offered >= situation.ceiling


def raise_is_reste(situation: Situation) -> bool:
    """Whether the game has a reste, and a raise would be the same bet."""
    return not situation.scheme.stakes and _stakes_the_game(situation)


@memoise(144)  # A few kB for each score, since a server is asked about all in turn.
def dominated_bets(payoffs: Payoffs) -> NDArray[np.int8]:
    """By state and edge: UNDOMINATED, or for a bet perhaps DOMINATED or SAME_AS_RESTE."""
    graph = payoffs.graph
    verdicts = np.full((len(graph.situations), len(WORDS)), UNDOMINATED, np.int8)
    if payoffs.score is None:
        return verdicts
    away = away_score(payoffs.score, payoffs.rules)
    has_edge = graph.tables.child >= 0
    for state in np.flatnonzero(has_edge[:, BETS].any(axis=1)).tolist():
        situation = graph.situations[state]
        if away[situation.seat] <= (situation.offered if situation.offer else situation.stake):
            verdicts[state, BETS] = np.where(has_edge[state, BETS], DOMINATED, UNDOMINATED)
        elif raise_is_reste(situation):
            verdicts[state, RAISE] = SAME_AS_RESTE
    return verdicts


@memoise(8)
def prospects_of_accepting(payoffs: Payoffs) -> NDArray[np.int8]:
    """For each outcome that is a concession, MAY_LOSE and MAY_WIN had the bet been accepted.

    Conceding is dominated unless some possible opposing hand gives MAY_LOSE, and accepting unless
    one gives MAY_WIN.
    """
    graph = payoffs.graph
    away = payoffs.score and away_score(payoffs.score, payoffs.rules)
    prospects = np.zeros(len(graph.winner), np.int8)
    for state, situation in enumerate(graph.situations):
        if situation.conceder is None:
            continue
        bettor = 1 - situation.conceder
        if away and situation.stake >= away[bettor]:
            prospects[graph.outcomes(state)] = MAY_WIN  # To concede is to lose the game.
        else:
            found = _prospects(cards_only(situation), bettor, not _stakes_the_game(situation))
            prospects[graph.outcomes(state)] = graph.by_unseen(situation, found).ravel()
    return prospects


@functools.cache
def _prospects(cards: Situation, bettor: int, may_bluff: bool) -> NDArray[np.int8]:
    may_lose = np.where(wins_face_up(cards, 1 - bettor), 0, MAY_LOSE)
    may_win = np.where(wins_face_up(cards, bettor, before_a_bluff=may_bluff), 0, MAY_WIN)
    return (may_lose | may_win).astype(np.int8)


def with_restes(payoffs: Payoffs, play: Play) -> Play:
    """The same actions, with any raise that puts the whole game at stake spelt as a reste."""
    if "raise" not in play or payoffs.score is None or payoffs.rules.stakes:
        return play
    stake = ladder(payoffs.rules)[play.count("raise")]
    if stake < max(away_score(payoffs.score, payoffs.rules)):
        return play
    last = len(play) - 1 - play[::-1].index("raise")  # No bet follows one that stakes the game.
    return (*play[:last], "reste", *play[last + 1 :])


def rows_as_reste(graph: Graph, subtree: Subtree, node: NDArray[np.int32]) -> Ints:
    """`with_restes` for rows: map each row below such a raise to the same row below the reste.

    `node` gives each row's node in the subtree, in rising order. Other rows map to themselves.
    """
    tables, mapped = graph.tables, np.arange(len(node))
    states = np.unique(subtree.state[tables.child[subtree.state, RESTE] >= 0])
    alike = [state for state in states.tolist() if raise_is_reste(graph.situations[state])]
    inside = tables.level[subtree.state] == tables.level[subtree.state[0]]
    bettors = np.flatnonzero(np.isin(subtree.state, alike) & inside)
    # What follows the raise is as long as what follows the reste, which comes next.
    after_raise, after_reste = (
        np.searchsorted(node, bettors + tables.skip[subtree.state[bettors], bet])
        for bet in (RAISE, RESTE)
    )
    for start, stop in zip(after_raise.tolist(), after_reste.tolist(), strict=True):
        mapped[start:stop] += stop - start
    return mapped
