"""Let a caller that must not wait learn that an answer needs a solve, before the solve begins."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_hurried = ContextVar("hurried", default=False)


class WouldWait(Exception):
    """A solve was needed inside `at_once`. Nothing has been changed, so ask again outside it."""


@contextmanager
def at_once() -> Iterator[None]:
    """Allow this thread only the answers that are shipped or cached."""
    token = _hurried.set(True)
    try:
        yield
    finally:
        _hurried.reset(token)


def before_solving() -> None:
    """Call this before any solve for advice, and before waiting for another process's."""
    if _hurried.get():
        raise WouldWait
