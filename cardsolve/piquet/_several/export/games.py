"""The OpenSpiel games `piquet_normand` and `piquet_voleur`. Importing this module registers them.

They have the two-hand game's actions and observations: chance deals one card at a time, and a
discard or a pick is spelt out a card at a time.
"""

from typing import Any, ClassVar, NoReturn

from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.hosting import game_type, observed
from cardsolve._interop.openspiel.library import pyspiel
from cardsolve.piquet._export.openspiel import _ACTIONS, PiquetState, _Observer
from cardsolve.piquet._rules.cards import PACK
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._several.records.record import MOST_POINTS
from cardsolve.piquet._several.rules.count import lead_of
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import NORMAND, VOLEUR, Form, Rules

_DEFAULTS = vars(Rules())


def _type_of(form: Form) -> Any:
    name, title = f"piquet_{form.name}", f"{form.title}, one deal"
    return game_type(name, title, _DEFAULTS, tensors=False, players=form.seats)


class SeveralGame(pyspiel.Game):  # type: ignore[misc]
    """A deal for points. Each player is paid his side's lead, so the payments add up to 0."""

    form: ClassVar[Form]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        form, self.rules = self.form, Rules(**_DEFAULTS | (params or {}))
        # A pick has at most a word for each card, and as many again between and after them.
        longest_pick = 2 * form.hand_size
        each_seat = 1 + len(CLASSES) * longest_pick + form.hand_size
        info = pyspiel.GameInfo(
            num_distinct_actions=len(_ACTIONS),
            max_chance_outcomes=len(PACK),
            num_players=form.seats,
            min_utility=-MOST_POINTS,
            max_utility=MOST_POINTS,
            utility_sum=0.0,
            max_game_length=form.seats * each_seat + form.talon_size + 1,
        )
        super().__init__(_type_of(form), info, vars(self.rules))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without this, a game written in Python loses its attributes when pickled."""
        return game_of, (self.form.name, self.rules)

    def new_initial_state(self) -> "SeveralState":
        """The state before the deal."""
        return SeveralState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Elder's hand is dealt first, and any talon last."""
        return len(PACK)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        """A player observes his `View`, or its public or its private part."""
        return _SeveralObserver(observed(self.get_type().short_name, iig_obs_type, params))


class Normand(SeveralGame):
    """For three players."""

    form = NORMAND


class Voleur(SeveralGame):
    """For players 0 and 2 against 1 and 3."""

    form = VOLEUR


class SeveralState(PiquetState):
    """The two-hand game's state, but for how the cards are dealt and the players paid."""

    now: Any  # Its deal is one of several seats.

    def returns(self) -> list[float]:
        sides = self.get_game().form.sides
        if not self.is_terminal():
            return [0.0] * len(sides)
        return [lead_of(self.now.deal.count.totals, side) for side in sides]

    def resample_from_infostate(self, player: int, sampler: object) -> NoReturn:
        raise InputError(f"{self.get_game().form.title} cannot resample a state; `piquet` can")

    def _deal_of(self, pack: tuple[str, ...]) -> Any:
        game = self.get_game()
        size, seats = game.form.hand_size, game.form.seats
        hands = [pack[seat * size :][:size] for seat in range(seats)]
        return Deal.of(game.form.name, hands, pack[seats * size :], rules=game.rules)


class _SeveralObserver(_Observer):
    def _as_text(self, view: object) -> str:
        return str(view)


for _game in Normand, Voleur:
    pyspiel.register_game(_type_of(_game.form), _game)


def game_of(form: str, rules: Rules) -> Any:
    """The registered game."""
    return pyspiel.load_game(f"piquet_{form}", vars(rules))
