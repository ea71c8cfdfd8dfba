"""The server: its routes, error handlers and guards as one application, and running that."""

import ipaddress
import re
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any

import platformdirs
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

import cardsolve
from cardsolve._core.checks import quoted
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError, suggestion
from cardsolve._web import routes
from cardsolve._web.bodies import TOO_DEEP
from cardsolve._web.dispatch import Dispatcher
from cardsolve._web.guards import Guards, Origin, origin_in
from cardsolve._web.responses import Refusal, failure
from cardsolve._web.study import analysis, drill, games, pages
from cardsolve._web.warm_up import warming_up

_ABOUT = "Advice, bots, rules and reviews for Le Truc and Piquet. No route keeps any state."


def _describe_fault(fault: dict[str, Any], missing: list[str]) -> str:
    """What Pydantic found wrong with a body, worded like the library's own errors."""
    field = quoted(".".join(str(part) for part in fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        return f"the body is not JSON: {fault['ctx']['error']}"
    if len(fault["loc"]) < 2:
        return "the body must be one JSON object"
    if fault["type"] == "missing":
        return f"{field} is missing"
    if fault["type"] == "extra_forbidden":
        meant = suggestion(fault["loc"][-1], missing)
        return f"{field} is not a field of this route{meant}; /openapi.json lists them"
    return f"{field}: {fault['msg'][:1].lower()}{fault['msg'][1:]}"


async def _on_bad_body(_: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    # A field that is misspelt is also missing under its right name, which would hide the cause.
    faults = error.errors()
    unknown = [fault for fault in faults if fault["type"] == "extra_forbidden"]
    missing = [str(fault["loc"][-1]) for fault in faults if fault["type"] == "missing"]
    return failure(400, _describe_fault((unknown or faults)[0], missing)).response()


async def _on_bad_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if isinstance(error.__cause__, RecursionError):  # The body was too deep even to be parsed.
        return failure(400, TOO_DEEP).response()
    path = quoted(request.scope["path"])
    messages = {
        400: "the body is not JSON that can be read",
        404: f"there is nothing at {path}; /openapi.json lists the routes",
        405: f"{path} does not take {request.method}",
    }
    status = error.status_code
    response = failure(status, messages.get(status, error.detail)).response()
    response.headers.update(error.headers or {})
    return response


async def _on_refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return error.reply.response()


@asynccontextmanager
async def _with_a_dispatcher(app: FastAPI) -> AsyncIterator[None]:
    app.state.dispatcher = Dispatcher()
    try:
        yield
    finally:
        app.state.dispatcher.close()


def _make_app(
    folder: Path, hosts: Sequence[str], origins: Sequence[Origin], anywhere: bool
) -> Guards:
    """The application, which keeps games in a `folder`. `Guards` explains the rest."""
    app = FastAPI(
        title="cardsolve",
        description=_ABOUT,
        version=cardsolve.__version__,
        docs_url=None,  # Those pages load their code from the network.
        redoc_url=None,
        lifespan=_with_a_dispatcher,
    )
    app.state.games = folder
    app.include_router(routes.router)
    for part in analysis, games, drill, pages:
        app.include_router(part.router, include_in_schema=False)
    app.add_exception_handler(RequestValidationError, _on_bad_body)
    app.add_exception_handler(HTTPException, _on_bad_route)
    app.add_exception_handler(Refusal, _on_refusal)
    return Guards(app, hosts, origins, anywhere)  # Outside FastAPI, whose own 500 needs CORS too.


class _Server(uvicorn.Server):
    """On Ctrl-C, refuses the requests that wait for a solve. Uvicorn's own would wait for them."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        guards: Any = self.config.app
        guards.app.state.dispatcher.give_up()
        await super().shutdown(sockets)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        bound = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {quoted(host)}, port {port}: {getattr(error, 'strerror', error)}. "
            "Choose another with --host or --port"
        ) from error
    # Only with its protocol named does asyncio send small answers without a delay of 40 ms.
    return socket.socket(family, kind, protocol, bound.detach())


def _checked_origin(text: str) -> Origin:
    if not (origin := origin_in(text)):
        raise InputError(f"an origin is written as https://example.org:8080, not {quoted(text)}")
    return origin


def _checked_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9_.-]+", text.lower()):
        raise InputError(f"--allow-host takes a name alone, like example.org, not {quoted(text)}")
    return text


def _games_folder(given: Path | None) -> Path:
    folder = given or platformdirs.user_data_path("cardsolve") / "games"
    if folder.exists() and not folder.is_dir():
        raise FileError(f"cannot keep games in {folder}: it is not a folder")
    return folder.absolute()


def run(
    host: str,
    port: int,
    browser: bool,
    games: Path | None,
    hosts: Sequence[str],
    origins: Sequence[str],
    warm_up: bool,
) -> None:
    """Listen, open the page, and serve until Ctrl-C. The arguments are `cardsolve serve`'s."""
    hosts, allowed = [host, *map(_checked_name, hosts)], [*map(_checked_origin, origins)]
    folder = _games_folder(games)
    with _listener(host, port) as listener:
        name, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(name)
        app = _make_app(folder, hosts, allowed, anywhere=not address.is_loopback)
        if address.is_unspecified:
            name = "localhost"
        elif address.version == 6:
            name = f"[{name}]"
        url = f"http://{name}:{port}/"
        print(f"The study table is at {url} until you press Ctrl-C.")
        print(f"Games are kept in {printable(folder)}.", flush=True)
        if not address.is_loopback:
            print("Anybody who can reach this machine can use it, and see the games.", flush=True)
        if browser:  # Its request waits in the socket until the server is ready.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        with warming_up() if warm_up else nullcontext():
            _Server(config).run([listener])
