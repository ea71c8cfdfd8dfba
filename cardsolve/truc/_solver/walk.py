"""The tuned kernel: vector-form CFR in one depth-first walk over the second and third tricks.

The general sweeps store a plan and a value for each of a block's 60,000 rows. This walk keeps only
the current line, in a work area that fits the first-level cache, and so reads each regret once a
pass. It also has a quarter of the rows, as `reduced.py` explains.

The opponent's reach goes down, one row for each hand that he may hold, and the traverser's
counterfactual values come up. A hand is a *pair* of cards, in dictionary order, or a *single*. Each
step may use the work area from `free` onwards. The depth is fixed, so each level is a function of
its own, and none recurses.

A terminal that pays the same whatever the hands is valued in time proportional to the number of
hands, not its square (Johanson, Waugh, Bowling and Zinkevich 2011). The chance of both hands is a
product over cards drawn without replacement, so the sum over opposing hands is one total, less what
each of one's own cards removes from it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import Pointer, Vector, any_positive, maximum, prefetch, zero
from cardsolve._cfr.treeplex import (
    Learner,
    infoset_best_value,
    probability,
    regret_matching,
    update_regrets,
)
from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._solver.last_bet import EQUAL, HIGHER, LOWER
from cardsolve.truc._solver.reduced import DRAWN, PACK_ROWS
from cardsolve.truc._tree.graph import ACCEPT, CONCEDE, LAST

_SINGLES = len(RANKS)
_PAIRS = _SINGLES * (_SINGLES + 1) // 2
# With the type of the payoffs, so that no helper is compiled twice.
_ZERO: Any = np.float32(0)
_ONE: Any = np.float32(1)
_AHEAD = 96  # How many rows ahead memory is fetched.
WORK_ROWS = 1100  # Room for the deepest line: three turns and two cards, each with its own vectors.


class Walk(NamedTuple):
    """One seat's pass over one block."""

    nodes: Pointer  # Over `reduced.NODE`.
    states: Pointer  # Over `reduced.STATE`.
    learner: Learner
    sums: Pointer  # The cumulative strategy.
    ranges: Pointer  # Written only when responding; see `_name_price`.
    ranks: int
    seat: int  # The traverser.
    responding: bool  # Take the best action, and learn nothing.
    weight: Any  # Of this iteration in the average.
    tremble: Any
    floor: Any  # The least reach that any hand keeps.
    negligible: Any  # A line is skipped if the opponent reaches it no more than this, in any lane.


@inlined
def _draw(pack: Pointer, card: int, rest: Pointer) -> None:
    """Make `rest` the pack without `card`."""
    for rank in range(DRAWN):
        rest[rank] = pack[rank]
    rest[card] = maximum(pack[card] - 1.0, 0.0)
    rest[DRAWN] = pack[DRAWN] * pack[card]


@inlined
def _total_of_singles(ranks: int, pack: Pointer, reach: Pointer) -> Vector:
    """The opposing reach, with each card counted as often as the pack has it."""
    total = zero(pack)
    for card in range(ranks):
        total += reach[card] * pack[card]
    return total


