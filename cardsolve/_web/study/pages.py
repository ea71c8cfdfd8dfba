"""The pages, their files, and the progress of a request."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse

from cardsolve._answers.scenes import HOUSE_RULES
from cardsolve._formats.templating import COMPONENTS, render
from cardsolve._web.dispatch import progress_of

router = APIRouter()

_TITLES = {"truc": "Le Truc", "piquet": "Piquet", "play": "Play", "drill": "Drill"}
# Windows may take any type for a suffix from its registry, so they are given here.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# A request chooses among these by name, and so can reach no other file.
_FILES = {
    path.name: path
    for path in (*COMPONENTS, *Path(__file__).with_name("static").rglob("*"))
    if path.suffix in _TYPES
}


def _page(name: str, title: str) -> HTMLResponse:
    values = {"name": name, "title": title, "pages": _TITLES, "house_rules": HOUSE_RULES}
    return HTMLResponse(render(__package__, f"{name}.html", **values))


@router.get("/static/{name}")
async def static_file(name: str) -> FileResponse:
    """A script, a style sheet or a picture."""
    if name not in _FILES:
        raise HTTPException(404)
    return FileResponse(_FILES[name], media_type=_TYPES[_FILES[name].suffix])


@router.get("/study/progress/{ticket}")
async def progress(request: Request, ticket: str) -> Any:
    """How far a slow request has come."""
    return progress_of(request, ticket)


@router.get("/")
async def home() -> HTMLResponse:
    """The first page."""
    return _page("home", "The study table")


@router.get("/{name}")
async def page(name: str) -> HTMLResponse:
    """Any other."""
    if name not in _TITLES:
        raise HTTPException(404)
    return _page(name, _TITLES[name])
