"""The exact exploitability of any policy, over the real game's tree with the redeal."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Table, facts, shown
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Rows
from cardsolve.truc._rules.hands import deal_chances, dealable, names
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import HAND_SIZE, Situation
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._study.leaks import Leak, leaks_of
from cardsolve.truc._study.policy_function import (
    FREE,
    Choices,
    PolicyFunction,
    ask,
    consult,
    filled,
    is_function,
    no_choices,
)
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.shape import over_sets
from cardsolve.truc._tree.sweep import Plans, best_by_hand, value_by_hand


@public
@shown
@dataclass(frozen=True)
class Grade:
    """How good a policy for one round is. Its figures are the non-dealer's.

    Attributes:
        value: When both keep to the policy.
        lower: If the dealer best responds.
        upper: If he best responds himself.
        exploitability: Half the distance between those two.
        unit: "win chance" or "points".
        costliest: Its worst positions, worst first, among those with no talk of a redeal.

    Examples:
        >>> from cardsolve import truc
        >>> base = truc.solution_at((10, 8))
        >>> truc.grade(base.table(), base).exploitability < 1e-4
        True
    """

    value: float
    lower: float
    upper: float
    exploitability: float
    unit: str
    costliest: list[Leak] = field(repr=False)

    def _blocks(self) -> list[Block]:
        lines = [
            ("Value", f"{self.value:.6f} ({self.unit}, for the non-dealer)"),
            ("Bounds", f"{self.lower:.6f} to {self.upper:.6f}"),
            ("Exploitability", f"{self.exploitability:.2e}"),
        ]
        rows = [[*leak[:4], f"{leak.cost:.2e}"] for leak in self.costliest]
        leaks = [Table(["Seat", "Hand", "History", "Better", "Cost"], rows)] if rows else []
        return [facts(lines), *leaks]


class _Strategy(NamedTuple):
    """Weights with no proposal, after a refusal and after a redeal; and the talk, by hand."""

    plain: Rows
    refused: Rows
    redealt: Rows
    proposes: NDArray[np.float64]
    agrees: NDArray[np.float64]


@public
def grade(policy: Any, base: Solution, *, costliest: int = 10) -> Grade:
    """Grade a policy for both seats, against best responses that may take every legal action.

    Args:
        policy: A function of a `View` that gives a mix, an action or None. Or a table like those
            that `export` writes: a file, a pyarrow table or a pandas frame.
        base: The round, and the play wherever the policy has no say.
        costliest: How many of the worst positions to list.

    Returns:
        Its exact exploitability, and where it loses most.

    Raises:
        InputError: If the policy gives an illegal action, or a mix that does not sum to 1.
        FileError: If the table cannot be read.

    Examples:
        >>> from cardsolve import truc
        >>> def stubborn(view):
        ...     return "accept" if "accept" in view.actions else None
        >>> base = truc.solution_at((0, 0), rules=truc.Rules(ranks=4, copies=2, target=3))
        >>> round(truc.grade(stubborn, base).exploitability, 2)
        0.15
    """
    analyst, count = checked_solution(base)._analyst, whole_number("costliest", costliest, 0)
    strategy = _of_function(policy, analyst) if is_function(policy) else _of_table(policy, analyst)
    with Workers() as workers:
        lower, value, upper = sorted(_figures(analyst.payoffs, strategy, workers))
        leaks = [
            leak
            for seat in (0, 1)
            for leak in (leaks_of(analyst, seat, strategy.plain, count, workers) if count else [])
        ]
    leaks.sort(key=lambda leak: -leak.cost)
    return Grade(value, lower, upper, (upper - lower) / 2, base.unit, leaks[:count])


def _of_function(function: PolicyFunction, analyst: Analyst) -> _Strategy:
    rules, score, *_ = analyst.payoffs
    every_hand, opening = names(rules.ranks, HAND_SIZE), Situation.opening(rules, score)
    proposes, agrees = np.zeros((2, len(every_hand)))
    openings = {}
    for hand, number in dealable(rules).items():
        answer = ask(function, View(rules, score, 1, hand, ("propose",), ("agree", "refuse")))
        agrees[number] = 0 if answer is None or answer[1] == FREE else abs(answer[0])
        actions = opening.actions(hand)
        *mix, chance = ask(function, View(rules, score, 0, hand, (), actions)) or [FREE] * len(
            actions
        )
        proposes[number] = max(chance, 0) if any(mix) else 1
        rest = {a: p / sum(mix) for a, p in zip(actions, mix, strict=False) if p}
        openings[hand] = list(rest) if FREE in mix else rest or None

    def after(talk: tuple[str, ...], seats: list[int]) -> Rows:
        def asked(view: View) -> Any:
            return function(view) if view.history else openings[view.hand]

        choices = no_choices(analyst)
        for seat in seats:
            consult(asked, analyst, seat, talk, choices)
        return filled(choices, analyst)

    # A seat is asked about a redeal only if its own play can lead to one.
    proposer = [0] * bool(proposes.any())
    plain, refused = after((), [0, 1]), after(("propose", "refuse"), [*proposer, 1])
    seats = proposer + [1] * bool(agrees.any())
    return _Strategy(
        plain, refused, after(("propose", "agree"), seats) if seats else plain, proposes, agrees
    )


def _of_table(source: Any, analyst: Analyst) -> _Strategy:
    from cardsolve.truc._study.policy_table import EditedTable

    table = EditedTable(source, analyst)

    def overlaid(
        under: Choices, places: NDArray[np.int64], chances: NDArray[np.float64]
    ) -> Choices:
        """A position that the table has is all its own: an action that it lacks is never taken."""
        over = no_choices(analyst)
        over.reshape(-1)[places] = chances
        for shape, _, rows in analyst.forest.blocks:
            for side, own in zip(shape.sides, rows, strict=True):
                given = over_sets(np.maximum, side, over[own]) > 0
                over[own] = np.where(given, np.maximum(over[own], 0), under[own])
        return over

    # After an answered proposal, play is the same as without it unless the table says otherwise.
    plain = overlaid(analyst.advised().astype(float), *table.choices[0])
    refused, redealt = (overlaid(plain, *c) if len(c[0]) else plain for c in table.choices[1:])
    return _Strategy(plain, refused, redealt, table.proposes, table.agrees)


def _figures(payoffs: Payoffs, strategy: _Strategy, workers: Workers) -> list[float]:
    """The non-dealer's value when the dealer best responds, when neither does, and when he does."""
    plain, refused, redealt, proposes, agrees = strategy
    forest, deals = payoffs.forest, deal_chances(payoffs.rules)

    def best(seat: int, weights: Rows, share: Any = 1.0) -> NDArray[np.float64]:
        opponent = Plans(forest, 1 - seat, weights, share=share)
        return best_by_hand(opponent, payoffs.by_cell(seat), workers)

    def expected(weights: Rows, share: Any = 1.0) -> NDArray[np.float64]:
        opponent = Plans(forest, 1, weights, share=share)
        return value_by_hand(opponent, weights, payoffs.by_cell(), workers)

    agreed, proposed = deals @ agrees, proposes @ deals  # By the other player's hand.
    proposing = best(0, refused, 1 - agrees) + agreed * best(0, redealt).sum()
    upper = math.fsum(np.maximum(best(0, plain), proposing))
    answering = np.maximum(best(1, refused, proposes), proposed * best(1, redealt).sum())
    lower = payoffs.for_seat(1, math.fsum(best(1, plain, 1 - proposes) + answering))
    after_proposal = expected(refused, 1 - agrees) + agreed * expected(redealt).sum()
    return [lower, math.fsum((1 - proposes) * expected(plain) + proposes * after_proposal), upper]
