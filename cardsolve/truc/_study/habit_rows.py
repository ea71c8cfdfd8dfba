"""Where the decisions that habits speak of lie among a forest's rows."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import WIDTH, Ints, Rows
from cardsolve.truc._rules.hands import draw_chances, hands, joined, orderings
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Situation
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._study.habits.decisions import SLOT_OF, SLOTS, Decisions, Mask
from cardsolve.truc._study.habits.habit import Condition
from cardsolve.truc._study.habits.limits import Limits, Numbers
from cardsolve.truc._tree.face_up import VALUE_ABOVE, cards_only, forces
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.graph import LAST, NOBODY, WORDS
from cardsolve.truc._tree.shape import Shape

_SLOT_BY_EDGE = np.array([SLOT_OF.get(word, 0) for word in WORDS])
_CARDS_BEFORE_THE_LAST = 2 * HAND_SIZE - 1


class Limited(NamedTuple):
    """The information sets of one block that some habits limit."""

    block: int
    rows: Ints  # (5, sets) the block's row for each slot, or -1
    limits: Limits  # Its decisions have the shape (sets, 8), or (sets, 1) if all lanes are alike.

    def by_slot(self, by_row: NDArray[Any]) -> Numbers:
        """Shape (5, sets, 8), from an array over the seat's rows in the block."""
        return np.asarray(by_row[self.rows] * (self.rows >= 0).astype(np.float32)[:, :, None])

    def write(self, by_slot: NDArray[Any], out: Rows) -> None:
        """The reverse of `by_slot`."""
        out[self.rows[self.rows >= 0]] = by_slot[self.rows >= 0]


class _Sets(NamedTuple):
    """One seat's information sets in a shape."""

    decision: Ints  # (sets,) with a strong hand
    rows: Ints  # (5, sets)
    places: Ints  # (rows,) see `HabitRows._places`


