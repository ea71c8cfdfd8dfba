"""What is plain in a user's file is read, and whatever is skipped is named."""

import dataclasses
import re
from pathlib import Path

import pytest
from truc_oracle import SMALL

import cardsolve
from cardsolve import InputError, piquet, truc
from cardsolve.truc._habits.habit import restated
from cardsolve.truc._habits.parser import parse_habit
from cardsolve.truc._rules.record import read_record

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
ROUND = "8-8 | *7A9 | ? | 9 K raise concede"
YOUNGER = """younger: 7S AH JH TH 8H AD QD JD 7D KC JC 7C
elder takes: 5
younger discards: 8H 7D 7C
younger draws: AS QH 9S
"""
BLANCHE = """elder: AS TS 9S 8S 7S AH TH 9H 8H 7H AD AC
younger: KS QS JS KH QH JH KD QD JD KC QC JC
talon: TD 9D 8D 7D TC 9C 8C 7C
elder discards: 7H
younger discards: JC
play:
"""
SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def file(tmp_path):
    def write(text, name="record.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "heading",
    [
        "Deal 6, score 20-160",
        "Deal #6 (score: 20\u2013160)",
        "deal 6 of 6, 20 to 160",
        "Deal 6: 20-160",
        "Last deal at 20-160",
        "Score 20:160, sixth deal",
        "deal = 6\nscore = 20-160",
        "Score 20-160\nDeal 6",
        "Deal 6, score 20-160\ndeal 6\nscore: 20-160",
    ],
)
def test_a_deals_heading_is_read_however_it_is_put(file, caplog, heading):
    assert piquet.read_view(file(f"{heading}\nelder: {HAND}")).standing == (20, 160, 1)
    assert not caplog.messages


def test_the_last_deal_is_advised_for_the_partie_and_says_so(file, cli):
    outcome = cli("piquet", "advise", file(f"Club night, deal 6, score 20-160\nelder: {HAND}"))
    assert "the last deal of a partie, with Elder on 20 and Younger on 160" in flat(outcome.out)
    assert "final payment" in flat(outcome.out)
    assert "line 1: 'Club night' is not understood" in outcome.err


@pytest.mark.parametrize("line", ["Younger must discard", "younger must discard = yes"])
def test_piquets_rule_option_needs_no_colon(file, line):
    assert piquet.read_view(file(f"{line}\nelder: {HAND}")).rules.younger_must_discard


@pytest.mark.parametrize(
    "title",
    [
        "last trick: 10",
        "Last deal",
        "Score 28-14",
        "Deal 1, 20:30",
        "Play at the club",
        "Version 2",
    ],
)
def test_a_title_is_named_and_the_record_still_opens(file, caplog, title):
    assert piquet.read_view(file(f"{title}\nelder: {HAND}")).standing is None
    assert read_record(file(f"\n{title}\n{ROUND}"), truc.Rules())[0] == truc.Rules()
    assert f"line 2: {title!r} is not understood" in caplog.messages[1]
    assert f"line 1: {title!r} is not understood" in caplog.messages[0]


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("target = 11", truc.Rules(target=11)),
        ("Target 11", truc.Rules(target=11)),
        ("Game to 11 points", truc.Rules(target=11)),
        ("copies=5, target=11, alternate raises", truc.Rules(8, 5, 11, True)),
    ],
)
def test_le_trucs_settings_are_read_however_they_are_put(file, caplog, line, rules):
    assert read_record(file(f"{line}\n{ROUND}"), truc.Rules())[0] == rules
    assert not caplog.messages


@pytest.mark.parametrize(
    "label", ["Round 1: ", "Round #1 ", "1. ", "1) ", "1 | ", "Game 2, round 3 | ", "Score: "]
)
def test_a_numbered_round_is_reviewed(file, caplog, label):
    plain = read_record(file(f"{ROUND}\n{ROUND}"), truc.Rules())
    assert read_record(file(f"{label}{ROUND}\n{label}{ROUND}"), truc.Rules()) == plain
    assert not caplog.messages


@pytest.mark.parametrize("first", [f"Tuesday {ROUND}", "targt = 11", "? | 7a9 | ? | 9 K"])
def test_a_first_line_that_is_nearly_right_is_refused(file, first):
    with pytest.raises(InputError, match="line 1: "):
        read_record(file(f"{first}\n{ROUND}"), truc.Rules())


def test_a_setting_that_overrides_another_is_named(file, caplog):
    read_record(file(f"target: 11\n{ROUND}"), truc.Rules(target=15))
    piquet.read_view(file(f"younger must discard: yes\nyounger must discard: no\nelder: {HAND}"))
    assert "target is 11 here, which overrides 15" in caplog.messages[0]
    assert "line 2: this overrides" in caplog.messages[1]


def test_a_carte_blanche_that_is_not_mentioned_is_pointed_out(file, cli):
    silent, said, denied = (
        cli("piquet", "score", file(BLANCHE + line), "--json")
        for line in ("", "carte blanche: elder", "carte blanche: no")
    )
    assert "Elder holds carte blanche" in silent.err
    assert "add the line 'carte blanche: elder'" in silent.err
    assert silent.json == denied.json != said.json
    assert said.err == denied.err == ""


def test_advice_restates_the_calls_and_doubts_a_point_of_one_card(file, cli):
    outcome = cli("piquet", "advise", file(YOUNGER + "elder point: 8C"), "--effort", 0.01)
    assert "Younger to declare the point, holding AS 9S 7S" in outcome.out
    assert "Elder took 5 and Younger took 3. Elder called point of 1." in flat(outcome.out)
    assert "line 5: 8C is read as that one card" in outcome.err
    advice = piquet.advise(SAMPLES / "piquet-seat-v1.txt", effort=0.01)
    assert "Elder called point of 6; Younger said good." in advice.description
    assert advice.description.endswith("Tricks: Elder 2, Younger 0.")


