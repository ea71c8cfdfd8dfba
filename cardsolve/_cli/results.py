"""Write the files that a solve was asked for, and keep its result if that fails."""

import logging
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import cardsolve
from cardsolve._cli.output import print_json
from cardsolve._core import cache
from cardsolve._core.errors import CardsolveError, FileError

if TYPE_CHECKING:
    from cardsolve._engine.solution import Solution

Save = Callable[[Path], None]

_log = logging.getLogger("cardsolve")


def check_plot(path: Path | None) -> None:
    """Refuse, before a solve, a plot that could not be made after it."""
    if path is not None:
        from cardsolve._plots import check_plot_path

        check_plot_path(path)


def _rescued(save: Save) -> Path | None:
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


@contextmanager
def keeping(save: Save, out: Path | None = None) -> Iterator[None]:
    """Save a result to any `out`, and keep it while the `with` block writes other files from it.

    After any failure, or Ctrl-C, the user is told of a file that holds the result.
    """
    saved = None
    try:
        if out is not None:
            save(out)
            saved = out
        yield
    except BaseException as error:
        kept = "The result could not be kept elsewhere"
        if saved := saved or _rescued(save):
            kept = f"The result is kept in {saved}, which cardsolve.load reads"
        if not isinstance(error, Exception):
            _log.warning("%s.", kept)
            raise
        cause = error if isinstance(error, CardsolveError) else f"writing failed with {error!r}"
        raise FileError(f"{cause}. {kept}") from error


def save_result(save: Save, out: Path | None) -> None:
    """Save a result to any `out`, or elsewhere if that fails."""
    if out is not None:
        with keeping(save):
            save(out)


def finish_solve(
    solution: "Solution",
    out: Path | None,
    plot: Path | None,
    as_json: bool,
    export: Callable[[], object] | None = None,
) -> None:
    """Write the files asked for, and print the value, the bounds and how they were reached."""
    try:
        with keeping(solution.save, out):
            if export is not None:
                export()
            if plot is not None:
                cardsolve.plot_convergence(solution, plot)
    finally:
        if not as_json:  # With --json, an error is the one object.
            print(solution)
    if as_json:
        fields = "value lower upper exploitability unit iterations seconds algorithm converged"
        print_json({name: getattr(solution, name) for name in fields.split()})
