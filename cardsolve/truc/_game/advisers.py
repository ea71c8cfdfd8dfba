"""Advice from the solution of the whole game. A round is solved only if the question needs it."""

import functools
from pathlib import Path

from cardsolve._core import cache
from cardsolve._core.checks import native
from cardsolve._core.errors import InputError
from cardsolve._core.files import checking_contents, read_archive, write_archive
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._advice.against import Against
from cardsolve.truc._advice.first_trick import FORMAT_VERSION, FirstTrick
from cardsolve.truc._game.rounds import cache_path, payoffs_at, solution_at
from cardsolve.truc._game.shipped import is_shipped, shipped_first_trick
from cardsolve.truc._rules.position import Position, read_position
from cardsolve.truc._rules.round import View, checked_turn, position_of
from cardsolve.truc._rules.rules import Rules, Score, checked_points, checked_rules


@public
def advise(
    hand: Text | View,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
    resolve: bool = True,
    against: "Against | None" = None,
) -> Advice:
    """Advise the player to act, from the solution of the whole game.

    Args:
        hand: His three cards as dealt, or those he still holds, such as "7 A 9". Or a `View`, which
            holds the history, the score and the rules too.
        history: What both players have done, in order, such as "K raise accept".
        me: His points.
        opponent: The other player's points.
        rules: The rule options.
        resolve: Whether to solve the rest of the round again after a slip by the opponent. If not,
            the mix is the stored one, and its values may then be a guess.
        against: Give the best answer to an opponent who really plays this way with "any" hand, or
            with the hands in a mapping such as `{"7 7 8": 1, "9 9 T": 2}`. A weight says how often
            he does so when he is dealt that hand, beside the others. The answer has a `risk`.

    Returns:
        How often to take each action, and his chance of the game after it.

    Raises:
        InputError: If the position cannot arise. The message names the word at fault.

    Examples:
        >>> from cardsolve import truc
        >>> truc.advise("7 A 9", "K", me=8, opponent=10).best
        'reste'
        >>> truc.advise("A K Q", "reste").best, truc.advise("A K Q", "reste", against="any").best
        ('concede', 'accept')
    """
    adviser, position = adviser_and_position(hand, history, me, opponent, rules)
    return adviser.advise(position, resolve, against)


def adviser_and_position(
    hand: Text | View, history: Text, me: int, opponent: int, rules: Rules | None
) -> tuple[Adviser, Position]:
    """The position that the arguments of `advise` give, and the adviser for its round."""
    if isinstance(hand, View):
        view = checked_turn(hand)
        if rules is not None or (native(me), native(opponent)) != (0, 0):
            raise InputError("a view holds its own score and rules, so give no others")
        if view.score is None:
            raise InputError("a round for points has no score; ask truc.solve_points().advise")
        position = position_of(view, history)
        return adviser_at(view.rules, view.score), position
    rules = checked_rules(rules)
    points = checked_points("me", me, rules), checked_points("opponent", opponent, rules)
    position = read_position(hand, history, rules, points)
    return adviser_at(rules, points[::-1] if position.situation.seat else points), position


def adviser_at(rules: Rules, score: Score) -> Adviser:
    """The adviser for one round of the whole game."""
    return _adviser(rules, score, cache.folder())


def mixes_at(rules: Rules, score: Score) -> Adviser:
    """An adviser for a bot, which asks for no values, so none are worked out for it."""
    return (
        adviser_at(rules, score)
        if is_shipped(rules, score)
        else solution_at(score, rules=rules)._adviser
    )


@remember(3)
def _adviser(rules: Rules, score: Score, folder: Path) -> Adviser:
    payoffs = payoffs_at(rules, score)
    first_trick = shipped_first_trick(payoffs) or cached_first_trick(rules, score, folder)
    return Adviser(
        payoffs, first_trick.bounds, lambda: solution_at(score, rules=rules)._by_seat, first_trick
    )


def cached_first_trick(rules: Rules, score: Score, folder: Path) -> FirstTrick:
    """The first trick of a round that is not shipped."""
    path = cache_path(f"first-trick-{FORMAT_VERSION}", rules, score, folder)
    graph = payoffs_at(rules, score).graph

    def read(at: Path) -> FirstTrick:
        with checking_contents(at):
            return FirstTrick.of_arrays(graph, read_archive(at)[1])

    if (first_trick := cache.fetch(path, read)) is None:
        first_trick = solution_at(score, rules=rules)._adviser.first_trick()
        arrays = first_trick.arrays(graph)
        cache.keep(path, functools.partial(write_archive, header={}, arrays=arrays))
    return first_trick
