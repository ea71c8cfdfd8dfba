# ruff: noqa
# fmt: off
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import Effort
from cardsolve._cli.piquet.several.options import (
    BlancheShown,
    Opponents,
    RecordFile,
    Score,
    form_of,
    standing_from,
)
from cardsolve._cli.startup import without_blas
from cardsolve._core.errors import InputError

def review(  # FORWARD
    context: Context,
    file: RecordFile,
    player: Annotated[
        str | None,
        Option(
            help="A seat; A, B and so on, of whom A is Elder first; or a name in the record.",
            show_default="all",
        ),
    ] = None,
    blanche_shown: BlancheShown = False,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    from cardsolve.piquet._several.records.record import read_record

    record = read_record(file, form_of(context).name, blanche_shown)
    with progress_bars(), without_blas():
        from cardsolve.piquet._several.play.review import review_of

        found = review_of(record, player, effort, seed, threads)
    if as_json:
        totals = {"loss": found.loss, "unit": found.unit, "phases": found.phases}
        print_json(totals | {"decisions": [verdict._asdict() for verdict in found]})
    else:
        print(found)
