"""How the bot plays below its best.

It weighs discards roughly and averages its cards, errs in both, and declares everything.
"""

from typing import NamedTuple

from cardsolve._play.levels import BEGINNER, CASUAL, STRONG, erring_mix
from cardsolve.piquet._advice.advice import discard_search, weigh
from cardsolve.piquet._advice.exchange.discard import thrown_text
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._hidden.effort import point_at
from cardsolve.piquet._model.outlook import stakes_under
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY
from cardsolve.piquet._rules.view import View


class _Blur(NamedTuple):
    """The points that a choice must lose to be e times rarer."""

    discard: float
    card: float


# These are a choice. The benchmark `piquet-levels` measures what each level loses.
_BLURS = {BEGINNER: _Blur(4.0, 2.0), CASUAL: _Blur(1.5, 0.7), STRONG: _Blur(0.6, 0.2)}
_ROUNDS = 3  # Of the search for a discard. They leave the forty that a player might think of.


def mix_at(level: str, view: View, settings: Settings) -> dict[str, float]:
    """How often a bot of some level below the highest takes each action."""
    stakes = stakes_under(view.rules, view.standing, settings.blueprint)
    blur, point = _BLURS[level], point_at(stakes)
    if view.phase == EXCHANGE:
        search = discard_search(view, view.blanche[view.seat], settings, _ROUNDS)
        means = search.values(len(search.discards)).mean(axis=0).tolist()
        values = dict(zip(map(thrown_text, search.discards), means, strict=True))
        return erring_mix(values, blur.discard * point)
    if view.phase == PLAY:
        values = {option.action: option.value for option in weigh(view, settings).options}
        return erring_mix(values, blur.card * point)
    return {by_rule(view): 1.0}
