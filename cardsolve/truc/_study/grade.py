"""The exact exploitability of any policy, with the redeal in the game, and where it loses most."""

import itertools
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats
from cardsolve._cfr.treeplex import sweep_values
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Prose, Table, facts, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.analysis import AnalysedPolicy, reach_of
from cardsolve.truc._advice.row_labels import Wording
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._game.rounds import solution_at, solve_points
from cardsolve.truc._rules.hands import deal_chances, dealable, names
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import DEALER, HAND_SIZE, NON_DEALER, SEATS, Rules
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._solver.policy import rounded
from cardsolve.truc._study.policy_function import (
    FREE,
    Choices,
    PolicyFunction,
    ask,
    check_whole_tree,
    consult,
    filled,
    is_function,
    no_choices,
)
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Part, PublicTree, paths
from cardsolve.truc._tree.sweeps import (
    RealisationPlan,
    best_response_values,
    expected_values,
    paid_against,
    sweep,
    with_best_response,
)

if TYPE_CHECKING:
    from cardsolve.truc._study.policy_table import TableRows


@public
class Leak(NamedTuple):
    """A position in which a policy gives something away.

    Attributes:
        seat: Who is to act.
        hand: The cards that he holds.
        history: What has been done.
        better: The action that the policy most lacks there.
        cost: What a best response gains from that position.

    Examples:
        >>> from cardsolve import truc
        >>> row = {"hand": ["7 7 8"], "history": ["K"], "action": ["8"], "probability": [1]}
        >>> leak = truc.grade(row, truc.solution_at((10, 8))).costliest[0]
        >>> leak.seat, leak.hand, leak.history
        ('dealer', '7 7 8', 'K')
    """

    seat: str
    hand: str
    history: str
    better: str
    cost: float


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
        costliest: Its worst positions, worst first, among those with no proposal of a redeal.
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


class _Profile(NamedTuple):
    """Both seats' strategies in the round with the redeal, which holds three copies of the tree."""

    plain: BySequence  # The weights if no redeal is proposed,
    refused: BySequence  # if one is refused,
    redealt: BySequence  # and if one is agreed.
    proposes: Floats  # By the non-dealer's hand.
    agrees: Floats  # By the dealer's.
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
            it is a table of another score, or the game is Truco, whose tree leaves out some legal
            actions.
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
        base = checked_solution(base)
        check_whole_tree(base.rules, "A grade")
        return _graded(base._advised, _of_function(policy, base._advised), count)
    rows = policy if isinstance(policy, TableRows) else TableRows.read(policy)
    solution = _round_of(rows) if base is None else checked_solution(base)
    check_whole_tree(solution.rules, "A grade")
    return grade_rows(rows, solution, count)


def grade_rows(rows: "TableRows", base: Solution, count: int) -> Grade:
    """`grade`, for arguments that have been checked. Any game's tree has its whole first trick."""
    return _graded(base._advised, _of_table(rows, base._advised), count)


def _graded(analysed: AnalysedPolicy, profile: _Profile, count: int) -> Grade:
    with Workers() as workers:
        lower, value, upper = sorted(_bounds_and_value(analysed.payoffs, profile, workers))
        leaks = []
        for seat in (0, 1) if count else ():
            leaks += _leaks(analysed, seat, profile.plain, count, workers)
    leaks.sort(key=lambda leak: -leak.cost)
    unit, share = analysed.payoffs.unit, _own_share(analysed.tree, profile)
    return Grade(value, lower, upper, (upper - lower) / 2, unit, leaks[:count], share)


def _round_of(rows: "TableRows") -> Solution:
    rules = rows.rules() or Rules()
    check_whole_tree(rules, "A grade")
    if not rows.has_points and "score" not in rows.metadata:
        raise InputError("the table has no columns me and opponent, so give its round as base")
    score = rows.score(rules, otherwise=None)
    return solve_points(rules=rules) if score is None else solution_at(score, rules=rules)


def _of_function(function: PolicyFunction, analysed: AnalysedPolicy) -> _Profile:
    rules, score, *_ = analysed.payoffs
    opening = Situation.opening(rules, score)
    proposes, agrees = np.zeros((2, len(names(rules, HAND_SIZE))))
    if not opening.may_propose:
        choices = no_choices(analysed)
        for seat in NON_DEALER, DEALER:
            consult(function, analysed, seat, (), choices)
        plain = filled(choices, analysed)
        return _Profile(plain, plain, plain, proposes, agrees, choices)

    openings = {}  # By hand, what the function does first if it does not propose.
    for hand, number in dealable(rules).items():
        answer = ask(function, View(rules, score, DEALER, hand, ("propose",), ("agree", "refuse")))
        agrees[number] = 0 if answer is None or answer[1] == FREE else abs(answer[0])
        actions = opening.actions(hand)
        first = ask(function, View(rules, score, NON_DEALER, hand, (), actions))
        *mix, chance = first or [FREE] * len(actions)
        proposes[number] = max(chance, 0) if any(mix) else 1
        rest = {action: p / sum(mix) for action, p in zip(actions, mix, strict=False) if p}
        openings[hand] = list(rest) if FREE in mix else rest or None

    def asked(view: View) -> Any:
        return function(view) if view.history else openings[view.hand]

    def after(proposal: tuple[str, ...], seats: list[int]) -> Choices:
        choices = no_choices(analysed)
        for seat in seats:
            consult(asked, analysed, seat, proposal, choices)
        return choices

    # A seat is asked about a redeal only if its own play can lead to one.
    proposer = [NON_DEALER] if proposes.any() else []
    redealing = [*proposer, DEALER] if agrees.any() else proposer
    choices = after((), [NON_DEALER, DEALER])
    plain = filled(choices, analysed)
    refused = filled(after(("propose", "refuse"), [*proposer, DEALER]), analysed)
    redealt = filled(after(("propose", "agree"), redealing), analysed) if redealing else plain
    return _Profile(plain, refused, redealt, proposes, agrees, choices)


