"""`cardsolve solve`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import progress_bars
from cardsolve._cli.results import check_plot, finish_solve


def solve(
    name: Annotated[
        str,
        Argument(
            help="A Gambit .efg or .nfg file, a .csv matrix, or an OpenSpiel game such as "
            "leduc_poker or 'goofspiel(num_cards=4)'."
        ),
    ],
    algorithm: Annotated[
        str | None,
        Option(
            help=f"{options.ALGORITHMS}; or lp to be exact.",
            show_default="dcfr, and lp if that fails",
        ),
    ] = None,
    exploitability: Annotated[
        float | None,
        Option(help="Stop at this accuracy.", show_default="1e-4, for payoffs of an ordinary size"),
    ] = None,
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    alpha: options.Alpha = None,
    beta: options.Beta = None,
    gamma: options.Gamma = None,
    threads: options.Threads = None,
    max_nodes: options.MaxNodes = None,
    out: options.SolutionFile = None,
    export: Annotated[
        Path | None, Option(help="Write the policy's table: .csv, .parquet or .json.")
    ] = None,
    plot: options.Plot = None,
    checkpoint: options.Checkpoint = None,
    as_json: options.Json = False,
) -> None:
    """Solve a two-player zero-sum game, from a file or from OpenSpiel."""
    check_plot(plot)
    if export is not None:
        from cardsolve._formats.export import check_table_path

        check_table_path(export)
    with progress_bars():
        solution = cardsolve.solve(
            name,
            algorithm=algorithm,
            exploitability=exploitability,
            iterations=iterations,
            seconds=seconds,
            checkpoint=checkpoint,
            alpha=alpha,
            beta=beta,
            gamma=gamma,
            threads=threads,
            **options.given(max_nodes=max_nodes),
        )
    finish_solve(solution, out, plot, as_json, partial(solution.export, export) if export else None)
