"""The payoff matrix of a game that is given by its public tree.

Each terminal of the public tree is one *block* of the matrix: an amount, times one of a few shared
arrays by both players' hands. So the matrix takes the memory of those arrays, however many
terminals there are.

A product with a plan has two steps. The first lists the opponent's range at each terminal, without
the hands that he never plays that way, which are soon most of them. The second multiplies the
shared array by that range. It takes one *tile* of the player's own hands at a time, and goes
through all the terminals while that part of their array is in the processor's cache.

The kernels take a number for each sequence, or else a vector of eight hands: see `Lanes`.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, Floats, Ints, Treeplex
from cardsolve._cfr.jit import as_helper, kernel
from cardsolve._cfr.simd import aligned_zeros, bottom_bit, nonzero_lanes, pointer, zero

_VECTORS = 4  # In a tile. Their sums fill half of the processor's registers.
_TILE = _VECTORS * WIDTH


class Side(NamedTuple):
    """One player's part in the matrix.

    Attributes:
        sequences: By block and hand, his last sequence before that terminal.
        factors: By block and hand, what his plan is multiplied by. It is 0 for a hand that cannot
            be there, and otherwise 1, unless some of his moves are locked.
        tiles: The shared arrays, by array, tile, opposing hand and his hand within the tile.
    """

    sequences: NDArray[np.uint32]
    factors: NDArray[Any]
    tiles: Floats


class Lanes(NamedTuple):
    """One player's part with eight hands in the lanes of a SIMD vector, which CFR prefers.

    That needs his hands to have the same actions. One that cannot be at a set has a lane there too,
    in which it earns nothing.

    Attributes:
        tree: His treeplex, as if each vector were one hand.
        side: By block and vector. Its factors are by lane too.
        places: Where each of his true sequences is, in a flattened array by those of `tree`.
    """

    tree: Treeplex
    side: Side
    places: Ints


def _tile_count(hands: int) -> int:
    return -(-hands // _TILE)


def bytes_of_tiles(shape: tuple[int, int]) -> int:
    """What one shared array takes, in both players' layouts."""
    first, second = shape
    return 8 * _TILE * (_tile_count(first) * second + _tile_count(second) * first)


