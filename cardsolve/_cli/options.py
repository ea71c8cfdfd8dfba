"""Options that the commands of several games share, and how a command takes a group of options.

Typer reads a command's options from its signature, one to a parameter. So that options which go
together are declared once, a command may take them as one argument; see `with_flat_options`.
"""

import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

if TYPE_CHECKING:
    from concurrent.futures import Executor

ALGORITHMS = "dcfr, dcfr+, pdcfr+, pcfr+, lcfr, cfr+ or cfr"

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Threads = Annotated[int | None, Option(help="Threads to use.", show_default="one a core")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Solve on this Dask cluster.")]
Effort = Annotated[float, Option(help="Scales the number of deals or hands tried.")]
Seed = Annotated[int, Option(help="For the deals and the mixing.")]
AnySeed = Annotated[int | None, Option(help="Repeat the same deals and the same mixing.")]
Me = Annotated[int | None, Option(help="Your points.")]
Opponent = Annotated[int | None, Option(help="Your opponent's points.")]
Hints = Annotated[bool, Option("--hints", help="Show the advice at every turn.")]
Iterations = Annotated[int | None, Option(help="Stop after this many iterations at most.")]
Plot = Annotated[Path | None, Option(help="Plot the convergence: .png, .svg or .pdf.")]
MaxNodes = Annotated[int | None, Option(help="Refuse a larger tree.", show_default="5,000,000")]
SolutionFile = Annotated[Path | None, Option("--out", help="Save the solution to this file.")]
TableFile = Annotated[Path, Option(help="The file to write: .csv, .parquet or .json.")]
Checkpoint = Annotated[
    Path | None, Option(help="Resume from this file, and write it if the solve ends early.")
]


class Cfr(NamedTuple):
    """The limits of a CFR solve, and its discounting."""

    iterations: Iterations = None
    seconds: Annotated[float | None, Option(help="Stop iterating after this many seconds.")] = None
    alpha: Annotated[float | None, Option(help="DCFR's exponent for positive regrets.")] = None
    beta: Annotated[float | None, Option(help="DCFR's exponent for negative regrets.")] = None
    gamma: Annotated[float | None, Option(help="DCFR's exponent for the average strategy.")] = None


class Search(NamedTuple):
    """The settings of advice that samples deals."""

    effort: Effort = 1.0
    seed: Seed = 0
    threads: Threads = None


class MatchSearch(NamedTuple):
    """The same for a match, whose bots must make thousands of decisions."""

    effort: Effort = 0.25
    seed: Seed = 0
    threads: Threads = None


def with_flat_options(
    command: Callable[..., None], suppliers: Mapping[str, Callable[..., object]]
) -> Callable[..., None]:
    """A command as Typer needs it, with one parameter for each option.

    Two kinds of parameter stand for a group of options:

    - One that is annotated with a NamedTuple class is replaced by the class's fields, in place.
    - One whose name is in `suppliers` is replaced by that function's parameters, which come last.
      So one command can serve several games, each of which supplies its own rules.

    The class or the function is called with those options, and the command gets the result.
    """
    parameters = inspect.signature(command).parameters
    builders = {name: supplier for name, supplier in suppliers.items() if name in parameters}
    supplied = list(builders)
    for name, parameter in parameters.items():
        if hasattr(parameter.annotation, "_fields"):
            builders[name] = parameter.annotation
    groups = {name: inspect.signature(builder).parameters for name, builder in builders.items()}

    def run(**values: Any) -> None:
        arguments = {
            name: builders[name](**{option: values.pop(option) for option in group})
            for name, group in groups.items()
        }
        command(**arguments, **values)

    flat = [
        option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in sorted(parameters, key=supplied.__contains__)
        for option in (groups[name].values() if name in groups else [parameters[name]])
    ]
    run.__doc__ = command.__doc__
    run.__annotations__ = {option.name: option.annotation for option in flat}
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    return run


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}


def executor_for(address: str | None) -> AbstractContextManager["Executor | None"]:
    """The Dask cluster at an address, if one is given."""
    if address is None:
        return nullcontext()
    from cardsolve._interop.dask import executor_at

    return executor_at(address)
