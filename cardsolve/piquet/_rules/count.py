"""The count of a deal, in the order in which points count, and the settlement of a partie."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Lines, shown
from cardsolve._core.public import public
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    SEATS,
    YOUNGER,
    Cards,
    rank_of,
    read_seat,
)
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
SMALL_RANKS = "789"

_PARTS = "declarations", "play", "bonus", "cards"

_log = logging.getLogger("cardsolve")


class Trick(NamedTuple):
    """A finished trick."""

    leader: int
    winner: int
    led: str
    reply: str


@public
class Item(NamedTuple):
    """Points that a seat counts at one time.

    Attributes:
        seat: 0 for Elder and 1 for Younger. `several.Count` says what it is at a larger table.
        part: "declarations", "play", "bonus" for a pique or repique, or "cards".
        reason: What he would say.
        points: What it adds.
        total: His count with it.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> piquet.score_deal(elder, younger, []).items[0].reason
        'point of 6 in spades'
    """

    seat: int
    part: str
    reason: str
    points: int
    total: int


@public
@shown
@dataclass(frozen=True)
class Count:
    """The points of a deal so far. `print` says them line by line.

    Attributes:
        items: Each thing counted, in the order in which points count.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> print(piquet.score_deal(elder, younger, ["AS JS"]))
        Elder    point of 6 in spades                  +6  makes 6
        Elder    tierce major in spades                +3  makes 9
        Elder    trio of aces                          +3  makes 12
        Elder    leads AS                              +1  makes 13
        Elder 13, Younger 0.
    """

    items: tuple[Item, ...]

    def points(self, seat: int | str, part: str | None = None) -> int:
        """Add up one seat's points.

        Args:
            seat: 0 or "elder"; 1 or "younger".
            part: "declarations", "play", "bonus" or "cards". By default, all of them.

        Returns:
            The points.

        Raises:
            InputError: If there is no such seat.
        """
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

    def __repr__(self) -> str:
        return f"<Count: Elder {self.elder}, Younger {self.younger}>"

    def _blocks(self) -> list[Block]:
        return [Lines([*map(spoken, self.items), f"Elder {self.elder}, Younger {self.younger}."])]


def spoken(item: Item) -> str:
    """One line of a count, as the player would say it."""
    return f"{SEATS[item.seat]:8} {item.reason:36} {item.points:+3}  makes {item.total}"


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


def count(
    blanche: Sequence[bool], picks: Sequence[Pick], played: Cards, small_cards_count: bool = True
) -> Count:
    """Count a deal, as far as it has gone. `picks` alternate between Elder's and Younger's."""
    items: list[Item] = []
    totals = [0, 0]

    def add(seat: int, part: str, reason: str, points: int) -> None:
        totals[seat] += points
        items.append(Item(seat, part, reason, points, totals[seat]))
        if totals[seat] - points < BONUS_AT <= totals[seat] and not totals[1 - seat]:
            if part == "declarations":
                add(seat, "bonus", "repique", REPIQUE_POINTS)
            elif part == "play" and seat == ELDER:
                add(seat, "bonus", "pique", PIQUE_POINTS)

    def add_card(seat: int, verb: str, card: str) -> None:
        if small_cards_count or card[0] not in SMALL_RANKS:
            add(seat, "play", f"{verb} {card}", 1)

    for seat, announced in enumerate(blanche):
        if announced:
            add(seat, "declarations", "carte blanche", BLANCHE_POINTS)
    for kind, elder, younger in zip(CLASSES, picks[::2], picks[1::2], strict=False):
        if (winner := winner_of(kind, elder, younger)) is not None:
            for each in (elder, younger)[winner]:
                add(winner, "declarations", combination_name(kind, each), points_for(kind, each))

    tricks = tricks_of(played)
    for trick in tricks:
        add_card(trick.leader, "leads", trick.led)
        if trick.winner != trick.leader:
            add_card(trick.winner, "wins with", trick.reply)
    if len(played) % 2:
        add_card(1 - next_to_play(played), "leads", played[-1])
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


@public
def settle(first: int, second: int) -> int:
    """Settle a partie. A loser with under 100 is rubiconed, and pays the sum of the totals.

    Args:
        first: One player's final total.
        second: The other's.

    Returns:
        What the first gains, or loses if negative.

    Raises:
        InputError: If a total is not a whole number of 0 or more.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.settle(130, 110), piquet.settle(130, 90)
        (120, 320)
    """
    first, second = whole_number("a total", first, 0), whole_number("a total", second, 0)
    if first == second:
        return 0
    winner, loser = max(first, second), min(first, second)
    payment = WINNERS_BONUS + (winner + loser if loser < RUBICON else winner - loser)
    return payment if first > second else -payment
