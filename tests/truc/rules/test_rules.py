import functools
import random

import pytest
from hypothesis import given, strategies
from truc_oracle import positions

from cardsolve import InputError
from cardsolve.truc import Game, Round, Rubber, Rules
from cardsolve.truc._rules.scoring import rubber_chance


def played(first, second, history, score=(0, 0), rules=None):
    start = Round.of((tuple(first), tuple(second)), score, rules)
    return functools.reduce(Round.after, history.split(), start)


@pytest.mark.parametrize(
    ("first", "second", "history", "winner"),
    [
        ("789", "AKQ", "7 A 8 K", 0),  # A A
        ("7A9", "AKQ", "7 K A A", 0),  # A -
        ("7A9", "AKQ", "A A 7 K", 0),  # - A
        ("789", "AKQ", "7 A 9 K Q 8", 0),  # A B A
        ("7Q9", "AKQ", "7 A 9 K Q Q", 0),  # A B -
        ("AK7", "AKQ", "A A K K 7 Q", 0),  # - - A
        ("7T9", "AKQ", "7 A 9 K Q T", 1),  # A B B
        ("9KQ", "AKQ", "9 A K K", 1),  # B -
        ("AKQ", "AKQ", "A A K K Q Q", None),  # - - -
    ],
)
def test_tricks_decide_the_round_as_soon_as_they_can(first, second, history, winner):
    end = played(first, second, history)
    assert (end.over, end.winner, end.actions()) == (True, winner, ())


def test_the_winner_of_a_trick_leads_and_a_spoilt_trick_keeps_the_lead():
    assert played("K99", "7A9", "K raise accept 7 A").seat == 0
    assert played("K99", "7A9", "K 7").seat == 1
    assert played("K99", "7A9", "9 9").seat == 0


def test_six_raises_reach_twelve():
    state, stakes = played("789", "AKQ", "", score=None), []
    for card in "7A9KQ8":
        assert "reste" not in state.actions()
        state = state.after("raise").after("accept")
        assert "raise" not in state.actions()
        stakes.append(state.stake)
        state = state.after(card)
    assert stakes == [2, 4, 6, 8, 10, 12]


def test_conceding_gives_the_stake_before_the_bet():
    end = played("789", "AKQ", "raise accept 7 reste concede")
    assert (end.winner, end.stake) == (1, 2)
    assert played("789", "AKQ", "7 concede").winner == 0


def test_reste_plays_for_the_game_and_ends_the_betting():
    state = played("789", "AKQ", "reste reste 7", score=(2, 9))
    assert state.history == ("reste", "accept", "7")
    assert state.actions() == ("A", "K", "Q")
    end = state.after("A").after("8").after("K")
    assert Game(points=(2, 9)).after(end).winner == 0


def test_bets_are_legal_while_either_player_needs_more_than_the_stake():
    assert "raise" in played("789", "AKQ", "", score=(11, 10)).actions()
    assert "raise" not in played("789", "AKQ", "raise accept 7", score=(11, 10)).actions()
    assert "reste" not in played("789", "AKQ", "", score=(11, 11)).actions()


def test_alternate_raises_make_the_last_bettor_wait():
    rules = Rules(alternate_raises=True)
    assert "raise" in played("789", "AKQ", "raise accept 7 A").actions()
    assert played("789", "AKQ", "raise accept 7 A", rules=rules).actions() == ("8", "9")
    assert "raise" in played("789", "AKQ", "raise accept 7 raise accept A", rules=rules).actions()


def test_there_is_one_redeal_at_most():
    assert played("789", "AKQ", "propose").actions() == ("agree", "refuse")
    assert "propose" not in played("789", "AKQ", "propose refuse").actions()
    waiting = played("789", "AKQ", "propose agree")
    assert waiting.redeal_due
    assert waiting.actions() == ()
    assert waiting.redeal((tuple("777"), tuple("999"))).actions() == ("7", "raise", "reste")


@pytest.mark.parametrize("history", ["A", "accept", "raise raise", "7 propose", "propose concede"])
def test_illegal_actions_are_refused(history):
    with pytest.raises(InputError, match="is not legal here; legal for the"):
        played("789", "AKQ", history)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranks": 9}, "ranks must be a whole number from 2 to 8"),
        ({"copies": 2.5}, "copies must be"),
        ({"target": 0}, "target must be"),
        ({"ranks": 2, "copies": 2}, "a deal takes 6"),
        ({"alternate_raises": "no"}, "True or False"),
    ],
)
def test_impossible_rules_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Rules(**options)


def test_a_deal_must_come_from_the_pack():
    with pytest.raises(InputError, match="5 of '7', but the pack has 4"):
        played("777", "778", "")


def test_a_void_round_passes_the_deal():
    game = Game(points=(3, 5)).after(played("AKQ", "AKQ", "A A K K Q Q", score=(3, 5)))
    assert (game.points, game.dealer, game.score) == ((3, 5), 0, (5, 3))


@given(positions(Rules(), (3, 7)))
def test_cards_are_conserved_and_a_round_in_play_has_a_move(state):
    cards_played = [action for action in state.history if len(action) == 1]
    assert len(cards_played) + len(state.hands[0]) + len(state.hands[1]) == 6
    assert state.actions()
    assert all(state.after(action).stake >= state.stake for action in state.actions())


@given(strategies.integers(0, 2**32), strategies.booleans())
def test_random_rubbers_end_with_two_games_won(seed, alternate):
    rng, rubber = random.Random(seed), Rubber(Rules(alternate_raises=alternate))
    dealers = []
    while rubber.winner is None:
        game = rubber.next_game()
        dealers.append(game.dealer)
        while game.winner is None:
            state = game.deal(rng)
            while not state.over:
                if state.redeal_due:
                    state = state.redeal(game.deal(rng).hands)
                state = state.after(rng.choice(state.actions()))
            game = game.after(state)
        assert game.points[game.winner] >= 12 > game.points[1 - game.winner]
        rubber = rubber.after(game)
    assert dealers == [1, 0, 1][: sum(rubber.games)]
    assert rubber.games[rubber.winner] == 2


def test_the_rubber_chance_sums_the_three_ways_to_win():
    assert rubber_chance(0.3, 0.6) == pytest.approx(0.3 * 0.6 + 0.3 * 0.4 * 0.3 + 0.7 * 0.6 * 0.3)
