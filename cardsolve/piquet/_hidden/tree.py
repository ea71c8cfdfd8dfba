"""Grow the public tree of the play, and write it down as a game of mistakes.

A *node* is a line of cards, with the hands of both seats that may follow it. A deal pays its
open-hand value, less what each card loses beside the best card for that very pair of hands. So only
cards that lose are written in the ledger, and a hand that has no choice keeps the row that it has.

Nothing is written below a node from which each seat can play on without ever losing, whatever the
other holds: hidden cards do not matter there. That leaves little but the real guesses.

Every line is followed until both hands are known or the last trick is reached. A search saves work
by following fewer cards, and never by stopping short, so nobody escapes a guess by putting it off.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel, small
from cardsolve.piquet._bits.bits import bottom_bit, legal, lowest_card, size
from cardsolve.piquet._bits.random import scrambled
from cardsolve.piquet._hidden.choices import (
    Breadth,
    Oracle,
    Weighed,
    favourite,
    fill_values,
    least_losing,
    nearly_best,
    place_of,
    to_losses,
    with_other_guesses,
)
from cardsolve.piquet._hidden.ledger import TERMS, WORK, Ledger, has_room, write_set, write_terms
from cardsolve.piquet._hidden.touching import stand_ins_within
from cardsolve.piquet._open.open_position import NOBODY, OpenPosition, after_trick, first_out
from cardsolve.piquet._open.stakes import LAST_DEAL
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, YOUNGER

DONE = -1  # What `grow` may return in place of a depth.
_BOTH = 0b11  # A bit for each seat.

NODE = np.dtype(
    [
        *((name, np.int64) for name in ("leader", "won", "steals", "pique", "led")),
        ("hands", np.int64, 2),  # How many each seat has.
        ("lines", np.float64),  # What is left of the breadth.
        ("waiting", np.int64),  # The cards that are still to be followed, the lowest first.
        ("safe_cards", np.int64),  # Those after which the mover need never lose.
        ("safe_for_other", np.bool_),  # Whether that holds for the other after all of them.
        ("sets", np.int64, 2),  # How much had been written before this node.
        ("terms", np.int64),
        ("key", np.uint64),
    ],
    align=True,
)
# What one of the mover's hands may do. The cards that it follows have rows from `first` on.
TURN = np.dtype([(name, np.int64) for name in ("cards", "best", "flawless", "first")])


class Path(NamedTuple):
    """The nodes from the root to the one being grown, by depth. Hands include this trick's lead."""

    nodes: NDArray[Any]
    hands: Ints  # By depth, seat and hand.
    rows: Ints
    reach: Floats  # A first guess at the chance of that hand and its cards so far.
    turns: NDArray[Any]  # By depth and hand.


class Scratch(NamedTuple):
    """Working memory."""

    losses: NDArray[np.float32]  # By the mover's hand; within that, by card and opposing hand.
    means: Floats  # By the mover's hand and card.
    company: Floats  # By card.
    stand_ins: Ints
    settled: NDArray[np.uint64]  # The keys of some nodes at which hidden cards do not matter.


def new_path(most: int) -> Path:
    """A path with room for so many hands in each seat."""
    depths = 2 * HAND_SIZE
    hands, rows = np.empty((2, depths, 2, most), np.int64)
    turns = np.empty((depths, most), TURN)
    return Path(np.zeros(depths, NODE), hands, rows, np.empty(hands.shape), turns)


def new_scratch(hands: int, pairs: int) -> Scratch:
    """Working memory for so many hands of one seat, and so many pairs."""
    losses = np.empty(pairs * HAND_SIZE, np.float32)
    settled = np.zeros(1 << min((pairs * 64).bit_length(), 20), np.uint64)
    return Scratch(losses, np.empty((hands, 32)), np.empty(32), np.empty(32, np.int64), settled)


def start_at(path: Path, at: OpenPosition, led: int, lines: float) -> None:
    """Make a position the first node of a path."""
    node = path.nodes[0]
    node["leader"], node["won"], node["steals"] = at.leader, at.won, at.steals
    node["pique"], node["led"], node["lines"] = at.pique, led, lines


def set_out(path: Path, seat: int, hands: Ints, rows: Ints, reach: Floats) -> None:
    """Give a seat its hands at the first node of a path."""
    path.nodes[0]["hands"][seat] = count = len(hands)
    path.hands[0, seat, :count], path.rows[0, seat, :count] = hands, rows
    path.reach[0, seat, :count] = reach


