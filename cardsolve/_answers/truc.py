"""Le Truc's results as JSON objects."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardsolve import truc


def of_advice(advice: "truc.Advice", why: "truc.Explanation | None" = None) -> dict[str, Any]:
    """Advice, with the reasons for it if they were asked for."""
    fields = "best unit on_path reach exploitability seat description note risk"
    result = {name: getattr(advice, name) for name in fields.split()}
    result["actions"] = [
        {"action": action, "probability": chance, "value": advice.values[action]}
        for action, chance in advice.probabilities.items()
    ]
    return result | ({"why": vars(why)} if why else {})


def of_view(view: "truc.View") -> dict[str, Any]:
    """A position in a round of a game, as the API's routes take it."""
    assert view.score is not None
    points = {"me": view.score[view.seat], "opponent": view.score[1 - view.seat]}
    return {"hand": view.hand, "history": view.history, **points, "rules": vars(view.rules)}


def of_odds(odds: "truc.Odds") -> dict[str, Any]:
    """The non-dealer's chances."""
    result: dict[str, Any] = odds.scores[0, 0]._asdict()
    scores = {f"{a}-{b}": chance._asdict() for (a, b), chance in odds.scores.items()}
    result |= {"exploitability": odds.exploitability, "unit": "win chance"}
    return result | {"rubber": odds.rubber._asdict(), "scores": scores}


def of_review(review: "truc.Review") -> dict[str, Any]:
    """The decisions in a record, and what they lost."""
    decisions = [each._asdict() | {"round": each.round, "phase": each.phase} for each in review]
    totals = {"loss": review.loss, "unit": review.unit, "phases": review.phases}
    return totals | {"decisions": decisions}
