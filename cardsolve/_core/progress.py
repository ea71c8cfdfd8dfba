"""How long jobs tell a display, if there is one, how far they have come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

COMPILING = "Compiling"


class Update(NamedTuple):
    """The state of a job. Its `fraction` is 0 while it cannot be measured, and 1 at the end."""

    job: str
    fraction: float
    detail: str


_listener: ContextVar[Callable[[Update], None] | None] = ContextVar("listener", default=None)
_open_job: ContextVar[str | None] = ContextVar("open job", default=None)
_listeners_of_all_threads: list[Callable[[Update], None]] = []


@contextmanager
def listening(listener: Callable[[Update], None]) -> Iterator[None]:
    """Pass this thread's updates to `listener` for the length of a `with` block."""
    token, outer_job = _listener.set(listener), _open_job.set(None)
    _listeners_of_all_threads.append(listener)
    try:
        yield
    finally:
        _listeners_of_all_threads.remove(listener)
        _listener.reset(token)
        _open_job.reset(outer_job)


def report(job: str, fraction: float, detail: str, open_ended: bool = False) -> None:
    """Tell the listener, if there is one.

    An `open_ended` job cannot tell when it is over, so the next report of another job ends it.
    """
    if listener := _listener.get():
        if _open_job.get() not in (None, job):
            listener(Update(str(_open_job.get()), 1.0, "done"))
        _open_job.set(job if open_ended else None)
        listener(Update(job, fraction, detail))


def report_compiling(detail: str, over: bool = False) -> None:
    """Tell every listener, since whichever thread compiles a kernel, the others wait for it.

    It has no fraction: which kernels a task needs is known only as it calls them.
    """
    for listener in _listeners_of_all_threads.copy():
        listener(Update(COMPILING, 1.0 if over else 0.0, detail))
