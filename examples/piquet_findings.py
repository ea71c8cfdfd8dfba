"""Measure the common advice about Piquet. This prints the findings in docs/study-piquet.md.

python examples/piquet_findings.py            in about ten minutes
python examples/piquet_findings.py --quick    a few deals, to see that it runs
"""

import random
import statistics
import sys
from collections import defaultdict
from dataclasses import replace

from cardsolve import piquet

QUICK = "--quick" in sys.argv
HANDS, DEALS, LAST_DEALS = (6, 4, 2) if QUICK else (400, 3000, 300)
EFFORT = 0.05 if QUICK else 0.5
SEATS = "Elder", "Younger"
BOT = piquet.Bot(seed=0, method="averaging")  # Thousands of deals need the faster method.


def table(title: str, rows: dict[str, list[float]]) -> None:
    """Print each mean with its 95% interval, as Markdown. Yes-or-no samples give a share."""
    print(f"\n{title}\n\n| Measure | Figure | Sample |\n|---|---|---|")
    for name, samples in sorted(rows.items()):
        margin = 1.96 * statistics.pstdev(map(float, samples)) / len(samples) ** 0.5
        form = "{:.1%} ± {:.1%}" if isinstance(samples[0], bool) else "{:.2f} ± {:.2f}"
        print(f"| {name} | {form.format(statistics.fmean(samples), margin)} | {len(samples):,} |")


def suits(hand: tuple[str, ...]) -> list[list[str]]:
    """The hand's suits, longest first, and of two as long the higher."""
    held = [[card for card in hand if card[1] == suit] for suit in "SHDC"]
    return sorted(filter(None, held), key=lambda s: (-len(s), ["AKQJT987".index(c[0]) for c in s]))


def guards(hand: tuple[str, ...], ranks: str) -> list[str]:
    """Each suit's top card, if it is of these ranks, with the cards that guard it."""
    needs = [(suit, "AKQ".find(suit[0][0]) + 1) for suit in suits(hand) if suit[0][0] in ranks]
    return [card for suit, count in needs if len(suit) >= count for card in suit[:count]]


def cost_of_keeping(
    hand: tuple[str, ...], seat: str, cards: list[str], best: tuple[str, ...]
) -> float:
    """What the best discard that spares some cards loses against `best`."""
    if not set(best) & set(cards):
        return 0.0
    return -piquet.advise_discard(hand, seat, keep=cards, compare=best, effort=EFFORT).compared.loss


def discards() -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """On keeping the longest suit, and on keeping guards."""
    longest, guarded = defaultdict(list), defaultdict(list)
    for seed in range(HANDS):
        deal = piquet.Deal.shuffled(random.Random(seed))
        for seat, hand in zip(SEATS, deal.dealt, strict=True):
            best, suit = piquet.advise_discard(hand, seat, effort=EFFORT).best, suits(hand)[0]
            if stoppers := guards(hand, "KQ"):
                guarded[f"{seat} keeps every guarded king and queen"].append(
                    not {*best} & {*stoppers}
                )
                cost = cost_of_keeping(hand, seat, stoppers, best)
                guarded[f"{seat} loses by always doing so, points"].append(cost)
            if seat == "Elder":
                longest["The best discard keeps it whole"].append(not {*best} & {*suit})
                cost = cost_of_keeping(hand, seat, suit, best)
                longest["Always keeping it loses, points"].append(cost)
                kings = guards(hand, "K")
                aces = {card for card in hand if card[0] == "A"}
                # To take five and keep the suit and the aces, he must unguard a king.
                if len({*suit, *aces}) <= 7 < len({*suit, *aces, *kings}):
                    gain = cost_of_keeping(hand, seat, kings, best) - cost
                    longest["Where they conflict, the suit gains on the king, points"].append(gain)
    return longest, guarded


def played(deal: piquet.Deal, *players) -> piquet.Deal:
    """The deal at its end."""
    while not deal.over:
        deal = deal.after(players[deal.seat](deal.view()))
    return deal


def self_play() -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """On big scores, and on sinking."""
    bot, by_rule = BOT, piquet.player("rules")
    scores, sinking = defaultdict(list), defaultdict(list)
    for seed in range(DEALS):
        start = deal = piquet.Deal.shuffled(random.Random(seed))
        while deal.phase != "play":
            view, action = deal.view(), bot(deal.view())
            if view.phase in ("point", "sequence", "set") and len(view.actions) > 1:
                sinking[f"{SEATS[view.seat]} sinks a {view.phase} that he holds"].append(
                    action != by_rule(view)
                )
            deal = deal.after(action)
        count = played(deal, bot, bot).count
        for at, seat in enumerate(SEATS):
            scores[f"{seat} makes a pique or repique"].append(count.points(at, "bonus") > 0)
            scores[f"{seat} makes a capot"].append(count.points(at, "cards") == 40)
        careless = played(start, bot, lambda v: (by_rule if v.phase == "exchange" else bot)(v))
        capot = careless.count.points(0, "cards") == 40
        scores["Elder makes a capot, if Younger keeps only his longest suit and aces"].append(capot)
    return scores, sinking


def behind() -> dict[str, list[float]]:
    """Elder in the last deal, against a Younger on 160 who plays for the payment."""
    rows = defaultdict(list)

    def for_points(view: piquet.View) -> str:
        return BOT(replace(view, standing=None))

    for total in 20, 70:
        for seed in range(LAST_DEALS):
            deal = piquet.Deal.shuffled(random.Random(seed), standing=(total, 160, 1))
            aware, blind = (played(deal, player, BOT).count for player in (BOT, for_points))
            paid = [
                piquet.settle(total + each.elder, 160 + each.younger) for each in (aware, blind)
            ]
            rows[f"On {total}, playing for the payment gains"].append(paid[0] - paid[1])
            for name, count in ("the payment", aware), ("points", blind):
                rows[f"On {total}, he counts, playing for {name}"].append(count.elder)
                rows[f"On {total}, he reaches 100, playing for {name}"].append(
                    total + count.elder >= 100
                )
    return rows


if __name__ == "__main__":
    longest, guarded = discards()
    scores, sinking = self_play()
    table("Elder's longest suit", longest)
    table("Big scores and guards", scores | guarded)
    table("Sinking", sinking)
    table("Behind in the last deal", behind())
