"""Slow work waits in bounded queues, and holds nothing else up."""

import json
import os
import signal
import threading
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from serving import JSON, Server

from cardsolve import truc
from cardsolve._core.progress import WouldBlock, non_blocking
from cardsolve._web import limits
from cardsolve._web.dispatch import WorkerQueue

# This takes minutes, unless it is stopped.
SLOW = json.dumps({"hand": "7 A 9", "rules": {"doubling": True, "spoiler_leads": True}})


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [each for each in children if "spawn_main" in " ".join(each.cmdline())]


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_solving_and_loading_can_be_barred(empty_cache):
    rules = truc.Rules(2, 3, 2)
    with non_blocking("solving"):
        assert truc.advise("7 A 9", "K").best
        for question in (
            partial(truc.advise, "A 9", "7 K", me=5, opponent=3),
            partial(truc.advise, "7 A 9", "K", against="any"),
            partial(truc.odds, rules=rules),
        ):
            with pytest.raises(WouldBlock):
                question()
    solved = truc.advise("7 7 8", rules=rules)
    with non_blocking("solving"):
        assert truc.advise("7 7 8", rules=rules) == solved
    with non_blocking("loading"), pytest.raises(WouldBlock, match="loading"):
        truc.solution_at((1, 1), rules=rules)


def test_a_queue_outlives_its_process():
    with closing(WorkerQueue()) as queue:
        run = lambda task: queue.submit(task, print, threading.Event()).result()  # noqa: E731
        first = run(os.getpid)
        assert run(os.getpid) == first
        assert run(partial(os._exit, 1)).status == 503
        assert run(os.getpid).status == 200 and run(os.getpid) != first
        idle = psutil.Process(int(run(os.getpid).body))
        idle.kill()
        until(lambda: not idle.is_running())
        assert run(os.getpid).status == 200


@pytest.mark.slow
def test_slow_solves_queue_to_a_limit_and_hold_up_no_other_answer(tmp_path):
    with Server(tmp_path) as server:
        clients = [server.connect() for _ in range(1 + limits.WAITING)]
        for number, client in enumerate(clients):
            client.request(
                "POST", "/api/truc/advise", SLOW, JSON | {"Cardsolve-Ticket": str(number)}
            )
        jobs = until(lambda: [j for n in range(9) for j in server.get(f"/study/progress/{n}").json])
        assert 0 <= jobs[0]["fraction"] < 1
        refused = server.send("POST", "/api/truc/advise", SLOW)
        assert (refused.error[0], refused.headers["Retry-After"]) == (503, "5")
        assert server.post("/api/truc/advise", hand="K Q 9", history="A", me=3).json["on_path"]

        (worker,) = workers_of(server)
        for client in reversed(clients):
            client.close()
        until(lambda: has_ended(worker))


@pytest.mark.slow
def test_a_server_that_is_killed_leaves_no_solve_behind(tmp_path):
    with Server(tmp_path) as server, closing(server.connect()) as client:
        client.request("POST", "/api/truc/advise", SLOW, JSON)
        (worker,) = until(lambda: workers_of(server))
        server.process.kill()
        until(lambda: has_ended(worker))


@pytest.mark.parametrize(
    "name", ["SIGINT", *(pytest.param(n, marks=pytest.mark.slow) for n in ("SIGTERM", "SIGHUP"))]
)
def test_a_signal_answers_those_who_wait_and_prints_no_traceback(tmp_path, capfd, name):
    with Server(tmp_path, start_new_session=True) as server:
        clients = [server.connect() for _ in range(2)]
        for client in clients:
            client.request("POST", "/api/truc/advise", SLOW, JSON)
        until(lambda: workers_of(server))
        assert server.get("/").status == 200
        send = os.kill if name == "SIGTERM" else os.killpg  # A terminal signals the worker too.
        send(server.process.pid, getattr(signal, name))
        server.process.wait()
    for client in clients:
        with closing(client):
            assert json.load(client.getresponse()) == {"error": "the server is stopping"}
    assert (server.process.returncode, capfd.readouterr().err) == (130, "")


def test_the_warm_up_has_a_process_of_its_own_which_ends_with_the_server(tmp_path, capfd):
    uncompiled = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    with Server(tmp_path, "--warm-up", env=uncompiled) as server:
        (worker,) = until(lambda: workers_of(server))  # Nothing has been asked.
        assert server.post("/api/truc/advise", hand="7 A 9", history="K").json["on_path"]
        assert server.post("/study/explore/piquet").json["deals"]
        assert workers_of(server) == [worker]
    assert has_ended(worker) and capfd.readouterr().err == ""
