"""The reduced game that `walk.py` solves in the later tricks, and the way back to the real one.

It has the same value as the real game, and a quarter of the rows:

- the bet before the sixth card is a choice of price, as `last_bet.py` explains;
- nobody follows to the second trick with a card that loses at once, if he has one that does not;
- a card that is forced has no row.

A turn is two decisions here: to pass or bet, and then which card to play.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence
from cardsolve._cfr.jit import helper, kernel
from cardsolve._cfr.simd import Pointer, Vector, if_positive, maximum, pointer, zero
from cardsolve._cfr.treeplex import probability, regret_matching
from cardsolve._core.memo import memoise
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS
from cardsolve.truc._solver.last_bet import EQUAL, HIGHER, LAST_BET, LOWER, last_bet, price_count
from cardsolve.truc._tree.dominance import DOMINATED, dominated_bets
from cardsolve.truc._tree.graph import CONCEDE, LAST, NOBODY, RAISE, WORDS, Graph
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Block, Subtree

# A *pack* has a row for each rank with the number of its cards that are left, and then a row with
# the chance of the cards already drawn.
DRAWN = len(RANKS)
PACK_ROWS = DRAWN + 1

# What the walk needs to know of each state of the graph.
STATE = np.dtype(
    [
        ("actor", np.int64),
        ("hands", np.int64, 2),  # By seat, how many hands it may hold.
        ("answers", np.int64),  # Whether he must answer a bet.
        ("options", np.int64),  # At a turn: passing, and each bet.
        ("bets_dominated", np.int64),  # If so, they are made in a gadget: see `passes.py`.
        ("goes_on", np.int64, 2),  # The cards that do not end the round: from one, up to the other.
        ("prices", np.int64),  # At the third lead.
        ("rows", np.int64),  # For its bets or its answer.
        ("card_rows", np.int64),  # For its cards or its prices.
        ("last", LAST_BET),  # At the third lead.
        ("paid", np.float32, (2, len(WORDS))),  # By seat, after each edge that ends the round.
        # The real game's last bet, in nodes after the third lead's: for each lead the follower's
        # turn, and from there the answer to each bet.
        ("to_turn", np.int64, LAST),
        ("to_answer", np.int64, 2),
    ],
    align=True,
)
# Only the real game's nodes that have a choice in the reduced one, which keeps the table in cache.
NODE = np.dtype(
    [
        ("state", np.int64),
        ("row", np.int64),
        ("card_row", np.int64),
        ("real", np.int64),  # Its number in the subtree.
        ("child", np.int64, CONCEDE),  # By edge, where the round goes on.
    ],
    align=True,
)


@memoise(8)
def state_table(payoffs: Payoffs) -> NDArray[Any]:
    """A STATE for each state. Payoffs are measured from a void round's, so as to sum to zero."""
    graph = payoffs.graph
    tables = graph.tables
    states = np.zeros(len(graph.situations), STATE)
    states["actor"] = tables.actor
    states["hands"] = tables.hand_count[tables.held]
    states["options"] = 1 + (tables.child[:, RAISE : RAISE + 2] >= 0).sum(axis=1)
    states["bets_dominated"] = dominated_bets(payoffs)[:, RAISE] == DOMINATED
    ends = tables.actor == NOBODY
    paid = np.zeros(len(states))
    paid[ends] = payoffs.by_outcome()[tables.first_outcome[:-1][ends]] - payoffs.void
    states["paid"] = np.stack([paid[tables.child], -paid[tables.child]], axis=1)
    states["to_turn"] = tables.skip[:, :LAST]
    states["to_answer"] = tables.skip[tables.child[:, 0], RAISE : RAISE + 2]

    cards = tables.child[:, :LAST]
    goes_on = (cards >= 0) & ~ends[cards]
    states["goes_on"] = goes_on.argmax(axis=1)[:, None] + np.outer(goes_on.sum(axis=1), [0, 1])

    held = tables.held[np.arange(len(states)), tables.actor % 2]
    hands, plays = tables.hand_count[held], cards[:, 0] >= 0
    answers = states["answers"] = (tables.child[:, CONCEDE] >= 0) & (held > 0)
    for state in np.flatnonzero(plays & (held == 1)):
        leading = graph.situations[state]
        states["prices"][state] = price_count(leading)
        states["last"][state] = last_bet(payoffs, leading)
        states["last"]["paid"][state] -= payoffs.for_seat(1 - leading.leader, payoffs.void)
    may_bet = plays & (states["options"] > 1)
    states["rows"] = hands * np.select([answers, may_bet], [2, states["options"]])
    names_price, picks_card = states["prices"] > 1, plays & (held > 1)
    states["card_rows"] = hands * np.select([names_price, picks_card], [states["prices"], 2])
    return states


def node_table(graph: Graph, states: NDArray[Any], subtree: Subtree) -> tuple[NDArray[Any], int]:
    """The NODEs of a leaf's subtree, and the number of their rows."""
    in_reduced_game = (states["rows"] > 0) | (graph.tables.child[:, 0] >= 0)
    kept = in_reduced_game[subtree.state]
    real = np.flatnonzero(kept)
    state = subtree.state[real]
    rows, card_rows = states["rows"][state], states["card_rows"][state]
    # Each seat's rows lie together, so that a pass reads memory in unbroken streams.
    by_seat = np.argsort(states["actor"][state], kind="stable")
    ends = np.empty(len(rows), np.int64)
    ends[by_seat] = np.cumsum((rows + card_rows)[by_seat])
    nodes = np.empty(len(real), NODE)
    nodes["state"], nodes["real"], nodes["card_row"] = state, real, ends - card_rows
    nodes["row"] = nodes["card_row"] - rows
    nodes["child"] = (np.cumsum(kept) - 1)[real[:, None] + graph.tables.skip[state, :CONCEDE]]
    return nodes, int(ends.max())


