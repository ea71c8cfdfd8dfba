"""The declarations for a reader: declare everything, except in a few cases."""

from collections import defaultdict
from typing import Any

from cardsolve._core.display import Block, Prose, Table
from cardsolve.piquet._model.abstraction import SINKING_TRAITS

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


def in_words(rows: list[dict[str, Any]]) -> str:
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
