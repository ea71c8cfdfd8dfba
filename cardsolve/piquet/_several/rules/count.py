"""The count of a deal among several seats, in the order in which points count."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardsolve._core.display import Block, Lines, shown
from cardsolve._core.public import public
from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.count import BLANCHE_POINTS, CAPOT_POINTS, CARDS_POINTS, Item
from cardsolve.piquet._rules.counting_out import TARGET, Moment, counted_out
from cardsolve.piquet._rules.declarations import CLASSES, Pick, combination_name, points_for
from cardsolve.piquet._several.rules.contest import scored
from cardsolve.piquet._several.rules.form import FORMS, Form
from cardsolve.piquet._several.rules.tricks import Trick, tricks_of

BONUS_AT, PIQUE_POINTS, REPIQUE_POINTS = 20, 40, 70


@public
@shown
@dataclass(frozen=True)
class Count:
    """The points of a deal of Normand or Voleur so far. `print` says them line by line.

    Attributes:
        form: "normand" or "voleur".
        items: Each thing counted, in the order in which points count. In Voleur an item's `seat`
            is its side: 0 for Elder's, and 1 for the dealer's.
        winner: The seat, or side, that has counted out in this deal, if it is part of a game.

    Examples:
        >>> from cardsolve.piquet import voleur
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> voleur.score_deal(hands, "AH")
        <Count: Elder's side 22, Dealer's side 15>
    """

    form: str
    items: tuple[Item, ...]
    winner: int | None = None

    @property
    def totals(self) -> tuple[int, ...]:
        """The points in this deal: of each seat in Normand, and of each side in Voleur."""
        return tuple(
            sum(item.points for item in self.items if item.seat == side)
            for side in range(len(FORMS[self.form].side_names))
        )

    def __repr__(self) -> str:
        return f"<Count: {totals_text(FORMS[self.form], self.totals)}>"

    def _blocks(self) -> list[Block]:
        form = FORMS[self.form]
        lines = [spoken(form, item) for item in self.items]
        lines.append(f"{totals_text(form, self.totals)}.")
        if self.winner is not None:
            lines.append(f"{form.side_names[self.winner]} has counted out, and wins the game.")
        return [Lines(lines)]


def totals_text(form: Form, totals: Sequence[int]) -> str:
    """Each side's name and total."""
    return ", ".join(f"{name} {total}" for name, total in zip(form.side_names, totals, strict=True))


def spoken(form: Form, item: Item) -> str:
    """One line of a count, as the player would say it."""
    name = form.side_names[item.seat].ljust(max(map(len, form.side_names)))
    return f"{name}  {item.reason:36} {item.points:+3}  makes {item.total}"


def lead_of(totals: Sequence[float], side: int) -> float:
    """What a side plays for in one deal: its points, less the mean of the other sides'."""
    return totals[side] - (sum(totals) - totals[side]) / (len(totals) - 1)


def for_the_cards(won: Sequence[int]) -> tuple[int, ...]:
    """What each side counts at the end, from the tricks that each has won."""
    most, without_a_trick = max(won), won.count(0)
    if most == sum(won):
        return tuple(CAPOT_POINTS * bool(tricks) for tricks in won)
    if without_a_trick:  # One of Normand's three: the other two share his capot.
        return tuple(CAPOT_POINTS // 2 * bool(tricks) for tricks in won)
    if min(won) == most:
        return (0,) * len(won)
    return tuple(CARDS_POINTS // won.count(most) * (tricks == most) for tricks in won)


class _Tally:
    """A count as it is made, moment by moment."""

    def __init__(self, form: Form) -> None:
        self.moments: list[list[Item]] = []
        self._form = form
        self._totals = [0] * len(form.side_names)

    def _add(self, side: int, part: str, reason: str, points: int, together: bool = False) -> None:
        self._totals[side] += points
        if not (together and self.moments):
            self.moments.append([])
        self.moments[-1].append(Item(side, part, reason, points, self._totals[side]))

    def _alone_with_enough(self) -> int | None:
        """The side that has enough for a bonus while no other has counted."""
        most = max(self._totals)
        return self._totals.index(most) if BONUS_AT <= most == sum(self._totals) else None

    def declarations(self, blanche: Sequence[bool], picks: Sequence[Sequence[Pick]]) -> None:
        form = self._form
        for seat, announced in enumerate(blanche):
            if announced:
                side = form.sides[seat]
                self._add(side, "declarations", "carte blanche", BLANCHE_POINTS, form.has_partners)
        repique = self._alone_with_enough()
        for kind, contest in zip(CLASSES, picks, strict=True):
            if len(contest) < form.seats:
                return
            for side, pick in zip(form.sides, scored(form, kind, contest), strict=True):
                for each in pick:
                    name = combination_name(kind, each)
                    self._add(side, "declarations", name, points_for(kind, each))
            repique = self._alone_with_enough() if repique is None else repique
        if repique is not None:
            self._add(repique, "bonus", "repique", REPIQUE_POINTS)

    def _point_of_play(self, seat: int, reason: str) -> None:
        side = self._form.sides[seat]
        self._add(side, "play", reason, 1)
        # Elder has counted his first lead, so no other side can be alone.
        if self._totals[side] == BONUS_AT and self._alone_with_enough() == side:
            self._add(side, "bonus", "pique", PIQUE_POINTS)

    def play(self, played: Cards) -> None:
        form, tricks = self._form, tricks_of(self._form, played)
        for trick in tricks:
            self._point_of_play(trick.leader, f"leads {trick.cards[0]}")
            if len(trick.cards) == form.seats and form.opposed(trick.winner, trick.leader):
                self._point_of_play(trick.winner, f"wins with {trick.highest}")
        if len(played) == form.seats * form.hand_size:
            self._point_of_play(tricks[-1].winner, "last trick")
            self._the_cards(tricks)

    def _the_cards(self, tricks: Sequence[Trick]) -> None:
        winners = [self._form.sides[trick.winner] for trick in tricks]
        won = [winners.count(side) for side in range(len(self._totals))]
        self.moments.append([])
        for side, points in enumerate(for_the_cards(won)):
            if points:
                capot = "capot" if points == CAPOT_POINTS else "half of a capot"
                reason = capot if 0 in won else f"the cards, {won[side]} tricks"
                self._add(side, "cards", reason, points, together=True)


def count(
    form: Form,
    blanche: Sequence[bool],
    picks: Sequence[Sequence[Pick]],
    played: Cards,
    standing: Sequence[int] | None = None,
) -> Count:
    """Count a deal as far as it has gone, and in a game no further than its end.

    `picks` has those of each class in seat order. What was shown does as well as what was picked.
    """
    tally = _Tally(form)
    tally.declarations(blanche, picks)
    tally.play(played)
    moments: Sequence[Moment] = tally.moments
    if standing is None:
        return Count(form.name, tuple(item for moment in moments for item in moment))
    return Count(form.name, *counted_out(moments, standing, TARGET))
