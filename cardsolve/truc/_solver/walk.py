"""The tuned kernel: vector-form CFR in one depth-first walk over the second and third tricks.

The general sweeps store a plan and a value for each row of a block. This walk keeps only the
current line, in a work area that stays in the processor's cache, and so reads each regret once a
pass. It also has a quarter of the rows, as `reduced.py` explains.

The opponent's reach goes down, one row for each hand that he may have, and the traverser's
counterfactual values come up. Each step may use the work area from `free` onwards. The depth is
fixed, so each level is a function of its own, and none recurses.
"""

from collections.abc import Callable
from typing import Any

from cardsolve._cfr.jit import helper, inlined
from cardsolve._cfr.simd import Pointer
from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._solver.card_removal import draw, flat_payoff
from cardsolve.truc._solver.decisions import (
    EXPLOIT,
    FOLLOW,
    LEARN,
    ONE,
    RESPOND,
    STORE,
    ZERO,
    Node,
    Walk,
    add,
    child,
    decide,
    decide_one_hand,
    fetch_regrets,
    fill,
    is_reached,
    round_weights,
    row_at,
    split_one_hand,
    split_reach,
)
from cardsolve.truc._solver.last_trick import third_lead
from cardsolve.truc._solver.reduced import PACK_ROWS
from cardsolve.truc._tree.graph import ACCEPT, CONCEDE, HIDE, LAST, RERAISE

# What a step takes of the work area, in *widths*: the most hands that either seat may have.
_TURN, _ANSWER, _HIDING = 4, 6, 3

# A step takes the walk, a node, the pack, the reach, where the values go, and the free work area.
Step = Callable[[Walk, Node, Pointer, Pointer, Pointer, Pointer], None]


def work_rows(ranks: int) -> int:
    """Room for the deepest line: the entry, three turns with every raise, and their cards."""
    width = ranks * (ranks + 1) // 2
    turn = (_TURN + _ANSWER * 2 * HAND_SIZE) * width  # No game has more raises than cards.
    card = PACK_ROWS + width + ranks * ranks + 6 * ranks  # The last term is the third lead's.
    return (1 + _HIDING) * width + HAND_SIZE * (turn + card)


@inlined
def _split_bets(
    walk: Walk, state: Any, row: int, reach: Pointer, by_option: Pointer, spare: Pointer
) -> Pointer:
    """The opponent passes or bets. Returns the reach with which he passes."""
    opposing = state.hands[state.actor]
    if state.bets_dominated:  # The gadget lets any hand bet, whatever its reach.
        fill(spare, opposing, ONE)
    split_reach(
        walk, row, state.options, opposing, spare if state.bets_dominated else reach, by_option
    )
    return reach if state.bets_dominated else by_option


@inlined
def _decide_bets(walk: Walk, state: Any, row: int, by_option: Pointer, values: Pointer) -> None:
    """The traverser passes or bets."""
    hands = state.hands[walk.seat]
    decide(walk, row, state.options, hands, by_option, values)
    if state.bets_dominated and walk.mode in (LEARN, FOLLOW):  # Outside the gadget he passes.
        for hand in range(hands):
            values[hand] = by_option[hand]


@inlined
def _is_skipped(walk: Walk, state: Any, reach: Pointer) -> bool:
    """Whether to leave out a bet that the opponent makes with some reach."""
    if state.bets_dominated and walk.mode in (RESPOND, EXPLOIT, FOLLOW):  # He never makes it.
        return True
    return walk.negligible_bet >= 0 and not is_reached(
        state.hands[state.actor], reach, walk.negligible_bet
    )