def tiled(arrays: Iterable[Floats], count: int, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """Each player's `Side.tiles`, for `count` arrays by both hands."""
    sizes = [(count, _tile_count(own), opposing) for own, opposing in (shape, shape[::-1])]
    first, second = (
        aligned_zeros(math.prod(size) * _VECTORS, np.float64).reshape(*size, _TILE)
        for size in sizes
    )
    for number, array in enumerate(arrays):
        for tiles, by_own_hand in (first[number], array), (second[number], array.T):
            for tile, start in zip(tiles, range(0, len(by_own_hand), _TILE), strict=True):
                rows = by_own_hand[start : start + _TILE]
                tile[:, : len(rows)] = rows.T
    return first, second


class Product(NamedTuple):
    """A matrix as the kernels take it, with room for one product at a time."""

    own: Side
    opposing: Side
    amounts: Floats
    arrays: Ints
    width: int  # How many hands a sequence stands for: 1, or 8 in lanes.
    payoffs: Floats  # `own.tiles`, as vectors.
    # By block, the opponent's range: the reach of all his hands, and those whose reach is not 0.
    reach: Floats  # Its shape is that of his factors.
    reach_by_hand: Floats  # The same memory.
    hands: NDArray[np.uint32]
    counts: Ints
    sums: Floats  # As vectors, what his own hands earn at one terminal.
    earned: Floats  # The same memory, as a block of his factors is shaped.


@kernel
def _list_ranges(product: Product, opposing_plan: Floats, start: int, stop: int) -> None:
    """Fill in the opponent's range at the blocks from `start` to `stop`."""
    plan, width, in_a_tile = pointer(opposing_plan), product.width, _TILE // product.width
    for block in range(start, stop):
        sequences = product.opposing.sequences[block]
        factors, reach = pointer(product.opposing.factors[block]), pointer(product.reach[block])
        count = 0
        for first in range(0, len(sequences), in_a_tile):
            present = 0  # A bit for each hand. A branch for each would often be mispredicted.
            for at in range(first, min(first + in_a_tile, len(sequences))):
                reach[at] = plan[sequences[np.uint64(at)]] * factors[at]
                present |= nonzero_lanes(reach[at]) << (at - first) * width
            while present:
                product.hands[block, np.uint64(count)] = first * width + bottom_bit(present)
                present, count = present & (present - 1), count + 1
        product.counts[block] = count


@kernel
def _add_tiles(product: Product, own_values: Floats, start: int, stop: int) -> None:
    """Add what the hands in the tiles from `start` to `stop` earn from those ranges."""
    _, tile_count, opposing_hands, _ = product.own.tiles.shape
    values, earned, in_a_tile = pointer(own_values), pointer(product.earned), _TILE // product.width
    for tile in range(start, stop):
        sums = pointer(product.sums) + tile * _VECTORS
        for block in range(len(product.amounts)):
            if product.counts[block] == 0:
                continue
            before = (product.arrays[block] * tile_count + tile) * opposing_hands
            hands, reaches = product.hands[block], pointer(product.reach_by_hand[block])
            first = second = third = fourth = zero(sums)
            for at in range(product.counts[block]):
                payoffs = pointer(product.payoffs) + (before + hands[at]) * _VECTORS
                reach = reaches[hands[at]]
                first += payoffs[0] * reach
                second += payoffs[1] * reach
                third += payoffs[2] * reach
                fourth += payoffs[3] * reach
            sums[0], sums[1], sums[2], sums[3] = first, second, third, fourth

            sequences, factors = product.own.sequences[block], pointer(product.own.factors[block])
            amount = product.amounts[block]
            for at in range(tile * in_a_tile, min((tile + 1) * in_a_tile, len(sequences))):
                if nonzero_lanes(factors[at]):
                    values[sequences[np.uint64(at)]] += amount * factors[at] * earned[at]


list_ranges, add_tiles = as_helper(_list_ranges), as_helper(_add_tiles)


@dataclass(frozen=True, eq=False)
class BlockMatrix:
    """A matrix by both players' sequences. It has the operators of SciPy's that solvers use.

    Attributes:
        shape: The number of its rows and of its columns.
        sides: That of the player whose sequences are the rows, and the other's.
        amounts: By block.
        arrays: By block, the number of its shared array. Blocks that share one are adjacent.
        lanes: Both sides in lanes, if they can be.
    """

    shape: tuple[int, int]
    sides: tuple[Side, Side]
    amounts: Floats
    arrays: Ints
    lanes: tuple[Lanes, Lanes] | None

    __array_ufunc__ = None  # So that NumPy leaves `plan @ matrix` to this class.

    @property
    def T(self) -> Self:
        lanes = self.lanes and self.lanes[::-1]
        return replace(self, shape=self.shape[::-1], sides=self.sides[::-1], lanes=lanes)

    def __neg__(self) -> Self:
        return replace(self, amounts=-self.amounts)

    def __truediv__(self, divisor: float) -> Self:
        return replace(self, amounts=self.amounts / divisor)

    def __matmul__(self, plan: Floats) -> Floats:
        product, values = self.product(), np.zeros(self.shape[0])
        _list_ranges(product, plan, 0, len(self.amounts))
        _add_tiles(product, values, 0, self.tile_count)
        return values

    def __rmatmul__(self, plan: Floats) -> Floats:
        return self.T @ plan

    @property
    def tile_count(self) -> int:
        """The number of tiles into which the rows' hands are cut."""
        return int(self.sides[0].tiles.shape[1])

    def product(self, lanes: tuple[Lanes, Lanes] | None = None) -> Product:
        """What the kernels need to multiply this matrix by a plan, which may be in its `lanes`."""
        own, opposing = (lanes[0].side, lanes[1].side) if lanes else self.sides
        sums = aligned_zeros(self.tile_count * _VECTORS, np.float64)
        reach = np.empty(opposing.factors.shape)
        reach_by_hand = reach.reshape(len(reach), -1)
        return Product(
            own,
            opposing,
            self.amounts,
            self.arrays,
            width=WIDTH if lanes else 1,
            payoffs=own.tiles.reshape(-1, WIDTH),
            reach=reach,
            reach_by_hand=reach_by_hand,
            hands=np.empty(reach_by_hand.shape, np.uint32),
            counts=np.empty_like(self.arrays),
            sums=sums,
            earned=sums if lanes else sums.reshape(-1),
        )

    def between(self, row_map: Any, column_map: Any) -> Self:
        """`row_map.T @ self @ column_map`, for CSR arrays that have one entry in each row."""
        rows, columns = (
            side._replace(
                sequences=linear_map.indices[side.sequences].astype(np.uint32),
                factors=side.factors * linear_map.data[side.sequences],
            )
            for side, linear_map in zip(self.sides, (row_map, column_map), strict=True)
        )
        shape = row_map.shape[1], column_map.shape[1]
        return replace(self, shape=shape, sides=(rows, columns), lanes=None)

    def largest_entry(self) -> float:
        """A bound on the absolute value of any block's entries."""
        by_array = self.sides[0].tiles.reshape(len(self.sides[0].tiles), -1)
        peaks = np.maximum(by_array.max(axis=1), -by_array.min(axis=1))
        return float((np.abs(self.amounts) * peaks[self.arrays]).max())

    @functools.cached_property
    def nnz(self) -> int:
        """A bound on the number of entries that are not 0."""
        rows, columns = (np.count_nonzero(side.factors, axis=1) for side in self.sides)
        by_array = np.array([np.count_nonzero(tiles) for tiles in self.sides[0].tiles])
        return int(np.minimum(rows * columns, by_array[self.arrays]).sum())

    def _entries(self) -> Iterator[tuple[Floats, NDArray[np.uint32], NDArray[np.uint32]]]:
        """For each block, its entries other than 0, with their rows and columns."""
        rows, columns = self.sides
        for block, (amount, array) in enumerate(zip(self.amounts, self.arrays, strict=True)):
            shared = np.hstack(rows.tiles[array]).T[: rows.factors.shape[1]]
            entries = amount * np.outer(rows.factors[block], columns.factors[block]) * shared
            own, opposing = np.nonzero(entries)
            yield (
                entries[own, opposing],
                rows.sequences[block, own],
                columns.sequences[block, opposing],
            )

    @functools.cached_property
    def _sparse(self) -> scipy.sparse.csr_array:
        entries, rows, columns = map(np.concatenate, zip(*self._entries(), strict=True))
        return scipy.sparse.csr_array((entries, (rows, columns)), self.shape)

    def tocsr(self) -> scipy.sparse.csr_array:
        """The matrix entry by entry, which is as large as the game is deal by deal."""
        return self._sparse
