"""Draw a whole deal that looks to one seat just as his own does, as OpenSpiel's ISMCTS needs."""

import functools
import random
from dataclasses import replace

import numpy as np

from cardsolve._core.errors import CardsolveError
from cardsolve.piquet._blueprint.beliefs import Range, blanche_of, opposing_range
from cardsolve.piquet._blueprint.blueprint import blueprint
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.actions import is_blanche
from cardsolve.piquet._rules.declarations import CLASSES, Pick, legal_picks
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE, TALON, TALON_SIZE, TWO_HAND
from cardsolve.piquet._rules.pack import PACK, Cards, cards_in, in_order, without
from cardsolve.piquet._rules.two_hand import Deal, View, call_of

_MOST_TRIES = 1000  # Nearly every believed hand has picks that fit.


@functools.lru_cache(1)  # A search asks for many deals like one view.
def _believed(view: View) -> Range:
    return opposing_range(view, blueprint()._habits)


def _shuffled(cards: Cards, rng: random.Random) -> Cards:
    return tuple(rng.sample(cards, len(cards)))


def _as_dealt(view: View, cards: Cards, count: int) -> Cards:
    """The first so many of some cards that the opponent may have been dealt."""
    if blanche_of(view)[1 - view.seat]:
        cards = tuple(card for card in cards if is_blanche((card,)))
        cards = tuple(card for card in cards if card in (view.blanche_cards or cards))
    return cards[:count]


def _exchange(view: View, rng: random.Random) -> tuple[Cards, Cards, Cards]:
    """What the opponent kept of the hand that he was dealt, what he threw, and what he drew."""
    other = 1 - view.seat
    took = view.took[other] if other < len(view.took) else 0
    unseen = _shuffled(without(PACK, view.dealt, view.drawn, view.seen, view.turned_up), rng)
    if len(view.took) < 2:
        dealt = _as_dealt(view, unseen, HAND_SIZE)
        return dealt[took:], dealt[:took], without(unseen, dealt)[:took]
    hands = _believed(view)
    place = np.searchsorted(np.cumsum(hands.chances)[:-1], rng.random())
    held, seen = cards_in(int(hands.masks[place])), view.seen[:took]
    kept = _as_dealt(view, _shuffled(without(held, seen), rng), HAND_SIZE - took)
    thrown = _as_dealt(view, without(unseen, held), took)
    return kept, thrown, seen + _shuffled(without(held, seen, kept), rng)


def _talon(view: View, dealt: Cards, drawn: Cards, rng: random.Random) -> Cards:
    top = view.drawn + drawn if view.seat == ELDER else drawn + view.drawn
    top += without(view.seen, top)
    top += without(view.turned_up, top)
    return (top + _shuffled(without(PACK, view.dealt, dealt, top), rng))[:TALON_SIZE]


def _picks(view: View, hand: Cards) -> tuple[Pick, ...]:
    """Both seats' picks. The opponent sinks nothing, unless what he called or showed demands it."""
    other, picks = 1 - view.seat, list[Pick]()
    for at, (kind, call) in enumerate(zip(CLASSES, view.calls, strict=False)):
        own = view.picks[at : at + 1]
        for pick in legal_picks(kind, hand):
            both = (pick, *own) if other == ELDER else (*own, pick)
            both = both[:1] if call.answer is None else both
            shown = view.shown[other][at : at + 1]
            if call_of(kind, *both) == call and (
                not shown or contest.shown(TWO_HAND, kind, both)[other] in shown
            ):
                break
        picks += both
    return tuple(picks)


def _candidate(view: View, rng: random.Random) -> Deal:
    kept, thrown, drawn = _exchange(view, rng)
    dealt = [view.dealt, in_order(kept + thrown)]
    discards = [view.discards, in_order(thrown)]
    talon = _talon(view, dealt[1], drawn, rng)
    if view.seat != ELDER:
        dealt.reverse()
        discards.reverse()
    deal = Deal((dealt[0], dealt[1]), talon, view.rules, view.standing, view.blanche)
    deal = replace(deal, discards=tuple(discards[: len(view.took)]))
    if deal.phase == TALON != view.phase:
        deal = replace(deal, turned_up=bool(view.turned_up))
    return replace(deal, picks=_picks(view, in_order(kept + drawn)), played=view.played)


def deal_like(view: View, rng: random.Random) -> Deal:
    """A deal that gives a seat this view. The other hand is drawn from the seat's beliefs."""
    for _ in range(_MOST_TRIES):
        if (deal := _candidate(view, rng)).view(view.seat) == view:
            return deal
    raise CardsolveError("no deal was found that fits all that the opponent has called and shown")
