"""Playing any game in the terminal: the flags that set it up, the prompt, and its saved record."""

import itertools
import os
import random
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardsolve._cli.options import given
from cardsolve._cli.output import progress_bars
from cardsolve._core.display import Prose, printable
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import why_unwritable
from cardsolve._formats.notation import record_text
from cardsolve._play.saved_games import SavedGame, Setup, new_record, stored_setup
from cardsolve._play.table import Prompt, Table

_UNDO, _QUIT = "undo", "quit"
_COMMANDS = """\
hint  shows the advice.
undo  takes back your last decision, and all that followed it.
quit  stops. The game is saved, and --resume goes on with it."""


# Setting up


def check_fresh(resume: Path | None, **flags: object) -> None:
    """Refuse flags that set up a new game, if an old one is resumed."""
    if resume and (name := next(iter(given(**flags)), None)):
        flag = "--" + name.replace("_", "-")
        raise InputError(f"--resume goes on from the record's score and cards, so give no {flag}")


def setup_for(resume: Path | None, seats: int, **flags: Any) -> Setup:
    """That of a resumed record, or else a new one. Any flag that is not None replaces its part.

    A file is kept by its absolute path, so that the game can be resumed from any folder.
    """
    stored = stored_setup(resume, seats) if resume else None
    parts: dict[str, Any] = {
        name: str(value.absolute()) if isinstance(value, Path) else value
        for name, value in given(**flags).items()
    }
    return (stored or Setup(random.SystemRandom().getrandbits(32)))._replace(**parts)


def opponents_file(flag: str, named: Path | None, kept: str | None) -> Path | None:
    """The file that a flag has `named`, or else the one that a resumed record has `kept`."""
    if named or kept is None:
        return named
    if not os.path.exists(kept):  # noqa: PTH110 - Path.exists raises on a forbidden folder.
        raise FileError(f"this game is played by {kept}, which is not there; give it with {flag}")
    return Path(kept)


def dealt_from(
    text: str,
    parts: dict[str, int],
    pack: Sequence[str],
    read: Callable[[str], Sequence[str]],
    rng: random.Random,
) -> list[list[str]]:
    """The cards of `--deal`. `parts` has each part's name and size; what is left out is drawn."""
    texts = text.split("|")
    if len(texts) > len(parts):
        raise InputError(f"--deal has {len(texts)} parts; write {' | '.join(parts)}")
    texts = [each.strip(" ?") for each in texts] + [""] * (len(parts) - len(texts))
    dealt = [list(read(each)) if each else [] for each in texts]
    for cards, (name, size) in zip(dealt, parts.items(), strict=True):
        if len(cards) > size:
            raise InputError(f"--deal gives {len(cards)} cards for {name}, and there are {size}")
    named = Counter(itertools.chain(*dealt))
    for card in named - Counter(pack):
        raise InputError(f"--deal has {named[card]} of {card}, and the pack has {pack.count(card)}")
    rest = list((Counter(pack) - named).elements())
    rng.shuffle(rest)
    for cards, size in zip(dealt, parts.values(), strict=True):
        cards += [rest.pop() for _ in range(size - len(cards))]
    return dealt


# Playing


def play(
    table: Table[Any, Any],
    group: str,
    resume: Path | None,
    record: Path | None,
    hints: bool,
    *,
    review_player: str | None = None,
    on_users_turn: Callable[[Any], None] = lambda deal: None,
) -> None:
    """Play until the game ends or the user quits, and save it after every step.

    Args:
        table: The game, as far as it has been played.
        group: The words of its commands after "cardsolve". The last starts a new record's name.
        resume: The record that it comes from.
        record: A new file for it.
        hints: Whether to show the advice at every turn.
        review_player: What `review` calls the user, if the record does not mark him.
        on_users_turn: Is given the deal, just before he starts to think.
    """
    if table.over:
        raise InputError(f"the game in {resume} is over; cardsolve {group} review judges it")
    with _file_for(table, resume, record, stem=group.split()[-1]) as file:
        try:
            print(table.greeting())
            _save(table, file)
            while not table.over and _take_a_turn(table, hints, on_users_turn):
                _save(table, file)
        finally:
            if file.path.exists() and file.path.stat().st_size:
                name = shlex.quote(printable(file.path))
                is_finished = table.over and file.text == table.saved_text()
                if not is_finished:
                    print(f"To go on: cardsolve {group} play --resume {name}")
                flags = f" --player {review_player}" if review_player else ""
                print(f"To see what each decision cost: cardsolve {group} review {name}{flags}")


@contextmanager
def _file_for(
    table: Table[Any, Any], resume: Path | None, record: Path | None, stem: str
) -> Iterator[SavedGame]:
    """The resumed record itself, or else a new file.

    A record is not added to if it is read-only, or if somebody has written in it: his words would
    be lost.
    """
    if resume and not record and not why_unwritable(resume) and (kept := stored_setup(resume)):
        as_we_write_it = table.record() + kept.comment()
        if record_text(resume) == as_we_write_it:
            yield SavedGame(resume, as_we_write_it)
            return
    with new_record(record, stem) as path:
        yield SavedGame(path)


def _save(table: Table[Any, Any], file: SavedGame) -> None:
    if not file.save(table.saved_text()):
        raise FileError(
            f"{file.path} has been changed elsewhere, as by a second game, so this step is not "
            "saved; --resume goes on from the record as it now stands"
        )


def _take_a_turn(table: Table[Any, Any], hints: bool, on_users_turn: Callable[[Any], None]) -> bool:
    """Take the bot's turn or the user's, and tell of it. Return False if he quits."""
    before = table.now
    if before.is_users_turn:
        on_users_turn(before.deal)
        action = _users_action(table, hints)
    else:
        with progress_bars():
            action = table.bot_action()

    if action == _QUIT:
        print()
        return False
    if action != _UNDO:
        table.take(action)
        for line in table.news(before, table.now):
            print(line)
    elif table.undo():
        print("Your last decision is taken back.", table.greeting(), sep="\n")
    else:
        print("You have made no decision to take back.")
    return True


def _users_action(table: Table[Any, Any], hints: bool) -> str:
    """Prompt until the reply is an action, undo or quit."""
    # A script has a line for every turn, so only a person is spared a forced one.
    if table.is_formality(table.now) or (table.now.is_forced and sys.stdin.isatty()):
        return str(table.now.deal.actions()[0])
    prompt = table.prompt()
    print(prompt.position)
    typed = "hint" if hints else _reply_to(prompt)
    while True:
        match typed.lower():
            case "undo":
                return _UNDO
            case "quit" | "exit":
                return _QUIT
            case "hint" | "?":
                with progress_bars():
                    hint = table.hint()
                print(hint)
            case "help":
                print(Prose(prompt.help).as_text(), _COMMANDS, sep="\n")
            case _ if typed:
                try:
                    return table.read(typed)
                except InputError as error:
                    print(f"{printable(error)}.")
        typed = _reply_to(prompt)


def _reply_to(prompt: Prompt) -> str:
    try:
        return input(f"Choose {prompt.choices} (or hint, undo, help, quit): ").strip()
    except EOFError:
        return _QUIT
