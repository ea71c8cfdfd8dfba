"""A whole solved round with its analysis, for tables and studies."""

import numpy as np

from cardsolve._core.once import lock_for
from cardsolve.truc._solution.analysis import Analysis, analyse
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import index_of


class Analyst:
    """The stored policy over a round's forest. Each seat is analysed on first need."""

    def __init__(self, payoffs: Payoffs, policy: Policy) -> None:
        self.payoffs, self.forest = payoffs, payoffs.forest
        self._policy = policy
        self._analyses: dict[int, list[Analysis]] = {}
        self.index = index_of(payoffs.rules, payoffs.score)

    def analysis(self, seat: int) -> list[Analysis]:
        """By block, the analysis of the seat's rows."""
        if seat not in self._analyses:
            with lock_for(self, seat):
                if seat not in self._analyses:  # Another thread may just have made it.
                    self._analyses[seat] = analyse(self.payoffs, self._policy, seat)
        return self._analyses[seat]

    def advised(self) -> Policy:
        """The policy as advice gives it, with the best action after a seat's own slip."""
        policy = np.zeros_like(self._policy)
        for seat in (0, 1):
            for block, analysis in zip(self.forest.blocks, self.analysis(seat), strict=True):
                policy[block.rows[seat]] = analysis.weights
        return policy
