"""The `cardsolve` command. Each command imports the library when it runs, so help is quick."""

import sys
from collections.abc import Callable

import typer

from cardsolve._cli import (
    cache,
    piquet,
    piquet_play,
    piquet_solve,
    solve,
    truc,
    truc_analysis,
    truc_play,
)
from cardsolve._cli.output import notices, printable
from cardsolve._cli.startup import collect_seldom, tolerate_any_encoding
from cardsolve._core.errors import CardsolveError

app = typer.Typer(
    help="Near-equilibrium play for card games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_PANELS: list[tuple[typer.Typer, str, tuple[Callable[..., None], ...]]] = [
    (
        truc.app,
        "Analysis",
        (truc_analysis.exploit, truc_analysis.grade, truc_analysis.sheet, truc_analysis.report),
    ),
    (truc.app, "Play", (truc_play.play, truc_play.review, truc_play.match)),
    (piquet.app, "The blueprint", (piquet_solve.solve, piquet_solve.table, piquet_solve.report)),
    (piquet.app, "Play", (piquet_play.play, piquet_play.match)),
]
for _group, _panel, _commands in _PANELS:
    for _command in _commands:
        _group.command(rich_help_panel=_panel)(_command)
app.add_typer(truc.app, name="truc")
app.add_typer(piquet.app, name="piquet")
app.command()(solve.solve)
app.command()(cache.cache)


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 2 after bad input, and 130 after Ctrl-C."""
    collect_seldom()
    tolerate_any_encoding()
    try:
        with notices():
            app(arguments, prog_name="cardsolve")
    except (CardsolveError, OSError, MemoryError) as error:
        cause = "there is not enough memory" if isinstance(error, MemoryError) else str(error)
        print(f"error: {printable(cause)}", file=sys.stderr)
        sys.exit(2)
