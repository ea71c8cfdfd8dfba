"""Let threads that want the same costly thing wait for one of them to make it."""

import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")

_locks: "weakref.WeakValueDictionary[Hashable, Any]" = weakref.WeakValueDictionary()
_guard = threading.Lock()


def _forget_locks() -> None:
    """A forked child has none of the threads that may have held them."""
    global _locks, _guard
    _locks, _guard = weakref.WeakValueDictionary(), threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_locks)


def lock_for(*key: Hashable) -> "threading.RLock":
    """The lock that every thread gets for this key. It is kept apart, so objects stay picklable."""
    with _guard:
        lock: threading.RLock = _locks.setdefault(key, threading.RLock())
    return lock


class Remembered(Generic[Arguments, Made]):
    """A function with a `functools.lru_cache`, which never computes one result twice at once."""

    def __init__(self, function: Callable[Arguments, Made], most: int | None) -> None:
        self._cached: Any = functools.lru_cache(most)(function)
        self.cache_clear: Callable[[], None] = self._cached.cache_clear

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Made:
        with lock_for(self, *arguments, *named.items()):
            made: Made = self._cached(*arguments, **named)
        return made


def remember(
    most: int | None,
) -> Callable[[Callable[Arguments, Made]], Remembered[Arguments, Made]]:
    """Keep the `most` latest results of a costly function, and share them among threads."""
    return lambda function: Remembered(function, most)


def weakly(method: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """A bound method that does not keep its object alive.

    An object that remembers its own methods' results would otherwise be in a cycle, and hold its
    memory until the garbage collector came by.
    """
    bound: Any = method
    return functools.partial(bound.__func__, weakref.proxy(bound.__self__))
