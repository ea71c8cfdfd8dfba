"""The pack that has sixes in place of eights, which is the same game under other names.

Rounds, views and positions hold cards as their own pack names them, and `PLACES` gives the number
of either name. Trees, policies and habits know only the eight, so what they give is respelt.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from cardsolve._core.errors import InputError
from cardsolve.truc._rules.rules import Rules

_AN_EIGHT = re.compile(r"\b(?:(a)n )?8(?=s?\b)")


def with_eights(rules: Rules) -> Rules:
    """The same game with the usual pack. One solution serves all rules that agree in this."""
    return replace(rules, sixes=False) if rules.sixes else rules


def same_game(first: Rules, second: Rules) -> bool:
    """Whether two sets of rules differ in nothing but the names of the cards."""
    return with_eights(first) == with_eights(second)


def respelt(words: tuple[str, ...], sixes: bool) -> tuple[str, ...]:
    """Cards of either pack, and any actions among them, as the one with or without `sixes` has."""
    other, own = ("8", "6") if sixes else ("6", "8")
    return tuple(own if word == other else word for word in words) if other in words else words


def respelt_prose(text: str, sixes: bool) -> str:
    """The same for a sentence about the usual pack, in which every 8 is a card."""
    return _AN_EIGHT.sub(lambda match: "a 6" if match[1] else "6", text) if sixes else text


def of_the_other_pack(word: object, rules: Rules) -> str | None:
    """If a word is the card that only the other pack has, the rest of a sentence that says so."""
    if str(word) != ("8" if rules.sixes else "6"):
        return None
    if rules.sixes:
        return "is not in this pack, which has 6 in its place under the option sixes (--sixes)"
    return "is not in this pack: one that has 6 in place of 8 needs the option sixes (--sixes)"


def check_pack(words: Iterable[object], rules: Rules) -> None:
    """Raise InputError for a card of the other pack."""
    for word in words:
        if reason := of_the_other_pack(word, rules):
            raise InputError(f"{word!r} {reason}")
