"""What is typed as a habit is read as it was meant, or refused."""

import contextlib
import random
from fractions import Fraction

import numpy as np
import pytest

from cardsolve import InputError, truc
from cardsolve.truc._habits.constraints import Constraints, Decisions
from cardsolve.truc._habits.habit import (
    ANSWERS,
    BETS,
    FACTS,
    PAIR,
    PLAYS,
    THREE_OF_A_KIND,
    Condition,
    Habit,
    Holding,
    as_advice,
    in_standard_order,
    restated,
)
from cardsolve.truc._habits.parser import habit_texts, parse_habit
from cardsolve.truc._habits.spelling import KNOWN_WORDS
from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._tree.graph import graph_of

SAID = {
    "never calls mon reste": "never accepts facing mon reste",
    "won't call mon reste": "never accepts facing mon reste",
    "doesn't bluff": "never bluffs",
    "only bets for value": "never bluffs",
    "never bluffs in the first trick": "never bluffs in trick 1",
    "bluffs only on the last trick": "never bluffs except in trick 3",
    "never raises in the first two tricks": "never raises in trick 1 or 2",
    "raises with an ace": "always raises when he holds an A",
    "raises with a pair": "always raises when he holds a pair",
    "raises with a king or better": "always raises when he holds a K or better",
    "raises with a 7 and an 8": "always raises when he holds a 7 and an 8",
    "only raises with a 7": "never raises unless he holds a 7",
    "never raises with less than an ace": "never raises unless he holds an A or better",
    "only calls a raise with two 7s": "never accepts facing a raise unless he holds a pair of 7s",
    "calls everything": "always accepts facing any bet",
    "folds when I raise": "always concedes facing a raise",
    "folds if he lost the first trick": "always concedes after losing the first trick",
    "raises when I lead a 9": "always raises as follower when the lead is a 9",
    "never goes all in": "never says mon reste",
    "bluffs 30% of the time": "bluffs 30% of the time that he can",
    "bluffs a third of the time": "bluffs one time in three that he can",
    "calls 50% of raises": "accepts 50% of the time facing a raise",
    "leads his highest card": "always leads his highest card",
    "12. Lead your middle card with a 7.": "always leads his middle card when he holds a 7",
    "leads low": "always leads his lowest card",
    "saves his best card for last": "never plays his highest card",
    "never spoils a trick": "never spoils the trick",
    "always wins the first trick if he can": "always wins the trick in trick 1",
}
TERSE = {
    "Never says mon reste as follower in trick 2 with an A or 10": (
        "never says mon reste as follower in trick 2 when he holds an A or a T"
    ),
    "concedes to any raise without a 7 or an 8": (
        "always concedes facing a raise unless he holds a 7 or an 8"
    ),
    "fold to raise reste as leader": "always concedes facing a raise or mon reste as leader",
    "raise with a": "always raises when he holds an A",
    "raise with a k": "always raises when he holds a K",
    "raise with A K": "always raises when he holds an A or a K",
    "raise with 7s": "always raises when he holds a 7",
    "call with r, d, v": "always accepts when he holds a K or a Q or a J",
    "bluff with 77 or 88": "always bluffs when he holds a pair of 7s or a pair of 8s",
    "my remainder with 7": "always says mon reste when he holds a 7",
    "fold without 8 with K": "always concedes when he holds a K unless he holds an 8",
    "never win trick 1 2": "never wins the trick in trick 1 or 2",
}


@pytest.mark.parametrize(("text", "meant"), (SAID | TERSE).items())
def test_a_habit_reads_as_it_was_meant(text, meant):
    assert restated(parse_habit(text)) == f"He {meant}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bluffs sometimes", "could be any frequency"),
        ("bluffs 130% of the time", "more often than always"),
        ("30% of his bets are bluffs", "share of his bets"),
        ("doesn't always raise", "how often in two ways"),
        ("raises with aces", "one card or two"),
        ("raises without a 7 and an 8", "both holdings, or either"),
        ("only raises with a 7 in the first trick", "one condition or more"),
        ("plays low when he can't win", "the trick or the round"),
        ("raises with a 7 and never bluffs", "more than one action"),
        ("raises when he is behind", "about the score"),
        ("always proposes a redeal", "about the redeal"),
        ("plays his highest card last", "'last' is out of place"),
        ("raise as leader or in trick 1", "'or' that joins no two things of a kind"),
        ("fold without 8 or with K", "'or' that joins no two things of a kind"),
        ("my remainder with 7 or", "'or' that joins no two things of a kind"),
        ("help", "names no action"),
    ],
)
def test_a_doubtful_habit_gets_the_cause_and_the_forms(text, cause):
    with pytest.raises(InputError, match=f"{cause}.*A habit is "):
        parse_habit(text)


def random_holding(rng):
    rank, count = rng.choice(RANKS), rng.randint(1, 3)
    named = Holding(tuple(sorted(rng.choices(RANKS, k=count), key=RANKS.index)))
    spanning = Holding((rank,) * count, rng.choice(["better", "worse"]))
    return rng.choice([named, named, spanning, spanning, PAIR, THREE_OF_A_KIND])


