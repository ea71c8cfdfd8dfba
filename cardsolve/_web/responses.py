"""Run the library for one request, and turn its result or its error into a response."""

import json
import logging
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

from starlette.responses import Response

from cardsolve._answers import Error, to_json
from cardsolve._core.errors import CardsolveError, InputError
from cardsolve._core.progress import WouldBlock

# It returns what is to be sent as JSON. It must pickle, since a worker process may run it.
Task = Callable[[], object]

NOTICES_HEADER = "Cardsolve-Notices"

_MOST_NOTICES, _NOTICE_LENGTH = 10, 300  # A header must be short.

_log = logging.getLogger("cardsolve")
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class Reply(NamedTuple):
    """A response in a form that can be cached, or sent back by a worker process."""

    status: int
    body: bytes
    notices: tuple[str, ...] = ()  # The warnings that a command would print on standard error.

    def response(self) -> Response:
        headers = {"Retry-After": "5"} if self.status == 503 else {}
        if self.notices:
            shown = [notice[:_NOTICE_LENGTH] for notice in self.notices[:_MOST_NOTICES]]
            if more := len(self.notices) - len(shown):
                shown.append(f"There are {more} more.")
            headers[NOTICES_HEADER] = json.dumps(shown)
        return Response(self.body, self.status, headers, "application/json")


def failure(status: int, message: str) -> Reply:
    """An error, in the form that `--json` gives one."""
    return Reply(status, to_json(Error(message)).encode())


class Refusal(Exception):
    """An error that has its own HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.reply = failure(status, message)


def _collect_notice(record: logging.LogRecord) -> bool:
    """A log filter that sends a task's warnings to the client, not to the server's terminal."""
    notices = _notices.get()
    if notices is None or record.levelno != logging.WARNING:
        return True
    notices.append(record.getMessage())
    return False


_log.addFilter(_collect_notice)


def run_task(task: Task) -> Reply:
    """Run a task. Every exception but `WouldWait` becomes a reply."""
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        body = to_json(task(), allow_nan=False).encode()
        return Reply(200, body, tuple(dict.fromkeys(notices)))
    except WouldBlock:
        raise
    except Refusal as refusal:
        return refusal.reply
    except InputError as error:
        return failure(400, str(error))
    except (CardsolveError, OSError, MemoryError) as error:
        return failure(503, str(error) or "there is not enough memory")
    except Exception:
        _log.exception("A request failed.")
        return failure(500, "cardsolve failed on this request; the server's terminal says where")
    finally:
        _notices.reset(token)
