"""The general solver's solution: its policy as dicts, as a table, as text and in a file."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.general.game import Action, Decision, actions_of
from cardsolve._cfr.general.range_plot import RangeStrategy, plot_range
from cardsolve._cfr.general.sequence_form import Key, Labels, Strategy, labelled
from cardsolve._cfr.solution import Result, Solution
from cardsolve._core.checks import instance_of, quoted, whole_number
from cardsolve._core.display import Block, Prose, Table, printable
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.archive import Arrays, Header

if TYPE_CHECKING:
    import pyarrow
    from matplotlib.figure import Figure

PUBLIC_KIND = "public tree"  # In a file, the kind of a solution whose information sets have hands.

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


def _stored_set(key: Any, actions: Any) -> tuple[Key, tuple[Action, ...]]:
    """An information set from a file, in which a public text and a hand are a list."""
    if not isinstance(key, list):
        return key, actions_of(Decision(0, key, actions))
    information, hand = key
    if not isinstance(hand, int | str):
        raise ValueError("a hand must be an int or a str")
    return (information, hand), actions_of(Decision(0, information, actions))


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
        if any(isinstance(next(iter(own), None), tuple) for own in labels):
            self._kind = PUBLIC_KIND

    def policy(self) -> tuple[Strategy, Strategy]:
        """For each player, by information set, the probability of each action.

        In a game that is given by its public tree, a set is known by `(information, hand)`.
        """
        return labelled(self._labels, self._policy)

    def _rows(self) -> list[tuple[Any, ...]]:
        """The player, information set and action of each item of the flat policy."""
        return [
            (player, infoset, action)
            for player, own in enumerate(self._labels)
            for infoset, actions in own.items()
            for action in actions
        ]

    def table(self) -> "pyarrow.Table":
        """The policy, with a row for each information set and action. Actions become text.

        Returns:
            A pyarrow table. `name` is what the game calls the action. `reach` is the chance that
            play comes to the information set. `value` is the player's own expected payoff if he
            takes the action there, and both keep to the policy afterwards. A game that is given by
            its public tree has a column `hand` too, after `information`.
        """
        import pyarrow

        def as_text(items: Iterable[object]) -> pyarrow.Array:
            return pyarrow.array([_encodable(str(item)) for item in items], pyarrow.string())

        rows = self._rows()
        players, infosets, actions = ([row[at] for row in rows] for at in range(3))
        if self._kind == PUBLIC_KIND:
            known = {
                "information": as_text(information for information, _ in infosets),
                "hand": as_text(hand for _, hand in infosets),
            }
        else:
            known = {"information": as_text(infosets)}
        unknown, number = [None] * len(rows), pyarrow.float64()
        names, reach, values = self._details or (actions, unknown, unknown)
        return pyarrow.table(
            {
                "player": pyarrow.array(players, pyarrow.int32()),
                **known,
                "action": as_text(actions),
                "probability": pyarrow.array(self._policy, number),
                "name": as_text(names),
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

    def plot(
        self, information: str, path: FilePath | None = None, *, player: int | None = None
    ) -> "Figure":
        """Draw the strategy at one public state, over all the hands that the player can have.

        Hands that are all written as hold'em's, like `AsKd`, go on its grid of 13 by 13. Others get
        a column each.

        Args:
            information: That of the state's `Decision`, in a game given by its public tree.
            path: A .png, .svg or .pdf file to write too.
            player: Whose decision it is, if both players have one with that information.

        Returns:
            A matplotlib figure.

        Raises:
            InputError: If the game has no hands, or no such decision.
            FileError: If the file cannot be written.
            CardsolveError: If matplotlib, the extra `plot`, is not installed.
        """
        if self._kind != PUBLIC_KIND or self._details is None:
            raise InputError("only a game with `hands` and `weights` has a strategy over hands")
        mover = self._mover_at(information, player)
        found = [
            (row, str(hand), action)
            for row, (each, (known, hand), action) in enumerate(self._rows())
            if each == mover and known == information
        ]
        hands = {hand: at for at, hand in enumerate(dict.fromkeys(row[1] for row in found))}
        actions = {action: at for at, action in enumerate(dict.fromkeys(row[2] for row in found))}
        probabilities, reach = np.zeros((len(hands), len(actions))), np.zeros(len(hands))
        for row, hand, action in found:
            probabilities[hands[hand], actions[action]] = self._policy[row]
            reach[hands[hand]] = self._details.reach[row]
        title = f"Player {mover}: {printable(information)}" if information else f"Player {mover}"
        return plot_range(
            RangeStrategy(title, [*hands], [*map(str, actions)], probabilities, reach), path
        )

    def _mover_at(self, information: str, player: int | None) -> int:
        instance_of(str, information, "information must be that of a Decision")
        players = (0, 1) if player is None else (whole_number("player", player, 0, 1),)
        texts = {each: {text for text, _ in self._labels[each]} for each in players}
        movers = [each for each in players if information in texts[each]]
        if not movers:
            whose = "the game" if player is None else f"player {player}"
            nearest = suggestion(information, sorted(set().union(*texts.values())))
            raise InputError(f"{whose} has no decision at {quoted(information)}{nearest}")
        if len(movers) > 1:
            raise InputError(f"both players decide at {quoted(information)}, so give a player")
        return movers[0]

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
        has_hands = self._kind == PUBLIC_KIND
        for player, own in enumerate(self._labels):
            for infoset, actions in own.items():
                first, parts = len(rows), infoset if has_hands else [infoset]
                known = [printable(" ".join(str(part).split())) for part in parts]
                heading = [str(player), *known, f"{details.reach[first]:.1%}"]
                for row in range(first, first + len(actions)):
                    figures = f"{self._policy[row]:.1%}", f"{details.values[row]:{form}}"
                    rows.append([*heading, printable(details.names[row]), *figures])
                    heading = [""] * len(heading)
        columns = ["Information", "Hand"] if has_hands else ["Information"]
        return Table(["Player", *columns, "Reach", "Action", "How often", "His payoff"], rows)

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
            dict(_stored_set(key, actions) for key, actions in own)
            for own in json.loads(arrays["sets"].tobytes())
        )
        if len({type(key) for own in (first, second) for key in own}) > 1:
            raise ValueError("only some of the information sets have a hand")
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
