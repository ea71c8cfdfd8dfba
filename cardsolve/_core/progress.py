"""How long jobs tell a display, if there is one, how far they have come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Update(NamedTuple):
    """The state of a job."""

    job: str
    fraction: float
    detail: str


_listener: ContextVar[Callable[[Update], None] | None] = ContextVar("listener", default=None)
_open_job: ContextVar[str | None] = ContextVar("open job", default=None)


@contextmanager
def listening(listener: Callable[[Update], None]) -> Iterator[None]:
    """Pass this thread's updates to `listener` for the length of a `with` block."""
    token, outer_job = _listener.set(listener), _open_job.set(None)
    try:
        yield
    finally:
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
