"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Threads = Annotated[int | None, Option(help="Threads to use.", show_default="one a core")]
Iterations = Annotated[int | None, Option(help="Stop after this many iterations at most.")]
Seconds = Annotated[float | None, Option(help="Stop iterating after this many seconds.")]
MaxNodes = Annotated[int | None, Option(help="Refuse a larger tree.", show_default="5,000,000")]
SolutionFile = Annotated[Path | None, Option("--out", help="Save the solution to this file.")]
Checkpoint = Annotated[
    Path | None, Option(help="Resume from this file, and write it if the solve ends early.")
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}
