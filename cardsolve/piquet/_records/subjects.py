"""The words by which a record names a seat or a side, and totals that are given for each side.

A seat may be named outright, or from the point of view of the record's author: "I", "he", "my
partner". The patterns know the words of every form, so that one of the wrong form is refused by
name.
"""

import re

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import DASH
from cardsolve.piquet._rules.forms import ALL_FORMS, Form, read_seat

AUTHOR = "i", "me", "my", "you", "your"
OPPONENT = "my opponent", "the opponent", "opponent", "the bot", "he", "she", "his", "her"

# Where there are partners, these stand for the seat so many places to the author's left.
_PARTNER = dict.fromkeys(["my partner", "your partner", "partner"], 2)
_SIDES = {
    **dict.fromkeys(["my side", "our side", "your side", "we", "us"], 0),
    **dict.fromkeys(["their side", "they", "them", "opponents", "opponent"], 1),
}
_RELATIVE = *_PARTNER, *_SIDES, *OPPONENT, *AUTHOR  # "My side" must be tried before "my".
_SEATS = sorted({name.lower() for form in ALL_FORMS.values() for name in form.seat_names})

# These two are patterns, which may go into verbose ones.
SEAT = rf"(?:the\ )?(?:{'|'.join(_SEATS)})"
SUBJECT = rf"\b(?a:{SEAT}(?:['\u2019]s\ side)?|{'|'.join(map(re.escape, _RELATIVE))})\b"

_TOTAL = "[0-9]{1,9}"
_BARE_TOTALS = re.compile(rf"{_TOTAL}(?:(?: ?(?:{DASH}|[,:/]|to) ?| ){_TOTAL})*", re.IGNORECASE)
_NAMED_TOTAL = re.compile(rf"({SUBJECT}):? ({_TOTAL})(?:[,;]? (?:and )?|$)", re.IGNORECASE)


def is_relative(subject: str) -> bool:
    """Whether it takes the author's seat to tell who is meant."""
    return subject.lower() in _RELATIVE


def check_one_player(form: Form, subject: str) -> None:
    """Refuse a side as a subject. Two partners can count, but cannot call or play."""
    word = subject.lower()
    if word.endswith("side") or (form.has_partners and word in _SIDES):
        raise InputError(f"{quoted(subject)} is two players; name the seat")


def places_from_author(form: Form, subject: str) -> int:
    """How far to the author's left a relative subject sits. For a side it is one of its seats."""
    word = subject.lower()
    if word in AUTHOR:
        return 0
    if word in OPPONENT and form.seats == 2:
        return 1
    if word in _PARTNER | _SIDES and form.has_partners:
        return (_PARTNER | _SIDES)[word]
    if word in OPPONENT:
        raise InputError(f"{subject!r} may be any of the others; name the seat")
    raise InputError(f"each plays for himself in {form.title}; name a seat, not {word!r}")


def seat_meant(form: Form, subject: str, author: int | None = None) -> int:
    """The seat for words that match `SUBJECT`. For a side it is one of its seats."""
    if not is_relative(subject):
        return read_seat(re.sub(r"^the |['\u2019]s side$", "", subject.lower()), form)
    places = places_from_author(form, subject)
    if author is None:
        raise InputError(
            f"it is not known who is meant by {quoted(subject)}; name the seat, or add a line "
            "such as 'I am Elder'"
        )
    return (author + places) % form.seats


def are_named_totals(text: str) -> bool:
    """Whether text is like "Elder 12, Middle 0, Dealer 31"."""
    rest, found = _NAMED_TOTAL.subn("", text)
    return found > 1 and not rest


def read_totals(form: Form, text: str, author: int | None = None) -> tuple[int, ...]:
    """A number for each side: in the order of play, or else each after its side's name."""
    text, sides = " ".join(text.split()), range(len(form.side_names))
    if _BARE_TOTALS.fullmatch(text) and len(totals := re.findall(_TOTAL, text)) == len(sides):
        return tuple(map(int, totals))
    if are_named_totals(words := re.sub(r"[^\w'\u2019]+", " ", text)):
        named = _NAMED_TOTAL.findall(words)
        found = sorted((form.sides[seat_meant(form, who, author)], int(n)) for who, n in named)
        if [side for side, _ in found] == [*sides]:
            return tuple(total for _, total in found)
    example = "-".join(["40", "95", "12"][: len(sides)])
    raise InputError(
        f"{quoted(text)} is not a number for each of {', '.join(form.side_names)}; write them in "
        f"that order, as in {example}"
    )
