"""Le Truc: its rules, its solution, and advice on any position."""

from cardsolve.truc._advice import Advice
from cardsolve.truc._api import (
    advise,
    as_game,
    odds,
    openspiel_game,
    solution_at,
    solve,
    solve_all,
    solve_points,
    sweep,
    win_chance,
    write_policy,
)
from cardsolve.truc._bots import Bot, simple_player
from cardsolve.truc._exploit import Exploit, exploit
from cardsolve.truc._game_policy import GamePolicy
from cardsolve.truc._grade import Grade, grade
from cardsolve.truc._leaks import Leak
from cardsolve.truc._match import Game, Rubber
from cardsolve.truc._mirrored import MatchResult, match
from cardsolve.truc._odds import Chance, Odds
from cardsolve.truc._pages import figures, report
from cardsolve.truc._review import Verdict, review
from cardsolve.truc._rules import Round, Rules, View
from cardsolve.truc._sheet import CheatSheet, cheat_sheet
from cardsolve.truc._solution import Solution
from cardsolve.truc._summary import Betting, betting
from cardsolve.truc._why import Explanation, explain

__all__ = [
    "Advice",
    "Betting",
    "Bot",
    "Chance",
    "CheatSheet",
    "Explanation",
    "Exploit",
    "Game",
    "GamePolicy",
    "Grade",
    "Leak",
    "MatchResult",
    "Odds",
    "Round",
    "Rubber",
    "Rules",
    "Solution",
    "Verdict",
    "View",
    "advise",
    "as_game",
    "betting",
    "cheat_sheet",
    "explain",
    "exploit",
    "figures",
    "grade",
    "match",
    "odds",
    "openspiel_game",
    "report",
    "review",
    "simple_player",
    "solution_at",
    "solve",
    "solve_all",
    "solve_points",
    "sweep",
    "win_chance",
    "write_policy",
]
