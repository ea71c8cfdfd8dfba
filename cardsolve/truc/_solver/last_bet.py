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

Nothing here depends on the size of a raise, or on who leads. The rules say which comparisons win,
which lose and which make the round void: in Put, even a higher card may only make it void.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.payoffs import Payoffs

MOST_PRICES = 3

# How the follower's last card compares with the lead.
HIGHER, EQUAL, LOWER = range(3)
# What that makes of the round, for him.
WINS, VOID, LOSES = range(3)

# What the last bet is played for, all in the follower's payoffs.
LAST_BET = np.dtype(
    [
        ("paid", np.float32, (MOST_PRICES, 3)),  # By price and comparison.
        ("price", np.float32, MOST_PRICES),
        ("result", np.int32, 3),  # By comparison.
        ("bets", np.int32),  # How many the follower may choose from.
        ("gain", np.float32, 2),  # By bet: what a call adds to a winning card.
        ("bluff", np.float32, 2),  # By bet: what a call takes from a losing card.
        ("steal", np.float32),  # What a call takes from a void card; 0 if there are none.
        ("bluffs_with", np.int32),  # The bet that covers the most losing cards.
        ("steals_with", np.int32),  # The bet that covers the most void cards.
        ("bets_winners", np.int32),  # Whether a call adds anything. If not, he never bets.
        # To value a stored strategy, in a game of one bet. The first two are by comparison.
        ("shown", np.float32, 3),  # With no bet.
        ("called", np.float32, 3),
        ("conceded", np.float32),
    ],
    align=True,
)


class _Stakes(NamedTuple):
    win: float
    lose: float


def _results(leading: Situation) -> list[int]:
    """By comparison, how the round ends for the follower."""
    high, low = leading.cards[:2]
    ends = (
        leading.after(lead).after(last) for lead, last in [(low, high), (low, low), (high, low)]
    )
    return [{None: VOID, leading.leader: LOSES}.get(end.winner, WINS) for end in ends]


def price_count(leading: Situation) -> int:
    """How many prices the player on lead to the third trick will choose from."""
    if not leading.after(leading.cards[0]).bets():
        return 1
    return 3 if VOID in _results(leading) else 2


def last_bet(payoffs: Payoffs, leading: Situation) -> NDArray[np.void]:
    """One LAST_BET, for what follows the third lead."""
    follower, following = 1 - leading.leader, leading.after(leading.cards[0])

    def stakes(stake: int) -> _Stakes:
        return _Stakes(*(payoffs.to(follower, who, stake) for who in (follower, leading.leader)))

    win, lose = stakes(leading.stake)
    void, results = payoffs.for_seat(follower, payoffs.void), _results(leading)
    record = np.zeros((), LAST_BET)
    record["paid"] = record["shown"] = np.take([win, void, lose], results)
    record["result"], record["conceded"] = results, win
    called = [stakes(following.after(bet).offered) for bet in following.bets()]
    record["bets"] = len(called)
    if not called:
        return record

    gain = np.array([max(0.0, each.win - win) for each in called])
    bluff = np.array([max(win - each.lose, 1e-9) for each in called])
    steal = max(0.0, win - void) if VOID in results else 0.0
    record["gain"][: len(called)], record["bluff"][: len(called)] = gain, bluff
    record["steal"], record["bets_winners"] = steal, gain.max() > 0
    record["called"] = np.take([called[0].win, void, called[0].lose], results)
    # Between equals, the greater bet: a raise that stakes the game is a reste.
    record["bluffs_with"] = len(called) - 1 - np.argmax((gain / bluff)[::-1])
    record["steals_with"] = len(called) - 1 - np.argmax(gain[::-1])
    if gain.max() > 0:  # Otherwise a call costs nothing, and the leader always calls.
        record["price"] = prices = 0, (win - lose) * (gain / bluff).max(), gain.max()
        for paid, price in zip(record["paid"], prices, strict=True):
            calls = np.array([min(1.0, price / each) if each else 1.0 for each in gain])
            stolen, bluffed = win - steal * calls.min(), max(lose, win - (calls * bluff).min())
            paid[:] = np.take([win + price, stolen, bluffed], results)
    return record
