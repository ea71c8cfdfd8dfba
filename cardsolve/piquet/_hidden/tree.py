"""Grow the public tree of the play, depth first, and write it in sequence form.

A node is a line of cards, with the hands of both seats that may follow it. The payoff of a deal is
its open-hand value, less what each card loses beside the best card for that very pair of hands. So
only a card that loses needs an entry in the payoff matrix, and only a hand that has a choice needs
an information set.

Nothing is written below a node from which each seat can play dominant cards to the end, whatever
the other holds: hidden cards do not matter there. That leaves little but the real guesses.

Every line is followed until both hands are known or the last trick is reached. A search saves work
by following fewer cards, and never by stopping short, so nobody escapes a guess by putting it off.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import inlined, kernel
from cardsolve.piquet._hidden.pruning import (
    Breadth,
    CardLosses,
    Oracle,
    default_card,
    fill_open_values,
    least_losing,
    nearly_best,
    place_of,
    plausibility_of,
    to_losses,
    with_other_guesses,
)
from cardsolve.piquet._hidden.touching import representatives_within
from cardsolve.piquet._masks import bottom_bit, legal, lowest_card, scrambled, size
from cardsolve.piquet._open.position import NOBODY, OpenPosition, after_trick, first_out, with_hands
from cardsolve.piquet._open.stakes import LAST_DEAL
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, YOUNGER

INFO_SET = np.dtype([(name, np.uint32) for name in ("parent", "first", "default")])
# An entry of the payoff matrix: a sequence of each seat's, and what Elder gains if both are played.
PAYOFF = np.dtype([("sequences", np.uint32, 2), ("gain", np.float32)])
PAYOFFS, WORK = 2, 3  # Places in `sizes`, after the seats'.


class GameBuffer(NamedTuple):
    """The subgame as far as it is written. Kernels cannot allocate, so it has room to spare.

    Attributes:
        sets: By seat, its information sets. The one after the last has the next free sequence.
        shares: By seat and sequence, a rough guess at how often its card is played.
        payoffs: The entries of the payoff matrix.
        sizes: How many sets each seat has, then the payoffs, and the open-hand values looked up.
    """

    sets: NDArray[Any]
    shares: NDArray[np.float32]
    payoffs: NDArray[Any]
    sizes: Ints


def new_buffer(room: int, hands: list[int]) -> GameBuffer:
    """An empty buffer for so many payoffs and sequences, of which each seat's hands come first."""
    sets, shares = np.empty((2, room), INFO_SET), np.empty((2, room), np.float32)
    sets["first"][:, 0] = hands
    return GameBuffer(sets, shares, np.empty(room, PAYOFF), np.zeros(4, np.int64))


def enlarged(buffer: GameBuffer, room: int) -> GameBuffer:
    """A copy with more room."""
    larger, before = new_buffer(room, [0, 0]), len(buffer.payoffs)
    larger.sets[:, :before], larger.shares[:, :before] = buffer.sets, buffer.shares
    larger.payoffs[:before], larger.sizes[:] = buffer.payoffs, buffer.sizes
    return larger


@inlined
def has_room(buffer: GameBuffer, seat: int, hands: int, pairs: int) -> bool:
    """Whether all that one node may write will fit, with so many hands of the mover's."""
    sequences = buffer.sets[seat, buffer.sizes[seat]]["first"] + HAND_SIZE * hands
    payoffs = buffer.sizes[PAYOFFS] + HAND_SIZE * pairs
    return bool(sequences < buffer.shares.shape[1] and payoffs < len(buffer.payoffs))


@inlined
def _write_info_set(
    buffer: GameBuffer, seat: int, parent: int, chosen: int, hand: CardLosses
) -> int:
    """Write one hand's choice among some cards, and return its first sequence."""
    sets, number = buffer.sets[seat], buffer.sizes[seat]
    first: Any = np.int64(sets[number]["first"])
    sets[number]["parent"], sets[number]["default"] = parent, first + place_of(hand.default, chosen)
    sets[number + 1]["first"] = first + size(chosen)
    buffer.sizes[seat] += 1
    sequence, total = first, 0.0
    while chosen:
        buffer.shares[seat, sequence] = share = plausibility_of(lowest_card(chosen), hand)
        chosen, sequence, total = chosen & (chosen - 1), sequence + 1, total + share
    for each in range(first, sequence):
        buffer.shares[seat, each] /= total
    return int(first)


