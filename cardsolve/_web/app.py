"""The routes and their guards, as one application."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

import cardsolve
from cardsolve._core.checks import quoted
from cardsolve._core.errors import suggestion
from cardsolve._web.api import piquet, truc
from cardsolve._web.api.bodies import TOO_DEEP
from cardsolve._web.desk import Desk, response_of
from cardsolve._web.guards import Guards, Origin
from cardsolve._web.outcomes import Refusal, failure
from cardsolve._web.study import drill, explorer, games, pages

_ABOUT = "Advice, bots, rules and reviews for Le Truc and Piquet. No route keeps any state."


def _sentence(fault: dict[str, Any], missing: list[str]) -> str:
    """What Pydantic found wrong with a body, in the library's voice."""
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
    return response_of(failure(400, _sentence((unknown or faults)[0], missing)))


async def _on_bad_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if isinstance(error.__cause__, RecursionError):  # The body was too deep even to be parsed.
        return response_of(failure(400, TOO_DEEP))
    path = quoted(request.scope["path"])
    messages = {
        400: "the body is not JSON that can be read",
        404: f"there is nothing at {path}; /openapi.json lists the routes",
        405: f"{path} does not take {request.method}",
    }
    status = error.status_code
    response = response_of(failure(status, messages.get(status, error.detail)))
    response.headers.update(error.headers or {})
    return response


async def _on_refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, Refusal)
    return response_of(failure(error.status, str(error)))


@asynccontextmanager
async def _with_a_desk(app: FastAPI) -> AsyncIterator[None]:
    app.state.desk = Desk()
    try:
        yield
    finally:
        app.state.desk.close()


def make_app(
    folder: Path, hosts: Sequence[str], origins: Sequence[Origin], anywhere: bool
) -> Guards:
    """The application, which keeps games in a `folder`. `Guards` explains the rest."""
    app = FastAPI(
        title="cardsolve",
        description=_ABOUT,
        version=cardsolve.__version__,
        docs_url=None,  # Those pages load their code from the network.
        redoc_url=None,
        lifespan=_with_a_desk,
    )
    app.state.games = folder
    for part in truc, piquet:
        app.include_router(part.router)
    for part in explorer, games, drill, pages:
        app.include_router(part.router, include_in_schema=False)
    app.add_exception_handler(RequestValidationError, _on_bad_body)
    app.add_exception_handler(HTTPException, _on_bad_route)
    app.add_exception_handler(Refusal, _on_refusal)
    return Guards(app, hosts, origins, anywhere)  # Outside FastAPI, whose own 500 needs CORS too.
