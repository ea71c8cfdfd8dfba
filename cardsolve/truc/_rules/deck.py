"""The cards of a round by strength: ranks, and the *manilhas* that Truco sets above them.

A card's name is its rank. Only a manilha's has its suit too, as in "QC".
"""

import functools
from typing import NamedTuple

SUITS = "CHSD"  # From high to low, among the manilhas that a vira makes.
EVERY_RANK = ("A", "K", "Q", "J", "T", "9", "8", "7", "6", "5", "4", "3", "2")
MOST_STRENGTHS = 16


class Deck(NamedTuple):
    """The cards that can be dealt, strongest first."""

    cards: tuple[str, ...]  # The name of each strength.
    copies: tuple[int, ...]  # How many cards have it.


@functools.cache
def with_manilhas(ranks: Deck, manilhas: tuple[str, ...]) -> Deck:
    """Take some single cards out of their ranks, and put them on top."""
    left = dict(zip(*ranks, strict=True))
    for rank, _ in manilhas:  # type: ignore[str-unpack]
        if rank in left:  # A short pack keeps a manilha even if it has no other card of that rank.
            left[rank] -= 1
    counts = dict.fromkeys(manilhas, 1) | {rank: n for rank, n in left.items() if n > 0}
    return Deck(tuple(counts), tuple(counts.values()))


@functools.cache
def after_turning(ranks: Deck, vira: str) -> Deck:
    """Set the vira aside. The next higher rank are the manilhas, and after the top the lowest."""
    at = ranks.cards.index(vira)
    manilhas = tuple(ranks.cards[at - 1] + suit for suit in SUITS[: ranks.copies[at - 1]])
    copies = (*ranks.copies[:at], ranks.copies[at] - 1, *ranks.copies[at + 1 :])
    return with_manilhas(Deck(ranks.cards, copies), manilhas)