class HabitRows:
    """One seat's rows, as decisions.

    Attributes:
        decisions: Those of both seats in the round.
        own: Which of them are this seat's.
    """

    def __init__(self, forest: Forest, seat: int) -> None:
        self.forest, self.seat = forest, seat
        graph = forest.graph
        states = np.flatnonzero(graph.tables.actor != NOBODY)
        self.decisions = Decisions([graph.situations[state] for state in states], graph.ranks)
        self.own = self.decisions.meeting([Condition("seat", (SEATS[seat],))])
        self._starts = np.zeros(len(graph.situations), np.int64)
        self._starts[states] = self.decisions.starts
        self._shapes = {id(block.shape): block.shape for block in forest.blocks}
        self._sets = {key: self._sets_of(shape) for key, shape in self._shapes.items()}

    def _sets_of(self, shape: Shape) -> _Sets:
        side, decisions = shape.sides[self.seat], self.decisions
        rows = np.arange(side.entries, len(side.node))
        decision = self._starts[shape.state[side.node[rows]]] + side.hand[rows]
        edge = side.edge[rows]
        first_copy = (decisions.cards[:, decision] == edge).argmax(axis=0)
        slot = np.where(edge < LAST, first_copy, _SLOT_BY_EDGE[edge])

        firsts = side.tree.first.astype(np.int64) - side.entries
        by_slot = np.full((SLOTS, len(firsts) - 1), -1)
        by_slot[slot, np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))] = rows
        places = np.concatenate(
            [np.zeros(side.entries, np.int64), slot * len(decisions) + decision]
        )
        return _Sets(decision[firsts[:-1]], by_slot, places)

    def _places(self, block: int) -> Ints:
        """By row, its place in a flattened table by slot and decision, if the hand is strong.

        Entry rows have the first place.
        """
        return self._sets[id(self.forest.blocks[block].shape)].places

    def totals(self, by_block: list[NDArray[Any]]) -> Numbers:
        """By slot and decision, the sum of a figure that each block gives for each of its rows."""
        found = np.zeros(SLOTS * len(self.decisions))
        for number, figures in enumerate(by_block):
            entries = self.forest.blocks[number].shape.sides[self.seat].entries
            np.add.at(found, self._places(number)[entries:], figures[entries:])
        return found.reshape(SLOTS, -1)

    def spread(self, table: Numbers, out: Rows) -> None:
        """Write the seat's rows from a table by slot and decision, taking every hand as strong."""
        for number, block in enumerate(self.forest.blocks):
            out[block.rows[self.seat]] = table.take(self._places(number))[:, None]

    def _depend_on_strength(self, limits: Limits) -> bool:
        offset = self.decisions.weak_offset
        return bool(limits.at(slice(offset)).differ_from(limits.at(slice(offset, None))).any())

    def limited(self, limits: Limits) -> Iterator[Limited]:
        """Block by block, the information sets where the seat is not free."""
        decisions, offset = self.decisions, self.decisions.weak_offset
        changed = limits.differ_from(Limits.of((), decisions))
        bound = changed[:offset] | changed[offset:]
        by_strength = self._depend_on_strength(limits)
        limits = limits.in_single_precision()
        for number, block in enumerate(self.forest.blocks):
            sets = self._sets[id(block.shape)]
            chosen = np.flatnonzero(bound[sets.decision])
            if len(chosen):
                decision = sets.decision[chosen, None]
                if by_strength:
                    decision = decision + offset * self.weak(number, chosen)
                yield Limited(number, sets.rows[:, chosen], limits.at(decision))

    def followed(self, limits: Limits, analyst: Analyst, out: Rows) -> None:
        """Write the weights of a seat that keeps to the limits, and otherwise to the advice."""
        if limits.leave_no_choice() and not self._depend_on_strength(limits):
            legal = self.decisions.legal.astype(np.float32)
            self.spread(limits.mix(legal, np.zeros_like(legal)), out)
            return
        advice, blocks = analyst.analysis(self.seat), self.forest.blocks
        for block, analysis in zip(blocks, advice, strict=True):
            out[block.rows[self.seat]] = analysis.weights
        for part in self.limited(limits):
            usual = part.by_slot(advice[part.block].weights)
            values = np.nan_to_num(part.by_slot(advice[part.block].value), copy=False)
            part.write(part.limits.mix(usual, values), out[blocks[part.block].rows[self.seat]])

    def weak(self, block: int, sets: Ints) -> Mask:
        """For some of a block's information sets, and each lane, whether the hand is weak."""
        shape, pieces, _ = self.forest.blocks[block]
        side, ranks = shape.sides[self.seat], self.forest.ranks
        firsts = side.tree.first[sets]
        nodes = side.node[firsts]
        starts, table = self._weak_hands
        since_entry, counts = self._cards_played[id(shape)]
        before = len(pieces[0].played)
        lanes = np.zeros(WIDTH, np.int64)
        lanes[: len(pieces)] = [hands(ranks, before).index(tuple(sorted(p.played))) for p in pieces]

        played = np.zeros((len(sets), WIDTH), np.int64)
        for count in np.unique(counts[nodes]).tolist():
            here = counts[nodes] == count
            played[here] = joined(ranks, count, before)[since_entry[nodes[here]]][:, lanes]
        states, tables = shape.state[nodes], self.forest.graph.tables
        hand_count = tables.hand_count[tables.held[states, self.seat]]
        places = (starts[states] + side.hand[firsts])[:, None] + played * hand_count[:, None]
        return np.asarray(table[places])

    @functools.cached_property
    def _cards_played(self) -> dict[int, tuple[Ints, Ints]]:
        """By shape and node: the cards played within the shape, as a hand's number and size."""
        tables, ranks, found = self.forest.graph.tables, self.forest.ranks, {}
        for key, shape in self._shapes.items():
            number, count = np.zeros((2, len(shape.state)), np.int64)
            inside = tables.level[shape.state] == tables.level[shape.state[0]]
            nodes = np.zeros(1, np.int64)
            while len(nodes := nodes[inside[nodes]]):
                at, edges = np.nonzero(tables.child[shape.state[nodes]] >= 0)
                parents = nodes[at]
                nodes = parents + tables.skip[shape.state[parents], edges]
                number[nodes], count[nodes] = number[parents], count[parents] + (edges < LAST)
                for size in range(_CARDS_BEFORE_THE_LAST):
                    grown = (edges < LAST) & (count[parents] == size)
                    more = joined(ranks, size, 1)[number[parents[grown]], edges[grown]]
                    number[nodes[grown]] = more
            found[key] = number, count
        return found

    @functools.cached_property
    def _weak_hands(self) -> tuple[Ints, Mask]:
        """By state, where its part of a table starts. That is by the cards played, and the hand."""
        graph, parts, size = self.forest.graph, [], 0
        starts, known = np.zeros(len(graph.situations), np.int64), {}
        for state in np.flatnonzero(graph.tables.actor == self.seat).tolist():
            cards = cards_only(graph.situations[state])
            if cards not in known:
                parts.append(_weak(cards, self.seat, graph.ranks, self.forest.copies).ravel())
                known[cards], size = size, size + len(parts[-1])
            starts[state] = known[cards]
        return starts, np.concatenate(parts)


def _weak(cards: Situation, seat: int, ranks: int, copies: int) -> Mask:
    """By the cards played and the hand, whether its `strength` is at most a half."""
    own, other = cards.held(seat), cards.held(1 - seat)
    all_six = joined(ranks, 2 * HAND_SIZE - own - other, own + other)[:, joined(ranks, own, other)]
    chances = draw_chances(ranks, copies)[all_six] * orderings(ranks, other)
    wins = forces(cards, ranks, seat, False).swapaxes(0, seat)
    return np.asarray((chances * (wins - VALUE_ABOVE)).sum(axis=-1) <= 0)
