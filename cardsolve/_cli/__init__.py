"""The `cardsolve` command. Each command imports the library when it runs, so help is quick."""

import sys

import typer

from cardsolve._cli import analysis, play, solve, truc
from cardsolve._cli.output import notices
from cardsolve._cli.startup import collect_seldom
from cardsolve._core.errors import CardsolveError

app = typer.Typer(
    help="Near-equilibrium play for card games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in analysis.exploit, analysis.grade, analysis.sheet, analysis.report:
    truc.app.command(rich_help_panel="Analysis")(_command)
for _game in play.play, play.review, play.match:
    truc.app.command(rich_help_panel="Play")(_game)
app.add_typer(truc.app, name="truc")
app.command()(solve.solve)


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 2 after bad input, and 130 after Ctrl-C."""
    collect_seldom()
    try:
        with notices():
            app(arguments, prog_name="cardsolve")
    except CardsolveError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
