"""What stands for a state in one solve: the whole game where that is small, and else a search."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._hidden.choices import EVERY_CARD, Oracle
from cardsolve.piquet._hidden.effort import Care, Effort
from cardsolve.piquet._hidden.game import NO_LIMITS, Game, Limits, Spot, TooLargeError, game_of
from cardsolve.piquet._hidden.ranges import State, by_seat
from cardsolve.piquet._hidden.sample import Sample, pooled, thinned, whole
from cardsolve.piquet._hidden.touching import (
    disguise,
    groups_of,
    levelled,
    stand_ins_of,
    union,
)
from cardsolve.piquet._model.inference import holding_each
from cardsolve.piquet._open.search import new_memo
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import ELDER, YOUNGER


class Model(NamedTuple):
    """A game, and how real hands and cards map to it.

    Attributes:
        state: What it stands for.
        game: What is solved.
        samples: By seat, the hands that are in it.
        stand_ins: By a card's bit, that of the touching card which is played for it in the game.
        favour: By a card's bit: cards with one stand-in are played in proportion to this.
        exact: Whether the game has every hand and every card.
        care: How it is to be solved and used.
    """

    state: State
    game: Game
    samples: tuple[Sample, Sample]
    stand_ins: Ints
    favour: Floats
    exact: bool
    care: Care


def _oracle(stakes: Stakes) -> Oracle:
    return Oracle(tablebase(), stakes, new_memo())


def _showing(state: State, seat: int) -> Ints:
    return state.showing if seat == YOUNGER else np.zeros_like(state.ranges[ELDER].masks)


def _spot(state: State, samples: tuple[Sample, Sample]) -> Spot:
    elder, younger = samples
    return Spot(
        state.positions, younger.showing, state.led, (elder.range.hands, younger.range.hands)
    )


def _mask_of(bits: Ints) -> int:
    return union(1 << bits)


def exact_model(state: State, stakes: Stakes, limits: Limits, care: Care) -> Model:
    """The whole game from a state, or TooLargeError.

    It does not keep a search's promises, whose errors would cost more than they save.
    """
    state = state.without_promises() if state.searched else state
    spot = state.spot
    hands, others = spot.ranges[spot.seat].masks, spot.ranges[1 - spot.seat].masks
    stand_ins, holders = stand_ins_of(hands, union(others)), holding_each(hands).sum(axis=0)
    game = game_of(_oracle(stakes), spot, spot, _mask_of(stand_ins), EVERY_CARD, limits)
    elder, younger = (whole(state.ranges[seat], _showing(state, seat)) for seat in (ELDER, YOUNGER))
    # A card shares its stand-in's turn only if the very same hands hold both.
    favour = 1.0 * (holders == holders[stand_ins])
    return Model(state, game, (elder, younger), stand_ins, favour, True, care)


def searched_model(state: State, effort: Effort, keep: int | None = None) -> Model:
    """A game with some of the hands and some of the lines, in which touching cards are alike.

    `keep` is the place of a hand in the mover's range that must be in it.
    """
    seat, size, led = state.spot.seat, state.spot.cards, state.led
    cards = [union(each.masks) for each in state.ranges]

    def pool(side: int) -> Sample:
        masks = state.ranges[side].masks
        alike = levelled(masks & ~led, cards[1 - side]) | (masks & led)
        return pooled(state.ranges[side], _showing(state, side), alike)

    own, other = pool(seat), pool(1 - seat)
    most = effort.most_hands(size, len(own.showing), len(other.showing))
    own = thinned(own, most, keep)
    samples = by_seat(seat, own, thinned(other, most))
    wider = by_seat(seat, own, thinned(other, max(most, effort.most_valued(size))))

    stand_ins, care = np.arange(32), effort.care(exact=False)
    for group in groups_of(cards[seat], cards[1 - seat]):
        stand_ins[group] = group[0]
    game = game_of(
        _oracle(effort.stakes),
        _spot(state, samples),
        _spot(state, wider),
        _mask_of(stand_ins),
        effort.breadth(size),
        NO_LIMITS,  # Its hands and its breadth bound it.
        care.surcharge,
    )
    favour = disguise(*state.ranges[seat].hands)
    return Model(state, game, samples, stand_ins, favour, False, care)


def model_of(state: State, effort: Effort) -> Model:
    """The exact model if the effort allows it, and else a search."""
    pairs = math.prod(len(each.masks) for each in state.ranges)
    if limits := effort.exact_limits(state.spot.cards, pairs):
        with contextlib.suppress(TooLargeError):
            return exact_model(state, effort.stakes, limits, effort.care(exact=True))
    return searched_model(state, effort)
