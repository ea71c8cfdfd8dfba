"""Open-hand positions as the kernels hold them, and their value from one look in the tablebase.

Each trick brings its winner the next lead or the point for the last trick, and one more point if
the lead changes hands. It does so by turns, first to Younger. So both counts of a deal follow from
Elder's tricks and the number of lead changes. Their difference follows from the *outcome* alone,
which is twice Elder's tricks, plus one if he wins the last.

Au cent the order of points matters too. A trick's points all go to its winner, so a game ends at
the first position in which somebody has what he needs, or else on the cards.
"""

from typing import NamedTuple

import numpy as np

from cardsolve._cfr.jit import helper, inlined, kernel
from cardsolve.piquet._masks import (
    SMALL_CARDS,
    distinct,
    highest_card,
    holding,
    legal,
    lowest_card,
    size,
    suit_of,
)
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import FOR_THE_CARDS, Tablebase, look_up
from cardsolve.piquet._rules.forms import BONUS_AT, ELDER, HAND_SIZE, PIQUE_POINTS, YOUNGER

NO_PIQUE, PIQUE_MADE = -1, 0
OUTCOMES = 2 * (HAND_SIZE + 1)
NOBODY = -1  # In place of a seat.
MOST_IN_PLAY = HAND_SIZE + 1  # That one seat can count in leads and tricks.

