"""The HTTP API under load, with the server and its clients on the same machine."""

import asyncio
import json
import random
import re
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from harness import Figures, verdict

from cardsolve import truc

CLIENTS = 8
SCORES = [(first, second) for first in range(12) for second in range(12)]


@contextmanager
def server(scratch: Path) -> Iterator[tuple[psutil.Process, int]]:
    """A server's process and its port."""
    flags = "serve", "--no-browser", "--no-warm-up", "--port", "0", "--games", str(scratch)
    command = [sys.executable, "-m", "cardsolve", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield psutil.Process(process.pid), int(re.findall(r":(\d+)/", next(process.stdout))[0])
        finally:
            process.send_signal(signal.SIGINT)


def body_of(view: truc.View) -> bytes:
    """The request for advice on a view."""
    points = {"me": view.score[view.seat], "opponent": view.score[1 - view.seat]}
    return json.dumps({"hand": view.hand, "history": view.history} | points).encode()


def on_the_path(count: int, scores: list[tuple[int, int]], tricks: int, seed: int) -> list[bytes]:
    """Different positions from the first tricks of self-play, in no order."""
    rng, bot, found = random.Random(seed), truc.Bot(seed=seed), {}
    for score in scores:
        share, rounds = len(found) + count // len(scores), 0
        while len(found) < share and (rounds := rounds + 1) < 10 * count:
            state = truc.Round.shuffled(rng, score)
            while not state.over and len(state.view().board.tricks) < tricks:
                if truc.advise(state.view(), resolve=False).reach > 1e-5:
                    found[body_of(state.view())] = None
                state = state.after(bot(state.view()))
    return rng.sample([*found], len(found))


async def ask_all(port: int, bodies: Iterator[bytes]) -> list[float]:
    """One client, who asks until none is left. It gives the seconds that each answer took."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = (
        b"POST /api/truc/advise HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    )
    waits = []
    for body in bodies:
        started = time.perf_counter()
        writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        assert headers.startswith(b"HTTP/1.1 200"), answer
        waits.append(time.perf_counter() - started)
    writer.close()
    return waits


def load(port: int, bodies: list[bytes], title: str = "", beside: bytes = b"") -> Figures:
    """Share some requests among the clients. `beside` is a slow one that runs all the while."""

    async def run() -> tuple[list[float], float]:
        if beside:
            slow = asyncio.create_task(ask_all(port, iter([beside])))
            await asyncio.sleep(5)  # For its solve to get under way.
        started, left = time.perf_counter(), iter(bodies)
        each = await asyncio.gather(*(ask_all(port, left) for _ in range(CLIENTS)))
        assert not (beside and slow.done())
        return [wait for waits in each for wait in waits], time.perf_counter() - started

    waits, seconds = asyncio.run(run())
    if not title:
        return {}
    print(f"{title} (n = {len(waits):,})")
    slowest = 1000 * statistics.quantiles(waits, n=100)[-1]
    return {
        "rate": verdict("  Requests a second", len(waits) / seconds, 500),
        "99%": verdict("  Milliseconds for 99%", slowest, 50, at_most=True),
    }


def speed(scratch: Path) -> Figures:
    """Warm advice. No timed request has been asked before, but for those that say so."""
    one, every = on_the_path(12_000, [(0, 0)], 3, 1), on_the_path(21_600, SCORES, 1, 2)
    slow = json.dumps({"hand": "7 A 9", "rules": {"doubling": True}}).encode()
    with server(scratch) as (_, port):
        load(port, one[:4000])
        results = {"round": load(port, one[4000:8000], "New positions of the round at 0-0")}
        results["again"] = load(port, one[4000:8000], "The same again")
        results["beside"] = load(port, one[8000:], "New ones, beside a slow solve", slow)
        load(port, every[:15_000])
        results["scores"] = load(port, every[15_000:], "New first tricks, at scores in no order")
    return results


def memory(scratch: Path) -> Figures:
    """Peak megabytes in each pass through all scores and tricks. The first solves the rounds."""
    peaks = []
    with server(scratch) as (process, port):
        for seed in range(8):
            own, workers = [], []
            for score in SCORES:
                load(port, on_the_path(60, [score], 3, seed))
                own.append(process.memory_info().rss / 1e6)
                workers.append(sum(each.memory_info().rss for each in process.children()) / 1e6)
            peaks.append(max(own) + max(workers))
            print(f"Pass {seed + 1}: server {max(own):.0f} MB, workers {max(workers):.0f} MB")
    growth = max(peaks[5:]) / max(peaks[2:5])
    title = "The last three passes against the three before"
    return {"megabytes": peaks, "growth": verdict(title, growth, 1.1, at_most=True)}
