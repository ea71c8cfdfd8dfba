"""OpenSpiel's own Python tools, on our card games."""

import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts
from open_spiel.python.observation import make_observation

from cardsolve import InputError, piquet, truc

GAMES = {
    "le_truc": truc.openspiel_game,
    "with the redeal": lambda: truc.openspiel_game(
        None, rules=truc.Rules(3, 3, sixes=True), redeal=True
    ),
    "piquet": piquet.openspiel_game,
    "voleur": lambda: piquet.several.openspiel_game("voleur"),
}
BLANCHE = "AS TS 9S 8S AH TH 9H 8H AD TD 9D 8D".split()  # noqa: SIM905


def states_of(game, seed, start=()):
    """Each state of a game played at random, after some first cards."""
    rng, state = random.Random(seed), game.new_initial_state()
    for card in start:
        state.apply_action(state.string_to_action(card))
    while not state.is_terminal():
        yield state
        state = state.child(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", GAMES)
def test_a_playthrough_is_written(name):
    text = generate_playthrough.playthrough(str(GAMES[name]()), None, seed=0)
    assert "PublicObservationString()" in text and "IsTerminal() = True" in text


@pytest.mark.parametrize("name", GAMES)
def test_a_public_observation_is_the_same_for_all(name):
    game, nobody = GAMES[name](), pyspiel.PrivateInfoType.NONE
    public = make_observation(game, pyspiel.IIGObservationType(True, False, nobody))
    for state in states_of(game, 1):
        assert len({public.string_from(state, each) for each in range(game.num_players())}) == 1


@pytest.mark.parametrize("name", ["le_truc", "piquet"])
def test_ismcts_chooses_a_legal_action(name):
    game, rng = GAMES[name](), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 4, random_state=rng)
    choices = [s for s in states_of(game, 2) if s.current_player() >= 0 and s.legal_actions()[1:]]
    for state in choices[0], choices[len(choices) // 2], choices[-1]:
        assert bot.step(state) in state.legal_actions()


@pytest.mark.parametrize(
    ("game", "start", "seeds"),
    [
        (GAMES["with the redeal"], (), range(20)),
        (GAMES["piquet"], (), [1]),
        (GAMES["piquet"], BLANCHE, [0]),
        (lambda: piquet.openspiel_game(piquet.Rules(blanche_shown=True)), BLANCHE, [0]),
    ],
)
def test_a_resampled_state_looks_the_same_and_tells_nothing_more(game, start, seeds):
    changed = 0
    for seed in seeds:
        for state in list(states_of(game(), seed, start))[::3]:
            for player in 0, 1:
                other = state.resample_from_infostate(player, lambda: 0.25)
                known = state.information_state_string(player)
                assert other.information_state_string(player) == known
                # It is drawn from what he knows alone, so the true cards make no difference.
                assert str(other.resample_from_infostate(player, lambda: 0.25)) == str(other)
                changed += str(other) != str(state)
    assert changed > 20


def test_le_trucs_hidden_hand_is_resampled_as_the_pack_deals_it():
    state = truc.openspiel_game(None, rules=truc.Rules(2, 4)).new_initial_state()
    for move in "7 8 8", "7 7 8", "8":
        state.apply_action(state.string_to_action(move))
    rng = random.Random(0)
    hands = Counter(
        state.resample_from_infostate(1, rng.random).now.deal.hands[0] for _ in range(900)
    )
    # Two sevens and three eights are unseen, and he has shown an eight.
    shares = {"".join(hand): count / 900 for hand, count in hands.items()}
    assert shares == pytest.approx({"778": 0.3, "788": 0.6, "888": 0.1}, abs=0.05)


def test_le_trucs_pack_cannot_deal_more_cards_than_it_has():
    with pytest.raises(InputError, match="cannot deal 7 7 7"):
        truc.openspiel_game(None, rules=truc.Rules(2, 4)).new_initial_state().child(0).child(0)
