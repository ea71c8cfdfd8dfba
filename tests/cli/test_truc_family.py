"""`cardsolve put` and `cardsolve truco`."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from cardsolve import truc
from cardsolve.truc._play.prefetch import Prefetcher

PACK = "--ranks", 4, "--copies", 2, "--target", 4
SMALL = replace(truc.PAULISTA, ranks=4, copies=2, target=4)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_commands_give_the_librarys_figures(cli):
    position = "--hand", "zap 3 2", "--history", "A truco seis", "--vira", "3♦"
    advice = truc.advise("KC 3 2", "A truco seis", rules=SMALL, vira="3")
    assert cli("truco", "advise", *position, *PACK).out == f"{advice}\n"
    put = replace(truc.PUT, ranks=4, copies=2, target=4)
    assert cli("put", "odds", *PACK, "--json").json["value"] == truc.win_chance(rules=put)
    match = "match", "--variant", "Mineiro", "--against", "random", "--games", 100, "--json"
    assert cli("truco", *match, *PACK).json["lower"] > 0.5


def test_a_game_is_played_resumed_and_reviewed(cli, monkeypatch):
    def play(turns, *flags):
        left = iter(range(turns))

        def answer(prompt):
            return "quit" if next(left, None) is None else re.split("[ ,]", prompt)[1]

        monkeypatch.setattr("builtins.input", answer)
        return cli("truco", "play", *flags)

    monkeypatch.setattr(Prefetcher, "expect", lambda *_: None)
    new = *PACK, "--seed", 2, "--vira", 3, "--deal", "zap 3"
    assert "the game." in play(99, *new, "--record", "whole.txt").out
    assert "To go on: cardsolve truco play --resume truco-1.txt" in play(1, *new).out
    assert not play(99, "--resume", "truco-1.txt").err
    record = Path("truco-1.txt").read_text()
    assert record == Path("whole.txt").read_text() and "0-0 | vira 3 | *KC " in record
    assert cli("truco", "review", "truco-1.txt", "--json").json["decisions"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("truco advise --hand 32A", "needs its vira"),
        ("truco play --deal 32A", "needs its vira"),
        ("truco advise --hand 32A --variant mineiro --vira 4", "turns no vira"),
        ("truco advise --hand 32A --variant gaucho", "--variant"),
        ("truco solve --all --vira 4", "--vira is for one round"),
        ("truco odds --vira 4", "No such option"),
        ("put efg --out a.efg --redeal", "No such option"),
        ("truco grade a.csv", "A grade"),
        ("put bundle --out app", "for Le Truc alone"),
        ("put solve --all --out a.zip", "for Le Truc alone"),
        ("put sheet --rules 5", "for Le Truc alone"),
        ("put exploit --seat dealer --lock bluffs", "for Le Truc alone"),
        ("put match --against random --policy a.zip", "for Le Truc alone"),
    ],
)
def test_what_a_game_does_not_have_is_refused(cli, command, message):
    outcome = cli(*command.split())
    assert outcome.status == 2 and message in outcome.err


def test_help_is_in_each_games_words(cli):
    assert "zap" in cli("truco", "advise", "--help").out
    assert "7 A 9" in cli("truc", "advise", "--help").out
    assert "bundle" not in cli("put", "--help").out
