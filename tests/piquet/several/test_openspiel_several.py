import pickle
import random

import pyspiel
import pytest

from cardsolve import InputError
from cardsolve.piquet import several


@pytest.mark.parametrize("form", ["normand", "voleur"])
@pytest.mark.parametrize("shown", [False, True])
def test_it_passes_the_random_simulation(form, shown):
    game = several.openspiel_game(form, several.Rules(blanche_shown=shown))
    assert str(game) == str(pyspiel.load_game(f"piquet_{form}(blanche_shown={shown})"))
    pyspiel.random_sim_test(pickle.loads(pickle.dumps(game)), 3, serialize=True, verbose=False)


def dealt(game, cards):
    state = game.new_initial_state()
    for card in cards:
        state.apply_action(card)
    return state


@pytest.mark.parametrize("form", ["normand", "voleur"])
def test_it_pays_the_leads_and_hides_the_other_hands(form):
    game, rng = several.openspiel_game(form), random.Random(0)
    order = rng.sample(range(32), 32)
    swapped = [*order[:12], order[22], *order[13:22], order[12], *order[23:]]
    state, other = dealt(game, order), dealt(game, swapped)
    assert state.information_state_string(0) == other.information_state_string(0)
    assert state.information_state_string(1) != other.information_state_string(1)
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    elder, *others = state.now.deal.count.totals
    assert state.returns()[0] == elder - sum(others) / len(others)
    assert sum(state.returns()) == 0


def test_a_card_is_dealt_once():
    with pytest.raises(InputError, match="already dealt"):
        dealt(several.openspiel_game("voleur"), [3, 3])