@inlined
def _write_payoffs(
    buffer: GameBuffer, seat: int, sequence: int, sequences: Ints, card: int, hand: CardLosses
) -> None:
    """Write what a card, at the end of a sequence, loses against each of the opposing ones."""
    start = place_of(card, hand.cards) * len(sequences)
    for column in range(len(sequences)):
        loss = hand.losses[start + column]
        if loss > 0:
            entry = buffer.payoffs[buffer.sizes[PAYOFFS]]
            entry["sequences"][seat], entry["sequences"][1 - seat] = sequence, sequences[column]
            entry["gain"] = -loss if seat == ELDER else loss
            buffer.sizes[PAYOFFS] += 1


DONE = -1  # What `grow` may return in place of a depth.
_BOTH = 0b11  # A bit for each seat.

NODE = np.dtype(
    [
        *((name, np.int64) for name in ("leader", "won", "lead_changes", "pique", "led")),
        ("hands", np.int64, 2),  # How many each seat has.
        ("lines", np.float64),  # What is left of the breadth.
        ("waiting", np.int64),  # The cards that are still to be followed, the lowest first.
        ("safe_cards", np.int64),  # Those after which the mover need never lose.
        ("safe_for_other", np.bool_),  # Whether that holds for the other after all of them.
        ("sets", np.int64, 2),  # How much had been written before this node.
        ("payoffs", np.int64),
        ("key", np.uint64),
    ],
    align=True,
)
# What one of the mover's hands may do. The cards that it follows have sequences from `first` on.
TURN = np.dtype([(name, np.int64) for name in ("cards", "best", "dominant", "first")])


class Path(NamedTuple):
    """The nodes from the root to the one being grown, by depth. Hands include this trick's lead."""

    nodes: NDArray[Any]
    hands: Ints  # By depth, seat and hand.
    sequences: Ints
    reach: Floats  # A first guess at the chance of that hand and its cards so far.
    turns: NDArray[Any]  # By depth and hand.


class Scratch(NamedTuple):
    """Working memory."""

    losses: NDArray[np.float32]  # By the mover's hand; within that, by card and opposing hand.
    means: Floats  # By the mover's hand and card.
    popularity: Floats  # By card.
    representatives: Ints
    settled: NDArray[np.uint64]  # A transposition table of nodes where hidden cards do not matter.


def new_path(most: int) -> Path:
    """A path with room for so many hands in each seat."""
    depths = 2 * HAND_SIZE
    hands, sequences = np.empty((2, depths, 2, most), np.int64)
    turns = np.empty((depths, most), TURN)
    return Path(np.zeros(depths, NODE), hands, sequences, np.empty(hands.shape), turns)


def new_scratch(hands: int, pairs: int) -> Scratch:
    """Working memory for so many hands of one seat, and so many pairs."""
    losses = np.empty(pairs * HAND_SIZE, np.float32)
    settled = np.zeros(1 << min((pairs * 64).bit_length(), 20), np.uint64)
    return Scratch(losses, np.empty((hands, 32)), np.empty(32), np.empty(32, np.int64), settled)


def start_at(path: Path, at: OpenPosition, led: int, lines: float) -> None:
    """Make a position the first node of a path."""
    node = path.nodes[0]
    node["leader"], node["won"], node["lead_changes"] = at.leader, at.won, at.lead_changes
    node["pique"], node["led"], node["lines"] = at.pique, led, lines


def set_range(path: Path, seat: int, hands: Ints, sequences: Ints, reach: Floats) -> None:
    """Give a seat its hands at the first node of a path."""
    path.nodes[0]["hands"][seat] = count = len(hands)
    path.hands[0, seat, :count], path.sequences[0, seat, :count] = hands, sequences
    path.reach[0, seat, :count] = reach


@inlined
def _position(node: Any, declared: tuple[int, int]) -> OpenPosition:
    """A node's position, with both hands left empty."""
    leader, won, changes, pique = node["leader"], node["won"], node["lead_changes"], node["pique"]
    return OpenPosition(0, 0, leader, won, changes, pique, declared[0], declared[1])


