"""What one action loses beside the advice, judged by what its player could see."""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve.piquet._advice.card_play import solved_play
from cardsolve.piquet._advice.declaring import Rollouts, picks_to_try
from cardsolve.piquet._advice.discard import blanche_trials, discard_search, thrown_text
from cardsolve.piquet._advice.options import mix_of, standard_errors
from cardsolve.piquet._advice.pimc import Averaging, ByHand, averaged_options
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.beliefs import habits_at, opposing_range, sampling_error
from cardsolve.piquet._masks import mask_thrown
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.two_hand import View


class Loss(NamedTuple):
    """The advised action, and what another gives up. That is never put below 0."""

    best: str
    loss: float = 0.0
    stderr: float = 0.0


def _sampled(best: str, gaps: Floats) -> Loss:
    return Loss(best, max(0.0, float(gaps.mean())), float(standard_errors(gaps)))


def _of_blanche(view: View, action: str, settings: Settings) -> Loss:
    values = {word: trial.values()[:, 0] for word, trial in blanche_trials(view, settings).items()}
    best = max(values, key=lambda word: values[word].mean())
    return _sampled(best, values[best] - values[action])


def _of_discard(view: View, action: str, settings: Settings) -> Loss:
    search = discard_search(view, view.blanche[view.seat], settings)
    both = np.array([search.discards[0], mask_thrown(action)])
    advised, made = search.trial(both).values().T
    return _sampled(thrown_text(both[0]), advised - made)


def _of_call(view: View, action: str, settings: Settings) -> Loss:
    """What a declaration or turning up the talon loses, on deals that did not make the advice."""
    if view.phase in CLASSES and [action] == list(map(pick_text, picks_to_try(view))):
        return Loss(action)
    rollouts = Rollouts(view, settings)
    options = rollouts.options()
    best = options[0].action
    if mix_of(options).get(action):
        return Loss(best)
    actions = [best, action] if view.phase in CLASSES else list(view.actions)
    values = rollouts.values(actions, rollouts.deals, settings.seed + 1)
    return _sampled(best, values[:, actions.index(best)] - values[:, actions.index(action)])


def _of_averaged_card(view: View, action: str, settings: Settings) -> Loss:
    hands = opposing_range(view, habits_at(view.standing, settings.blueprint))
    best = averaged_options(view, hands, settings)[0].action
    if best == action:
        return Loss(best)
    return _by_hand(best, action, Averaging(view, (best, action), settings).by_hand(hands))


def _of_card(view: View, action: str, settings: Settings) -> Loss:
    if not view.rules.small_cards_count:
        return _of_averaged_card(view, action, settings)
    play = solved_play(view, settings)
    best = play.options[0].action
    if mix_of(play.options)[action]:
        return Loss(best)
    return _by_hand(best, action, play.by_hand((best, action)))


def _by_hand(best: str, action: str, by_hand: ByHand) -> Loss:
    (_, chances), drawn, values, errors = by_hand
    gaps = values[best] - values[action]
    loss = float(np.einsum("h,h->", chances, gaps))
    sampling = float(sampling_error(drawn, gaps - loss))
    return Loss(best, max(0.0, loss), math.hypot(sampling, errors[best], errors[action]))


def loss_of(view: View, action: str, settings: Settings) -> Loss:
    """What a legal action loses. One that the advice ever takes loses nothing."""
    judges = {BLANCHE: _of_blanche, EXCHANGE: _of_discard, PLAY: _of_card}
    return judges.get(view.phase, _of_call)(view, action, settings)
