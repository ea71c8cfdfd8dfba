"""The payoff matrix of a game that is given by its public tree.

Each terminal of the public tree is one *block* of the matrix: an amount, times one of a few shared
arrays by both players' hands. So the matrix takes the memory of those arrays, however many
terminals there are.

A product with a plan has two steps. The first lists the opponent's range at each terminal, without
the hands that he never plays that way, which are soon most of them. The second multiplies the
shared array by that range. It takes one *tile* of the player's own hands at a time, and goes
through all the terminals while that part of their array is in the processor's cache.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH, Floats, Ints
from cardsolve._cfr.jit import as_helper, kernel
from cardsolve._cfr.simd import aligned_zeros, pointer, zero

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
    factors: Floats
    tiles: Floats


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
    # By block, the opponent's range: how many hands it has, which they are, and their reach.
    counts: Ints
    hands: NDArray[np.uint32]
    reach: Floats
    sums: Floats  # By tile, what its hands earn at one terminal.
    sums_by_hand: Floats  # The same memory, as numbers and not as vectors.
    vectors: Floats  # So is this, of `own.tiles`.


@kernel
def _list_ranges(product: Product, opposing_plan: Floats, start: int, stop: int) -> None:
    """Fill in the opponent's range at the blocks from `start` to `stop`."""
    for block in range(start, stop):
        sequences, factors = product.opposing.sequences[block], product.opposing.factors[block]
        hands, reaches, count = product.hands[block], product.reach[block], np.uint32(0)
        for hand in range(len(sequences)):
            reach = opposing_plan[sequences[hand]] * factors[hand]
            hands[count], reaches[count] = hand, reach
            count += np.uint32(reach != 0.0)  # A branch here would often be mispredicted.
        product.counts[block] = count


@kernel
def _add_tiles(product: Product, values: Floats, start: int, stop: int) -> None:
    """Add to `values` what the hands in the tiles from `start` to `stop` earn from those ranges."""
    _, tile_count, opposing_hands, _ = product.own.tiles.shape
    for tile in range(start, stop):
        sums = pointer(product.sums) + tile * _VECTORS
        for block in range(len(product.amounts)):
            if product.counts[block] == 0:
                continue
            before = (product.arrays[block] * tile_count + tile) * opposing_hands
            hands, reach = product.hands[block], product.reach[block]
            first = second = third = fourth = zero(sums)
            for at in range(product.counts[block]):
                payoffs = pointer(product.vectors) + (before + hands[at]) * _VECTORS
                first += payoffs[0] * reach[at]
                second += payoffs[1] * reach[at]
                third += payoffs[2] * reach[at]
                fourth += payoffs[3] * reach[at]
            sums[0], sums[1], sums[2], sums[3] = first, second, third, fourth

            sequences, factors = product.own.sequences[block], product.own.factors[block]
            amount = product.amounts[block]
            for at in range(tile * _TILE, min((tile + 1) * _TILE, len(sequences))):
                hand = np.uint64(at)
                if factors[hand] != 0.0:
                    values[sequences[hand]] += amount * factors[hand] * product.sums_by_hand[hand]


list_ranges, add_tiles = as_helper(_list_ranges), as_helper(_add_tiles)


@dataclass(frozen=True, eq=False)
class BlockMatrix:
    """A matrix by both players' sequences. It has the operators of SciPy's that solvers use.

    Attributes:
        shape: The number of its rows and of its columns.
        sides: That of the player whose sequences are the rows, and the other's.
        amounts: By block.
        arrays: By block, the number of its shared array. Blocks that share one are adjacent.
    """

    shape: tuple[int, int]
    sides: tuple[Side, Side]
    amounts: Floats
    arrays: Ints

    __array_ufunc__ = None  # So that NumPy leaves `plan @ matrix` to this class.

    @property
    def T(self) -> Self:
        return replace(self, shape=self.shape[::-1], sides=self.sides[::-1])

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

    def product(self) -> Product:
        """What the kernels need to multiply this matrix by a plan."""
        own, opposing = self.sides
        sums = np.empty((self.tile_count * _VECTORS, WIDTH))
        return Product(
            own,
            opposing,
            self.amounts,
            self.arrays,
            counts=np.empty_like(self.arrays),
            hands=np.empty_like(opposing.sequences),
            reach=np.empty_like(opposing.factors),
            sums=sums,
            sums_by_hand=sums.reshape(-1),
            vectors=own.tiles.reshape(-1, WIDTH),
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
        return replace(self, shape=(row_map.shape[1], column_map.shape[1]), sides=(rows, columns))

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
