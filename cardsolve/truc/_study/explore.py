"""What every hand does at one point of a round."""

import functools
import math
from dataclasses import dataclass

from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.round import View, checked_view
from cardsolve.truc._rules.rules import ranks_in
from cardsolve.truc._study.summary import spot


@public
@dataclass(frozen=True)
class Exploration:
    """The next turn of a round, as one seat sees it. The turn may be either player's.

    Attributes:
        actions: How often each action comes next. On the seat's own turn this is its advice. On the
            other's it has all that he might legally do, over the hands that he may hold.
        opponent: The chance of each hand that the opponent may still hold, the likeliest first.
        mixes: The advice for each hand that the player to act could hold, if no hand were known.
        reach: For each of those, the chance that a round comes here and he holds it.

    Examples:
        >>> from cardsolve import truc
        >>> found = truc.explore(truc.View.of("7 A 9", "A", seat="non-dealer"))
        >>> len(found.mixes), round(sum(found.actions.values()), 6)
        (120, 1.0)
    """

    actions: dict[str, float]
    opponent: dict[str, float]
    mixes: dict[str, dict[str, float]]
    reach: dict[str, float]

    def __repr__(self) -> str:
        return f"<Exploration of {len(self.mixes)} hands: {', '.join(self.actions)}>"


@public
def explore(view: View) -> Exploration:
    """Look at the next turn for all hands at once, from the solution of the whole game.

    Args:
        view: That of either seat, such as `View.of` makes.

    Returns:
        What may come next, and what each hand would do.

    Raises:
        InputError: If the position cannot arise, or the round is over or is played for points.

    Examples:
        >>> from cardsolve import truc
        >>> found = truc.explore(truc.View.of("7 A 9", "K", me=8, opponent=10))
        >>> round(found.actions["reste"], 2), found.mixes["7 A 9"] == found.actions
        (0.82, True)
    """
    rules, score, seat, hand, history, _ = checked_view(view)
    if score is None:
        raise InputError("a round for points is no part of a game; give a view with a score")
    position = read_position(hand, history, rules, score, seat)
    if position.situation.over:
        raise InputError("the round is over, so there is no next turn to explore")
    adviser = adviser_at(rules, score)
    turn = spot(functools.partial(adviser.advise, resolve=True), position.history, rules, score)
    mixes = {cards: mix for cards, (_, mix) in turn.hands.items()}
    opposing = adviser.opposing_range(position, seat)
    opponent = {" ".join(cards): chance for cards, chance in opposing.items()}
    if position.situation.seat == seat:
        actions = dict(mixes[" ".join(position.hand)])
    else:
        seen = position.hand + position.played[0] + position.played[1]
        unseen = tuple(rank for rank in ranks_in(rules) if seen.count(rank) < rules.copies)
        actions = {
            action: math.fsum(p * mixes[cards].get(action, 0) for cards, p in opponent.items())
            for action in position.situation.actions(unseen)
        }
    reach = {cards: chance for cards, (chance, _) in turn.hands.items()}
    return Exploration(actions, opponent, mixes, reach)
