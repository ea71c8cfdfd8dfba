"""Changes that only a command can make, since it has the process to itself."""

import atexit
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_BLAS = "scipy.linalg.cython_blas"
_SECONDS_TO_SAVE = 5


def collect_seldom() -> None:
    """Importing Numba makes so many objects that collecting them takes a sixth of a short run."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tolerate_any_encoding() -> None:
    """Print an escape, and do not fail, where a terminal lacks a character such as ±."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def stop_as_for_ctrl_c() -> None:
    """Turn SIGTERM and SIGHUP into Ctrl-C, unless they are ignored, as under nohup."""
    stopped_at: float | None = None

    def press_ctrl_c(*_: object) -> None:
        nonlocal stopped_at
        # A closed terminal or `timeout` signals twice, and the second must not cut a save short.
        if stopped_at is None or time.monotonic() > stopped_at + _SECONDS_TO_SAVE:
            stopped_at = time.monotonic()
            signal.raise_signal(signal.SIGINT)

    def interrupt_if_stopped(*_: object) -> None:
        if stopped_at is not None:
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # As in a script's background job.
        signal.signal(signal.SIGINT, interrupt_if_stopped)
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, press_ctrl_c)


def keep_children_off_the_current_folder() -> None:
    """Under `python -E` a child would ignore PYTHONSAFEPATH, so start again with -P for it."""
    if sys.flags.ignore_environment and not sys.flags.safe_path and os.name == "posix":
        os.execv(sys.executable, [sys.executable, "-P", *sys.orig_argv[1:]])


@contextmanager
def without_blas() -> Iterator[None]:
    """Stop Numba from importing all of scipy.linalg to look for BLAS, which no kernel uses."""
    if _BLAS in sys.modules:
        yield
        return
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[_BLAS]
