"""The table of several scores: its rows, its filters, and stopping on the way."""

import gc
import json
import re
import runpy
import weakref
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import cardsolve
from cardsolve import InputError, truc
from cardsolve._core import cache
from cardsolve.truc._game import game_table

ROOT = Path(__file__).parents[3]
TOY, FLAGS = truc.Rules(2, 3, 3), ("--ranks", 2, "--copies", 3, "--target", 3)
SCORES = [(0, 2), (1, 2), (2, 0)]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "policy.parquet"
    truc.write_table(path, SCORES, rules=TOY)
    return path


@pytest.fixture
def listed(monkeypatch):
    """The scores that have been listed. Ctrl-C is pressed when the third is first come to."""
    scores, write_round = [], game_table.write_round

    def write(path, solution, min_reach):
        scores.append(solution.score)
        if len(scores) == 3:
            raise KeyboardInterrupt
        return write_round(path, solution, min_reach)

    monkeypatch.setattr(game_table, "write_round", write)
    return scores


def test_it_has_each_rounds_own_table_by_score_and_seat(whole):
    rounds = [truc.solution_at(score, rules=TOY).table() for score in SCORES]
    by_seat = [table.sort_by([("seat", "descending")]) for table in rounds]
    loaded = cardsolve.load(whole)
    assert loaded == pa.concat_tables(by_seat)
    assert loaded.schema.metadata[b"score"] == b"0-2 1-2 2-0"
    least = min(json.loads(table.schema.metadata[b"share_of_bets"]) for table in rounds)
    assert json.loads(loaded.schema.metadata[b"share_of_bets"]) == least


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_the_command_writes_the_same_table_in_any_format(whole, cli, tmp_path, suffix):
    scores = "--score", "2-0", "--score", "0-2", "--score", "1-2", "--score", "2-0"
    outcome = cli("truc", "table", *FLAGS, *scores, "--out", path := tmp_path / f"a.{suffix}")
    assert cardsolve.load(path) == cardsolve.load(whole)
    assert "worst among its 3 scores" in outcome.out and "0 of 3 scores" in outcome.err


def test_all_is_every_score(cli, tmp_path):
    flags = "--ranks", 2, "--copies", 3, "--target", 2, "--sixes", "--out", tmp_path / "a.parquet"
    told = cli("truc", "table", *flags, "--score", "all", "--all", "--json").json
    rows = pd.read_parquet(tmp_path / "a.parquet")
    assert (told["rows"], told["share_of_play"]) == (len(rows), 1)
    assert rows.groupby(["seat", "me", "opponent"]).ngroups == 8 and "7 6 6" in {*rows.dealt}


def test_a_filter_by_score_reads_no_other_scores_bytes(whole, tmp_path):
    data, footer = bytearray(whole.read_bytes()), pyarrow.parquet.ParquetFile(whole)
    for number in range(footer.num_row_groups):
        if {*footer.read_row_group(number)["me"].to_pylist()} != {1}:
            group = footer.metadata.row_group(number)
            for column in map(group.column, range(group.num_columns)):
                start = column.dictionary_page_offset or column.data_page_offset
                size = column.total_compressed_size
                data[start : start + size] = bytes(size)
    (wiped := tmp_path / "wiped.parquet").write_bytes(data)
    found = pd.read_parquet(wiped, filters=[("me", "==", 1), ("opponent", "==", 2)])
    assert len(found) and found.equals(
        pd.read_parquet(whole).query("me == 1").reset_index(drop=True)
    )
    with pytest.raises(cardsolve.FileError):
        cardsolve.load(wiped)


def test_one_round_of_it_can_be_graded_but_not_all(whole):
    with pytest.raises(InputError, match="one round at a time"):
        truc.grade(whole)
    rows = pd.read_parquet(whole).query("me + opponent == 3")
    assert truc.grade(rows, truc.solution_at((1, 2), rules=TOY)).exploitability < 1e-4


def stop_part_way(path):
    with pytest.raises(KeyboardInterrupt):
        truc.write_table(path, SCORES, rules=TOY)


