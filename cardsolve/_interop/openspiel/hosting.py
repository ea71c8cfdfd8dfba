"""Our card games as games of OpenSpiel's: the one `Game`, `State` and `Observer` that serve all.

A card game gives its rules as immutable `Node`s, whose turns are those of a `cardsolve.Game`, and
subclasses `Game` to say what each player observes and is paid. OpenSpiel numbers every action and
every outcome of chance. Here they go by name, and only `State` deals in the numbers.
"""

import math
import random
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from cardsolve._cfr.general.game import Chance, Decision, End, Turn
from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.library import pyspiel

_TYPE, _PRIVATE, _PLAYER = pyspiel.GameType, pyspiel.PrivateInfoType, pyspiel.PlayerId


class Node:
    """A position. It never changes, so OpenSpiel's clones of a state can share it."""

    turn: Turn

    def __deepcopy__(self, _: object) -> Self:
        return self


class Limits(NamedTuple):
    """The most that a player can win, and the most decisions and chance moves in one game."""

    payoff: float
    decisions: int
    chance_moves: int


class Observed(NamedTuple):
    """Which parts of all that a player knows are in an observation."""

    public: bool
    private: bool


class Game(pyspiel.Game):  # type: ignore[misc]
    """A zero-sum card game. A subclass sets the class's attributes, and is then `register`ed.

    Args:
        params: The value of each parameter.
        actions: Every action. The first must never be the only legal one, since OpenSpiel's
            PolicyBot takes action 0 for no action.
        outcomes: Everything that chance can deal.
        limits: Bounds on a game.
        reload: Loads this game again, and can be pickled.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    defaults: ClassVar[dict[str, Any]]  # Of its parameters.
    players: ClassVar[int] = 2
    has_tensors: ClassVar[bool] = False

    def __init__(
        self,
        params: dict[str, Any],
        actions: Sequence[str],
        outcomes: Sequence[Hashable],
        limits: Limits,
        reload: Callable[[], Any],
    ) -> None:
        self.actions, self.outcomes, self._limits, self.reload = actions, outcomes, limits, reload
        self.action_numbers = {action: number for number, action in enumerate(actions)}
        self.outcome_numbers = {outcome: number for number, outcome in enumerate(outcomes)}
        info = pyspiel.GameInfo(
            num_distinct_actions=len(actions),
            max_chance_outcomes=len(outcomes),
            num_players=self.players,
            min_utility=-limits.payoff,
            max_utility=limits.payoff,
            utility_sum=0.0,
            max_game_length=limits.decisions,
        )
        super().__init__(self._game_type(), info, params)

    @classmethod
    def register(cls) -> None:
        """Let OpenSpiel load the game by its name."""
        pyspiel.register_game(cls._game_type(), cls)

    @classmethod
    def _game_type(cls) -> Any:
        return _TYPE(
            short_name=cls.name,
            long_name=cls.title,
            dynamics=_TYPE.Dynamics.SEQUENTIAL,
            chance_mode=_TYPE.ChanceMode.EXPLICIT_STOCHASTIC,
            information=_TYPE.Information.IMPERFECT_INFORMATION,
            utility=_TYPE.Utility.ZERO_SUM,
            reward_model=_TYPE.RewardModel.TERMINAL,
            max_num_players=cls.players,
            min_num_players=cls.players,
            provides_information_state_string=True,
            provides_information_state_tensor=cls.has_tensors,
            provides_observation_string=True,
            provides_observation_tensor=cls.has_tensors,
            parameter_specification=cls.defaults,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Without this, a game written in Python loses its attributes when pickled."""
        return self.reload, ()

    def new_initial_state(self) -> "State":
        """The state before the deal."""
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._limits.chance_moves

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        """All that a player knows, or its public or its private part; never another's cards."""
        if params or (iig_obs_type and iig_obs_type.private_info == _PRIVATE.ALL_PLAYERS):
            raise InputError(
                f"{self.name} is observed only as one player sees it, with no parameters"
            )
        if not iig_obs_type:
            return Observer(self.tensor_shapes(), Observed(public=True, private=True))
        private = iig_obs_type.private_info == _PRIVATE.SINGLE_PLAYER
        return Observer(self.tensor_shapes(), Observed(iig_obs_type.public_info, private))

    # Hooks for a subclass.

    def root(self) -> Node:
        """The position before the deal."""
        raise NotImplementedError

    def after(self, node: Any, move: Any) -> Node:
        """The position after an action or an outcome. Raises InputError if that cannot be."""
        raise NotImplementedError

    def payoffs(self, node: Any) -> list[float]:
        """What each player gets, at an `End`."""
        raise NotImplementedError

    def resampled(self, state: "State", player: int, rng: random.Random) -> Iterable[Any]:
        """The moves to a state that looks the same to a player, with other hidden cards."""
        raise NotImplementedError

    @staticmethod
    def observation(node: Any, player: int, parts: Observed) -> str:
        """What a player observes, as text."""
        raise NotImplementedError

    def tensor_shapes(self) -> Mapping[str, tuple[int, ...]]:
        """The parts of any observation, if the game `has_tensors`."""
        return {}

    def encode(self, node: Any, player: int, parts: Observed, tensors: dict[str, Any]) -> None:
        """Write what he observes into zeroed arrays of the `tensor_shapes`."""


