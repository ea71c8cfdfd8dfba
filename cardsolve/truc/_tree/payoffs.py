"""What one round is played for: points, or the chance of winning the game from the next score."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._formats.archive import check_bounds
from cardsolve.truc._rules.hands import Copies
from cardsolve.truc._rules.rules import NON_DEALER, Rules, Score, as_solved, deck_of, ladder
from cardsolve.truc._rules.situation import stakes_at
from cardsolve.truc._tree.graph import Graph, graph_of
from cardsolve.truc._tree.public_tree import PublicTree, whole_tree

# The points that each seat still needs, the non-dealer's first. As in backgammon, a score's value
# depends only on how far *away* each player is, and so is the same whatever the target.
AwayScore = tuple[int, int]

WIN_CHANCE, POINTS = "win chance", "points"
_ALL = slice(None)


def away_score(score: Score, rules: Rules) -> AwayScore:
    """The points that each seat needs at a score. It is its own inverse."""
    return rules.target - score[0], rules.target - score[1]


def _stakes(away: AwayScore, rules: Rules) -> list[int]:
    """The stakes that a round in a game can reach."""
    if not rules.stakes:
        return [*(stake for stake in ladder(rules) if stake < max(away)), max(away)]
    stakes = stakes_at(rules, max(away))
    return list(stakes[:2] if rules.hand_of_eleven and min(away) <= stakes[0] else stakes)


def successors(away: AwayScore, rules: Rules) -> set[AwayScore]:
    """The rounds that can follow a won round, with the deal passed."""
    first, second = away
    stakes = _stakes(away, rules)
    return {(second, first - s) for s in stakes if s < first} | {
        (second - s, first) for s in stakes if s < second
    }


class Payoffs(NamedTuple):
    """A round as a game of its own: the non-dealer's payoff for each way that it can end."""

    rules: Rules
    score: Score | None
    won: dict[int, float]  # By the stake.
    lost: dict[int, float]
    void: float  # Values are measured from it, even under rules by which no round is void.

    @classmethod
    def for_points(cls, rules: Rules) -> Self:
        """A round alone."""
        won = {stake: float(stake) for stake in ladder(rules)}
        return cls(rules, None, won, {stake: -points for stake, points in won.items()}, 0.0)

    @classmethod
    def at(
        cls, rules: Rules, score: Score, later: Callable[[AwayScore], float], void: float
    ) -> Self:
        """A round in a game. `later` gives the non-dealer's chance of the game in a later round.

        The deal passes, so in the next round that is the chance of this round's dealer.
        """
        first, second = away = away_score(score, rules)
        stakes = _stakes(away, rules)
        won = {s: 1 - later((second, first - s)) if s < first else 1.0 for s in stakes}
        lost = {s: 1 - later((second - s, first)) if s < second else 0.0 for s in stakes}
        return cls(rules, score, won, lost, void)

    def check_stored(self, lower: float, upper: float) -> None:
        """Raise ValueError unless payoffs and bounds from a file can be those of this round."""
        if self.score is None:
            fits = self == self.for_points(self.rules)
        else:
            # The score fixes the stakes, and which of them end the game.
            model = self.at(self.rules, self.score, lambda _: 0.5, 0.5)
            fits = 0 <= self.void <= 1 and all(
                paid.keys() == like.keys()
                and all(0 <= paid[stake] <= 1 for stake in like)
                and all((paid[stake] == end) == (like[stake] == end) for stake in like)
                for paid, like, end in ((self.won, model.won, 1), (self.lost, model.lost, 0))
            )
        if not fits:
            raise ValueError("its payoffs do not fit its score")
        check_bounds(min(self.lost.values()), lower, upper, max(self.won.values()))

    @property
    def unit(self) -> str:
        """The unit of every value in this round."""
        return POINTS if self.score is None else WIN_CHANCE

    @property
    def as_solved(self) -> Self:
        """The same round with the names of cards under which it is solved and cached."""
        return self._replace(rules=as_solved(self.rules))

    def __hash__(self) -> int:
        return hash((self.rules, self.score, self.void))

    @property
    def graph(self) -> Graph:
        """The round's situations."""
        return graph_of(self.rules, self.score)

    @property
    def tree(self) -> PublicTree:
        """The round's information sets."""
        return whole_tree(self.graph, self.copies)

    @property
    def copies(self) -> Copies:
        """How many cards the pack has of each strength."""
        return deck_of(self.rules).copies

    def for_seat(self, seat: int, value: float) -> float:
        """Turn a value for the non-dealer into one for `seat`, or the reverse."""
        if seat == NON_DEALER:
            return value
        return -value if self.score is None else 1 - value

    def of(self, winner: int, stake: int) -> float:
        """The non-dealer's payoff when a seat, or NOBODY, wins the round."""
        stake = min(stake, max(self.won))  # A raise may pass the stake that ends the game.
        return (self.won[stake], self.lost[stake], self.void)[winner]

    def to(self, seat: int, winner: int, stake: int) -> float:
        """The payoff to `seat` when a seat, or NOBODY, wins the round."""
        return self.for_seat(seat, self.of(winner, stake))

    def by_result(self, seat: int = NON_DEALER) -> Floats:
        """The payoff to `seat`, by the winner and the stake."""
        table = np.zeros((3, max(self.won) + 1))
        for stake in self.won:
            table[:, stake] = [self.to(seat, winner, stake) for winner in range(3)]
        return table

    def by_outcome(self, seat: int = NON_DEALER, outcomes: NDArray[Any] | slice = _ALL) -> Floats:
        """The payoff to `seat` at each of the graph's outcomes, or at some."""
        graph = self.graph
        paid: Floats = self.by_result(seat)[graph.winner[outcomes], graph.stake[outcomes]]
        return paid
