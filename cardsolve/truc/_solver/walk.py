"""The tuned kernel: one depth-first walk over the second and third tricks of a leaf block.

The general sweeps store a plan and a value for each of a block's 60,000 rows. This walk keeps only
the current line, in a work area that fits the first-level cache, and so reads each regret once a
pass. It also has a quarter of the rows, as `reduced.py` explains.

The opponent's *reach* goes down, one row for each hand he may hold, and the walking seat's
counterfactual *values* come up. Each step may use the work area from `free` onwards. The depth is
fixed, so each level is a function of its own, and none recurses.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cardsolve._engine.jit import helper, small
from cardsolve._engine.lanes import Cursor, Lanes, any_positive, maximum, prefetch
from cardsolve._engine.treeplex import Learner, highest, mixture, probability, update
from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._solver.endings import (
    DRAWN,
    PACK_ROWS,
    draw,
    pairs_meet_singles,
    singles_meet,
    singles_meet_pairs,
    total_of_singles,
)
from cardsolve.truc._solver.last_bet import EQUAL, HIGHER, LOWER
from cardsolve.truc._tree.graph import ACCEPT, CONCEDE, LAST

_SINGLES = len(RANKS)
_PAIRS = _SINGLES * (_SINGLES + 1) // 2
# With the type of the payoffs, so that no helper is compiled twice.
_NOTHING: Any = np.float32(0)
_WHOLE: Any = np.float32(1)
_AHEAD = 96  # How many rows ahead memory is fetched.
WORK_ROWS = 1100  # Room for the deepest line: three turns and two cards, each with its own vectors.


class Walk(NamedTuple):
    """One seat's pass over one block."""

    nodes: Cursor  # Over `reduced.NODE`.
    states: Cursor  # Over `reduced.STATE`.
    learner: Learner
    sums: Cursor
    ranges: Cursor  # Written only when responding; see `_name_price`.
    ranks: int
    seat: int
    responding: bool  # Take the best action, and learn nothing.
    weight: Any  # Of this iteration in the average.
    tremble: Any
    floor: Any
    negligible: Any  # A line is skipped if the opponent reaches it no more than this, in any lane.


@small
def _split_one(walk: Walk, row: int, count: int, reach: Lanes, shares: Cursor, stride: int) -> None:
    weights, sums = walk.learner.weights + row, walk.sums + row
    prefetch(weights + _AHEAD)
    prefetch(sums + _AHEAD)
    if count > 2:  # A cache line holds two rows.
        prefetch(weights + _AHEAD + 2)
        prefetch(sums + _AHEAD + 2)
    mix, reach = mixture(weights, count), maximum(reach, walk.floor)
    for action in range(count):
        share = reach * (probability(weights[action], mix) + walk.tremble)
        shares[action * stride] = share
        sums[action] += share * walk.weight


@small
def _choose_one(walk: Walk, row: int, count: int, worths: Cursor, stride: int) -> Lanes:
    if walk.responding:
        return highest(count, worths, stride)
    prefetch(walk.learner.regrets + row + _AHEAD)
    return update(walk.learner, row, count, worths, stride)


@helper
def _split(walk: Walk, row: int, count: int, hands: int, reach: Cursor, shares: Cursor) -> None:
    """The opponent decides: share each hand's reach among his actions, and average his strategy."""
    if count == 2:  # A constant count unrolls the loops over actions.
        for hand in range(hands):
            _split_one(walk, row + 2 * hand, 2, reach[hand], shares + hand, hands)
    else:
        for hand in range(hands):
            _split_one(walk, row + 3 * hand, 3, reach[hand], shares + hand, hands)


@helper
def _choose(walk: Walk, row: int, count: int, hands: int, worths: Cursor, values: Cursor) -> None:
    """The walking seat decides: learn from what its actions are worth, and value each hand."""
    if count == 2:
        for hand in range(hands):
            values[hand] = _choose_one(walk, row + 2 * hand, 2, worths + hand, hands)
    else:
        for hand in range(hands):
            values[hand] = _choose_one(walk, row + 3 * hand, 3, worths + hand, hands)


@small
def _fetch_regrets(walk: Walk, first: int, rows: int) -> None:
    """Ask, on the way down, for the regrets that will be updated on the way up."""
    for row in range(first, first + rows, 2):
        prefetch(walk.learner.regrets + row)


