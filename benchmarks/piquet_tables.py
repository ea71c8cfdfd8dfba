"""What a player loses by following Piquet's crib and table, and how good the examples are."""

import random
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval, verdict

from cardsolve import piquet
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.advice import discard_search
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import SEATS, Cards, cards_in, mask_of
from cardsolve.piquet._rules.rules import ELDERS_SHARE

DEALS, SHORT_DEALS, EXAMPLES = 1500, 300, 300

Losses = dict[str, float]


def _losses(view: piquet.View, seed: int) -> tuple[Cards, Losses]:
    """The advised discard, and what others lose to it on deals that did not choose it."""
    found = piquet.look_up(view.hand, view.seat, elder_took=sum(view.took) or None)
    by_thumb = tuple(piquet.player("rules")(view).replace("nothing", "").split())
    by_plans = [cards for plan in found.plans for cards in (plan.discard, plan.solved)]
    with Workers(1) as workers:
        search = discard_search(view, False, Settings(piquet.blueprint(), 1, seed, workers))
        advised = cards_in(int(search.discards[0]))
        tried = list(dict.fromkeys([advised, found.crib, by_thumb, *by_plans]))
        values = search.trial.values(np.array([*map(mask_of, tried)]), search.deals)[0].mean(axis=0)
    loss = dict(zip(tried, values[0] - values, strict=True))
    return advised, {
        "the crib": loss[found.crib],
        "the rule of thumb": loss[by_thumb],
        "the table": sum(plan.probability * loss[plan.discard] for plan in found.plans),
        "the blueprint": sum(plan.probability * loss[plan.solved] for plan in found.plans),
        "the rule of thumb, beyond the crib": loss[by_thumb] - loss[found.crib],
    }


def _new_deal(name: str) -> piquet.Deal:
    """A deal at Elder's discard. The fit draws its hands from other seeds."""
    deal = piquet.Deal.shuffled(random.Random(name))
    while deal.phase == "blanche":
        deal = deal.after("pass")
    return deal


def _both_seats(seed: int) -> tuple[Losses, Losses]:
    deal = _new_deal(f"following {seed}")
    advised, elders = _losses(deal.view(), seed)
    return elders, _losses(deal.after(advised).view(), seed)[1]


def _after_a_short_discard(seed: int) -> Losses:
    deal = _new_deal(f"short {seed}")
    deal = deal.after(deal.hand(0)[: 1 + seed % 4])
    return _losses(deal.view(), seed)[1]


def crib(_: Path) -> Figures:
    """Each way to discard against the advice. Younger follows an Elder who took the advice."""
    tablebase()
    elder, younger = zip(*in_parallel(_both_seats, range(DEALS)), strict=True)
    short = in_parallel(_after_a_short_discard, range(SHORT_DEALS))
    turns = {"Elder": elder, "Younger": younger, "Younger, after one to four taken,": short}
    figures: Figures = {
        turn: {
            way: interval(f"{turn} loses by {way}", [losses[way] for losses in hands])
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
