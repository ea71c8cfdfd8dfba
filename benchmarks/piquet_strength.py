"""Mirrored matches that need many deals, so the bot averages its cards.

Here alone, a player may look at both hands.
"""

import functools
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval, verdict

from cardsolve import piquet
from cardsolve.piquet._blueprint.beliefs import declarations_heard, position_of
from cardsolve.piquet._open.open_hand import card_values
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.match import partie_payoffs
from cardsolve.piquet._rules.pack import mask_of

PLAY, EXCHANGE = ("play",), ("blanche", "exchange", "talon")
DECLARATIONS = "point", "sequence", "set"
EVERYTHING = EXCHANGE + DECLARATIONS + PLAY
BOTH_HANDS = ("both hands",)


def _peeking(deal: piquet.Deal) -> str:
    view = deal.view(1)  # Younger has seen all that scores by the first lead.
    at, _, led = position_of(view, declarations_heard(view))
    hands = [mask_of(deal.hand(seat)) for seat in (0, 1)]
    hands[at.leader] |= led
    values = card_values(
        point_stakes(), new_search_memory(), at._replace(elder=hands[0], younger=hands[1]), led
    )
    return (min if deal.seat else max)(reversed(values), key=values.__getitem__)


def _lead(seats: tuple[tuple[str, ...], ...], seed: int, bot: piquet.Bot) -> int:
    """Elder's points ahead. Each seat is the bot in the phases given, and else follows rules."""
    deal, by_rule = piquet.Deal.shuffled(random.Random(seed)), piquet.player("rules")
    while not deal.over:
        if seats[deal.seat] == BOTH_HANDS and deal.phase == "play":
            deal = deal.after(_peeking(deal))
        else:
            deal = deal.after((bot if deal.phase in seats[deal.seat] else by_rule)(deal.view()))
    return deal.count.elder - deal.count.younger


def _pairs(matches: list[tuple[tuple[str, ...], ...]], seed: int) -> list[float]:
    # The matches share most of their decisions.
    bot = functools.cache(piquet.Bot(seed=seed, method="averaging"))
    return [(_lead(seats, seed, bot) - _lead(seats[::-1], seed, bot)) / 2 for seats in matches]


def _gains(matches: list[tuple[tuple[str, ...], ...]], pairs: int) -> np.ndarray:
    tablebase()
    return np.array(in_parallel(functools.partial(_pairs, matches), range(pairs))).T


def card_play(_: Path) -> Figures:
    """Card play alone: both sides exchange by rule and declare everything."""
    ours, peeking = _gains([(PLAY, ()), (BOTH_HANDS, ())], 5000)
    return {
        "gain": interval("The bot over the rule player", ours),
        "peeking": interval("Seeing both hands over the rule player", peeking),
        "shortfall": interval("The bot falls below that by", peeking - ours),
    }


def whole_bot(_: Path) -> Figures:
    """The bot's phases, added in turn, and what its sinking gains on a bot that never sinks."""
    steps = EXCHANGE, EXCHANGE + PLAY, EVERYTHING
    matches = [*((phases, ()) for phases in steps), (EVERYTHING, EXCHANGE + PLAY)]
    exchange, play, whole, sinking = _gains(matches, 3000)
    return {
        "whole": interval("The bot over the rule player", whole),
        "target": verdict("Points a deal", whole.mean(), 3),
        "exchange": interval("Of which the exchange", exchange),
        "play": interval("then the play", play - exchange),
        "declarations": interval("then the declarations", whole - play),
        "sinking": interval("The bot over one that declares everything", sinking),
    }


def _partie_pair(seed: int) -> float:
    bot = piquet.Bot(seed=seed, method="averaging")
    players = bot, lambda view: bot(replace(view, standing=None))
    first, second = (
        partie_payoffs(order, random.Random(seed), piquet.Rules())[0]
        for order in (players, players[::-1])
    )
    return (first - second) / 2


def partie(_: Path) -> Figures:
    """Playing for the payment against playing every deal for points."""
    tablebase()
    gains = in_parallel(_partie_pair, range(1500))
    return interval("Playing for the partie over playing for points", gains, "a partie")
