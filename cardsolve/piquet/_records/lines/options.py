"""The lines of a record that give its rule options."""

import re
from dataclasses import replace

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, notice
from cardsolve.piquet._records.forms import AU_CENT, GAME, NumberedLines
from cardsolve.piquet._records.lines.entries import BLANCHE_SHOWN, MUST_DISCARD
from cardsolve.piquet._records.lines.names import Line
from cardsolve.piquet._rules.rules import TARGETS, Rules

_TARGET, _SMALL_CARDS = "target", "small cards count"
_AU_CENT_LINE = re.compile(r"(target|small[ _-]cards[ _-]count)\s*[:=]\s*(.*?)\.?", re.IGNORECASE)


class Options:
    """The options that a record has given so far."""

    def __init__(self, path: FilePath, au_cent: bool) -> None:
        self._path, self._given = path, set[str]()
        self.rules = Rules(target=TARGETS[0] if au_cent else None)

    def take(self, name: str, line: Line) -> None:
        """Read one of them."""
        word, field = line.text.lower(), name.replace(" ", "_")
        value: object = word in ("yes", "true")
        if name == _TARGET:
            value = int(word) if re.fullmatch("[0-9]{1,9}", word) else line.text
        elif word not in ("yes", "no", "true", "false"):
            raise InputError(f"{name} is yes or no, not {line.text!r}")
        earlier, self.rules = self.rules, replace(self.rules, **{field: value})  # type: ignore[arg-type]
        if name in self._given and earlier != self.rules:
            notice(self._path, line.number, f"this overrides the earlier {name!r}, in every deal")
        self._given.add(name)

    def take_au_cent(self, lines: NumberedLines) -> NumberedLines:
        """Read those that only a record au cent has, and return its other lines.

        In any other record such a line is a title, or else a fault.
        """
        others = []
        for number, text in lines:
            option = _AU_CENT_LINE.fullmatch(text)
            if option and self.rules.target:
                with at_line(self._path, number):
                    self.take(re.sub("[_-]", " ", option[1].lower()), Line(number, option[2]))
                continue
            if option:
                notice(self._path, number, f"this is read only with the line '{GAME}: {AU_CENT}'")
            others.append((number, text))
        return others


def option_lines(rules: Rules) -> list[str]:
    """The lines for those options that are not the usual ones."""
    lines = [f"{GAME}: {AU_CENT}", f"{_TARGET}: {rules.target}"] if rules.target else []
    lines += [f"{_SMALL_CARDS}: no"] * (not rules.small_cards_count)
    lines += [f"{MUST_DISCARD}: yes"] * rules.younger_must_discard
    return lines + [f"{BLANCHE_SHOWN}: yes"] * rules.blanche_shown
