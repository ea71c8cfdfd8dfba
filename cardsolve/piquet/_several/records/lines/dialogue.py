"""Tell in which class a seat speaks, where the record leaves that to be understood."""

import re
from collections.abc import Iterator

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.declarations import CLASSES, POINT
from cardsolve.piquet._rules.speech import (
    ANSWER,
    CALL_FORMS,
    classes_called,
    lists_cards,
    read_said,
    turns_in,
)
from cardsolve.piquet._several.rules.form import Form

_PAUSE = re.compile(r"(?<=[.,;])\s|\s(?=and\s)", re.IGNORECASE)
_MOST_PAUSES = 30


def calls_in(words: str) -> list[str]:
    """Words cut into calls, each of one class: "point of 5, making 47" and "three aces"."""
    first, *parts = _PAUSE.split(words, _MOST_PAUSES)
    calls = [first]
    for part in parts:
        joined, kinds = f"{calls[-1]} {part}", {*classes_called(calls[-1])}
        if classes_called(part) and kinds and not kinds & {*classes_called(joined)}:
            calls.append(part)
        else:
            calls[-1] = joined
    return calls


class Dialogue:
    """The declarations of one deal, as far as they have been read."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._spoken: list[list[str]] = [[] for _ in range(form.seats)]  # Each seat's classes.

    def hear(self, seat: int, kind: str | None, text: str) -> Iterator[tuple[str, str]]:
        """Each class that a seat speaks in, with his words."""
        for spoken_of, words in [(kind, text)] if kind else self._by_class(seat, text):
            self._spoken[seat].append(spoken_of)
            yield spoken_of, words

    def _by_class(self, seat: int, text: str) -> Iterator[tuple[str, str]]:
        is_for_all = self._form.has_partners and not self._spoken[seat]  # He has one turn to speak.
        if is_for_all and classes_called(text) == [*CLASSES]:  # As "nothing" is.
            yield from ((kind, text) for kind in CLASSES)
            return
        turns = turns_in(text)
        answers = [turn for turn in turns if ANSWER.fullmatch(turn)]
        calls = [call for turn in turns if turn not in answers for call in calls_in(turn)]
        kinds = [self._called(seat, call) for call in calls]
        if not calls:
            yield from ((self._answered(seat, answer), answer) for answer in answers)
        elif not answers:
            yield from zip(kinds, calls, strict=True)
        elif len({*kinds}) == len(answers) == 1:
            yield kinds[0], text
        else:
            raise InputError(
                f"it is not clear which class each part of {quoted(text)} is for; give each a "
                f"line, as in {self._line(seat, CLASSES[0], answers[0])!r}"
            )

    def _line(self, seat: int, kind: str, words: str) -> str:
        return f"{self._form.seat_names[seat].lower()} {kind}: {words}"

    def _answered(self, seat: int, answer: str) -> str:
        """The class of a bare answer: his next, unless his opponents passed over that one."""
        if read_said(POINT, answer).tied:
            return POINT
        later = CLASSES[max(map(CLASSES.index, self._spoken[seat]), default=-1) + 1 :]
        if not later:
            raise InputError(
                f"{self._form.seat_names[seat]} has spoken of the sets, and no class follows them"
            )
        rivals = [self._spoken[other] for other in range(seat) if self._form.opposed(seat, other)]
        return next((kind for kind in later if any(kind in own for own in rivals)), later[0])

    def _called(self, seat: int, words: str) -> str:
        """The class of a call."""
        if len(kinds := classes_called(words)) == 1:
            return kinds[0]
        if kinds or lists_cards(words):
            kinds = kinds or [*CLASSES]
            raise InputError(
                f"{quoted(words)} may be the {' or the '.join(kinds)}; say which, as in "
                f"{self._line(seat, kinds[-1], words)!r}"
            )
        raise InputError(f"{quoted(words)} is not a call; {CALL_FORMS}")
