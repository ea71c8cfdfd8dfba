"""Players, who take a view and give an action."""

import random
from collections.abc import Callable
from dataclasses import replace

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.advice import discard_search, options_in
from cardsolve.piquet._advice.picks import picks_to_try, table_mix
from cardsolve.piquet._advice.settings import Settings, checked_effort
from cardsolve.piquet._model.blueprint import Blueprint, chosen
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.cards import cards_in
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY, discard_text
from cardsolve.piquet._rules.view import View, checked_turn

Player = Callable[[View], str]

PLAYERS = "bot", "points", "honest", "rules", "random"
BOT_EFFORT = 0.25


def _rng(seed: int, view: View) -> random.Random:
    """One stream for each decision, so that a player has no state and threads can share it."""
    return random.Random(f"{seed} {view.dealt} {view.phase} {len(view.played)}")


def _seed(seed: int | None) -> int:
    return seeded(None).getrandbits(63) if seed is None else whole_number("seed", seed, 0)


@public
class Bot:
    """A player who follows the advice. Call it with a `View` to get an action.

    It plays for points, or for the payment if the view has a standing. It declares by the solved
    table, except in the last deal of a partie, where it searches.

    Args:
        blueprint: By default, the shipped one.
        seed: With the same seed, the same view always gets the same action.
        effort: As for `advise`.

    Raises:
        InputError: If `blueprint` is not a `Blueprint`.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> piquet.Bot(seed=1)(view)
        'QS'
    """

    def __init__(
        self,
        blueprint: Blueprint | None = None,
        seed: int | None = None,
        effort: float = BOT_EFFORT,
    ) -> None:
        self._blueprint, self._effort = chosen(blueprint), checked_effort(effort)
        self._seed = _seed(seed)

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up the mix that it samples from. Only declarations are ever mixed.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each action that it may take.

        Raises:
            InputError: If it is not that seat's turn.
        """
        view = checked_turn(view)
        return self._table_mix(view) or {self._searched(view): 1.0}

    def __call__(self, view: View) -> str:
        """The action for the seat whose view this is."""
        view = checked_turn(view)
        if mix := self._table_mix(view):
            return _rng(self._seed, view).choices(list(mix), list(mix.values()))[0]
        return self._searched(view)

    def _table_mix(self, view: View) -> dict[str, float] | None:
        """The solved table's mix, if this is a declaration that is not worth a search."""
        last_deal = view.standing is not None and view.standing.deals_left == 1
        if view.phase in CLASSES and (not last_deal or len(picks_to_try(view)) == 1):
            return table_mix(view, self._blueprint._habits)
        return None

    def _searched(self, view: View) -> str:
        if view.phase in (BLANCHE, PLAY) and len(view.actions) == 1:
            return view.actions[0]
        with Workers(1) as workers:
            seed = _rng(self._seed, view).getrandbits(63)
            settings = Settings(self._blueprint, self._effort, seed, workers)
            if view.phase == EXCHANGE:
                search = discard_search(view, view.blanche[view.seat], settings)
                return discard_text(cards_in(search.discards[0]))
            return options_in(view, settings)[0][0].action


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
        name: "bot"; "points", a bot that ignores the partie; "honest", a bot that never sinks;
            "rules", who follows rules of thumb; or "random".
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
        "points": lambda view: bot(replace(view, standing=None)),
        "honest": lambda view: by_rule(view) if view.phase in CLASSES else bot(view),
        "rules": by_rule,
        "random": lambda view: _rng(luck, view).choice(view.actions),
    }
    return bot if name == "bot" else lambda view: players[name](checked_turn(view))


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
