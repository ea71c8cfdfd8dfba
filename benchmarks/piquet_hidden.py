"""Piquet's solved card play against averaging, in mirrored deals, and against exact solves."""

import functools
import random
from pathlib import Path

import numpy as np
from harness import Figures, in_parallel, interval, verdict

from cardsolve import piquet
from cardsolve._play.protocol import play_deal
from cardsolve.piquet._advice.card_play import play_of
from cardsolve.piquet._hidden import resolving
from cardsolve.piquet._hidden.abstraction import EXACT, Effort, sampled_game, whole_game
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._hidden.subgame import Limits, TooLargeError
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import Player
from cardsolve.piquet._rules.pack import PACK, SUITS, mask_of, of_suit, without


def last_standing(seed: int) -> tuple[int, int, int]:
    """The totals after five deals of the blueprint's self-play."""
    scores = piquet.blueprint()._counts["scores"]
    drawn = np.random.default_rng(seed).choice(scores.size, 5, p=scores.ravel() / scores.sum())
    elders, youngers = np.divmod(drawn, len(scores))
    # The last deal's Elder was Younger in the first.
    first, second = (
        int(a[::2].sum() + b[1::2].sum()) for a, b in [(youngers, elders), (elders, youngers)]
    )
    return first, second, 1


def at_the_first_lead(seed: int, last: bool = False) -> piquet.Deal:
    """A deal that the bot has exchanged and declared for both seats."""
    standing = last_standing(seed) if last else None
    deal, bot = piquet.Deal.shuffled(random.Random(seed), standing=standing), piquet.Bot(seed=seed)
    while deal.phase != "play":
        deal = deal.after(bot(deal.view()))
    return deal


def payoff(deal: piquet.Deal) -> int:
    """Elder's, from a finished deal."""
    count, standing = deal.count, deal.standing
    if standing is None:
        return count.elder - count.younger
    return piquet.settle(standing.elder + count.elder, standing.younger + count.younger)


def _mirrored(deal: piquet.Deal, first: Player, second: Player) -> float:
    """What the first gains, when each plays the cards of both seats in turn."""
    return (payoff(play_deal(deal, (first, second))) - payoff(play_deal(deal, (second, first)))) / 2


def _players(seed: int) -> list[Player]:
    return [piquet.player(name, seed=seed) for name in ("bot", "averaging", "rules")]


def _against_averaging(last: bool, seed: int) -> float:
    return _mirrored(at_the_first_lead(seed, last), *_players(seed)[:2])


def _against_rules(seed: int) -> list[float]:
    deal, (*bots, rules) = at_the_first_lead(seed), _players(seed)
    return [_mirrored(deal, bot, rules) for bot in bots]


def search(_: Path) -> Figures:
    """The bot against the averaging bot. They differ only in their cards."""
    tablebase()
    gains = in_parallel(functools.partial(_against_averaging, False), range(100_000, 102_000))
    figures = interval("The bot over the averaging bot", gains)
    return {"gain": figures, "target": verdict("Points a deal", figures["mean"], 0.2)}


def against_rules(_: Path) -> Figures:
    """Both methods against the rule player's cards, on the same deals."""
    tablebase()
    searching, averaging = np.array(in_parallel(_against_rules, range(110_000, 111_000))).T
    return {
        "search": interval("The bot over the rule player's cards", searching),
        "averaging": interval("Averaging over them", averaging),
        "difference": interval("The difference", searching - averaging),
    }


def last_deals(_: Path) -> Figures:
    """The bot against the averaging bot in the last deal of a partie."""
    tablebase()
    gains = in_parallel(functools.partial(_against_averaging, True), range(20_000, 20_200))
    return interval("The bot over the averaging bot", gains, "in payment")


def eleven_winners(seed: int) -> tuple[piquet.Deal, list[str]]:
    """A deal in which Elder has one loser, and the order in which a person would lead his cards."""
    rng = random.Random(seed)
    long, *short = (of_suit(PACK, suit) for suit in rng.sample(SUITS, 4))
    sizes = rng.choice([(1, 2, 2), (2, 2, 2), (1, 1, 2), (1, 2, 3), (1, 1, 3)])
    tops = [card for cards, size in zip(short, sizes, strict=True) for card in cards[:size]]
    loser = rng.choice(rng.choice(short)[4:])
    order = [*tops, *long[: 11 - len(tops)], loser]
    thrown = rng.sample(without([card for cards in short for card in cards[4:]], order), 5)
    kept, rest = rng.sample(order, 12), rng.sample(without(PACK, order, thrown), 15)
    deal = piquet.Deal.of(kept[5:] + thrown, rest[3:], kept[:5] + rest[:3])
    deal = deal.after("pass").after("pass").after(thrown)
    bot = piquet.Bot(seed=seed, effort=0.05)
    while deal.phase != "play":
        deal = deal.after(bot(deal.view()))
    return deal, order


def _with_eleven_winners(defender: str, seed: int) -> list[int]:
    deal, order = eleven_winners(seed)

    def cashing(view: piquet.View) -> str:
        return next(card for card in order if card in view.actions)

    younger = piquet.player(defender, seed=seed)
    return [payoff(play_deal(deal, (elder, younger))) for elder in (*_players(seed)[:2], cashing)]


def winners(_: Path) -> Figures:
    """Eleven winners and a loser, in any suits: the bot beside simply cashing the winners."""
    tablebase()
    figures = {}
    for defender, deals in ("averaging", 300), ("bot", 100):
        played = in_parallel(functools.partial(_with_eleven_winners, defender), range(deals))
        searching, averaging, cashing = np.array(played).T
        figures[defender] = {
            "search": interval(f"Against {defender}, the bot over cashing", searching - cashing),
            "averaging": interval("  Averaging over cashing", averaging - cashing),
        }
    return figures


def _errors_in_an_ending(seed: int) -> list[tuple[float, float]]:
    """By card, how far its searched value is from the exact one, and its stated error."""
    deal, averaging = at_the_first_lead(seed), piquet.player("averaging")
    while len(deal.played) < 10 + seed % 4:  # Six or seven cards, to lead or to follow.
        deal = deal.after(averaging(deal.view()))
    view, stakes = deal.view(), point_stakes()
    if len(view.actions) == 1:
        return []
    state = resolving.state_after(
        *resolving.line_of(view, piquet.blueprint(), 0.01)
    ).without_opt_outs()
    try:
        exact = Solution(whole_game(state, stakes, Limits(6e6, 4e6), EXACT))
    except TooLargeError:
        return []
    hand = mask_of(view.hand)
    searched = Solution(sampled_game(state, Effort(stakes, 1.0), exact.place_of(hand)))
    values = {each.action: each.value for each in play_of(exact, hand).options}
    options = play_of(searched, hand).options
    return [(abs(each.value - values[each.action]), each.stderr) for each in options]


def errors(_: Path) -> Figures:
    """How often a searched value is within its errors of the exact one, where both can be had."""
    tablebase()
    endings = [np.array(each).T for each in in_parallel(_errors_in_an_ending, range(200)) if each]
    return {
        str(times): interval(
            f"Cards within {times} standard errors",
            [100 * np.mean(off <= times * stated) for off, stated in endings],
            "%",
        )
        for times in (1, 2)
    }