def random_habit(rng):
    conditions = []
    for fact in rng.sample(list(FACTS), rng.randint(0, 3)) + ["holds"] * rng.randint(0, 1):
        if fact == "holds":
            answers = tuple({random_holding(rng): 0 for _ in range(rng.randint(1, 2))})
        else:
            count = rng.randint(1, 2) if len(FACTS[fact]) > 2 else 1
            answers = tuple(sorted(rng.sample(FACTS[fact], count), key=FACTS[fact].index))
        conditions.append(Condition(fact, answers, rng.random() < 0.3))
    chance = rng.choice([0, 1, Fraction(rng.randint(1, 12), 13), Fraction(rng.randint(1, 9), 10)])
    verb = rng.choice(rng.choice([BETS, ANSWERS, PLAYS]))
    return Habit(Fraction(chance), verb, in_standard_order(conditions))


@pytest.fixture(scope="module")
def means_the_same():
    situations = graph_of(truc.Rules(target=4), (0, 0)).situations
    decisions = Decisions([each for each in situations if not each.over], 8)
    decisions = decisions.among(np.random.default_rng(0).random(len(decisions)) < 0.1)

    def same(*habits):
        first, second = (Constraints.of([habit], decisions) for habit in habits)
        return habits[0][:2] == habits[1][:2] and not first.differ_from(second).any()

    return same


def test_whatever_is_printed_reads_back(means_the_same):
    rng = random.Random(0)
    for habit in (random_habit(rng) for _ in range(250)):
        assert parse_habit(restated(habit)) == habit, restated(habit)
        assert means_the_same(parse_habit(as_advice(habit)), habit), as_advice(habit)


def test_every_style_gives_the_plain_habit():
    how_often = [
        ["never {}s", "doesn't {}", "He does not ever {}", "my opponent won't {}"],
        ["always {}s", "{}s", "she will always {}", "{}s every time"],
        ["{}s 25% of the time", "{}s one time in four", "a quarter of the time, he {}s"],
    ]
    verbs = [["accept", "call"], ["concede", "fold"], ["raise"], ["bluff"]]
    conditions = [
        [
            ["in trick 1", "in the first trick", "on the 1st trick"],
            ["in trick 3", "in the last trick"],
        ],
        [["as leader", "when leading", "on lead"], ["as follower", "when following"]],
        [
            ["with A", "with an ace", "if he has an ace", "holding any ace"],
            ["with 7 7", "with a pair of sevens", "with two 7s"],
            ["without 7 8", "with neither a seven nor an eight", "if he has no 7 or 8"],
        ],
    ]
    rng = random.Random(0)
    for _ in range(250):
        kinds = [how_often, verbs, *rng.sample(conditions, rng.randint(0, 3))]
        parts = [rng.choice(kind) for kind in kinds]
        plain, styled = [each[0] for each in parts], [rng.choice(each) for each in parts]
        text = rng.choice([" ", ", ", "  "]).join([styled[0].format(styled[1]), *styled[2:]])
        meant = " ".join([plain[0].format(plain[1]), *plain[2:]])
        assert parse_habit(text + rng.choice(["", "."])) == parse_habit(meant), text


def test_a_garbled_habit_is_refused_or_read_whole(means_the_same):
    rng, read = random.Random(0), 0
    odd = [*KNOWN_WORDS, *RANKS, "or", "and", "not", "0/0", "1e9%", "(", "♠", "\0", "٣", "a", "'s"]
    for _ in range(600):
        words = rng.choice([restated, as_advice])(random_habit(rng)).split()
        at, extra = rng.randrange(len(words) + 1), rng.choice(["not", "zebra", "6"])
        with contextlib.suppress(InputError):  # No word is passed over.
            text = " ".join([*words[:at], extra, *words[at:]])
            habit = parse_habit(text, truc.Rules())
            assert habit != parse_habit(" ".join(words)) and extra != "zebra", text
        words[at : at + rng.randint(0, 2)] = rng.choices(odd, k=rng.randint(0, 2))
        habit = None
        with contextlib.suppress(InputError):
            habit = parse_habit(" ".join(words))
        if habit:
            read += 1
            assert means_the_same(parse_habit(restated(habit)), habit), words
    assert read > 60


@pytest.mark.parametrize(
    "typed",
    [
        "- doesn't bluff",
        "•doesn\u2019t bluff",
        "1) doesn't bluff",
        "(12) doesn't bluff;",
        "\u2013 “doesn\u2019t bluff”,",
        "\u2018doesn\u2019t bluff\u2019.",
        "« doesn't bluff »",
    ],
)
def test_a_habit_may_be_pasted_from_a_list(typed):
    assert parse_habit(typed) == parse_habit("never bluffs")


@pytest.mark.parametrize(
    "typed",
    [
        "\n- never bluffs\n\n- raises with a 7\n-\n",
        ["never bluffs\n", "\n", "", "raises\n  with a 7"],
    ],
)
def test_a_list_of_habits_may_have_blank_lines(typed):
    found = [parse_habit(text) for text in habit_texts(typed, "habits")]
    assert found == [parse_habit("never bluffs"), parse_habit("raises with a 7")]
