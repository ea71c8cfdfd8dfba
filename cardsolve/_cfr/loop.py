"""The solve loop, which runs any CFR engine: iterate, measure, and stop when good enough.

Measuring costs about an iteration, so the loop predicts when the target will be reached and checks
only then. Where the checks fall never depends on the clock. So, unless it has a time limit, a solve
gives the same policy however fast it runs, and with or without a callback or an interruption.
"""

import contextlib
import hashlib
import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.solution import Result, Snapshot
from cardsolve._cfr.updates import Algorithm
from cardsolve._core import cache, progress
from cardsolve._core.checks import amount, native, quoted, whole_number
from cardsolve._core.errors import CardsolveError, FileError, InputError
from cardsolve._core.filesystem import FilePath, check_writable
from cardsolve._formats.archive import Arrays, checking_contents, read_archive, write_archive

Callback = Callable[[Snapshot], object]

MOST_ITERATIONS = 1_000_000

_CHECKPOINT = "cardsolve checkpoint"
_FIRST_CHECK = 24
_RATE = 1.6  # Exploitability falls about as the iterations to the power of minus this.
_SNAPSHOT_RATIO = 1.5  # Between the iterations of one snapshot for a callback and the next.
_BATCH_SECONDS = 0.1  # A kernel cannot be interrupted, so each call is kept about this short.

_log = logging.getLogger("cardsolve")


class Certified(NamedTuple):
    """A policy, with its value and the bounds that exact best responses to it give."""

    policy: NDArray[Any]
    value: float
    lower: float
    upper: float

    @property
    def exploitability(self) -> float:
        """Half the distance between the bounds."""
        return (self.upper - self.lower) / 2


class Engine(Protocol):
    """CFR on one game: all that the loop needs of a solver."""

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of an `Algorithm.schedule`."""

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""

    def certify(self) -> Certified:
        """Turn the average strategy into the policy that users get, and evaluate that exactly."""

    def memory(self) -> Arrays:
        """The arrays that a checkpoint saves. Writing into them restores the engine's state."""

    def fingerprint(self) -> str:
        """Text that identifies the game and the layout of `memory`, to match a checkpoint."""


@dataclass(frozen=True)
class Stop:
    """When a solve ends: at whichever of these comes first."""

    exploitability: float
    iterations: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        checked: dict[str, float] = {
            "exploitability": amount("exploitability", self.exploitability)
        }
        if self.iterations is not None:
            checked["iterations"] = whole_number("iterations", self.iterations, 1)
        if self.seconds is not None:
            checked["seconds"] = amount("seconds", self.seconds)
        vars(self).update(checked)

    def check(self, finest: float) -> None:
        """Refuse an accuracy finer than can be had, unless another limit will end the solve."""
        if self.exploitability < finest and self.iterations is None and self.seconds is None:
            raise InputError(
                f"exploitability {self.exploitability:g} is finer than the {finest:g} that can be "
                "reached; ask for that or more, or give a limit in iterations or seconds"
            )


def checked_callback(callback: object) -> Callback:
    """A user's callback, or for None one that does nothing."""
    if callback is None:
        return lambda _: None
    if not callable(callback) or isinstance(callback, type):
        raise InputError(f"callback must be a function of one Snapshot, not {quoted(callback)}")
    return callback


def asks_to_stop(callback: Callback, snapshot: Snapshot) -> bool:
    """Call a callback. Only True stops a solve, since a file's `write`, say, returns a number."""
    return native(callback(snapshot)) is True


class History:
    """The snapshots of a running solve.

    The solve loop adds one whenever it checks whether to stop. With a callback it adds more, which
    change nothing of the result.
    """

    def __init__(self, started: float, callback: Callback | None = None) -> None:
        self.started, self._callback = started, callback
        self.snapshots: list[Snapshot] = []
        self.stopped = False  # By the callback.

    def next_due(self, done: int) -> float:
        """The iteration at which a snapshot is next wanted."""
        if self._callback is None:
            return math.inf
        last = self.snapshots[-1].iteration if self.snapshots else 0
        return max(done + 1, math.ceil(last * _SNAPSHOT_RATIO))

    def add(self, iteration: int, exploitability: float) -> None:
        """Take a snapshot. A second one of the same iteration only corrects the first."""
        snapshot = Snapshot(iteration, time.perf_counter() - self.started, exploitability)
        if not self.snapshots or self.snapshots[-1].iteration != iteration:
            self.snapshots.append(snapshot)
            self.stopped = self._callback is not None and asks_to_stop(self._callback, snapshot)
        elif self.snapshots[-1].exploitability != exploitability:
            self.snapshots[-1] = snapshot


@dataclass
class _Counters:
    """The iterations done, and the one at which to check next. A checkpoint keeps both."""

    done: int = 0
    next_check: int = _FIRST_CHECK


def converge(
    engine: Engine,
    algorithm: Algorithm,
    stop: Stop,
    job: str,
    started: float,
    checkpoint: FilePath | None = None,
    callback: Callback | None = None,
) -> tuple[NDArray[Any], Result]:
    """Run `engine` until `stop`, and return its policy. `started` is from `time.perf_counter`.

    `job` is its title in a progress display. A `checkpoint` is read if it exists, written if the
    solve is interrupted or falls short, and otherwise removed. If none is named, one in the cache
    serves for interruptions alone.
    """
    saved = _Checkpoint(checkpoint, engine, algorithm, stop)
    counters = saved.read()
    resumed, history = counters.done, History(started, callback)
    try:
        certified = _iterate(engine, algorithm, stop, job, history, counters)
    except KeyboardInterrupt:
        if counters.done > resumed:
            saved.write(counters)
        raise

    progress.report(job, 1.0, _detail(certified.exploitability, counters.done))
    result = conclude(certified, stop, algorithm.name, counters.done, history)
    if checkpoint is None or result.converged:
        saved.remove()
    else:
        saved.write(counters)
    return certified.policy, result


