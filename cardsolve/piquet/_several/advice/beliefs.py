"""Deals that fit all that one seat knows, drawn as often as they are likely."""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._core.errors import InputError
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._bits.bits import COURTS, PACK_MASK
from cardsolve.piquet._bits.random import new_rng
from cardsolve.piquet._rules.cards import BIT, PACK, mask_of, of_suit, without
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._several.advice.clues import ways_to_hold
from cardsolve.piquet._several.rules.form import FORMS, Form
from cardsolve.piquet._several.rules.tricks import tricks_of
from cardsolve.piquet._several.rules.view import View
from cardsolve.piquet._several.search.declaring import LEAST, MOST, Said
from cardsolve.piquet._several.search.drawing import (
    BOTTOM,
    PLACES,
    SINKING,
    THROWN,
    TOP,
    Evidence,
    draw_deals,
)

# From the seven up: how readily Normand's dealer is taken to throw a card of each rank.
_BY_DISCARD = np.array([1.0, 1.0, 0.9, 0.6, 0.45, 0.3, 0.12, 0.01])
_BATCH = 2048  # Draws in one call of the kernel.
_DRAWS_A_DEAL = 200  # The most that are made for each deal that is wanted, once one has fitted.
_MOST_DRAWS = 2_000_000  # If none of so many fits, the view is refused.


class Beliefs(NamedTuple):
    """A sample of the deals that fit a view.

    Attributes:
        deals: The cards of each place, in every deal that was drawn. No two are the same.
        chances: Each one's share of the sample.
        size: How many independent deals the sample is as good as.
    """

    deals: Ints
    chances: Floats
    size: float


def _no_fit(detail: str) -> InputError:
    return InputError(f"no hands fit this position: {detail}; check the calls and the cards")


def _sizes(form: Form, view: View) -> list[int]:
    """How many cards each place has. Until the dealer has drawn, others expect him to take two."""
    took = view.took
    if took is None:
        took = 0 if view.seat == form.dealer else form.talon_size
    sizes = [form.hand_size * (place < form.seats) for place in range(PLACES)]
    if form.talon_size:
        sizes[THROWN], sizes[TOP], sizes[BOTTOM] = took, int(took < 1), int(took < 2)
    return sizes


def _known_and_allowed(form: Form, view: View, sizes: list[int]) -> tuple[list[int], list[int]]:
    known, allowed = [0] * PLACES, [PACK_MASK] * PLACES
    known[view.seat] = mask_of(without(view.dealt + view.drawn, view.discards))
    known[THROWN] = mask_of(view.discards)
    for contest in view.shown:
        for seat, pick in enumerate(contest):
            known[seat] |= mask_of(sum(pick, ()))

    gone = 0
    for trick in tricks_of(form, view.played):
        suit = trick.cards[0][1]
        for card, seat in zip(trick.cards, trick.seats, strict=True):
            known[seat] |= 1 << BIT[card]
            gone |= 1 << BIT[card]
            if card[1] != suit:
                allowed[seat] &= ~mask_of(of_suit(PACK, suit)) | gone

    for seat, (announced, cards) in enumerate(zip(view.blanche, view.blanche_cards, strict=True)):
        if not announced or seat == view.seat:
            continue
        dealt = mask_of(cards) or ~COURTS
        if seat == form.dealer and sizes[THROWN]:  # He announced before he drew.
            allowed[THROWN] &= dealt
            for place in {*range(PLACES)} - {seat, THROWN}:
                allowed[place] &= ~mask_of(cards)
        else:
            known[seat] |= mask_of(cards)
            allowed[seat] &= dealt
    return known, allowed


def _by_courts(form: Form, view: View, took: int) -> Floats:
    weights = np.ones((form.seats, form.hand_size + 1))
    for seat, announced in enumerate(view.blanche):
        drew = took * (seat == form.dealer)
        if not announced and not drew:
            weights[seat, 0] = SINKING
        elif announced and not view.blanche_cards[seat]:
            # The ways to choose the cards that he drew, which must include every court card.
            weights[seat] = 0
            for courts in range(drew + 1):
                weights[seat, courts] = math.comb(form.hand_size - courts, drew - courts)
    return weights


