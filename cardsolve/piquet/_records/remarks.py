"""The play and the count as people write them, with trick numbers, players, winners and totals.

The cards alone decide both. Whatever else is said is a remark, which is checked against them.
"""

import re
from collections.abc import Iterator

from cardsolve._core.errors import InputError
from cardsolve.piquet._records.position import tricks_by_side
from cardsolve.piquet._records.subjects import SUBJECT, seat_meant
from cardsolve.piquet._rules.counts import BaseCount, totals_text
from cardsolve.piquet._rules.forms import ELDER, Form
from cardsolve.piquet._rules.pack import Cards, read_cards
from cardsolve.piquet._rules.spelling import standard_cards
from cardsolve.piquet._rules.tricks import finished_tricks, next_to_play, on_the_table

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


def check_remark(form: Form, remark: Remark, played: Cards) -> None:
    """Refuse a remark that the cards played before it do not bear out. It names seats outright."""
    tricks, unfinished = finished_tricks(form, played), on_the_table(form, played)
    number, winner = remark["trick"] or remark["number"], remark["winner"] or remark["won_by"]
    current = len(tricks) + 1
    if unfinished and (number or winner):
        cards = ("one card", "two cards", "three cards")[len(unfinished) - 1]
        raise InputError(
            f"trick {current} has only {cards}, {' '.join(unfinished)}, and needs {form.seats}"
        )
    if number:
        if int(number) != current:
            raise InputError(f"trick {current} comes next, not trick {number}")
    elif winner:
        if not tricks:
            raise InputError("no trick has been played, so none is won")
        if seat_meant(form, winner) != (last := tricks[-1]).winner:
            name = form.seat_names[last.winner]
            raise InputError(f"{name} wins the trick {' '.join(last.cards)}")
    elif player := remark["player"]:
        if seat_meant(form, player) != (seat := next_to_play(form, played)):
            task = "play to" if unfinished else "lead to"
            raise InputError(f"it is {form.seat_names[seat]}'s turn to {task} trick {current}")
    else:
        _check_tricks_won(form, remark, played)


def _check_tricks_won(form: Form, remark: Remark, played: Cards) -> None:
    won = tricks_by_side(form, played)
    own = won[form.sides[seat_meant(form, remark["holder"]) if remark["holder"] else ELDER]]
    said = [int(each) for each in remark.group("elder", "younger", "own", "other") if each]
    if said != [own, sum(won) - own]:
        raise InputError(f"the tricks so far are {totals_text(form, won)}")


def check_counted(form: Form, seat: int, text: str, count: BaseCount) -> None:
    """Refuse an item that a seat's side never counts. `text` has its points and the new total."""
    side, (points, total) = form.sides[seat], map(int, text.split())
    own = [item for item in count.items if item.seat == side]
    sayable = {(item.points, item.total) for item in own}
    # A repique may be counted late, once it is certain.
    for at, bonus in enumerate(own):
        for item in own[at + 1 :] if bonus.part == "bonus" else ():
            sayable |= {(item.points, item.total - bonus.points), (bonus.points, item.total)}
    if (points, total) not in sayable:
        raise InputError(
            f"by the cards, {form.side_names[side]} never counts {points} to make {total}"
        )
