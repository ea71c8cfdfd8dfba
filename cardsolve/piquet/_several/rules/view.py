"""What one seat knows of a deal of Normand or Voleur, and what it may do."""

import itertools
import weakref
from dataclasses import dataclass

from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.declarations import CLASSES, Call, Pick, pick_text
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    OVER,
    PASS,
    PLAY,
    discard_text,
    is_blanche,
)
from cardsolve.piquet._several.rules.contest import legal_picks
from cardsolve.piquet._several.rules.form import FORMS, Rules
from cardsolve.piquet._several.rules.tricks import playable
from cardsolve.piquet._several.rules.view_check import checked_fields


@public
@dataclass(frozen=True)
class View:
    """All that one seat may know, and nothing else. `Deal.view` and `read_view` make one.

    Attributes:
        form: "normand" or "voleur".
        seat: From 0 for Elder, in the order of play.
        phase: "blanche", "exchange", "point", "sequence", "set", "play" or "over".
        turn: The seat to act.
        hand: The cards that this seat holds now.
        dealt: The cards that it was dealt.
        discards: Those that it threw, if it is Normand's dealer.
        drawn: Those that it then drew, from the top.
        blanche: Whether each seat that has spoken announced carte blanche.
        blanche_cards: For each of them, the hand that he showed under `Rules.blanche_shown`.
        took: How many cards Normand's dealer took, once he has.
        picks: What this seat has declared in each class so far.
        calls: For each class, what was heard from each seat that has spoken. A `Call` has the size
            and height of the seat's own combination, as far as he told them, and his answer to the
            best call of his opponents, which is "" if they had made none.
        shown: For each class, what each seat has shown. Empty until all that scores is shown.
        played: The cards played, in order.
        rules: The rule options.
        standing: Each side's total before the deal, or None if it is part of no game.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> view = several.Deal.shuffled("normand", random.Random(1)).after("pass").view()
        >>> view.phase, view.seat, view.actions
        ('blanche', 1, ('announce', 'pass'))
        >>> several.View.from_json(view.to_json()) == view
        True
    """

    form: str
    seat: int
    phase: str
    turn: int
    hand: Cards
    dealt: Cards
    discards: Cards
    drawn: Cards
    blanche: tuple[bool, ...]
    blanche_cards: tuple[Cards, ...]
    took: int | None
    picks: tuple[Pick, ...]
    calls: tuple[tuple[Call, ...], ...]
    shown: tuple[tuple[Pick, ...], ...]
    played: Cards
    rules: Rules
    standing: tuple[int, ...] | None

    @property
    def to_act(self) -> bool:
        """Whether it is this seat's turn."""
        return self.turn == self.seat and self.phase != OVER

    @property
    def actions(self) -> tuple[str, ...]:
        """Every legal action. There are none out of turn."""
        form = FORMS[self.form]
        if not self.to_act:
            return ()
        if self.phase == PLAY:
            return playable(form, self.hand, self.played)
        if self.phase == BLANCHE:
            return (ANNOUNCE, PASS) if is_blanche(self.hand) else (PASS,)
        if self.phase in CLASSES:
            return tuple(map(pick_text, legal_picks(form, self.phase, self.hand)))
        throws = (itertools.combinations(self.hand, size) for size in range(form.talon_size + 1))
        return tuple(map(discard_text, itertools.chain(*throws)))

    def to_json(self) -> str:
        """The view as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json("piquet.several.View", **vars(self) | {"rules": vars(self.rules)})

    @classmethod
    def from_json(cls, text: str) -> "View":
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with stored.from_json("piquet.several.View", text) as fields:
            return checked_view(stored.built(cls, fields, rules=Rules(**fields["rules"])))


# By id, the living views that a `Deal` made. A bot would lose time checking them.
_sound: "weakref.WeakValueDictionary[int, View]" = weakref.WeakValueDictionary()


def vouched_for(view: View) -> View:
    """A view that the rules engine has made."""
    _sound[id(view)] = view
    return view


def checked_view(view: object) -> View:
    """A view with plain tuples and numbers in it, whose parts agree."""
    if not isinstance(view, View):
        raise InputError(
            "advice is for what one seat knows of a deal of Normand or Voleur, such as "
            f"deal.view(), not a {type(view).__module__}.{type(view).__name__}"
        )
    return view if id(view) in _sound else View(**checked_fields(vars(view)))


def checked_turn(view: object) -> View:
    """`checked_view`, for the seat that is to act."""
    view = checked_view(view)
    if view.phase == OVER:
        raise InputError("the deal is over, so there is nothing to advise")
    if not view.to_act:
        names = FORMS[view.form].seat_names
        raise InputError(
            f"it is {names[view.turn]}'s turn in the {view.phase}; "
            f"add what he did, and {names[view.seat]} can be advised"
        )
    return view
