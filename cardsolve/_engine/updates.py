"""The CFR variants. Each is a schedule of discounts for the one update in `treeplex.learn`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._engine.arrays import Floats

# The columns of a schedule: the iteration's number, what is kept of positive regrets and of
# negative ones after it, and its weight in the average strategy.
ITERATION, POSITIVE, NEGATIVE, WEIGHT = range(4)


class Algorithm(NamedTuple):
    """An update rule. A predictive one plays as if the latest regrets will come again."""

    name: str
    discounts: Callable[[Floats], tuple[Floats | float, Floats | float, Floats | float]]
    predictive: bool = False

    def schedule(self, done: int, count: int) -> Floats:
        """Shape (count, 4): the discounts of the iterations that follow the first `done`."""
        iterations = np.arange(done + 1.0, done + count + 1.0)
        columns = np.broadcast_arrays(iterations, *self.discounts(iterations))
        return np.stack(columns, axis=1)


def _discounted(t: Floats) -> tuple[Floats, float, Floats]:
    power = t * np.sqrt(t)  # Unlike `**`, this rounds the same way everywhere.
    return power / (power + 1), 0.5, t * t * t


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        # Zinkevich, Johanson, Bowling and Piccione 2007.
        Algorithm("cfr", lambda t: (1.0, 1.0, 1.0)),
        # Tammelin 2014.
        Algorithm("cfr+", lambda t: (1.0, 0.0, t)),
        # Brown and Sandholm 2019, with alpha 1.5, beta 0 and gamma 3.
        Algorithm("dcfr", _discounted),
        # Farina, Kroer and Sandholm 2021.
        Algorithm("pcfr+", lambda t: (1.0, 0.0, t * t), predictive=True),
    )
}


def named(name: str, also: Sequence[str] = ()) -> Algorithm:
    """The algorithm that a user asked for. `also` are other names that his caller takes."""
    key, known = str(name).lower(), [*ALGORITHMS, *also]
    if key not in ALGORITHMS:
        raise InputError(
            f"unknown algorithm {quoted(name)}{suggestion(key, known)}; "
            f"choose from {', '.join(known)}"
        )
    return ALGORITHMS[key]
