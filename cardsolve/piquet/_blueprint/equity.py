"""Equity: what the counts of one deal are worth in a whole partie, or in a game au cent.

Each later deal is taken to be a fresh draw from the blueprint's self-play for points, which leaves
out that both players will adapt to the totals. In a partie that gives the expected final payment
and the chances of winning. Au cent the chances of the game are shipped, and
`tools/piquet_au_cent.py` works them out.
"""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core.memo import memoise
from cardsolve._formats.archive import check_format, checking_contents, read_archive
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._open.position import MOST_IN_PLAY, NO_PIQUE, OpenPosition
from cardsolve.piquet._open.stakes import (
    COUNTS,
    EARLIER_DEAL,
    EVEN_CHANCE,
    LAST_DEAL,
    Stakes,
    point_stakes,
    settlements,
)
from cardsolve.piquet._rules.counts import CARDS_POINTS
from cardsolve.piquet._rules.forms import PIQUE_POINTS
from cardsolve.piquet._rules.standing import RUBICON, Standing
from cardsolve.piquet._rules.two_hand import TARGETS, Rules

_GRID = 512  # A lead of more than this, less the Rubicon, is never made up.
MOST_LATER = 768  # Five deals' sums stay inside it, so that nothing wraps round in a transform.


def is_last_deal(standing: Standing | None) -> bool:
    """Whether a deal is the last of a partie."""
    return standing is not None and standing.deals_left == 1


