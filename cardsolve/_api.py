"""The functions for any game: solve it, grade or answer a policy for it, or write it for Gambit."""

import os
import time
from dataclasses import replace
from typing import Any

from cardsolve._cfr import updates
from cardsolve._cfr.general.evaluation import Grade, bounds, pure_best_response, reach_and_values
from cardsolve._cfr.general.locks import LockedGame
from cardsolve._cfr.general.sequence_form import (
    GivenPolicy,
    LabelledGame,
    Strategy,
    behaviour_strategy,
    flatten,
    given_policy,
    labelled,
)
from cardsolve._cfr.general.size import MAX_NODES, check_deal_by_deal
from cardsolve._cfr.general.solution import Details, GameSolution
from cardsolve._cfr.general.solving import Solver
from cardsolve._cfr.loop import Callback, Stop, checked_callback
from cardsolve._cfr.solution import Solution
from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, check_writable
from cardsolve._core.public import public
from cardsolve._core.workers import thread_count
from cardsolve._interop import gambit
from cardsolve._interop.games import open_game
from cardsolve.truc._tree.as_game import RoundGame, RoundPolicy

# Exploitabilities, as powers of ten, for payoffs of an ordinary size.
_DEFAULT_ACCURACY, _FINEST = -4, -12


@public
def solve(
    game: Any,
    *,
    algorithm: str | None = None,
    exploitability: float | None = None,
    iterations: int | None = None,
    seconds: float | None = None,
    max_nodes: int = MAX_NODES,
    checkpoint: FilePath | None = None,
    lock: Any = None,
    callback: Callback | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    gamma: float | None = None,
    threads: int | None = None,
) -> GameSolution:
    """Solve a two-player zero-sum game of perfect recall, by CFR or by a linear program.

    Args:
        game: The path of a Gambit .efg or .nfg file, or of a .csv matrix. Or a payoff matrix, as an
            array, nested lists or a data frame. Or a `pyspiel.Game`, or a name that
            `pyspiel.load_game` takes. Or a `cardsolve.Game`, which may be given by its public tree.
        algorithm: "dcfr", "dcfr+", "pdcfr+", "pcfr+", "lcfr", "cfr+" or "cfr". Or "lp", for an
            exact solution of the sequence form by HiGHS. If none is given, "lp" takes over when
            "dcfr" fails, unless `iterations`, `checkpoint` or an exponent is given.
        exploitability: Stop once the policy is this close to equilibrium, in the game's payoffs. By
            default 1e-4, or a power of ten more or less if the payoffs are large or small.
        iterations: Stop after this many, even if short of that.
        seconds: Stop iterating after this long, even if short of that.
        max_nodes: Refuse a game whose tree is larger. For a public tree, "lp" counts each deal.
        checkpoint: A file for CFR to resume from, and to write if it ends early.
        lock: The mixes to keep to at some information sets, as a mapping or one for each player.
            The value, the bounds and the exploitability are then those of the game with the lock.
        callback: A function that is given each `Snapshot`. It stops the solve by returning True.
        alpha: After iteration t, t^alpha / (t^alpha + 1) of each positive regret is kept.
        beta: The same for negative regrets.
        gamma: Iteration t weighs t^gamma in the average strategy.
        threads: How many a large game may use; by default, one a core. The result does not depend
            on it.

    Returns:
        The policy, with its value and exact bounds.

    Raises:
        InputError: If the game is not of that kind, or is too large.
        FileError: If its file cannot be read.
        CardsolveError: If the game needs OpenSpiel and that is not installed.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve("kuhn_poker")
        >>> round(solution.value, 3), solution.exploitability <= 1e-4
        (-0.056, True)
        >>> cardsolve.solve([[3, -1], [-2, 1]], algorithm="lp", lock={"column": {0: 1}}).value
        3.0
    """
    started = time.perf_counter()
    stop = Stop(0 if exploitability is None else exploitability, iterations, seconds)
    variant = _cfr_variant(algorithm, checkpoint, alpha=alpha, beta=beta, gamma=gamma)
    threads, callback = thread_count(threads), checked_callback(callback)
    lock = {} if lock is None else lock
    lock = given_policy(lock, "a lock must be a mapping or a pair of mappings")
    max_nodes = whole_number("max_nodes", max_nodes, 1)
    with open_game(game, max_nodes) as tree:
        whole = tree.read(max_nodes)
    magnitude = whole.spread.magnitude
    if exploitability is None:
        stop = replace(stop, exploitability=10.0 ** (_DEFAULT_ACCURACY + magnitude))
    stop.check(10.0 ** (_FINEST + min(0, magnitude)))

    locked = LockedGame(whole, lock)
    solver = Solver(locked, stop, started, threads, callback, max_nodes)
    cfr_settings = algorithm, iterations, checkpoint, alpha, beta, gamma
    if variant is None:
        found, result = solver.by_lp()
    elif all(setting is None for setting in cfr_settings) and stop.exploitability > 0:
        target_is_scaled = exploitability is None and magnitude > 0
        found, result = solver.by_cfr_or_lp(variant, target_is_scaled)
    else:
        found, result = solver.by_cfr(variant, checkpoint)

    policy = locked.expand(found)
    return GameSolution(
        whole.labels,
        flatten(policy),
        result,
        Details(whole.names, *reach_and_values(whole, policy)),
        locked.count,
        tree.openspiel_name,
        tree.openspiel_game,
    )


