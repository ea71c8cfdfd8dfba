"""The plan of a seat that takes up one of several strategies, by chance, before the deal."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._tree.sweep import Plans


class MixedPlans(Plans):
    """Some plans of one seat, each with its chance."""

    def __init__(self, parts: Sequence[tuple[float, Plans]]) -> None:
        self._parts = parts
        self.forest, self.seat = parts[0][1].forest, parts[0][1].seat

    def of(self, block: int) -> NDArray[np.float64]:
        (chance, first), *others = self._parts
        if not others:
            return first.of(block)
        plan = chance * first.of(block)
        for chance, other in others:
            plan += chance * other.of(block)
        return plan
