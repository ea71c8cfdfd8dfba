"""Calls and answers as a record spells them. Each gives a test for the picks that sound so."""

import re
from collections.abc import Callable

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import PACK, RANKS
from cardsolve.piquet._rules.declarations import (
    ANSWERS,
    EQUAL,
    POINT,
    Pick,
    call_name,
    call_of,
    combinations_in,
    strength,
)

Test = Callable[[Pick], bool]

_CALL = re.compile(r"(?:point of )?([1-8])(?:[ ,]+(?:to |making |of )?([0-9]{1,2}|[tjqka]))?")
_ON_PIPS = " on pips"


def calling(kind: str, words: str) -> Test | None:
    """For a call such as "5", "5 47", "4 a" or "quart major". None if the words are no call."""
    if kind != POINT:
        for called in {strength(kind, (each,)) for each in combinations_in(kind, PACK)}:
            if words == call_name(kind, *called):
                words = f"{called[0]} {RANKS[called[1]].lower()}"
    if not (match := _CALL.fullmatch(words)):
        return None
    size, height = int(match[1]), (match[2] or "").upper()
    if kind != POINT and not height:
        raise InputError(f"the call of a {kind} gives its size and its top rank, as in '{size} K'")

    def test(pick: Pick) -> bool:
        length, top = strength(kind, pick)
        if kind == POINT:
            return length == size and height in ("", str(top))
        return length == size and RANKS[top] == height.replace("10", "T")

    return test


def answering(kind: str, words: str, called: Pick) -> Test | None:
    """For an answer. "Good on pips" and "not good on pips" say that the points' lengths tied."""
    answer = words.removesuffix(_ON_PIPS)
    if answer not in ANSWERS:
        return None
    if not called:
        raise InputError(f"Elder called no {kind}, so there is no answer; give any cards shown")
    tied = kind != POINT or answer == EQUAL or words.endswith(_ON_PIPS)

    def test(pick: Pick) -> bool:
        heard = call_of(kind, called, pick)
        return heard.answer == answer and (heard.height is not None) == tied

    return test
