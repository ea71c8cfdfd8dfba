"""What one seat can infer of the hidden hands, and a sample of the deals that fit it."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core.errors import InputError
from cardsolve.piquet._masks import COURTS, PACK_MASK, PER_CARD, declaration_of, new_rng
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.counts import BLANCHE_POINTS
from cardsolve.piquet._rules.declarations import CLASSES, GOOD, POINT, Call, Pick, combinations_in
from cardsolve.piquet._rules.forms import FORMS, Form
from cardsolve.piquet._rules.pack import BIT, PACK, mask_of, of_suit, without
from cardsolve.piquet._rules.several import View
from cardsolve.piquet._rules.tricks import tricks_of
from cardsolve.piquet.several._sampling import (
    BOTTOM,
    LEAST,
    MOST,
    PLACES,
    SINKING,
    THROWN,
    TOP,
    UNSAID,
    Constraint,
    Heard,
    Knowledge,
    draw_deals,
)


def constraint_of(kind: str, pick: Pick) -> Constraint:
    """The constraint that only a known pick meets."""
    return Constraint.of(declaration_of(CLASSES.index(kind), pick))


@functools.cache
def _combinations(form: Form, kind: str) -> Ints:
    """Each combination that can be called, as the fields of a `Declaration`, weakest first."""
    picks = ((cards,) for cards in combinations_in(kind, PACK))
    callable_picks = (pick for pick in picks if contest.has_the_pips(form, kind, pick))
    return np.array(sorted(declaration_of(CLASSES.index(kind), pick) for pick in callable_picks))


def _between(form: Form, kind: str, least: int, most: int) -> Ints:
    every = _combinations(form, kind)
    start, end = np.searchsorted(every[:, 0], (least, most + 1))
    return every[start:end]


def ways_to_hold(form: Form, kind: str, least: int, most: int) -> Ints:
    """The masks of which a hand needs one, to declare with a strength between two bounds."""
    return _between(form, kind, least, most)[:, 2] if least else np.zeros(1, np.int64)


def _strength(call: Call) -> int:
    return call.size * PER_CARD + (call.height or 0)


def _bounds_from_calls(form: Form, kind: str, calls: Sequence[Call], seat: int) -> tuple[int, int]:
    """The least and the most that a seat's strength can be, by the calls alone."""
    call, to_beat = calls[seat], contest.call_to_beat(form, seat, calls)
    if call.height is not None:
        return _strength(call), _strength(call)
    if call.size:
        # His pips would have been told, had they been the best that an equal point ran into.
        # But a point that has lost on pips is out of the contest, and nobody answers it.
        later = [other for other in range(seat + 1, len(calls)) if form.opposed(seat, other)]
        as_long = [other for other in later if calls[other].size == call.size]
        answered = [seat] if call.answer == GOOD else as_long
        bests = (contest.call_to_beat(form, each, calls) for each in answered)
        told = [
            _strength(best) for best in bests if best and best.size == call.size and best.height
        ]
        return _strength(call), min(told, default=_strength(call) + PER_CARD) - 1
    if to_beat is None:
        return 0, 0
    if kind == POINT:
        return 0, to_beat.size * PER_CARD - 1
    if max(map(_strength, calls[:seat])) > _strength(to_beat):
        return 0, 0  # His partner's call stands, so he would have called anything that he had.
    return 0, _strength(to_beat) - 1


def _constraint(view: View, seat: int, kind: str) -> Constraint:
    """What a view says of one seat's declaration in one class."""
    form, at = FORMS[view.form], CLASSES.index(kind)
    calls, shown = view.calls[at], view.shown[at]
    if seat >= len(calls):
        return Constraint()
    if seat == view.seat:
        return constraint_of(kind, view.picks[at])
    least, most = _bounds_from_calls(form, kind, calls, seat)
    if shown:
        strengths = [constraint_of(kind, pick).least for pick in shown]
        scorers = [each for each, pick in enumerate(contest.scored(form, kind, shown)) if pick]
        side_scores = bool(scorers) and not form.opposed(seat, scorers[0])
        if seat in scorers or (side_scores and kind != POINT):
            return constraint_of(kind, shown[seat])
        if shown[seat]:
            least = most = strengths[seat]
        elif side_scores and scorers[0] < seat:  # Of two equal partners, only the first shows.
            most = min(most, max(strengths))
        else:
            most = min(most, max(strengths) - 1)
    weakest = _between(form, kind, least, most)[:1].tolist() if least else []
    if not weakest:
        return Constraint(least, max(0, most))
    strength, points, _ = weakest[0]
    return Constraint(strength, most, points)


