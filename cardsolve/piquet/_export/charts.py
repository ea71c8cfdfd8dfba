"""The HTML report on a blueprint, and the numbers that it shares with the matplotlib figures."""

from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._formats.templating import render
from cardsolve.piquet._blueprint.abstraction import EXCHANGE_TRAITS
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.equity import stakes_at
from cardsolve.piquet._blueprint.exchange_table import Row, bucket_shares, rows_for, traits_of
from cardsolve.piquet._crib.crib import DIRECTIONS, crib
from cardsolve.piquet._rules.forms import ELDERS_SHARE, SEATS
from cardsolve.piquet._rules.standing import RUBICON, Standing

SEAT_COLOURS = dict(zip(SEATS, ("#1f4f8f", "#e89a2c"), strict=True))
BINS = range(0, 160, 10)
TOTALS = range(40, 160, 10)
SHORT_TOTALS = range(40, RUBICON, 5)


def score_shares(blueprint: Blueprint) -> dict[str, list[float]]:
    """For each seat, the share of self-play deals in each of `BINS`. The last has no end."""
    counts = blueprint._counts["scores"]
    return {
        seat: (np.add.reduceat(counts.sum(axis=1 - at), BINS) / counts.sum()).tolist()
        for at, seat in enumerate(SEATS)
    }


class HandClass(NamedTuple):
    """The hands that share all their traits, and each seat's plans, the likeliest first."""

    traits: dict[str, str]
    share: float
    plans: dict[str, list[Row]]


def hand_classes(blueprint: Blueprint) -> list[HandClass]:
    """Every class, the commonest first. Younger's plans are after Elder has taken five."""
    shares, classes = bucket_shares(), []
    for bucket in sorted(np.flatnonzero(shares).tolist(), key=lambda bucket: -shares[bucket]):
        plans = {
            seat: sorted(rows_for(blueprint._exchange, took, bucket), key=lambda r: -r.probability)
            for seat, took in zip(SEATS, (0, ELDERS_SHARE), strict=True)
        }
        classes.append(HandClass(traits_of(bucket), float(shares[bucket]), plans))
    return classes


def _count_chances(blueprint: Blueprint) -> Floats:
    """By Elder's count and Younger's, the chance of a deal that is played for points."""
    chances: Floats = blueprint._counts["scores"] / blueprint._counts["scores"].sum()
    return chances


def short_chances(blueprint: Blueprint) -> dict[str, list[float]]:
    """By seat and `SHORT_TOTALS`, the chance that the last deal leaves it short of 100."""
    chances = _count_chances(blueprint)
    return {
        seat: [float(chances.sum(axis=1 - at)[: RUBICON - total].sum()) for total in SHORT_TOTALS]
        for at, seat in enumerate(SEATS)
    }


def rubiconed_chances(blueprint: Blueprint) -> dict[str, list[list[float]]]:
    """By seat, its total and the other's in `TOTALS`, the chance that it ends short and behind."""
    chances = _count_chances(blueprint)
    own, other = np.indices(chances.shape)
    return {
        seat: [
            [float(by_counts[a + own < np.minimum(RUBICON, b + other)].sum()) for b in TOTALS]
            for a in TOTALS
        ]
        for seat, by_counts in zip(SEATS, (chances, chances.T), strict=True)
    }


def last_deal_wins(blueprint: Blueprint) -> list[list[float]]:
    """Elder's chance of ending ahead, by both `TOTALS`. Level totals count as half."""
    chances = _count_chances(blueprint)
    elder, younger = np.indices(chances.shape)
    return [
        [float((chances * (1 + np.sign(a + elder - b - younger)) / 2).sum()) for b in TOTALS]
        for a in TOTALS
    ]


def last_deal_payments(blueprint: Blueprint) -> list[list[float]]:
    """What Elder can expect to be paid, by both `TOTALS`, if the last deal is played for points."""
    chances = _count_chances(blueprint)
    return [
        [float((chances * stakes_at(Standing(a, b, 1), blueprint).payoffs).sum()) for b in TOTALS]
        for a in TOTALS
    ]


def report_page(blueprint: Blueprint) -> str:
    """The whole report."""
    return render(
        __package__,
        "piquet.html",
        title="Piquet: the solved exchange and declarations",
        SEAT_COLOURS=SEAT_COLOURS,
        BINS=BINS,
        TOTALS=TOTALS,
        SHORT_TOTALS=SHORT_TOTALS,
        bounds=blueprint.bounds,
        deals=int(blueprint._counts["scores"].sum()),
        scores=score_shares(blueprint),
        traits=EXCHANGE_TRAITS,
        classes=hand_classes(blueprint),
        directions=DIRECTIONS,
        crib=crib()._lists(),
        sinkings=blueprint.table("exceptions").to_pylist(),
        shorts=short_chances(blueprint),
        rubiconed=rubiconed_chances(blueprint),
        wins=last_deal_wins(blueprint),
        payments=last_deal_payments(blueprint),
    )
