"""OpenSpiel's games as ours, and our policies as OpenSpiel's."""

import importlib
import os
import re
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cardsolve._core.errors import InputError, missing_extra, suggestion
from cardsolve._core.once import lock_for
from cardsolve._efg.protocol import Chance, Decision, End, Turn

try:
    import pyspiel
    from open_spiel.python import policy
except ImportError as error:
    raise missing_extra("OpenSpiel", "openspiel") from error

__all__ = ["Adapter", "Policy", "game_type", "load_game", "own_view_only", "pyspiel"]

_TYPE = pyspiel.GameType
_ERRORS = pyspiel.SpielError, ValueError, IndexError, RuntimeError  # What its C++ can raise.
_LE_TRUC = "cardsolve.truc._export.openspiel"  # A plug-in: importing it registers the game.
_STDERR = 2
_TRIAL_MOVES = 50
_TERMINAL, _CHANCE = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)


@contextmanager
def _without_echo() -> Iterator[None]:
    """OpenSpiel's C++ prints each error as well as raising it, and one message is enough.

    Standard error is held in a file meanwhile. Whatever else reaches it, from the host program's
    other threads, is passed on afterwards.
    """
    with lock_for(_STDERR), ExitStack() as stack:
        try:
            held = stack.enter_context(tempfile.TemporaryFile())
            real = stack.enter_context(os.fdopen(os.dup(_STDERR), "wb"))
        except OSError:  # There is no standard error, or nowhere to hold it.
            yield
            return
        echo = b""
        os.dup2(held.fileno(), _STDERR)
        try:
            yield
        except _ERRORS as error:
            echo = f"OpenSpiel exception: {error}\n".encode()
            raise
        finally:
            os.dup2(real.fileno(), _STDERR)
            held.seek(0)
            real.write(held.read().replace(echo, b""))


def _refusal(doing: str, error: Exception) -> InputError:
    """One of OpenSpiel's errors, on one line and without the place in its own source."""
    reason = re.sub(r"^\S+\.(cc|h):\d+ ", "its own check failed: ", " ".join(str(error).split()))
    return InputError(f"OpenSpiel cannot {doing}: {reason}")


def game_type(
    name: str, title: str, defaults: dict[str, Any], tensors: bool, players: int = 2
) -> Any:
    """The type of one of our card games."""
    return _TYPE(
        short_name=name,
        long_name=title,
        dynamics=_TYPE.Dynamics.SEQUENTIAL,
        chance_mode=_TYPE.ChanceMode.EXPLICIT_STOCHASTIC,
        information=_TYPE.Information.IMPERFECT_INFORMATION,
        utility=_TYPE.Utility.ZERO_SUM,
        reward_model=_TYPE.RewardModel.TERMINAL,
        max_num_players=players,
        min_num_players=players,
        provides_information_state_string=True,
        provides_information_state_tensor=tensors,
        provides_observation_string=True,
        provides_observation_tensor=tensors,
        parameter_specification=defaults,
    )


def own_view_only(name: str, kind: Any, params: Any) -> None:
    """Refuse any kind of observation but all that one player knows."""
    own_cards = pyspiel.PrivateInfoType.SINGLE_PLAYER
    if params or (kind and not (kind.public_info and kind.private_info == own_cards)):
        raise InputError(f"{name} is observed only as one player sees it, with no parameters")


def _refuse_negative_counts(given: dict[str, Any]) -> None:
    """OpenSpiel does not check these, and some of its games then corrupt the process's memory."""
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    kind = kinds.get(given.get("name"))
    defaults = kind.parameter_specification if kind else {}
    for key, value in given.items():
        if isinstance(value, dict):  # One game wraps another.
            _refuse_negative_counts(value)
        elif key.startswith("num") and isinstance(value, int) and value < 0 <= defaults.get(key, 0):
            raise InputError(f"{key} cannot be negative")


