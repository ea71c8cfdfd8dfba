"""What one action loses beside the advice, judged by what its player could see."""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._engine.arrays import Floats
from cardsolve.piquet._advice.advice import discard_search
from cardsolve.piquet._advice.cards.averaging import Averaging, ByHand, averaged_options
from cardsolve.piquet._advice.cards.solved_play import solved_play
from cardsolve.piquet._advice.declarations.picks import picks_to_try
from cardsolve.piquet._advice.declarations.rollouts import Rollouts, playouts_at
from cardsolve.piquet._advice.exchange.discard import thrown_text
from cardsolve.piquet._advice.options import mix_of, standard_errors
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._model.inference import believed
from cardsolve.piquet._model.outlook import habits_at
from cardsolve.piquet._rules.cards import mask_of
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, pick_text
from cardsolve.piquet._rules.rules import ANNOUNCE, BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.view import View


class Loss(NamedTuple):
    """The advised action, and what another gives up. That is never put below 0."""

    best: str
    loss: float = 0.0
    stderr: float = 0.0


def _sampled(best: str, gaps: Floats) -> Loss:
    return Loss(best, max(0.0, float(gaps.mean())), float(standard_errors(gaps)))


def _of_blanche(view: View, action: str, settings: Settings) -> Loss:
    values = {
        word: discard_search(view, word == ANNOUNCE, settings).values(1)[:, 0]
        for word in view.actions
    }
    best = max(values, key=lambda word: values[word].mean())
    return _sampled(best, values[best] - values[action])


def _of_discard(view: View, action: str, settings: Settings) -> Loss:
    search = discard_search(view, view.blanche[view.seat], settings)
    both = np.array([search.discards[0], 0 if action == NOTHING else mask_of(action.split())])
    advised, made = search.trial.values(both, search.deals)[0].T
    return _sampled(thrown_text(both[0]), advised - made)


def _of_call(view: View, action: str, settings: Settings) -> Loss:
    """Of a declaration, or of turning up the talon. The deals had no part in the advice."""
    blueprint, effort, seed, workers = settings
    if view.phase in CLASSES and [action] == list(map(pick_text, picks_to_try(view))):
        return Loss(action)
    rollouts = Rollouts(
        view, blueprint, believed(view, habits_at(view.standing, blueprint)), workers
    )
    options = rollouts.options(effort, seed)
    best = options[0].action
    if mix_of(options).get(action):
        return Loss(best)
    actions = [best, action] if view.phase in CLASSES else list(view.actions)
    values = rollouts.values(actions, playouts_at(effort), seed + 1)
    return _sampled(best, values[:, actions.index(best)] - values[:, actions.index(action)])


def _of_averaged_card(view: View, action: str, settings: Settings) -> Loss:
    hands = believed(view, habits_at(view.standing, settings.blueprint))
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
    sampling = math.sqrt(((drawn * (gaps - loss)) ** 2).sum())
    return Loss(best, max(0.0, loss), math.hypot(sampling, errors[best], errors[action]))


def loss_of(view: View, action: str, settings: Settings) -> Loss:
    """What a legal action loses. One that the advice ever takes loses nothing."""
    judges = {BLANCHE: _of_blanche, EXCHANGE: _of_discard, PLAY: _of_card}
    return judges.get(view.phase, _of_call)(view, action, settings)
