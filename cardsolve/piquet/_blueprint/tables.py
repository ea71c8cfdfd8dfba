"""The parts of a blueprint as pyarrow tables, and its sinkings as text for a reader."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsolve._cfr.arrays import Ints
from cardsolve._core.checks import one_of
from cardsolve._core.display import Block, Prose, Table
from cardsolve.piquet._blueprint.abstraction import (
    OBSERVATIONS,
    OPTIONS,
    SINKING_BUCKET_NAMES,
    SINKING_TRAITS,
    Exchange,
    Habits,
    SinkingTable,
    observations_in,
)
from cardsolve.piquet._blueprint.exchange_table import (
    bucket_shares,
    every_row,
    examples_for,
    players_discard,
    traits_of,
)
from cardsolve.piquet._crib.crib import seat_name
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import SEATS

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
    for seat, bucket, history, option in np.argwhere(table * met[..., None] > 0).tolist():
        observations = [OBSERVATIONS[observation] for observation in observations_in(history)]
        rows.append(
            {"seat": SEATS[seat].lower()}
            | dict(zip(SINKING_TRAITS, SINKING_BUCKET_NAMES[bucket], strict=True))
            | {
                "declaring": CLASSES[len(observations) - seat],  # Younger has heard the call.
                "notes": ", ".join(observations),
                "deals": int(met[seat, bucket, history]),
                "action": OPTIONS[option],
                "probability": round(float(table[seat, bucket, history, option]), 4),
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


_KEY = (
    "The first five columns are your hand after the exchange. A trio is safe if the unseen cards "
    "cannot beat it, and a pique is a threat with 20 or more to declare. Then comes how each call "
    "so far has gone, starting with the point. Less is a point without its lowest card, only the "
    "best of several runs or sets, or a card fewer of a single one."
)
_CAUTION = (
    "The table knows neither how many cards each side took nor how near a pique or repique is. "
    "Where one hangs on the call, declare, or ask for advice."
)


def exceptions_text(rows: list[dict[str, Any]]) -> str:
    """The rows of the table "exceptions", under a heading for each seat, class and action."""
    if not rows:
        return "Declare everything. There is no exception."
    groups = defaultdict(list)
    for row in rows:
        groups[row["seat"], row["declaring"], row["action"]].append(row)
    cases = "this case" if len(rows) == 1 else f"these {len(rows)} cases, the commonest first"
    blocks: list[Block] = [Prose(f"Declare everything, except in {cases}.")]
    header = [*map(str.title, SINKING_TRAITS), "Calls so far", "How often"]
    for (seat, declaring, action), group in groups.items():
        cells = [
            [*(row[trait] for trait in SINKING_TRAITS), row["notes"], f"{row['probability']:.0%}"]
            for row in group
        ]
        blocks += [
            Prose(f"For his {declaring}, {seat.title()} declares {action}:"),
            Table(header, cells),
        ]
    return "\n\n".join(block.as_text() for block in [*blocks, Prose(_KEY), Prose(_CAUTION)])
