import io

import pandas as pd
import pytest
from hypothesis import given
from truc_oracle import positions

from cardsolve import InputError, truc
from cardsolve.truc import Rules
from cardsolve.truc._rules.notation import describe, read_position, read_score


def read(hand, history=""):
    return read_position(hand, history, Rules(), (0, 0))


@pytest.mark.parametrize(
    ("hand", "history", "options", "message"),
    [
        ("7 7 7", "7 7 7", {}, r"word 3 .* '7', is one too many.*: 8, A,.*opponent's turn"),
        ("7 8 9", "K 8 9", {}, "opponent's turn: .* played K, .* can only be the dealer's; add"),
        ("7", "K 8 9", {}, "if you are the dealer, it is your opponent's turn"),
        ("7 7", "7 7 7", {}, "word 3 .* is one too many: the pack has 4 of each rank"),
        (
            "7 A 9",
            "K 8 Q",
            {},
            r"word 1 .* 'K', is a card that your hand does not hold.*: 7, A, 9,",
        ),
        ("7 A 9", "raise raise", {}, r"word 2 .* 'raise', is no answer.*dealer: accept, concede"),
        ("7 A 9", "raise accept reste", {}, "word 3 .* 'reste', is a second bet"),
        ("7 A 9", "reste accept K raise", {}, "word 4 .* whole game is already at stake"),
        ("7 A 9", "raise", {"me": 11, "opponent": 11}, "word 1 .* already at stake"),
        ("7 A 9", "K accept", {}, "word 2 .* 'accept', answers no bet; legal for the dealer"),
        ("7 A 9", "K propose", {}, "word 2 .* 'propose', is out of place"),
        ("7 A 9", "7 K A Q", {}, "word 4 .* 'Q', ends the round"),
        ("7 A 9", "raise concede K", {}, "word 3 .* 'K', comes too late; the round was over"),
        ("7 A 9", "K concede", {}, "word 2 .* 'concede', ends the round"),
        ("7 A 9", "rasie", {}, r"'rasie', is not a card or an action \(did you mean 'raise'"),
        ("7 A 2", "", {}, "'2' in the hand is not a card; the cards are 7 8 A K Q J T 9"),
        ("7 A", "K", {}, "has 2 cards; give the 3 dealt by the dealer"),
        ("7", "K 7 A Q 9", {"me": 12}, "me is 12, but the game ends at 12.* 0 to 11"),
        ("7 A 9", "", {"opponent": -1}, "opponent must be a whole number from 0 to 11"),
        ("7 7 7", "", {"rules": Rules(4, 2)}, "holds 3 of '7', but the pack has only 2"),
        ("7 7 8", "9", {"rules": Rules(4, 2)}, "'9', is not in this pack"),
        (789, "", {}, "must be text"),
        (
            "7 8 9",
            "raise accept 7 A raise",
            {"rules": Rules(alternate_raises=True)},
            "word 5 .* a bet out of turn",
        ),
    ],
)
def test_an_impossible_position_is_refused_before_any_solving(
    hand, history, options, message, empty_cache
):
    with pytest.raises(InputError, match=message):
        truc.advise(hand, history, **options)
    assert not empty_cache.exists()


def test_a_question_is_checked_before_any_solving(empty_cache):
    for ask in truc.advise, truc.explain:
        with pytest.raises(InputError, match="resolve must be"):
            ask("7 8 A", rules=Rules(3, 3, 2), resolve="no")
    assert not empty_cache.exists()


def test_spellings_read_alike():
    standard = read("7 A T", "K reste accept")
    assert read("10,a,7", "k Mon Reste call") == standard
    assert read("[7AT]", ["K", "my remainder", "reste"]) == standard


def test_a_hand_may_be_given_as_dealt_or_as_held():
    assert read("7 A 9", "K 7") == read("9 A", "K 7")


@pytest.mark.parametrize("text", ["8-10", "8:10", " 8 \u2013 10 "])
def test_scores(text):
    assert read_score(text) == (8, 10)


@given(positions(Rules(), (0, 0)))
def test_every_legal_position_is_read_as_the_rules_engine_has_it(state):
    position = read(state.hands[state.seat], state.history)
    assert (position.hand, position.situation) == (state.hands[state.seat], state._situation)


def test_a_position_in_words():
    assert describe(read("7 A 9", "K raise accept 7 A raise"), (10, 8)) == (
        "You are the dealer, on 8 to 10, holding 9. The first trick is yours (your 7 against K). "
        "You have led A to the second trick. The stake is 2 points. Your opponent raises it to 4."
    )


@pytest.mark.parametrize("options", [{}, {"dtype_backend": "numpy_nullable"}, {"dtype": "string"}])
def test_a_history_may_have_been_through_pandas(options):
    frame = pd.read_csv(io.StringIO("hand,history\n7 A 9,\n7 A 9,8\n7 A 9,10\n"), **options)
    positions = [read_position(*row, Rules(), (0, 0)) for row in frame.itertuples(index=False)]
    assert [position.history for position in positions] == [(), ("8",), ("T",)]
    assert read_position("7 A 9", None, Rules(), (0, 0)) == positions[0]
