"""Advice on a card, from the solved play of hidden cards."""

import functools
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardsolve.piquet._advice.cards.averaging import ByHand
from cardsolve.piquet._advice.options import Option
from cardsolve.piquet._hidden.decision import Decision
from cardsolve.piquet._model.inference import Hands
from cardsolve.piquet._rules.cards import BIT, Cards, cards_in, rank_of

EXACT, SEARCHED = "exact", "searched"


class SolvedPlay(NamedTuple):
    """The cards of one hand, solved.

    Attributes:
        options: Every legal card, the likeliest first.
        opposing: The hands that they answer.
        by_hand: Works out what some of the cards are worth against each of a sample of those.
        method: As in an `Advice`.
        note: Likewise.
        exploitability: Likewise.
    """

    options: list[Option]
    opposing: Hands
    by_hand: Callable[[Cards], ByHand]
    method: str
    note: str
    exploitability: float | None


def card_mix(decision: Decision, hand: int) -> dict[str, float]:
    """How often a hand plays each card that it ever does."""
    chances = decision.probabilities(hand)
    return {card: chances[BIT[card]] for card in cards_in(hand) if chances.get(BIT[card])}


def in_order_of_merit(options: Iterable[Option]) -> list[Option]:
    """First the card that is played most, and of equal cards the highest."""

    def merit(option: Option) -> tuple[float, float, int]:
        return round(option.probability or 0, 6), round(option.value, 6), rank_of(option.action)

    return sorted(options, key=merit, reverse=True)


def _by_hand(decision: Decision, hand: int, cards: Cards) -> ByHand:
    values = {card: decision.against_each(hand, BIT[card]) for card in cards}
    errors = {card: decision.search_error(hand, BIT[card]) for card in cards}
    return ByHand(*decision.opposing_sample, values, errors)


def _note_on(decision: Decision) -> str:
    """How far a decision's figures can be trusted, for a player."""
    if decision.exploitability is not None:
        thousandths = max(1, math.ceil(1000 * decision.exploitability))
        return (
            "This is exact: every card of every possible hand is solved to the last trick, to an "
            f"exploitability of at most {thousandths / 1000:g}."
        )
    return (
        "This is searched: a sample of both sides' hands is solved to the last trick, along the "
        "lines that matter. The errors allow for that sample and for the lines left out."
    )


def play_of(decision: Decision, hand: int) -> SolvedPlay:
    """What a solve says of one of the mover's hands."""
    outlooks = decision.outlooks(hand)
    legal = (card for card in cards_in(hand) if BIT[card] in outlooks)
    return SolvedPlay(
        options=in_order_of_merit(Option(card, *outlooks[BIT[card]]) for card in legal),
        opposing=decision.opposing,
        by_hand=functools.partial(_by_hand, decision, hand),
        method=EXACT if decision.exact else SEARCHED,
        note=_note_on(decision),
        exploitability=decision.exploitability,
    )