@small
def _fill(values: Cursor, hands: int, value: float) -> None:
    for hand in range(hands):
        values[hand] = value


@small
def _add(values: Cursor, more: Cursor, hands: int) -> None:
    for hand in range(hands):
        values[hand] += more[hand]


@small
def _before_second_trick(
    ranks: int, _hands: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor, free: Cursor
) -> None:
    rest, singles = free, free + PACK_ROWS
    for high in range(ranks):
        draw(pack, high, rest)
        singles_meet_pairs(ranks, rest, reach, paid, singles)
        for low in range(high, ranks):
            values[low - high] = singles[low]
        values += ranks - high


@small
def _in_second_trick(
    ranks: int, hands: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor, _free: Cursor
) -> None:
    if hands == ranks:
        singles_meet_pairs(ranks, pack, reach, paid, values)
    else:
        pairs_meet_singles(ranks, pack, reach, paid, values)


@small
def _before_third_trick(
    ranks: int, _hands: int, pack: Cursor, reach: Cursor, paid: float, values: Cursor, _free: Cursor
) -> None:
    singles_meet(ranks, pack, reach, paid, values)


# A step takes the walk, a node, the pack, the reach, where the values go, and the free work area.
Step = Callable[[Walk, int, Cursor, Cursor, Cursor, Cursor], None]


def _turn(width: int, play: Step, ending: Callable[..., None]) -> Step:
    """The step for a turn with up to `width` hands: pass or bet, answer, and `play` a card."""

    def turn(
        walk: Walk, node: int, pack: Cursor, reach: Cursor, values: Cursor, free: Cursor
    ) -> None:
        here = walk.nodes[node]
        state = walk.states[here.state]
        mine, count = state.actor == walk.seat, state.options
        hands, opposing = state.hands[walk.seat], state.hands[1 - walk.seat]
        if not any_positive(highest(opposing, reach, 1) - walk.negligible):
            _fill(values, hands, _NOTHING)
            return
        # The bettor has a vector for each option, and the other player one for each answer.
        options, answers, free = free, free + 3 * width, free + 5 * width
        if count > 1 and not mine:
            if state.ghostly:  # A ghost may bet with any hand, however seldom it really comes here.
                _fill(answers, opposing, _WHOLE)
            _split(walk, here.row, count, opposing, answers if state.ghostly else reach, options)
        elif count > 1:
            _fetch_regrets(walk, here.row, count * hands)

        for option in range(count):
            line, worth, card_due = reach, values, node
            if count > 1 and mine:
                worth = options + option * hands
            elif option or (count > 1 and not state.ghostly):
                line = options + option * opposing
            if option:
                answer = walk.nodes[here.child[LAST + option]]
                card_due, row = answer.child[ACCEPT], answer.row
                paid = walk.states[answer.state].paid[walk.seat, CONCEDE]
                if mine:
                    _split(walk, row, 2, opposing, reach, answers)
                    line, conceded, forfeit = answers, answers + opposing, values
                else:
                    worth, conceded, forfeit = answers, line, answers + hands
                    _fetch_regrets(walk, row, 2 * hands)
                ending(walk.ranks, hands, pack, conceded, paid, forfeit, free)
            play(walk, card_due, pack, line, worth, free)
            if option and mine:
                _add(worth, forfeit, hands)
            elif option:
                _choose(walk, row, 2, hands, answers, answers)
                if not state.ghostly:
                    _add(values, answers, hands)

        if count > 1 and mine:
            _choose(walk, here.row, count, hands, options, values)
            if state.ghostly and not walk.responding:  # In fact he always passes.
                for hand in range(hands):
                    values[hand] = options[hand]

    return helper(turn)


