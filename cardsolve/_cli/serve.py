"""`cardsolve serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cardsolve._core.errors import missing_extra

_EXTRA = "cachetools", "fastapi", "pydantic", "starlette", "uvicorn"


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    games: Annotated[
        Path | None,
        Option(help="The folder to keep games in.", show_default="the user's data folder"),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also answer to this host name.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="URL", help="Let pages from this origin call the API.")
    ] = None,
) -> None:
    """Start the study table in the browser, and the HTTP API."""
    try:
        from cardsolve._web.server import run
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise missing_extra(error.name, "web") from error
    run(host, port, browser, games, allow_host or [], allow_origin or [])
