"""The commands that belong to no one game: `serve`, `solve`, `cache` and `prepare`."""

import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import check_plot, finish_solve, print_json, progress_bars
from cardsolve._core import cache as store, progress
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError, missing_extra

if TYPE_CHECKING:
    from cardsolve import piquet, truc

_WEB_EXTRA = "cachetools", "fastapi", "pydantic", "starlette", "uvicorn"
_GAMES = "truc", "piquet"

# Measured sizes. A round's file is compressed, so its size for each row is an average.
_COMPILED_BYTES = 1_500_000  # For each game.
_TABLEBASE_BYTES = 49_000_000
_ROUND_BYTES, _ROW_BYTES = 10_000, 0.18


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    games: Annotated[
        Path | None,
        Option(help="The folder to keep games in.", show_default="the user's data folder"),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also answer to this host name.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="URL", help="Let pages from this origin call the API.")
    ] = None,
    warm_up: Annotated[
        bool, Option(help="Compile the solvers in the background, before they are needed.")
    ] = True,
) -> None:
    """Start the study table in the browser, and the HTTP API."""
    try:
        from cardsolve._web.server import run
    except ModuleNotFoundError as error:
        if error.name not in _WEB_EXTRA:
            raise
        raise missing_extra(error.name, "web") from error
    run(host, port, browser, games, allow_host or [], allow_origin or [], warm_up)


def solve(
    *,
    name: Annotated[
        str,
        Argument(
            help="A Gambit .efg or .nfg file, a .csv matrix, or an OpenSpiel game such as "
            "leduc_poker or 'goofspiel(num_cards=4)'."
        ),
    ],
    algorithm: Annotated[
        str | None,
        Option(
            help=f"{options.ALGORITHMS}; or lp to be exact.",
            show_default="dcfr, and lp if that fails",
        ),
    ] = None,
    exploitability: Annotated[
        float | None,
        Option(help="Stop at this accuracy.", show_default="1e-4, for payoffs of an ordinary size"),
    ] = None,
    cfr: options.Cfr,
    threads: options.Threads = None,
    max_nodes: options.MaxNodes = None,
    out: options.SolutionFile = None,
    export: Annotated[
        Path | None, Option(help="Write the policy's table: .csv, .parquet or .json.")
    ] = None,
    plot: options.Plot = None,
    checkpoint: options.Checkpoint = None,
    as_json: options.Json = False,
) -> None:
    """Solve a two-player zero-sum game, from a file or from OpenSpiel."""
    check_plot(plot)
    if export is not None:
        from cardsolve._formats.tables import check_table_path

        check_table_path(export)
    with progress_bars():
        solution = cardsolve.solve(
            name,
            algorithm=algorithm,
            exploitability=exploitability,
            checkpoint=checkpoint,
            threads=threads,
            **cfr._asdict(),
            **options.given(max_nodes=max_nodes),
        )
    finish_solve(solution, out, plot, as_json, partial(solution.export, export) if export else None)


