"""Players, who take a view and give an action."""

import random
from collections.abc import Callable

from cardsolve._core.checks import one_of, quoted, seeded
from cardsolve._core.errors import InputError
from cardsolve.truc._game.game_policy import GamePolicy, fallback
from cardsolve.truc._game.rounds import solution_at
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.round import View, checked_view
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength

Player = Callable[[View], str]

SIMPLE_PLAYERS = "random", "never-bluff", "always-raise"


class Bot:
    """A player who samples the solution's mix. Call it with a `View` to get an action.

    Args:
        policy: A whole game's policy, which answers at once, or one solved round. By default each
            score is solved on first use and cached.
        seed: For its own random generator.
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
        """How often it takes each legal action."""
        view, policy = checked_view(view), self._policy
        if isinstance(policy, GamePolicy):
            return policy.probabilities(view)
        if policy is None and view.score is not None:
            policy = solution_at(view.score, rules=view.rules)
        if policy is None or (policy.rules, policy.score) != (view.rules, view.score):
            raise InputError("this bot has no policy for that round; give it the round's solution")
        return policy.advise(view.hand, view.history).probabilities

    def __call__(self, view: View) -> str:
        mix = self.probabilities(view)
        return self._rng.choices(list(mix), list(mix.values()))[0]


def _at_random(view: View, rng: random.Random) -> str:
    if not (actions := checked_view(view).actions):
        raise InputError("the view has no legal action to choose")
    return rng.choice(actions)


def _by_the_cards(view: View, bets: Callable[[float], bool]) -> str:
    """Raise if `bets` says so of the hand's strength; otherwise play soundly by the cards."""
    view = checked_view(view)
    position = read_position(view.hand, view.history, view.rules, view.score)
    situation, played = position.situation, sum(position.played, ())
    if situation.offer == "propose":
        return "refuse"
    if "raise" in situation.bets() and bets(
        strength(view.rules, situation, situation.seat, position.hand, played)
    ):
        return "raise"
    return fallback(position, view.rules, view.score or (0, 0))


def simple_player(name: str, seed: int | None = None) -> Player:
    """A yardstick: "random", "never-bluff" or "always-raise".

    The last two play the card that beats most hands face up, and accept with a hand that beats more
    than half. One raises only with such a hand, and the other whenever it may.
    """
    rng = seeded(seed)
    players: dict[str, Player] = {
        "random": lambda view: _at_random(view, rng),
        "never-bluff": lambda view: _by_the_cards(view, lambda share: share > VALUE_ABOVE),
        "always-raise": lambda view: _by_the_cards(view, lambda _: True),
    }
    return players[one_of("player", name, players)]


def player(name: str, *, seed: int | None = None) -> Player:
    """A player by name."""
    if one_of("player", name, ("bot", "solution", *SIMPLE_PLAYERS)) in SIMPLE_PLAYERS:
        return simple_player(name, seed)
    return Bot(seed=seed)
