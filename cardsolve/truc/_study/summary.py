"""What a solved round does, boiled down for charts."""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.position import Position, read_history
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Rules, Score, Situation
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
    analyst = checked_solution(solution)._advised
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

    situation: Situation
    reach: float
    hands: dict[str, tuple[float, dict[str, float]]]  # Each possible hand's reach and mix.

    def frequencies(self) -> dict[str, float]:
        """How often each action is taken, over all hands."""
        found: dict[str, float] = {}
        for reach, mix in self.hands.values():
            for action, chance in mix.items():
                found[action] = found.get(action, 0) + reach * chance / (self.reach or 1)
        return found


def spot(
    advise: Callable[[Position], Advice], history: Text, rules: Rules, score: Score | None
) -> Spot:
    """The spot after a history that does not end the round."""
    _, done, situation, played = read_history(history, rules, score)
    gone, hands = played[0] + played[1], {}
    for hand in names(rules.ranks, situation.held(situation.seat), rules.sixes):
        if all(hand.count(card) + gone.count(card) <= rules.copies for card in hand):
            advice = advise(Position(hand, done, situation, played))
            hands[" ".join(hand)] = advice.reach, advice.probabilities
    return Spot(situation, sum(reach for reach, _ in hands.values()), hands)


def advised_spot(solution: Solution, history: str) -> Spot:
    """A spot under a solved round's advice."""
    return spot(solution._adviser.advise, history, solution.rules, solution.score)


def likely_spots(solution: Solution, covered: float) -> tuple[dict[str, Spot], float]:
    """The likeliest histories, until a share of rounds can be followed to the end; and that share.

    A history that ends the round needs no spot, and has none.
    """
    found, ended, waiting = dict[str, Spot](), 0.0, [(-1.0, "")]
    while waiting and ended < covered:
        _, history = heapq.heappop(waiting)
        found[history] = here = advised_spot(solution, history)
        for action, share in here.frequencies().items():
            if here.situation.after(action).over:
                ended += share * here.reach
            elif share:
                heapq.heappush(waiting, (-share * here.reach, f"{history} {action}".strip()))
    return found, ended