def test_cards_that_a_seat_cannot_know_are_named_as_left_out(file, caplog):
    plain = piquet.read_view(file(YOUNGER))
    assert not caplog.messages
    assert piquet.read_view(file(YOUNGER + "elder discards: 8S 7H 9H 8D 9D")) == plain
    assert "line 5: only Younger's hand is given" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "skipped"),
    [
        (
            "a.csv",
            "My edits\nnote,hand,history,action,probability\n"
            ",[7 7 8],[raise],accept,1\n\nfold?,,,,",
            ["line 1: 'My edits' is not understood", "Row 5 of .* has only 'fold\\?'"],
        ),
        (
            "a.json",
            '[{"hand": "7 7 8", "history": "raise", "action": "accept", "probability": 1}, {},'
            '{"Hand": "7 7 A"}]',
            ["Row 3 of .* has only '7 7 A'"],
        ),
    ],
)
def test_the_lines_of_a_table_that_are_skipped_are_named(file, caplog, name, text, skipped):
    base = truc.solution_at((0, 1), rules=SMALL)
    caplog.clear()
    truc.grade(file(text, name), base)
    for message, pattern in zip(caplog.messages, skipped, strict=True):
        assert re.search(pattern, message)


def test_a_table_is_graded_in_the_round_that_it_is_of(cli, tmp_path):
    solution, path = truc.solution_at((1, 0), rules=SMALL), tmp_path / "t.parquet"
    solution.export(path)
    outcome = cli("truc", "grade", path, "--json")
    assert (outcome.json["score"], outcome.err) == ([1, 0], "")
    assert outcome.json["value"] == pytest.approx(solution.value)
    elsewhere = cli("truc", "grade", path, "--score", "0-0")
    assert (elsewhere.status, "of the round at 1-0, not at 0-0" in elsewhere.err) == (2, True)
    older = cli("truc", "grade", SAMPLES / "truc-table.parquet", "--ranks", 2, "--copies", 3)
    assert "the solution for points" in older.out
    assert cli("truc", "grade", SAMPLES / "truc-table-with-rules.parquet", "--json").json[
        "score"
    ] == [1, 0]


@pytest.mark.parametrize(
    ("lock", "words"),
    [
        ("always raises with 7 7", "He always raises when he holds a pair of 7s"),
        ("raise with 7 8", "He always raises when he holds a 7 or an 8"),
        ("bet with 8 7 7 or AAA", "when he holds a pair of 7s and an 8 or three As"),
        ("concedes to any raise without a 7", "concedes facing a raise unless he holds a 7"),
        ("never wins as follower in trick 1 or 2", "wins the trick as follower in trick 1 or 2"),
    ],
)
def test_a_lock_is_restated(lock, words):
    assert restated(parse_habit(lock)).endswith(words)


def test_a_lock_with_a_repeated_rank_means_a_pair():
    def with_a_pair(view):
        return "raise" if view.hand.count("7") > 1 and "raise" in view.actions else None

    base = truc.solution_at((0, 1), rules=SMALL)
    pair, function, single = (
        truc.exploit(base, lock, seat="dealer", adapts=False)
        for lock in ("always raises with 7 7", with_a_pair, "always raises with 7")
    )
    assert pair.gain == pytest.approx(function.gain, abs=1e-7)
    assert [*pair.locks.values()] == pytest.approx([*function.locks.values()], abs=1e-6)
    assert single.gain > pair.gain + 0.01
    with pytest.raises(InputError, match="put 'or' between holdings"):
        parse_habit("always raises with 7 7 8 8")


def test_a_lock_says_what_share_of_decisions_it_changed(cli):
    def exploit(*locks):
        given = [word for lock in locks for word in ("--lock", lock)]
        round_ = "--ranks", 4, "--copies", 2, "--target", 3, "--score", "1-1"
        return cli("truc", "exploit", *round_, "--seat", "dealer", "--best-response", *given)

    idle = exploit("never raises")
    assert "He never raises. That changes 0.0% of his decisions." in idle.out
    assert "he can still say mon reste" in idle.err
    both = exploit("never raises", "never reste")
    assert float(re.search(r"mon reste. That changes (.*)%", both.out)[1]) > 10


def test_a_blueprints_own_scores_value_the_partie(tmp_path):
    piquet.blueprint().save(tmp_path / "copy.zip")
    custom = cardsolve.load(tmp_path / "copy.zip")
    custom._counts["scores"][:] = 0
    custom._counts["scores"][100, 0] = 1  # Elder always makes 100, and Younger nothing.
    ending = piquet.read_view(SAMPLES / "piquet-seat-v1.txt")
    ending = dataclasses.replace(ending, standing=(0, 0, 2))
    for value in (
        lambda b: piquet.advise_discard(HAND, standing=(0, 0, 2), blueprint=b, effort=0.05),
        lambda b: piquet.advise(ending, blueprint=b),
    ):
        # This Elder is Younger in the last deal, so he is all but sure to be rubiconed.
        assert value(custom).options[0].value < -150 < value(None).options[0].value


def test_the_discards_that_cannot_be_told_apart_are_named(capsys):
    def option(card, loss, error):
        return piquet.Discard((card,), 9 - loss, 0.4, loss, error, {"point": 0.5})

    options = option("7S", 0, 0), option("8S", 0.2, 0.01), option("9S", 0.3, 0.5)
    print(piquet.DiscardAdvice(options, option("TS", 0.1, 0.2), None, "points", 100))
    assert capsys.readouterr().out.partition("from the first:")[2].split() == ["9S", "TS"]
