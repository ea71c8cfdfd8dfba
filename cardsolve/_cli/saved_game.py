"""How a game in the terminal is set up, kept in a record and taken up again."""

import itertools
import os
import random
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Option

from cardsolve._cli.options import given
from cardsolve._cli.sitting import sit
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError
from cardsolve._sitting.setup import Setup, save_unless_changed, stored_setup, text_in
from cardsolve._sitting.table import State, Table

Resume = Annotated[Path | None, Option(help="Go on with the game in this record.")]


def setup_for(resume: Path | None, **flags: Any) -> Setup:
    """That of a resumed record, or else a new one. Any flag that is not None replaces its part."""
    stored = stored_setup(resume) if resume else None
    return (stored or Setup(random.SystemRandom().getrandbits(32)))._replace(**given(**flags))


def whole_path(path: Path | None) -> str | None:
    """A file's name for a `Setup`, which may be resumed from any folder."""
    return None if path is None else str(path.absolute())


def opponents_file(flag: str, named: Path | None, kept: str | None) -> Path | None:
    """The file that a flag has `named`, or else the one that a resumed record has `kept`."""
    if named or kept is None:
        return named
    if not os.path.isfile(kept):  # noqa: PTH113 - Path.is_file raises on a forbidden folder.
        raise FileError(f"this game is played by {kept}, which is not there; give it with {flag}")
    return Path(kept)


def check_fresh(resume: Path | None, **flags: object) -> None:
    """Refuse flags that set up a new game, if an old one is resumed."""
    if resume and (name := next(iter(given(**flags)), None)):
        flag = "--" + name.replace("_", "-")
        raise InputError(f"--resume goes on from the record's score and cards, so give no {flag}")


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


def _reserve(path: Path) -> bool:
    """Make an empty file, unless there is one. No two processes can both succeed."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from error
    return True


@contextmanager
def new_record(path: Path | None, game: str) -> Iterator[Path]:
    """A new file to keep the record in. It is removed at the end if nothing was written."""
    if path is None:
        numbered = (Path(f"{game}-{number}.txt") for number in itertools.count(1))
        path = next(each for each in numbered if _reserve(each))
    elif not _reserve(path):
        raise FileError(f"{path} exists, and a record is never overwritten; name another file")
    try:
        yield path
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


class Files(NamedTuple):
    """Where a game comes from and goes to, and how to review it."""

    game: str  # The words of its commands after "cardsolve". The last starts a new record's name.
    resume: Path | None
    record: Path | None
    review_flags: str = ""


def play_saved(
    table: Table[State], states: list[State], setup: Setup, files: Files, hints: bool
) -> None:
    """Play on, and keep the record.

    A resumed record is added to, unless it is read-only or somebody has written in it: his words
    would be lost. If it changes during the game, the game stops.
    """
    from cardsolve._core.files import why_unwritable

    game, resume, record, review_flags = files
    if table.is_over(states[-1]):
        raise InputError(f"the game in {resume} is over; cardsolve {game} review judges it")
    kept = stored_setup(resume) if resume and not record and not why_unwritable(resume) else None
    known = table.text(states[-1]) + kept.comment() if kept else ""
    in_place = resume and kept and text_in(resume) == known
    stem = game.split()[-1]
    with nullcontext(resume) if resume and in_place else new_record(record, stem) as path:
        name, finished = shlex.quote(printable(path)), False
        known = known if in_place else ""

        def save(moves: str) -> None:
            nonlocal known
            if not save_unless_changed(path, known, text := moves + setup.comment()):
                raise FileError(
                    f"{path} has been changed elsewhere, as by a second game, so this step is not "
                    "saved; --resume goes on from the record as it now stands"
                )
            known = text

        try:
            finished = sit(table, states, save, hints)
        finally:
            if path.exists() and path.stat().st_size:
                if not finished:
                    print(f"To go on: cardsolve {game} play --resume {name}")
                print(
                    f"To see what each decision cost: cardsolve {game} review {name}{review_flags}"
                )
