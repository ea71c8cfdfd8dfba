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
)
from cardsolve.truc._match import Game, Rubber
from cardsolve.truc._odds import Chance, Odds
from cardsolve.truc._rules import Round, Rules
from cardsolve.truc._solution import Solution

__all__ = [
    "Advice",
    "Chance",
    "Game",
    "Odds",
    "Round",
    "Rubber",
    "Rules",
    "Solution",
    "advise",
    "as_game",
    "odds",
    "openspiel_game",
    "solution_at",
    "solve",
    "solve_all",
    "solve_points",
    "sweep",
    "win_chance",
]
