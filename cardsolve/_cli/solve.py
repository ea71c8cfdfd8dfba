"""`cardsolve solve`."""

from typing import Annotated

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_solution, progress_bars


def solve(
    name: Annotated[
        str, Argument(help="An OpenSpiel game: leduc_poker, 'goofspiel(num_cards=4)'.")
    ],
    algorithm: Annotated[str, Option(help="dcfr, cfr+, pcfr+, cfr, or lp to be exact.")] = "dcfr",
    exploitability: Annotated[float, Option(help="Stop at this accuracy.")] = 1e-4,
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    max_nodes: options.MaxNodes = None,
    out: options.SolutionFile = None,
    checkpoint: options.Checkpoint = None,
    as_json: options.Json = False,
) -> None:
    """Solve a two-player zero-sum OpenSpiel game."""
    with progress_bars():
        solution = cardsolve.solve(
            name,
            algorithm=algorithm,
            exploitability=exploitability,
            iterations=iterations,
            seconds=seconds,
            checkpoint=checkpoint,
            **options.given(max_nodes=max_nodes),
        )
    if out is not None:
        solution.save(out)
    print_solution(solution, as_json)
