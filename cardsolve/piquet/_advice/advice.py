"""`advise`: advice in any phase of a deal, from one seat's view."""

import os
from collections.abc import Callable
from typing import NamedTuple

from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve.piquet._advice.au_cent import view_at
from cardsolve.piquet._advice.card_play import solved_play
from cardsolve.piquet._advice.declaring import Rollouts
from cardsolve.piquet._advice.discard import blanche_trials, discard_search, thrown_text
from cardsolve.piquet._advice.options import Advice, Option, Prospects, by_value, sampled_option
from cardsolve.piquet._advice.pimc import Averaging, averaged_options
from cardsolve.piquet._advice.prospects import card_prospects, sampled_prospects
from cardsolve.piquet._advice.settings import (
    AVERAGING,
    SEARCH,
    Settings,
    checked_method,
    checked_settings,
)
from cardsolve.piquet._blueprint.beliefs import (
    Range,
    habits_at,
    holding_chances,
    opposing_range,
)
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.equity import HOW_ESTIMATED
from cardsolve.piquet._blueprint.likelihood import STRAY_SINKING
from cardsolve.piquet._open.small_cards import EXACT_TRICKS
from cardsolve.piquet._open.stakes import as_chance, unit_of
from cardsolve.piquet._records.position import describe
from cardsolve.piquet._records.record import read_view
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY, SEATS
from cardsolve.piquet._rules.standing import Standing
from cardsolve.piquet._rules.two_hand import View, checked_turn

_SAMPLED = "sampled"
_DRAWN = "Each value is a mean over random deals against the blueprint, with open-hand play."
_AVERAGED = (
    "Each value is a mean of open-hand values over the hands that fit, which is not an "
    f"equilibrium. A hand that implies an unusual sinking counts {STRAY_SINKING:.0%} as much."
)
_SMALL_CARDS = (
    "Small cards count nothing, so cards are not solved with hidden hands, and an open-hand value "
    f"is exact only in the last {EXACT_TRICKS} tricks."
)
_PLAYED_OUT = (
    "Each value is a mean over deals played out with hidden cards. The usual action comes first "
    "unless another is clearly better on the same deals."
)


class Weighed(NamedTuple):
    """The actions of the seat to act, before they are made into advice.

    Attributes:
        options: Best first.
        hands: After the exchange, the opponent's range.
        prospects: Works out the options' prospects in a partie. A bot never asks for them.
        note: As in an `Advice`.
        method: Likewise.
        exploitability: Likewise.
    """

    options: list[Option]
    hands: Range | None
    prospects: Callable[[Standing], Prospects]
    note: str
    method: str = _SAMPLED
    exploitability: float | None = None


def _weigh_blanche(view: View, settings: Settings) -> Weighed:
    trials = blanche_trials(view, settings)
    options = [sampled_option(word, trial.values()[:, 0]) for word, trial in trials.items()]

    def prospects(standing: Standing) -> Prospects:
        counts = {word: trial.counts()[:, 0] for word, trial in trials.items()}
        return sampled_prospects(counts, standing, view.seat, settings.blueprint)

    return Weighed(by_value(options), None, prospects, _DRAWN)


def _weigh_discards(view: View, settings: Settings) -> Weighed:
    search = discard_search(view, view.blanche[view.seat], settings)
    actions, trial = list(map(thrown_text, search.discards)), search.trial(search.discards)
    best, *rest = map(sampled_option, actions, trial.values().T)

    def prospects(standing: Standing) -> Prospects:
        counts = dict(zip(actions, trial.counts().T, strict=True))
        return sampled_prospects(counts, standing, view.seat, settings.blueprint)

    return Weighed([best, *by_value(rest)], None, prospects, _DRAWN)


def _weigh_calls(view: View, settings: Settings) -> Weighed:
    """Weigh a declaration, or turning up the talon."""
    rollouts = Rollouts(view, settings)
    options = rollouts.options()

    def prospects(standing: Standing) -> Prospects:
        return sampled_prospects(rollouts.counts, standing, view.seat, settings.blueprint)

    return Weighed(options, rollouts.hands, prospects, _PLAYED_OUT)


