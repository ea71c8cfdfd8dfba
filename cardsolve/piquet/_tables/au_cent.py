"""Work out the chance of a game au cent from each pair of totals.

Deals are played for points by the blueprint, with hidden cards, and counted in order by the rules.
Each one says who would have counted out first from every pair of totals, or where it leaves them.
Every later deal is taken to be a fresh draw from these, and the chances follow by induction.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cardsolve._core import progress
from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.random import Rng, new_rng
from cardsolve.piquet._model.abstraction import Exchange, Habits
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.declaring import Pair, declare
from cardsolve.piquet._model.game_chances import MOST_NEEDED
from cardsolve.piquet._model.playout import Workspace, new_workspace, play_out
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.stakes import COUNTS, Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import ELDER, Cards, cards_in
from cardsolve.piquet._rules.count import Item
from cardsolve.piquet._rules.counting_out import items_au_cent
from cardsolve.piquet._rules.declarations import CLASSES, Pick, everything
from cardsolve.piquet._training.self_play import random_scene

Played = tuple[list[bool], list[Pick], Cards]  # A deal, as `items_au_cent` takes it.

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
    """Leave the claims and the cards in the workspace, and return the points for carte blanche."""
    scene = random_scene(exchange, rng)
    declare(habits, scene, 0, rng, workspace.claims)
    play_out(table, stakes, habits, scene, workspace, rng)
    return scene.blanche


def self_play(blueprint: Blueprint, deals: int, seed: int) -> Iterator[Played]:
    """Deals that are played to the end, for points."""
    game = tablebase(), point_stakes(), blueprint._exchange, blueprint._habits
    workspace = new_workspace()
    for done in range(deals):
        if not done % _REPORT_EVERY:
            progress.report("Playing", done / deals, f"{done:,} of {deals:,} deals")
        blanche = _play_a_deal(*game, workspace, new_rng(seed, done))
        picks = [
            everything(kind, cards_in(cards))
            for kind, both in zip(CLASSES, workspace.claims[..., -1].T.tolist(), strict=True)
            for cards in both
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
    for deal in self_play(blueprint, deals, seed):
        for small_cards_count, tally in tallies.items():
            tally.add(items_au_cent(*deal, small_cards_count))
    return {key: tally.chances() for key, tally in tallies.items()}
