"""The names of a deal's lines, in their standard spelling, and the words for its players."""

from typing import NamedTuple

from cardsolve.piquet._rules.cards import ELDER, SEATS, YOUNGER
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY, TALON


class Line(NamedTuple):
    """A value in a record."""

    number: int
    text: str


Entry = tuple[str, str]  # A name and a value.
Entries = dict[str, list[Line]]

HANDS = [seat.lower() for seat in SEATS]
CARTE_BLANCHE, SEES, TURNED_UP = "carte blanche", "elder sees", "turned up"
EXCHANGES = [[f"{seat} {verb}" for verb in ("discards", "takes", "draws")] for seat in HANDS]
PICKS = [f"{seat} {kind}" for kind in CLASSES for seat in HANDS]
# The lines that tell of each step of a deal, in order.
STEPS = [[CARTE_BLANCHE], [*EXCHANGES[ELDER], SEES], EXCHANGES[YOUNGER], [TURNED_UP]]
EXCHANGE_LINES = {TALON, *(name for step in STEPS for name in step)}
STEPS += [[name] for name in (*PICKS, PLAY)]
NAMES = (*HANDS, TALON, EXCHANGE, *(name for step in STEPS for name in step))
COUNTED = "counted"  # Lines of a count as the program prints it. They are checked.
BLANCHE_CARDS = "blanche cards"  # Those that follow the seat on the line for carte blanche.
FORGOTTEN = "?", "unknown", "forgotten"

# A record may speak of its author and his opponent, instead of Elder and Younger.
AUTHOR, OPPONENT = "author", "opponent"
_SUBJECTS = {
    **{seat: seat for seat in HANDS},
    **dict.fromkeys(["my opponent", "the opponent", "opponent", "the bot"], OPPONENT),
    **dict.fromkeys(["he", "she", "his", "her"], OPPONENT),
    **dict.fromkeys(["i", "me", "my", "you", "your"], AUTHOR),
}
SUBJECT = rf"\b(?a:{'|'.join(_SUBJECTS)})\b".replace(" ", r"\ ")  # A pattern.


def subject_named(words: str) -> str:
    """A seat's name, `AUTHOR` or `OPPONENT`, for words that match `SUBJECT`."""
    return _SUBJECTS[words.lower()]
