"""A deal of Piquet for points, as an OpenSpiel game. Importing this module registers each form.

They are `piquet`, `piquet_normand` and `piquet_voleur`. Chance deals one card at a time. A discard
or a declaration is spelt out a card at a time and ended with "done", so that the actions stay few.
"""

import dataclasses
import functools
import random
from collections.abc import Iterator
from typing import Any, ClassVar

from cardsolve._cfr.general.game import Chance, Decision, End, Turn
from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel import hosting
from cardsolve._interop.openspiel.library import pyspiel
from cardsolve._old_pickles import finder
from cardsolve.piquet._rules.actions import ANNOUNCE, LEAVE, PASS, TURN_UP
from cardsolve.piquet._rules.counts import lead_of
from cardsolve.piquet._rules.deals import AnyDeal, steps_of
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING
from cardsolve.piquet._rules.forms import (
    ALL_FORMS,
    EXCHANGE,
    TWO_HAND,
    Form,
    options_of,
)
from cardsolve.piquet._rules.pack import PACK, in_order
from cardsolve.piquet._rules.several import classes_of
from cardsolve.piquet._rules.two_hand import View

_MOST_POINTS = 250.0  # No side counts as many in one deal.
_DONE = "done"
_ACTIONS = (ANNOUNCE, PASS, TURN_UP, LEAVE, "+", _DONE, *PACK)
_SPELT = EXCHANGE, *CLASSES  # The phases whose actions are spelt out.
_AU_CENT = "target", "small_cards_count"  # The rule options that do not suit a single deal.
# The parts of a view that differ from seat to seat, and the words that a seat has spelt so far.
_PRIVATE = "seat", "to_act", "hand", "dealt", "discards", "drawn", "seen", "picks", "spelt"


def _spelling(action: str) -> tuple[str, ...]:
    return *action.replace(NOTHING, "").split(), _DONE


class DealNode(hosting.Node):
    """A deal, and the words spelt towards its next action. Before it exists, the cards dealt."""

    def __init__(self, deal: AnyDeal | None, words: tuple[str, ...] = ()) -> None:
        self.deal, self.words = deal, words

    def __reduce__(self) -> tuple[Any, ...]:
        return DealNode, (self.deal, self.words)

    def __str__(self) -> str:
        return f"{self.deal} {' '.join(self.words)}"

    @functools.cached_property
    def turn(self) -> Turn:  # type: ignore[override]
        deal, words = self.deal, self.words
        if deal is None:
            left = [card for card in PACK if card not in words]
            return Chance(dict.fromkeys(left, 1 / len(left)))
        if deal.over:
            return End(lead_of(deal.count.totals, 0))
        if deal.phase not in _SPELT:
            return Decision(deal.seat, "", deal.actions())
        spellings, at = map(_spelling, deal.actions()), len(words)
        return Decision(deal.seat, "", list({each[at] for each in spellings if each[:at] == words}))