def _cfr_variant(
    name: str | None, checkpoint: FilePath | None, **exponents: object
) -> updates.Algorithm | None:
    """The CFR variant that was asked for, or None for the linear program."""
    if str(name).lower() == "lp":
        updates.refuse_exponents("lp", (), **exponents)
        if checkpoint is not None:
            raise InputError("a linear program cannot be resumed, so it takes no checkpoint")
        return None
    variant = updates.named("dcfr" if name is None else name, ["lp"], **exponents)
    if checkpoint is not None:
        check_writable(checkpoint)  # Now, since reading the game may take minutes.
    return variant


def _game_and_policy(game: Any, policy: Any, max_nodes: int) -> tuple[LabelledGame, GivenPolicy]:
    """Read a game, and a policy for it in any of the forms that users may give."""
    if isinstance(policy, GameSolution):
        policy = policy.policy()
    elif isinstance(policy, Solution):  # A round of Le Truc.
        policy = RoundPolicy(policy) if isinstance(game, RoundGame) else policy.to_openspiel()
    max_nodes = whole_number("max_nodes", max_nodes, 1)
    if hasattr(policy, "action_probabilities"):
        with open_game(game, max_nodes) as tree:
            return tree.read_with_policy(max_nodes, policy)
    forms = "a solution, a mapping, a pair of mappings or an OpenSpiel policy"
    table = given_policy(policy, f"a policy must be {forms}")
    with open_game(game, max_nodes) as tree:
        return tree.read_with_table(max_nodes, table)


@public
def grade(game: Any, policy: Any, *, max_nodes: int = MAX_NODES) -> Grade:
    """Find the exact value and exploitability of any policy for both players.

    Args:
        game: As for `solve`.
        policy: A solution; or an OpenSpiel policy; or a mapping from each information set to its
            actions' probabilities; or one such mapping for each player, as `policy()` gives.
        max_nodes: Refuse a game whose tree is larger.

    Returns:
        Its value, and what best responses to it get. They may depart from any lock.

    Raises:
        InputError: If the game cannot be solved, or the policy lacks a distribution for some
            information set.

    Examples:
        >>> import cardsolve
        >>> exact = cardsolve.solve("kuhn_poker", algorithm="lp")
        >>> cardsolve.grade("kuhn_poker", exact).exploitability < 1e-9
        True
    """
    whole, table = _game_and_policy(game, policy, max_nodes)
    strategies = [behaviour_strategy(whole, table, player) for player in (0, 1)]
    value, lower, upper = bounds(whole.form, strategies)
    return Grade(value, lower, upper, (upper - lower) / 2)


@public
def best_response(
    game: Any, policy: Any, *, player: int | None = None, max_nodes: int = MAX_NODES
) -> tuple[Strategy, Strategy]:
    """Find the strategies that do best against a policy. Each takes one action at each set.

    Args:
        game: As for `solve`.
        policy: As for `grade`.
        player: If only one is to respond, 0 or 1. The policy then needs only the other's half.
        max_nodes: Refuse a game whose tree is larger.

    Returns:
        A policy, in the form that a solution's `policy()` has. In it each player who responds has
        his best response to the other's half of `policy`. One who does not keeps his half.

    Raises:
        InputError: As for `grade`.

    Examples:
        >>> import cardsolve
        >>> game, even = [[3, -1], [-2, 1]], {"column": {0: 0.5, 1: 0.5}}
        >>> answered = cardsolve.best_response(game, even, player=0)
        >>> answered[0], cardsolve.grade(game, answered).value
        ({'row': {0: 1.0, 1: 0.0}}, 1.0)
    """
    responding = (0, 1) if player is None else (whole_number("player", player, 0, 1),)
    whole, table = _game_and_policy(game, policy, max_nodes)
    faced = {1 - each: behaviour_strategy(whole, table, 1 - each) for each in responding}
    responses = {each: pure_best_response(whole, each, faced[1 - each]) for each in responding}
    answered = faced | responses
    return labelled(whole.labels, flatten((answered[0], answered[1])))


@public
def write_efg(game: Any, path: str | os.PathLike[str], *, max_nodes: int = MAX_NODES) -> None:
    """Write a game in Gambit's .efg format, with no loss of precision.

    Args:
        game: As for `solve`.
        path: The file to write.
        max_nodes: Refuse a game whose tree is larger.

    Raises:
        InputError: If `solve` would refuse the game.
        FileError: If the file cannot be written.

    Examples:
        >>> import cardsolve
        >>> cardsolve.write_efg("kuhn_poker", "kuhn.efg")
        >>> round(cardsolve.solve("kuhn.efg", algorithm="lp").value, 6)
        -0.055556
    """
    check_writable(path)
    max_nodes = whole_number("max_nodes", max_nodes, 1)
    with open_game(game, max_nodes) as tree:
        ends = tree.read(max_nodes).chances.nnz  # A game that we would refuse is not worth a file.
        check_deal_by_deal("a Gambit file", ends, max_nodes, "Choose fewer hands")
        gambit.write_efg(tree, path)
