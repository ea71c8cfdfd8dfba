"""Our policies as OpenSpiel's."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any

from cardsolve._cfr.general.evaluation import bounds
from cardsolve._cfr.general.sequence_form import Strategy, behaviour_strategy
from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.library import policy, pyspiel
from cardsolve._interop.openspiel.reading import OpenSpielGame, information_in

_PASS_IT = "pass the game that was solved to the solution's to_openspiel"


class Policy(policy.Policy):  # type: ignore[misc]
    """A policy for both players, from a function that gives the mix in a state.

    Not every game survives pickling, so a pickle holds `find_game` in its place.
    """

    def __init__(
        self, game: Any, find_game: Callable[[], Any], mix_at: Callable[[Any], dict[Any, float]]
    ) -> None:
        super().__init__(game, [0, 1])
        self._find_game, self._mix_at = find_game, mix_at

    @functools.cached_property
    def game(self) -> Any:
        """The game that was solved."""
        return self._find_game()

    def __getstate__(self) -> dict[str, Any]:
        return {name: kept for name, kept in vars(self).items() if name != "game"}

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[Any, float]:
        """The probability of each legal action of the player to move."""
        if state.is_simultaneous_node():
            raise InputError("this policy is for the turn-based form of the game: use policy.game")
        return self._mix_at(state)


def _has_no_chance(state: Any) -> bool:
    """Whether a state follows an outcome that chance lists with a probability of zero."""
    replayed = state.get_game().new_initial_state()
    for move in state.history()[len(replayed.history()) :]:
        if replayed.is_chance_node() and not dict(replayed.chance_outcomes()).get(move):
            return True
        replayed.apply_action(move)
    return False


def _mix_at(strategies: tuple[Strategy, Strategy], state: Any) -> dict[Any, float]:
    """The solved strategy. OpenSpiel also asks about impossible states, where it is uniform."""
    player = state.current_player()
    information = information_in(state.get_game())(state, player)
    if information not in strategies[player] and _has_no_chance(state):
        actions = state.legal_actions()
        return dict.fromkeys(actions, 1 / len(actions))
    return dict(strategies[player][information])


def _confirmed(game: Any, strategies: tuple[Strategy, Strategy], value: float) -> Any:
    """Load a game, and confirm that it is the one solved: the policy must have its `value` there.

    A name proves nothing: `add_noise` draws its payoffs in the order in which they are first read.
    """
    try:
        tree = OpenSpielGame(game)
        with tree.playing():
            whole = tree.read(sys.maxsize)
        by_player = [behaviour_strategy(whole, strategies, player) for player in (0, 1)]
    except InputError as error:
        raise InputError(f"{error}; {_PASS_IT}") from None
    found = bounds(whole.form, by_player)[0]
    if not math.isclose(found, value, abs_tol=1e-9 * whole.spread.typical):
        raise InputError(
            f"the policy is worth {found:.6g} in this {tree.title}, and was solved for "
            f"{value:.6g}; {_PASS_IT}"
        )
    return tree.openspiel_game


def policy_of(
    name: str, strategies: tuple[Strategy, Strategy], value: float, at_hand: Any, given: Any
) -> Policy:
    """A solution's policy. Its game is the one still `at_hand`, or `given`, or loaded by `name`."""
    if given is not None and not isinstance(given, str | pyspiel.Game):
        raise InputError(f"game must be an OpenSpiel game or the name of one, not {quoted(given)}")
    game = at_hand or _confirmed(name if given is None else given, strategies, value)
    find_game = functools.partial(_confirmed, name, strategies, value)
    return Policy(game, find_game, functools.partial(_mix_at, strategies))
