"""Slow, plain checks for Piquet's kernels, through the rules engine alone."""

import functools
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from cardsolve import piquet
from cardsolve.piquet._blueprint.equity import game_chances
from cardsolve.piquet._play.rule_player import by_rule
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import TWO_HAND
from cardsolve.piquet._rules.pack import PACK
from cardsolve.piquet._rules.tricks import finished_tricks, on_the_table, playable

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"


def reference(name):
    if not (REFERENCE / name).exists():
        pytest.skip(f"{name} is kept outside the repository, in ../shared/reference")
    return json.loads((REFERENCE / name).read_text("utf-8"))


def at_random(rng):
    return lambda view: rng.choice(view.actions)


def after(deal, *actions):
    for action in actions:
        deal = deal.after(action)
    return deal


def after_each_card(deal):
    """What `actions` and `after` give in the play, without the view that each would build."""
    cards = playable(deal._form, deal.hand(deal.seat), deal.played)
    return (deal._then(card) for card in cards)


def played_until(deal, stop, player=by_rule):
    while not deal.over and not stop(deal):
        deal = deal.after(player(deal.view()))
    return deal


def random_deal(seed, steps=99, **how):
    """A deal after so many actions, with any discards and any sinking."""
    rng = random.Random(seed)
    deal = piquet.Deal.shuffled(rng, **how)
    for _ in range(steps):
        if not deal.over:
            view = deal.view()
            sensible = view.phase != "talon" and rng.random() < 0.5
            deal = deal.after(by_rule(view) if sensible else rng.choice(view.actions))
    return deal


def ending(seed, cards, standing=None):
    deal = piquet.Deal.shuffled(rng := random.Random(seed), standing=standing)
    deal = played_until(deal, lambda deal: deal.phase == "play")
    return played_until(deal, lambda deal: len(deal.played) == 24 - 2 * cards, at_random(rng))


def pique_ending(seed, cards, standing=None):
    """Elder has won every trick so far, Younger has counted nothing, and Elder is short of 30."""
    rng = random.Random(seed)
    while True:
        lean = rng.uniform(2, 10)
        pack = sorted(PACK, key=lambda card: "AKQJT987".index(card[0]) + rng.uniform(0, lean))
        deal = piquet.Deal.of(pack[:12], rng.sample(pack[12:], 12), standing=standing)
        while deal.phase in CLASSES:
            deal = deal.after("nothing" if deal.seat else rng.choice(["all", "all", "nothing"]))
        if not 17 <= deal.count.elder < 30 - (12 - cards):
            continue
        while len(deal.played) < 24 - 2 * cards:
            legal = deal.view().actions
            deal = deal.after(legal[-1] if deal.seat else min(legal, key=pack.index))
        if not deal.count.younger:
            return deal


def au_cent(deal, elder_needs, younger_needs, small_cards_count=True):
    """The same deal in a game to 150, in which each seat needs so many points more."""
    rules = replace(deal.rules, target=150, small_cards_count=small_cards_count)
    count = replace(deal, rules=rules, standing=piquet.Standing(0, 0)).count
    totals = 150 - count.elder - elder_needs, 150 - count.younger - younger_needs
    return replace(deal, rules=rules, standing=piquet.Standing(*totals))


def payoff(deal):
    count, standing, rules = deal.count, deal.standing, deal.rules
    if deal.winner is not None:
        return (50, -50)[deal.winner]
    if rules.target:
        totals = standing.younger + count.younger, standing.elder + count.elder
        return 50 - 100 * game_chances(rules.small_cards_count)[*(rules.target - n for n in totals)]
    if standing is None:
        return count.elder - count.younger
    return piquet.settle(standing.elder + count.elder, standing.younger + count.younger)


def minimax(deal):
    """Elder's payoff under best play with both hands open."""
    states = {}

    def visit(deal):
        if deal.over:
            return payoff(deal)
        won = sum(trick.winner for trick in finished_tricks(TWO_HAND, deal.played))
        led = on_the_table(TWO_HAND, deal.played)
        key = frozenset(deal.played), led, deal.seat, won, deal.count.totals
        if key not in states:
            states[key] = (min if deal.seat else max)(map(visit, after_each_card(deal)))
        return states[key]

    return visit(deal)


def renamed(text, suits):
    return functools.reduce(
        lambda so_far, card: so_far.replace(card, card[0] + suits["SHDC".index(card[1])].lower()),
        PACK,
        text,
    )
