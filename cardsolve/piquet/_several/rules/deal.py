"""A deal of Normand or Voleur, in plain Python. Every kernel is tested against it."""

import functools
import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from cardsolve._core.chance import checked_rng
from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.cards import (
    PACK,
    Cards,
    check_apart,
    in_order,
    read_cards,
    read_talon,
    without,
)
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, Pick, pick_text, read_pick
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    EXCHANGE,
    OVER,
    PASS,
    PLAY,
    discard_text,
)
from cardsolve.piquet._several.rules import contest
from cardsolve.piquet._several.rules.actions import read_action
from cardsolve.piquet._several.rules.count import Count, count
from cardsolve.piquet._several.rules.form import (
    FORMS,
    Form,
    Rules,
    Turn,
    checked_rules,
    checked_standing,
    form_named,
    read_seat,
)
from cardsolve.piquet._several.rules.turns import steps_taken, turn_after
from cardsolve.piquet._several.rules.view import View, vouched_for


def read_hand(form: Form, seat: int, text: Text) -> Cards:
    """One seat's cards, in order."""
    name = f"hand of {form.seat_names[seat]}"
    if len(cards := read_cards(text, name)) != form.hand_size:
        raise InputError(
            f"the {name} has {len(cards)} cards, and a hand of {form.title} has {form.hand_size}"
        )
    return in_order(cards)


def read_hands(form: Form, texts: Iterable[Text]) -> tuple[Cards, ...]:
    """Every seat's cards, Elder's first. None may be in two hands."""
    expected = f"{form.title} takes a list of {form.seats} hands, Elder's first"
    hands: list[Cards] = []
    for seat, text in enumerate(items_of(texts, expected, form.seats)):
        hands.append(read_hand(form, seat, text))
        for name, earlier in zip(form.seat_names, hands[:-1], strict=False):
            check_apart(hands[-1], earlier, f"in {name}'s hand")
    return tuple(hands)


