"""`cardsolve piquet solve`, `table` and `report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import (
    print_json,
    print_written,
    progress_bars,
)
from cardsolve._cli.piquet.commands import BlueprintFile, loaded
from cardsolve._cli.results import save_result
from cardsolve._core.display import printable


def solve(
    out: Annotated[Path | None, Option(help="Save the blueprint to this file.")] = None,
    effort: Annotated[float, Option(help="Scales every sample; the shipped one is at 1.")] = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Solve on this Dask cluster.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Solve the exchange and the declarations with CFR. Resumes if stopped."""
    with progress_bars(), options.executor_for(scheduler) as executor:
        solved = cardsolve.piquet.solve(
            effort=effort, seed=seed, threads=threads, executor=executor
        )
    save_result(solved.save, out)
    if not as_json:
        print(solved)
        return
    games = {
        name: each._asdict() | {"exploitability": each.exploitability}
        for name, each in solved.bounds.items()
    }
    print_json(games | {"unit": "points a deal"})


def table(
    out: Annotated[Path, Option(help="The file to write: .csv, .parquet or .json.")],
    part: Annotated[str, Option(help="exchange, declarations or exceptions.")] = "exchange",
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Export the blueprint, with one row for each bucket of hands and action."""
    from cardsolve.piquet._model.table import GAME_OF_PART

    solved = loaded(blueprint)
    rows = solved.export(out, part)
    exploitability = solved.bounds[GAME_OF_PART[part]].exploitability
    if as_json:
        about = {"exploitability": exploitability, "unit": "points a deal"}
        print_json({"path": str(out), "rows": rows} | about)
        return
    print(f"Wrote {rows:,} rows to {printable(out)}.")
    print(f"Exploitability inside the abstraction: {exploitability:.4f} points a deal.")
    if part == "exchange":
        print("That is the blueprint's. A player who follows its plans within the crib loses more.")


def report(
    out: Annotated[Path, Option(help="The HTML file to write.")],
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Write a page of charts: scores, plans, the crib, sinking and the Rubicon."""
    cardsolve.piquet.report(out, loaded(blueprint))
    print_written(out, as_json)
