import functools
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

from cardsolve import CardsolveError
from cardsolve._core.workers import Jobs


def slower_for_the_first(job):
    if job == 0:
        time.sleep(0.02)
    return 1 / (job - 5)


def run(jobs, executor, **options):
    taken, saved = [], []
    work = Jobs(
        "Test",
        jobs,
        call=lambda job: functools.partial(slower_for_the_first, job),
        take=lambda job, _: taken.append(job),
        save=lambda: saved.append(list(taken)),
        **{name: functools.partial(option, taken) for name, option in options.items()},
    )
    try:
        work.run(executor)
    finally:
        assert saved[-1] == taken  # However it ended.
    return taken


@pytest.fixture(params=["here", "on threads"])
def executor(request):
    with ThreadPoolExecutor(3) as pool:
        yield None if request.param == "here" else pool


def test_results_are_taken_in_order(executor):
    assert run([0, 1, 2, 3], executor) == [0, 1, 2, 3]


def test_a_job_waits_for_those_that_it_depends_on(executor):
    taken = run([0, 1, 2, 3], executor, ready=lambda taken, job: job != 1 or 0 in taken)
    assert (sorted(taken), taken.index(0) < taken.index(1)) == ([0, 1, 2, 3], True)


def test_what_is_done_is_saved_before_a_failure_is_raised(executor):
    with pytest.raises(ZeroDivisionError):
        run([0, 1, 5, 6], executor)


def test_a_job_that_the_executor_drops_is_one_error():
    class Dropping(Executor):
        def submit(self, work):
            future = Future()
            if work.args == (2,):
                future.cancel()
                future.set_running_or_notify_cancel()
            else:
                future.set_result(work())
            return future

    with pytest.raises(CardsolveError, match="the executor dropped a job"):
        run([0, 1, 2, 3], Dropping(), ready=lambda *_: True)
