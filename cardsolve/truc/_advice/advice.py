"""A piece of advice as users get it, and the notes that may go with it."""

from dataclasses import dataclass, field
from typing import Any

from cardsolve._core.chance import RandomSource, sample_from
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve.truc._rules.notation import Position, describe
from cardsolve.truc._rules.rules import SEATS, Hand, Play, Rules, Score
from cardsolve.truc._rules.situation import Situation

ON_PATH = 1e-9  # The reach above which a position is on the equilibrium path.

# The notes that tell a reader what to know before trusting a piece of advice.
WHY_REFUSE = (
    "Always refuse, even if agreeing shows more for this hand: a dealer who agrees with bad hands "
    "gives away the good ones. Then play as if nothing had been said."
)
SLIPPED = (
    "The solution (almost) never plays as your opponent has, so this was solved again. It assumes "
    "that he may hold anything, but most of all the hands that could gain by playing so."
)
COARSE = (
    "The solution is too coarse here, so this was solved again. It assumes that your opponent may "
    "hold anything, but most of all the hands that could gain by playing so."
)
ANY_HAND = "This assumes that your opponent plays so with any hand, and plays well from here on."
GIVEN_HANDS = (
    "This assumes that your opponent plays so with just the hands that you gave, and plays well "
    "from here on."
)
OWN_SLIP = "The solution (almost) never plays your hand this way. This makes the best of it."
BLOCKED = (
    "Your own cards rule out the hands that your opponent would play this way, so this assumes "
    "that he holds one of those that come nearest to it."
)
GUESS = (
    "The solution (almost) never comes here, so values rest on a guess at the opponent's hand. "
    "Where the mix passes over a higher value, it does so to stay unexploitable."
)
POINTLESS = (
    "The solution never comes here, since a face-down card or a raise has been pointless. This "
    "supposes that the rest of the round is played as if face up."
)

Mix = dict[str, float]


@public
@shown
@dataclass(frozen=True)
class Advice:
    """What to do in a position. `print` shows it as the command does.

    Attributes:
        probabilities: How often to take each legal action.
        values: What the player to act expects after each action, if both then keep to the policy.
        unit: The unit of the values: "win chance" or "points".
        exploitability: That of the round's policy, in the same unit.
        reach: The chance of the position, counting the deal and both players.
        risk: With `against`: the most that an opponent can gain from this way of answering, over
            all of one's hands, each time that he has the chance. He does so by choosing other hands
            than were assumed. It is in the same unit, and is None without `against`.

    Examples:
        >>> import random
        >>> from cardsolve import truc
        >>> advice = truc.advise("7 A 9", "K", me=8, opponent=10)
        >>> advice.best, round(advice.probabilities["reste"], 2), round(advice.values["reste"], 3)
        ('reste', 0.82, 0.461)
        >>> advice.sample(random.Random(1))
        'A'
    """

    probabilities: dict[str, float]
    values: dict[str, float]
    unit: str
    exploitability: float
    reach: float
    _position: "Position" = field(repr=False, compare=False)
    _score: Score | None = field(repr=False)
    risk: float | None = None
    _note: str = field(default="", repr=False, compare=False)
    _on_path: bool = field(default=True, repr=False, compare=False)
    _rules: Rules | None = field(default=None, repr=False, compare=False)
    # The hand and the history, which tell positions apart. Old pickles hold less of the situation.
    _asked: tuple[Hand, Play] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        vars(self)["_asked"] = self._position[:2]

    @property
    def best(self) -> str:
        """The likeliest action. Always taking it is very exploitable: use `sample` to play."""
        return max(
            self.values, key=lambda action: (self.probabilities[action], self.values[action])
        )

    @property
    def on_path(self) -> bool:
        """Whether the solution comes here often enough for its own figures to hold."""
        return self._on_path

    @property
    def seat(self) -> str:
        """Who is to act: "non-dealer" or "dealer"."""
        return SEATS[self._position.situation.seat]

    @property
    def description(self) -> str:
        """The position in words."""
        return describe(self._position, self._score, self._rules)

    @property
    def note(self) -> str:
        """What was assumed, or else what to know before trusting the values. Often nothing."""
        return self._note

    def sample(self, rng: "RandomSource") -> str:
        """Choose an action to play, at random with the advised probabilities.

        Args:
            rng: A `random.Random` or a NumPy generator.

        Returns:
            The action.

        Raises:
            InputError: If `rng` is neither.
        """
        return sample_from(self.probabilities, rng)

    def _table(self) -> Table:
        heading, form = ("Points", "{:.3f}") if self._score is None else ("Win chance", "{:.2%}")
        mix = self.probabilities.items()
        rows = [
            [action, f"{chance:.1%}", form.format(self.values[action])] for action, chance in mix
        ]
        return Table(["Action", "How often", heading], rows)

    def _blocks(self) -> list[Block]:
        by = "{:.4f} points" if self._score is None else "{:.4%} of a game"
        bound = f"This round's policy is exploitable by {by.format(self.exploitability)}."
        remarks = [Prose(self.note)] if self.note else []
        if self.risk is not None:
            gain = (
                f"{self.risk:.3f} points" if self._score is None else f"{self.risk:.2%} of a game"
            )
            bound = (
                "The risk: if he knows that you answer so, and chooses other hands, he gains up to "
                f"{gain} each time that he has the chance."
            )
        return [Prose(self.description), self._table(), *remarks, Prose(bound)]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds plain tuples, and no private class."""
        hand, history, situation, played = self._position
        return vars(self) | {"_position": (hand, history, situation.as_tuple(), played)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        hand, history, situation, played = state["_position"]
        if "_note" not in state:  # An old pickle, in which these followed from the reach.
            on_path, asked = state["reach"] > ON_PATH, history == ("propose",)
            note = WHY_REFUSE if asked else "" if on_path else GUESS
            state = state | {"risk": None, "_note": note, "_on_path": on_path}
        vars(self).update(
            state, _position=Position(hand, history, Situation.of_tuple(situation), played)
        )
        self.__post_init__()
