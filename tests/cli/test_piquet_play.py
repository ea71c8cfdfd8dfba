"""Piquet at the terminal: `play`, and then `score` and `review` on the record that it keeps."""

import re
from pathlib import Path

import pytest

from cardsolve import piquet

BLANCHE = "AS TS 9S 8S 7S AH TH 9H 8H AD TD 9D"
DEAL = "AKQ87.K97.J8.Q7 | J9.QJT8.QT9.AKJ | ♠10 ♥A ♦A ♣9 ♦K ♦7 ♣10 ♣8"
QUICK = "--effort", 0.02, "--threads", 1


@pytest.fixture
def play(cli, monkeypatch, capsys, tmp_path):
    """Type the `replies`, take the first legal action at so many more prompts, and then quit."""
    monkeypatch.chdir(tmp_path)

    def run(*flags, replies=(), turns=1000):
        shown, waiting = [], list(replies)

        def reply(prompt):
            shown.append(capsys.readouterr().out)
            if waiting:
                return waiting.pop(0)
            if len(shown) > len(replies) + turns:
                return "quit"
            if " cards (or" in prompt:
                return re.findall(r"holding (\w\w)", "".join(shown))[-1]
            return re.match(r"Choose (\w+)", prompt)[1]

        monkeypatch.setattr("builtins.input", reply)
        outcome = cli("piquet", "play", *flags)
        return outcome._replace(out="".join(shown) + outcome.out)

    return run


@pytest.mark.slow
def test_a_partie_is_played_with_hints_and_recorded(play, cli):
    text = play("--seed", 3, replies=["AS AS", "hint"]).out
    assert "AS is twice in the discard" in text
    assert "standard errors" in text
    deals = piquet.read_deals("piquet-1.txt")
    assert [deal.over for deal in deals] == [True] * 6
    payment = cli("piquet", "score", "piquet-1.txt", "--json").json["payment"]
    assert f"Winner: the bot, by {-payment}" in text
    before_play = text[: text.index("You are to lead")]
    assert not [
        card
        for card in deals[0].dealt[1]
        if card in before_play.replace("AS is", "") and card not in deals[0].view(0).seen
    ]


def test_quitting_keeps_the_deal_so_far(play):
    assert play("--seed", 3, "--record", "a.txt", turns=0).status == 0
    assert piquet.read_view("a.txt").phase == "exchange"
    assert "never overwritten" in play("--record", "a.txt").err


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
    assert f"The bot announces carte blanche: {BLANCHE} " in " ".join(out.split())
    assert piquet.read_view("piquet-1.txt").blanche_cards == tuple(BLANCHE.split())


def test_a_carte_blanche_may_end_a_game_at_the_table(play):
    flags = "--target", 100, "--me", 0, "--opponent", 90, "--deal", f"|{BLANCHE}"
    out = play(*flags, "--against", "rules", turns=0).out
    assert "A double game goes to the bot, by 100 to 0." in out


def test_a_deal_is_played_in_words(play):
    flags = "--against", "rules", "--seed", 1, "--deal", DEAL, "--record"
    play(*flags, "plain.txt", replies=["9H 7H 8D 7C", "all", "all", "all", "AS"], turns=0)
    words = "♥ 9 7 ♦ 8 ♣ 7", "help", "tierce major", "point of six", "tierce major", "3 aces"
    out = play(*flags, "spoken.txt", replies=[*words, "ace of spades"], turns=0).out
    assert Path("spoken.txt").read_text() == Path("plain.txt").read_text()
    assert piquet.read_deals("spoken.txt")[0].played[0] == "AS"
    assert "or a call such as 'point of five'" in " ".join(out.split())
    assert "'tierce major' is a call of a sequence, not of a point" in out


def test_a_chosen_talon_may_not_lose_its_order(play):
    outcome = play("--deal", "AKQ87.K97.J8.Q7 | ? | ♦ A K", "--record", "a.txt")
    assert outcome.status == 2 and "loses its order" in outcome.err and not Path("a.txt").exists()
