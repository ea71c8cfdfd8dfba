"""Players, who take a view and give an action."""

import random
from collections.abc import Callable, Iterable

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
    erring_mix,
)
from cardsolve.truc._advice.advice import Advice
from cardsolve.truc._advice.adviser import Adviser
from cardsolve.truc._game.advisers import adviser_at, mixes_at
from cardsolve.truc._game.game_policy import GamePolicy, fallback
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.round import View, checked_turn, position_of
from cardsolve.truc._rules.rules import Rules, Score
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._study.habit_mix import check_habits, habitual_mix
from cardsolve.truc._study.habits import habit_texts
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength

Player = Callable[[View], str]

# By level: the win chance that an action must lose to be e times rarer, and how far the bot leans
# to one that the solution never takes. The benchmark `truc-levels` measures what each loses.
_CARELESSNESS = {BEGINNER: (0.08, 1.0), CASUAL: (0.04, 0.25), STRONG: (0.02, 0.06)}
_CHANCE_A_POINT = 0.05  # Roughly, at the start of a game.
PLAYERS = "bot", "solution", "random", "never-bluff", "always-raise", *LEVELS


def _checked_habits(habits: str | Iterable[str], rules: Rules) -> tuple[str, ...]:
    listed = habit_texts(habits, "habits must be text, or a list of texts")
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
        mix = self._solved_mix(view) if self._level == EXPERT else self._erring_mix(view)
        if not self._habits:
            return mix
        has_values = not isinstance(self._policy, GamePolicy)
        values = (lambda: self._advice(view).values) if has_values else None
        return habitual_mix(self._habits, view, mix, values)

    def _advice(self, view: View) -> Advice:
        return self._adviser(view, adviser_at).advise(position_of(view), self._resolve)

    def _solved_mix(self, view: View) -> dict[str, float]:
        if isinstance(self._policy, GamePolicy):
            return self._policy.probabilities(view)
        if self._resolve:
            return self._advice(view).probabilities
        return self._adviser(view, mixes_at).mix(position_of(view))

    def _erring_mix(self, view: View) -> dict[str, float]:
        advice = self._advice(view)
        blur, stray = _CARELESSNESS[self._level]
        if view.score is None:
            blur /= _CHANCE_A_POINT
        leanings = {action: chance + stray for action, chance in advice.probabilities.items()}
        return erring_mix(advice.values, blur, leanings)

    def _adviser(self, view: View, of_the_game: Callable[[Rules, Score], Adviser]) -> Adviser:
        policy = self._policy
        if policy is None and view.score is not None:
            return of_the_game(view.rules, view.score)
        if isinstance(policy, Solution) and policy._is_for(view):
            return policy._adviser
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


def _by_the_cards(view: View, bets: Callable[[float], bool]) -> str:
    """Raise if `bets` says so of the hand's strength; otherwise play soundly by the cards."""
    view = checked_turn(view)
    position = read_position(view.hand, view.history, view.rules, view.score)
    situation, played = position.situation, sum(position.played, ())
    if situation.offer == "propose":
        return "refuse"
    if "raise" in situation.bets() and bets(
        strength(view.rules, situation, situation.seat, position.hand, played)
    ):
        return "raise"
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
        name: "bot" (or "solution"), "random", "never-bluff", "always-raise", or a level of `Bot`.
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
    bot, rng = Bot(policy, seed, resolve=resolve), seeded(seed)
    players: dict[str, Player] = {
        "bot": bot,
        "solution": bot,
        "random": lambda view: _at_random(view, rng),
        "never-bluff": lambda view: _by_the_cards(view, lambda share: share > VALUE_ABOVE),
        "always-raise": lambda view: _by_the_cards(view, lambda _: True),
    }
    name = one_of("player", name, PLAYERS)
    return Bot(policy, seed, name, resolve=resolve) if name in LEVELS else players[name]


@public
def simple_player(name: str, seed: int | None = None) -> Player:
    """The same as `player`, which is the name that the manual uses.

    Args:
        name: As for `player`.
        seed: As for `player`.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve import truc
        >>> truc.simple_player("never-bluff")(truc.Round.of(("7 7 8", "9 9 T")).view())
        'raise'
    """
    return player(name, seed=seed)
