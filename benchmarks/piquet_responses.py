"""Exact best responses to the cards that a Piquet bot really plays.

They walk the public tree and ask the bot at every card, and use none of its solved values.
"""

import functools
from collections.abc import Callable

import numpy as np

from cardsolve import piquet
from cardsolve._cfr.arrays import Floats, Ints
from cardsolve.piquet._blueprint.beliefs import Range
from cardsolve.piquet._hidden import resolving
from cardsolve.piquet._hidden.abstraction import Effort
from cardsolve.piquet._hidden.pruning import Oracle
from cardsolve.piquet._hidden.ranges import PublicRange, PublicState, by_seat
from cardsolve.piquet._hidden.resolving import before_the_lead, once_shown, opening_of
from cardsolve.piquet._hidden.solution import Solution
from cardsolve.piquet._hidden.subgame import legal_cards, open_values
from cardsolve.piquet._hidden.touching import touching_groups
from cardsolve.piquet._masks import card_matrix, union
from cardsolve.piquet._open.search import new_search_memory
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import BOT_EFFORT
from cardsolve.piquet._rules.forms import ELDER
from cardsolve.piquet._rules.pack import BIT

_LOWEST_FIRST = np.array([(bit % 8) * 4 + bit // 8 for bit in range(32)])  # Averaging's ties.


def with_chances(state: PublicState, chances: tuple[Floats, Floats]) -> PublicState:
    """A state with other chances, and no opt-out values."""
    elder, younger = (
        PublicRange.of(Range(each.masks, (weights + 1e-12) / (weights + 1e-12).sum()))
        for each, weights in zip(state.ranges, chances, strict=True)
    )
    return state._replace(ranges=(elder, younger))


def _open_values(state: PublicState) -> tuple[np.ndarray, np.ndarray]:
    """Which cards each of the mover's hands may play, and their values by the opposing hand."""
    root = state.root
    cards = legal_cards(root.ranges[root.seat].masks, root.led)
    return card_matrix(cards), open_values(
        Oracle(tablebase(), point_stakes(), new_search_memory()), root, cards
    )


def _twins(state: PublicState) -> Ints:
    """By card, the highest that touches it and is in just the same hands, and so is its equal."""
    seat = state.root.seat
    masks, twins = state.ranges[seat].masks, np.arange(32)
    held = card_matrix(masks)
    for group in touching_groups(union(masks), union(state.ranges[1 - seat].masks)):
        for bit in group:
            twins[bit] = next(other for other in group if (held[:, other] == held[:, bit]).all())
    return twins


class Node:
    """A position, and what a bot in one seat would do there with each hand. Solves are lazy."""

    def __init__(
        self, plain: PublicState, solve: Callable[[], Solution] | None, solver: Callable
    ) -> None:
        self.plain = plain  # The ranges as they would be if no card were read.
        self._solver = solver
        self.solution = solve and functools.cache(solve)

    def after(self, bit: int) -> "Node":
        """The next position."""
        seat, card, state = self.plain.root.seat, 1 << bit, self.plain
        own = state.ranges[seat].after_card(card, state.led, 1.0, 1.0)
        plain = state.after(card, by_seat(seat, own, state.ranges[1 - seat]))
        solve = self.solution and (lambda: self._solver(self.solution().after(bit)))
        return Node(plain, solve, self._solver)

    def policy(self, hands: Ints) -> Floats:
        """By each of some places in the mover's range, and by card."""
        state = self.plain
        seat, policy = state.root.seat, np.zeros((len(hands), 32))
        masks = state.ranges[seat].masks[hands]
        if self.solution:
            for row, hand in enumerate(masks.tolist()):
                solved = resolving.covering(
                    self.solution(), hand, Effort(point_stakes(), BOT_EFFORT)
                )
                for bit, chance in solved.probabilities(hand).items():
                    policy[row, bit] = chance
            return policy
        own = PublicRange.of(Range(masks, np.ones(len(masks))))
        showing = state.showing if seat == ELDER else state.showing[hands]
        ranges = by_seat(seat, own, state.ranges[1 - seat])
        held, values = _open_values(state._replace(ranges=ranges, showing=showing))
        means = np.full(held.shape, -np.inf)
        means[held] = values @ state.ranges[1 - seat].chances
        policy[np.arange(len(hands)), (means.round(6) - 1e-9 * _LOWEST_FIRST).argmax(axis=1)] = 1
        return policy


def node_of(view: piquet.View, method: str) -> Node:
    """The position of a view, as the bot in its seat has it."""
    start, played = resolving.line_of(view, piquet.blueprint(), BOT_EFFORT)
    if method == "search":
        state = resolving.state_after(start, played)
        plain = with_chances(state, tuple(each.prior for each in state.ranges))
        return Node(plain, lambda: resolving.solution_after(start, played), start.solve)
    habits = piquet.blueprint()._habits
    node = Node(before_the_lead(opening_of(view, shown=False), habits), None, start.solve)
    if view.played:
        led = node.after(BIT[view.played[0]]).plain
        node.plain = once_shown(led, opening_of(view, shown=True), habits)
    for card in played:
        node = node.after(BIT[card])
    return node


def best_response(node: Node, bot: int, reach: Floats, wanted: Floats) -> Floats:
    """By hand, the most that the bot's opponent gets, times the `reach` of the bot's hands.

    Only his hands for which `wanted` is not 0 are worked out.
    """
    state = node.plain
    seat = state.root.seat
    if state.root.cards == 1:
        values = _open_values(state)[1]
        return -(reach @ values) if seat == bot else values @ reach
    if seat != bot:
        return best_cards(node, bot, reach, wanted).max(axis=1)

    live, own = np.flatnonzero(reach), state.ranges[bot]
    policy = np.zeros((len(reach), 32))
    legal = card_matrix(legal_cards(own.masks, state.led))
    if state.root.cards == 2 and state.led:  # The last choice. It needs no solve if it is idle.
        values = _open_values(state)[1] * (wanted != 0)
        first = np.cumsum(legal.sum(axis=1)) - legal.sum(axis=1)
        last = first + legal.sum(axis=1) - 1
        if (values[first[live]] == values[last[live]]).all():
            return -(reach @ values[first])
    policy[live] = node.policy(live) @ np.eye(32)[_twins(state)]
    total = np.zeros(len(wanted))
    for bit in np.flatnonzero(reach @ policy).tolist():
        later = (reach * policy[:, bit])[legal[:, bit]]
        total += best_response(node.after(bit), bot, later, wanted)
    return total


def best_cards(node: Node, bot: int, reach: Floats, wanted: Floats) -> Floats:
    """`best_response` after each card that the bot's opponent may now play."""
    legal = card_matrix(legal_cards(node.plain.ranges[1 - bot].masks, node.plain.led))
    legal &= _twins(node.plain) == np.arange(32)
    values = np.where(legal, 0.0, -np.inf)
    for bit in np.flatnonzero(wanted @ legal).tolist():
        can_play = legal[:, bit]
        values[can_play, bit] = best_response(node.after(bit), bot, reach, wanted[can_play])
    return values


def true_range(node: Node, reach: Floats, bit: int) -> Floats:
    """The weights of the mover's hands once he has played a card."""
    state = node.plain
    can_play = state.ranges[state.root.seat].can_play(1 << bit, state.led)
    if node.solution:  # A hand that was set aside is taken to play as the others do.
        return (reach * node.solution().likelihoods(bit, 1e-6))[can_play]
    likely = np.flatnonzero(can_play & (reach >= 1e-6 * reach.max()))
    chances = np.full(len(reach), 1e-6)
    chances[likely] += node.policy(likely)[:, bit] if len(likely) else 0
    return (reach * chances)[can_play]
