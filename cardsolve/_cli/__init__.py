"""The `cardsolve` command: the table of its subcommands, and its entry point.

A command is a plain function, whose parameters are its options and whose docstring is its help.
Each imports the library only when it runs, so that help is quick.
"""

import copy
import functools
import inspect
import sys
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, get_args

import typer

import cardsolve
from cardsolve._cli import (
    general_commands,
    piquet_commands,
    play_commands,
    startup,
    truc_analysis,
    truc_commands,
)
from cardsolve._cli.guards import Command, Group, Program
from cardsolve._cli.options import with_flat_options
from cardsolve._cli.output import notices
from cardsolve._cli.piquet_options import FOR_TWO_ONLY
from cardsolve._cli.truc_options import put_rules, truc_rules, truco_round_rules, truco_rules
from cardsolve._core.memory import respect_ulimit
from cardsolve.piquet._rules.forms import FORMS, TWO_HAND, Form

# A group's commands by name, under each heading of its help. None is Typer's own heading.
_Commands = dict[str | None, dict[str, Callable[..., None]]]
_Changes = Mapping[str, Mapping[str, Any]]  # By option, new values for the settings of Typer's.

_GENERAL: _Commands = {
    None: {
        "serve": general_commands.serve,
        "solve": general_commands.solve,
        "prepare": general_commands.prepare,
        "cache": general_commands.cache,
    },
}
_TRUC: _Commands = {
    None: {
        "advise": truc_commands.advise,
        "solve": truc_commands.solve,
        "table": truc_commands.table,
        "bundle": truc_commands.bundle,
        "odds": truc_commands.odds,
        "efg": truc_commands.efg,
    },
    "Analysis": {
        "exploit": truc_analysis.exploit,
        "grade": truc_analysis.grade,
        "sheet": truc_analysis.sheet,
        "report": truc_analysis.report,
    },
    "Play": {
        "play": play_commands.truc_play,
        "review": play_commands.truc_review,
        "match": play_commands.truc_match,
    },
}
_PIQUET: _Commands = {
    None: {
        "discard": piquet_commands.discard,
        "advise": piquet_commands.advise,
        "open": piquet_commands.open_hand,
        "score": piquet_commands.score,
    },
    "At the table": {
        "crib": piquet_commands.crib,
        "lookup": piquet_commands.lookup,
        "exceptions": piquet_commands.exceptions,
    },
    "The blueprint": {
        "solve": piquet_commands.solve,
        "table": piquet_commands.table,
        "report": piquet_commands.report,
    },
    "Play": {
        "play": play_commands.piquet_play,
        "review": play_commands.piquet_review,
        "match": play_commands.piquet_match,
    },
}


def _add_commands(
    group: typer.Typer,
    commands: _Commands,
    left_out: Collection[str] = (),
    **suppliers: Callable[..., object],
) -> None:
    """Each of the `suppliers` gives the argument of its name, to any command that has one."""
    for heading, functions in commands.items():
        for name, function in functions.items():
            add = group.command(name, cls=Command, rich_help_panel=heading)
            add(_without(with_flat_options(function, suppliers), left_out))


def _offering(
    command: Callable[..., None], offered: list[inspect.Parameter], **fixed: object
) -> Callable[..., None]:
    """A command that shows Typer other options than its own, and is given the `fixed` ones."""

    @functools.wraps(command)
    def run(**values: object) -> None:
        command(**fixed, **values)

    run.__signature__ = inspect.Signature(offered)  # type: ignore[attr-defined]
    return run


def _without(command: Callable[..., None], left_out: Collection[str]) -> Callable[..., None]:
    """A command that does not offer some of its options, which then keep their defaults."""
    options = inspect.signature(command).parameters.values()
    defaults = {option.name: option.default for option in options if option.name in left_out}
    return _offering(command, [each for each in options if each.name not in defaults], **defaults)


def _reworded(command: Callable[..., None], changes: _Changes) -> Callable[..., None]:
    """A command with other settings, such as help, for some of its options."""

    def changed(option: inspect.Parameter) -> inspect.Parameter:
        kind, settings = get_args(option.annotation)
        settings = copy.copy(settings)
        vars(settings).update(changes[option.name])
        return option.replace(annotation=Annotated[kind, settings])

    options = inspect.signature(command).parameters.values()
    return _offering(command, [changed(each) if each.name in changes else each for each in options])


