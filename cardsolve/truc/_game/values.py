"""The value of the game at each score, the file that holds those, and the order of the scores."""

import functools
import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from cardsolve._core.errors import FileError
from cardsolve._core.filesystem import FilePath, write_text
from cardsolve._formats.archive import parse_json
from cardsolve.truc._rules.rules import (
    GAMES,
    HOUSE_OPTIONS,
    SWITCHES,
    Rules,
    Score,
    game_rules,
    is_le_truc,
    options_of,
    packs_of,
    score_step,
)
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
_SMALL_PACK = 8  # Strengths.


class ScoreValue(NamedTuple):
    """The non-dealer's chance of the game, before the deal."""

    value: float
    # What the two seats' strategies guarantee over the whole rest of the game.
    lower: float
    upper: float
    # How the round was solved, or the worst of its viras'. With the same `void`, solving it again
    # gives the very same policy.
    void: float
    exploitability: float
    iterations: int


def accuracy_for(rules: Rules) -> float:
    """The exploitability to which each round of a game is solved.

    A whole game's is five to ten times a round's. Truco's rounds are far the largest, and Paulista
    has one for each vira. Toy games afford more.
    """
    if rules.face_down and len(next(iter(packs_of(game_rules(rules)))).cards) > _SMALL_PACK:
        return 5e-4 if rules.turns_vira else 1.8e-4
    return 2e-6 if rules.ranks <= 4 and rules.target <= 4 and not rules.stakes else 5e-5


def round_accuracy(payoffs: Payoffs, accuracy: float) -> float:
    """That of one round. Where Truco has few stakes left, a round is cheap to solve more finely."""
    return accuracy * min(1, len(payoffs.won) / 4) if payoffs.rules.face_down else accuracy


@dataclass
class ScoreTable:
    """The values under some rules, by away score. They serve every target, and either pack."""

    rules: Rules
    accuracy: float
    entries: dict[AwayScore, ScoreValue] = field(default_factory=dict)

    @classmethod
    def empty(cls, rules: Rules, accuracy: float | None = None) -> Self:
        """A table with nothing solved yet."""
        return cls(game_rules(rules), accuracy or accuracy_for(rules))

    @property
    def name(self) -> str:
        """All that the entries depend on, as part of a file's name."""
        rules = self.rules
        if not is_le_truc(rules):
            key = hashlib.sha256(json.dumps(self._options(), sort_keys=True).encode()).hexdigest()
            return f"{key[:12]}-{self.accuracy:g}"
        on = [name for name in SWITCHES if getattr(rules, name) and name not in _IMMATERIAL]
        switches = "".join(f"-{_SHORT_NAMES.get(name, name)}" for name in on)
        return f"{rules.ranks}x{rules.copies}{switches}-{self.accuracy:g}"

    def payoffs(self, rules: Rules, score: Score, void: float | None = None) -> Payoffs:
        """The round at a score, paid from the values of later ones."""
        if void is None:
            void = self.entries[away_score(score, rules)].void
        return Payoffs.at(rules, score, lambda away: self.entries[away].value, void)

    def _options(self) -> dict[str, Any]:
        return {name: on for name, on in options_of(self.rules).items() if name not in _IMMATERIAL}

    def _checksum(self) -> int:
        rows = [[away, entry] for away, entry in sorted(self.entries.items())]
        return zlib.crc32(json.dumps([self.name, rows]).encode())

    def write(self, path: FilePath) -> None:
        """Write JSON, with one entry a line."""
        header = {"format": _FORMAT, "version": _FORMAT_VERSION, "checksum": self._checksum()}
        options = self._options() | ({"target": self.rules.target} if self.rules.stakes else {})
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


def values_file(game: Rules) -> Path:
    """Where the values of one of the GAMES are shipped."""
    return VALUES if is_le_truc(game) else DATA / f"values-{game.name.split()[-1].lower()}.json"


@functools.cache
def shipped_values(game: Rules = GAMES["truc"]) -> ScoreTable:
    """The table that comes with the package, for one of the GAMES."""
    return ScoreTable.read(values_file(game))


def shipped_like(table: ScoreTable) -> ScoreTable | None:
    """The shipped table for the same rules and accuracy, if there is one."""
    return next((shipped_values(game) for game, name in _names() if name == table.name), None)


@functools.cache
def _names() -> list[tuple[Rules, str]]:
    return [(game, ScoreTable.empty(game).name) for game in GAMES.values()]


def is_shipped(rules: Rules, score: Score) -> bool:
    """Whether a round's first trick is shipped: it is Le Truc's, perhaps to another target."""
    table = shipped_values()
    return ScoreTable.empty(rules).name == table.name and away_score(score, rules) in table.entries


def every_score(rules: Rules) -> list[AwayScore]:
    """Every score at which a round can be played, as what each player needs."""
    return sorted(away_score(score, rules) for score in scores_of(rules))


def later_scores(table: ScoreTable, pair: AwayScore) -> set[AwayScore]:
    """The scores that a won round can lead to, from a score or its mirror image."""
    return successors(pair, table.rules) | successors(pair[::-1], table.rules)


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
    span = range(0, rules.target, score_step(rules))
    return [(first, second) for first in span for second in span]


def mirrored_pairs(rules: Rules) -> list[list[AwayScore]]:
    """Every score of a game together with its mirror image, the latest first."""
    pairs = pairs_to_solve(ScoreTable.empty(rules), set(every_score(rules)))
    return [sorted({pair, pair[::-1]}) for pair in pairs]
