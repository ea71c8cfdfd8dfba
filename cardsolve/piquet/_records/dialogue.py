"""Follow the declarations as they were spoken, to tell in which class each thing is said.

Two players take turns, so even the speaker may go unnamed: "Point of six. Good." At a larger table
every speaker is named, and one may go through several classes in a breath.
"""

import re
from collections.abc import Iterator
from typing import NoReturn

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.entries import LENGTHS_TIE, SAYS
from cardsolve.piquet._rules.declarations import CLASSES, NOT_GOOD, POINT
from cardsolve.piquet._rules.forms import ELDER, YOUNGER, Form
from cardsolve.piquet._rules.speech import (
    ANSWER,
    CALL_FORMS,
    classes_called,
    lists_cards,
    read_said,
    trimmed,
    turns_in,
)

Speech = tuple[int, str, str]  # The seat, the class and the words.

_PAUSE = re.compile(r"(?<=[.,;])\s|\s(?=and\s)", re.IGNORECASE)
_MOST_PAUSES = 30


def is_speech(text: str) -> bool:
    """Whether text starts with a call or an answer."""
    call = trimmed(ANSWER.split(text, maxsplit=1)[0])
    return bool(classes_called(call) if call else ANSWER.search(text))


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


def _line(form: Form, seat: int, kind: str, words: str) -> str:
    return f"{form.seat_names[seat].lower()} {kind}: {words}"


def _refuse_call(form: Form, seat: int, words: str) -> NoReturn:
    """Refuse words that are a call in no class, or in more than one."""
    if not (classes_called(words) or lists_cards(words)):
        raise InputError(f"{quoted(words)} is not a call; {CALL_FORMS}")
    kinds = classes_called(words) or CLASSES
    raise InputError(
        f"{quoted(words)} may be the {' or the '.join(kinds)}; say which, as in "
        f"{_line(form, seat, kinds[-1], words)!r}"
    )


class TwoHandDialogue:
    """Elder calls and Younger answers, one class after another."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._kind = POINT  # The class that was last spoken of.
        self._speakers: set[int] = set()  # Those who have spoken in it.
        self._answer: str | None = None  # Younger's, if that was the last thing said in it.

    def hear(self, seat: int | None, name: str, text: str) -> Iterator[Speech]:
        """What is said in one clause. One of Elder's may hold Younger's answer too."""
        if name == LENGTHS_TIE:
            name, text = POINT, "making?"
        for at, words in enumerate(turns_in(text)):
            is_answer, kind = bool(ANSWER.fullmatch(words)), name
            if name == SAYS:
                kind = self._answered() if is_answer else self._called(seat, words)
            if kind != self._kind:
                self._kind, self._speakers, self._answer = kind, set(), None
            backs_his_answer = self._answer == NOT_GOOD and (seat is None or at > 0)
            speaker = YOUNGER if is_answer or backs_his_answer or seat == YOUNGER else ELDER
            self._speakers.add(speaker)
            if is_answer or speaker == ELDER:
                self._answer = read_said(kind, words).answer if is_answer else None
            yield speaker, kind, words

    def _answered(self) -> str:
        """The class of an answer. Two in a row are for two classes."""
        if not self._answer:
            return self._kind
        if self._kind == CLASSES[-1]:
            raise InputError("the sets have been answered already, and no class follows them")
        return CLASSES[CLASSES.index(self._kind) + 1]

    def _called(self, seat: int | None, words: str) -> str:
        """The class of a call, or of cards that are shown for the last one."""
        if len(kinds := classes_called(words)) == 1:
            return kinds[0]
        if lists_cards(words) and (seat is None or seat in self._speakers):
            return self._kind
        _refuse_call(self._form, seat or ELDER, words)


class TableDialogue:
    """Three or four players, each of whom goes through the classes in order."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._spoken: list[list[str]] = [[] for _ in range(form.seats)]  # Each seat's classes.

    def hear(self, seat: int | None, name: str, text: str) -> Iterator[Speech]:
        """What is said in one clause. "The lengths tie" has no speaker, and adds nothing."""
        if seat is not None:
            for kind, words in self._by_class(seat, text) if name == SAYS else [(name, text)]:
                self._spoken[seat].append(kind)
                yield seat, kind, words

    def _by_class(self, seat: int, text: str) -> Iterator[tuple[str, str]]:
        # In Voleur he has one turn to speak, so a first "nothing" is for every class.
        is_for_all = self._form.counts_late and not self._spoken[seat]
        if is_for_all and classes_called(text) == [*CLASSES]:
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
                f"line, as in {_line(self._form, seat, POINT, answers[0])!r}"
            )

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
        if len(kinds := classes_called(words)) != 1:
            _refuse_call(self._form, seat, words)
        return kinds[0]
