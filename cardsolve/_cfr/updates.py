"""The CFR variants. Each is a schedule of discounts for `treeplex.update_regrets`.

All are cases of discounted CFR. After iteration t, it keeps t^alpha / (t^alpha + 1) of a positive
regret and t^beta / (t^beta + 1) of a negative one. The average strategy weighs t by t^gamma.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._core.checks import amount, is_real, native, quoted
from cardsolve._core.errors import InputError, suggestion

# The columns of a schedule: the iteration's number, what is kept of positive regrets and of
# negative ones after it, and its weight in the average strategy.
ITERATION, POSITIVE, NEGATIVE, WEIGHT = range(4)

KEEP_ALL, KEEP_NONE = math.inf, -math.inf  # As alpha or beta.
_MOST_EXPONENT = 30  # The power of any iteration then fits a double.
_LARGE_GAMMA = 3


def _power(base: Floats, exponent: float) -> Floats:
    """Unlike `**`, products and square roots round the same way everywhere, so they come first."""
    if exponent < 0 or exponent % 0.5:
        return base**exponent
    power = np.sqrt(base) if exponent % 1 else np.ones(len(base))
    for _ in range(int(exponent)):
        power = power * base
    return power


def _kept(iterations: Floats, exponent: float) -> Floats:
    if math.isinf(exponent):
        return np.full(len(iterations), 1.0 if exponent == KEEP_ALL else 0.0)
    power = _power(iterations, exponent)
    return power / (power + 1)


class Algorithm(NamedTuple):
    """An update rule. A predictive one plays as if the latest regrets will come again."""

    name: str
    alpha: float
    beta: float
    gamma: float
    predictive: bool = False
    adjustable: tuple[str, ...] = ()  # The exponents that its paper leaves open.

    def schedule(self, done: int, count: int) -> Floats:
        """Shape (count, 4): the discounts of the iterations that follow the first `done`."""
        iterations = np.arange(done + 1.0, done + count + 1.0)
        # Only the weights' ratios matter, and large ones would overflow single floats.
        unit = 1024 if self.gamma > _LARGE_GAMMA else 1
        kept = _kept(iterations, self.alpha), _kept(iterations, self.beta)
        return np.stack([iterations, *kept, _power(iterations / unit, self.gamma)], axis=1)


ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        # Zinkevich, Johanson, Bowling and Piccione 2007.
        Algorithm("cfr", KEEP_ALL, KEEP_ALL, 0),
        # Tammelin 2014.
        Algorithm("cfr+", KEEP_ALL, KEEP_NONE, 1),
        # Linear and discounted CFR: Brown and Sandholm 2019, who take gamma as 2.
        Algorithm("lcfr", 1, 1, 1),
        Algorithm("dcfr", 1.5, 0, 3, adjustable=("alpha", "beta", "gamma")),
        # Farina, Kroer and Sandholm 2021.
        Algorithm("pcfr+", KEEP_ALL, KEEP_NONE, 2, predictive=True, adjustable=("gamma",)),
        # Xu, Li, Fu, Fu and Xing 2022.
        Algorithm("dcfr+", 1.5, KEEP_NONE, 4, adjustable=("alpha", "gamma")),
        # Xu, Li, Liu, Fu, Fu, Xing and Cheng 2024.
        Algorithm("pdcfr+", 2.3, KEEP_NONE, 5, predictive=True, adjustable=("alpha", "gamma")),
    )
}


def _checked_exponent(name: str, value: object) -> float:
    if name == "gamma":
        return amount(name, value, _MOST_EXPONENT)
    number = native(value)
    if is_real(number) and (abs(number) <= _MOST_EXPONENT or number in (KEEP_ALL, KEEP_NONE)):
        return float(number)
    raise InputError(
        f"{name} must be a number from -{_MOST_EXPONENT} to {_MOST_EXPONENT}, or infinite, "
        f"not {quoted(number)}"
    )


def refuse_exponents(name: str, allowed: Sequence[str], **exponents: object) -> None:
    """Refuse any exponent that is given to an algorithm which has no such thing."""
    for exponent, value in exponents.items():
        if value is not None and exponent not in allowed:
            takers = [each.name for each in ALGORITHMS.values() if exponent in each.adjustable]
            raise InputError(f"{name} has no {exponent} to set; it is for {', '.join(takers)}")


def named(name: str, also: Sequence[str] = (), **exponents: object) -> Algorithm:
    """The algorithm that a user asked for, with any of its exponents that are not None.

    Those become part of its name. `also` are other names that the caller takes.
    """
    key, known = str(name).lower(), [*ALGORITHMS, *also]
    if key not in ALGORITHMS:
        raise InputError(
            f"unknown algorithm {quoted(name)}{suggestion(key, known)}; "
            f"choose from {', '.join(known)}"
        )
    usual = ALGORITHMS[key]
    refuse_exponents(key, usual.adjustable, **exponents)
    given = {
        exponent: _checked_exponent(exponent, value)
        for exponent, value in exponents.items()
        if value is not None
    }
    changes = [
        f"{each}={value:.15g}" for each, value in given.items() if value != getattr(usual, each)
    ]
    return usual._replace(
        name=f"{key}({', '.join(changes)})" if changes else key,
        alpha=given.get("alpha", usual.alpha),
        beta=given.get("beta", usual.beta),
        gamma=given.get("gamma", usual.gamma),
    )
