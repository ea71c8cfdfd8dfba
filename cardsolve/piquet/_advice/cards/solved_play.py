"""Solve the card that a seat is to play, whether or not its view tells where every card is.

A solve needs to know which cards the opponent cannot tell from the seat's own. Where those are
`missing`, it is made for several samples of them. Most of the luck of so few samples shows with
open hands too, so the mean open-hand value over all opposing hands serves as a control variate.
"""

import math
from dataclasses import replace

import numpy as np

from cardsolve.piquet._advice.cards.averaging import Averaging, ByHand
from cardsolve.piquet._advice.cards.card_play import (
    SEARCHED,
    SolvedPlay,
    card_mix,
    in_order_of_merit,
    play_of,
)
from cardsolve.piquet._advice.options import Option, standard_errors
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._hidden.decision import LEAST_ERROR
from cardsolve.piquet._hidden.effort import point_at
from cardsolve.piquet._hidden.line import decision_for
from cardsolve.piquet._model.inference import Hands, believed, evidence_of, fitting_the_calls
from cardsolve.piquet._model.missing import (
    USUAL_EXCHANGE,
    has_missing_cards,
    lacks_exchange,
    placings_of,
)
from cardsolve.piquet._model.outlook import habits_at, stakes_under
from cardsolve.piquet._rules.cards import Cards, cards_in, mask_of
from cardsolve.piquet._rules.view import View

_SAMPLES, _LEAST_SAMPLES = 8, 3  # At an effort of 1, and at any.
_SHARE_OF_EFFORT = 0.25  # For each sample.
_AS_GOOD = 0.05  # In points. A card that falls further below the best is not played.

_NOTE = (
    "This is searched, for each of {count} samples of {cards}. He does not see your hand. The "
    "errors allow for those samples and for the search."
)
_DISCARDS = "your discards, as if Elder took five and Younger three"
_LEFT = "the three cards left in the talon"


def completed(view: View, settings: Settings, count: int) -> list[View]:
    """The view with each of some samples of its missing cards, as if they had been discarded.

    A set of cards has the same luck at every turn, so most samples last from one card to the next,
    and so do their solves. These views are only for solving: they break the rules of the deal.
    """
    habits = habits_at(view.standing, settings.blueprint)
    hands = fitting_the_calls(view, habits)
    missing, weights, _ = placings_of(view, habits, evidence_of(view).unseen, *hands)
    luck = np.random.default_rng(0).exponential(size=(count, len(missing)))
    took = USUAL_EXCHANGE if lacks_exchange(view) else view.took
    samples = missing[(weights / luck).argmax(axis=1)].tolist()
    return [replace(view, dealt=view.dealt + cards_in(cards), took=took) for cards in samples]


def _by_card(options: list[Option]) -> dict[str, Option]:
    return {option.action: option for option in options}


def _averaged(view: View, hands: Hands, settings: Settings) -> dict[str, Option]:
    return _by_card(Averaging(view, view.actions, settings).options(hands))


def _pooled(solved: list[Option], averaged: list[Option], overall: Option, point: float) -> Option:
    """One card: its open-hand value `overall`, and what the solves add to that in their samples."""
    gains = np.array([each.value - mean.value for each, mean in zip(solved, averaged, strict=True)])
    worst = min(each.worst for each in (*solved, overall))
    most = max(each.most for each in (*solved, overall))
    # Samples that are solved exactly, and agree, may still have missed something.
    searching = max(float(np.mean([each.stderr for each in solved])), LEAST_ERROR * point)
    return Option(
        action=overall.action,
        value=float(np.clip(overall.value + gains.mean(), worst, most)),
        stderr=math.hypot(overall.stderr, float(standard_errors(gains)), searching),
        worst=worst,
        most=most,
        probability=float(np.mean([each.probability or 0 for each in solved])),
    )


def _mixed(options: list[Option], margin: float) -> list[Option]:
    """Only the best cards are played: as often as in the samples, or evenly if they never were."""
    least = max(option.value for option in options) - margin
    best = [option for option in options if option.value >= least]
    shares = {option.action: option.probability for option in best if option.probability}
    shares = shares or {option.action: 1.0 for option in best}
    total = sum(shares.values())
    return in_order_of_merit(
        option._replace(probability=shares.get(option.action, 0) / total) for option in options
    )


def _joined(parts: list[ByHand], options: dict[str, Option]) -> ByHand:
    """The opposing hands of every sample, with each card's mean moved to its value."""
    masks = np.concatenate([part.hands.masks for part in parts])
    chances = np.concatenate([part.hands.chances for part in parts]) / len(parts)
    values, errors = {}, {}
    for card in parts[0].values:
        paid = np.concatenate([part.values[card] for part in parts])
        values[card] = paid + options[card].value - np.average(paid, weights=chances)
        errors[card] = options[card].stderr
    return ByHand(Hands(masks, chances), np.zeros(len(masks)), values, errors)


def _sampled_play(view: View, settings: Settings) -> SolvedPlay:
    blueprint, habits = settings.blueprint, habits_at(view.standing, settings.blueprint)
    count = max(_LEAST_SAMPLES, math.ceil(_SAMPLES * math.sqrt(settings.effort)))
    views = completed(view, settings, count)
    less = settings._replace(effort=_SHARE_OF_EFFORT * settings.effort)
    plays = [_whole_play(each, less) for each in views]
    solved = [_by_card(play.options) for play in plays]
    averaged = [_averaged(each, believed(each, habits), less) for each in views]

    opposing = believed(view, habits)
    point = point_at(stakes_under(view.rules, view.standing, blueprint))
    pooled = [
        _pooled([each[card] for each in solved], [each[card] for each in averaged], overall, point)
        for card, overall in _averaged(view, opposing, settings).items()
    ]
    options = _mixed(pooled, _AS_GOOD * point)

    def by_hand(cards: Cards) -> ByHand:
        return _joined([play.by_hand(cards) for play in plays], _by_card(options))

    note = _NOTE.format(count=count, cards=_DISCARDS if lacks_exchange(view) else _LEFT)
    return SolvedPlay(options, opposing, by_hand, SEARCHED, note, None)


def _whole_play(view: View, settings: Settings) -> SolvedPlay:
    return play_of(decision_for(view, settings.blueprint, settings.effort), mask_of(view.hand))


def solved_play(view: View, settings: Settings) -> SolvedPlay:
    """Every card that a seat may play, with its value and how often to play it."""
    return (_sampled_play if has_missing_cards(view) else _whole_play)(view, settings)


def solved_mix(view: View, settings: Settings) -> dict[str, float]:
    """How often a seat plays each card that it ever does. This is quicker than `solved_play`."""
    if not has_missing_cards(view):
        return card_mix(decision_for(view, settings.blueprint, settings.effort), mask_of(view.hand))
    options = _sampled_play(view, settings).options
    return {option.action: option.probability for option in options if option.probability}
