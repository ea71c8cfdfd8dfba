"""What a player loses by following Piquet's crib and table, and how good the examples are."""

import functools
import itertools
import math
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import Figures, in_parallel, interval, verdict

from cardsolve import piquet
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.discard import discard_search
from cardsolve.piquet._advice.options import standard_errors
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.forms import ELDERS_SHARE, HAND_SIZE, SEATS
from cardsolve.piquet._rules.pack import PACK, Cards, cards_in, mask_of, without

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from piquet_crib import GREAT_HOLDINGS, hand_with

DEALS, SHORT_DEALS, EXAMPLES = 5000, 600, 300
GREAT_DEALS = 60  # For each seat and each great holding.
EFFORT = 0.5


class Priced(NamedTuple):
    """What one way to discard loses in one hand. A table's plans are mixed."""

    mean: float
    most: float
    margin: float  # Of the most, at 95%.
    hand: str
    thrown: str


Losses = dict[str, Priced]


def _losses(view: piquet.View, seed: int) -> tuple[Cards, Losses]:
    """The advised discard, and what others lose to it on deals that did not choose it."""
    found = piquet.look_up(view.hand, view.seat, elder_took=sum(view.took) or None)
    by_thumb = tuple(piquet.player("rules")(view).replace("nothing", "").split())
    ways = {
        "the crib": [(found.crib, 1.0)],
        "the table": [(plan.discard, plan.probability) for plan in found.plans],
        "the rule of thumb": [(by_thumb, 1.0)],
    }
    with Workers(1) as workers:
        search = discard_search(view, False, Settings(piquet.blueprint(), EFFORT, seed, workers))
        advised = cards_in(int(search.discards[0]))
        tried = list(
            dict.fromkeys([advised, *(cards for mix in ways.values() for cards, _ in mix)])
        )
        values = search.trial(np.array([*map(mask_of, tried)])).values()
    gaps = dict(zip(tried, (values[:, :1] - values).T, strict=True))

    def priced(mix: list[tuple[Cards, float]]) -> Priced:
        worst = max((cards for cards, _ in mix), key=lambda cards: gaps[cards].mean())
        mean = sum(chance * gaps[cards].mean() for cards, chance in mix)
        margin = 1.96 * float(standard_errors(gaps[worst]))
        return Priced(mean, gaps[worst].mean(), margin, " ".join(view.hand), " ".join(worst))

    return advised, {way: priced(mix) for way, mix in ways.items()}


def _at_the_exchange(deal: piquet.Deal) -> piquet.Deal:
    while deal.phase == "blanche":
        deal = deal.after("pass")
    return deal


def _new_deal(name: str) -> piquet.Deal:
    """A deal at Elder's discard. The fit draws its hands from other seeds."""
    return _at_the_exchange(piquet.Deal.shuffled(random.Random(name)))


def _both_seats(seed: int) -> tuple[Losses, Losses]:
    deal = _new_deal(f"following {seed}")
    advised, elders = _losses(deal.view(), seed)
    return elders, _losses(deal.after(advised).view(), seed)[1]


def _after_a_short_discard(seed: int) -> Losses:
    deal = _new_deal(f"short {seed}")
    deal = deal.after(deal.hand(0)[: 1 + seed % 4])
    return _losses(deal.view(), seed)[1]


def _with_a_great_holding(holding: str, seat: str, seed: int) -> Losses:
    rng = random.Random(f"{holding} {seat} {seed}")
    hand = hand_with(holding, rng)
    rest = rng.sample(without(PACK, hand), len(PACK) - HAND_SIZE)
    other, talon = rest[:HAND_SIZE], rest[HAND_SIZE:]
    if seat == "Elder":
        deal = _at_the_exchange(piquet.Deal.of(hand, other, talon))
    else:
        deal = _at_the_exchange(piquet.Deal.of(other, hand, talon)).after(other[:ELDERS_SHARE])
    return _losses(deal.view(), seed)[1]


def _mean_and_tail(what: str, hands: list[Priced]) -> Figures:
    """Print the mean loss, its 99th centile and the worst, with their 95% intervals."""
    figures = interval(what, [each.mean for each in hands])
    ranked, count = sorted(hands, key=lambda each: each.most), len(hands)
    spread = 1.96 * math.sqrt(count * 0.99 * 0.01)  # In the number of hands below the centile.
    low, centile, high = (
        ranked[min(math.ceil(0.99 * count + off), count) - 1].most for off in (-spread, 0, spread)
    )
    worst = ranked[-1]
    print(
        f"  99th centile {centile:.1f} ({low:.1f} to {high:.1f}); worst {worst.most:.1f} ± "
        f"{worst.margin:.1f}, throwing {worst.thrown or 'nothing'} from {worst.hand}"
    )
    return figures | {"centile": [low, centile, high], "worst": worst._asdict()}


def crib(_: Path) -> Figures:
    """Each way to discard against the advice. Younger follows an Elder who took the advice."""
    tablebase()
    elder, younger = zip(*in_parallel(_both_seats, range(DEALS)), strict=True)
    short = in_parallel(_after_a_short_discard, range(SHORT_DEALS))
    turns = {"Elder": elder, "Younger": younger, "Younger, after one to four taken,": short}
    for holding, seat in itertools.product(GREAT_HOLDINGS, SEATS):
        priced = functools.partial(_with_a_great_holding, holding, seat)
        turns[f"{seat}, with {holding},"] = in_parallel(priced, range(GREAT_DEALS))
    figures: Figures = {
        turn: {
            way: _mean_and_tail(f"{turn} loses by {way}", [losses[way] for losses in hands])
            for way in hands[0]
        }
        for turn, hands in turns.items()
    }
    for seat in SEATS:
        loss = figures[seat]["the crib"]
        figures[seat]["target"] = verdict(
            f"{seat}'s loss by the crib, at the top of its interval",
            loss["mean"] + loss["margin"],
            1.5,
            at_most=True,
        )
    return figures


def _example_loss(row: dict) -> float:
    """The seed is not the one that the examples were chosen with."""
    return piquet.advise_discard(
        row["example"],
        row["seat"],
        elder_took=row["elder_took"] or None,
        compare=row["discard"] or "nothing",
        seed=1,
        threads=1,
    ).compared.loss


def examples(_: Path) -> Figures:
    """How many rows are doubtful, and what a sample of the other examples lose to the advice."""
    tablebase()
    rows = piquet.blueprint().table().to_pylist()
    doubtful = [row for row in rows if row["doubtful"]]
    print(f"{len(doubtful)} of {len(rows):,} rows are doubtful")
    shares = [0.0] * (ELDERS_SHARE + 1)
    for row in doubtful:
        shares[row["elder_took"]] += row["share"] * row["probability"]
    print("Their share of discards, by `elder_took`:", *(f"{share:.3%}" for share in shares))
    sample = random.Random(0).sample([row for row in rows if not row["doubtful"]], EXAMPLES)
    losses = in_parallel(_example_loss, sample)
    figures = interval("An example of another row loses", losses, "points")
    print(f"The worst of those loses {max(losses):.1f}")
    return figures | {"most": max(losses), "doubtful": len(doubtful), "shares": shares}
