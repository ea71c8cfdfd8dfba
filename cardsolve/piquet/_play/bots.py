"""Players of Piquet, who take a view and give an action: the bot, and some plain yardsticks."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._play.levels import (
    BEGINNER,
    CASUAL,
    EXPERT,
    LEVELS,
    STRONG,
    checked_level,
    level_of,
    quantal_response,
)
from cardsolve.piquet._advice.advice import weigh
from cardsolve.piquet._advice.card_play import solved_mix
from cardsolve.piquet._advice.declaring import picks_to_try, table_mix
from cardsolve.piquet._advice.discard import discard_search, thrown_text
from cardsolve.piquet._advice.options import mix_of
from cardsolve.piquet._advice.settings import (
    AVERAGING,
    SEARCH,
    Settings,
    checked_effort,
    checked_method,
)
from cardsolve.piquet._blueprint.blueprint import Blueprint, checked_blueprint
from cardsolve.piquet._blueprint.equity import is_last_deal, stakes_under
from cardsolve.piquet._open.stakes import point_at
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.two_hand import View
from cardsolve.piquet._rules.views import BaseView

Player = Callable[[View], str]

PLAYERS = "bot", "averaging", "points", "honest", "rules", "random", *LEVELS
BOT_EFFORT = 0.25
_SINKING_EFFORT = 1.0  # The blueprint seldom sinks, so there is time for a full search.
_ROUGH_ROUNDS = 3  # Of the search for a discard. They leave the forty that a person might think of.


class _Temperatures(NamedTuple):
    """The points that a choice must lose for a level to make it e times more rarely."""

    discard: float
    card: float


# These are a choice. The benchmark `piquet-levels` measures what each level loses.
_TEMPERATURES = {
    BEGINNER: _Temperatures(4.0, 2.0),
    CASUAL: _Temperatures(1.5, 0.7),
    STRONG: _Temperatures(0.6, 0.2),
}


@public  # It is not exported, but `help` names it as the base of each `Bot`.
class BaseBot(ABC):
    """A bot for any form of Piquet. It has no state, so threads can share it."""

    _VIEW: ClassVar[type[BaseView]]  # The kind of view that its search takes.

    def __init__(self, level: str, effort: float, seed: int | None) -> None:
        self._level, self._effort = checked_level(level), checked_effort(effort)
        self._seed = seeded(None).getrandbits(63) if seed is None else whole_number("seed", seed, 0)

    def probabilities(self, view: BaseView) -> dict[str, float]:
        """Find the mix that it samples from.

        An expert mixes only in the two-hand game, and there only declarations and cards.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each action that it may take.

        Raises:
            InputError: If it is not that seat's turn, or no hands fit the view.
        """
        view = self._VIEW._checked_turn(view)
        if view.phase in (BLANCHE, PLAY) and len(view.actions) == 1:
            return {view.actions[0]: 1.0}
        return self._mix(view)

    def __call__(self, view: BaseView) -> str:
        """The action for the seat whose view this is."""
        view = self._VIEW._checked_turn(view)
        mix = self.probabilities(view)
        return self._rng(view).choices(list(mix), list(mix.values()))[0]

    def _rng(self, view: BaseView) -> random.Random:
        """A generator for one decision, which depends only on that and on the bot's seed."""
        return random.Random(f"{self._seed} {view.dealt} {view.phase} {len(view.played)}")

    @abstractmethod
    def _mix(self, view: Any) -> dict[str, float]:
        """How often to take each action, by the search for its form."""


