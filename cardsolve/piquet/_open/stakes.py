"""What a deal is played for: points, the final payment of a partie, or a game au cent."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve.piquet._rules.standing import RUBICON, WINNERS_BONUS, Standing

COUNTS = 256  # More than anybody can count in a deal.
FOR_POINTS, LAST_DEAL, EARLIER_DEAL = range(3)


# Au cent, a seat's payoff is its chance of the game in percent, less this.
EVEN_CHANCE = 50.0
GAME_UNIT = "percent chance of the game"


class Stakes(NamedTuple):
    """The payoff of a deal, as a function of both players' counts.

    Attributes:
        payoffs: Elder's, by his points in this deal and Younger's.
        kind: `FOR_POINTS`, `EARLIER_DEAL` or `LAST_DEAL`. In a last deal the payoff jumps, at the
            Rubicon or the target, so open-hand values are searched for and not estimated.
        needs: Au cent, the points that Elder and Younger lack of the game. Else both are 0.
        small_cards_count: As in the rules.
    """

    payoffs: NDArray[np.float32]
    kind: int
    needs: tuple[int, int] = (0, 0)
    small_cards_count: bool = True


def unit_of(standing: Standing | None) -> str:
    """The unit in which advice gives its values."""
    if standing is None:
        return "points ahead in the deal"
    return GAME_UNIT if standing.deals_left is None else "final payment"


@functools.cache
def point_stakes() -> Stakes:
    """The stakes of a deal that is played for the difference in points."""
    points = np.arange(COUNTS, dtype=np.float32)
    return Stakes(points[:, None] - points, FOR_POINTS)


def settlements(first: int, second: int, span: int) -> Floats:
    """Shape (span, span): the payment to the first player, by both final totals from these up.

    This is `settle` as a table. Level totals pay 0, since two more deals follow, in which each
    player is Elder once.
    """
    own, other = np.arange(first, first + span)[:, None], np.arange(second, second + span)
    rubiconed = np.minimum(own, other) < RUBICON
    amount = WINNERS_BONUS + np.where(rubiconed, own + other, abs(own - other))
    return np.asarray(np.sign(own - other) * amount, np.float64)


def as_chance(payoff: float) -> float:
    """A seat's chance of the game in percent, from its payoff."""
    return min(max(payoff + EVEN_CHANCE, 0.0), 100.0)


_PAYMENT_A_POINT = 2.0  # Roughly, in a partie.


def point_at(stakes: Stakes) -> float:
    """What a point is roughly worth in the unit of the stakes. Au cent, it is about 1%."""
    return 1.0 if stakes.kind == FOR_POINTS or any(stakes.needs) else _PAYMENT_A_POINT
