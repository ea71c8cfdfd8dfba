"""Solve a round so that nobody makes a bet that cannot help, yet the answer to one is still learnt.

Such a bet often ties with the best action, so plain CFR makes it freely. Striking it out afterwards
unbalances the rest. Forbidding it leaves the opponent with no defence, which a best response finds.

So only a *ghost* makes the bet. The real player chooses among his cards alone. His ghost bets with
the hands that would gain over those cards, by regret matching, and the opponent learns to answer it
until none would. Nothing that happens after a ghost's bet counts towards an earlier decision.

The tuned walk does this by itself. For the trunk, it takes other trees for the general sweeps.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._engine.arrays import Treeplex
from cardsolve.truc._solver.passes import GATE
from cardsolve.truc._tree.forest import FlatForest, Forest
from cardsolve.truc._tree.graph import RAISE, RESTE
from cardsolve.truc._tree.needless import CANNOT_HELP, needless_bets
from cardsolve.truc._tree.payoffs import Payoffs


class Haunted(NamedTuple):
    """A forest with ghosts in its trunk, as a `Workspace` holds it.

    It needs spare rows after the trunk's: one for values to be thrown away, and one for each gate.
    """

    arrays: FlatForest  # With the other trees at the end of `parent` and `first`.
    going_down: NDArray[Any]
    coming_up: NDArray[Any]
    gates: NDArray[Any]


def haunt(payoffs: Payoffs, forest: Forest) -> Haunted:
    """Give each bet that cannot help, in the trunk, to a ghost."""
    hopeless = needless_bets(payoffs) == CANNOT_HELP
    answers_one = np.zeros(len(hopeless), bool)  # By state.
    answers_one[forest.graph.tables.child[hopeless]] = True
    arrays, spans = forest.arrays, [forest.arrays.spans.copy() for _ in range(2)]
    trees, gates = [Treeplex(arrays.parent[:-1], arrays.first)], [np.zeros(0, GATE)]
    for number in forest.trunk:
        shape, _, rows = forest.blocks[number]
        for seat, side in enumerate(shape.sides):
            state = shape.state[side.node]
            is_ghost = hopeless[state, side.edge] & (side.node >= 0)
            ghosts, offset = np.flatnonzero(is_ghost), rows[seat].start
            if not len(ghosts) and not answers_one[state[side.entries :]].any():
                continue
            # Each ghost's row becomes an information set of its own, which follows its gate.
            first = np.union1d(side.tree.first, ghosts)
            real_set = np.searchsorted(side.tree.first, first[:-1], "right") - 1
            down, up = side.tree.parent[real_set], side.tree.parent[real_set]
            of_ghosts = is_ghost[first[:-1]]
            spare = forest.trunk_rows + 1 + sum(map(len, gates)) + np.arange(len(ghosts))
            down[of_ghosts] = spare - offset
            up[of_ghosts | answers_one[state[first[:-1]]]] = forest.trunk_rows - offset
            for places, parent in zip(spans, (down, up), strict=True):
                start = sum(len(tree.first) for tree in trees)
                places["set"][number, seat] = start
                places["set_end"][number, seat] = start + len(parent)
                trees.append(Treeplex(parent, first.astype(np.uint32)))

            first_card = side.tree.first[real_set[of_ghosts]]
            gates.append(new := np.zeros(len(ghosts), GATE))
            new["seat"], new["most"], new["plan_row"] = seat, 1, spare
            new["value_row"], new["first_card"] = offset + ghosts, offset + first_card
            new["cards"] = ghosts - first_card - (side.edge[ghosts] == RESTE) * (RESTE - RAISE)
    parent = np.concatenate([np.append(tree.parent, np.uint32(0)) for tree in trees])
    first = np.concatenate([tree.first for tree in trees])
    return Haunted(
        arrays._replace(parent=parent, first=first),
        spans[0],
        spans[1],
        np.concatenate(gates, dtype=GATE),
    )
