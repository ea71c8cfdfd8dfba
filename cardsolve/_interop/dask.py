"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from cardsolve._core.errors import InputError, missing_extra

try:
    import distributed
except ImportError as error:
    raise missing_extra("Dask", "dask") from error

_CONNECT_SECONDS = 5


@contextmanager
def executor_at(address: str) -> Iterator[Executor]:
    """Connect to a scheduler. Dask itself runs again whatever a lost worker was doing."""
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r} ({error})") from error
    with client:
        yield client.get_executor(pure=False)
