"""The bots' levels, what a review charges good play, and how true a partie's chances are."""

import functools
import random
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval
from piquet_hidden import at_the_first_lead

from cardsolve import piquet, truc
from cardsolve._play.levels import LEVELS
from cardsolve._play.protocol import play_deal
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.standing import RUBICON

WEAKER = LEVELS[:-1]


def truc_levels(_: Path) -> Figures:
    """Each level against the full bot, in whole games."""
    figures = {}
    for level in WEAKER:
        found = truc.match(level, "bot", pairs=2000)
        print(found._sentence(level), flush=True)
        figures[level] = found._asdict()
    return figures


def _level_pair(level: str, seed: int) -> float:
    deal = piquet.Deal.shuffled(random.Random(seed))
    players = [piquet.player(name, seed=seed) for name in (level, "bot")]
    first, second = (play_deal(deal, seated).count for seated in (players, players[::-1]))
    return (first.elder - first.younger + second.younger - second.elder) / 2


def piquet_levels(_: Path) -> Figures:
    """Each level against the full bot, in mirrored deals."""
    tablebase()
    return {
        level: interval(level, in_parallel(functools.partial(_level_pair, level), range(200)))
        for level in WEAKER
    }


def _charged(folder: Path, seed: int) -> list[float]:
    """What a review charges the bot and a casual player, in a deal between them."""
    names = ("casual", "bot") if seed % 2 else ("bot", "casual")
    players = [piquet.player(name, seed=seed) for name in names]
    deal = play_deal(piquet.Deal.shuffled(random.Random(seed)), players)
    piquet.write_deals(path := folder / f"{seed}.txt", [deal])
    seats = ("younger", "elder") if seed % 2 else ("elder", "younger")
    return [piquet.review(path, player=each, threads=1).loss for each in seats]


def piquet_review(scratch: Path) -> Figures:
    """What a review charges one seat in a deal."""
    tablebase()
    bot, casual = np.array(in_parallel(functools.partial(_charged, scratch), range(60))).T
    return {"bot": interval("The bot", bot), "casual": interval("A casual player", casual)}


def _foretold(seed: int) -> list[float]:
    """Elder's prospects at the first lead of a last deal, and then what came about."""
    deal = at_the_first_lead(seed, last=True)
    advice = piquet.advise(deal.view(), effort=0.25, threads=1)
    prospects = advice.prospects[advice.best]
    count = play_deal(deal.after(advice.best), [piquet.Bot(seed=seed)] * 2).count
    own, other = deal.standing.elder + count.elder, deal.standing.younger + count.younger
    return [
        *(prospects[name] for name in ("win", "rubicon", "rubiconed", "points")),
        (np.sign(own - other) + 1) / 2,
        own > other and other < RUBICON,
        other > own and own < RUBICON,
        count.elder - count.younger,
    ]


def piquet_chances(_: Path) -> Figures:
    """A card's estimated prospects, beside the results of the bot's self-play."""
    tablebase()
    found = np.array(in_parallel(_foretold, range(60_000, 60_120)))
    figures = {}
    for at, name in enumerate(("win", "rubicon", "rubiconed", "points")):
        said, came = found[:, at], found[:, 4 + at]
        print(f"{name}: {said.mean():.3f} was foretold, and {came.mean():.3f} came about")
        figures[name] = interval("  The excess", said - came, "points" if name == "points" else "")
    return figures
