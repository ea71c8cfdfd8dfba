from ._advice.advice import Advice as Advice
from ._advice.explanation import Explanation as Explanation, Exploration as Exploration
from ._advice.solution import Solution as Solution
from ._export.figures import figures as figures
from ._export.report import report as report
from ._game.advisers import advise as advise, explain as explain, explore as explore
from ._game.bundle import write_bundle as write_bundle
from ._game.game_policy import GamePolicy as GamePolicy, write_policy as write_policy
from ._game.game_table import write_table as write_table
from ._game.odds import (
    Chance as Chance,
    Odds as Odds,
    odds as odds,
    solve_all as solve_all,
    sweep as sweep,
    win_chance as win_chance,
)
from ._game.rounds import (
    as_game as as_game,
    openspiel_game as openspiel_game,
    solution_at as solution_at,
    solve as solve,
    solve_points as solve_points,
)
from ._play.bots import Bot as Bot, player as player
from ._play.match import MatchResult as MatchResult, match as match
from ._play.review import Review as Review, Verdict as Verdict, review as review
from ._rules.round import Board as Board, Round as Round, View as View
from ._rules.rules import MINEIRO as MINEIRO, PAULISTA as PAULISTA, PUT as PUT, Rules as Rules
from ._rules.scoring import Game as Game, Rubber as Rubber
from ._study.betting import Betting as Betting, betting as betting
from ._study.exploit import Exploit as Exploit, exploit as exploit
from ._study.grade import Grade as Grade, Leak as Leak, grade as grade
from ._study.rules_of_thumb import RulesOfThumb as RulesOfThumb, rules_of_thumb as rules_of_thumb
from ._study.sheet import CheatSheet as CheatSheet, cheat_sheet as cheat_sheet
