"""Run the library for one request, and make what comes of it ready to send."""

import json
import logging
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from cardsolve._core.errors import CardsolveError, InputError
from cardsolve._core.haste import WouldWait

Task = Callable[[], Any]  # It gives what is to be sent as JSON, and it can be pickled.

_log = logging.getLogger("cardsolve")
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class Refusal(Exception):
    """An error that has its own HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Outcome(NamedTuple):
    """An answer or an error, with the notices that a command would print beside it."""

    status: int
    body: bytes
    notices: tuple[str, ...] = ()


def failure(status: int, message: str) -> Outcome:
    """An error, in the form that `--json` gives one."""
    return Outcome(status, json.dumps({"error": message}).encode())


def _divert(record: logging.LogRecord) -> bool:
    """A warning about a request is for its sender, and not for the server's terminal."""
    notices = _notices.get()
    if notices is None or record.levelno != logging.WARNING:
        return True
    notices.append(record.getMessage())
    return False


_log.addFilter(_divert)


def perform(task: Task) -> Outcome:
    """Run a task. Only `WouldWait` is raised."""
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        body = json.dumps(task(), allow_nan=False).encode()
        return Outcome(200, body, tuple(dict.fromkeys(notices)))
    except WouldWait:
        raise
    except Refusal as refusal:
        return failure(refusal.status, str(refusal))
    except InputError as error:
        return failure(400, str(error))
    except (CardsolveError, OSError, MemoryError) as error:
        return failure(503, str(error) or "there is not enough memory")
    except Exception:
        _log.exception("A request failed.")
        return failure(500, "cardsolve failed on this request; the server's terminal says where")
    finally:
        _notices.reset(token)
