"""What our card games share as games of OpenSpiel's."""

from typing import Any, NamedTuple

from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.library import pyspiel

_TYPE, _PRIVATE = pyspiel.GameType, pyspiel.PrivateInfoType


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


class Observed(NamedTuple):
    """Which parts of all that a player knows are in an observation."""

    public: bool
    private: bool


def observed(name: str, kind: Any, params: Any) -> Observed:
    """The parts that OpenSpiel asks for. Nobody is shown another player's cards."""
    if params or (kind and kind.private_info == _PRIVATE.ALL_PLAYERS):
        raise InputError(f"{name} is observed only as one player sees it, with no parameters")
    if not kind:
        return Observed(True, True)
    return Observed(kind.public_info, kind.private_info == _PRIVATE.SINGLE_PLAYER)
