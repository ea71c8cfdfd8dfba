"""Backward induction over the scores: a score and its mirror image, given all later scores.

A void round leads to the same points with the seats swapped, so the two depend on each other: an
error in one reaches the other multiplied by the chance of a void round. In a game with a vira, each
figure of a score is the mean over its packs.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardsolve._cfr.solution import Result
from cardsolve._core import progress
from cardsolve._core.workers import Workers
from cardsolve.truc._game.values import ScoreTable, ScoreValue, mirrored_pairs, round_accuracy
from cardsolve.truc._rules.hands import deal_chances, may_be_void
from cardsolve.truc._rules.rules import Rules, Score, game_rules, packs_of
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._solver.cfr import rough_value
from cardsolve.truc._solver.compact import CompactPolicy
from cardsolve.truc._solver.layout import is_compact, tree_for
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._solver.viras import solve_packs
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score
from cardsolve.truc._tree.sweeps import guarantee

_MOST_PASSES = 20
_BOUND_SLACK = 1e-7


class _Played(NamedTuple):
    """The policy for one pack at one score."""

    payoffs: Payoffs  # Those that it was solved for.
    policy: Policy

    def guarantee(self, table: ScoreTable, seat: int, void: float, workers: Workers) -> float:
        """The seat's bound, against a best response that lasts to the end of the game.

        The deal passes, so a lower bound is paid from later upper bounds, and the reverse.
        """
        rules, score, *_ = self.payoffs
        assert score is not None
        later = {away: e.lower if seat else e.upper for away, e in table.entries.items()}
        paid = Payoffs.at(rules, score, later.__getitem__, void)
        if not is_compact(rules):
            return guarantee(paid, seat, self.policy, workers)
        tree = tree_for(paid, compact=True)
        return CompactPolicy(self.payoffs, tree, self.policy, paid).guarantee(seat, workers)


def _mirror(away: AwayScore) -> AwayScore:
    return away[1], away[0]


def _mean(rules: Rules, by_pack: Iterable[float]) -> float:
    chances = packs_of(rules).values()
    return math.fsum(chance * each for chance, each in zip(chances, by_pack, strict=True))


def void_chance(rules: Rules) -> float:
    """The most that any play can make the chance of a void round."""
    if rules.non_dealer_wins_ties and rules.first_trick_decides:
        return 0.0
    voids = {pack: may_be_void(Situation.opening(pack, None)) for pack in packs_of(rules)}
    return _mean(rules, (deal_chances(pack)[void].sum() for pack, void in voids.items()))


def _entry(rules: Rules, results: list[Result], bounds: Iterable[float], void: float) -> ScoreValue:
    lower, upper = sorted(
        bounds
    )  # In a round solved exactly, rounding could put them out of order.
    lower, upper = max(0.0, lower), min(1.0, upper)
    value = min(max(_mean(rules, (result.value for result in results)), lower), upper)
    reached = max((result.upper - result.lower) / 2 for result in results)
    return ScoreValue(value, lower, upper, void, reached, max(each.iterations for each in results))


def solve_with_mirror(
    rules: Rules, table: ScoreTable, away: AwayScore, threads: int | None
) -> dict[AwayScore, ScoreValue]:
    """The entries of `away` and its mirror image. `table` must hold every later score."""
    rules, pair = game_rules(rules), sorted({away, _mirror(away)})
    values, packs = {each: each[1] / sum(each) for each in pair}, list(packs_of(rules))

    def payoffs_now(each: AwayScore) -> Payoffs:
        return table.payoffs(packs[0], away_score(each, rules), void=1 - values[_mirror(each)])

    chance = void_chance(rules)
    if not chance and is_compact(rules):
        return {each: _solve_alone(rules, table, payoffs_now(each), threads) for each in pair}

    values[pair[-1]] = rough_value(payoffs_now(pair[-1]), threads)
    played: dict[AwayScore, list[_Played]] = {}
    voids, results = {}, {}
    for _ in range(_MOST_PASSES):
        for each in pair:
            payoffs = payoffs_now(each)
            accuracy = round_accuracy(payoffs, table.accuracy)
            solved = list(solve_packs(payoffs, packs, accuracy, threads))
            played[each] = [_Played(paid, policy) for paid, policy, _ in solved]
            voids[each], results[each] = payoffs.void, [result for *_, result in solved]
            values[each] = _mean(rules, (result.value for result in results[each]))
        drift = max(abs(1 - values[_mirror(each)] - voids[each]) for each in pair)
        if drift * chance <= table.accuracy / 5:
            break

    with Workers(threads) as workers:
        bounds = _game_bounds(rules, table, played, values, workers)
    return {each: _entry(rules, results[each], bounds[each], voids[each]) for each in pair}


def _solve_alone(
    rules: Rules, table: ScoreTable, payoffs: Payoffs, threads: int | None
) -> ScoreValue:
    """The entry of a score at which no round is void. Only one policy is in memory at a time."""
    results, bounds = [], []
    accuracy = round_accuracy(payoffs, table.accuracy)
    with Workers(threads) as workers:
        for paid, policy, result in solve_packs(payoffs, packs_of(rules), accuracy, threads):
            played = _Played(paid, policy)
            bounds.append([played.guarantee(table, seat, paid.void, workers) for seat in (0, 1)])
            results.append(result)
    by_seat = (_mean(rules, each) for each in zip(*bounds, strict=True))
    return _entry(rules, results, by_seat, payoffs.void)


def _game_bounds(
    rules: Rules,
    table: ScoreTable,
    played: dict[AwayScore, list[_Played]],
    values: dict[AwayScore, float],
    workers: Workers,
) -> dict[AwayScore, tuple[float, float]]:
    """What each seat's strategy guarantees at a score and its mirror image."""
    bounds = {(each, seat): value for each, value in values.items() for seat in (0, 1)}
    chance = void_chance(rules)
    error = 1.0
    for _ in range(_MOST_PASSES):
        change = 0.0
        for each, seat in bounds:
            void = 1 - bounds[_mirror(each), 1 - seat]
            by_pack = (pack.guarantee(table, seat, void, workers) for pack in played[each])
            bound = _mean(rules, by_pack)
            change = max(change, abs(bound - bounds[each, seat]))
            bounds[each, seat] = bound
        # Each pass is a contraction by `chance`, which bounds the distance to its fixed point.
        if (error := change * chance / (1 - chance)) <= _BOUND_SLACK:
            break
    found = {}
    for each in values:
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
            scores = {away: away_score(away, rules) for away in pair}
            policies = {
                away: [_Played(table.payoffs(rules, score), policy_at(score))]
                for away, score in scores.items()
            }
            values = {away: table.entries[away].value for away in pair}
            found = _game_bounds(rules, bounds, policies, values, workers)
            for away, (lower, upper) in found.items():
                bounds.entries[away] = table.entries[away]._replace(lower=lower, upper=upper)
    progress.report("Finding the bounds", 1.0, "")
    return bounds.entries[rules.target, rules.target]
