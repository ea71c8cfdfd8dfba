"""What one round is played for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.solution import check_bounds
from cardsolve.truc._rules.rules import Rules, Score, Situation, ladder
from cardsolve.truc._rules.sixes import with_eights

if TYPE_CHECKING:
    from cardsolve.truc._tree.forest import Forest
    from cardsolve.truc._tree.graph import Graph

Needs = tuple[int, int]  # The points that each seat lacks, the non-dealer's first.

WIN_CHANCE, POINTS = "win chance", "points"


def needs_at(score: Score, rules: Rules) -> Needs:
    """What each seat lacks at a score. It also turns needs back into a score."""
    return rules.target - score[0], rules.target - score[1]


def _stakes(needs: Needs, doubling: bool) -> list[int]:
    """What a round in a game can be won for. The last stake puts either player out."""
    return [*(stake for stake in ladder(doubling) if stake < max(needs)), max(needs)]


def successors(needs: Needs, doubling: bool) -> set[Needs]:
    """The rounds that can follow a won round, with the deal passed."""
    first, second = needs
    stakes = _stakes(needs, doubling)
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
        won = {stake: float(stake) for stake in ladder(rules.doubling)}
        return cls(rules, None, won, {stake: -points for stake, points in won.items()}, 0.0)

    @classmethod
    def at(cls, rules: Rules, score: Score, later: Callable[[Needs], float], void: float) -> Self:
        """A round in a game. `later` gives the next non-dealer's chance, who is now the dealer."""
        first, second = needs = needs_at(score, rules)
        stakes = _stakes(needs, rules.doubling)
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
    def with_eights(self) -> Self:
        """The same round with the usual pack, under whose name it is solved and cached."""
        return self._replace(rules=with_eights(self.rules))

    def __hash__(self) -> int:
        return hash((self.rules, self.score, self.void))

    @property
    def graph(self) -> "Graph":
        """The round's situations."""
        from cardsolve.truc._tree.graph import graph_of

        return graph_of(self.rules.ranks, Situation.opening(self.rules, self.score))

    @property
    def forest(self) -> "Forest":
        """The round's information sets."""
        from cardsolve.truc._tree.forest import forest_of

        return forest_of(self.rules, self.score)

    def for_seat(self, seat: int, value: float) -> float:
        """The non-dealer's `value`, as `seat` sees it."""
        return (1 - value if self.score else -value) if seat else value

    def of(self, winner: int, stake: int) -> float:
        """The non-dealer's payoff when a seat, or NOBODY, wins the round."""
        stake = min(stake, max(self.won))  # A raise may pass the stake that ends the game.
        return (self.won[stake], self.lost[stake], self.void)[winner]

    def by_cell(self, seat: int = 0) -> NDArray[np.float64]:
        """The payoff to `seat` in each cell of the round's endings."""
        graph = self.graph
        table = np.zeros((3, max(self.won) + 1))
        for stake in self.won:
            table[:, stake] = [self.for_seat(seat, self.of(winner, stake)) for winner in range(3)]
        return table[graph.winner, graph.stake]
