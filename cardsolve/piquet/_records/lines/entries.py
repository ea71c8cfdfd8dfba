"""Read one line of a record as a name and a value, in whatever plain way it is written."""

import re

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import DASH
from cardsolve.piquet._records.lines.names import AUTHOR, HANDS, NAMES, SUBJECT, Entry
from cardsolve.piquet._records.lines.sentences import HOLDS, IS, is_speech, sentences_in
from cardsolve.piquet._rules.cards import HAND_SIZE, TALON_SIZE
from cardsolve.piquet._rules.rules import DEALS, PLAY, TALON
from cardsolve.piquet._rules.spelling import cards_spelt

VERSION, MUST_DISCARD, BLANCHE_SHOWN = SETTINGS = (
    "version",
    "younger must discard",
    "blanche shown",
)

_KNOWN = (*SETTINGS, "deal", "score", "count", *NAMES)
_SYNONYMS = {"sequences": "sequence", "sets": "set", "discard": "discards", "took": "takes"}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"
_NUMBERS = {word: number for number, word in enumerate(_ORDINALS, 1)}
_NUMBERS |= {"last": DEALS, "final": DEALS}

_CARD = r"(?:[AKQJT987]|10)[SHDC♠♥♦♣]"
_TWO_CARDS = re.compile(rf"\b{_CARD}\W+{_CARD}", re.IGNORECASE)
_HEADING = re.compile(r"deal\s*+[:=]?\s*([0-9]{1,9})\s*:?", re.IGNORECASE)
_DEAL = rf"""\b(?: deal \s*+ (?:no\.?|number|[:=])? \s* (?P<number>[0-9]{{1,9}})
        (?:\s*(?:of|/)\s*[68])?
    | (?:the\s+)? (?P<ordinal> [1-8](?:st|nd|rd|th) | {"|".join(_NUMBERS)} ) \s+ deal )\b"""
