"""The bet before the sixth card, in closed form.

By then the *leader* has shown all his cards, and the *follower* knows whether his last card is
higher, equal or lower. Say that he is paid `win` now and `win + gain` after a called bet. The
leader's whole defence comes down to a *price*: the extra that he lets a winning card earn. He calls
each bet with chance price / gain, or always if that is more than 1. Only three prices can be best:

- nothing: he concedes to any bet;
- the least that makes bluffing with a losing card worthless;
- the greatest gain, which also stops a card that would make the round void from stealing it.

So a subgame of 28 actions becomes one choice, by the leader, among two or three. The follower
needs no regrets: he always bets winning cards, and spends what they earn on cover for void cards
first and losing cards next, a knapsack whose dual is the leader's choice of price.

Nothing here depends on the size of a raise, or on who leads. An equal card wins for a follower who
won the first trick. After two spoilt tricks it is void, or under `non_dealer_wins_ties` it loses.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.payoffs import Payoffs

MOST_PRICES = 3

# How the follower's last card compares with the lead.
HIGHER, EQUAL, LOWER = range(3)

# What the last bet is played for, all in the follower's payoffs.
LAST_BET = np.dtype(
    [
        ("paid", np.float32, (MOST_PRICES, 3)),  # By price and comparison.
        ("price", np.float32, MOST_PRICES),
        ("tie", np.int32),  # What an equal card is as good as. It is EQUAL if the round is void.
        ("bets", np.int32),  # How many the follower may choose from.
        ("gain", np.float32, 2),  # By bet: what a call adds to a winning card.
        ("bluff", np.float32, 2),  # By bet: what a call takes from a losing card.
        ("steal", np.float32),  # What a call takes from a void card; 0 if there are none.
        ("bluffs_with", np.int32),  # The bet that covers the most losing cards.
        ("steals_with", np.int32),  # The bet that covers the most void cards.
    ],
    align=True,
)


class _Stakes(NamedTuple):
    win: float
    lose: float


def _tie(leading: Situation) -> int:
    """What it is as good as, for the follower, to spoil the third trick."""
    winner = leading.after(RANKS[0]).after(RANKS[0]).winner
    return EQUAL if winner is None else LOWER if winner == leading.leader else HIGHER


def price_count(leading: Situation) -> int:
    """How many prices the player on lead to the third trick will choose from."""
    if not leading.after(RANKS[0]).bets():
        return 1
    return 3 if _tie(leading) == EQUAL else 2


def last_bet(payoffs: Payoffs, leading: Situation) -> NDArray[np.void]:
    """One LAST_BET, for what follows the third lead."""
    follower, following = 1 - leading.leader, leading.after(RANKS[0])

    def stakes(stake: int) -> _Stakes:
        return _Stakes(*(payoffs.to(follower, who, stake) for who in (follower, leading.leader)))

    win, lose = stakes(leading.stake)
    void, tie = payoffs.for_seat(follower, payoffs.void), _tie(leading)
    record = np.zeros((), LAST_BET)
    record["paid"], record["tie"] = (win, (win, void, lose)[tie], lose), tie
    called = [stakes(following.after(bet).offered) for bet in following.bets()]
    record["bets"] = len(called)
    if not called:
        return record

    gain = np.array([max(0.0, each.win - win) for each in called])
    bluff = np.array([max(win - each.lose, 1e-9) for each in called])
    steal = max(0.0, win - void) if tie == EQUAL else 0.0
    record["gain"][: len(called)], record["bluff"][: len(called)] = gain, bluff
    record["steal"] = steal
    # Between equals, the greater bet: a raise that stakes the game is a reste.
    record["bluffs_with"] = len(called) - 1 - np.argmax((gain / bluff)[::-1])
    record["steals_with"] = len(called) - 1 - np.argmax(gain[::-1])
    if gain.max() > 0:  # Otherwise a call costs nothing, and the leader always calls.
        record["price"] = prices = 0, (win - lose) * (gain / bluff).max(), gain.max()
        for paid, price in zip(record["paid"], prices, strict=True):
            calls = np.array([min(1.0, price / each) if each else 1.0 for each in gain])
            paid[HIGHER] = win + price
            paid[LOWER] = max(lose, win - (calls * bluff).min())
            paid[EQUAL] = win - steal * calls.min() if tie == EQUAL else paid[tie]
    return record
