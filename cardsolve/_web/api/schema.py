"""The shape of each answer, for the OpenAPI schema. The tests hold real answers to these."""

from typing import Any

from pydantic import BaseModel

from cardsolve._web.api.bodies import Stored

Chances = dict[str, float]
Prospects = dict[str, Chances] | None


class Error(BaseModel):
    """Why a request was refused."""

    error: str


ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "The request is at fault."},
    503: {"model": Error, "description": "Too many solves are waiting, or the machine is full."},
}


class Actions(BaseModel):
    """What the seat to act may do."""

    seat: str
    actions: list[str]


class Move(BaseModel):
    """A bot's action."""

    action: str


class TrucAction(BaseModel):
    """How often to take an action, and what it is worth."""

    action: str
    probability: float
    value: float


class TrucExplanation(BaseModel):
    """See `truc.Explanation`."""

    opponent: Chances
    round_chance: float
    strength: float
    bet: str | None
    ranks: Chances
    call_chance: float | None
    break_even: float | None
    break_even_with_bets: float | None
    bluff_chance: float | None
    note: str


class TrucAdvice(BaseModel):
    """See `truc.Advice`. To play, draw an action by its probability."""

    best: str
    unit: str
    on_path: bool
    reach: float
    exploitability: float
    seat: str
    description: str
    note: str
    risk: float | None
    actions: list[TrucAction]
    why: TrucExplanation | None = None


class Chance(BaseModel):
    """A win chance, and its bounds."""

    value: float
    lower: float
    upper: float


class TrucOdds(Chance):
    """The non-dealer's chances: of a game, of a rubber, and from each score, his points first."""

    exploitability: float
    unit: str
    rubber: Chance
    scores: dict[str, Chance]


class TrucState(BaseModel):
    """A round. `state` has both hands, and `position` only what the seat to act may know."""

    state: Stored
    over: bool
    seat: str | None
    actions: list[str]
    position: dict[str, Any] | None
    stake: int
    winner: str | None
    points: tuple[int, int]


class TrucVerdict(BaseModel):
    """See `truc.Verdict`."""

    line: int
    score: tuple[int, int]
    seat: str
    hand: str
    history: str
    action: str
    probability: float
    best: str
    loss: float
    on_path: bool
    round: int
    phase: str


class TrucReview(BaseModel):
    """See `truc.Review`."""

    loss: float
    unit: str
    phases: Chances
    decisions: list[TrucVerdict]


class Discard(BaseModel):
    """See `piquet.Discard`."""

    discard: list[str]
    value: float
    stderr: float
    loss: float
    loss_stderr: float
    chances: Chances
    close: bool


class DiscardAdvice(BaseModel):
    """See `piquet.DiscardAdvice`."""

    best: list[str]
    options: list[Discard]
    compared: Discard | None
    comparisons: list[Discard]
    announce: bool | None
    unit: str
    deals: int
    description: str
    seat: str
    prospects: Prospects


class PiquetOption(BaseModel):
    """See `piquet.Option`."""

    action: str
    value: float
    stderr: float
    worst: float
    most: float
    probability: float | None


class PiquetAdvice(BaseModel):
    """See `piquet.Advice`."""

    best: str
    phase: str
    options: list[PiquetOption]
    probabilities: Chances
    unit: str
    note: str
    hands: int
    opponent: Chances
    description: str
    seat: str
    method: str
    exploitability: float | None
    prospects: Prospects


class PiquetState(BaseModel):
    """A deal. `state` has every card, and `position` only what the seat to act may know."""

    state: Stored
    over: bool
    seat: str | None
    phase: str
    actions: list[str]
    position: dict[str, Any] | None
    points: tuple[int, int]


class Item(BaseModel):
    """See `piquet.Item`."""

    seat: int
    part: str
    reason: str
    points: int
    total: int


class Count(BaseModel):
    """One deal's count."""

    elder: int
    younger: int
    over: bool
    items: list[Item]


class Counts(BaseModel):
    """The count of each deal, and the partie if there is one. `payment` is the first player's."""

    deals: list[Count]
    partie: dict[str, Any] | None
    payment: int | None
    unit: str
    players: tuple[str, str]


class Sheet(BaseModel):
    """See `piquet.Sheet`."""

    form: str
    players: list[str]
    unit: str
    rows: list[dict[str, Any]]
    balances: dict[str, int]
    next: list[str] | None


class PiquetVerdict(BaseModel):
    """See `piquet.Verdict`."""

    deal: int
    player: str
    seat: str
    phase: str
    trick: int | None
    hand: str
    action: str
    best: str
    loss: float
    stderr: float


class PiquetReview(BaseModel):
    """See `piquet.Review`."""

    loss: float
    unit: str
    phases: Chances
    decisions: list[PiquetVerdict]
