"""The bodies of the API's requests. Each one's `result` is the answer that its route sends.

A class's name, its docstring and its fields' descriptions are all published in the OpenAPI schema.
"""

import dataclasses
import json
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator

from cardsolve import piquet, truc
from cardsolve._answers import Actions, Move, Stored, piquet as piquet_answers, truc as truc_answers
from cardsolve._answers.scenes.truc import GAMES
from cardsolve._core.errors import InputError
from cardsolve._web import limits
from cardsolve._web.dispatch import QueueName
from cardsolve._web.responses import Refusal

TOO_DEEP = f"a request's body may be nested {limits.NESTING} deep at most"


def _join_words(given: object) -> object:
    if isinstance(given, list) and all(isinstance(word, str) for word in given):
        return " ".join(given)
    return given


_Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Words = Annotated[_Text, BeforeValidator(_join_words, json_schema_input_type=str | list[str])]
Level = Literal["beginner", "casual", "strong", "expert"]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
_BotSeed = Annotated[
    Seed | None, Field(description="Leave it out in play, or the bot will not mix.")
]
_Record = Annotated[str, Field(description="The text of a record.")]


def _is_deeper(value: object, depth: int) -> bool:
    """Whether arrays and objects are nested more than `depth` deep in some JSON."""
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(part, depth - 1) for part in parts)


class Body(BaseModel):
    """A field of the wrong type is refused, and so is one that is not known."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_nesting(cls, fields: Any) -> Any:
        """Pickling, printing and writing JSON all recurse, so none may be given a deep body."""
        if _is_deeper(fields, limits.NESTING):
            raise Refusal(400, TOO_DEEP)
        return fields

    def result(self) -> object:
        """The answer. A route takes its schema from this method's return annotation."""
        raise NotImplementedError

    def queue(self) -> QueueName:
        """Where the request waits if it needs a solve, unless its route always uses one queue."""
        return "truc"


def any_seed(seed: int | None) -> int:
    """The seed that was given, or else one that nobody can guess."""
    return random.SystemRandom().getrandbits(63) if seed is None else seed


