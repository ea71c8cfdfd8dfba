"""CFR in sequence form, with alternating updates, in double precision."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._efg.grading import bounds, certify
from cardsolve._efg.tree import SequenceForm
from cardsolve._engine.arrays import Floats, Treeplex
from cardsolve._engine.jit import kernel
from cardsolve._engine.lanes import cursor
from cardsolve._engine.loop import Certified
from cardsolve._engine.treeplex import Learner, accumulate, learn, realise
from cardsolve._engine.updates import NEGATIVE, POSITIVE, WEIGHT, Algorithm


class _Side(NamedTuple):
    """One player: his decisions, his payoffs in CSR form, and his arrays over rows."""

    tree: Treeplex
    starts: NDArray[np.uint64]
    opposing: NDArray[np.uint32]
    payoffs: Floats
    regrets: Floats
    weights: Floats
    sums: Floats
    plan: Floats
    values: Floats


@kernel
def _iterate(sides: tuple[_Side, _Side], schedule: Floats) -> None:
    for side in sides:
        realise(side.tree, side.weights, side.plan, 0.0, 0.0)
    for step in range(len(schedule)):
        for player in range(2):
            own, opposing_plan = sides[player], sides[1 - player].plan
            accumulate(cursor(own.sums), cursor(own.plan), len(own.plan), schedule[step, WEIGHT])
            for row in range(len(own.values)):
                value = 0.0
                for entry in range(own.starts[row], own.starts[row + 1]):
                    value += own.payoffs[entry] * opposing_plan[own.opposing[entry]]
                own.values[row] = value
            positive, negative = schedule[step, POSITIVE], schedule[step, NEGATIVE]
            learner = Learner(cursor(own.regrets), cursor(own.weights), positive, negative)
            learn(own.tree, learner, cursor(own.values))
            realise(own.tree, own.weights, own.plan, 0.0, 0.0)


class Regrets:
    """The engine that the solve loop runs on a game in sequence form."""

    def __init__(self, game: SequenceForm, algorithm: Algorithm) -> None:
        def side(player: int) -> _Side:
            matrix = (-game.payoffs.T).tocsr() if player else game.payoffs
            regrets, weights, sums, values = np.zeros((4, matrix.shape[0]))
            return _Side(
                game.trees[player],
                matrix.indptr.astype(np.uint64),
                matrix.indices.astype(np.uint32),
                matrix.data,
                regrets,
                weights if algorithm.predictive else regrets,
                sums,
                np.ones(len(values)),
                values,
            )

        self._game, self._sides = game, (side(0), side(1))

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""
        _iterate(self._sides, schedule)

    def estimate(self) -> float:
        """The exploitability of the average strategy."""
        _, lower, upper = bounds(self._game, [side.sums for side in self._sides])
        return (upper - lower) / 2

    def certify(self) -> Certified:
        """The average strategy, graded."""
        return certify(self._game, [side.sums for side in self._sides])

    def memory(self) -> dict[str, Floats]:
        """The arrays that carry over between iterations."""
        return {
            f"{name}-{player}": getattr(side, name)
            for player, side in enumerate(self._sides)
            for name in ("regrets", "weights", "sums")
        }

    def fingerprint(self) -> str:
        """What tells this game from any other."""
        digest = hashlib.sha256()
        for side in self._sides:
            for part in *side.tree, side.starts, side.opposing, side.payoffs:
                digest.update(part.tobytes())
        return f"sequence form {digest.hexdigest()}"
