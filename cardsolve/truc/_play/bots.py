"""Players for Le Truc's family, from a view to an action: the bot, and some plain yardsticks."""

import functools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, quoted, true_or_false
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._play.levels import (
    BEGINNER,
    CASUAL,
    EXPERT,
    LEVELS,
    STRONG,
    checked_level,
    level_of,
    quantal_response,
)
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game.advisers import adviser_at, mixes_at
from cardsolve.truc._game.game_policy import GamePolicy, fallback
from cardsolve.truc._habits.constraints import check_habits, mix_with_habits
from cardsolve.truc._habits.parser import habit_texts, parse_habit
from cardsolve.truc._rules.hands import VALUE_ABOVE
from cardsolve.truc._rules.round import View, checked_turn, position_of
from cardsolve.truc._rules.rules import Rules, Score, check_le_truc

Player = Callable[[View], str]

PLAYERS = "bot", "random", "never-bluff", "always-raise", *LEVELS


class _Errors(NamedTuple):
    """How a level errs, as a quantal response.

    Attributes:
        temperature: The win chance that an action must lose to be e times rarer.
        prior: What is added to each action's probability in the solution, to give its prior weight.
    """

    temperature: float
    prior: float


# The benchmark `truc-levels` measures what each level loses.
_ERRORS = {BEGINNER: _Errors(0.08, 1.0), CASUAL: _Errors(0.04, 0.25), STRONG: _Errors(0.02, 0.06)}
_CHANCE_A_POINT = 0.05  # Roughly, at the start of a game.


def _checked_habits(habits: str | Iterable[str], rules: Rules) -> tuple[str, ...]:
    listed = habit_texts(habits, "habits must be text, or a list of texts")
    if listed:
        check_habits(listed, rules)
    return tuple(listed)


@public
class Bot:
    """A player who samples the mix that `advise` gives. Call it with a `View` to get an action.

    Args:
        policy: A whole game's policy, which answers at once, or one solved round. By default a
            round is solved when play first passes its first trick, and is then cached.
        seed: For its own random generator.
        level: "beginner", "casual", "strong" or "expert". Below that it errs, by small losses more
            often than large. That needs values, so it cannot go with a `GamePolicy`.
        habits: One or more habits that change its play, as `exploit` takes them.
        resolve: As for `advise`. False is much quicker over thousands of games.

    Raises:
        InputError: If `policy` is neither of those, or there is no such level or habit.

    Examples:
        >>> from cardsolve import truc
        >>> state = truc.Round.of(("K Q 9", "7 A 9"), score=(10, 8)).after("K")
        >>> truc.Bot(seed=1)(state.view())
        'A'
    """

    # For a bot which was pickled before there was a choice.
    _level: str = EXPERT
    _habits: tuple[str, ...] = ()
    _resolve: bool = True
    _in_play = False  # Whether a person waits for it, so that a coarser solve is better.

    def __init__(
        self,
        policy: GamePolicy | Solution | None = None,
        seed: int | None = None,
        level: str = EXPERT,
        habits: str | Iterable[str] = (),
        *,
        resolve: bool = True,
    ) -> None:
        if policy is not None and not isinstance(policy, GamePolicy | Solution):
            raise InputError(
                f"a bot's policy must be a GamePolicy or a Solution, not {quoted(policy)}"
            )
        self._policy, self._rng, self._level = policy, seeded(seed), checked_level(level)
        if self._level != EXPERT and isinstance(policy, GamePolicy):
            raise InputError(
                f"a {level} bot errs by each action's value, which a whole game's policy does not "
                "hold; give it no policy"
            )
        self._habits = _checked_habits(habits, policy.rules if policy else Rules())
        self._resolve = true_or_false("resolve", resolve)

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up the mix that it samples from.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each legal action.

        Raises:
            InputError: If it is not that seat's turn, or the bot has no policy for the round.
        """
        view = checked_turn(view)
        if self._habits:
            check_le_truc(view.rules, "Habits are")
        mix = self._solved_mix(view) if self._level == EXPERT else self._erring_mix(view)
        if not self._habits:
            return mix
        has_values = not isinstance(self._policy, GamePolicy)
        values = (lambda: self._advice(view).values) if has_values else None
        return mix_with_habits(self._habits, position_of(view), view.rules, mix, values)

    def _advice(self, view: View) -> Advice:
        by_default = functools.partial(adviser_at, in_play=self._in_play)
        return self._adviser(view, by_default).advise(position_of(view), self._resolve)

    def _solved_mix(self, view: View) -> dict[str, float]:
        if isinstance(self._policy, GamePolicy):
            return self._policy.probabilities(view)
        if self._resolve:
            return self._advice(view).probabilities
        return self._adviser(view, mixes_at).mix(position_of(view))

    def _erring_mix(self, view: View) -> dict[str, float]:
        advice = self._advice(view)
        temperature, least = _ERRORS[self._level]
        if view.score is None:  # The values are in points.
            temperature /= _CHANCE_A_POINT
        prior = {action: chance + least for action, chance in advice.probabilities.items()}
        return quantal_response(advice.values, temperature, prior)

    def _adviser(self, view: View, by_default: Callable[[Rules, Score], Adviser]) -> Adviser:
        """That of its own solved round. With no policy, `by_default` finds the view's round."""
        policy = self._policy
        if policy is None and view.score is not None:
            return by_default(view.rules, view.score)
        if isinstance(policy, Solution) and policy._is_for(view):
            return policy._for_the_pack_of(view.rules)._adviser
        message = "this bot has no policy for that round; give it the round's solution"
        if isinstance(policy, Solution):
            message += f". {policy._beside(view)}"
        raise InputError(message)

    def __call__(self, view: View) -> str:
        mix = self.probabilities(view)
        return self._rng.choices(list(mix), list(mix.values()))[0]


