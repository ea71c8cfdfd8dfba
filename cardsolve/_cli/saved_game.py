"""How a game in the terminal is set up, kept in a record and taken up again."""

import itertools
import json
import random
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Option

from cardsolve._cli.options import given
from cardsolve._cli.sitting import State, Table, sit
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError

Resume = Annotated[Path | None, Option(help="Go on with the game in this record.")]

_MARK = "# play: "


class Setup(NamedTuple):
    """What a record's last comment keeps, since the cards do not tell it.

    Attributes:
        seed: For the deals, and for the opponent's luck.
        against: The opponent's level or name, or his habits.
        seat: The user's, in the record's first deal.
        rubber: Whether Le Truc's game is one of a rubber.
    """

    seed: int
    against: tuple[str, ...] = ("expert",)
    seat: int = 0
    rubber: bool = False

    def shuffler(self) -> random.Random:
        """A new generator for the deals, from the first."""
        return random.Random(self.seed)

    def comment(self) -> str:
        """The line for a record."""
        return f"{_MARK}{json.dumps(self._asdict())}\n"


def _text_of(path: Path) -> str:
    from cardsolve._core.files import encoding_of, read_start
    from cardsolve._core.notation import MOST_RECORD_BYTES

    data = read_start(path, MOST_RECORD_BYTES)
    return re.sub("\r\n?", "\n", data.decode(encoding_of(data), "replace"))


def _seats_at(text: str) -> int:
    """How many play the game of a record. Only Piquet's forms for several have more than two."""
    if not (named := re.search(r"^\s*game\s*:.*(normand|voleur)", text.lower(), re.MULTILINE)):
        return 2
    from cardsolve.piquet._several.rules.form import FORMS

    return FORMS[named[1]].seats


def _stored_setup(path: Path) -> Setup | None:
    from cardsolve._core.checks import instance_of, items_of, true_or_false, whole_number

    if not (line := re.search(f"^{_MARK}(.*)", text := _text_of(path), re.MULTILINE)):
        return None
    try:
        seed, against, seat, rubber = Setup(**json.loads(line[1]))
        names = items_of(against, "against must be a list")
        return Setup(
            instance_of(int, seed, "the seed must be a whole number"),
            tuple(instance_of(str, name, "against must list names") for name in names),
            whole_number("the seat", seat, 0, _seats_at(text) - 1),
            true_or_false("rubber", rubber),
        )
    except (ValueError, TypeError, RecursionError, InputError):
        raise InputError(
            f"the line of {path} that starts {_MARK.strip()!r} is damaged; remove it to go on "
            "with new deals"
        ) from None


def setup_for(resume: Path | None, **flags: Any) -> Setup:
    """That of a resumed record, or else a new one. Any flag that is not None replaces its part."""
    stored = _stored_setup(resume) if resume else None
    return (stored or Setup(random.SystemRandom().getrandbits(32)))._replace(**given(**flags))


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

    A resumed record is added to, unless somebody has written in it: his words would be lost.
    """
    from cardsolve._core.files import write_text

    game, resume, record, review_flags = files
    if table.is_over(states[-1]):
        raise InputError(f"the game in {resume} is over; cardsolve {game} review judges it")
    kept = _stored_setup(resume) if resume and not record else None
    in_place = resume and kept and _text_of(resume) == table.text(states[-1]) + kept.comment()
    stem = game.split()[-1]
    with nullcontext(resume) if resume and in_place else new_record(record, stem) as path:
        name, finished = shlex.quote(printable(path)), False
        try:
            finished = sit(
                table, states, lambda text: write_text(path, text + setup.comment()), hints
            )
        finally:
            if path.exists() and path.stat().st_size:
                if not finished:
                    print(f"To go on: cardsolve {game} play --resume {name}")
                print(
                    f"To see what each decision cost: cardsolve {game} review {name}{review_flags}"
                )
