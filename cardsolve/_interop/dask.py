"""A Dask cluster as an executor."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress

from cardsolve._core.errors import CardsolveError, InputError, missing_extra

try:
    import distributed
except ImportError as error:
    raise missing_extra("Dask", "dask") from error

_CONNECT_SECONDS = 5
_POLL_SECONDS = 1.0
_SECONDS_WITHOUT_WORKERS = 30.0

_log = logging.getLogger("cardsolve")


class _WorkerWatch(threading.Thread):
    """Cancels the jobs on a cluster that stays without workers, where Dask would wait for ever.

    It watches while the jobs wait, since an adaptive cluster starts workers only once it has some.
    """

    def __init__(self, client: distributed.Client, executor: Executor) -> None:
        super().__init__(name="cardsolve", daemon=True)
        self._client, self._executor = client, executor
        self.finished, self.gave_up = threading.Event(), False

    def run(self) -> None:
        deadline = None
        with suppress(Exception):  # If the scheduler is lost, Dask cancels the jobs itself.
            while not self.finished.wait(_POLL_SECONDS):
                if self._client.nthreads():
                    deadline = None
                elif deadline is None:
                    deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
                    _log.info("Waiting up to %g s for a Dask worker.", _SECONDS_WITHOUT_WORKERS)
                elif time.monotonic() > deadline:
                    self.gave_up = True
                    self._executor.shutdown(wait=False)
                    return


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Dask's client logs a traceback when its scheduler is lost, beside our own message."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    log = logging.getLogger("distributed.client")
    log.addFilter(is_plain)
    try:
        yield
    finally:
        log.removeFilter(is_plain)


@contextmanager
def executor_at(address: str) -> Iterator[Executor]:
    """Connect to a scheduler. Dask itself runs again whatever a lost worker was doing."""
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r} ({error})") from error
    with _without_tracebacks(), client:
        executor = client.get_executor(pure=False)
        watch = _WorkerWatch(client, executor)
        watch.start()
        try:
            yield executor
        except Exception as error:
            if watch.gave_up:
                fault = f"has had no workers for {_SECONDS_WITHOUT_WORKERS:g} s"
            elif client.status != "running":
                fault = "has stopped answering"
            elif isinstance(error, distributed.KilledWorker):
                fault = "lost every worker that tried one of the jobs, perhaps for lack of memory"
            else:
                raise
            raise CardsolveError(
                f"the Dask scheduler at {address!r} {fault}. The jobs that were finished are kept, "
                "and the same command goes on from them"
            ) from error
        finally:
            watch.finished.set()