@inlined
def _seat_at(node: Any) -> int:
    return int(node["leader"] ^ (node["led"] != 0))


@inlined
def _is_counted_out(oracle: Oracle, path: Path, depth: int, declared: tuple[int, int]) -> bool:
    """Whether a game au cent has ended at a node."""
    elder = path.hands[depth, ELDER, 0]  # Any of his hands tells how many tricks are gone.
    at = with_hands(_position(path.nodes[depth], declared), elder, 0)
    return first_out(oracle.stakes, at) != NOBODY


@inlined
def _key_of(path: Path, depth: int, declared: tuple[int, int]) -> np.uint64:
    """A hash of a node's position and hands, whatever the order of the cards that led to it."""
    node = path.nodes[depth]
    key = node["led"]
    for byte in node["leader"] + 2 * node["won"] + 32 * node["lead_changes"], node["pique"] + 1:
        key = key * 512 + byte
    hashed = scrambled(scrambled(np.uint64(key)) + np.uint64(declared[0] * 256 + declared[1]))
    for seat in range(2):
        for number in range(node["hands"][seat]):
            hashed += scrambled(np.uint64(2 * path.hands[depth, seat, number] + seat))
    return hashed


@inlined
def _slot(scratch: Scratch, key: np.uint64) -> np.uint64:
    return key & np.uint64(len(scratch.settled) - 1)


@inlined
def _find_losses(oracle: Oracle, path: Path, depth: int, at: OpenPosition, scratch: Scratch) -> int:
    """Find what each card of each hand loses. Return every card that the opponent may hold."""
    node = path.nodes[depth]
    led, seat = node["led"], _seat_at(node)
    hands = path.hands[depth, seat, : node["hands"][seat]]
    others = path.hands[depth, 1 - seat, : node["hands"][1 - seat]]
    reach = path.reach[depth, 1 - seat, : len(others)]
    opposing = 0
    for column in range(len(others)):
        opposing |= others[column]
    distinct = representatives_within(hands, opposing, scratch.representatives)

    scratch.popularity[:] = 0
    for number in range(len(hands)):
        turn = path.turns[depth, number]
        cards = legal(hands[number], led) & distinct
        turn["cards"] = turn["best"] = turn["dominant"] = best = cards
        if size(cards) > 1:
            losses = scratch.losses[number * HAND_SIZE * len(others) :]
            means = scratch.means[number]
            fill_open_values(oracle, at, led, hands[number], cards, others, losses)
            turn["dominant"] = to_losses(losses, cards, reach, means)
            turn["best"] = best = least_losing(cards, means)
        while best:
            scratch.popularity[bottom_bit(best)] += path.reach[depth, seat, number]
            best &= best - 1
    return opposing


@inlined
def _choose(
    breadth: Breadth, path: Path, depth: int, opposing: int, scratch: Scratch, buffer: GameBuffer
) -> None:
    """Settle which cards each hand follows, and write down its choice and what it loses."""
    node = path.nodes[depth]
    led, seat = node["led"], _seat_at(node)
    others, popularity = node["hands"][1 - seat], scratch.popularity
    reach = path.reach[depth, 1 - seat, :others]
    sequences = path.sequences[depth, 1 - seat, :others]
    is_last_choice = led != 0 and size(path.hands[depth, seat, 0]) == 2
    node["waiting"], widest = 0, 1
    for number in range(node["hands"][seat]):
        turn, sequence = path.turns[depth, number], path.sequences[depth, seat, number]
        chosen, dominant = turn["cards"], turn["dominant"]
        if size(chosen) > 1:
            buffer.sizes[WORK] += size(chosen) * others
            default = default_card(turn["best"], led, opposing, popularity)
            losses = scratch.losses[number * HAND_SIZE * others :]
            hand = CardLosses(chosen, default, losses, scratch.means[number], reach, breadth.point)

            # If nobody chooses again, no card can be better than one that never loses.
            most = 1.0 if is_last_choice and default & dominant else node["lines"]
            chosen = nearly_best(hand, most, breadth.margin, led, opposing, popularity)
            widest = max(widest, size(chosen))
            if not chosen & dominant:
                least_gain = breadth.guess / path.reach[depth, seat, number]
                chosen = with_other_guesses(chosen, hand, least_gain)

            if chosen != default:
                sequence = _write_info_set(buffer, seat, sequence, chosen, hand)
            losing = chosen & ~dominant
            while losing:
                card = lowest_card(losing)
                losing ^= card
                own = sequence + place_of(card, chosen)
                _write_payoffs(buffer, seat, own, sequences, card, hand)
        turn["cards"], turn["first"] = chosen, sequence
        node["waiting"] |= chosen
    node["lines"] /= widest


