"""Both seats' strategies in a round or a subgame, read one public history at a time."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.once import remember, weakly
from cardsolve._engine.arrays import Floats
from cardsolve.truc._advice.beliefs import RARE, SLIP, usual_mass
from cardsolve.truc._advice.first_trick import Figures, Play, StoredNode, nodes_from
from cardsolve.truc._advice.valuation import Piece, Valued, value_piece
from cardsolve.truc._rules.hands import RankNumbers, orderings, orderings_with, pair_chances
from cardsolve.truc._rules.rules import DEALER, HAND_SIZE
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.graph import ACCEPT, EDGES, LAST
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import index_of
from cardsolve.truc._tree.shape import Shape, unfold

MOST_SPOTS = 30_000  # That are remembered.
_SLIPS = np.array([[0.0], [SLIP]])


class Spot(NamedTuple):
    """A public history, and what a strategy brings to it."""

    play: Play  # From the start of the round.
    state: int
    seat: int  # Who acts, or NOBODY.
    played: tuple[RankNumbers, RankNumbers]
    # By seat, of shape (2, hands): how often the hand that it now holds plays this way. The second
    # row allows for slips, and is what the other seat believes.
    shares: tuple[Floats, Floats]
    starts: tuple[int, int]  # Where each seat's rows from here on start in the strategy's weights.
    piece: Play  # The history at the root of its piece.
    node: int  # Its number in that piece.


def _as_root(spot: Spot, shares: Sequence[Floats]) -> Spot:
    first, second = (share + _SLIPS for share in shares)
    return spot._replace(shares=(first, second), starts=(0, 0), piece=spot.play, node=0)


class Strategy:
    """A policy from some root on, with the beliefs and values that go with it.

    All is worked out on first need, and remembered.
    """

    def __init__(
        self,
        payoffs: Payoffs,
        weights: Callable[[], Sequence[Policy]],
        known: Mapping[Play, StoredNode] | None = None,
        root: Spot | None = None,
    ) -> None:
        """`weights` gives each seat's in the order of the file. It is called only for what
        lies beyond the `known` nodes.
        """
        self.payoffs, self.graph, self._known = payoffs, payoffs.graph, known or {}
        self.index, self.weights = index_of(payoffs.rules, payoffs.score), remember(1)(weights)
        if root is None:
            every_hand = np.ones((2, self.graph.tables.hand_count[HAND_SIZE]))
            root = Spot((), self.graph.root, 0, ((), ()), (every_hand, every_hand), (0, 0), (), 0)
        self.root = root
        self.spot = functools.lru_cache(MOST_SPOTS)(weakly(self._spot))
        self._mix = functools.lru_cache(MOST_SPOTS)(weakly(self._mix_at))
        self.masses = functools.lru_cache(MOST_SPOTS)(weakly(self._masses))
        self.figures = functools.lru_cache(MOST_SPOTS)(weakly(self._figures))
        # The outer cache saves taking a lock, once a piece has been valued.
        self.valued = functools.cache(remember(None)(weakly(self._value)))
        self._shape = functools.cache(weakly(self._shape_at))
        self._paid = remember(None)(weakly(self._payoff_by_cell))

    def continued(
        self,
        spot: Spot,
        weights: Callable[[], Sequence[Policy]],
        shares: Sequence[Floats],
        known: Mapping[Play, StoredNode] | None = None,
    ) -> "Strategy":
        """Another strategy, for the subgame at `spot`, which each seat enters with its `shares`."""
        return Strategy(self.payoffs, weights, known, _as_root(spot, shares))

    def stored(self, spot: Spot) -> Policy:
        """The weights of the rows at a spot."""
        if node := self._known.get(spot.play):
            return node.weights
        tables, start = self.graph.tables, spot.starts[spot.seat]
        return self.weights()[spot.seat][start : start + tables.row_count[tables.menu[spot.state]]]

    def weights_from(self, spot: Spot) -> list[Policy]:
        """Each seat's weights in the subgame at a spot."""
        places = zip(self.weights(), spot.starts, self.index.below[spot.state], strict=True)
        return [weights[start : start + count] for weights, start, count in places]

    def _mix_at(self, play: Play) -> Floats:
        """The probability of each row at a spot, without slips and with them."""
        spot = self.spot(play)
        weights = self.stored(spot)
        hand = self.graph.tables.row_hand[self.graph.tables.menu[spot.state], : len(weights)]
        totals = np.bincount(hand, weights)[hand]
        if not totals.all():  # No weight at all means an even mix.
            weights = weights + (totals == 0)
            totals = np.bincount(hand, weights)[hand]
        mix: Floats = weights / totals + _SLIPS
        return mix

    def _spot(self, play: Play) -> Spot:
        """Where some legal actions lead, with no talk of a redeal. They must pass the root."""
        if len(play) == len(self.root.play):
            return self.root
        before, word, tables = self.spot(play[:-1]), play[-1], self.graph.tables
        edge, seat, menu = EDGES[word], before.seat, tables.menu[before.state]
        state, first, second = self.index.steps[before.state][word]
        rows = tables.row_before[menu, edge, : tables.hand_count[tables.held[state, seat]]]
        shares, played = list(before.shares), list(before.played)
        with np.errstate(under="ignore"):
            shares[seat] = shares[seat].take(tables.row_hand[menu].take(rows), 1) * self._mix(
                before.play
            ).take(rows, 1)
        played[seat] += (edge,) * (edge < LAST)
        same_piece = tables.level[state] == tables.level[before.state]
        return Spot(
            play,
            state,
            tables.actor.item(state),
            (played[0], played[1]),
            (shares[0], shares[1]),
            (before.starts[0] + first, before.starts[1] + second),
            before.piece if same_piece else play,
            before.node + tables.skip.item(before.state, edge) if same_piece else 0,
        )

    def chances(self, spot: Spot, seat: int) -> Floats:
        """By the seat's hand and the other's, the chance of all the cards in one order."""
        rules, played = self.payoffs.rules, tuple(sorted(spot.played[0] + spot.played[1]))
        return pair_chances(rules.ranks, rules.copies, played, HAND_SIZE - len(spot.played[seat]))

    def plan(self, spot: Spot, seat: int, believed: bool = False) -> Floats:
        """By hand, how often the seat plays this way, times the orders it can be dealt in."""
        plan: Floats = spot.shares[seat][int(believed)] * orderings_with(
            self.graph.ranks, spot.played[seat]
        )
        return plan

    def _masses(self, play: Play, seat: int) -> Floats:
        """By the seat's hand, its mass at a spot."""
        spot = self.spot(play)
        with np.errstate(under="ignore"):
            met = self.chances(spot, seat) * self.plan(spot, 1 - seat, believed=True)
        masses: Floats = met.sum(axis=1)
        return masses

    def frequency(self, spot: Spot, seat: int) -> float:
        """Roughly how often the opponent of `seat` plays this way, given the cards for it."""
        ranks, held = self.graph.ranks, HAND_SIZE - len(spot.played[seat])
        mean = float((self.masses(spot.play, seat) * orderings(ranks, held)).sum()) / ranks**held
        return float(mean / usual_mass(ranks, len(spot.played[1 - seat])))

    def is_rare(self, spot: Spot, seat: int) -> bool:
        """Whether the opponent of `seat` has slipped on the way to a spot."""
        return self.frequency(spot, seat) < RARE

    def least_mass(self, spot: Spot) -> float:
        """A hand with less mass is *blocked*: it rules out all that the opponent plays this way."""
        return RARE * usual_mass(self.graph.ranks, len(spot.played[1 - spot.seat]))

    def _figures(self, play: Play) -> Figures:
        """The advised weights and the values of the rows at a spot."""
        if (node := self._known.get(play)) and node.figures:
            return node.figures
        spot = self.spot(play)
        valued, rows = self.valued(spot.piece, spot.seat, False), self._rows(spot)
        return Figures(valued.advised[rows], valued.sane[rows], valued.value[rows])

    def round_chances(self, spot: Spot) -> NDArray[np.float32]:
        """By hand, the chance of taking the round. Facing a bet, it is that after accepting."""
        if (node := self._known.get(spot.play)) and node.round_chances is not None:
            return node.round_chances
        tables, valued, rows = (
            self.graph.tables,
            self.valued(spot.piece, spot.seat, True),
            self._rows(spot),
        )
        menu, count = tables.menu[spot.state], rows.stop - rows.start
        weights = valued.advised[rows].astype(np.float64)
        if self.graph.situations[spot.state].offer:
            weights = (tables.row_edge[menu, :count] == ACCEPT).astype(np.float64)
        hand = tables.row_hand[menu, :count]
        with np.errstate(all="ignore"):
            chances = np.bincount(hand, weights * valued.value[rows]) / np.bincount(hand, weights)
            return chances.astype(np.float32)

    def dealers_outlook(self, round_only: bool) -> NDArray[np.float32]:
        """By the dealer's hand before any play: his value, or else his chance of the round."""
        valued = self.valued((), DEALER, round_only)
        return valued.value[: valued.entry.shape[1]]

    def _shape_at(self, piece: Play) -> Shape:
        state = self.spot(piece).state
        return unfold(self.graph, state, self.graph.tables.level.item(state))

    def _rows(self, spot: Spot) -> slice:
        """Where the rows at a spot lie in its piece."""
        start = self._shape(spot.piece).first_row.item(spot.node, spot.seat)
        return slice(start, start + self.graph.tables.row_count[self.graph.tables.menu[spot.state]])

    def _payoff_by_cell(self, seat: int, round_only: bool) -> Floats:
        return (
            (self.graph.winner == seat).astype(np.float64)
            if round_only
            else self.payoffs.by_cell(seat)
        )

    def _piece_weights(self, root: Spot, seat: int) -> Policy:
        """One seat's weights by its rows in a piece, which leave out all that follows an exit."""
        shape, weights = self._shape(root.play), self.weights_from(root)[seat]
        row, at = shape.sides[seat].entries, 0
        parts = [np.zeros(row, np.uint16)]
        for node in shape.exits:
            count = shape.first_row.item(node, seat) - row
            parts.append(weights[at : at + count])
            row, at = row + count, at + count + self.index.below[shape.state[node]][seat]
        return np.concatenate([*parts, weights[at:]])

    def _value(self, play: Play, seat: int, round_only: bool) -> Valued:
        """Value the piece at `play`: for the payoffs, or else for taking the round."""
        root = self.spot(play)
        later = []
        for path, latest in self._shape(root.play).exits.values():
            entry = self.valued(play + path, seat, round_only).entry
            later.append((latest[seat, : entry.shape[1]].astype(np.int64), entry))
        known = self.valued(play, seat, False) if round_only else None
        with np.errstate(all="ignore"):
            piece = Piece(
                self.payoffs,
                root.state,
                tuple(sorted(root.played[0] + root.played[1])),
                seat,
                [self._piece_weights(root, each) for each in (0, 1)],
                self.plan(root, seat),
                self.plan(root, 1 - seat, believed=True),
            )
            return value_piece(piece, self._paid(seat, round_only), later, known)

    def first_trick(self, seats: Sequence[int]) -> dict[Play, StoredNode]:
        """Its nodes in the first trick, with values wherever these seats meet no slip."""
        nodes = {}
        for play, seat, _, _ in nodes_from(self.graph, self.root.play):
            spot = self.spot(play)
            if seat in seats and not self.is_rare(spot, seat):
                figures, chances = self.figures(play), self.round_chances(spot)
                nodes[play] = StoredNode(self.stored(spot), figures, chances)
            else:
                nodes[play] = StoredNode(self.stored(spot))
        return nodes
