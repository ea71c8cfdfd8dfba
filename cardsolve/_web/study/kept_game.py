"""A game that the server keeps: a record on disk, like those of the terminal's `play`.

Each request reads the record, takes its step and writes it again, so a restart loses nothing.
"""

import itertools
import re
from pathlib import Path
from typing import Any

import filelock

from cardsolve import piquet, truc
from cardsolve._core.errors import InputError
from cardsolve._core.locks import file_lock
from cardsolve._sitting import piquet as piquet_sitting
from cardsolve._sitting import truc as truc_sitting
from cardsolve._sitting.setup import Setup, save_unless_changed, stored_setup, text_in
from cardsolve._web.outcomes import Refusal

NAME = re.compile(r"(truc|piquet)-[0-9a-f]{16}")
_STOPPED = "# The player stopped here.\n"
_MOVED_ON = "the game has moved on since this page was drawn, so that step was not taken"


def _truc_table(setup: Setup, start: truc_sitting.Start) -> truc_sitting.TrucTable:
    def opponent(seed: int) -> Any:
        return truc.player(setup.against[0], seed=seed)

    return truc_sitting.TrucTable(setup, start, opponent, thinking=lambda *_: None)


def first_record(kind: str, setup: Setup) -> str:
    """The record of a game that is just dealt. `kind` is as the page's form has it."""
    table: Any
    if kind == "truc":
        table = _truc_table(setup, truc_sitting.Start(truc.Game(), []))
    elif kind == "deal":
        dealt = [piquet.Deal.shuffled(setup.shuffler())]
        table = piquet_sitting.PiquetTable(setup, None, dealt, piquet.blueprint())
    else:
        partie = piquet.Partie(piquet.Rules(target=100 if kind == "cent" else None))
        table = piquet_sitting.PiquetTable(setup, partie, [], piquet.blueprint())
    return str(table.text(table.states()[-1])) + setup.comment()


def lock_of(folder: Path) -> filelock.BaseFileLock:
    """Hold this to change any game in a folder."""
    return file_lock(folder / ".lock")


class KeptGame:
    """One game, as its record stands."""

    def __init__(self, path: Path) -> None:
        self._path, self._text, setup = path, text_in(path), stored_setup(path)
        if setup is None:
            raise InputError("the game's record has lost the line that says how it was set up")
        self._table: Any
        if path.name.startswith("truc"):
            start, setup = truc_sitting.recorded_start(path, None, setup, starred=True)
            self._table = _truc_table(setup, start)
            self._states: list[Any] = self._table.states()
        else:
            self._table, self._states = piquet_sitting.resumed(path, setup)
        self._setup, self._stopped = setup, _STOPPED in self._text

    @property
    def _over(self) -> bool:
        return self._stopped or self._table.is_over(self._states[-1])

    def _save(self) -> None:
        text = self._table.text(self._states[-1]) + _STOPPED * self._stopped + self._setup.comment()
        with lock_of(self._path.parent):
            if not (self._path.is_file() and save_unless_changed(self._path, self._text, text)):
                raise Refusal(409, _MOVED_ON)

    def _take(self, action: str) -> None:
        self._states.append(self._table.after(self._states[-1], action))

    def act(self, turn: int, typed: str) -> None:
        """Take the user's action, if the game is still at the `turn` that he saw."""
        question = None if self._over else self._table.question(self._states[-1])
        if turn != len(self._states) or question is None:
            raise Refusal(409, _MOVED_ON)
        before = self._table.text(self._states[-1])
        self._take(question.read(typed))
        # A record has no line for Elder's keeping a carte blanche quiet, until Younger has spoken.
        if self._table.text(self._states[-1]) == before:
            self.play_on()
        else:
            self._save()

    def _is_choice(self, state: Any) -> bool:
        """Whether a turn is the user's, and no mere formality."""
        question = self._table.question(state)
        return question is not None and not (question.only and question.formality)

    def _unprompted(self) -> bool:
        return not self._over and not self._is_choice(self._states[-1])

    def play_on(self) -> None:
        """Take every turn up to the user's next."""
        while self._unprompted():
            question = self._table.question(state := self._states[-1])
            self._take(question.only if question else self._table.answer(state))
        self._save()

    def stop(self) -> None:
        """End the game where it stands."""
        self._stopped = not self._table.is_over(self._states[-1])
        self._save()

    def record(self) -> str:
        """The record, which shows the bot's cards."""
        if not self._over:
            raise Refusal(409, "the record shows the bot's cards, so finish or stop the game first")
        return self._text

    def _news(self) -> list[str]:
        """What has happened since the user last chose, with that choice."""
        steps = []
        for after, before in itertools.pairwise(reversed(self._states)):
            steps.append((before, after))
            if self._is_choice(before):
                break
        return [line.strip() for step in reversed(steps) for line in self._table.news(*step)]

    def seen(self) -> dict[str, Any]:
        """All that the browser is told."""
        return {
            "name": self._path.stem,
            "level": self._setup.against[0],
            "turn": len(self._states),
            "over": self._over,
            "stopped": self._stopped,
            "waiting": self._unprompted(),
            "news": self._news(),
            "scene": self._table.scene(self._states[-1]),
        }
