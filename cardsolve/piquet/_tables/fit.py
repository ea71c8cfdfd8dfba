"""Fit the crib: choose and order its lines so that its discards from random hands are worth most.

Every discard of each hand is valued once, roughly, and the errors cancel over many hands. The list
then grows by the best line in the best place. After each, every line in turn is taken out and the
best put in, until that gains nothing.
"""

import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core import progress
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.exchange.halving import Trial, every_discard
from cardsolve.piquet._crib.crib import Crib
from cardsolve.piquet._crib.lines import LAST_LINE, LINES, Line, laid_out
from cardsolve.piquet._crib.turn import cards_to_keep
from cardsolve.piquet._model.blueprint import blueprint
from cardsolve.piquet._model.draws import Discarder
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._rules.cards import BIT, HAND_SIZE, PACK, Cards, cards_in, mask_of
from cardsolve.piquet._rules.rules import ELDERS_SHARE

HANDS, DEALS = 12_000, 128  # The hands of each seat, and the deals that value a hand's discards.
LENGTHS = 12, 8  # Elder's lines and Younger's, before the last.

# A set of a hand's cards has a bit for each of its twelve places, with the lowest card first.
Places = NDArray[np.uint16]
_WHOLE_HAND = (1 << HAND_SIZE) - 1


class Valued(NamedTuple):
    """Hands of one seat, with the discards that a crib can make from them."""

    elder_took: int
    hands: list[Cards]
    values: NDArray[np.float32]  # In points, by hand and in the order of `every_discard`.


def _sizes(elder_took: int) -> range:
    """A crib takes all that it may, or one card fewer."""
    most = HAND_SIZE - cards_to_keep(elder_took)
    return range(most - 1, most + 1)


def valued_hands(elder_took: int, count: int) -> Valued:
    """Deal some hands, always the same ones, and value their discards as advice does."""
    rng = random.Random(f"crib {elder_took}")
    exchange, stakes = blueprint()._exchange, point_stakes()
    masks, values = [mask_of(rng.sample(PACK, HAND_SIZE)) for _ in range(count)], []
    with Workers(1) as workers:
        for seed, hand in enumerate(masks):
            trial = Trial(exchange, stakes, Discarder(hand, elder_took, 0, 0), seed, workers)
            discards = every_discard(hand, _sizes(elder_took))
            values.append(trial.values(discards, DEALS, exact=False)[0].mean(axis=0))
            progress.report("Valuing discards", (seed + 1) / count, f"{seed + 1} of {count}")
    return Valued(elder_took, [*map(cards_in, masks)], np.array(values, np.float32))


class Judge:
    """Follows a list of lines in all the hands at once, and says what it is worth."""

    def __init__(self, valued: Valued) -> None:
        self._values, self._room = valued.values, cards_to_keep(valued.elder_took)
        discards = every_discard(_WHOLE_HAND, _sizes(valued.elder_took))
        self._column = np.zeros(_WHOLE_HAND + 1, np.intp)  # Of `values`, by the places kept.
        self._column[_WHOLE_HAND ^ discards] = range(len(discards))
        self._holdings = _holdings_in(valued.hands)

    def kept(self, lines: list[Line]) -> Places:
        """What each hand keeps."""
        kept = np.zeros(len(self._values), np.uint16)
        for line in *lines, LAST_LINE:
            for holding in self._holdings[line]:
                kept |= holding * (np.bitwise_count(kept | holding) <= self._room + line.extra)
        return kept

    def worth(self, lines: list[Line]) -> float:
        """The mean value of the discards, in points."""
        columns = self._column[self.kept(lines)]
        return float(self._values[np.arange(len(columns)), columns].mean(dtype=np.float64))


def _holdings_in(hands: list[Cards]) -> dict[Line, Places]:
    """For each line: every hand's first holding, then its second, and so on, or else 0."""
    layouts = [laid_out(hand) for hand in hands]
    places = [
        {card: 1 << at for at, card in enumerate(sorted(hand, key=BIT.__getitem__))}
        for hand in hands
    ]
    holdings = {}
    for line in *LINES.values(), LAST_LINE:
        by_hand = [
            [sum(place[card] for card in holding) for holding in line.holdings(layout)]
            for layout, place in zip(layouts, places, strict=True)
        ]
        holdings[line] = np.array([*itertools.zip_longest(*by_hand, fillvalue=0)], np.uint16)
    return holdings


def _with_one_more(lines: list[Line]) -> Iterator[list[Line]]:
    for line, place in itertools.product(LINES.values(), range(len(lines) + 1)):
        if line not in lines:
            yield [*lines[:place], line, *lines[place:]]


def _improved(judge: Judge, lines: list[Line]) -> list[Line]:
    """Move and replace lines, one at a time, for as long as that gains."""
    for place in range(len(lines)):
        best = max(_with_one_more(lines[:place] + lines[place + 1 :]), key=judge.worth)
        if judge.worth(best) > judge.worth(lines):
            return _improved(judge, best)
    return lines


def fitted_lines(judge: Judge, length: int) -> list[Line]:
    """The best list of so many lines that the search finds."""
    lines: list[Line] = []
    while len(lines) < length:
        lines = _improved(judge, max(_with_one_more(lines), key=judge.worth))
        progress.report("Choosing lines", len(lines) / length, f"{len(lines)} of {length}")
    return lines


def fit_crib(hands: int = HANDS, lengths: tuple[int, int] = LENGTHS) -> Crib:
    """A crib for both seats. Younger's is fitted to the deals in which Elder takes five."""
    elder, younger = (
        tuple(line.words for line in fitted_lines(Judge(valued_hands(took, hands)), length))
        for took, length in zip((0, ELDERS_SHARE), lengths, strict=True)
    )
    return Crib(elder, younger)