@public
@dataclass(frozen=True)
class Deal:
    """The whole state of a deal of Normand or Voleur, hidden cards and all.

    Seats count from 0 for Elder, in the order of play, and the last is the dealer. Start a deal
    with `of` or `shuffled`. It never changes: `after` returns the next state. Each seat acts in
    every phase, even with one legal action, so that a turn gives nothing away.

    Attributes:
        form: "normand" or "voleur".
        dealt: Each seat's hand, as dealt.
        talon: Normand's two cards, from the top.
        rules: The rule options.
        standing: Each side's total before the deal, or None if it is part of no game.
        blanche: Whether each seat that has spoken announced carte blanche.
        discards: What Normand's dealer threw, once he has chosen.
        picks: For point, sequence and set, what each seat that has spoken declared.
        played: The cards played, in order.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> deal = several.Deal.shuffled("voleur", random.Random(1))
        >>> while not deal.over:
        ...     deal = deal.after(deal.actions()[0])
        >>> len(deal.played), len(deal.count.totals)
        (32, 2)
    """

    form: str
    dealt: tuple[Cards, ...]
    talon: Cards
    rules: Rules = field(default_factory=Rules)
    standing: tuple[int, ...] | None = None
    blanche: tuple[bool, ...] = ()
    discards: Cards | None = None
    picks: tuple[tuple[Pick, ...], ...] = ((), (), ())
    played: Cards = ()

    @classmethod
    def of(
        cls,
        form: str,
        hands: Iterable[Text],
        talon: Text | None = None,
        *,
        rules: Rules | None = None,
        standing: Iterable[int] | None = None,
    ) -> Self:
        """Start a deal with the given cards.

        Args:
            form: "normand" or "voleur".
            hands: Each seat's cards, Elder's first.
            talon: Normand's other two, from the top. By default they lie in the pack's order.
            rules: The rule options.
            standing: In a game, each side's total so far, Elder's first.

        Returns:
            The deal before any action.

        Raises:
            InputError: If a hand has the wrong number of cards, or a card is in two places.
        """
        game = form_named(form)
        dealt = read_hands(game, hands)
        rest = without(PACK, *dealt) if talon is None else read_talon(talon)
        check_apart(rest, sum(dealt, ()), "in a hand")
        if len(rest) != game.talon_size:
            raise InputError(
                f"the talon has {len(rest)} cards, and that of {game.title} has {game.talon_size}"
            )
        return cls(game.name, dealt, rest, checked_rules(rules), checked_standing(game, standing))

    @classmethod
    def shuffled(
        cls,
        form: str,
        rng: random.Random,
        *,
        rules: Rules | None = None,
        standing: Iterable[int] | None = None,
    ) -> Self:
        """Start a deal from a shuffled pack.

        Args:
            form: "normand" or "voleur".
            rng: A `random.Random` or a NumPy generator.
            rules: The rule options.
            standing: As for `of`.

        Returns:
            The deal before any action.

        Raises:
            InputError: If there is no such form, or a total has reached 100.
        """
        game = form_named(form)
        pack, size = checked_rng(rng).sample(PACK, len(PACK)), game.hand_size
        dealt = tuple(in_order(pack[seat * size :][:size]) for seat in range(game.seats))
        talon = tuple(pack[game.seats * size :])
        return cls(game.name, dealt, talon, checked_rules(rules), checked_standing(game, standing))

    @property
    def _form(self) -> Form:
        return FORMS[self.form]

    @property
    def _steps(self) -> int:
        return steps_taken(self.blanche, self.discards is not None, self.picks, self.played)

    @functools.cached_property
    def _turn(self) -> Turn:
        turn = turn_after(self._form, self._steps, self.played)
        counted_out = self.standing is not None and self.count.winner is not None
        return turn._replace(phase=OVER) if counted_out else turn

    @property
    def phase(self) -> str:
        """As in a `View`."""
        return self._turn.phase

    @property
    def seat(self) -> int:
        """The seat to act."""
        return self._turn.seat

    @property
    def over(self) -> bool:
        """Whether the last trick has been played, or somebody has counted out."""
        return self.phase == OVER

    @functools.cached_property
    def count(self) -> Count:
        """The points so far. Voleur's are counted from the end of the first trick."""
        if self._form.has_partners and self._steps < len(self._form.opening):
            return Count(self.form, ())
        return count(self._form, self.blanche, self.picks, self.played, self.standing)

    def _exchanged(self, seat: int) -> tuple[Cards, Cards]:
        """What a seat has thrown, and what it drew."""
        thrown = (self.discards or ()) if seat == self._form.dealer else ()
        return thrown, self.talon[: len(thrown)]

    def hand(self, seat: int | str) -> Cards:
        """Look at one hand.

        Args:
            seat: Its number, or its name: "elder", "middle" or "dealer" in Normand, and "elder",
                "second", "third" or "dealer" in Voleur.

        Returns:
            The cards that it holds now, by suit and from high to low.

        Raises:
            InputError: If there is no such seat.
        """
        return self._hand(read_seat(self._form, seat))

    def _hand(self, seat: int) -> Cards:
        thrown, drawn = self._exchanged(seat)
        return in_order(without(self.dealt[seat] + drawn, thrown, self.played))

    def view(self, seat: int | str | None = None) -> View:
        """Hide what a seat cannot see.

        Args:
            seat: As for `hand`. By default, the seat to act.

        Returns:
            What that seat knows, which is what advice and bots take.

        Raises:
            InputError: If there is no such seat.
        """
        return self._own_view if seat is None else self._view(read_seat(self._form, seat))

    @functools.cached_property
    def _own_view(self) -> View:
        return self._view(self.seat)

    def _view(self, seat: int) -> View:
        form, (thrown, drawn) = self._form, self._exchanged(seat)
        contests = list(zip(CLASSES, self.picks, strict=True))
        is_shown = self.over or self._steps >= len(form.opening)
        view = View(
            form=self.form,
            seat=seat,
            phase=self.phase,
            turn=self.seat,
            hand=self._hand(seat),
            dealt=self.dealt[seat],
            discards=thrown,
            drawn=drawn,
            blanche=self.blanche,
            blanche_cards=tuple(
                hand if announced and self.rules.blanche_shown else ()
                for hand, announced in zip(self.dealt, self.blanche, strict=False)
            ),
            took=None if self.discards is None else len(self.discards),
            picks=tuple(picks[seat] for picks in self.picks if seat < len(picks)),
            calls=tuple(contest.calls_of(form, kind, picks) for kind, picks in contests),
            shown=tuple(
                contest.shown(form, kind, picks) if is_shown and len(picks) == form.seats else ()
                for kind, picks in contests
            ),
            played=self.played,
            rules=self.rules,
            standing=self.standing,
        )
        return vouched_for(view)

    def actions(self) -> tuple[str, ...]:
        """Every legal action of the seat to act."""
        return self.view().actions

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
            return replace(self, discards=() if action == NOTHING else tuple(action.split()))
        if view.phase == PLAY:
            return replace(self, played=(*self.played, action))
        picks = list(self.picks)
        picks[CLASSES.index(view.phase)] += (read_pick(view.phase, action, view.hand),)
        return replace(self, picks=tuple(picks))

    @property
    def history(self) -> tuple[str, ...]:
        """Every action so far, hidden ones too, as `after` takes them."""
        cards = iter(self.played)
        by_phase = {
            BLANCHE: iter(ANNOUNCE if announced else PASS for announced in self.blanche),
            EXCHANGE: iter([discard_text(self.discards or ())]),
            **{
                kind: map(pick_text, picks) for kind, picks in zip(CLASSES, self.picks, strict=True)
            },
            PLAY: cards,
        }
        opening = [next(by_phase[turn.phase]) for turn in self._form.opening[: self._steps]]
        return (*opening, *cards)

    def to_json(self) -> str:
        """The deal as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json(
            "piquet.several.Deal",
            form=self.form,
            rules=vars(self.rules),
            standing=self.standing,
            dealt=self.dealt,
            talon=self.talon,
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
        with stored.from_json("piquet.several.Deal", text) as fields:
            rules, standing = Rules(**fields["rules"]), fields["standing"]
            cards = fields["dealt"], fields["talon"]
            deal = cls.of(fields["form"], *cards, rules=rules, standing=standing)
            for action in items_of(fields["history"], "a history is a list of actions"):
                deal = deal.after(action)
            return deal
