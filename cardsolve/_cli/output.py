"""Results go to standard output; notices and progress go to standard error."""

import json
import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from cardsolve._core import progress
from cardsolve._core.display import printable

if TYPE_CHECKING:
    from pathlib import Path

    from rich.progress import Progress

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
    log, handler = logging.getLogger("cardsolve"), _Notices()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


class _Display:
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
        """Keep a job's latest state. Its fraction is an estimate, and is not let fall."""
        before = self._jobs.get(update.job, update)
        self._jobs[update.job] = update._replace(fraction=max(before.fraction, update.fraction))
        if update.fraction >= 1:
            del self._jobs[update.job]

    def _print(self, update: progress.Update) -> None:
        outermost, now = next(iter(self._jobs), None), time.monotonic()
        self._note(update)
        if outermost is None:
            due = update.fraction < 1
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
    with closing(_Display()) as display, progress.listening(display.show):
        yield


def print_json(result: dict[str, Any]) -> None:
    """Print one object."""
    print(json.dumps(result))


def print_written(path: "Path", as_json: bool) -> None:
    """Say that a file is ready."""
    print(json.dumps({"path": str(path)}) if as_json else f"Wrote {printable(path)}.")