def _at_random(view: View, rng: random.Random) -> str:
    if not (actions := checked_turn(view).actions):
        raise InputError("the view has no legal action to choose")
    return rng.choice(actions)


def _by_the_cards(view: View, raises_above: float) -> str:
    """Raise with a hand that beats more than some share of the others. Else play it soundly."""
    view = checked_turn(view)
    position = position_of(view)
    if position.situation.offer == "propose":
        return "refuse"
    if (bets := position.situation.bets()) and position.strength(view.rules) > raises_above:
        return bets[0]
    return fallback(position, view.rules, view.score)


@public
def player(
    name: str,
    *,
    policy: GamePolicy | Solution | None = None,
    seed: int | None = None,
    resolve: bool = True,
) -> Player:
    """Make a player to measure others against.

    "never-bluff" and "always-raise" play the card that beats most hands face up, and accept a bet
    with a hand that beats more than half. One raises only with such a hand, and the other whenever
    it may.

    Args:
        name: "bot", "random", "never-bluff", "always-raise", or a level of `Bot`.
        policy: As for `Bot`.
        seed: For its own random generator.
        resolve: As for `Bot`.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve import truc
        >>> truc.player("always-raise")(truc.Round.of(("9 9 T", "7 7 8")).view())
        'raise'
    """
    name = one_of("player", name, PLAYERS)
    bot = Bot(policy, seed, level_of(name), resolve=resolve)
    others: dict[str, Player] = {
        "random": functools.partial(_at_random, rng=seeded(seed)),
        "never-bluff": functools.partial(_by_the_cards, raises_above=VALUE_ABOVE),
        "always-raise": functools.partial(_by_the_cards, raises_above=-math.inf),
    }
    return others.get(name, bot)


def opponent(
    against: Sequence[str],
    rules: Rules,
    policy: GamePolicy | None,
    seed: int,
    in_play: bool,
) -> Player:
    """The player that `--against` describes: a name, or habits and perhaps a level.

    A name is one word, and a habit is several. A bot that is `in_play` against a person
    solves again after his slips. One in a match keeps to the stored mix.
    """
    against = habit_texts(against, "--against must be text")
    names = [each.strip().lower() for each in against if len(each.split()) < 2]
    habits = [each for each in against if len(each.split()) > 1]
    if len(names) > 1:
        raise InputError(f"--against takes one name, not both {names[0]!r} and {names[1]!r}")
    name = names[0] if names else EXPERT
    for habit in habits:  # The bot would find a card of the other pack only when its turn came.
        parse_habit(habit, rules)
    chosen: Player
    if habits:
        chosen = Bot(policy, seed, name, habits, resolve=in_play)
    else:
        chosen = player(name, policy=policy, seed=seed, resolve=in_play)
    if isinstance(chosen, Bot):
        chosen._in_play = in_play
    return chosen
