"""Write cardsolve/piquet/data/au-cent.zip: `python tools/piquet_au_cent.py`.

That has the chance of a game au cent from each pair of totals. Deals are played for points by the
blueprint, with hidden cards, and counted in order by the rules. Each one says who would have
counted out first from every pair of totals, or where it leaves them. Every later deal is taken to
be a fresh draw from these, and the chances follow by backward induction.
"""

import argparse
from collections.abc import Iterable, Iterator

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import kernel
from cardsolve._cli.output import progress_bars
from cardsolve._core import progress
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.archive import write_archive
from cardsolve.piquet._blueprint.abstraction import Exchange, Habits
from cardsolve.piquet._blueprint.blueprint import Blueprint, blueprint
from cardsolve.piquet._blueprint.declarations import Pair, declare
from cardsolve.piquet._blueprint.equity import (
    CERTAIN,
    CHANCES_ARRAYS,
    CHANCES_FORMAT,
    CHANCES_VERSION,
    DEALS_SAMPLED,
    MOST_NEEDED,
    SHIPPED_CHANCES,
)
from cardsolve.piquet._blueprint.rollouts import Workspace, new_workspace, random_world, roll_out
from cardsolve.piquet._masks import Rng, new_rng
from cardsolve.piquet._open.stakes import (
    COUNTS,
    Stakes,
    point_stakes,
)
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.counts import Item, count
from cardsolve.piquet._rules.declarations import CLASSES, Pick, everything
from cardsolve.piquet._rules.forms import ELDER, TWO_HAND
from cardsolve.piquet._rules.pack import Cards, cards_in
from cardsolve.piquet._rules.two_hand import Rules

Played = tuple[list[bool], list[list[Pick]], Cards]  # A deal, as `count` takes it.

_REPORT_EVERY = 1000


@kernel
def _play_a_deal(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    workspace: Workspace,
    rng: Rng,
) -> Pair:
    """Leave the declarations and cards in the workspace, and return the points for blanche."""
    world = random_world(exchange, rng)
    declare(habits, world, 0, rng, workspace.declarations)
    roll_out(table, stakes, habits, world, workspace, rng)
    return world.blanche


def self_play(blueprint: Blueprint, deals: int, seed: int) -> Iterator[Played]:
    """Deals that are played to the end, for points."""
    game = tablebase(), point_stakes(), blueprint._exchange, blueprint._habits
    workspace = new_workspace()
    for done in range(deals):
        if not done % _REPORT_EVERY:
            progress.report("Playing", done / deals, f"{done:,} of {deals:,} deals")
        blanche = _play_a_deal(*game, workspace, new_rng(seed, done))
        picks = [
            [everything(kind, cards_in(cards)) for cards in both]
            for kind, both in zip(CLASSES, workspace.declarations[..., -1].T.tolist(), strict=True)
        ]
        played = tuple(cards_in(card)[0] for card in workspace.played.tolist())
        yield [points > 0 for points in blanche], picks, played
    progress.report("Playing", 1.0, "done")


class Tally:
    """What some deals would have done in a game."""

    def __init__(self) -> None:
        self._scores: Ints = np.zeros((COUNTS, COUNTS), np.int64)
        # By each point of Elder's, and by what Younger had when it was counted.
        self._reached: Ints = np.zeros((COUNTS, COUNTS), np.int64)

    def add(self, items: Iterable[Item]) -> None:
        """Enter all that is counted in a deal, in order."""
        totals = [0, 0]
        for item in items:
            if item.seat == ELDER:
                self._reached[totals[0] + 1 : item.total + 1, totals[1]] += 1
            totals[item.seat] = item.total
        self._scores[totals[0], totals[1]] += 1

    def chances(self, most: int = MOST_NEEDED) -> Floats:
        """As `game_chances`. Every deal brings some points, so smaller needs come first."""
        deals = self._scores.sum()
        scores, out_first = self._scores / deals, self._reached.cumsum(axis=1) / deals
        chances = np.zeros((most + 1, most + 1))
        for elder, younger in sorted(np.ndindex(most, most), key=sum):
            needs = elder + 1, younger + 1
            later = 1 - chances[needs[1] : 0 : -1, needs[0] : 0 : -1].T  # The seats change.
            goes_on = (scores[: needs[0], : needs[1]] * later).sum()
            chances[needs] = out_first[needs[0], needs[1] - 1] + goes_on
        return chances


def fit_chances(blueprint: Blueprint, deals: int, seed: int = 0) -> dict[bool, Floats]:
    """The chances, by whether small cards count. The same deals are counted both ways."""
    tallies = {True: Tally(), False: Tally()}
    forms = {key: TWO_HAND.under(Rules(target=100, small_cards_count=key)) for key in tallies}
    for deal in self_play(blueprint, deals, seed):
        for small_cards_count, tally in tallies.items():
            tally.add(count(forms[small_cards_count], *deal).items)
    return {key: tally.chances() for key, tally in tallies.items()}


def write_chances(path: FilePath, chances: dict[bool, Floats]) -> None:
    """Store `game_chances`, by whether small cards count."""
    arrays = {
        name: np.rint(CERTAIN * chances[key]).astype(np.uint16)
        for key, name in CHANCES_ARRAYS.items()
    }
    write_archive(path, {"format": CHANCES_FORMAT, "version": CHANCES_VERSION}, arrays)


def main() -> None:
    """Write the file."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    with progress_bars():
        write_chances(SHIPPED_CHANCES, fit_chances(blueprint(), DEALS_SAMPLED))
    print(f"Wrote {SHIPPED_CHANCES}.")


if __name__ == "__main__":
    main()
