"""The value of the game at each score, and the file that holds those values."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from cardsolve._core.errors import FileError
from cardsolve._core.files import FilePath, parse_json, write_text
from cardsolve.truc._rules.rules import HOUSE_OPTIONS, Rules, Score
from cardsolve.truc._tree.payoffs import Needs, Payoffs, needs_at

_FORMAT = "cardsolve Le Truc values"
_FORMAT_VERSION = 1
_SHORT_NAMES = {
    "alternate_raises": "alternate",
    "doubling": "doubling",
    "spoiler_leads": "spoiler",
    "non_dealer_wins_ties": "ties",
}


class ScoreValue(NamedTuple):
    """The non-dealer's chance of the game, before the deal."""

    value: float
    # What the two seats' strategies guarantee over the whole rest of the game.
    lower: float
    upper: float
    # How the round was solved, which lets first use find the very strategy again.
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
    """Entries by the points that each seat needs, which makes them the same for every target."""

    ranks: int
    copies: int
    alternate_raises: bool
    accuracy: float
    entries: dict[Needs, ScoreValue] = field(default_factory=dict)
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False

    @classmethod
    def empty(cls, rules: Rules, accuracy: float | None = None) -> Self:
        """A table with nothing solved yet."""
        return cls(
            rules.ranks,
            rules.copies,
            rules.alternate_raises,
            accuracy or accuracy_for(rules),
            doubling=rules.doubling,
            spoiler_leads=rules.spoiler_leads,
            non_dealer_wins_ties=rules.non_dealer_wins_ties,
        )

    @property
    def name(self) -> str:
        """All that the entries depend on, as part of a file's name."""
        options = "".join(f"-{word}" for name, word in _SHORT_NAMES.items() if getattr(self, name))
        return f"{self.ranks}x{self.copies}{options}-{self.accuracy:g}"

    def payoffs(self, rules: Rules, score: Score, void: float | None = None) -> Payoffs:
        """The round at a score, paid from the values of later ones."""
        if void is None:
            void = self.entries[needs_at(score, rules)].void
        return Payoffs.at(rules, score, lambda needs: self.entries[needs].value, void)

    def _checksum(self) -> int:
        rows = [[needs, entry] for needs, entry in sorted(self.entries.items())]
        return zlib.crc32(json.dumps([self.name, rows]).encode())

    def write(self, path: FilePath) -> None:
        """Write JSON, with one entry a line."""
        header = {"format": _FORMAT, "version": _FORMAT_VERSION, "checksum": self._checksum()}
        header |= {
            name: value
            for name, value in vars(self).items()
            if name != "entries" and (value or name not in HOUSE_OPTIONS)
        }
        lines = (
            json.dumps({"needs": needs} | entry._asdict())
            for needs, entry in sorted(self.entries.items())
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
            table = cls(**fields, entries=entries)
            if stored not in (None, table._checksum()):
                raise ValueError("its checksum is wrong")
            return table
        except (OSError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise FileError(f"{path} is not a table of Le Truc values ({error})") from error
