"""Le Truc's routes. Each body has a `result`, which is what its route sends."""

import json
import random
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from cardsolve import truc
from cardsolve._answers import truc as answers
from cardsolve._core.errors import InputError
from cardsolve._sitting.truc import rules_of_record
from cardsolve._web import limits
from cardsolve._web.api import schema
from cardsolve._web.api.bodies import Body, Level, Seed, Stored, Words, any_seed, as_file
from cardsolve._web.desk import LaneName, answer

router = APIRouter(prefix="/api/truc", tags=["Le Truc"], responses=schema.ERRORS)

SEATS = "non-dealer", "dealer"
Hands = Annotated[list[Words], Field(min_length=2, max_length=2)]


class TrucRules(Body):
    """See `truc.Rules`."""

    ranks: int = 8
    copies: int = Field(default=4, le=limits.COPIES)
    target: int = Field(default=12, le=limits.TARGET)
    alternate_raises: bool = False
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False
    sixes: bool = False


class UnderRules(Body):
    """A question about the game by some rules."""

    rules: TrucRules = TrucRules()

    def chosen_rules(self) -> truc.Rules:
        return truc.Rules(**vars(self.rules))

    def lane(self) -> LaneName:
        """A shorter game, or a pack with sixes, shares the shipped solution."""
        changed = self.rules.model_dump(exclude={"target", "sixes"}, exclude_defaults=True)
        return "long" if changed else "truc"


class TrucPosition(UnderRules):
    """What the player to act knows."""

    hand: Words = Field(description="As dealt, or the cards still held.", examples=["7 A 9"])
    history: Words = Field("", description="What both have done.", examples=["K raise accept"])
    me: int = Field(0, description="His points.")
    opponent: int = Field(0, description="The other's points.")

    def view(self, seat: str | None = None) -> truc.View:
        points: dict[str, Any] = {"me": self.me, "opponent": self.opponent}
        return truc.View.of(self.hand, self.history, seat=seat, rules=self.chosen_rules(), **points)


class TrucAdvise(TrucPosition):
    """See `truc.advise`."""

    why: bool = Field(False, description="Also give what the player can infer.")
    resolve: bool = True
    against: Words | dict[str, float] | None = None

    def result(self) -> dict[str, Any]:
        view, how = self.view(), self.model_dump(include={"resolve", "against"})
        why = truc.explain(view, **how) if self.why else None
        return answers.of_advice(truc.advise(view, **how), why)


class TrucActions(TrucPosition):
    """A position, to list its actions."""

    def result(self) -> dict[str, Any]:
        view = self.view()
        return {"seat": SEATS[view.seat], "actions": view.actions}


class TrucMove(TrucPosition):
    """A position, for a bot to act in."""

    level: Level = "expert"
    seed: Seed | None = Field(None, description="Leave it out in play, or the bot will not mix.")

    def result(self) -> dict[str, Any]:
        return {"action": truc.Bot(seed=self.seed, level=self.level)(self.view())}


class TrucOddsAsked(UnderRules):
    """The rules to give the odds for."""

    def result(self) -> dict[str, Any]:
        return answers.of_odds(truc.odds(rules=self.chosen_rules()))


def _of_round(state: truc.Round) -> dict[str, Any]:
    if state.score is None:
        raise InputError("the state has no score, and the API plays rounds of a game")
    game = truc.Game(state.rules, state.score, dealer=1)
    return {
        "state": json.loads(state.to_json()),
        "over": state.over,
        "seat": None if state.over else SEATS[state.seat],
        "actions": state.actions(),
        "position": None if state.over else answers.of_view(state.view()),
        "stake": state.stake,
        "winner": None if state.winner is None else SEATS[state.winner],
        "points": (game.after(state) if state.over else game).points,
    }


class TrucDeal(UnderRules):
    """A new round."""

    score: list[int] = Field([0, 0], description="The non-dealer's points first.")
    hands: Hands | None = Field(None, description="The non-dealer's first. Or they are shuffled.")
    seed: Seed | None = None

    def result(self) -> dict[str, Any]:
        score: Any = self.score
        if self.hands is not None:
            return _of_round(truc.Round.of(self.hands, score, self.chosen_rules()))
        rng = random.Random(any_seed(self.seed))
        return _of_round(truc.Round.shuffled(rng, score, self.chosen_rules()))


class TrucNext(Body):
    """A round, and its next action."""

    state: Stored
    action: Words
    hands: Hands | None = Field(None, description="For a redeal. Or they are shuffled.")

    def result(self) -> dict[str, Any]:
        state = truc.Round.from_json(json.dumps(self.state)).after(self.action)
        if state.redeal_due or self.hands is not None:
            shuffled = truc.Round.shuffled(random.SystemRandom(), state.score, state.rules)
            state = state.redeal(self.hands or shuffled.hands)
        return _of_round(state)


class TrucRecord(UnderRules):
    """See `truc.review`."""

    record: str = Field(description="The text of a record.")
    resolve: bool = True

    def result(self) -> dict[str, Any]:
        asked = None if self.rules == TrucRules() else self.chosen_rules()
        with as_file(self.record) as path:
            rules = rules_of_record(path, asked)
            if rules.copies > limits.COPIES or rules.target > limits.TARGET:
                raise InputError(
                    f"the server solves packs of up to {limits.COPIES} copies, and games of up to "
                    f"{limits.TARGET} points; `cardsolve truc review` takes this record"
                )
            return answers.of_review(truc.review(path, rules=asked, resolve=self.resolve))


@router.post("/advise", response_model=schema.TrucAdvice)
async def advise(request: Request, body: TrucAdvise) -> Response:
    """How often to take each action, and the chance of the game after it."""
    return await answer(request, body.result, body.lane(), fixed=True)


@router.get("/odds", response_model=schema.TrucOdds)
async def usual_odds(request: Request) -> Response:
    """The chance of winning from every score, by the usual rules."""
    return await answer(request, TrucOddsAsked().result, fixed=True)


@router.post("/odds", response_model=schema.TrucOdds)
async def odds(request: Request, body: TrucOddsAsked) -> Response:
    """The same, by any rules."""
    return await answer(request, body.result, body.lane(), fixed=True)


@router.post("/move", response_model=schema.Move)
async def move(request: Request, body: TrucMove) -> Response:
    """A bot's action."""
    return await answer(request, body.result, body.lane())


@router.post("/actions", response_model=schema.Actions)
async def actions(request: Request, body: TrucActions) -> Response:
    """The legal actions. A player may also concede at any turn but the answer to a proposal."""
    return await answer(request, body.result)


@router.post("/deal", response_model=schema.TrucState)
async def deal(request: Request, body: TrucDeal) -> Response:
    """The first state of a round."""
    return await answer(request, body.result)


@router.post("/next", response_model=schema.TrucState)
async def next_state(request: Request, body: TrucNext) -> Response:
    """The state after an action. When the round is over, `points` has its stake added."""
    return await answer(request, body.result)


@router.post("/review", response_model=schema.TrucReview)
async def review(request: Request, body: TrucRecord) -> Response:
    """Each decision in a record, by the win chance that it lost."""
    return await answer(request, body.result, "long", quick=False, fixed=True)
