"""The routes that keep nothing: a line to explore, a pasted record, and advice on any frame."""

import random
import re

from fastapi import APIRouter, Request, Response

from cardsolve import piquet, truc
from cardsolve._answers import Stored, piquet as piquet_answers
from cardsolve._answers.scenes import (
    Advice,
    Line,
    Verdict,
    piquet as piquet_scenes,
    piquet_advice,
    truc as truc_scenes,
    truc_advice,
)
from cardsolve._core.errors import InputError
from cardsolve._core.progress import about_to_block
from cardsolve._formats.notation import DASH
from cardsolve._web.bodies import Body, Words, as_file, within_limits
from cardsolve._web.dispatch import QueueName, respond
from cardsolve._web.study.forms import Form, GameForm, queue_for

router = APIRouter(prefix="/study")

# A round of Le Truc's family is a score, perhaps a vira, two hands and a history.
_SCORE = rf"[0-9] *(?:{DASH}|:|to) *[0-9]+ *"
_A_ROUND = re.compile(rf"^[^#|;\n]*{_SCORE}(?:[|;][^|;\n]*){{3,4}}$", re.MULTILINE)


class TrucAddress(GameForm):
    """A line of a round, as one seat sees it. `thrown` is his hand before a redeal."""

    hand: Words = ""
    thrown: Words = ""
    history: Words = ""
    seat: Words = "non-dealer"
    me: int = 0
    opponent: int = 0

    def result(self) -> Line:
        shuffled = truc.Round.shuffled(random.SystemRandom(), rules=self.truc_rules())
        any_hand, rules = shuffled.hands[0], shuffled.rules  # Those have a vira, if one is turned.
        start = truc.View.of(
            any_hand, seat=self.seat, me=self.me, opponent=self.opponent, rules=rules
        )
        return truc_scenes.explored(start, self.hand, self.history, self.thrown)


class PiquetAddress(Form):
    """A line of a deal: that of a `record`, or else one in which a seat is dealt a `hand`."""

    history: Words | None = None  # With commas between the actions.
    seat: Words = "elder"
    record: str | None = None
    deal: int | None = None
    hand: Words = ""
    elder_took: int = 5
    me: int = 0
    opponent: int = 0
    deals_left: int | None = None

    def result(self) -> Line:
        history = self.history and self.history.split(",")
        if self.record is not None:
            with as_file(self.record) as path:
                sandbox = piquet_scenes.Sandbox.of_record(path, self.deal, self.seat)
            return sandbox.explored(history)
        hand = self.hand or " ".join(piquet.Deal.shuffled(random.SystemRandom()).dealt[0])
        totals = self.me, self.opponent
        line = piquet_scenes.Sandbox.of_hand(
            hand, self.seat, self.elder_took, totals, self.deals_left
        ).explored(history)
        line.deals[0].address = {"hand": " ".join(line.deals[0].frames[0].hands[0])}
        return line


class Pasted(Body):
    """The text of a record of any game for two."""

    record: str

    def result(self) -> dict[str, object]:
        """A line for each player whose hand it gives; or the sheet of a chouette."""
        with as_file(self.record) as path:
            if _A_ROUND.search(self.record):
                return {"lines": truc_scenes.of_record(path)}
            record = piquet_answers.read_for_score(path)
            if isinstance(record, piquet.Sheet):
                return {"lines": [], "sheet": piquet_scenes.of_sheet(record)}
            return {"lines": piquet_scenes.of_record(record, self.record)}


class Question(Body):
    """A frame's `question`: a stored view of either family, which may be the far side's."""

    view: Stored
    is_far: bool = False

    @property
    def _is_piquet(self) -> bool:
        return self.view.get("format") == "cardsolve.piquet.View"

    def _truc_view(self) -> truc.View:
        view = truc.View.from_json(self.view)  # type: ignore[arg-type]
        within_limits(view.rules)
        return view

    def _piquet_view(self) -> piquet.View:
        about_to_block("solving")  # Numba stays out of the server's own process.
        return piquet.View.from_json(self.view)  # type: ignore[arg-type]

    def queue(self) -> QueueName:
        try:
            return "piquet" if self._is_piquet else queue_for(self._truc_view().rules)
        except InputError:  # The task will say so, and needs no queue for that.
            return "truc"

    def advice(self) -> Advice:
        if not self._is_piquet:
            return truc_advice.advice_on(self._truc_view())
        if self.is_far:
            return piquet_advice.far_sides_play(self._piquet_view())
        return piquet_advice.advice_on(self._piquet_view())

    def prepare(self) -> None:
        if not self._is_piquet:  # Its bot solves nothing ahead.
            truc_advice.prepare(self._truc_view())


class Answered(Question):
    """A question, with the action that was taken."""

    action: Words

    def verdict(self) -> Verdict:
        if self._is_piquet:
            return piquet_advice.verdict_on(self._piquet_view(), self.action)
        return truc_advice.verdict_on(self._truc_view(), self.action)


@router.post("/explore/piquet")
async def explore_piquet(request: Request, address: PiquetAddress) -> Response:
    """The frames of a line of Piquet."""
    return await respond(request, address.result)


@router.post("/explore/{game}")
async def explore_truc(request: Request, address: TrucAddress) -> Response:
    """The frames of a line of any game in Le Truc's family. They need no solve."""
    return await respond(request, address.result)


@router.post("/record")
async def record(request: Request, pasted: Pasted) -> Response:
    """The frames of a record."""
    return await respond(request, pasted.result)


@router.post("/advice")
async def advice(request: Request, question: Question) -> Response:
    """The advice at a frame."""
    return await respond(request, question.advice, question.queue(), cached=True)


@router.post("/verdict")
async def verdict(request: Request, answered: Answered) -> Response:
    """What an action costs at a frame."""
    return await respond(request, answered.verdict, answered.queue(), cached=True)


@router.post("/prepare")
async def prepare(request: Request, question: Question) -> Response:
    """Solve a round of Le Truc's family, while the user looks at his cards."""
    return await respond(request, question.prepare, question.queue())
