"""What a command prints and saves.

Results go to standard output, and notices and progress go to standard error. A result that took a
long solve is not lost if one of its files cannot be written.
"""

import logging
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import cardsolve
from cardsolve._answers import fields_of, of_solution, to_json
from cardsolve._cli.startup import without_blas
from cardsolve._core import cache, progress
from cardsolve._core.display import printable
from cardsolve._core.errors import CardsolveError, FileError

if TYPE_CHECKING:
    from rich.progress import Progress

Result = TypeVar("Result")
Save = Callable[[Path], None]

_log = logging.getLogger("cardsolve")


# Results


def print_json(answer: object) -> None:
    """Print one object."""
    print(to_json(answer))


def show(result: Result, as_json: bool, answer_of: Callable[[Result], object] = fields_of) -> None:
    """Print one of the library's results, as text or as the JSON object that `answer_of` makes."""
    print(to_json(answer_of(result)) if as_json else result)


def print_written(path: Path, as_json: bool) -> None:
    """Say that a file is ready."""
    print(to_json({"path": str(path)}) if as_json else f"Wrote {printable(path)}.")


# Notices and progress

_SECONDS_BETWEEN_LINES = 5
_SECONDS_BEFORE_A_BAR = 1  # In a wait that reports nothing, as for another process.
_BETWEEN_JOBS = progress.Update("Working", 0.0, "")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar swaps the stream, to print above itself.
        with suppress(OSError):  # The terminal has been closed.
            print(printable(record.getMessage()), file=sys.stderr)


@contextmanager
def notices() -> Iterator[None]:
    """Show what the library logs."""
    handler, level = _Notices(), _log.level
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    try:
        yield
    finally:
        _log.removeHandler(handler)
        _log.setLevel(level)


class _ProgressDisplay:
    """One bar for a whole wait on a terminal, and elsewhere a line every few seconds.

    Both follow the outermost job. A terminal that has been closed stops no work.
    """

    def __init__(self) -> None:
        self._jobs: dict[str, progress.Update] = {}  # Those under way, the outermost first.
        self._bar: Progress | None = None
        self._next_line = 0.0
        self._lock = threading.Lock()  # Any thread may report that it is compiling.
        self._closed = False
        self._timer = threading.Timer(_SECONDS_BEFORE_A_BAR, self._appear)
        # A bar swaps the stream for one that, in some versions of Rich, is no terminal.
        self._on_a_terminal = sys.stderr.isatty()
        if self._on_a_terminal:
            self._timer.start()

    def show(self, update: progress.Update) -> None:
        with self._lock, suppress(OSError):
            if self._on_a_terminal:
                self._note(update)
                self._draw()
            elif update.job != progress.COMPILING:  # Its one notice says all that is known.
                self._print(update)

    def close(self) -> None:
        self._timer.cancel()
        with self._lock, suppress(OSError):
            self._closed = True
            if self._bar:
                self._bar.stop()

    def _appear(self) -> None:
        with self._lock, suppress(OSError):
            self._draw()

    def _note(self, update: progress.Update) -> None:
        """Keep a job's latest state. Its fraction is an estimate, and must not be seen to fall."""
        before = self._jobs.get(update.job, update)
        self._jobs[update.job] = update._replace(fraction=max(before.fraction, update.fraction))
        if update.fraction >= 1:
            del self._jobs[update.job]

    def _print(self, update: progress.Update) -> None:
        outermost, now = next(iter(self._jobs), None), time.monotonic()
        self._note(update)
        if outermost is None:
            due = update.fraction < 1  # A job that is done at its first report needs no line.
        else:
            due = update.job == outermost and (update.fraction >= 1 or now >= self._next_line)
        if due:
            self._next_line = now + _SECONDS_BETWEEN_LINES
            job, fraction, detail = self._jobs.get(update.job, update)
            print(f"{job}: {fraction:.0%} {detail}", file=sys.stderr)

    def _draw(self) -> None:
        if self._closed:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TimeElapsedColumn

            columns = "{task.description}", BarColumn(), "{task.fields[detail]}"
            self._bar = Progress(
                *columns,
                TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._bar.add_task("", total=None, detail="")
            self._bar.start()
        (job, fraction, detail), *inner = self._jobs.values() or [_BETWEEN_JOBS]
        if inner:
            detail += f" ({inner[-1].job})"
        (task,) = self._bar.tasks
        # Without a total the bar pulses, and `update` cannot unset one.
        task.total = 1 if fraction else None
        self._bar.update(task.id, description=job, completed=fraction, detail=detail)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the progress of any long job in the `with` block."""
    with closing(_ProgressDisplay()) as display, progress.listening(display.show):
        yield


@contextmanager
def working() -> Iterator[None]:
    """`progress_bars`, for work that needs no SciPy, so that Numba can start sooner."""
    with progress_bars(), without_blas():
        yield


# Files


def check_plot(path: Path | None) -> None:
    """Refuse, before a solve, a plot that could not be made after it."""
    if path is not None:
        from cardsolve._formats.figures import new_figure

        new_figure(path=path)


def _save_elsewhere(save: Save) -> Path | None:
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
    """Save a result to `out`, if that is given, before the `with` block writes other files.

    After any failure or Ctrl-C the result is saved elsewhere if need be, and the user told where.
    """
    saved = None
    try:
        if out is not None:
            save(out)
            saved = out
        yield
    except BaseException as error:
        kept = "The result could not be kept elsewhere"
        if saved := saved or _save_elsewhere(save):
            kept = f"The result is kept in {saved}, which cardsolve.load reads"
        if not isinstance(error, Exception):
            _log.warning("%s.", kept)
            raise
        cause = error if isinstance(error, CardsolveError) else f"writing failed with {error!r}"
        raise FileError(f"{cause}. {kept}") from error


def save_result(save: Save, out: Path | None) -> None:
    """If `out` is given, save a result there, or elsewhere if that fails."""
    if out is not None:
        with keeping(save):
            save(out)


def finish_solve(
    solution: "cardsolve.Solution",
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
        print_json(of_solution(solution))
