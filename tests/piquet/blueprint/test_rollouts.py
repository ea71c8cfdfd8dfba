import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from piquet_oracle import played_until, random_deal

from cardsolve import piquet
from cardsolve.piquet._blueprint.beliefs import blanche_of, knowledge_of
from cardsolve.piquet._blueprint.declarations import World
from cardsolve.piquet._blueprint.rollouts import new_workspace, roll_out
from cardsolve.piquet._masks import declaration_of, new_rng
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.pack import PACK, cards_in, in_order, mask_of, without


def by_the_kernel(deal):
    """The count and the cards played, from a deal whose declarations are made."""
    views = deal.view(0), deal.view(1)
    known = tuple(mask_of(view.seen[: view.took[1]]) for view in views)
    unseen = tuple(knowledge_of(view).unseen for view in views)
    hands = tuple(mask_of(view.hand) for view in views)
    world = World(hands, known, unseen, views[0].took, blanche_of(views[0]))
    workspace = new_workspace()
    for at, pick in enumerate(deal.picks):
        workspace.declarations[at % 2, at // 2] = declaration_of(at // 2, pick)
    habits = piquet.blueprint()._habits
    count = roll_out(tablebase(), point_stakes(), habits, world, workspace, new_rng(0))
    return count, [cards_in(card)[0] for card in workspace.played]


def declared(seed):
    deals = (random_deal(seed, steps) for steps in (10, 11))
    return next(deal for deal in deals if deal.phase == "play")


def test_a_rollout_is_legal_and_counted_as_the_rules_count_it():
    bonuses = 0
    for seed in range(150):
        deal = declared(seed)
        if seed % 2:
            deal = played_until(
                piquet.Deal.shuffled(random.Random(seed)), lambda d: d.phase == "play"
            )
        count, cards = by_the_kernel(deal)
        for card in cards:
            deal = deal.after(card)
        assert count == (deal.count.elder, deal.count.younger)
        bonuses += bool(deal.count.points(0, "bonus"))
    assert bonuses > 3


def test_a_rollout_never_acts_on_a_hidden_card():
    """Two deals that look alike to a seat part ways only at a card of the other seat's."""
    agreed = []
    for seed in range(100):
        deal, seat = declared(seed), seed % 2
        view = deal.view(seat)
        claimed = itertools.chain(*itertools.chain(*deal.picks))
        hidden = without(PACK, view.dealt, view.drawn, view.seen, view.turned_up, claimed)
        held = without(hidden, without(hidden, deal.hand(1 - seat)))
        out = without(hidden, deal.hand(1 - seat))
        if not held:
            continue
        swap = {held[-1]: out[0], out[0]: held[-1]}
        dealt, discards = (
            tuple(in_order(map(swap.get, cards, cards)) for cards in pair)
            for pair in (deal.dealt, deal.discards)
        )
        twin = replace(
            deal, dealt=dealt, discards=discards, talon=tuple(map(swap.get, deal.talon, deal.talon))
        )
        assert twin.view(seat) == view
        for first, second in zip(by_the_kernel(deal)[1], by_the_kernel(twin)[1], strict=True):
            if first != second:
                assert deal.seat != seat
                break
            deal = deal.after(first)
        agreed.append(len(deal.played))
    assert np.mean(agreed) > 4


@pytest.mark.slow
def test_a_rollout_agrees_with_the_bots_playing_through_the_rules():
    """Advised values of declaring, averaged over deals, are what those deals then bring."""
    bot, errors = piquet.Bot(seed=0, effort=0.05, method="averaging"), []
    for seed in range(48):
        deal = piquet.Deal.shuffled(random.Random(seed))
        deal = played_until(
            deal, lambda deal, made=seed % 6: deal.phase in CLASSES and len(deal.picks) == made, bot
        )
        option, sign = piquet.advise(deal.view(), effort=0.1).options[0], 1 - 2 * deal.seat
        count = played_until(deal.after(option.action), lambda deal: False, bot).count
        errors.append(sign * (count.elder - count.younger) - option.value)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / np.sqrt(len(errors))
    assert np.median(np.abs(errors)) < 8
