"""Decide where the stored policy cannot be trusted, and solve those subgames again.

A seat follows the history from the start, and re-solves in two cases: after a slip by the opponent,
and where too much of its range would take an action that its own values show to be inferior. Each
new strategy is checked against the one before, as in nested subgame solving (Brown and Sandholm
2017).

Whether to re-solve depends on the public history alone, never on the hand or on earlier questions.
So all the answers together are one strategy, and it is safe.
"""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.gadget import Gadget
from cardsolve._core.memo import memoise, weak_method
from cardsolve._core.progress import about_to_block
from cardsolve.truc._advice.first_trick import StoredSubgame, nodes_of
from cardsolve.truc._advice.strategy import MOST_NODES, PublicNode, Strategy
from cardsolve.truc._rules.hands import orderings_with
from cardsolve.truc._rules.rules import DEALER, TREE_CARDS, Play
from cardsolve.truc._solver.settings import CERTAIN, Policy
from cardsolve.truc._tree.dominance import SAME_AS_RESTE, dominated_bets, with_restes
from cardsolve.truc._tree.graph import EDGES, NOBODY, RAISE, RESTE
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.public_tree import Root

if TYPE_CHECKING:
    from cardsolve.truc._solver.resolve import SolvedSubgame, Subgame

_MOST_SUBGAMES = 512  # That are remembered.
# The probabilities below which an action is shown as 0.0%, and as less than 1%.
_UNSEEN, _SELDOM = 0.0005, 0.009
# The part of a range whose inferior actions may just be dropped. A very fine policy allows less.
_NEGLIGIBLE = 1e-3
# Le Truc's exploitability. A round of Truco is some times coarser, and allows so many times more.
_FINE = 5e-5
# A line is usual if the opponent takes it so often, and has many blocked hands if they are so large
# a part of the possible ones, as they often are in a small pack.
_USUAL, _MANY_BLOCKED = 0.01, 0.05
# The first attempt at a subgame: the least weight with which a hand enters, as a part of the most,
# and the accuracy, as a part of `tolerance`.
_FLOOR, _ACCURACY = 0.01, 0.06
_MOST_ATTEMPTS = 5
# What a hand gives away by slipping is a *gift*. This part of it is added to the value of opting
# out, and the rest is kept as a margin of safety.
_GIFT_RETURNED = 0.9
# The opponent may gain the round's exploitability each time that he could enter a subgame. Within
# the first actions he could in most rounds, so there he may gain only a part of it.
_FIRST_ACTIONS, _PART_AT_FIRST = 2, 0.1


def tolerance(payoffs: Payoffs) -> float:
    """How far below the best an advised action may be. A point is about a tenth of a game."""
    return 0.05 if payoffs.score is None else 0.005


class ActiveStrategy(NamedTuple):
    """What a seat plays by at the end of a history: the stored policy, or the latest re-solve."""

    strategy: Strategy
    # What a perfect opponent gains from that re-solve, each time that he could enter its subgame.
    gain: float = 0.0
    slipped: bool = False  # Whether the opponent has slipped on the way.


class PrunedMix(NamedTuple):
    """A node's rows, with the inferior actions dropped."""

    weights: Policy
    values: NDArray[np.float32]
    safe: bool  # False if that changes too much, so that the subgame must be solved again.


