"""The count of a deal, in the order in which points are reckoned.

That order is carte blanche, point, sequences, sets, the play, and the cards. It decides who makes a
pique or a repique, and who *counts out*: a game to a target ends as soon as a side reaches it.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from cardsolve._core.display import Block, Lines, shown
from cardsolve._core.public import public
from cardsolve.piquet._rules.contest import scored
from cardsolve.piquet._rules.declarations import CLASSES, Pick, combination_name, points_for
from cardsolve.piquet._rules.forms import ELDER, Form
from cardsolve.piquet._rules.pack import Cards
from cardsolve.piquet._rules.tricks import Trick, tricks_of

PARTS = "declarations", "play", "bonus", "cards"
BLANCHE_POINTS = 10
CARDS_POINTS, CAPOT_POINTS = 10, 40
SMALL_RANKS = "789"

_CAPOT_NAMES = {CAPOT_POINTS: "capot", CAPOT_POINTS // 2: "half of a capot"}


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


Moment = Sequence[Item]  # Items that count at the same instant, so that none comes first.
_Score = tuple[int, str, int]  # The side, reason and points of an item that is yet to be added.


class CountedOut(NamedTuple):
    """The items that count in a deal, and the side that has won the game by them, if any."""

    items: tuple[Item, ...]
    winner: int | None


def for_the_cards(won: Sequence[int]) -> tuple[int, ...]:
    """What each side counts at the end, from the number of tricks that each has won."""
    if 0 in won:  # A capot is shared by all who took a trick.
        share = CAPOT_POINTS // (len(won) - won.count(0))
        return tuple(share if tricks else 0 for tricks in won)
    most = max(won)
    share = 0 if min(won) == most else CARDS_POINTS // won.count(most)
    return tuple(share if tricks == most else 0 for tricks in won)


def _declared(
    form: Form, blanche: Sequence[bool], picks: Sequence[Sequence[Pick]]
) -> Iterator[list[_Score]]:
    """What is scored at each moment of the declarations, up to the first unfinished class."""
    announcers = [side for side, said in zip(form.sides, blanche, strict=False) if said]
    blanches = [(side, "carte blanche", BLANCHE_POINTS) for side in announcers]
    if form.counts_late:
        yield blanches
    else:
        yield from ([each] for each in blanches)
    for kind, contest in zip(CLASSES, picks, strict=True):
        if len(contest) < form.seats:
            return
        yield from ([each] for each in _scores_in(form, kind, tuple(contest)))


@functools.lru_cache(maxsize=256)  # In a game to a target, a deal is counted again at every turn.
def _scores_in(form: Form, kind: str, picks: tuple[Pick, ...]) -> tuple[_Score, ...]:
    """Each combination that scores in one class."""
    return tuple(
        (side, combination_name(kind, each), points_for(kind, each))
        for side, pick in zip(form.sides, scored(form, kind, picks), strict=True)
        for each in pick
    )


class _Tally:
    """A count as it is made, moment by moment, with the running totals that the bonuses need."""

    def __init__(self, form: Form) -> None:
        self.moments: list[Moment] = []
        self._form = form
        self._totals = [0] * len(form.side_names)

    def _add(self, part: str, *scores: _Score) -> None:
        """Count one moment."""
        moment = []
        for side, reason, points in scores:
            self._totals[side] += points
            moment.append(Item(side, part, reason, points, self._totals[side]))
        self.moments.append(moment)

    def _side_with_bonus(self) -> int | None:
        """The side that has enough for a bonus while no other has counted."""
        most = max(self._totals)
        is_earned = self._form.bonus_at <= most == sum(self._totals)
        return self._totals.index(most) if is_earned else None

    def declarations(self, blanche: Sequence[bool], picks: Sequence[Sequence[Pick]]) -> None:
        """A repique counts as soon as it is made; but in a game to a target, after the sets."""
        form, repique = self._form, None
        for scores in _declared(form, blanche, picks):
            self._add("declarations", *scores)
            if repique is None and (side := self._side_with_bonus()) is not None:
                repique = side, "repique", form.repique
                if not form.target:
                    self._add("bonus", repique)
        if repique and form.target and len(picks[-1]) == form.seats:
            self._add("bonus", repique)

    def play(self, played: Cards) -> None:
        """A point for each lead, for winning an opponent's lead, and for the last trick."""
        form, tricks = self._form, tricks_of(self._form, played)
        for trick in tricks:
            leader, winner = form.sides[trick.leader], form.sides[trick.winner]
            self._card(leader, "leads", trick.cards[0])
            if winner != leader and len(trick.cards) == form.seats:
                self._card(winner, "wins with", trick.highest)
        if len(played) == form.cards_in_play:
            self._point_of_play(form.sides[tricks[-1].winner], "last trick")
            self._the_cards(tricks)

    def _card(self, side: int, verb: str, card: str) -> None:
        if self._form.small_cards_count or card[0] not in SMALL_RANKS:
            self._point_of_play(side, f"{verb} {card}")

    def _point_of_play(self, side: int, reason: str) -> None:
        """Only Elder's side can make a pique."""
        self._add("play", (side, reason, 1))
        if self._totals[side] == self._form.bonus_at and side == ELDER == self._side_with_bonus():
            self._add("bonus", (side, "pique", self._form.pique))

    def _the_cards(self, tricks: Sequence[Trick]) -> None:
        winners = [self._form.sides[trick.winner] for trick in tricks]
        won = [winners.count(side) for side in range(len(self._totals))]
        scores = []
        for side, points in enumerate(for_the_cards(won)):
            if points and 0 in won:
                scores.append((side, _CAPOT_NAMES.get(points, "share of a capot"), points))
            elif points:
                scores.append((side, f"the cards, {won[side]} tricks", points))
        self._add("cards", *scores)


