"""What a player hears at the table, step by step: the calls, the cards and the count aloud.

It is made from his views alone, so it tells of no hidden card. Its lines are also a record of the
deal, which the reader takes.
"""

import itertools
from collections.abc import Iterable, Iterator

from cardsolve.piquet._rules.cards import Cards, in_order, without
from cardsolve.piquet._rules.count import Item
from cardsolve.piquet._rules.declarations import CLASSES, GOOD, POINT, call_name
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, OVER, PLAY
from cardsolve.piquet._several.rules.count import Count, count
from cardsolve.piquet._several.rules.form import FORMS
from cardsolve.piquet._several.rules.tricks import on_the_table, tricks_of
from cardsolve.piquet._several.rules.view import View


def by_suit(hand: Cards) -> str:
    """Cards in order, with a gap between the suits."""
    suits = itertools.groupby(hand, key=lambda card: card[1])
    return "  ".join(" ".join(cards) for _, cards in suits)


def counted_aloud(view: View) -> Count:
    """The count so far. Combinations wait until they are shown, and in Voleur so does all else."""
    form = FORMS[view.form]
    if form.has_partners and not any(view.shown):
        return Count(view.form, ())
    return count(form, view.blanche, view.shown, view.played, view.standing)


class Commentary:
    """Speaks to the player in one seat."""

    def __init__(self, form: str, seat: int) -> None:
        self._form, self._seat = FORMS[form], seat

    def _name(self, seat: int) -> str:
        return "you" if seat == self._seat else self._form.seat_names[seat]

    def _does(self, seat: int, verb: str) -> str:
        return f"You {verb}" if seat == self._seat else f"{self._name(seat)} {verb}s"

    def _side(self, side: int) -> str:
        if not self._form.has_partners:
            return self._name(side)
        return "your side" if side == self._form.sides[self._seat] else "their side"

    def _totals(self, by_side: Iterable[int]) -> str:
        return ", ".join(f"{self._side(side)} {total}" for side, total in enumerate(by_side))

    def opening(self, view: View) -> Iterator[str]:
        """What he is told as the cards are dealt."""
        if self._form.has_partners:
            yield f"Your partner is {self._name((self._seat + 2) % self._form.seats)}."
        if view.standing and any(view.standing):
            yield f"Score: {self._totals(view.standing)}."
        yield f"You hold {by_suit(view.dealt)}"

    def news(self, was: View, now: View) -> Iterator[str]:
        """What he hears of one action."""
        new = counted_aloud(now).items[len(counted_aloud(was).items) :]
        if was.phase == BLANCHE and now.blanche[-1]:
            ending = f": {by_suit(now.blanche_cards[-1])}" if now.blanche_cards[-1] else "."
            yield f"{self._does(was.turn, 'announce')} carte blanche{ending}"
        elif was.phase == EXCHANGE:
            yield from self._exchange(now)
        elif was.phase in CLASSES:
            yield from self._call(was, now)
        elif was.phase == PLAY:
            is_counted_lead = bool(new) and new[0].reason == f"leads {now.played[-1]}"
            yield from self._card(now, was.turn, new[0] if is_counted_lead else None)
            new = new[is_counted_lead:]
        if now.shown != was.shown:
            yield from self._shows(now)
        yield from map(self._count, new)
        if now.phase == OVER:
            yield f"The deal is over: {self._totals(counted_aloud(now).totals)}."

    def _exchange(self, now: View) -> Iterator[str]:
        if now.discards:
            yield f"You throw {' '.join(now.discards)}."
            yield f"You draw {' '.join(now.drawn)}."
        else:
            cards = ("no cards", "one card", "two cards")[now.took or 0]
            yield f"{self._does(self._form.dealer, 'take')} {cards}."

    def _call(self, was: View, now: View) -> Iterator[str]:
        kind, place, seat = was.phase, CLASSES.index(was.phase), was.turn
        *earlier, (size, height, answer) = now.calls[place]
        for other, (call, before) in enumerate(zip(earlier, was.calls[place], strict=True)):
            if call != before:
                yield f"The lengths tie. {self._does(other, 'say')} making {call.height}."
        called, says = call_name(kind, size, height), f"{self._does(seat, 'say')} {answer}"
        if not answer:
            yield f"{self._does(seat, 'call')} {called}."
        elif not size:
            yield f"{says}."
        elif kind == POINT and answer == GOOD:
            yield f"{says} on pips."
        else:
            yield f"{says}, and call{'s' * (seat != self._seat)} {called}."

    def _card(self, now: View, seat: int, counted: Item | None) -> Iterator[str]:
        trick = tricks_of(self._form, now.played)[-1]
        making = f", making {counted.total}" if counted else ""
        verb = "lead" if seat == trick.leader else "play"
        yield f"{self._does(seat, verb)} {now.played[-1]}{making}."
        if len(trick.cards) == self._form.seats:
            yield f"{self._does(trick.winner, 'win')} the trick."

    def _shows(self, now: View) -> Iterator[str]:
        for kind, picks in zip(CLASSES, now.shown, strict=True):
            for seat, pick in enumerate(picks):
                for cards in pick:
                    yield f"{self._does(seat, 'show')} the {kind} {' '.join(cards)}."

    def _side_does(self, side: int, verb: str) -> str:
        name = self._side(side)
        return f"{name.capitalize()} {verb}{'s' * (name != 'you')}"

    def _count(self, item: Item) -> str:
        counts = f"{self._side_does(item.seat, 'count')} {item.points}"
        if item.part == "bonus" or item.reason == "capot":
            return f"{item.reason.title()}! {counts} more, making {item.total}."
        reasons = {"leads": "the lead", "wins": "the trick", "last": "the last trick"}
        reason = reasons.get(item.reason.split()[0], item.reason)
        return f"{counts} for {reason}, making {item.total}."

    def result(self, view: View) -> str:
        """What he is told once a side has counted out."""
        counted = counted_aloud(view)
        assert view.standing is not None and counted.winner is not None
        totals = self._totals(map(sum, zip(view.standing, counted.totals, strict=True)))
        return f"Totals: {totals}. {self._side_does(counted.winner, 'win')} the game."

    def reminder(self, view: View) -> Iterator[str]:
        """What a careful player would remember before he plays a card."""
        form = self._form
        for seat in range(form.seats):
            shown = {card for picks in view.shown if picks for each in picks[seat] for card in each}
            if seat < len(view.blanche_cards) and not (seat == form.dealer and view.took):
                shown |= {*view.blanche_cards[seat]}
            if seat != self._seat and (held := without(in_order(shown), view.played)):
                yield f"From what was shown, {self._name(seat)} still holds {by_suit(held)}."
        tricks = [trick for trick in tricks_of(form, view.played) if len(trick.cards) == form.seats]
        if tricks:
            winners = [form.sides[trick.winner] for trick in tricks]
            won = self._totals([winners.count(side) for side in range(len(form.side_names))])
            yield f"Tricks: {won}. Counted: {self._totals(counted_aloud(view).totals)}."
        if view.discards:
            yield f"You threw {' '.join(view.discards)}."

    def task(self, view: View) -> str:
        """What he has to do, and what he holds."""
        trick = []
        if on_the_table(self._form, view.played):
            last = tricks_of(self._form, view.played)[-1]
            plays = zip(last.seats, last.cards, strict=True)
            trick = [f"{self._name(seat)}'s {card}" for seat, card in plays]
        task = {
            BLANCHE: "to announce carte blanche or not",
            EXCHANGE: "to discard",
            PLAY: f"to play to {', '.join(trick)}" if trick else "to lead",
        }.get(view.phase, f"to declare the {view.phase}")
        return f"You are {task}, holding {by_suit(view.hand)}"