@public
class Bot(BaseBot):
    """A player who follows the advice. Call it with a `View` to get an action.

    It plays for points, for the payment if the view has a standing, or au cent for the game. It
    declares by the solved table, but searches before it sinks, and in the last deal of a partie.

    Args:
        blueprint: By default, the shipped one.
        seed: With the same seed, the same view always gets the same action.
        effort: As for `advise`.
        method: As for `advise`. With "averaging" a deal takes about a tenth of the time.
        level: "beginner", "casual", "strong" or "expert". Below that, it errs in its discards and
            cards, by small losses more often than large; it declares everything, and averages.

    Raises:
        InputError: If `blueprint` is not a `Blueprint`, or there is no such method or level.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> piquet.Bot(seed=1, method="averaging")(view)
        'QS'
    """

    _VIEW = View
    _method, _level = AVERAGING, EXPERT  # For a bot which was pickled before there was a choice.

    def __init__(
        self,
        blueprint: Blueprint | None = None,
        seed: int | None = None,
        effort: float = BOT_EFFORT,
        method: str = SEARCH,
        level: str = EXPERT,
    ) -> None:
        super().__init__(level, effort, seed)
        self._blueprint, self._method = checked_blueprint(blueprint), checked_method(method)

    def _mix(self, view: View) -> dict[str, float]:
        if self._level != EXPERT:
            return self._erring_mix(view)
        if view.phase == PLAY and self._method == SEARCH and view.rules.small_cards_count:
            with self._settings(view, self._effort) as settings:
                return solved_mix(view, settings)
        if view.phase in CLASSES:
            return self._declaration(view)
        return self._searched(view, self._effort)

    def _erring_mix(self, view: View) -> dict[str, float]:
        """It weighs discards roughly and averages its cards, and errs in both. It never sinks."""
        if view.phase not in (EXCHANGE, PLAY):
            return {by_rule(view): 1.0}
        temperatures = _TEMPERATURES[self._level]
        one_point = point_at(stakes_under(view.rules, view.standing, self._blueprint))
        with self._settings(view, self._effort) as settings:
            if view.phase == PLAY:
                values = {option.action: option.value for option in weigh(view, settings).options}
                return quantal_response(values, temperatures.card * one_point)
            search = discard_search(view, view.blanche[view.seat], settings, _ROUGH_ROUNDS)
            means = search.values(len(search.discards)).mean(axis=0).tolist()
        values = dict(zip(map(thrown_text, search.discards), means, strict=True))
        return quantal_response(values, temperatures.discard * one_point)

    def _declaration(self, view: View) -> dict[str, float]:
        """The blueprint's mix of declarations, or a search where that cannot be trusted.

        The blueprint knows neither the cards taken, nor a repique, nor the totals of a partie. So
        the bot searches in a last deal, and whenever the blueprint would sink.
        """
        mix, picks = table_mix(view, self._blueprint._habits), picks_to_try(view)
        if len(picks) == 1:
            return mix
        if is_last_deal(view.standing):
            return self._searched(view, self._effort)
        if list(mix) != [pick_text(picks[0])]:
            return self._searched(view, max(self._effort, _SINKING_EFFORT))
        return mix

    @contextmanager
    def _settings(self, view: View, effort: float) -> Iterator[Settings]:
        with Workers(1) as workers:
            yield Settings(self._blueprint, effort, self._rng(view).getrandbits(63), workers)

    def _searched(self, view: View, effort: float) -> dict[str, float]:
        """The mix that advice gives, with any cards chosen by averaging."""
        with self._settings(view, effort) as settings:
            if view.phase == EXCHANGE:
                search = discard_search(view, view.blanche[view.seat], settings)
                return {thrown_text(search.discards[0]): 1.0}
            mix = mix_of(weigh(view, settings).options)
        return {action: chance for action, chance in mix.items() if chance}


def for_points(view: View) -> View:
    """A view as it would be in a single deal, played for points."""
    rules = replace(view.rules, target=None, small_cards_count=True)
    return replace(view, rules=rules, standing=None)


# The players that are not just a bot. Each takes one, and a checked view.
_YARDSTICKS: dict[str, Callable[[BaseBot, Any], str]] = {
    "points": lambda bot, view: bot(for_points(view)),
    "honest": lambda bot, view: by_rule(view) if view.phase in CLASSES else bot(view),
    "rules": lambda _, view: by_rule(view),
    "random": lambda bot, view: bot._rng(view).choice(view.actions),
}


def named_player(name: str, bot: BaseBot) -> Callable[[Any], str]:
    """The yardstick with a name, for the form that a bot plays. For any other name, that bot."""
    if name not in _YARDSTICKS:
        return bot
    return lambda view: _YARDSTICKS[name](bot, bot._VIEW._checked_turn(view))


@public
def player(
    name: str,
    *,
    blueprint: Blueprint | None = None,
    seed: int | None = None,
    effort: float = BOT_EFFORT,
) -> Player:
    """Make a player to measure others against.

    Args:
        name: "bot"; "averaging", a bot with that method; "points", a bot that ignores the totals;
            "honest", a bot that never sinks; "rules", who follows rules of thumb; "random"; or a
            level of `Bot`.
        blueprint: As for `Bot`.
        seed: As for `Bot`.
        effort: As for `Bot`.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> piquet.player("rules")(view)
        'AS'
    """
    name = one_of("player", name, PLAYERS)
    method = AVERAGING if name == "averaging" else SEARCH
    return named_player(name, Bot(blueprint, seed, effort, method, level_of(name)))
