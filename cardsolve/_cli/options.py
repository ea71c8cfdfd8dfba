"""Options that several commands share."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from concurrent.futures import Executor

ALGORITHMS = "dcfr, dcfr+, pdcfr+, pcfr+, lcfr, cfr+ or cfr"

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Threads = Annotated[int | None, Option(help="Threads to use.", show_default="one a core")]
Seed = Annotated[int, Option(help="For the deals and the mixing.")]
AnySeed = Annotated[int | None, Option(help="Repeat the same deals and the same mixing.")]
Me = Annotated[int | None, Option(help="Your points.")]
Opponent = Annotated[int | None, Option(help="Your opponent's points.")]
Hints = Annotated[bool, Option("--hints", help="Show the advice at every turn.")]
Iterations = Annotated[int | None, Option(help="Stop after this many iterations at most.")]
Seconds = Annotated[float | None, Option(help="Stop iterating after this many seconds.")]
Alpha = Annotated[float | None, Option(help="DCFR's exponent for positive regrets.")]
Beta = Annotated[float | None, Option(help="DCFR's exponent for negative regrets.")]
Gamma = Annotated[float | None, Option(help="DCFR's exponent for the average strategy.")]
Plot = Annotated[Path | None, Option(help="Plot the convergence: .png, .svg or .pdf.")]
MaxNodes = Annotated[int | None, Option(help="Refuse a larger tree.", show_default="5,000,000")]
SolutionFile = Annotated[Path | None, Option("--out", help="Save the solution to this file.")]
Checkpoint = Annotated[
    Path | None, Option(help="Resume from this file, and write it if the solve ends early.")
]


def executor_for(address: str | None) -> AbstractContextManager["Executor | None"]:
    """The Dask cluster at an address, if one is given."""
    if address is None:
        return nullcontext()
    from cardsolve._interop.dask import executor_at

    return executor_at(address)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}
