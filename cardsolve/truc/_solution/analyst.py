"""A whole solved round with its analysis, for tables and studies."""

import numpy as np

from cardsolve._core import progress
from cardsolve._core.once import remember, weakly
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._advice.first_trick import nodes_of
from cardsolve.truc._solution.analysis import Analysis, analyse
from cardsolve.truc._solver.policy import certify
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.needless import with_restes
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import index_of


class Analyst:
    """The stored policy over a round's forest, which is analysed on first need."""

    def __init__(self, payoffs: Payoffs, policy: Policy) -> None:
        self.payoffs, self.forest, self._policy = payoffs, payoffs.forest, policy
        self.index = index_of(payoffs.rules, payoffs.score)
        self._by_seat = remember(1)(weakly(self._analyse))

    def analysis(self, seat: int) -> list[Analysis]:
        """By block, the analysis of the seat's rows."""
        return self._by_seat()[seat]

    def weights(self) -> Policy:
        """Both seats', with the best action after a seat's own slip."""
        return self._weights_in(self._by_seat())

    def exploitability(self) -> float:
        """That of its `weights`, by exact best responses."""
        with Workers() as workers:
            return certify(self.payoffs, self.weights(), workers).exploitability

    def _weights_in(self, by_seat: list[list[Analysis]]) -> Policy:
        policy = np.zeros_like(self._policy)
        for seat, analyses in enumerate(by_seat):
            for block, analysis in zip(self.forest.blocks, analyses, strict=True):
                policy[block.rows[seat]] = analysis.weights
        return policy

    def _analyse(self) -> list[list[Analysis]]:
        return [analyse(self.payoffs, self._policy, seat) for seat in (0, 1)]


class AdvisedAnalyst(Analyst):
    """The same for the *advised policy*, which tables hold.

    Through the first trick, that policy is the advice. It then keeps to the strategy that the
    advice came from: the stored one, or that of a subgame which was solved again.
    """

    def __init__(self, adviser: Adviser, policy: Policy) -> None:
        super().__init__(adviser.payoffs, policy)
        self._adviser = adviser

    def _analyse(self) -> list[list[Analysis]]:
        by_seat = super()._analyse()
        for seat, analyses in enumerate(by_seat):
            self._put_first_trick(analyses, seat)
            self._put_later_tricks(analyses, seat)
        advised = self._weights_in(by_seat)
        for seat, analyses in enumerate(by_seat):
            for old, new in zip(analyses, analyse(self.payoffs, advised, seat), strict=True):
                old.reach[:] = new.reach
        return by_seat

    def _put_first_trick(self, analyses: list[Analysis], seat: int) -> None:
        lines = self._adviser.lines
        nodes = [node for node in nodes_of(self.forest.graph) if node.seat == seat]
        for done, node in enumerate(nodes, 1):
            play = with_restes(self.payoffs, node.play)
            options = lines.options(lines.at(play, seat).strategy, play)
            block, lane, start = self.forest.locate(seat, self.index.place(node.play).start)
            rows = slice(start, start + node.rows)
            analyses[block].weights[rows, lane] = options.weights
            analyses[block].value[rows, lane] = options.values
            progress.report(
                "Answering slips in the first trick", (seat + done / len(nodes)) / 2, ""
            )

    def _put_later_tricks(self, analyses: list[Analysis], seat: int) -> None:
        for block in self.forest.leaves:
            for lane, piece in enumerate(self.forest.blocks[block].pieces):
                play = with_restes(self.payoffs, piece.history)
                strategy = self._adviser.lines.at(play[:-1], seat).strategy
                if strategy is not self._adviser.stored or play != piece.history:
                    valued = strategy.valued(play, seat, False)
                    analyses[block].weights[:, lane] = valued.advised
                    analyses[block].value[:, lane] = valued.value
