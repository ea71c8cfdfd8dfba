"""The lines that are for a whole record: its game, version, rule options and players."""

import re
from collections.abc import Collection
from dataclasses import replace

from cardsolve._core.checks import quoted
from cardsolve._core.display import is_printable
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import at_line, notice, record_lines
from cardsolve.piquet._records.entries import BLANCHE_SHOWN, PLAYERS, VERSION, NumberedLines
from cardsolve.piquet._rules.forms import FORMS, BaseRules, Form
from cardsolve.piquet._rules.rotation import A_ECRIRE, CHOUETTE

FORMAT_VERSION = 1
GAME, TARGET = "game", "target"

# What the line `game:` may say. The first two are the two-hand form, without and with a target.
RUBICON, AU_CENT = "rubicon", "au cent"
_TITLES = {
    RUBICON: "two-hand Rubicon Piquet",
    AU_CENT: "Piquet au cent",
    CHOUETTE: "a chouette",
    A_ECRIRE: "Piquet à écrire",
    **{name: form.title for name, form in FORMS.items()},
}

_GAME_LINE = re.compile(rf"{GAME}\s*:\s*(?:piquet\b)?(.*)", re.IGNORECASE)
_AU_CENT_LINE = re.compile(r"(target|small[ _-]cards[ _-]count)\s*[:=]\s*(.*?)\.?", re.IGNORECASE)
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_LONGEST_NAME = 40


def _plain(name: str) -> str:
    return " ".join(
        name.lower().rstrip(".,; ").replace("à", "a").replace("é", "e").replace("-", " ").split()
    )


_GAMES = {_plain(game): game for game in _TITLES} | {"": RUBICON}


def game_named(path: FilePath) -> str | None:
    """The first game that a record names, for choosing a reader. Nothing is checked."""
    named = (_GAME_LINE.fullmatch(text) for _, text in record_lines(path))
    return next(filter(None, (_GAMES.get(_plain(line[1])) for line in named if line)), None)


def split_game(
    path: FilePath, lines: NumberedLines, may_be_a_title: bool = False
) -> tuple[str | None, NumberedLines]:
    """The game that a record names, if it names one, and its other lines.

    A two-hand record need name none, so there "Game: Tuesday at the club" `may_be_a_title`.
    """
    game: str | None = None
    others = []
    for number, text in lines:
        if not (named := _GAME_LINE.fullmatch(text)):
            others.append((number, text))
            continue
        name = _plain(named[1])
        hint = "" if name in _GAMES else suggestion(name[:_LONGEST_NAME], _GAMES)
        if name not in _GAMES and may_be_a_title:
            if hint:
                notice(path, number, f"no form of Piquet is named {quoted(name)}{hint}")
            others.append((number, text))
            continue
        with at_line(path, number):
            if name not in _GAMES:
                raise InputError(
                    f"no form of Piquet is named {quoted(named[1].strip())}{hint}; "
                    f"choose from {', '.join(_TITLES)}"
                )
            if game is not None and game != _GAMES[name]:
                raise InputError(f"the record is already of {_TITLES[game]}")
        game = _GAMES[name]
    return game, others


def check_game(path: FilePath, game: str, accepted: Collection[str]) -> None:
    """Refuse a record of another game, and say which command reads it."""
    if game not in accepted:
        wanted = " or ".join(_TITLES[each] for each in accepted)
        readers = "`cardsolve piquet score` reads it"
        if game in FORMS:
            readers = f"`cardsolve piquet {game} score` reads it, and so does `piquet.several`"
        elif game in (CHOUETTE, A_ECRIRE):
            readers += ", and so does `piquet.read_sheet`"
        raise InputError(f"{path} is a record of {_TITLES[game]}, not of {wanted}; {readers}")


def check_version(text: str) -> None:
    """Refuse a record of a later format."""
    if text != str(FORMAT_VERSION):
        raise InputError(
            f"this cardsolve reads records of version {FORMAT_VERSION}, not {quoted(text)}"
        )


class Settings:
    """What the lines for the whole record have said so far.

    Args:
        path: The record.
        form: Its form.
        rules: The options before any line sets one.

    Attributes:
        rules: The options, each named as its line is.
        players: Their names, in the order of play in deal 1. Empty unless they are given.
    """

    def __init__(self, path: FilePath, form: Form, rules: BaseRules) -> None:
        self._path, self._form, self.rules = path, form, rules
        self._must_show_blanche = form.under(rules).blanche_shown
        self._given: dict[str, int] = {}
        self.players: tuple[str, ...] = ()

    def take(self, number: int, name: str, text: str) -> None:
        """Read one of those lines."""
        first = self._given.setdefault(name, number)
        with at_line(self._path, number):
            if name == VERSION:
                check_version(text)
            elif name == PLAYERS and first != number:
                raise InputError(f"{name!r} is on line {first} too")
            elif name == PLAYERS:
                self.players = self._read_players(text)
            else:
                earlier, self.rules = self.rules, self._with_option(name, text)
                if first == number or earlier == self.rules:
                    return
                if self._form.seats > 2:  # For two, such records have always been read.
                    raise InputError(f"line {first} says otherwise, and {name!r} is for every deal")
                notice(self._path, number, f"this overrides the earlier {name!r}, in every deal")

    def _with_option(self, name: str, text: str) -> BaseRules:
        value: object = _YES_OR_NO.get(text.lower())
        if name == TARGET:
            value = int(text) if re.fullmatch("[0-9]{1,9}", text) else text
        elif value is None:
            raise InputError(f"{name} is yes or no, not {quoted(text)}")
        elif name == BLANCHE_SHOWN and self._must_show_blanche and not value:
            raise InputError("the record is played without --blanche-shown")
        return replace(self.rules, **{name.replace(" ", "_"): value})

    def _read_players(self, text: str) -> tuple[str, ...]:
        form, names = self._form, tuple(name.strip() for name in re.split(r",? and |[,;]", text))
        is_plain = all(0 < len(name) <= _LONGEST_NAME and is_printable(name) for name in names)
        if not is_plain or not len(names) == len({name.lower() for name in names}) == form.seats:
            raise InputError(
                f"{form.title} takes {form.seats} different names, with commas between them and "
                f"Elder's first, not {quoted(text)}"
            )
        return names

    def take_au_cent(self, lines: NumberedLines) -> NumberedLines:
        """Read the options that only a record au cent has, and return its other lines.

        In a Rubicon record such a line is a title, or else a fault.
        """
        others = []
        for number, text in lines:
            option = _AU_CENT_LINE.fullmatch(text)
            if option and self._form.under(self.rules).target:
                self.take(number, re.sub("[_-]", " ", option[1].lower()), option[2])
                continue
            if option:
                notice(self._path, number, f"this is read only with the line '{GAME}: {AU_CENT}'")
            others.append((number, text))
        return others
