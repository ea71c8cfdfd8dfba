from . import normand as normand, several as several, voleur as voleur
from ._advice.advice import advise as advise
from ._advice.discard import advise_discard as advise_discard
from ._advice.ending import Ending as Ending, solve_ending as solve_ending
from ._advice.lookup import Lookup as Lookup, Plan as Plan, look_up as look_up
from ._advice.options import (
    Advice as Advice,
    Discard as Discard,
    DiscardAdvice as DiscardAdvice,
    Option as Option,
)
from ._blueprint.blueprint import Blueprint as Blueprint, Bounds as Bounds, blueprint as blueprint
from ._crib.crib import Crib as Crib, crib as crib
from ._export.outputs import figures as figures, openspiel_game as openspiel_game, report as report
from ._open.open_hand import (
    OpenHand as OpenHand,
    open_hand as open_hand,
    open_hand_value as open_hand_value,
)
from ._play.bots import Bot as Bot, player as player
from ._play.match import MatchResult as MatchResult, match as match
from ._play.review import Review as Review, Verdict as Verdict, review as review
from ._records.record import (
    read_deals as read_deals,
    read_view as read_view,
    write_deals as write_deals,
)
from ._records.rotation import read_sheet as read_sheet
from ._rules.counts import Item as Item
from ._rules.declarations import Call as Call
from ._rules.partie import Partie as Partie
from ._rules.rotation import Sheet as Sheet, SheetRow as SheetRow
from ._rules.standing import Standing as Standing, settle as settle
from ._rules.two_hand import (
    Count as Count,
    Deal as Deal,
    Rules as Rules,
    View as View,
    score_deal as score_deal,
)
from ._training.solve import solve as solve
