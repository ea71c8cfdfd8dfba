"""How commands name a round of Le Truc."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import cardsolve
from cardsolve._cli.results import keeping
from cardsolve._core.errors import InputError
from cardsolve._sitting.house_rules import SWITCH_HELP

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve.truc._study.policy_table import TableRows

ScoreText = Annotated[
    str | None, Option("--score", help="The score, the non-dealer's first.", show_default="0-0")
]
Points = Annotated[bool, Option("--points", help="One round alone, for expected points.")]
Resolve = Annotated[bool, Option(help="Solve the rest of a round again after an opponent's slip.")]


_PANEL = "Rule options"
_RULE_OPTIONS = {
    "ranks": (8, Option(help="Ranks in the pack, from the top.", rich_help_panel=_PANEL)),
    "copies": (4, Option(help="Cards of each rank.", rich_help_panel=_PANEL)),
    "target": (12, Option(help="Points that win a game.", rich_help_panel=_PANEL)),
} | {
    name: (False, Option(f"--{name.replace('_', '-')}", help=text, rich_help_panel=_PANEL))
    for name, text in SWITCH_HELP.items()
}


def with_rules(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the rule options as flags, and pass it the `Rules` as its first argument."""

    def run(**given: Any) -> None:
        command(cardsolve.truc.Rules(**{name: given.pop(name) for name in _RULE_OPTIONS}), **given)

    _, *parameters = inspect.signature(command).parameters.values()
    for name, (default, option) in _RULE_OPTIONS.items():
        kind, annotation = inspect.Parameter.KEYWORD_ONLY, Annotated[type(default), option]
        parameters.append(inspect.Parameter(name, kind, default=default, annotation=annotation))
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run


def if_given(rules: "truc.Rules") -> "truc.Rules | None":
    """The rules, or None if no flag changed them."""
    return None if rules == cardsolve.truc.Rules() else rules


def check_one_score(text: str | None, me: int | None, opponent: int | None) -> None:
    """Refuse a score that is given in both ways."""
    if text is not None and (me is not None or opponent is not None):
        raise InputError("give the score as either --score, or --me and --opponent")


def chosen_score(text: str | None, points: bool) -> tuple[int, int] | None:
    """The score asked for, or None for a round for points."""
    from cardsolve.truc._rules.notation import read_score

    if points and text is not None:
        raise InputError("a round for --points has no --score; give one or the other")
    return None if points else read_score("0-0" if text is None else text)


def solved_round(
    text: str | None, points: bool, rules: "truc.Rules", base: Path | None = None
) -> "truc.Solution":
    """The saved round `base`, or else the solution of the round asked for."""
    from cardsolve.truc._rules.sixes import same_game
    from cardsolve.truc._solution.solution import checked_solution

    if base is not None:
        no_others = "--base holds its own score and rules, so give no others"
        if text is not None or points:
            raise InputError(no_others)
        saved = checked_solution(cardsolve.load(base))
        if not (same_game(rules, cardsolve.truc.Rules()) or same_game(rules, saved.rules)):
            raise InputError(f"{no_others}: {base} is for {saved.rules}, and you gave {rules}")
        return saved._for_the_pack_of(rules) if rules.sixes else saved
    return _solved(chosen_score(text, points), rules)


def keeping_if_for_points(solution: "truc.Solution", points: bool) -> AbstractContextManager[None]:
    """Keep a round for points if writing from it fails. The cache holds any other already."""
    return keeping(solution.save) if points else nullcontext()


def _solved(score: tuple[int, int] | None, rules: "truc.Rules") -> "truc.Solution":
    if score is None:
        return cardsolve.truc.solve_points(rules=rules)
    return cardsolve.truc.solution_at(score, rules=rules)


def round_of_table(
    rows: "TableRows", text: str | None, points: bool, rules: "truc.Rules"
) -> "truc.Solution":
    """The solution of a table's round: by the options that were given, and the rest from itself."""
    rules = if_given(rules) or rows.rules() or rules
    score = chosen_score(text, points)
    if text is None and not points:
        score = rows.score(rules, otherwise=score)
    return _solved(score, rules)
