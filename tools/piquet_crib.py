"""Fit the crib, and write cardsolve/piquet/data/crib.json: `python tools/piquet_crib.py`.

Its lines are chosen and ordered so that its discards lose little, and seldom much. A discard costs
what it loses, and beyond a few points the square of the excess too, so one blunder outweighs many
small slips. The list grows greedily, by the best line in the best place. Then a few lines at a time
are taken out and the best put in, and the change is kept if it gains.

The examples depend on the crib, so run `piquet_examples.py` afterwards.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import inlined, kernel
from cardsolve._cli.output import progress_bars
from cardsolve._core import progress
from cardsolve._core.filesystem import write_text
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.discard import Trial, every_discard, legal_sizes
from cardsolve.piquet._blueprint.blueprint import blueprint
from cardsolve.piquet._blueprint.exchange import Discarder
from cardsolve.piquet._crib.crib import SHIPPED, Crib, crib_text, most_to_keep
from cardsolve.piquet._crib.lines import (
    FIRST_LINES,
    HONOURS,
    LAST_LINE,
    LINES,
    Finder,
    Line,
    laid_out,
)
from cardsolve.piquet._masks import size
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._rules.forms import ELDERS_SHARE, HAND_SIZE
from cardsolve.piquet._rules.pack import BIT, PACK, RANKS, SUITS, Cards, in_order, mask_of, without
from cardsolve.piquet._rules.two_hand import Rules

# Hands with a great holding. They are too rare for a random sample to test a crib on them.

Draw = Callable[[random.Random], list[str]]


def _set(size: int, ranks: str, rng: random.Random) -> list[str]:
    rank = rng.choice(ranks)
    return [rank + suit for suit in rng.sample(SUITS, size)]


def _sequence(length: int, rng: random.Random) -> list[str]:
    lowest, suit = rng.randint(0, len(RANKS) - length), rng.choice(SUITS)
    return [rank + suit for rank in RANKS[lowest : lowest + length]]


def _point(length: int, rng: random.Random) -> list[str]:
    suit = rng.choice(SUITS)
    return [rank + suit for rank in rng.sample(RANKS, length)]


def _quatorze(ranks: str = HONOURS) -> Draw:
    return partial(_set, 4, ranks)


# Each holding, with what draws each of its parts.
GREAT_HOLDINGS: dict[str, tuple[Draw, ...]] = {
    "four aces": (_quatorze("A"),),
    "four kings": (_quatorze("K"),),
    "four queens": (_quatorze("Q"),),
    "four jacks": (_quatorze("J"),),
    "four tens": (_quatorze("T"),),
    "two quatorzes": (_quatorze("AK"), _quatorze("QJT")),
    "three aces and three kings": (partial(_set, 3, "A"), partial(_set, 3, "K")),
    "a quint": (partial(_sequence, 5),),
    "a sixième": (partial(_sequence, 6),),
    "a septième": (partial(_sequence, 7),),
    "a huitième": (partial(_sequence, 8),),
    "a point of six": (partial(_point, 6),),
    "a point of seven": (partial(_point, 7),),
    "a quint and a quatorze": (partial(_sequence, 5), _quatorze()),
    "a septième and a quatorze": (partial(_sequence, 7), _quatorze()),
    "a point of six and a quatorze": (partial(_point, 6), _quatorze()),
    "a quint and a quart": (partial(_sequence, 5), partial(_sequence, 4)),
}


def hand_with(holding: str, rng: random.Random) -> Cards:
    """A hand that has one of the `GREAT_HOLDINGS`, and random cards beside it."""
    while True:
        parts = [draw(rng) for draw in GREAT_HOLDINGS[holding]]
        held = in_order({card for part in parts for card in part})
        # A set crosses a suit in one card. Any more, and two parts are really one.
        if len(held) >= sum(map(len, parts)) - 1:
            return in_order([*held, *rng.sample(without(PACK, held), HAND_SIZE - len(held))])


# The hands that the crib is fitted to, and what each of their discards loses.

# A set of a hand's cards has a bit for each of its twelve places, with the lowest card first.
WHOLE_HAND = (1 << HAND_SIZE) - 1

# The new deals in each round, and how many discards outlast it. A poor discard needs few deals.
_HALVING_ROUNDS = (48, 200), (256, 30), (700, 1)
_RANDOM_TO_GREAT = 32  # So many random hands for one with each great holding.
_GREAT_WEIGHT = 0.3  # Beside a random hand. It is far more than their share of deals.


class Valued(NamedTuple):
    """Hands of one turn to discard.

    Attributes:
        elder_took: 0 for Elder's own discard.
        hands: Random ones, and then some with each great holding.
        weights: Of each in the fit.
        losses: In points, by hand and the places kept. They are NaN where that is not legal.
    """

    elder_took: int
    hands: list[Cards]
    weights: Floats
    losses: NDArray[np.float32]


def _losses(turn: Discarder, sizes: range, seed: int, workers: Workers) -> Floats:
    """What each of `every_discard` loses to the best, on the deals that both were tried on."""
    discards = every_discard(turn.hand, sizes)
    setting = blueprint()._exchange, point_stakes(), turn
    left, sums, deals, rounds = np.arange(len(discards)), np.zeros(len(discards)), 0, []
    for number, (more, lasting) in enumerate(_HALVING_ROUNDS, 1):
        trial = Trial(*setting, discards[left], more, (seed, number), workers)
        sums[left] += trial.values(exact=False).sum(axis=0)
        deals += more
        rounds.append((left, sums / deals))
        left = left[np.argsort(-sums[left], kind="stable")[:lasting]]
    losses = np.empty(len(discards))
    for tried, means in rounds:
        losses[tried] = np.maximum(means[left[0]] - means[tried], 0)
    return losses


def valued_hands(elder_took: int, count: int, weight: float = 1.0) -> Valued:
    """Deal `count` random hands and some great ones, always the same, and value their discards."""
    rng = random.Random(f"crib {elder_took}")
    hands = [in_order(rng.sample(PACK, HAND_SIZE)) for _ in range(count)]
    hands += [hand_with(each, rng) for each in [*GREAT_HOLDINGS] * (count // _RANDOM_TO_GREAT)]
    weights = weight * np.where(np.arange(len(hands)) < count, 1, _GREAT_WEIGHT)

    sizes = legal_sizes(elder_took, Rules())
    kept = WHOLE_HAND ^ every_discard(WHOLE_HAND, sizes)
    losses = np.full((len(hands), WHOLE_HAND + 1), np.nan, np.float32)
    with Workers(1) as workers:
        for seed, hand in enumerate(map(mask_of, hands)):
            losses[seed, kept] = _losses(Discarder(hand, elder_took, 0, 0), sizes, seed, workers)
            done = seed + 1
            progress.report("Valuing discards", done / len(hands), f"{done} of {len(hands)}")
    return Valued(elder_took, hands, weights, losses)


# The fit.

HANDS = 6400  # The random hands of each seat.
LENGTHS = 22, 17  # Elder's lines and Younger's, before the last.
CHANGES = 120  # That are tried on each list.

_MOST_REPLACED = 5  # Lines, in one change.
_SMALL_LOSS, _STEEPNESS = 4, 1 / 3  # A greater loss also costs so much of its excess squared.
_ACE_THROWN = 20  # No player forgives a loss that comes of throwing an ace: it costs so many times.
# For each smaller number that Elder may take, Younger has this share of hands, of this weight.
_SHORT_SHARE, _SHORT_WEIGHT = 0.05, 0.25

_EVERY_LINE = [*LINES.values(), LAST_LINE]
_NUMBER_OF = {line: number for number, line in enumerate(_EVERY_LINE)}
_FINDERS = {find: at for at, find in enumerate(dict.fromkeys(line.find for line in _EVERY_LINE))}


class _Sample(NamedTuple):
    """The hands of one turn and every line, as the kernels take them."""

    holdings: NDArray[np.uint16]  # By hand and finder: the places of each holding, and then 0.
    lines: Ints  # By line: its finder, that of its condition, and the most cards that it keeps.
    costs: NDArray[np.float32]  # By hand and the places kept.


def _holdings_in(hands: list[Cards]) -> NDArray[np.uint16]:
    holdings = np.zeros((len(hands), len(_FINDERS), HAND_SIZE + 1), np.uint16)
    for hand, by_finder in zip(hands, holdings, strict=True):
        place = {card: 1 << at for at, card in enumerate(sorted(hand, key=BIT.__getitem__))}
        layout = laid_out(hand)
        for find, row in zip(_FINDERS, by_finder, strict=True):
            found = [sum(place[card] for card in holding) for holding in find(layout)]
            row[: len(found)] = found
    return holdings


def _sample_of(valued: Valued) -> _Sample:
    def row(find: Finder, condition: Finder | None, extra: int) -> tuple[int, int, int]:
        return _FINDERS[find], _FINDERS[condition or find], most_to_keep(valued.elder_took, extra)

    lines = np.array([row(line.find, line.condition, line.extra) for line in _EVERY_LINE])
    costs = valued.losses + _STEEPNESS * np.maximum(valued.losses - _SMALL_LOSS, 0) ** 2
    costs *= valued.weights[:, None].astype(np.float32)
    for hand, by_places_kept in zip(valued.hands, costs, strict=True):
        cards = sorted(hand, key=BIT.__getitem__)
        aces = sum(1 << place for place, card in enumerate(cards) if card[0] == "A")
        by_places_kept[(aces & ~np.arange(WHOLE_HAND + 1)) != 0] *= _ACE_THROWN
    return _Sample(_holdings_in(valued.hands), lines, costs)


@inlined
def _applies(sample: _Sample, hand: int, line: int) -> bool:
    finder, condition = sample.lines[line, 0], sample.lines[line, 1]
    return bool(sample.holdings[hand, finder, 0] and sample.holdings[hand, condition, 0])


@inlined
def _after_line(sample: _Sample, hand: int, line: int, kept: int) -> int:
    """The places that a hand keeps once it has followed one more line."""
    if _applies(sample, hand, line):
        for holding in sample.holdings[hand, sample.lines[line, 0]]:
            if not holding:
                break
            if size(kept | holding) <= sample.lines[line, 2]:
                kept |= holding
    return kept


@inlined
def _after_lines(sample: _Sample, hand: int, lines: Ints, kept: int) -> int:
    for line in lines:
        kept = _after_line(sample, hand, line, kept)
    return kept


@kernel
def _follow(sample: _Sample, lines: Ints, kept: Ints) -> None:
    for hand in range(len(kept)):
        kept[hand] = _after_lines(sample, hand, lines, 0)


@kernel
def _add_gains(
    sample: _Sample, lines: Ints, before: Ints, seen: Ints, ends: Ints, gains: Floats
) -> None:
    """Add to `gains`, by place and line, what a list gains by that line before that place.

    The other arrays are working memory. `before` has what a hand keeps before each place. Many
    lines leave it with the same cards, so by place and cards, `seen` has the last hand that was
    followed on from there, and `ends` what it kept in the end.
    """
    for hand in range(len(sample.costs)):
        for place in range(len(lines)):
            before[place + 1] = _after_line(sample, hand, lines[place], before[place])
        cost = sample.costs[hand, before[len(lines)]]
        for line in range(gains.shape[1]):
            if not _applies(sample, hand, line):
                continue
            kept = 0
            for place in range(len(lines)):
                if not place or before[place] != before[place - 1]:
                    kept = _after_line(sample, hand, line, before[place])
                if kept == before[place]:
                    break  # It adds nothing here, and there is no more room later.
                if seen[place, kept] != hand:
                    seen[place, kept] = hand
                    ends[place, kept] = _after_lines(sample, hand, lines[place:], kept)
                gains[place, line] += cost - sample.costs[hand, ends[place, kept]]


class Judge:
    """Follows lists of lines in all the hands of one seat."""

    def __init__(self, turns: Sequence[Valued]) -> None:
        self._samples = list(map(_sample_of, turns))

    @staticmethod
    def _numbers(lines: Sequence[Line]) -> Ints:
        return np.array([_NUMBER_OF[line] for line in (*lines, LAST_LINE)])

    def kept(self, lines: Sequence[Line]) -> list[Ints]:
        """By turn, the places that each hand keeps."""
        places = [np.empty(len(sample.costs), np.int64) for sample in self._samples]
        for sample, kept in zip(self._samples, places, strict=True):
            _follow(sample, self._numbers(lines), kept)
        return places

    def cost(self, lines: Sequence[Line]) -> float:
        """That of all the discards together."""
        return sum(
            float(sample.costs[np.arange(len(kept)), kept].sum(dtype=np.float64))
            for sample, kept in zip(self._samples, self.kept(lines), strict=True)
        )

    def with_one_more(self, lines: list[Line]) -> list[Line]:
        """A list with the best new line, in its best place after the `FIRST_LINES`."""
        numbers = self._numbers(lines)
        gains = np.zeros((len(numbers), len(LINES)))
        for sample in self._samples:
            seen, ends = np.full((2, len(numbers), WHOLE_HAND + 1), -1)
            before = np.zeros(len(numbers) + 1, np.int64)
            _add_gains(sample, numbers, before, seen, ends, gains)
        gains[: len(FIRST_LINES)] = gains[:, numbers[:-1]] = -np.inf
        place, number = divmod(int(gains.argmax()), len(LINES))
        return [*lines[:place], _EVERY_LINE[number], *lines[place:]]


def fitted_lines(judge: Judge, length: int, changes: int) -> list[Line]:
    """The best list of so many lines that the search finds."""

    def filled(lines: list[Line]) -> list[Line]:
        while len(lines) < length:
            lines = judge.with_one_more(lines)
        return lines

    lines, rng = filled([*FIRST_LINES]), random.Random(0)
    for done in range(1, changes + 1):
        free = lines[len(FIRST_LINES) :]
        dropped = rng.sample(free, rng.randint(1, min(len(free), _MOST_REPLACED)))
        changed = filled([line for line in lines if line not in dropped])
        lines = min(lines, changed, key=judge.cost)
        progress.report("Choosing lines", done / changes, f"{done} of {changes} changes")
    return lines


def _turns_of_younger(hands: int) -> list[Valued]:
    """Elder nearly always takes five."""
    few = round(_SHORT_SHARE * hands)
    short = [valued_hands(took, few, _SHORT_WEIGHT) for took in range(1, ELDERS_SHARE)]
    return [*short, valued_hands(ELDERS_SHARE, hands)]


def fit_crib(
    hands: int = HANDS, lengths: tuple[int, int] = LENGTHS, changes: int = CHANGES
) -> Crib:
    """A crib for both seats."""
    elder = fitted_lines(Judge([valued_hands(0, hands)]), lengths[0], changes)
    younger = fitted_lines(Judge(_turns_of_younger(hands)), lengths[1], changes)
    return Crib(tuple(line.words for line in elder), tuple(line.words for line in younger))


def main() -> None:
    """Write the file."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    with progress_bars():
        write_text(SHIPPED, crib_text(fit_crib()))
    print(f"Wrote {SHIPPED}.")


if __name__ == "__main__":
    main()
