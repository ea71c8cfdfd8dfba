"""A round with its cards, and what one seat sees of it."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cardsolve._core.checks import (
    checked_rng,
    instance_of,
    items_of,
    native,
)
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import (
    DEALER,
    HAND_SIZE,
    NON_DEALER,
    RANKS,
    Hand,
    Rules,
    Score,
    Situation,
    checked_rules,
    checked_score,
    checked_seat,
    in_order,
    legal_here,
)


class View(NamedTuple):
    """All that the player to act may know. Bots and policies are given this, never a `Round`."""

    rules: Rules
    score: Score | None  # The non-dealer's first; None in a round for points.
    seat: int  # 0 for the non-dealer, 1 for the dealer.
    hand: Hand  # The cards still held, high to low.
    history: tuple[str, ...]
    actions: tuple[str, ...]


def checked_view(view: object) -> View:
    """A view that a caller passed, with tuples where he may have put lists.

    Its hand and history are checked when they are read as a position.
    """
    if not isinstance(view, View):
        raise InputError("a bot takes only what its seat can see: pass it round.view()")
    rules = checked_rules(view.rules)
    score = None if view.score is None else checked_score(view.score, rules)
    actions = items_of(view.actions, "a view's actions must be a list")
    return View(rules, score, checked_seat(view.seat), view.hand, view.history, actions)


@dataclass(frozen=True)
class Round:
    """One round, with both hands. Seat 0 is the non-dealer and seat 1 the dealer.

    A round never changes: `play` returns the next state. Start one with `deal` or `of`.

    Attributes:
        rules: The rule options.
        score: Both players' points before the round, or None in a round for points.
        hands: The cards that each seat still holds. Both are empty while a redeal is due.
        history: Every action so far.
    """

    rules: Rules
    score: Score | None
    hands: tuple[Hand, Hand]
    history: tuple[str, ...]
    _situation: Situation

    @classmethod
    def of(
        cls, hands: tuple[Hand, Hand], score: Score | None = (0, 0), rules: Rules | None = None
    ) -> Self:
        """Start a round with the given hands."""
        rules = checked_rules(rules)
        score = None if score is None else checked_score(score, rules)
        return cls(rules, score, ((), ()), (), Situation.opening(rules, score)).redeal(hands)

    @classmethod
    def deal(
        cls, rng: random.Random, score: Score | None = (0, 0), rules: Rules | None = None
    ) -> Self:
        """Start a round from a shuffled pack."""
        return cls.of(shuffled_hands(checked_rng(rng), checked_rules(rules)), score, rules)

    @property
    def seat(self) -> int:
        """The seat that acts next."""
        return self._situation.seat

    @property
    def stake(self) -> int:
        """The points that the winner scores. After a reste, enough to put either player out."""
        return self._situation.stake

    @property
    def over(self) -> bool:
        """Whether the round is won or void."""
        return self._situation.over

    @property
    def winner(self) -> int | None:
        """The seat that has won, or None if the round is void or still in play."""
        return self._situation.winner

    @property
    def redeal_due(self) -> bool:
        """Whether the dealer has agreed to a redeal, and `redeal` must come next."""
        return not self.over and not any(self.hands)

    def actions(self) -> tuple[str, ...]:
        """The legal actions. `play` also takes an unprompted `concede`, and `reste` to a reste."""
        return () if self.redeal_due else self._situation.actions(self.hands[self.seat])

    def view(self) -> View:
        """What the player to act can see."""
        hand = self.hands[self.seat]
        return View(self.rules, self.score, self.seat, hand, self.history, self.actions())

    def play(self, action: str) -> Self:
        """The round after the next player's action."""
        action = instance_of(str, native(action), "an action is text, such as 'K' or 'raise'")
        cards = self.hands[self.seat]
        if self.redeal_due:
            raise InputError(f"{action!r} is not legal before the agreed redeal")
        if not self._situation.allows(action, cards):
            raise InputError(f"{action!r} is not legal here; {legal_here(self._situation, cards)}")
        hands = self.hands
        if action == "agree":
            hands = ((), ())
        elif action in RANKS:
            at = cards.index(action)
            kept = cards[:at] + cards[at + 1 :]
            hands = (kept, hands[DEALER]) if self.seat == NON_DEALER else (hands[NON_DEALER], kept)
        elif action == self._situation.offer:
            action = "accept"
        history = (*self.history, action)
        return replace(self, hands=hands, history=history, _situation=self._situation.after(action))

    def redeal(self, hands: tuple[Hand, Hand]) -> Self:
        """The round with new hands, drawn from the whole pack."""
        if not self.redeal_due:
            raise InputError("no redeal has been agreed")
        expected = f"a deal is two hands of {HAND_SIZE} cards"
        first, second = (
            items_of(list(hand) if isinstance(hand, str) else hand, expected, HAND_SIZE)
            for hand in items_of(hands, expected, 2)
        )
        for card in first + second:
            instance_of(str, card, "a card is text, such as '7' or 'K'")
        for card, count in Counter(first + second).items():
            if count > (copies := self.rules.pack.count(card)):
                raise InputError(f"the deal holds {count} of {card!r}, but the pack has {copies}")
        return replace(self, hands=(in_order(first), in_order(second)))


def shuffled_hands(rng: random.Random, rules: Rules) -> tuple[Hand, Hand]:
    """Two hands from a freshly shuffled pack."""
    cards = rng.sample(rules.pack, 2 * HAND_SIZE)
    return in_order(cards[:HAND_SIZE]), in_order(cards[HAND_SIZE:])
