"""What a deal is played for: points, the final payment of a partie, or a game au cent."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Floats
from cardsolve.piquet._rules.count import RUBICON, WINNERS_BONUS
from cardsolve.piquet._rules.rules import Standing

COUNTS = 256  # More than anybody can count in a deal.
FOR_POINTS, LAST_DEAL, EARLIER_DEAL = range(3)


# Au cent, a seat's payoff is its chance of the game in percent, less this.
EVEN_CHANCE = 50.0
GAME_UNIT = "percent chance of the game"


class Stakes(NamedTuple):
    """What a deal pays.

    Attributes:
        payoffs: Elder's, by his points in this deal and Younger's.
        kind: In a `LAST_DEAL` every open-hand value is searched for.
        needs: Au cent, the points that Elder and Younger lack of the game. Else both are 0.
        small_cards_count: As in the rules.
    """

    payoffs: NDArray[np.float32]
    kind: int
    needs: tuple[int, int] = (0, 0)
    small_cards_count: bool = True


def unit_of(standing: Standing | None) -> str:
    """The unit of advice."""
    if standing is None:
        return "points ahead in the deal"
    return GAME_UNIT if standing.deals_left is None else "final payment"


@functools.cache
def point_stakes() -> Stakes:
    """Those of a deal that is played for points."""
    points = np.arange(COUNTS, dtype=np.float32)
    return Stakes(points[:, None] - points, FOR_POINTS)


def settlements(first: int, second: int, span: int) -> Floats:
    """`settle`, for the `span` totals from each of these up.

    Level totals count as 0. Two more deals follow, in which each player is Elder once.
    """
    own, other = np.arange(first, first + span)[:, None], np.arange(second, second + span)
    rubiconed = np.minimum(own, other) < RUBICON
    amount = WINNERS_BONUS + np.where(rubiconed, own + other, abs(own - other))
    return np.asarray(np.sign(own - other) * amount, np.float64)
