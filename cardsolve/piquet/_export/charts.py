"""What Piquet's page and its matplotlib figures both show."""

from collections import defaultdict
from typing import Any

import numpy as np

from cardsolve.piquet._model.abstraction import EXCHANGE_TRAITS
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.outlook import stakes_at
from cardsolve.piquet._model.rows import KEEP_NAMES, bucket_shares, every_row, traits_of
from cardsolve.piquet._rules.cards import SEATS
from cardsolve.piquet._rules.rules import ELDERS_SHARE, Standing

SEAT_COLOURS = dict(zip(SEATS, ("#2f6fb3", "#f0a030"), strict=True))
_PLAN_COLOURS = "#2f6fb3 #86b7e3 #b5301f #d7e8f7 #f0a030 #4c9f70 #7a5aa6 #f8d9a0 #b9b9b9"
KEEP_COLOURS = dict(zip(KEEP_NAMES, _PLAN_COLOURS.split(), strict=True))
BINS = range(0, 160, 10)
TOTALS = range(40, 160, 10)


def score_shares(blueprint: Blueprint) -> dict[str, list[float]]:
    """For each seat, the share of self-play deals in each of `BINS`. The last has no end."""
    counts = blueprint._counts["scores"]
    return {
        seat: (np.add.reduceat(counts.sum(axis=1 - at), BINS) / counts.sum()).tolist()
        for at, seat in enumerate(SEATS)
    }


def plan_shares(blueprint: Blueprint) -> dict[str, dict[str, list[float]]]:
    """For each seat and trait of a hand, how often it keeps each of `KEEP_NAMES`.

    Younger's are after Elder has taken five.
    """
    rows, charts = every_row(blueprint._exchange), {}
    for seat, took in zip(SEATS, (0, ELDERS_SHARE), strict=True):
        sums: dict[str, Any] = defaultdict(lambda: np.zeros(len(KEEP_NAMES)))
        for trait, values in EXCHANGE_TRAITS.items():
            for value in values:
                for row in rows:
                    if row.elder_took == took and traits_of(row.bucket)[trait] == value:
                        share = bucket_shares()[row.bucket] * row.probability
                        sums[f"{trait} {value}"][KEEP_NAMES.index(row.keep)] += share
        charts[seat] = {label: (each / each.sum()).tolist() for label, each in sums.items()}
    return charts


def last_deal_payments(blueprint: Blueprint) -> list[list[float]]:
    """Elder's expected payment by both `TOTALS`, if the last deal is played for points."""
    chances = blueprint._counts["scores"] / blueprint._counts["scores"].sum()
    return [
        [float((chances * stakes_at(Standing(a, b, 1)).payoffs).sum()) for b in TOTALS]
        for a in TOTALS
    ]
