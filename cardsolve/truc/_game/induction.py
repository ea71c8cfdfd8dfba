"""Backward induction over the scores: a score and its mirror image, given all later scores.

A void round leads to the same points with the seats swapped, so the two depend on each other. The
dependence is weak: an error in one reaches the other multiplied by the chance of a void round.
"""

from collections.abc import Callable

import numpy as np

from cardsolve._cfr.loop import Stop
from cardsolve._core import progress
from cardsolve._core.workers import Workers
from cardsolve.truc._game.values import ScoreTable, ScoreValue, mirrored_pairs
from cardsolve.truc._rules.hands import deal_chances
from cardsolve.truc._rules.rules import Rules, Score
from cardsolve.truc._solver.cfr import rough_value, solve_round
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score
from cardsolve.truc._tree.sweeps import guarantee

_MOST_PASSES = 20
_BOUND_SLACK = 1e-7


def _mirror(away: AwayScore) -> AwayScore:
    return away[1], away[0]


def void_chance(rules: Rules) -> float:
    """The most that any play can make the chance of a void round: both hands must be alike."""
    return 0.0 if rules.non_dealer_wins_ties else float(np.trace(deal_chances(rules)))


def solve_with_mirror(
    rules: Rules, table: ScoreTable, away: AwayScore, threads: int | None
) -> dict[AwayScore, ScoreValue]:
    """The entries of `away` and its mirror image. `table` must hold every later score."""
    pair = sorted({away, _mirror(away)})
    values = {each: each[1] / sum(each) for each in pair}

    def payoffs_now(each: AwayScore) -> Payoffs:
        return table.payoffs(rules, away_score(each, rules), void=1 - values[_mirror(each)])

    values[pair[-1]] = rough_value(payoffs_now(pair[-1]), threads)
    voids, policies, results = {}, {}, {}
    for _ in range(_MOST_PASSES):
        for each in pair:
            payoffs = payoffs_now(each)
            policies[each], results[each] = solve_round(
                payoffs, Stop(table.accuracy), threads=threads
            )
            voids[each], values[each] = payoffs.void, results[each].value
        drift = max(abs(1 - values[_mirror(each)] - voids[each]) for each in pair)
        if drift * void_chance(rules) <= table.accuracy / 5:
            break

    with Workers(threads) as workers:
        bounds = game_bounds(rules, table, policies, values, workers)
    entries = {}
    for each, result in results.items():
        lower, upper = bounds[each]
        value = min(max(result.value, lower), upper)
        reached = (result.upper - result.lower) / 2
        entries[each] = ScoreValue(value, lower, upper, voids[each], reached, result.iterations)
    return entries


def game_bounds(
    rules: Rules,
    table: ScoreTable,
    policies: dict[AwayScore, Policy],
    values: dict[AwayScore, float],
    workers: Workers,
) -> dict[AwayScore, tuple[float, float]]:
    """What each strategy guarantees against a best response that lasts to the end of the game.

    The deal passes, so a lower bound is paid from later upper bounds, and the reverse.
    """
    bounds = {(each, seat): value for each, value in values.items() for seat in (0, 1)}
    chance = void_chance(rules)
    error = 1.0
    while error > _BOUND_SLACK:
        change = 0.0
        for each, seat in bounds:
            later = {n: e.lower if seat else e.upper for n, e in table.entries.items()}
            void = 1 - bounds[_mirror(each), 1 - seat]
            payoffs = Payoffs.at(rules, away_score(each, rules), later.__getitem__, void)
            bound = guarantee(payoffs, seat, policies[each], workers)
            change = max(change, abs(bound - bounds[each, seat]))
            bounds[each, seat] = bound
        # Each pass is a contraction by `chance`, which bounds the distance to its fixed point.
        error = change * chance / (1 - chance)
    found = {}
    for each in values:
        # In a round solved exactly, rounding could put the two out of order.
        lower, upper = sorted((bounds[each, 0] - error, bounds[each, 1] + error))
        found[each] = max(0.0, lower), min(1.0, upper)
    return found


def certify_game(
    rules: Rules, table: ScoreTable, policy_at: Callable[[Score], Policy], threads: int | None
) -> ScoreValue:
    """The whole game's bounds at 0-0, for a policy in each round. `table` must hold every score."""
    bounds = ScoreTable.empty(rules)
    with Workers(threads) as workers:
        for pair in mirrored_pairs(rules):
            progress.report("Finding the bounds", len(bounds.entries) / rules.target**2, "")
            policies = {away: policy_at(away_score(away, rules)) for away in pair}
            values = {away: table.entries[away].value for away in pair}
            found = game_bounds(rules, bounds, policies, values, workers)
            for away, (lower, upper) in found.items():
                bounds.entries[away] = table.entries[away]._replace(lower=lower, upper=upper)
    progress.report("Finding the bounds", 1.0, "")
    return bounds.entries[rules.target, rules.target]
