from pathlib import Path

import pytest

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
