"""Where each request is answered: from memory, on a thread if it needs no solve, or in a lane."""

import asyncio
import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from cachetools import LRUCache
from fastapi import Request, Response

from cardsolve._core.haste import Work, WouldWait, barring
from cardsolve._core.progress import Update
from cardsolve._web.lanes import Lane
from cardsolve._web.outcomes import Outcome, Task, failure, perform

# Le Truc by the usual rules takes seconds, and so does Piquet. What may take minutes is "long".
LaneName = Literal["truc", "piquet", "long"]

NOTICES_HEADER = "Cardsolve-Notices"
TICKET_HEADER = "Cardsolve-Ticket"  # A page names its request so, to ask how far it has come.

_REMEMBERED_BYTES = 16_000_000
_OVERHEAD_BYTES = 1000  # About what an answer's key and its objects take.
_MOST_NOTICES, _NOTICE_LENGTH = 10, 300  # A header must be short.


def response_of(outcome: Outcome) -> Response:
    """An outcome as HTTP."""
    headers = {"Retry-After": "5"} if outcome.status == 503 else {}
    if notices := [each[:_NOTICE_LENGTH] for each in outcome.notices[:_MOST_NOTICES]]:
        more = len(outcome.notices) - len(notices)
        headers[NOTICES_HEADER] = json.dumps(notices + [f"There are {more} more."] * (more > 0))
    return Response(outcome.body, outcome.status, headers, "application/json")


def _perform_without(work: tuple[Work, ...], task: Task) -> Outcome:
    with barring(*work):
        return perform(task)


class Desk:
    """All that the server keeps in memory between requests. None of it changes an answer."""

    def __init__(self) -> None:
        # More threads would be no faster, and each would keep hold of the memory that it had freed.
        self._threads, self._loader = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        self._lanes = {"truc": Lane(), "piquet": Lane(), "long": Lane(stops_unwanted=True)}
        self._progress: dict[str, dict[str, Update]] = {}  # By ticket and job.
        self._answers: LRUCache[bytes, Outcome] = LRUCache(
            _REMEMBERED_BYTES, lambda outcome: len(outcome.body) + _OVERHEAD_BYTES
        )

    def give_up(self) -> None:
        """Refuse every request that waits for a solve."""
        for lane in self._lanes.values():
            lane.give_up()

    def close(self) -> None:
        """Stop all work."""
        for lane in self._lanes.values():
            lane.close()
        for threads in self._threads, self._loader:
            threads.shutdown(cancel_futures=True)

    def progress(self, ticket: str) -> list[dict[str, Any]]:
        """The jobs that a request is in the middle of, the outermost first."""
        return [update._asdict() for update in [*self._progress.get(ticket, {}).values()]]

    async def answer(
        self, request: Request, task: Task, lane: LaneName, *, quick: bool, fixed: bool = False
    ) -> Response:
        """Run a task for a request.

        A `quick` one is first tried without solving. The answer to a `fixed` one follows from the
        request alone, so it is remembered.
        """
        key = hashlib.sha256(request.url.path.encode() + await request.body()).digest()
        if fixed and (known := self._answers.get(key)):
            return response_of(known)
        outcome = await self._without_solving(task) if quick else None
        outcome = outcome or await self._in_lane(request, task, self._lanes[lane])
        if fixed and outcome.status == 200:
            self._answers[key] = outcome
        return response_of(outcome)

    async def _without_solving(self, task: Task) -> Outcome | None:
        run = asyncio.get_running_loop().run_in_executor
        try:
            return await run(self._threads, _perform_without, ("loading", "solving"), task)
        except WouldWait as wait:
            if wait.work == "loading":
                with suppress(WouldWait):
                    return await run(self._loader, _perform_without, ("solving",), task)
        return None

    async def _in_lane(self, request: Request, task: Task, lane: Lane) -> Outcome:
        ticket, unwanted = request.headers.get(TICKET_HEADER, ""), threading.Event()
        jobs = self._progress[ticket] = {}
        solved = asyncio.wrap_future(lane.submit(task, partial(_note, jobs), unwanted))
        hung_up = asyncio.ensure_future(request.receive())  # Only that can follow the body.
        try:
            ends: list[asyncio.Future[Any]] = [solved, hung_up]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            return solved.result() if solved.done() else failure(408, "the client has gone")
        finally:
            unwanted.set()
            solved.cancel()
            hung_up.cancel()
            self._progress.pop(ticket, None)


def _note(jobs: dict[str, Update], update: Update) -> None:
    jobs[update.job] = update
    if update.fraction >= 1:
        del jobs[update.job]


async def answer(
    request: Request,
    task: Task,
    lane: LaneName = "truc",
    *,
    quick: bool = True,
    fixed: bool = False,
) -> Response:
    """`Desk.answer`, at the desk of the request's server."""
    desk: Desk = request.app.state.desk
    return await desk.answer(request, task, lane, quick=quick, fixed=fixed)
