"""The commands, in the other forms of the two-hand game."""

import re
from pathlib import Path

import pytest

from cardsolve import piquet

SAMPLES = Path(__file__).parents[2] / "samples"
SEAT, CHOUETTE = SAMPLES / "piquet-seat-v1.txt", SAMPLES / "piquet-chouette-v1.txt"
HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD 9D"
QUICK = "--effort", 0.02, "--threads", 1


@pytest.fixture
def play(cli, monkeypatch, capsys, tmp_path):
    """Take the first legal action at so many prompts, and then quit."""
    monkeypatch.chdir(tmp_path)

    def run(*flags, turns=1000):
        shown = []

        def reply(prompt):
            shown.append(capsys.readouterr().out)
            if len(shown) > turns:
                return "quit"
            if " cards (or" in prompt:
                return re.findall(r"holding (\w\w)", "".join(shown))[-1]
            return re.match(r"Choose (\w+)", prompt)[1]

        monkeypatch.setattr("builtins.input", reply)
        outcome = cli("piquet", "play", *flags)
        return outcome._replace(out="".join(shown) + outcome.out)

    return run


def test_a_partie_au_cent_is_played_resumed_scored_and_reviewed(play, cli):
    rules = "--target", 101, "--no-small-cards", "--seat", "younger", "--me", 95, "--opponent", 80
    out = play(*rules, "--seed", 1, "--against", "rules", turns=7).out
    first = cli("piquet", "review", "piquet-1.txt", *QUICK, "--json").json
    assert first["unit"] == "percentage points of the chance of the game"
    assert "Rubicon Piquet" not in play("--resume", "piquet-1.txt", "--target", 100).err
    assert "without --blanche-shown" in play("--resume", "piquet-1.txt", "--blanche-shown").err
    out += play("--resume", "piquet-1.txt").out
    for words in "in a game to 101", "which counts nothing", "counts out.", "game goes to the bot":
        assert words in out
    found = cli("piquet", "score", "piquet-1.txt", "--json").json
    bot, user = found["partie"]["games"]
    assert (bot >= 3, found["payment"], found["unit"]) == (True, bot - user, "games")
    assert f"Games: you {user}, the bot {bot}. Winner of the partie: the bot." in out
    assert "Winner of the partie: A." in cli("piquet", "score", "piquet-1.txt").out


def test_the_bot_shows_its_carte_blanche(play):
    out = play("--blanche-shown", "--against", "rules", "--deal", f"|{BLANCHE}", turns=0).out
    assert f"The bot shows {BLANCHE}." in out
    assert piquet.read_view("piquet-1.txt").blanche_cards == tuple(BLANCHE.split())


def test_a_carte_blanche_may_end_a_game_at_the_table(play):
    flags = "--target", 100, "--me", 0, "--opponent", 90, "--deal", f"|{BLANCHE}"
    out = play(*flags, "--against", "rules", turns=0).out
    assert "A double game goes to the bot, by 100 to 0." in out


def test_discard_and_advise_say_what_their_values_are(cli):
    flags = "piquet", "discard", "--hand", HAND, "--target", 150, *QUICK
    advice = piquet.advise_discard(
        HAND, rules=piquet.Rules(target=150), standing=(120, 70), effort=0.02
    )
    assert cli(*flags, "--score", "120-70").out == f"{advice}\n"
    assert cli(*flags, "--me", 120, "--opponent", 70).out == f"{advice}\n"
    found = cli("piquet", "advise", SEAT, "--target", 100, *QUICK, "--json").json
    assert (found["unit"], "Each later deal" in found["note"]) == (advice.unit, True)


def test_match(cli):
    flags = "--player", "rules", "--against", "random", "--pairs", 2, "--threads", 1
    assert "net wins in 100 games" in cli("piquet", "match", "--target", 100, *flags).out


def test_score_keeps_a_chouettes_sheet(cli):
    assert cli("piquet", "score", CHOUETTE).out == f"{piquet.read_sheet(CHOUETTE)}\n"
    found = cli("piquet", "score", CHOUETTE, "--json").json
    assert (found["balances"], found["next"]) == ({"A": 19, "B": -50, "C": 31}, ["C", "B"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["discard", "--hand", HAND, "--no-small-cards"], "give a --target too"),
        (["discard", "--hand", HAND, "--target", 100, "--deals-left", 2], "no deals left"),
        (["discard", "--hand", HAND, "--target", 100, "--score", "100-2"], "from 0 to 99"),
        (["play", "--target", 100, "--deals-left", 2], "no deals left"),
        (
            ["play", "--resume", SAMPLES / "piquet-stopped-v1.txt", "--target", 100],
            "Rubicon Piquet, not of Piquet au cent",
        ),
        (["match", "--target", 50], "100, 101 or 150"),
        (["advise", CHOUETTE], "a chouette, not of two-hand"),
        (["review", CHOUETTE], "a chouette, not of two-hand"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    outcome = cli("piquet", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
