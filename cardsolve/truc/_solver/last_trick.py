"""The tuned walk from the third lead on, where `last_bet.py` has the game in closed form.

All that matters of the follower's card is how it compares with the lead. `_name_price` and
`_take_price` are the shortest way for the commonest case. The rest goes by *comparison*, with a row
for each comparison and lead, and so also serves a follower who has hidden a card, and a strategy
whose last bets are settled.
"""

from typing import Any

from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import Pointer, Vector, if_positive, maximum, zero
from cardsolve._cfr.treeplex import probability, regret_matching
from cardsolve.truc._solver.card_removal import total_of_singles
from cardsolve.truc._solver.decisions import (
    EXPLOIT,
    RESPOND,
    STORE,
    ZERO,
    Node,
    Walk,
    decide,
    fill,
    row_at,
    split_reach,
)
from cardsolve.truc._solver.last_bet import EQUAL, HIGHER, LOWER, VOID, WINS
from cardsolve.truc._solver.reduced import BLUFFS, COVERS_STEALS, DRAWN, STEALS
from cardsolve.truc._solver.settings import CERTAIN


@helper
def _name_price(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The traverser leads to the third trick, and names its price for the last bet."""
    ranks, state = walk.ranks, walk.states[node.state]
    row = row_at(walk, node) + state.move_row
    count, paid = state.prices, state.last.paid
    action_values = values if count == 1 else free
    for price in range(count):
        if_higher, if_equal, if_lower = paid[price, HIGHER], paid[price, EQUAL], paid[price, LOWER]
        # Every card is first taken to be lower than the lead, and put right as the lead falls.
        lost = total_of_singles(ranks, pack, reach) * if_lower
        for lead in range(ranks):
            weight = reach[lead] * pack[lead]
            lost -= weight * if_lower
            ties = (reach[lead] - weight) * if_equal
            action_values[price * ranks + lead] = pack[DRAWN] * pack[lead] * (ties - lost)
            lost += weight * if_higher
    if count > 1:
        decide(walk, row, count, ranks, action_values, values)


@helper
def _take_price(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The opponent leads to the third trick, and names his price for the last bet."""
    ranks, state = walk.ranks, walk.states[node.state]
    row = row_at(walk, node) + state.move_row
    count, paid = state.prices, state.last.paid
    if count > 1:
        split_reach(walk, row, count, ranks, reach, free)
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


@helper
def _compare_singles(ranks: int, pack: Pointer, reach: Pointer, out: Pointer) -> None:
    """The follower's reach, with each card counted as often as the pack has it after the lead."""
    for lead in range(ranks):
        out[HIGHER * ranks + lead] = total_of_singles(lead, pack, reach)
        out[EQUAL * ranks + lead] = reach[lead] * (pack[lead] - 1.0)
        below = lead + 1
        out[LOWER * ranks + lead] = total_of_singles(ranks - below, pack + below, reach + below)


@helper
def _compare_pairs(ranks: int, pack: Pointer, reach: Pointer, out: Pointer) -> None:
    """The same for a follower who has kept the higher card of a pair."""
    higher, equal, lower = out + HIGHER * ranks, out + EQUAL * ranks, out + LOWER * ranks
    fill(higher, ranks, ZERO)
    for kept in range(ranks):
        hidden = total_of_singles(ranks - kept, pack + kept, reach) - reach[0]
        lower[kept] = pack[kept] * hidden
        equal[kept] = (pack[kept] - 1.0) * (hidden - reach[0])
        for lead in range(kept + 1, ranks):
            higher[lead] += pack[kept] * (hidden - reach[lead - kept])
        reach += ranks - kept
    below = zero(pack)
    for lead in range(ranks - 1, -1, -1):
        lower[lead], below = below, below + lower[lead]


@helper
def _clipped_ratio(part: Vector, whole: Vector) -> Vector:
    """`part / whole`, held between 0 and 1."""
    return if_positive(
        whole - part, if_positive(part, part / whole, 0.0), if_positive(part, 1.0, 0.0)
    )


@helper
def _settle(walk: Walk, state: Any, row: int, ranges: Pointer) -> None:
    """Work out one last bet from the leader's average price, and the follower's `ranges`."""
    last, prices = state.last, walk.learner.weights + row
    price = winners = voids = losers = never = zero(ranges)
    mix = regret_matching(prices, state.prices)
    for option in range(state.prices):
        price += probability(prices[option], mix) * last.price[option]
    for comparison in range(3):
        if last.result[comparison] == WINS:
            winners += ranges[comparison * walk.ranks]
        elif last.result[comparison] == VOID:
            voids += ranges[comparison * walk.ranks]
        else:
            losers += ranges[comparison * walk.ranks]

    played, certain = (prices, CERTAIN) if walk.mode == STORE else (walk.last + 2 * row, 1)
    for bet in range(last.bets):
        call = _clipped_ratio(price, never + last.gain[bet]) if last.gain[bet] else never + 1.0
        played[bet] = call * certain
    played += last.bets
    # Each bluff or steal needs enough winning cards beside it to make a call break even.
    covers = winners * last.gain[last.steals_with]
    spent = _clipped_ratio(voids * last.steal, covers)
    if state.prices > 2:
        played[STEALS] = _clipped_ratio(covers, voids * last.steal) * certain
        if last.bets > 1:
            played[COVERS_STEALS] = spent * certain
    covers = winners * (1.0 - spent) * last.gain[last.bluffs_with]
    played[BLUFFS] = _clipped_ratio(covers, losers * last.bluff[last.bluffs_with]) * certain


@inlined
def _stored_bet(last: Any, played: Pointer, comparison: int) -> Vector:
    """How often the follower bets, by a stored strategy. Its first row is the leader's call."""
    if last.result[comparison] == WINS:
        return zero(played) + last.bets_winners
    return played[1 + (STEALS if last.result[comparison] == VOID else BLUFFS)] / CERTAIN


@helper
def _lead_by_comparison(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The traverser leads."""
    ranks, state = walk.ranks, walk.states[node.state]
    row, count, last = row_at(walk, node) + state.move_row, state.prices, state.last
    ranges, action_values = free, values if count == 1 else free + 3 * ranks
    if state.hands[1 - walk.seat] > ranks:
        _compare_pairs(ranks, pack, reach, ranges)
    else:
        _compare_singles(ranks, pack, reach, ranges)

    for lead in range(ranks):
        scale, by_comparison = 0.0 - pack[DRAWN] * pack[lead], ranges + lead
        if count == 1 or walk.mode <= RESPOND:
            for price in range(count):
                paid = zero(pack)
                for comparison in range(3):
                    paid += by_comparison[comparison * ranks] * last.paid[price, comparison]
                action_values[price * ranks + lead] = scale * paid
        elif walk.mode <= STORE:
            _settle(walk, state, row + lead * count, by_comparison)
            values[lead] = 0.0
        else:
            played = walk.learner.weights + row + lead * count
            shown = called = conceded = zero(pack)
            for comparison in range(3):
                weight = scale * by_comparison[comparison * ranks]
                bets = weight * _stored_bet(last, played, comparison)
                shown += (weight - bets) * last.shown[comparison]
                called += bets * last.called[comparison]
                conceded += bets * last.conceded
            answered = conceded + played[0] / CERTAIN * (called - conceded)
            values[lead] = shown + (maximum(called, conceded) if walk.mode == EXPLOIT else answered)
    if count > 1 and walk.mode <= RESPOND:
        decide(walk, row, count, ranks, action_values, values)


@helper
def _earnings(walk: Walk, node: Node, reach: Pointer, earned: Pointer, free: Pointer) -> None:
    """By comparison and lead: the leader's reach, times what the follower then earns."""
    ranks, state = walk.ranks, walk.states[node.state]
    row, count, last = row_at(walk, node) + state.move_row, state.prices, state.last
    if count > 1 and walk.mode <= RESPOND:
        split_reach(walk, row, count, ranks, reach, free)
        reach = free
    for comparison in range(3):
        for lead in range(ranks):
            if count == 1 or walk.mode <= RESPOND:
                paid = zero(reach)
                for price in range(count):
                    paid += reach[price * ranks + lead] * last.paid[price, comparison]
            else:
                played, shown = walk.learner.weights + row + lead * count, last.shown[comparison]
                calls = played[0] / CERTAIN
                gain = calls * last.called[comparison] + (1.0 - calls) * last.conceded - shown
                if walk.mode == EXPLOIT:
                    paid = reach[lead] * (shown + maximum(gain, 0.0))
                else:
                    paid = reach[lead] * (shown + gain * _stored_bet(last, played, comparison))
            earned[comparison * ranks + lead] = paid


@helper
def _follow_by_comparison(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The opponent leads."""
    ranks, hidden = walk.ranks, walk.states[node.state].hands[walk.seat] > walk.ranks
    higher, equal, lower = free + HIGHER * ranks, free + EQUAL * ranks, free + LOWER * ranks
    _earnings(walk, node, reach, free, free + 3 * ranks)
    unequal = total_of_singles(ranks, pack, higher)
    for card in range(ranks):
        unequal -= pack[card] * higher[card]
        scale, total = pack[DRAWN] * pack[card], unequal + (pack[card] - 1.0) * equal[card]
        unequal += pack[card] * lower[card]
        if not hidden:
            values[card] = scale * total
            continue
        values[0] = scale * (pack[card] - 1.0) * (total - equal[card])
        for low in range(card + 1, ranks):
            values[low - card] = scale * pack[low] * (total - higher[low])
        values += ranks - card


@inlined
def third_lead(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The step for the third lead, and for all that follows it."""
    state = walk.states[node.state]
    plain = state.hands[0] == state.hands[1] and (walk.mode <= RESPOND or state.prices == 1)
    if state.actor == walk.seat and plain:
        _name_price(walk, node, pack, reach, values, free)
    elif state.actor == walk.seat:
        _lead_by_comparison(walk, node, pack, reach, values, free)
    elif plain:
        _take_price(walk, node, pack, reach, values, free)
    elif RESPOND < walk.mode <= STORE:  # That seat's own walk settles it.
        fill(values, state.hands[walk.seat], ZERO)
    else:
        _follow_by_comparison(walk, node, pack, reach, values, free)
