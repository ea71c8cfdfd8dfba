"""A deal and a partie, in plain Python. Every kernel is tested against these."""

import functools
import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.checks import checked_rng, instance_of, items_of, quoted, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    PACK,
    TALON_SIZE,
    YOUNGER,
    Cards,
    check_apart,
    in_order,
    read_cards,
    read_hand,
    read_seat,
    without,
)
from cardsolve.piquet._rules.count import Count, count, next_to_play, settle
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    NOTHING,
    Pick,
    call_of,
    read_pick,
    shown_by,
)
from cardsolve.piquet._rules.view import (
    ANNOUNCE,
    BLANCHE,
    DEALS,
    ELDERS_SHARE,
    EXCHANGE,
    EXTRA_DEALS,
    OVER,
    PLAY,
    TALON,
    TURN_UP,
    Rules,
    Standing,
    View,
    checked_rules,
    checked_standing,
    read_action,
)


@dataclass(frozen=True)
class Deal:
    """The whole state of a deal, hidden cards and all. Make one with `of` or `shuffled`.

    Each seat acts in every phase, even with one legal action, so that a turn gives nothing away.

    Attributes:
        dealt: Elder's hand and Younger's, as dealt.
        talon: Its cards, from the top. Empty if the deal was given after the exchange.
        rules: The rule options.
        standing: The state of the partie, or None for a deal played for points.
        blanche: Whether each seat that has spoken announced carte blanche.
        discards: What each seat that has exchanged threw.
        turned_up: Whether Younger turned up the last cards, once he has chosen.
        picks: What was declared: Elder's point, Younger's point, Elder's sequences, and so on.
        played: The cards played, in order.
    """

    dealt: tuple[Cards, Cards]
    talon: Cards
    rules: Rules = field(default_factory=Rules)
    standing: Standing | None = None
    blanche: tuple[bool, ...] = ()
    discards: tuple[Cards, ...] = ()
    turned_up: bool | None = None
    picks: tuple[Pick, ...] = ()
    played: Cards = ()

    @classmethod
    def of(
        cls,
        elder: Text,
        younger: Text,
        talon: Text | None = None,
        *,
        rules: Rules | None = None,
        standing: tuple[int, int, int] | None = None,
    ) -> Self:
        """A deal of these cards. Without a talon, the hands are those after the exchange."""
        hands = read_hand(elder, "hand of Elder"), read_hand(younger, "hand of Younger")
        check_apart(hands[YOUNGER], hands[ELDER], "in Elder's hand")
        deal = cls(hands, (), checked_rules(rules), checked_standing(standing))
        if talon is None:
            return replace(deal, blanche=(False, False), discards=((), ()))
        cards = read_cards(talon, "talon")
        check_apart(cards, hands[ELDER] + hands[YOUNGER], "in a hand")
        if len(cards) != TALON_SIZE:
            raise InputError(f"the talon has {len(cards)} cards, and must have {TALON_SIZE}")
        return replace(deal, talon=cards)

    @classmethod
    def shuffled(
        cls,
        rng: random.Random,
        *,
        rules: Rules | None = None,
        standing: tuple[int, int, int] | None = None,
    ) -> Self:
        """A deal from a shuffled pack."""
        pack = checked_rng(rng).sample(PACK, len(PACK))
        hands = in_order(pack[:HAND_SIZE]), in_order(pack[HAND_SIZE:-TALON_SIZE])
        return cls(
            hands, tuple(pack[-TALON_SIZE:]), checked_rules(rules), checked_standing(standing)
        )

    @functools.cached_property
    def _turn(self) -> tuple[str, int]:
        if len(self.blanche) < 2:
            return BLANCHE, len(self.blanche)
        if len(self.discards) < 2:
            return EXCHANGE, len(self.discards)
        if self._left() and self.turned_up is None:
            return TALON, YOUNGER
        if len(self.picks) < 2 * len(CLASSES):
            return CLASSES[len(self.picks) // 2], len(self.picks) % 2
        return (PLAY if len(self.played) < 2 * HAND_SIZE else OVER), next_to_play(self.played)

    @property
    def phase(self) -> str:
        """As in a `View`."""
        return self._turn[0]

    @property
    def seat(self) -> int:
        """The seat to act: 0 for Elder and 1 for Younger."""
        return self._turn[1]

    @property
    def over(self) -> bool:
        """Whether the last trick has been played."""
        return self.phase == OVER

    @property
    def count(self) -> Count:
        """The points so far."""
        return count(self.blanche, self.picks, self.played)

    def _drawn(self, seat: int) -> Cards:
        took = [len(cards) for cards in self.discards]
        return self.talon[sum(took[:seat]) : sum(took[: seat + 1])]

    def _left(self) -> Cards:
        return self.talon[sum(map(len, self.discards)) :]

    def hand(self, seat: int | str) -> Cards:
        """The cards that a seat holds now."""
        return self._hand(read_seat(seat))

    def _hand(self, seat: int) -> Cards:
        cards = self.dealt[seat] + self._drawn(seat)
        return in_order(without(cards, *self.discards[seat : seat + 1], self.played))

    def view(self, seat: int | str | None = None) -> View:
        """What a seat knows: by default, the seat to act."""
        return self._own_view if seat is None else self._view(read_seat(seat))

    @functools.cached_property
    def _own_view(self) -> View:
        return self._view(self.seat)

    def _view(self, seat: int) -> View:
        took = tuple(map(len, self.discards))
        contests = [self.picks[at : at + 2] for at in range(0, len(self.picks), 2)]
        classes = list(zip(CLASSES, contests, strict=False))

        def shown(by: int, due: bool) -> tuple[Pick, ...]:
            return tuple(shown_by(by, kind, *both) for kind, both in classes if due)

        return View(
            seat=seat,
            phase=self.phase,
            to_act=seat == self.seat and not self.over,
            hand=self._hand(seat),
            dealt=self.dealt[seat],
            discards=self.discards[seat] if seat < len(took) else (),
            drawn=self._drawn(seat),
            seen=self.talon[took[ELDER] : ELDERS_SHARE] if seat == ELDER and took else (),
            turned_up=self._left() if self.turned_up else (),
            blanche=self.blanche,
            took=took,
            picks=self.picks[seat::2],
            calls=tuple(call_of(kind, *both) for kind, both in classes),
            shown=(shown(ELDER, self.phase in (PLAY, OVER)), shown(YOUNGER, bool(self.played))),
            played=self.played,
            rules=self.rules,
            standing=self.standing,
        )

    def after(self, action: Text) -> Self:
        """The deal once the seat to act has acted. An illegal action raises `InputError`."""
        view = self.view()
        action = read_action(view, action)
        if view.phase == BLANCHE:
            return replace(self, blanche=(*self.blanche, action == ANNOUNCE))
        if view.phase == EXCHANGE:
            thrown = () if action == NOTHING else tuple(action.split())
            return replace(self, discards=(*self.discards, thrown))
        if view.phase == TALON:
            return replace(self, turned_up=action == TURN_UP)
        if view.phase in CLASSES:
            return replace(self, picks=(*self.picks, read_pick(view.phase, action, view.hand)))
        return replace(self, played=(*self.played, action))


@dataclass(frozen=True)
class Partie:
    """A partie between players 0 and 1. Player 0 is Elder in the first deal.

    Attributes:
        rules: The rule options.
        totals: Each player's points.
        deals: How many deals have been played.
    """

    rules: Rules = field(default_factory=Rules)
    totals: tuple[int, int] = (0, 0)
    deals: int = 0

    def __post_init__(self) -> None:
        totals = items_of(self.totals, "totals must be two numbers, player 0's first", 2)
        vars(self).update(
            rules=checked_rules(self.rules),
            totals=tuple(whole_number("a total", total, 0) for total in totals),
            deals=whole_number("deals", self.deals, 0, DEALS + EXTRA_DEALS),
        )

    @property
    def elder(self) -> int:
        """The player who is Elder in the next deal."""
        return self.deals % 2

    @property
    def deals_left(self) -> int:
        """Six deals make a partie, and two more follow if the totals are then level."""
        level = self.deals == DEALS and self.totals[0] == self.totals[1]
        return DEALS + EXTRA_DEALS * (level or self.deals > DEALS) - self.deals

    @property
    def over(self) -> bool:
        """Whether the last deal has been counted."""
        return self.deals_left <= 0

    @property
    def standing(self) -> Standing:
        """The partie as the next deal sees it."""
        if self.over:
            raise InputError("the partie is over, so there is no next deal")
        return Standing(self.totals[self.elder], self.totals[1 - self.elder], self.deals_left)

    @property
    def payment(self) -> int:
        """What player 0 gains, or loses if negative."""
        if not self.over:
            raise InputError("the partie is not over, so it cannot be settled")
        return settle(*self.totals)

    def deal(self, rng: random.Random) -> Deal:
        """Start the next deal."""
        return Deal.shuffled(rng, rules=self.rules, standing=self.standing)

    def after(self, played: Deal) -> Self:
        """The partie once a finished deal is counted and the deal has passed."""
        if not instance_of(Deal, played, "a partie counts a piquet.Deal").over:
            raise InputError("the deal is not over, so it cannot be counted")
        if played.standing not in (None, self.standing):
            raise InputError(f"the deal is not this partie's next, which is at {self.standing}")
        return self._counted(played.count.elder, played.count.younger)

    def _counted(self, *by_seat: int) -> Self:
        totals = self.totals[0] + by_seat[self.elder], self.totals[1] + by_seat[1 - self.elder]
        return replace(self, totals=totals, deals=self.deals + 1)


def score_deal(elder: Text, younger: Text, tricks: Iterable[Text]) -> Count:
    """Count a deal in which everything is declared.

    Args:
        elder: Elder's hand after the exchange.
        younger: Younger's.
        tricks: Each as the card led and the card played to it. Fewer than twelve give the count
            so far.
    """
    deal = Deal.of(elder, younger)
    while deal.phase in CLASSES:
        deal = deal.after("all")
    listed = items_of(tricks, "tricks must be pairs of cards, such as [('AS', '7S')]")
    for number, trick in enumerate(listed, 1):
        try:
            if len(cards := read_cards(trick, "trick")) != 2:
                raise InputError(f"a trick is two cards, not {quoted(trick)}")
            deal = deal.after(cards[0]).after(cards[1])
        except InputError as error:
            raise InputError(f"trick {number}: {error}") from None
    return deal.count
