"""`cardsolve truc`."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import cardsolve
from cardsolve._answers import truc as answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, print_written, progress_bars
from cardsolve._cli.results import check_plot, finish_solve
from cardsolve._cli.startup import without_blas
from cardsolve._cli.truc.rounds import (
    Points,
    Resolve,
    ScoreText,
    check_one_score,
    chosen_score,
    keeping_if_for_points,
    solved_round,
    with_rules,
)
from cardsolve._core.checks import amount
from cardsolve._core.display import printable
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import truc


@with_rules
def advise(
    rules: "truc.Rules",
    hand: Annotated[str, Option(help='Your cards as dealt, or those you still hold: "7 A 9".')],
    history: Annotated[str, Option(help='What both players have done: "K raise accept".')] = "",
    me: options.Me = None,
    opponent: options.Opponent = None,
    score: ScoreText = None,
    why: Annotated[bool, Option("--why", help="Also show what you can infer.")] = False,
    against: Annotated[
        str | None,
        Option(
            metavar="HANDS",
            help='Suppose that he plays so with "any" hand, or with "7 7 8: 1, 9 9 T: 2".',
        ),
    ] = None,
    resolve: Resolve = True,
    base: Annotated[
        Path | None,
        Option(help="A saved round to answer from, such as the --out of an exploit."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show how often to take each action, and your chance of the game after it."""
    if against is not None and not resolve:
        raise InputError(
            "--against solves the rest of the round, so it cannot go with --no-resolve"
        )
    check_one_score(score, me, opponent)
    asked: dict[str, Any] = {"resolve": resolve, "against": against}
    with progress_bars(), without_blas():
        if base is None:
            if score is not None:
                me, opponent = _points_of_the_seat_to_act(score, history, rules)
            asked |= {"me": me or 0, "opponent": opponent or 0, "rules": rules}
            advice = cardsolve.truc.advise(hand, history, **asked)
            explanation = why and cardsolve.truc.explain(hand, history, **asked)
        else:
            score = f"{me}-{opponent}" if me or opponent else score
            saved = solved_round(score, False, rules, base)
            advice = saved.advise(hand, history, **asked)
            explanation = why and cardsolve.truc.explain(saved, hand, history, **asked)
    if as_json:
        print_json(answers.of_advice(advice, explanation or None))
        return
    reasons = explanation._reasons() if explanation else []  # The advice has the note.
    print(advice, *(block.as_text() for block in reasons), sep="\n\n")


def _points_of_the_seat_to_act(text: str, history: str, rules: "truc.Rules") -> tuple[int, int]:
    """His own and his opponent's, from a score that has the non-dealer's first."""
    from cardsolve.truc._rules.notation import read_score
    from cardsolve.truc._rules.position import read_history
    from cardsolve.truc._rules.rules import checked_score

    score = checked_score(read_score(text), rules)
    seat = read_history(history, rules, score).situation.seat
    return score[seat], score[1 - seat]


