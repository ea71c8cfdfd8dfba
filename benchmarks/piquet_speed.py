"""Piquet's tablebase beside a search, and how long advice takes."""

import functools
import random
import resource
import statistics
from pathlib import Path

import numba
import numpy as np
from harness import Figures, seconds, verdict
from piquet_hidden import at_the_first_lead

from cardsolve import piquet
from cardsolve._core import cache
from cardsolve.piquet._hidden import resolving
from cardsolve.piquet._masks import (
    PACK_MASK,
    distinct,
    draw_cards,
    highest_card,
    legal,
    lowest_card,
    new_rng,
    size,
    suit_of,
)
from cardsolve.piquet._open import tablebase as _tablebase
from cardsolve.piquet._open.tablebase import row_of

BATCH, SEARCHED, MEMO_BITS = 2_000_000, 2000, 20


@numba.njit
def deal_hands(rng, leaders, others):
    for at in range(len(leaders)):
        leaders[at] = draw_cards(PACK_MASK, 12, rng)
        others[at] = draw_cards(PACK_MASK ^ leaders[at], 12, rng)


@numba.njit
def read(values, places, out):
    for at in range(len(places)):
        out[at] = values[places[at]]


@numba.njit
def look_up_all(table, leaders, others, rows, out):
    """Number the positions first, so that the reads overlap."""
    for at in range(len(leaders)):
        rows[at] = row_of(table, leaders[at], others[at])
    read(table.values, rows, out)


@numba.njit
def alpha_beta(table, keys, bounds, leader, other, won, alpha, beta):
    """The baseline. It skips equal cards, and shares the table's numbering but reads no value."""
    done = 12 - size(leader)
    if done == 12:
        return 1 + (40 if won == 12 else 10 if won > 6 else -40 if not won else -10 * (won < 6))
    key = row_of(table, leader, other) + won
    slot = ((key * 2654435761) >> 8) & ((1 << MEMO_BITS) - 1)
    low, high = (bounds[slot, 0], bounds[slot, 1]) if keys[slot] == key else (-99, 99)
    if low >= beta or low == high:
        return low
    if high <= alpha:
        return high
    alpha, beta = max(alpha, low), min(beta, high)
    best, leads = -99, distinct(leader, other)
    while leads and best < beta:
        led, floor, worst = highest_card(leads), max(alpha, best), 99
        leads ^= led
        replies = legal(distinct(other, leader), led)
        while replies and worst > floor:
            winners, ceiling = replies & suit_of(led) & -led, min(beta, worst)
            reply = lowest_card(winners if winners else replies)
            replies ^= reply
            mine, his = leader ^ led, other ^ reply
            if winners:
                value = -alpha_beta(
                    table, keys, bounds, his, mine, done - won + 1, -ceiling, -floor
                )
            else:
                value = 1 + alpha_beta(
                    table, keys, bounds, mine, his, won + 1, floor - 1, ceiling - 1
                )
            worst = min(worst, value)
        best = max(best, worst)
    keys[slot] = key
    bounds[slot, 0], bounds[slot, 1] = best if best > alpha else low, best if best < beta else high
    return best


@numba.njit
def search_all(table, keys, bounds, leaders, others, out):
    for at in range(len(leaders)):
        out[at] = alpha_beta(
            table, keys, bounds, leaders[at], others[at], np.int64(0), np.int64(-99), np.int64(99)
        )


def _look_ups() -> Figures:
    table = _tablebase.tablebase()
    leaders, others, rows = np.ones((3, BATCH), np.int64)
    found, searched = np.ones(BATCH, np.int8), np.ones(SEARCHED, np.int8)
    deal_hands(new_rng(0), leaders, others)
    places = np.random.default_rng(0).integers(len(table.values), size=BATCH)
    memory = np.zeros(1 << MEMO_BITS, np.int64), np.zeros((1 << MEMO_BITS, 2), np.int64)

    raw = min(seconds(lambda: read(table.values, places, found)) for _ in range(4)) / BATCH
    ours = min(seconds(lambda: look_up_all(table, leaders, others, rows, found)) for _ in range(4))
    search_all(table, *memory, leaders[-SEARCHED:], others[-SEARCHED:], searched)  # Warms the memo.
    search = seconds(
        lambda: search_all(table, *memory, leaders[:SEARCHED], others[:SEARCHED], searched)
    )
    assert np.array_equal(searched, found[:SEARCHED])
    ours, search = ours / BATCH, search / SEARCHED
    print(
        f"A deal: {ours * 1e9:.0f} ns; a read: {raw * 1e9:.0f} ns; a search: {search * 1e6:.0f} µs"
    )
    return {
        "seconds": {"table": ours, "read": raw, "search": search},
        "against search": verdict("Faster than alpha-beta", search / ours, 1000),
        "against a read": verdict("Against a random read", ours / raw, 3, at_most=True),
    }


