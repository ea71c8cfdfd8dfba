"""The reduced game that `walk.py` solves in the later tricks, and the way back to the real one.

It has the same value as the real game, and a quarter of the rows:

- the bet before the sixth card is a choice of price, as `last_bet.py` explains;
- nobody follows to the second trick with a card that loses at once, if he has one that does not;
- a card that is forced has no row.

A turn is two decisions here: to pass or bet, and then which card to play. So is an answer that may
be a raise. Between the two, a leader who may hide a card decides whether to.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence
from cardsolve._cfr.jit import helper, kernel
from cardsolve._cfr.simd import Pointer, Vector, aligned_zeros, maximum, pointer, zero
from cardsolve._cfr.treeplex import probability, regret_matching
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.deck import MOST_STRENGTHS
from cardsolve.truc._rules.hands import Copies
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.last_bet import EQUAL, HIGHER, LAST_BET, LOSES, LOWER, VOID, last_bet
from cardsolve.truc._solver.layout import choices_in, compact_index
from cardsolve.truc._tree.dominance import DOMINATED, dominated_bets
from cardsolve.truc._tree.graph import BETS, CONCEDE, EDGES, LAST, NOBODY, RAISE, WORDS, Graph
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Block, Subtree

# A *pack* has a row for each rank with the number of its cards that are left, and then a row with
# the chance of the cards already drawn.
DRAWN = MOST_STRENGTHS
PACK_ROWS = DRAWN + 1

# What the walk needs to know of each state of the graph.
STATE = np.dtype(
    [
        ("actor", np.int64),
        ("hands", np.int64, 2),  # By seat, how many hands it may have.
        ("answers", np.int64),  # Whether he must answer a bet.
        ("options", np.int64),  # Passing, and each bet.
        ("bets_dominated", np.int64),  # If so, they are made in a gadget: see `passes.py`.
        ("goes_on", np.int64, 2),  # The cards that do not end the round: from one, up to the other.
        ("prices", np.int64),  # At the third lead.
        ("hide_row", np.int64),  # Where those of its `Choices` start, after its bets' rows.
        ("move_row", np.int64),
        ("rows", np.int64),
        ("last", LAST_BET),  # At the third lead.
        # By edge: the next state, and how many rows of each seat come before that child's.
        ("after", np.int32, (len(WORDS), 3)),
        ("paid", np.float32, (2, len(WORDS))),  # By seat, after each edge that ends the round.
        # The real game's last bet, in nodes after the third lead's: for each lead the follower's
        # turn, and from there the answer to each bet.
        ("to_turn", np.int32, LAST),
        ("to_answer", np.int32, 2),
    ],
    align=True,
)

# How the last bet is played after one lead. After a row with the leader's chance of calling each
# bet come these: how often the follower bets a losing card and a void one, and how many of his
# winning cards go with the void ones. A row that could make no difference is left out.
BLUFFS, STEALS, COVERS_STEALS = range(3)


@memoise(32)
def _shape(graph: Graph) -> NDArray[Any]:
    """The part of each STATE that does not depend on the payoffs."""
    tables, choices = graph.tables, choices_in(graph)
    states = np.zeros(len(graph.situations), STATE)
    states["actor"], states["hands"] = tables.actor, tables.hand_count[tables.held]
    states["answers"] = tables.child[:, CONCEDE] >= 0
    states["options"] = 1 + (tables.child[:, BETS] >= 0).sum(axis=1)
    states["prices"] = choices.prices
    states["hide_row"], states["move_row"], states["rows"] = np.cumsum(choices[:3], axis=0)
    for after, steps in zip(states["after"], compact_index(graph).steps, strict=True):
        for word, step in steps.items():
            after[EDGES[word]] = step
    states["to_turn"] = tables.skip[:, :LAST]
    states["to_answer"] = tables.skip[tables.child[:, 0], RAISE : RAISE + 2]
    cards = tables.child[:, :LAST]
    goes_on = (cards >= 0) & (tables.actor[cards] != NOBODY)
    states["goes_on"] = goes_on.argmax(axis=1)[:, None] + np.outer(goes_on.sum(axis=1), [0, 1])
    return states


@memoise(8)
def state_table(payoffs: Payoffs) -> NDArray[Any]:
    """A STATE for each state. Payoffs are measured from a void round's, so as to sum to zero."""
    graph = payoffs.graph
    tables, states = graph.tables, _shape(graph).copy()
    states["bets_dominated"] = (dominated_bets(payoffs) == DOMINATED).any(axis=1)
    ends = tables.actor == NOBODY
    paid = np.zeros(len(states))
    paid[ends] = payoffs.by_outcome(outcomes=tables.first_outcome[:-1][ends]) - payoffs.void
    states["paid"] = np.stack([paid[tables.child], -paid[tables.child]], axis=1)
    for state in np.flatnonzero(states["prices"]):
        leading = graph.situations[state]
        states["last"][state] = last_bet(payoffs, leading)
        for name in "paid", "shown", "called", "conceded":
            states["last"][name][state] -= payoffs.for_seat(1 - leading.leader, payoffs.void)
    return states


def pack_of(block: Block, copies: Copies) -> NDArray[np.float32]:
    """Each lane's pack after the first trick. DRAWN is already divided by the number of deals."""
    pack = np.zeros((PACK_ROWS, WIDTH), np.float32)
    for lane, branch in enumerate(block.branches):
        led, followed = branch.played
        left = list(copies)
        left[led] -= 1
        ways = copies[led] * left[followed]
        left[followed] -= 1
        pack[: len(left), lane] = left
        pack[DRAWN, lane] = ways / math.perm(sum(copies), 2 * HAND_SIZE)
    return np.maximum(pack, 0)


