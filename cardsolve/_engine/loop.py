"""The solve loop: iterate, measure, and stop when the certified policy is good enough."""

import contextlib
import hashlib
import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from cardsolve._core import cache, progress
from cardsolve._core.checks import amount, whole_number
from cardsolve._core.errors import CardsolveError, FileError, InputError
from cardsolve._core.files import (
    Arrays,
    FilePath,
    check_writable,
    checking_contents,
    read_archive,
    write_archive,
)
from cardsolve._engine.arrays import Floats
from cardsolve._engine.history import Callback, History
from cardsolve._engine.solution import Result
from cardsolve._engine.updates import Algorithm

MOST_ITERATIONS = 1_000_000
_CHECKPOINT = "cardsolve checkpoint"
_FIRST_CHECK = 24
_BATCH_SECONDS = 0.1

_log = logging.getLogger("cardsolve")


class Certified(NamedTuple):
    """A finished policy, and what exact best responses make of it."""

    policy: NDArray[Any]
    value: float
    lower: float
    upper: float

    @property
    def exploitability(self) -> float:
        """Half the distance between the bounds."""
        return (self.upper - self.lower) / 2


class Engine(Protocol):
    """CFR on one game."""

    def run(self, schedule: Floats) -> None:
        """Do one iteration for each row of discounts."""

    def estimate(self) -> float:
        """The exploitability of the average strategy as it stands."""

    def certify(self) -> Certified:
        """Make the policy that users get from the average strategy, and grade it."""

    def memory(self) -> Arrays:
        """The arrays that carry over between iterations. Writing to them restores a state."""

    def fingerprint(self) -> str:
        """What tells this game, and this layout of its arrays, from any other."""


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


@dataclass
class _Course:
    """How far a solve has come."""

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

    Without a time limit the result depends on neither the clock nor any interruption. A checkpoint
    is read if it exists, written if the solve is interrupted or falls short, and otherwise removed.
    If none is named, one in the cache serves for interruptions alone.
    """
    saved = _Checkpoint(checkpoint, engine, algorithm, stop)
    course = saved.read()
    resumed, history = course.done, History(started, callback)
    try:
        certified = _iterate(engine, algorithm, stop, job, history, course)
    except KeyboardInterrupt:
        if course.done > resumed:
            saved.write(course)
        raise

    progress.report(job, 1.0, _detail(certified.exploitability, course.done))
    result = conclude(certified, stop, algorithm.name, course.done, history)
    if checkpoint is None:
        cache.discard(saved.path)
    elif result.converged:
        with contextlib.suppress(OSError):
            saved.path.unlink()
    else:
        saved.write(course)
    return certified.policy, result


def converge_quietly(engine: Engine, algorithm: Algorithm, stop: Stop) -> Certified:
    """`converge` for a short solve, which needs no progress display, warning or checkpoint."""
    with progress.listening(lambda _: None):
        return _iterate(engine, algorithm, stop, "", History(time.perf_counter()), _Course())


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
    engine: Engine, algorithm: Algorithm, stop: Stop, job: str, history: History, course: _Course
) -> Certified:
    limit = stop.iterations or MOST_ITERATIONS
    deadline = history.started + (math.inf if stop.seconds is None else stop.seconds)
    target = stop.exploitability
    batch, resumed = 1, course.done
    while course.done < limit:
        snapshot_due = history.next_due(course.done)
        count = min(batch, int(min(course.next_check, snapshot_due, limit)) - course.done)
        before = time.perf_counter()
        # The first batch may have to compile, and has no new work to lose.
        with _uninterrupted() if course.done > resumed else contextlib.nullcontext():
            engine.run(algorithm.schedule(course.done, count))
            course.done += count
        now = time.perf_counter()
        batch = max(1, int(_BATCH_SECONDS * count / max(now - before, 1e-6)))

        if course.done == course.next_check:
            reached = estimate = engine.estimate()
            if estimate <= target:
                certified = engine.certify()
                reached = certified.exploitability
                # Far below the target, more iterations cannot mend what rounding has cost.
                if reached <= target or estimate < target / 8:
                    return certified
            # Exploitability falls about as the 1.6th power of the iterations.
            growth = (reached / target) ** (1 / 1.6) if target else math.inf
            course.next_check = math.ceil(course.done * min(3.0, max(1.04, 0.95 * growth)))
            progress.report(
                job, max(1 / growth, course.done / limit), _detail(reached, course.done)
            )
            history.add(course.done, max(0.0, reached))
        elif course.done == snapshot_due:
            history.add(course.done, max(0.0, engine.estimate()))
        if now >= deadline or history.stopped:
            break
    return engine.certify()


def _detail(exploitability: float, iterations: int) -> str:
    return f"exploitability {exploitability:.1e} after {iterations:,} iterations"


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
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

    def read(self) -> _Course:
        if not self._named:
            return cache.fetch(self.path, self._restore) or _Course()
        return self._restore(self.path) if self.path.exists() else _Course()

    def _restore(self, path: Path) -> _Course:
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
        return _Course(done, next_check)

    def write(self, course: _Course) -> None:
        header = self._identity | {"course": vars(course)}

        def write(path: Path) -> None:
            write_archive(path, header, self._engine.memory(), compress=False)

        try:
            with _uninterrupted():
                if self._named:
                    write(self.path)
                else:
                    cache.keep(self.path, write)
        except FileError as error:
            _log.warning("No checkpoint was kept: %s", error)