def later_totals(
    deals: int, blueprint: Blueprint, shape: tuple[int, int]
) -> NDArray[np.complex128]:
    """The Fourier transform of the distribution of both players' points in so many later deals.

    The first axis is for the player who was just Elder. That distribution is a convolution of each
    deal's scores, which the transform makes into a product.
    """
    counts = blueprint._counts["scores"]
    scores = counts / counts.sum()
    as_elder, as_younger = (np.fft.rfft2(each, shape) for each in (scores, scores.T))
    return as_younger ** ((deals + 1) // 2) * as_elder ** (deals // 2)


@memoise(8)
def _partie_equity(deals: int, blueprint: Blueprint) -> Floats:
    """The expected payment to the player who was just Elder, by both totals, with `deals` to go."""
    span = _GRID + COUNTS
    shape = span + MOST_LATER, span + MOST_LATER
    payments = np.fft.rfft2(settlements(0, 0, shape[0]))
    future = later_totals(deals, blueprint, shape)
    return np.fft.irfft2(payments * future.conj(), shape)[:span, :span].copy()


@memoise(8)
def stakes_at(standing: Standing | None, blueprint: Blueprint) -> Stakes:
    """The stakes of a deal for points, or in a partie. Later deals go as in the blueprint."""
    if standing is None:
        return point_stakes()
    elder, younger, deals_left = standing
    assert deals_left is not None  # Au cent, `stakes_under` needs the rules too.
    if deals_left == 1:
        return Stakes(settlements(elder, younger, COUNTS).astype(np.float32), LAST_DEAL)
    # Past the Rubicon only the difference matters, and a huge lead is paid point for point.
    shift = max(0, min(elder, younger) - RUBICON)
    row, column = min(elder - shift, _GRID), min(younger - shift, _GRID)
    equity = _partie_equity(deals_left - 1, blueprint)
    payoffs = equity[row : row + COUNTS, column : column + COUNTS]
    return Stakes((payoffs + (elder - row) - (younger - column)).astype(np.float32), EARLIER_DEAL)


# The chances of a partie.


class Counts(NamedTuple):
    """What Elder and Younger count in each of some deals."""

    elder: Ints
    younger: Ints

    @classmethod
    def unpacked(cls, payoffs: Floats) -> "Counts":
        """From Elder's payoffs under the `counting_stakes`."""
        lead, elder = np.divmod(payoffs.astype(np.int64), COUNTS)
        return cls(elder, elder - lead)


@functools.cache
def counting_stakes() -> Stakes:
    """Stakes by which a kernel reports both counts, packed into the one payoff that it returns.

    Like points, they prefer the greater lead.
    """
    elder, younger = np.indices((COUNTS, COUNTS))
    return Stakes((COUNTS * (elder - younger) + elder).astype(np.float32), EARLIER_DEAL)


class _Future(NamedTuple):
    """The distribution of one player's points in the later deals, beside the other's.

    Attributes:
        ahead_by: At MOST_LATER + n, the chance that he scores at least n more than the other.
        at_least: At (m, n), the chance that he scores at least m and the other exactly n, for n
            below the Rubicon.
    """

    ahead_by: Floats
    at_least: Floats

    @classmethod
    def of(cls, totals: Floats) -> "_Future":
        own, other = np.indices(totals.shape)
        gains = np.bincount((MOST_LATER + own - other).ravel(), totals.ravel(), 2 * MOST_LATER + 1)
        low = np.pad(totals[:, :RUBICON], ((0, 1), (0, 0)))
        return cls(gains[::-1].cumsum()[::-1], low[::-1].cumsum(axis=0)[::-1])

    def wins(self, lead: Ints) -> Floats:
        """His chance of the partie. Level totals count as half, since more deals then follow."""
        level, ahead = (np.clip(MOST_LATER - lead + more, 0, 2 * MOST_LATER) for more in (0, 1))
        return (self.ahead_by[level] + self.ahead_by[ahead]) / 2

    def rubicons(self, own: Ints, other: Ints) -> Floats:
        """The chance that he wins, and that the other ends short of the Rubicon."""
        later = np.arange(RUBICON)
        others_total = other[:, None] + later
        needed = np.clip(others_total + 1 - own[:, None], 0, MOST_LATER)
        return np.asarray((self.at_least[needed, later] * (others_total < RUBICON)).sum(axis=1))


@memoise(8)
def _futures(deals: int, blueprint: Blueprint) -> tuple[_Future, _Future]:
    """The futures of the players who were just Elder and Younger, with so many deals to go."""
    shape = MOST_LATER, MOST_LATER
    totals = np.fft.irfft2(later_totals(deals, blueprint, shape), shape)
    return _Future.of(totals), _Future.of(totals.T)


def chances_after(counts: Counts, standing: Standing, seat: int, blueprint: Blueprint) -> Floats:
    """Shape (deals, 3): a seat's chances of winning, of rubiconing and of being rubiconed."""
    distinct, places = np.unique(counts.elder * COUNTS + counts.younger, return_inverse=True)
    elder, younger = np.divmod(distinct, COUNTS)
    totals = standing.elder + elder, standing.younger + younger
    assert standing.deals_left is not None
    futures = _futures(standing.deals_left - 1, blueprint)
    own, other = totals[seat], totals[1 - seat]
    chances = [
        futures[seat].wins(own - other),
        futures[seat].rubicons(own, other),
        futures[1 - seat].rubicons(other, own),
    ]
    return np.asarray(np.stack(chances, axis=1).round(12).clip(0, 1)[places] + 0.0)


# Au cent.

SHIPPED_CHANCES = Path(__file__).parents[1] / "data" / "au-cent.zip"
DEALS_SAMPLED = 100_000
MOST_NEEDED = max(TARGETS)
HOW_ESTIMATED = (
    f"Each later deal of the game is taken to go as one of {DEALS_SAMPLED:,} that were played for "
    "points. A double game counts as any other."
)

CHANCES_FORMAT, CHANCES_VERSION = "cardsolve piquet au cent chances", 1
CHANCES_ARRAYS = {True: "usual", False: "without_small_cards"}  # By whether small cards count.
CERTAIN = np.iinfo(np.uint16).max  # How a chance of 1 is stored.


@memoise(2)
def game_chances(small_cards_count: bool) -> Floats:
    """By the points that Elder and Younger lack before a deal, Elder's chance of the game."""
    header, arrays = read_archive(SHIPPED_CHANCES)
    check_format(SHIPPED_CHANCES, header, CHANCES_FORMAT, CHANCES_VERSION)
    with checking_contents(SHIPPED_CHANCES):
        stored = arrays[CHANCES_ARRAYS[small_cards_count]]
        chances = stored.reshape(MOST_NEEDED + 1, MOST_NEEDED + 1)
    return np.asarray(chances / CERTAIN)


@memoise(8)
def game_stakes(elder_needs: int, younger_needs: int, small_cards_count: bool) -> Stakes:
    """The stakes of a deal au cent. Kernels never ask for counts by which both are out."""
    chances = np.zeros((COUNTS, COUNTS))
    chances[elder_needs:] = 1
    # The players change seats for the next deal.
    later = game_chances(small_cards_count)[younger_needs:0:-1, elder_needs:0:-1]
    chances[:elder_needs, :younger_needs] = 1 - later.T
    payoffs = (100 * chances - EVEN_CHANCE).astype(np.float32)
    return Stakes(payoffs, EARLIER_DEAL, (elder_needs, younger_needs), small_cards_count)


def stakes_in_play(stakes: Stakes, positions: Iterable[OpenPosition]) -> Stakes:
    """Stakes, marked as a `LAST_DEAL` if the play of any position may end a game au cent."""

    def is_in_reach(at: OpenPosition) -> bool:
        pique = 0 if at.pique == NO_PIQUE else PIQUE_POINTS
        short = stakes.needs[0] - at.elder_declared - pique, stakes.needs[1] - at.younger_declared
        return min(short) <= MOST_IN_PLAY + CARDS_POINTS

    if any(stakes.needs) and any(map(is_in_reach, positions)):
        return stakes._replace(kind=LAST_DEAL)
    return stakes


def stakes_under(rules: Rules, standing: Standing | None, blueprint: Blueprint) -> Stakes:
    """The stakes of a deal in any form of the game."""
    if rules.target and standing:
        needs = rules.target - standing.elder, rules.target - standing.younger
        return game_stakes(*needs, rules.small_cards_count)
    return stakes_at(standing, blueprint)
