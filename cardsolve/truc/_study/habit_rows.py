"""Apply habits to a whole tree: which of one seat's rows belongs to which of their decisions."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence, Ints
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._habits.constraints import (
    ACTION_INDEX,
    ACTIONS,
    Constraints,
    Decisions,
    Mask,
    Numbers,
)
from cardsolve.truc._habits.habit import Condition
from cardsolve.truc._rules.hands import (
    VALUE_ABOVE,
    Copies,
    cards_only,
    draw_chances,
    hands,
    joined,
    orderings,
    wins_face_up,
)
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.graph import LAST, NOBODY, WORDS
from cardsolve.truc._tree.public_tree import Part, PublicTree, Sequences, breadth_first

_INDEX_BY_EDGE = np.array([ACTION_INDEX.get(word, 0) for word in WORDS])


class ConstrainedSets(NamedTuple):
    """The information sets of one seat in one block that some habits constrain."""

    part: Part
    rows: Ints  # (actions, sets) each action's row in the part, or -1
    constraints: Constraints  # Over (sets, 8) decisions, or (sets, 1) if all lanes are alike.

    def by_action(self, by_row: NDArray[Any]) -> Numbers:
        """Shape (actions, sets, 8), from an array over the part's rows."""
        return np.asarray(by_row[self.rows] * (self.rows >= 0).astype(np.float32)[:, :, None])

    def write(self, by_action: NDArray[Any], out: BySequence) -> None:
        """The reverse of `by_action`, into an array over the whole tree's rows."""
        out[self.part.rows][self.rows[self.rows >= 0]] = by_action[self.rows >= 0]


class _Sets(NamedTuple):
    """One seat's information sets in a subtree, as decisions with a strong hand."""

    decision: Ints  # (sets,)
    rows: Ints  # (actions, sets)
    places: Ints  # (rows,) in a flattened table by action and decision; 0 for an entry row