def _pruned(strategy: Strategy, node: PublicNode, of_range: float, of_rounds: float) -> PrunedMix:
    """Drop each action that is more than `tolerance` below the best for its hand.

    Such an action is usually in a hand that hardly ever comes here, so that CFR had little reason
    to mend it. The change is safe if it touches at most `of_range` of the seat's range, or at most
    `of_rounds` of the rounds against an opponent who always comes this way. An action that is too
    rare to be shown stays. If the change is not safe, so does one that is seldom taken.
    """
    tables, (advised, undominated, by_row) = (
        strategy.graph.tables,
        strategy.action_values(node.play),
    )
    # These arrays are by hand and edge.
    rows = tables.row_of[tables.menu[node.state], : node.ranges[node.seat].shape[1]]
    legal = rows >= 0
    weights, values = np.where(legal, advised[rows], 0), by_row[rows]
    if dominated_bets(strategy.payoffs)[node.state, RAISE] == SAME_AS_RESTE:
        values[:, RAISE] = values[:, RESTE]
    allowed = np.where(legal & undominated[rows], values, -np.inf)
    best = allowed.max(axis=1, keepdims=True)
    # A dominated action can show a higher value only if the opponent is taken to answer it badly.
    values = np.minimum(values, best)
    with np.errstate(invalid="ignore"):
        inferior = (weights > 0) & (best.astype(np.float64) - values > tolerance(strategy.payoffs))
    if not inferior.any():
        return PrunedMix(weights[legal], values[legal], True)

    how_often = weights.sum(axis=1, where=inferior) / np.maximum(weights.sum(axis=1), 1)
    any_hand = orderings_with(strategy.graph.ranks, node.played[1 - node.seat])
    with np.errstate(under="ignore"):
        dealt = (strategy.chances(node, node.seat) * any_hand).sum(axis=1)
        chance = strategy.plan(node, node.seat) * dealt
        safe = (chance * how_often).sum() <= max(of_range * chance.sum(), of_rounds)
    inferior[how_often < (_UNSEEN if safe else _SELDOM)] = False
    kept = np.where(inferior, 0, weights)
    left_with_none = inferior.any(axis=1) & ~kept.any(axis=1)
    kept[left_with_none, allowed[left_with_none].argmax(axis=1)] = CERTAIN
    return PrunedMix(kept[legal], values[legal], bool(safe))


class _Baseline(NamedTuple):
    """A subgame, and the opponent's counterfactual best-response values against the old play."""

    game: "Subgame"
    entering: Floats  # By hand, if he enters it.
    at_best: Floats  # If he may also take any other action in place of his last.

    def gain(self, best: Floats) -> float:
        """What he gains if he can now earn `best` inside, each time that he could enter."""
        game = self.game
        own, other = (
            orderings_with(game.payoffs.graph.ranks, game.root.played[seat])
            for seat in (game.seat, 1 - game.seat)
        )
        reach = ((game.chances * other).sum(axis=1) * own * game.own_range).sum()
        return float((np.maximum(best - self.at_best, 0) * other).sum() / reach)


def _subgame(
    strategy: Strategy, node: PublicNode, seat: int, after_card: bool = False
) -> "Subgame":
    from cardsolve.truc._solver.resolve import Subgame

    chances = strategy.chances(node, seat)
    own = np.where(chances.any(axis=1), node.ranges[seat][0], 0.0)
    # After an action of its own that no hand takes, the seat may be holding anything.
    own = own / own.max() if own.any() else np.ones(len(own))
    root, compact = Root(node.state, node.played, after_card), strategy.is_compact_at(node.state)
    return Subgame(strategy.payoffs, root, seat, own, chances, compact)


