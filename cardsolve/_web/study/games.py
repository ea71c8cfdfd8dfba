"""The routes for playing against the bot."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from cardsolve import truc
from cardsolve._core.errors import FileError
from cardsolve._core.files import write_text
from cardsolve._sitting.setup import Setup
from cardsolve._web import limits
from cardsolve._web.api.bodies import Body, Level, Seed, Words, any_seed
from cardsolve._web.desk import answer
from cardsolve._web.outcomes import Refusal, Task
from cardsolve._web.study.kept_game import NAME, KeptGame, first_record, lock_of

router = APIRouter(prefix="/study")

_NO_SUCH_GAME = "there is no such game; it may have been deleted"


def _kept_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.txt") if NAME.fullmatch(path.stem)]


def _listed(folder: Path) -> list[dict[str, Any]]:
    games = []
    for path in _kept_in(folder):
        with suppress(FileNotFoundError):  # Another request has just deleted it.
            games.append((path.stat().st_mtime, path.stem))
    return [{"name": name, "played": played} for played, name in sorted(games, reverse=True)]


class NewGame(Body):
    """A game of Le Truc; or of Piquet, one deal, a partie or a partie au cent."""

    kind: Literal["truc", "deal", "partie", "cent"]
    level: Level
    seat: int = Field(0, ge=0, le=1)
    seed: Seed | None = None

    def start(self, folder: Path, name: str) -> dict[str, Any]:
        folder.mkdir(parents=True, exist_ok=True)
        if len(_kept_in(folder)) >= limits.GAMES:
            raise Refusal(409, f"{limits.GAMES:,} games are kept already; delete one first")
        setup = Setup(any_seed(self.seed), (self.level,), self.seat)
        write_text(path := folder / f"{name}.txt", first_record(self.kind, setup))
        _opened(path).play_on()  # Or the page could see that the bot has a carte blanche to weigh.
        return {"name": name}


class Action(Body):
    """What the user does, and the turn at which he chose it."""

    turn: int
    action: Words


class Round(Body):
    """A round of Le Truc that the bot is about to need, by the non-dealer's points first."""

    score: list[int]

    def solve(self) -> None:
        score: Any = self.score
        truc.solution_at(score)


def _opened(path: Path) -> KeptGame:
    """A game, which another request may delete at any point while it is being read."""
    try:
        return KeptGame(path)
    except (FileError, OSError):
        if path.is_file():
            raise
        raise Refusal(404, _NO_SUCH_GAME) from None


def _after(path: Path, step: Callable[[KeptGame], object] | None) -> dict[str, Any]:
    game = _opened(path)
    if step:
        step(game)
    return game.seen()


def _record_of(path: Path) -> dict[str, str]:
    return {"record": _opened(path).record()}


def _delete(path: Path) -> None:
    if path.is_file():
        with lock_of(path.parent):
            path.unlink(missing_ok=True)


def _path(request: Request, name: str) -> Path:
    if not NAME.fullmatch(name):
        raise Refusal(404, _NO_SUCH_GAME)
    return Path(request.app.state.games, f"{name}.txt")


async def _for_game(request: Request, name: str, task: Task) -> Response:
    """Piquet's table holds a bot, which needs Numba, so it stays out of the server's process."""
    if name.startswith("truc"):
        return await answer(request, task)
    return await answer(request, task, "piquet", quick=False)


async def _step(request: Request, name: str, step: Callable[[KeptGame], object] | None) -> Response:
    return await _for_game(request, name, partial(_after, _path(request, name), step))


@router.get("/games")
async def games(request: Request) -> Response:
    """The games that are kept, the latest first."""
    return await answer(request, partial(_listed, request.app.state.games))


@router.post("/games")
async def start(request: Request, new: NewGame) -> Response:
    """Deal a new game."""
    name = f"{'truc' if new.kind == 'truc' else 'piquet'}-{secrets.token_hex(8)}"
    return await _for_game(request, name, partial(new.start, request.app.state.games, name))


@router.get("/games/{name}")
async def look(request: Request, name: str) -> Response:
    """A game as the user sees it."""
    return await _step(request, name, None)


@router.post("/games/{name}/act")
async def act(request: Request, name: str, chosen: Action) -> Response:
    """The user's turn."""
    return await _step(request, name, methodcaller("act", chosen.turn, chosen.action))


@router.post("/games/{name}/play-on")
async def play_on(request: Request, name: str) -> Response:
    """The bot's turns."""
    return await _step(request, name, KeptGame.play_on)


@router.post("/games/{name}/stop")
async def stop(request: Request, name: str) -> Response:
    """End a game early."""
    return await _step(request, name, KeptGame.stop)


@router.get("/games/{name}/record")
async def record(request: Request, name: str) -> Response:
    """The record of a game that has ended."""
    return await _for_game(request, name, partial(_record_of, _path(request, name)))


@router.delete("/games/{name}")
async def delete(request: Request, name: str) -> Response:
    """Forget a game."""
    return await answer(request, partial(_delete, _path(request, name)))


@router.post("/truc/ready")
async def ready(request: Request, wanted: Round) -> Response:
    """Solve a round while the user looks at his cards."""
    return await answer(request, wanted.solve)
