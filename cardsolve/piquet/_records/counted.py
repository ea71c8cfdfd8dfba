"""The lines of a count, as `piquet score` prints them. In a record they are checked."""

import re

from cardsolve._core.errors import InputError
from cardsolve.piquet._records.names import SUBJECT
from cardsolve.piquet._rules.cards import SEATS, read_seat
from cardsolve.piquet._rules.count import Count

_FLAGS = re.IGNORECASE | re.VERBOSE
_NUMBER = "[0-9]{1,3}"
COUNT_ITEM = re.compile(
    rf"""(?P<seat> {SUBJECT} ) \ (?P<reason> .+ )
    \ \+(?P<points> {_NUMBER} ) \ makes\ (?P<total> {_NUMBER} )""",
    _FLAGS,
)
COUNT_RESULT = re.compile(
    rf"elder\ (?P<elder>{_NUMBER}),?\ younger\ (?P<younger>{_NUMBER}) (?P<so_far>\ so\ far)? \.?",
    _FLAGS,
)


def check_counted(text: str, count: Count) -> None:
    """Refuse a line of a count that the deal does not give."""
    if item := COUNT_ITEM.fullmatch(text):
        seat, points, total = read_seat(item["seat"]), int(item["points"]), int(item["total"])
        own = [(each.points, each.total) for each in count.items if each.seat == seat]
        if (points, total) not in own:
            raise InputError(f"by the cards, {SEATS[seat]} never counts {points} to make {total}")
    elif result := COUNT_RESULT.fullmatch(text):
        given = int(result["elder"]), int(result["younger"])
        if given != (count.elder, count.younger):
            raise InputError(f"the cards give Elder {count.elder}, Younger {count.younger}")