class HabitRows:
    """One seat's rows, as decisions. A *table* here is an array by action and decision.

    Attributes:
        decisions: Those of both seats in the round.
        own: Which of them are this seat's.
    """

    def __init__(self, tree: PublicTree, seat: int) -> None:
        self.tree, self.seat, graph = tree, seat, tree.graph
        states = np.flatnonzero(graph.tables.actor != NOBODY)
        self.decisions = Decisions([graph.situations[state] for state in states], graph.ranks)
        self.own = self.decisions.matching([Condition("seat", (SEATS[seat],))])
        self._starts = np.zeros(len(graph.situations), np.int64)
        self._starts[states] = self.decisions.starts
        self._subtrees = {id(block.subtree): block.subtree for block in tree.blocks}
        shared = {key: self._sets_of(each.seats[seat]) for key, each in self._subtrees.items()}
        self._parts = [
            (part, shared[id(tree.blocks[part.block].subtree)]) for part in tree.parts[seat]
        ]

    def _sets_of(self, sequences: Sequences) -> _Sets:
        rows = np.arange(sequences.entries, sequences.row_count)
        decision, edge = (
            self._starts[sequences.state[rows]] + sequences.hand[rows],
            sequences.edge[rows],
        )
        first_copy = (self.decisions.cards[:, decision] == edge).argmax(axis=0)
        action = np.where(edge < LAST, first_copy, _INDEX_BY_EDGE[edge])

        firsts = sequences.treeplex.first.astype(np.int64) - sequences.entries
        by_action = np.full((ACTIONS, len(firsts) - 1), -1)
        by_action[action, np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))] = rows
        places = np.zeros(sequences.row_count, np.int64)
        places[rows] = action * len(self.decisions) + decision
        return _Sets(decision[firsts[:-1]], by_action, places)

    def totals(self, by_block: list[NDArray[Any]]) -> Numbers:
        """The table of sums of a figure that each block gives for each of its rows."""
        found = np.zeros(ACTIONS * len(self.decisions))
        for (part, sets), figures in zip(self._parts, by_block, strict=True):
            entries = part.sequences.entries
            np.add.at(found, sets.places[entries:], figures[entries:])
        return found.reshape(ACTIONS, -1)

    def write_table(self, table: Numbers, out: BySequence) -> None:
        """Write the seat's rows from a table, taking every hand as strong."""
        for part, sets in self._parts:
            out[part.rows] = table.take(sets.places)[:, None]

    def write_strategy(
        self, constraints: Constraints, usual: AnalysedPolicy, out: BySequence
    ) -> None:
        """Write the weights of a seat that keeps to the constraints, and otherwise to `usual`."""
        if constraints.leave_no_choice() and not self._depend_on_strength(constraints):
            legal = self.decisions.legal.astype(np.float32)
            self.write_table(constraints.mix(legal, np.zeros_like(legal)), out)
            return
        for part, analysis in usual.parts(self.seat):
            out[part.rows] = analysis.weights
        for sets in self.constrained(constraints):
            analysis = usual.analysis(self.seat)[sets.part.block]
            values = np.nan_to_num(sets.by_action(analysis.value), copy=False)
            sets.write(sets.constraints.mix(sets.by_action(analysis.weights), values), out)

    def constrained(self, constraints: Constraints) -> Iterator[ConstrainedSets]:
        """Block by block, the information sets where the seat is not free."""
        offset = self.decisions.weak_offset
        changed = constraints.differ_from(Constraints.of((), self.decisions))
        bound = changed[:offset] | changed[offset:]
        by_strength = self._depend_on_strength(constraints)
        constraints = constraints.in_single_precision()
        for part, sets in self._parts:
            chosen = np.flatnonzero(bound[sets.decision])
            if len(chosen):
                decision = sets.decision[chosen, None]
                if by_strength:
                    decision = np.where(self._is_weak(part, chosen), decision + offset, decision)
                yield ConstrainedSets(part, sets.rows[:, chosen], constraints.at(decision))

    def _depend_on_strength(self, constraints: Constraints) -> bool:
        offset = self.decisions.weak_offset
        strong, weak = constraints.at(slice(offset)), constraints.at(slice(offset, None))
        return bool(strong.differ_from(weak).any())

    def _is_weak(self, part: Part, sets: Ints) -> Mask:
        """For some of a part's information sets, and each lane, whether the hand is weak.

        Strength depends on all the cards played: those before the subtree, and those within it.
        """
        subtree, branches, _ = self.tree.blocks[part.block]
        sequences, ranks, tables = part.sequences, self.tree.ranks, self.tree.graph.tables
        firsts = sequences.treeplex.first[sets]
        within, counts = (each[sequences.node[firsts]] for each in self._cards_played[id(subtree)])
        earlier = [tuple(sorted(branch.played)) for branch in branches]
        lanes = np.zeros(WIDTH, np.int64)
        lanes[: len(branches)] = [hands(ranks, len(cards)).index(cards) for cards in earlier]

        played = np.zeros((len(sets), WIDTH), np.int64)
        for count in np.unique(counts).tolist():
            played[counts == count] = joined(ranks, count, len(earlier[0]))[
                within[counts == count]
            ][:, lanes]
        (starts, weak), states = self._weak_hands, sequences.state[firsts]
        hand_count = tables.hand_count[tables.held[states, self.seat]]
        places = (starts[states] + sequences.hand[firsts])[:, None] + played * hand_count[:, None]
        return np.asarray(weak[places])

    @functools.cached_property
    def _cards_played(self) -> dict[int, tuple[Ints, Ints]]:
        """By subtree and node: the cards played within the subtree, as a hand's number and size."""
        graph, found = self.tree.graph, {}
        for key, subtree in self._subtrees.items():
            number, count = np.zeros((2, len(subtree.state)), np.int64)
            root = subtree.state.item(0)
            for parents, edges, children in breadth_first(graph, root, graph.tables.level[root])[1]:
                number[children], count[children] = number[parents], count[parents]
                for size in range(2 * HAND_SIZE - 1):  # The sixth card has an edge of its own.
                    grown = (edges < LAST) & (count[parents] == size)
                    more = joined(graph.ranks, size, 1)[number[parents[grown]], edges[grown]]
                    number[children[grown]], count[children[grown]] = more, size + 1
            found[key] = number, count
        return found

    @functools.cached_property
    def _weak_hands(self) -> tuple[Ints, Mask]:
        """Every state's `_weak` array, flattened end to end, and where each state's starts."""
        graph, arrays, size = self.tree.graph, [], 0
        starts, known = np.zeros(len(graph.situations), np.int64), {}
        for state in np.flatnonzero(graph.tables.actor == self.seat).tolist():
            cards = cards_only(graph.situations[state])
            if cards not in known:
                arrays.append(_weak(cards, self.seat, self.tree.copies).ravel())
                known[cards], size = size, size + len(arrays[-1])
            starts[state] = known[cards]
        return starts, np.concatenate(arrays)


def _weak(cards: Situation, seat: int, copies: Copies) -> Mask:
    """By the cards played and the hand, whether its `strength` is at most a half."""
    ranks, own, other = len(copies), cards.held(seat), cards.held(1 - seat)
    all_six = joined(ranks, 2 * HAND_SIZE - own - other, own + other)[:, joined(ranks, own, other)]
    chances = draw_chances(copies)[all_six] * orderings(ranks, other)
    wins = wins_face_up(cards, seat).swapaxes(0, seat)
    return np.asarray((chances * (wins - VALUE_ABOVE)).sum(axis=-1) <= 0)
