"""Solve exactly, as the linear program of Koller, Megiddo and von Stengel, with HiGHS."""

import functools
import logging
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse

from cardsolve._core.errors import CardsolveError
from cardsolve._core.workers import interruptibly
from cardsolve._efg.form import SequenceForm, by_player
from cardsolve._efg.grading import certify, stakes
from cardsolve._engine.arrays import Floats, Treeplex
from cardsolve._engine.loop import Certified, Stop

_MOST_ITERATIONS = 2**31 - 1  # HiGHS counts them in 32 bits.
_OUT_OF_TIME = 1  # SciPy's status when a limit ends the solve.
_FULL_ACCURACY = 1e-9  # Of the payoffs that are in play.
_WIDEST = 1e14  # How many times its unit an entry may be, before HiGHS refuses it.

_log = logging.getLogger("cardsolve")


def _flow(tree: Treeplex) -> Any:
    """The F with F x = (1, 0, 0, ...) for every plan x: each set passes on its reach."""
    sets, rows = np.arange(1, len(tree.first)), int(tree.first[-1])
    constraint = np.concatenate([[0], np.repeat(sets, np.diff(tree.first)), sets])
    column = np.concatenate([np.arange(rows), tree.parent])
    signs = np.concatenate([np.ones(rows), -np.ones(len(sets))])
    return scipy.sparse.csr_array((signs, (constraint, column)), (len(tree.first), rows))


def _run(game: SequenceForm, unit: float, stop: Stop) -> Any:
    """What HiGHS makes of the game, with its payoffs measured in `unit`.

    Player 0 picks his plan and the values of player 1's sets. The duals are player 1's plan.
    """
    own, other = (_flow(tree) for tree in game.trees)
    (constraints, rows), (values, opposing) = own.shape, other.shape
    payoffs = game.payoffs.copy()
    payoffs.data = payoffs.data.clip(-_WIDEST * unit, _WIDEST * unit) / unit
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
    return interruptibly(program)


def _sizes(game: SequenceForm) -> Floats:
    """Those of the matrix's entries, in order."""
    sizes = np.sort(np.abs(game.payoffs.data[game.payoffs.data != 0]))
    return sizes if len(sizes) else np.ones(1)


def _is_exact(game: SequenceForm, found: Certified, smallest: float) -> bool:
    """Whether the bounds are as close as rounding allows."""
    return found.exploitability <= _FULL_ACCURACY * max(stakes(game, found.policy), smallest)


def warn_if_inexact(game: SequenceForm, policy: Floats) -> None:
    """Say why the linear program's policy is not exact, if it is not."""
    sizes, found = _sizes(game), certify(game._replace(offset=0.0), by_player(game, policy))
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
    centred, rows = game._replace(offset=0.0), game.payoffs.shape[0]
    sizes = _sizes(game)
    found: list[Certified] = []
    iterations = 0
    for unit in dict.fromkeys(sizes[[-1, len(sizes) // 2, 0]].tolist()):
        result = _run(centred, unit, stop)
        iterations += int(result.nit)
        if result.status == _OUT_OF_TIME:
            break
        if result.success:
            found.append(certify(centred, [result.x[:rows].copy(), -result.ineqlin.marginals]))
            if _is_exact(centred, found[-1], sizes[0]):
                break
    if not found:
        raise CardsolveError(f"the linear program gave no policy; try CFR. {result.message}")
    best = min(found, key=lambda each: each.exploitability)
    return certify(game, by_player(game, best.policy)), iterations