def _answer(play: Step) -> Step:
    """The step for the answer to a bet, and to each raise in reply. `play` follows an acceptance.

    Each answer has a frame in the work area, with two rows for each hand in each of its thirds: the
    reach of not raising and of raising, the values of the same, and the reach or the values of
    accepting and conceding.
    """

    def answer(
        walk: Walk, first: Node, pack: Pointer, reach: Pointer, out: Pointer, frames: Pointer
    ) -> None:
        state = walk.states[first.state]
        hands, opposing = state.hands[walk.seat], state.hands[1 - walk.seat]
        width = max(hands, opposing)
        node, values, frame, raises = first, out, frames, 0
        while True:
            state, row = walk.states[node.state], row_at(walk, node)
            mine, may_raise = state.actor == walk.seat, state.options > 1
            by_option, answers, free = frame + 2 * width, frame + 4 * width, frame + _ANSWER * width
            accepted, conceded, worth, forfeit = reach, reach, answers, answers + hands
            if mine:
                fetch_regrets(walk, row, state.rows)
            else:
                if may_raise:
                    reach = _split_bets(walk, state, row, reach, frame, answers)
                split_reach(walk, row + state.move_row, 2, opposing, reach, answers)
                accepted, conceded, worth, forfeit = answers, answers + opposing, values, by_option
                reach = frame + opposing
            paid = state.paid[walk.seat, CONCEDE]
            flat_payoff(walk.ranks, hands, opposing, pack, conceded, paid, forfeit, free)
            play(walk, child(walk, node, ACCEPT), pack, accepted, worth, free)
            if mine:
                answered = by_option if may_raise else values
                decide(walk, row + state.move_row, 2, hands, answers, answered)
            else:
                add(values, forfeit, hands)
            if not may_raise or (not mine and _is_skipped(walk, state, reach)):
                break
            node, values, frame = child(walk, node, RERAISE), by_option + hands, free
            raises += 1

        for depth in range(raises - 1, -1, -1):
            node = first
            for _ in range(depth):
                node = child(walk, node, RERAISE)
            state, by_option = walk.states[node.state], frames + (depth * _ANSWER + 2) * width
            values = by_option + (hands - _ANSWER * width) if depth else out
            if state.actor == walk.seat:
                _decide_bets(walk, state, row_at(walk, node), by_option, values)
            elif not state.bets_dominated:
                add(values, by_option + hands, hands)

    return inlined(answer)


def _turn(play: Step) -> Step:
    """The step for a turn: the player passes or bets, any bet is answered, and he `play`s."""
    answer = _answer(play)

    def turn(
        walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
    ) -> None:
        state, row = walk.states[node.state], row_at(walk, node)
        mine, count = state.actor == walk.seat, state.options
        hands, opposing = state.hands[walk.seat], state.hands[1 - walk.seat]
        if not is_reached(opposing, reach, walk.negligible):
            fill(values, hands, ZERO)
            return
        width = max(hands, opposing)
        by_option, spare, free = free, free + 3 * width, free + _TURN * width
        passing, worth = reach, values
        if count > 1 and mine:
            fetch_regrets(walk, row, count * hands)
            worth = by_option
        elif count > 1:
            passing = _split_bets(walk, state, row, reach, by_option, spare)
        play(walk, node, pack, passing, worth, free)

        for option in range(1, count):
            betting = reach if mine else by_option + option * opposing
            if mine or not _is_skipped(walk, state, betting):
                worth = by_option + option * hands if mine else spare
                answer(walk, child(walk, node, LAST + option), pack, betting, worth, free)
                if not mine and not state.bets_dominated:
                    add(values, spare, hands)
        if count > 1 and mine:
            _decide_bets(walk, state, row, by_option, values)

    return helper(turn)


@helper
def _split_cards(walk: Walk, node: Node, reach: Pointer, by_card: Pointer, ended: Pointer) -> None:
    """The opponent plays from a pair. `ended` gets reach times payoff where the round ends."""
    ranks, state = walk.ranks, walk.states[node.state]
    row = row_at(walk, node) + state.move_row
    start, stop = state.goes_on[0], state.goes_on[1]
    if walk.mode == STORE:
        round_weights(walk, row, state.hands[state.actor], reach)
    pair = 0
    for high in range(ranks):
        paid = state.paid[walk.seat, high]
        for low in range(high, ranks):
            first, second = high * ranks + low, low * ranks + high
            if high < low and start <= low < stop:
                split_one_hand(
                    walk, row + 2 * pair, 2, reach[pair], by_card + first, second - first
                )
            else:
                by_card[second] = 0.0
                by_card[first] = reach[pair]
            ended[pair] = by_card[first] * paid
            pair += 1


