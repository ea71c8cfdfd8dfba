import functools
import json
import logging
import multiprocessing
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import psutil
import pytest

from cardsolve import CardsolveError, InputError, truc
from cardsolve._core.workers import Jobs
from cardsolve._interop import dask
from cardsolve.truc import Rules

OPTIONS = [Rules(3, 2, 2), Rules(3, 2, 2, alternate_raises=True), Rules(3, 2, 1)]


def pool(method):
    return lambda: ProcessPoolExecutor(2, multiprocessing.get_context(method))


@pytest.mark.slow
@pytest.mark.parametrize(
    "executor",
    [
        ThreadPoolExecutor,
        *map(pool, {"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}),
    ],
)
def test_a_sweep_on_an_executor_equals_a_local_one(executor, tmp_path, monkeypatch):
    local = {rules: truc.odds(rules=rules) for rules in OPTIONS}
    monkeypatch.setenv("CARDSOLVE_CACHE", str(tmp_path))
    with executor() as running:
        assert truc.sweep(OPTIONS, executor=running) == local


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker_gives_the_local_values(cli, tmp_path, monkeypatch):
    command = "truc", "solve", "--all", "--ranks", 3, "--copies", 3, "--target", 3, "--json"
    local = cli(*command).json
    monkeypatch.setenv("CARDSOLVE_CACHE", str(tmp_path))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **settings) as cluster:
        killed = []

        def kill_a_busy_worker():
            deadline = time.monotonic() + 120
            while not killed and time.monotonic() < deadline:
                time.sleep(0.01)
                workers = list(cluster.scheduler.workers.values())
                busy = [worker for worker in workers if worker.processing]
                if busy and list(tmp_path.glob("*values.json")):
                    psutil.Process(busy[0].pid).kill()
                    killed.append(busy[0].address)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        remote = cli(*command, "--scheduler", cluster.scheduler_address).json
        killer.join()
        assert killed
        assert killed[0] not in cluster.scheduler.workers
    assert remote == local


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr(dask, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:  # Our own port, bound but not listening.
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = cli("truc", "solve", "--all", "--scheduler", address)
    assert outcome.status == 2
    assert f"no Dask scheduler answers at '{address}'" in outcome.err


@pytest.fixture
def scheduler(tmp_path):
    """A scheduler's process, on a free loopback port, and its address."""
    file = tmp_path / "scheduler.json"
    flags = "--host 127.0.0.1 --port 0 --no-dashboard --dashboard-address 127.0.0.1:0"
    command = sys.executable, "-m", "distributed.cli.dask_scheduler", *flags.split()
    with subprocess.Popen([*command, "--scheduler-file", file]) as process:
        while process.poll() is None and not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        yield process, json.loads(file.read_text())["address"]
        process.kill()


def test_a_cluster_without_workers_is_named_and_given_up(cli, scheduler, empty_cache, monkeypatch):
    monkeypatch.setattr(dask, "_POLL_SECONDS", 0.05)
    monkeypatch.setattr(dask, "_SECONDS_WITHOUT_WORKERS", 0.5)
    outcome = cli("truc", "solve", "--all", "--ranks", 2, "--scheduler", scheduler[1])
    assert outcome.status == 2
    assert "Waiting up to 0.5 s for a Dask worker." in outcome.err
    assert f"'{scheduler[1]}' has had no workers for 0.5 s" in outcome.err.splitlines()[-1]


@pytest.mark.slow
def test_a_scheduler_that_dies_leaves_the_finished_jobs_saved(scheduler, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])
    process, address = scheduler
    taken, saved = [], []

    def save():
        saved[:] = taken
        process.kill()

    def call(job):
        return functools.partial(time.sleep, 600 * job)

    jobs = Jobs("Test", [0, 1], call, lambda job, _: taken.append(job), save)
    jobs.ready = lambda job: job == 0 or bool(taken)
    command = sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"
    flags = "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with subprocess.Popen([*command, *flags]) as worker:
        try:
            refusal = pytest.raises(CardsolveError, match="has stopped answering")
            with refusal, dask.executor_at(address) as executor:
                jobs.run(executor)
        finally:
            worker.kill()
    assert saved == [0]
    assert "Traceback" not in caplog.text


def test_only_an_executor_will_do():
    with pytest.raises(InputError, match=r"client\.get_executor"):
        truc.solve_all(executor="dask")
