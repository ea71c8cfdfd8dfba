"""The commands of Le Truc's family for advice, solving, and exporting what is solved."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import cardsolve
from cardsolve._answers import fields_of, truc as answers
from cardsolve._cli import options
from cardsolve._cli.output import (
    check_plot,
    finish_solve,
    keeping,
    print_json,
    print_written,
    progress_bars,
    show,
    working,
)
from cardsolve._cli.truc_options import (
    Points,
    Resolve,
    ScoreText,
    WhichRound,
    check_one_score,
    chosen_scores,
    if_given,
    solved,
)
from cardsolve._core.checks import amount
from cardsolve._core.display import printable
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import check_le_truc, checked_score, round_rules

if TYPE_CHECKING:
    from cardsolve import truc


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
    with working():
        if base is None:
            view = _view_of(hand, history, rules, score, me or 0, opponent or 0)
            advice = cardsolve.truc.advise(view, **asked)
            explanation = cardsolve.truc.explain(view, **asked) if why else None
        else:
            if me or opponent:
                score = f"{me}-{opponent}"  # Which is refused, since the file has its own.
            saved = WhichRound(score).solution(rules, base)
            advice = saved.advise(hand, history, **asked)
            explanation = saved.explain(hand, history, **asked) if why else None
    if as_json:
        print_json(answers.of_advice(advice, explanation))
        return
    reasons = explanation._reasons() if explanation else []  # The advice has the note.
    print(advice, *(block.as_text() for block in reasons), sep="\n\n")


def _view_of(
    hand: str, history: str, rules: "truc.Rules", text: str | None, me: int, opponent: int
) -> "truc.View":
    """That of the player to act. Any `text` of a score has the non-dealer's points first."""
    from cardsolve.truc._rules.notation import read_position, read_score

    if text is None:
        return cardsolve.truc.View.of(hand, history, me=me, opponent=opponent, rules=rules)
    rules = round_rules(rules)
    score = checked_score(read_score(text), rules)
    held, done, situation, _ = read_position(hand, history, rules, score)
    return cardsolve.truc.View(rules, score, situation.seat, held, done, situation.actions(held))


