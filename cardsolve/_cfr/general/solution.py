"""The general solver's solution: its policy as dicts, as a table, as text and in a file."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.general.game import Decision, actions_of
from cardsolve._cfr.general.sequence_form import Labels, Strategy, labelled
from cardsolve._cfr.solution import Result, Solution
from cardsolve._core.checks import instance_of, whole_number
from cardsolve._core.display import Block, Prose, Table, printable
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.archive import Arrays, Header

if TYPE_CHECKING:
    import pyarrow

_MOST_SHOWN = 40  # Actions. A larger policy is left to `table`.


class Details(NamedTuple):
    """The columns of a table beside the probabilities. Early files lack them."""

    names: list[str]
    reach: Floats
    values: Floats


def _encodable(text: str) -> str:
    """Text with any lone surrogate spelt out, since Arrow takes only valid UTF-8."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _as_bytes(value: object) -> Any:
    """JSON as an array, for a list that is too long for a file's header."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


@public
class GameSolution(Solution):
    """What `cardsolve.solve` returns: a `Solution` whose `value` and bounds are player 0's.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve("kuhn_poker", algorithm="lp")
        >>> solution.policy()[1]["2b"]  # Player 1 has the king and faces a bet. Action 1 calls.
        {0: 0.0, 1: 1.0}
        >>> solution.table().column_names
        ['player', 'information', 'action', 'probability', 'name', 'reach', 'value']
    """

    _kind, _first_player = "sequence form", "player 0"
    # An old pickle may lack these.
    _details: "Details | None" = None
    _locked = 0
    _game: Any = None

    def __init__(
        self,
        labels: tuple[Labels, Labels],
        policy: Floats,
        result: "Result",
        details: "Details | None",
        locked: int,
        openspiel_name: str | None,
        openspiel_game: Any = None,
    ) -> None:
        """`policy` is flat, and `locked` counts information sets. A file keeps no game."""
        super().__init__(result, "payoff")
        self._labels, self._policy, self._details, self._locked = labels, policy, details, locked
        self._openspiel, self._game = openspiel_name, openspiel_game

    def policy(self) -> tuple[Strategy, Strategy]:
        """For each player, by information set, the probability of each action."""
        return labelled(self._labels, self._policy)

    def table(self) -> "pyarrow.Table":
        """The policy, with a row for each information set and action. Actions become text.

        Returns:
            A pyarrow table. `name` is what the game calls the action. `reach` is the chance that
            play comes to the information set. `value` is the player's own expected payoff if he
            takes the action there, and both keep to the policy afterwards.
        """
        import pyarrow

        rows = [
            (player, _encodable(information), _encodable(str(action)))
            for player, own in enumerate(self._labels)
            for information, actions in own.items()
            for action in actions
        ]
        players, infosets, actions = ([row[at] for row in rows] for at in range(3))
        unknown = [None] * len(rows)
        names, reach, values = self._details or (actions, unknown, unknown)
        text, number = pyarrow.string(), pyarrow.float64()
        return pyarrow.table(
            {
                "player": pyarrow.array(players, pyarrow.int32()),
                "information": pyarrow.array(infosets, text),
                "action": pyarrow.array(actions, text),
                "probability": pyarrow.array(self._policy, number),
                "name": pyarrow.array([_encodable(str(name)) for name in names], text),
                "reach": pyarrow.array(reach, number),
                "value": pyarrow.array(values, number),
            }
        )

    def export(self, path: FilePath) -> int:
        """Write `table` to a file.

        Args:
            path: A .csv, .parquet or .json file.

        Returns:
            The number of rows.

        Raises:
            InputError: If the path has another ending.
            FileError: If the file cannot be written.
        """
        from cardsolve._formats.tables import write_table

        table = self.table()
        return write_table(path, table.schema, table.to_batches(), ())

    def to_openspiel(self, game: Any = None) -> Any:
        """The policy, for OpenSpiel's tools. Its `game` is the game that was solved.

        Args:
            game: That game. It is needed only once the solution has been saved or pickled, and only
                if OpenSpiel cannot load the same game again by its name.

        Returns:
            An OpenSpiel policy, which can be pickled.

        Raises:
            InputError: If the game did not come from OpenSpiel, or is not the one that was solved.
        """
        if self._openspiel is None:
            raise InputError("this game did not come from OpenSpiel; use the solution's policy()")
        from cardsolve._interop.openspiel.policies import policy_of

        at_hand = self._game if game is None else None
        return policy_of(self._openspiel, self.policy(), self.value, at_hand, game)

    def _blocks(self) -> list[Block]:
        blocks = super()._blocks()
        if self._locked:
            sets = "1 information set is" if self._locked == 1 else f"{self._locked:,} sets are"
            blocks.append(Prose(f"{sets} locked. The figures let no player depart from a lock."))
        if self._details and 0 < len(self._policy) <= _MOST_SHOWN:
            blocks.append(self._shown_policy(self._details))
        return blocks

    def _shown_policy(self, details: Details) -> Table:
        form = "z.4f" if np.abs(details.values).max() >= 0.01 else "z.3g"
        rows: list[list[str]] = []
        for player, own in enumerate(self._labels):
            for information, actions in own.items():
                first, known = len(rows), printable(" ".join(information.split()))
                heading = [str(player), known, f"{details.reach[first]:.1%}"]
                for row in range(first, first + len(actions)):
                    figures = f"{self._policy[row]:.1%}", f"{details.values[row]:{form}}"
                    rows.append([*heading, printable(details.names[row]), *figures])
                    heading = [""] * len(heading)
        return Table(["Player", "Information", "Reach", "Action", "How often", "His payoff"], rows)

    def _stored(self) -> tuple[Header, Arrays]:
        sets = _as_bytes([list(own.items()) for own in self._labels])
        arrays = {"sets": sets, "probabilities": self._policy}
        if self._details:
            names, reach, values = self._details
            arrays |= {"names": _as_bytes(names), "reach": reach, "values": values}
        return {"openspiel": self._openspiel, "locked": self._locked}, arrays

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
        locked = whole_number("the locked sets", game.get("locked", 0), 0, len(sizes))
        details = None
        if arrays.keys() & Details._fields:
            listed = json.loads(arrays["names"].tobytes())
            names = [instance_of(str, name, "an action's name must be text") for name in listed]
            details = Details(names, arrays["reach"], arrays["values"])
            if {(len(names),), details.reach.shape, details.values.shape} != {policy.shape}:
                raise ValueError("the names, reach and values do not fit the policy")
        return cls((first, second), policy, result, details, locked, game["openspiel"])
