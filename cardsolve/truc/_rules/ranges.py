"""Read the opponent's range as a user gives it: "any", or hands with weights."""

import re
from collections.abc import Mapping
from typing import Any

from cardsolve._core.checks import amount, quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import Text
from cardsolve.truc._rules.hands import names, possible_hands
from cardsolve.truc._rules.notation import Position, read_hand
from cardsolve.truc._rules.rules import HAND_SIZE, Hand, Rules, in_order
from cardsolve.truc._rules.situation import DOWN

Against = str | Mapping[str, float]

_RANGE_EXPECTED = (
    """against must be 'any', or hands with weights such as {"7 7 A": 1, "9 9 T": 2}"""
)


def _typed_weight(hand: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"the weight of {hand!r} must be a number, not {text!r}") from None


def _hands_and_weights(against: object) -> list[tuple[Any, Any]]:
    """Hands and weights from a mapping, or from text such as `7 7 8: 1, 9 9 T: 2`."""
    if isinstance(against, Mapping) and against:
        return list(against.items())
    if not isinstance(against, str) or not (text := re.sub("[{}\"']", "", against).strip()):
        raise InputError(f"{_RANGE_EXPECTED}, not {quoted(against)}")
    parts = [re.split("[:=]", part, maxsplit=1) for part in re.split("[,;]", text) if part.strip()]
    return [
        (hand.strip(), _typed_weight(hand.strip(), weight[0].strip()) if weight else 1.0)
        for hand, *weight in parts
    ]


def _opposing_hand(text: Text, shown: Hand, rules: Rules) -> Hand:
    """The opponent's hand, given as he still holds it, or as dealt if he has hidden no card."""
    try:
        cards = list(read_hand(text, rules))
    except InputError as error:
        raise InputError(f"{_RANGE_EXPECTED}; in {quoted(text)}, {error}") from None
    if DOWN in shown and len(cards) != HAND_SIZE - len(shown):
        raise InputError(
            f"against has {quoted(text)}; the opponent has played a card face down, so give only "
            f"the {HAND_SIZE - len(shown)} that he still holds"
        )
    if len(cards) == HAND_SIZE:
        for card in shown:
            if card not in cards:
                raise InputError(
                    f"against has {quoted(text)}, but the opponent has played {' '.join(shown)}"
                )
            cards.remove(card)
    if len(cards) != HAND_SIZE - len(shown):
        still = f", or the {HAND_SIZE - len(shown)} that he still holds" if shown else ""
        raise InputError(
            f"against has {quoted(text)}; give the opponent's {HAND_SIZE} cards{still}, with "
            "spaces between cards and commas between hands"
        )
    return in_order(cards, rules)


def _check_commas(text: str, held: int, rules: Rules) -> None:
    """Refuse one hand that has commas between its cards, if it cannot be a list of hands."""
    cards = [part.strip().upper() for part in text.split(",")]
    are_hands = held == 1 and len(set(cards)) == len(cards)
    if 1 < len(cards) <= HAND_SIZE and not are_hands and set(cards) <= {*rules.cards, "10"}:
        raise InputError(
            f"in against a comma parts one hand from the next, so {quoted(text)} is "
            f"{len(cards)} hands of one card; write {quoted(' '.join(cards))}, with spaces between "
            "cards and commas between hands"
        )


def read_against(against: Against, position: Position, rules: Rules) -> tuple[float, ...]:
    """By each hand that the opponent may still hold, how often he plays this way with it."""
    if position.situation.offer == "propose":
        raise InputError("against is for the play of a round; a proposal is always refused")
    shown = position.played[1 - position.situation.seat]
    hands = names(rules, HAND_SIZE - len(shown))
    if isinstance(against, str) and against.strip().lower() == "any":
        return (1.0,) * len(hands)
    if isinstance(against, str):
        _check_commas(against, HAND_SIZE - len(shown), rules)
    given: dict[Hand, float] = {}
    for text, weight in _hands_and_weights(against):
        if (hand := _opposing_hand(text, shown, rules)) in given:
            raise InputError(f"against gives the hand {quoted(text)} twice")
        given[hand] = amount(f"the weight of {quoted(text)}", weight, 1e300)
    most = max(given.values(), default=0)
    weights = tuple(given.get(hand, 0.0) / (most or 1) for hand in hands)
    seen = position.hand + position.cards_played
    if not possible_hands(rules, HAND_SIZE - len(shown), seen) @ weights > 1e-12:
        raise InputError("against gives no weight to any hand that the unseen cards could make")
    return weights