def _cores(form: Form, clues: Ints, known: int, unknown: int) -> Ints:
    """Each set of unknown cards that would let a seat make all his calls."""
    cores, room = {0}, form.hand_size - known.bit_count()
    for kind, clue in zip(CLASSES, clues.tolist(), strict=True):
        ways = ways_to_hold(form, kind, clue[LEAST], clue[MOST]) & ~known
        if not (ways == 0).any():
            possible = ways[(ways & ~unknown) == 0].tolist()
            joined = {core | way for core in cores for way in possible}
            cores = {core for core in joined if core.bit_count() <= room}
    return np.array(sorted(cores), np.int64)


def evidence_in(view: View, said: Said) -> Evidence:
    """Where the cards may lie, by what a seat has seen and heard."""
    form = FORMS[view.form]
    sizes = _sizes(form, view)
    known, allowed = _known_and_allowed(form, view, sizes)
    unknown = PACK_MASK & ~int(np.bitwise_or.reduce(known))
    cores = []
    for seat, name in enumerate(form.seat_names):
        if known[seat] & ~allowed[seat] or known[seat].bit_count() > form.hand_size:
            raise _no_fit(f"{name} cannot have held all the cards that he has shown and played")
        cores.append(_cores(form, said.clues[seat], known[seat], unknown & allowed[seat]))
        if not len(cores[-1]):
            raise _no_fit(f"{name} cannot hold what he has called")

    lacking = [size - cards.bit_count() for size, cards in zip(sizes, known, strict=True)]
    order = sorted(  # The place with the fewest cards to spare comes first.
        (place for place in range(PLACES) if lacking[place]),
        key=lambda place: (unknown & allowed[place]).bit_count() - lacking[place],
    )
    return Evidence(
        known=np.array(known, np.int64),
        allowed=np.array(allowed, np.int64),
        sizes=np.array(sizes, np.int64),
        order=np.array(order, np.int64),
        cores=np.concatenate(cores),
        first_core=np.cumsum([0, *map(len, cores)], dtype=np.int64),
        by_courts=_by_courts(form, view, sizes[THROWN]),
        by_discard=_BY_DISCARD,
    )


def believed(view: View, said: Said, count: int, seed: int) -> Beliefs:
    """Draw weighted deals until they are as good as `count`, and choose so many among them."""
    evidence, rng = evidence_in(view, said), new_rng(seed)
    pool, pool_weights = [], []
    total = squares = size = 0.0
    for drawn in range(_BATCH, max(_MOST_DRAWS, count) + _BATCH, _BATCH):
        draws, weights = np.zeros((_BATCH, PLACES), np.int64), np.zeros(_BATCH)
        draw_deals(evidence, said, rng, draws, weights)
        pool.append(draws[weights > 0])
        pool_weights.append(weights[weights > 0])
        total, squares = total + weights.sum(), squares + (weights**2).sum()
        if total:
            size = total**2 / squares  # Kish's effective sample size.
            if size >= 2 * count or drawn >= _DRAWS_A_DEAL * count:
                break
    if not total:
        raise _no_fit("the other seats cannot all have called and played as they did")

    # Systematic resampling: evenly spaced marks along the weights, laid end to end.
    ends = np.cumsum(np.concatenate(pool_weights))
    chosen = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
    deals, repeats = np.unique(np.concatenate(pool)[chosen], axis=0, return_counts=True)
    return Beliefs(deals, repeats / count, min(count, size))


def whereabouts(view: View, beliefs: Beliefs) -> dict[int, dict[str, float]]:
    """For each other seat, the chance that he holds each card that is still out."""
    unseen = without(PACK, view.dealt, view.drawn, view.played)
    bits = np.array([BIT[card] for card in unseen], np.int64)
    chances = {}
    for seat in range(FORMS[view.form].seats):
        if seat != view.seat:
            held = (beliefs.deals[:, seat, None] >> bits) & 1
            by_card = (held * beliefs.chances[:, None]).sum(axis=0).round(9)
            chances[seat] = dict(zip(unseen, by_card.tolist(), strict=True))
    return chances
