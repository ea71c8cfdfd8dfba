"""The kernels of Normand and Voleur, against the plain rules."""

import random

import pytest
from hypothesis import given, settings, strategies as st
from several_oracle import (
    FOSTER,
    best_play,
    cards_left,
    declared,
    ending,
    kernel_values,
    near_the_end,
    pique_ending,
    with_suits,
    worths,
)

from cardsolve.piquet import several
from cardsolve.piquet._play.rule_player import card_by_rule
from cardsolve.piquet._rules.forms import FORMS
from cardsolve.piquet._rules.pack import in_order


def check(deal):
    side = FORMS[deal.form].sides[deal.seat]
    expected = {card: best_play(deal.after(card), deal.seat)[side] for card in deal.actions()}
    assert kernel_values(deal) == expected, deal.to_json()


@pytest.mark.parametrize(("form", "endings", "most"), [("voleur", 90, 11), ("normand", 36, 9)])
def test_values_equal_plain_search_through_the_engine(form, endings, most):
    for seed in range(endings):
        check(ending(form, seed, most - seed % 6))


@pytest.mark.parametrize(("form", "endings", "most"), [("voleur", 20, 11), ("normand", 16, 9)])
def test_so_they_do_when_somebody_may_count_out(form, endings, most):
    for seed in range(endings):
        check(near_the_end(ending(form, 1000 + seed, most - seed % 4), seed))


@pytest.mark.parametrize(("form", "endings", "most"), [("voleur", 9, 11), ("normand", 8, 9)])
def test_so_they_do_with_a_pique_in_reach(form, endings, most):
    for seed in range(endings):
        check(pique_ending(form, seed, most - seed % 3))


def at_best(deal):
    """Voleur played out by the kernel's values, and the first of them for Elder's side."""
    values = []
    while not (deal := declared(deal, lambda deal: deal.phase == "play")).over:
        card, value = max(kernel_values(deal).items(), key=lambda pair: pair[1])
        values.append(-value if deal.seat % 2 else value)
        deal = deal.after(card)
    return deal, values


def test_the_search_finds_fosters_capot():
    deal, values = at_best(several.Deal.of("voleur", FOSTER))
    assert (deal.count.totals, deal.count.items[-1].reason) == ((70, 15), "capot")
    assert values[-1] == 55


@pytest.mark.parametrize("in_a_game", [False, True])
def test_a_whole_deal_keeps_its_value_along_the_best_line(in_a_game):
    for seed in range(25):
        rng = random.Random(seed)
        standing = [rng.randrange(50, 95), rng.randrange(50, 95)] if in_a_game else None
        start = several.Deal.shuffled("voleur", rng, standing=standing)
        deal, values = at_best(start)
        # Until a seat has spoken the kernel announces his carte blanche, which `declared` does not.
        has_blanche = any(not {*"KQJ"} & {card[0] for card in hand} for hand in start.dealt)
        assert {*values[4 * has_blanche :]} <= {worths(deal)[0]}


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(5, 32), st.permutations("SHDC"))
def test_renaming_suits_changes_no_value(seed, cards, suits):
    deal = declared(ending("voleur", seed, cards), lambda deal: deal.phase == "play")
    values = (sorted(kernel_values(each).values()) for each in (deal, with_suits(deal, suits)))
    assert next(values) == next(values)


def by_rules_of_thumb(deal):
    while not (deal := declared(deal, lambda deal: deal.phase == "play")).over:
        out = in_order(card for seat in {0, 1, 2} - {deal.seat} for card in deal.hand(seat))
        deal = deal.after(card_by_rule(FORMS["normand"], deal.hand(deal.seat), out, deal.played))
    return deal


@pytest.mark.parametrize("seed", range(4))
def test_every_discard_is_worth_what_the_engine_counts(seed):
    deal = several.Deal.shuffled("normand", random.Random(seed))
    deal = declared(deal, lambda deal: deal.phase == "exchange")
    values = kernel_values(deal, searched=0)
    assert len(values) == 56 and cards_left(deal) == 30
    assert values == {throw: worths(by_rules_of_thumb(deal.after(throw)))[2] for throw in values}
