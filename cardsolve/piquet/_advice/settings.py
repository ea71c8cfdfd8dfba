"""The settings of a search for advice, and their checks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cardsolve._core.checks import one_of, positive, whole_number
from cardsolve._core.workers import Workers
from cardsolve.piquet._blueprint.blueprint import Blueprint, checked_blueprint

MOST_EFFORT = 100
SEARCH, AVERAGING = METHODS = "search", "averaging"


class Settings(NamedTuple):
    """All that a search depends on, beside the position.

    Attributes:
        blueprint: How the opponent is taken to exchange and declare.
        effort: Scales the number of hands or deals tried.
        seed: For those that are drawn at random.
        workers: The threads. No result depends on how many there are.
    """

    blueprint: Blueprint
    effort: float
    seed: int
    workers: Workers


def checked_effort(effort: object) -> float:
    """An effort that can be used."""
    return positive("effort", effort, MOST_EFFORT)


def checked_seed(seed: object) -> int:
    """A seed that can be used."""
    return whole_number("seed", seed, 0)


def checked_method(method: object) -> str:
    """A way to choose cards."""
    return one_of("method", method, METHODS)


@contextmanager
def checked_settings(
    blueprint: object, effort: object, seed: object, threads: int | None
) -> Iterator[Settings]:
    """The settings that a caller passed, with their threads running."""
    solved, scale = checked_blueprint(blueprint), checked_effort(effort)
    with Workers(threads) as workers:
        yield Settings(solved, scale, checked_seed(seed), workers)
