"""The parts of a blueprint as pyarrow tables."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsolve._core.checks import one_of
from cardsolve._engine.arrays import Ints
from cardsolve.piquet._crib.turn import seat_name
from cardsolve.piquet._model.abstraction import (
    NOTES,
    OPTIONS,
    SINKING_BUCKET_NAMES,
    SINKING_TRAITS,
    Exchange,
    Habits,
    SinkingTable,
    notes_to,
)
from cardsolve.piquet._model.examples import examples_for
from cardsolve.piquet._model.rows import bucket_shares, every_row, players_discard, traits_of
from cardsolve.piquet._rules.cards import ELDER, SEATS
from cardsolve.piquet._rules.declarations import CLASSES

# Each part, and the game in a blueprint's `bounds` that it comes from.
GAME_OF_PART = {
    "exchange": "exchange",
    "declarations": "declarations",
    "exceptions": "declarations",
}
# Columns that a spreadsheet would take for dates or sums.
NOTATION = {"point", "run", "aces", "spare"}


def _exchange_rows(exchange: Exchange) -> list[dict[str, Any]]:
    return [
        {"seat": seat_name(row.elder_took), "elder_took": row.elder_took}
        | traits_of(row.bucket)
        | {
            "share": bucket_shares()[row.bucket],
            "keep": row.keep,
            "take": row.take,
            "probability": row.probability,
            "example": " ".join(hand),
            "discard": " ".join(players_discard(row, hand)),
            "doubtful": doubtful,
        }
        for row, (hand, doubtful) in examples_for(exchange, every_row(exchange)).items()
    ]


def _declaration_rows(table: SinkingTable, met: Ints) -> list[dict[str, Any]]:
    rows = []
    for seat, bucket, node, option in np.argwhere(table * met[..., None] > 0).tolist():
        notes = [NOTES[note] for note in notes_to(node)]
        rows.append(
            {"seat": SEATS[seat].lower()}
            | dict(zip(SINKING_TRAITS, SINKING_BUCKET_NAMES[bucket], strict=True))
            | {
                "declaring": CLASSES[len(notes) - (seat != ELDER)],
                "notes": ", ".join(notes),
                "deals": int(met[seat, bucket, node]),
                "action": OPTIONS[option],
                "probability": round(float(table[seat, bucket, node, option]), 4),
            }
        )
    return rows


def _exceptions(declarations: pa.Table) -> pa.Table:
    """The rows that do not declare all, the commonest first."""
    sinking = declarations.filter(pc.field("action") != "all")
    deals = sinking["deals"].to_numpy() * sinking["probability"].to_numpy()
    return sinking.take(np.argsort(-deals, kind="stable"))


def policy_table(part: str, exchange: Exchange, habits: Habits, met: Ints) -> pa.Table:
    """One part of a blueprint. `met` counts the deals that met each choice in the declarations."""
    if one_of("part", part, GAME_OF_PART) == "exchange":
        return pa.Table.from_pylist(_exchange_rows(exchange))
    declarations = pa.Table.from_pylist(_declaration_rows(habits.sinking, met))
    return _exceptions(declarations) if part == "exceptions" else declarations
