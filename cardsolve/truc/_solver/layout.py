"""The rows of the reduced game, and whether a policy is kept in those or in the real game's.

`reduced.py` describes that game. Nothing here needs Numba.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.hands import Copies
from cardsolve.truc._rules.rules import HAND_SIZE, Rules, game_rules
from cardsolve.truc._solver.last_bet import price_count
from cardsolve.truc._tree.graph import BETS, CONCEDE, HIDE, LEVELS, Graph, RowIndex
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import PublicTree, Root


class Choices(NamedTuple):
    """By state, the decisions that a hand makes there. Their rows come in this order."""

    bet_rows: Ints  # To pass, or to make each bet.
    hide_rows: Ints  # To show a card, or to hide it.
    move_rows: Ints  # To play the higher or the lower card; to answer a bet; or to name a price.
    prices: Ints  # How many there are, at the third lead.


@memoise(32)
def choices_in(graph: Graph) -> Choices:
    """The reduced game's decisions. Only those of the later tricks are used."""
    tables = graph.tables
    has_edge = tables.child >= 0
    held = tables.held[np.arange(len(has_edge)), tables.actor % 2]
    hands, plays, answers = tables.hand_count[held], has_edge[:, 0], has_edge[:, CONCEDE]
    prices = np.zeros(len(has_edge), np.int64)
    for state in np.flatnonzero(plays & (held == 1)):
        prices[state] = price_count(graph.situations[state])
    bets = np.where(plays | answers, has_edge[:, BETS].sum(axis=1), 0)
    moves = np.select([prices > 1, plays & (held > 1), answers & (held > 0)], [prices, 2, 2])
    hides = np.where(has_edge[:, HIDE], 2, 0)
    return Choices(hands * np.where(bets, 1 + bets, 0), hands * hides, hands * moves, prices)


@memoise(32)
def compact_index(graph: Graph) -> RowIndex:
    """The index of the real game's rows in the first trick, and the reduced game's after it."""
    tables, reduced = graph.tables, np.sum(choices_in(graph)[:3], axis=0)
    return RowIndex(
        graph, np.where(tables.level < LEVELS - 1, tables.row_count[tables.menu], reduced)
    )


def is_compact(rules: Rules) -> bool:
    """Whether solved rounds are kept in the reduced game's rows. That needs one bet at a turn."""
    return bool(rules.stakes)


def tree_for(payoffs: Payoffs, compact: bool, root: Root | None = None) -> PublicTree:
    """The tree over which a policy lies, for a round or the subgame at a `root`."""
    graph = payoffs.graph
    if root and root.state != graph.root:
        return PublicTree(graph, payoffs.copies, root, compact_index(graph) if compact else None)
    return _compact_tree(graph, payoffs.copies) if compact else payoffs.tree


@memoise(2)
def _compact_tree(graph: Graph, copies: Copies) -> PublicTree:
    return _unfolded(graph).with_copies(copies)


@memoise(2)
def _unfolded(graph: Graph) -> PublicTree:
    """A compact tree for any pack, which every vira's can share."""
    return PublicTree(graph, (2 * HAND_SIZE,) * graph.ranks, Root(graph.root), compact_index(graph))


def trunk_payoffs(payoffs: Payoffs, tree: PublicTree) -> NDArray[np.float32]:
    """By seat and terminal of the trunk, its payoff less that of a void round."""
    if tree.compact and tree.blocks[0].subtree.state[0] == payoffs.graph.root:
        return _round_payoffs(payoffs._replace(rules=game_rules(payoffs.rules)), payoffs.graph)
    return _paid(payoffs, tree)


@memoise(3)
def _round_payoffs(payoffs: Payoffs, graph: Graph) -> NDArray[np.float32]:
    return _paid(payoffs, _unfolded(graph))


def _paid(payoffs: Payoffs, tree: PublicTree) -> NDArray[np.float32]:
    outcomes = tree.outcomes[: tree.trunk_terminals]
    paid = np.empty((2, len(outcomes)), np.float32)
    paid[0] = (
        payoffs.by_result()[tree.graph.winner[outcomes], tree.graph.stake[outcomes]] - payoffs.void
    )
    paid[1] = -paid[0]
    return paid