def _of_table(rows: "TableRows", analysed: AnalysedPolicy) -> _Profile:
    from cardsolve.truc._study.policy_table import EditedTable

    table = EditedTable(rows, analysed)

    def spread(places: NDArray[np.int64], chances: NDArray[np.float64]) -> Choices:
        choices = no_choices(analysed)
        choices.reshape(-1)[places] = chances
        return choices

    def overlaid(under: BySequence, choices: Choices) -> BySequence:
        """A position that the table has is all its own: an action that it lacks is never taken."""
        weights = np.maximum(choices, 0)
        for _, sequences, own in itertools.chain(*analysed.tree.parts):
            given = sequences.over_sets(np.maximum, weights[own]) > 0
            weights[own] = np.where(given, weights[own], under[own])
        return weights

    # After an answered proposal, play is the same as without it unless the table says otherwise.
    choices = spread(*table.choices[0])
    plain = overlaid(analysed.weights(), choices)
    refused, redealt = (
        overlaid(plain, spread(places, chances)) if len(places) else plain
        for places, chances in table.choices[1:]
    )
    return _Profile(plain, refused, redealt, table.proposes, table.agrees, choices)


def _bounds_and_value(payoffs: Payoffs, profile: _Profile, workers: Workers) -> list[float]:
    """The non-dealer's value when the dealer best responds, when neither does, and when he does."""
    plain, refused, redealt, proposes, agrees, _ = profile
    tree, deals = payoffs.tree, deal_chances(payoffs.rules)

    def best(seat: int, weights: BySequence, opposing_range: Any = 1.0) -> Floats:
        opponent = RealisationPlan(tree, 1 - seat, weights, root_range=opposing_range)
        return best_response_values(payoffs, opponent, workers)

    def expected(weights: BySequence, opposing_range: Any = 1.0) -> Floats:
        dealer = RealisationPlan(tree, DEALER, weights, root_range=opposing_range)
        return expected_values(payoffs, dealer, weights, workers)

    agreed, proposed = deals @ agrees, proposes @ deals  # By the other player's hand.
    proposing = best(0, refused, 1 - agrees) + agreed * best(0, redealt).sum()
    upper = math.fsum(np.maximum(best(0, plain), proposing))
    answering = np.maximum(best(1, refused, proposes), proposed * best(1, redealt).sum())
    lower = payoffs.for_seat(1, math.fsum(best(1, plain, 1 - proposes) + answering))
    after_proposal = expected(refused, 1 - agrees) + agreed * expected(redealt).sum()
    return [lower, math.fsum((1 - proposes) * expected(plain) + proposes * after_proposal), upper]


def _own_share(tree: PublicTree, profile: _Profile) -> float:
    """Of the decisions with a choice when both seats keep to it, those that the policy makes."""
    policy, own, left_free = rounded(tree, profile.plain), 0.0, 0.0
    for seat in (0, 1):
        for part, by_row in zip(tree.parts[seat], reach_of(tree, policy, seat), strict=True):
            firsts = part.sequences.choices()
            given = part.sequences.over_sets(np.maximum, profile.choices[part.rows] != FREE)[firsts]
            reach = by_row[firsts].astype(np.float64)
            own, left_free = own + reach[given].sum(), left_free + reach[~given].sum()
    return float(own / (own + left_free))


def _leaks(
    analysed: AnalysedPolicy, seat: int, weights: BySequence, count: int, workers: Workers
) -> list[Leak]:
    """Where the best response gains most from the policy's departures from the advice.

    Each position is counted as often as the policy reaches it, and valued as if the advice were
    followed from there on. So the costs of all positions add up to that whole gain.
    """
    payoffs, tree = analysed.payoffs, analysed.tree
    own = RealisationPlan(tree, seat, weights)
    found: list[tuple[float, int, int, int]] = []

    def back_up(part: Part, values: Floats) -> None:
        sequences, advised = part.sequences, analysed.analysis(seat)[part.block].weights
        sweep_values(part.treeplex, advised, values)
        lacking = sequences.probabilities(advised) - sequences.probabilities(weights[part.rows])
        own_reach = sequences.over_sets(np.add, own.of(part.block))
        costs = own_reach * sequences.over_sets(np.add, lacking * values)
        # Each position keeps its cost in one row: that of the action which it most lacks.
        costs[lacking < sequences.over_sets(np.maximum, lacking)] = 0
        costs[: sequences.entries] = 0
        most = min(3 * count, costs.size - 1)
        for at in np.argpartition(-costs.ravel(), most)[:most].tolist():
            found.append((costs.item(at), part.block, at // WIDTH, at % WIDTH))

    response = RealisationPlan(
        tree, 1 - seat, with_best_response(payoffs, 1 - seat, weights, workers)
    )
    sweep(response, [paid_against(payoffs, response)], back_up, workers)
    leaks: dict[tuple[str, str], Leak] = {}
    wording = Wording(payoffs)
    for cost, block, row, lane in sorted(found, reverse=True):
        if cost < 1e-14 or len(leaks) == count:
            break
        subtree, branches, _ = tree.blocks[block]
        sequences = subtree.seats[seat]
        key = (each.item(row) for each in (sequences.state, sequences.hand, sequences.edge))
        hand, _, better = wording.row(*key)
        history = branches[lane].history + paths(tree.graph, subtree.state)[sequences.node[row]]
        where = " ".join(hand), " ".join(wording.history(history))
        leaks.setdefault(where, Leak(SEATS[seat], *where, better, cost))
    return list(leaks.values())