@with_rules
def solve(
    rules: "truc.Rules",
    score: ScoreText = None,
    points: Points = False,
    every: Annotated[bool, Option("--all", help="Solve every score. Resumes if stopped.")] = False,
    exploitability: Annotated[
        float | None,
        Option(
            help="Stop at this accuracy. With --all, it is the whole game's.",
            show_default="5e-5; 1e-3 for points; about 5e-4 with --all",
        ),
    ] = None,
    algorithm: Annotated[
        str | None, Option(help=f"{options.ALGORITHMS}.", show_default="dcfr")
    ] = None,
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    alpha: options.Alpha = None,
    beta: options.Beta = None,
    gamma: options.Gamma = None,
    threads: options.Threads = None,
    out: options.SolutionFile = None,
    plot: options.Plot = None,
    checkpoint: options.Checkpoint = None,
    values: Annotated[
        Path | None, Option(help="With --all, write the values and bounds to this JSON file.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="With --all, solve on this Dask cluster.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Solve the round at a score, a round for points, or the whole game."""
    settings = options.given(
        algorithm=algorithm,
        iterations=iterations,
        seconds=seconds,
        alpha=alpha,
        beta=beta,
        gamma=gamma,
        checkpoint=checkpoint,
    )
    if every:
        if extra := settings | options.given(score=score, points=points or None, plot=plot):
            raise InputError(f"--{next(iter(extra))} is for one round, and cannot go with --all")
        if out is not None and exploitability is not None:
            raise InputError(
                "--out stores the policy in 8 bits, which is too coarse to choose an "
                "--exploitability; use --values to keep the result"
            )
        started = time.perf_counter()
        with progress_bars(), options.executor_for(scheduler) as executor:
            if out is None or values is not None:
                odds = cardsolve.truc.solve_all(
                    rules=rules,
                    threads=threads,
                    executor=executor,
                    values=values,
                    exploitability=exploitability,
                )
            whole = out and cardsolve.truc.write_policy(
                out, rules=rules, threads=threads, executor=executor
            )
        if out and whole:
            _print_policy(whole, out, as_json)
        elif as_json:
            print_json(answers.of_odds(odds))
        else:
            print(odds._summary().as_text())
            print(f"This run took {time.perf_counter() - started:,.0f} s.")
        return

    if extra := options.given(values=values, scheduler=scheduler):
        raise InputError(f"--{next(iter(extra))} goes with --all, not with one round")
    at = chosen_score(score, points)
    check_plot(plot)
    settings |= options.given(exploitability=exploitability)
    with progress_bars():
        if at is None:
            solution = cardsolve.truc.solve_points(rules=rules, threads=threads, **settings)
        else:
            solution = cardsolve.truc.solve(at, rules=rules, threads=threads, **settings)
    finish_solve(solution, out, plot, as_json)


@with_rules
def table(
    rules: "truc.Rules",
    out: Annotated[Path, Option(help="The file to write: .csv, .parquet or .json.")],
    score: ScoreText = None,
    points: Points = False,
    min_reach: Annotated[
        float | None,
        Option(help="Leave out positions rarer than this.", show_default="keep 99% of each trick"),
    ] = None,
    every: Annotated[bool, Option("--all", help="Keep every possible position.")] = False,
    as_json: options.Json = False,
) -> None:
    """Export a round's policy, with one row for each position and action."""
    from cardsolve._formats.export import check_table_path

    if min_reach is not None:
        if every:
            raise InputError("--all keeps every position, so it cannot go with --min-reach")
        amount("--min-reach", min_reach, 1)
    check_table_path(out)
    with progress_bars():
        solution = solved_round(score, points, rules)
        kept = solution._selection(0.0 if every else min_reach)
        with keeping_if_for_points(solution, points):
            rows = solution._export(out, kept)
        exploitability = solution._advised.exploitability()
    if as_json:
        about = {"unit": solution.unit, "exploitability": exploitability}
        print_json({"path": str(out), "rows": rows} | kept._asdict() | about)
        return
    which = f"positions with a reach of {kept.min_reach:g} or more"
    if kept.whole_first_trick:
        which = f"the whole first trick, and later {which}"
    print(
        f"Wrote {rows:,} rows to {printable(out)}: {which if kept.min_reach else 'every position'}."
    )
    print(
        f"In every trick it holds at least {_rounded_down(kept.share_of_play)} of the play and "
        f"{_rounded_down(kept.share_of_bets)} of the bets."
    )
    print(f"Unit of value: {solution.unit}. Exploitability: {exploitability:.2e}.")


def _rounded_down(share: float) -> str:
    return f"{math.floor(1000 * share) / 1000:.1%}"


@with_rules
def odds(
    rules: "truc.Rules",
    as_json: options.Json = False,
) -> None:
    """Show the chance of winning from every score, and of the rubber."""
    with progress_bars():
        found = cardsolve.truc.odds(rules=rules)
    if as_json:
        print_json(answers.of_odds(found))
    else:
        print(found)


@with_rules
def efg(
    rules: "truc.Rules",
    out: Annotated[Path, Option(help="The .efg file to write.")],
    score: ScoreText = None,
    points: Points = False,
    redeal: Annotated[bool, Option("--redeal", help="Include the redeal.")] = False,
    max_nodes: options.MaxNodes = None,
    as_json: options.Json = False,
) -> None:
    """Write a round with a small pack as a game for Gambit."""
    with progress_bars():
        game = cardsolve.truc.as_game(chosen_score(score, points), rules=rules, redeal=redeal)
        cardsolve.write_efg(game, out, **options.given(max_nodes=max_nodes))
    print_written(out, as_json)


def _print_policy(whole: "truc.GamePolicy", path: Path, as_json: bool) -> None:
    size = path.stat().st_size
    if as_json:
        figures = {name: getattr(whole, name) for name in ("lower", "upper", "exploitability")}
        print_json(figures | {"unit": "win chance", "path": str(path), "bytes": size})
        return
    print(f"Wrote the whole game's policy to {printable(path)}: {size / 1e6:.1f} MB.")
    print(f"As stored, it is exploitable by {whole.exploitability:.4%} of a game.")
