"""Each form of Piquet as an OpenSpiel game."""

import pickle
import random

import pyspiel
import pytest

from cardsolve import InputError, piquet
from cardsolve.piquet import several

FORMS = "piquet", "normand", "voleur"


def game_of(form, **options):
    if form == "piquet":
        return piquet.openspiel_game(piquet.Rules(**options))
    return several.openspiel_game(form, several.Rules(**options))


def dealt(game, cards):
    state = game.new_initial_state()
    for card in cards:
        state.apply_action(card)
    return state


@pytest.mark.parametrize("value", [False, True])
@pytest.mark.parametrize(
    ("form", "name", "option"),
    [
        ("piquet", "piquet", "younger_must_discard"),
        ("normand", "piquet_normand", "blanche_shown"),
        ("voleur", "piquet_voleur", "blanche_shown"),
    ],
)
def test_it_passes_the_random_simulation(form, name, option, value):
    game = game_of(form, **{option: value})
    assert str(game) == str(pyspiel.load_game(f"{name}({option}={value})"))
    pyspiel.random_sim_test(pickle.loads(pickle.dumps(game)), 1, serialize=True, verbose=False)


@pytest.mark.parametrize("form", FORMS)
def test_it_pays_the_leads_and_hides_the_other_hands(form):
    game, rng = game_of(form), random.Random(0)
    order = rng.sample(range(32), 32)
    swapped = [*order[:12], order[31], *order[13:31], order[12]]  # A card of the second seat's.
    state, other = dealt(game, order), dealt(game, swapped)
    assert state.information_state_string(0) == other.information_state_string(0)
    assert state.information_state_string(1) != other.information_state_string(1)
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    elder, *others = state.now.deal.count.totals
    assert state.returns()[0] == elder - sum(others) / len(others)
    assert sum(state.returns()) == 0


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("moves", "message"),
    [([3, 3], "already dealt"), ([32], "no action 32"), ([*range(32), 9], "not a legal action")],
)
def test_a_move_that_cannot_be_made_is_refused(form, moves, message):
    with pytest.raises(InputError, match=message):
        dealt(game_of(form), moves)
