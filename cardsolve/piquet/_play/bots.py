"""Players, who take a view and give an action."""

import random
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.public import public
from cardsolve._play.levels import EXPERT, LEVELS, checked_level
from cardsolve.piquet._advice.advice import discard_search, weigh
from cardsolve.piquet._advice.cards.solved_play import solved_mix
from cardsolve.piquet._advice.declarations.picks import picks_to_try, table_mix
from cardsolve.piquet._advice.exchange.discard import thrown_text
from cardsolve.piquet._advice.options import mix_of
from cardsolve.piquet._advice.settings import (
    AVERAGING,
    SEARCH,
    Settings,
    checked_effort,
    checked_method,
    checked_settings,
)
from cardsolve.piquet._model.blueprint import Blueprint, chosen
from cardsolve.piquet._model.outlook import is_last_deal
from cardsolve.piquet._play.erring import mix_at
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.view import View, checked_turn

Player = Callable[[View], str]

PLAYERS = "bot", "averaging", "points", "honest", "rules", "random", *LEVELS
BOT_EFFORT = 0.25
_SINKING_EFFORT = 1.0  # The table seldom sinks, so there is time to check it as advice would.


def _rng(seed: int, view: View) -> random.Random:
    """One stream for each decision, so that a player has no state and threads can share it."""
    return random.Random(f"{seed} {view.dealt} {view.phase} {len(view.played)}")


def for_points(view: View) -> View:
    """A view as it would be in a single deal, played for points."""
    rules = replace(view.rules, target=None, small_cards_count=True)
    return replace(view, rules=rules, standing=None)


def _seed(seed: int | None) -> int:
    return seeded(None).getrandbits(63) if seed is None else whole_number("seed", seed, 0)


@public
class Bot:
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

    _method, _level = AVERAGING, EXPERT  # For a bot which was pickled before there was a choice.

    def __init__(
        self,
        blueprint: Blueprint | None = None,
        seed: int | None = None,
        effort: float = BOT_EFFORT,
        method: str = SEARCH,
        level: str = EXPERT,
    ) -> None:
        self._blueprint, self._effort = chosen(blueprint), checked_effort(effort)
        self._seed, self._method = _seed(seed), checked_method(method)
        self._level = checked_level(level)

    def probabilities(self, view: View) -> dict[str, float]:
        """Find the mix that it samples from. An expert mixes only declarations and cards.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each action that it may take.

        Raises:
            InputError: If it is not that seat's turn.
        """
        view = checked_turn(view)
        if view.phase in (BLANCHE, PLAY) and len(view.actions) == 1:
            return {view.actions[0]: 1.0}
        if self._level != EXPERT:
            with self._settings(view, self._effort) as settings:
                return mix_at(self._level, view, settings)
        if view.phase == PLAY and self._method == SEARCH and view.rules.small_cards_count:
            with self._settings(view, self._effort) as settings:
                return solved_mix(view, settings)
        if view.phase in CLASSES:
            return self._declaration(view)
        return self._searched(view, self._effort)

    def __call__(self, view: View) -> str:
        """The action for the seat whose view this is."""
        view = checked_turn(view)
        mix = self.probabilities(view)
        return _rng(self._seed, view).choices(list(mix), list(mix.values()))[0]

    def _declaration(self, view: View) -> dict[str, float]:
        """The table knows neither the cards taken nor a repique, so its sinkings are searched."""
        mix, picks = table_mix(view, self._blueprint._habits), picks_to_try(view)
        if len(picks) == 1:
            return mix
        if is_last_deal(view.standing):
            return self._searched(view, self._effort)
        if list(mix) != [pick_text(picks[0])]:
            return self._searched(view, max(self._effort, _SINKING_EFFORT))
        return mix

    def _settings(self, view: View, effort: float) -> AbstractContextManager[Settings]:
        seed = _rng(self._seed, view).getrandbits(63)
        return checked_settings(self._blueprint, effort, seed, threads=1)

    def _searched(self, view: View, effort: float) -> dict[str, float]:
        with self._settings(view, effort) as settings:
            if view.phase == EXCHANGE:
                search = discard_search(view, view.blanche[view.seat], settings)
                return {thrown_text(search.discards[0]): 1.0}
            mix = mix_of(weigh(view, settings).options)
        return {action: chance for action, chance in mix.items() if chance}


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
    bot, luck = Bot(blueprint, seed, effort), _seed(seed)
    players: dict[str, Player] = {
        "bot": bot,
        "averaging": Bot(blueprint, seed, effort, AVERAGING),
        "points": lambda view: bot(for_points(view)),
        "honest": lambda view: by_rule(view) if view.phase in CLASSES else bot(view),
        "rules": by_rule,
        "random": lambda view: _rng(luck, view).choice(view.actions),
    }
    named = Bot(blueprint, seed, effort, level=name) if name in LEVELS else players[name]
    return named if isinstance(named, Bot) else lambda view: named(checked_turn(view))


@public
def simple_player(name: str, seed: int | None = None) -> Player:
    """The same as `player`, which is the name that the manual uses.

    Args:
        name: As for `player`.
        seed: As for `player`.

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
        >>> piquet.simple_player("rules")(view)
        'AS'
    """
    return player(name, seed=seed)
