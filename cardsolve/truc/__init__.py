"""Le Truc: its rules, its solution, and advice on any position.

Each name is imported when it is first used. Only solving, tables and studies need Numba.
"""

from typing import TYPE_CHECKING

from cardsolve._core.public import on_first_use

if TYPE_CHECKING:
    from cardsolve.truc._advice.advice import Advice
    from cardsolve.truc._export.outputs import figures, openspiel_game, report
    from cardsolve.truc._game.advisers import advise
    from cardsolve.truc._game.game_policy import GamePolicy
    from cardsolve.truc._game.odds import Chance, Odds, odds, solve_all, sweep, win_chance
    from cardsolve.truc._game.rounds import as_game, solution_at, solve, solve_points
    from cardsolve.truc._game.write_policy import write_policy
    from cardsolve.truc._play.bots import Bot, player, simple_player
    from cardsolve.truc._play.match import MatchResult, match
    from cardsolve.truc._play.review import review
    from cardsolve.truc._play.verdicts import Review, Verdict
    from cardsolve.truc._rules.round import Board, Round, View
    from cardsolve.truc._rules.rules import Rules
    from cardsolve.truc._rules.scoring import Game, Rubber
    from cardsolve.truc._solution.solution import Solution
    from cardsolve.truc._study.explain import Explanation, explain
    from cardsolve.truc._study.exploiting.exploit import Exploit, exploit
    from cardsolve.truc._study.explore import Exploration, explore
    from cardsolve.truc._study.grade import Grade, grade
    from cardsolve.truc._study.leaks import Leak
    from cardsolve.truc._study.rules_of_thumb import RulesOfThumb, rules_of_thumb
    from cardsolve.truc._study.sheet import CheatSheet, cheat_sheet
    from cardsolve.truc._study.summary import Betting, betting
else:  # A type checker should still catch a misspelt name.
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "_export.outputs": "figures openspiel_game report",
            "_game.advisers": "advise",
            "_game.game_policy": "GamePolicy",
            "_game.odds": "Chance Odds odds solve_all sweep win_chance",
            "_game.rounds": "as_game solution_at solve solve_points",
            "_game.write_policy": "write_policy",
            "_play.bots": "Bot player simple_player",
            "_play.match": "MatchResult match",
            "_play.review": "review",
            "_play.verdicts": "Review Verdict",
            "_rules.round": "Board Round View",
            "_rules.rules": "Rules",
            "_rules.scoring": "Game Rubber",
            "_advice.advice": "Advice",
            "_solution.solution": "Solution",
            "_study.explain": "Explanation explain",
            "_study.exploiting.exploit": "Exploit exploit",
            "_study.explore": "Exploration explore",
            "_study.grade": "Grade grade",
            "_study.leaks": "Leak",
            "_study.rules_of_thumb": "RulesOfThumb rules_of_thumb",
            "_study.sheet": "CheatSheet cheat_sheet",
            "_study.summary": "Betting betting",
        },
    )

__all__ = [
    "Advice",
    "Betting",
    "Board",
    "Bot",
    "Chance",
    "CheatSheet",
    "Explanation",
    "Exploit",
    "Exploration",
    "Game",
    "GamePolicy",
    "Grade",
    "Leak",
    "MatchResult",
    "Odds",
    "Review",
    "Round",
    "Rubber",
    "Rules",
    "RulesOfThumb",
    "Solution",
    "Verdict",
    "View",
    "advise",
    "as_game",
    "betting",
    "cheat_sheet",
    "explain",
    "exploit",
    "explore",
    "figures",
    "grade",
    "match",
    "odds",
    "openspiel_game",
    "player",
    "report",
    "review",
    "rules_of_thumb",
    "simple_player",
    "solution_at",
    "solve",
    "solve_all",
    "solve_points",
    "sweep",
    "win_chance",
    "write_policy",
]
