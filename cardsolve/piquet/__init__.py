"""Piquet: its rules, open-hand values, and advice in every phase of a deal or a partie.

Each name is imported when it is first used. The rules, records and blueprints need no Numba.
"""

from typing import TYPE_CHECKING

from cardsolve._core.public import on_first_use

if TYPE_CHECKING:
    from cardsolve.piquet import normand, several, voleur
    from cardsolve.piquet._advice.advice import advise
    from cardsolve.piquet._advice.cards.ending import Ending, solve_ending
    from cardsolve.piquet._advice.exchange.discard import advise_discard
    from cardsolve.piquet._advice.exchange.discard_options import Discard, DiscardAdvice
    from cardsolve.piquet._advice.options import Advice, Option
    from cardsolve.piquet._crib.crib import Crib, crib
    from cardsolve.piquet._export.outputs import figures, openspiel_game, report
    from cardsolve.piquet._model.blueprint import Blueprint, Bounds, blueprint
    from cardsolve.piquet._open.values import OpenHand, open_hand, open_hand_value
    from cardsolve.piquet._play.bots import Bot, player, simple_player
    from cardsolve.piquet._play.match import MatchResult, match
    from cardsolve.piquet._play.review import review
    from cardsolve.piquet._play.verdicts import Review, Verdict
    from cardsolve.piquet._records.record import read_deals, read_view, write_deals
    from cardsolve.piquet._records.rotation import read_sheet
    from cardsolve.piquet._rules.count import Count, Item, settle
    from cardsolve.piquet._rules.deal import Deal
    from cardsolve.piquet._rules.declarations import Call
    from cardsolve.piquet._rules.partie import Partie
    from cardsolve.piquet._rules.rotation import Sheet, SheetRow
    from cardsolve.piquet._rules.rules import Rules, Standing
    from cardsolve.piquet._rules.scoring import score_deal
    from cardsolve.piquet._rules.view import View
    from cardsolve.piquet._tables.lookup import Lookup, Plan, look_up
    from cardsolve.piquet._training.solve import solve
else:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "_advice.advice": "advise",
            "_advice.exchange.discard": "advise_discard",
            "_advice.exchange.discard_options": "Discard DiscardAdvice",
            "_advice.cards.ending": "Ending solve_ending",
            "_advice.options": "Advice Option",
            "_crib.crib": "Crib crib",
            "_export.outputs": "figures openspiel_game report",
            "_model.blueprint": "Blueprint Bounds blueprint",
            "_open.values": "OpenHand open_hand open_hand_value",
            "_play.bots": "Bot player simple_player",
            "_play.match": "MatchResult match",
            "_play.review": "review",
            "_play.verdicts": "Review Verdict",
            "_records.record": "read_deals read_view write_deals",
            "_records.rotation": "read_sheet",
            "_rules.rotation": "Sheet SheetRow",
            "_rules.count": "Count Item settle",
            "_rules.deal": "Deal",
            "_rules.scoring": "score_deal",
            "_rules.partie": "Partie",
            "_rules.declarations": "Call",
            "_rules.view": "Rules Standing View",
            "_tables.lookup": "Lookup Plan look_up",
            "_training.solve": "solve",
            "normand": "normand",
            "several": "several",
            "voleur": "voleur",
        },
    )

__all__ = [
    "Advice",
    "Blueprint",
    "Bot",
    "Bounds",
    "Call",
    "Count",
    "Crib",
    "Deal",
    "Discard",
    "DiscardAdvice",
    "Ending",
    "Item",
    "Lookup",
    "MatchResult",
    "OpenHand",
    "Option",
    "Partie",
    "Plan",
    "Review",
    "Rules",
    "Sheet",
    "SheetRow",
    "Standing",
    "Verdict",
    "View",
    "advise",
    "advise_discard",
    "blueprint",
    "crib",
    "figures",
    "look_up",
    "match",
    "normand",
    "open_hand",
    "open_hand_value",
    "openspiel_game",
    "player",
    "read_deals",
    "read_sheet",
    "read_view",
    "report",
    "review",
    "score_deal",
    "settle",
    "several",
    "simple_player",
    "solve",
    "solve_ending",
    "voleur",
    "write_deals",
]
