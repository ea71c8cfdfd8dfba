"""Refuse a game that is too large, before it fills the memory.

A sample of the tree can only raise the suspicion. A count, which stores nothing, settles it.
"""

import itertools
import random
import time
from collections.abc import Sequence
from typing import Any, Protocol

from cardsolve._core import progress
from cardsolve._core.errors import InputError
from cardsolve._core.memory import check_memory, free_bytes

MAX_NODES = 5_000_000
MAX_DEPTH = 10_000

_SAMPLE = 200
_MARGIN = 2
_STRIDE = 50_000  # Nodes between reports of progress. A smaller tree needs no check.
_QUIET_SECONDS = 10  # A count that ends sooner shows nothing but its refusal.
_BYTES_A_NODE = 200


class _Tree(Protocol):
    """What a count needs of a game."""

    def start(self) -> Any: ...
    def moves(self, state: Any) -> Sequence[Any]: ...
    def after(self, state: Any, move: Any) -> Any: ...


def too_large(max_nodes: int) -> InputError:
    """The refusal of a tree past the limit."""
    return InputError(
        f"the game's tree is too large: it has more than {max_nodes:,} nodes. "
        "Choose a smaller game, or raise the limit with max_nodes (--max-nodes)"
    )


def too_deep() -> InputError:
    """The refusal of a game that may never end."""
    return InputError(f"the game is too long: one line of play passes {MAX_DEPTH:,} moves")


def _estimated_sizes(game: _Tree, most: float) -> list[float]:
    """About how many nodes lie within each depth, up to the last or the first that passes `most`.

    The estimate is unbiased, but a lopsided tree can put it far out.
    """
    rng, states = random.Random(0), [game.start()]
    sizes, weight = [1.0], 1.0  # Each sampled state stands for `weight` nodes.
    while sizes[-1] <= most:
        steps = [(state, move) for state in states for move in game.moves(state)]
        if not steps:
            break
        if len(sizes) > MAX_DEPTH:
            raise too_deep()
        sizes.append(sizes[-1] + weight * len(steps))
        sample = rng.sample(steps, min(_SAMPLE, len(steps)))
        weight *= len(steps) / len(sample)
        states = [game.after(state, move) for state, move in sample]
    return sizes


def _has_more(game: _Tree, most: float, deepest: int) -> bool:
    """Whether over `most` nodes lie within a depth. The deepest are counted, but not made."""
    waiting, nodes, started = [(game.start(), 1)], 1, time.monotonic()
    for visits in itertools.count(1):
        if nodes > most or not waiting:
            break
        if not visits % 1000 and time.monotonic() - started > _QUIET_SECONDS:
            progress.report("Counting the game", nodes / (most + 1), f"{nodes:,} nodes", True)
        state, depth = waiting.pop()
        moves = game.moves(state)
        nodes += len(moves)
        if depth < deepest:
            waiting += [(game.after(state, move), depth + 1) for move in moves]
    return nodes > most


def _check_size(game: _Tree, max_nodes: int) -> None:
    sizes, fitting = _estimated_sizes(game, _MARGIN * max_nodes), free_bytes() / _BYTES_A_NODE
    estimate, deepest = sizes[-1], len(sizes) - 1
    can_count = max_nodes <= max(MAX_NODES, fitting)  # A count to a huge limit might never end.
    if can_count and estimate > _MARGIN * max_nodes and _has_more(game, max_nodes, deepest):
        raise too_large(max_nodes)
    if (expected := min(estimate, max_nodes)) <= fitting or _has_more(game, fitting, deepest):
        check_memory("this game's tree", expected * _BYTES_A_NODE)


class Meter:
    """Keeps a walk within the limits, and reports its progress."""

    def __init__(self, game: _Tree, max_nodes: int) -> None:
        self._game, self._max_nodes, self._sampled = game, max_nodes, False

    def check(self, nodes: int) -> int:
        """Hear how many nodes have been met, and say at how many to be told again."""
        if nodes > self._max_nodes:
            raise too_large(self._max_nodes)
        if nodes:
            if not self._sampled:
                _check_size(self._game, self._max_nodes)
                self._sampled = True
            progress.report("Reading the game", nodes / (self._max_nodes + 1), f"{nodes:,} nodes")
        return min(nodes + _STRIDE, self._max_nodes + 1)

    def finish(self, nodes: int) -> None:
        """Hear that the walk is over."""
        if self._sampled:
            progress.report("Reading the game", 1.0, f"{nodes:,} nodes")
