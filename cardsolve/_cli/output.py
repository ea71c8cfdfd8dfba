"""Results go to standard output; notices and progress go to standard error."""

import json
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import cardsolve
from cardsolve._core import progress
from cardsolve._core.display import printable

if TYPE_CHECKING:
    from pathlib import Path

    from rich.progress import Progress, TaskID

    from cardsolve._engine.solution import Solution

_SECONDS_BETWEEN_LINES = 5


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: a progress bar swaps the stream, to print above itself.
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


class _Bars:
    """A bar for each running job on a terminal, and elsewhere a line every few seconds."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._printed: dict[str, float] = {}

    def show(self, update: progress.Update) -> None:
        if sys.stderr.isatty():
            self._draw(update)
        elif self._due(update):
            print(f"{update.job}: {update.fraction:.0%} {update.detail}", file=sys.stderr)

    def _due(self, update: progress.Update) -> bool:
        now = time.monotonic()
        if update.fraction >= 1:  # The next job may be the outermost.
            return self._printed.pop(update.job, None) is not None
        if not self._printed:
            self._printed[update.job] = now
            return True
        # Only the outermost job is worth a line.
        if now - self._printed.get(update.job, now) < _SECONDS_BETWEEN_LINES:
            return False
        self._printed[update.job] = now
        return True

    def _draw(self, update: progress.Update) -> None:
        if self._display is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TimeElapsedColumn

            columns = "{task.description}", BarColumn(), "{task.fields[detail]}"
            bars = Progress(
                *columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True
            )
            self._display = self._stack.enter_context(bars)
        if update.job not in self._tasks:
            self._tasks[update.job] = self._display.add_task(update.job, total=1, detail="")
        task = self._tasks[update.job]
        self._display.update(task, completed=update.fraction, detail=update.detail)
        if update.fraction >= 1:
            self._display.remove_task(self._tasks.pop(update.job))


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the progress of any long job in the `with` block."""
    with ExitStack() as stack, progress.listening(_Bars(stack).show):
        yield


def print_json(result: dict[str, Any]) -> None:
    """Print one object."""
    print(json.dumps(result))


def print_written(path: "Path", as_json: bool) -> None:
    """Say that a file is ready."""
    print(json.dumps({"path": str(path)}) if as_json else f"Wrote {printable(path)}.")


def check_plot(path: "Path | None") -> None:
    """Refuse, before a solve, a plot that could not be made after it."""
    if path is not None:
        from cardsolve._plots import check_plot_path

        check_plot_path(path)


def finish_solve(
    solution: "Solution", out: "Path | None", plot: "Path | None", as_json: bool
) -> None:
    """Write the files asked for, and print the value, the bounds and how they were reached."""
    if out is not None:
        solution.save(out)
    if plot is not None:
        cardsolve.plot_convergence(solution, plot)
    fields = "value lower upper exploitability unit iterations seconds algorithm converged"
    if as_json:
        print_json({name: getattr(solution, name) for name in fields.split()})
    else:
        print(solution)
