"""`advise`, `explain` and `explore`: questions about a position in the whole game.

Each checks its arguments once, and hands a `Position` to the adviser for that score. A round is
solved only if the question needs more than its stored first trick.
"""

from pathlib import Path

from cardsolve._core import cache
from cardsolve._core.checks import native
from cardsolve._core.errors import InputError
from cardsolve._core.memo import memoise
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser, Question, checked_question
from cardsolve.truc._advice.explanation import (
    Explanation,
    Exploration,
    explanation_of,
    exploration_of,
)
from cardsolve.truc._game.rounds import (
    cached_first_trick,
    payoffs_at,
    round_solution,
    shipped_first_trick,
)
from cardsolve.truc._game.values import is_shipped
from cardsolve.truc._rules.notation import read_position
from cardsolve.truc._rules.ranges import Against
from cardsolve.truc._rules.round import View, checked_view, read_at_points, read_turn
from cardsolve.truc._rules.rules import Rules, Score, round_rules
from cardsolve.truc._solver.layout import is_compact


@public
def advise(
    hand: Text | View,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
    vira: str | None = None,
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
        vira: In Truco Paulista, the rank of the card that was turned up.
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
    adviser, question = _read(hand, history, me, opponent, rules, vira, resolve, against)
    return adviser.advise(*question)


@public
def explain(
    hand: Text | View,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
    vira: str | None = None,
    resolve: bool = True,
    against: "Against | None" = None,
) -> Explanation:
    """Give the reasons behind the advice on a position.

    Args:
        hand: As for `advise`.
        history: As for `advise`.
        me: As for `advise`.
        opponent: As for `advise`.
        rules: The rule options.
        vira: In Truco Paulista, the rank of the card that was turned up.
        resolve: As for `advise`.
        against: As for `advise`.

    Returns:
        The opponent's likely hands, the chance of taking the round, and the hand's strength.

    Raises:
        InputError: If the position cannot arise.

    Examples:
        >>> from cardsolve import truc
        >>> why = truc.explain("7 A 9", "K", me=8, opponent=10)
        >>> round(why.round_chance, 2)
        1.0
        >>> truc.solution_at((10, 8)).explain("7 A 9", "K") == why
        True
    """
    return explanation_of(*_read(hand, history, me, opponent, rules, vira, resolve, against))


def _read(
    hand: Text | View,
    history: Text,
    me: int,
    opponent: int,
    rules: Rules | None,
    vira: str | None,
    resolve: bool,
    against: Against | None,
) -> tuple[Adviser, Question]:
    """Check the arguments of `advise`, and find the adviser for their round."""
    if isinstance(hand, View):
        view, position = read_turn(hand, history)
        if rules is not None or vira is not None or (native(me), native(opponent)) != (0, 0):
            raise InputError("a view holds its own score and rules, so give no others")
        if view.score is None:
            raise InputError("a round for points has no score; ask truc.solve_points().advise")
        rules, score = view.rules, view.score
    else:
        rules = round_rules(rules, vira)
        position, score = read_at_points(hand, history, rules, me, opponent)
    question = checked_question(position, rules, resolve, against)
    return adviser_at(rules, score), question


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
    return exploration_of(adviser_at(rules, score), position, seat)


def adviser_at(rules: Rules, score: Score, in_play: bool = False) -> Adviser:
    """The adviser for one round of the whole game. `in_play` is as for `round_solution`."""
    if is_compact(rules):  # The tuned walk values its first trick in a moment.
        return round_solution(rules, score, in_play)._adviser
    return _adviser(rules, score, cache.folder())


def mixes_at(rules: Rules, score: Score) -> Adviser:
    """An adviser for a bot that wants only mixes. It does not wait for a first trick's values."""
    if is_shipped(rules, score):
        return adviser_at(rules, score)
    return round_solution(rules, score)._adviser


@memoise(3)
def _adviser(rules: Rules, score: Score, folder: Path) -> Adviser:
    payoffs = payoffs_at(rules, score)
    first_trick = shipped_first_trick(payoffs) or cached_first_trick(payoffs, score, folder)
    return Adviser(
        payoffs, first_trick.bounds, lambda: round_solution(rules, score)._by_seat, first_trick
    )
