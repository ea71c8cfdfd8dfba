"""What a player hears at the table, step by step: the calls, the cards and the count aloud.

Nothing here depends on a card that his seat has not seen, until the deal is over. The reader takes
these sentences too, so a transcript can be made into a record.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from cardsolve._core.display import Prose
from cardsolve.piquet._records.position import (
    THE_BOT,
    YOU,
    by_suit,
    game_won,
    heard,
    own_totals,
    task_of,
    tricks_by_side,
)
from cardsolve.piquet._rules.counts import BaseCount, CountedOut, Item, count
from cardsolve.piquet._rules.deals import AnyDeal, steps_of
from cardsolve.piquet._rules.declarations import CLASSES, GOOD, POINT, call_name
from cardsolve.piquet._rules.forms import BLANCHE, ELDER, EXCHANGE, PLAY, TALON, YOUNGER, Form
from cardsolve.piquet._rules.pack import UNKNOWN, Cards, in_order, without
from cardsolve.piquet._rules.partie import Partie
from cardsolve.piquet._rules.several import classes_of
from cardsolve.piquet._rules.tricks import tricks_of
from cardsolve.piquet._rules.views import BaseView

# What is said for an item of the count, by its reason's first word.
_REASONS = {"leads": "the lead", "wins": "the trick", "last": "the last trick"}


def counted_aloud(view: BaseView) -> BaseCount:
    """The count that a seat of more than two has heard. Combinations wait until they are shown."""
    form, shown = view._form, view._shown_by_class
    counted = CountedOut((), None)
    if any(shown) or not form.counts_late:
        counted = count(form, view.blanche, shown, view.played, view.standing)
    return classes_of(form).count._of(form, *counted)


def _does(name: str, verb: str) -> str:
    return f"You {verb}" if name == YOU else f"{name.capitalize()} {verb}s"


class Commentary(ABC):
    """Speaks to the player in one seat. A `game` is a `Partie` or a `Game`, as the form has."""

    def __init__(self, form: Form, seat: int) -> None:
        self._form, self._seat = form, seat

    @abstractmethod
    def greeting(self, deal: Any, game: Any, user: int) -> Iterator[str]:
        """What he is told on sitting down to a deal. `user` is his number among the players."""

    def opening(self, deal: AnyDeal) -> Iterator[str]:
        """What he is told as a later deal's cards are dealt."""
        yield from ()

    @abstractmethod
    def news(self, before: AnyDeal, after: AnyDeal) -> Iterator[str]:
        """What he hears of one action."""

    @abstractmethod
    def result(self, deal: AnyDeal, before: Any, after: Any, user: int) -> Iterator[str]:
        """What he is told of the game, from how it stood before a deal and stands after it."""

    @abstractmethod
    def reminder(self, deal: AnyDeal) -> Iterator[str]:
        """What a careful player would remember before he plays a card."""

    def task(self, deal: AnyDeal) -> str:
        """What he has to do, and what he holds."""
        return f"You are {task_of(deal.view(self._seat))}"

    def _name(self, seat: int) -> str:
        return YOU if seat == self._seat else self._form.seat_names[seat]

    def _side(self, side: int) -> str:
        if not self._form.has_partners:
            return self._name(side)
        return "your side" if side == self._form.sides[self._seat] else "their side"

    def _does(self, seat: int, verb: str) -> str:
        return _does(self._name(seat), verb)

    def _before_a_card(self, was: BaseView, now: BaseView) -> Iterator[str]:
        """An action in any phase but the play."""
        seat = was.turn
        if was.phase == BLANCHE and now.blanche[-1]:
            ending = f": {by_suit(shown)}" if (shown := now._blanche_cards[-1]) else "."
            yield f"{self._does(seat, 'announce')} carte blanche{ending}"
        elif was.phase == EXCHANGE and now.discards != was.discards:
            yield f"You throw {' '.join(now.discards)}."
            yield f"You draw {' '.join(now.drawn)}."
            if now.seen:
                yield f"You also see {' '.join(now.seen)}."
        elif was.phase == EXCHANGE:
            yield f"{self._does(seat, 'take')} {now._took[-1]}."
        elif was.phase == TALON and now.turned_up:
            yield f"{self._does(seat, 'turn')} up {' '.join(now.turned_up)}."
        elif was.phase in CLASSES:
            yield from self._call(was, now)

    def _call(self, was: BaseView, now: BaseView) -> Iterator[str]:
        """A call or an answer, after any pips that it makes an earlier seat tell."""
        kind, place, seat = was.phase, CLASSES.index(was.phase), was.turn
        *earlier, (size, height, answer) = now._calls_by_class[place]
        for other, (call, before) in enumerate(
            zip(earlier, was._calls_by_class[place], strict=True)
        ):
            if call != before:
                yield f"The lengths tie. {self._does(other, 'say')} making {call.height}."
        called, says = call_name(kind, size, height), f"{self._does(seat, 'say')} {answer}"
        if not answer:
            if seat == ELDER or self._form.seats > 2:  # Younger only answers.
                yield f"{self._does(seat, 'call')} {called}."
        elif not size:
            yield f"{says}."
        elif kind == POINT and answer == GOOD:
            yield f"{says} on pips."
        else:
            yield f"{says}, and {'call' if seat == self._seat else 'calls'} {called}."

    def _shows(self, was: BaseView, now: BaseView, seats: Iterable[int]) -> list[str]:
        """The combinations that some seats have just shown."""
        return [
            f"{self._does(seat, 'show')} the {kind} {' '.join(cards)}."
            for kind, before, picks in zip(
                CLASSES, was._shown_by_class, now._shown_by_class, strict=True
            )
            for seat in seats
            if len(before) <= seat < len(picks)
            for cards in picks[seat]
        ]

    def _count(self, item: Item, total: int) -> str:
        counts = f"{_does(self._side(item.seat), 'count')} {item.points}"
        if item.part == "bonus" or item.reason == "capot":
            return f"{item.reason.title()}! {counts} more, making {total}."
        reason = _REASONS.get(item.reason.split()[0], item.reason)
        return f"{counts} for {reason}, making {total}."

    @staticmethod
    def _still_held(view: BaseView, seat: int, also_seen: Cards) -> Cards:
        """The cards that a seat has shown, or is otherwise known to hold, and has not played."""
        picks = (by_seat[seat] for by_seat in view._shown_by_class if seat < len(by_seat))
        shown = {card for pick in picks for cards in pick for card in cards}
        return without(in_order({*shown, *also_seen}), view.played)