def _average_cards(view: View, settings: Settings) -> Weighed:
    hands = opposing_range(view, habits_at(view.standing, settings.blueprint))
    note = _AVERAGED if view.rules.small_cards_count else f"{_AVERAGED} {_SMALL_CARDS}"

    def prospects(standing: Standing) -> Prospects:
        by_hand = Averaging(view, view.actions, settings).by_hand(hands)
        return card_prospects(view, standing, by_hand, settings)

    return Weighed(averaged_options(view, hands, settings), hands, prospects, note, AVERAGING)


def _solve_cards(view: View, settings: Settings) -> Weighed:
    options, hands, by_hand, method, note, exploitability = solved_play(view, settings)

    def prospects(standing: Standing) -> Prospects:
        return card_prospects(view, standing, by_hand(view.actions), settings)

    return Weighed(options, hands, prospects, note, method, exploitability)


def weigh(view: View, settings: Settings) -> Weighed:
    """Weigh the actions in any phase. Cards are averaged here, and not solved."""
    by_phase = {BLANCHE: _weigh_blanche, EXCHANGE: _weigh_discards, PLAY: _average_cards}
    return by_phase.get(view.phase, _weigh_calls)(view, settings)


def _in_chances(option: Option) -> Option:
    value, worst, most = map(as_chance, (option.value, option.worst, option.most))
    return option._replace(value=value, worst=worst, most=most)


def _advice(view: View, weighed: Weighed) -> Advice:
    options, hands, note, prospects = weighed.options, weighed.hands, weighed.note, None
    if view.rules.target:
        options, note = list(map(_in_chances, options)), f"{note} {HOW_ESTIMATED}"
    elif view.standing:
        found = weighed.prospects(view.standing)
        prospects = {option.action: found[option.action] for option in options}
    return Advice(
        phase=view.phase,
        options=tuple(options),
        unit=unit_of(view.standing),
        note=note,
        hands=0 if hands is None else len(hands.masks),
        opponent={} if hands is None else holding_chances(hands, view.played),
        description=describe(view),
        seat=SEATS[view.seat].lower(),
        method=weighed.method,
        exploitability=weighed.exploitability,
        prospects=prospects,
    )


@public
def advise(
    position: View | FilePath,
    *,
    me: int | None = None,
    opponent: int | None = None,
    deals_left: int | None = None,
    target: int | None = None,
    blueprint: Blueprint | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
    method: str = SEARCH,
) -> Advice:
    """Advise the seat to act, in any phase of a deal.

    Cards are solved by CFR over both sides' possible hands: exactly in an ending, and by a search
    before it. The other actions are chosen by playing out random deals. The advice is for points,
    in a partie for the final payment, or au cent for the chance of the game.

    Args:
        position: That seat's `View`, or the path of a record.
        me: His total in a partie, in place of any that the position gives.
        opponent: The other player's total.
        deals_left: The deals of that partie still to be played, counting this one.
        target: Play au cent to this total, whatever the position says. Give no deals left then.
        blueprint: How the opponent is taken to exchange and declare. By default, the shipped one.
        effort: Scales the number of hands or deals tried.
        seed: For those that are drawn at random.
        threads: By default, one a core. The result does not depend on it.
        method: For cards: "search", or "averaging" for the mean of open-hand values, which is
            perfect-information Monte Carlo (PIMC). That is weaker, and far faster. Where small
            cards count nothing, cards are always averaged.

    Returns:
        The actions worth weighing, each with its value.

    Raises:
        InputError: If it is not that seat's turn, or no hand of the opponent's fits the position.
        FileError: If the record cannot be read.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> deal = piquet.Deal.of(elder, younger)
        >>> while deal.phase != "play":
        ...     deal = deal.after("all")
        >>> view = deal.view()  # Elder is to lead.
        >>> advice = piquet.advise(view)
        >>> advice.method, advice.probabilities["AS"] == advice.probabilities["KS"]
        ('searched', True)
    """
    if isinstance(position, str | os.PathLike):
        position = read_view(position)
    view = view_at(checked_turn(position), me, opponent, deals_left, target)
    method = checked_method(method)
    with checked_settings(blueprint, effort, seed, threads) as settings:
        if view.phase == PLAY and method == SEARCH and view.rules.small_cards_count:
            return _advice(view, _solve_cards(view, settings))
        return _advice(view, weigh(view, settings))
