"""Refuse a game that is too large, before it fills the memory.

The size of a tree is estimated by sampling it, level by level. A lopsided tree can put that far
out, so a game is refused only after a count of its nodes, which stores nothing.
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

_SAMPLE_SIZE = 200  # States at each depth.
_MARGIN = 2  # A tree is counted first if its estimate is so many times the limit.
_FAR_BEYOND = 100  # By Markov's inequality, an estimate is 100 times too high once in 100 at most.
_SMALL_TREE = 20_000_000  # Bytes. A smaller one needs no check.
_COUNTLESS = 1e12  # Nodes. No sample is followed beyond so many.
_STRIDE = 1000  # Nodes between reports of progress, or fewer if they are larger than most.
_QUIET_SECONDS = 2  # A walk or a count that ends sooner need show no progress.
_BYTES_A_NODE = 200  # A public node takes more, as it stands for many hands.
_READING = "Reading the game"
_BY_PUBLIC_TREE = (
    ". If it deals private hands, give it by its public tree, with `hands` and `weights`: see "
    '"Games with many hands" in the manual'
)


class _Tree(Protocol):
    """What a count needs of a game."""

    def start(self) -> Any: ...
    def moves(self, state: Any) -> Sequence[Any]: ...
    def after(self, state: Any, move: Any) -> Any: ...


def _rounded(estimate: float) -> str:
    """An estimate, to two figures."""
    return f"{float(f'{estimate:.2g}'):,.0f}"


def too_large(max_nodes: int, nodes: float, bytes_a_node: int = _BYTES_A_NODE) -> InputError:
    """The error for a tree past the limit, which has about so many `nodes`."""
    about = "about" if max_nodes < nodes <= _COUNTLESS else "at least"
    nodes = max(max_nodes, min(nodes, _COUNTLESS))  # A sample may fall short of what was counted.
    needed, room = nodes * bytes_a_node, free_bytes()
    advice = "Choose a smaller game, or raise the limit with max_nodes (--max-nodes)"
    if needed > room:
        advice = f"Only {room / 1e6:,.0f} MB is free, so choose a smaller game"
    if bytes_a_node == _BYTES_A_NODE:
        advice += _BY_PUBLIC_TREE
    return InputError(
        f"the game's tree is too large: it has more than {max_nodes:,} nodes. Reading all of them, "
        f"{about} {_rounded(nodes)}, would take {about} {_rounded(max(1, needed / 1e6))} MB of "
        f"memory. {advice}"
    )


def fits_deal_by_deal(terminals: int, max_nodes: int) -> bool:
    """Whether a game that has been read may be listed with a terminal for each deal."""
    return terminals <= max_nodes and terminals * _BYTES_A_NODE <= free_bytes()


def check_deal_by_deal(job: str, terminals: int, max_nodes: int, advice: str) -> None:
    """Refuse to list a public tree's terminals for each deal, if they are then too many."""
    if terminals > max_nodes:
        raise InputError(
            f"{job} takes the game deal by deal, which makes about {_rounded(terminals)} nodes, "
            f"and the limit is {max_nodes:,}. {advice}, or raise the limit with max_nodes"
        )
    check_memory(job, terminals * _BYTES_A_NODE)


def too_deep() -> InputError:
    """The error for a game that may never end."""
    return InputError(f"the game is too long: one line of play passes {MAX_DEPTH:,} moves")


def _estimated_sizes(game: _Tree, most: float) -> list[float]:
    """About how many nodes lie within each depth, until the tree ends or they pass `most`.

    The estimate is unbiased: it is Knuth's (1975), with many probes at once.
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
        sample = rng.sample(steps, min(_SAMPLE_SIZE, len(steps)))
        weight *= len(steps) / len(sample)
        states = [game.after(state, move) for state, move in sample]
    return sizes


def _has_more(game: _Tree, most: float, deepest: int) -> bool:
    """Whether over `most` nodes lie within a depth. The deepest are counted, but not made.

    A count beyond the usual limit takes minutes, so it ends there if a sample leaves little doubt.
    """
    if most > MAX_NODES and _estimated_sizes(game, _FAR_BEYOND * most)[-1] > _FAR_BEYOND * most:
        most = MAX_NODES
    stack, nodes, started = [(game.start(), 1)], 1, time.monotonic()
    for visits in itertools.count(1):
        if nodes > most or not stack:
            break
        if not visits % _STRIDE and time.monotonic() - started > _QUIET_SECONDS:
            fraction = nodes / (most + 1)
            progress.report("Counting the game", fraction, f"{nodes:,} nodes", open_ended=True)
        state, depth = stack.pop()
        moves = game.moves(state)
        nodes += len(moves)
        if depth < deepest:
            stack += [(game.after(state, move), depth + 1) for move in moves]
    return nodes > most


def too_large_by_sample(
    game: _Tree, max_nodes: int, bytes_a_node: int = _BYTES_A_NODE
) -> InputError:
    """The error for a tree that is known to be past the limit, with an estimate of its size."""
    return too_large(max_nodes, _estimated_sizes(game, _COUNTLESS)[-1], bytes_a_node)


def _checked_estimate(game: _Tree, max_nodes: int, bytes_a_node: int) -> float:
    """About how many nodes a walk will meet. Too many for the limit or the memory are refused."""
    sizes, fitting = _estimated_sizes(game, _MARGIN * max_nodes), free_bytes() / bytes_a_node
    estimate, deepest = sizes[-1], len(sizes) - 1
    can_count = max_nodes <= max(MAX_NODES, fitting)  # A count to a huge limit might never end.
    if can_count and estimate > _MARGIN * max_nodes and _has_more(game, max_nodes, deepest):
        raise too_large_by_sample(game, max_nodes, bytes_a_node)
    expected = min(estimate, max_nodes)
    # If they seem not to fit, only a count may lead to a refusal. If they fit, this is a notice.
    if expected <= fitting or _has_more(game, fitting, deepest):
        check_memory(f"reading about {_rounded(expected)} nodes", expected * bytes_a_node)
    return expected


class SizeGuard:
    """Keeps a walk within the limits, and reports its progress."""

    def __init__(self, game: _Tree, max_nodes: int, bytes_a_node: int = _BYTES_A_NODE) -> None:
        self._game, self._max_nodes, self._started = game, max_nodes, time.monotonic()
        self._bytes_a_node = bytes_a_node
        self._stride = max(1, _STRIDE * _BYTES_A_NODE // bytes_a_node)
        self._expected = 0.0  # The tree is sampled only once it proves large or slow.

    def check(self, nodes: int) -> int:
        """Check the number of nodes met so far, and return the number at which to check next."""
        if nodes > self._max_nodes:
            raise too_large_by_sample(self._game, self._max_nodes, self._bytes_a_node)
        is_large = nodes * self._bytes_a_node >= _SMALL_TREE
        is_long = is_large or time.monotonic() - self._started > _QUIET_SECONDS
        if is_long and not self._expected:
            self._expected = _checked_estimate(self._game, self._max_nodes, self._bytes_a_node)
        if self._expected:
            whole = f" of about {_rounded(self._expected)}" if nodes < self._expected else ""
            progress.report(_READING, min(nodes / self._expected, 0.99), f"{nodes:,}{whole} nodes")
        # The first strides are short, in case the game's moves are slow to make.
        return min(nodes + min(nodes + 1, self._stride), self._max_nodes + 1)

    def finish(self, nodes: int) -> None:
        """End the progress display, if one was begun."""
        if self._expected:
            progress.report(_READING, 1.0, f"{nodes:,} nodes")
