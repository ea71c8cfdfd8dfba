"""Piquet advice beside Cavendish's. It needs piquet-books.json, which is not in the repository."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from harness import HERE, Figures

from cardsolve import piquet

BOOKS = Path(
    os.environ.get("PIQUET_BOOKS") or HERE.parents[1] / "shared/reference/piquet-books.json"
)
EFFORT = 10


def _discards(problem: dict[str, Any]) -> Figures:
    figures = {}
    for seat in "elder", "younger":
        if cards := problem[f"advised_as_{seat}"]:
            advice = piquet.advise_discard(problem["hand"], seat, compare=cards, effort=EFFORT)
            loss, margin = advice.compared.loss, 1.96 * advice.compared.loss_stderr
            book, ours = " ".join(cards), " ".join(advice.best)
            print(f"{problem['id']}, {seat}: the book throws {book} and we {ours}")
            print(f"  The book loses {loss:.2f} ± {margin:.2f} points (n = {advice.deals:,})")
            figures[seat] = {"ours": advice.best, "loss": loss, "margin": margin}
    return figures


def _last_deal(book: dict[str, Any]) -> Figures:
    """Follow the advice for both seats. Where the book gives no draw, any cards serve."""
    thrown = book["elder_discard"], book["younger_discard"] or book["other_cards_out_of_play"]
    hands = book["elder_hand"], book["younger_hand"]
    dealt = [[*hand[len(cards) :], *cards] for hand, cards in zip(hands, thrown, strict=True)]
    deal = piquet.Deal.of(
        *dealt, hands[0][:5] + hands[1][:3], standing=(*book["partie_score_before"], 1)
    )
    for action in "pass", "pass", *thrown:
        deal = deal.after(action)
    print(book["id"], book["partie_score_before"])
    steps = []
    while not deal.over:
        view, advice = deal.view(), piquet.advise(deal.view(), effort=EFFORT)
        if len(advice.options) > 1 and not view.played:
            listed = (f"{o.action} {o.value:.0f} ± {1.96 * o.stderr:.0f}" for o in advice.options)
            steps.append(f"{('Elder', 'Younger')[view.seat]}, {view.phase}: {'; '.join(listed)}")
            print(" ", steps[-1])
        deal = deal.after(advice.best)
    totals = deal.standing.elder + deal.count.elder, deal.standing.younger + deal.count.younger
    print(f"  {' '.join(deal.played)}: totals {totals}, and Elder is paid {piquet.settle(*totals)}")
    return {"advice": steps, "totals": totals, "payment": piquet.settle(*totals)}


def _scores(histogram: dict[str, Any]) -> Figures:
    counts, figures = piquet.blueprint()._counts["scores"], {}
    deals = counts.sum()
    for at, (seat, least) in enumerate((("elder", 28), ("younger", 14))):
        shares = counts.sum(axis=1 - at) / deals
        low, median, high = np.searchsorted(
            shares.cumsum(), 0.5 + np.array([-1, 0, 1]) * 0.98 / deals**0.5
        )
        bins = np.add.reduceat(shares, histogram["bin_starts"])
        print(f"{seat}: median {median} ({low} to {high}; n = {deals:,}), and the book's {least}")
        recorded = histogram[f"{seat}_{least}_or_more"] / histogram["hands"]
        print(f"  {least} or more: {shares[least:].sum():.1%} against {recorded:.1%}")
        print("  ours ", *(f"{100 * share:5.1f}" for share in bins))
        print("  book ", *(f"{count / 100:5.1f}" for count in histogram[seat]))
        figures[seat] = {"median": int(median), "bins": bins.tolist()}
    return figures


def books(_: Path) -> Figures:
    """The discard problems, the last deals and the recorded scores."""
    if not BOOKS.exists():
        print("Skipped: set PIQUET_BOOKS to the path of piquet-books.json.")
        return {}
    found = json.loads(BOOKS.read_text("utf-8"))
    last = [deal for deal in found["deals"] if all(deal["partie_score_before"] or [None])]
    return (
        {problem["id"]: _discards(problem) for problem in found["discard_problems"]}
        | {deal["id"]: _last_deal(deal) for deal in last}
        | _scores(found["score_histogram"])
    )