class TwoHandCommentary(Commentary):
    """It calls the other player `opponent`. Younger counts only after Elder's first lead."""

    def __init__(self, form: Form, seat: int, opponent: str = THE_BOT) -> None:
        super().__init__(form, seat)
        self._opponent = opponent

    def _name(self, seat: int) -> str:
        return YOU if seat == self._seat else self._opponent

    def greeting(self, deal: Any, game: Partie | None, user: int) -> Iterator[str]:
        if game and (game.deals or game.rules.target):
            yield own_totals(game, user)
        if (view := deal.view(self._seat)).took:
            yield Prose(" ".join(heard(view))).as_text()

    def result(self, deal: AnyDeal, before: Partie, after: Partie, user: int) -> Iterator[str]:
        names = YOU, self._opponent
        yield from game_won(before, after, names if user == 0 else names[::-1])
        yield own_totals(after, user)

    @staticmethod
    def items_aloud(deal: AnyDeal) -> list[Item]:
        """Elder counts his combinations as he shows them, and Younger his after the first lead."""
        items = list(deal.count.items)
        if deal.played or deal.over:
            return items
        blanche = items[: sum(deal.blanche)]
        if deal.phase != PLAY:
            return blanche
        # Where Elder called nothing, Younger may yet show something that saves the repique.
        is_settled = all(picks[ELDER] for picks in deal._picks_by_class)
        rest = (item for item in items[len(blanche) :] if item.seat == ELDER)
        return blanche + [item for item in rest if is_settled or item.part != "bonus"]

    def _totals_aloud(self, deal: AnyDeal) -> list[int]:
        told = self.items_aloud(deal)
        return [sum(item.points for item in told if item.seat == seat) for seat in (ELDER, YOUNGER)]

    def news(self, before: AnyDeal, after: AnyDeal) -> Iterator[str]:
        was, now = before.view(self._seat), after.view(self._seat)
        told, totals = self.items_aloud(before), self._totals_aloud(before)
        new = [item for item in self.items_aloud(after) if item not in told]
        # Younger counts nothing until Elder has counted his lead, unless the order decides a game.
        if len(now.played) <= 1 and not after.over:
            new.sort(key=lambda item: item.seat)

        if was.phase == PLAY:
            yield from self._card(now, was.turn, any(item.part == "play" for item in new))
        else:
            yield from self._before_a_card(was, now)
        shows = self._shows(was, now, [1 - self._seat])
        for item in new:
            if item.seat != self._seat and not (was.phase == PLAY and item.seat == ELDER):
                yield from shows
                shows = []
            totals[item.seat] += item.points
            yield self._count(item, totals[item.seat])
        yield from shows
        if after.over:
            yield from self._end(after)

    def _card(self, now: BaseView, seat: int, is_counted: bool) -> Iterator[str]:
        """A lead that counts is told with its count instead."""
        trick, won = tricks_of(self._form, now.played)[-1], tricks_by_side(self._form, now.played)
        if seat != trick.leader:
            yield (
                f"{self._does(seat, 'play')} {now.played[-1]}. {self._does(trick.winner, 'win')} "
                f"the trick, and you have {won[self._seat]} to his {won[1 - self._seat]}."
            )
        elif not is_counted:
            yield f"{self._does(seat, 'lead')} {now.played[-1]}, which counts nothing."

    def _count(self, item: Item, total: int) -> str:
        verb, _, card = item.reason.partition(" ")
        if verb == "leads":
            return f"{self._does(item.seat, 'lead')} {card}, making {total}."
        return super()._count(item, total)

    def _end(self, deal: AnyDeal) -> Iterator[str]:
        seat, other, totals = self._seat, 1 - self._seat, deal.count.totals
        all_exchanged = deal.talon and len(deal._discards) == self._form.seats
        if all_exchanged and UNKNOWN not in sum(deal._discards, deal.talon):
            own, his = (" ".join(deal._discards[each]) or "nothing" for each in (seat, other))
            yield f"You threw {own}, and {self._opponent} threw {his}."
            if deal._left_in_talon:
                yield f"Nobody drew {' '.join(deal._left_in_talon)}."
        if deal.winner is not None:
            yield f"{self._does(deal.winner, 'count')} out."
        yield (
            f"The deal is over: you count {totals[seat]} as {self._form.seat_names[seat]}, and "
            f"{self._opponent} {totals[other]}."
        )

    def reminder(self, deal: AnyDeal) -> Iterator[str]:
        seat, other, view = self._seat, 1 - self._seat, deal.view(self._seat)
        if held := self._still_held(view, other, view.seen[: view._took[YOUNGER]]):
            yield f"From what was shown, {self._opponent} still holds {' '.join(held)}."
        counted = self._totals_aloud(deal)
        thrown = f" You threw {' '.join(view.discards)}." if view.discards else ""
        yield f"You have counted {counted[seat]}, and {self._opponent} {counted[other]}.{thrown}"
        if dealt := view._blanche_cards[other]:
            yield f"{self._opponent.capitalize()} was dealt {' '.join(dealt)}."
        if (target := deal._form.target) and deal.standing:
            own, his = (target - deal.standing[each] - counted[each] for each in (seat, other))
            yield f"You need {own} more, and he {his}."


