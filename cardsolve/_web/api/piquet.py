"""Piquet's routes. Each body has a `result`, which is what its route sends."""

import json
import random
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from cardsolve import piquet
from cardsolve._answers import piquet as answers
from cardsolve._core.errors import InputError
from cardsolve._web import limits
from cardsolve._web.api import schema
from cardsolve._web.api.bodies import Body, Level, Seed, Stored, Words, any_seed, as_file
from cardsolve._web.desk import answer

router = APIRouter(prefix="/api/piquet", tags=["Piquet"], responses=schema.ERRORS)

_SEATS = "elder", "younger"
Effort = Annotated[float, Field(gt=0, le=limits.EFFORT, description="Scales the deals tried.")]
_Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
_Texts = Annotated[list[_Text], Field(max_length=limits.DISCARDS)]
Discards = _Text | Annotated[list[_Text | _Texts], Field(max_length=limits.DISCARDS)]


class PiquetRules(Body):
    """See `piquet.Rules`."""

    younger_must_discard: bool = False
    blanche_shown: bool = False
    target: int | None = None
    small_cards_count: bool = True

    def chosen(self) -> piquet.Rules:
        return piquet.Rules(**vars(self))


class PiquetDiscard(Body):
    """See `piquet.advise_discard`."""

    hand: Words = Field(examples=["AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"])
    seat: Words = "elder"
    elder_took: int | None = None
    compare: Discards | None = Field(None, description="One's own, or a list, to be priced.")
    keep: Words = ""
    opponent_blanche: bool = False
    opponent_shows: Words | None = None
    me: int | None = None
    opponent: int | None = None
    deals_left: int | None = None
    rules: PiquetRules = PiquetRules()
    effort: Effort = 1.0
    seed: Seed = 0

    def result(self) -> dict[str, Any]:
        asked: dict[str, Any] = vars(self) | {"rules": self.rules.chosen()}
        return answers.of_discard(piquet.advise_discard(**asked))


class PiquetPosition(Body):
    """What the player to act knows, in either of two forms."""

    record: str | None = Field(None, description="The text of a record of a deal in progress.")
    view: Stored | None = Field(None, description="As the `position` of a state has it.")

    def chosen_view(self) -> piquet.View:
        if (self.record is None) == (self.view is None):
            raise InputError("give the position as either a 'record' or a 'view'")
        if self.record is None:
            return piquet.View.from_json(json.dumps(self.view))
        with as_file(self.record) as path:
            return piquet.read_view(path)


class PiquetAdvise(PiquetPosition):
    """See `piquet.advise`."""

    me: int | None = None
    opponent: int | None = None
    deals_left: int | None = None
    target: int | None = None
    effort: Effort = 1.0
    seed: Seed = 0
    method: Literal["search", "averaging"] = "search"

    def result(self) -> dict[str, Any]:
        how = self.model_dump(exclude={"record", "view"})
        return answers.of_advice(piquet.advise(self.chosen_view(), **how))


class PiquetActions(PiquetPosition):
    """A position, to list its actions."""

    def result(self) -> dict[str, Any]:
        view = self.chosen_view()
        return {"seat": _SEATS[view.seat], "actions": view.actions}


class PiquetMove(PiquetPosition):
    """A position, for a bot to act in."""

    level: Level = "expert"
    effort: Effort = 1.0
    seed: Seed | None = Field(None, description="Leave it out in play, or the bot will not mix.")

    def result(self) -> dict[str, Any]:
        bot = piquet.Bot(seed=any_seed(self.seed), effort=self.effort, level=self.level)
        return {"action": bot(self.chosen_view())}


def _of_deal(state: piquet.Deal) -> dict[str, Any]:
    return {
        "state": json.loads(state.to_json()),
        "over": state.over,
        "seat": None if state.over else _SEATS[state.seat],
        "phase": state.phase,
        "actions": state.actions(),
        "position": None if state.over else answers.of_view(state.view()),
        "points": (state.count.elder, state.count.younger),
    }


class PiquetDeal(Body):
    """A new deal. Give both hands and the talon, or else none, to have them shuffled."""

    elder: Words | None = None
    younger: Words | None = None
    talon: Words | None = Field(None, description="Without it, the exchange is over.")
    standing: list[int] | None = Field(
        None, description="In a partie: Elder's total, Younger's, and the deals left."
    )
    rules: PiquetRules = PiquetRules()
    seed: Seed | None = None

    def result(self) -> dict[str, Any]:
        how: dict[str, Any] = {"rules": self.rules.chosen(), "standing": self.standing}
        if self.elder is self.younger is self.talon is None:
            return _of_deal(piquet.Deal.shuffled(random.Random(any_seed(self.seed)), **how))
        if self.elder is None or self.younger is None:
            raise InputError("give both 'elder' and 'younger', or no cards at all")
        return _of_deal(piquet.Deal.of(self.elder, self.younger, self.talon, **how))


class PiquetNext(Body):
    """A deal, and its next action."""

    state: Stored
    action: Words

    def result(self) -> dict[str, Any]:
        return _of_deal(piquet.Deal.from_json(json.dumps(self.state)).after(self.action))


class PiquetScore(Body):
    """A record, to be counted."""

    record: str = Field(description="The text of a record.")

    def result(self) -> dict[str, Any]:
        with as_file(self.record) as path:
            return answers.of_score(path)


class PiquetRecord(Body):
    """See `piquet.review`."""

    record: str = Field(description="The text of a record.")
    player: Words | None = None
    effort: Effort = 1.0
    seed: Seed = 0

    def result(self) -> dict[str, Any]:
        with as_file(self.record) as path:
            return answers.of_review(piquet.review(path, **self.model_dump(exclude={"record"})))


@router.post("/discard", response_model=schema.DiscardAdvice)
async def discard(request: Request, body: PiquetDiscard) -> Response:
    """The best few discards from a hand."""
    return await answer(request, body.result, "piquet", quick=False, fixed=True)


@router.post("/advise", response_model=schema.PiquetAdvice)
async def advise(request: Request, body: PiquetAdvise) -> Response:
    """Advice on the next step of a deal."""
    return await answer(request, body.result, "piquet", quick=False, fixed=True)


@router.post("/move", response_model=schema.Move)
async def move(request: Request, body: PiquetMove) -> Response:
    """A bot's action."""
    return await answer(request, body.result, "piquet", quick=False)


@router.post("/actions", response_model=schema.Actions)
async def actions(request: Request, body: PiquetActions) -> Response:
    """The legal actions."""
    return await answer(request, body.result)


@router.post("/deal", response_model=schema.PiquetState)
async def deal(request: Request, body: PiquetDeal) -> Response:
    """The first state of a deal."""
    return await answer(request, body.result)


@router.post("/next", response_model=schema.PiquetState)
async def next_state(request: Request, body: PiquetNext) -> Response:
    """The state after an action. `points` has Elder's count so far, and Younger's."""
    return await answer(request, body.result)


@router.post("/score", response_model=schema.Counts | schema.Sheet)
async def score(request: Request, body: PiquetScore) -> Response:
    """The count of each deal in a record, and what its partie pays; or a chouette's sheet."""
    return await answer(request, body.result)


@router.post("/review", response_model=schema.PiquetReview)
async def review(request: Request, body: PiquetRecord) -> Response:
    """Each decision in a record, with the advised action and what was lost."""
    return await answer(request, body.result, "long", quick=False, fixed=True)
