"""Rounds that many tests share. Each keeps its analysis, and the subgames that it has solved."""

import pytest
from truc_oracle import TINY

from cardsolve import truc


@pytest.fixture(scope="session")
def late():
    """A round of the real game that is quick to solve and to analyse."""
    return truc.solution_at((10, 10))


@pytest.fixture(scope="session")
def lopsided():
    """A round in which the non-dealer's bets are all dominated."""
    return truc.solution_at((11, 10))


@pytest.fixture(scope="session")
def love_all():
    """The largest round. Only slow tests should need its tables."""
    return truc.solution_at((0, 0))


@pytest.fixture(
    params=["late", *(pytest.param(n, marks=pytest.mark.slow) for n in ("lopsided", "love_all"))]
)
def real(request):
    """Each of those rounds in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tiny():
    """A round that is small enough to visit every position."""
    return truc.solution_at((0, 1), rules=TINY)