def converge_quietly(engine: Engine, algorithm: Algorithm, stop: Stop) -> Certified:
    """`converge` for a short solve, which needs no progress display, warning or checkpoint."""
    with progress.listening(lambda _: None):
        return _iterate(engine, algorithm, stop, "", History(time.perf_counter()), _Counters())


def conclude(
    certified: Certified, stop: Stop, algorithm: str, done: int, history: History
) -> Result:
    """The result of a solve that has ended, with a warning if it fell short."""
    if not all(map(math.isfinite, certified[1:])):
        raise CardsolveError(f"{algorithm} overflowed on this game; try another algorithm")
    history.add(done, max(0.0, certified.exploitability))
    converged = bool(certified.exploitability <= stop.exploitability)
    if not converged and stop.exploitability > 0 and not history.stopped:
        _log.warning(
            "Fell short: exploitability is %.2g after %d iterations, and %.2g was asked for.",
            *(certified.exploitability, done, stop.exploitability),
        )
    seconds = time.perf_counter() - history.started
    return Result(*certified[1:], algorithm, done, seconds, converged, tuple(history.snapshots))


def _iterate(
    engine: Engine,
    algorithm: Algorithm,
    stop: Stop,
    job: str,
    history: History,
    counters: _Counters,
) -> Certified:
    """Run batches of iterations. Each ends at the next check or snapshot, if not before."""
    limit = stop.iterations or MOST_ITERATIONS
    deadline = history.started + (math.inf if stop.seconds is None else stop.seconds)
    target = stop.exploitability
    batch, resumed = 1, counters.done
    while counters.done < limit:
        snapshot_due = history.next_due(counters.done)
        count = min(batch, int(min(counters.next_check, snapshot_due, limit)) - counters.done)
        before = time.perf_counter()
        # The first batch may have to compile, and has no new work to lose.
        with _deferring_ctrl_c() if counters.done > resumed else contextlib.nullcontext():
            engine.run(algorithm.schedule(counters.done, count))
            counters.done += count
        now = time.perf_counter()
        batch = max(1, int(_BATCH_SECONDS * count / max(now - before, 1e-6)))

        if counters.done == counters.next_check:
            reached = estimate = engine.estimate()
            if estimate <= target:
                certified = engine.certify()
                reached = certified.exploitability
                # Far below the target, more iterations cannot mend what rounding has cost.
                if reached <= target or estimate < target / 8:
                    return certified
            # The predicted ratio of the iterations needed to those done. Aim a little short.
            growth = (reached / target) ** (1 / _RATE) if target else math.inf
            counters.next_check = math.ceil(counters.done * min(3.0, max(1.04, 0.95 * growth)))
            fraction = max(1 / growth, counters.done / limit)
            progress.report(job, fraction, _detail(reached, counters.done))
            history.add(counters.done, max(0.0, reached))
        elif counters.done == snapshot_due:
            history.add(counters.done, max(0.0, engine.estimate()))
        if now >= deadline or history.stopped:
            break
    return engine.certify()


def _detail(exploitability: float, iterations: int) -> str:
    return f"exploitability {exploitability:.1e} after {iterations:,} iterations"


@contextlib.contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """Hold back Ctrl-C, so that it never leaves an iteration or a checkpoint half done."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held: list[tuple[Any, ...]] = []
    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if held:
        handler(*held[0])


class _Checkpoint:
    """A disposable file with the state of a running solve, in the kernel's own layout."""

    def __init__(
        self, named: FilePath | None, engine: Engine, algorithm: Algorithm, stop: Stop
    ) -> None:
        self._engine, self._named = engine, named is not None
        self._identity = {"format": _CHECKPOINT, "solve": [algorithm.name, engine.fingerprint()]}
        key = hashlib.sha256(repr((self._identity, stop)).encode()).hexdigest()[:16]
        self.path = cache.folder() / f"checkpoint-1-{key}.zip"
        if named is not None:
            check_writable(named)
            self.path = Path(named)

    def read(self) -> _Counters:
        if not self._named:
            return cache.fetch(self.path, self._restore) or _Counters()
        return self._restore(self.path) if self.path.exists() else _Counters()

    def _restore(self, path: Path) -> _Counters:
        header, arrays = read_archive(path)
        if any(header.get(name) != value for name, value in self._identity.items()):
            raise FileError(
                f"{self.path} is not a checkpoint of this solve by this version of cardsolve; "
                "remove it, or name another file"
            )
        memory = self._engine.memory()
        with checking_contents(path):
            done = whole_number("its iterations", header["course"]["done"], 0)
            next_check = whole_number("its next check", header["course"]["next_check"], done)
            if any(arrays[name].shape != array.shape for name, array in memory.items()):
                raise ValueError("its arrays do not fit this solve")
        for name, array in memory.items():
            array[...] = arrays[name]
        return _Counters(done, next_check)

    def write(self, counters: _Counters) -> None:
        header = self._identity | {"course": vars(counters)}

        def write(path: Path) -> None:
            write_archive(path, header, self._engine.memory(), level=0)

        try:
            with _deferring_ctrl_c():
                if self._named:
                    write(self.path)
                else:
                    cache.keep(self.path, write)
        except FileError as error:
            _log.warning("No checkpoint was kept: %s", error)

    def remove(self) -> None:
        if self._named:
            with contextlib.suppress(OSError):
                self.path.unlink()
        else:
            cache.discard(self.path)
