"""Advice on one position, looked up in a policy and its analysis."""

from dataclasses import dataclass, field
from typing import Protocol

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.truc._rules.position import Position, describe
from cardsolve.truc._rules.rules import SEATS, Score

ON_PATH = 1e-9  # The reach above which a position is on the equilibrium path.

_WHY_REFUSE = (
    "Always refuse, even if agreeing shows more for this hand: a dealer who agrees with bad hands "
    "gives away the good ones. Then play as if nothing had been said."
)
_OFF_PATH = (
    "The solution (almost) never comes here, so values rest on a guess at the opponent's hand. "
    "Where the mix passes over a higher value, it does so to stay unexploitable."
)


class RandomSource(Protocol):
    """A `random.Random` or a `numpy.random.Generator`."""

    def random(self) -> float:
        """A number from 0 up to 1."""


@dataclass(frozen=True)
class Advice:
    """What to do in a position.

    Attributes:
        probabilities: How often to take each legal action.
        values: What the player to act expects after each action, if both then keep to the policy.
        unit: The unit of the values: "win chance" or "points".
        exploitability: That of the round's policy, in the same unit.
        reach: The chance of the position, counting the deal and both players.
    """

    probabilities: dict[str, float]
    values: dict[str, float]
    unit: str
    exploitability: float
    reach: float
    _position: Position = field(repr=False)
    _score: Score | None = field(repr=False)

    @property
    def best(self) -> str:
        """The likeliest action. Always taking it is very exploitable: use `sample` to play."""
        return max(
            self.values, key=lambda action: (self.probabilities[action], self.values[action])
        )

    @property
    def on_path(self) -> bool:
        """Whether two players who keep to the solution come here with a chance above 1e-9."""
        return self.reach > ON_PATH

    @property
    def seat(self) -> str:
        """Who is to act: "non-dealer" or "dealer"."""
        return SEATS[self._position.situation.seat]

    @property
    def description(self) -> str:
        """The position in words."""
        return describe(self._position, self._score)

    @property
    def note(self) -> str:
        """What a reader should know before trusting the values; often nothing."""
        if self._position.situation.offer == "propose":
            return _WHY_REFUSE
        return "" if self.on_path else _OFF_PATH

    def sample(self, rng: RandomSource) -> str:
        """Draw an action with the advised probabilities."""
        if isinstance(rng, type) or not callable(getattr(rng, "random", None)):
            raise InputError(f"rng must be a random.Random or a numpy Generator, not {quoted(rng)}")
        left = rng.random()
        for action, probability in self.probabilities.items():
            left -= probability
            if left < 0:
                return action
        return self.best
