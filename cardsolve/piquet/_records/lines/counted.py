"""The lines of a count, as `piquet score` prints them and `piquet play` says them.

In a record they are checked.
"""

import re

from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.names import SUBJECT
from cardsolve.piquet._rules.cards import SEATS, read_seat
from cardsolve.piquet._rules.count import Count

_FLAGS = re.IGNORECASE | re.VERBOSE
_NUMBER = "[0-9]{1,3}"
COUNT_ITEM = re.compile(
    rf"""(?P<seat> {SUBJECT} ) \ (?P<reason> .+ )
    \ \+(?P<points> {_NUMBER} ) \ makes\ (?P<total> {_NUMBER} )""",
    _FLAGS,
)
COUNT_ALOUD = re.compile(
    rf"""(?: \w+!\ )? (?P<seat> {SUBJECT} ) \ (?:
        counts?\ (?P<points> {_NUMBER} ) \ (?: more | for\ (?P<reason> .+ ) )
        | leads?\ (?P<led> [^,]+ )
    ) ,\ making\ (?P<total> {_NUMBER} ) \.?""",
    _FLAGS,
)
COUNT_RESULT = re.compile(
    rf"elder\ (?P<elder>{_NUMBER}),?\ younger\ (?P<younger>{_NUMBER}) (?P<so_far>\ so\ far)? \.?",
    _FLAGS,
)


def _sayable(count: Count, seat: int) -> set[tuple[int, int]]:
    """Each item's points and total. A repique may be counted late, once it is certain."""
    own = [item for item in count.items if item.seat == seat]
    said = {(item.points, item.total) for item in own}
    for at, bonus in enumerate(own):
        for item in own[at + 1 :] if bonus.part == "bonus" else ():
            said |= {(item.points, item.total - bonus.points), (bonus.points, item.total)}
    return said


def check_counted(text: str, count: Count) -> None:
    """Refuse a line of a count that the deal does not give."""
    if item := COUNT_ITEM.fullmatch(text):
        seat, points, total = read_seat(item["seat"]), int(item["points"]), int(item["total"])
        if (points, total) not in _sayable(count, seat):
            raise InputError(f"by the cards, {SEATS[seat]} never counts {points} to make {total}")
    elif result := COUNT_RESULT.fullmatch(text):
        given = int(result["elder"]), int(result["younger"])
        if given != (count.elder, count.younger):
            raise InputError(f"the cards give Elder {count.elder}, Younger {count.younger}")
