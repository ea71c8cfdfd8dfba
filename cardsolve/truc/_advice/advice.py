"""Advice on one position, as users get it."""

from dataclasses import dataclass, field
from typing import Any

from cardsolve._core.chance import RandomSource, sample_from
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve.truc._advice import notes
from cardsolve.truc._rules.position import Position, describe
from cardsolve.truc._rules.rules import SEATS, Score, Situation

ON_PATH = 1e-9  # The reach above which a position is on the equilibrium path.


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
    _position: "Position" = field(repr=False)
    _score: Score | None = field(repr=False)
    risk: float | None = None
    _note: str = field(default="", repr=False, compare=False)
    _on_path: bool = field(default=True, repr=False, compare=False)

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
        return describe(self._position, self._score)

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
        return vars(self) | {"_position": (hand, history, tuple(situation), played)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        hand, history, situation, played = state["_position"]
        if "_note" not in state:  # An old pickle, in which these followed from the reach.
            on_path, asked = state["reach"] > ON_PATH, history == ("propose",)
            note = notes.WHY_REFUSE if asked else "" if on_path else notes.GUESS
            state = state | {"risk": None, "_note": note, "_on_path": on_path}
        vars(self).update(state, _position=Position(hand, history, Situation(*situation), played))
