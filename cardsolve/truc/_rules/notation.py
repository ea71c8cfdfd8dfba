"""Hands, histories and scores as people type them."""

import functools
import math
import re
from typing import Any

from cardsolve._core.checks import native, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.notation import SUIT_SYMBOLS, Text, parse_score, plain
from cardsolve.truc._rules.rules import PLACES, SWITCHES, Rules, Score

SPOKEN = ("raise", "reste", "accept", "concede", "propose", "agree", "refuse")

_STANDARD = frozenset((*PLACES, *SPOKEN))
_MEANINGS = {word.lower(): word for word in (*PLACES, *SPOKEN)} | {
    "10": "T",
    "r": "K",  # Roi, dame and valet.
    "d": "Q",
    "v": "J",
    "fold": "concede",
    "call": "accept",
}
_RESTE = re.compile(r"\b(?:mon[\s_-]+reste|my[\s_-]+remainder)\b", re.IGNORECASE)
_NUMERALS = 6, 7, 8, 9, 10  # The cards that are numbers.
_SHORT = 200  # Characters. No longer text is remembered.
_WORD = re.compile(r"[^\s,\[\]]+")
_RANK = f"10|[{''.join(PLACES).lower()}rdv]"
_SURE_SUIT = f"[shc{''.join(SUIT_SYMBOLS)}]"
# Cards run together, by whether a D after a rank is a diamond.
_CARD = {False: re.compile(f"({_RANK})"), True: re.compile(f"({_RANK})(?:{_SURE_SUIT}|d)?")}
_CARDS = re.compile(f"(?:(?:{_RANK}){_SURE_SUIT}?)+")


def words(text: Text, name: str) -> tuple[str, ...]:
    """The cards and actions in `text`, in standard spelling. An unknown word stays as typed."""
    if type(text) is tuple and all(type(word) is str and word in _STANDARD for word in text):
        return text  # As the rules engine spells it.
    if type(text) is str and len(text) <= _SHORT:
        return _remembered_words(text, name)
    return _words(_from_a_data_frame(text) if name == "history" else text, name)


def _from_a_data_frame(cell: Any) -> Any:
    """What was typed in a cell. pandas reads an empty one as missing, and "7" as a number."""
    if cell is None or type(cell).__name__ == "NAType":
        return ""
    if isinstance(number := native(cell), float) and math.isnan(number):
        return ""
    return str(int(number)) if isinstance(number, int | float) and number in _NUMERALS else cell


def _words(text: Text, name: str) -> tuple[str, ...]:
    typed = _WORD.findall(_RESTE.sub("reste", plain(text, name, "7 A 9")))
    found, diamonds = [], None
    for word in typed:
        lowered = word.lower()
        if lowered in _MEANINGS:
            found.append(_MEANINGS[lowered])
        elif _CARDS.fullmatch(lowered):
            diamonds = _d_is_diamonds(typed, name) if diamonds is None else diamonds
            found += (_MEANINGS[rank] for rank in _CARD[diamonds].findall(lowered))
        elif word not in SUIT_SYMBOLS:
            found.append(word)
    return tuple(found)


_remembered_words = functools.lru_cache(1 << 15)(_words)


def _d_is_diamonds(typed: list[str], name: str) -> bool:
    """Whether a D after a rank is its suit or a French queen, as far as the other cards tell."""
    runs = [word.lower() for word in typed if _CARDS.fullmatch(word.lower())]
    letters, doubtful = "".join(runs), [run for run in runs if "d" in run[1:]]
    if not doubtful or re.search(_SURE_SUIT, letters):
        return True
    suited = all(re.fullmatch(f"(?:(?:{_RANK})d)+", run) for run in runs)
    if suited and len(runs) > 1 and all(len(run) <= 3 for run in runs):
        return True
    english, french = (bool({*letters} & {*ranks}) for ranks in ("kqj", "rv"))
    if english != french and suited == english:
        return english
    raise InputError(
        f"{doubtful[0].upper()!r} in the {name} is ambiguous: D may be diamonds or a dame; leave "
        "out the suits, or put a space between cards"
    )


def read_action(text: str) -> str:
    """One card or action in standard spelling, whether or not it is legal."""
    if isinstance(text, str) and text in _STANDARD:
        return str(text)
    if len(said := words(text, "action")) != 1:
        raise InputError(f"give one action at a time, such as 'K' or 'raise', not {quoted(text)}")
    return said[0]


def round_name(score: Score | None) -> str:
    """Which round is meant: "at 8-10" or "for points"."""
    return "for points" if score is None else "at {}-{}".format(*score)


def house_name(rules: Rules) -> str:
    """The options that are on, to follow a title: ", with doubling and sixes". Often nothing."""
    *others, last = [name for name in SWITCHES if getattr(rules, name)] or [""]
    listed = f"{', '.join(others)} and {last}" if others else last
    return f", with {listed}" if listed else ""


def form_name(rules: Rules) -> str:
    """Which form of the game is meant, such as "Le Truc with doubling"."""
    return f"Le Truc {house_name(rules).removeprefix(', ') or 'by the usual rules'}"


def read_score(text: str) -> Score:
    """Read a score such as 8-10."""
    return parse_score(text, "the non-dealer's")