def heard_in(view: View) -> Heard:
    """All that a seat knows of the declarations."""
    form = FORMS[view.form]
    constraints = [
        [_constraint(view, seat, kind) for kind in CLASSES] for seat in range(form.seats)
    ]
    blanche = np.full(form.seats, UNSAID, np.int64)
    blanche[: len(view.blanche)] = [BLANCHE_POINTS if said else 0 for said in view.blanche]
    return Heard(np.array(constraints, np.int64), blanche, form.least_pips)


# Where the cards may lie.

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
    sizes = [form.hand_size if place < form.seats else 0 for place in range(PLACES)]
    if form.talon_size:
        sizes[THROWN] = took
        for undrawn in (TOP, BOTTOM)[took:]:
            sizes[undrawn] = 1
    return sizes


def _known_and_allowed(form: Form, view: View, sizes: list[int]) -> tuple[list[int], list[int]]:
    """By place, the cards that are surely there, and those that may be."""
    known, allowed = [0] * PLACES, [PACK_MASK] * PLACES
    known[view.seat] = mask_of(without(view.dealt + view.drawn, view.discards))
    known[THROWN] = mask_of(view.discards)
    for picks in view.shown:
        for seat, pick in enumerate(picks):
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
    """By seat and number of court cards, the likelihood of what he said of carte blanche."""
    weights = np.ones((form.seats, form.hand_size + 1))
    for seat, announced in enumerate(view.blanche):
        drew = took if seat == form.dealer else 0
        if not announced and not drew:
            weights[seat, 0] = SINKING
        elif announced and not view.blanche_cards[seat]:
            # The ways to choose the cards that he drew, which must include every court card.
            weights[seat] = 0
            for courts in range(drew + 1):
                weights[seat, courts] = math.comb(form.hand_size - courts, drew - courts)
    return weights


def _cores(form: Form, constraints: Ints, known: int, unknown: int) -> Ints:
    """Each set of unknown cards that would let a seat make all his calls."""
    cores, room = {0}, form.hand_size - known.bit_count()
    for kind, constraint in zip(CLASSES, constraints.tolist(), strict=True):
        ways = ways_to_hold(form, kind, constraint[LEAST], constraint[MOST]) & ~known
        if not (ways == 0).any():
            possible = ways[(ways & ~unknown) == 0].tolist()
            joined = {core | way for core in cores for way in possible}
            cores = {core for core in joined if core.bit_count() <= room}
    return np.array(sorted(cores), np.int64)


def knowledge_in(view: View, heard: Heard) -> Knowledge:
    """Where the cards may lie, by what a seat has seen and heard."""
    form = FORMS[view.form]
    sizes = _sizes(form, view)
    known, allowed = _known_and_allowed(form, view, sizes)
    unknown = PACK_MASK & ~int(np.bitwise_or.reduce(known))
    cores = []
    for seat, name in enumerate(form.seat_names):
        if known[seat] & ~allowed[seat] or known[seat].bit_count() > form.hand_size:
            raise _no_fit(f"{name} cannot have held all the cards that he has shown and played")
        cores.append(_cores(form, heard.constraints[seat], known[seat], unknown & allowed[seat]))
        if not len(cores[-1]):
            raise _no_fit(f"{name} cannot hold what he has called")

    lacking = [size - cards.bit_count() for size, cards in zip(sizes, known, strict=True)]
    order = sorted(  # The place with the fewest cards to spare comes first.
        (place for place in range(PLACES) if lacking[place]),
        key=lambda place: (unknown & allowed[place]).bit_count() - lacking[place],
    )
    return Knowledge(
        known=np.array(known, np.int64),
        allowed=np.array(allowed, np.int64),
        sizes=np.array(sizes, np.int64),
        order=np.array(order, np.int64),
        cores=np.concatenate(cores),
        first_core=np.cumsum([0, *map(len, cores)], dtype=np.int64),
        by_courts=_by_courts(form, view, sizes[THROWN]),
        by_discard=_BY_DISCARD,
    )


def sample_deals(view: View, heard: Heard, count: int, seed: int) -> Beliefs:
    """Draw weighted deals until they are as good as `count`, and resample so many of them."""
    knowledge, rng = knowledge_in(view, heard), new_rng(seed)
    pool, pool_weights = [], []
    total = squares = size = 0.0
    for drawn in range(_BATCH, max(_MOST_DRAWS, count) + _BATCH, _BATCH):
        draws, weights = np.zeros((_BATCH, PLACES), np.int64), np.zeros(_BATCH)
        draw_deals(knowledge, heard, rng, draws, weights)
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


def holding_chances(view: View, beliefs: Beliefs) -> dict[int, dict[str, float]]:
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