@helper
def _name_price(
    walk: Walk, node: int, pack: Cursor, reach: Cursor, values: Cursor, free: Cursor
) -> None:
    """The walking seat leads to the third trick, and names its price for the last bet."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    count, paid = state.prices, state.last.paid
    worths = values if count == 1 else free
    for price in range(count):
        if_higher, if_equal, if_lower = paid[price, HIGHER], paid[price, EQUAL], paid[price, LOWER]
        # Every card is first taken to be lower than the lead, and put right as the lead falls.
        lost = total_of_singles(ranks, pack, reach) * if_lower
        for lead in range(ranks):
            weight = reach[lead] * pack[lead]
            lost -= weight * if_lower
            ties = (reach[lead] - weight) * if_equal
            worths[price * ranks + lead] = pack[DRAWN] * pack[lead] * (ties - lost)
            lost += weight * if_higher
    if count == 1:
        return
    _choose(walk, row, count, ranks, worths, values)
    if walk.responding:  # The follower's last bet will be made from these.
        for lead in range(ranks):
            ranges = walk.ranges + 2 * (row + lead * count)
            ranges[HIGHER] = total_of_singles(lead, pack, reach)
            ranges[EQUAL] = reach[lead] * (pack[lead] - 1.0)
            ranges[LOWER] = total_of_singles(ranks - lead - 1, pack + lead + 1, reach + lead + 1)


@helper
def _take_price(
    walk: Walk, node: int, pack: Cursor, reach: Cursor, values: Cursor, free: Cursor
) -> None:
    """The opponent leads to the third trick, and names his price for the last bet."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    count, paid = state.prices, state.last.paid
    if count > 1:
        _split(walk, row, count, ranks, reach, free)
        reach = free
    for price in range(count):
        if_higher, if_equal, if_lower = paid[price, HIGHER], paid[price, EQUAL], paid[price, LOWER]
        won = total_of_singles(ranks, pack, reach) * if_higher
        for card in range(ranks):
            weight = reach[card] * pack[card]
            won -= weight * if_higher
            value = pack[DRAWN] * pack[card] * (won + (weight - reach[card]) * if_equal)
            values[card] = values[card] + value if price else value
            won += weight * if_lower
        reach += ranks


@small
def _third_lead(
    walk: Walk, node: int, pack: Cursor, reach: Cursor, values: Cursor, free: Cursor
) -> None:
    if walk.states[walk.nodes[node].state].actor == walk.seat:
        _name_price(walk, node, pack, reach, values, free)
    else:
        _take_price(walk, node, pack, reach, values, free)


@helper
def _split_cards(walk: Walk, node: int, reach: Cursor, by_card: Cursor, ended: Cursor) -> None:
    """The opponent plays from a pair. `ended` gets reach times payoff where the round ends."""
    ranks, row, state = walk.ranks, walk.nodes[node].card_row, walk.states[walk.nodes[node].state]
    start, stop = state.goes_on[0], state.goes_on[1]
    pair = 0
    for high in range(ranks):
        paid = state.paid[walk.seat, high]
        for low in range(high, ranks):
            first, second = high * _SINGLES + low, low * _SINGLES + high
            if high < low and start <= low < stop:
                _split_one(walk, row + 2 * pair, 2, reach[pair], by_card + first, second - first)
            else:
                by_card[second] = 0.0
                by_card[first] = reach[pair]
            ended[pair] = by_card[first] * paid
            pair += 1


@helper
def _choose_cards(walk: Walk, node: int, by_card: Cursor, ended: Cursor, values: Cursor) -> None:
    """The walking seat plays from a pair. `ended` is what a payoff of 1 is worth to each."""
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
                values[pair] = _choose_one(walk, row + 2 * pair, 2, by_card + first, second - first)
            else:
                values[pair] = by_card[first]
            pair += 1


def _card(then: Step) -> Step:
    """The step for a card played to the second trick, and `then` the next turn."""

    def card(
        walk: Walk, node: int, pack: Cursor, reach: Cursor, values: Cursor, free: Cursor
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
            _in_second_trick(walk.ranks, hands, pack, ended, _WHOLE, values, free)
        elif not mine:
            _fill(values, hands, _NOTHING)

        for played in range(start, stop):
            draw(pack, played, rest)
            own, after = by_card + played * _SINGLES, walk.nodes[node].child[played]
            then(walk, after, rest, reach if mine else own, own if mine else spare, free)
            if not mine:
                _add(values, spare, hands)
        if mine:
            _choose_cards(walk, node, by_card, values, values)

    return helper(card)


_third_turn = _turn(_SINGLES, _third_lead, _before_third_trick)
_follower_turn = _turn(_PAIRS, _card(_third_turn), _in_second_trick)
_leader_turn = _turn(_PAIRS, _card(_follower_turn), _before_second_trick)


@small
def walk_block(walk: Walk, pack: Cursor, work: Cursor, values: Cursor) -> None:
    """Find the walking seat's values, from the opponent's reach at the start of the work area."""
    _leader_turn(walk, 0, pack, work, values, work + _PAIRS)
