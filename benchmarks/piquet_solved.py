"""How far Piquet's blueprint is from best, inside its abstractions and on real hands."""

import random
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval, verdict
from piquet_hidden import last_standing

from cardsolve import piquet
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.declaring import Rollouts, _info_set, picks_to_try, table_mix
from cardsolve.piquet._advice.discard import discard_search
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.abstraction import PLANS, SINKING_BUCKET_NAMES, SINKING_TRAITS
from cardsolve.piquet._blueprint.exchange_table import plan_discard
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import SEATS
from cardsolve.piquet._rules.pack import cards_in, mask_of

HANDS, EFFORT, FRESH_DEALS = 300, 8, 30_000
DEALS, FRESH_PLAYOUTS = 500, 1000


def _inside(name: str) -> Figures:
    bounds = piquet.blueprint().bounds[name]
    print(f"{name}: {bounds}")
    return verdict(f"Exploitability inside, {name}", bounds.exploitability, 0.05, at_most=True)


def _by_blueprint(view: piquet.View) -> tuple[list[int], np.ndarray]:
    """Each plan's discard, and how often the blueprint takes it."""
    exchange, took = piquet.blueprint()._exchange, sum(view.took)
    found = [plan_discard(exchange, plan, mask_of(view.hand), took) for plan in range(len(PLANS))]
    return [cards for _, cards in found], exchange.mix[took, found[0][0]]


def _discard_gains(seed: int) -> list[float]:
    """For each seat, what the best discard gains over the blueprint and over the advice."""
    rng, blueprint, gains = random.Random(f"exchange {seed}"), piquet.blueprint(), []
    deal = piquet.Deal.shuffled(rng)
    while deal.phase == "blanche":
        deal = deal.after(deal.view().actions[0])
    for seat in 0, 1:
        view = deal.view()
        with Workers(1) as workers:
            advised, best = (
                discard_search(
                    view, view.blanche[seat], Settings(blueprint, effort, 2 * seed + at, workers)
                )
                for at, effort in enumerate((1, EFFORT))
            )
            discards, mix = _by_blueprint(view)
            taken = [cards for cards, chance in zip(discards, mix, strict=True) if chance > 1e-4]
            tried, places = np.unique(
                [best.discards[0], advised.discards[0], *taken], return_inverse=True
            )
            values = np.zeros(len(places))
            if len(tried) > 1:
                values = best.trial(tried, FRESH_DEALS).values().mean(axis=0)[places]
        gains += [
            values[0] - np.average(values[2:], weights=mix[mix > 1e-4]),
            values[0] - values[1],
        ]
        deal = deal.after(cards_in(rng.choices(discards, mix)[0]))
    return gains


def exchange(_: Path) -> Figures:
    """The best discard is found with 8 times the advice's deals, and valued on new ones."""
    tablebase()
    figures = {"inside": _inside("exchange")}
    gains = np.array(in_parallel(_discard_gains, range(HANDS)))
    for column, (seat, over) in enumerate((s, o) for s in SEATS for o in ("blueprint", "advice")):
        name, target = f"{seat}: the best over the {over}", 1.5 if over == "blueprint" else 0.2
        figures[name] = interval(name, gains[:, column]) | verdict(
            name, gains[:, column].mean(), target, True
        )
    figures["bound"] = interval("A lower bound on the exploitability", gains[:, ::2].mean(axis=1))
    return figures


def _sinking_gains(seed: int) -> list[float]:
    """For each seat, what searching would gain over the table, summed over its three picks."""
    deal, bot = piquet.Deal.shuffled(random.Random(f"sinking {seed}")), piquet.Bot(seed=seed)
    habits, gains = piquet.blueprint()._habits, [0.0, 0.0]
    while deal.phase != "play":
        view = deal.view()
        if view.phase in CLASSES and len(picks_to_try(view)) > 1:
            with Workers(1) as workers:
                rollouts = Rollouts(view, Settings(piquet.blueprint(), 0.5, 2 * seed, workers))
                mix = table_mix(view, habits)
                best = rollouts.options()[0].action
                if [best] != [*mix]:
                    values = rollouts.values([best, *mix], FRESH_PLAYOUTS, 2 * seed + 1).mean(
                        axis=0
                    )
                    gains[view.seat] += values[0] - values[1:] @ list(mix.values())
        deal = deal.after(bot(view))
    return gains


def sinking(_: Path) -> Figures:
    """Each pick is searched as advice does it, and then valued on new playouts."""
    tablebase()
    figures = {name: _inside(name) for name in ("declarations", "uncharged")}
    for seat, gains in zip(
        SEATS, np.array(in_parallel(_sinking_gains, range(DEALS))).T, strict=True
    ):
        figures[seat] = interval(f"{seat}: searching over the table", gains)
    return figures


def _last_deal_picks(seed: int) -> list[tuple[str, bool, bool]]:
    """For each real choice of the bot's: its kind, and whether it declared less, or nothing."""
    deal = piquet.Deal.shuffled(random.Random(seed), standing=last_standing(seed))
    bot, quick, picks = piquet.Bot(seed=seed), piquet.Bot(seed=seed, effort=0.02), []
    while deal.phase != "play":
        view = deal.view()
        action = (bot if view.phase in CLASSES else quick)(view)
        if view.phase in CLASSES and len(picks_to_try(view)) > 1:
            choice, kind = _info_set(view)[0], f"{SEATS[view.seat]}, {view.phase}"
            traits = dict(zip(SINKING_TRAITS, SINKING_BUCKET_NAMES[choice.bucket], strict=True))
            if choice.has_sunk:
                kind = "Either, after a sinking"
            elif (view.phase, traits["set"]) == ("set", "trio"):
                kind = f"{SEATS[view.seat]}, a trio that can be beaten"
            is_less = action not in (view.actions[0], "nothing")
            picks.append((kind, is_less, action == "nothing"))
        deal = deal.after(action)
    return picks


def last_deal_sinking(_: Path) -> Figures:
    """How often the bot sinks in a last deal. Beliefs there expect it of the opponent."""
    tablebase()
    picks = [pick for deal in in_parallel(_last_deal_picks, range(500)) for pick in deal]
    figures = {}
    for name in sorted({name for name, *_ in picks}):
        less, nothing = np.array([sunk for kind, *sunk in picks if kind == name]).T
        figures[name] = [
            interval(f"{name}: {what}", shares, "of picks")
            for what, shares in (("less", less), ("nothing", nothing))
        ]
    return figures
