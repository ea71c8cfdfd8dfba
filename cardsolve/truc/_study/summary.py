"""What a solved round does, boiled down for charts."""

from typing import NamedTuple

import numpy as np

from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.position import read_history
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._tree.bluffs import Bluffs
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.shape import probabilities


@public
class Betting(NamedTuple):
    """One seat's bets in one trick. Each figure is the expected number in a round.

    Attributes:
        seat: "non-dealer" or "dealer".
        trick: 1, 2 or 3.
        turns: The turns at which it could bet.
        bets: Those at which it does.
        bluffs: The bets made with a hand that beats at most half of all hands face up.

    Examples:
        >>> from cardsolve import truc
        >>> first = truc.betting(truc.solution_at((10, 8)))[0]
        >>> first.seat, first.trick, round(first.turns, 2)
        ('non-dealer', 1, 1.0)
    """

    seat: str
    trick: int
    turns: float  # Turns at which it could bet.
    bets: float
    bluffs: float


@public
def betting(solution: Solution) -> list[Betting]:
    """Count how often each seat bets and bluffs, when both keep to the policy.

    Args:
        solution: A solved round.

    Returns:
        A row for each seat and trick.

    Raises:
        InputError: If `solution` is not a solved round.

    Examples:
        >>> from cardsolve import truc
        >>> rows = truc.betting(truc.solution_at((10, 8)))
        >>> round(sum(row.bluffs for row in rows if row.seat == "dealer"), 2)
        0.3
    """
    analyst = checked_solution(solution)._analyst
    forest, found = analyst.forest, []
    tricks = np.array([len(situation.tricks) for situation in forest.graph.situations])
    for seat in (0, 1):
        bluffs, totals = Bluffs(forest, seat), np.zeros((3, HAND_SIZE + 1))
        for number, (shape, _, _) in enumerate(forest.blocks):
            side, (weights, _, reach, _) = shape.sides[seat], analyst.analysis(seat)[number]
            bets = (
                reach * probabilities(side, weights) * np.isin(side.edge, (RAISE, RESTE))[:, None]
            )
            turns = reach * (side.edge == RAISE)[:, None]
            for total, rows in zip(totals, (turns, bets, bets * bluffs.of(number)), strict=True):
                total += np.bincount(tricks[shape.state[side.node]], rows.sum(1), HAND_SIZE + 1)
        found += [Betting(SEATS[seat], t + 1, *totals[:, t].tolist()) for t in range(HAND_SIZE)]
    return found


class Spot(NamedTuple):
    """A public history, and what every hand does there."""

    seat: str
    reach: float
    hands: dict[str, tuple[float, dict[str, float]]]  # Each possible hand's reach and mix.

    def frequencies(self) -> dict[str, float]:
        """How often each action is taken, over all hands."""
        found: dict[str, float] = {}
        for reach, mix in self.hands.values():
            for action, chance in mix.items():
                found[action] = found.get(action, 0) + reach * chance / (self.reach or 1)
        return found


def spot(solution: Solution, history: str) -> Spot | None:
    """The spot after a history, or None if the round is over."""
    situation = read_history(history, solution.rules, solution.score).situation
    if situation.over:
        return None
    hands = {}
    for hand in names(solution.rules.ranks, situation.held(situation.seat), solution.rules.sixes):
        try:
            advice = solution.advise(hand, history, resolve=False)
        except InputError:  # The pack has too few copies for it.
            continue
        hands[" ".join(hand)] = advice.reach, {a: p for a, p in advice.probabilities.items() if p}
    return Spot(SEATS[situation.seat], sum(reach for reach, _ in hands.values()), hands)


def likely_spots(solution: Solution, least: float) -> dict[str, Spot | None]:
    """Every history with at least that chance."""
    found: dict[str, Spot | None] = {}
    waiting = [""]
    while waiting:
        history = waiting.pop()
        found[history] = here = spot(solution, history)
        if here:
            likely = (a for a, share in here.frequencies().items() if share * here.reach >= least)
            waiting += [f"{history} {action}".strip() for action in likely]
    return found
