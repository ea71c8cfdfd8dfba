import itertools
import random

import numpy as np
import pytest
from piquet_oracle import reference

from cardsolve import InputError, piquet
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.discard import Trial, every_discard
from cardsolve.piquet._blueprint.abstraction import PLANS
from cardsolve.piquet._blueprint.equity import stakes_at
from cardsolve.piquet._blueprint.exchange import (
    Discarder,
    cards_taken,
    deal_out,
    estimate_draws,
    new_deals,
    settle_piques,
)
from cardsolve.piquet._blueprint.exchange_table import plan_discard
from cardsolve.piquet._masks import new_rng
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.pack import PACK, cards_in, mask_of, without
from cardsolve.piquet._rules.standing import Standing

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD AC"


def dealt(turn, counts, number):
    deals = new_deals(number)
    deal_out(piquet.blueprint()._exchange, turn, counts, new_rng(0), deals)
    return deals


@pytest.mark.parametrize("took", [0, 1, 4, 5])
def test_the_value_of_a_draw_is_the_plain_count_and_open_hand_play(took):
    hand = mask_of("AS KS QS JS 9S AH KH QH AD 8D 8C 7C".split())  # noqa: SIM905
    turn, sizes = Discarder(hand, took, 0, 0), range(0, 9 - took) if took else range(1, 6)
    discards = np.array(random.Random(0).sample(list(every_discard(hand, sizes)), 12))
    deals = dealt(turn, sum(1 << size for size in sizes), 25)
    values = np.zeros((25, 12), np.float32)
    estimate_draws(tablebase(), point_stakes(), turn, discards, deals, values)
    settle_piques(tablebase(), point_stakes(), new_search_memory(), turn, discards, deals, values)
    for (deal, at), value in np.ndenumerate(values):
        drawn, other = deals[deal, int(discards[at]).bit_count()]
        assert not (drawn | other) & hand
        hands = [cards_in(hand ^ discards[at] | drawn), cards_in(other)][:: -1 if took else 1]
        count = piquet.score_deal(*hands, [])
        play = piquet.open_hand_value(*hands, counted=None if count.younger else count.elder)
        assert value == (count.elder - count.younger + play) * (-1 if took else 1)


def test_the_kernel_draws_at_the_exact_odds():
    hand, deals = mask_of(HAND.split()), 20_000
    draws = dealt(Discarder(hand, 0, 0, 0), 1 << 5, deals)[:, 5, 0]
    unseen = without(PACK, HAND.split())
    for named, chance in [*(([card], 5 / 20) for card in unseen), (unseen[:2], 1 / 19)]:
        share = np.mean(draws & mask_of(named) == mask_of(named))
        assert abs(share - chance) < 4 * np.sqrt(chance * (1 - chance) / deals)


def test_every_plan_gives_a_legal_discard():
    exchange, rng = piquet.blueprint()._exchange, random.Random(0)
    for plan, took, _ in itertools.product(range(len(PLANS)), range(6), range(20)):
        hand = mask_of(rng.sample(PACK, 12))
        thrown = plan_discard(exchange, plan, hand, took)[1]
        assert thrown & hand == thrown
        assert thrown.bit_count() == cards_taken(plan, took) <= (8 - took if took else 5)


def test_halving_finds_what_trying_every_discard_finds():
    exchange = piquet.blueprint()._exchange
    for seed in range(2):
        hand = piquet.Deal.shuffled(random.Random(seed)).dealt[1]
        discards = every_discard(mask_of(hand), range(4))
        with Workers() as workers:
            turn = Discarder(mask_of(hand), 5, 0, 0)
            trial = Trial(exchange, point_stakes(), turn, discards, 6000, (99, 1), workers)
            values = trial.values(exact=False).mean(axis=0)
        assert len(discards) == 299
        best = piquet.advise_discard(hand, "younger").best
        assert values.max() - values[discards == mask_of(best)][0] < 0.4


def test_the_shipped_blueprint_is_close_to_the_best_discard():
    exchange, gains = piquet.blueprint()._exchange, []
    for seed in range(24):
        hand, took = piquet.Deal.shuffled(random.Random(seed)).dealt[0], 5 * (seed % 2)
        hand_class = plan_discard(exchange, 0, mask_of(hand), took)[0]
        plan = int(exchange.mix[took, hand_class].argmax())
        idea = cards_in(plan_discard(exchange, plan, mask_of(hand), took)[1])
        gains.append(piquet.advise_discard(hand, seed % 2, compare=idea, effort=0.3).compared.loss)
    assert 0 < np.mean(gains) < 1.5


