"""Random deals exchanged by the blueprint, and what is measured on them."""

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import helper, kernel
from cardsolve.piquet._beliefs import Habits
from cardsolve.piquet._bits import PACK_MASK, Dice, Ints, dice_for, draw, size, split
from cardsolve.piquet._cards import HAND_SIZE
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._plans import SPLITS, Exchange, discard_by, from_talon, shuffled
from cardsolve.piquet._playout import Room, Scene, declare, new_room, play_out
from cardsolve.piquet._showdown import blanche_points
from cardsolve.piquet._stakes import SPAN, Stakes, stakes_at
from cardsolve.piquet._tablebase import tablebase
from cardsolve.piquet._view import ELDERS_SHARE

_FLOOR = 0.03  # The least odds of a suit's split, for opponents who discard otherwise.


@helper
def random_scene(exchange: Exchange, dice: Dice) -> Scene:
    """A deal after the exchange. Carte blanche is announced, and nothing is turned up."""
    first = draw(np.int64(PACK_MASK), np.int64(HAND_SIZE), dice)  # type: ignore[arg-type]
    second = draw(PACK_MASK ^ first, np.int64(HAND_SIZE), dice)  # type: ignore[arg-type]
    talon = shuffled(PACK_MASK ^ first ^ second, dice)
    thrown = discard_by(exchange, first, np.int64(0), dice)  # type: ignore[arg-type]
    his = discard_by(exchange, second, size(thrown), dice)
    drawn, his_draw = from_talon(talon, 0, size(thrown)), from_talon(talon, size(thrown), size(his))
    top = from_talon(talon, 0, ELDERS_SHARE)
    return Scene(
        (first ^ thrown | drawn, second ^ his | his_draw),
        (top & his_draw, 0),
        (PACK_MASK ^ first ^ top, PACK_MASK ^ second ^ his_draw),
        (size(thrown), size(his)),
        (blanche_points(first), blanche_points(second)),
    )


@kernel
def _count_splits(exchange: Exchange, deals: int, dice: Dice, counts: Ints) -> None:
    for _ in range(deals):
        scene = random_scene(exchange, dice)
        for seat in range(2):
            hand, unseen = scene.hands[seat], scene.unseen[1 - seat]
            if size(unseen & ~hand) == scene.took[seat]:  # The cards outside are his discards.
                by_chance = draw(unseen | hand, np.int64(HAND_SIZE), dice)  # type: ignore[arg-type]
                for suit in range(4):
                    counts[0, seat, split(hand, unseen & ~hand, suit)] += 1
                    counts[1, seat, split(by_chance, (unseen | hand) ^ by_chance, suit)] += 1


def split_counts(exchange: Exchange, deals: int, seeds: tuple[int, ...]) -> Ints:
    """How often each seat keeps and throws each split of a suit: by the blueprint, and at random."""
    counts = np.zeros((2, 2, SPLITS), np.int64)
    _count_splits(exchange, deals, dice_for(*seeds), counts)
    return counts


def keeping_from(counts: Ints) -> NDArray[np.float32]:
    """`Habits.keeping`."""
    return np.asarray(np.log(_FLOOR + (counts[0] + 1) / (counts[1] + 5)), np.float32)


@kernel
def _count_scores(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    deals: int,
    room: Room,
    dice: Dice,
    counts: Ints,
) -> None:
    for _ in range(deals):
        scene = random_scene(exchange, dice)
        declare(habits, scene.hands, np.int64(0), dice, room.claims)  # type: ignore[arg-type]
        counts[play_out(table, stakes, habits, scene, room, dice)] += 1


def score_counts(exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]) -> Ints:
    """How many deals end on each count for Elder and each for Younger, with hidden cards."""
    counts = np.zeros((SPAN, SPAN), np.int64)
    room, dice = new_room(), dice_for(*seeds)
    _count_scores(tablebase(), stakes_at(None), exchange, habits, deals, room, dice, counts)
    return counts
