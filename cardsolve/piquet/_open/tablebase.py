"""The tablebase: the exact value of every open-hand position, by retrograde analysis.

Positions are numbered by a minimal perfect hash. Only the order of owners within a suit matters,
and that is one of 511 *patterns*: a leading 1, then a bit for each card from the top, set where the
leader holds it. Suits are interchangeable, so a position is four patterns in falling order. Its
number is how many such positions of its size come before it, which is a sum of one offset for each
suit.

The table is built on first use, from the last trick back to the first, and its file is
memory-mapped. That holds the values, then the number of steps of the build that are done and a
CRC-32 of all before it, each in four bytes. An interrupted build resumes from its file.
"""

import contextlib
import functools
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve._core import cache, progress
from cardsolve._core.errors import FileError
from cardsolve._core.filesystem import replacing
from cardsolve._core.memo import lock_for
from cardsolve._core.workers import Workers
from cardsolve.piquet._masks import TERNARY, distinct, legal, lowest_card, size, split, suit_of
from cardsolve.piquet._rules.counts import for_the_cards
from cardsolve.piquet._rules.forms import HAND_SIZE

# By a seat's tricks in a deal, what it scores for the cards or capot.
FOR_THE_CARDS = np.array([for_the_cards((won, HAND_SIZE - won))[0] for won in range(HAND_SIZE + 1)])

PATTERNS = 512
_SIDE = HAND_SIZE + 1
# Both players' *lengths* in some suits are packed in one integer, as a stride in `offsets`.
_LEADERS_CARD, _OTHERS_CARD = _SIDE * PATTERNS, PATTERNS
_LENGTHS_BITS = 17
_LENGTHS_MASK = (1 << _LENGTHS_BITS) - 1
_SUIT_STRIDE = _SIDE * _SIDE * PATTERNS


class Tablebase(NamedTuple):
    """The value of every position, and the arrays that number the positions."""

    # For each position a row: by the tricks that the leader has won, his points less the other's.
    values: NDArray[np.int8]
    suits: NDArray[np.int32]  # By `split`: the pattern, and in the low bits the lengths.
    # By number of suits, their lengths and a pattern: the ways to make them of lower patterns.
    offsets: NDArray[np.int32]
    starts: Ints  # By cards a side: the first row.


