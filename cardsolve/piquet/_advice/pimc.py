"""Card play by perfect-information Monte Carlo (PIMC), which users call "averaging".

Each legal card gets its open-hand value, averaged over the opponent's range (Ginsberg 2001).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import kernel
from cardsolve.piquet._advice.au_cent import points_in_play
from cardsolve.piquet._advice.options import Option, options_from, weighted_mean
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.beliefs import Range, blanche_of, declarations_heard, position_of
from cardsolve.piquet._blueprint.declarations import Pair
from cardsolve.piquet._blueprint.equity import stakes_in_play, stakes_under
from cardsolve.piquet._blueprint.rollouts import determinised
from cardsolve.piquet._open.position import OpenPosition, estimate, mover
from cardsolve.piquet._open.search import SearchMemory, exact_value_after, new_search_memory
from cardsolve.piquet._open.small_cards import Ply, Stack, new_stack, value_after
from cardsolve.piquet._open.stakes import FOR_POINTS, LAST_DEAL, Stakes
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE
from cardsolve.piquet._rules.pack import BIT, rank_of
from cardsolve.piquet._rules.two_hand import View

# At an effort of 1: the most hands to look up, to search for a pique, and to search at the first
# trick of a last deal. That search is about half as long with each trick gone.
_LOOKED_UP, _FOR_A_PIQUE, _FOR_THE_RUBICON = 12_000, 500, 200
_FOR_SMALL_CARDS = 400  # And the most to search at any trick, where small cards count nothing.
_LISTED = 1000  # The most hands whose values are given one by one.
_BATCH = 20  # Hands that share a transposition table, in one thread's job.


class ByHand(NamedTuple):
    """What cards are worth against each of some opposing hands.

    Attributes:
        hands: Those hands, which stand for the whole range.
        drawn: The weight of each in a standard error. It is 0 unless the hand was sampled at
            random.
        values: By card, the player's payoff against each.
        errors: By card, the standard error of its mean that does not come from that sampling.
    """

    hands: Range
    drawn: Floats
    values: dict[str, Floats]
    errors: dict[str, float]


class _Facts(NamedTuple):
    """What the seat to play knows."""

    position: OpenPosition  # Before this trick, with the other hand left empty.
    gone: int  # The cards of finished tricks.
    led: int  # 0 before the lead.
    blanche: Pair
    declarations: Ints


@kernel
def _estimate(
    table: Tablebase, stakes: Stakes, facts: _Facts, hands: Ints, cards: Ints, out: Floats
) -> None:
    at, gone, led, blanche, declarations = facts
    for row in range(len(hands)):
        pair = determinised(at, mover(at, led), hands[row], gone, blanche, declarations)
        for column in range(len(cards)):
            out[row, column] = estimate(table, stakes, pair, led, cards[column])


@kernel
def _search(
    table: Tablebase,
    stakes: Stakes,
    memory: SearchMemory,
    facts: _Facts,
    hands: Ints,
    cards: Ints,
    out: Floats,
) -> None:
    """Replace those estimates that may be inexact."""
    at, gone, led, blanche, declarations = facts
    for row in range(len(hands)):
        pair = determinised(at, mover(at, led), hands[row], gone, blanche, declarations)
        if stakes.kind == LAST_DEAL or pair.pique > 0:
            for column in range(len(cards)):
                card = cards[column]
                out[row, column] = exact_value_after(table, stakes, memory, pair, led, card)


@kernel
def _search_small_cards(
    table: Tablebase,
    stakes: Stakes,
    stack: Stack,
    facts: _Facts,
    in_play: Pair,
    hands: Ints,
    cards: Ints,
    out: Floats,
) -> None:
    """Replace every estimate. `in_play` has each seat's points since the declarations."""
    at, gone, led, blanche, declarations = facts
    for row in range(len(hands)):
        pair = determinised(at, mover(at, led), hands[row], gone, blanche, declarations)
        first, second = pair.elder_declared + in_play[0], pair.younger_declared + in_play[1]
        ply = Ply(pair.elder, pair.younger, at.leader, at.won, led, first, second)
        for column in range(len(cards)):
            out[row, column] = value_after(table, stakes, stack, ply, cards[column])


def _mean(values: Floats, weights: Floats, hands: Range, most: int) -> tuple[Floats, Floats]:
    """`weighted_mean` over `hands.sampled(most)`, which has no error if that is every hand."""
    means, variances = weighted_mean(values, weights, most)
    return means, variances if len(hands.masks) > most else np.zeros_like(variances)


