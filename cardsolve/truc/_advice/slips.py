"""Follow a line for one seat, and solve a subgame again wherever the policy cannot be trusted.

Whether that is done depends on the public history alone, never on the asker's hand or on earlier
questions. So all the answers together are one strategy, and it is safe.
"""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardsolve._core.haste import before
from cardsolve._core.once import remember, weakly
from cardsolve._engine.arrays import Floats
from cardsolve.truc._advice.first_trick import Play, StoredSubgame, nodes_of
from cardsolve.truc._advice.options import Options, Room, options_at, tolerance
from cardsolve.truc._advice.strategy import MOST_SPOTS, Spot, Strategy
from cardsolve.truc._rules.hands import orderings_with
from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._tree.forest import Root
from cardsolve.truc._tree.graph import EDGES, NOBODY
from cardsolve.truc._tree.needless import with_restes

if TYPE_CHECKING:
    from cardsolve.truc._solver.resolve import Solved, Subgame

_MOST_SUBGAMES = 512  # That are remembered.
# The part of a range whose poor actions may just be dropped. A very fine policy allows less.
_NEGLIGIBLE = 1e-3
# A line is usual if the opponent takes it so often, and has many blocked hands if they are so large
# a part of the possible ones, as they often are in a small pack.
_USUAL, _MANY_BLOCKED = 0.01, 0.05
# The first attempt at a subgame: its floor, and its accuracy as a part of `tolerance`.
_FLOOR, _ACCURACY = 0.01, 0.06
_MOST_ATTEMPTS = 5
# A hand that would lose by the slip is let off this part of its loss. The rest is a safety margin.
_LET_OFF = 0.9
# He may gain the round's exploitability each time that he has the chance to enter a subgame. Within
# the first actions he has that chance in most rounds, so there he may gain only a part of it.
_FIRST_ACTIONS, _PART_AT_FIRST = 2, 0.1


class Line(NamedTuple):
    """What the asker plays by, at the end of a history."""

    strategy: Strategy
    # What a perfect opponent gains by the latest new strategy, each time that he has the chance.
    gain: float = 0.0
    slipped: bool = False  # Whether the opponent has slipped on the way.


class _Challenge(NamedTuple):
    """A subgame, and by the opponent's hand the most that he could get from the old strategy."""

    game: "Subgame"
    inside: Floats  # By entering it.
    at_best: Floats  # By that, or by any other action in place of his last.

    def gain(self, best: Floats) -> float:
        """What he gains if he can earn `best` inside, each time that he has the cards to enter."""
        game = self.game
        own, other = (
            orderings_with(game.payoffs.rules.ranks, game.root.played[seat])
            for seat in (game.asker, 1 - game.asker)
        )
        mass = ((game.chances * other).sum(axis=1) * own * game.shares).sum()
        return float((np.maximum(best - self.at_best, 0) * other).sum() / mass)


def _subgame(strategy: Strategy, spot: Spot, seat: int, after_card: bool = False) -> "Subgame":
    from cardsolve.truc._solver.resolve import Subgame

    chances = strategy.chances(spot, seat)
    shares = spot.shares[seat][0] * chances.any(axis=1)
    # After a move of his that no hand makes, the asker may be holding anything.
    shares = shares / shares.max() if shares.any() else np.ones(len(shares))
    return Subgame(
        strategy.payoffs, Root(spot.state, spot.played, after_card), seat, shares, chances
    )