@inlined
def _descend(path: Path, depth: int, buffer: GameBuffer, counting_changes: bool) -> None:
    """Set out the child of a node, for the lowest card that is waiting."""
    node, child = path.nodes[depth], path.nodes[depth + 1]
    card, led, seat = lowest_card(node["waiting"]), node["led"], _seat_at(node)
    at = _position(node, (0, 0))
    at = after_trick(at, led, card) if led else at
    child["leader"], child["won"], child["pique"] = at.leader, at.won, at.pique
    child["lead_changes"] = at.lead_changes if counting_changes else node["lead_changes"]
    child["led"], child["lines"] = 0 if led else card, node["lines"]

    gone = led | card if led else 0
    for side in range(2):
        kept = 0
        for number in range(node["hands"][side]):
            sequence, reach = path.sequences[depth, side, number], path.reach[depth, side, number]
            if side == seat:
                cards = path.turns[depth, number]["cards"]
                if not cards & card:
                    continue
                sequence = path.turns[depth, number]["first"] + place_of(card, cards)
                reach *= 1.0 if cards == card else buffer.shares[seat, sequence]
            path.hands[depth + 1, side, kept] = path.hands[depth, side, number] & ~gone
            path.sequences[depth + 1, side, kept] = sequence
            path.reach[depth + 1, side, kept] = reach
            kept += 1
        child["hands"][side] = kept


@inlined
def _close(path: Path, depth: int, scratch: Scratch, buffer: GameBuffer) -> int:
    """Return a bit for each seat that need never lose below a node. If both, erase its subtree."""
    node = path.nodes[depth]
    seat, safe_for_mover = _seat_at(node), True
    for number in range(node["hands"][seat]):
        turn = path.turns[depth, number]
        safe_for_mover &= (turn["cards"] & turn["dominant"] & node["safe_cards"]) != 0
    safe = (int(safe_for_mover) << seat) | (int(node["safe_for_other"]) << (1 - seat))
    if safe == _BOTH:
        buffer.sizes[ELDER], buffer.sizes[YOUNGER] = node["sets"][ELDER], node["sets"][YOUNGER]
        buffer.sizes[PAYOFFS] = node["payoffs"]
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
    buffer: GameBuffer,
    until: int,
) -> int:
    """Grow the tree from the node of the path at `depth`, which is not yet expanded.

    Return DONE, or else the depth from which to go on: the buffer may be full, or the work have
    reached `until`.
    """
    # Before the last deal the lead changes are only estimated, so values depend on tricks alone.
    counting_changes = oracle.stakes.kind == LAST_DEAL
    while buffer.sizes[WORK] < until:
        node, safe = path.nodes[depth], _BOTH
        seat, pairs = _seat_at(node), node["hands"][ELDER] * node["hands"][YOUNGER]
        is_open = size(path.hands[depth, ELDER, 0]) > 1 and pairs > 1
        if is_open and oracle.stakes.needs[ELDER]:  # Au cent, the game may be over.
            is_open = not _is_counted_out(oracle, path, depth, declared)
        if is_open:
            node["key"] = key = _key_of(path, depth, declared)
            is_open = scratch.settled[_slot(scratch, key)] != key
        if is_open:
            if not has_room(buffer, seat, node["hands"][seat], pairs):
                return depth
            node["sets"][ELDER], node["sets"][YOUNGER] = buffer.sizes[ELDER], buffer.sizes[YOUNGER]
            node["payoffs"] = buffer.sizes[PAYOFFS]
            node["safe_cards"] = 0
            node["safe_for_other"] = True
            opposing = _find_losses(oracle, path, depth, _position(node, declared), scratch)
            _choose(breadth, path, depth, opposing, scratch, buffer)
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
                safe = _close(path, depth, scratch, buffer)
        _descend(path, depth, buffer, counting_changes)
        depth += 1
    return depth
