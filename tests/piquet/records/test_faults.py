"""Records in the plain notation: what they count, and how a fault in one is named."""

import re
from pathlib import Path

import pytest

from cardsolve import InputError, piquet
from cardsolve.piquet import several

SEAT = """\
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
elder discards: 9H 7H 8D 7C
elder draws: TS AH AD 9C
elder sees: KD
younger takes: 3
younger point: good
younger sequence: JC TC 9C
"""
WHOLE = """\
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
younger: JS 9S QH JH TH 8H QD TD 9D AC KC JC
talon: TS AH AD 9C KD 7D TC 8C
elder discards: 9H 7H 8D 7C JD
younger discards: 8H 9S 9D
elder point: AS KS QS TS
play: AS JS, KS 7D
"""
EXAMPLES = Path(__file__).parents[3] / "examples"
NORMAND, VOLEUR, VOLEUR_SEAT = (
    (EXAMPLES / f"{name}.txt").read_text("utf-8")
    for name in ("normand-seat", "voleur-deal", "voleur-seat")
)


def test_a_partie_of_counts_goes_on_when_level(record, cli):
    text = "deal 6\nscore: 70-82\ncount: 32-20\n"
    assert "A 102, B 102. Deals left: 2." in cli("piquet", "score", record(text)).out
    text += "deal 7\ncount: 30-10\ndeal 8\ncount: 9-20\n"
    assert "A 152, B 121. Winner: A, by 131." in cli("piquet", "score", record(text)).out
    out = cli("piquet", "score", record("deal 6\nscore: 70-82\ncount: 32-7")).out
    assert "Winner: B, by 291 with a Rubicon." in out


