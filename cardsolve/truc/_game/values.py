"""The value of the game at each score, the file that holds those, and the order of the scores."""

import functools
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from cardsolve._core.errors import FileError
from cardsolve._core.filesystem import FilePath, write_text
from cardsolve._formats.archive import parse_json
from cardsolve.truc._rules.rules import HOUSE_OPTIONS, SWITCHES, Rules, Score, options_of
from cardsolve.truc._tree.payoffs import AwayScore, Payoffs, away_score, successors

DATA = Path(__file__).parents[1] / "data"
VALUES = DATA / "values.json"

_FORMAT = "cardsolve Le Truc values"
_FORMAT_VERSION = 1
# How some switches are shortened in a table's name.
_SHORT_NAMES = {
    "alternate_raises": "alternate",
    "spoiler_leads": "spoiler",
    "non_dealer_wins_ties": "ties",
}
_IMMATERIAL = "target", "sixes"  # These options change no value.


class ScoreValue(NamedTuple):
    """The non-dealer's chance of the game, before the deal."""

    value: float
    # What the two seats' strategies guarantee over the whole rest of the game.
    lower: float
    upper: float
    # How the round was solved. With the same `void`, solving it again gives the very same policy.
    void: float
    exploitability: float
    iterations: int


def accuracy_for(rules: Rules) -> float:
    """The exploitability to which each round of a game is solved.

    The real game's is ten times a round's, and must stay well under 1e-3. Toy games afford more.
    """
    return 2e-6 if rules.ranks <= 4 and rules.target <= 4 else 5e-5


@dataclass
class ScoreTable:
    """The values under some rules, by away score. They serve every target, and either pack."""

    rules: Rules
    accuracy: float
    entries: dict[AwayScore, ScoreValue] = field(default_factory=dict)

    @classmethod
    def empty(cls, rules: Rules, accuracy: float | None = None) -> Self:
        """A table with nothing solved yet."""
        return cls(rules, accuracy or accuracy_for(rules))

    @property
    def name(self) -> str:
        """All that the entries depend on, as part of a file's name."""
        rules = self.rules
        on = [name for name in SWITCHES if getattr(rules, name) and name not in _IMMATERIAL]
        switches = "".join(f"-{_SHORT_NAMES.get(name, name)}" for name in on)
        return f"{rules.ranks}x{rules.copies}{switches}-{self.accuracy:g}"

    def payoffs(self, rules: Rules, score: Score, void: float | None = None) -> Payoffs:
        """The round at a score, paid from the values of later ones."""
        if void is None:
            void = self.entries[away_score(score, rules)].void
        return Payoffs.at(rules, score, lambda away: self.entries[away].value, void)

    def _checksum(self) -> int:
        rows = [[away, entry] for away, entry in sorted(self.entries.items())]
        return zlib.crc32(json.dumps([self.name, rows]).encode())

    def write(self, path: FilePath) -> None:
        """Write JSON, with one entry a line."""
        header = {"format": _FORMAT, "version": _FORMAT_VERSION, "checksum": self._checksum()}
        options = {
            name: on for name, on in options_of(self.rules).items() if name not in _IMMATERIAL
        }
        header |= {name: value for name, value in options.items() if name not in HOUSE_OPTIONS}
        header |= {"accuracy": self.accuracy} | options
        lines = (
            json.dumps({"needs": away} | entry._asdict())
            for away, entry in sorted(self.entries.items())
        )
        text = json.dumps(header | {"entries": []}).replace("[]", "[\n" + ",\n".join(lines) + "\n]")
        write_text(path, f"{text}\n")

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read what `write` wrote."""
        try:
            fields = parse_json(path.read_bytes())
            if (fields.pop("format"), fields.pop("version")) != (_FORMAT, _FORMAT_VERSION):
                raise ValueError("another format")
            entries = {tuple(row.pop("needs")): ScoreValue(**row) for row in fields.pop("entries")}
            if not all(0 <= e.lower <= e.value <= e.upper <= 1 for e in entries.values()):
                raise ValueError("a value lies outside its bounds")
            stored = fields.pop("checksum", None)  # It is optional.
            accuracy = fields.pop("accuracy")
            table = cls(Rules(**fields), accuracy, entries)
            if stored not in (None, table._checksum()):
                raise ValueError("its checksum is wrong")
            return table
        except (OSError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise FileError(f"{path} is not a table of Le Truc values ({error})") from error


@functools.cache
def shipped_values() -> ScoreTable:
    """The table that comes with the package, for the real game."""
    return ScoreTable.read(VALUES)


def is_shipped(rules: Rules, score: Score) -> bool:
    """Whether a round is one of the real game's, perhaps in a game to another target."""
    table = shipped_values()
    return ScoreTable.empty(rules).name == table.name and away_score(score, rules) in table.entries


def every_score(rules: Rules) -> list[AwayScore]:
    """Every score at which a round can be played."""
    span = range(1, rules.target + 1)
    return [(first, second) for first in span for second in span]


def later_scores(table: ScoreTable, pair: AwayScore) -> set[AwayScore]:
    """The scores that a won round can lead to, from a score or its mirror image."""
    return successors(pair, table.rules.doubling) | successors(pair[::-1], table.rules.doubling)


def pairs_to_solve(table: ScoreTable, wanted: set[AwayScore]) -> list[AwayScore]:
    """The missing scores and all that they lead to, one of each mirrored pair, latest first."""
    pairs: set[AwayScore] = set()
    waiting = list(wanted)
    while waiting:
        away = waiting.pop()
        pair = min(away), max(away)
        if away not in table.entries and pair not in pairs:
            pairs.add(pair)
            waiting += later_scores(table, pair)
    # Scores with the same greater away score share a tree, so they go together.
    return sorted(pairs, key=lambda pair: pair[::-1])


def scores_of(rules: Rules) -> list[Score]:
    """Every score at which a round can be played."""
    return [(first, second) for first in range(rules.target) for second in range(rules.target)]


def mirrored_pairs(rules: Rules) -> list[list[AwayScore]]:
    """Every score of a game together with its mirror image, the latest first."""
    pairs = pairs_to_solve(ScoreTable.empty(rules), set(every_score(rules)))
    return [sorted({pair, pair[::-1]}) for pair in pairs]
