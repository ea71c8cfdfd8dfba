"""Put and Truco as games of OpenSpiel's."""

import pickle
import random
from dataclasses import replace

import pyspiel
import pytest
from open_spiel.python import observation

import cardsolve
from cardsolve import InputError, truc

PAULISTA = replace(truc.PAULISTA, ranks=4, copies=2, target=4, vira="2")


def played(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


@pytest.mark.parametrize(
    ("name", "score", "rules"),
    [
        ("put", (0, 0), replace(truc.PUT, ranks=3, copies=2, target=2)),
        ("truco_mineiro", None, truc.MINEIRO),
        ("truco_paulista", (1, 3), PAULISTA),
        ("truc_variant", None, replace(PAULISTA, copies=(2, 3, 2, 2), stakes=(1, 2), bets=())),
    ],
)
def test_each_passes_random_simulation_and_loads_again_by_its_name(name, score, rules):
    game = truc.openspiel_game(score, rules=rules)
    assert game.get_type().short_name == name
    pyspiel.random_sim_test(game, num_sims=5, serialize=True, verbose=False)
    assert pyspiel.load_game(str(game)).rules == pickle.loads(pickle.dumps(game)).rules == rules


def test_a_name_is_enough_to_solve_one():
    rules = replace(truc.PUT, ranks=3, copies=2, target=2)
    general = cardsolve.solve("put(ranks=3,copies=2,target=2)", algorithm="lp")
    assert general.value + 0.5 == pytest.approx(truc.solution_at(rules=rules).value, abs=1e-4)
    with pytest.raises(InputError, match="needs its vira"):
        cardsolve.solve("truco_paulista")


def test_only_its_player_knows_a_face_down_card():
    game = truc.openspiel_game(None, rules=PAULISTA)
    start = "3C A K", "3H 2 K", "3C", "K"
    ace, king = (played(game, *start, hidden) for hidden in ("down-A", "down-K"))
    for seen in "information_state_string", "information_state_tensor", "observation_tensor":
        assert getattr(ace, seen)(1) == getattr(king, seen)(1)
        assert getattr(ace, seen)(0) != getattr(king, seen)(0)
    kind = pyspiel.IIGObservationType(
        public_info=True, perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE
    )
    assert observation.make_observation(game, kind).string_from(ace, 0) == "3C K down"

    sampler = random.Random(0).random
    others = [ace.resample_from_infostate(1, sampler) for _ in range(20)]
    assert {each.information_state_string(1) for each in others} == {
        ace.information_state_string(1)
    }
    assert {each.information_state_string(0).split()[-1] for each in others} == {"down-A", "down-K"}