class Resolver:
    """Finds the strategy that is active for a seat after any history of one round.

    Args:
        stored: The round's policy.
        exploitability: That policy's, which limits what a re-solve may give away.
        known: Subgames whose first trick is stored. They are solved only for their later tricks.
    """

    def __init__(
        self, stored: Strategy, exploitability: float, known: Mapping[Play, StoredSubgame]
    ) -> None:
        self._stored, self._most_gain, self._known = stored, max(exploitability, 1e-6), known
        self._coarseness = max(1.0, exploitability / _FINE) if stored.payoffs.rules.stakes else 1.0
        self.pruned = functools.lru_cache(MOST_NODES // 2)(weak_method(self._prune))
        self.active = functools.lru_cache(MOST_NODES)(weak_method(self._active))
        self._solved = memoise(_MOST_SUBGAMES)(weak_method(self._solve))
        self._best_values = memoise(_MOST_SUBGAMES)(weak_method(self._find_best_values))
        self.against = memoise(32)(weak_method(self._against))

    def _prune(self, strategy: Strategy, play: Play) -> PrunedMix:
        of_range = min(
            _NEGLIGIBLE * self._coarseness, self._most_gain / (2 * tolerance(strategy.payoffs))
        )
        # Only the round's own policy knows the true chance of a line.
        of_rounds = self._most_gain if strategy is self._stored else 0.0
        return _pruned(strategy, strategy.node(play), of_range, of_rounds)

    def _active(self, play: Play, seat: int) -> ActiveStrategy:
        """What `seat` plays by after some actions."""
        if not play:
            return ActiveStrategy(self._stored)
        active = self.active(play[:-1], seat)
        node = active.strategy.node(play)
        if node.seat == NOBODY:  # Nothing is left to decide.
            return active
        if active.strategy.opponent_has_slipped(node, seat):
            return self._resolved(play, seat)._replace(slipped=True)
        if node.seat != seat or self.pruned(active.strategy, play).safe:
            return active
        if active.strategy is self._stored and self._may_prune_blocked_hands(node):
            return active
        return self._resolved(play, seat)._replace(slipped=active.slipped)

    def _may_prune_blocked_hands(self, node: PublicNode) -> bool:
        """Whether a usual line has many blocked hands, and pruning there is safe after all.

        The opponent often has no hand that can profit from their change, as a best response shows.
        The other hands then keep their answers, which a new solve would alter.
        """
        strategy, seat, play = self._stored, node.seat, node.play
        possible = strategy.chances(node, seat).any(axis=1)
        blocked = (strategy.opposing_reach(play, seat) < strategy.blocked_below(node))[possible]
        if strategy.opponents_frequency(node, seat) < _USUAL or blocked.mean() < _MANY_BLOCKED:
            return False
        about_to_block("solving")
        from cardsolve.truc._solver.resolve import opponents_best_values

        baseline = self._baseline(play, seat)
        pruned, weights = self.pruned(strategy, play).weights, strategy.weights_from(node)
        weights[seat] = np.concatenate([pruned, weights[seat][len(pruned) :]])
        best = opponents_best_values(baseline.game, weights)[: len(baseline.entering)]
        return baseline.gain(best) <= _PART_AT_FIRST * self._most_gain

    def _resolved(self, play: Play, seat: int) -> ActiveStrategy:
        """The new strategy for the subgame after some actions: stored, or else solved now."""
        node, solved = self._stored.node(play), self._solved
        if play not in self._known or node.seat != seat:
            return solved(play, seat)
        nodes, ranges, gain = self._known[play]
        strategy = self._stored.for_subgame(
            node, lambda: solved(play, seat).strategy.weights(), ranges, nodes
        )
        return ActiveStrategy(strategy, gain)

    def ordinary_subgames(self) -> dict[Play, StoredSubgame]:
        """Those that the first trick solves again, but for slips after the opening action."""
        stored, subgames = self._stored, {}
        for play, seat, _, _ in nodes_of(stored.graph)[1:]:
            late_slip = len(play) > 1 and stored.opponent_has_slipped(stored.node(play), seat)
            if late_slip or play != with_restes(stored.payoffs, play):
                continue
            strategy, gain, _ = self.active(play, seat)
            if strategy.root.play == play:
                ranges = [each[0] for each in strategy.root.ranges]
                subgames[play] = StoredSubgame(strategy.first_trick([seat]), ranges, gain)
        return subgames

    def _find_best_values(self, play: Play, seat: int) -> Floats:
        """The opponent's best-response values at a node, against the seat's active strategy."""
        from cardsolve.truc._solver.resolve import opponents_best_values

        strategy = self.active(play, seat).strategy
        node = strategy.node(play)
        return opponents_best_values(_subgame(strategy, node, seat), strategy.weights_from(node))

    def _baseline(self, play: Play, seat: int) -> _Baseline:
        """The subgame after some actions, and what the strategy active before it concedes."""
        from cardsolve.truc._solver.resolve import opponents_best_values

        strategy = self.active(play[:-1], seat).strategy
        node, parent = strategy.node(play), strategy.node(play[:-1])
        game = _subgame(strategy, node, seat, bool(play) and play[-1] in TREE_CARDS)
        hands = game.chances.shape[1]
        if play and parent.seat != seat:  # The opponent acted last, and had other actions.
            own = _subgame(strategy, parent, seat).own_range
            if (own @ game.chances).any():  # His card may rule out all of the seat's range.
                tables, values = strategy.graph.tables, self._best_values(parent.play, seat)
                menu, entries = tables.menu[parent.state], parent.ranges[1 - seat].shape[1]
                rows = tables.row_before[menu, EDGES[play[-1]], :hands]
                entering, at_best = values[entries + rows], values[tables.row_hand[menu, rows]]
                return _Baseline(game._replace(own_range=own), entering, at_best)
        entering = opponents_best_values(game, strategy.weights_from(node))[:hands]
        return _Baseline(game, entering, entering)

    def _adopt(self, play: Play, baseline: _Baseline, solved: "SolvedSubgame") -> ActiveStrategy:
        """The strategy that plays by a solved subgame."""
        seat, own, node = baseline.game.seat, baseline.game.own_range, self._stored.node(play)

        def strategy_with(opposing: Floats) -> Strategy:
            ranges = (opposing, own) if seat == DEALER else (own, opposing)
            return self._stored.for_subgame(node, lambda: solved.weights, ranges)

        # From here on, what is rare is measured against his having entered.
        unscaled = strategy_with(solved.opposing_range)
        scaled = solved.opposing_range / unscaled.opponents_frequency(unscaled.root, seat)
        return ActiveStrategy(strategy_with(scaled), baseline.gain(solved.best))

    def _solve(self, play: Play, seat: int) -> ActiveStrategy:
        """Solve a subgame until it is safe, and its mixes agree with their values."""
        about_to_block("solving")
        from cardsolve.truc._solver.resolve import solve_subgame

        baseline = self._baseline(play, seat)
        game, entering, at_best = baseline
        opt_out, ones = entering + _GIFT_RETURNED * (at_best - entering), np.ones(len(entering))
        floor, accuracy = _FLOOR, _ACCURACY * tolerance(game.payoffs)
        if (
            game.compact
        ):  # It may be a third of the round, so it is solved no more finely than that.
            accuracy = max(accuracy, self._most_gain)
        most_gain = self._most_gain * (_PART_AT_FIRST if len(play) <= _FIRST_ACTIONS else 1)
        attempts: list[tuple[bool, float, ActiveStrategy]] = []
        for _ in range(_MOST_ATTEMPTS):
            gadget = Gadget.between(ones, ones / floor, opt_out)
            solved = solve_subgame(game, gadget, accuracy)
            new = self._adopt(play, baseline, solved)
            disagrees = new.strategy.root.seat == seat and not self.pruned(new.strategy, play).safe
            attempts.append((disagrees, new.gain, new))
            if new.gain <= most_gain and not disagrees:
                break
            if solved.was_dear and new.gain <= self._most_gain:
                break
            # Both faults shrink with more accuracy. A floor can also leave the opponent some gain.
            floor, accuracy = floor if disagrees else floor / 3, accuracy / 4
        return min(attempts, key=lambda attempt: attempt[:2])[-1]

    def _against(self, play: Play, seat: int, weights: tuple[float, ...]) -> ActiveStrategy:
        """Solve a subgame against a given range, with no choice for the opponent to opt out."""
        about_to_block("solving")
        from cardsolve.truc._solver.resolve import solve_subgame

        baseline = self._baseline(play, seat)
        game, opposing = baseline.game, np.array(weights) / max(weights)
        if not (game.own_range @ game.chances @ opposing) > 0:
            # Those hands rule out all of the seat's range, so it must be holding some other.
            game = game._replace(own_range=np.maximum(game.own_range, 1e-6))
        gadget = Gadget.between(opposing, opposing, baseline.at_best)
        solved = solve_subgame(game, gadget, _ACCURACY / 4 * tolerance(game.payoffs))
        return self._adopt(play, baseline._replace(game=game), solved)
