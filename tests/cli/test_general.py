"""`solve` for any game, and work done ahead: by `prepare`, and by `play` while its user thinks."""

import time
from pathlib import Path

import pytest

from cardsolve import truc
from cardsolve.truc._play.prefetch import likely_scores

TOY = "--ranks", 3, "--copies", 2, "--target", 2
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_file_that_we_wrote_is_solved(cli, tmp_path):
    pack = "--points", "--ranks", 2
    assert cli("truc", "efg", *pack, "--out", tmp_path / "k.efg").status == 0
    ours = cli("truc", "solve", *pack, "--gamma", 2, "--plot", tmp_path / "truc.svg", "--json").json
    read = cli("solve", tmp_path / "k.efg", "--algorithm", "lp", "--json").json
    assert ours["lower"] <= read["value"] <= ours["upper"]
    assert "dcfr(gamma=2)" in (tmp_path / "truc.svg").read_text()


def test_a_small_policy_is_shown_and_can_be_exported_and_plotted(cli, tmp_path):
    files = "--export", tmp_path / "table.csv", "--plot", tmp_path / "plot.png"
    out = cli("solve", EXAMPLES / "bluff.efg", "--algorithm", "lp", *files).out
    assert "0 loser 75.0% bet 16.7% -1.0000" in " ".join(out.split())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["plot.png", "table.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "game.csv", "--export", "game.csv"], "the game and --export name the same file"),
        (["solve", "game.csv", "--plot", "plot.doc"], "end it in .png"),
        (["solve", "game.csv", "--export", "table.doc"], "end it in .csv"),
        (["solve", "game.csv", "--algorithm", "lp", "--alpha", 1], "lp has no alpha"),
        (["solve", "lost.nfg"], "cannot read lost.nfg"),
        (["truc", "solve", "--all", "--plot", "plot.png"], "--plot is for one round"),
        (["truc", "solve", "--gamma", 9], "for Le Truc, gamma must be a number from 0 to 8"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("game.csv").write_text("1,0\n0,1\n")
    outcome = cli(*arguments)
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1,0\n0,1\n"]


def test_a_dry_run_says_how_much_disk_and_writes_nothing(cli, empty_cache):
    plan = cli("prepare", "--dry-run", "--json").json
    assert plan["rounds"] == 144 and 3e8 < plan["estimate"] < 5e8
    assert not empty_cache.exists()


def test_after_prepare_no_round_is_solved(cli, empty_cache):
    outcome = cli("prepare", "--game", "truc", *TOY)
    assert "This takes about" in outcome.out and "Ready" in outcome.out
    before = {*empty_cache.iterdir()}
    assert len([*empty_cache.glob("truc-*-at-*")]) == 4
    assert cli("truc", "advise", "--hand", "7 8 A", "--history", "8 A", "--me", 1, *TOY).status == 0
    assert {*empty_cache.iterdir()} == before


@pytest.mark.slow
def test_prepare_builds_piquets_tablebase(cli):
    assert cli("prepare", "--game", "piquet", "--json").json["bytes"] > 4e7


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--game", "whist"], "truc"),
        (["--score", "12-0"], "legal scores are 0 to 11"),
        (["--score", "0-0", "--no-rounds"], "cannot go with --no-rounds"),
        (["--score", "0-0"], "raise CARDSOLVE_CACHE_MB"),
    ],
)
def test_what_cannot_be_prepared_is_refused(cli, monkeypatch, flags, message):
    monkeypatch.setenv("CARDSOLVE_CACHE_MB", "1")
    outcome = cli("prepare", *flags)
    assert outcome.status == 2 and message in outcome.err


def test_the_likely_scores_have_the_deal_passed():
    view = truc.Round.of(("7 7 8", "9 9 T"), (10, 3)).view()
    assert likely_scores(view, 1) == [(10, 3), (4, 10), (3, 11), (5, 10)]


def test_play_solves_the_next_scores_while_its_player_thinks(
    cli, empty_cache, monkeypatch, tmp_path
):
    def solved():
        return {path.name.split("-at-")[1][:3] for path in empty_cache.glob("truc-*-at-*")}

    def think(_prompt):
        deadline = time.monotonic() + 120
        while len(solved()) < 3 and time.monotonic() < deadline:
            time.sleep(0.1)
        return "quit"

    monkeypatch.setattr("builtins.input", think)
    assert cli("truc", "play", "--seed", 1, "--record", tmp_path / "r", *TOY).status == 0
    assert solved() == {"0-0", "0-1", "1-0"}