class Settled(NamedTuple):
    """One block's strategy in the reduced game, with its last bets worked out.

    Attributes:
        weights: By row.
        last: How each last bet is played. Its rows start at `spacing` times those of its prices.
            With one bet at a turn they fit in place of the prices, and this can be `weights`.
        certain: What stands there for a probability of 1.
    """

    weights: BySequence
    last: BySequence
    spacing: int
    certain: Any


class _Expansion(NamedTuple):
    """What `_expand` reads. The last three are by node of the real game's subtree."""

    strategy: Settled
    states: NDArray[Any]
    ranks: int
    state: NDArray[np.int32]
    reduced_row: NDArray[np.int64]
    first_row: NDArray[np.int32]


@helper
def _chance(weights: Pointer, first: int, count: int, action: int) -> Vector:
    return probability(weights[first + action], regret_matching(weights + first, count))


@helper
def _expand_last_bet(
    source: _Expansion, node: int, lead: int, own: Pointer, other: Pointer
) -> None:
    """Write both players' weights at the last bet after one lead. `own` are the leader's."""
    state, strategy = source.states[source.state[node]], source.strategy
    last, first = state.last, source.reduced_row[node] + state.move_row + lead * state.prices
    played, never = pointer(strategy.last) + strategy.spacing * first, zero(own)
    following = node + state.to_turn[lead]
    for bet in range(last.bets):
        row = source.first_row[following + state.to_answer[bet], state.actor]
        own[row] = played[bet] / strategy.certain
        own[row + 1] = 1.0 - own[row]

    played += last.bets
    spent = never
    if last.bets > 1 and state.prices > 2:
        spent = played[COVERS_STEALS] / strategy.certain
    row, hidden = (
        source.first_row[following, 1 - state.actor],
        state.hands[1 - state.actor] > source.ranks,
    )
    for card in range(source.ranks):
        result = last.result[HIGHER if card < lead else EQUAL if card == lead else LOWER]
        if result == LOSES:
            to_steal, to_bluff = never, played[BLUFFS] / strategy.certain
        elif result == VOID:
            to_steal, to_bluff = played[STEALS] / strategy.certain, never
        else:
            to_steal, to_bluff = spent * last.bets_winners, (1.0 - spent) * last.bets_winners
        for _ in range(source.ranks - card if hidden else 1):
            other[row] = maximum(1.0 - to_steal - to_bluff, 0.0)
            for bet in range(last.bets):
                chance = to_steal * int(bet == last.steals_with)
                other[row + 1 + bet] = chance + to_bluff * int(bet == last.bluffs_with)
            row += 1 + last.bets


@helper
def _expand_hand(
    state: Any, reduced: Pointer, hand: int, high: int, low: int, own: Pointer
) -> Pointer:
    """Write one hand's weights at a node, and return where the next hand's go."""
    options, always = state.options, zero(own) + 1.0
    may_bet, move = options > 1 and not state.bets_dominated, state.move_row + 2 * hand
    passes = _chance(reduced, hand * options, options, 0) if may_bet else always
    may_hide = state.move_row > state.hide_row
    hides = _chance(reduced, state.hide_row + 2 * hand, 2, 1) if may_hide else zero(own)
    if state.answers and options == 1:
        own[0], own[1] = reduced[move], reduced[move + 1]
        return own + 2

    first, moves = always, 2 if state.answers or high < low else 1
    if state.answers or (high < low and state.goes_on[0] <= low < state.goes_on[1]):
        first = _chance(reduced, move, 2, 0)
    own[0] = passes * (1.0 - hides) * first
    if moves > 1:
        own[1] = passes * (1.0 - hides) * (1.0 - first)
    own += moves
    for option in range(1, options):
        own[option - 1] = _chance(reduced, hand * options, options, option) * int(may_bet)
    own += options - 1
    if may_hide:
        own[0] = passes * hides
        own += 1
    return own


@kernel
def _expand(source: _Expansion, weights: tuple[BySequence, BySequence]) -> None:
    for node in range(len(source.state)):
        state = source.states[source.state[node]]
        if not state.rows and not state.prices:  # The round is over, or at its last bet.
            continue
        own, hand = pointer(weights[state.actor]), 0
        out = own + source.first_row[node, state.actor]
        reduced = pointer(source.strategy.weights) + source.reduced_row[node]
        for high in range(source.ranks):
            has_pairs = state.hands[state.actor] > source.ranks
            for low in range(high, source.ranks if has_pairs else high + 1):
                out = _expand_hand(state, reduced, hand, high, low, out)
                hand += 1
            if state.prices > 1:
                _expand_last_bet(source, node, high, own, pointer(weights[1 - state.actor]))


def expand(payoffs: Payoffs, subtree: Subtree, strategy: Settled) -> tuple[BySequence, BySequence]:
    """Turn a leaf's strategy into both seats' weights over its rows in the real game."""
    states = state_table(payoffs)
    rows, dealers = states["rows"][subtree.state], states["actor"][subtree.state] == 1
    # Each seat's rows lie together, so that a pass reads memory in unbroken streams.
    first, second = (np.cumsum(np.where(own, rows, 0)) for own in (~dealers, dealers))
    reduced_row = np.where(dealers, first[-1] + second, first) - rows
    weights = aligned_zeros(subtree.seats[0].row_count), aligned_zeros(subtree.seats[1].row_count)
    ranks = payoffs.graph.ranks
    _expand(
        _Expansion(strategy, states, ranks, subtree.state, reduced_row, subtree.first_row), weights
    )
    return weights
