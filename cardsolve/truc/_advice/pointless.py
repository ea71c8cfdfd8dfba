"""Truco's actions that can never gain anything, which the tree leaves out, and the play after them.

- A face-down card can help only the winner of the first trick, as he leads to the second. Any other
  loses the round, at once or to the opponent's next card. It is no better than to concede.
- He hides the lower of his cards. Keeping the higher, he could bet in just the same way, and would
  do as well or better at the showdown. `Adviser` values the other choice with the tree.
- A leader who has shown all his cards gains nothing by raising in reply. His opponent knows who
  wins, and goes on only if he does.

So a best response loses nothing by keeping to the tree, provided that the first and the last are
answered as they are here. After them the rest of the round is played as if face up. That is exact
whenever one player knows the result. It is an assumption only if both have thrown a card away
after a spoilt first trick, when neither has a guarantee left to keep.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from cardsolve.truc._rules.rules import Hand
from cardsolve.truc._rules.situation import Situation, card_of
from cardsolve.truc._solver.settings import TIE
from cardsolve.truc._tree.graph import winner_of
from cardsolve.truc._tree.payoffs import Payoffs


class Prospect(NamedTuple):
    """What a seat expects after an action."""

    value: float
    round_chance: float


def prospects(
    payoffs: Payoffs,
    situation: Situation,
    hand: Hand,
    opposing: Mapping[Hand, float],
    actions: tuple[str, ...],
) -> dict[str, Prospect]:
    """Those of some actions of the player to act, against the chances of the `opposing` hands."""
    seat, found = situation.seat, {}

    @functools.cache
    def best(now: Situation, own: Hand, other: Hand) -> Prospect:
        if now.over:
            return Prospect(payoffs.to(seat, winner_of(now), now.stake), float(now.winner == seat))
        lines = [
            after(now, own, other, each) for each in now.actions(own if now.seat == seat else other)
        ]
        return max(lines) if now.seat == seat else min(lines)

    def after(now: Situation, own: Hand, other: Hand, action: str) -> Prospect:
        if now.seat == seat:
            return best(now.after(action), _without(own, action), other)
        return best(now.after(action), own, _without(other, action))

    for action in actions:
        ends = [
            (chance, after(situation, hand, other, action)) for other, chance in opposing.items()
        ]
        found[action] = Prospect(
            sum(chance * end.value for chance, end in ends),
            sum(chance * end.round_chance for chance, end in ends),
        )
    return found


def _without(hand: Hand, action: str) -> Hand:
    left = list(hand)
    if card_of(action) in left:
        left.remove(card_of(action))
    return tuple(left)


def first_best(values: Mapping[str, float]) -> dict[str, float]:
    """The mix that always takes the best action. Between equals, it shows a card or accepts."""
    chosen = next(action for action, value in values.items() if value > max(values.values()) - TIE)
    return {action: float(action == chosen) for action in values}