def _group_for_relative(
    name: str,
    about: str,
    examples: tuple[str, str, str],
    lacking: Collection[str],
    **suppliers: Callable[..., object],
) -> typer.Typer:
    """Le Truc's commands, with `examples` of a hand, a history and a range from another game.

    The commands that it is `lacking`, and the options that are Le Truc's alone, are hidden from
    help. Anyone who asks for one is told why it is not there.
    """
    hand, history, hands = examples
    hidden, players = {"hidden": True}, {"help": f"{play_commands.PLAIN_PLAYERS}."}
    changes: dict[str, _Changes] = {
        "advise": {
            "hand": {"help": f'Your cards as dealt, or those you still hold: "{hand}".'},
            "history": {"help": f'What both players have done: "{history}".'},
            "against": {"help": f'Suppose that he plays so with "any" hand, or with "{hands}".'},
        },
        "exploit": {"lock": hidden},
        "sheet": {"size": hidden, "habit": hidden},
        "play": {
            "policy": hidden,
            "against": players,
            "record": {"show_default": f"{name}-1.txt, ..."},
        },
        "match": {"policy": hidden, "against": players},
    }
    commands = {
        heading: {word: _reworded(each, changes.get(word, {})) for word, each in functions.items()}
        for heading, functions in _TRUC.items()
    }
    group = _group(f"{about}: advice, solutions, analysis and play.")
    _add_commands(group, commands, ["redeal"], **suppliers)
    for command in group.registered_commands:
        command.hidden = command.name in lacking
    return group


def _group(about: str) -> typer.Typer:
    return typer.Typer(cls=Group, help=about, no_args_is_help=True)


def _group_for_several(form: Form) -> typer.Typer:
    """Those of Piquet's commands that take a form."""
    commands = {
        heading: {name: each for name, each in functions.items() if "form" in each.__annotations__}
        for heading, functions in _PIQUET.items()
    }
    partners = " in partnerships" if form.has_partners else ""
    group = _group(f"{form.title}, for {form.seats} players{partners}.")
    _add_commands(group, commands, FOR_TWO_ONLY, form=lambda: form)
    return group


def _print_version(asked: bool) -> None:
    if asked:
        print(f"cardsolve {cardsolve.__version__}")
        raise typer.Exit


def _program_options(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Near-equilibrium play for card games."""


def _truc_group() -> typer.Typer:
    truc = _group("Le Truc: advice, solutions, analysis and play.")
    _add_commands(truc, _TRUC, rules=truc_rules, game=truc_rules)
    return truc


def _put_group() -> typer.Typer:
    examples = "3 A 9", "K put accept", "3 3 2: 1, 5 4 4: 2"
    return _group_for_relative("put", "Put", examples, ["bundle"], rules=put_rules, game=put_rules)


def _truco_group() -> typer.Typer:
    return _group_for_relative(
        "truco",
        "Truco Paulista and Mineiro",
        ("zap 3 5", "K truco seis accept", "zap 3 2: 1, 6 5 5: 2"),
        ["bundle", "exploit", "grade"],
        rules=truco_round_rules,
        game=truco_rules,  # For the commands about a whole game, which has no one vira.
    )


def _piquet_group() -> typer.Typer:
    piquet = _group("Piquet: advice, counts, solutions and play.")
    _add_commands(piquet, _PIQUET, form=lambda: TWO_HAND)
    for name, form in FORMS.items():
        piquet.add_typer(_group_for_several(form), name=name, rich_help_panel="For three and four")
    return piquet


_GROUPS = {"truc": _truc_group, "put": _put_group, "truco": _truco_group, "piquet": _piquet_group}


def program(first_word: str = "") -> typer.Typer:
    """The commands. If the first word names a game, the others' are not built, to start sooner."""
    app = typer.Typer(
        cls=Program,
        callback=_program_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    _add_commands(app, _GENERAL, rules=truc_rules)
    for name in [first_word] if first_word in _GROUPS else _GROUPS:
        app.add_typer(_GROUPS[name](), name=name)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 2 after bad input, and 130 after Ctrl-C, SIGTERM or SIGHUP.

    Without `arguments` they come from the command line, and the process is the command's own.
    """
    if arguments is None:
        startup.keep_children_off_the_current_folder()
        startup.stop_as_for_ctrl_c()
        startup.collect_seldom()
        startup.tolerate_any_encoding()
        respect_ulimit()
    first_word = next(iter(sys.argv[1:] if arguments is None else arguments), "")
    with notices():
        program(first_word)(arguments, prog_name="cardsolve")
