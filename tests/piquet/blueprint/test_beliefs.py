import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from piquet_oracle import ending, minimax, pique_ending, played_until, random_deal, renamed

from cardsolve import InputError, piquet
from cardsolve._cfr.jit import kernel
from cardsolve.piquet._blueprint.abstraction import Habits, never_sinking
from cardsolve.piquet._blueprint.beliefs import habits_at, opposing_range
from cardsolve.piquet._blueprint.likelihood import STRAY_SINKING
from cardsolve.piquet._masks import count_declarations, declaration_of, declarations_in
from cardsolve.piquet._rules import contest
from cardsolve.piquet._rules.counts import count
from cardsolve.piquet._rules.declarations import CLASSES, everything, legal_picks
from cardsolve.piquet._rules.forms import TWO_HAND
from cardsolve.piquet._rules.pack import PACK, cards_in, in_order, mask_of, without
from cardsolve.piquet._rules.tricks import playable
from cardsolve.piquet._rules.two_hand import call_of

seeds = st.integers(0, 10**6)


@kernel
def scored(blanche, elder, younger):
    return declarations_in(elder), count_declarations(
        blanche, declarations_in(elder), declarations_in(younger)
    )


@settings(max_examples=200)
@given(seeds, st.sampled_from([(0, 0), (0, 0), (1, 0), (0, 1)]))
def test_the_fast_scorer_equals_the_plain_one(seed, blanche):
    rng = random.Random(seed)  # Lean the pack by rank or by suit, so that big hands are common.
    by_rank, by_suit = rng.uniform(0, 0.4), rng.uniform(0, 0.6)
    pack = sorted(range(32), key=lambda at: at % 8 * by_rank + at // 8 * by_suit + rng.random())
    hands = [[PACK[at] for at in part] for part in (pack[:12], rng.sample(pack[12:], 12))]
    rng.shuffle(hands)
    picks = [everything(kind, hand) for kind in CLASSES for hand in hands]
    plain = piquet.Count(count(TWO_HAND, blanche, (picks[:2], picks[2:4], picks[4:]), ()).items)
    declarations, fast = scored((10 * blanche[0], 10 * blanche[1]), *map(mask_of, hands))
    assert fast == (plain.elder, plain.younger)
    assert [c[:2] for c in declarations] == [
        declaration_of(k, p)[:2] for k, p in enumerate(picks[::2])
    ]


def after_exchange(deal, seat):
    return replace(deal, played=()).hand(seat)


def could_be(view, hand):
    """Whether the rules let the opponent have held `hand`, by trying all his picks and cards."""
    other = 1 - view.seat
    for at, call in enumerate(view.calls):
        kind, own = CLASSES[at], view.picks[at : at + 1]
        pairs = [(pick, *own) if view.seat else (*own, pick) for pick in legal_picks(kind, hand)]
        pairs = [pair for pair in pairs if call_of(kind, *pair) == call]
        if view.shown[other]:
            shown = view.shown[other][at]
            pairs = [pair for pair in pairs if contest.shown(TWO_HAND, kind, pair)[other] == shown]
        if not pairs:
            return False
    for at, card in enumerate(view.played):
        before = view.played[:at]
        legal = playable(TWO_HAND, without(hand, before), before)
        if card not in view.dealt + view.drawn and card not in legal:
            return False
    return True


@pytest.mark.slow
def test_beliefs_hold_exactly_the_hands_that_the_rules_allow():
    checked = 0
    for seed in range(44):
        view = random_deal(seed, 5 + seed % 22).view()
        shown = itertools.chain(*itertools.chain(*view.shown[1 - view.seat]))
        known = without({*view.seen[: view.took[1]], *shown, *view.played}, view.dealt, view.drawn)
        free = without(PACK, view.dealt, view.drawn, view.seen, view.turned_up, known)
        hands = list(itertools.combinations(free, 12 - len(known)))
        if len(hands) <= 800:
            allowed = {mask_of(known + h) for h in hands if could_be(view, in_order(known + h))}
            assert {*opposing_range(view, piquet.blueprint()._habits).masks} == allowed
            checked += 1
    assert checked > 17


@given(seeds, st.integers(5, 33))
def test_no_sinking_or_discard_hides_the_true_hand(seed, steps):
    deal = random_deal(seed, steps)
    hands = opposing_range(deal.view(), piquet.blueprint()._habits)
    assert mask_of(after_exchange(deal, 1 - deal.seat)) in hands.masks
    assert hands.chances.sum() == pytest.approx(1)


def test_a_hand_that_implies_sinking_has_the_stated_weight():
    deal = played_until(piquet.Deal.shuffled(random.Random(4)), lambda deal: deal.phase == "point")
    view = deal.after(deal.view().actions[0].split()[:4]).view()
    hands = opposing_range(
        view, Habits(0 * piquet.blueprint()._habits.keeping, *[never_sinking()] * 2)
    )
    longer = np.array([len(everything("point", cards_in(mask))[0]) > 4 for mask in hands.masks])
    assert hands.chances[longer] == pytest.approx(STRAY_SINKING * hands.chances[~longer].max())


def test_declaring_all_is_believed_even_where_the_table_always_sinks():
    deal = ending(0, 12)
    always = piquet.blueprint()._habits._replace(expected=never_sinking()[..., ::-1].copy())
    assert mask_of(deal.hand(1)) in opposing_range(deal.view(), always).masks


def test_carte_blanche_limits_the_court_cards():
    blanche = "AS TS 9S 8S 7S AH TH 9H 8H AD TD AC".split()  # noqa: SIM905
    rest = without(PACK, blanche)
    deal = piquet.Deal.of(rest[:12], blanche, rest[12:]).after("pass").after("announce")
    deal = played_until(deal, lambda deal: deal.phase == "point")
    hands = opposing_range(deal.view(), piquet.blueprint()._habits)
    assert mask_of(deal.hand(1)) in hands.masks
    assert max(sum(card[0] in "KQJ" for card in cards_in(mask)) for mask in hands.masks) <= 3


def test_the_blueprint_sharpens_beliefs():
    habits, gains = piquet.blueprint()._habits, []
    flat = habits._replace(keeping=0 * habits.keeping)
    for seed in range(40):
        deal = piquet.Deal.shuffled(random.Random(seed))
        deal = played_until(deal, lambda deal: deal.phase == "point", piquet.Bot(None, 0, 0.05))
        deal = deal.after("all") if seed % 2 else deal
        true = mask_of(deal.hand(1 - deal.seat))
        both = (opposing_range(deal.view(), each) for each in (habits, flat))
        informed, blind = (hands.chances[hands.masks == true][0] for hands in both)
        gains.append(np.log(informed / blind))
    assert np.mean(gains) > 0.5


def with_opponent(deal, hand):
    """The same declarations and play, as if the opponent had held `hand` after the exchange."""
    hands = [after_exchange(deal, deal.seat), hand]
    dealt = tuple(hands[::-1] if deal.seat else hands)
    return replace(deal, dealt=dealt, talon=(), discards=((), ()))


@pytest.mark.parametrize("standing", [None, (75, 80, 1)])
def test_averaged_values_are_plain_minimax_averaged_over_the_beliefs(standing):
    for seed in range(12):
        deal = ending(seed, 3, standing) if seed % 3 else pique_ending(seed, 2, standing)
        if seed % 2:
            deal = deal.after(deal.view().actions[0])
        hands = opposing_range(deal.view(), habits_at(deal.standing, piquet.blueprint()))
        worlds = [with_opponent(deal, cards_in(mask)) for mask in hands.masks]
        for option in piquet.advise(deal.view(), method="averaging").options:
            values = [minimax(world.after(option.action)) * (1 - 2 * deal.seat) for world in worlds]
            assert option.value == pytest.approx(hands.chances @ values)
            assert (option.worst, option.most, option.stderr) == (min(values), max(values), 0)


def with_unseen_cards_shuffled(deal, seed):
    view = deal.view()
    declared_cards = itertools.chain(*itertools.chain(*deal.picks))
    fixed = {*view.dealt, *view.drawn, *view.seen, *view.turned_up, *deal.played, *declared_cards}
    # Swap unseen cards within suits, so that no revoke is made.
    voids = {
        led[1]
        for led, reply in zip(deal.played[::2], deal.played[1::2], strict=False)
        if led[1] != reply[1]
    }
    hidden = [card for card in without(PACK, fixed) if card[1] not in voids]
    swap = dict(zip(hidden, random.Random(seed).sample(hidden, len(hidden)), strict=True))

    def moved(cards):
        return tuple(swap.get(card, card) for card in cards)

    dealt = tuple(in_order(moved(hand)) for hand in deal.dealt)
    return replace(
        deal, dealt=dealt, talon=moved(deal.talon), discards=tuple(map(moved, deal.discards))
    )


@pytest.mark.slow
def test_deals_that_look_alike_give_the_same_view_and_advice(tmp_path):
    """Advice is asked of each whole record, hidden cards and all, so a leak would show."""

    def advice_on(whole):
        piquet.write_deals(tmp_path / "deal.txt", [whole])
        return piquet.advise(tmp_path / "deal.txt", effort=0.005)

    compared = 0
    for seed in range(28):
        deal = random_deal(seed, 2 + seed)
        twin, other = with_unseen_cards_shuffled(deal, seed), 1 - deal.seat
        assert twin.view() == deal.view()
        if twin.hand(other) != deal.hand(other) and twin.blanche == (False, False):
            assert advice_on(twin) == advice_on(deal)
            compared += 1
    assert compared > 14


def test_the_number_of_threads_changes_no_advice():
    for steps in 2, 6, 12, 20:
        view = random_deal(steps, steps, standing=(80, 90, 1)).view()
        first, second = (piquet.advise(view, effort=0.15, threads=count) for count in (1, 3))
        assert first == second


@settings(max_examples=25)
@given(seeds, st.permutations("SHDC"))
def test_renaming_suits_changes_no_averaged_value(seed, suits):
    deal = ending(seed, 2 + seed % 8)

    def twin(cards):
        return tuple(renamed(" ".join(cards), suits).upper().split())

    other = replace(
        deal,
        dealt=tuple(in_order(twin(hand)) for hand in deal.dealt),
        talon=twin(deal.talon),
        discards=tuple(map(twin, deal.discards)),
        picks=tuple(tuple(map(twin, pick)) for pick in deal.picks),
        played=twin(deal.played),
    )
    first, second = (
        piquet.advise(each.view(), method="averaging").values for each in (deal, other)
    )
    assert second == pytest.approx({twin([card])[0]: value for card, value in first.items()})


def test_advice_refuses_the_full_state_and_the_wrong_turn():
    deal = ending(0, 5)
    with pytest.raises(InputError, match=r"such as deal.view\(\), not a Deal"):
        piquet.advise(deal)
    with pytest.raises(InputError, match="turn in the play"):
        piquet.Bot()(deal.view(1 - deal.seat))
    with pytest.raises(InputError, match="the deal is over"):
        piquet.advise(random_deal(0).view())
