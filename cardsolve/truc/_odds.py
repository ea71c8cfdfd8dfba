"""The chances of a game and of a rubber under best play."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from cardsolve.truc._match import rubber_chance
from cardsolve.truc._payoffs import needs_at
from cardsolve.truc._rules import Rules, Score
from cardsolve.truc._scores import ScoreTable
from cardsolve.truc._whole_game import every_score


class Chance(NamedTuple):
    """A chance of winning. Its exact value under perfect play lies from `lower` to `upper`."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Odds:
    """The non-dealer's chances before the deal.

    Attributes:
        scores: Of the game, by score, the non-dealer's points first.
    """

    scores: dict[Score, Chance]

    @classmethod
    def _of(cls, rules: Rules, table: ScoreTable) -> Self:
        chances = {needs_at(n, rules): Chance(*table.entries[n][:3]) for n in every_score(rules)}
        return cls(dict(sorted(chances.items())))

    @property
    def rubber(self) -> Chance:
        """Of the rubber, for the non-dealer of its first round."""
        value, lower, upper = self.scores[0, 0]
        pairs = (value, value), (lower, upper), (upper, lower)
        return Chance(*(rubber_chance(own, 1 - other) for own, other in pairs))

    @property
    def exploitability(self) -> float:
        """Of the whole game's policy: half the distance between the bounds at 0-0."""
        return (self.scores[0, 0].upper - self.scores[0, 0].lower) / 2
