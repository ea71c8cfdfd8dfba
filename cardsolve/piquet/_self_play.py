"""Random deals exchanged by the blueprint, and what is measured on them."""

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.jit import helper, kernel
from cardsolve.piquet._beliefs import Habits
from cardsolve.piquet._bits import PACK_MASK, Dice, Ints, dice_for, draw, size, uniform
from cardsolve.piquet._cards import HAND_SIZE
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._plans import (
    TERMS_IN_A_HAND,
    Exchange,
    discard_by,
    terms_of,
)
from cardsolve.piquet._playout import Room, Scene, declare, new_room, play_out
from cardsolve.piquet._showdown import blanche_points
from cardsolve.piquet._stakes import SPAN, Stakes, stakes_at
from cardsolve.piquet._tablebase import tablebase
from cardsolve.piquet._talon import from_talon, random_deal
from cardsolve.piquet._view import ELDERS_SHARE

_RIVALS = 16
_AT_RANDOM = 0.03  # The share of discards made at random, to allow for other opponents.


@helper
def random_scene(exchange: Exchange, dice: Dice) -> Scene:
    """A deal after the exchange. Carte blanche is announced, and nothing is turned up."""
    first, second, talon = random_deal(dice)
    thrown = discard_by(exchange, first, 0, dice)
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
def _list_rivals(exchange: Exchange, seat: int, dice: Dice, rows: NDArray[np.int16]) -> None:
    row = 0
    while row < len(rows):
        scene = random_scene(exchange, dice)
        hand = scene.hands[seat]
        cards = scene.unseen[1 - seat] | hand
        if size(cards ^ hand) == scene.took[seat]:  # The cards outside it are his discards.
            for at in range(_RIVALS):
                if at or uniform(dice) < _AT_RANDOM:
                    hand = draw(cards, HAND_SIZE, dice)
                for column, term in enumerate(terms_of(hand, cards ^ hand)):
                    rows[row, at, column] = term
            row += 1


def kept_hands(
    exchange: Exchange, seat: int, deals: int, seeds: tuple[int, ...]
) -> NDArray[np.int16]:
    """By deal, the terms of a seat's final hand, then of others that his opponent may imagine."""
    rows = np.zeros((deals, _RIVALS, TERMS_IN_A_HAND), np.int16)
    _list_rivals(exchange, seat, dice_for(*seeds), rows)
    return rows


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
        declare(habits, scene, 0, dice, room.claims)
        counts[play_out(table, stakes, habits, scene, room, dice)] += 1


def score_counts(exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]) -> Ints:
    """How many deals end on each count for Elder and each for Younger, with hidden cards."""
    counts = np.zeros((SPAN, SPAN), np.int64)
    room, dice = new_room(), dice_for(*seeds)
    _count_scores(tablebase(), stakes_at(None), exchange, habits, deals, room, dice, counts)
    return counts
