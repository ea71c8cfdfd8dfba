"""A solved game in sequence form."""

import json
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cardsolve._core.checks import instance_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import Arrays, Header
from cardsolve._core.public import public
from cardsolve._efg.protocol import Action, Decision, Labels
from cardsolve._efg.turns import actions_of
from cardsolve._engine.arrays import Floats
from cardsolve._engine.solution import Result, Solution

if TYPE_CHECKING:
    import pyarrow

Strategy = dict[str, dict[Action, float]]


@public
class GameSolution(Solution):
    """What `cardsolve.solve` returns: a `Solution` whose `value` and bounds are player 0's.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve("kuhn_poker", algorithm="lp")
        >>> solution.policy()[1]["2b"]  # Player 1 has the king and faces a bet. Action 1 calls.
        {0: 0.0, 1: 1.0}
        >>> solution.table().column_names
        ['player', 'information', 'action', 'probability']
    """

    _kind, _first_player = "sequence form", "player 0"

    def __init__(
        self, labels: tuple[Labels, Labels], policy: Floats, result: "Result", openspiel: str | None
    ) -> None:
        super().__init__(result, "payoff")
        self._labels, self._policy, self._openspiel = labels, policy, openspiel

    def policy(self) -> tuple[Strategy, Strategy]:
        """For each player, by information set, the probability of each action."""
        chances = iter(self._policy.tolist())
        first, second = (
            {known: {action: next(chances) for action in actions} for known, actions in own.items()}
            for own in self._labels
        )
        return first, second

    def table(self) -> "pyarrow.Table":
        """The policy, with a row for each information set and action. Actions become text."""
        import pyarrow

        names = "player", "information", "action", "probability"
        kinds = pyarrow.int32(), pyarrow.string(), pyarrow.string(), pyarrow.float64()
        rows = [
            dict(zip(names, (player, information, str(action), chance), strict=True))
            for player, strategy in enumerate(self.policy())
            for information, chances in strategy.items()
            for action, chance in chances.items()
        ]
        return pyarrow.Table.from_pylist(rows, pyarrow.schema(zip(names, kinds, strict=True)))

    def to_openspiel(self) -> Any:
        """The policy, for OpenSpiel's tools. Its `game` is the game that was solved."""
        if self._openspiel is None:
            raise InputError("this game did not come from OpenSpiel; use the solution's policy()")
        from cardsolve._interop.openspiel import Policy, load_game

        strategies = self.policy()
        return Policy(
            load_game(self._openspiel),
            lambda state: dict(
                strategies[state.current_player()][state.information_state_string()]
            ),
        )

    def _stored(self) -> tuple[Header, Arrays]:
        labels = json.dumps([list(own.items()) for own in self._labels]).encode()
        arrays: Arrays = {"sets": np.frombuffer(labels, np.uint8), "probabilities": self._policy}
        return {"openspiel": self._openspiel}, arrays

    @classmethod
    def _restore(cls, result: Result, game: Header, arrays: Arrays) -> Self:
        first, second = (
            {text: actions_of(Decision(0, text, actions)) for text, actions in own}
            for own in json.loads(arrays["sets"].tobytes())
        )
        policy = arrays["probabilities"]
        sizes = np.array([len(actions) for own in (first, second) for actions in own.values()], int)
        if policy.shape != (sizes.sum(),):
            raise ValueError("the policy does not fit the information sets")
        totals = np.bincount(np.repeat(np.arange(len(sizes)), sizes), policy)
        if (policy < 0).any() or not np.allclose(totals, 1):
            raise ValueError("the policy's numbers are not probabilities")
        if game["openspiel"] is not None:
            instance_of(str, game["openspiel"], "the game's name must be text")
        return cls((first, second), policy, result, game["openspiel"])