def test_the_count_is_said_line_by_line(record, cli):
    lines = [
        " ".join(line.split()) for line in cli("piquet", "score", record(WHOLE)).out.splitlines()
    ]
    assert lines == [
        "Younger point of 5 in clubs +5 makes 5",
        "Elder tierce major in spades +3 makes 3",
        "Elder trio of aces +3 makes 6",
        "Elder trio of kings +3 makes 9",
        "Elder leads AS +1 makes 10",
        "Elder leads KS +1 makes 11",
        "Elder 11, Younger 5 so far.",
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (WHOLE, "QC 7C", "QC AS", "line 1: AS is twice in the hand of Elder, and the pack has one"),
        (WHOLE, "KC JC", "KC QC", "line 2: QC is already in Elder's hand, and the pack has one"),
        (WHOLE, "TC 8C", "TC AC", "line 3: AC is already in Younger's hand"),
        (WHOLE, " QC 7C", " QC", "line 1: the hand of Elder has 11 cards, and a hand has 12"),
        (WHOLE, "7C JD", "7C JD QC", "line 4: Elder discards 6 cards.* 1 to 5; QC is one too many"),
        (WHOLE, "9S 9D", "9S 9D JH", "line 5: Younger discards 4 cards.* 0 to 3; JH is one too"),
        (WHOLE, "9S 9D", "9S AS", "line 5: AS is not in Younger's hand"),
        (SEAT, "takes: 3", "discards: JS 9S AS", "line 5: AS is already in Elder's hand"),
        (SEAT, "takes: 3", "discards: JS 9S AH", "line 5: AH is already in the talon"),
        (WHOLE, "QS TS\n", "QS JS\n", "line 6: JS is not held, and nobody may claim what he"),
        (WHOLE, "QS TS\n", "QS AH\n", "line 6: AH is no part of a point: a point is cards of one"),
        (WHOLE, "point: AS KS QS", "sequence: AS KS", "line 6: AS KS is no part of a sequence"),
        (WHOLE, "AS JS,", "AS TH,", "line 7: TH is a revoke: Younger holds JS, and must follow"),
        (WHOLE, "KS 7D", "KS 7D\nplay: AS", "line 8: AS has been played already"),
        (WHOLE, "KS 7D", "QH", "line 7: QH is not in Elder's hand, and it is his turn; is a trick"),
        (WHOLE, "talon:", "talons:", "line 3: .* \\(did you mean 'talon'\\?\\)"),
        (WHOLE, "talon: TS AH AD 9C KD 7D TC 8C", "", "line 4: give the 5 cards of 'elder draws:'"),
        (WHOLE, "play:", "version: 2\nplay:", "line 7: this cardsolve reads records of version 1"),
        (WHOLE, "play:", "score: 5-6\nplay:", "each deal starts with its number"),
        (WHOLE, "elder: ", "deal 3\nelder: ", "line 1: give the totals before deal 3"),
        (SEAT, "JC TC 9C", "JC TC 9C", "line 7: 9C is not held"),
        (SEAT, "takes: 3", "takes: 5", "line 5: Younger discards 5 cards, and must discard from 0"),
        (SEAT, "elder sees: KD\n", "", "give the 1 cards of 'elder sees:'"),
        (SEAT, "point: good", "point: not good", "line 6: no point among the unseen cards"),
        (SEAT, "JC TC 9C", "not good", "line 7: no sequence among the unseen cards"),
        (SEAT, "sequence: JC TC 9C", "set: good", "line 7: 'younger sequence:' is missing"),
        (
            SEAT,
            "JC TC 9C",
            "good\nyounger set: good\nplay: AD 8C",
            "line 9: 8C is a revoke: Younger holds KD",
        ),
        (
            SEAT,
            "JC TC 9C",
            "good\nyounger set: good\nplay: AS 8C\nplay: KS JS",
            "line 10: 8C is a revoke: Younger holds JS",
        ),
        (NORMAND, "KQ.AK", "KQ.A", "line 3: the hand of Middle has 9 cards, and a hand has 10"),
        (NORMAND, "KQ.AK", "KQ.A, dealer takes 2", "line 3: .* in the hand of Middle is not a"),
        (NORMAND, "takes: 2", "takes: 3", "line 4: Dealer discards 3 cards.* from 0 to 2"),
        (NORMAND, "dealer takes", "elder takes", "line 4: only Dealer may exchange"),
        (NORMAND, "dealer takes: 2", "turned up: no", "line 4: no card of the talon is turned"),
        (NORMAND, "dealer takes: 2", "", "line 5: Dealer's exchange is missing"),
        (NORMAND, "dealer point: good", "Good", "line 6: say which seat says 'Good'"),
        (NORMAND, "dealer point: good", "He says good", "line 6: 'He' may be any of the others"),
        (NORMAND, "dealer point:", "My partner says", "line 6: each plays for himself"),
        (NORMAND, "dealer point:", "third point:", "line 6: the seat is elder, middle or dealer"),
        (NORMAND, "point: AS KS QS JS 9S", "point: 4", "line 5: Elder's point scores or ties"),
        (NORMAND, "7S 7H,", "7S AH,", "line 11: .* AH cannot be in Dealer's hand.* Elder's"),
        (VOLEUR, "dealer carte blanche: no", "talon: AS", "line 7: Piquet Voleur has no talon"),
        (VOLEUR, "dealer carte blanche: no", "second carte blanche: yes", "Second holds KS"),
        (VOLEUR, "dealer carte blanche: no", "elder point: AS", "line 7: .* needs 30 pips"),
        (VOLEUR, "KC 7C,", "KC, 2. 7C,", "line 8: trick 1 has only three cards, AC 8D KC"),
        (VOLEUR_SEAT, "Second says good\n", "They say good\n", "line 7: 'They' is two players"),
        (VOLEUR_SEAT, "1. ♣A ♦8", "", "line 5: this is said after Elder's card to the first"),
    ],
)
def test_a_fault_is_named_with_its_line(record, cli, text, old, new, message):
    assert old in text
    path = record(text.replace(old, new))
    form = re.findall("game: (.*)", text)
    with pytest.raises(InputError, match=message):
        (several if form else piquet).read_view(path)
    outcome = cli("piquet", *form, "score", path)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_calls_may_be_spoken_and_what_scores_must_be_shown(record):
    text = (
        "younger: JS 9S QH JH TH 8H QD TD 9D AC KC JC\nelder takes: 5\n"
        "younger discards: 8H 9S 9D\nyounger draws: 7D TC 8C\n"
        "elder point: point of 6\nelder sequence: Tierce major\n"
    )
    view = piquet.read_view(record(text))
    assert (view.phase, view.calls[1]) == ("sequence", piquet.Call(3, 7, None))
    with pytest.raises(InputError, match="line 5: the lengths tie, so Elder gives his pips too"):
        piquet.read_view(record(text.replace("of 6", "of 5")))
    text += "elder set: nothing\nplay: AS"
    # Younger has seen all but six spades, so those are the point. Five of them could be any.
    assert piquet.read_view(record(text)).shown[0][0] == (("AS", "KS", "QS", "TS", "8S", "7S"),)
    with pytest.raises(InputError, match="line 5: Elder's point scores or ties, so it is shown"):
        piquet.read_view(record(text.replace("of 6", "of 5\nyounger point: nothing")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_reads_the_same_however_it_was_saved(record, encoding):
    plain = piquet.read_view(record(WHOLE))
    text = "Tuesday at the café\n\n" + WHOLE.replace("elder point", "Elder's Point").replace(
        ",", ";"
    )
    assert piquet.read_view(record(text.replace("\n", "\r\n\r\n"), encoding=encoding)) == plain


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["carte blanche: elder, younger"], "line 2: the pack has too few plain cards"),
        (
            ["carte blanche: younger", "elder discards: AS", "elder draws: AC", "elder sees: ?"],
            "KH is one card too many from outside Younger's carte blanche, as he took 0",
        ),
    ],
)
def test_a_carte_blanche_that_no_deal_has_is_refused(record, lines, message):
    answers = [f"younger {kind}: good" for kind in ("point", "sequence", "set")]
    rest = "younger takes: 0", *answers, "play: AH KH"
    with pytest.raises(InputError, match=message):
        piquet.read_view(record("elder: AT987.AT987.AT.", *lines, *rest))


def test_among_three_nothing_doubtful_is_guessed(record):
    start = "game: normand", "middle: AKQJT9.A.A.A8"
    with pytest.raises(InputError, match="line 4: line 3 says otherwise"):
        several.read_view(record(*start, "blanche shown: no", "blanche shown: yes"))
    calls = "dealer takes: 0", "elder point: 5, making 47", "middle point: equal"
    with pytest.raises(InputError, match="line 5: 'equal' cannot be Middle's answer"):
        several.read_view(record(*start, *calls))


def test_a_trick_left_out_of_an_earlier_deal_is_blamed_on_its_play(tmp_path):
    whole = (EXAMPLES / "piquet-deal.txt").read_text("utf-8").replace("deal 6", "deal 5")
    (tmp_path / "deal.txt").write_text(whole.replace(", 9C QC", "") + "deal 6\ncount: 20-10\n")
    with pytest.raises(InputError, match=r"line 11: .* after 11 of the 12 tricks, without QC 9C"):
        piquet.read_view(tmp_path / "deal.txt")
