"""The pages and their files, the odds and the sheets that some show, and a request's progress."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from cardsolve import piquet, truc
from cardsolve._answers import piquet as piquet_answers, truc as truc_answers
from cardsolve._answers.scenes import truc as truc_scenes
from cardsolve._formats.templating import COMPONENTS, render
from cardsolve._web.dispatch import progress_of, respond
from cardsolve._web.study.forms import PIQUET, TITLES, GameForm

router = APIRouter()

_PAGES = {"play": "Play", "review": "Review", "drill": "Drill"}
# Each game's own pages, by what follows its name in their paths.
_TABS = {game: {"": "Explore", "/rules": "Rules", "/odds": "Odds"} for game in truc_scenes.GAMES}
_TABS["truc"]["/sheet"] = "Cheat sheet"
_TABS[PIQUET] = {"": "Explore", "/rules": "Rules", "/crib": "Crib"}

# Windows may take any type for a suffix from its registry, so they are given here.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# A request chooses among these by name, and so can reach no other file.
_FILES = {
    path.name: path
    for path in (*COMPONENTS, *Path(__file__).with_name("static").rglob("*"))
    if path.suffix in _TYPES
}


class Score(GameForm):
    """A round of a game, by the non-dealer's points first."""

    first: int = 0
    second: int = 0

    def odds(self) -> truc_answers.TrucOdds:
        return truc_answers.of_odds(truc.odds(rules=self.truc_rules()))

    def sheet(self) -> dict[str, str]:
        """The markup that a report has for its cheat sheet."""
        solution = truc.solution_at((self.first, self.second), rules=self.truc_rules())
        sheet = truc.cheat_sheet(solution)
        return {"html": render("cardsolve.truc._export", "sheet.html", sheet=sheet)}


def _page(template: str, title: str, game: str = "truc", **values: object) -> HTMLResponse:
    common = {
        "page": template,
        "title": title,
        "game": game,
        "titles": TITLES,
        "tabs": _TABS[game],
        "family": truc_scenes.GAMES,
        "scenes": truc_scenes,
    }
    return HTMLResponse(render(__package__, f"{template}.html", **common, **values))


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


@router.post("/study/odds")
async def odds(request: Request, score: Score) -> Response:
    """A game's odds at every score."""
    return await respond(request, score.odds, score.queue(), cached=True)


@router.post("/study/sheet")
async def sheet(request: Request, score: Score) -> Response:
    """The cheat sheet for a round."""
    return await respond(request, score.sheet, score.queue(), quick=False, cached=True)


@router.get("/")
async def home() -> HTMLResponse:
    """The first page."""
    return _page("home", "The study table")


@router.get("/{name}")
async def page(name: str, game: str = "truc") -> HTMLResponse:
    """A game's explorer, or a page that serves every game."""
    if name in TITLES:
        return _page("explore", TITLES[name], name)
    if name not in _PAGES:
        raise HTTPException(404)
    return _page(name, _PAGES[name], game if game in TITLES else "truc")


@router.get("/{game}/{tab}")
async def page_of_a_game(game: str, tab: str) -> HTMLResponse:
    """Its rules, its odds, or a sheet to print."""
    if not (title := _TABS.get(game, {}).get(f"/{tab}")):
        raise HTTPException(404)
    values = {"crib": piquet_answers.of_crib(piquet.crib())} if tab == "crib" else {}
    return _page(tab, f"{TITLES[game]}: {title.lower()}", game, **values)
