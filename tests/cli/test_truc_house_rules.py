"""The house rules and the pack of sixes, through the commands."""

import dataclasses
import json
import re
from pathlib import Path

import pytest
from truc_oracle import EVERY_HOUSE_RULE

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc._play.prefetch import Prefetcher

RULES = truc.Rules(3, 3, 3, **EVERY_HOUSE_RULE)
PACK = "--ranks", 3, "--copies", 3, "--target", 3
HOUSE = *PACK, "--doubling", "--spoiler-leads", "--non-dealer-wins-ties"
SAMPLE = Path(__file__).parents[1] / "samples" / "truc-house-record-v1.txt"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_more_solving(monkeypatch):
    truc.solution_at((0, 0), rules=RULES)
    monkeypatch.setattr("cardsolve.truc._game.rounds._solved", None)
    monkeypatch.setattr("cardsolve.truc._game.whole_game.solve_pair", None)


def without_figures(text):
    """Text in which any 6 or 8 is a card."""
    return re.sub(r"[0-9]*\.[0-9]+(?:e-[0-9]+)?|[0-9]+%", "", text)


def test_the_flags_give_the_librarys_figures(cli):
    assert cli("truc", "odds", *HOUSE, "--json").json["value"] == truc.win_chance(rules=RULES)
    advice = cli("truc", "advise", "--hand", "7 8 A", "--history", "7 7", *HOUSE, "--json").json
    assert advice["seat"] == "dealer"
    assert advice["best"] == truc.advise("7 8 A", "7 7", rules=RULES).best
    assert cli("truc", "solve", "--points", *HOUSE, "--out", "saved.zip").status == 0
    assert cardsolve.load("saved.zip").rules == RULES
    match = cli("truc", "match", "--against", "random", "--games", 200, *HOUSE, "--json")
    assert match.json["lower"] > 0.5
    assert cli("truc", "sheet", "--base", "saved.zip", *HOUSE).status == 0
    refused = cli("truc", "sheet", "--base", "saved.zip", "--alternate-raises").err
    assert "doubling=True" in refused and "alternate_raises=True" in refused


def test_a_table_is_graded_under_the_rules_that_it_carries(cli):
    assert cli("truc", "table", *HOUSE, "--sixes", "--all", "--out", "table.parquet").status == 0
    assert cli("truc", "grade", "table.parquet", "--json").json["exploitability"] < 1e-5


@pytest.mark.parametrize(
    "command",
    [
        "advise --hand 78A --history 8 --why",
        "advise --hand 78A --history 8,8,7,raise --against 78A:1,88A:2,778:1 --why",
        "sheet",
        "sheet --habit bet_with_an_8_or_better --habit lead_an_8_with_a_pair_of_8s",
        "exploit --seat dealer --lock concedes_to_any_bet_without_an_8 --best-response",
        "grade --function mine.py:last",
    ],
)
def test_sixes_are_eights_under_another_name(command, cli, no_more_solving):
    Path("mine.py").write_text("def last(view):\n    return view.actions[len(view.history) % 2]\n")
    words = [word.replace("_", " ") for word in command.split()]
    eights = cli("truc", *words, *HOUSE)
    sixes = cli("truc", *(word.replace("8", "6") for word in words), *HOUSE, "--sixes")
    assert eights.status == sixes.status == 0, eights.err + sixes.err

    def plain(text):
        title = r"non_dealer_wins_ties and sixes|and non_dealer_wins_ties|,"
        return re.sub(title, "", " ".join(text.split())).replace("an 8", "a 8").split()

    assert [word.replace("6", "8") for word in plain(sixes.out)] == [
        word.replace("6", "8") for word in plain(eights.out)
    ]
    assert "8" in without_figures(eights.out)
    assert "8" not in without_figures(sixes.out)


def test_the_real_pack_with_sixes_uses_what_is_shipped(empty_cache):
    sixes = truc.advise("7 6 9", "6", me=8, opponent=10, rules=truc.Rules(sixes=True))
    eights = truc.advise("7 8 9", "8", me=8, opponent=10)
    assert list(sixes.values) == ["7", "6", "9", "raise", "reste"]
    assert list(sixes.values.values()) == list(eights.values.values())
    assert not empty_cache.exists()


def test_one_saved_round_serves_both_packs(cli, no_more_solving):
    solution = truc.solution_at((0, 0), rules=RULES)
    solution.save("saved.zip")
    sixes = dataclasses.replace(RULES, sixes=True)
    view = truc.Round.of(("7 6 A", "6 6 A"), rules=sixes).after("6").view()
    expected = truc.advise(view)
    assert solution.advise(view) == expected
    assert truc.Bot(solution).probabilities(view) == expected.probabilities
    asked = "truc", "advise", "--base", "saved.zip", "--hand", "6 6 A", "--history", "6"
    assert cli(*asked, "--sixes", "--json").json["best"] == expected.best
    assert "--sixes" in cli(*asked).err
    with pytest.raises(InputError, match="'8' is not in this pack"):
        truc.rules_of_thumb(truc.solution_at((0, 0), rules=sixes), "bet with an 8")


def test_the_report_names_the_rules_and_the_sixes(cli):
    assert cli("truc", "report", *HOUSE, "--sixes", "--out", "report.html").status == 0
    page = Path("report.html").read_text("utf-8")
    assert "<h1>Le Truc at 0-0, with doubling, spoiler_leads, non_dealer_wins_ties and" in page
    assert "Cards rank 7 6 A" in page and "After a lead of 6" in page
    lines = json.loads(re.search("const lines = (.*);", page)[1])
    assert "6" in "".join(lines) and "8" not in "".join(lines)


def test_a_game_is_resumed_and_reviewed_under_its_own_rules(cli, monkeypatch):
    def play(*typed, flags):
        waiting = list(typed)

        def answer(prompt):
            return waiting.pop(0) if waiting else re.match(r"Choose (\w+)", prompt)[1]

        monkeypatch.setattr("builtins.input", answer)
        return cli("truc", "play", *flags)

    monkeypatch.setattr(Prefetcher, "expect", lambda *_: None)
    flags = *HOUSE, "--sixes", "--seed", 1, "--deal", "7 6 6", "--record", "game.txt"
    said = " ".join(play("help", "8", "hint", "6", "quit", flags=flags).out.split())
    for text in "rank 7 6 A", "A raise doubles the stake.", "which has 6 in its", "How often":
        assert text in said
    resumed = play(flags=("--resume", "game.txt", "--alternate-raises"))
    assert "the game." in resumed.out
    assert "and sixes, so it is not read as Le Truc with alternate_raises" in " ".join(
        resumed.err.split()
    )
    reviewed = cli("truc", "review", "game.txt", "--json")
    assert "7 6 6" in [decision["hand"] for decision in reviewed.json["decisions"]]
    assert "not read as" not in reviewed.err


def test_a_stored_record_with_house_rules_opens():
    found = {(verdict.seat, verdict.history, verdict.action) for verdict in truc.review(SAMPLE)}
    assert found == {("dealer", "6", "6"), ("dealer", "6 6", "7"), ("dealer", "6 6 7 7 A", "A")}
