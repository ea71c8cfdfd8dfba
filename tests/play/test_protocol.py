"""What every game must offer to be played, and matches between its players."""

import functools
import logging
import random

import pytest

from cardsolve import InputError, piquet, truc
from cardsolve._play.protocol import play_next_deal
from cardsolve.piquet import several
from cardsolve.truc._play.match import redealt_if_due

# A game that is soon over, its number of seats, and the module that has its players.
GAMES = {
    "truc": (truc.Game(points=(8, 8)), 2, truc),
    "rubicon": (piquet.Partie(totals=(40, 50), deals=4), 2, piquet),
    "au cent": (piquet.Partie(piquet.Rules(target=100), (60, 60), 7, [(100, 0)]), 2, piquet),
    "normand": (several.Game("normand", totals=(70, 70, 70)), 3, several),
    "voleur": (several.Game("voleur", totals=(70, 70)), 4, several),
}
# A match of three shuffles.
MATCHES = {
    "truc": functools.partial(truc.match, pairs=3),
    "piquet": functools.partial(piquet.match, pairs=3),
    "normand": functools.partial(several.match, "normand", deals=3),
    "voleur": functools.partial(several.match, "voleur", deals=3),
}


def last_action(view):
    return view.actions[-1]


@pytest.mark.parametrize("name", GAMES)
def test_each_player_is_given_the_views_of_the_seat_that_the_game_gives_him(name):
    (game, seats, module), rng = GAMES[name], random.Random(1)
    at_random, first_seats = module.player("random", seed=1), []
    chance = functools.partial(redealt_if_due, rng=rng) if module is truc else None

    def act(number, view):
        assert game.player(view.seat) == number
        return at_random(view)

    while not game.over:
        first_seats.append(game.player(0))
        players = [functools.partial(act, number) for number in range(seats)]
        game = play_next_deal(game, players, rng, chance)
    assert first_seats == [(first_seats[0] + at) % seats for at in range(len(first_seats))]


@pytest.mark.parametrize("name", MATCHES)
def test_a_match_between_equals_is_level(name):
    found = MATCHES[name](last_action, last_action)
    assert found.mean == pytest.approx(0.5 if name == "truc" else 0)


@pytest.mark.parametrize("name", MATCHES)
def test_the_seed_decides_a_match(name):
    results = [MATCHES[name]("random", last_action, seed=seed) for seed in (1, 1, 2, 3)]
    assert results[0] == results[1] and results[1:] != results[:1] * 3


@pytest.mark.parametrize("name", MATCHES)
@pytest.mark.parametrize(
    ("player", "message"),
    [("randon", "did you mean 'random'"), (truc.Bot, "a player is a name"), (lambda _: "?", r"\?")],
)
def test_a_player_who_cannot_play_is_refused(name, player, message):
    with pytest.raises(InputError, match=message):
        MATCHES[name]("random", player)


@pytest.mark.parametrize("name", ["piquet", "normand", "voleur"])
def test_a_match_of_piquet_that_is_stopped_logs_its_result_so_far(name, caplog):
    views = []

    def counting(view):
        views.append(view)
        return last_action(view)

    MATCHES[name](counting, last_action)
    all_but_one = iter(range(len(views) - 1))

    def stopping(view):
        if next(all_but_one, None) is None:
            raise KeyboardInterrupt
        return last_action(view)

    with caplog.at_level(logging.WARNING), pytest.raises(KeyboardInterrupt):
        MATCHES[name](stopping, last_action)
    assert "Stopped. The first player gains 0.00" in caplog.text and "; 2 " in caplog.text


@pytest.mark.parametrize("module", [truc, piquet, several])
def test_an_unknown_level_is_refused(module):
    with pytest.raises(InputError, match="did you mean 'strong'"):
        module.Bot(level="stronk")
