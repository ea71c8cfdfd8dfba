"""What slow work tells its caller: how far it has come, and that it is about to begin.

A display listens for the first. A server uses the second, to pass a slow request to another thread
or process before any of its work is done.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

COMPILING = "Compiling"

# Loading a solved round takes part of a second. Solving, or waiting for a solve, takes far longer.
SlowWork = Literal["loading", "solving"]


class Update(NamedTuple):
    """The state of a job. Its `fraction` is 0 while it cannot be measured, and 1 at the end."""

    job: str
    fraction: float
    detail: str


Listener = Callable[[Update], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_listeners_of_all_threads: list[Listener] = []
_open_ended_job: ContextVar[str | None] = ContextVar("open-ended job", default=None)
_refused_work: ContextVar[Collection[SlowWork]] = ContextVar("refused work", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Pass this thread's updates to `listener` for the length of a `with` block."""
    outer_listener, outer_job = _listener.set(listener), _open_ended_job.set(None)
    _listeners_of_all_threads.append(listener)
    try:
        yield
    finally:
        _listeners_of_all_threads.remove(listener)
        _listener.reset(outer_listener)
        _open_ended_job.reset(outer_job)


def report(job: str, fraction: float, detail: str, open_ended: bool = False) -> None:
    """Tell this thread's listener, if there is one.

    An `open_ended` job cannot tell when it is over, so the next report of another job ends it.
    """
    if listener := _listener.get():
        unfinished = _open_ended_job.get()
        if unfinished is not None and unfinished != job:
            listener(Update(unfinished, 1.0, "done"))
        _open_ended_job.set(job if open_ended else None)
        listener(Update(job, fraction, detail))


def report_compiling(fraction: float, detail: str) -> None:
    """Tell every thread's listener, since all wait for whichever thread compiles a kernel."""
    for listener in _listeners_of_all_threads.copy():
        listener(Update(COMPILING, fraction, detail))


class WouldBlock(Exception):
    """An answer needs slow work, inside `non_blocking`. Nothing has changed, so ask again."""

    def __init__(self, work: SlowWork) -> None:
        super().__init__(work)
        self.work = work


@contextmanager
def non_blocking(*work: SlowWork) -> Iterator[None]:
    """Have this thread raise `WouldBlock` in place of doing these kinds of work."""
    outer = _refused_work.set(work)
    try:
        yield
    finally:
        _refused_work.reset(outer)


def about_to_block(work: SlowWork) -> None:
    """Advice calls this before any slow work, so that `non_blocking` can refuse it."""
    if work in _refused_work.get():
        raise WouldBlock(work)
