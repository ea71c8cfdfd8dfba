"""Le Truc's results as JSON objects."""

import json
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import cardsolve
from cardsolve._answers import Actions, Chances, Stored, answer, copied, fields_of

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve._core.filesystem import FilePath

_SEATS = "non-dealer", "dealer"


@answer
class TrucAction:
    """How often to take an action, and what it is worth."""

    action: str
    probability: float
    value: float


@answer
class TrucExplanation:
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


@answer
class TrucAdvice:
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


def of_advice(advice: "truc.Advice", why: "truc.Explanation | None" = None) -> TrucAdvice:
    """Advice, with the reasons for it if they were asked for."""
    actions = [
        TrucAction(action, probability, advice.values[action])
        for action, probability in advice.probabilities.items()
    ]
    reasons = None if why is None else copied(TrucExplanation, why)
    return copied(TrucAdvice, advice, actions=actions, why=reasons)


@answer
class Chance:
    """A win chance, and its bounds."""

    value: float
    lower: float
    upper: float


@answer
class TrucOdds(Chance):
    """The non-dealer's chances: of a game, of a rubber, and from each score, his points first."""

    exploitability: float
    unit: str
    rubber: Chance
    scores: dict[str, Chance]


def of_odds(odds: "truc.Odds") -> TrucOdds:
    """The non-dealer's chances."""
    return copied(
        TrucOdds,
        odds.scores[0, 0],
        exploitability=odds.exploitability,
        unit="win chance",
        rubber=copied(Chance, odds.rubber),
        scores={f"{a}-{b}": copied(Chance, chance) for (a, b), chance in odds.scores.items()},
    )


@answer
class TrucVerdict:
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


@answer
class TrucReview:
    """See `truc.Review`."""

    loss: float
    unit: str
    phases: Chances
    decisions: list[TrucVerdict]


def rules_of_record(path: "FilePath", asked: "truc.Rules | None") -> "truc.Rules":
    """The rules by which `truc.review` would read a record, without the solving that it does."""
    from cardsolve.truc._rules.record import read_record

    return read_record(path, asked)[0]


def of_review(review: "truc.Review") -> TrucReview:
    """The decisions in a record, and what they lost."""
    return copied(TrucReview, review, decisions=[copied(TrucVerdict, each) for each in review])


def of_view(view: "truc.View") -> dict[str, Any]:
    """A position in a round of a game, as the API's routes take it."""
    assert view.score is not None
    standing: dict[str, Any] = {"me": view.score[view.seat], "opponent": view.score[1 - view.seat]}
    if view.rules.hand_of_eleven:  # Either seat may then be the first to act.
        standing["seat"] = _SEATS[view.seat]
    return {"hand": view.hand, "history": view.history, **standing, "rules": _options(view.rules)}


def _options(rules: "truc.Rules") -> dict[str, Any]:
    """Le Truc's own options, and any others in which the game differs from it."""
    given = ((field, getattr(rules, field.name)) for field in fields(rules))
    return {f.name: value for f, value in given if not f.kw_only or value != f.default}


def of_actions(view: "truc.View") -> Actions:
    """The seat to act, and its legal actions."""
    return Actions(_SEATS[view.seat], view.actions)


@answer
class TrucState:
    """A round. `state` has both hands, and `position` only what the seat to act may know."""

    state: Stored
    over: bool
    seat: str | None
    actions: tuple[str, ...]
    position: dict[str, Any] | None
    stake: int
    winner: str | None
    points: tuple[int, int]


def of_round(state: "truc.Round") -> TrucState:
    """A round of a game. Once it is over, its stake is in the points."""
    assert state.score is not None
    game = cardsolve.truc.Game(state.rules, state.score, dealer=1)
    return TrucState(
        state=json.loads(state.to_json()),
        over=state.over,
        seat=None if state.over else _SEATS[state.seat],
        actions=state.actions(),
        position=None if state.over else of_view(state.view()),
        stake=state.stake,
        winner=None if state.winner is None else _SEATS[state.winner],
        points=game.after(state).points if state.over else game.points,
    )


def of_exploit(exploit: "truc.Exploit") -> dict[str, Any]:
    """An exploit's figures, without its solution."""
    return {name: value for name, value in fields_of(exploit).items() if name != "solution"}


def of_grade(grade: "truc.Grade", base: "truc.Solution") -> dict[str, Any]:
    """A policy's grade, with the score of the round that it was graded in."""
    return {"share": grade.share} | fields_of(grade) | {"score": base.score}


def of_sheet(sheet: "truc.CheatSheet | truc.RulesOfThumb") -> dict[str, Any]:
    """A cheat sheet or a list of rules, with its notes."""
    shown = {name: value for name, value in fields_of(sheet).items() if name != "_rules"}
    return shown | {"notes": sheet.notes}
