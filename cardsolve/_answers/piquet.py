"""Piquet's results as JSON objects."""

import json
from typing import TYPE_CHECKING, Any

import cardsolve
from cardsolve._answers import Actions, Chances, Stored, answer, copied, fields_of
from cardsolve.piquet._rules.forms import TWO_HAND, Form

if TYPE_CHECKING:
    from cardsolve import piquet
    from cardsolve._core.filesystem import FilePath
    from cardsolve.piquet._records.record import Record, Recorded

BLUEPRINT_UNIT = "points a deal"

_SEATS = "elder", "younger"
_Prospects = dict[str, Chances] | None


@answer
class Discard:
    """See `piquet.Discard`."""

    discard: list[str]
    value: float
    stderr: float
    loss: float
    loss_stderr: float
    chances: Chances
    close: bool


@answer
class DiscardAdvice:
    """See `piquet.DiscardAdvice`."""

    options: list[Discard]
    compared: Discard | None
    announce: bool | None
    unit: str
    deals: int
    description: str
    seat: str
    prospects: _Prospects
    comparisons: list[Discard]
    best: list[str]


def of_discard(advice: "piquet.DiscardAdvice") -> DiscardAdvice:
    """Advice on a discard."""
    options = [copied(Discard, each) for each in advice.options]
    comparisons = [copied(Discard, each) for each in advice.comparisons]
    first = comparisons[0] if comparisons else None
    return copied(DiscardAdvice, advice, options=options, compared=first, comparisons=comparisons)


@answer
class PiquetOption:
    """See `piquet.Option`."""

    action: str
    value: float
    stderr: float
    worst: float
    most: float
    probability: float | None


@answer
class PiquetAdvice:
    """See `piquet.Advice`."""

    best: str
    phase: str
    options: list[PiquetOption]
    unit: str
    note: str
    hands: int
    opponent: Chances
    description: str
    seat: str
    method: str
    exploitability: float | None
    prospects: _Prospects
    probabilities: Chances


@answer
class SeveralAdvice(PiquetAdvice):
    """See `piquet.several.Advice`."""

    form: str
    holders: dict[str, Chances]
    loss_errors: dict[str, float]
    values: dict[str, float]
    errors: dict[str, float]


def of_advice(advice: "piquet.Advice") -> PiquetAdvice:
    """Advice on any step, in any form."""
    kind = SeveralAdvice if hasattr(advice, "form") else PiquetAdvice
    return copied(kind, advice, options=[copied(PiquetOption, each) for each in advice.options])


@answer
class PiquetVerdict:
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


@answer
class PiquetReview:
    """See `piquet.Review`."""

    loss: float
    unit: str
    phases: Chances
    decisions: list[PiquetVerdict]


def of_review(review: "piquet.Review") -> PiquetReview:
    """The decisions in a record of any form, and what they lost."""
    return copied(PiquetReview, review, decisions=[copied(PiquetVerdict, each) for each in review])


def of_view(view: "piquet.View") -> dict[str, Any]:
    """A position, as the API's routes take it."""
    return {"view": json.loads(view.to_json())}


def of_actions(view: "piquet.View") -> Actions:
    """The seat to act, and its legal actions."""
    return Actions(_SEATS[view.seat], view.actions)


@answer
class PiquetState:
    """A deal. `state` has every card, and `position` only what the seat to act may know."""

    state: Stored
    over: bool
    seat: str | None
    phase: str
    actions: tuple[str, ...]
    position: dict[str, Any] | None
    points: tuple[int, int]


def of_deal(deal: "piquet.Deal") -> PiquetState:
    """A deal, with its count so far."""
    return PiquetState(
        state=json.loads(deal.to_json()),
        over=deal.over,
        seat=None if deal.over else _SEATS[deal.seat],
        phase=deal.phase,
        actions=deal.actions(),
        position=None if deal.over else of_view(deal.view()),
        points=(deal.count.elder, deal.count.younger),
    )


@answer
class Item:
    """See `piquet.Item`."""

    seat: int
    part: str
    reason: str
    points: int
    total: int


@answer
class Count:
    """One deal's count."""

    elder: int
    younger: int
    over: bool
    items: list[Item]


@answer
class Counts:
    """The count of each deal, and the partie if there is one. `payment` is the first player's."""

    deals: list[Count]
    partie: dict[str, Any] | None
    payment: int | None
    unit: str
    players: tuple[str, str]


@answer
class Sheet:
    """See `piquet.Sheet`."""

    form: str
    players: list[str]
    unit: str
    rows: list[dict[str, Any]]
    balances: dict[str, int]
    next: list[str] | None


def read_for_score(
    path: "FilePath", form: Form = TWO_HAND, blanche_shown: bool = False
) -> "Record | piquet.Sheet":
    """A record of a form; or for two, the sheet of a chouette or of a game à écrire."""
    from cardsolve.piquet._records.header import game_named
    from cardsolve.piquet._records.record import read_record
    from cardsolve.piquet._rules.rotation import A_ECRIRE, CHOUETTE

    if form is TWO_HAND and game_named(path) in (CHOUETTE, A_ECRIRE):
        return cardsolve.piquet.read_sheet(path)
    return read_record(path, (form,), blanche_shown)


def _items(deal: "Recorded") -> list[Item]:
    return [copied(Item, item) for item in deal.items]


def of_score(record: "Record | piquet.Sheet") -> Counts | Sheet:
    """The count of each deal in a record for two and how its partie stands; or a sheet."""
    if isinstance(record, cardsolve.piquet.Sheet):
        rows = [fields_of(row) for row in record.rows]
        return copied(Sheet, record, rows=rows, next=record.next_players)
    deals = [
        Count(deal.totals[0], deal.totals[1], bool(deal.points), _items(deal))
        for deal in record.deals
    ]
    partie = record.game
    if not isinstance(partie, cardsolve.piquet.Partie):
        return copied(Counts, record, deals=deals, partie=None, payment=None, unit="points")
    games = {"games": partie.games} if partie.rules.target else {}
    return copied(
        Counts,
        record,
        deals=deals,
        partie=partie._stored() | games | {"over": partie.over},
        payment=partie.payment if partie.over else None,
        unit="games" if partie.rules.target else "points",
    )


def of_several_score(record: "Record") -> dict[str, Any]:
    """The count of each deal in a record for three or four, and how its game stands."""
    deals = [
        {"totals": deal.totals, "over": bool(deal.points), "items": _items(deal)}
        for deal in record.deals
    ]
    parts = "totals", "deals", "over", "winner"
    return {
        "form": record.form.name,
        "sides": record.form.side_names,
        "deals": deals,
        "game": record.game and {part: getattr(record.game, part) for part in parts},
        "players": record.players,
        "unit": "points",
    }


def of_open_hand(solved: "piquet.OpenHand") -> dict[str, Any]:
    """A position's exact values, with their unit."""
    from cardsolve.piquet._open.open_hand import UNIT

    return fields_of(solved) | {"unit": UNIT}


def of_crib(crib: "piquet.Crib") -> dict[str, Any]:
    """The crib's directions, and its list for each seat."""
    from cardsolve.piquet._crib.crib import DIRECTIONS

    lists = {seat.lower(): lines for seat, lines in crib._lists().items()}
    return {"directions": DIRECTIONS, **lists}


def of_blueprint(blueprint: "piquet.Blueprint") -> dict[str, Any]:
    """The value of each game that a blueprint solves, with its bounds."""
    games = {
        name: fields_of(bounds) | {"exploitability": bounds.exploitability}
        for name, bounds in blueprint.bounds.items()
    }
    return games | {"unit": BLUEPRINT_UNIT}
