"""Let a caller that must not wait learn that an answer needs slow work, before that work begins."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

# Reading a solved round takes part of a second. Solving, or waiting for a solve, takes far longer.
Work = Literal["loading", "solving"]

_barred: ContextVar[Collection[Work]] = ContextVar("barred", default=())


class WouldWait(Exception):
    """An answer needs work that is barred. Nothing has been changed, so it can be asked again."""

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self.work = work


@contextmanager
def barring(*work: Work) -> Iterator[None]:
    """Have this thread raise `WouldWait` in place of some kinds of work."""
    token = _barred.set(work)
    try:
        yield
    finally:
        _barred.reset(token)


def before(work: Work) -> None:
    """Call this before any such work for advice."""
    if work in _barred.get():
        raise WouldWait(work)