_SCORE_WORD = r"\b(?:scores?|totals?) \s*+ [:=]? \s*"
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
    | ([a-z'\u2019\ ]+?) (?<!\ ) \s++ ({_CARD} \W+ {_CARD} .*)""",
    re.IGNORECASE | re.VERBOSE,
)
_HAND = re.compile(
    rf"(?P<name>{SUBJECT}(?:['\u2019]s)?(?: hand)?|(?P<talon>{TALON}))\s*[:=]?(?P<cards>.*)",
    re.IGNORECASE,
)
_SUBHEADING = re.compile(r"(?:the )?(?:calls|declarations|hands):?", re.IGNORECASE)
_COLUMN_HEADS = re.compile(r"\W*deals?\b[^0-9:=]+", re.IGNORECASE)
_EDGE_MARKS = re.compile(r"^\W+|\b\W+$")
_LONGEST_HAND = 500  # Characters.
SHEET_FORMS = (
    "a score sheet has a line with two names, as in 'Ann  Bob', and then one for each deal, as in "
    "'1  24  7' or 'Deal 1: Ann 24, Bob 7'"
)
_FORMS = (
    "write a name, a colon and a value, as in 'younger takes: 3'; a sentence, as in 'Elder calls "
    "point of five'; or a trick, as in '1. AS 7S'"
)


def _spelt(name: str) -> str:
    """A name in its standard spelling."""
    words = re.sub(r"['\u2019]s\b|[_-]", " ", name.lower()).split()
    if words[-1:] != ["discard"] or "must" not in words:
        words = [_SYNONYMS.get(word, word) for word in words]
    return BLANCHE_SHOWN if words == ["carte", "blanche", "shown"] else " ".join(words)


def _heading_with_a_score(text: str) -> re.Match[str] | None:
    return next(filter(None, (each.search(text) for each in _HEADINGS_WITH_A_SCORE)), None)


def _without_a_colon(text: str) -> Entry | None:
    if not (match := _UNMISTAKABLE.fullmatch(text)):
        return None
    name, value = (group for group in match.groups() if group is not None)
    return (_spelt(name), value or "yes") if _spelt(name) in _KNOWN else None


def is_heading(text: str) -> bool:
    """Whether a line gives a deal's number and nothing else."""
    return bool(_HEADING.fullmatch(text))


def heading_in(text: str) -> int | None:
    """The number of the deal that a line starts, with or without its score."""
    text = text[:_LONGEST_HAND]
    if is_heading(text) or _heading_with_a_score(text):
        return int(entries_in(text)[0][0][1])
    return None


def gives_a_score(text: str) -> bool:
    """Whether a line has the totals before a deal."""
    text = text[:_LONGEST_HAND]
    return bool(_heading_with_a_score(text)) or text.lower().startswith("score")


def is_setting(text: str) -> bool:
    """Whether a line is for the whole record."""
    name, *value = re.split("[:=]", text[:_LONGEST_HAND], maxsplit=1)
    entry = (_spelt(name), "") if value else _without_a_colon(name)
    return bool(entry and entry[0] in SETTINGS)


def with_hands_joined(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines, with a hand or a talon on one of them if it is laid out over several."""
    joined, at = [], 0
    while at < len(lines):
        (number, text), at = lines[at], at + 1
        if hand := _HAND.fullmatch(text):
            size, cards = TALON_SIZE if hand["talon"] else HAND_SIZE, hand["cards"]
            below = lines[at : at + size] if cards_spelt(cards) < size else []
            for taken, (_, more) in enumerate(below, at + 1):
                cards = f"{cards} {more}"
                if len(cards) <= _LONGEST_HAND and 0 < cards_spelt(cards) <= size:
                    text, at = f"{hand['name']}: {cards}", taken
        joined.append((number, text))
    return joined


def _opens_a_deal(text: str) -> bool:
    """Whether a sentence gives a whole hand, or the seat of the record's author."""
    return any(
        name == f"{AUTHOR} {IS}" or (name.endswith(HOLDS) and cards_spelt(value) == HAND_SIZE)
        for name, value in sentences_in(text) or ()
    )


def is_content(text: str, in_partie: bool) -> bool:
    """Whether a line has cards or something like a known name, as a title does not."""
    name, colon, _ = text.lower().partition(":")
    assigned = "=" in text and _spelt(text.partition("=")[0]) in _KNOWN
    named = assigned or (colon and suggestion(name, _KNOWN)) or _without_a_colon(text)
    # Above a deal that is not of a partie, "Score 28-14" is a title that gives its result.
    totals = _heading_with_a_score(text) or (in_partie and _SCORE_LINE.fullmatch(text))
    cards = _TWO_CARDS.search(text) or _opens_a_deal(text)
    return bool(named or totals or is_heading(text) or cards)


def _complaint(text: str) -> InputError:
    name, *value = re.split("[:=]", text, maxsplit=1)
    if _spelt(name) == "players":
        return InputError("the players' names go at the top of a record, above its first deal")
    if _COLUMN_HEADS.fullmatch(text):
        return InputError(f"the columns under {quoted(text)} are not understood: {SHEET_FORMS}")
    if value:
        near = suggestion(_spelt(name)[:_LONGEST_HAND], _KNOWN)
        hint = near or f"; {_FORMS}"
        return InputError(f"a record has no line named {_spelt(name)[:40]!r}{hint}")
    return InputError(f"{quoted(text)} is not understood; {_FORMS}")


def _other_entries(text: str) -> list[Entry]:
    """The entries of a line that is no deal's heading."""
    name, *values = re.split("[:=]", text, maxsplit=1)
    name, value = _spelt(name), "".join(values).strip()
    is_named = bool(values) and name in _KNOWN
    speaks = name in HANDS and (is_speech(value) or re.search(SUBJECT, value, re.IGNORECASE))
    if is_named and not speaks:
        return [(name, value)]
    if entries := sentences_in(text):
        return entries
    if is_named:
        return [(name, value)]
    if not values and (entry := _without_a_colon(text)):
        return [entry]
    if _SUBHEADING.fullmatch(text):
        return []
    first, *others = re.sub(r"^(?:trick)? ?[0-9]{1,2}[.): ]", "", text, flags=re.I).split() or [""]
    if cards_spelt(first) or (others and text[0].isdigit() and cards_spelt(others[0])):
        return [(PLAY, text)]  # A trick with a slip in it, which the replay will name.
    raise _complaint(text)


def entries_in(text: str) -> tuple[list[Entry], str]:
    """The names and values on a line, and any words beside a deal's heading that mean nothing."""
    if heading := _HEADING.fullmatch(text):
        return [("deal", heading[1])], ""
    if heading := _heading_with_a_score(text):
        ordinal = (heading["ordinal"] or "").lower()
        number = heading["number"] or str(_NUMBERS.get(ordinal, ordinal[0]))
        rest = f"{text[: heading.start()]} {text[heading.end() :]}"
        return [("deal", number), ("score", heading["score"])], _EDGE_MARKS.sub("", rest)
    if score := _SCORE_LINE.fullmatch(text):
        return [("score", score["score"])], ""
    return _other_entries(text), ""