@small
def _position(node: Any, declared: tuple[int, int]) -> OpenPosition:
    """That of a node, with both hands left empty."""
    leader, won, steals, pique = node["leader"], node["won"], node["steals"], node["pique"]
    return OpenPosition(0, 0, leader, won, steals, pique, declared[0], declared[1])


@small
def _seat_at(node: Any) -> int:
    return int(node["leader"] ^ (node["led"] != 0))


@small
def _is_counted_out(oracle: Oracle, path: Path, depth: int, declared: tuple[int, int]) -> bool:
    """Any of Elder's hands tells how many tricks are gone."""
    _, _, leader, won, steals, pique, first, second = _position(path.nodes[depth], declared)
    at = OpenPosition(path.hands[depth, ELDER, 0], 0, leader, won, steals, pique, first, second)
    return first_out(oracle.stakes, at) != NOBODY


@small
def _key_of(path: Path, depth: int, declared: tuple[int, int]) -> np.uint64:
    """A hash of a node's position and hands, whatever the order of the cards that led to it."""
    node = path.nodes[depth]
    key = node["led"]
    for byte in node["leader"] + 2 * node["won"] + 32 * node["steals"], node["pique"] + 1:
        key = key * 512 + byte
    hashed = scrambled(scrambled(np.uint64(key)) + np.uint64(declared[0] * 256 + declared[1]))
    for seat in range(2):
        for number in range(node["hands"][seat]):
            hashed += scrambled(np.uint64(2 * path.hands[depth, seat, number] + seat))
    return hashed


@small
def _slot(scratch: Scratch, key: np.uint64) -> np.uint64:
    return key & np.uint64(len(scratch.settled) - 1)


@small
def _weigh(oracle: Oracle, path: Path, depth: int, at: OpenPosition, scratch: Scratch) -> int:
    """Find what each card of each hand loses. Return every card that the opponent may hold."""
    node = path.nodes[depth]
    led, seat = node["led"], _seat_at(node)
    hands = path.hands[depth, seat, : node["hands"][seat]]
    others = path.hands[depth, 1 - seat, : node["hands"][1 - seat]]
    reach = path.reach[depth, 1 - seat, : len(others)]
    opposing = 0
    for column in range(len(others)):
        opposing |= others[column]
    distinct = stand_ins_within(hands, opposing, scratch.stand_ins)

    scratch.company[:] = 0
    for number in range(len(hands)):
        turn = path.turns[depth, number]
        cards = legal(hands[number], led) & distinct
        turn["cards"] = turn["best"] = turn["flawless"] = best = cards
        if size(cards) > 1:
            losses = scratch.losses[number * HAND_SIZE * len(others) :]
            means = scratch.means[number]
            fill_values(oracle, at, led, hands[number], cards, others, losses)
            turn["flawless"] = to_losses(losses, cards, reach, means)
            turn["best"] = best = least_losing(cards, means)
        while best:
            scratch.company[bottom_bit(best)] += path.reach[depth, seat, number]
            best &= best - 1
    return opposing


@small
def _choose(
    breadth: Breadth, path: Path, depth: int, opposing: int, scratch: Scratch, ledger: Ledger
) -> None:
    """Settle which cards each hand follows, and write down its choice and what it loses."""
    node = path.nodes[depth]
    led, seat = node["led"], _seat_at(node)
    others, company = node["hands"][1 - seat], scratch.company
    reach, rows = path.reach[depth, 1 - seat, :others], path.rows[depth, 1 - seat, :others]
    is_last_choice = led != 0 and size(path.hands[depth, seat, 0]) == 2
    node["waiting"], widest = 0, 1
    for number in range(node["hands"][seat]):
        turn, row = path.turns[depth, number], path.rows[depth, seat, number]
        chosen, flawless = turn["cards"], turn["flawless"]
        if size(chosen) > 1:
            ledger.sizes[WORK] += size(chosen) * others
            usual = favourite(turn["best"], led, opposing, company)
            losses = scratch.losses[number * HAND_SIZE * others :]
            hand = Weighed(chosen, usual, losses, scratch.means[number], reach, breadth.point)

            # If nobody chooses again, no card can be better than one that never loses.
            most = 1.0 if is_last_choice and usual & flawless else node["lines"]
            chosen = nearly_best(hand, most, breadth.margin, led, opposing, company)
            widest = max(widest, size(chosen))
            if not chosen & flawless:
                least_gain = breadth.guess / path.reach[depth, seat, number]
                chosen = with_other_guesses(chosen, hand, least_gain)

            if chosen != usual:
                row = write_set(ledger, seat, row, chosen, hand)
            losing = chosen & ~flawless
            while losing:
                card = lowest_card(losing)
                losing ^= card
                write_terms(ledger, seat, row + place_of(card, chosen), rows, card, hand)
        turn["cards"], turn["first"] = chosen, row
        node["waiting"] |= chosen
    node["lines"] /= widest


