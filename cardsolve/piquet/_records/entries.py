"""Read one line of a record as a name and a value, in whatever plain way it is written."""

import re

from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import DASH
from cardsolve.piquet._records.replay import NAMES
from cardsolve.piquet._rules.rules import DEALS

VERSION, MUST_DISCARD = SETTINGS = "version", "younger must discard"

_KNOWN = (*SETTINGS, "deal", "score", "count", *NAMES)
_SYNONYMS = {"sequences": "sequence", "sets": "set", "discard": "discards", "took": "takes"}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"
_NUMBERS = {word: number for number, word in enumerate(_ORDINALS, 1)}
_NUMBERS |= {"last": DEALS, "final": DEALS}

_CARD = r"(?:[AKQJT987]|10)[SHDC♠♥♦♣]"
_TWO_CARDS = re.compile(rf"\b{_CARD}\W+{_CARD}", re.IGNORECASE)
_HEADING = re.compile(r"deal\s*[:=]?\s*([0-9]+)\s*:?", re.IGNORECASE)
_DEAL = rf"""\b(?: deal \s* (?:no\.?|number|[:=])? \s* (?P<number>[0-9]+) (?:\s*(?:of|/)\s*[68])?
    | (?:the\s+)? (?P<ordinal> [1-8](?:st|nd|rd|th) | {"|".join(_NUMBERS)} ) \s+ deal )\b"""
_SCORE_WORD = r"\b(?:scores?|totals?) \s* [:=]? \s*"
_TOTALS = rf"(?P<score> [0-9]+ \s* (?:{DASH}|to|:) \s* [0-9]+ )\b"
# A deal's number and the totals before it, on one line. Without the word "score", the totals must
# end the line, and must not look like a time of day.
_HEADINGS_WITH_A_SCORE = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        rf"{_DEAL} \W* {_SCORE_WORD} {_TOTALS}",
        rf"^ {_DEAL} \W+ (?:at\s+)? (?![0-9]+:) {_TOTALS} \W* $",
        rf"^ {_SCORE_WORD} {_TOTALS} \W+ {_DEAL}",
    )
]
_SCORE_LINE = re.compile(rf"score \s+ {_TOTALS}", re.IGNORECASE | re.VERBOSE)
# Lines that need no colon, as they could not be a title. Each has a name and a value.
_UNMISTAKABLE = re.compile(
    rf"""(younger\ must\ discard) \s* (yes|no|)
    | (carte\ blanche) \W+ (elder|younger)
    | ((?:elder|younger) \s+ (?:takes|took)) \s+ ([0-9])
    | ([a-z'\u2019\ ]+?) \s+ ({_CARD} \W+ {_CARD} .*)""",
    re.IGNORECASE | re.VERBOSE,
)


def _spelt(name: str) -> str:
    """A name in its standard spelling."""
    words = re.sub(r"['\u2019]s\b|[_-]", " ", name.lower()).split()
    if words[-1:] != ["discard"] or "must" not in words:
        words = [_SYNONYMS.get(word, word) for word in words]
    return " ".join(words)


def _heading_with_a_score(text: str) -> re.Match[str] | None:
    return next(filter(None, (each.search(text) for each in _HEADINGS_WITH_A_SCORE)), None)


def _without_a_colon(text: str) -> tuple[str, str] | None:
    if not (match := _UNMISTAKABLE.fullmatch(text)):
        return None
    name, value = (group for group in match.groups() if group is not None)
    return (_spelt(name), value or "yes") if _spelt(name) in _KNOWN else None


def is_heading(text: str) -> bool:
    """Whether a line gives a deal's number and nothing else."""
    return bool(_HEADING.fullmatch(text))


def is_content(text: str, in_partie: bool) -> bool:
    """Whether a line has cards or something like a known name, as a title does not."""
    name, colon, _ = text.lower().partition(":")
    assigned = "=" in text and _spelt(text.partition("=")[0]) in _KNOWN
    named = assigned or (colon and suggestion(name, _KNOWN)) or _without_a_colon(text)
    # Above a deal that is not of a partie, "Score 28-14" is a title that gives its result.
    totals = _heading_with_a_score(text) or (in_partie and _SCORE_LINE.fullmatch(text))
    return bool(named or totals or is_heading(text) or _TWO_CARDS.search(text))


def entries_in(text: str) -> tuple[list[tuple[str, str]], str]:
    """The names and values on a line, and any words beside a deal's heading that mean nothing."""
    if heading := _HEADING.fullmatch(text):
        return [("deal", heading[1])], ""
    if heading := _heading_with_a_score(text):
        ordinal = (heading["ordinal"] or "").lower()
        number = heading["number"] or str(_NUMBERS.get(ordinal, ordinal[0]))
        rest = f"{text[: heading.start()]} {text[heading.end() :]}"
        return [("deal", number), ("score", heading["score"])], re.sub(r"^\W+|\W+$", "", rest)
    if score := _SCORE_LINE.fullmatch(text):
        return [("score", score["score"])], ""
    name, *value = re.split("[:=]", text, maxsplit=1)
    if not value:
        if entry := _without_a_colon(text):
            return [entry], ""
        raise InputError(
            f"write a name, a colon and a value, as in 'play: AS 7S', not {text[:40]!r}"
        )
    name = _spelt(name)
    if name not in _KNOWN:
        raise InputError(f"a record has no line named {name[:40]!r}{suggestion(name, _KNOWN)}")
    return [(name, value[0].strip())], ""
