"""Who would win a round if the rest of it were played face up, with no more bets."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.hands import counts, hands, joined, number_of
from cardsolve.truc._rules.rules import PLACES, RANKS, Hand, Rules, Situation, ranks_in


def cards_only(situation: Situation) -> Situation:
    """The situation with all that concerns bets taken out."""
    return Situation(
        ceiling=None,
        alternate_raises=False,
        may_propose=False,
        tricks=situation.tricks,
        leader=situation.leader,
        lead=situation.lead and RANKS[PLACES[situation.lead]],
        spoiler_leads=situation.spoiler_leads,
        non_dealer_wins_ties=situation.non_dealer_wins_ties,
    )


@functools.cache
def forces(cards: Situation, ranks: int, seat: int, bluff_saves: bool) -> NDArray[np.bool_]:
    """By both hands, whether `seat` wins by force with the cards face up.

    With `bluff_saves`, he must also win before his opponent has another turn.
    """
    shape = [len(hands(ranks, cards.held(each))) for each in (0, 1)]
    mine = cards.due == seat
    if cards.over or (bluff_saves and not mine):
        return np.full(shape, cards.winner == seat)
    forced = np.full(shape, not mine)
    by_hand = forced.swapaxes(0, cards.due)
    for card, holders in enumerate(joined(ranks, 1, cards.held(cards.due) - 1)):
        then = forces(cards.after(RANKS[card]), ranks, seat, bluff_saves).swapaxes(0, cards.due)
        by_hand[holders] = (by_hand[holders] | then) if mine else (by_hand[holders] & then)
    return forced


def possible_hands(rules: Rules, size: int, seen: Hand) -> NDArray[np.float64]:
    """The chance of each hand of `size` cards, drawn from those not seen."""
    left = [rules.copies - seen.count(rank) for rank in ranks_in(rules)]
    ways = np.array([[math.comb(n, taken) for taken in range(size + 1)] for n in left], float)
    weights: NDArray[np.float64] = ways[np.arange(rules.ranks), counts(rules.ranks, size)].prod(1)
    return weights / math.comb(sum(left), size)


def strength(rules: Rules, situation: Situation, seat: int, hand: Hand, played: Hand) -> float:
    """The share of all hands that the unseen cards could make which `hand` beats face up."""
    won = forces(cards_only(situation), rules.ranks, seat, False).swapaxes(0, seat)
    own = number_of(rules.ranks, hand)
    return float(won[own] @ possible_hands(rules, situation.held(1 - seat), hand + played))


VALUE_ABOVE = 0.5 + 1e-9
