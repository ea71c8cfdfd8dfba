"""The count in every form, against counts made from the books."""

import itertools

import pytest
from piquet_oracle import after, played_until, reference
from several_oracle import FOSTER, declared

from cardsolve import InputError, piquet
from cardsolve.piquet import several
from cardsolve.piquet._rules.counts import PARTS, for_the_cards
from cardsolve.piquet._rules.declarations import CLASSES

TOPS = "AS KS QS AH KH QH AD KD QD AC KC QC"
MIDDLES = "JS TS 9S JH TH 9H JD TD 9D JC TC 9C"


def parts(count, part):
    return [(item.seat, item.points) for item in count.items if item.part == part]


def test_a_misspelt_part_is_refused_and_not_counted_as_nothing():
    with pytest.raises(InputError, match="did you mean 'declarations'"):
        piquet.score_deal(TOPS, MIDDLES, []).points(0, "declaration")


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
            found = {part: [count.points(seat, part) for seat in (0, 1)] for part in PARTS}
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


def test_the_highest_hand_counts_170():
    count = piquet.score_deal(TOPS, MIDDLES, zip(TOPS.split(), MIDDLES.split(), strict=True))
    assert (count.elder, count.younger) == (170, 0)
    assert [item.reason for item in count.items if item.part != "play"][-4:] == [
        "quatorze of kings",
        "repique",
        "quatorze of queens",
        "capot",
    ]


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


def test_fosters_deal_counts_22_to_15_at_the_first_lead():
    count = piquet.voleur.score_deal(FOSTER, "AH")
    assert count.totals == (22, 15)
    assert parts(count, "declarations") == [
        *[(0, 4), (1, 4), (1, 4), (1, 4), (1, 3)],
        *[(0, 14), (0, 3)],
    ]
    assert not parts(count, "bonus")
    assert piquet.voleur.score_deal(FOSTER, "AH", blanche=[3]).totals == (22, 25)


def test_a_normand_repique_needs_20_before_either_opponent_counts():
    hands = ["AKQJT9.A.AK.7", "87.KQ98.Q97.A", ".JT7.JT8.KQJ9"]
    count = piquet.normand.score_deal(hands, "")
    assert count.totals == (6 + 16 + 3 + 70, 0, 0)

    # The same point and sequence, but Middle's carte blanche comes first.
    hands = ["AKQJT9.K.KQ.K", "87.AT98.AT9.A", ".QJ7.J87.QJT9"]
    assert parts(piquet.normand.score_deal(hands, ""), "bonus") == [(0, 70)]
    assert not parts(piquet.normand.score_deal(hands, "", blanche=["middle"]), "bonus")


def test_a_class_is_one_step_and_a_later_class_does_not_stop_the_repique():
    hands = ["AKQJT9.8.87.7", "87.AKQ.AKQ.KQ", ".JT97.JT9.JT9"]
    count = piquet.normand.score_deal(hands, "")
    assert count.totals == (6 + 16 + 70, 6, 0)


def test_elder_makes_a_pique_with_his_twentieth_point():
    hands = "AKQ.QJ9.QT8.Q", "JT.A8.A97.AKJ", "87.KT7.KJ.T97"  # The best points tie.
    assert piquet.normand.score_deal(hands, "AS JS 8S KS TS 7S").totals == (3 + 14 + 2, 0, 0)
    assert piquet.normand.score_deal(hands, "AS JS 8S KS TS 7S QS").totals == (60, 0, 0)
    late = piquet.normand.score_deal(hands, "9H AH 7H JS 8S AS KS TS 7S QS")
    assert late.totals == (3 + 14 + 4, 2, 0)


def test_partners_share_a_pique_and_count_nothing_for_overtaking_each_other():
    hands = "KQ9.KQ.K.KQ", "T7.J9.A98.A", "AJ8.A.JT.T9", ".T87.Q7.J87"
    assert piquet.voleur.score_deal(hands, "KS TS AS TH").totals == (14 + 3 + 1, 0)
    assert piquet.voleur.score_deal(hands, "KS TS AS TH JS 8H QS 7S 9S").totals == (60, 0)


@pytest.mark.parametrize(
    ("tricks", "points"),
    [
        ((5, 3, 2), (10, 0, 0)),
        ((4, 2, 4), (5, 0, 5)),
        ((9, 1, 0), (20, 20, 0)),
        ((0, 10, 0), (0, 40, 0)),
        ((4, 4), (0, 0)),
        ((3, 5), (0, 10)),
        ((7, 1), (10, 0)),
        ((8, 0), (40, 0)),
        ((6, 6), (0, 0)),
        ((0, 12), (0, 40)),
        ((3, 0, 2, 2), (13, 0, 13, 13)),
    ],
)
def test_the_cards(tricks, points):
    assert for_the_cards(tricks) == points


def test_partners_who_tie_count_the_point_once_and_both_their_sequences():
    hands = "AKQ.97.97.7", "J9.J8.AJ.KT", "T8.AKQ.T8.8", "7.T.KQ.AQJ9"
    deal = declared(several.Deal.of("voleur", hands), lambda deal: deal.seat == 3)
    for action in "pass", "nothing", "nothing", "nothing", "7S":
        deal = deal.after(action)
    assert [item.reason.split()[0] for item in deal.count.items[:3]] == ["point", *["tierce"] * 2]
    assert parts(deal.count, "declarations")[:3] == [(0, 3)] * 3


def test_voleurs_point_needs_30_pips():
    hands = "A7.K8.Q9.JT", "K8.Q9.JT.A7", "Q9.JT.A7.K8", "JT.A7.K8.Q9"
    assert piquet.voleur.score_deal(hands, "").totals == (0, 0)


def test_opponents_who_tie_for_best_leave_the_class_to_nobody():
    hands = "AKQ.97.97.7", "T8.AKQ.T8.8", "J9.J8.AJ.A9", "7.T.KQ.KQJT"
    deal = several.Deal.of("voleur", hands)
    deal = declared(deal, lambda deal: deal.seat == 3)
    for action in "pass", "nothing", "nothing", "nothing", "7S":
        deal = deal.after(action)
    assert [item.reason for item in deal.count.items] == ["trio of jacks", "leads AS"]
    assert [len(pick) for pick in deal.view().shown[1]] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: piquet.voleur.score_deal(FOSTER, "AS JD"), "trick 1: JD is a revoke"),
        (lambda: piquet.voleur.score_deal(FOSTER, "KS"), "KS is not in Elder's hand"),
        (lambda: piquet.voleur.score_deal(FOSTER, "", blanche=[1]), "Second holds KS"),
        (lambda: piquet.score_deal(TOPS, MIDDLES, ["AS JS", "KS JH"]), "trick 2: JH is a revoke"),
        (lambda: piquet.score_deal(TOPS, MIDDLES, ["AS JS", "KS"]), "trick 2: a trick is two"),
        (
            lambda: piquet.score_deal(
                TOPS, MIDDLES, [*zip(TOPS.split(), MIDDLES.split(), strict=True), "8S 7S"]
            ),
            "trick 13: the deal is over",
        ),
    ],
)
def test_a_deal_that_cannot_be_counted_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
