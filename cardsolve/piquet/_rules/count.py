"""The count of a deal, in the order in which points count, and the settlement of a partie."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.checks import whole_number
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, YOUNGER, Cards, rank_of, read_seat
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    Pick,
    combination_name,
    points_for,
    winner_of,
)

BLANCHE_POINTS = 10
CARDS_POINTS, CAPOT_POINTS = 10, 40
BONUS_AT, PIQUE_POINTS, REPIQUE_POINTS = 30, 30, 60
RUBICON = WINNERS_BONUS = 100

_PARTS = "declarations", "play", "bonus", "cards"

_log = logging.getLogger("cardsolve")


class Trick(NamedTuple):
    """A finished trick."""

    leader: int
    winner: int
    led: str
    reply: str


class Item(NamedTuple):
    """Points that a seat counts.

    Attributes:
        seat: 0 for Elder and 1 for Younger.
        part: "declarations", "play", "bonus" for a pique or repique, or "cards".
        reason: What he would say.
        points: What it adds.
        total: His count with it.
    """

    seat: int
    part: str
    reason: str
    points: int
    total: int


@dataclass(frozen=True)
class Count:
    """The points of a deal so far: `elder` and `younger`, and the `items` that make them."""

    items: tuple[Item, ...]

    def points(self, seat: int | str, part: str | None = None) -> int:
        """A seat's points in all, or in one part."""
        own, parts = read_seat(seat), _PARTS if part is None else [str(part)]
        if parts[0] not in _PARTS:
            _log.warning("A count has no part %r, so it is 0; it has %s.", part, ", ".join(_PARTS))
        return sum(item.points for item in self.items if item.seat == own and item.part in parts)

    @property
    def elder(self) -> int:
        """Elder's points."""
        return self.points(ELDER)

    @property
    def younger(self) -> int:
        """Younger's points."""
        return self.points(YOUNGER)


def tricks_of(played: Cards) -> list[Trick]:
    """The finished tricks among the cards played."""
    tricks, leader = [], ELDER
    for led, reply in zip(played[::2], played[1::2], strict=False):
        beaten = reply[1] == led[1] and rank_of(reply) > rank_of(led)
        tricks.append(Trick(leader, leader ^ beaten, led, reply))
        leader ^= beaten
    return tricks


def next_to_play(played: Cards) -> int:
    """The seat that plays the next card."""
    tricks = tricks_of(played)
    return (tricks[-1].winner if tricks else ELDER) ^ (len(played) % 2)


def count(blanche: Sequence[bool], picks: Sequence[Pick], played: Cards) -> Count:
    """Count a deal, as far as it has gone. `picks` alternate between Elder's and Younger's."""
    items: list[Item] = []
    totals = [0, 0]

    def add(seat: int, part: str, reason: str, points: int) -> None:
        totals[seat] += points
        items.append(Item(seat, part, reason, points, totals[seat]))
        if totals[seat] - points < BONUS_AT <= totals[seat] and not totals[1 - seat]:
            if part == "declarations":
                add(seat, "bonus", "repique", REPIQUE_POINTS)
            elif part == "play":  # Elder has counted his first lead, so this is never Younger.
                add(seat, "bonus", "pique", PIQUE_POINTS)

    for seat, announced in enumerate(blanche):
        if announced:
            add(seat, "declarations", "carte blanche", BLANCHE_POINTS)
    for kind, elder, younger in zip(CLASSES, picks[::2], picks[1::2], strict=False):
        if (winner := winner_of(kind, elder, younger)) is not None:
            for each in (elder, younger)[winner]:
                add(winner, "declarations", combination_name(kind, each), points_for(kind, each))

    tricks = tricks_of(played)
    for trick in tricks:
        add(trick.leader, "play", f"leads {trick.led}", 1)
        if trick.winner != trick.leader:
            add(trick.winner, "play", f"wins with {trick.reply}", 1)
    if len(played) % 2:
        add(1 - next_to_play(played), "play", f"leads {played[-1]}", 1)
    if len(tricks) == HAND_SIZE:
        add(tricks[-1].winner, "play", "last trick", 1)
        for seat in 0, 1:
            won = sum(trick.winner == seat for trick in tricks)
            if points := for_the_cards(won):
                add(
                    seat,
                    "cards",
                    "capot" if won == HAND_SIZE else f"the cards, {won} tricks",
                    points,
                )
    return Count(tuple(items))


def for_the_cards(tricks: int) -> int:
    """What a player counts at the end for having won so many tricks."""
    return CAPOT_POINTS if tricks == HAND_SIZE else CARDS_POINTS if 2 * tricks > HAND_SIZE else 0


def settle(first: int, second: int) -> int:
    """What the first player gains, or loses if negative, when a partie ends with these totals."""
    first, second = whole_number("a total", first, 0), whole_number("a total", second, 0)
    if first == second:
        return 0
    winner, loser = max(first, second), min(first, second)
    payment = WINNERS_BONUS + (winner + loser if loser < RUBICON else winner - loser)
    return payment if first > second else -payment
