"""The functions for any game: solve it, grade a policy for it, or write it for Gambit."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from cardsolve._core.checks import check_probabilities, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, check_writable
from cardsolve._core.public import public
from cardsolve._efg.cfr import Regrets
from cardsolve._efg.grading import Grade, bounds
from cardsolve._efg.protocol import Decision, Game
from cardsolve._efg.size import MAX_NODES
from cardsolve._efg.solution import GameSolution
from cardsolve._efg.tree import sequence_form
from cardsolve._engine import updates
from cardsolve._engine.loop import Stop, conclude, converge

_FINEST = 1e-12


@contextmanager
def _opened(game: Any) -> Iterator[tuple[Game, str | None]]:
    """The game behind our protocol, and its name in OpenSpiel if it came from there."""
    if isinstance(game, Game) and not isinstance(game, type):
        yield game, None
        return
    from_openspiel = hasattr(game, "new_initial_state") and hasattr(game, "get_type")
    if isinstance(game, type) or not (isinstance(game, str) or from_openspiel):
        raise InputError(
            "a game must be an OpenSpiel game, the name of one, or an object with the methods "
            f"start, turn and after; not {quoted(game)}"
        )
    from cardsolve._interop.openspiel import Adapter

    adapter = Adapter(game)
    with adapter.playing():
        yield adapter, str(adapter.game)


@public
def solve(
    game: Any,
    *,
    algorithm: str = "dcfr",
    exploitability: float = 1e-4,
    iterations: int | None = None,
    seconds: float | None = None,
    max_nodes: int = MAX_NODES,
    checkpoint: FilePath | None = None,
) -> GameSolution:
    """Solve a two-player zero-sum game of perfect recall, by CFR or by a linear program.

    Args:
        game: A `cardsolve.Game`, a `pyspiel.Game`, or a name that `pyspiel.load_game` takes.
        algorithm: "dcfr", "cfr+", "pcfr+", "cfr", or "lp" for an exact solution of the sequence
            form by HiGHS.
        exploitability: Stop once the policy is this close to equilibrium, in the game's payoffs.
        iterations: Stop after this many, even if short of that.
        seconds: Stop iterating after this long, even if short of that.
        max_nodes: Refuse a game whose tree is larger.
        checkpoint: A file for CFR to resume from, and to write if it ends early.

    Returns:
        The policy, with its value and exact bounds.

    Raises:
        InputError: If the game is not of that kind, or is too large.
        CardsolveError: If the game needs OpenSpiel and that is not installed.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve("kuhn_poker")
        >>> round(solution.value, 3), solution.exploitability <= 1e-4
        (-0.056, True)
    """
    started = time.perf_counter()
    stop = Stop(exploitability, iterations, seconds)
    stop.check(_FINEST)
    rule = None if str(algorithm).lower() == "lp" else updates.named(algorithm, also=["lp"])
    if checkpoint is not None:
        if rule is None:
            raise InputError("a linear program cannot be resumed, so it takes no checkpoint")
        check_writable(checkpoint)
    with _opened(game) as (opened, name):
        form = sequence_form(opened, max_nodes)
    if rule is None:
        from cardsolve._efg.lp import solve_exactly

        certified, done = solve_exactly(form, stop)
        policy, result = certified.policy, conclude(certified, stop, "lp", done, started)
    else:
        policy, result = converge(Regrets(form, rule), rule, stop, "Solving", started, checkpoint)
    return GameSolution(form.labels, policy, result, name)


@public
def grade(game: Any, policy: Any, *, max_nodes: int = MAX_NODES) -> Grade:
    """Find the exact value and exploitability of any policy for both players.

    Args:
        game: As for `solve`.
        policy: An OpenSpiel policy; or a mapping from each information set to its actions'
            probabilities; or one such mapping for each player, as a solution's `policy()` gives.
        max_nodes: Refuse a game whose tree is larger.

    Returns:
        Its value, and what best responses to it get.

    Raises:
        InputError: If the game cannot be solved, or the policy lacks a distribution for some
            information set.

    Examples:
        >>> import cardsolve
        >>> exact = cardsolve.solve("kuhn_poker", algorithm="lp")
        >>> cardsolve.grade("kuhn_poker", exact.policy()).exploitability < 1e-9
        True
    """
    mix_at = _reader(policy)
    weights: tuple[list[float], list[float]] = [1.0], [1.0]

    def read(state: Any, turn: Decision) -> None:
        mix, where = mix_at(state, turn), f"of player {turn.player} at {turn.information!r}"
        if not isinstance(mix, Mapping):
            raise InputError(f"the policy gives no probabilities by action {where}")
        check_probabilities(list(mix.values()), where)
        actions = list(turn.actions)
        if illegal := [action for action in mix if mix[action] and action not in actions]:
            raise InputError(f"{illegal[0]!r} is not among the actions {where}, {actions}")
        weights[int(turn.player)].extend(float(mix.get(action, 0)) for action in turn.actions)

    with _opened(game) as (opened, _):
        form = sequence_form(opened, max_nodes, read)
    value, lower, upper = bounds(form, [np.array(own) for own in weights])
    return Grade(value, lower, upper, (upper - lower) / 2)


def _reader(policy: Any) -> Callable[[Any, Decision], Any]:
    if hasattr(policy, "action_probabilities"):
        return lambda state, _: policy.action_probabilities(state)
    pair = (policy, policy) if isinstance(policy, Mapping) else policy
    if not isinstance(pair, tuple | list) or [isinstance(p, Mapping) for p in pair] != [True] * 2:
        raise InputError("a policy must be a mapping, a pair of mappings or an OpenSpiel policy")
    return lambda _, turn: pair[int(turn.player)].get(turn.information)


@public
def write_efg(game: Any, path: str | os.PathLike[str], *, max_nodes: int = MAX_NODES) -> None:
    """Write a game in Gambit's .efg format, with exact fractions.

    Args:
        game: As for `solve`.
        path: The file to write.
        max_nodes: Refuse a game whose tree is larger.

    Raises:
        InputError: If `solve` would refuse the game.
        FileError: If the file cannot be written.

    Examples:
        >>> import pathlib, cardsolve
        >>> cardsolve.write_efg("kuhn_poker", "kuhn.efg")
        >>> pathlib.Path("kuhn.efg").read_text()[:7]
        'EFG 2 R'
    """
    from cardsolve._interop.gambit import write

    check_writable(path)
    with _opened(game) as (opened, name):
        sequence_form(opened, max_nodes)  # A game that we would refuse is not worth a file.
        write(opened, name or type(game).__name__, path)