_MIDDLE = 64  # More than Elder can lead or trail by, so that no index is negative.
_OUTCOME_OF = np.zeros(2 * _MIDDLE, np.int64)  # By Elder's lead in play and cards.
for _outcome in range(OUTCOMES):
    _cards = FOR_THE_CARDS[_outcome // 2] - FOR_THE_CARDS[HAND_SIZE - _outcome // 2]
    _OUTCOME_OF[_MIDDLE + _outcome - HAND_SIZE + _cards] = _outcome
# By outcome, a usual number of lead changes, for stakes that depend on more than the difference.
# These are estimates, not a fit: about three or four, fewer near a capot, and odd exactly when
# Younger wins the last trick. They move points between the totals, and never their difference.
_USUAL_LEAD_CHANGES = np.array([1, 0, 3, 2, *[3, 4] * 8, 3, 2, 1, 2, 1, 0])


class OpenPosition(NamedTuple):
    """A deal between tricks."""

    elder: int
    younger: int
    leader: int
    won: int  # By Elder.
    lead_changes: int
    pique: int  # The tricks that Elder must still win in a row to make it, or NO_PIQUE.
    elder_declared: int  # With any repique.
    younger_declared: int


@inlined
def pique_in(elder_count: int, younger_count: int) -> int:
    """The tricks in a row that Elder needs for a pique, if he is to lead on these counts."""
    tricks = BONUS_AT - 1 - elder_count
    return tricks if younger_count == 0 and 0 <= tricks <= HAND_SIZE else NO_PIQUE


@inlined
def before_first_lead(elder: int, younger: int, declared: tuple[int, int]) -> OpenPosition:
    """The position at the start of the play, from both hands and their counts in declarations."""
    first, second = declared
    return OpenPosition(elder, younger, ELDER, 0, 0, pique_in(first, second), first, second)


@inlined
def with_hands(at: OpenPosition, elder: int, younger: int) -> OpenPosition:
    """The same score and leader, with other hands. Kernels have no `_replace`."""
    _, _, leader, won, lead_changes, pique, first, second = at
    return OpenPosition(elder, younger, leader, won, lead_changes, pique, first, second)


@inlined
def mover(position: OpenPosition, led: int) -> int:
    """The seat to play. `led` is 0 before the lead."""
    return position.leader ^ (led != 0)


@inlined
def moves(position: OpenPosition, led: int) -> int:
    """The legal cards, with only the lowest of any that are equivalent."""
    if mover(position, led) == ELDER:
        return legal(distinct(position.elder, position.younger), led)
    return legal(distinct(position.younger, position.elder), led)


@inlined
def after_trick(position: OpenPosition, led: int, reply: int) -> OpenPosition:
    """The position once a trick is played."""
    lead_changed = int(reply > led and (reply & suit_of(led)) != 0)
    winner, pique = position.leader ^ lead_changed, position.pique
    if pique > 0:
        pique = pique - 1 if winner == ELDER else NO_PIQUE
    return OpenPosition(
        position.elder & ~(led | reply),
        position.younger & ~(led | reply),
        winner,
        position.won + 1 - winner,
        position.lead_changes + lead_changed,
        pique,
        position.elder_declared,
        position.younger_declared,
    )


@inlined
def best_outcome(table: Tablebase, position: OpenPosition) -> int:
    """The outcome if both play for the difference in points, with no thought of a pique."""
    elder, younger, lost = position.elder, position.younger, HAND_SIZE - position.won
    lost -= size(elder)
    leads = position.leader == ELDER
    ahead = look_up(
        table,
        elder if leads else younger,
        younger if leads else elder,
        position.won if leads else lost,
    )
    so_far = position.won - lost + position.leader
    return _OUTCOME_OF[np.uint64(_MIDDLE + so_far + (ahead if leads else -ahead))]  # type: ignore[no-any-return]


@inlined
def final_count(
    position: OpenPosition, outcome: int, lead_changes: int, pique: bool
) -> tuple[int, int]:
    """Elder's count and Younger's at the end of the deal."""
    # Shifts halve, and masks show LLVM that an index is not negative. Both save a test of the sign.
    won = (outcome >> 1) & 15
    lost = (HAND_SIZE - won) & 15
    to_elder, to_younger = lead_changes >> 1, (lead_changes + 1) >> 1
    elder = position.elder_declared + 1 + won + to_elder + FOR_THE_CARDS[won] + PIQUE_POINTS * pique
    return elder, position.younger_declared + lost + to_younger + FOR_THE_CARDS[lost]


@inlined
def quick_tricks(leader: int, other: int) -> int:
    """The most tricks that the leader can be sure to win in a row.

    The other can always keep each stopper with its guards, so no squeeze adds to these.
    """
    tricks = 0
    for suit in range(4):
        mine, his = holding(leader, suit), holding(other, suit)
        above = size(mine & -highest_card(his))  # Negating a bit sets it and all above it.
        tricks += size(mine) if above >= size(his) else above
    return tricks


@inlined
def likely_count(table: Tablebase, position: OpenPosition) -> tuple[int, int]:
    """Both counts at the end, from one look in the table.

    The difference is exact unless a pique is in reach. That counts as made if Elder can force it,
    at no cost in tricks to either side.
    """
    outcome = best_outcome(table, position)
    # The lead must change once more, if the last trick goes to the seat that is not on lead.
    one_more = (position.lead_changes + outcome + 1) & 1
    lead_changes = max(_USUAL_LEAD_CHANGES[outcome], position.lead_changes + one_more)
    pique = position.pique == PIQUE_MADE
    if position.pique > 0:
        pique = quick_tricks(position.elder, position.younger) >= position.pique
    return final_count(position, outcome, lead_changes, pique)


@inlined
def count_at_the_end(at: OpenPosition) -> tuple[int, int]:
    """Both counts of a position in which every trick has been played."""
    outcome = 2 * at.won + (at.leader == ELDER)
    return final_count(at, outcome, at.lead_changes, at.pique == PIQUE_MADE)


@inlined
def less_the_cards(count: tuple[int, int], outcome: int) -> tuple[int, int]:
    """A `final_count` before the cards or capot are added."""
    won = outcome >> 1
    return count[0] - FOR_THE_CARDS[won], count[1] - FOR_THE_CARDS[HAND_SIZE - won]


@inlined
def count_so_far(position: OpenPosition) -> tuple[int, int]:
    """Both counts so far, including the point that the leader is about to have for his lead."""
    won, lead_changes = position.won, position.lead_changes
    lost = HAND_SIZE - size(position.elder) - won
    pique = PIQUE_POINTS * (position.pique == PIQUE_MADE)
    elder = position.elder_declared + 1 + won + (lead_changes >> 1) + pique
    return elder, position.younger_declared + lost + ((lead_changes + 1) >> 1)


@inlined
def first_out(stakes: Stakes, position: OpenPosition) -> int:
    """Au cent, the seat that has just counted out, or NOBODY. Nobody may have done so earlier."""
    if not stakes.needs[ELDER]:
        return NOBODY
    if position.younger_declared >= stakes.needs[YOUNGER]:  # Those come before the first lead.
        return YOUNGER
    elder, younger = count_so_far(position)
    if elder >= stakes.needs[ELDER]:
        return ELDER
    return YOUNGER if younger >= stakes.needs[YOUNGER] else NOBODY


@inlined
def won_by(stakes: Stakes, seat: int, count: tuple[int, int]) -> tuple[int, int]:
    """The counts nearest to these at which one seat has reached the target, and the other not."""
    elder, younger = stakes.needs
    if seat == ELDER:
        return max(count[0], elder), min(count[1], younger - 1)
    return min(count[0], elder - 1), max(count[1], younger)


@inlined
def _likely_first(position: OpenPosition, short: tuple[int, int], to_come: tuple[int, int]) -> int:
    """Guess who counts out first, when each has at least as many points `to_come` as he lacks."""
    hands, leader = (position.elder, position.younger), position.leader
    run = quick_tricks(hands[leader], hands[1 - leader])
    if short[leader] <= run + PIQUE_POINTS * (0 < position.pique <= run):
        return leader
    if short[1 - leader] <= 1 + max(1, quick_tricks(hands[1 - leader], hands[leader])):
        return 1 - leader
    return ELDER if short[0] * to_come[1] <= short[1] * to_come[0] else YOUNGER


@inlined
def _likely_small(points: int, hand: int) -> int:
    """Estimate how many of some points in play a hand would make with its small cards."""
    cards = max(size(hand), 1)
    return (min(points, cards) * size(hand & SMALL_CARDS) + cards // 2) // cards


@helper
def likely_count_out(table: Tablebase, stakes: Stakes, position: OpenPosition) -> tuple[int, int]:
    """`likely_count` au cent, adjusted so that only the first seat to count out does."""
    now, count, needs = count_so_far(position), likely_count(table, position), stakes.needs
    played = less_the_cards(count, best_outcome(table, position))
    to_come = played[0] - now[0], played[1] - now[1]
    if not stakes.small_cards_count:
        void = (
            _likely_small(to_come[0], position.elder),
            _likely_small(to_come[1], position.younger),
        )
        to_come = to_come[0] - void[0], to_come[1] - void[1]
        count = count[0] - void[0], count[1] - void[1]
    short, winner = (needs[0] - now[0], needs[1] - now[1]), first_out(stakes, position)
    if winner == NOBODY:
        elder_can, younger_can = short[0] <= to_come[0], short[1] <= to_come[1]
        if not (elder_can or younger_can):
            return count
        winner = ELDER if elder_can else YOUNGER
        if elder_can and younger_can:
            winner = _likely_first(position, short, to_come)
    return won_by(stakes, winner, count)


@inlined
def payoff(stakes: Stakes, count: tuple[int, int]) -> float:
    """Elder's payoff for the two counts of a deal."""
    return float(stakes.payoffs[count[0] & 255, count[1] & 255])


@helper
def _estimate_au_cent(
    table: Tablebase, stakes: Stakes, before: OpenPosition, after: OpenPosition
) -> tuple[int, int]:
    """`likely_count_out` after a trick, unless its lead had already won the game."""
    is_won = stakes.small_cards_count and first_out(stakes, before) != NOBODY
    return likely_count_out(table, stakes, before if is_won else after)


@inlined
def estimate(
    table: Tablebase, stakes: Stakes, position: OpenPosition, led: int, card: int
) -> float:
    """Elder's payoff after a card and the best reply to it, by `likely_count`."""
    lead, replies = (led, card) if led else (card, moves(position, card))
    sign = 1.0 if position.leader == ELDER else -1.0
    worst = np.inf
    while replies:
        reply = lowest_card(replies)
        replies ^= reply
        after = after_trick(position, lead, reply)
        if stakes.needs[ELDER]:
            count = _estimate_au_cent(table, stakes, position, after)
        else:
            count = likely_count(table, after)
        worst = min(worst, sign * payoff(stakes, count))
    return sign * worst


def after_trick_won_by(at: OpenPosition, winner: int) -> OpenPosition:
    """The score of a position after one more trick. Its hands are left as they are."""
    won, lead_changes, pique = at.won, at.lead_changes, at.pique
    if winner == ELDER:
        won += 1
    if winner != at.leader:
        lead_changes += 1
    if pique > 0:
        pique = pique - 1 if winner == ELDER else NO_PIQUE
    return at._replace(leader=winner, won=won, lead_changes=lead_changes, pique=pique)


@kernel
def trick_played(at: OpenPosition, led: int, reply: int) -> OpenPosition:
    """`after_trick`, for Python to call."""
    return after_trick(at, led, reply)
