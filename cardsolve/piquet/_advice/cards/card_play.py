"""Advice on a card, from the solved play of hidden cards."""

import math

from cardsolve.piquet._advice.cards.averaging import ByHand
from cardsolve.piquet._advice.options import Option
from cardsolve.piquet._hidden.decision import Decision
from cardsolve.piquet._rules.cards import BIT, Cards, cards_in, rank_of

EXACT, SEARCHED = "exact", "searched"


def card_mix(decision: Decision, hand: int) -> dict[str, float]:
    """How often a hand plays each card that it ever does."""
    chances = decision.probabilities(hand)
    return {card: chances[BIT[card]] for card in cards_in(hand) if chances.get(BIT[card])}


def card_options(decision: Decision, hand: int) -> list[Option]:
    """Every legal card: first the one that is played most, and of equal cards the highest."""
    outlooks = decision.outlooks(hand)
    options = [
        Option(card, *outlooks[BIT[card]]) for card in cards_in(hand) if BIT[card] in outlooks
    ]

    def merit(option: Option) -> tuple[float, float, int]:
        return round(option.probability or 0, 6), round(option.value, 6), rank_of(option.action)

    return sorted(options, key=merit, reverse=True)


def solved_by_hand(decision: Decision, hand: int, cards: Cards) -> ByHand:
    """What some of a hand's cards are worth against each opposing hand in the solve."""
    values = {card: decision.against_each(hand, BIT[card]) for card in cards}
    return ByHand(*decision.opposing_sample, values)


def method_of(decision: Decision) -> str:
    """How a decision was reached, as `Advice.method` has it."""
    return EXACT if decision.exact else SEARCHED


def note_on(decision: Decision) -> str:
    """How far a decision's figures can be trusted, for a player."""
    if decision.exploitability is not None:
        thousandths = max(1, math.ceil(1000 * decision.exploitability))
        return (
            "This is exact: every card of every possible hand is solved to the last trick, to an "
            f"exploitability of at most {thousandths / 1000:g}."
        )
    return (
        "This is searched: a sample of both sides' hands is solved to the last trick, along the "
        "lines that matter. The errors are those of the sample alone."
    )
