import pickle
import random

import pyspiel
import pytest

from cardsolve import InputError, piquet


@pytest.mark.parametrize("option", [False, True])
def test_it_passes_the_random_simulation(option):
    game = piquet.openspiel_game(piquet.Rules(younger_must_discard=option))
    assert str(game) == str(pyspiel.load_game(f"piquet(younger_must_discard={option})"))
    pyspiel.random_sim_test(pickle.loads(pickle.dumps(game)), 4, serialize=True, verbose=False)


def test_it_pays_the_count_and_hides_the_other_hand():
    game, rng = piquet.openspiel_game(), random.Random(0)
    order = rng.sample(range(32), 32)
    swapped = [*order[:12], order[31], *order[13:31], order[12]]
    states = [game.new_initial_state() for _ in range(2)]
    for state, cards in zip(states, (order, swapped), strict=True):
        for card in cards:
            state.apply_action(card)
    assert len({state.information_state_string(0) for state in states}) == 1
    assert len({state.information_state_string(1) for state in states}) == 2
    state = states[0]
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    count = state.now.deal.count
    assert state.returns() == [count.elder - count.younger, count.younger - count.elder]


def test_a_card_is_dealt_once():
    state = piquet.openspiel_game().new_initial_state()
    state.apply_action(3)
    with pytest.raises(InputError, match="already dealt"):
        state.apply_action(3)
