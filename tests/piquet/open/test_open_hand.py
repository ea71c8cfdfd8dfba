import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from piquet_oracle import ending, minimax, payoff, pique_ending, reference, renamed

from cardsolve import InputError, piquet
from cardsolve.piquet._blueprint.beliefs import declarations_heard, position_of
from cardsolve.piquet._blueprint.equity import stakes_at
from cardsolve.piquet._open.open_hand import card_values
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.tablebase import layout
from cardsolve.piquet._rules.forms import TWO_HAND
from cardsolve.piquet._rules.pack import PACK, mask_of
from cardsolve.piquet._rules.tricks import finished_tricks

# From an independent retrograde table: the leader, the other, the leader's tricks and the value.
REFERENCE = [
    ("AC KC JC TC 9C 7C 9D 8D 7D KH KS QS", "8C KD QD AH TH 9H 8H 7H TS 9S 8S 7S", 0, 14),
    ("KC QC 9C 8C TD 7D 9H AS KS 9S 8S 7S", "AC 7C AD KD QD JD 9D 8D AH KH JH JS", 0, -12),
    ("AC QC 9C KD 8D 7D 9H 8H 7H AS 9S 7S", "KC TC 7C JD 9D AH QH JH KS JS TS 8S", 0, -11),
    ("QC KD QD JD 9D AH QH JH 7H KS TS 9S", "AC KC JC TC 9C 8C 7C TD 9H 8H 8S 7S", 0, 20),
    ("KC QC 8C QD 8D 7D AH KH QH KS QS JS", "TC 9C 7C AD KD JD TD 9D JH 8H TS 7S", 0, 16),
    ("TC 8C JD TD 9D KH 7H KS JS TS 8S 7S", "AC KC QC JC 9C KD 8D 7D JH 9H 8H 9S", 0, 12),
    ("JC TC 7C AD JD TD 9D AH KH JH QS JS", "8C KD 8D 7D QH TH 9H 8H 7H AS KS TS", 0, 15),
    ("KC QC 9C 8C AD KD 7D JH 7H AS TS 8S", "AC JC TC 7C JD AH KH QH TH 8H QS 9S", 0, 1),
    ("KC QC AD 8D KH QH 7H AS KS 9S 8S 7S", "TC 8C 7C QD JD TD 9D JH TH 8H QS JS", 0, 19),
    ("AC KC QC KD JD TD AH TH 8H 9S 8S 7S", "JC TC 9C 8C 7C AD QD 9H 7H AS QS JS", 0, 12),
    ("QC JC 8C 7C QD TD 9D AH QH QS 9S 7S", "AC KC TC 9C JD 7D KH JH 9H KS JS 8S", 0, 0),
    ("QC JC TC 9C 7C TD 8D 7D KH 8H 9S 7S", "AC AD KD QD 9D AH JH 9H AS QS JS TS", 0, -18),
    ("KC 7C QD TD 7D AH KH 9H 8H AS KS QS", "QC JC TC 8C AD KD 9D QH JH TH 7H TS", 0, 12),
    ("KC 9C KD AH QH TH 7H QS JS TS 9S 8S", "AC JC TC 7C QD 9D 8D 7D KH 9H AS KS", 0, -12),
    ("QC JC TC 9C KD QD TD 7H JS 8S", "AC 7C 9D 8D JH TH 8H AS TS 7S", 1, -11),
    ("8C 7C JD AH KH JS TS 8S", "JC 9C KD QD 8D TH KS 9S", 3, -13),
    ("7C KD 8D 7D AH QS 7S", "KC QC 8C TH 7H AS 8S", 5, 11),
    ("TC 8C KD JH 9H", "KC AD QH AS 9S", 2, -15),
    ("JC KH KS", "JD JH 7S", 8, 14),
    ("QD", "QC", 5, 2),
]


@pytest.mark.parametrize(("leader", "other", "tricks", "value"), REFERENCE)
def test_reference_values(leader, other, tricks, value):
    assert piquet.open_hand_value(leader, other, tricks) == value
    assert piquet.open_hand(leader, other, tricks).value == value