def _advice_times(standing: tuple[int, int, int] | None, deals: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {}
    bot = piquet.Bot(seed=0, method="averaging")
    for seed in range(deals + 1):
        deal = piquet.Deal.shuffled(random.Random(seed), standing=standing)
        while not deal.over:
            view = deal.view()
            step = "first trick" if len(view.played) < 2 else "later tricks"
            work = functools.partial(piquet.advise, view, method="averaging")
            if view.phase == "exchange":
                took = {"elder_took": view.took[0]} if view.seat else {}
                given = {"seat": view.seat, "standing": standing} | took
                step, work = "discard", functools.partial(piquet.advise_discard, view.hand, **given)
            elif view.phase != "play":
                step = "declaration"
            if view.phase != "blanche":
                spent = seconds(work)
                times.setdefault(step, []).extend([spent] * (seed > 0))  # The first deal loads.
            deal = deal.after(bot(view))
    return times


def speed(_: Path) -> Figures:
    """Building, looking up, and advising."""
    next(_tablebase.build(_tablebase._blank()))  # Compiles.
    figures = {
        "build": verdict("Seconds to build", seconds(_tablebase.tablebase), 15, at_most=True),
        "size": verdict("MB", (cache.folder() / _tablebase.NAME).stat().st_size / 1e6, 100, True),
    } | _look_ups()
    for name, standing, deals in ("points", None, 60), ("last deal", (75, 85, 1), 20):
        for step, times in _advice_times(standing, deals).items():
            spread = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
            print(
                "{}, {}: median {:.3f} s, 95% within {:.3f} s, most {:.3f} s".format(
                    name, step, *spread
                )
            )
            figures[f"{name}, {step}"] = {"median, 95% and most": spread, "samples": len(times)}
    for step, target in ("first trick", 0.1), ("discard", 0.3):
        usual = figures[f"points, {step}"]["median, 95% and most"][1]
        figures[step] = verdict(f"Seconds for 95% of advice, {step}", usual, target, at_most=True)
    return figures


def _card_times(last: bool, deals: int) -> dict[str, list[float]]:
    """Of advice for one seat at each of its real choices, and at one of them asked on its own."""
    times: dict[str, list[float]] = {"in play": [], "on its own": []}
    for seed in range(50_000, 50_000 + deals):
        deal, rng, choices = at_the_first_lead(seed, last), random.Random(seed), []
        opponent = piquet.player("averaging", seed=seed)
        while not deal.over:
            view = deal.view()
            if view.seat != seed % 2 or len(view.actions) == 1:
                deal = deal.after(opponent(view))
                continue
            choices.append(view)
            times["in play"].append(seconds(functools.partial(piquet.advise, view)))
            deal = deal.after(piquet.advise(view).sample(rng))
        resolving.state_after.cache_clear()
        resolving.solution_after.cache_clear()
        times["on its own"].append(seconds(functools.partial(piquet.advise, rng.choice(choices))))
    return times


def card_waits(_: Path) -> Figures:
    """Advice on a card, once loaded. Asked on its own, it first solves the cards before it."""
    _card_times(False, 1)
    figures = {}
    for name, last, deals in ("points", False, 60), ("last deal", True, 10):
        for how, times in _card_times(last, deals).items():
            # The intervals are by resampling.
            again = np.random.default_rng(0).choice(times, (1000, len(times)))
            for share in 0.5, 0.95:
                low, high = np.quantile(np.quantile(again, share, axis=1), [0.025, 0.975])
                found = float(np.quantile(times, share))
                spread = f"{low:.2f} to {high:.2f}; n = {len(times)}"
                print(f"{name}, {how}: {share:.0%} within {found:.2f} s ({spread})")
                figures[f"{name}, {how}, {share:.0%}"] = [found, low, high]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    return figures | {
        "memory": verdict("Peak MB, if this part is run alone", peak, 500, at_most=True)
    }
