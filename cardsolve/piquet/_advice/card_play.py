"""Advice on a card, from the solved play of hidden cards.

A solve needs to know the dead cards, which the opponent cannot tell from the seat's own. Where the
view leaves them out, there is a solve for each of several samples of them. Most of the luck of so
few samples shows with open hands too, so the mean open-hand value over the whole opposing range
serves as a control variate.
"""

import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cardsolve.piquet._advice.options import Option, standard_errors
from cardsolve.piquet._advice.pimc import Averaging, ByHand
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.beliefs import (
    USUAL_EXCHANGE,
    Range,
    dead_card_odds,
    habits_at,
    has_unknown_dead_cards,
    knowledge_of,
    lacks_exchange,
    opposing_range,
    range_from_calls,
)
from cardsolve.piquet._blueprint.equity import stakes_under
from cardsolve.piquet._hidden.resolving import solution_for
from cardsolve.piquet._hidden.solution import LEAST_ERROR, Solution
from cardsolve.piquet._open.stakes import point_at
from cardsolve.piquet._rules.pack import BIT, Cards, cards_in, mask_of, rank_of
from cardsolve.piquet._rules.two_hand import View

EXACT, SEARCHED = "exact", "searched"


class SolvedPlay(NamedTuple):
    """The cards of one hand, solved.

    Attributes:
        options: Every legal card, the likeliest first.
        opposing: The opponent's range.
        by_hand: Works out what some of the cards are worth against each of a sample of it.
        method: As in an `Advice`.
        note: Likewise.
        exploitability: Likewise.
    """

    options: list[Option]
    opposing: Range
    by_hand: Callable[[Cards], ByHand]
    method: str
    note: str
    exploitability: float | None


def card_mix(solution: Solution, hand: int) -> dict[str, float]:
    """How often a hand plays each card that it ever does."""
    chances = solution.probabilities(hand)
    return {card: chances[BIT[card]] for card in cards_in(hand) if chances.get(BIT[card])}


def in_order_of_merit(options: Iterable[Option]) -> list[Option]:
    """First the card that is played most, and of equal cards the highest."""

    def merit(option: Option) -> tuple[float, float, int]:
        return round(option.probability or 0, 6), round(option.value, 6), rank_of(option.action)

    return sorted(options, key=merit, reverse=True)


def _by_hand(solution: Solution, hand: int, cards: Cards) -> ByHand:
    values = {card: solution.against_each(hand, BIT[card]) for card in cards}
    errors = {card: solution.search_error(hand, BIT[card]) for card in cards}
    return ByHand(*solution.opposing_sample, values, errors)


def _note_on(solution: Solution) -> str:
    """How far a solution's figures can be trusted, for a player."""
    if solution.exploitability is not None:
        thousandths = max(1, math.ceil(1000 * solution.exploitability))
        return (
            "This is exact: every card of every possible hand is solved to the last trick, to an "
            f"exploitability of at most {thousandths / 1000:g}."
        )
    return (
        "This is searched: a sample of both sides' hands is solved to the last trick, along the "
        "lines that matter. The errors allow for that sample and for the lines left out."
    )


def play_of(solution: Solution, hand: int) -> SolvedPlay:
    """What a solve says of one of the mover's hands."""
    card_values = solution.card_values(hand)
    legal = (card for card in cards_in(hand) if BIT[card] in card_values)
    return SolvedPlay(
        options=in_order_of_merit(Option(card, *card_values[BIT[card]]) for card in legal),
        opposing=solution.opposing,
        by_hand=functools.partial(_by_hand, solution, hand),
        method=EXACT if solution.exact else SEARCHED,
        note=_note_on(solution),
        exploitability=solution.exploitability,
    )


# Where the view leaves out dead cards.

_SAMPLES, _LEAST_SAMPLES = 8, 3  # At an effort of 1, and at any.
_SHARE_OF_EFFORT = 0.25  # For each sample.
_AS_GOOD = 0.05  # In points. A card that falls further below the best is not played.

_NOTE = (
    "This is searched, for each of {count} samples of {cards}. He does not see your hand. The "
    "errors allow for those samples and for the search."
)
_DISCARDS = "your discards, as if Elder took five and Younger three"
_LEFT = "the three cards left in the talon"


def with_dead_cards(view: View, settings: Settings, count: int) -> list[View]:
    """The view with each of some samples of its dead cards, as if they had been discarded.

    They are drawn by an exponential race, in which a set of cards has the same random number at
    every turn. So most samples last from one card to the next, and so do their cached solves. These
    views are only for solving: they break the rules of the deal.
    """
    habits = habits_at(view.standing, settings.blueprint)
    hands = range_from_calls(view, habits)
    dead, weights, _ = dead_card_odds(view, habits, knowledge_of(view).unseen, *hands)
    luck = np.random.default_rng(0).exponential(size=(count, len(dead)))
    took = USUAL_EXCHANGE if lacks_exchange(view) else view.took
    samples = dead[(weights / luck).argmax(axis=1)].tolist()
    return [replace(view, dealt=view.dealt + cards_in(cards), took=took) for cards in samples]


def _by_card(options: list[Option]) -> dict[str, Option]:
    return {option.action: option for option in options}


def _averaged(view: View, hands: Range, settings: Settings) -> dict[str, Option]:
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
    return ByHand(Range(masks, chances), np.zeros(len(masks)), values, errors)


def _sampled_play(view: View, settings: Settings) -> SolvedPlay:
    blueprint, habits = settings.blueprint, habits_at(view.standing, settings.blueprint)
    count = max(_LEAST_SAMPLES, math.ceil(_SAMPLES * math.sqrt(settings.effort)))
    views = with_dead_cards(view, settings, count)
    less = settings._replace(effort=_SHARE_OF_EFFORT * settings.effort)
    plays = [_whole_play(each, less) for each in views]
    solved = [_by_card(play.options) for play in plays]
    averaged = [_averaged(each, opposing_range(each, habits), less) for each in views]

    opposing = opposing_range(view, habits)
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
    return play_of(solution_for(view, settings.blueprint, settings.effort), mask_of(view.hand))


def solved_play(view: View, settings: Settings) -> SolvedPlay:
    """Every card that a seat may play, with its value and how often to play it."""
    return (_sampled_play if has_unknown_dead_cards(view) else _whole_play)(view, settings)


def solved_mix(view: View, settings: Settings) -> dict[str, float]:
    """How often a seat plays each card that it ever does. This is quicker than `solved_play`."""
    if not has_unknown_dead_cards(view):
        return card_mix(solution_for(view, settings.blueprint, settings.effort), mask_of(view.hand))
    options = _sampled_play(view, settings).options
    return {option.action: option.probability for option in options if option.probability}
