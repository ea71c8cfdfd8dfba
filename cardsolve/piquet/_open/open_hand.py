"""`open_hand` and `open_hand_value`: the play with both hands face up, as a user asks for it."""

from dataclasses import dataclass

import numpy as np

from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.jit import kernel
from cardsolve._core.checks import whole_number
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._masks import bottom_bit, legal, lowest_card
from cardsolve.piquet._open.position import (
    NO_PIQUE,
    OpenPosition,
    mover,
    pique_in,
    trick_played,
)
from cardsolve.piquet._open.search import SearchMemory, exact_value_after, new_search_memory
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import Tablebase, look_up, tablebase
from cardsolve.piquet._rules.forms import ELDER, HAND_SIZE
from cardsolve.piquet._rules.pack import BIT, cards_in, check_apart, mask_of, read_cards

UNIT = "the leader's points from here less the other's"


@public
@shown
@dataclass(frozen=True)
class OpenHand:
    """An open-hand position, solved. Values are the leader's points from here less the other's.

    Attributes:
        value: Under best play.
        values: After each card that he can lead.
        line: One line of best play, as the card led and the card played to it.
        description: What came before the position, as it was understood.

    Examples:
        >>> from cardsolve import piquet
        >>> print(piquet.open_hand("AS 7H", "KS 8H", leader_tricks=5))
        Tricks so far: the leader 5, the other 5.
        <BLANKLINE>
        Value: 1 (the leader's points from here less the other's; exact)
        <BLANKLINE>
        Lead  Value
        7H        1
        AS        0
        <BLANKLINE>
        A best line: 7H-8H, KS-AS
    """

    value: int
    values: dict[str, int]
    line: tuple[tuple[str, str], ...]
    description: str = ""

    def _blocks(self) -> list[Block]:
        leads = sorted(self.values.items(), key=lambda lead: -lead[1])
        return [
            Prose(self.description),
            Prose(f"Value: {self.value} ({UNIT}; exact)"),
            Table(["Lead", "Value"], [[card, str(value)] for card, value in leads]),
            Prose(f"A best line: {', '.join('-'.join(trick) for trick in self.line)}"),
        ]


@kernel
def _look_up(table: Tablebase, leader: int, other: int, won: int) -> int:
    return look_up(table, leader, other, won)


@kernel
def _fill(
    table: Tablebase, stakes: Stakes, memory: SearchMemory, at: OpenPosition, led: int, out: Floats
) -> None:
    cards = legal(at.elder if mover(at, led) == ELDER else at.younger, led)
    while cards:
        card = lowest_card(cards)
        cards ^= card
        out[bottom_bit(card)] = exact_value_after(table, stakes, memory, at, led, card)


def card_values(
    stakes: Stakes, memory: SearchMemory, at: OpenPosition, led: int
) -> dict[str, float]:
    """Elder's payoff after each legal card."""
    values = np.full(len(BIT), np.nan)
    _fill(tablebase(), stakes, memory, at, led, values)
    return {card: float(values[bit]) for card, bit in BIT.items() if not np.isnan(values[bit])}


def read_tricks(
    player: str, argument: str, given: object, cards: int, on_lead: bool, counted: object
) -> int:
    """The tricks that a player has won, as an argument gives them.

    They may be left out only if the rest of the position tells them: the last trick went to whoever
    is on lead, and every trick to an Elder whose points are `counted` towards a pique.
    """
    played = HAND_SIZE - cards
    if given is not None:
        return whole_number(f"with {cards} cards left, {player}'s tricks", given, 0, played)
    if counted is not None:
        return played
    if played <= 1:
        return played if on_lead else 0
    raise InputError(
        f"the value depends on who won the {played} earlier tricks, which count towards the cards "
        f"and capot; say how many were {player}'s ({argument})"
    )


def read_pique(counted: object, won: int, cards: int, elder: str, younger: str) -> int:
    """A position's `pique`, from the count that a user gave for Elder, if he gave one.

    Elder has `won` tricks, and so many `cards` are left. Errors call the seats by these names.
    """
    if counted is None:
        return NO_PIQUE
    if lost := HAND_SIZE - cards - won:
        raise InputError(f"no pique is in reach: {younger} has won {lost} of the tricks")
    return pique_in(whole_number(f"{elder}'s count", counted, won), 0)


