"""Bots, matches, reviews and the table, in Put and Truco."""

import itertools
from dataclasses import replace

import pytest

from cardsolve import InputError, truc
from cardsolve._play.saved_games import Setup
from cardsolve.truc._play.table import Dealt, Start, TrucTable
from cardsolve.truc._rules.rules import as_solved

SMALL = replace(truc.PAULISTA, ranks=4, copies=2, target=4)


def test_a_match_comes_to_each_round_once():
    rounds, at_random = [], truc.player("random", seed=1)

    def watched(view):
        rounds.append((view.score, as_solved(view.rules)))
        return at_random(view)

    truc.match(watched, watched, pairs=40, rules=SMALL)
    visits = [key for key, _ in itertools.groupby(rounds)]
    assert len(visits) == len(set(visits)) > len({score for score, _ in visits})


def test_a_plain_player_bets_in_the_games_words_and_has_no_habits():
    state = truc.Round.of(("3 K 4", "2 K 5"), rules=truc.MINEIRO)
    raiser = truc.player("always-raise")
    assert (raiser(state.view()), raiser(state.after("truco").view())) == ("truco", "seis")
    with pytest.raises(InputError, match="Habits are for Le Truc alone"):
        truc.Bot(habits="never bluffs")(state.view())


def test_the_table_hides_the_bots_face_down_card_and_knows_the_next_vira():
    start = Start(truc.Game(truc.PAULISTA), [Dealt(("3 K 4", "2 K 5"), "7")])
    table = TrucTable(Setup(1, ("random",), seat=1), start)
    for action in "3", "2", "down-4":
        before = table.now
        table.take(action)
    assert list(table.news(before, table.now)) == ["Your opponent plays a card face down."]
    assert table.read("Down 5") == "down-5"
    assert "truco for 3, seis for 6" in table.prompt().help
    expected = table.likely_rounds()
    table.take("concede")
    assert expected[0] == (before.deal.rules, (0, 0))
    assert (table.now.deal.rules, table.now.deal.score) in expected[1:]


def test_a_review_judges_by_what_the_player_saw(tmp_path):
    def reviewed(hidden):
        line = f"0-1 | vira 3 | 3 2 A | *2 A KC | 3 2 down-{hidden} down-A"
        (tmp_path / "game.txt").write_text(line)
        return truc.review(tmp_path / "game.txt", rules=SMALL)

    verdicts = reviewed("A")
    assert verdicts == reviewed("2")
    (last,) = (each for each in verdicts if each.action == "down-A")
    assert (last.history, last.phase) == ("3 2 down", "second trick")
    assert last.loss > 0.05  # He gave up a round that his manilha and his ace could win.
