"""Memoisation that is safe among threads.

With a plain `functools.lru_cache`, threads that ask for the same missing result all compute it.
Here one does, and the others wait for it.
"""

import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_locks: "weakref.WeakValueDictionary[Hashable, Any]" = weakref.WeakValueDictionary()
_guard = threading.Lock()


def _forget_locks() -> None:
    """A forked child has none of the threads that may have held them."""
    global _locks, _guard
    _locks, _guard = weakref.WeakValueDictionary(), threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_locks)


def lock_for(*key: Hashable) -> "threading.RLock":
    """The one lock for a key. An object that held its own lock could not be pickled."""
    with _guard:
        lock: threading.RLock = _locks.setdefault(key, threading.RLock())
    return lock


class Memoised(Generic[Arguments, Result]):
    """A function with a `functools.lru_cache`, which never computes one result twice at once."""

    def __init__(self, function: Callable[Arguments, Result], most: int | None) -> None:
        self._cached: Any = functools.lru_cache(most)(function)
        self.cache_clear: Callable[[], None] = self._cached.cache_clear

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with lock_for(self, *arguments, *named.items()):
            result: Result = self._cached(*arguments, **named)
        return result


def memoise(
    most: int | None,
) -> Callable[[Callable[Arguments, Result]], Memoised[Arguments, Result]]:
    """A decorator that keeps a function's `most` latest results, or for None all of them."""
    return lambda function: Memoised(function, most)


def weak_method(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A bound method that does not keep its object alive.

    An object that memoises its own methods' results would otherwise be in a cycle, and hold its
    memory until the garbage collector came by.
    """
    bound: Any = method
    return functools.partial(bound.__func__, weakref.proxy(bound.__self__))
