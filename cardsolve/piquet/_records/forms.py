"""Which form of Piquet a record is of. Its line `game: normand` says so."""

import re
from collections.abc import Collection

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, notice
from cardsolve.piquet._rules.rotation import A_ECRIRE, CHOUETTE

GAME = "game"
RUBICON, AU_CENT = "rubicon", "au cent"
NORMAND, VOLEUR = "normand", "voleur"
TITLES = {
    RUBICON: "two-hand Rubicon Piquet",
    AU_CENT: "Piquet au cent",
    CHOUETTE: "a chouette",
    A_ECRIRE: "Piquet à écrire",
    NORMAND: "Piquet Normand",
    VOLEUR: "Piquet Voleur",
}

NumberedLines = list[tuple[int, str]]

_GAME_LINE = re.compile(rf"{GAME}\s*:\s*(?:piquet\b)?(.*)", re.IGNORECASE)
_LONGEST_NAME = 40


def _plain(name: str) -> str:
    return " ".join(
        name.lower().rstrip(".,; ").replace("à", "a").replace("é", "e").replace("-", " ").split()
    )


_FORMS = {_plain(form): form for form in TITLES} | {"": RUBICON}


def _form_named(text: str) -> str:
    if (name := _plain(text)) not in _FORMS:
        raise InputError(
            f"no form of Piquet is named {quoted(text.strip())}{suggestion(name, _FORMS)}; "
            f"choose from {', '.join(TITLES)}"
        )
    return _FORMS[name]


def form_of(lines: NumberedLines) -> str | None:
    """The first form that some lines name, for choosing a reader. Nothing is checked."""
    named = (_GAME_LINE.fullmatch(text) for _, text in lines)
    return next(filter(None, (_FORMS.get(_plain(line[1])) for line in named if line)), None)


def split_form(
    path: FilePath, lines: NumberedLines, may_be_a_title: bool = False
) -> tuple[str | None, NumberedLines]:
    """The form that a record names, if it names one, and its other lines.

    A two-hand record need name none, so there "Game: Tuesday at the club" `may_be_a_title`.
    """
    form: str | None = None
    others = []
    for number, text in lines:
        named = _GAME_LINE.fullmatch(text)
        if named and may_be_a_title and (name := _plain(named[1])) not in _FORMS:
            if hint := suggestion(name[:_LONGEST_NAME], _FORMS):
                notice(path, number, f"no form of Piquet is named {quoted(name)}{hint}")
            named = None
        if not named:
            others.append((number, text))
            continue
        with at_line(path, number):
            earlier, form = form, _form_named(named[1])
            if earlier not in (None, form):
                raise InputError(f"the record is already of {TITLES[earlier]}")
    return form, others


def check_form(path: FilePath, form: str, accepted: Collection[str]) -> None:
    """Refuse a record of another form, and say which command reads it."""
    if form not in accepted:
        wanted = " or ".join(TITLES[each] for each in accepted)
        readers = "`cardsolve piquet score` reads it"
        if form in (NORMAND, VOLEUR):
            readers = f"`cardsolve piquet {form} score` reads it, and so does `piquet.several`"
        elif form in (CHOUETTE, A_ECRIRE):
            readers += ", and so does `piquet.read_sheet`"
        raise InputError(f"{path} is a record of {TITLES[form]}, not of {wanted}; {readers}")