class _RecordFile(os.PathLike[str]):
    """A temporary file that messages call "the record", so that none shows the server's paths."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __fspath__(self) -> str:
        return os.fspath(self._path)

    def __str__(self) -> str:
        return "the record"


@contextmanager
def as_file(record: str) -> Iterator[os.PathLike[str]]:
    """The text of a record as a file, since that is what the library reads."""
    with tempfile.TemporaryDirectory(prefix="cardsolve-") as folder:
        path = Path(folder, "record.txt")
        path.write_text(record, "utf-8", errors="replace", newline="")
        yield _RecordFile(path)


# Le Truc

_Hands = Annotated[list[Words], Field(min_length=2, max_length=2)]


class _TrucGame(Body):
    """`TrucRules`, but for the fields that `truc.Rules` gives it."""

    game: Literal["truc", "put", "mineiro", "paulista"] = Field(
        default="truc", exclude=True, description="It gives the other options their defaults."
    )

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if isinstance(given, dict) and (game := GAMES.get(str(given.get("game")))):
            return vars(game) | given
        return given

    def chosen(self) -> truc.Rules:
        return within_limits(truc.Rules(**self.model_dump()))


def _option(field: "dataclasses.Field[Any]") -> Any:
    """The type and the default of one of the options of `truc.Rules`, in a request."""
    in_json = {
        "copies": Annotated[int, Field(le=limits.COPIES)],
        "target": Annotated[int, Field(le=limits.TARGET)],
        "vira": _Text | int | None,
        "stakes": Annotated[tuple[int | _Text, ...], Field(strict=False)],
        "bets": Annotated[tuple[_Text, ...], Field(strict=False)],
    }
    return in_json.get(field.name, _Text if field.type is str else field.type), field.default


if TYPE_CHECKING:
    TrucRules = _TrucGame
else:
    TrucRules = create_model(
        "TrucRules",
        __base__=_TrucGame,
        __doc__="See `truc.Rules`.",
        **{field.name: _option(field) for field in dataclasses.fields(truc.Rules)},
    )


def within_limits(rules: truc.Rules) -> truc.Rules:
    """Refuse a game that would take far longer to solve than Le Truc does."""
    if max(map(rules.pack.count, rules.cards)) > limits.COPIES or rules.target > limits.TARGET:
        raise InputError(
            f"the server solves packs of up to {limits.COPIES} copies, and games of up to "
            f"{limits.TARGET} points; `cardsolve truc` on the command line has no such limit"
        )
    for game in GAMES.values():  # Their shipped values serve a shorter game too.
        shorter = {"target": min(rules.target, game.target), "vira": rules.vira}
        if vars(rules) == vars(game) | shorter:
            return rules
    rounds = [rules]
    if rules.turns_vira:
        rounds = [dataclasses.replace(rules, vira=v) for v in rules.order.split()[: rules.ranks]]
    if max(len(r.cards) for r in rounds) > limits.STRENGTHS or len(rules.stakes) > limits.STAKES:
        raise InputError(
            f"the server solves a variant with up to {limits.STRENGTHS} strengths of card and "
            f"{limits.STAKES} stakes; `cardsolve truc` on the command line has no such limit"
        )
    return rules


class _WithTrucRules(Body):
    rules: TrucRules = TrucRules()

    def queue(self) -> QueueName:
        """A shorter game, or a pack with sixes, shares the shipped solution, so it is not long."""
        changed = self.rules.model_dump(exclude={"target", "sixes"}, exclude_defaults=True)
        return "long" if changed else "truc"


class TrucPosition(_WithTrucRules):
    """What the player to act knows."""

    hand: Words = Field(description="As dealt, or the cards still held.", examples=["7 A 9"])
    history: Words = Field("", description="What both have done.", examples=["K raise accept"])
    me: int = Field(0, description="His points.")
    opponent: int = Field(0, description="The other's points.")
    seat: Words | None = Field(None, description="His. In Truco, a player alone on 11 needs it.")

    def view(self, seat: str | None = None) -> truc.View:
        rules, seat = self.rules.chosen(), seat or self.seat
        return truc.View.of(
            self.hand, self.history, seat=seat, me=self.me, opponent=self.opponent, rules=rules
        )


class TrucAdvise(TrucPosition):
    """See `truc.advise`."""

    why: bool = Field(False, description="Also give what the player can infer.")
    resolve: bool = True
    against: Words | dict[str, float] | None = None

    def result(self) -> truc_answers.TrucAdvice:
        view, how = self.view(), self.model_dump(include={"resolve", "against"})
        why = truc.explain(view, **how) if self.why else None
        return truc_answers.of_advice(truc.advise(view, **how), why)


class TrucActions(TrucPosition):
    """A position, to list its actions."""

    def result(self) -> Actions:
        return truc_answers.of_actions(self.view())


class TrucMove(TrucPosition):
    """A position, for a bot to act in."""

    level: Level = "expert"
    seed: _BotSeed = None

    def result(self) -> Move:
        bot = truc.Bot(seed=self.seed, level=self.level)
        return Move(bot(self.view()))


class TrucOddsAsked(_WithTrucRules):
    """The rules to give the odds for."""

    def result(self) -> truc_answers.TrucOdds:
        return truc_answers.of_odds(truc.odds(rules=self.rules.chosen()))


class TrucDeal(_WithTrucRules):
    """A new round."""

    score: list[int] = Field([0, 0], description="The non-dealer's points first.")
    hands: _Hands | None = Field(None, description="The non-dealer's first. Or they are shuffled.")
    seed: Seed | None = None

    def result(self) -> truc_answers.TrucState:
        score: Any = self.score  # The library checks that it is a pair.
        if self.hands is None:
            rng = random.Random(any_seed(self.seed))
            return truc_answers.of_round(truc.Round.shuffled(rng, score, self.rules.chosen()))
        return truc_answers.of_round(truc.Round.of(self.hands, score, self.rules.chosen()))


class TrucNext(Body):
    """A round, and its next action."""

    state: Stored
    action: Words
    hands: _Hands | None = Field(None, description="For a redeal. Or they are shuffled.")

    def result(self) -> truc_answers.TrucState:
        state = truc.Round.from_json(json.dumps(self.state)).after(self.action)
        if state.redeal_due or self.hands is not None:
            shuffled = truc.Round.shuffled(random.SystemRandom(), state.score, state.rules)
            state = state.redeal(self.hands or shuffled.hands)
        if state.score is None:
            raise InputError("the state has no score, and the API plays rounds of a game")
        return truc_answers.of_round(state)


class TrucRecord(_WithTrucRules):
    """See `truc.review`."""

    record: _Record
    resolve: bool = True

    def result(self) -> truc_answers.TrucReview:
        asked = None if self.rules == TrucRules() else self.rules.chosen()
        with as_file(self.record) as path:
            within_limits(truc_answers.rules_of_record(path, asked))
            return truc_answers.of_review(truc.review(path, rules=asked, resolve=self.resolve))


# Piquet

_Effort = Annotated[float, Field(gt=0, le=limits.EFFORT, description="Scales the deals tried.")]
_Cards = Annotated[list[_Text], Field(max_length=limits.DISCARDS)]
_Discards = _Text | Annotated[list[_Text | _Cards], Field(max_length=limits.DISCARDS)]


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
    compare: _Discards | None = Field(None, description="One's own, or a list, to be priced.")
    keep: Words = ""
    opponent_blanche: bool = False
    opponent_shows: Words | None = None
    me: int | None = None
    opponent: int | None = None
    deals_left: int | None = None
    rules: PiquetRules = PiquetRules()
    effort: _Effort = 1.0
    seed: Seed = 0

    def result(self) -> piquet_answers.DiscardAdvice:
        asked = self.model_dump(exclude={"rules"})
        return piquet_answers.of_discard(piquet.advise_discard(rules=self.rules.chosen(), **asked))


class _PiquetPosition(Body):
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


class PiquetAdvise(_PiquetPosition):
    """See `piquet.advise`."""

    me: int | None = None
    opponent: int | None = None
    deals_left: int | None = None
    target: int | None = None
    effort: _Effort = 1.0
    seed: Seed = 0
    method: Literal["search", "averaging"] = "search"

    def result(self) -> piquet_answers.PiquetAdvice:
        how = self.model_dump(exclude={"record", "view"})
        return piquet_answers.of_advice(piquet.advise(self.chosen_view(), **how))


class PiquetActions(_PiquetPosition):
    """A position, to list its actions."""

    def result(self) -> Actions:
        return piquet_answers.of_actions(self.chosen_view())


class PiquetMove(_PiquetPosition):
    """A position, for a bot to act in."""

    level: Level = "expert"
    effort: _Effort = 1.0
    seed: _BotSeed = None

    def result(self) -> Move:
        bot = piquet.Bot(seed=any_seed(self.seed), effort=self.effort, level=self.level)
        return Move(bot(self.chosen_view()))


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

    def result(self) -> piquet_answers.PiquetState:
        how: dict[str, Any] = {"rules": self.rules.chosen(), "standing": self.standing}
        if self.elder is not None and self.younger is not None:
            deal = piquet.Deal.of(self.elder, self.younger, self.talon, **how)
        elif self.elder is None and self.younger is None and self.talon is None:
            deal = piquet.Deal.shuffled(random.Random(any_seed(self.seed)), **how)
        else:
            raise InputError("give both 'elder' and 'younger', or no cards at all")
        return piquet_answers.of_deal(deal)


class PiquetNext(Body):
    """A deal, and its next action."""

    state: Stored
    action: Words

    def result(self) -> piquet_answers.PiquetState:
        deal = piquet.Deal.from_json(json.dumps(self.state))
        return piquet_answers.of_deal(deal.after(self.action))


class PiquetScore(Body):
    """A record, to be counted."""

    record: _Record

    def result(self) -> piquet_answers.Counts | piquet_answers.Sheet:
        with as_file(self.record) as path:
            return piquet_answers.of_score(piquet_answers.read_for_score(path))


class PiquetRecord(Body):
    """See `piquet.review`."""

    record: _Record
    player: Words | None = None
    effort: _Effort = 1.0
    seed: Seed = 0

    def result(self) -> piquet_answers.PiquetReview:
        with as_file(self.record) as path:
            review = piquet.review(path, **self.model_dump(exclude={"record"}))
        return piquet_answers.of_review(review)
