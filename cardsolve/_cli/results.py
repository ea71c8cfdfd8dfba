"""Write the files that a solve was asked for, and keep its result if that fails."""

import logging
import tempfile
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cardsolve
from cardsolve._cli.output import print_json
from cardsolve._core import cache
from cardsolve._core.errors import CardsolveError, FileError

if TYPE_CHECKING:
    from cardsolve._engine.solution import Solution

Write = Callable[[Path], Any]

_log = logging.getLogger("cardsolve")


def check_plot(path: Path | None) -> None:
    """Refuse, before a solve, a plot that could not be made after it."""
    if path is not None:
        from cardsolve._plots import check_plot_path

        check_plot_path(path)


def _rescued(save: Write) -> Path | None:
    """Save a result in the cache, or else in the temporary folder."""
    name = f"result-{uuid.uuid4().hex[:8]}.zip"
    cache.keep(path := cache.folder() / name, save)
    with suppress(OSError):
        if path.exists():
            return path
    with suppress(OSError, FileError):
        save(path := Path(tempfile.mkdtemp(prefix="cardsolve-"), name))
        return path
    return None


def write_result(
    save: Write, out: Path | None, others: Sequence[tuple[Write, Path | None]] = ()
) -> None:
    """Save a result to `out`, and then write its other files. A path of None is passed over.

    After any failure, or Ctrl-C, the user is told of a file that holds the result.
    """
    saved = None
    for write, path in (save, out), *others:
        if path is None:
            continue
        try:
            write(path)
        except BaseException as error:
            kept = "The result could not be kept elsewhere"
            if saved := saved or _rescued(save):
                kept = f"The result is kept in {saved}, which cardsolve.load reads"
            if not isinstance(error, Exception):
                _log.warning("%s.", kept)
                raise
            cause = (
                error if isinstance(error, CardsolveError) else f"cannot write {path}: {error!r}"
            )
            raise FileError(f"{cause}. {kept}") from error
        saved = out


def finish_solve(
    solution: "Solution",
    out: Path | None,
    plot: Path | None,
    as_json: bool,
    *others: tuple[Write, Path | None],
) -> None:
    """Write the files asked for, and print the value, the bounds and how they were reached."""
    if plot is not None:
        others += ((partial(cardsolve.plot_convergence, solution), plot),)
    try:
        write_result(solution.save, out, others)
    finally:
        if not as_json:  # With --json, an error is the one object.
            print(solution)
    if as_json:
        fields = "value lower upper exploitability unit iterations seconds algorithm converged"
        print_json({name: getattr(solution, name) for name in fields.split()})