def load_game(name: str) -> Any:
    """Load a game by its name and parameters. Le Truc and OpenSpiel's Python games count too."""
    if "le_truc" in name:
        importlib.import_module(_LE_TRUC)
    if name.partition("(")[0] == "piquet":
        raise InputError("Piquet is far too large to solve whole; see `cardsolve piquet solve`")
    if name.partition("(")[0] in ("piquet_normand", "piquet_voleur"):
        raise InputError(f"{name} has more than two players; see `cardsolve piquet --help`")
    if "python_" in name:
        import open_spiel.python.games  # noqa: F401
    short, known = name.partition("(")[0], [*pyspiel.registered_names(), "le_truc"]
    if short not in known:
        raise InputError(f"OpenSpiel has no game named {short!r}{suggestion(short, known)}")
    try:
        with _without_echo():
            _refuse_negative_counts(pyspiel.game_parameters_from_string(name))
            return pyspiel.load_game(name)
    except (*_ERRORS, TypeError) as error:
        raise _refusal(f"load {name!r}", error) from None


def _objection(game: Any) -> str | None:
    kind = game.get_type()
    if game.num_players() != 2:
        count = game.num_players()
        return f"it has {count} player{'s' * (count != 1)}, and cardsolve needs two players"
    if kind.utility not in (_TYPE.Utility.ZERO_SUM, _TYPE.Utility.CONSTANT_SUM):
        return "it is general-sum, and cardsolve needs a zero-sum game"
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        return "it samples its chance moves, and does not list their probabilities"
    if not kind.provides_information_state_string:
        return "it has no information-state strings, which tell what each player knows"
    return None


class Adapter:
    """An OpenSpiel game as a `cardsolve.Game`. Simultaneous moves are taken in turn, unseen."""

    def __init__(self, game: Any) -> None:
        game = load_game(game) if isinstance(game, str) else game
        if objection := _objection(game):
            raise InputError(f"cannot solve {game.get_type().short_name}: {objection}")
        if game.get_type().dynamics == _TYPE.Dynamics.SIMULTANEOUS:
            game = pyspiel.convert_to_turn_based(game)
        self.game = game
        self._sum = game.utility_sum() or 0.0
        if type(game).__module__ == pyspiel.__name__:
            self._try_a_few_moves()

    def _try_a_few_moves(self) -> None:
        """Most parameters that fail in play do so at once, where the echo can be held back."""
        with self.playing(), _without_echo():
            state = self.start()
            for _ in range(_TRIAL_MOVES):
                if moves := state.legal_actions():
                    state = self.after(state, moves[0])

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Name the game in OpenSpiel's errors, since some parameters fail only in play."""
        try:
            yield
        except _ERRORS as error:
            *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
            if isinstance(error, InputError) or raiser.f_globals is not globals():
                raise
            raise _refusal(f"play {self.game}", error) from None

    def start(self) -> Any:
        """The first state."""
        return self.game.new_initial_state()

    def turn(self, state: Any) -> Turn:
        """What happens in a state."""
        player = state.current_player()
        if player == _TERMINAL:
            first, second = state.returns()
            if abs(first + second - self._sum) > 1e-6 * (1 + abs(first)):
                raise InputError(f"the game is general-sum: one ending pays {first} and {second}")
            return End(first)
        if player == _CHANCE:
            return Chance(dict(state.chance_outcomes()))
        return Decision(player, state.information_state_string(player), state.legal_actions())

    def after(self, state: Any, move: int) -> Any:
        """The state after an action or an outcome of chance."""
        return state.child(move)


class Policy(policy.Policy):  # type: ignore[misc]
    """A policy for both players, from a function that gives the mix in a state."""

    def __init__(self, game: Any, mix_at: Callable[[Any], dict[Any, float]]) -> None:
        super().__init__(game, [0, 1])
        self._mix_at = mix_at

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[Any, float]:
        """The probability of each legal action of the player to move."""
        if state.is_simultaneous_node():
            raise InputError("this policy is for the turn-based form of the game: use policy.game")
        return self._mix_at(state)
