"""Which form of Piquet a record is of. Its line `game: normand` says so."""

import re
from collections.abc import Collection

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line

GAME = "game"
RUBICON, AU_CENT, CHOUETTE, A_ECRIRE = "rubicon", "au cent", "chouette", "à écrire"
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


def _plain(name: str) -> str:
    return " ".join(name.lower().replace("à", "a").replace("é", "e").replace("-", " ").split())


def _form_named(text: str) -> str:
    forms = {_plain(form): form for form in TITLES} | {"": RUBICON}
    if (name := _plain(text.rstrip(".,; "))) not in forms:
        raise InputError(
            f"no form of Piquet is named {quoted(text.strip())}{suggestion(name, forms)}; "
            f"choose from {', '.join(TITLES)}"
        )
    return forms[name]


def split_form(path: FilePath, lines: NumberedLines) -> tuple[str | None, NumberedLines]:
    """The form that a record names, if it names one, and its other lines."""
    form: str | None = None
    others = []
    for number, text in lines:
        if not (named := _GAME_LINE.fullmatch(text)):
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
        command = f"cardsolve piquet {form}" if form in (NORMAND, VOLEUR) else "cardsolve piquet"
        raise InputError(
            f"{path} is a record of {TITLES[form]}, not of {wanted}; `{command} score` reads it"
        )
