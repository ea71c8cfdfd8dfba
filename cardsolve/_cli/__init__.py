"""The `cardsolve` command. Each command imports the library when it runs, so help is quick."""

from collections.abc import Callable
from typing import Annotated

import typer

import cardsolve
from cardsolve._cli import cache, prepare, serve, solve, startup
from cardsolve._cli.guards import Command, Group, Program
from cardsolve._cli.output import notices
from cardsolve._cli.piquet import blueprint as piquet_solve
from cardsolve._cli.piquet import commands as piquet
from cardsolve._cli.piquet import lookup as piquet_lookup
from cardsolve._cli.piquet import play as piquet_play
from cardsolve._cli.piquet.several import commands as several
from cardsolve._cli.piquet.several import play as several_play
from cardsolve._cli.truc import analysis as truc_analysis
from cardsolve._cli.truc import commands as truc
from cardsolve._cli.truc import play as truc_play
from cardsolve._core.cap import keep_under_the_cap

app = typer.Typer(
    cls=Program, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"cardsolve {cardsolve.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Near-equilibrium play for card games."""


def _group_of(about: str) -> typer.Typer:
    return typer.Typer(cls=Group, help=about, no_args_is_help=True)


_truc = _group_of("Le Truc: advice, solutions, analysis and play.")
_piquet = _group_of("Piquet: advice, counts, solutions and play.")
_SEVERAL = {
    "normand": _group_of("Piquet Normand, for three players."),
    "voleur": _group_of("Piquet Voleur, for two partnerships."),
}
# Each group's commands, under the headings of its help.
_PANELS: list[tuple[typer.Typer, str | None, tuple[Callable[..., None], ...]]] = [
    (app, None, (serve.serve, solve.solve, prepare.prepare, cache.cache)),
    (_truc, None, (truc.advise, truc.solve, truc.table, truc.odds, truc.efg)),
    (
        _truc,
        "Analysis",
        (truc_analysis.exploit, truc_analysis.grade, truc_analysis.sheet, truc_analysis.report),
    ),
    (_truc, "Play", (truc_play.play, truc_play.review, truc_play.match)),
    (_piquet, None, (piquet.discard, piquet.advise, piquet.open_hand, piquet.score)),
    (_piquet, "At the table", (piquet_lookup.crib, piquet_lookup.lookup, piquet_lookup.exceptions)),
    (_piquet, "The blueprint", (piquet_solve.solve, piquet_solve.table, piquet_solve.report)),
    (_piquet, "Play", (piquet_play.play, piquet_play.review, piquet_play.match)),
]
for _name, _group in _SEVERAL.items():
    _PANELS.append((_group, None, (several.advise, several.score)))
    _PANELS.append((_group, "Play", (several_play.play, several.review, several_play.match)))
    _piquet.add_typer(_group, name=_name, rich_help_panel="For three and four")
for _group, _panel, _commands in _PANELS:
    for _command in _commands:
        _name = "open" if _command is piquet.open_hand else _command.__name__
        _group.command(_name, cls=Command, rich_help_panel=_panel)(_command)
app.add_typer(_truc, name="truc")
app.add_typer(_piquet, name="piquet")


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 2 after bad input, and 130 after Ctrl-C, SIGTERM or SIGHUP.

    Without `arguments` they come from the command line, and the process is the command's own.
    """
    if arguments is None:
        startup.keep_children_off_the_current_folder()
        startup.stop_as_for_ctrl_c()
        startup.collect_seldom()
        startup.tolerate_any_encoding()
        keep_under_the_cap()
    with notices():
        app(arguments, prog_name="cardsolve")
