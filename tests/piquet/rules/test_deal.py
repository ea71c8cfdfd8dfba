import itertools
import math
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from piquet_oracle import played_until, random_deal, reference, renamed

from cardsolve import InputError, piquet
from cardsolve.piquet._rules.cards import PACK, read_cards
from cardsolve.piquet._rules.declarations import CLASSES, everything, legal_picks, pick_text

seeds = st.integers(0, 10**6)
TOPS = "AS KS QS AH KH QH AD KD QD AC KC QC"
MIDDLES = "JS TS 9S JH TH 9H JD TD 9D JC TC 9C"
LOWS = "8S 7S 8H 7H 8D 7D 8C 7C"
BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD AC"


def after(deal, *actions):
    for action in actions:
        deal = deal.after(action)
    return deal


def rest_of(*hands):
    return [card for card in PACK if card not in " ".join(hands).split()]


def test_every_line_in_the_books_gets_its_published_score():
    lines = 0
    for book in reference("piquet-books.json")["deals"]:
        for line in book["lines"]:
            deal = piquet.Deal.of(book["elder_hand"], book["younger_hand"])
            if "elder_dealt" in book:
                talon = book["elder_draw"] + book["younger_draw"]
                deal = piquet.Deal.of(book["elder_dealt"], book["younger_dealt"], talon)
                deal = after(deal, "pass", "pass", book["elder_discard"], book["younger_discard"])
            for kind, seat in itertools.product(CLASSES, ("elder", "younger")):
                deal = deal.after(
                    line["called_instead_of_full_hand"].get(seat, {}).get(kind, "all")
                )
            count = after(deal, *itertools.chain(*line["tricks"])).count
            found = {
                part: [count.points(seat, part) for seat in (0, 1)] for part in line["computed"]
            }
            found["total"] = [count.elder, count.younger]
            for part, figures in [*line["published"].items(), *line["computed"].items()]:
                if part == "settlement":
                    elder, younger = book["partie_score_before"]
                    assert piquet.settle(elder + count.elder, younger + count.younger) == figures
                elif part != "tricks":
                    assert all(a in (None, b) for a, b in zip(figures, found[part], strict=True))
            if not line["called_instead_of_full_hand"]:
                assert (
                    piquet.score_deal(book["elder_hand"], book["younger_hand"], line["tricks"])
                    == count
                )
            lines += 1
    assert lines == 8


def test_draws_match_the_exact_odds():
    rows, rng, deals = reference("piquet-books.json")["draw_odds"]["rows"], random.Random(1), 8000
    hits = [0] * len(rows)
    for _ in range(deals):
        deal = after(piquet.Deal.shuffled(rng), "pass", "pass")
        deal = after(deal, deal.dealt[0][:5], deal.dealt[1][:3])
        views = {seat: deal.view(seat) for seat in ("elder", "younger")}
        unseen = {seat: [c for c in PACK if c not in view.dealt] for seat, view in views.items()}
        for at, row in enumerate(rows):
            named = unseen[row["seat"]][: row["of_named"]]
            hits[at] += len({*named} & {*views[row["seat"]].drawn}) >= row["at_least"]
    for row, count in zip(rows, hits, strict=True):
        chance = row["exact_probability"]
        assert abs(count - deals * chance) <= 1 + 3.5 * math.sqrt(deals * chance * (1 - chance))


def test_the_highest_hand_counts_170():
    count = piquet.score_deal(TOPS, MIDDLES, zip(TOPS.split(), MIDDLES.split(), strict=True))
    assert (count.elder, count.younger) == (170, 0)
    assert [item.reason for item in count.items if item.part != "play"][-4:] == [
        "quatorze of kings",
        "repique",
        "quatorze of queens",
        "capot",
    ]


@given(seeds, st.integers(0, 36))
def test_cards_are_conserved(seed, steps):
    deal = random_deal(seed, steps)
    left = deal.talon[sum(map(len, deal.discards)) :]
    cards = [*deal.hand(0), *deal.hand(1), *itertools.chain(*deal.discards), *left, *deal.played]
    assert sorted(cards) == sorted(PACK)
    assert len(deal.hand(0)) + len(deal.hand(1)) + len(deal.played) == 24


