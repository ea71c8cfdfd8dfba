"""Piquet's results as JSON objects."""

import json
from typing import TYPE_CHECKING, Any

import cardsolve

if TYPE_CHECKING:
    from cardsolve import piquet
    from cardsolve._core.files import FilePath


def of_discard(advice: "piquet.DiscardAdvice") -> dict[str, Any]:
    """Advice on a discard."""
    options, comparisons = (
        [each._asdict() | {"close": each.close} for each in discards]
        for discards in (advice.options, advice.comparisons)
    )
    compared = {"compared": comparisons[0] if comparisons else None, "comparisons": comparisons}
    return vars(advice) | {"best": advice.best, "options": options} | compared


def of_advice(advice: "piquet.Advice") -> dict[str, Any]:
    """Advice on any step."""
    listed = [option._asdict() for option in advice.options]
    mix = advice.probabilities
    return {"best": advice.best} | vars(advice) | {"options": listed, "probabilities": mix}


def of_view(view: "piquet.View") -> dict[str, Any]:
    """A position, as the API's routes take it."""
    return {"view": json.loads(view.to_json())}


def of_review(review: "piquet.Review") -> dict[str, Any]:
    """The decisions in a record, and what they lost."""
    totals = {"loss": review.loss, "unit": review.unit, "phases": review.phases}
    return totals | {"decisions": [verdict._asdict() for verdict in review]}


def is_sheet(record: "FilePath") -> bool:
    """Whether a record is the sheet of a chouette or of a game à écrire."""
    from cardsolve._core.notation import record_lines
    from cardsolve.piquet._records.forms import form_of
    from cardsolve.piquet._rules.rotation import A_ECRIRE, CHOUETTE

    return form_of(record_lines(record)) in (CHOUETTE, A_ECRIRE)


def _of_sheet(sheet: "piquet.Sheet") -> dict[str, Any]:
    rows = [row._asdict() for row in sheet.rows]
    about = {"form": sheet.form, "players": sheet.players, "unit": sheet.unit}
    return about | {"rows": rows, "balances": sheet.balances, "next": sheet.next_players}


def _of_partie(partie: "piquet.Partie | None") -> dict[str, Any]:
    if partie is None:
        return {"partie": None, "payment": None, "unit": "points"}
    games = {"games": partie.games} if partie.rules.target else {}
    return {
        "partie": partie._stored() | games | {"over": partie.over},
        "payment": partie.payment if partie.over else None,
        "unit": "games" if partie.rules.target else "points",
    }


def of_score(record: "FilePath") -> dict[str, Any]:
    """The count of each deal in a record and how its partie stands, or else its sheet."""
    from cardsolve.piquet._records.record import PLAYERS, read_record

    if is_sheet(record):
        return _of_sheet(cardsolve.piquet.read_sheet(record))
    deals, partie, named = read_record(record)
    results = []
    for deal in deals:
        elder, younger, items = deal.counted()
        count = {"elder": elder, "younger": younger, "over": bool(deal.points)}
        results.append(count | {"items": [item._asdict() for item in items]})
    return {"deals": results, **_of_partie(partie), "players": named or PLAYERS}
