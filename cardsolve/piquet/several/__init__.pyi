from ._advice import Advice as Advice, advise as advise
from ._play import (
    Bot as Bot,
    Match as Match,
    Review as Review,
    match as match,
    openspiel_game as openspiel_game,
    player as player,
    review as review,
)
from ._records import read_deals as read_deals, read_view as read_view, write_deals as write_deals
from ._rules import Count as Count, Deal as Deal, Game as Game, Rules as Rules, View as View
