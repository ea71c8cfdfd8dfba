"""The words by which a record names a seat or a side."""

import re

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.notation import DASH
from cardsolve.piquet._several.rules.form import FORMS, Form, read_seat

# Each stands for the seat that is so many places to the left of the record's author.
_FROM_THE_AUTHOR = {
    **dict.fromkeys(["my partner", "your partner", "partner"], 2),
    **dict.fromkeys(["my side", "our side", "your side", "we", "us"], 0),
    **dict.fromkeys(["their side", "they", "them", "opponents", "opponent"], 1),
    **dict.fromkeys(["i", "me", "my", "you", "your"], 0),
}
_AUTHOR = "i", "me", "my", "you", "your"
# The seats of every form, so that one of the wrong form can be refused by name.
_SEATS = sorted({name.lower() for form in FORMS.values() for name in form.seat_names} | {"younger"})

SEAT = rf"(?:the )?(?:{'|'.join(_SEATS)})"  # These are patterns.
SUBJECT = rf"\b(?a:{SEAT}(?:['\u2019]s side)?|{'|'.join(_FROM_THE_AUTHOR)})\b"

_TOTAL = "[0-9]{1,9}"
_BARE_TOTALS = re.compile(rf"{_TOTAL}(?:(?: ?(?:{DASH}|[,:/]|to) ?| ){_TOTAL})*", re.IGNORECASE)
_NAMED_TOTAL = re.compile(rf"({SUBJECT}):? ({_TOTAL})(?:[,;]? (?:and )?|$)", re.IGNORECASE)


def is_a_side(subject: str) -> bool:
    """Whether a subject is two partners, who can count but cannot call or play."""
    word = subject.lower()
    is_relative = word in _FROM_THE_AUTHOR and word not in _AUTHOR
    return word.endswith("side") or (is_relative and not word.endswith("partner"))


def is_relative(subject: str) -> bool:
    """Whether it takes the author's seat to tell who is meant."""
    return subject.lower() in _FROM_THE_AUTHOR


def seat_meant(form: Form, subject: str, author: int | None) -> int:
    """The seat that some words match `SUBJECT` for. For a side it is one of its seats."""
    word = subject.lower()
    if not is_relative(word):
        return read_seat(form, re.sub(r"^the |['\u2019]s side$", "", word))
    if word not in _AUTHOR and not form.has_partners:
        raise InputError(f"each plays for himself in {form.title}; name a seat, not {word!r}")
    if author is None:
        raise InputError(
            f"it is not known who is meant by {quoted(subject)}; name the seat, or add a line "
            "such as 'I am Elder'"
        )
    return (author + _FROM_THE_AUTHOR[word]) % form.seats


def are_named_totals(text: str) -> bool:
    """Whether text is like "Elder 12, Middle 0, Dealer 31"."""
    rest, found = _NAMED_TOTAL.subn("", text)
    return found > 1 and not rest


def read_totals(form: Form, text: str, author: int | None = None) -> tuple[int, ...]:
    """A number for each side: in the order of play, or else each after its side's name."""
    text, sides = " ".join(text.split()), range(len(form.side_names))
    if _BARE_TOTALS.fullmatch(text) and len(totals := re.findall(_TOTAL, text)) == len(sides):
        return tuple(map(int, totals))
    if are_named_totals(text):
        named = _NAMED_TOTAL.findall(text)
        found = sorted((form.sides[seat_meant(form, who, author)], int(n)) for who, n in named)
        if [side for side, _ in found] == [*sides]:
            return tuple(total for _, total in found)
    example = "-".join(["40", "95", "12"][: len(sides)])
    raise InputError(
        f"{quoted(text)} is not a number for each of {', '.join(form.side_names)}; write them in "
        f"that order, as in {example}"
    )
