"""Normand and Voleur: the open-hand search, the wait for advice, and the bots' strength."""

import functools
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np
from harness import Figures, in_parallel, interval, seconds, verdict

from cardsolve._play.protocol import play_deal
from cardsolve.piquet import several
from cardsolve.piquet._masks import distinct, highest_card, legal, suit_of
from cardsolve.piquet._rules.counts import lead_of
from cardsolve.piquet._rules.pack import mask_of
from cardsolve.piquet.several._advice import Choice, values_in
from cardsolve.piquet.several._beliefs import heard_in
from cardsolve.piquet.several._sampling import PLACES

FORMS = "normand", "voleur"
VALUED, COMPARED, ADVISED, SHUFFLES, SELF_PLAYED = 1000, 50, 40, 500, 1500


@numba.njit
def alpha_beta(hands, played, seat, led, top, winner, won, to_pique, alpha, beta):
    """The baseline for Voleur: what Elder's side still gains. It skips only touching cards.

    `to_pique` is how many points his side lacks for a pique, or 0 if there can be none.
    """
    if played == 32:
        cards = 40 if won in (0, 8) else 10 * (won != 4)
        last_trick = -1 if seat % 2 else 1 + 40 * (to_pique == 1)
        return last_trick + (cards if won > 4 else -cards)
    place, hand = played % 4, hands[seat]
    cards = distinct(hand, (hands.sum() ^ hand) | (top if place else 0))
    best, cards = 999 if seat % 2 else -999, legal(cards, led) if place else cards
    while cards and alpha < beta:
        card = highest_card(cards)
        cards ^= card
        beats = not place or (card & suit_of(led) and card > top)
        taker = seat if beats else winner
        is_taken_from_leader = place == 3 and taker % 2 == seat % 2
        gain, lacking = 0, to_pique
        if (not place or is_taken_from_leader) and seat % 2:
            gain, lacking = -1, 0
        elif not place or is_taken_from_leader:
            gain, lacking = 1 + 40 * (to_pique == 1), max(0, to_pique - 1)
        hands[seat] = hand ^ card
        value = gain + alpha_beta(
            hands,
            played + 1,
            taker if place == 3 else (seat + 1) % 4,
            led if place else card,
            card if beats else top,
            taker,
            won + (place == 3 and taker % 2 == 0),
            lacking,
            alpha - gain,
            beta - gain,
        )
        hands[seat] = hand
        if seat % 2:
            best, beta = min(best, value), min(beta, value)
        else:
            best, alpha = max(best, value), max(alpha, value)
    return best


def _by_the_kernel(deal: several.Deal) -> float:
    hands, view = np.zeros((1, PLACES), np.int64), deal.view()
    hands[0, :4] = [mask_of(hand) for hand in deal.dealt]
    return float(values_in(view, heard_in(view), hands, [Choice()], 8)[0, 0])


def _declared(deal: several.Deal) -> list[int]:
    """What each side counts before the play, by the rules engine."""
    items = play_deal(deal, [several.player("rules")] * 4).count.items
    early = [item for item in items if item.part == "declarations" or item.reason == "repique"]
    return [sum(item.points for item in early if item.seat == side) for side in (0, 1)]


def _by_the_baseline(deal: several.Deal, declared: list[int]) -> int:
    hands = np.array([mask_of(hand) for hand in deal.dealt])
    to_pique = 0 if declared[1] else max(0, 20 - declared[0])
    return declared[0] - declared[1] + alpha_beta(hands, 0, 0, 0, 0, 0, 0, to_pique, -999, 999)


def _timed(search: Callable[..., float], *arguments: object) -> tuple[float, float]:
    """A value, and the milliseconds that it took."""
    started = time.perf_counter()
    return search(*arguments), 1e3 * (time.perf_counter() - started)


def _whole_deals() -> Figures:
    deals = [several.Deal.shuffled("voleur", random.Random(seed)) for seed in range(VALUED + 1)]
    # The first deal compiles each search, so it is left out.
    values, ours = np.array([_timed(_by_the_kernel, deal) for deal in deals][1:]).T
    plain = [_timed(_by_the_baseline, deal, _declared(deal)) for deal in deals[: COMPARED + 1]]
    plain_values, plain_times = np.array(plain[1:]).T
    assert np.array_equal(values[:COMPARED], plain_values)
    ratio = np.median(plain_times / ours[:COMPARED])
    print(f"Plain alpha-beta agrees on {COMPARED} deals. The median ratio of times: {ratio:,.0f}")
    print(f"Of {VALUED:,} deals, 95% take {np.quantile(ours, 0.95):.2f} ms or less")
    return {
        "whole deal": verdict("Median ms for a whole deal", np.median(ours), 5, at_most=True),
        "against alpha-beta": ratio,
    }


def _advice_times(form: str) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {}
    bot = several.Bot(seed=0)
    for seed in range(ADVISED + 1):
        deal = several.Deal.shuffled(form, random.Random(seed))
        while not deal.over:
            view = deal.view()
            spent = seconds(functools.partial(several.advise, view))
            if seed and len(view.actions) > 1:  # The first deal loads.
                step = view.phase if view.phase in ("exchange", "play") else "declaration"
                times.setdefault(step, []).append(spent)
            deal = deal.after(bot(view))
    return times


def speed(_: Path) -> Figures:
    """Voleur's search beside a plain one, and advice at every real choice, once loaded."""
    figures = _whole_deals()
    for form in FORMS:
        times = _advice_times(form)
        for step, each in times.items():
            spread = statistics.median(each), statistics.quantiles(each, n=20)[-1], max(each)
            text = "median {:.3f} s, 95% within {:.3f} s, most {:.3f} s".format(*spread)
            print(f"{form}, {step}: {text} (n = {len(each):,})")
            figures[f"{form}, {step}"] = {"median, 95% and most": spread, "samples": len(each)}
        longest = max(map(max, times.values()))
        figures[form] = verdict(f"The longest wait in {form}", longest, 1, at_most=True)
    return figures


def _leads_in_self_play(form: str, seed: int) -> list[float]:
    deal = several.Deal.shuffled(form, random.Random(seed))
    totals = play_deal(deal, [several.Bot(seed=seed)] * len(deal.dealt)).count.totals
    return [lead_of(totals, side) for side in range(len(totals))]


def strength(_: Path) -> Figures:
    """Each bot against the rule player, and what each seat is worth between bots."""
    figures = {}
    for form in FORMS:
        found = several.match(form, "bot", "rules", deals=SHUFFLES, threads=None)
        print(f"{form}, the bot against the rule player:\n{found}", flush=True)
        leads = in_parallel(functools.partial(_leads_in_self_play, form), range(SELF_PLAYED))
        seats = zip(found.seats, np.array(leads).T, strict=True)
        worths = {seat: interval(f"Between bots, {seat}", each) for seat, each in seats}
        figures[form] = {"against the rule player": found._asdict(), "between bots": worths}
    return figures
