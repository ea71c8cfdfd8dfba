"""Advice in any phase of a deal, from one seat's view."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cardsolve._core.files import FilePath
from cardsolve._core.public import public
from cardsolve._engine.arrays import Floats
from cardsolve.piquet._advice.au_cent import as_chance, view_at
from cardsolve.piquet._advice.cards.averaging import Averaging, averaged_options
from cardsolve.piquet._advice.cards.card_prospects import card_prospects
from cardsolve.piquet._advice.cards.solved_play import solved_play
from cardsolve.piquet._advice.declarations.rollouts import Rollouts
from cardsolve.piquet._advice.exchange.discard import DiscardSearch, thrown_text
from cardsolve.piquet._advice.exchange.halving import ALL_ROUNDS
from cardsolve.piquet._advice.options import Advice, Option, sampled_option
from cardsolve.piquet._advice.prospects import Prospects, sampled_prospects
from cardsolve.piquet._advice.settings import (
    AVERAGING,
    SEARCH,
    Settings,
    checked_method,
    checked_settings,
)
from cardsolve.piquet._model.beliefs import STRAY
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.draws import Discarder
from cardsolve.piquet._model.game_chances import HOW_ESTIMATED
from cardsolve.piquet._model.inference import Hands, believed, blanche_of, whereabouts
from cardsolve.piquet._model.outlook import habits_at
from cardsolve.piquet._open.small_cards import EXACT_TRICKS
from cardsolve.piquet._open.stakes import unit_of
from cardsolve.piquet._records.news import describe
from cardsolve.piquet._records.record import read_view
from cardsolve.piquet._rules.cards import SEATS, YOUNGER, mask_of
from cardsolve.piquet._rules.count import BLANCHE_POINTS
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    PLAY,
    Standing,
)
from cardsolve.piquet._rules.view import View, checked_turn

_SAMPLED = "sampled"
_DRAWN = "Each value is a mean over random deals against the blueprint, with open-hand play."
_AVERAGED = (
    "Each value is a mean of open-hand values over the hands that fit, which is not an "
    f"equilibrium. A hand that implies an unusual sinking counts {STRAY:.0%} as much."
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
        hands: After the exchange, what the opponent may hold.
        prospects: Works those out, for the standing of a partie. A bot never asks.
    """

    options: list[Option]
    hands: Hands | None
    prospects: Callable[[Standing], Prospects]


def discard_search(
    view: View, announced: bool, settings: Settings, rounds: int = ALL_ROUNDS
) -> DiscardSearch:
    """The search for a seat's discard. Until Elder has discarded, Younger expects him to take 5."""
    turn = Discarder(
        hand=mask_of(view.hand),
        elder_took=(*view.took, ELDERS_SHARE)[0] if view.seat == YOUNGER else 0,
        own_blanche=BLANCHE_POINTS * announced,
        other_blanche=blanche_of(view)[1 - view.seat],
        other_dealt=mask_of(view.blanche_cards) if blanche_of(view)[1 - view.seat] else 0,
    )
    return DiscardSearch(turn, view.rules, view.standing, settings, rounds=rounds)


def _sampled(
    view: View, settings: Settings, counts: Callable[[], dict[str, Floats]]
) -> Callable[[Standing], Prospects]:
    return lambda standing: sampled_prospects(counts(), standing, view.seat, settings.blueprint)


def _weigh_blanche(view: View, settings: Settings) -> Weighed:
    searches = {word: discard_search(view, word == ANNOUNCE, settings) for word in view.actions}
    options = [sampled_option(word, each.values(1)[:, 0]) for word, each in searches.items()]

    def counts() -> dict[str, Floats]:
        return {
            word: each.trial.counts(each.discards[:1], each.deals)[:, 0]
            for word, each in searches.items()
        }

    return Weighed(sorted(options, key=_worth), None, _sampled(view, settings, counts))


def _weigh_discards(view: View, settings: Settings) -> Weighed:
    search = discard_search(view, view.blanche[view.seat], settings)
    actions = list(map(thrown_text, search.discards))
    best, *rest = map(sampled_option, actions, search.values(len(actions)).T)

    def counts() -> dict[str, Floats]:
        return dict(zip(actions, search.trial.counts(search.discards, search.deals).T, strict=True))

    return Weighed([best, *sorted(rest, key=_worth)], None, _sampled(view, settings, counts))


def _worth(option: Option) -> float:
    return -option.value


def weigh(view: View, settings: Settings) -> Weighed:
    """Weigh the actions in any phase. Cards are averaged here, and not solved."""
    if view.phase == BLANCHE:
        return _weigh_blanche(view, settings)
    if view.phase == EXCHANGE:
        return _weigh_discards(view, settings)
    blueprint, effort, seed, workers = settings
    hands = believed(view, habits_at(view.standing, blueprint))
    if view.phase != PLAY:
        rollouts = Rollouts(view, blueprint, hands, workers)
        options = rollouts.options(effort, seed)
        return Weighed(options, hands, _sampled(view, settings, lambda: rollouts.counts))

    def prospects(standing: Standing) -> Prospects:
        by_hand = Averaging(view, view.actions, settings).by_hand(hands)
        return card_prospects(view, standing, by_hand, settings)

    return Weighed(averaged_options(view, hands, settings), hands, prospects)


def _in_chances(option: Option) -> Option:
    value, worst, most = map(as_chance, (option.value, option.worst, option.most))
    return option._replace(value=value, worst=worst, most=most)


def _advice(view: View, weighed: Weighed, note: str, method: str) -> Advice:
    options, hands, prospects = weighed.options, weighed.hands, None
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
        opponent={} if hands is None else whereabouts(hands, view.played),
        description=describe(view),
        seat=SEATS[view.seat].lower(),
        method=method,
        prospects=prospects,
    )


def _solved_advice(view: View, settings: Settings) -> Advice:
    play = solved_play(view, settings)

    def prospects(standing: Standing) -> Prospects:
        return card_prospects(view, standing, play.by_hand(view.actions), settings)

    advice = _advice(view, Weighed(play.options, play.opposing, prospects), play.note, play.method)
    return replace(advice, exploitability=play.exploitability)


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
    small_cards_count = view.rules.small_cards_count
    solving = checked_method(method) == SEARCH and view.phase == PLAY and small_cards_count
    with checked_settings(blueprint, effort, seed, threads) as settings:
        if solving:
            return _solved_advice(view, settings)
        weighed = weigh(view, settings)
        if view.phase == PLAY:
            note = _AVERAGED if small_cards_count else f"{_AVERAGED} {_SMALL_CARDS}"
            return _advice(view, weighed, note, AVERAGING)
        return _advice(view, weighed, _DRAWN if weighed.hands is None else _PLAYED_OUT, _SAMPLED)