class Lines:
    """The lines of one round. A `known` subgame is solved only for what it does not hold."""

    def __init__(
        self, strategy: Strategy, exploitability: float, known: Mapping[Play, StoredSubgame]
    ) -> None:
        self._start, self._most_gain, self._known = Line(strategy), max(exploitability, 1e-6), known
        self.options = functools.lru_cache(MOST_SPOTS // 2)(weakly(self._options))
        self.at = functools.lru_cache(MOST_SPOTS)(weakly(self._at))
        self._solved = remember(_MOST_SUBGAMES)(weakly(self._solve))
        self._best_values = remember(_MOST_SUBGAMES)(weakly(self._find_best_values))
        self.against = remember(32)(weakly(self._against))

    def _options(self, strategy: Strategy, play: Play) -> Options:
        part = min(_NEGLIGIBLE, self._most_gain / (2 * tolerance(strategy.payoffs)))
        # Only the round's own policy knows the true chance of a line.
        room = Room(part, self._most_gain if strategy is self._start.strategy else 0.0)
        return options_at(strategy, strategy.spot(play), room)

    def _at(self, play: Play, seat: int) -> Line:
        """What `seat` plays by after some actions."""
        if not play:
            return self._start
        line = self.at(play[:-1], seat)
        spot = line.strategy.spot(play)
        if spot.seat == NOBODY:  # Nothing is left to decide.
            return line
        if line.strategy.is_rare(spot, seat):
            return self._new_line(play, seat)._replace(slipped=True)
        if spot.seat != seat or self.options(line.strategy, play).safe:
            return line
        if line.strategy is self._start.strategy and self._blocked_hands_may_change(spot):
            return line
        return self._new_line(play, seat)._replace(slipped=line.slipped)

    def _blocked_hands_may_change(self, spot: Spot) -> bool:
        """Whether a usual line has many blocked hands, and dropping poor actions is safe there.

        The opponent often has no hand that can profit from their change, as a best response shows.
        The other hands then keep their answers, which a new solve would alter.
        """
        strategy, seat, play = self._start.strategy, spot.seat, spot.play
        possible = strategy.chances(spot, seat).any(axis=1)
        blocked = strategy.masses(play, seat)[possible] < strategy.least_mass(spot)
        if strategy.frequency(spot, seat) < _USUAL or blocked.mean() < _MANY_BLOCKED:
            return False
        before("solving")
        from cardsolve.truc._solver.resolve import best_values

        challenge, changed = self._challenge(play, seat), self.options(strategy, play).weights
        weights = strategy.weights_from(spot)
        weights[seat] = np.concatenate([changed, weights[seat][len(changed) :]])
        best = best_values(challenge.game, weights)[: len(challenge.inside)]
        return challenge.gain(best) <= _PART_AT_FIRST * self._most_gain

    def _new_line(self, play: Play, seat: int) -> Line:
        """The line that starts with the subgame after some actions."""
        old, solved = self._start.strategy, self._solved
        if play not in self._known or old.spot(play).seat != seat:
            return solved(play, seat)
        nodes, shares, gain = self._known[play]
        strategy = old.continued(
            old.spot(play), lambda: solved(play, seat).strategy.weights(), shares, nodes
        )
        return Line(strategy, gain)

    def ordinary_subgames(self) -> dict[Play, StoredSubgame]:
        """Those that the first trick solves again, but for slips after the opening action."""
        stored, subgames = self._start.strategy, {}
        for play, seat, _, _ in nodes_of(stored.graph)[1:]:
            late_slip = len(play) > 1 and stored.is_rare(stored.spot(play), seat)
            if late_slip or play != with_restes(stored.payoffs, play):
                continue
            strategy, gain, _ = self.at(play, seat)
            if strategy.root.play == play:
                shares = [share[0] for share in strategy.root.shares]
                subgames[play] = StoredSubgame(strategy.first_trick([seat]), shares, gain)
        return subgames

    def _find_best_values(self, play: Play, seat: int) -> Floats:
        from cardsolve.truc._solver.resolve import best_values

        strategy = self.at(play, seat).strategy
        spot = strategy.spot(play)
        return best_values(_subgame(strategy, spot, seat), strategy.weights_from(spot))

    def _challenge(self, play: Play, seat: int) -> _Challenge:
        """The subgame after some actions, and what the strategy in force before it gives away."""
        from cardsolve.truc._solver.resolve import best_values

        strategy = self.at(play[:-1], seat).strategy
        spot, before = strategy.spot(play), strategy.spot(play[:-1])
        game = _subgame(strategy, spot, seat, bool(play) and play[-1] in RANKS)
        hands = game.chances.shape[1]
        if play and before.seat != seat:
            shares = _subgame(strategy, before, seat).shares
            if (shares @ game.chances).any():  # His card may rule out all of the asker's range.
                tables, values = strategy.graph.tables, self._best_values(before.play, seat)
                menu, entries = tables.menu[before.state], before.shares[1 - seat].shape[1]
                rows = tables.row_before[menu, EDGES[play[-1]], :hands]
                inside, at_best = values[entries + rows], values[tables.row_hand[menu, rows]]
                return _Challenge(game._replace(shares=shares), inside, at_best)
        inside = best_values(game, strategy.weights_from(spot))[:hands]
        return _Challenge(game, inside, inside)

    def _line(self, play: Play, challenge: _Challenge, solved: "Solved") -> Line:
        """The line that plays by a solved subgame."""
        seat, old = challenge.game.asker, self._start.strategy
        spot = old.spot(play)

        def strategy_with(entering: Floats) -> Strategy:
            shares = challenge.game.shares, entering
            return old.continued(spot, lambda: solved.weights, shares[::-1] if seat else shares)

        # From here on, what is rare is measured against his having entered.
        rough = strategy_with(solved.entering)
        scaled = solved.entering / rough.frequency(rough.root, seat)
        return Line(strategy_with(scaled), challenge.gain(solved.best))

    def _solve(self, play: Play, seat: int) -> Line:
        """Solve a subgame until it is safe, and its mixes agree with their values."""
        before("solving")
        from cardsolve.truc._solver.resolve import Entry, solve_subgame

        challenge = self._challenge(play, seat)
        game, inside, at_best = challenge
        staying_out, every_hand = inside + _LET_OFF * (at_best - inside), np.ones(len(inside))
        floor, accuracy = _FLOOR, _ACCURACY * tolerance(game.payoffs)
        most_gain = self._most_gain * (_PART_AT_FIRST if len(play) <= _FIRST_ACTIONS else 1)
        attempts: list[tuple[bool, float, Line]] = []
        for _ in range(_MOST_ATTEMPTS):
            entry = Entry(every_hand, every_hand / floor, staying_out)
            line = self._line(play, challenge, solve_subgame(game, entry, accuracy))
            astray = line.strategy.root.seat == seat and not self.options(line.strategy, play).safe
            safe = line.gain <= most_gain
            attempts.append((astray, line.gain, line))
            if safe and not astray:
                break
            # Both faults shrink with more accuracy. A floor can also leave the opponent some gain.
            floor, accuracy = floor if astray else floor / 3, accuracy / 4
        return min(attempts, key=lambda attempt: attempt[:2])[-1]

    def _against(self, play: Play, seat: int, weights: tuple[float, ...]) -> Line:
        """The best answer to an opponent who plays this way with each hand by its weight."""
        before("solving")
        from cardsolve.truc._solver.resolve import Entry, solve_subgame

        challenge, entering = self._challenge(play, seat), np.array(weights) / max(weights)
        game = challenge.game
        if not (game.shares @ game.chances @ entering) > 0:
            # Those hands rule out all of the asker's range, so he must be holding some other.
            game = game._replace(shares=np.maximum(game.shares, 1e-6))
        entry, accuracy = Entry(entering, entering, challenge.at_best), _ACCURACY / 4
        solved = solve_subgame(game, entry, accuracy * tolerance(game.payoffs))
        return self._line(play, challenge._replace(game=game), solved)
