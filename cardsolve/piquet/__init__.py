"""Piquet: its rules, open-hand values, and advice in every phase of a deal or a partie.

Names that need Numba are imported on first use, so the rules alone load quickly.
"""

from typing import TYPE_CHECKING

from cardsolve._core.lazy import on_first_use
from cardsolve.piquet._count import Count, Item, settle
from cardsolve.piquet._deal import Deal, Partie, score_deal
from cardsolve.piquet._declarations import Call
from cardsolve.piquet._record import read_deals, read_view, write_deals
from cardsolve.piquet._view import Rules, Standing, View

if TYPE_CHECKING:
    from cardsolve.piquet._advice import advise
    from cardsolve.piquet._blueprint import Blueprint, Bounds, blueprint
    from cardsolve.piquet._bots import Bot, player
    from cardsolve.piquet._discard import Discard, DiscardAdvice, advise_discard
    from cardsolve.piquet._match import MatchResult, match
    from cardsolve.piquet._open import OpenHand, open_hand, open_hand_value
    from cardsolve.piquet._options import Advice, Option
    from cardsolve.piquet._outputs import figures, openspiel_game, report
    from cardsolve.piquet._solve import solve

__all__ = [
    "Advice",
    "Blueprint",
    "Bot",
    "Bounds",
    "Call",
    "Count",
    "Deal",
    "Discard",
    "DiscardAdvice",
    "Item",
    "MatchResult",
    "OpenHand",
    "Option",
    "Partie",
    "Rules",
    "Standing",
    "View",
    "advise",
    "advise_discard",
    "blueprint",
    "figures",
    "match",
    "open_hand",
    "open_hand_value",
    "openspiel_game",
    "player",
    "read_deals",
    "read_view",
    "report",
    "score_deal",
    "settle",
    "solve",
    "write_deals",
]

if not TYPE_CHECKING:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        __all__,
        {
            "_advice": "advise",
            "_blueprint": "Blueprint Bounds blueprint",
            "_bots": "Bot player",
            "_discard": "Discard DiscardAdvice advise_discard",
            "_match": "MatchResult match",
            "_open": "OpenHand open_hand open_hand_value",
            "_options": "Advice Option",
            "_outputs": "figures openspiel_game report",
            "_solve": "solve",
        },
    )
