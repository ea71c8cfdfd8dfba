"""Cards in every layout."""

import random
import re

import piquet_styles as styles
import pytest

from cardsolve import InputError, piquet
from cardsolve.piquet._rules.pack import PACK, in_order, read_cards

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
OTHER = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"


@pytest.mark.parametrize(
    "text",
    [
        "AKQ87.K97.J8.Q7",
        "akq87/k97/kn8/q7",
        "S AKQ87 H K97 D J8 C Q7",
        "♠ A K Q 8 7  ♥ K 9 7  ♦ Kn 8  ♣ Q 7",
        "Clubs: Q 7; diamonds: knave, 8; hearts: K 9 7; spades: A K Q 8 7",
        "♠A ♠K ♠Q ♠8 ♠7 ♥K ♥9 ♥7 ♦J ♦8 ♣Q ♣7",
        "SA SK SQ S8 S7 HK H9 H7 DJ D8 CQ C7",
        "AKQ87♠ K97♥ J8♦ Q7♣",
        "A K Q 8 7 of spades, K 9 7 of hearts, knave and 8 of diamonds, Q 7 of clubs",
        "ARD87.R97.V8.D7",
        "AS RS DS 8S 7S RH 9H 7H VD 8D DC 7C",
        "pique: as roi dame 8 7, cœur: R 9 7, carreau: valet 8, trèfle: D 7",
    ],
)
def test_each_spelling_gives_the_same_view(text):
    assert piquet.Deal.of(text, OTHER).view() == piquet.Deal.of(HAND, OTHER).view()


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("AK..-.7", "AS KS 7C"),
        ("♠ A ♥ - ♦ void ♣ 10", "AS TC"),
        ("D 10 7", "TD 7D"),
        ("D♠ D♦", "QS QD"),
        ("D 10 7.A.9.8", "QS TS 7S AH 9D 8C"),
    ],
)
def test_voids_and_the_two_meanings_of_d(text, cards):
    assert read_cards(text, "hand") == tuple(cards.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AKQ87 K97 J8 Q7", "it has no suit"),
        ("AKQ87.K97.J8", "dots must part four suits, not 3"),
        ("AS K 9H", "'K' .* a rank has no suit of its own"),
        ("♠A K♥ 9", "put every suit before its ranks, or every suit after them"),
        ("AS HK", "put every suit before its ranks, or every suit after them"),
        ("S AK H", "a suit has no rank after it"),
        ("S AK.97", "a dot ends a suit"),
        ("S R D 9 8", "D may be diamonds or the queen"),
        ("AS 6S", "'6S' in the hand is not a card"),
    ],
)
def test_what_is_ambiguous_names_the_cause_and_the_forms(text, cause):
    with pytest.raises(InputError, match=f"{cause}.*'S AK H 9' or 'AK.9.-.-'"):
        read_cards(text, "hand")


@pytest.mark.parametrize(
    "text",
    ["as 10d 7c", "AS,TD,7C", "A♠ 10♦ 7♣", "A♠️T♦️7♣️", "AsTd7c", ["AS", "10D", "7c"], "A S T D 7 C"],
)
def test_cards_as_people_type_them(text):
    assert read_cards(text, "hand") == ("AS", "TD", "7C")


def test_a_talon_may_not_lose_its_order():
    assert piquet.Deal.of(HAND, OTHER, "♠10 ♥A ♦A ♣9 ♦K ♦7 ♣10 ♣8").talon[3:5] == ("9C", "KD")
    with pytest.raises(InputError, match="grouped by suit, which loses its order"):
        piquet.Deal.of(HAND, OTHER, "T.A.AK7.T98")


def test_random_cards_in_random_styles_read_back():
    for seed in range(400):
        rng = random.Random(seed)
        cards = tuple(rng.sample(PACK, rng.choice([1, 2, 5, 12, 12])))
        assert read_cards(styles.one_by_one(rng, cards), "hand") == cards
        assert in_order(read_cards(styles.by_suit(rng, cards), "hand")) == in_order(cards)


def test_any_text_is_refused_or_has_a_card_for_each_rank():
    pieces = [*"AKQJT987RVSHC♠♥♦♣.-,:x1", "10", "Kn", *" " * 8]
    read = 0
    for seed in range(3000):
        rng = random.Random(seed)
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        try:
            cards = read_cards(text, "hand")
        except InputError:
            continue
        ranks = re.findall("10|Kn|[AKQJT987RV]", text)
        standard = {"10": "T", "Kn": "J", "R": "K", "V": "J"}
        assert [card[0] for card in cards] == [standard.get(rank, rank) for rank in ranks], text
        read += bool(cards)
    assert read > 100