def test_figures_are_honest_about_their_errors():
    runs = [
        piquet.advise_discard(HAND, keep=HAND.split()[:11], effort=0.1, seed=s) for s in range(30)
    ]
    assert {advice.best for advice in runs} == {("7C",)}
    options = [advice.options[0] for advice in runs]
    assert np.std([o.value for o in options]) == pytest.approx(options[0].stderr, rel=0.4)


def test_advice_lists_prices_and_chances():
    advice = piquet.advise_discard(HAND, compare="AS KS QS KH QC")
    assert advice == piquet.advise_discard(HAND, compare="AS KS QS KH QC", threads=1)
    assert len(advice.options) == 6
    assert not {*advice.best} & {"AS", "KS", "QS"}
    assert advice.options[0].close
    assert advice.compared.loss > 10
    assert not advice.compared.close
    assert advice.options[0].chances["point"] > advice.compared.chances["point"] + 0.3
    assert advice.announce is None
    twins = piquet.advise_discard("AS KS QS JS TS 9S AH 8H 7H AD 8D 7D", "younger").options
    assert twins[1].close  # Hearts and diamonds are alike.


def test_carte_blanche_gets_advice():
    assert piquet.advise_discard(BLANCHE, effort=0.2).announce
    rest = without(PACK, BLANCHE.split())
    view = piquet.Deal.of(BLANCHE, rest[:12], rest[12:]).view()
    assert [option.action for option in piquet.advise(view, effort=0.2).options] == [
        "announce",
        "pass",
    ]


def test_the_partie_changes_the_discard():
    ahead, lost = (
        piquet.advise_discard(HAND, standing=(total, 200, 1), effort=0.3) for total in (80, 0)
    )
    assert ahead.unit == "final payment"
    assert ahead.options[0].value > lost.options[0].value + 50
    assert ahead.options[0].chances["point"] > 0.5


def test_the_outlook_is_the_mean_settlement_of_self_play_scores():
    counts, rng = piquet.blueprint()._counts["scores"], np.random.default_rng(0)
    draws = rng.choice(counts.size, (3, 40_000), p=counts.ravel() / counts.sum())
    elder, younger = np.divmod(draws, len(counts))
    for first, second in (20, 55), (130, 110), (700, 20):
        # Our man is Elder now, so Younger next.
        mine, his = younger[0] + elder[1] + younger[2], elder[0] + younger[1] + elder[2]
        paid = [
            piquet.settle(first + 9 + a, second + 4 + b) for a, b in zip(mine, his, strict=True)
        ]
        found = stakes_at(Standing(first, second, 4), piquet.blueprint()).payoffs[9, 4]
        assert abs(found - np.mean(paid)) < 4 * np.std(paid) / 200


def test_the_books_discards_are_close_to_ours():
    for problem in reference("piquet-books.json")["discard_problems"]:
        advice = piquet.advise_discard(problem["hand"], compare=problem["advised_as_elder"])
        assert -0.3 < advice.compared.loss < 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": "eldr"}, "did you mean 'elder'"),
        ({"elder_took": 3}, "not for Elder's own"),
        ({"seat": "younger", "elder_took": 6}, "from 1 to 5"),
        ({"compare": "AH"}, "AH is not in Elder's hand"),
        ({"compare": ""}, "must discard from 1 to 5"),
        ({"keep": HAND}, "not all twelve"),
        ({"keep": "AH"}, "AH is not in the hand"),
        ({"standing": (1, 2)}, "a standing is"),
        ({"standing": (1, 2, 0)}, "the deals left must be"),
        ({"effort": 0}, "more than 0"),
        ({"effort": 1e9}, "from 0 to 100"),
        ({"blueprint": "file.zip"}, "must be a piquet.Blueprint"),
        ({"hand": BLANCHE, "opponent_blanche": True}, "cannot have carte blanche"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        piquet.advise_discard(**{"hand": HAND} | options)


@pytest.mark.parametrize(
    ("compare", "discards"),
    [
        (["7S", "8S"], ["8S 7S"]),
        ([["7S"], ["8S"]], ["7S", "8S"]),
        (["7S 8S", "9H", "8S 7S"], ["8S 7S", "9H"]),
        ((("7S", "8S"), ("AS",)), ["8S 7S", "AS"]),
    ],
)
def test_each_discard_in_a_list_is_priced_as_it_is_alone(compare, discards):
    advice = piquet.advise_discard(HAND, compare=compare, effort=0.2)
    assert [" ".join(each.discard) for each in advice.comparisons] == discards
    for cards, each in zip(discards, advice.comparisons, strict=True):
        alone = piquet.advise_discard(HAND, compare=cards, effort=0.2).compared
        assert each.loss == pytest.approx(alone.loss, abs=4 * alone.loss_stderr)
