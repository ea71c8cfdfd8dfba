"""A queue of jobs that threads work through inside a kernel, without going back to Python.

The queue is only two atomic counters: the jobs claimed, and the jobs done. A thread claims the next
job by incrementing the first. It spins on the second until the jobs that its own depends on are
done, does the job, and increments the second.
"""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from cardsolve._cfr.arrays import Ints
from cardsolve._cfr.jit import inlined
from cardsolve._cfr.simd import Pointer, atomic_load
from cardsolve._core.workers import Workers

ThreadState = TypeVar("ThreadState")

NO_JOB = -1
_MOST_SPINS = 1_000_000  # After so many, a thread gives up its core for a moment.


@inlined
def spin_until(done: Pointer, jobs: int) -> bool:
    """Wait until so many jobs are done, or return False if that takes long."""
    spins = 0
    while atomic_load(done) < jobs:
        spins += 1
        if spins > _MOST_SPINS:
            return False
    return True


def run_queue(
    workers: Workers,
    counters: Ints,
    take_jobs: Callable[[ThreadState, int], int],
    threads: Iterable[ThreadState],
) -> None:
    """Call a kernel on each thread until all the jobs are done.

    Args:
        workers: The threads.
        counters: The queue's two counters, which are reset.
        take_jobs: The kernel. It is given a thread's state, and the job that the thread has already
            claimed or else NO_JOB. It returns NO_JOB once the queue is empty. If `spin_until` gives
            up, it returns the job that it has claimed, and is called again with that.
        threads: For each thread its private state, such as scratch arrays.
    """
    failed = threading.Event()

    def work(state: ThreadState) -> None:
        try:
            claimed = take_jobs(state, NO_JOB)
            while claimed != NO_JOB and not failed.is_set():
                time.sleep(0)  # The thread that is awaited may need this core.
                claimed = take_jobs(state, claimed)
        except BaseException:
            failed.set()  # The others would wait for this thread's job for ever.
            raise

    counters[:] = 0
    workers.map(work, threads)
