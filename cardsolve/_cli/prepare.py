"""`cardsolve prepare`."""

import random
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.truc.rounds import with_rules
from cardsolve._core import cache, progress
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError

if TYPE_CHECKING:
    from cardsolve import piquet, truc

_GAMES = "truc", "piquet"
# Measured sizes, in bytes. A round's file is compressed, so its size for each row is an average.
_COMPILED, _TABLEBASE, _ROUND, _ROW = 1.5e6, 49e6, 1e4, 0.18


def _scores(texts: list[str] | None, rules: "truc.Rules") -> list[tuple[int, int]]:
    """The rounds asked for, or else all. Those with one tree come together."""
    from cardsolve.truc._rules.notation import read_score
    from cardsolve.truc._rules.rules import checked_score

    span = range(rules.target)
    every = [(first, second) for first in span for second in span]
    asked = {checked_score(read_score(text), rules) for text in texts} if texts else every
    return sorted(asked, key=lambda score: (min(score), score))


def _cache_bytes(scores: list[tuple[int, int]], rules: "truc.Rules", with_piquet: bool) -> int:
    from cardsolve.truc._tree.row_index import index_of

    rounds = sum(_ROUND + _ROW * sum(index_of(rules, score).sizes) for score in scores)
    return round(rounds + _TABLEBASE * with_piquet)


def _check_room(size: int) -> None:
    import shutil
    import tempfile

    folder = cache.folder()
    if size > cache.cap():
        raise InputError(
            f"the cache keeps at most {cache.cap() / 1e6:,.0f} MB, and this needs "
            f"{size / 1e6:,.0f}; raise CARDSOLVE_CACHE_MB, or give --score or --no-rounds"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise FileError(f"cannot write to the cache, {folder}: {error.strerror}") from error
    free = shutil.disk_usage(folder).free
    if size > free + sum(entry.size for entry in cache.entries()):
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


@with_rules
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
    scores = _scores(score, rules) if solving else []
    size, compiled = _cache_bytes(scores, rules, "piquet" in games), round(_COMPILED * len(games))
    folder = printable(cache.folder())
    code = f"{compiled / 1e6:.0f} MB of compiled code"
    plan = f"This takes about {size / 1e6:,.0f} MB in {folder}, and {code}."
    print(plan, file=sys.stderr if as_json else sys.stdout, flush=True)
    found = {"path": str(cache.folder()), "rounds": len(scores), "estimate": size + compiled}
    if not dry_run:
        _check_room(size)
        with progress_bars():
            if "truc" in games:
                _prepare_truc(scores, rules)
            if "piquet" in games:
                _prepare_piquet()
    held = sum(entry.size for entry in cache.entries())
    if as_json:
        print_json(found | {"bytes": held})
    elif not dry_run:
        print(f"Ready. The cache holds {held / 1e6:,.0f} MB.")