@helper
def _decide_cards(
    walk: Walk, node: Node, by_card: Pointer, ended: Pointer, values: Pointer
) -> None:
    """The traverser plays from a pair. `ended` is what a payoff of 1 is worth to each."""
    ranks, state = walk.ranks, walk.states[node.state]
    row = row_at(walk, node) + state.move_row
    start, stop = state.goes_on[0], state.goes_on[1]
    pair = 0
    for high in range(ranks):
        paid = state.paid[walk.seat, high]
        for low in range(high, ranks):
            first, second = high * ranks + low, low * ranks + high
            if not start <= high < stop:
                by_card[first] = ended[pair] * paid
            if high < low and start <= low < stop:
                values[pair] = decide_one_hand(
                    walk, row + 2 * pair, 2, by_card + first, second - first
                )
            else:
                values[pair] = by_card[first]
            pair += 1


def _card(then: Step) -> Step:
    """The step for a card played face up to the second trick, and `then` the next turn."""

    def card(
        walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
    ) -> None:
        ranks, state = walk.ranks, walk.states[node.state]
        mine, pairs = state.actor == walk.seat, state.hands[state.actor]
        hands, opposing = state.hands[walk.seat], state.hands[1 - walk.seat]
        start, stop = state.goes_on[0], state.goes_on[1]
        # `by_card` has the player's reach or values, by the card played and the card kept.
        rest, spare, by_card = free, free + PACK_ROWS, free + PACK_ROWS + pairs
        free = by_card + ranks * ranks
        if not mine:
            _split_cards(walk, node, reach, by_card, spare)
        if stop - start < ranks:  # Some cards end the round.
            flat_payoff(ranks, hands, opposing, pack, reach if mine else spare, ONE, values, free)
        elif not mine:
            fill(values, hands, ZERO)

        for played in range(start, stop):
            draw(ranks, pack, played, rest)
            own, after = by_card + played * ranks, child(walk, node, played)
            then(walk, after, rest, reach if mine else own, own if mine else spare, free)
            if not mine:
                add(values, spare, hands)
        if mine:
            _decide_cards(walk, node, by_card, values, values)

    return helper(card)


_follower_turn = _turn(_card(_turn(third_lead)))
_lead_face_up = _card(_follower_turn)


@helper
def _second_lead(
    walk: Walk, node: Node, pack: Pointer, reach: Pointer, values: Pointer, free: Pointer
) -> None:
    """The step for the lead to the second trick, which may be face down. Both seats have pairs."""
    state = walk.states[node.state]
    mine, pairs, row = state.actor == walk.seat, state.hands[0], row_at(walk, node) + state.hide_row
    may_hide = state.move_row > state.hide_row
    by_option, spare, free = free, free + 2 * pairs, free + _HIDING * pairs
    showing, hiding, if_shown, if_hidden = reach, reach, values, spare
    if may_hide and mine:
        if_shown, if_hidden = by_option, by_option + pairs
    elif may_hide:
        split_reach(walk, row, 2, pairs, reach, by_option)
        showing, hiding = by_option, by_option + pairs
    _lead_face_up(walk, node, pack, showing, if_shown, free)
    if may_hide:
        _follower_turn(walk, child(walk, node, HIDE), pack, hiding, if_hidden, free)
        if mine:
            decide(walk, row, 2, pairs, by_option, values)
        else:
            add(values, spare, pairs)


_leader_turn = _turn(_second_lead)


@inlined
def walk_block(walk: Walk, root: Node, pack: Pointer, work: Pointer, values: Pointer) -> None:
    """Find the traverser's values, from the opponent's reach at the start of the work area."""
    _leader_turn(walk, root, pack, work, values, work + walk.states[root.state].hands[0])
