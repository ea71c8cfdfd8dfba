"""`cardsolve truc`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import (
    print_advice,
    print_json,
    print_paragraph,
    print_solution,
    print_table,
    print_written,
    printable,
    progress_bars,
)
from cardsolve._cli.startup import without_blas
from cardsolve._cli.truc.rounds import Points, ScoreText, chosen_score, solved_round, with_rules
from cardsolve._core.checks import amount
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import truc


@with_rules
def advise(
    rules: "truc.Rules",
    hand: Annotated[str, Option(help='Your cards as dealt, or those you still hold: "7 A 9".')],
    history: Annotated[str, Option(help='What both players have done: "K raise accept".')] = "",
    me: Annotated[int, Option(help="Your points.")] = 0,
    opponent: Annotated[int, Option(help="Your opponent's points.")] = 0,
    why: Annotated[bool, Option("--why", help="Also show what you can infer.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show how often to take each action, and your chance of the game after it."""
    with progress_bars(), without_blas():
        advice = cardsolve.truc.advise(hand, history, me=me, opponent=opponent, rules=rules)
        explanation = None
        if why:
            score = (me, opponent) if advice.seat == "non-dealer" else (opponent, me)
            solution = cardsolve.truc.solution_at(score, rules=rules)
            explanation = cardsolve.truc.explain(solution, hand, history)
    if as_json:
        fields = "best unit on_path reach exploitability seat description note"
        result = {name: getattr(advice, name) for name in fields.split()}
        result["actions"] = [
            {"action": action, "probability": chance, "value": advice.values[action]}
            for action, chance in advice.probabilities.items()
        ]
        print_json(result | ({"why": vars(explanation)} if explanation else {}))
        return
    print_paragraph(advice.description)
    print()
    print_advice(advice)
    print(f"\nThis round's policy is exploitable by {advice.exploitability:.4%} of a game.")
    if advice.note:
        print_paragraph(advice.note)
    if explanation:
        _print_why(explanation)


def _print_why(why: "truc.Explanation") -> None:
    print(f"\nYou take this round {why.round_chance:.1%} of the time.")
    bet = {"value": ", so a bet is for value", "bluff": ", so a bet is a bluff", None: ""}[why.bet]
    print(f"Face up, your hand beats {why.strength:.1%} of all possible hands{bet}.\n")
    likeliest = list(why.opponent.items())[:10]
    rows = ([hand or "nothing", f"{chance:.1%}"] for hand, chance in likeliest)
    print_table(["Opponent holds", "Chance"], rows)


@with_rules
def solve(
    rules: "truc.Rules",
    score: ScoreText = None,
    points: Points = False,
    every: Annotated[bool, Option("--all", help="Solve every score. Resumes if stopped.")] = False,
    exploitability: Annotated[
        float | None, Option(help="Stop at this accuracy.", show_default="1e-4; 1e-3 for points")
    ] = None,
    algorithm: Annotated[
        str | None, Option(help="dcfr, cfr+, pcfr+ or cfr.", show_default="dcfr")
    ] = None,
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    threads: options.Threads = None,
    out: options.SolutionFile = None,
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
        exploitability=exploitability,
        algorithm=algorithm,
        iterations=iterations,
        seconds=seconds,
        checkpoint=checkpoint,
    )
    if every:
        if extra := settings | options.given(score=score, points=points or None):
            raise InputError(f"--{next(iter(extra))} is for one round, and cannot go with --all")
        with progress_bars(), options.executor_for(scheduler) as executor:
            if out is None or values is not None:
                odds = cardsolve.truc.solve_all(
                    rules=rules, threads=threads, executor=executor, values=values
                )
            whole = out and cardsolve.truc.write_policy(
                out, rules=rules, threads=threads, executor=executor
            )
        if out and whole:
            _print_policy(whole, out, as_json)
        else:
            _print_whole_game(odds, as_json)
        return

    if extra := options.given(values=values, scheduler=scheduler):
        raise InputError(f"--{next(iter(extra))} goes with --all, not with one round")
    at = chosen_score(score, points)
    with progress_bars():
        if at is None:
            solution = cardsolve.truc.solve_points(rules=rules, threads=threads, **settings)
        else:
            solution = cardsolve.truc.solve(at, rules=rules, threads=threads, **settings)
    if out is not None:
        solution.save(out)
    print_solution(solution, "the non-dealer", as_json)


@with_rules
def table(
    rules: "truc.Rules",
    out: Annotated[Path, Option(help="The file to write: .csv, .parquet or .json.")],
    score: ScoreText = None,
    points: Points = False,
    min_reach: Annotated[
        float | None, Option(help="Leave out positions rarer than this.", show_default="1e-5")
    ] = None,
    every: Annotated[bool, Option("--all", help="Keep every possible position.")] = False,
    as_json: options.Json = False,
) -> None:
    """Export a round's policy, with one row for each position and action."""
    from cardsolve._formats.export import check_table_path
    from cardsolve.truc._solution.solution import MIN_REACH

    if every and min_reach is not None:
        raise InputError("--all keeps every position, so it cannot go with --min-reach")
    least = (
        0.0 if every else MIN_REACH if min_reach is None else amount("--min-reach", min_reach, 1)
    )
    check_table_path(out)
    with progress_bars():
        solution = solved_round(score, points, rules)
        rows = solution.export(out, least)
    if as_json:
        about = {"unit": solution.unit, "exploitability": solution.exploitability}
        print_json({"path": str(out), "rows": rows, "min_reach": least} | about)
        return
    kept = f"positions with a reach of {least:g} or more" if least else "every position"
    print(f"Wrote {rows:,} rows to {printable(out)}: {kept}.")
    print(f"Unit of value: {solution.unit}. Exploitability: {solution.exploitability:.2e}.")


@with_rules
def odds(
    rules: "truc.Rules",
    as_json: options.Json = False,
) -> None:
    """Show the chance of winning from every score, and of the rubber."""
    with progress_bars():
        found = cardsolve.truc.odds(rules=rules)
    if not as_json:
        print("The non-dealer's win chance in %, by his points (down) and the dealer's (across)\n")
        span = range(rules.target)
        print_table(
            ["", *map(str, span)],
            ([str(a), *(f"{100 * found.scores[a, b].value:.2f}" for b in span)] for a in span),
            gap=1,
        )
        error = max(max(c.upper - c.value, c.value - c.lower) for c in found.scores.values())
        print(f"\nEach is within {100 * error:.4f} of its exact value.")
    _print_whole_game(found, as_json)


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


def _print_whole_game(found: "truc.Odds", as_json: bool) -> None:
    if as_json:
        result: dict[str, Any] = found.scores[0, 0]._asdict()
        scores = {f"{a}-{b}": chance._asdict() for (a, b), chance in found.scores.items()}
        result |= {"exploitability": found.exploitability, "unit": "win chance"}
        print_json(result | {"rubber": found.rubber._asdict(), "scores": scores})
        return
    for name, (value, lower, upper) in ("game", found.scores[0, 0]), ("rubber", found.rubber):
        print(f"The first non-dealer wins the {name} {value:.3%} ({lower:.3%} to {upper:.3%}).")
    print(f"The whole game's policy is exploitable by {found.exploitability:.4%} of a game.")
