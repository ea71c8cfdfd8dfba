"""Random deals exchanged by the blueprint, and what is measured on them."""

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import helper, kernel
from cardsolve.piquet._bits.bits import PACK_MASK, size
from cardsolve.piquet._bits.claims import blanche_points
from cardsolve.piquet._bits.random import Rng, draw_cards, new_rng, uniform
from cardsolve.piquet._bits.talon import from_talon, random_deal
from cardsolve.piquet._model.abstraction import TERMS_IN_A_HAND, Exchange, Habits
from cardsolve.piquet._model.declaring import Scene, declare
from cardsolve.piquet._model.plans import discard_by, terms_of
from cardsolve.piquet._model.playout import Workspace, new_workspace, play_out
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.stakes import COUNTS, Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import HAND_SIZE
from cardsolve.piquet._rules.rules import ELDERS_SHARE

_RIVALS = 16
_AT_RANDOM = 0.03  # The share of discards made at random, to allow for other opponents.


@helper
def random_scene(exchange: Exchange, rng: Rng) -> Scene:
    """A deal after the exchange. Carte blanche is announced, and nothing is turned up."""
    first, second, talon = random_deal(rng)
    thrown = discard_by(exchange, first, 0, rng)
    his = discard_by(exchange, second, size(thrown), rng)
    drawn, his_draw = from_talon(talon, 0, size(thrown)), from_talon(talon, size(thrown), size(his))
    top = from_talon(talon, 0, ELDERS_SHARE)
    return Scene(
        ((first ^ thrown) | drawn, (second ^ his) | his_draw),
        (top & his_draw, 0),
        (PACK_MASK ^ first ^ top, PACK_MASK ^ second ^ his_draw),
        (size(thrown), size(his)),
        (blanche_points(first), blanche_points(second)),
    )


@kernel
def _list_rivals(exchange: Exchange, seat: int, rng: Rng, rows: NDArray[np.int16]) -> None:
    row = 0
    while row < len(rows):
        scene = random_scene(exchange, rng)
        hand = scene.hands[seat]
        cards = scene.unseen[1 - seat] | hand
        if size(cards ^ hand) == scene.took[seat]:  # The cards outside it are his discards.
            for at in range(_RIVALS):
                if at or uniform(rng) < _AT_RANDOM:
                    hand = draw_cards(cards, HAND_SIZE, rng)
                for column, term in enumerate(terms_of(hand, cards ^ hand)):
                    rows[row, at, column] = term
            row += 1


def kept_hands(
    exchange: Exchange, seat: int, deals: int, seeds: tuple[int, ...]
) -> NDArray[np.int16]:
    """By deal, the terms of a seat's final hand, then of others that his opponent may imagine."""
    rows = np.zeros((deals, _RIVALS, TERMS_IN_A_HAND), np.int16)
    _list_rivals(exchange, seat, new_rng(*seeds), rows)
    return rows


@kernel
def _count_scores(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    deals: int,
    workspace: Workspace,
    rng: Rng,
    counts: Ints,
) -> None:
    for _ in range(deals):
        scene = random_scene(exchange, rng)
        declare(habits, scene, 0, rng, workspace.claims)
        counts[play_out(table, stakes, habits, scene, workspace, rng)] += 1


def score_counts(exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]) -> Ints:
    """How many deals end on each count for Elder and each for Younger, with hidden cards."""
    counts = np.zeros((COUNTS, COUNTS), np.int64)
    workspace, rng = new_workspace(), new_rng(*seeds)
    _count_scores(tablebase(), point_stakes(), exchange, habits, deals, workspace, rng, counts)
    return counts