def test_a_stopped_run_spares_the_old_file_and_resumes(whole, empty_cache, listed, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (path := folder / "policy.parquet").write_text("the old table")
    stop_part_way(path)
    assert [file.read_text() for file in folder.iterdir()] == ["the old table"]
    truc.write_table(path, SCORES[::-1], rules=TOY)
    assert listed[3:] == [listed[2]] and path.read_bytes() == whole.read_bytes()
    assert not [entry for entry in cache.entries() if entry.path.is_dir()]


def test_a_damaged_part_is_made_again(whole, empty_cache, listed, tmp_path):
    stop_part_way(path := tmp_path / "policy.parquet")
    (part,) = empty_cache.glob("*/0-2.parquet")
    part.write_bytes(part.with_name("2-0.parquet").read_bytes())
    truc.write_table(path, SCORES, rules=TOY)
    assert listed[3:] == [(0, 2), (1, 2)] and path.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("other", [{"min_reach": 0.01}, {"rules": truc.Rules(2, 3, 3, sixes=True)}])
def test_parts_are_not_reused_under_other_options(empty_cache, listed, tmp_path, other):
    stop_part_way(tmp_path / "policy.parquet")
    truc.write_table(tmp_path / "policy.parquet", SCORES, **{"rules": TOY} | other)
    assert sorted(listed[3:]) == SCORES


def test_a_round_is_freed_before_the_next_is_listed(monkeypatch, tmp_path):
    analyses, alive, write_round = [], [], game_table.write_round

    def write(path, solution, min_reach):
        alive.append(sum(analysis() is not None for analysis in analyses))
        analyses.append(weakref.ref(solution._advised))
        return write_round(path, solution, min_reach)

    monkeypatch.setattr(game_table, "write_round", write)
    gc.disable()  # The command collects seldom.
    try:
        truc.write_table(tmp_path / "policy.parquet", SCORES, rules=TOY)
    finally:
        gc.enable()
    assert alive == [0, 0, 0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--score all --score 1-1", "give no other"),
        ("--score all --points", "one or the other"),
        ("--score 1-1 --score 12-0", "legal scores are 0 to 11"),
        ("--score 1-1 --score every", "'every' is not a score"),
    ],
)
def test_bad_scores_are_refused_before_any_work(cli, empty_cache, tmp_path, flags, message):
    outcome = cli("truc", "table", "--out", tmp_path / "a.csv", *flags.split())
    assert outcome.status == 2 and message in outcome.err and not empty_cache.exists()


@pytest.mark.parametrize("scores", [[], (8, 10), "8-10", None])
def test_scores_must_be_a_list_of_pairs(tmp_path, scores):
    with pytest.raises(InputError, match="score"):
        truc.write_table(tmp_path / "a.csv", scores)


@pytest.mark.slow
def test_the_tutorials_bluffing_rates_are_those_of_betting(tmp_path, monkeypatch):
    """The block is fenced as `py`, so that the manual's tests do not run it a second time."""
    monkeypatch.chdir(tmp_path)
    # The table and `betting` then share each round's analysis, which is most of the work.
    monkeypatch.setattr(game_table, "fetch_or_solve", lambda _, score, __: truc.solution_at(score))
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    Path("rates.py").write_text(re.search("```py\n(.*?)```", tutorial, re.S)[1], "utf-8")
    made = runpy.run_path("rates.py")

    counts = pd.DataFrame(
        (*(score if row.seat == "non-dealer" else score[::-1]), row.bets, row.bluffs)
        for score in made["scores"]
        for row in truc.betting(truc.solution_at(score))
    ).set_axis(["me", "opponent", "bets", "bluffs"], axis="columns")
    totals = counts.groupby(["me", "opponent"]).sum()
    totals = totals[totals.bets > 0]
    expected = (totals.bluffs / totals.bets).to_dict()
    assert made["by_score"].dropna().to_dict() == pytest.approx(expected, rel=0.01)
    assert Path("bluffs.png").stat().st_size
