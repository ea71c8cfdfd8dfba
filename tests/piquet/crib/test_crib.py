"""The crib does what its words say, and they are worth following."""

import random
import re

import numpy as np
import pytest
from piquet_crib import GREAT_HOLDINGS, hand_with

from cardsolve import FileError, InputError, piquet
from cardsolve.piquet._crib import crib as _crib
from cardsolve.piquet._rules.pack import PACK

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
RANKS = "AKQJT987"
# A second reading of the words, as patterns for a suit that is written like "AK..T9.7". A holding
# is the cards in a pattern's group.
IN_A_SUIT = {
    "An ace": "^(A)",
    "A king": "^.(K)",
    "An ace, with any cards in sequence below it": r"^(A\w*)",
    "A whole sequence of five or more": r"(\w{5,})",
    "A whole sequence of four or more, to the jack or better": r"^.{0,3}?(?<!\w)(\w{4,})",
    "A whole sequence to the ace, king or queen": r"^(?:\.?|.\.)(?<!\w)(\w{3,})",
    "A whole suit of six or more, headed by the ace": r"^(A(\.*\w){5,})",
    "A whole suit of five or more, headed by the ace": r"^(A(\.*\w){4,})",
    "A whole suit of five or more": r"^((\.*\w){5,})",
    "A whole suit of four or more": r"^((\.*\w){4,})",
    "A whole suit with three or more honours": r"^((\.*[AKQJT]){3}.*)",
    "A whole suit with two or more honours": r"^((\.*[AKQJT]){2}.*)",
    "The honours of a suit in which you have the king": "^(.K...)",
    "The top two cards of a suit headed by the king": r"^\.(K\.*\w)",
    "The top three cards of a suit headed by the queen": r"^\.\.(Q(\.*\w){2})",
    "The top three cards of a suit of three or more": r"^((\.*\w){3})",
}
QUINTS = {
    "Four or five of A K Q J T, or of K Q J T 9, in a suit": ["AKQJT", "KQJT9"],
    "Four or five of the cards of any one quint": ["AKQJT", "KQJT9", "QJT98", "JT987"],
}
SETS = {
    "A quatorze": (4, "AKQJT"),
    "A quatorze of aces or kings": (4, "AK"),
    "A trio of aces or kings": (3, "AK"),
    "A trio of aces, kings or queens": (3, "AKQ"),
    "Any trio": (3, "AKQJT"),
    "Two aces, two kings or two queens": (2, "AKQ"),
}
CONDITIONS = {
    "a quint": r"\w{5}",
    "a septième": r"\w{7}",
    "a suit of six": r"(\.*\w){6}",
    "a suit of seven": r"(\.*\w){7}",
}
EXTRA = {
    ", even if you then keep one card too many": 1,
    ", even if you then keep two cards too many": 2,
    ", however many cards you then keep": 12,
}


def spelt(hand):
    return {suit: "".join(r if r + suit in hand else "." for r in RANKS) for suit in "SHDC"}


def repique(hand, longest):
    runs = [
        {r + s for r in run} for s, w in spelt(hand).items() for run in re.findall(r"\w{3,}", w)
    ]
    trios, quatorzes = holdings("Any trio", hand), holdings("A quatorze", hand)
    point = {card for card in hand if card[1] == longest}
    count = sum(len(run) + 10 if len(run) > 4 else len(run) for run in runs)
    count += len(point) + 3 * len(trios) + 14 * len(quatorzes)
    return [point.union(*runs, *trios, *quatorzes)] if count >= 30 else []


def holdings(words, hand):
    written = spelt(hand)
    suits = sorted("SHDC", key=lambda s: (written[s].count("."), re.sub(r"\w", "!", written[s])))
    if match := re.fullmatch("With (.*): (.)(.*)", words):
        if match[1] in CONDITIONS:
            has = any(re.search(CONDITIONS[match[1]], each) for each in written.values())
        else:
            has = holdings(match[1].capitalize(), hand)
        return holdings(match[2].upper() + match[3], hand) if has else []
    if words in IN_A_SUIT:
        matches = [(suit, re.search(IN_A_SUIT[words], written[suit])) for suit in suits]
        return [{rank + suit for rank in match[1]} & hand for suit, match in matches if match]
    if words in QUINTS:
        found = [
            {rank + suit for rank in quint} & hand for suit in suits for quint in QUINTS[words]
        ]
        return [cards for cards in found if len(cards) >= 4]
    if words in SETS:
        size, ranks = SETS[words]
        found = [{card for card in hand if card[0] == rank} for rank in ranks]
        return [cards for cards in found if len(cards) == size]
    if words == "Your best quatorze":
        return holdings("A quatorze", hand)[:1]
    if words == "Your longest suit, sequences and sets, if they count 30":
        return repique(hand, suits[0])
    assert words == "Single cards, the highest rank first"
    return [{rank + suit} & hand for rank in RANKS for suit in suits]


def thrown_by_a_reader(printed, hand, room, most):
    kept = set()
    for line in printed:
        ending = next((ending for ending in EXTRA if line.endswith(ending)), "")
        for cards in holdings(line.removesuffix(ending), hand):
            if len(kept | cards) <= min(room + EXTRA.get(ending, 0), most):
                kept |= cards
    return hand - kept


def great_hands(rng, each):
    return [hand_with(holding, rng) for holding in [*GREAT_HOLDINGS] * each]


