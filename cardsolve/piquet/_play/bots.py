"""Players, who take a view and give an action."""

import random
from collections.abc import Callable
from dataclasses import replace

from cardsolve._core.checks import one_of, seeded, whole_number
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.advice import discard_search, options_in
from cardsolve.piquet._advice.picks import picks_to_try, table_mix
from cardsolve.piquet._advice.settings import Settings, checked_effort
from cardsolve.piquet._model.blueprint import Blueprint, chosen
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.cards import cards_in
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.view import EXCHANGE, TALON, View, discard_text
from cardsolve.piquet._rules.view_check import checked_turn

Player = Callable[[View], str]

PLAYERS = "bot", "points", "honest", "rules", "random"
BOT_EFFORT = 0.25


def _rng(seed: int, view: View) -> random.Random:
    """One stream for each decision, so that a player has no state and threads can share it."""
    return random.Random(f"{seed} {view.dealt} {view.phase} {len(view.played)}")


def _seed(seed: int | None) -> int:
    return seeded(None).getrandbits(63) if seed is None else whole_number("seed", seed, 0)


class Bot:
    """A player who follows the advice, for points or for the partie.

    It declares by the solved table, except in the last deal of a partie, where it searches.

    Args:
        blueprint: By default, the shipped one.
        seed: With the same seed, the same view always gets the same action.
        effort: As for `advise`.
    """

    def __init__(
        self,
        blueprint: Blueprint | None = None,
        seed: int | None = None,
        effort: float = BOT_EFFORT,
    ) -> None:
        self._blueprint, self._effort = chosen(blueprint), checked_effort(effort)
        self._seed = _seed(seed)

    def __call__(self, view: View) -> str:
        """The action for the seat whose view this is."""
        view = checked_turn(view)
        rng = _rng(self._seed, view)
        if view.phase in CLASSES:
            last = view.standing is not None and view.standing.deals_left == 1
            if not last or len(picks_to_try(view)) == 1:
                mix = table_mix(view, self._blueprint._habits)
                return rng.choices(list(mix), list(mix.values()))[0]
        elif view.phase not in (EXCHANGE, TALON) and len(view.actions) == 1:
            return view.actions[0]
        with Workers(1) as workers:
            settings = Settings(self._blueprint, self._effort, rng.getrandbits(63), workers)
            if view.phase == EXCHANGE:
                search = discard_search(view, view.blanche[view.seat], settings)
                return discard_text(cards_in(search.discards[0]))
            return options_in(view, settings)[0][0].action


def player(
    name: str,
    *,
    blueprint: Blueprint | None = None,
    seed: int | None = None,
    effort: float = BOT_EFFORT,
) -> Player:
    """A player to measure others against.

    Args:
        name: "bot"; "points", a bot that ignores the partie; "honest", a bot that never sinks;
            "rules", who follows rules of thumb; or "random".
        blueprint: As for `Bot`.
        seed: As for `Bot`.
        effort: As for `Bot`.
    """
    name = one_of("player", name, PLAYERS)
    bot, luck = Bot(blueprint, seed, effort), _seed(seed)
    players: dict[str, Player] = {
        "points": lambda view: bot(replace(view, standing=None)),
        "honest": lambda view: by_rule(view) if view.phase in CLASSES else bot(view),
        "rules": by_rule,
        "random": lambda view: _rng(luck, view).choice(view.actions),
    }
    return bot if name == "bot" else lambda view: players[name](checked_turn(view))
