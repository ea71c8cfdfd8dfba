"""The solve loop: iterate, measure, and stop when the certified policy is good enough."""

import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from cardsolve._core import progress
from cardsolve._core.errors import FileError, InputError, amount, whole_number
from cardsolve._core.files import Arrays, FilePath, check_writable, read_archive, write_archive
from cardsolve._core.solution import Result
from cardsolve._core.updates import Algorithm, Floats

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

    def check(self, finest: float) -> None:
        """Refuse limits that make no sense, or an accuracy finer than can be had."""
        amount("exploitability", self.exploitability)
        if self.iterations is not None:
            whole_number("iterations", self.iterations, 1)
        if self.seconds is not None:
            amount("seconds", self.seconds)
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
) -> tuple[NDArray[Any], Result]:
    """Run `engine` until `stop`, and return its policy. `started` is from `time.perf_counter`.

    Without a time limit the result depends on neither the clock nor any interruption. A checkpoint
    is read if it exists, written if the solve is interrupted or falls short, and otherwise removed.
    """
    course = _Course()
    saved = None if checkpoint is None else _Checkpoint(Path(checkpoint), engine, algorithm)
    if saved:
        course = saved.read()
    try:
        certified = _iterate(engine, algorithm, stop, job, started, course)
    except KeyboardInterrupt:
        if saved:
            saved.write(course)
        raise

    progress.report(job, 1.0, _detail(certified.exploitability, course.done))
    result = conclude(certified, stop, algorithm.name, course.done, started)
    if saved and result.converged:
        saved.path.unlink(missing_ok=True)
    elif saved:
        saved.write(course)
    return certified.policy, result


def conclude(certified: Certified, stop: Stop, algorithm: str, done: int, started: float) -> Result:
    """The result of a solve that has ended, with a warning if it fell short."""
    converged = bool(certified.exploitability <= stop.exploitability)
    if not converged and stop.exploitability > 0:
        _log.warning(
            "Fell short: exploitability is %.2g after %d iterations, and %.2g was asked for.",
            *(certified.exploitability, done, stop.exploitability),
        )
    return Result(*certified[1:], algorithm, done, time.perf_counter() - started, converged)


def _iterate(
    engine: Engine, algorithm: Algorithm, stop: Stop, job: str, started: float, course: _Course
) -> Certified:
    limit = stop.iterations or MOST_ITERATIONS
    deadline = started + (math.inf if stop.seconds is None else stop.seconds)
    target = stop.exploitability
    batch = 1
    while course.done < limit:
        count = min(batch, course.next_check - course.done, limit - course.done)
        before = time.perf_counter()
        with _uninterrupted():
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
        if now >= deadline:
            break
    return engine.certify()


def _detail(exploitability: float, iterations: int) -> str:
    return f"exploitability {exploitability:.1e} after {iterations:,} iterations"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C, so that it never leaves an iteration half done."""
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

    def __init__(self, path: Path, engine: Engine, algorithm: Algorithm) -> None:
        check_writable(path)
        self.path, self._engine = path, engine
        self._identity = {"format": _CHECKPOINT, "solve": [algorithm.name, engine.fingerprint()]}

    def read(self) -> _Course:
        if not self.path.exists():
            return _Course()
        header, arrays = read_archive(self.path)
        if any(header.get(name) != value for name, value in self._identity.items()):
            raise FileError(
                f"{self.path} is not a checkpoint of this solve by this version of cardsolve; "
                "remove it, or name another file"
            )
        for name, array in self._engine.memory().items():
            array[...] = arrays[name]
        return _Course(**header["course"])

    def write(self, course: _Course) -> None:
        header = self._identity | {"course": vars(course)}
        try:
            write_archive(self.path, header, self._engine.memory(), compress=False)
        except FileError as error:
            _log.warning("No checkpoint was kept: %s", error)