def pack_of(block: Block, ranks: int, copies: int) -> NDArray[np.float32]:
    """Each lane's pack after the first trick. DRAWN is already divided by the number of deals."""
    pack = np.zeros((PACK_ROWS, WIDTH), np.float32)
    for lane, branch in enumerate(block.branches):
        led, followed = branch.played
        pack[:ranks, lane] = copies
        np.subtract.at(pack[:, lane], [led, followed], 1)
        ways = copies * (copies - 1) if led == followed else copies * copies
        pack[DRAWN, lane] = ways / math.perm(ranks * copies, 2 * HAND_SIZE)
    return np.maximum(pack, 0)


class Average(NamedTuple):
    """One block's average strategy in the reduced game."""

    nodes: NDArray[Any]
    states: NDArray[Any]
    sums: BySequence
    ranges: BySequence


@helper
def _average_probability(sums: Pointer, first: int, count: int, action: int) -> Vector:
    return probability(sums[first + action], regret_matching(sums + first, count))


@helper
def _clipped_ratio(part: Vector, whole: Vector) -> Vector:
    """`part / whole`, held between 0 and 1."""
    return if_positive(
        whole - part, if_positive(part, part / whole, 0.0), if_positive(part, 1.0, 0.0)
    )


@helper
def _expand_last_bet(
    average: Average, node: int, lead: int, first_row: BySequence, own: Pointer, other: Pointer
) -> None:
    """Turn the leader's average price into both players' weights at the real game's last bet.

    `own` are the leader's weights. The follower's come from his range, as `last_bet.py` derives.
    """
    here = average.nodes[node]
    state = average.states[here.state]
    last, first = state.last, here.card_row + lead * state.prices
    price = zero(own)
    for option in range(state.prices):
        price += (
            _average_probability(pointer(average.sums), first, state.prices, option)
            * last.price[option]
        )

    following, options = here.real + state.to_turn[lead], 1 + last.bets
    for bet in range(last.bets):
        row = first_row[following + state.to_answer[bet], state.actor]
        call = (
            _clipped_ratio(price, zero(own) + last.gain[bet]) if last.gain[bet] else zero(own) + 1.0
        )
        own[row] = call
        own[row + 1] = 1.0 - call

    ranges = pointer(average.ranges) + 2 * first
    winners, voids, losers = ranges[HIGHER], ranges[EQUAL], ranges[LOWER]
    if last.tie == HIGHER:
        winners, voids = winners + voids, zero(own)
    elif last.tie == LOWER:
        losers, voids = losers + voids, zero(own)
    # Each bluff or steal needs enough winning cards beside it to make a call break even.
    covers = winners * last.gain[last.steals_with]
    steals, spent = (
        _clipped_ratio(covers, voids * last.steal),
        _clipped_ratio(voids * last.steal, covers),
    )
    covers = winners * (1.0 - spent) * last.gain[last.bluffs_with]
    bluffs = _clipped_ratio(covers, losers * last.bluff[last.bluffs_with])
    bets = 1.0 if last.gain[last.steals_with] else 0.0

    for card in range(state.hands[0]):
        if card > lead or (card == lead and last.tie == LOWER):
            to_steal, to_bluff = zero(own), bluffs
        elif card == lead and last.tie == EQUAL:
            to_steal, to_bluff = steals, zero(own)
        else:
            to_steal, to_bluff = spent * bets, (1.0 - spent) * bets
        row = first_row[following, 1 - state.actor] + card * options
        other[row] = maximum(1.0 - to_steal - to_bluff, 0.0)
        for bet in range(last.bets):
            chance = to_steal * int(bet == last.steals_with)
            chance += to_bluff * int(bet == last.bluffs_with)
            other[row + 1 + bet] = chance


@kernel
def expand(
    average: Average, ranks: int, first_row: BySequence, weights: tuple[BySequence, BySequence]
) -> None:
    """Turn a block's average strategy into both seats' weights over its rows in the real game."""
    sums = pointer(average.sums)
    for node in range(len(average.nodes)):
        here = average.nodes[node]
        state = average.states[here.state]
        own, row = pointer(weights[state.actor]), first_row[here.real, state.actor]
        if state.answers:
            for at in range(state.rows):
                own[row + at] = sums[here.row + at]
            continue

        hand, options = 0, state.options
        for high in range(ranks):
            for low in range(high, high + 1 if state.prices else ranks):
                first = here.row + hand * options
                may_bet = options > 1 and not state.bets_dominated
                passes = (
                    _average_probability(sums, first, options, 0) if may_bet else zero(own) + 1.0
                )
                higher = zero(own) + 1.0
                if high < low and state.goes_on[0] <= low < state.goes_on[1]:
                    higher = _average_probability(sums, here.card_row + 2 * hand, 2, 0)
                own[row] = passes * higher
                if high < low:
                    row += 1
                    own[row] = passes * (1.0 - higher)
                for option in range(1, options):
                    own[row + option] = _average_probability(sums, first, options, option) * int(
                        may_bet
                    )
                row += options
                hand += 1
            if state.prices > 1:
                _expand_last_bet(
                    average, node, high, first_row, own, pointer(weights[1 - state.actor])
                )
