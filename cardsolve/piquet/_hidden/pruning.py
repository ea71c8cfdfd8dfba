"""Forward pruning at one node: what each card loses with open hands, and which to follow.

A card's *loss* against one opposing hand is how far its open-hand value falls below the best
card's. A card that loses against no hand is *dominant*. Each hand also has a *default* card, of
least mean loss, which it plays until CFR finds a better.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.jit import inlined
from cardsolve.piquet._masks import bottom_bit, distinct, lowest_card, size, suit_of
from cardsolve.piquet._open.position import OpenPosition, estimate, mover, with_hands
from cardsolve.piquet._open.search import SearchMemory, exact_value_after
from cardsolve.piquet._open.stakes import LAST_DEAL, Stakes
from cardsolve.piquet._open.tablebase import Tablebase
from cardsolve.piquet._rules.forms import ELDER

TIE = 1e-9  # Mean losses that differ by less are equal.
_DOUBT = 0.25  # A card that loses this many points more than the best is expected half as often.


class Oracle(NamedTuple):
    """All that is needed to value a position with both hands face up."""

    table: Tablebase
    stakes: Stakes
    memory: SearchMemory


class Breadth(NamedTuple):
    """Which cards a tree follows, beside the default of each hand.

    Attributes:
        lines: About how many lines each pair of hands may branch into, by cards that lose little.
        margin: How much more than the best such a card may lose, on average.
        guess: Any other card is followed if it gains this much against the hands for which the
            chosen ones are wrong. The gain is weighted by the chance of reaching it from the root.
        point: What a point is roughly worth, in the unit of the stakes.
    """

    lines: float
    margin: float
    guess: float
    point: float


class CardLosses(NamedTuple):
    """What the cards of one hand lose at a node.

    Attributes:
        cards: The mask of those that it may play.
        default: The default one.
        losses: By each of the cards in turn, and by opposing hand.
        means: By a card's bit, its mean loss.
        reach: The weight of each opposing hand.
        point: As in a `Breadth`.
    """

    cards: int
    default: int
    losses: NDArray[np.float32]
    means: Floats
    reach: Floats
    point: float


EVERY_CARD = Breadth(np.inf, np.inf, 0.0, 1.0)


@inlined
def fill_open_values(
    oracle: Oracle,
    at: OpenPosition,
    led: int,
    hand: int,
    cards: int,
    others: NDArray[Any],
    out: NDArray[np.float32],
) -> None:
    """Fill `out` with the mover's open-hand payoffs, by each of `cards` and each opposing hand."""
    table, stakes, memory = oracle
    searched = stakes.kind == LAST_DEAL or at.pique > 0
    elders, count = mover(at, led) == ELDER, len(others)
    for column in range(count):
        other = others[column]
        pair = with_hands(at, hand if elders else other, other if elders else hand)
        # Against this very hand, a card that touches the one below it has the same value.
        rest, place, value, unlike = cards, column, 0.0, distinct(cards, other)
        while rest:
            card = lowest_card(rest)
            if card & unlike and searched:
                value = exact_value_after(table, stakes, memory, pair, led, card)
            elif card & unlike:
                value = estimate(table, stakes, pair, led, card)
            out[place] = value if elders else -value
            rest, place = rest ^ card, place + count


@inlined
def place_of(card: int, cards: int) -> int:
    """How many of some cards come before this one."""
    return size(cards & (card - 1))


@inlined
def to_losses(values: NDArray[np.float32], cards: int, reach: Floats, means: Floats) -> int:
    """Turn one hand's open-hand `values` into losses, in place.

    Fill in each card's mean loss over the opposing hands, and return the dominant cards.
    """
    count, choices, total = len(reach), size(cards), 0.0
    for column in range(count):
        best = values[column]
        for choice in range(1, choices):
            best = max(best, values[choice * count + column])
        for choice in range(choices):
            values[choice * count + column] = best - values[choice * count + column]
        total += reach[column]
    dominant = 0
    for choice in range(choices):
        lost = 0.0
        for column in range(count):
            lost += reach[column] * values[choice * count + column]
        means[bottom_bit(cards)] = lost / total
        dominant |= 0 if lost else lowest_card(cards)
        cards &= cards - 1
    return dominant


@inlined
def least_losing(cards: int, means: Floats) -> int:
    """Those of some cards whose mean loss is least."""
    least, best = np.inf, 0
    while cards:
        mean = means[bottom_bit(cards)]
        if mean < least + TIE:
            best = lowest_card(cards) | (best if mean > least - TIE else 0)
            least = min(least, mean)
        cards &= cards - 1
    return best


@inlined
def default_card(cards: int, led: int, opposing: int, popularity: Floats) -> int:
    """Choose the default among cards of equal mean loss.

    A sure winner is led first, so that the opponent has to discard before he knows more. Next comes
    the card of most `popularity`, which is the weight of all the hands that would play it, since
    that tells least about this one.
    """
    best, most = 0, -1.0
    while cards:
        card = lowest_card(cards)
        cards ^= card
        wins = not led and card > (opposing & suit_of(card))
        merit = popularity[bottom_bit(card)] + 2.0 * wins
        if merit > most * (1 + TIE):
            best, most = card, merit
    return best


@inlined
def plausibility(worse: Any, point: float, at_stake: float = 0.0) -> Any:
    """A rough guess at how often a card is played, relative to the best, if it loses `worse` more.

    `at_stake` is what the best card itself loses. The more that is, the less sure the choice.
    """
    return 1 / (1 + worse / (_DOUBT * point + at_stake))


@inlined
def plausibility_of(card: int, hand: CardLosses) -> float:
    """The `plausibility` of one card relative to the default."""
    least = hand.means[bottom_bit(hand.default)]
    share: float = plausibility(hand.means[bottom_bit(card)] - least, hand.point, least)
    return share


@inlined
def nearly_best(
    hand: CardLosses, most: float, margin: float, led: int, opposing: int, popularity: Floats
) -> int:
    """The default card and the next best, up to `most` cards, that lose at most `margin` more."""
    chosen, limit = hand.default, hand.means[bottom_bit(hand.default)] + margin
    while chosen != hand.cards and size(chosen) + 1 <= most:
        next_best = least_losing(hand.cards ^ chosen, hand.means)
        card = default_card(next_best, led, opposing, popularity)
        if hand.means[bottom_bit(card)] > limit:
            break
        chosen |= card
    return chosen


@inlined
def _gain_from(card: int, chosen: int, hand: CardLosses) -> float:
    """What one more card gains, against the hands where all that are `chosen` guess wrong."""
    count, gain = len(hand.reach), 0.0
    for column in range(count):
        least, rest = np.inf, chosen
        while rest:
            least = min(
                least, hand.losses[place_of(lowest_card(rest), hand.cards) * count + column]
            )
            rest &= rest - 1
        saved = least - hand.losses[place_of(card, hand.cards) * count + column]
        gain += hand.reach[column] * max(saved, 0.0)
    return gain


@inlined
def with_other_guesses(chosen: int, hand: CardLosses, least_gain: float) -> int:
    """Add the cards that would be right if the chosen ones were wrong, while they gain enough."""
    while True:
        best, most, rest = 0, least_gain, hand.cards ^ chosen
        while rest:
            card = lowest_card(rest)
            rest ^= card
            gain = _gain_from(card, chosen, hand) * plausibility_of(card, hand)
            if gain > most:
                best, most = card, gain
        if not best:
            return chosen
        chosen |= best
