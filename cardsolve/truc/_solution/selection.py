"""Which positions a table keeps, and how much of the play those are."""

from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import amount
from cardsolve._engine.arrays import Floats
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.shape import probabilities

# By default a table takes the first of these reaches that keeps so much of each trick.
_REACHES, _ENOUGH = (1e-5, 1e-6, 3e-7, 1e-7, 3e-8, 1e-8, 1e-9, 1e-12), 0.99


class Selection(NamedTuple):
    """The positions with at least `min_reach`, and perhaps all the rest of the first trick."""

    min_reach: float
    whole_first_trick: bool
    # The least share that is kept of any trick's decisions, and of any trick's bets.
    share_of_play: float
    share_of_bets: float


def select(analyst: Analyst, min_reach: float | None) -> Selection:
    """The selection that a caller asks for. None is for the default."""
    reaches = _REACHES if min_reach is None else (amount("min_reach", min_reach, 1),)
    shares = _shares_kept(analyst, reaches)
    if min_reach is None:
        shares[:, :, 0] = 1
    for reach, (play, bets) in zip(reaches, shares.min(axis=2).tolist(), strict=True):
        selection = Selection(reach, min_reach is None, play, bets)
        if min(play, bets) >= _ENOUGH:
            break
    return selection


def _shares_kept(analyst: Analyst, reaches: tuple[float, ...]) -> Floats:
    """Of shape (reaches, 2, tricks): the share that each keeps of the play, and of the bets."""
    forest, floors = analyst.forest, np.array([*reaches, 0], np.float32)
    tricks = np.array([len(situation.tricks) for situation in forest.graph.situations])
    totals = np.zeros((len(floors), 2, HAND_SIZE))  # By the highest floor that a position reaches.
    for seat in (0, 1):
        for block, analysis in zip(forest.blocks, analyst.analysis(seat), strict=True):
            side = block.shape.sides[seat]
            rows, lanes = np.nonzero(analysis.reach)
            reach = analysis.reach[rows, lanes]
            taken = reach * probabilities(side, analysis.weights)[rows, lanes]
            floor = np.searchsorted(-floors, -reach)
            trick = tricks[block.shape.state[side.node[rows]]]
            bets = np.where(np.isin(side.edge[rows], (RAISE, RESTE)), taken, 0)
            for kind, counted in enumerate((taken, bets)):
                np.add.at(totals[:, kind], (floor, trick), counted)
    kept = totals.cumsum(axis=0)
    shares: Floats = np.divide(kept, kept[-1], out=np.ones_like(kept), where=kept[-1] > 0)
    return shares[:-1]
