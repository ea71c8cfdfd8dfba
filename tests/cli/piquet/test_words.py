"""A player's words on the command line."""

import pytest

from cardsolve import piquet

DEAL = "AKQ87.K97.J8.Q7 | J9.QJT8.QT9.AKJ | ♠10 ♥A ♦A ♣9 ♦K ♦7 ♣10 ♣8"


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    def run(deal, *replies):
        typed = iter([*replies, "quit"])
        monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.txt"
        flags = "--against", "rules", "--seed", 1, "--deal", deal, "--record", path
        return cli("piquet", "play", *flags), path

    return run


def test_a_deal_is_played_in_words(play):
    _, plain = play(DEAL, "9H 7H 8D 7C", "all", "all", "all", "AS")
    words = "♥ 9 7 ♦ 8 ♣ 7", "help", "tierce major", "point of six", "tierce major", "3 aces"
    outcome, spoken = play(DEAL, *words, "ace of spades")
    assert spoken.read_text() == plain.read_text()
    assert piquet.read_deals(spoken)[0].played[0] == "AS"
    assert "or a call such as 'point of five'" in " ".join(outcome.out.split())
    assert "'tierce major' is a call of a sequence, not of a point" in outcome.out


def test_a_chosen_talon_may_not_lose_its_order(play):
    outcome, path = play("AKQ87.K97.J8.Q7 | ? | ♦ A K")
    assert outcome.status == 2 and "loses its order" in outcome.err and not path.exists()
