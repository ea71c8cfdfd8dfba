"""Calls and answers, as actions."""

import random

import piquet_styles as styles
import pytest

from cardsolve import InputError, piquet
from cardsolve.piquet._rules.deals import steps_of
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    call_name,
    combination_name,
    everything,
    pick_text,
    strength,
)

ELDER = "AS JS TS 9S 8S  AH JH TH 9H  AD  AC 7C"
YOUNGER = "QS  KH QH 7H  QD JD TD 9D 8D 7D  KC JC"
ELDERS_POINT, YOUNGERS_POINT, ELDERS_RUN, YOUNGERS_RUN, ELDERS_SET, YOUNGERS_SET, LEAD = range(7)


def at(turn):
    deal = piquet.Deal.of(ELDER, YOUNGER)
    for _ in range(turn):
        deal = deal.after("all")
    return deal


@pytest.mark.parametrize(
    ("turn", "words", "plain"),
    [
        (ELDERS_POINT, "point of five", "all"),
        (ELDERS_POINT, "5 cards", "all"),
        (ELDERS_POINT, "making 48", "all"),
        (ELDERS_POINT, "Five cards, making forty-eight.", "all"),
        (ELDERS_POINT, "four hearts", "AH JH TH 9H"),
        (ELDERS_POINT, "no point", "nothing"),
        (YOUNGERS_POINT, "Not good.", "all"),
        (YOUNGERS_POINT, "not good, six diamonds", "all"),
        (YOUNGERS_POINT, "Good.", "nothing"),
        (ELDERS_RUN, "quart to the knave", "all"),
        (ELDERS_RUN, "quart to the knave only", "JS TS 9S 8S"),
        (ELDERS_RUN, "tierce to the knave", "JH TH 9H"),
        (ELDERS_RUN, "tierce to the ten only", "TS 9S 8S"),
        (YOUNGERS_RUN, "sixième to the queen", "all"),
        (YOUNGERS_RUN, "quint minor", "JD TD 9D 8D 7D"),
        (YOUNGERS_RUN, "three to a queen", "QD JD TD"),
        (YOUNGERS_RUN, "tierce to the queen and tierce minor", "QD JD TD + 9D 8D 7D"),
        (ELDERS_SET, "fourteen aces", "all"),
        (ELDERS_SET, "quatorze d'as", "all"),
        (YOUNGERS_SET, "3 queens", "all"),
        (YOUNGERS_SET, "Good.", "all"),
        (LEAD, "the knave of hearts", "JH"),
    ],
)
def test_each_call_is_the_plain_action(turn, words, plain):
    assert at(turn).after(words) == at(turn).after(plain)


@pytest.mark.parametrize(
    ("turn", "words", "message"),
    [
        (ELDERS_POINT, "help", "neither a call of a point nor cards; .*'point of five'"),
        (ELDERS_POINT, "tierce to the knave", "a call of a sequence, not of a point; .*'5 cards'"),
        (ELDERS_POINT, "point of six", "not held.*the best point held is AS JS TS 9S 8S"),
        (ELDERS_POINT, "point of three", "may be AS JS TS or .*; give the cards"),
        (ELDERS_POINT, "good", "is an answer, and no opponent has called a point"),
        (ELDERS_POINT, "AS JS T", "'T' in the point is not a card"),
        (ELDERS_SET, "three aces", "may be AS AH AD or .*; give the cards"),
        (YOUNGERS_SET, "not good", "not the answer to a quatorze of aces"),
        (YOUNGERS_SET, "good, not good", "cannot be both"),
        (LEAD, "tierce to the knave", "belongs to the declarations, and Elder is to play a card"),
    ],
)
def test_a_call_that_cannot_be_taken_names_the_cause(turn, words, message):
    with pytest.raises(InputError, match=message):
        at(turn).after(words)


def test_every_name_that_the_program_gives_a_pick_is_read():
    for seed in range(0, 60, 2):
        for deal, _ in steps_of(styles.some_deal(seed, 11)):
            if (kind := deal.phase) in CLASSES:
                pick = everything(kind, deal.view().hand)
                names = [pick_text(pick), call_name(kind, *strength(kind, pick))]
                names += [", ".join(combination_name(kind, each) for each in pick)]
                assert {deal.after(name) for name in names} == {deal.after("all")}


def test_any_words_are_refused_or_are_a_legal_action():
    words = "point of five 5 cards making 48 tierce quart quint minor major to the a knave queen"
    words = f"{words} aces 3 14 good not equal only and in spades ♠ AS JS + , . ? : all no".split()
    deals, taken = [at(turn) for turn in range(LEAD + 1)], 0
    legal = {deal: deal.actions() for deal in deals}
    for seed in range(3000):
        rng = random.Random(seed)
        deal = rng.choice(deals)
        try:
            after = deal.after(" ".join(rng.choices(words, k=rng.randint(1, 4))))
        except InputError as error:
            assert "\n" not in str(error)
        else:
            assert after.history[-1] in legal[deal]
            taken += 1
    assert taken > 100
