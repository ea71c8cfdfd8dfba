"""Hands, histories and scores as people type them."""

import re
from collections.abc import Iterable

from cardsolve._core.errors import InputError
from cardsolve.truc._rules import RANKS, Score

Text = str | Iterable[str]

SPOKEN = ("raise", "reste", "accept", "concede", "propose", "agree", "refuse")

_MEANINGS = {word.lower(): word for word in (*RANKS, *SPOKEN)} | {
    "10": "T",
    "fold": "concede",
    "call": "accept",
}
_RESTE = re.compile(r"\b(?:mon[\s_-]+reste|my[\s_-]+remainder)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\s,\[\]]+")
_CARD = re.compile(f"10|[{''.join(RANKS).lower()}]")
_SCORE = re.compile(r"\s*([0-9]{1,9})\s*[-:\u2010-\u2015\u2212]\s*([0-9]{1,9})\s*")


def words(text: Text, name: str) -> tuple[str, ...]:
    """The cards and actions in `text`, in standard spelling. An unknown word stays as typed."""
    if not isinstance(text, str):
        if not isinstance(text, Iterable):
            raise InputError(f"the {name} must be text, such as '7 A 9', not {text!r}")
        text = " ".join(map(str, text))
    found = []
    for word in _WORD.findall(_RESTE.sub("reste", text)):
        lowered = word.lower()
        if lowered in _MEANINGS:
            found.append(_MEANINGS[lowered])
        elif "".join(cards := _CARD.findall(lowered)) == lowered:
            found += (_MEANINGS[card] for card in cards)
        else:
            found.append(word)
    return tuple(found)


def parse_score(text: str) -> Score:
    """Read a score such as 8-10."""
    match = _SCORE.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is not a score; write the non-dealer's first, as in 8-10")
    return int(match[1]), int(match[2])
