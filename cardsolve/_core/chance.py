"""Random numbers: checking a user's seed or generator, and sampling an action."""

import random
from collections.abc import Mapping
from typing import Any, Protocol

from cardsolve._core.checks import native, quoted
from cardsolve._core.errors import InputError

STANDARD_ERRORS_AT_95 = 1.96  # Half the width of a normal distribution's 95% interval.


class RandomSource(Protocol):
    """A `random.Random` or a `numpy.random.Generator`."""

    def random(self) -> float:
        """A number from 0 up to 1."""


def seeded(seed: Any) -> random.Random:
    """A new generator, which leaves the host program's own stream of random numbers alone."""
    try:
        return random.Random(native(seed))
    except (TypeError, ValueError):
        raise InputError(f"seed must be a whole number, not {quoted(seed)}") from None


def _not_a_generator(rng: object) -> InputError:
    return InputError(f"rng must be a random.Random or a numpy Generator, not {quoted(rng)}")


def checked_rng(rng: Any) -> random.Random:
    """A `random.Random` as it is, or a new one that is seeded from a NumPy generator."""
    if not isinstance(rng, type):
        if hasattr(rng, "standard_normal"):
            return random.Random(rng.bytes(16))
        if hasattr(rng, "sample") and hasattr(rng, "random"):
            like_random: random.Random = rng
            return like_random
    raise _not_a_generator(rng)


def sample_from(probabilities: Mapping[str, float], rng: Any) -> str:
    """Sample an action by its probability, with a `random.Random` or a NumPy generator."""
    if isinstance(rng, type) or not callable(getattr(rng, "random", None)):
        raise _not_a_generator(rng)
    left = rng.random()
    for action, probability in probabilities.items():
        left -= probability
        if left < 0:
            return action
    return max(probabilities, key=probabilities.__getitem__)  # Rounding left the sum short of 1.
