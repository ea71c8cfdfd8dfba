"""What a deal au cent is played for: the chance of the game, from each pair of totals.

The chances are shipped. `_tables/au_cent.py` works them out from deals of self-play for points.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cardsolve._core.files import FilePath, checking_contents, read_archive, write_archive
from cardsolve._core.once import remember
from cardsolve._engine.arrays import Floats
from cardsolve._engine.solution import check_format
from cardsolve.piquet._open.open_position import MOST_IN_PLAY, NO_PIQUE, OpenPosition
from cardsolve.piquet._open.stakes import COUNTS, EARLIER_DEAL, EVEN_CHANCE, LAST_DEAL, Stakes
from cardsolve.piquet._rules.count import CARDS_POINTS, PIQUE_POINTS
from cardsolve.piquet._rules.rules import TARGETS

SHIPPED = Path(__file__).parents[1] / "data" / "au-cent.zip"
DEALS_SAMPLED = 100_000
MOST_NEEDED = max(TARGETS)
HOW_ESTIMATED = (
    f"Each later deal of the game is taken to go as one of {DEALS_SAMPLED:,} that were played for "
    "points. A double game counts as any other."
)

_FORMAT, _FORMAT_VERSION = "cardsolve piquet au cent chances", 1
_ARRAYS = {True: "usual", False: "without_small_cards"}  # By whether small cards count.
_CERTAIN = np.iinfo(np.uint16).max


def write_chances(path: FilePath, chances: dict[bool, Floats]) -> None:
    """Store `game_chances`, by whether small cards count."""
    arrays = {
        name: np.rint(_CERTAIN * chances[key]).astype(np.uint16) for key, name in _ARRAYS.items()
    }
    write_archive(path, {"format": _FORMAT, "version": _FORMAT_VERSION}, arrays)


@remember(2)
def game_chances(small_cards_count: bool) -> Floats:
    """By the points that Elder and Younger lack before a deal, Elder's chance of the game."""
    header, arrays = read_archive(SHIPPED)
    check_format(SHIPPED, header, _FORMAT, _FORMAT_VERSION)
    with checking_contents(SHIPPED):
        chances = arrays[_ARRAYS[small_cards_count]].reshape(MOST_NEEDED + 1, MOST_NEEDED + 1)
    return np.asarray(chances / _CERTAIN)


@remember(8)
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
    """Au cent, a deal in which the tricks and the cards may count somebody out is a last deal."""

    def is_in_reach(at: OpenPosition) -> bool:
        pique = PIQUE_POINTS * (at.pique != NO_PIQUE)
        short = stakes.needs[0] - at.elder_declared - pique, stakes.needs[1] - at.younger_declared
        return min(short) <= MOST_IN_PLAY + CARDS_POINTS

    if any(stakes.needs) and any(map(is_in_reach, positions)):
        return stakes._replace(kind=LAST_DEAL)
    return stakes