class Piquet(hosting.Game):
    """Elder is player 0. Each player is paid his side's lead, so the payments add up to 0."""

    form: ClassVar[Form]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.rules = rules = classes_of(self.form).rules(**self.defaults | (params or {}))
        reload = functools.partial(_reloaded, self.form.name, rules)
        super().__init__(_parameters(rules), _ACTIONS, PACK, _limits_of(self.form), reload)

    def root(self) -> DealNode:
        return DealNode(None)

    def after(self, node: DealNode, move: str) -> DealNode:
        deal, words = node.deal, (*node.words, move)
        if deal is None:
            if move in node.words:
                raise InputError(f"{move} is already dealt, and the pack has one of each")
            return (
                DealNode(self._deal_of(words)) if len(words) == len(PACK) else DealNode(None, words)
            )
        if not isinstance(node.turn, Decision) or move not in node.turn.actions:
            raise InputError(f"{move!r} is not a legal action here")
        if deal.phase not in _SPELT:
            return DealNode(deal.after(move))
        return DealNode(deal.after(node.words)) if move == _DONE else DealNode(deal, words)

    def _deal_of(self, pack: tuple[str, ...]) -> AnyDeal:
        """Elder's hand is dealt first, and any talon last."""
        form, size = self.form, self.form.hand_size
        hands = tuple(in_order(pack[seat * size :][:size]) for seat in range(form.seats))
        return classes_of(form).deal._of(form, hands, pack[form.seats * size :], self.rules, None)

    def payoffs(self, node: DealNode) -> list[float]:
        assert node.deal is not None
        return [float(lead_of(node.deal.count.totals, side)) for side in self.form.sides]

    def resampled(self, state: hosting.State, player: int, rng: random.Random) -> Iterator[str]:
        """The hidden cards are drawn as the player believes them to lie."""
        if self.form is not TWO_HAND:
            raise InputError(f"{self.form.title} cannot resample a state; `piquet` can")
        from cardsolve.piquet._export.resampling import deal_like  # It needs Numba.

        deal, words = state.now.deal, state.now.words
        if deal is None:
            yield from rng.sample(PACK, len(words))
            return
        other = deal_like(deal.view(player), rng)
        for cards in *other.dealt, other.talon:
            yield from cards
        for before, action in steps_of(other):
            yield from _spelling(action) if before.phase in _SPELT else [action]
        if deal.seat == player:
            yield from words

    @staticmethod
    def observation(node: DealNode, player: int, parts: hosting.Observed) -> str:
        """A seat's view, and what it has spelt so far."""
        if node.deal is None:
            return f"seat {player} waits for the deal" if parts.private else ""
        view: Any = node.deal.view(player)
        spelt = " ".join(node.words) if node.deal.seat == player else ""
        if parts.public and parts.private:
            if isinstance(view, View) and view.blanche_cards:  # Its own text leaves these out.
                return f"{view} shown {' '.join(view.blanche_cards)}; {spelt}"
            return f"{view} {spelt}"
        facts = {field.name: getattr(view, field.name) for field in dataclasses.fields(view)}
        return "; ".join(
            f"{name} {fact}"
            for name, fact in (facts | {"spelt": spelt}).items()
            if (parts.private if name in _PRIVATE else parts.public)
        )


def _limits_of(form: Form) -> hosting.Limits:
    if form is TWO_HAND:  # These are tighter, and OpenSpiel's playthroughs print them.
        return hosting.Limits(payoff=200.0, decisions=133, chance_moves=len(PACK))
    # A declaration has at most a word for each card, and as many again between and after them.
    each_seat = 1 + len(CLASSES) * 2 * form.hand_size + form.hand_size
    return hosting.Limits(_MOST_POINTS, form.seats * each_seat + form.talon_size + 1, len(PACK))


def _name_of(form: Form) -> str:
    return form.title.lower().replace(" ", "_")


def _parameters(rules: Any) -> dict[str, Any]:
    options = options_of(rules)
    if "target" in options:
        raise InputError("the OpenSpiel game is one deal for points, so it cannot have a target")
    return options


def game_of(rules: Any, form: Form = TWO_HAND) -> Any:
    """The registered game of a form, under its `Rules`."""
    return pyspiel.load_game(_name_of(form), _parameters(rules))


def _reloaded(form: str, rules: Any) -> Any:
    return game_of(rules, ALL_FORMS[form])


def _register(form: Form) -> None:
    """OpenSpiel takes a class for each name."""
    usual = vars(classes_of(form).rules())
    attributes = {
        "form": form,
        "name": _name_of(form),
        "title": f"{form.title}, one deal",
        "defaults": {name: value for name, value in usual.items() if name not in _AU_CENT},
        "players": form.seats,
    }
    game: Any = type(form.name.title(), (Piquet,), attributes)
    game.register()


for _form in ALL_FORMS.values():
    _register(_form)


__getattr__ = finder(__name__)  # Old pickles name classes that were here.
