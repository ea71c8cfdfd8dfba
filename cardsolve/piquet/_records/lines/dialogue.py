"""Follow the declarations as they were spoken, to tell who says each thing, and in which class."""

from collections.abc import Iterator

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.names import HANDS, Entry
from cardsolve.piquet._rules.cards import ELDER, YOUNGER
from cardsolve.piquet._rules.declarations import CLASSES, NOT_GOOD, POINT
from cardsolve.piquet._rules.speech import (
    ANSWER,
    CALL_FORMS,
    classes_called,
    lists_cards,
    read_said,
    turns_in,
)


class Dialogue:
    """The declarations of one deal, as far as they have been read."""

    def __init__(self) -> None:
        self._kind = POINT  # The class that was last spoken of.
        self._speakers: set[int] = set()  # Those who have spoken in it.
        self._answer: str | None = None  # Younger's, if that was the last thing said in it.

    def hear(self, seat: int | None, kind: str | None, text: str) -> Iterator[Entry]:
        """The entries for some words. One of Elder's lines may hold Younger's answer too."""
        for at, words in enumerate(turns_in(text)):
            is_answer = bool(ANSWER.fullmatch(words))
            spoken_of = kind or (self._answered() if is_answer else self._called(seat, words))
            if spoken_of != self._kind:
                self._kind, self._speakers, self._answer = spoken_of, set(), None
            backs_his_answer = self._answer == NOT_GOOD and (seat is None or at > 0)
            speaker = YOUNGER if is_answer or backs_his_answer or seat == YOUNGER else ELDER
            self._speakers.add(speaker)
            if is_answer or speaker == ELDER:
                self._answer = read_said(spoken_of, words).answer if is_answer else None
            yield f"{HANDS[speaker]} {spoken_of}", words

    def _answered(self) -> str:
        """The class of an answer. Two in a row are for two classes."""
        place = CLASSES.index(self._kind) + bool(self._answer)
        if place == len(CLASSES):
            raise InputError("the sets have been answered already, and no class follows them")
        return CLASSES[place]

    def _called(self, seat: int | None, words: str) -> str:
        """The class of a call, or of cards that are shown for the last one."""
        kinds, is_cards = classes_called(words), lists_cards(words)
        if len(kinds) == 1:
            return kinds[0]
        if is_cards and (seat is None or seat in self._speakers):
            return self._kind
        if kinds or is_cards:
            classes, example = " or the ".join(kinds or CLASSES), (kinds or CLASSES)[-1]
            line = f"{HANDS[seat or ELDER]} {example}: {words}"
            raise InputError(f"{quoted(words)} may be the {classes}; say which, as in {line!r}")
        raise InputError(f"{quoted(words)} is not a call; {CALL_FORMS}")
