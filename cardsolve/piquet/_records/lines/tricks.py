"""The play as people write it: cards, with any trick numbers, players and winners among them.

The cards alone decide the play. Whatever else is said is checked against them.
"""

import re
from collections.abc import Iterator

from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.names import SUBJECT
from cardsolve.piquet._rules.cards import (
    ELDER,
    SEATS,
    Cards,
    read_cards,
    read_seat,
)
from cardsolve.piquet._rules.count import next_to_play, tricks_of
from cardsolve.piquet._rules.spelling import standard_cards

Remark = re.Match[str]

_FLAGS = re.IGNORECASE | re.VERBOSE
_NUMBER = "[0-9]{1,2}"
_REMARK = re.compile(
    rf"""\b trick \ ? (?P<trick> {_NUMBER}) \b \ ?[.):]?
    | (?: ^ | (?<=[\ ,;]) (?={_NUMBER}[.):]\ ) ) (?P<number> {_NUMBER}) \ ?[.):]
    | \b tricks:?\ elder\ (?P<elder> {_NUMBER}) ,?\ younger\ (?P<younger> {_NUMBER}) \b
    | (?P<holder> {SUBJECT}) \ ha(?:s|ve) \ (?P<own> {_NUMBER})
        \ to\ {SUBJECT} \ (?P<other> {_NUMBER}) \b
    | \b won\ by\ (?P<won_by> {SUBJECT})
    | (?P<winner> {SUBJECT}) \ (?:wins?|won) (?:\ it|\ the\ trick)? \b
    | (?P<player> {SUBJECT}) (?: \ (?:leads?|led|plays?|played|follows?\ with) \b )?""",
    _FLAGS,
)
_WINS_WITH = re.compile(rf"({SUBJECT}) \ (?:wins?|won) \ with \ ([^,.;]+)", _FLAGS)
_BARE_NUMBER = re.compile(rf"({_NUMBER}) [\ ,;|] (.+)", _FLAGS)
_NO_CARDS = re.compile(r"(?:[ .,;:!()|-]|and\b)*")


def _cards_and_remarks(text: str) -> Iterator[str | Remark]:
    def cards(start: int, end: int) -> Cards:
        return () if _NO_CARDS.fullmatch(text, start, end) else read_cards(text[start:end], "play")

    start = 0
    for remark in _REMARK.finditer(text):
        yield from cards(start, remark.start())
        yield remark
        start = remark.end()
    yield from cards(start, len(text)) if start else read_cards(text, "play")


def read_play(text: str) -> list[str | Remark]:
    """The cards of a line, and what is said between them, in order."""
    if standard_cards(text) is not None:
        return [*read_cards(text, "play")]
    text = _WINS_WITH.sub(r"\1 plays \2, \1 wins", " ".join(text.split()))
    if numbered := _BARE_NUMBER.fullmatch(text):
        try:
            return [*_cards_and_remarks(f"trick {numbered[1]} {numbered[2]}")]
        except InputError:
            if not 7 <= int(numbered[1]) <= 10:  # Such a number may be the first card's rank.
                raise
    return [*_cards_and_remarks(text)]


def is_play(text: str) -> bool:
    """Whether a line without a name tells of the play."""
    try:
        steps = read_play(text)
    except InputError:
        return False
    return any(isinstance(step, str) or not step["player"] for step in steps)


def check_remark(remark: Remark, played: Cards) -> None:
    """Refuse a remark that the cards played before it do not bear out."""
    tricks, unfinished = tricks_of(played), len(played) % 2
    if number := remark["trick"] or remark["number"]:
        if unfinished:
            raise InputError(f"trick {len(tricks) + 1} has only one card, {played[-1]}")
        if int(number) != len(tricks) + 1:
            raise InputError(f"trick {len(tricks) + 1} comes next, not trick {number}")
    elif player := remark["player"]:
        if read_seat(player) != (seat := next_to_play(played)):
            task = "play to" if unfinished else "lead to"
            raise InputError(f"it is {SEATS[seat]}'s turn to {task} trick {len(tricks) + 1}")
    elif winner := remark["winner"] or remark["won_by"]:
        if unfinished or not tricks:
            raise InputError(f"trick {len(tricks) + 1} needs both its cards before it is won")
        if read_seat(winner) != (last := tricks[-1]).winner:
            raise InputError(f"{SEATS[last.winner]} wins the trick {last.led} {last.reply}")
    else:
        won = sum(trick.winner == ELDER for trick in tricks)
        said = [int(each) for each in remark.group("elder", "younger", "own", "other") if each]
        if remark["holder"] and read_seat(remark["holder"]) != ELDER:
            said.reverse()
        if said != [won, len(tricks) - won]:
            raise InputError(f"the tricks so far are Elder {won}, Younger {len(tricks) - won}")