def pattern_cards() -> tuple[Ints, Ints]:
    """For each pattern, a holding for the leader and one for the other that make it."""
    whole = np.array([(1 << pattern.bit_length()) // 2 for pattern in range(PATTERNS)], np.int64)
    leader = np.arange(PATTERNS) - whole
    return leader, np.maximum(whole - 1, 0) ^ leader


@functools.cache
def layout() -> tuple[NDArray[np.int32], NDArray[np.int32], Ints]:
    """The fields of a `Tablebase` that follow its values."""
    sizes = [[int(cards).bit_count() for cards in side] for side in pattern_cards()]
    ways = np.zeros((5, _SIDE, _SIDE), np.int32)  # By suits and lengths, of the patterns so far.
    ways[0, 0, 0] = 1
    offsets = np.zeros((4, _SIDE, _SIDE, PATTERNS), np.int32)
    for pattern, mine, his in list(zip(range(PATTERNS), *sizes, strict=True))[1:]:
        offsets[..., pattern] = ways[1:]
        for count in range(1, 5):
            ways[count, mine:, his:] += ways[count - 1, : _SIDE - mine, : _SIDE - his]

    leader, other = np.nonzero((np.arange(256)[:, None] & np.arange(256)) == 0)
    patterns, lengths = np.ones_like(leader), np.zeros_like(leader)
    for rank in range(7, -1, -1):
        mine, his = (leader >> rank) & 1, (other >> rank) & 1
        patterns = (patterns << (mine | his)) | mine
        lengths += mine * _LEADERS_CARD + his * _OTHERS_CARD
    suits = np.zeros(len(leader), np.int32)
    suits[TERNARY[leader] + 2 * TERNARY[other]] = (patterns << _LENGTHS_BITS) | lengths
    entries = np.diagonal(ways[4]) * np.arange(_SIDE, 0, -1)
    return suits, offsets.ravel(), np.concatenate([[0], np.cumsum(entries)]).astype(np.int64)


@inlined
def _greater_first(first: int, second: int) -> tuple[int, int]:
    return max(first, second), min(first, second)


@inlined
def row_of(table: Tablebase, leader: int, other: int) -> int:
    """Where the row of a position starts."""
    suits = table.suits
    # Sort the four patterns, by a sorting network of five comparisons.
    a, b = _greater_first(suits[split(leader, other, 0)], suits[split(leader, other, 1)])
    c, d = _greater_first(suits[split(leader, other, 2)], suits[split(leader, other, 3)])
    a, c = _greater_first(a, c)
    b, d = _greater_first(b, d)
    b, c = _greater_first(b, c)
    lengths = number = 0
    for count, suit in enumerate((d, c, b, a)):
        lengths += suit & _LENGTHS_MASK
        number += table.offsets[np.uint64(count * _SUIT_STRIDE + lengths + (suit >> _LENGTHS_BITS))]
    cards = size(leader)
    return table.starts[cards] + number * (_SIDE - cards)  # type: ignore[no-any-return]


@inlined
def look_up(table: Tablebase, leader: int, other: int, won: int) -> int:
    """The leader's points from here less the other's, when he has won `won` tricks."""
    return table.values[np.uint64(row_of(table, leader, other) + won)]  # type: ignore[no-any-return]


# Retrograde analysis.

_BEYOND = 127  # More than any position is worth.
_STEP = 32  # Patterns between chances to stop.


@helper
def _solve_position(table: Tablebase, leader: int, other: int, worst: NDArray[np.int8]) -> None:
    """Fill in a position's row by minimax over one trick. `worst` is working memory."""
    values, row, done = table.values, row_of(table, leader, other), HAND_SIZE - size(leader)
    for won in range(done + 1):
        values[row + won] = -_BEYOND
    leads = distinct(leader, other)
    while leads:
        led = lowest_card(leads)
        leads ^= led
        for won in range(done + 1):
            worst[won] = _BEYOND
        replies = legal(distinct(other, leader), led)
        while replies:
            reply = lowest_card(replies)
            replies ^= reply
            if reply > led and reply & suit_of(led):  # A point each, and the lead passes.
                after = row_of(table, other ^ reply, leader ^ led) + done + 1
                for won in range(done + 1):
                    worst[won] = min(worst[won], -values[after - won])
            else:
                after = row_of(table, leader ^ led, other ^ reply) + 1
                for won in range(done + 1):
                    worst[won] = min(worst[won], 1 + values[after + won])
        for won in range(done + 1):
            values[row + won] = max(values[row + won], worst[won])


@kernel
def _solve_group(
    table: Tablebase, holdings: tuple[Ints, Ints], cards: int, a: int, worst: NDArray[np.int8]
) -> None:
    """Solve the positions of `cards` a side whose highest pattern is `a`."""
    mine, his = holdings
    for b in range(1, a + 1):
        for c in range(1, b + 1):
            leader = mine[a] | (mine[b] << 8) | (mine[c] << 16)
            other = his[a] | (his[b] << 8) | (his[c] << 16)
            wanted, rest = cards - size(leader), cards - size(other)
            if min(wanted, rest) < 0 or wanted + rest > 8:
                continue
            shortest = 1 << (wanted + rest)
            for d in range(shortest, min(2 * shortest, c + 1)):
                if size(mine[d]) == wanted:
                    _solve_position(table, leader | (mine[d] << 24), other | (his[d] << 24), worst)


def steps() -> list[tuple[int, range]]:
    """The steps of the build: a number of cards a side, and a range of highest patterns."""
    return [
        (cards, range(start, min(start + _STEP, PATTERNS)))
        for cards in range(1, HAND_SIZE + 1)
        for start in range(1, PATTERNS, _STEP)
    ]


def build(values: NDArray[np.int8], done: int = 0, threads: int | None = None) -> Iterator[int]:
    """Fill in `values` from step `done` on, and yield the number of steps done after each."""
    table, holdings = Tablebase(values, *layout()), pattern_cards()
    # With no cards left, the leader is the winner of the last trick.
    values[: HAND_SIZE + 1] = 1 + FOR_THE_CARDS - FOR_THE_CARDS[::-1]

    def solve(cards: int, pattern: int) -> None:
        _solve_group(table, holdings, cards, pattern, np.empty(256, np.int8))

    with Workers(threads) as workers:
        for number, (cards, patterns) in enumerate(steps()[done:], done + 1):
            workers.map(functools.partial(solve, cards), reversed(patterns))
            yield number


# The file.

NAME = "piquet-tablebase-1.bin"  # The number changes with the layout or the rules.

_opened: dict[Path, Tablebase] = {}


def tablebase() -> Tablebase:
    """The table, from this process's memory, the cache, or a build of a few seconds."""
    path = cache.folder() / NAME
    if path not in _opened:
        with lock_for(path):
            if path not in _opened:
                _opened[path] = Tablebase(_values(path), *layout())
    return _opened[path]


def _entries() -> int:
    return int(layout()[-1][-1])


def _values(path: Path) -> NDArray[np.int8]:
    """The values from the cache, after finishing or making a build if the file needs one."""
    stored = cache.fetch(path, _read)
    if stored and stored[1] == len(steps()):
        return stored[0]
    with cache.exclusive(path):
        with contextlib.suppress(FileError):  # Another process may have built it meanwhile.
            stored = _read(path)
        if stored and stored[1] == len(steps()):
            return stored[0]
        values, done = (stored[0].copy(), stored[1]) if stored else (_blank(), 0)
        del stored  # Windows cannot replace a file that is mapped.
        try:
            for done in build(values, done):  # noqa: B020
                cards = steps()[done - 1][0]
                progress.report("Piquet tablebase", (done / len(steps())) ** 8, f"{cards} tricks")
        finally:
            cache.keep(path, lambda path: _write(path, values, done))
    stored = cache.fetch(path, _read)
    values.flags.writeable = False  # As a mapped file is, so that kernels compile once.
    return stored[0] if stored and stored[1] == done else values


def _blank() -> NDArray[np.int8]:
    return np.zeros(_entries(), np.int8)


def _write(path: Path, values: NDArray[np.int8], done: int) -> None:
    count = done.to_bytes(4, "little")
    with replacing(path) as stream:
        stream.write(values.data)
        stream.write(count + zlib.crc32(count, zlib.crc32(values.data)).to_bytes(4, "little"))


def _read(path: Path) -> tuple[NDArray[np.int8], int]:
    """The mapped values, and the number of steps that are done."""
    try:
        data = np.asarray(np.memmap(path, np.int8, "r"))
    except (OSError, ValueError) as error:
        raise FileError(f"cannot read {path} ({error})") from error
    stored = int.from_bytes(data[-4:].tobytes(), "little")
    if len(data) != _entries() + 8 or zlib.crc32(data[:-4].data) != stored:
        raise FileError(f"{path} is damaged")
    return data[:-8], int.from_bytes(data[-8:-4].tobytes(), "little")
