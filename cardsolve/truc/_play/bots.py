"""Players, who take a view and give an action."""

import random
from collections.abc import Callable

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.truc._game.advisers import mixes_at
from cardsolve.truc._game.game_policy import GamePolicy, fallback
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.round import View, checked_turn, position_of
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength

Player = Callable[[View], str]


@public
class Bot:
    """A player who samples the solution's stored mix. Call it with a `View` to get an action.

    Args:
        policy: A whole game's policy, which answers at once, or one solved round. By default a
            round is solved when play first passes its first trick, and is then cached.
        seed: For its own random generator.

    Raises:
        InputError: If `policy` is neither of those.

    Examples:
        >>> from cardsolve import truc
        >>> state = truc.Round.of(("K Q 9", "7 A 9"), score=(10, 8)).after("K")
        >>> truc.Bot(seed=1)(state.view())
        'A'
    """

    def __init__(
        self, policy: GamePolicy | Solution | None = None, seed: int | None = None
    ) -> None:
        if policy is not None and not isinstance(policy, GamePolicy | Solution):
            raise InputError(
                f"a bot's policy must be a GamePolicy or a Solution, not {quoted(policy)}"
            )
        self._policy, self._rng = policy, seeded(seed)

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up the mix that it samples from.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each legal action.

        Raises:
            InputError: If it is not that seat's turn, or the bot has no policy for the round.
        """
        view, policy = checked_turn(view), self._policy
        if isinstance(policy, GamePolicy):
            return policy.probabilities(view)
        if policy is None and view.score is not None:
            position = position_of(view)
            return mixes_at(view.rules, view.score).mix(position)
        if policy is None or (policy.rules, policy.score) != (view.rules, view.score):
            raise InputError("this bot has no policy for that round; give it the round's solution")
        return policy._adviser.mix(position_of(view))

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
    return fallback(position, view.rules, view.score or (0, 0))


@public
def player(
    name: str, *, policy: GamePolicy | Solution | None = None, seed: int | None = None
) -> Player:
    """Make a player to measure others against.

    "never-bluff" and "always-raise" play the card that beats most hands face up, and accept a bet
    with a hand that beats more than half. One raises only with such a hand, and the other whenever
    it may.

    Args:
        name: "bot" (or "solution"), "random", "never-bluff" or "always-raise".
        policy: As for `Bot`.
        seed: For its own random generator.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve import truc
        >>> truc.player("always-raise")(truc.Round.of(("9 9 T", "7 7 8")).view())
        'raise'
    """
    bot, rng = Bot(policy, seed), seeded(seed)
    players: dict[str, Player] = {
        "bot": bot,
        "solution": bot,
        "random": lambda view: _at_random(view, rng),
        "never-bluff": lambda view: _by_the_cards(view, lambda share: share > VALUE_ABOVE),
        "always-raise": lambda view: _by_the_cards(view, lambda _: True),
    }
    return players[one_of("player", name, players)]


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