@given(seeds, st.permutations("SHDC"))
def test_renaming_suits_changes_no_count(seed, suits):
    deal = random_deal(seed)
    actions = ["announce" if said else "pass" for said in deal.blanche]
    actions += [" ".join(cards) for cards in deal.discards]
    actions += [] if deal.turned_up is None else ["turn up" if deal.turned_up else "leave"]
    actions += [*map(pick_text, deal.picks), *deal.played]
    twin = piquet.Deal.of(*(renamed(" ".join(cards), suits) for cards in (*deal.dealt, deal.talon)))
    twin = after(twin, *(renamed(action, suits) for action in actions))
    assert (twin.count.elder, twin.count.younger) == (deal.count.elder, deal.count.younger)


@given(seeds)
def test_every_listed_action_is_legal_and_listed_once(seed):
    deal = random_deal(seed, seed % 14)
    actions = deal.view().actions
    assert len({*actions}) == len(actions)
    sample = actions[:: 1 + len(actions) // 20]
    assert len({deal.after(action) for action in sample}) == len(sample)
    assert not deal.view(1 - deal.seat).actions


def test_who_sees_the_talon():
    deal = after(piquet.Deal.of(TOPS, MIDDLES, LOWS), "pass", "pass")
    assert len(deal.view().actions) == 1585
    deal = after(deal, "QS QH", "9S")
    elder, younger = deal.view("elder"), deal.view("younger")
    assert (elder.drawn, elder.seen) == (("8S", "7S"), ("8H", "7H", "8D"))
    assert (younger.drawn, younger.seen, younger.took) == (("8H",), (), (2, 1))
    assert deal.after("leave").view(0).turned_up == ()
    turned = deal.after("turn up")
    assert turned.view(0).turned_up == turned.view(1).turned_up == ("7H", "8D", "7D", "8C", "7C")


def test_younger_may_pass_unless_he_must_discard():
    assert (
        after(piquet.Deal.of(TOPS, MIDDLES, LOWS), "pass", "pass", "QS", "nothing").phase == "talon"
    )
    deal = piquet.Deal.of(TOPS, MIDDLES, LOWS, rules=piquet.Rules(younger_must_discard=True))
    with pytest.raises(InputError, match="Younger discards 0 cards, and must discard from 1 to 7"):
        after(deal, "pass", "pass", "QS", "nothing")


def test_carte_blanche_counts_first_and_tells_only_that():
    rest = rest_of(BLANCHE)
    deal = piquet.Deal.of(rest[:12], BLANCHE, rest[12:])
    assert deal.view().actions == ("pass",)
    quiet, said = after(deal, "pass", "pass"), after(deal, "pass", "announce")
    assert (quiet.count.younger, said.count.younger) == (0, 10)
    assert replace(said.view(0), blanche=(False, False)) == quiet.view(0)
    with pytest.raises(InputError, match="Elder holds KS, and carte blanche has no king"):
        deal.after("announce")


def test_what_is_heard_and_shown():
    elder, younger = "AS KS QS JS 9S AH KH QH 7D 8D 7C 8C", "AD KD QD JD TD AC KC QC TS TH 9H 7H"
    deal = piquet.Deal.of(elder, younger).after("all")
    assert deal.view(1).calls == (piquet.Call(5, None, None),)
    assert deal.after("AD KD QD").view(0).calls == (piquet.Call(5, None, "good"),)
    assert deal.after("all").view(1).calls == (piquet.Call(5, 50, "not good"),)
    deal = after(deal, "all", "all", "AD KD QD JD + AC KC QC", "nothing", "all")
    assert [call.answer for call in deal.view(0).calls] == ["not good", "equal", ""]
    assert deal.view(0).shown == (((), (("AS", "KS", "QS", "JS"),), ()), ())
    shown = deal.after("AS").view(0).shown[1]
    assert list(map(pick_text, shown)) == ["AD KD QD JD TD", "AD KD QD JD", "TS TH TD"]
    assert (deal.count.elder, deal.count.younger) == (0, 8)


def test_any_legal_sinking_is_a_pick():
    hand = read_cards("AS KS QS JS TS 9S AH AD AC KH KD 7C", "hand")
    runs = list(map(pick_text, legal_picks("sequence", hand)))
    assert len(runs) == 1 + (4 + 3 + 2 + 1) + 1
    assert {"AS KS QS + JS TS 9S", "nothing", "KS QS JS TS"} < {*runs}
    assert len(legal_picks("set", hand)) == (1 + 1 + 4) * 2
    assert len(legal_picks("point", hand)) == 1 + 63 + 3 * 3
    assert legal_picks("set", hand)[0] == everything("set", hand)


@pytest.mark.parametrize(
    ("picks", "bonuses"),
    [
        (["all", "nothing", "all", "nothing", "all", "nothing"], [(0, "repique")]),
        (["nothing", "all", "all", "nothing", "all", "nothing"], []),
        (["nothing", "nothing", "nothing", "all", "nothing", "all"], [(1, "repique")]),
        (["all", "nothing", "AS KS QS JS TS", "nothing", "nothing", "nothing"], [(0, "pique")]),
        # 17 and twelve leads and the last trick make 30. With 16, the capot does not help.
        (["AS KS", "nothing", "AS KS QS JS TS", "nothing", "nothing", "nothing"], [(0, "pique")]),
        (["AS", "nothing", "AS KS QS JS TS", "nothing", "nothing", "nothing"], []),
        # A tie blocks nothing.
        (
            ["AS KS QS JS TS", "AD KD QD JD TD", "all", "nothing", "all", "nothing"],
            [(0, "repique")],
        ),
    ],
)
def test_pique_and_repique(picks, bonuses):
    elder, younger = "AS KS QS JS TS 9S 8S AH KH QH JH TH", "AD KD QD JD TD 9D AC KC QC JC TC 9C"
    deal = played_until(after(piquet.Deal.of(elder, younger), *picks), lambda deal: False)
    assert [(i.seat, i.reason) for i in deal.count.items if i.part == "bonus"] == bonuses


def test_a_later_class_does_not_stop_a_repique():
    elder, younger = "AS KS QS JS TS 9S AH KH QH JH 8H 7H", "TH TD TC 9H 8S 7S 9D 8D 9C 8C 7C 7D"
    count = after(piquet.Deal.of(elder, younger), *["all"] * 6).count
    assert (count.elder, count.younger) == (6 + 16 + 4, 3)
    elder, younger = "AS KS QS JS TS 9S KH QH JH TH 9H 7D", "AH AD AC 8S 7S 8H 7H 9D 8D 9C 8C 7C"
    count = after(piquet.Deal.of(elder, younger), *["all"] * 6).count
    assert (count.elder, count.younger) == (6 + 16 + 15 + 60, 3)


@pytest.mark.parametrize(
    ("totals", "payment"),
    [((130, 100), 130), ((100, 130), -130), ((102, 89), 291), ((60, 99), -259), ((7, 7), 0)],
)
def test_settlement(totals, payment):
    assert piquet.settle(*totals) == payment


def test_a_partie_alternates_and_a_level_one_goes_on():
    partie, rng, totals = piquet.Partie(), random.Random(3), [0, 0]
    for number in range(6):
        deal = played_until(partie.deal(rng), lambda deal: False)
        assert deal.standing == (totals[number % 2], totals[1 - number % 2], 6 - number)
        totals[number % 2] += deal.count.elder
        totals[1 - number % 2] += deal.count.younger
        partie = partie.after(deal)
    assert partie.over
    assert partie.payment == piquet.settle(*totals)
    level = [piquet.Partie(totals=(120, 120), deals=deals).deals_left for deals in (5, 6, 7, 8)]
    assert level == [1, 2, 1, 0]
    assert piquet.Partie(totals=(120, 120), deals=8).payment == 0
    assert piquet.Partie(totals=(150, 120), deals=7).deals_left == 1


@pytest.mark.parametrize(
    "text",
    ["as 10d 7c", "AS,TD,7C", "A♠ 10♦ 7♣", "A♠️T♦️7♣️", "AsTd7c", ["AS", "10D", "7c"], "A S T D 7 C"],
)
def test_cards_as_people_type_them(text):
    assert read_cards(text, "hand") == ("AS", "TD", "7C")