def test_every_position_has_a_row():
    assert (np.diff(layout()[-1]) // np.arange(13, 0, -1))[1:].sum() == 31_070_889


def from_the_table(deal):
    """Elder's payoff for the whole deal, by the public function."""
    seat, count = deal.seat, deal.count
    won = sum(trick.winner == seat for trick in finished_tricks(TWO_HAND, deal.played))
    counted = None if count.younger else count.elder
    value = piquet.open_hand_value(deal.hand(seat), deal.hand(1 - seat), won, counted=counted)
    return payoff(deal) + (-value if seat else value)


def searched(deal):
    """Elder's payoff after each card, by the search."""
    view = deal.view()
    at, _, led = position_of(view, declarations_heard(view))
    hands = [mask_of(deal.hand(seat)) for seat in (0, 1)]
    hands[at.leader] |= led
    at = at._replace(elder=hands[0], younger=hands[1])
    return card_values(stakes_at(deal.standing, piquet.blueprint()), new_search_memory(), at, led)


@pytest.mark.slow
def test_endings_equal_plain_minimax():
    for seed in range(48):
        deal = ending(seed, cards=5 if seed < 1 else 1 + seed % 4)
        assert from_the_table(deal) == minimax(deal)


@pytest.mark.slow
def test_endings_with_a_pique_at_stake_equal_plain_minimax():
    gains = []
    for seed in range(60):
        deal = pique_ending(seed, cards=5 if seed < 1 else 2 + seed % 3)
        assert from_the_table(deal) == minimax(deal)
        without = piquet.open_hand_value(deal.hand(0), deal.hand(1), len(deal.played) // 2)
        gains.append(from_the_table(deal) - payoff(deal) - without)
    assert min(gains.count(0), gains.count(30)) > 10


@pytest.mark.slow
def test_the_last_deal_equals_plain_minimax_on_the_settlement():
    rng, rubicons = random.Random(0), 0
    for seed in range(80):
        maker, cards = pique_ending if seed % 4 == 0 else ending, 5 if seed < 2 else 3 + seed % 2
        count = maker(seed, cards).count  # Totals that put the Rubicon or the win within reach.
        near = [max(0, rng.randrange(80, 100) - own) for own in (count.elder, count.younger)]
        deal = maker(seed, cards, standing=(*near, 1))
        if seed % 3 == 0:
            deal = deal.after(deal.view().actions[0])
        values = searched(deal)
        assert values == {card: minimax(deal.after(card)) for card in deal.view().actions}
        rubicons += max(values.values()) - min(values.values()) > 150
    assert rubicons > 5


def test_the_book_forgoes_a_pique_to_rubicon():
    book = next(d for d in reference("piquet-books.json")["deals"] if d["id"] == "cav-play-17")
    standing = (*book["partie_score_before"], 1)
    deal = piquet.Deal.of(book["elder_hand"], book["younger_hand"], standing=standing)
    while deal.phase != "play":
        deal = deal.after("all")
    while not deal.over:
        values = searched(deal)
        deal = deal.after((min if deal.seat else max)(values, key=values.get))
    assert payoff(deal) >= book["lines"][1]["published"]["settlement"]
    assert not deal.count.points(0, "bonus")


def test_the_best_line_makes_the_value():
    for seed in range(12):
        deal = pique_ending(seed, 12) if seed % 2 else ending(seed, 12)
        counted = None if deal.count.younger else deal.count.elder
        solved, before = piquet.open_hand(deal.hand(0), deal.hand(1), counted=counted), payoff(deal)
        assert solved.values.keys() == {*deal.hand(0)}
        for led, reply in solved.line:
            deal = deal.after(led).after(reply)
        assert deal.over
        assert payoff(deal) - before == solved.value


@settings(max_examples=100)
@given(st.permutations(PACK), st.integers(1, 12), st.permutations("SHDC"))
def test_renaming_suits_changes_no_value(pack, cards, suits):
    hands, won = (" ".join(pack[:cards]), " ".join(pack[-cards:])), (12 - cards) // 2
    twins = (renamed(hand, suits) for hand in hands)
    assert piquet.open_hand_value(*hands, won) == piquet.open_hand_value(*twins, won)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("AS KS", "AS 7H"), "AS is already in the leader's hand"),
        (("AS KS", "7H"), "2 and 1 cards"),
        (("", ""), "from 1 to 12"),
        (("AS", "7H", 12), "from 0 to 11"),
        (("AX", "7H"), "'AX' in the leader's hand is not a card"),
        ((5, "7H"), "must be text"),
    ],
)
def test_bad_positions(arguments, message):
    with pytest.raises(InputError, match=message):
        piquet.open_hand_value(*arguments)


@pytest.mark.parametrize("solve", [piquet.open_hand, piquet.open_hand_value, piquet.solve_ending])
def test_the_earlier_tricks_are_not_supposed(solve):
    with pytest.raises(InputError, match="who won the 9 earlier tricks"):
        solve("AS KS 7H", "QS AH 9D")


def test_nor_are_they_by_the_command_or_with_younger_on_lead(cli):
    refused = cli("piquet", "open", "--leader", "AS KS 7H", "--other", "QS AH 9D")
    assert refused.status == 2 and "--leader-tricks" in refused.err
    with pytest.raises(InputError, match="elder_tricks"):
        piquet.solve_ending("AS KS 7H", "QS AH 9D", leader="younger")


def test_tricks_that_the_position_tells_may_be_left_out():
    leader, other = "AKQJT987.AKQ..", "..AKQJT987.AKQ"
    # He has won the first trick, so the rest are a capot: eleven leads, the last trick and 40.
    assert piquet.open_hand_value(leader, other) == 52
    assert piquet.solve_ending(other, leader, leader="younger").value == pytest.approx(-52)
    pique = piquet.open_hand("AS KS", "8H 7H", counted=28)
    assert pique == piquet.open_hand("AS KS", "8H 7H", 10, counted=28)
    assert pique.value == 3 + 40 + 30
    assert "no pique is included" in piquet.open_hand("AS KS", "8H 7H", 10).description
