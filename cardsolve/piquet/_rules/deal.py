"""A deal, in plain Python. Every kernel is tested against it."""

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.chance import checked_rng
from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    PACK,
    TALON_SIZE,
    UNKNOWN,
    YOUNGER,
    Cards,
    check_apart,
    in_order,
    read_hand,
    read_seat,
    read_talon,
    without,
)
from cardsolve.piquet._rules.count import Count, count, next_to_play
from cardsolve.piquet._rules.counting_out import CountedOut, counted_out, items_au_cent
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    NOTHING,
    Pick,
    call_of,
    pick_text,
    read_pick,
    shown_by,
)
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    LEAVE,
    OVER,
    PASS,
    PLAY,
    TALON,
    TURN_UP,
    Rules,
    Standing,
    checked_rules,
    checked_standing,
    discard_text,
    options_of,
)
from cardsolve.piquet._rules.view import View, read_action, vouched_for


@public
@dataclass(frozen=True)
class Deal:
    """The whole state of a deal, hidden cards and all. Seat 0 is Elder and seat 1 Younger.

    Start one with `of` or `shuffled`. A deal never changes: `after` returns the next state. Each
    seat acts in every phase, even with one legal action, so that a turn gives nothing away. Au
    cent, the deal is over as soon as a player has counted out.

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

    Examples:
        >>> import random
        >>> from cardsolve import piquet
        >>> deal, player = piquet.Deal.shuffled(random.Random(1)), piquet.player("rules")
        >>> while not deal.over:
        ...     deal = deal.after(player(deal.view()))
        >>> deal.count
        <Count: Elder 24, Younger 7>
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

    def __post_init__(self) -> None:
        if self.standing is None and self.rules.target:
            object.__setattr__(self, "standing", Standing(0, 0))

    @classmethod
    def of(
        cls,
        elder: Text,
        younger: Text,
        talon: Text | None = None,
        *,
        rules: Rules | None = None,
        standing: Sequence[int | None] | None = None,
    ) -> Self:
        """Start a deal with the given cards.

        Args:
            elder: His twelve cards, such as "AS KS 9S ...".
            younger: His twelve.
            talon: The other eight, from the top. Without them, the hands are those after the
                exchange.
            rules: The rule options.
            standing: Elder's total, Younger's and the deals left, in a partie. Au cent it is the
                two totals, which are 0 by default.

        Returns:
            The deal before any action.

        Raises:
            InputError: If a hand is not twelve cards, or a card is in two places.
        """
        hands = read_hand(elder, "hand of Elder"), read_hand(younger, "hand of Younger")
        check_apart(hands[YOUNGER], hands[ELDER], "in Elder's hand")
        rules = checked_rules(rules)
        deal = cls(hands, (), rules, checked_standing(standing, rules.target))
        if talon is None:
            return replace(deal, blanche=(False, False), discards=((), ()))
        cards = read_talon(talon)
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
        standing: Sequence[int | None] | None = None,
    ) -> Self:
        """Start a deal from a shuffled pack.

        Args:
            rng: A `random.Random` or a NumPy generator.
            rules: The rule options.
            standing: As for `of`.

        Returns:
            The deal before any action.

        Raises:
            InputError: If the standing cannot arise.
        """
        pack = checked_rng(rng).sample(PACK, len(PACK))
        hands = in_order(pack[:HAND_SIZE]), in_order(pack[HAND_SIZE:-TALON_SIZE])
        talon, rules = tuple(pack[-TALON_SIZE:]), checked_rules(rules)
        return cls(hands, talon, rules, checked_standing(standing, rules.target))

    @classmethod
    def deal(
        cls,
        rng: random.Random,
        *,
        rules: Rules | None = None,
        standing: Sequence[int | None] | None = None,
    ) -> Self:
        """The same as `shuffled`."""
        return cls.shuffled(rng, rules=rules, standing=standing)

    @functools.cached_property
    def _counted_out(self) -> CountedOut | None:
        if not (self.rules.target and self.standing):
            return None
        items = items_au_cent(self.blanche, self.picks, self.played, self.rules.small_cards_count)
        return counted_out(([item] for item in items), self.standing[:2], self.rules.target)

    @property
    def winner(self) -> int | None:
        """Au cent, the seat that has counted out and so won the game. Else None."""
        return self._counted_out.winner if self.rules.target and self._counted_out else None

    @functools.cached_property
    def _turn(self) -> tuple[str, int]:
        if self.winner is not None:
            return OVER, self.winner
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
        """Whether the last trick has been played, or somebody has counted out."""
        return self.phase == OVER

    @property
    def count(self) -> Count:
        """The points so far. Au cent, none are counted after those that win the game."""
        if self.rules.target and self._counted_out:
            return Count(self._counted_out.items)
        return count(self.blanche, self.picks, self.played)

    def _drawn(self, seat: int) -> Cards:
        took = [len(cards) for cards in self.discards]
        return self.talon[sum(took[:seat]) : sum(took[: seat + 1])]

    def _left(self) -> Cards:
        return self.talon[sum(map(len, self.discards)) :]

    def hand(self, seat: int | str) -> Cards:
        """Look at one hand.

        Args:
            seat: 0 or "elder"; 1 or "younger".

        Returns:
            The cards that it holds now, by suit and from high to low.

        Raises:
            InputError: If there is no such seat.
        """
        return self._hand(read_seat(seat))

    def _hand(self, seat: int) -> Cards:
        cards = self.dealt[seat] + self._drawn(seat)
        return in_order(without(cards, *self.discards[seat : seat + 1], self.played))

    def view(self, seat: int | str | None = None) -> View:
        """Hide what a seat cannot see.

        Args:
            seat: As for `hand`. By default, the seat to act.

        Returns:
            What that seat knows, which is what advice and bots take.

        Raises:
            InputError: If there is no such seat.
        """
        return self._own_view if seat is None else self._view(read_seat(seat))

    @functools.cached_property
    def _own_view(self) -> View:
        return self._view(self.seat)

    def _view(self, seat: int) -> View:
        took = tuple(map(len, self.discards))
        contests = [self.picks[at : at + 2] for at in range(0, len(self.picks), 2)]
        classes = list(zip(CLASSES, contests, strict=False))
        seen = self.talon[took[ELDER] : ELDERS_SHARE] if seat == ELDER and took else ()
        is_blanche_shown = self.rules.blanche_shown and any(self.blanche)

        def shown(by: int, due: bool) -> tuple[Pick, ...]:
            return tuple(shown_by(by, kind, *both) for kind, both in classes if due)

        view = View(
            seat=seat,
            phase=self.phase,
            to_act=seat == self.seat and not self.over,
            hand=self._hand(seat),
            dealt=self.dealt[seat],
            discards=self.discards[seat] if seat < len(took) else (),
            drawn=self._drawn(seat),
            seen=() if UNKNOWN in seen else seen,
            turned_up=self._left() if self.turned_up else (),
            blanche=self.blanche,
            took=took,
            picks=self.picks[seat::2],
            calls=tuple(call_of(kind, *both) for kind, both in classes),
            shown=(
                shown(ELDER, self.phase in (PLAY, OVER)),
                shown(YOUNGER, bool(self.played) or self.over),
            ),
            played=self.played,
            rules=self.rules,
            standing=self.standing,
            blanche_cards=self.dealt[self.blanche.index(True)] if is_blanche_shown else (),
        )
        return vouched_for(view)

    def actions(self) -> tuple[str, ...]:
        """Every legal action of the seat to act."""
        return self.view().actions

    def play(self, action: Text) -> Self:
        """The same as `after`."""
        return self.after(action)

    def after(self, action: Text) -> Self:
        """Take the next player's action.

        Args:
            action: A word, a call, some cards or a card, as the manual's notation has it.

        Returns:
            The next state. This one is left as it was.

        Raises:
            InputError: If the action is not legal. The message names the rule that it breaks.
        """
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

    @property
    def history(self) -> tuple[str, ...]:
        """Every action so far, hidden ones too, as `after` takes them."""
        said = [ANNOUNCE if announced else PASS for announced in self.blanche]
        exchange = [*said, *map(discard_text, self.discards)] if self.talon else []
        talon = [] if self.turned_up is None else [TURN_UP if self.turned_up else LEAVE]
        return (*exchange, *talon, *map(pick_text, self.picks), *self.played)

    def to_json(self) -> str:
        """The deal as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json(
            "piquet.Deal",
            rules=options_of(self.rules),
            standing=self.standing,
            dealt=self.dealt,
            talon=self.talon or None,
            history=self.history,
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with stored.from_json("piquet.Deal", text) as fields:
            (elder, younger), rules = fields["dealt"], Rules(**fields["rules"])
            deal = cls.of(elder, younger, fields["talon"], rules=rules, standing=fields["standing"])
            for action in items_of(fields["history"], "a history is a list of actions"):
                deal = deal.after(action)
            return deal
