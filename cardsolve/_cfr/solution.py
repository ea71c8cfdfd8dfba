"""The result of a solve, for every game, and the file that holds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from cardsolve._core.checks import amount, instance_of, whole_number
from cardsolve._core.display import Block, facts, shown
from cardsolve._core.errors import FileError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._formats.archive import (
    Arrays,
    Header,
    check_bounds,
    check_format,
    checking_contents,
    read_archive,
    write_archive,
)

FORMAT = "cardsolve solution"
FORMAT_VERSION = 1

# Bounds between these sizes are shown to four figures. Smaller ones are only rounding error.
_NOISE, _TINY = 1e-14, 1e-4


@public
class Snapshot(NamedTuple):
    """One point of a solution's `history`, which is also what a solve's `callback` is given.

    Attributes:
        iteration: How many iterations were done.
        seconds: The time since the solve began, with reading the game and any compiling.
        exploitability: That of the average strategy, in the solution's unit.

    Examples:
        >>> import cardsolve
        >>> solution = cardsolve.solve([[3, -1], [-2, 1]], callback=lambda at: at.iteration >= 5)
        >>> [at.iteration for at in solution.history]
        [1, 2, 3, 5]
    """

    iteration: int
    seconds: float
    exploitability: float


class Result(NamedTuple):
    """What a solve found out about its policy. `Solution` explains the fields."""

    value: float
    lower: float
    upper: float
    algorithm: str
    iterations: int
    seconds: float
    converged: bool
    history: tuple[Snapshot, ...] = ()


def value_lines(value: float, lower: float, upper: float, whose: str) -> list[tuple[str, str]]:
    """A value and its bounds, to six places unless those would show little but zeros."""
    form = ".4g" if _NOISE < max(abs(lower), abs(upper)) < _TINY else "z.6f"
    return [("Value", f"{value:{form}} ({whose})"), ("Bounds", f"{lower:{form}} to {upper:{form}}")]


@public
@shown
class Solution(ABC):
    """A policy for both players, with bounds on the value of the game.

    This is the base of `GameSolution` and `truc.Solution`, which the `solve` functions return.

    Attributes:
        value: What the first player expects when both keep to the policy.
        lower: What his strategy guarantees him against an exact best response.
        upper: The most that an exact best response gets him against the second player's strategy.
        exploitability: Half the distance between the bounds. At 0 the policy is an equilibrium.
        unit: The unit of those four.
        algorithm: The algorithm that found the policy.
        iterations: How many iterations it ran.
        seconds: How long the solve took.
        converged: False if it stopped short of the exploitability asked for.

    Examples:
        >>> from cardsolve import truc
        >>> solution = truc.solve_points(rules=truc.Rules(ranks=4, copies=2))
        >>> round(solution.value, 2), solution.unit, solution.converged
        (-0.22, 'points', True)
    """

    _kind: str  # Its name in a file.
    _first_player: ClassVar[str]  # Whose payoff the value is, as printed.

    def __init__(self, result: "Result", unit: str) -> None:
        self._result = result
        self.value, self.lower, self.upper = result.value, result.lower, result.upper
        self.exploitability = max(0.0, (result.upper - result.lower) / 2)
        self.unit = unit
        self.algorithm, self.iterations = result.algorithm, result.iterations
        self.seconds, self.converged = result.seconds, result.converged

    @property
    def history(self) -> tuple[Snapshot, ...]:
        """How the exploitability fell, ending at this solution's. A file may have none."""
        return self._result.history

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {self.value:.6f} {self.unit}, "
            f"bounds {self.lower:.6f} to {self.upper:.6f}>"
        )

    def _blocks(self) -> list[Block]:
        short = "" if self.converged else " (short of what was asked for)"
        work = f"{self.iterations:,} iterations of {self.algorithm} in {self.seconds:.1f} s"
        lines = [
            *value_lines(*self._result[:3], f"{self.unit}, for {self._first_player}"),
            ("Exploitability", f"{self.exploitability:.2e}{short}"),
            ("Work", work),
        ]
        return [facts(lines)]

    def save(self, path: FilePath) -> None:
        """Write the solution to a file, which `cardsolve.load` reads in every later release.

        Args:
            path: Where. Any file there is replaced, once the new one is whole.

        Raises:
            FileError: If it cannot be written.
        """
        (game, arrays), result = self._stored(), self._result._asdict()
        header = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "kind": self._kind,
            "unit": self.unit,
            "history": result.pop("history"),
            "result": result,
            "game": game,
        }
        write_archive(path, header, arrays, level=2)  # A player may be waiting for it.

    @abstractmethod
    def to_openspiel(self) -> Any:
        """The policy, for OpenSpiel's tools. Its `game` is the game that was solved."""

    @abstractmethod
    def _stored(self) -> tuple[Header, Arrays]:
        """The description of the game, and the arrays, that a file holds."""

    @classmethod
    @abstractmethod
    def _restore(cls, result: Result, game: Header, arrays: Arrays) -> Self:
        """The reverse of `_stored`. What cannot be a solution raises ValueError or the like."""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds what a file does, which is plain data."""
        game, arrays = self._stored()
        return {"result": self._result._asdict(), "game": game, "arrays": arrays}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "arrays" in state:  # Otherwise it is an old pickle, of the attributes themselves.
            state = vars(self._restore(Result(**state["result"]), state["game"], state["arrays"]))
        vars(self).update({name: kept for name, kept in state.items() if name != "_adviser"})
        self._result = Result(*self._result)  # An old one has no history.


Restore = Callable[[Result, Header, Arrays], Any]


def _read_result(header: Header) -> Result:
    history = tuple(
        Snapshot(
            whole_number("an iteration", iteration, 0),
            amount("seconds", seconds),
            amount("an exploitability", exploitability),
        )
        for iteration, seconds, exploitability in header.get("history", ())
    )
    result = Result(**header["result"], history=history)
    check_bounds(result.lower, result.value, result.upper)
    instance_of(str, result.algorithm, "the algorithm must be text")
    whole_number("iterations", result.iterations, 0)
    amount("seconds", result.seconds)
    instance_of(bool, result.converged, "converged must be true or false")
    return result


def read_solution(path: FilePath, kinds: Mapping[str, Restore]) -> Any:
    """Read a solution. `kinds` has the `_restore` of each class that it may be, by its `_kind`."""
    header, arrays = read_archive(path)
    check_format(path, header, FORMAT, FORMAT_VERSION)
    kind = str(header.get("kind"))
    if kind not in kinds:
        raise FileError(f"{path} solves an unknown kind of game, {kind!r}; upgrade cardsolve")
    with checking_contents(path):
        return kinds[kind](_read_result(header), header["game"], arrays)