@inlined
def _single_against_singles(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The value to each single of a payoff `paid`, against the reach of opposing singles."""
    total, scale = _total_of_singles(ranks, pack, reach), pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * pack[card] * (total - reach[card])


@helper
def _pair_against_singles(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The same to each pair, against opposing singles."""
    total = _total_of_singles(ranks, pack, reach)
    for high in range(ranks):
        scale, others = pack[DRAWN] * pack[high] * paid, total - reach[high]
        values[0] = scale * (pack[high] - 1.0) * (others - reach[high])
        for low in range(high + 1, ranks):
            values[low - high] = scale * pack[low] * (others - reach[low])
        values += ranks - high


@helper
def _single_against_pairs(
    ranks: int, pack: Pointer, reach: Pointer, paid: float, values: Pointer
) -> None:
    """The same to each single, against opposing pairs."""
    total, removed = zero(pack), values
    for card in range(ranks):
        removed[card] = 0.0
    for high in range(ranks):
        left = pack[high]
        with_high = twice = reach[0] * left * (left - 1.0)
        for low in range(high + 1, ranks):
            weight = reach[low - high] * left * pack[low]
            with_high += weight
            removed[low] += weight
        removed[high] += with_high + twice
        total += with_high
        reach += ranks - high
    scale = pack[DRAWN] * paid
    for card in range(ranks):
        values[card] = scale * (pack[card] * total - removed[card])


@inlined
def _split_one_hand(
    walk: Walk, row: int, count: int, reach: Vector, child_reach: Pointer, stride: int
) -> None:
    weights, sums = walk.learner.weights + row, walk.sums + row
    prefetch(weights + _AHEAD)
    prefetch(sums + _AHEAD)
    if count > 2:  # A cache line holds two rows.
        prefetch(weights + _AHEAD + 2)
        prefetch(sums + _AHEAD + 2)
    mix, reach = regret_matching(weights, count), maximum(reach, walk.floor)
    for action in range(count):
        reached = reach * (probability(weights[action], mix) + walk.tremble)
        child_reach[action * stride] = reached
        sums[action] += reached * walk.weight


@inlined
def _decide_one_hand(
    walk: Walk, row: int, count: int, action_values: Pointer, stride: int
) -> Vector:
    if walk.responding:
        return infoset_best_value(count, action_values, stride)
    prefetch(walk.learner.regrets + row + _AHEAD)
    return update_regrets(walk.learner, row, count, action_values, stride)


@helper
def _split_reach(
    walk: Walk, row: int, count: int, hands: int, reach: Pointer, child_reach: Pointer
) -> None:
    """The opponent decides: split each hand's reach among his actions, and add to his sums."""
    if count == 2:  # A constant count unrolls the loops over actions.
        for hand in range(hands):
            _split_one_hand(walk, row + 2 * hand, 2, reach[hand], child_reach + hand, hands)
    else:
        for hand in range(hands):
            _split_one_hand(walk, row + 3 * hand, 3, reach[hand], child_reach + hand, hands)


@helper
def _decide(
    walk: Walk, row: int, count: int, hands: int, action_values: Pointer, values: Pointer
) -> None:
    """The traverser decides: update each hand's regrets, and find its value."""
    if count == 2:
        for hand in range(hands):
            values[hand] = _decide_one_hand(walk, row + 2 * hand, 2, action_values + hand, hands)
    else:
        for hand in range(hands):
            values[hand] = _decide_one_hand(walk, row + 3 * hand, 3, action_values + hand, hands)


@inlined
def _fetch_regrets(walk: Walk, first: int, rows: int) -> None:
    """Ask, on the way down, for the regrets that will be updated on the way up."""
    for row in range(first, first + rows, 2):
        prefetch(walk.learner.regrets + row)


@inlined
def _fill(values: Pointer, hands: int, value: float) -> None:
    for hand in range(hands):
        values[hand] = value


@inlined
def _add(values: Pointer, more: Pointer, hands: int) -> None:
    for hand in range(hands):
        values[hand] += more[hand]


# The values of a concession at each of the three turns. They share one signature, for `_turn`.


@inlined
def _fold_before_second_trick(
    ranks: int,
    _hands: int,
    pack: Pointer,
    reach: Pointer,
    paid: float,
    values: Pointer,
    free: Pointer,
) -> None:
    rest, singles = free, free + PACK_ROWS
    for high in range(ranks):
        _draw(pack, high, rest)
        _single_against_pairs(ranks, rest, reach, paid, singles)
        for low in range(high, ranks):
            values[low - high] = singles[low]
        values += ranks - high


@inlined
def _fold_in_second_trick(
    ranks: int,
    hands: int,
    pack: Pointer,
    reach: Pointer,
    paid: float,
    values: Pointer,
    _free: Pointer,
) -> None:
    if hands == ranks:
        _single_against_pairs(ranks, pack, reach, paid, values)
    else:
        _pair_against_singles(ranks, pack, reach, paid, values)


@inlined
def _fold_before_third_trick(
    ranks: int,
    _hands: int,
    pack: Pointer,
    reach: Pointer,
    paid: float,
    values: Pointer,
    _free: Pointer,
) -> None:
    _single_against_singles(ranks, pack, reach, paid, values)


# A step takes the walk, a node, the pack, the reach, where the values go, and the free work area.
Step = Callable[[Walk, int, Pointer, Pointer, Pointer, Pointer], None]


def _turn(width: int, play: Step, fold_values: Callable[..., None]) -> Step:
    """The step for a turn: the player passes or bets, any bet is answered, and he plays a card.

    Args:
        width: The most hands that either seat may hold.
        play: The step for the card, which follows a pass or an accepted bet.
        fold_values: What values a bet that is conceded.
    """

    def turn(
        walk: Walk, node: int, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
    ) -> None:
        here = walk.nodes[node]
        state = walk.states[here.state]
        mine, count = state.actor == walk.seat, state.options
        hands, opposing = state.hands[walk.seat], state.hands[1 - walk.seat]
        if not any_positive(infoset_best_value(opposing, reach, 1) - walk.negligible):
            _fill(values, hands, _ZERO)
            return
        # The bettor has a vector for each option, and the other player one for each answer.
        options, answers, free = free, free + 3 * width, free + 5 * width
        if count > 1 and not mine:
            if state.bets_dominated:  # The gadget lets any hand bet, whatever its reach.
                _fill(answers, opposing, _ONE)
            _split_reach(
                walk, here.row, count, opposing, answers if state.bets_dominated else reach, options
            )
        elif count > 1:
            _fetch_regrets(walk, here.row, count * hands)

        for option in range(count):
            line, worth, card_due = reach, values, node
            if count > 1 and mine:
                worth = options + option * hands
            elif option or (count > 1 and not state.bets_dominated):
                line = options + option * opposing
            if option:  # Option 0 is to pass, and the rest are bets.
                answer = walk.nodes[here.child[LAST + option]]
                card_due, row = answer.child[ACCEPT], answer.row
                paid = walk.states[answer.state].paid[walk.seat, CONCEDE]
                if mine:
                    _split_reach(walk, row, 2, opposing, reach, answers)
                    line, conceded, forfeit = answers, answers + opposing, values
                else:
                    worth, conceded, forfeit = answers, line, answers + hands
                    _fetch_regrets(walk, row, 2 * hands)
                fold_values(walk.ranks, hands, pack, conceded, paid, forfeit, free)
            play(walk, card_due, pack, line, worth, free)
            if option and mine:
                _add(worth, forfeit, hands)
            elif option:
                _decide(walk, row, 2, hands, answers, answers)
                if not state.bets_dominated:
                    _add(values, answers, hands)

        if count > 1 and mine:
            _decide(walk, here.row, count, hands, options, values)
            if state.bets_dominated and not walk.responding:  # Outside the gadget he passes.
                for hand in range(hands):
                    values[hand] = options[hand]

    return helper(turn)


@helper
def _name_price(
    walk: Walk, node: int, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The traverser leads to the third trick, and names its price for the last bet."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    count, paid = state.prices, state.last.paid
    action_values = values if count == 1 else free
    for price in range(count):
        if_higher, if_equal, if_lower = paid[price, HIGHER], paid[price, EQUAL], paid[price, LOWER]
        # Every card is first taken to be lower than the lead, and put right as the lead falls.
        lost = _total_of_singles(ranks, pack, reach) * if_lower
        for lead in range(ranks):
            weight = reach[lead] * pack[lead]
            lost -= weight * if_lower
            ties = (reach[lead] - weight) * if_equal
            action_values[price * ranks + lead] = pack[DRAWN] * pack[lead] * (ties - lost)
            lost += weight * if_higher
    if count == 1:
        return
    _decide(walk, row, count, ranks, action_values, values)
    if walk.responding:  # The follower's last bet will be made from these.
        for lead in range(ranks):
            ranges = walk.ranges + 2 * (row + lead * count)
            ranges[HIGHER] = _total_of_singles(lead, pack, reach)
            ranges[EQUAL] = reach[lead] * (pack[lead] - 1.0)
            ranges[LOWER] = _total_of_singles(ranks - lead - 1, pack + lead + 1, reach + lead + 1)


@helper
def _take_price(
    walk: Walk, node: int, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The opponent leads to the third trick, and names his price for the last bet."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    count, paid = state.prices, state.last.paid
    if count > 1:
        _split_reach(walk, row, count, ranks, reach, free)
        reach = free
    for price in range(count):
        if_higher, if_equal, if_lower = paid[price, HIGHER], paid[price, EQUAL], paid[price, LOWER]
        won = _total_of_singles(ranks, pack, reach) * if_higher
        for card in range(ranks):
            weight = reach[card] * pack[card]
            won -= weight * if_higher
            value = pack[DRAWN] * pack[card] * (won + (weight - reach[card]) * if_equal)
            values[card] = values[card] + value if price else value
            won += weight * if_lower
        reach += ranks


@inlined
def _third_lead(
    walk: Walk, node: int, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    if walk.states[walk.nodes[node].state].actor == walk.seat:
        _name_price(walk, node, pack, reach, values, free)
    else:
        _take_price(walk, node, pack, reach, values, free)


@helper
def _split_cards(walk: Walk, node: int, reach: Pointer, by_card: Pointer, ended: Pointer) -> None:
    """The opponent plays from a pair. `ended` gets reach times payoff where the round ends."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    start, stop = state.goes_on[0], state.goes_on[1]
    pair = 0
    for high in range(ranks):
        paid = state.paid[walk.seat, high]
        for low in range(high, ranks):
            first, second = high * _SINGLES + low, low * _SINGLES + high
            if high < low and start <= low < stop:
                _split_one_hand(
                    walk, row + 2 * pair, 2, reach[pair], by_card + first, second - first
                )
            else:
                by_card[second] = 0.0
                by_card[first] = reach[pair]
            ended[pair] = by_card[first] * paid
            pair += 1


@helper
def _decide_cards(walk: Walk, node: int, by_card: Pointer, ended: Pointer, values: Pointer) -> None:
    """The traverser plays from a pair. `ended` is what a payoff of 1 is worth to each."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    start, stop = state.goes_on[0], state.goes_on[1]
    pair = 0
    for high in range(ranks):
        paid = state.paid[walk.seat, high]
        for low in range(high, ranks):
            first, second = high * _SINGLES + low, low * _SINGLES + high
            if not start <= high < stop:
                by_card[first] = ended[pair] * paid
            if high < low and start <= low < stop:
                values[pair] = _decide_one_hand(
                    walk, row + 2 * pair, 2, by_card + first, second - first
                )
            else:
                values[pair] = by_card[first]
            pair += 1


def _card(then: Step) -> Step:
    """The step for a card played to the second trick, and `then` the next turn."""

    def card(
        walk: Walk, node: int, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
    ) -> None:
        state = walk.states[walk.nodes[node].state]
        mine, hands = state.actor == walk.seat, state.hands[walk.seat]
        start, stop = state.goes_on[0], state.goes_on[1]
        can_end = stop - start < walk.ranks
        # `by_card` has the player's reach or values, by the card played and the card kept.
        rest, spare, by_card = free, free + PACK_ROWS, free + PACK_ROWS + _PAIRS
        free = by_card + _SINGLES * _SINGLES
        if not mine:
            _split_cards(walk, node, reach, by_card, spare)
        if can_end:
            ended = reach if mine else spare
            _fold_in_second_trick(walk.ranks, hands, pack, ended, _ONE, values, free)
        elif not mine:
            _fill(values, hands, _ZERO)

        for played in range(start, stop):
            _draw(pack, played, rest)
            own, after = by_card + played * _SINGLES, walk.nodes[node].child[played]
            then(walk, after, rest, reach if mine else own, own if mine else spare, free)
            if not mine:
                _add(values, spare, hands)
        if mine:
            _decide_cards(walk, node, by_card, values, values)

    return helper(card)


_third_turn = _turn(_SINGLES, _third_lead, _fold_before_third_trick)
_follower_turn = _turn(_PAIRS, _card(_third_turn), _fold_in_second_trick)
_leader_turn = _turn(_PAIRS, _card(_follower_turn), _fold_before_second_trick)


@inlined
def walk_block(walk: Walk, pack: Pointer, work: Pointer, values: Pointer) -> None:
    """Find the traverser's values, from the opponent's reach at the start of the work area."""
    _leader_turn(walk, 0, pack, work, values, work + _PAIRS)
