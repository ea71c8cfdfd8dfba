"""The routes for playing against the bot.

The server keeps each game as a saved game on disk, like those of the terminal's `play`. A request
reads the file, takes its step and writes it again, so a restart loses nothing.
"""

import functools
import re
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Annotated, Any, Literal

import filelock
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from cardsolve import piquet, truc
from cardsolve._answers import truc as truc_answers
from cardsolve._answers.scenes import YOU, Line, piquet as piquet_scenes, truc as truc_scenes
from cardsolve._core.errors import CardsolveError, FileError, InputError
from cardsolve._core.filesystem import file_lock, write_text
from cardsolve._core.progress import about_to_block
from cardsolve._formats.notation import record_text
from cardsolve._play.protocol import Player
from cardsolve._play.saved_games import SavedGame, Setup, stored_setup
from cardsolve._play.table import Table
from cardsolve._web import limits
from cardsolve._web.bodies import Body, Level, Seed, Words, any_seed
from cardsolve._web.dispatch import QueueName, respond
from cardsolve._web.responses import Refusal
from cardsolve._web.study.forms import PIQUET, TITLES, GameForm, queue_for
from cardsolve.piquet._play import table as piquet_table
from cardsolve.truc._play import table as truc_table

router = APIRouter(prefix="/study/games")

Step = Callable[["KeptGame"], object]
Count = Annotated[int, Query(ge=0)]

_NAME = re.compile(r"(truc|piquet)-[0-9a-f]{16}")  # By the family.
_SEATS = 2
_LISTED = 12  # Games at a time. Each is replayed to find its score.
_STOPPED = "# The player stopped here.\n"
_MOVED_ON = "the game has moved on since this page was drawn, so that step was not taken"
_NO_SUCH_GAME = "there is no such game; it may have been deleted"


def _piquet_bot(name: str, **how: Any) -> Player:
    """`piquet.player`, made at its first turn. It needs Numba, so only a worker may ask it."""
    made = functools.cache(lambda: piquet.player(name, **how))

    def act(view: piquet.View) -> str:
        about_to_block("solving")
        return made()(view)

    return act


def _piquet_table(setup: Setup, start: piquet_table.Start) -> piquet_table.PiquetTable:
    return piquet_table.PiquetTable(setup, start, _piquet_bot, lambda view: piquet.advise(view))


def lock_of(folder: Path) -> filelock.BaseFileLock:
    """Hold this to change any game in a folder."""
    return file_lock(folder / ".lock")