def _position(
    leader: Text, other: Text, leader_tricks: int | None, counted: int | None
) -> OpenPosition:
    """A user's position, checked. The leader sits as Elder, and the count so far is left out."""
    mine, his = read_cards(leader, "leader's hand"), read_cards(other, "other hand")
    check_apart(his, mine, "in the leader's hand")
    if len(mine) != len(his) or not 1 <= len(mine) <= HAND_SIZE:
        raise InputError(
            f"the hands have {len(mine)} and {len(his)} cards, and must have the same number, "
            f"from 1 to {HAND_SIZE}"
        )
    won = read_tricks(
        "the leader", "leader_tricks, or --leader-tricks", leader_tricks, len(mine), True, counted
    )
    pique = read_pique(counted, won, len(mine), "the leader", "the other")
    return OpenPosition(mask_of(mine), mask_of(his), ELDER, won, 0, pique, 0, 0)


def _lead_values(at: OpenPosition, memory: SearchMemory) -> dict[str, int]:
    """After each lead, the leader's points from here less the other's."""
    so_far = 2 * at.won - (HAND_SIZE - at.elder.bit_count())
    values = card_values(point_stakes(), memory, at, 0)
    return {card: int(value) - so_far for card, value in values.items()}


def _described(at: OpenPosition, counted: int | None) -> str:
    played = HAND_SIZE - at.elder.bit_count()
    tricks = "No trick has been played."
    if played:
        tricks = f"Tricks so far: the leader {at.won}, the other {played - at.won}."
    if counted is not None:
        return f"{tricks} The leader alone has counted, to {counted}; any pique is included."
    return f"{tricks} No count was given, so no pique is included." if at.won == played else tricks


@public
def open_hand(
    leader: Text, other: Text, leader_tricks: int | None = None, *, counted: int | None = None
) -> OpenHand:
    """Solve a position exactly, with both hands face up.

    Args:
        leader: As for `open_hand_value`.
        other: As for `open_hand_value`.
        leader_tricks: As for `open_hand_value`.
        counted: As for `open_hand_value`.

    Returns:
        Its value, that of every lead, and a best line.

    Raises:
        InputError: If the hands differ in size or share a card, or the tricks are needed and
            not given, or do not fit the hands.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.open_hand("JC KH KS", "JD JH 7S", leader_tricks=8).line
        (('KS', '7S'), ('KH', 'JH'), ('JC', 'JD'))
    """
    at = _position(leader, other, leader_tricks, counted)
    stakes, memory = point_stakes(), new_search_memory()
    values, description = _lead_values(at, memory), _described(at, counted)
    line = []
    while at.elder:
        trick = [0]
        for _ in range(2):
            options = card_values(stakes, memory, at, trick[-1])
            best = max if mover(at, trick[-1]) == ELDER else min
            trick.append(1 << BIT[best(options, key=options.__getitem__)])
        line.append((*cards_in(trick[1]), *cards_in(trick[2])))
        at = trick_played(at, trick[1], trick[2])
    tricks = tuple((led, reply) for led, reply in line)
    return OpenHand(max(values.values()), values, tricks, description)


@public
def open_hand_value(
    leader: Text, other: Text, leader_tricks: int | None = None, *, counted: int | None = None
) -> int:
    """Look up the exact value of a position, with both hands face up.

    It counts leads, tricks won from the leader, the last trick, the cards and capot.

    Args:
        leader: The cards of the player on lead.
        other: As many of his opponent's.
        leader_tricks: The tricks that the leader has won so far. They may be left out only where
            they can be told: with eleven or twelve cards, or with `counted`.
        counted: If the leader is Elder and Younger has counted nothing, Elder's count so far. The
            value then includes any pique still to be made.

    Returns:
        The leader's points from here, less the other's.

    Raises:
        InputError: If the hands differ in size or share a card, or the tricks are needed and
            not given, or do not fit the hands.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.open_hand_value("JC KH KS", "JD JH 7S", leader_tricks=8)
        14
    """
    at = _position(leader, other, leader_tricks, counted)
    if at.pique == NO_PIQUE:
        return int(_look_up(tablebase(), at.elder, at.younger, at.won))
    return max(_lead_values(at, new_search_memory()).values())