def cache(
    clear: Annotated[bool, Option("--clear", help="Remove all that is not in use.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show the cache folder and its size, or clear it."""
    cap = store.cap()
    freed = store.clear() if clear else 0
    sizes = [entry.size for entry in store.entries()]
    others = len(store.other_files())
    if as_json:
        held = {"path": str(store.folder()), "entries": len(sizes), "bytes": sum(sizes)}
        print_json(held | {"cap": cap, "freed": freed, "others": others})
        return
    print(f"Folder  {printable(store.folder())}")
    print(f"Size    {sum(sizes) / 1e6:,.1f} MB in {len(sizes)} entries")
    print(f"Cap     {cap / 1e6:,.0f} MB (set by CARDSOLVE_CACHE_MB)")
    if others:
        print(f"Others  {others}, which cardsolve has not marked as its own and never removes")
    if clear:
        print(f"Freed   {freed / 1e6:,.1f} MB")


def prepare(
    rules: "truc.Rules",
    game: Annotated[str | None, Option(help="truc or piquet.", show_default="both")] = None,
    score: Annotated[
        list[str] | None,
        Option(help="A round of Le Truc to solve. Repeat it for more.", show_default="all"),
    ] = None,
    rounds: Annotated[bool, Option(help="Solve Le Truc's rounds, besides compiling.")] = True,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how much disk it takes.")] = False,
    as_json: options.Json = False,
) -> None:
    """Compile and cache ahead of time, so that no answer has to wait."""
    from cardsolve._core.checks import one_of

    games = _GAMES if game is None else (one_of("game", game, _GAMES),)
    solving = rounds and "truc" in games
    if score and not solving:
        raise InputError(
            "--score names rounds to solve, so it cannot go with --no-rounds or Piquet alone"
        )
    scores = _scores_to_solve(score, rules) if solving else []
    size = _bytes_of_rounds(scores, rules)
    if "piquet" in games:
        size += _TABLEBASE_BYTES
    compiled = _COMPILED_BYTES * len(games)
    folder = printable(store.folder())
    code = f"{compiled / 1e6:.0f} MB of compiled code"
    plan = f"This takes about {size / 1e6:,.0f} MB in {folder}, and {code}."
    print(plan, file=sys.stderr if as_json else sys.stdout, flush=True)
    found = {"path": str(store.folder()), "rounds": len(scores), "estimate": size + compiled}
    if not dry_run:
        _check_room(size)
        with progress_bars():
            if "truc" in games:
                _prepare_truc(scores, rules)
            if "piquet" in games:
                _prepare_piquet()
    held = sum(entry.size for entry in store.entries())
    if as_json:
        print_json(found | {"bytes": held})
    elif not dry_run:
        print(f"Ready. The cache holds {held / 1e6:,.0f} MB.")


def _scores_to_solve(texts: list[str] | None, rules: "truc.Rules") -> list[tuple[int, int]]:
    """The scores asked for, or else all, sorted so that those which share a tree are adjacent."""
    from cardsolve.truc._rules.notation import read_score
    from cardsolve.truc._rules.rules import checked_score

    span = range(rules.target)
    every = [(first, second) for first in span for second in span]
    asked = {checked_score(read_score(text), rules) for text in texts} if texts else every
    return sorted(asked, key=lambda score: (min(score), score))


def _bytes_of_rounds(scores: list[tuple[int, int]], rules: "truc.Rules") -> int:
    from cardsolve.truc._tree.graph import index_of

    rows = sum(sum(index_of(rules, score).sizes) for score in scores)
    return round(_ROUND_BYTES * len(scores) + _ROW_BYTES * rows)


def _check_room(size: int) -> None:
    folder = store.folder()
    if size > store.cap():
        raise InputError(
            f"the cache keeps at most {store.cap() / 1e6:,.0f} MB, and this needs "
            f"{size / 1e6:,.0f}; raise CARDSOLVE_CACHE_MB, or give --score or --no-rounds"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise FileError(f"cannot write to the cache, {folder}: {error.strerror}") from error
    free = shutil.disk_usage(folder).free
    if size > free + sum(entry.size for entry in store.entries()):
        raise FileError(f"{folder} has {free / 1e6:,.0f} MB free, and this needs {size / 1e6:,.0f}")


def _prepare_truc(scores: list[tuple[int, int]], rules: "truc.Rules") -> None:
    from cardsolve.truc._game.advisers import adviser_at

    # The smallest of games takes the same kernels as any other.
    toy = cardsolve.truc.solve_points(rules=cardsolve.truc.Rules(2, 4))
    toy.advise("7 7 8", "raise", against="any")
    cardsolve.truc.betting(toy)
    for done, score in enumerate(scores):
        progress.report("Solving each round", done / len(scores), f"{done} of {len(scores)}")
        adviser_at(rules, score).stored.weights()
    progress.report("Solving each round", 1.0, "done")


def _advise_all_through(deal: "piquet.Deal") -> None:
    from cardsolve.piquet._advice.settings import METHODS

    while not deal.over:
        for method in METHODS if deal.phase == "play" else METHODS[:1]:
            advice = cardsolve.piquet.advise(deal.view(), effort=0.05, method=method)
        deal = deal.after(advice.best)


def _prepare_piquet() -> None:
    """Ask for advice in every form that has kernels of its own."""
    piquet, several, rng = cardsolve.piquet, cardsolve.piquet.several, random.Random(0)
    no_small_cards = piquet.Rules(target=150, small_cards_count=False)
    _advise_all_through(piquet.Deal.shuffled(rng))
    _advise_all_through(piquet.Deal.shuffled(rng, standing=(90, 90, 1)))
    _advise_all_through(piquet.Deal.shuffled(rng, rules=no_small_cards))
    for form in "normand", "voleur":
        several.advise(several.Deal.shuffled(form, rng).view(), effort=0.01)
