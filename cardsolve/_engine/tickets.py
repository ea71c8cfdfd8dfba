"""Share a kernel's jobs among threads, without going back to Python between them.

Jobs are numbered. Each thread takes the next number as its *ticket*, and waits until enough earlier
jobs are done. `counts` holds the tickets taken, and then the jobs done.
"""

import threading
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import small
from cardsolve._engine.lanes import Cursor, count_of

Own = TypeVar("Own")

NO_TICKET = -1
_PATIENCE = 1_000_000  # Looks at the count of finished jobs, before giving up the core.


@small
def wait_for(done: Cursor, jobs: int) -> bool:
    """Wait until so many jobs are done, or return False after a long time."""
    looks = 0
    while count_of(done) < jobs:
        looks += 1
        if looks > _PATIENCE:
            return False
    return True


def share_out(
    workers: Workers, counts: Ints, take_jobs: Callable[[Own, int], int], threads: Iterable[Own]
) -> None:
    """Have all the jobs done. `threads` has, for each thread, whatever is its own.

    `take_jobs` returns NO_TICKET when none is left. After a long wait it returns its ticket
    instead, and is called again with it.
    """
    abandoned = threading.Event()

    def help_out(own: Own) -> None:
        try:
            ticket = take_jobs(own, NO_TICKET)
            while ticket != NO_TICKET and not abandoned.is_set():
                time.sleep(0)  # The thread that is awaited may need this core.
                ticket = take_jobs(own, ticket)
        except BaseException:
            abandoned.set()  # The others would wait for this thread's job for ever.
            raise

    counts[:] = 0
    workers.map(help_out, threads)