class KeptGame:
    """One game, as its file stands. Another request may delete that at any moment.

    A step changes only the table. Nothing is written until `save`, so a step that turns out to need
    a worker can be taken again there.
    """

    def __init__(self, path: Path) -> None:
        self._table: Table[Any, Any]
        try:
            self._file = SavedGame(path, record_text(path))
            if (setup := stored_setup(path, _SEATS)) is None:
                raise InputError("the game's record has lost the line that says how it was set up")
            if path.name.startswith(PIQUET):
                self._table = _piquet_table(setup, piquet_table.Start.recorded(path))
            else:
                self._table = truc_table.TrucTable(setup, truc_table.Start.recorded(path))
        except (FileError, OSError):
            if path.is_file():
                raise
            raise Refusal(404, _NO_SUCH_GAME) from None
        self._stopped = _STOPPED in self._file.text
        self._as_read = self._table.now, self._stopped

    def act(self, turn: int, typed: str) -> None:
        """Take the user's action, if the game is still at the `turn` that he saw."""
        self._check_turn(turn)
        if self._is_waiting:
            raise Refusal(409, _MOVED_ON)
        self._table.take(self._table.read(typed))

    def undo(self, turn: int) -> None:
        """Take back his last choice, and all that followed."""
        self._check_turn(turn)
        if not self._table.undo():
            raise Refusal(409, "there is nothing to take back")

    def play_on(self) -> None:
        """Take every turn up to the next that the user is asked about."""
        while self._is_waiting:
            self._take_unasked()

    def stop(self) -> None:
        """End the game where it stands."""
        self._stopped = not self._table.over

    def save(self) -> None:
        """Write the game, if it has changed.

        It never rests at the bot's turn to speak of carte blanche. A record leaves that turn out
        unless he has one, so the page could tell.
        """
        while self._is_waiting and getattr(self._table.now.deal, "phase", None) == "blanche":
            self._take_unasked()
        if (self._table.now, self._stopped) == self._as_read:
            return
        path, text = self._file.path, self._table.saved_text(_STOPPED if self._stopped else "")
        with lock_of(path.parent):
            if not (path.is_file() and self._file.save(text)):
                raise Refusal(409, _MOVED_ON)

    def record(self) -> str:
        """The record, which shows the bot's cards."""
        if not self._over:
            raise Refusal(409, "the record shows the bot's cards, so finish or stop the game first")
        return self._file.text

    def seen(self, first: int) -> dict[str, Any]:
        """All that the browser is told, from the `first` deal that it lacks."""
        earlier = self._table.states[:-1]
        return {
            "turn": len(self._table.states),
            "over": self._over,
            "stopped": self._stopped,
            "waiting": self._is_waiting,
            "can_undo": any(state.is_users_turn and not state.is_forced for state in earlier),
            "title": TITLES[(line := self._line(first)).game],
            "line": line,
        }

    def summary(self) -> dict[str, Any]:
        """Its row in the list of games."""
        line = self._line(sys.maxsize)
        frame, standing = line.deals[-1].frames[-1], f"{line.deals[-1].title}, in play"
        if self._stopped:
            standing = "Stopped"
        elif frame.result:
            standing = {0: "Won", 1: "Lost", None: "Drawn"}[frame.result.winner]
        return {
            "title": TITLES[line.game],
            "opponent": line.names[1],
            "score": [player.points for player in frame.players],
            "standing": standing,
            "over": self._over,
        }

    def _line(self, first: int) -> Line:
        names = YOU, f"{self._table.setup.against[0].capitalize()} bot"
        if isinstance(self._table, piquet_table.PiquetTable):
            return piquet_scenes.of_table(self._table, names, first, self._over)
        assert isinstance(self._table, truc_table.TrucTable)
        return truc_scenes.of_table(self._table, names, first, self._over)

    @property
    def _over(self) -> bool:
        return self._stopped or self._table.over

    @property
    def _is_waiting(self) -> bool:
        """Whether the game can go on without the user."""
        now = self._table.now
        return not self._over and (not now.is_users_turn or self._table.is_formality(now))

    def _check_turn(self, turn: int) -> None:
        if self._over or turn != len(self._table.states):
            raise Refusal(409, _MOVED_ON)

    def _take_unasked(self) -> None:
        table = self._table
        table.take(table.now.deal.actions()[0] if table.now.is_forced else table.bot_action())


def _kept_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.txt") if _NAME.fullmatch(path.stem)]


@functools.lru_cache(limits.GAMES)
def _summary(path: Path, played: int) -> dict[str, Any]:
    """That of a game as it was at some time. One that cannot be read is listed, to be deleted."""
    try:
        row = KeptGame(path).summary()
    except CardsolveError:
        row = {
            "title": "A damaged game",
            "opponent": "",
            "score": [],
            "standing": "",
            "over": False,
        }
    return {"name": path.stem, "played": played / 1e9, **row}


def _listed(folder: Path, skip: int) -> dict[str, Any]:
    times, games = [], []
    for path in _kept_in(folder):
        with suppress(FileNotFoundError):  # Another request has just deleted it.
            times.append((path.stat().st_mtime_ns, path))
    for played, path in sorted(times, reverse=True)[skip : skip + _LISTED]:
        with suppress(Refusal):  # The same.
            games.append(_summary(path, played))
    return {"games": games, "more": len(times) > skip + _LISTED}


