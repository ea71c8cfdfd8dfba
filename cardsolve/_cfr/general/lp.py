"""Solve a game in sequence form exactly, as a linear program, with HiGHS.

The plans x and y are those with E x = e and F y = f, where each information set passes on its
reach. Player 0 chooses x, and a value v for each of player 1's information sets:

    maximise f'v  subject to  F'v <= A'x,  E x = e,  x >= 0

Player 1's plan is the duals of the inequalities.

Koller, Megiddo and von Stengel, "Fast algorithms for finding randomized strategies in game trees",
1994.
"""

import functools
import logging
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse

from cardsolve._cfr.arrays import Floats, Treeplex
from cardsolve._cfr.general.evaluation import certify, mean_stake
from cardsolve._cfr.general.sequence_form import SequenceForm, by_player
from cardsolve._cfr.loop import Certified, Stop
from cardsolve._core.errors import CardsolveError
from cardsolve._core.workers import interruptibly

_MOST_ITERATIONS = 2**31 - 1  # HiGHS counts them in 32 bits.
_OUT_OF_TIME = 1  # SciPy's status when a limit ends the solve.
_FULL_ACCURACY = 1e-9  # Of the mean stake.
_WIDEST = 1e14  # How many times its unit an entry may be, before HiGHS refuses it.

_log = logging.getLogger("cardsolve")


def _flow_constraints(tree: Treeplex) -> Any:
    """The matrix E, with E x = (1, 0, 0, ...) for every plan x."""
    sets, sequences = np.arange(1, len(tree.first)), int(tree.first[-1])
    constraint = np.concatenate([[0], np.repeat(sets, np.diff(tree.first)), sets])
    column = np.concatenate([np.arange(sequences), tree.parent])
    signs = np.concatenate([np.ones(sequences), -np.ones(len(sets))])
    return scipy.sparse.csr_array((signs, (constraint, column)), (len(tree.first), sequences))


def _run_highs(game: SequenceForm, unit: float, stop: Stop) -> Any:
    """SciPy's result for the program, with the payoffs measured in `unit`."""
    own, other = (_flow_constraints(tree) for tree in game.trees)
    (constraints, sequences), (values, opposing) = own.shape, other.shape
    payoffs = game.payoffs.copy()
    payoffs.data = payoffs.data.clip(-_WIDEST * unit, _WIDEST * unit) / unit
    iterations = stop.iterations and min(stop.iterations, _MOST_ITERATIONS)
    limits = {"time_limit": stop.seconds, "maxiter": iterations}
    program = functools.partial(
        scipy.optimize.linprog,
        -np.eye(1, sequences + values, sequences)[0],
        A_ub=scipy.sparse.hstack([-payoffs.T, other.T]),
        b_ub=np.zeros(opposing),
        A_eq=scipy.sparse.hstack([own, scipy.sparse.csr_array((constraints, values))]),
        b_eq=np.eye(1, constraints)[0],
        bounds=[(0, None)] * sequences + [(None, None)] * values,
        options={name: limit for name, limit in limits.items() if limit is not None},
    )
    return interruptibly(program)


def _entry_sizes(game: SequenceForm) -> Floats:
    """The absolute values of the matrix's entries, sorted, without zeros."""
    sizes = np.sort(np.abs(game.payoffs.data[game.payoffs.data != 0]))
    return sizes if len(sizes) else np.ones(1)


def _is_exact(game: SequenceForm, found: Certified, smallest: float) -> bool:
    """Whether the bounds are as close as rounding allows."""
    return found.exploitability <= _FULL_ACCURACY * max(mean_stake(game, found.policy), smallest)


def warn_if_inexact(game: SequenceForm, policy: Floats) -> None:
    """Say why the linear program's policy is not exact, if it is not."""
    game = game.sparse()
    sizes, found = _entry_sizes(game), certify(game._replace(offset=0.0), by_player(game, policy))
    if not _is_exact(game, found, sizes[0]):
        _log.warning(
            "The linear program is exact only to %.2g. The payoffs times their chances range from "
            "%.2g to %.2g, and HiGHS cannot tell differences under about 1e-7 of the largest that "
            "matter.",
            *(found.exploitability, sizes[0], sizes[-1]),
        )


def solve_exactly(game: SequenceForm, stop: Stop) -> tuple[Certified, int]:
    """An equilibrium, and the number of HiGHS's iterations.

    HiGHS's tolerances are absolute, so the payoffs that decide the game should be about 1. Which
    those are is not known at first. It tries the largest, the median and the smallest as the unit,
    until exact best responses in the true game confirm the policy.
    """
    centred, sequences = game.sparse()._replace(offset=0.0), game.payoffs.shape[0]
    sizes = _entry_sizes(centred)
    found: list[Certified] = []
    iterations = 0
    for unit in dict.fromkeys(sizes[[-1, len(sizes) // 2, 0]].tolist()):
        result = _run_highs(centred, unit, stop)
        iterations += int(result.nit)
        if result.status == _OUT_OF_TIME:
            break
        if result.success:
            found.append(certify(centred, [result.x[:sequences].copy(), -result.ineqlin.marginals]))
            if _is_exact(centred, found[-1], sizes[0]):
                break
    if not found:
        raise CardsolveError(f"the linear program gave no policy; try CFR. {result.message}")
    best = min(found, key=lambda each: each.exploitability)
    return certify(game, by_player(game, best.policy)), iterations
