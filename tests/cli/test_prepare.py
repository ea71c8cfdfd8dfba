"""Work done ahead of time: by `prepare`, and by `play` while its player thinks."""

import time

import pytest

from cardsolve import truc
from cardsolve._cli.truc.ahead import likely_scores

TOY = "--ranks", 3, "--copies", 2, "--target", 2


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