class NewGame(GameForm):
    """A game to deal. Piquet's `length` is one deal, a partie, or a partie au cent."""

    length: Literal["deal", "partie", "cent"] = "deal"
    level: Level = "casual"
    seat: int = Field(0, ge=0, le=1)
    seed: Seed | None = None

    def start(self, folder: Path, name: str) -> dict[str, Any]:
        setup = Setup(any_seed(self.seed), (self.level,), self.seat)
        text = self._table(setup).saved_text()
        folder.mkdir(parents=True, exist_ok=True)
        if len(_kept_in(folder)) >= limits.GAMES:
            raise Refusal(409, f"{limits.GAMES:,} games are kept already; delete one first")
        write_text(folder / f"{name}.txt", text)
        return {"name": name}

    def _table(self, setup: Setup) -> Table[Any, Any]:
        if self.game != PIQUET:
            return truc_table.TrucTable(setup, truc_table.Start(truc.Game(self.truc_rules())))
        options: dict[str, Any] = self.options
        rules = piquet.Rules(**{"target": 100, **options} if self.length == "cent" else options)
        if self.length == "deal":
            deal = piquet.Deal.shuffled(setup.rng(), rules=rules)
            return _piquet_table(setup, piquet_table.Start(None, [deal]))
        return _piquet_table(setup, piquet_table.Start(piquet.Partie(rules)))


class AtTurn(Body):
    """The turn that the page shows."""

    turn: int


class Action(AtTurn):
    """What the user does at that turn."""

    action: Words


def _after(path: Path, step: Step | None, first: int = 0) -> dict[str, Any]:
    game = KeptGame(path)
    if step:
        step(game)
    game.save()
    return game.seen(first)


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


def _queue_of(path: Path) -> QueueName:
    if path.name.startswith(PIQUET):
        return "piquet"
    try:
        return queue_for(truc_answers.rules_of_record(path, None))
    except CardsolveError:  # The task will say so, and needs no queue for that.
        return "truc"


async def _step(request: Request, name: str, step: Step | None, first: int) -> Response:
    path = _path(request, name)
    queue = await run_in_threadpool(_queue_of, path)
    return await respond(request, partial(_after, path, step, first), queue)


@router.get("")
async def games(request: Request, skip: Count = 0) -> Response:
    """Some of the games that are kept, the latest first."""
    return await respond(request, partial(_listed, request.app.state.games, skip))


@router.post("")
async def start(request: Request, new: NewGame) -> Response:
    """Deal a new game."""
    name = f"{PIQUET if new.game == PIQUET else 'truc'}-{secrets.token_hex(8)}"
    return await respond(request, partial(new.start, request.app.state.games, name))


@router.get("/{name}")
async def look(request: Request, name: str) -> Response:
    """A game as the user sees it."""
    return await _step(request, name, None, 0)


@router.post("/{name}/act")
async def act(request: Request, name: str, chosen: Action, first: Count = 0) -> Response:
    """The user's turn."""
    return await _step(request, name, methodcaller("act", chosen.turn, chosen.action), first)


@router.post("/{name}/undo")
async def undo(request: Request, name: str, shown: AtTurn, first: Count = 0) -> Response:
    """Take back the user's last choice."""
    return await _step(request, name, methodcaller("undo", shown.turn), first)


@router.post("/{name}/play-on")
async def play_on(request: Request, name: str, first: Count = 0) -> Response:
    """The bot's turns."""
    return await _step(request, name, KeptGame.play_on, first)


@router.post("/{name}/stop")
async def stop(request: Request, name: str, first: Count = 0) -> Response:
    """End a game early."""
    return await _step(request, name, KeptGame.stop, first)


@router.get("/{name}/record")
async def record(request: Request, name: str) -> Response:
    """The record of a game that has ended."""
    return await respond(request, partial(_record_of, _path(request, name)))


@router.delete("/{name}")
async def delete(request: Request, name: str) -> Response:
    """Forget a game."""
    return await respond(request, partial(_delete, _path(request, name)))
