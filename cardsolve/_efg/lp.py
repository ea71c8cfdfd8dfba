"""Solve exactly, as the linear program of Koller, Megiddo and von Stengel, with HiGHS."""

import functools
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse

from cardsolve._core.errors import CardsolveError
from cardsolve._core.workers import interruptibly
from cardsolve._efg.grading import certify
from cardsolve._efg.tree import SequenceForm
from cardsolve._engine.arrays import Treeplex
from cardsolve._engine.loop import Certified, Stop

_MOST_ITERATIONS = 2**31 - 1  # HiGHS counts them in 32 bits.


def _flow(tree: Treeplex) -> Any:
    """The F with F x = (1, 0, 0, ...) for every plan x: each set passes on its reach."""
    sets, rows = np.arange(1, len(tree.first)), int(tree.first[-1])
    constraint = np.concatenate([[0], np.repeat(sets, np.diff(tree.first)), sets])
    column = np.concatenate([np.arange(rows), tree.parent])
    signs = np.concatenate([np.ones(rows), -np.ones(len(sets))])
    return scipy.sparse.csr_array((signs, (constraint, column)), (len(tree.first), rows))


def solve_exactly(game: SequenceForm, stop: Stop) -> tuple[Certified, int]:
    """An equilibrium, and the number of HiGHS's iterations.

    Player 0 picks his plan and the values of player 1's sets. The duals are player 1's plan.
    """
    own, other = (_flow(tree) for tree in game.trees)
    (constraints, rows), (values, opposing) = own.shape, other.shape
    # HiGHS's tolerances are absolute, so they should meet payoffs of about 1.
    payoffs = game.payoffs / (np.abs(game.payoffs.data).max(initial=0) or 1)
    iterations = stop.iterations and min(stop.iterations, _MOST_ITERATIONS)
    limits = {"time_limit": stop.seconds, "maxiter": iterations}
    program = functools.partial(
        scipy.optimize.linprog,
        -np.eye(1, rows + values, rows)[0],
        A_ub=scipy.sparse.hstack([-payoffs.T, other.T]),
        b_ub=np.zeros(opposing),
        A_eq=scipy.sparse.hstack([own, scipy.sparse.csr_array((constraints, values))]),
        b_eq=np.eye(1, constraints)[0],
        bounds=[(0, None)] * rows + [(None, None)] * values,
        options={name: limit for name, limit in limits.items() if limit is not None},
    )
    result = interruptibly(program)
    if not result.success:
        raise CardsolveError(f"the linear program gave no policy; try CFR. {result.message}")
    return certify(game, [result.x[:rows].copy(), -result.ineqlin.marginals]), int(result.nit)
