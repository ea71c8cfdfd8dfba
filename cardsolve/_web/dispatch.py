"""Decide where each request's task runs, so that a slow solve holds up no quick answer.

The places are tried in order of cost:

1. A cache of earlier replies.
2. A thread of the server's process, where a task may neither solve nor load a solved round.
3. One more thread, where it may load a round but not solve.
4. A queue with a worker process of its own, where it may take as long as it needs.

A task that is about to do what its thread forbids raises `WouldWait`, and moves down the list.
"""

import asyncio
import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from cachetools import LRUCache
from fastapi import Request, Response

from cardsolve._core.background import Worker, WorkerStopped
from cardsolve._core.progress import SlowWork, Update, WouldBlock, non_blocking
from cardsolve._web import limits
from cardsolve._web.responses import Reply, Task, failure, run_task

# Le Truc by the usual rules takes seconds, and so does Piquet. What may take minutes is "long".
QueueName = Literal["truc", "piquet", "long"]

_TICKET_HEADER = "Cardsolve-Ticket"  # A page names its request in this, to ask for its progress.
_CACHE_BYTES = 16_000_000
_ENTRY_BYTES = 1000  # About what a cached reply's key and its objects take, besides its body.

_BUSY = f"{limits.WAITING} solves are waiting already; ask again when they are done"
_STOPPING = "the server is stopping"
_LOST = "the solver stopped, perhaps for lack of memory; ask again, and it will start afresh"


class WorkerQueue:
    """A bounded queue of slow tasks, and a process that runs them one at a time.

    The process starts with the first task. With `stops_abandoned`, a task whose client has hung up
    is stopped. Otherwise it is finished, since the next request is likely to need what it caches.
    """

    def __init__(self, stops_abandoned: bool = False) -> None:
        self._stops_abandoned = stops_abandoned
        self._queue = ThreadPoolExecutor(1)
        self._room = threading.Semaphore(1 + limits.WAITING)
        self._worker = Worker()

    def submit(
        self, task: Task, on_progress: Callable[[Update], None], abandoned: threading.Event
    ) -> "Future[Reply]":
        """Queue a task. A full queue refuses it at once."""
        if not self._room.acquire(blocking=False):
            refused: Future[Reply] = Future()
            refused.set_result(failure(503, _BUSY))
            return refused
        future = self._queue.submit(self._run, task, on_progress, abandoned)
        future.add_done_callback(lambda _: self._room.release())
        return future

    def give_up(self) -> None:
        """Refuse the task that is running, and every later one."""
        self._worker.give_up()

    def close(self) -> None:
        """Give up, and wait for the process to end."""
        self.give_up()
        self._queue.shutdown()
        self._worker.stop()

    def _run(
        self, task: Task, on_progress: Callable[[Update], None], abandoned: threading.Event
    ) -> Reply:
        def should_stop() -> bool:
            return self._stops_abandoned and abandoned.is_set()

        try:
            return self._worker.run(partial(run_task, task), on_progress, should_stop)
        except WorkerStopped:
            return failure(503, _STOPPING if self._worker.given_up else _LOST)


class Dispatcher:
    """A server's cache, threads and queues. They change when a reply comes, never what it says."""

    def __init__(self) -> None:
        self.cache: LRUCache[bytes, Reply] = LRUCache(
            _CACHE_BYTES, lambda reply: len(reply.body) + _ENTRY_BYTES
        )
        # More threads would be no faster, and each would keep hold of the memory that it had freed.
        self._threads, self._loader = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        self._queues: dict[QueueName, WorkerQueue] = {
            "truc": WorkerQueue(),
            "piquet": WorkerQueue(),
            "long": WorkerQueue(stops_abandoned=True),
        }
        self._progress: dict[str, dict[str, Update]] = {}  # By ticket, and then by job.

    def give_up(self) -> None:
        """Refuse every request that waits for a solve."""
        for queue in self._queues.values():
            queue.give_up()

    def close(self) -> None:
        """Stop all work."""
        for queue in self._queues.values():
            queue.close()
        for threads in self._threads, self._loader:
            threads.shutdown(cancel_futures=True)

    def progress(self, ticket: str) -> list[dict[str, Any]]:
        """The jobs that a request is in the middle of, the outermost first."""
        jobs = list(self._progress.get(ticket, {}).values())  # Another thread changes the dict.
        return [update._asdict() for update in jobs]

    async def run_on_a_thread(self, task: Task) -> Reply | None:
        """Run a task in the server's own process. Return None if it turns out to need a solve."""
        run = asyncio.get_running_loop().run_in_executor
        try:
            return await run(self._threads, _run_without, ("loading", "solving"), task)
        except WouldBlock as wait:
            if wait.work == "loading":
                with suppress(WouldBlock):
                    return await run(self._loader, _run_without, ("solving",), task)
        return None

    async def run_in_queue(self, request: Request, task: Task, queue: QueueName) -> Reply:
        """Wait for a worker to run a task, or for the client to hang up."""
        ticket, abandoned = request.headers.get(_TICKET_HEADER, ""), threading.Event()
        jobs = self._progress[ticket] = {}
        submitted = self._queues[queue].submit(task, partial(_note_progress, jobs), abandoned)
        solved = asyncio.wrap_future(submitted)
        hung_up = asyncio.ensure_future(request.receive())  # No other message can follow the body.
        try:
            ends: list[asyncio.Future[Any]] = [solved, hung_up]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            return solved.result() if solved.done() else failure(408, "the client has gone")
        finally:
            abandoned.set()
            solved.cancel()
            hung_up.cancel()
            self._progress.pop(ticket, None)


def _run_without(work: tuple[SlowWork, ...], task: Task) -> Reply:
    with non_blocking(*work):
        return run_task(task)


def _note_progress(jobs: dict[str, Update], update: Update) -> None:
    jobs[update.job] = update
    if update.fraction >= 1:
        del jobs[update.job]


async def respond(
    request: Request,
    task: Task,
    queue: QueueName = "truc",
    *,
    quick: bool = True,
    cached: bool = False,
) -> Response:
    """Run a task in the cheapest place that can, and respond with its result.

    Args:
        request: What is being answered.
        task: The work.
        queue: Where it waits if it needs a worker.
        quick: Whether it may need no solve, and so is first tried on a thread.
        cached: Whether the reply follows from the path and the body alone, and so can be kept.
    """
    dispatcher: Dispatcher = request.app.state.dispatcher
    key = hashlib.sha256(request.url.path.encode() + await request.body()).digest()
    if cached and (known := dispatcher.cache.get(key)):
        return known.response()
    reply = await dispatcher.run_on_a_thread(task) if quick else None
    reply = reply or await dispatcher.run_in_queue(request, task, queue)
    if cached and reply.status == 200:
        dispatcher.cache[key] = reply
    return reply.response()


def progress_of(request: Request, ticket: str) -> list[dict[str, Any]]:
    """`Dispatcher.progress`, at the server that a request came to."""
    dispatcher: Dispatcher = request.app.state.dispatcher
    return dispatcher.progress(ticket)
