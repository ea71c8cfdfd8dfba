"""Exact best responses to the cards that a Piquet bot really plays.

They walk the public tree and ask the bot at every card, and use none of its solved values.
"""

import functools
from collections.abc import Callable

import numpy as np

from cardsolve import piquet
from cardsolve._engine.arrays import Floats, Ints
from cardsolve.piquet._hidden import line
from cardsolve.piquet._hidden.choices import Oracle
from cardsolve.piquet._hidden.decision import Decision
from cardsolve.piquet._hidden.effort import Effort
from cardsolve.piquet._hidden.game import legal_cards, open_values
from cardsolve.piquet._hidden.opening import before_the_lead, once_shown, opening_of
from cardsolve.piquet._hidden.ranges import Range, State, by_seat
from cardsolve.piquet._hidden.touching import groups_of, union
from cardsolve.piquet._model.inference import Hands, holding_each
from cardsolve.piquet._open.search import new_memo
from cardsolve.piquet._open.stakes import point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._play.bots import BOT_EFFORT
from cardsolve.piquet._rules.cards import BIT, ELDER

_LOWEST_FIRST = np.array([(bit % 8) * 4 + bit // 8 for bit in range(32)])  # Averaging's ties.


def with_chances(state: State, chances: tuple[Floats, Floats]) -> State:
    """A state with other chances, and no promises."""
    elder, younger = (
        Range.of(Hands(each.masks, (weights + 1e-12) / (weights + 1e-12).sum()))
        for each, weights in zip(state.ranges, chances, strict=True)
    )
    return state._replace(ranges=(elder, younger))


def _open_values(state: State) -> tuple[np.ndarray, np.ndarray]:
    """Which cards each of the mover's hands may play, and their values by the opposing hand."""
    spot = state.spot
    cards = legal_cards(spot.ranges[spot.seat].masks, spot.led)
    return holding_each(cards), open_values(
        Oracle(tablebase(), point_stakes(), new_memo()), spot, cards
    )


def _twins(state: State) -> Ints:
    """By card, the highest that touches it and is in just the same hands, and so is its equal."""
    seat = state.spot.seat
    masks, twins = state.ranges[seat].masks, np.arange(32)
    held = holding_each(masks)
    for group in groups_of(union(masks), union(state.ranges[1 - seat].masks)):
        for bit in group:
            twins[bit] = next(other for other in group if (held[:, other] == held[:, bit]).all())
    return twins


class Node:
    """A position, and what a bot in one seat would do there with each hand. Solves are lazy."""

    def __init__(
        self, plain: State, solve: Callable[[], Decision] | None, decide: Callable
    ) -> None:
        self.plain = plain  # The ranges as they would be if no card were read.
        self._decide = decide
        self.decision = solve and functools.cache(solve)

    def after(self, bit: int) -> "Node":
        """The next position."""
        seat, card, state = self.plain.spot.seat, 1 << bit, self.plain
        own = state.ranges[seat].read(card, state.led, 1.0, 1.0)
        plain = state.after(card, by_seat(seat, own, state.ranges[1 - seat]))
        solve = self.decision and (lambda: self._decide(self.decision().after(bit)))
        return Node(plain, solve, self._decide)

    def policy(self, hands: Ints) -> Floats:
        """By each of some places in the mover's range, and by card."""
        state = self.plain
        seat, policy = state.spot.seat, np.zeros((len(hands), 32))
        masks = state.ranges[seat].masks[hands]
        if self.decision:
            for row, hand in enumerate(masks.tolist()):
                solved = line.covering(self.decision(), hand, Effort(point_stakes(), BOT_EFFORT))
                for bit, chance in solved.probabilities(hand).items():
                    policy[row, bit] = chance
            return policy
        own = Range.of(Hands(masks, np.ones(len(masks))))
        showing = state.showing if seat == ELDER else state.showing[hands]
        ranges = by_seat(seat, own, state.ranges[1 - seat])
        held, values = _open_values(state._replace(ranges=ranges, showing=showing))
        means = np.full(held.shape, -np.inf)
        means[held] = values @ state.ranges[1 - seat].chances
        policy[np.arange(len(hands)), (means.round(6) - 1e-9 * _LOWEST_FIRST).argmax(axis=1)] = 1
        return policy


def node_of(view: piquet.View, method: str) -> Node:
    """The position of a view, as the bot in its seat has it."""
    start, played = line.line_of(view, piquet.blueprint(), BOT_EFFORT)
    if method == "search":
        state = line.state_after(start, played)
        plain = with_chances(state, tuple(each.unread for each in state.ranges))
        return Node(plain, lambda: line.decision_after(start, played), start.decide)
    habits = piquet.blueprint()._habits
    node = Node(before_the_lead(opening_of(view, shown=False), habits), None, start.decide)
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
    seat = state.spot.seat
    if state.spot.cards == 1:
        values = _open_values(state)[1]
        return -(reach @ values) if seat == bot else values @ reach
    if seat != bot:
        return best_cards(node, bot, reach, wanted).max(axis=1)

    live, own = np.flatnonzero(reach), state.ranges[bot]
    policy = np.zeros((len(reach), 32))
    legal = holding_each(legal_cards(own.masks, state.led))
    if state.spot.cards == 2 and state.led:  # The last choice. It needs no solve if it is idle.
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
    legal = holding_each(legal_cards(node.plain.ranges[1 - bot].masks, node.plain.led))
    legal &= _twins(node.plain) == np.arange(32)
    values = np.where(legal, 0.0, -np.inf)
    for bit in np.flatnonzero(wanted @ legal).tolist():
        able = legal[:, bit]
        values[able, bit] = best_response(node.after(bit), bot, reach, wanted[able])
    return values


def true_range(node: Node, reach: Floats, bit: int) -> Floats:
    """The weights of the mover's hands once he has played a card."""
    state = node.plain
    able = state.ranges[state.spot.seat].able(1 << bit, state.led)
    if node.decision:  # A hand that was set aside is taken to play as the others do.
        return (reach * node.decision().likelihoods(bit, 1e-6))[able]
    likely = np.flatnonzero(able & (reach >= 1e-6 * reach.max()))
    chances = np.full(len(reach), 1e-6)
    chances[likely] += node.policy(likely)[:, bit] if len(likely) else 0
    return (reach * chances)[able]
