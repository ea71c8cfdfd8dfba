"""Advice in any phase of a deal, from one seat's view."""

import os

from cardsolve._core.checks import whole_number
from cardsolve._core.files import FilePath
from cardsolve._core.workers import Workers
from cardsolve.piquet._beliefs import STRAY
from cardsolve.piquet._blueprint import Blueprint, chosen
from cardsolve.piquet._card_play import card_options
from cardsolve.piquet._cards import YOUNGER, cards_in, mask_of
from cardsolve.piquet._count import BLANCHE_POINTS
from cardsolve.piquet._discard import Search, checked_effort
from cardsolve.piquet._draws import Turn
from cardsolve.piquet._inference import Hands, believed, blanche_of, whereabouts
from cardsolve.piquet._news import describe
from cardsolve.piquet._options import Advice, Option, sampled_option
from cardsolve.piquet._record import read_view
from cardsolve.piquet._rollouts import Rollouts
from cardsolve.piquet._stakes import unit_of
from cardsolve.piquet._view import (
    ANNOUNCE,
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    PLAY,
    View,
    discard_text,
)
from cardsolve.piquet._view_check import checked_turn

_DRAWN = "Each value is a mean over random deals against the blueprint, with open-hand play."
_AVERAGED = (
    "Each value is a mean of open-hand values over the hands that fit, which is not an "
    f"equilibrium. A hand that implies an unusual sinking counts {STRAY:.0%} as much."
)
_PLAYED_OUT = (
    "Each value is a mean over deals played out with hidden cards. The usual action comes first "
    "unless another is clearly better on the same deals."
)


def discard_search(
    view: View, announced: bool, blueprint: Blueprint, effort: float, seed: int, workers: Workers
) -> Search:
    """The search for a seat's discard. Until Elder has discarded, Younger expects him to take 5."""
    took = (*view.took, ELDERS_SHARE)[0] * (view.seat == YOUNGER)
    turn = Turn(
        mask_of(view.hand), took, BLANCHE_POINTS * announced, blanche_of(view)[1 - view.seat]
    )
    return Search(turn, view.rules, view.standing, blueprint, effort, seed, workers)


def options_in(
    view: View, blueprint: Blueprint, effort: float, seed: int, workers: Workers
) -> tuple[list[Option], Hands | None]:
    """The options of the seat to act, best first, and after the exchange its beliefs."""
    how = blueprint, effort, seed, workers
    if view.phase == BLANCHE:
        searches = {word: discard_search(view, word == ANNOUNCE, *how) for word in view.actions}
        options = [sampled_option(word, each.values(1)[:, 0]) for word, each in searches.items()]
        return sorted(options, key=lambda option: -option.value), None
    if view.phase == EXCHANGE:
        search = discard_search(view, view.blanche[view.seat], *how)
        columns = zip(search.discards, search.values(len(search.discards)).T, strict=True)
        best, *rest = (
            sampled_option(discard_text(cards_in(mask)), values) for mask, values in columns
        )
        return [best, *sorted(rest, key=lambda option: -option.value)], None
    hands = believed(view, blueprint._habits)
    if view.phase == PLAY:
        return card_options(view, blueprint, hands, effort, workers), hands
    return Rollouts(view, blueprint, hands, workers).options(effort, seed), hands


def advise(
    position: View | FilePath,
    *,
    blueprint: Blueprint | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """Advise the seat to act, for points or, if the view has a standing, for the final payment.

    Args:
        position: That seat's `View`, or the path of a record.
        blueprint: How the opponent is taken to exchange and declare. By default, the shipped one.
        effort: Scales the number of hands or deals tried.
        seed: For those that are drawn at random.
        threads: By default, one a core. The result does not depend on it.
    """
    if isinstance(position, str | os.PathLike):
        position = read_view(position)
    view = checked_turn(position)
    how = chosen(blueprint), checked_effort(effort), whole_number("seed", seed, 0)
    with Workers(threads) as workers:
        options, hands = options_in(view, *how, workers)
    about = view.phase, tuple(options), unit_of(view.standing)
    if hands is None:
        return Advice(*about, _DRAWN, description=describe(view))
    note = _AVERAGED if view.phase == PLAY else _PLAYED_OUT
    return Advice(*about, note, len(hands.masks), whereabouts(view, hands), describe(view))