def moments_of(
    form: Form, blanche: Sequence[bool], picks: Sequence[Sequence[Pick]], played: Cards
) -> list[Moment]:
    """All that is counted in a deal as far as it has gone, whether or not it ends a game.

    `picks` has those of each class in seat order. What was shown does as well as what was picked.
    """
    tally = _Tally(form)
    tally.declarations(blanche, picks)
    tally.play(played)
    return tally.moments


def counted_out(moments: Iterable[Moment], totals: Sequence[int], target: int) -> CountedOut:
    """Count a deal on top of each side's total, and stop at the moment when one has the target.

    If several reach it together the highest wins, and of equals the first in the order of play.
    """
    counted: list[Item] = []
    reached = list(totals)
    for moment in moments:
        counted += moment
        for item in moment:
            reached[item.seat] += item.points
        if max(reached) >= target:
            return CountedOut(tuple(counted), reached.index(max(reached)))
    return CountedOut(tuple(counted), None)


def count(
    form: Form,
    blanche: Sequence[bool],
    picks: Sequence[Sequence[Pick]],
    played: Cards,
    standing: Sequence[Any] | None = None,
) -> CountedOut:
    """Count a deal as `moments_of` does, but in a game to a target no further than its end."""
    moments = moments_of(form, blanche, picks, played)
    if form.target and standing is not None:
        return counted_out(moments, standing[: len(form.side_names)], form.target)
    return CountedOut(tuple(item for moment in moments for item in moment), None)


def lead_of(totals: Sequence[float], side: int) -> float:
    """What a side plays for in one deal: its points, less the mean of the other sides'."""
    return totals[side] - (sum(totals) - totals[side]) / (len(totals) - 1)


def totals_text(form: Form, totals: Sequence[int]) -> str:
    """Each side's name and total."""
    return ", ".join(f"{name} {total}" for name, total in zip(form.side_names, totals, strict=True))


def spoken(form: Form, item: Item) -> str:
    """One line of a count, as the player would say it."""
    name = form.side_names[item.seat].ljust(max(map(len, form.side_names)))
    return f"{name}  {item.reason:36} {item.points:+3}  makes {item.total}"


@public
@shown
class BaseCount(ABC):
    """The points of a deal so far, in any form of Piquet."""

    items: tuple[Item, ...]

    @classmethod
    @abstractmethod
    def _of(cls, form: Form, items: tuple[Item, ...], winner: int | None = None) -> Self:
        """A count, from a `CountedOut`."""

    @property
    @abstractmethod
    def _form(self) -> Form: ...

    @property
    def totals(self) -> tuple[int, ...]:
        """The points in this deal of each seat, Elder's first; in Voleur, of each side."""
        totals = [0] * len(self._form.side_names)
        for item in self.items:
            totals[item.seat] += item.points
        return tuple(totals)

    def __repr__(self) -> str:
        return f"<Count: {totals_text(self._form, self.totals)}>"

    def _lines(self) -> list[str]:
        lines = [spoken(self._form, item) for item in self.items]
        return [*lines, f"{totals_text(self._form, self.totals)}."]

    def _blocks(self) -> list[Block]:
        return [Lines(self._lines())]