@pytest.mark.parametrize("took", [None, 1, 2, 3, 4, 5])
def test_the_code_follows_the_printed_words(took):
    seat, room, most = ("younger", 4 + took, 12) if took else ("elder", 7, 11)
    rng = random.Random(took or 0)
    section = str(piquet.crib()).split(f"{seat.title()} keeps:\n")[1].split("\n\n")[0]
    printed = re.findall(r"\d\. (.*)", section)
    hands = [rng.sample(PACK, 12) for _ in range(400 if took in (None, 5) else 60)]
    for hand in map(set, hands + great_hands(rng, 5)):
        thrown = piquet.crib().discard(sorted(hand), seat, elder_took=took)
        assert {*thrown} == thrown_by_a_reader(printed, hand, room, most)
        assert room <= 12 - len(thrown) <= most


@pytest.mark.parametrize(
    ("hand", "thrown"),
    [
        ("AS KS QS JS TS AH AD AC 9H 8D 7D 7C", "9H 8D 7D 7C"),  # Eight, for the quatorze.
        ("9S 8S 7S 9H 8H 7H 9D 8D 7D 9C 8C 7C", "8D 7D 9C 8C 7C"),  # Suits that are alike.
        ("AKQJT98.AK.AK.A", "KD"),  # All is worth keeping, but Elder must throw one.
        ("AJ.A.AJ7.KJT987", "JS JD 7D"),  # Aces stay beside a long suit of low cards.
        ("AS QS TS 9S 8S 7S JH 7H JD 7D JC 7C", "7H JD 7D JC 7C"),  # No room for the trio.
    ],
)
def test_hard_cases(hand, thrown):
    assert piquet.crib().discard(hand) == tuple(thrown.split())


@pytest.mark.parametrize("took", [None, 1, 2, 3, 4, 5])
def test_no_line_or_plan_breaks_up_four_aces_four_kings_or_a_quint(took):
    for hand in great_hands(random.Random(took), 3):
        found = piquet.look_up(hand, "younger" if took else "elder", elder_took=took)
        sets = holdings("A quatorze of aces or kings", {*hand})
        runs = holdings("A whole sequence of five or more", {*hand})
        for thrown in found.crib, *(plan.discard for plan in found.plans):
            assert all(cards.isdisjoint(thrown) for cards in sets[:1] + runs[:1])


@pytest.mark.parametrize("seat", ["elder", "younger"])
def test_the_crib_throws_no_ace_from_a_random_hand(seat):
    rng, crib = random.Random(seat), piquet.crib()
    thrown = [card for _ in range(1000) for card in crib.discard(rng.sample(PACK, 12), seat)]
    assert {card[0] for card in thrown} == {*RANKS} - {"A"}


@pytest.mark.parametrize("seat", ["elder", "younger"])
def test_no_great_holding_is_badly_served_by_the_crib_or_a_plan(seat):
    losses = []
    for hand in great_hands(random.Random(f"great {seat}"), 3):
        found = piquet.look_up(hand, seat)
        printed = [[*found.crib], *([*plan.discard] for plan in found.plans)]
        advice = piquet.advise_discard(hand, seat, compare=printed, effort=0.1, threads=1)
        losses.append(max(each.loss for each in advice.comparisons))
    assert np.mean(losses) < 4.5 and max(losses) < 25


@pytest.mark.parametrize("seat", ["elder", "younger"])
@pytest.mark.slow
def test_it_loses_little_on_new_hands_and_less_than_the_rule_of_thumb(seat):
    losses, rng = [], random.Random(f"new {seat}")
    for _ in range(80):
        deal = piquet.Deal.shuffled(rng)
        while deal.phase == "blanche":
            deal = deal.after("pass")
        view = (deal.after(deal.hand(0)[:5]) if seat == "younger" else deal).view()
        discards = piquet.crib().discard(view.hand, seat), piquet.player("rules")(view)
        advice = piquet.advise_discard(view.hand, seat, compare=discards, effort=0.1)
        by_cards = {each.discard: each.loss for each in advice.comparisons}
        losses.append([by_cards[discards[0]], advice.comparisons[-1].loss])
    by_crib, by_thumb = np.mean(losses, axis=0)
    margin = 2 * np.std(losses, axis=0)[0] / len(losses) ** 0.5  # The benchmark's is far narrower.
    assert 0 < by_crib < min(1.5 + margin, by_thumb)


def test_the_command_prints_the_crib(cli):
    shipped = piquet.crib()
    assert cli("piquet", "crib").out == f"{shipped}\n"
    assert cli("piquet", "crib", "--json").json["younger"][:-1] == [*shipped.younger]


@pytest.mark.parametrize(
    ("hand", "seat", "took", "message"),
    [
        ("AS KS", "elder", None, "has 2 cards"),
        (HAND, "dealer's", None, "elder or younger"),
        (HAND, "elder", 5, "not for Elder's own"),
        (HAND, "younger", 6, "from 1 to 5"),
    ],
)
@pytest.mark.parametrize("call", [piquet.crib().discard, piquet.look_up], ids=["crib", "look_up"])
def test_a_mistake_is_named(call, hand, seat, took, message):
    with pytest.raises(InputError, match=message):
        call(hand, seat, elder_took=took)


def test_a_crib_with_an_unknown_line_is_refused(tmp_path, monkeypatch):
    (tmp_path / "crib.json").write_text('{"elder": ["A joker"], "younger": []}')
    monkeypatch.setattr(_crib, "SHIPPED", tmp_path / "crib.json")
    _crib._shipped.cache_clear()
    with pytest.raises(FileError, match="damaged"):
        piquet.crib()
