"""The commands that study a solved round in Le Truc's family: exploit, grade, sheet, report."""

import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsolve
from cardsolve._answers import truc as answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, print_written, progress_bars, save_result, show
from cardsolve._cli.truc_options import WhichRound, check_one_score, solved
from cardsolve._core.display import printable
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import DEALER, check_le_truc, checked_seat, usual_rules

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve.truc._study.policy_table import TableRows

Base = Annotated[
    Path | None, Option(help="A saved round to use, in place of --score and the rule options.")
]
Function = Annotated[
    str | None, Option(metavar="FILE.py:NAME", help="A Python function of a truc.View.")
]


def _load_function(place: str) -> Any:
    """The user's function that `FILE.py:NAME` names."""
    path, _, name = place.rpartition(":")
    if not Path(path).is_file():
        raise InputError(f"--function takes FILE.py:NAME, and there is no file in {place!r}")
    sys.path.append(str(Path.cwd()))  # It may import the user's other modules.
    function = _guarded(runpy.run_path, path)(path).get(name)
    if not callable(function):
        raise InputError(f"{path} defines no function named {name!r}")
    return _guarded(function, path)


def _guarded(function: Callable[[Any], Any], path: str) -> Callable[[Any], Any]:
    """Turn a fault in the user's own code into one message, with its line."""

    def call(argument: Any) -> Any:
        try:
            return function(argument)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
            raise InputError(f"{path}{''.join(lines[-1:])}: {error!r}") from error

    return call


def exploit(
    *,
    rules: "truc.Rules",
    seat: Annotated[str, Option(help="The locked player: non-dealer or dealer.")],
    lock: Annotated[
        list[str] | None, Option(help='His habit, such as "never bluffs". May be repeated.')
    ] = None,
    function: Function = None,
    best_response: Annotated[
        bool, Option("--best-response", help="He does not adapt the rest of his play.")
    ] = False,
    exploitability: Annotated[float, Option(help="Stop at this accuracy.")] = 1e-4,
    max_risk: Annotated[
        float | None,
        Option(help="Gain the most that risks no more than this: 0.01 is 1% of a game."),
    ] = None,
    changes: Annotated[int, Option(help="The most changes to put in words. 0 is quicker.")] = 4,
    me: options.Me = None,
    opponent: options.Opponent = None,
    which: WhichRound,
    base: Base = None,
    out: options.SolutionFile = None,
    as_json: options.Json = False,
) -> None:
    """Find the best play against an opponent with known habits."""
    from cardsolve.truc._habits.parser import habit_texts, parse_habit
    from cardsolve.truc._study.policy_function import check_whole_tree

    check_whole_tree(rules, "An exploit")
    locked = checked_seat(seat)
    check_one_score(which.score, me, opponent)
    if me is not None or opponent is not None:
        first, second = (me, opponent) if locked == DEALER else (opponent, me)
        which = which._replace(score=f"{first or 0}-{second or 0}")
    if bool(lock) == bool(function):
        raise InputError("give the opponent's habits with either --lock or --function")
    if lock:
        check_le_truc(rules, "Habits are")
    for text in habit_texts(lock or (), "--lock must be text"):
        parse_habit(text)  # A mistake is reported now, and not after the round is solved.
    habits = _load_function(function) if function else lock
    with progress_bars():
        found = cardsolve.truc.exploit(
            which.solution(rules, base),
            habits or (),
            seat=seat,
            adapts=not best_response,
            exploitability=exploitability,
            max_risk=max_risk,
            changes=changes,
        )
    save_result(found.solution.save, out)
    show(found, as_json, answers.of_exploit)


def grade(
    *,
    rules: "truc.Rules",
    table: Annotated[Path | None, Argument(help="A .csv, .parquet or .json table.")] = None,
    function: Function = None,
    costliest: Annotated[int, Option(help="How many positions to list.")] = 10,
    which: WhichRound,
    base: Base = None,
    as_json: options.Json = False,
) -> None:
    """Find a policy's exact exploitability. What it lacks comes from the round's solution."""
    from cardsolve.truc._rules.notation import round_name
    from cardsolve.truc._study.policy_function import check_whole_tree
    from cardsolve.truc._study.policy_table import TableRows

    check_whole_tree(rules, "A grade")
    if (table is None) == (function is None):
        raise InputError("give the policy as either a table or a --function")
    policy = _load_function(function) if function else TableRows.read(table)
    with progress_bars():
        if table is not None and base is None:
            solution = _solution_for_table(policy, which, rules)
        else:
            solution = which.solution(rules, base)
        found = cardsolve.truc.grade(policy, solution, costliest=costliest)
    if as_json:
        print_json(answers.of_grade(found, solution))
        return
    where, bound = round_name(solution.score), f"{solution.exploitability:.2e}"
    print(found, f"Graded over the solution {where}, whose exploitability is {bound}.", sep="\n\n")


def _solution_for_table(
    rows: "TableRows", which: WhichRound, rules: "truc.Rules"
) -> "truc.Solution":
    """The solution of the round that a table is for. The table says which, where no option does."""
    if rules == usual_rules(rules):
        rules = rows.rules() or rules
    score = which.chosen_score()
    if which.score is None and not which.points:
        score = rows.score(rules, otherwise=score)
    return solved(score, rules)


def sheet(
    *,
    rules: "truc.Rules",
    out: Annotated[Path | None, Option(help="An HTML page to write, for printing.")] = None,
    size: Annotated[
        int | None,
        Option("--rules", help="Give so many rules for the whole round instead: 5, 12 or 25."),
    ] = None,
    habit: Annotated[
        list[str] | None, Option(help="Cost a list of your own rules instead. Repeat it for each.")
    ] = None,
    which: WhichRound,
    base: Base = None,
    as_json: options.Json = False,
) -> None:
    """Show a page for the first trick, or a few rules for the round, and what that costs."""
    from cardsolve._core.filesystem import write_text
    from cardsolve.truc._export.report import sheet_page

    if size is not None and habit:
        raise InputError("give either --rules, for a fitted list, or your own with --habit")
    wanted = habit or size
    if wanted is not None:
        check_le_truc(rules, "Rules of thumb are")
    found: truc.CheatSheet | truc.RulesOfThumb
    with progress_bars():
        solution = which.solution(rules, base)
        if wanted is None:
            found = cardsolve.truc.cheat_sheet(solution)
        else:
            found = cardsolve.truc.rules_of_thumb(solution, wanted)
    if out is not None:
        with which.keeping(solution):
            write_text(out, sheet_page(found))
    if as_json:
        print_json(answers.of_sheet(found))
    else:
        print(found if out is None else f"Wrote {printable(out)}. {found.notes[-1]}")


def report(
    *,
    rules: "truc.Rules",
    out: Annotated[Path, Option(help="The HTML page to write.")],
    which: WhichRound,
    base: Base = None,
    as_json: options.Json = False,
) -> None:
    """Write one self-contained page of charts, with the cheat sheet and an explorer."""
    with progress_bars():
        solution = which.solution(rules, base)
        with which.keeping(solution):
            cardsolve.truc.report(solution, out)
    print_written(out, as_json)
