"""The routes for playing against the bot.

The server keeps each game as a saved game on disk, like those of the terminal's `play`. A request
reads the file, takes its step and writes it again, so a restart loses nothing.
"""

import itertools
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, Literal

import filelock
from fastapi import APIRouter, Request, Response
from pydantic import Field

from cardsolve import piquet, truc
from cardsolve._answers import scenes
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import file_lock, write_text
from cardsolve._formats.notation import record_text
from cardsolve._play.saved_games import SavedGame, Setup, stored_setup
from cardsolve._play.table import State, Table
from cardsolve._web import limits
from cardsolve._web.bodies import Body, Level, Seed, Words, any_seed
from cardsolve._web.dispatch import respond
from cardsolve._web.responses import Refusal, Task
from cardsolve.piquet._play import table as piquet_table
from cardsolve.truc._play import table as truc_table

router = APIRouter(prefix="/study")

_NAME = re.compile(r"(truc|piquet)-[0-9a-f]{16}")
_SEATS = 2
_STOPPED = "# The player stopped here.\n"
_MOVED_ON = "the game has moved on since this page was drawn, so that step was not taken"
_NO_SUCH_GAME = "there is no such game; it may have been deleted"


def _new_table(kind: str, setup: Setup) -> Table[Any, Any]:
    if kind == "truc":
        return truc_table.TrucTable(setup, truc_table.Start(truc.Game()))
    if kind == "deal":
        start = piquet_table.Start(None, [piquet.Deal.shuffled(setup.rng())])
    else:
        rules = piquet.Rules(target=100 if kind == "cent" else None)
        start = piquet_table.Start(piquet.Partie(rules))
    return piquet_table.PiquetTable(setup, start, piquet.player, piquet.advise)


def _resumed_table(path: Path, setup: Setup) -> tuple[Table[Any, Any], Callable[[Any], Any]]:
    """The table of a saved game, and the function that gives its scene."""
    if path.name.startswith("truc"):
        return truc_table.TrucTable(setup, truc_table.Start.recorded(path)), scenes.of_truc_table
    start = piquet_table.Start.recorded(path)
    table = piquet_table.PiquetTable(setup, start, piquet.player, piquet.advise)
    return table, scenes.of_piquet_table


def lock_of(folder: Path) -> filelock.BaseFileLock:
    """Hold this to change any game in a folder."""
    return file_lock(folder / ".lock")


class KeptGame:
    """One game, as its file stands. Another request may delete that at any moment."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = SavedGame(path, record_text(path))
            if (setup := stored_setup(path, _SEATS)) is None:
                raise InputError("the game's record has lost the line that says how it was set up")
            self._table, self._scene_of = _resumed_table(path, setup)
        except (FileError, OSError):
            if path.is_file():
                raise
            raise Refusal(404, _NO_SUCH_GAME) from None
        self._stopped = _STOPPED in self._file.text

    def act(self, turn: int, typed: str) -> None:
        """Take the user's action, if the game is still at the `turn` that he saw."""
        table = self._table
        if self._over or turn != len(table.states) or not table.now.is_users_turn:
            raise Refusal(409, _MOVED_ON)
        before = table.record()
        table.take(table.read(typed))
        # A record has no line for Elder's keeping a carte blanche quiet, until Younger has spoken.
        if table.record() == before:
            self.play_on()
        else:
            self._save()

    def play_on(self) -> None:
        """Take every turn up to the next that the user is asked about."""
        table = self._table
        while self._is_waiting:
            is_formality = table.now.is_users_turn
            table.take(table.now.deal.actions()[0] if is_formality else table.bot_action())
        self._save()

    def stop(self) -> None:
        """End the game where it stands."""
        self._stopped = not self._table.over
        self._save()

    def record(self) -> str:
        """The record, which shows the bot's cards."""
        if not self._over:
            raise Refusal(409, "the record shows the bot's cards, so finish or stop the game first")
        return self._file.text

    def seen(self) -> dict[str, Any]:
        """All that the browser is told."""
        return {
            "name": self._file.path.stem,
            "level": self._table.setup.against[0],
            "turn": len(self._table.states),
            "over": self._over,
            "stopped": self._stopped,
            "waiting": self._is_waiting,
            "news": self._news(),
            "scene": self._scene_of(self._table),
        }

    @property
    def _over(self) -> bool:
        return self._stopped or self._table.over

    @property
    def _is_waiting(self) -> bool:
        """Whether the game can go on without the user."""
        return not self._over and not self._asks_user(self._table.now)

    def _asks_user(self, state: State[Any, Any]) -> bool:
        return state.is_users_turn and not self._table.is_formality(state)

    def _news(self) -> list[str]:
        """What has happened since the user was last asked, with what he then did."""
        states = self._table.states
        earlier = reversed(range(len(states) - 1))
        since = next((at for at in earlier if self._asks_user(states[at])), 0)
        steps = itertools.pairwise(states[since:])
        return [line.strip() for step in steps for line in self._table.news(*step)]

    def _save(self) -> None:
        path, text = self._file.path, self._table.saved_text(_STOPPED if self._stopped else "")
        with lock_of(path.parent):
            if not (path.is_file() and self._file.save(text)):
                raise Refusal(409, _MOVED_ON)


def _kept_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.txt") if _NAME.fullmatch(path.stem)]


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
        write_text(path := folder / f"{name}.txt", _new_table(self.kind, setup).saved_text())
        KeptGame(path).play_on()  # Or the page could see that the bot has a carte blanche to weigh.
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


def _after(path: Path, step: Callable[[KeptGame], object] | None) -> dict[str, Any]:
    game = KeptGame(path)
    if step:
        step(game)
    return game.seen()


def _record_of(path: Path) -> dict[str, str]:
    return {"record": KeptGame(path).record()}


def _delete(path: Path) -> None:
    if path.is_file():
        with lock_of(path.parent):
            path.unlink(missing_ok=True)


def _path(request: Request, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise Refusal(404, _NO_SUCH_GAME)
    return Path(request.app.state.games, f"{name}.txt")


async def _for_game(request: Request, name: str, task: Task) -> Response:
    """Piquet's table holds a bot, which needs Numba, so it stays out of the server's process."""
    if name.startswith("truc"):
        return await respond(request, task)
    return await respond(request, task, "piquet", quick=False)


async def _step(request: Request, name: str, step: Callable[[KeptGame], object] | None) -> Response:
    return await _for_game(request, name, partial(_after, _path(request, name), step))


@router.get("/games")
async def games(request: Request) -> Response:
    """The games that are kept, the latest first."""
    return await respond(request, partial(_listed, request.app.state.games))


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
    return await respond(request, partial(_delete, _path(request, name)))


@router.post("/truc/ready")
async def ready(request: Request, wanted: Round) -> Response:
    """Solve a round while the user looks at his cards."""
    return await respond(request, wanted.solve)