def solve(
    *,
    rules: "truc.Rules",
    which: WhichRound,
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
    cfr: options.Cfr,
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
    settings = options.given(algorithm=algorithm, **cfr._asdict(), checkpoint=checkpoint)
    if every:
        round_flags = options.given(
            score=which.score, points=which.points or None, plot=plot, vira=rules.vira
        )
        if extra := settings | round_flags:
            raise InputError(f"--{next(iter(extra))} is for one round, and cannot go with --all")
        _solve_whole_game(rules, exploitability, threads, scheduler, out, values, as_json)
        return
    if extra := options.given(values=values, scheduler=scheduler):
        raise InputError(f"--{next(iter(extra))} goes with --all, not with one round")
    score = which.chosen_score()
    check_plot(plot)
    settings |= options.given(exploitability=exploitability, threads=threads)
    with progress_bars():
        if score is None:
            solution = cardsolve.truc.solve_points(rules=rules, **settings)
        else:
            solution = cardsolve.truc.solve(score, rules=rules, **settings)
    finish_solve(solution, out, plot, as_json)


def _solve_whole_game(
    rules: "truc.Rules",
    exploitability: float | None,
    threads: int | None,
    scheduler: str | None,
    out: Path | None,
    values: Path | None,
    as_json: bool,
) -> None:
    """Find the value of every score, or write the policy for them all to `out`, or do both."""
    if out is not None:
        check_le_truc(rules, "A whole game's policy is")
    if out is not None and exploitability is not None:
        raise InputError(
            "--out stores the policy in 8 bits, which is too coarse to choose an "
            "--exploitability; use --values to keep the result"
        )
    started = time.perf_counter()
    with progress_bars(), options.executor_for(scheduler) as executor:
        how: dict[str, Any] = {"rules": rules, "threads": threads, "executor": executor}
        if out is None or values is not None:
            odds = cardsolve.truc.solve_all(values=values, exploitability=exploitability, **how)
        if out is not None:
            policy = cardsolve.truc.write_policy(out, **how)
    if out is not None:
        _print_policy(policy, out, out.stat().st_size, as_json)
    elif as_json:
        print_json(answers.of_odds(odds))
    else:
        print(odds._summary().as_text())
        print(f"This run took {time.perf_counter() - started:,.0f} s.")


def bundle(
    *,
    rules: "truc.Rules",
    # Not named `out`, which `guards.py` would check as a file.
    folder: Annotated[Path, Option("--out", help="The folder to write. Other files there stay.")],
    policy: Annotated[
        Path | None,
        Option(help="Copy this policy, from truc solve --all --out, and solve nothing."),
    ] = None,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Write the whole game's policy for an app, with a reader in JavaScript. Resumes if stopped."""
    from cardsolve.truc._game.bundle import file_names

    check_le_truc(rules, "The bundle is")
    given = None if policy is None else cardsolve.truc.GamePolicy(policy)
    with progress_bars(), options.executor_for(scheduler) as executor:
        written = cardsolve.truc.write_bundle(
            folder, rules=if_given(rules), policy=given, threads=threads, executor=executor
        )
    size = sum((folder / name).stat().st_size for name in file_names(written.rules))
    _print_policy(written, folder, size, as_json)


def _print_policy(policy: "truc.GamePolicy", path: Path, size: int, as_json: bool) -> None:
    if as_json:
        figures = {name: getattr(policy, name) for name in ("lower", "upper", "exploitability")}
        print_json(figures | {"unit": "win chance", "path": str(path), "bytes": size})
        return
    print(f"Wrote the whole game's policy to {printable(path)}: {size / 1e6:.1f} MB.")
    print(f"As stored, it is exploitable by {policy.exploitability:.4%} of a game.")


def table(
    *,
    rules: "truc.Rules",
    out: options.TableFile,
    scores: Annotated[
        list[str] | None,
        Option(
            "--score",
            help='The score, the non-dealer\'s first. Repeat it for several, or give "all".',
            show_default="0-0",
        ),
    ] = None,
    points: Points = False,
    min_reach: Annotated[
        float | None,
        Option(help="Leave out positions rarer than this.", show_default="keep 99% of each trick"),
    ] = None,
    every: Annotated[bool, Option("--all", help="Keep every possible position.")] = False,
    as_json: options.Json = False,
) -> None:
    """Export the policy at some scores, with a row for each position and action. Resumes."""
    from cardsolve._formats.tables import check_table_path
    from cardsolve.truc._game.game_table import write_round, write_rounds
    from cardsolve.truc._tree.payoffs import POINTS, WIN_CHANCE

    if min_reach is not None:
        if every:
            raise InputError("--all keeps every position, so it cannot go with --min-reach")
        amount("--min-reach", min_reach, 1)
    min_reach = 0.0 if every else min_reach
    chosen = chosen_scores(scores, points, rules)
    check_table_path(out)
    with progress_bars():
        if chosen is None:
            solution = solved(None, rules)
            with keeping(solution.save):  # Unlike a round at a score, it is not in the cache.
                rows, kept, exploitability = write_round(out, solution, min_reach)
        else:
            rows, kept, exploitability = write_rounds(out, rules, chosen, min_reach)
    unit = POINTS if points else WIN_CHANCE
    if as_json:
        about = {"unit": unit, "exploitability": exploitability}
        print_json({"path": str(out), "rows": rows} | fields_of(kept) | about)
        return
    positions = f"positions with a reach of {kept.min_reach:g} or more"
    if not kept.min_reach:
        positions = "every position"
    elif kept.whole_first_trick:
        positions = f"the whole first trick, and later {positions}"
    print(f"Wrote {rows:,} rows to {printable(out)}: {positions}.")
    print(
        f"In every trick it holds at least {_rounded_down(kept.share_of_play)} of the play and "
        f"{_rounded_down(kept.share_of_bets)} of the bets."
    )
    print(f"Unit of value: {unit}. Exploitability: {exploitability:.2e}.")
    if chosen and len(chosen) > 1:
        print(f"Each of those figures is the worst among its {len(chosen)} scores.")


def _rounded_down(share: float) -> str:
    return f"{math.floor(1000 * share) / 1000:.1%}"


def odds(game: "truc.Rules", as_json: options.Json = False) -> None:
    """Show the chance of winning from every score, and of the rubber."""
    with progress_bars():
        found = cardsolve.truc.odds(rules=game)
    show(found, as_json, answers.of_odds)


def efg(
    *,
    rules: "truc.Rules",
    out: Annotated[Path, Option(help="The .efg file to write.")],
    which: WhichRound,
    redeal: Annotated[bool, Option("--redeal", help="Include the redeal.")] = False,
    max_nodes: options.MaxNodes = None,
    as_json: options.Json = False,
) -> None:
    """Write a round with a small pack as a game for Gambit."""
    with progress_bars():
        game = cardsolve.truc.as_game(which.chosen_score(), rules=rules, redeal=redeal)
        cardsolve.write_efg(game, out, **options.given(max_nodes=max_nodes))
    print_written(out, as_json)
