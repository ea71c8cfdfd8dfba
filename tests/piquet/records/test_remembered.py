"""Records as players remember them."""

import random

import piquet_styles as styles
import pytest

from cardsolve import InputError, piquet
from cardsolve.piquet import several
from cardsolve.piquet._rules.counts import spoken
from cardsolve.piquet._rules.forms import TWO_HAND

PLAIN = """\
elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C
elder discards: 9H 7H 8D 7C
elder draws: TS AH AD 9C
elder sees: KD
younger takes: 3
younger point: good
younger sequence: good
younger set: good
play: AS 9S, KS JS
"""
TOLD = """\
I am Elder
My hand: AKQ87.K97.J8.Q7
I threw ♥ 9 7 ♦ 8 ♣ 7
I drew ♠10 ♥A ♦A ♣9
I saw the king of diamonds
He took three
Point of six. Good.
Tierce major. Good.
Three aces. Good.
1. ♠A ♠9
2. ♠K ♠Kn
"""
FINAL = """\
elder: AS KS QS TS 8S 7S AH KH AD JD QC 9C
exchange: done
elder discards: 9H 7H 8D 7C
younger takes: 3
younger point: good
younger sequence: good
younger set: good
play: AS 9S, KS JS
"""
TRICKS = "play: AS 9S, KS JS"
HANDS = "AKQT87.AK.AJ.Q9", "J9.QJT8.QT9.AKJ"


@pytest.mark.parametrize(
    "text",
    [
        TOLD,
        PLAIN.replace("takes: 3", "takes: three"),
        PLAIN.replace("good", "Good."),
        PLAIN.replace(TRICKS, "AS 9S\nKS JS"),
        PLAIN.replace(TRICKS, "play:\n1. AS 9S\n2. KS JS"),
        PLAIN.replace(TRICKS, "Trick 1: AS, 9S\nTrick 2: KS, JS"),
        PLAIN.replace(TRICKS, "I led AS, he played 9S, I won\nKS JS, won by Elder"),
        FINAL.replace("younger takes", "elder draws: TS AH AD 9C\nelder sees: KD\nyounger takes"),
    ],
)
def test_each_style_gives_the_same_view(record, caplog, text):
    assert piquet.read_view(record(text)) == piquet.read_view(record(PLAIN))
    assert not caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2. ♠K", "3. ♠K", "line 11: trick 2 comes next, not trick 3"),
        ("♠A ♠9", "♠A", "line 11: trick 1 has only one card, AS"),
        ("♠A ♠9", "♠A ♠9, he wins", "line 10: Elder wins the trick AS 9S"),
        ("1. ♠A ♠9", "He leads ♠A", "line 10: it is Elder's turn to lead to trick 1"),
        ("1. ♠A ♠9", "I lead ♠A, making 12\n♠9", "line 10: .* never counts 1 to make 12"),
        ("♠A ♠9", "♠A ♠9, I have 0 to his 1", "line 10: the tricks so far are Elder 1, Younger 0"),
        ("♠A ♠9", "♠A ♠6", "line 10: '♠6' in the play is not a card"),
        ("took three", "took some", "line 6: 'younger takes' is a number, as in 3 or three"),
        ("Tierce major", "Quint major", "line 8: 'Quint major.' is not held"),
        ("Three aces", "3 A", "line 9: '3 A.' may be the sequence or the set; say which"),
        ("He took three", "It rained", "line 6: 'It rained' is not understood; write a name"),
        ("I am Elder\n", "", "line 1: it is not known who is meant"),
    ],
)
def test_a_fault_is_named_with_its_line(record, old, new, message):
    assert old in TOLD
    with pytest.raises(InputError, match=message):
        piquet.read_view(record(TOLD.replace(old, new)))


def test_cards_that_both_players_saw_keep_their_order(record):
    text = "elder: AKQ87.K97.J8.Q7\nelder discards: 9H 7H 8D\nelder draws: ♠ 10 9 ♥ A\nelder sees: "
    assert piquet.read_view(record(f"{text}♦K ♦A")).seen == ("KD", "AD")
    with pytest.raises(InputError, match=r"line 4: .* grouped by suit, which loses its order"):
        piquet.read_view(record(f"{text}♦ A K"))


def test_a_final_hand_gives_all_but_which_cards_were_drawn(record, caplog):
    plain, final = (vars(piquet.read_view(record(text))) for text in (PLAIN, FINAL))
    assert {name for name in plain if plain[name] != final[name]} == {"dealt", "drawn", "seen"}
    assert {*final["dealt"], *final["drawn"]} == {*plain["dealt"], *plain["drawn"]}
    assert final["seen"] == () and not caplog.text

    view = piquet.read_view(record(FINAL.replace("exchange: done\n", "")))
    assert view == piquet.View(**final) == piquet.View.from_json(view.to_json())
    assert "his hand is read as the one after the exchange" in caplog.text
    with pytest.raises(InputError, match="line 3: AS is already in Elder's hand after the"):
        piquet.read_view(record(FINAL.replace("9H 7H", "AS 7H")))


