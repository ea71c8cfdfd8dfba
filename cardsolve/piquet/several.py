"""Piquet for several: Normand, for three players, and Voleur, for two partnerships.

Both run on one engine, and `form` is "normand" or "voleur". Each name is imported when it is first
used. The rules and records need no Numba.
"""

from typing import TYPE_CHECKING

from cardsolve._core.public import on_first_use

if TYPE_CHECKING:
    from cardsolve.piquet._several.advice.advice import Advice, advise
    from cardsolve.piquet._several.export.openspiel import openspiel_game
    from cardsolve.piquet._several.play.bots import Bot, player
    from cardsolve.piquet._several.play.match import Match, match
    from cardsolve.piquet._several.play.review import Review, review
    from cardsolve.piquet._several.records.record import read_deals, read_view, write_deals
    from cardsolve.piquet._several.rules.count import Count
    from cardsolve.piquet._several.rules.deal import Deal
    from cardsolve.piquet._several.rules.form import Rules
    from cardsolve.piquet._several.rules.game import Game
    from cardsolve.piquet._several.rules.view import View
else:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "advice.advice": "Advice advise",
            "export.openspiel": "openspiel_game",
            "play.bots": "Bot player",
            "play.match": "Match match",
            "play.review": "Review review",
            "records.record": "read_deals read_view write_deals",
            "rules.count": "Count",
            "rules.deal": "Deal",
            "rules.form": "Rules",
            "rules.game": "Game",
            "rules.view": "View",
        },
        under="cardsolve.piquet._several",
    )

__all__ = [
    "Advice",
    "Bot",
    "Count",
    "Deal",
    "Game",
    "Match",
    "Review",
    "Rules",
    "View",
    "advise",
    "match",
    "openspiel_game",
    "player",
    "read_deals",
    "read_view",
    "review",
    "write_deals",
]