class _TableCommentary(Commentary):
    """The others go by their seats, and all that scores is shown and counted at one time."""

    def _totals(self, by_side: Iterable[int]) -> str:
        return ", ".join(f"{self._side(side)} {total}" for side, total in enumerate(by_side))

    def greeting(self, deal: AnyDeal, game: Any, user: int) -> Iterator[str]:
        """All that was said until the combinations were shown, and then the later tricks."""
        yield from self.opening(deal)
        states = [*(state for state, _ in steps_of(deal)), deal][: len(self._form.opening) + 1]
        for before, after in itertools.pairwise(states):
            yield from self.news(before, after)
        if tricks := tricks_of(self._form, deal.played)[1 if states[-1].played else 0 :]:
            yield f"Played since: {', '.join(' '.join(trick.cards) for trick in tricks)}."

    def opening(self, deal: AnyDeal) -> Iterator[str]:
        if self._form.has_partners:
            yield f"Your partner is {self._name((self._seat + 2) % self._form.seats)}."
        if deal.standing and any(deal.standing):
            yield f"Score: {self._totals(deal.standing)}."
        yield f"You hold {by_suit(deal.dealt[self._seat])}"

    def result(self, deal: AnyDeal, before: Any, after: Any, user: int) -> Iterator[str]:
        if deal.standing and deal.winner is not None:
            totals = self._totals(map(sum, zip(deal.standing, deal.count.totals, strict=True)))
            yield f"Totals: {totals}. {_does(self._side(deal.winner), 'win')} the game."

    def news(self, before: AnyDeal, after: AnyDeal) -> Iterator[str]:
        was, now = before.view(self._seat), after.view(self._seat)
        new = [*counted_aloud(now).items[len(counted_aloud(was).items) :]]
        if was.phase == PLAY:
            is_counted_lead = new and new[0].reason == f"leads {now.played[-1]}"
            yield from self._card(now, was.turn, new.pop(0) if is_counted_lead else None)
        else:
            yield from self._before_a_card(was, now)
        yield from self._shows(was, now, range(self._form.seats))
        yield from (self._count(item, item.total) for item in new)
        if after.over:
            yield f"The deal is over: {self._totals(counted_aloud(now).totals)}."

    def _card(self, now: BaseView, seat: int, counted: Item | None) -> Iterator[str]:
        trick = tricks_of(self._form, now.played)[-1]
        making = f", making {counted.total}" if counted else ""
        verb = "lead" if seat == trick.leader else "play"
        yield f"{self._does(seat, verb)} {now.played[-1]}{making}."
        if len(trick.cards) == self._form.seats:
            yield f"{self._does(trick.winner, 'win')} the trick."

    def reminder(self, deal: AnyDeal) -> Iterator[str]:
        view = deal.view(self._seat)
        for seat, blanche in enumerate(view._blanche_cards):
            held = self._still_held(view, seat, () if deal._exchanged(seat)[0] else blanche)
            if held and seat != self._seat:
                yield f"From what was shown, {self._name(seat)} still holds {by_suit(held)}."
        if any(won := tricks_by_side(self._form, view.played)):
            counted = counted_aloud(view).totals
            yield f"Tricks: {self._totals(won)}. Counted: {self._totals(counted)}."
        if view.discards:
            yield f"You threw {' '.join(view.discards)}."


def commentary_for(form: Form, seat: int) -> Commentary:
    """The commentary for a seat, in the words of its form."""
    return TwoHandCommentary(form, seat) if form.seats == 2 else _TableCommentary(form, seat)
