"""Refuse a game that is too large, without walking all of it."""

import random

from cardsolve._core.errors import InputError
from cardsolve._core.memory import check_memory
from cardsolve._efg.protocol import Game
from cardsolve._efg.turns import moves_of

MAX_NODES = 5_000_000
MAX_DEPTH = 10_000

_SAMPLE = 200
_MARGIN = 2
_BYTES_A_NODE = 200


def too_large(max_nodes: int) -> InputError:
    """The refusal of a tree past the limit."""
    return InputError(
        f"the game's tree is too large: it has more than {max_nodes:,} nodes. "
        "Choose a smaller game, or raise the limit with max_nodes (--max-nodes)"
    )


def too_deep() -> InputError:
    """The refusal of a game that may never end."""
    return InputError(f"the game is too long: one line of play passes {MAX_DEPTH:,} moves")


def check_size(game: Game, max_nodes: int) -> None:
    """Refuse a tree that is plainly past the limit or the memory, from a sample of each depth.

    The estimate is unbiased but noisy, hence the margin. The walk itself counts exactly.
    """
    rng, states = random.Random(0), [game.start()]
    total = weight = 1.0  # Each sampled state stands for `weight` nodes.
    for _ in range(MAX_DEPTH):
        steps = [(state, move) for state in states for move in moves_of(game.turn(state))]
        if not steps:
            check_memory("this game's tree", min(total, max_nodes) * _BYTES_A_NODE)
            return
        total += weight * len(steps)
        if total > _MARGIN * max_nodes:
            raise too_large(max_nodes)
        sample = rng.sample(steps, min(_SAMPLE, len(steps)))
        weight *= len(steps) / len(sample)
        states = [game.after(state, move) for state, move in sample]
    raise too_deep()
