"""Slow, plain checks for the kernels of Normand and Voleur, through the rules engine alone."""

import itertools
import random

import numpy as np
from piquet_oracle import after, after_each_card, renamed

from cardsolve.piquet import several
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.counts import lead_of
from cardsolve.piquet._rules.forms import FORMS
from cardsolve.piquet._rules.pack import PACK, mask_of, without
from cardsolve.piquet.several._advice import _choice, values_in
from cardsolve.piquet.several._beliefs import heard_in

FOSTER = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"


def declared(deal, until=lambda deal: False):
    """Everything is declared but carte blanche, nothing is exchanged, and the highest card goes."""
    while not (deal.over or until(deal)):
        deal = deal.after("pass" if deal.phase == "blanche" else deal.actions()[0])
    return deal


def at_random(form, seed, steps=99, **options):
    """A deal after so many actions, with any discards and any sinking."""
    rng = random.Random(seed)
    deal = several.Deal.shuffled(form, rng, **options)
    while not deal.over and len(deal.history) < steps:
        deal = deal.after(rng.choice(deal.actions()))
    return deal


def cards_left(deal):
    return sum(map(len, deal.dealt)) - len(deal.played)


def ending(form, seed, cards):
    """All is declared, and the play is random until so many cards are left in all."""
    deal = several.Deal.shuffled(form, rng := random.Random(seed))
    while cards_left(deal) > cards:
        deal = deal.after(
            rng.choice(deal.actions()) if deal.phase == "play" else by_rule(deal.view())
        )
    return deal


def pique_ending(form, seed, cards):
    """Only Elder's side has counted, and it is a few points short of 20."""
    rng, shape = random.Random(seed), FORMS[form]
    while True:
        pack = sorted(PACK, key=lambda card: "AKQJT987".index(card[0]) + rng.uniform(0, 5))
        hands = [pack[seat * shape.hand_size :][: shape.hand_size] for seat in range(shape.seats)]
        deal = several.Deal.of(form, hands)
        while cards_left(deal) > cards and not any(deal.count.totals[1:]):
            if deal.phase in ("point", "sequence", "set"):
                deal = deal.after("nothing" if deal.seat else rng.choice(deal.actions()))
            else:
                deal = deal.after("pass" if deal.phase == "blanche" else by_rule(deal.view()))
        elder, *others = deal.count.totals
        if 16 <= elder < 20 and not any(others):
            return deal


def replayed(deal, hands=None, talon=None, history=None, standing=None):
    other = several.Deal.of(
        deal.form, hands or deal.dealt, talon or deal.talon or None, standing=standing
    )
    return after(other, *(history or deal.history))


def near_the_end(deal, seed):
    """The same position, in a game that any side may soon win."""
    rng = random.Random(seed)
    standing = [max(0, 99 - points - rng.choice([1, 3, 6, 14, 45])) for points in deal.count.totals]
    return replayed(deal, standing=standing) if max(deal.count.totals) < 90 else deal


def with_suits(deal, suits):
    hands = [renamed(" ".join(hand), suits) for hand in deal.dealt]
    history = [renamed(action, suits) for action in deal.history]
    return replayed(deal, hands, renamed(" ".join(deal.talon), suits), history)


def with_hidden_cards_swapped(deal, first, second):
    """Two seats swap cards that they have not used, so that all their actions stand."""
    used = " ".join(deal.history)
    for one, two in itertools.product(deal.dealt[first], deal.dealt[second]):
        if one[1] == two[1] and one not in used and two not in used and not any(deal.blanche):
            swap = {one: two, two: one}
            return replayed(deal, [[swap.get(card, card) for card in hand] for hand in deal.dealt])
    return None


def kept(deal, seat):
    """A seat's hand after the exchange, with the cards that he has played."""
    view = deal.view(seat)
    return without(view.dealt + view.drawn, view.discards)


def worths(deal):
    """What a deal that is over is worth to each side, as the manual has it."""
    totals, sides = deal.count.totals, range(len(deal.count.totals))
    if deal.count.winner is None:
        return [lead_of(totals, side) for side in sides]
    ends = [100 * (len(sides) - 1) if side == deal.count.winner else -100 for side in sides]
    return [ends[side] - lead_of(deal.standing, side) for side in sides]


def best_play(deal, adviser):
    """Each side's worth when all play for their own. With two sides, this is minimax."""
    if deal.over:
        return worths(deal)
    sides = FORMS[deal.form].sides
    own = sides[deal.seat]
    victim = sides[(deal.seat + 1) % len(sides) if deal.seat == adviser else adviser]
    results = (best_play(each, adviser) for each in after_each_card(deal))
    return max(results, key=lambda result: (result[own], -result[victim]))


def kernel_values(deal, searched=10):
    """Each action's value by the kernels, when they are given the true hands."""
    view, row = deal.view(), np.zeros((1, 7), np.int64)
    row[0, : len(deal.dealt)] = [mask_of(kept(deal, seat)) for seat in range(len(deal.dealt))]
    row[0, 7 - len(deal.talon) :] = [mask_of([card]) for card in deal.talon]
    choices = [_choice(view, action) for action in view.actions]
    values = values_in(view, heard_in(view), row, choices, searched)
    return dict(zip(view.actions, values[0].tolist(), strict=True))