class State(pyspiel.State):  # type: ignore[misc]
    """A state of any `Game`, with the methods that OpenSpiel asks for."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.now: Any = game.root()

    def __reduce__(self) -> tuple[Any, ...]:
        """The game goes first, since loading that registers it in a new process."""
        return _deserialised, (self.get_game(), self.serialize())

    def current_player(self) -> Any:
        turn = self.now.turn
        if isinstance(turn, Decision):
            return turn.player
        return _PLAYER.CHANCE if isinstance(turn, Chance) else _PLAYER.TERMINAL

    def is_terminal(self) -> bool:
        return isinstance(self.now.turn, End)

    def returns(self) -> list[float]:
        game: Game = self.get_game()
        return game.payoffs(self.now) if self.is_terminal() else [0.0] * game.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        numbers = self.get_game().outcome_numbers
        return [(numbers[each], float(chance)) for each, chance in self.now.turn.outcomes.items()]

    def _legal_actions(self, _player: int) -> list[int]:
        numbers = self.get_game().action_numbers
        return sorted(numbers[action] for action in self.now.turn.actions)

    def _apply_action(self, action: int) -> None:
        game = self.get_game()
        moves = game.outcomes if isinstance(self.now.turn, Chance) else game.actions
        if not 0 <= action < len(moves):
            raise InputError(f"there is no action {action} here")
        self.now = game.after(self.now, moves[action])

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        move = game.outcomes[action] if player == _PLAYER.CHANCE else game.actions[action]
        return move if isinstance(move, str) else " ".join(move)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "State":
        """A state that looks the same to a player, with the cards that he cannot see redealt."""
        game: Game = self.get_game()
        state = game.new_initial_state()
        for move in game.resampled(self, player, random.Random(sampler())):
            numbers = game.outcome_numbers if state.is_chance_node() else game.action_numbers
            state.apply_action(numbers[move])
        return state

    def __str__(self) -> str:
        return str(self.now)


def _deserialised(game: Game, text: str) -> Any:
    return game.deserialize_state(text)


class Observer:
    """OpenSpiel's observer of some parts of a game. `dict` has named views of its flat `tensor`."""

    def __init__(self, shapes: Mapping[str, tuple[int, ...]], parts: Observed) -> None:
        self._parts = parts
        sizes = {name: math.prod(shape) for name, shape in shapes.items()}
        self.tensor = np.zeros(sum(sizes.values()), np.float32) if sizes else None
        self.dict: dict[str, Any] = {}
        if self.tensor is not None:
            pieces = np.split(self.tensor, np.cumsum(list(sizes.values()))[:-1])
            for (name, shape), piece in zip(shapes.items(), pieces, strict=True):
                self.dict[name] = piece.reshape(shape)

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0
            state.get_game().encode(state.now, player, self._parts, self.dict)

    def string_from(self, state: State, player: int) -> str:
        game: Game = state.get_game()
        return game.observation(state.now, player, self._parts)