def test_the_dealer_of_normand_may_give_his_final_hand(record):
    lines = "game: normand", "I am Dealer", "I threw 7H 7C", "I drew AH AD"
    final = several.read_view(record(*lines, "My hand: AKQ8.AK9.AJ8."))
    assert final == several.read_view(record(*lines, "My hand: AKQ8.K97.J8.7"))


def test_a_change_of_seat_is_pointed_out(record, caplog):
    lines = "I am Elder", f"I hold {HANDS[0]}", "I am Younger", f"I hold {HANDS[1]}"
    assert piquet.read_deals(record(*lines, "exchange: done")) == [piquet.Deal.of(*HANDS)]
    assert "line 3: you change seats, so from here on you are Younger" in caplog.text


def test_a_whole_deal_of_final_hands_is_counted_and_its_stand_ins_are_named(record, caplog):
    for seed in range(10):
        deal = styles.some_deal(seed)
        lines = styles.record(random.Random(seed), deal, (0, 1), final_hands=True)
        (found,) = piquet.read_deals(record(lines))
        assert (found.discards, found.count) == (deal.discards, deal.count)
    assert "Elder's draws are not given" in caplog.text


def test_a_call_that_scores_is_said_to_be_all_that_he_showed(record, caplog):
    text = "younger: J.QJT.QT7.AKJT8\nPoint of seven. Good.\nQuart to the ten. Good.\nNo set\n"
    view = piquet.read_view(record(text + "younger set: nothing\nAS"))
    assert view.shown[0][1] == (("TS", "9S", "8S", "7S"),)
    assert "line 3: Elder is taken to show TS 9S 8S 7S and no other sequence" in caplog.text


def test_random_deals_in_random_styles_read_back(record):
    for seed in range(30):
        rng = random.Random(seed)
        deal = styles.some_deal(seed, rng.randrange(2, 40))
        assert piquet.read_deals(record(styles.record(rng, deal, (0, 1)))) == [deal]
        assert piquet.read_view(record(styles.record(rng, deal, (deal.seat,)))) == deal.view()


def test_a_slip_in_the_play_is_refused_or_changes_nothing(record):
    refused = 0
    for seed in range(12):
        rng, deal = random.Random(seed), styles.some_deal(seed)
        lines = styles.record(rng, deal, (0, 1)).splitlines()
        for _ in range(5):
            slipped, row = [*lines], rng.randrange(len(lines) - 12, len(lines) - 1)
            at, typed = rng.randrange(len(lines[row])), rng.choice(["", *"AKQ97SHD♠♥.,:-x10 "])
            slipped[row] = lines[row][:at] + typed + lines[row][at + rng.randrange(2) :]
            try:
                assert piquet.read_deals(record("\n".join(slipped))) == [deal]
            except InputError:
                refused += 1
    assert refused > 30


def test_the_lines_of_a_count_are_checked(record):
    items = piquet.Deal.of(*HANDS).after("all").after("all").count.items
    count = "\n".join(spoken(TWO_HAND, item) for item in items)
    text = f"elder: {HANDS[0]}\nyounger: {HANDS[1]}\n{count}\nGood.\nElder 6, Younger 0 so far."
    assert piquet.read_view(record(text)).phase == "sequence"
    with pytest.raises(InputError, match="line 5: the cards give Elder 6, Younger 0"):
        piquet.read_view(record(text.replace("Elder 6,", "Elder 7,")))


def test_a_review_is_the_same_in_any_style_but_skips_a_discard_that_it_cannot_judge(record, caplog):
    def review(text, **options):
        return piquet.review(record(text.partition("younger sequence")[0]), effort=0.02, **options)

    exchange, point = review(PLAIN)
    assert review(TOLD.partition("Tierce")[0]) == [exchange, point]
    assert review(FINAL) == [point]
    assert "line 3: this discard is not judged" in caplog.text

    partie = f"Ann Bob\nAnn is Elder\n24 7\ndeal 2\n{FINAL}"
    assert [(each.deal, each.player) for each in review(partie, player="bob")] == [(2, "Bob")]
    assert review(partie, player="B") == review(partie)
    with pytest.raises(InputError, match="no decision of Ann's"):
        review(partie, player="Ann")


@pytest.mark.parametrize("title", ["He took three hours", "Talon trouble", "Tricks", "Good"])
@pytest.mark.parametrize(
    ("read", "text"),
    [(piquet.read_view, PLAIN), (several.read_view, "game: normand\ndealer: AKQ8.K97.J8.7")],
    ids=["piquet", "normand"],
)
def test_a_title_that_reads_as_a_sentence_is_still_a_title(record, caplog, read, text, title):
    assert read(record(title, text)) == read(record(text))
    assert f"line 1: {title!r} is not understood, so it is skipped as a title" in caplog.text
