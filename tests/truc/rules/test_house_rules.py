"""The house rules in the plain engine, and in all that is stored."""

import functools
import pickle
import random
from pathlib import Path

import pytest
from truc_oracle import EVERY_HOUSE_RULE, HOUSE_RULES, MIXES, with_options

from cardsolve import InputError, truc
from cardsolve.truc import Game, Round, Rules
from cardsolve.truc._rules.record import heading, read_record

SAMPLES = Path(__file__).parents[2] / "samples"
ROUND = "0-0 | 7 A 9 | ? | A raise"


def played(hands, history, score=(0, 0), **options):
    start = Round.of(hands.split("|"), score, Rules(**options))
    return functools.reduce(Round.after, history.split(), start)


@pytest.fixture
def record(tmp_path):
    def written(text):
        (tmp_path / "record.txt").write_text(text, "utf-8")
        return tmp_path / "record.txt"

    return written


@pytest.mark.parametrize(
    ("doubling", "expected"), [(False, [2, 4, 6, 8, 10, 12]), (True, [2, 4, 8, 16, 32, 64])]
)
def test_the_ladder_of_stakes(doubling, expected):
    state, stakes = played("7 A 9|8 8 K", "", None, doubling=doubling), []
    for card in "9K87A8":
        state = state.after("raise").after("accept").after(card)
        stakes.append(state.stake)
    assert stakes == expected


def test_doubling_ends_the_betting_once_it_passes_the_target():
    history = "raise accept 9 raise accept K raise accept 8"
    assert "raise" in played("7 A 9|8 8 K", history, doubling=True).actions()
    assert played("7 A 9|8 8 K", f"{history} raise concede", doubling=True).stake == 8
    state = played("7 A 9|8 8 K", f"{history} raise accept 7", doubling=True)
    assert (state.stake, state.actions()) == (16, ("A",))
    assert Game(state.rules).after(state.after("A").after("8")).winner == 1


def test_the_spoiler_leads():
    assert played("K Q 9|K Q J", "K K").seat == 0
    seats = [played("K Q 9|K Q J", h, spoiler_leads=True).seat for h in ("K K", "K K Q Q", "K Q")]
    assert seats == [1, 0, 0]


@pytest.mark.parametrize("spoiler_leads", [False, True])
def test_the_non_dealer_wins_three_spoilt_tricks_and_no_other_tie(spoiler_leads):
    options = {"spoiler_leads": spoiler_leads, "non_dealer_wins_ties": True}
    end = played("K Q 9|K Q 9", "K raise accept K Q Q 9 9", **options)
    assert Game(end.rules).after(end).points == (2, 0)
    assert played("K Q 9|K Q 9", "K K Q Q 9 9", spoiler_leads=spoiler_leads).winner is None
    assert played("K Q 9|A Q 9", "K A Q Q", **options).winner == 1


def test_a_six_takes_the_place_of_the_eight():
    assert played("6 6 9|7 A K", "6 A 6 K", sixes=True).winner == 0
    assert played("6 6 9|7 A K", "6 7", sixes=True).seat == 1
    assert played("9 6 7|A K Q", "", sixes=True).hand(0) == ("7", "6", "9")
    with pytest.raises(InputError, match=r"'6' is not in this pack.*--sixes"):
        played("6 6 9|7 A K", "")
    with pytest.raises(InputError, match="'8' is not in this pack, which has 6"):
        played("6 6 9|7 A K", "8", sixes=True)


@pytest.mark.parametrize("name", [*HOUSE_RULES, "sixes"])
def test_an_option_is_true_or_false(name):
    with pytest.raises(InputError, match=f"{name} must be True or False"):
        Rules(**{name: "no"})


@pytest.mark.parametrize("mix", [*MIXES, ("sixes",), ("sixes", "doubling")], ids="+".join)
def test_the_options_survive_json_pickles_and_records(mix, record, caplog):
    rules, rng = with_options(mix, 3, 4), random.Random(1)
    state = Round.shuffled(rng, (2, 3), rules)
    for _ in range(3):
        state = state.after(state.actions()[0])
    for each in state, state.view(), Game(rules), truc.Rubber(rules):
        assert type(each).from_json(each.to_json()) == each == pickle.loads(pickle.dumps(each))
    assert read_record(record(f"{heading(rules)}0-0 | 7 7 A | ? | A"), None)[0] == rules
    assert not caplog.messages


def test_the_usual_rules_are_written_as_they_always_were():
    assert (SAMPLES / "truc-record-v1.txt").read_text().startswith(heading(Rules(4, 2, 3)))
    assert Game(points=(8, 10)).to_json() in (SAMPLES / "states-v1.jsonl").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "doubling: yes\nspoiler_leads: yes\nnon_dealer_wins_ties: yes",
        "Doubling, spoiler leads, non-dealer wins ties",
        "--doubling --spoiler-leads --non-dealer-wins-ties",
    ],
)
def test_settings_are_read_however_they_are_put(line, record):
    assert read_record(record(f"{line}\n{ROUND}"), None)[0] == Rules(**EVERY_HOUSE_RULE)


@pytest.mark.parametrize(
    ("line", "message"),
    [("doubling: twice", "doubling is yes or no"), ("dubling: yes", "did you mean 'doubling'")],
)
def test_a_faulty_setting_is_refused(line, message, record):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_record(record(f"{line}\n{ROUND}"), None)


@pytest.mark.parametrize(
    ("written", "asked", "names"),
    [
        (Rules(), Rules(doubling=True), ("by the usual rules", "with doubling")),
        (Rules(doubling=True), Rules(), ("with doubling", "by the usual rules")),
        (Rules(sixes=True), Rules(spoiler_leads=True), ("with sixes", "with spoiler_leads")),
    ],
)
def test_a_record_keeps_its_own_rules_and_both_are_named(written, asked, names, record, caplog):
    assert read_record(record(heading(written) + ROUND), asked)[0] == written
    (message,) = caplog.messages
    assert "is of Le Truc {}, so it is not read as Le Truc {}".format(*names) in message


def test_a_typed_record_takes_the_rules_that_it_does_not_give(record, caplog):
    found, _ = read_record(record(f"version: 1\ntarget: 11\n{ROUND}"), Rules(doubling=True))
    assert (found, caplog.messages) == (Rules(target=11, doubling=True), [])


def test_a_record_of_piquet_is_named_as_one(record):
    with pytest.raises(InputError, match="is a record of Piquet, not of Le Truc"):
        truc.review(SAMPLES / "piquet-partie-v1.txt")
    with pytest.raises(InputError, match=r"of Piquet \(voleur\), not of Le Truc"):
        truc.review(record("game: voleur\ndeal 1"))
    assert len(read_record(record(f"Elder: Ann\n{ROUND}"), None)[1]) == 1


def test_a_game_refuses_a_round_under_other_rules():
    with pytest.raises(InputError, match=r"under Rules\(.*doubling=True\), and the game under"):
        Game().after(played("7 A 9|8 8 K", "concede", doubling=True))
