"""The exact exploitability of any policy, over the real game's tree with the redeal."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Prose, Table, facts, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Rows
from cardsolve.truc._game.rounds import solution_at, solve_points
from cardsolve.truc._rules.hands import deal_chances, dealable, names
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import HAND_SIZE, Rules, Situation
from cardsolve.truc._solution.analysis import analyse
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._solver.policy import rounded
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

if TYPE_CHECKING:
    from cardsolve.truc._study.policy_table import TableRows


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
        share: How much of the play is the policy's own: its part of the decisions in a round. The
            solution makes the rest, and the other figures are for the two together.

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
    share: float | None = None

    def _blocks(self) -> list[Block]:
        lines = [
            ("Value", f"{self.value:.6f} ({self.unit}, for the non-dealer)"),
            ("Bounds", f"{self.lower:.6f} to {self.upper:.6f}"),
            ("Exploitability", f"{self.exploitability:.2e}"),
        ]
        rows = [[*leak[:4], f"{leak.cost:.2e}"] for leak in self.costliest]
        leaks = [Table(["Seat", "Hand", "History", "Better", "Cost"], rows)] if rows else []
        return [*self._whose_play(), facts(lines), *leaks]

    def _whose_play(self) -> list[Block]:
        if self.share is None:
            return []
        if self.share == 1:
            return [Prose("Your policy makes all the decisions in a round.")]
        share = f"{100 * self.share:.2g}%" if self.share < 0.1 else f"{min(self.share, 0.999):.1%}"
        return [
            Prose(
                f"Your policy makes {share} of the decisions in a round. The solution makes the "
                "rest, and these figures are for the two together."
            )
        ]


class _Strategy(NamedTuple):
    """Weights with no proposal, after a refusal and after a redeal; and the talk, by hand."""

    plain: Rows
    refused: Rows
    redealt: Rows
    proposes: NDArray[np.float64]
    agrees: NDArray[np.float64]
    choices: Choices  # What the policy itself says of the plain round.


@public
def grade(policy: Any, base: Solution | None = None, *, costliest: int = 10) -> Grade:
    """Grade a policy for both seats, against best responses that may take every legal action.

    Args:
        policy: A function of a `View` that gives a mix, an action or None. Or a table like those
            that `export` writes: a file, a pyarrow table or a pandas frame.
        base: The round, and the play wherever the policy has no say. For a table it is by default
            the solution at the score in its columns `me` and `opponent`.
        costliest: How many of the worst positions to list.

    Returns:
        Its exact exploitability, and where it loses most.

    Raises:
        InputError: If the policy gives an illegal action, or a mix that does not sum to 1. Or if
            it is a table of another score.
        FileError: If the table cannot be read.

    Examples:
        >>> from cardsolve import truc
        >>> def stubborn(view):
        ...     return "accept" if "accept" in view.actions else None
        >>> base = truc.solution_at((0, 0), rules=truc.Rules(ranks=4, copies=2, target=3))
        >>> round(truc.grade(stubborn, base).exploitability, 2)
        0.15
    """
    from cardsolve.truc._study.policy_table import TableRows

    count = whole_number("costliest", costliest, 0)
    if is_function(policy):
        analyst = checked_solution(base)._advised
        strategy = _of_function(policy, analyst)
    else:
        rows = policy if isinstance(policy, TableRows) else TableRows.read(policy)
        analyst = checked_solution(_round_of(rows) if base is None else base)._advised
        strategy = _of_table(rows, analyst)
    with Workers() as workers:
        lower, value, upper = sorted(_figures(analyst.payoffs, strategy, workers))
        leaks = [
            leak
            for seat in (0, 1)
            for leak in (leaks_of(analyst, seat, strategy.plain, count, workers) if count else [])
        ]
    leaks.sort(key=lambda leak: -leak.cost)
    unit, share = analyst.payoffs.unit, _own_share(analyst, strategy)
    return Grade(value, lower, upper, (upper - lower) / 2, unit, leaks[:count], share)


def _round_of(rows: "TableRows") -> Solution:
    rules = rows.rules() or Rules()
    if not rows.has_points and "score" not in rows.metadata:
        raise InputError("the table has no columns me and opponent, so give its round as base")
    score = rows.score(rules, otherwise=None)
    return solve_points(rules=rules) if score is None else solution_at(score, rules=rules)


def _own_share(analyst: Analyst, strategy: _Strategy) -> float:
    """Of the decisions with a choice when both seats keep to it, those that the policy makes."""
    forest, own, left_free = analyst.forest, 0.0, 0.0
    weights = rounded(forest, strategy.plain)
    for seat in (0, 1):
        analyses = analyse(analyst.payoffs, weights, seat)
        for (shape, _, rows), analysis in zip(forest.blocks, analyses, strict=True):
            side = shape.sides[seat]
            firsts = side.tree.first[:-1][np.diff(side.tree.first) > 1]
            given = over_sets(np.maximum, side, strategy.choices[rows[seat]] != FREE)[firsts]
            reach = analysis.reach[firsts].astype(np.float64)
            own, left_free = own + reach[given].sum(), left_free + reach[~given].sum()
    return float(own / (own + left_free))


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

    def after(talk: tuple[str, ...], seats: list[int]) -> Choices:
        def asked(view: View) -> Any:
            return function(view) if view.history else openings[view.hand]

        choices = no_choices(analyst)
        for seat in seats:
            consult(asked, analyst, seat, talk, choices)
        return choices

    # A seat is asked about a redeal only if its own play can lead to one.
    proposer = [0] * bool(proposes.any())
    choices = after((), [0, 1])
    plain = filled(choices, analyst)
    refused = filled(after(("propose", "refuse"), [*proposer, 1]), analyst)
    seats = proposer + [1] * bool(agrees.any())
    redealt = filled(after(("propose", "agree"), seats), analyst) if seats else plain
    return _Strategy(plain, refused, redealt, proposes, agrees, choices)


def _of_table(rows: "TableRows", analyst: Analyst) -> _Strategy:
    from cardsolve.truc._study.policy_table import EditedTable

    table = EditedTable(rows, analyst)

    def spread(places: NDArray[np.int64], chances: NDArray[np.float64]) -> Choices:
        choices = no_choices(analyst)
        choices.reshape(-1)[places] = chances
        return choices

    def overlaid(under: Rows, choices: Choices) -> Rows:
        """A position that the table has is all its own: an action that it lacks is never taken."""
        weights = np.maximum(choices, 0)
        for shape, _, by_seat in analyst.forest.blocks:
            for side, own in zip(shape.sides, by_seat, strict=True):
                given = over_sets(np.maximum, side, weights[own]) > 0
                weights[own] = np.where(given, weights[own], under[own])
        return weights

    # After an answered proposal, play is the same as without it unless the table says otherwise.
    choices = spread(*table.choices[0])
    plain = overlaid(analyst.weights(), choices)
    refused, redealt = (
        overlaid(plain, spread(places, chances)) if len(places) else plain
        for places, chances in table.choices[1:]
    )
    return _Strategy(plain, refused, redealt, table.proposes, table.agrees, choices)


def _figures(payoffs: Payoffs, strategy: _Strategy, workers: Workers) -> list[float]:
    """The non-dealer's value when the dealer best responds, when neither does, and when he does."""
    plain, refused, redealt, proposes, agrees, _ = strategy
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
