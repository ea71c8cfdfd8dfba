"""The words of a Gambit file, and the parts that both its formats share."""

import itertools
import re
from fractions import Fraction

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._efg.builder import MOST_PAYOFF
from cardsolve._formats.numerals import exact_number

Payoffs = tuple[Fraction, Fraction]

END = ""
_LABEL = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.S)
# A label, a brace, a word, or all from a quote that is never closed. Commas count as spaces.
_TOKEN = re.compile(_LABEL.pattern + r'|[{}]|[^\s{}",]++|".*', re.S)
_ESCAPE = re.compile(r'\\(["\\])')
_LINE_END = re.compile(r"\r\n?|\n")
_ROUNDING = 1e-6  # Of the payoffs' span: how far their sums may differ in a constant-sum game.


class Tokens:
    """A file's words, taken one at a time.

    Attributes:
        words: All of them, and then END.
        at: The place of the next.
    """

    def __init__(self, path: FilePath, text: str) -> None:
        self._path, self._text = path, text
        self.words: list[str] = _TOKEN.findall(text)
        if self.words and self.words[-1][0] == '"' and not _LABEL.fullmatch(self.words[-1]):
            self.words[-1] = '"'
        self.words.append(END)
        self.at = 0

    def line_of(self, place: int) -> int:
        """The line of a word. It takes a second reading, so only errors ask."""
        place = max(0, min(place, len(self.words) - 2))
        found = next(itertools.islice(_TOKEN.finditer(self._text), place, None), None)
        return 1 + len(_LINE_END.findall(self._text, 0, found.start() if found else 0))

    def error(self, message: object, place: int | None = None) -> InputError:
        """A complaint about a word, which by default is the next."""
        line = self.line_of(self.at if place is None else place)
        return InputError(f"{self._path}, line {line}: {message}")

    def expected(self, what: str) -> InputError:
        """The complaint that the next word is not what is due."""
        special = {END: "the end of the file", '"': "a quote that is never closed"}
        word = self.words[self.at]
        return self.error(f"expected {what}, and found {special.get(word) or quoted(word)}")

    def skip(self, word: str) -> bool:
        """Take the next word if it is this one."""
        found = self.words[self.at] == word
        self.at += found
        return found

    def take(self, word: str, what: str) -> None:
        """Take the next word, which must be this one."""
        if not self.skip(word):
            raise self.expected(what)

    def at_label(self) -> bool:
        """Whether the next word is in quotes."""
        word = self.words[self.at]
        return len(word) > 1 and word[0] == '"'

    def at_description(self) -> bool:
        """Whether the next word opens the description of an information set or an outcome."""
        return self.words[self.at].startswith(('"', "{"))

    def label(self, what: str) -> str:
        """Text in quotes."""
        if not self.at_label():
            raise self.expected(f"{what} in quotes")
        self.at += 1
        text = self.words[self.at - 1][1:-1]
        return _ESCAPE.sub(r"\1", text) if "\\" in text else text

    def labels(self, what: str) -> list[str]:
        """Labels in braces."""
        self.take("{", f"a list of {what} in braces")
        labels = []
        while not self.skip("}"):
            labels.append(self.label(f"}} or one of the {what}"))
        return labels

    def whole(self, what: str) -> int:
        """A whole number, of 0 or more."""
        word = self.words[self.at]
        if not (word.isascii() and word.isdigit() and len(word) < 20):
            raise self.expected(what)
        self.at += 1
        return int(word)

    def number(self, what: str) -> Fraction:
        """A whole number, a decimal or a fraction."""
        number = exact_number(self.words[self.at])
        if number is None or abs(number) > MOST_PAYOFF:
            raise self.expected(f"{what}, such as -2, 0.5 or 1/3")
        self.at += 1
        return number

    def payoffs(self) -> Payoffs:
        """Both players'."""
        return self.number("the first player's payoff"), self.number("the second player's payoff")

    def prologue(self, version: str) -> str:
        """Read from after the format's name to the list of players, and return the title."""
        self.take(version, f"the format's version, {version}")
        if not (self.skip("R") or self.skip("D")):
            raise self.expected("R or D")
        title = self.label("the title")
        if (count := len(self.labels("players"))) != 2:
            players = f"{count} player{'s' * (count != 1)}"
            raise self.error(
                f"the game has {players}, and cardsolve needs two players", self.at - 1
            )
        return title

    def comment(self) -> None:
        """Pass over the comment, if there is one."""
        self.at += self.at_label()

    def constant_sum(self, ends: dict[Payoffs, int]) -> float:
        """What both players' payoffs add up to. `ends` has the place of each different pair."""
        least, most = min(ends, key=sum), max(ends, key=sum)
        span = max(first for first, _ in ends) - min(first for first, _ in ends)
        if sum(most) - sum(least) > _ROUNDING * span:
            early, late = sorted([least, most], key=ends.__getitem__)
            raise self.error(
                f"the game is general-sum, and cardsolve needs a zero-sum game: the payoffs add up "
                f"to {float(sum(late)):.15g} here, and to {float(sum(early)):.15g} on line "
                f"{self.line_of(ends[early])}",
                ends[late],
            )
        return float(sum(next(iter(ends))))
