"""The kinds of line that a score sheet has, and where it ends."""

import re
from typing import NamedTuple

from cardsolve._core.display import is_printable
from cardsolve._core.notation import DASH
from cardsolve.piquet._records.lines.entries import (
    gives_a_score,
    heading_in,
    is_content,
    is_setting,
)
from cardsolve.piquet._records.lines.names import SUBJECT

Lines = list[tuple[int, str]]
Names = tuple[str, str]
Pair = tuple[int, int]

MOST_LINES_ABOVE, _LONGEST_LINE = 15, 200

_FLAGS = re.IGNORECASE | re.VERBOSE
_MARKS = rf"(?: [\s,;|:/\"] | {DASH}(?=\s) | (?<=[0-9]){DASH} )+"
_GAP = rf"{_MARKS} (?: to {_MARKS} )?"
# Many scripts need marks and joiners between their letters, which `\w` leaves out.
_LETTER = r"(?: [^\W\d] | (?!\w) [\u0300-\u1dff\u200c\u200d] )"
_A_DEAL = "deal|round|hand"
# A name has no figures, and does not start like a sentence of a deal, such as "Elder holds ...".
_NAME = rf"""(?! (?:deal|score|total)s?\b | {SUBJECT} (?:['\u2019]|\ +[^\W\d]) )
    [^\W\d] (?: (?:{_LETTER}|['\u2019.\ -])*? {_LETTER} )?"""
_POINTS = rf"""(?: (?P<first_name> {_NAME} ) [\s:=]+ )? (?P<first> [0-9]{{1,4}} ) {_GAP}
    (?: (?P<second_name> {_NAME} ) [\s:=]+ )? (?P<second> [0-9]{{1,4}} )"""
# By whether a sheet may have over nine rows. Where it may not, a date is not taken for one.
_ROWS = {
    is_long: re.compile(
        rf"""(?: (?:(?:{_A_DEAL})\s*)? (?P<deal>{number}) (?:st|nd|rd|th)? (?:\s+(?:{_A_DEAL}))?
        (?:[.)]\s*|{_GAP}) )? {_POINTS} \.?""",
        _FLAGS,
    )
    for is_long, number in {False: "[0-9]", True: "[0-9]{1,3}"}.items()
}
_TOTALS = re.compile(
    rf"""(?:totals?|sum) {_GAP} {_POINTS}
    (?: \. (?: \ (?:winner:|deals\ left:|the\ partie\ is\ drawn) .* )? )?""",
    _FLAGS,
)
SEATING = re.compile(
    rf"""(?: deal \s* (?P<deal>[0-9]) \W+ )? (?!(?:i|you|he|she)\b) (?:
        (?P<elder> {_NAME} ) \s+ (?:is|was) \s+ elder (?:\s+first)?
        | (?P<dealer> {_NAME} ) \s+ (?:deals|dealt) (?:\s+first)?
        | (?:first\s+)? dealer \s*[:=]\s* (?P<named_dealer> {_NAME} )
    ) \.?""",
    _FLAGS,
)
PLAYERS = re.compile(r"players? \s*[:=] (?P<names>.*)", _FLAGS)
RUNNING = re.compile(r"\W* running\ totals? \W*", _FLAGS)
RULED = re.compile(rf"(?:[\s=_|:+]|{DASH})*", _FLAGS)
_NUMBER = r"(?:no|nr|number|n°|\#) \.?"
OVER_DEALS = re.compile(rf"(?:{_A_DEAL}|game|partie)s? (?:\ ?{_NUMBER})? | {_NUMBER}", _FLAGS)
CORNER = re.compile(rf"^\W* (?:{OVER_DEALS.pattern}) (?!\w) \W*", _FLAGS)
_BETWEEN_NAMES = re.compile(r"[,;|/&\u060c\u3001] | \sand\s | \s\s", _FLAGS)
_AGAINST = re.compile(r"\s(?:vs?\.?|versus|against)\s", _FLAGS)


class Row(NamedTuple):
    """A line of figures."""

    line: int
    deal: int | None
    points: Pair
    names: tuple[str, ...]  # Those written beside the points.
    is_totals: bool


def bare(text: str) -> str:
    """A line without the edges of its table. One too long for a sheet becomes none of its lines."""
    return text.strip(' \t|,;"') if len(text) <= _LONGEST_LINE else "?"


def row_in(number: int, text: str, is_long: bool) -> Row | None:
    """A deal's points or the totals, if the line has them."""
    match = _TOTALS.fullmatch(text) or _ROWS[is_long].fullmatch(text)
    if not match:
        return None
    names = tuple(name for name in match.group("first_name", "second_name") if name)
    deal, points = match.groupdict().get("deal"), (int(match["first"]), int(match["second"]))
    row = Row(number, int(deal) if deal else None, points, names, match.re is _TOTALS)
    return None if len(names) == 1 else row


def is_note(text: str) -> bool:
    """Whether a line belongs to a sheet, and is neither its header nor its figures."""
    return any(each.fullmatch(text) for each in (PLAYERS, SEATING, RUNNING, RULED))


def names_in(text: str) -> list[str]:
    """The names in a list. Between tabs, they may hold anything."""
    parts = text.split("\t") if "\t" in text.strip() else _BETWEEN_NAMES.split(text)
    names = [name for part in parts if (name := part.strip(' \t",;|'))]
    return names[0].split() if len(names) == 1 else names


def two_names(text: str) -> Names | None:
    """The names in a header, if it has two."""
    names = names_in(_AGAINST.sub("\t", CORNER.sub("", text)))
    if len(names) != 2 or names[0].lower() == names[1].lower():
        return None
    # A row with a slip in it, such as "2x4 7", must not pass for names.
    are_names = all(name[0].isalpha() and is_printable(name) for name in names)
    return (names[0], names[1]) if are_names else None


def extent(lines: Lines, is_long: bool) -> int:
    """How many lines at the top are a sheet's, with its title and any settings among them."""
    end, has_rows = 0, False
    for at, (number, text) in enumerate(lines):
        is_row = bool(row_in(number, bare(text), is_long))
        if is_row or is_note(bare(text)):
            end, has_rows = at + 1, has_rows or is_row
        elif not is_setting(text) and (
            has_rows or at > MOST_LINES_ABOVE or is_content(text[:_LONGEST_LINE], True)
        ):
            break
    # "Deal 6: 70-82" is no row if that deal's own lines follow. It has the totals before them.
    while 0 < end < len(lines) and (number_of_deal := heading_in(lines[end - 1][1])):
        if heading_in(lines[end][1]) not in (None, number_of_deal):
            break
        end -= 1
    return end


def is_a_title(top: Lines, rest: Lines, is_long: bool) -> bool:
    """Whether lines that look like a sheet only decorate a record that is whole without them."""
    if any(is_content(text, False) and not is_setting(text) for _, text in top):
        return False
    content = [text for _, text in rest if is_content(text[:_LONGEST_LINE], True)]
    if not content:
        return not any(row_in(number, bare(text), is_long) for number, text in top)
    return heading_in(content[0]) in (None, 1) or any(map(gives_a_score, content))
