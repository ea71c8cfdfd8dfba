"""Le Truc's commands for advice and solutions."""

import re

import pyarrow.parquet
import pytest

import cardsolve
from cardsolve import truc

SMALL = "--ranks", 4, "--copies", 2, "--target", 3
POSITION = "--hand", "7 A 9", "--history", "K", "--me", 8, "--opponent", 10


def test_advise(cli):
    advice = truc.advise("7 A 9", "K", me=8, opponent=10)
    result = cli("truc", "advise", *POSITION, "--json").json
    assert (result["best"], result["unit"], result["on_path"]) == (advice.best, "win chance", True)
    assert result["actions"] == [
        {"action": action, "probability": probability, "value": advice.values[action]}
        for action, probability in advice.probabilities.items()
    ]
    text = cli("truc", "advise", *POSITION).out
    assert "You are the dealer, on 8 to 10" in text
    assert f"{advice.values['reste']:.2%}" in text


def test_solve_saves_what_it_reports(cli, tmp_path):
    outcome = cli("truc", "solve", "--score", "1-0", *SMALL, "--out", tmp_path / "s", "--json")
    result = outcome.json
    assert result["lower"] <= 0.628509 <= result["upper"]
    assert result["exploitability"] <= 1e-4
    assert {"unit", "iterations", "seconds"} <= result.keys()
    assert cardsolve.load(tmp_path / "s").value == result["value"]


def test_solve_says_when_it_fell_short(cli):
    outcome = cli("truc", "solve", "--points", *SMALL, "--iterations", 3)
    assert "(points, for the non-dealer)" in outcome.out
    assert "short of what was asked for" in outcome.out
    assert "Fell short" in outcome.err


def test_solve_all_and_odds_agree(cli, tmp_path):
    solved = cli("truc", "solve", "--all", *SMALL, "--values", tmp_path / "v.json", "--json").json
    assert solved == cli("truc", "odds", *SMALL, "--json").json
    assert solved["scores"]["1-0"]["value"] == pytest.approx(0.628509, abs=1e-5)
    assert (tmp_path / "v.json").exists()


def test_odds_prints_every_score_and_the_rubber(cli):
    lines = cli("truc", "odds").out.splitlines()
    grid = [[float(word) for word in line.split()[1:]] for line in lines[3:15]]
    assert [len(row) for row in grid] == [12] * 12
    assert grid[8][10] == pytest.approx(31.46, abs=0.04)
    assert any("wins the rubber" in line for line in lines)


def test_table(cli, tmp_path):
    path = tmp_path / "policy.parquet"
    said = cli("truc", "table", *SMALL, "--out", path).out
    assert re.search(r"at least 99\.\d% of the play and 99\.\d% of the bets", said)
    likely = cli("truc", "table", *SMALL, "--out", path, "--json").json
    every = cli("truc", "table", *SMALL, "--out", path, "--all", "--json").json
    assert likely["share_of_bets"] >= 0.99 and every["share_of_bets"] == 1
    assert likely["rows"] < every["rows"] == len(pyarrow.parquet.read_table(path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("advise --hand 777 --history 777", "one too many"),
        ("advise --hand 789 --me 12", "legal scores are 0 to 11"),
        ("solve --score 12-0", "legal scores are 0 to 11"),
        ("solve --score eight", "'eight' is not a score"),
        ("solve --score 1-1 --points", "one or the other"),
        ("solve --all --iterations 5", "--iterations is for one round"),
        ("solve --values v.json", "--values goes with --all"),
        ("solve --out no/such/folder", "there is no folder"),
        ("table --out policy.txt", "cannot tell the format"),
        ("table --out policy.csv --min-reach 2", "from 0 to 1"),
        ("odds --ranks 9", "ranks must be"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, message, empty_cache):
    outcome = cli("truc", *arguments.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert not empty_cache.exists()


def test_help_does_not_import_numba(python):
    outcome = python("-X", "importtime", "-m", "cardsolve", "truc", "--help")
    assert "advise" in outcome.out
    assert "numba" not in outcome.err


@pytest.mark.parametrize(("history", "me", "opponent"), [("", 10, 8), ("K", 8, 10)])
def test_advise_takes_a_score_with_the_non_dealers_points_first(cli, history, me, opponent):
    asked = "truc", "advise", "--hand", "7 A 9", "--history", history
    assert cli(*asked, "--score", "10-8").out == cli(*asked, "--me", me, "--opponent", opponent).out
    assert "either --score, or --me" in cli(*asked, "--score", "10-8", "--me", me).err
