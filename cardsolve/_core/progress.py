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


@contextmanager
def listening(listener: Callable[[Update], None]) -> Iterator[None]:
    """Pass this thread's updates to `listener` for the length of a `with` block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(job: str, fraction: float, detail: str) -> None:
    """Tell the listener, if there is one."""
    if listener := _listener.get():
        listener(Update(job, fraction, detail))