@small
def _descend(path: Path, depth: int, ledger: Ledger, counting_steals: bool) -> None:
    """Set out the child of a node, for the lowest card that is waiting."""
    node, child = path.nodes[depth], path.nodes[depth + 1]
    card, led, seat = lowest_card(node["waiting"]), node["led"], _seat_at(node)
    at = _position(node, (0, 0))
    at = after_trick(at, led, card) if led else at
    child["leader"], child["won"], child["pique"] = at.leader, at.won, at.pique
    child["steals"] = at.steals if counting_steals else node["steals"]
    child["led"], child["lines"] = 0 if led else card, node["lines"]

    gone = led | card if led else 0
    for side in range(2):
        kept = 0
        for number in range(node["hands"][side]):
            row, reach = path.rows[depth, side, number], path.reach[depth, side, number]
            if side == seat:
                cards = path.turns[depth, number]["cards"]
                if not cards & card:
                    continue
                row = path.turns[depth, number]["first"] + place_of(card, cards)
                reach *= 1.0 if cards == card else ledger.shares[seat, row]
            path.hands[depth + 1, side, kept] = path.hands[depth, side, number] & ~gone
            path.rows[depth + 1, side, kept], path.reach[depth + 1, side, kept] = row, reach
            kept += 1
        child["hands"][side] = kept


@small
def _close(path: Path, depth: int, scratch: Scratch, ledger: Ledger) -> int:
    """Return the seats that need never lose from a node. If both, strike out what it wrote."""
    node = path.nodes[depth]
    seat, safe_for_mover = _seat_at(node), True
    for number in range(node["hands"][seat]):
        turn = path.turns[depth, number]
        safe_for_mover &= (turn["cards"] & turn["flawless"] & node["safe_cards"]) != 0
    safe = (int(safe_for_mover) << seat) | (int(node["safe_for_other"]) << (1 - seat))
    if safe == _BOTH:
        ledger.sizes[ELDER], ledger.sizes[YOUNGER] = node["sets"][ELDER], node["sets"][YOUNGER]
        ledger.sizes[TERMS] = node["terms"]
        scratch.settled[_slot(scratch, node["key"])] = node["key"]
    return safe


@kernel
def grow(
    oracle: Oracle,
    breadth: Breadth,
    declared: tuple[int, int],
    path: Path,
    depth: int,
    scratch: Scratch,
    ledger: Ledger,
    until: int,
) -> int:
    """Grow the tree, depth first, from a node that is set out on the path but not yet weighed.

    Return DONE, or else the depth from which to go on: the ledger may be full, or the work have
    reached `until`.
    """
    # Before the last deal the steals are taken to be usual ones, so values depend on tricks alone.
    counting_steals = oracle.stakes.kind == LAST_DEAL
    while ledger.sizes[WORK] < until:
        node, safe = path.nodes[depth], _BOTH
        seat, pairs = _seat_at(node), node["hands"][ELDER] * node["hands"][YOUNGER]
        is_open = size(path.hands[depth, ELDER, 0]) > 1 and pairs > 1
        if is_open and oracle.stakes.needs[ELDER]:  # Au cent, the game may be over.
            is_open = not _is_counted_out(oracle, path, depth, declared)
        if is_open:
            node["key"] = key = _key_of(path, depth, declared)
            is_open = scratch.settled[_slot(scratch, key)] != key
        if is_open:
            if not has_room(ledger, seat, node["hands"][seat], pairs):
                return depth
            node["sets"][ELDER], node["sets"][YOUNGER] = ledger.sizes[ELDER], ledger.sizes[YOUNGER]
            node["terms"], node["safe_cards"], node["safe_for_other"] = ledger.sizes[TERMS], 0, True
            opposing = _weigh(oracle, path, depth, _position(node, declared), scratch)
            _choose(breadth, path, depth, opposing, scratch, ledger)
        else:
            while True:  # Go back up, to a node that has a card waiting.
                depth -= 1
                if depth < 0:
                    return DONE
                node = path.nodes[depth]
                card, seat = lowest_card(node["waiting"]), _seat_at(node)
                node["waiting"] ^= card
                node["safe_cards"] |= card if (safe >> seat) & 1 else 0
                node["safe_for_other"] &= (safe >> (1 - seat)) & 1 == 1
                if node["waiting"]:
                    break
                safe = _close(path, depth, scratch, ledger)
        _descend(path, depth, ledger, counting_steals)
        depth += 1
    return depth
