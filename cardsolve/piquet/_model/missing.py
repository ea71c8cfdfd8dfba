"""The cards that the opponent cannot tell from a seat's own, where its view does not name them.

In a deal that is given without its exchange, they are the seat's discards. For a Younger who took
nothing, they are the last three cards of the talon. Without them the opponent would know the seat's
hand, as the only cards that he has not seen.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import COURTS, PACK_MASK, first_subset, next_subset, size
from cardsolve.piquet._model.abstraction import Habits
from cardsolve.piquet._model.plans import worth_of
from cardsolve.piquet._rules.cards import TALON_SIZE, mask_of
from cardsolve.piquet._rules.rules import ELDERS_SHARE
from cardsolve.piquet._rules.view import View

USUAL_EXCHANGE = ELDERS_SHARE, TALON_SIZE - ELDERS_SHARE  # The cards that each seat takes.


class Placings(NamedTuple):
    """The ways in which the missing cards and the opposing hand can lie together.

    Attributes:
        missing: Each set of cards that they may be, as a mask. Play does not change this list.
        of_missing: The weight of each.
        of_hands: The weight of each opposing hand.
    """

    missing: Ints
    of_missing: Floats
    of_hands: Floats


def lacks_exchange(view: View) -> bool:
    """Whether a deal is given without its exchange. Otherwise Elder has taken a card."""
    return not any(view.took)


def has_missing_cards(view: View) -> bool:
    """Whether the view of a seat that has exchanged leaves any out."""
    return not (view.took[view.seat] or view.turned_up)


class _Known(NamedTuple):
    """What a seat knows of where the cards are."""

    seat: int
    own: int
    unseen: int
    other_took: int  # If the view says.
    other_dealt: int  # Every card that the opponent may have been dealt.


@kernel
def _weigh(
    keeping: NDArray[np.float32],
    known: _Known,
    hands: Ints,
    chances: Floats,
    odds: Floats,
    placings: Placings,
) -> None:
    """Add up each way to place the cards, by the odds of both discards. `odds` is scratch."""
    seat, own, unseen, other_took, other_dealt = known
    missing = placings.missing
    for at in range(len(missing)):
        odds[at] = math.exp(worth_of(keeping[seat], own | missing[at], missing[at]))
    for number in range(len(hands)):
        out = unseen ^ hands[number]
        cards = first_subset(out, USUAL_EXCHANGE[seat])
        while cards >= 0:
            place, thrown = np.searchsorted(missing, cards), out ^ cards
            if size(thrown & other_dealt) >= other_took:
                his = math.exp(worth_of(keeping[1 - seat], hands[number] | thrown, thrown))
                weight = chances[number] * odds[place] * his
                placings.of_missing[place] += weight
                placings.of_hands[number] += weight
            cards = next_subset(cards, out)


def placings_of(view: View, habits: Habits, unseen: int, hands: Ints, chances: Floats) -> Placings:
    """Those of some opposing hands. Discards are as likely as the blueprint is to make them."""
    cards = [1 << bit for bit in range(32) if (unseen >> bit) & 1]
    missing = np.sort([*map(sum, itertools.combinations(cards, USUAL_EXCHANGE[view.seat]))])
    placings = Placings(missing, np.zeros(len(missing)), np.zeros(len(hands)))
    # Nobody chose the cards that Younger left in the talon.
    keeping = habits.keeping if lacks_exchange(view) else np.zeros_like(habits.keeping)
    other, dealt = 1 - view.seat, PACK_MASK
    if view.blanche[other]:
        dealt = mask_of(view.blanche_cards) or PACK_MASK ^ COURTS
    known = _Known(view.seat, mask_of(view.dealt), unseen, view.took[other], dealt)
    _weigh(keeping, known, hands, chances, np.empty(len(missing)), placings)
    return placings