class Averaging:
    """Values some cards of the seat to play, with both hands open."""

    def __init__(self, view: View, actions: Sequence[str], settings: Settings) -> None:
        self._view, self._actions, self._settings = view, actions, settings
        declarations = declarations_heard(view)
        self._facts = _Facts(*position_of(view, declarations), blanche_of(view), declarations)
        self._cards = np.array([1 << BIT[card] for card in actions], np.int64)
        stakes = stakes_under(view.rules, view.standing, settings.blueprint)
        self._stakes = stakes_in_play(stakes, [self._facts.position])
        self._sign = 1 if view.seat == ELDER else -1

    def looked_up(self, masks: Ints, stakes: Stakes) -> Floats:
        """Elder's payoffs by the tablebase alone, by opposing hand and card."""
        values = np.zeros((len(masks), len(self._cards)))
        _estimate(tablebase(), stakes, self._facts, masks, self._cards, values)
        return values

    def _most_searched(self) -> int:
        """How many hands to search, which is none if the tablebase is all that is needed."""
        view, at, effort = self._view, self._facts.position, self._settings.effort
        if not self._stakes.small_cards_count:
            return math.ceil(_FOR_SMALL_CARDS * effort)
        if self._stakes.kind == LAST_DEAL:
            return math.ceil(_FOR_THE_RUBICON * 2.0 ** (HAND_SIZE - len(view.hand)) * effort)
        # Before Younger shows, he may have counted nothing, so a pique may be in reach.
        pique = at.pique > 0 or (not view.played and at.elder_declared)
        return math.ceil(_FOR_A_PIQUE * effort) if pique and self._stakes.kind == FOR_POINTS else 0

    def _searched(self, masks: Ints, looked_up: Floats) -> Floats:
        table, stakes, facts, exact = tablebase(), self._stakes, self._facts, looked_up.copy()

        def search(start: int) -> None:
            part = slice(start, start + _BATCH)
            batch = masks[part], self._cards, exact[part]
            if stakes.small_cards_count:
                _search(table, stakes, new_search_memory(), facts, *batch)
            else:
                in_play = points_in_play(self._view)
                _search_small_cards(table, stakes, new_stack(), facts, in_play, *batch)

        self._settings.workers.map(search, range(0, len(masks), _BATCH))
        return exact

    def options(self, hands: Range) -> list[Option]:
        """The cards, best first.

        A search is costly, so where there are many hands it corrects the table's mean on a sample.
        Near the end of a game au cent the table is too far out to be worth correcting.
        """
        most = math.ceil(_LOOKED_UP * self._settings.effort)
        if self._view.rules.target:
            most = min(most, self._most_searched() or most)
        places, weights = hands.sampled(most)
        tried = Range(hands.masks[places], weights)
        values = self.looked_up(tried.masks, self._stakes)
        means, variances = _mean(values, weights, hands, most)

        if self._view.rules.target and self._most_searched():
            values = self._searched(tried.masks, values)
            means, variances = _mean(values, weights, hands, most)
        elif most := self._most_searched():
            places, weights = tried.sampled(most)
            exact = self._searched(tried.masks[places], values[places])
            more = _mean(exact - values[places], weights, tried, most)
            means, variances, values[places] = means + more[0], variances + more[1], exact

        means, values = self._sign * means + 0.0, self._sign * values + 0.0  # Never -0.0.
        options = options_from(self._actions, means, variances, values)
        return sorted(options, key=lambda option: -round(option.value, 6))

    def by_hand(self, hands: Range) -> ByHand:
        """The cards' values against each of a sample of the hands."""
        searched = self._most_searched()
        most = min(searched or _LISTED, _LISTED)
        places, weights = hands.sampled(most)
        values = self.looked_up(masks := hands.masks[places], self._stakes)
        if searched:
            values = self._searched(masks, values)
        drawn = np.sqrt(weights / most) if len(hands.masks) > most else np.zeros(len(masks))
        columns = dict(zip(self._actions, self._sign * values.T, strict=True))
        return ByHand(Range(masks, weights), drawn, columns, dict.fromkeys(columns, 0.0))


def averaged_options(view: View, hands: Range, settings: Settings) -> list[Option]:
    """Every legal card, best first. Of equal cards the lowest comes first."""
    return Averaging(view, sorted(view.actions, key=rank_of), settings).options(hands)
