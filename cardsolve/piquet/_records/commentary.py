"""What a player hears at the table, step by step: the calls, the cards and the count aloud.

Nothing here depends on a card that his seat has not seen, until the deal is over.
"""

from collections.abc import Iterator

from cardsolve.piquet._rules.cards import ELDER, SEATS, YOUNGER, in_order, without
from cardsolve.piquet._rules.count import Item, tricks_of
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES, POINT, call_name
from cardsolve.piquet._rules.rules import BLANCHE, OVER, PLAY, TALON
from cardsolve.piquet._rules.view import View


def _counted_aloud(deal: Deal) -> list[Item]:
    """Elder counts his combinations as he shows them, and Younger his after the first lead."""
    items = list(deal.count.items)
    if deal.played or deal.over:
        return items
    blanche = items[: sum(deal.blanche)]
    if deal.phase != PLAY:
        return blanche
    # Where Elder called nothing, Younger may yet show something that saves the repique.
    is_settled = all(deal.picks[ELDER::2])
    rest = (item for item in items[len(blanche) :] if item.seat == ELDER)
    return blanche + [item for item in rest if is_settled or item.part != "bonus"]


class Commentary:
    """Speaks to the player in one seat."""

    def __init__(self, seat: int) -> None:
        self._seat = seat

    def _does(self, seat: int, verb: str) -> str:
        return f"You {verb}" if seat == self._seat else f"The bot {verb}s"

    def news(self, before: Deal, after: Deal) -> Iterator[str]:
        """What he hears of one action."""
        was, now = before.view(self._seat), after.view(self._seat)
        told = _counted_aloud(before)
        new = [item for item in _counted_aloud(after) if item not in told]
        # Younger counts nothing until Elder has counted his lead, unless the order decides a game.
        if len(now.played) <= 1 and not after.over:
            new.sort(key=lambda item: item.seat)
        totals = [sum(item.points for item in told if item.seat == seat) for seat in (0, 1)]

        yield from self._exchange(was, now)
        yield from self._call(was, now)
        if was.phase == PLAY and len(was.played) % 2:
            yield self._reply(now, before.seat)
        elif was.phase == PLAY and not any(item.part == "play" for item in new):
            yield f"{self._does(before.seat, 'lead')} {now.played[-1]}, which counts nothing."
        shows = list(self._shows(was, now))
        for item in new:
            if item.seat != self._seat and not (was.phase == PLAY and item.seat == ELDER):
                yield from shows
                shows = []
            totals[item.seat] += item.points
            yield self._count(item, totals[item.seat])
        yield from shows
        if now.phase == OVER:
            yield from self._end(after)

    def _exchange(self, was: View, now: View) -> Iterator[str]:
        if now.took != was.took:
            yield f"{self._does(len(now.took) - 1, 'take')} {now.took[-1]}."
        for name, label in ("drawn", "You draw"), ("seen", "You also see"):
            if getattr(now, name) != getattr(was, name):
                yield f"{label} {' '.join(getattr(now, name))}."
        if was.phase == TALON and now.turned_up:
            yield f"{self._does(YOUNGER, 'turn')} up {' '.join(now.turned_up)}."
        if was.phase == BLANCHE and now.blanche[-1]:
            yield f"{self._does(len(now.blanche) - 1, 'announce')} carte blanche."
            if now.blanche_cards:
                yield f"{self._does(len(now.blanche) - 1, 'show')} {' '.join(now.blanche_cards)}."

    def _call(self, was: View, now: View) -> Iterator[str]:
        if now.calls == was.calls:
            return
        kind, (size, height, answer) = CLASSES[len(now.calls) - 1], now.calls[-1]
        if answer is None:
            yield f"{self._does(ELDER, 'call')} {call_name(kind, size, height)}."
        elif answer:
            if kind == POINT and height:
                yield f"The lengths tie. {self._does(ELDER, 'say')} making {height}."
            yield f"{self._does(YOUNGER, 'say')} {answer}."

    def _shows(self, was: View, now: View) -> Iterator[str]:
        other = 1 - self._seat
        if now.shown[other] != was.shown[other]:
            for kind, pick in zip(CLASSES, now.shown[other], strict=False):
                yield from (f"The bot shows the {kind} {' '.join(each)}." for each in pick)

    def _reply(self, now: View, seat: int) -> str:
        tricks = tricks_of(now.played)
        own = sum(trick.winner == self._seat for trick in tricks)
        return (
            f"{self._does(seat, 'play')} {now.played[-1]}. {self._does(tricks[-1].winner, 'win')} "
            f"the trick, and you have {own} to his {len(tricks) - own}."
        )

    def _count(self, item: Item, total: int) -> str:
        verb, _, card = item.reason.partition(" ")
        if verb == "leads":
            return f"{self._does(item.seat, 'lead')} {card}, making {total}."
        counts = f"{self._does(item.seat, 'count')} {item.points}"
        if item.part == "bonus" or item.reason == "capot":
            return f"{item.reason.title()}! {counts} more, making {total}."
        return f"{counts} for {'the trick' if verb == 'wins' else item.reason}, making {total}."

    def _end(self, deal: Deal) -> Iterator[str]:
        seat, other, count = self._seat, 1 - self._seat, deal.count
        if deal.talon and len(deal.discards) == len(SEATS):
            own, his = (" ".join(deal.discards[each]) or "nothing" for each in (seat, other))
            yield f"You threw {own}, and the bot threw {his}."
            if left := deal.talon[sum(map(len, deal.discards)) :]:
                yield f"Nobody drew {' '.join(left)}."
        if deal.winner is not None:
            yield f"{self._does(deal.winner, 'count')} out."
        yield (
            f"The deal is over: you count {count.points(seat)} as {SEATS[seat]}, and the bot "
            f"{count.points(other)}."
        )

    def reminder(self, deal: Deal) -> Iterator[str]:
        """What a careful player would remember before he plays a card."""
        view = deal.view(self._seat)
        shown = {card for pick in view.shown[1 - view.seat] for each in pick for card in each}
        drawn = view.seen[: view.took[YOUNGER]]
        if held := without(in_order({*shown, *drawn}), view.played):
            yield f"From what was shown, the bot still holds {' '.join(held)}."
        told = _counted_aloud(deal)
        own, his = (
            sum(item.points for item in told if item.seat == seat)
            for seat in (view.seat, 1 - view.seat)
        )
        thrown = f" You threw {' '.join(view.discards)}." * bool(view.discards)
        yield f"You have counted {own}, and the bot {his}.{thrown}"
        if view.blanche_cards and not view.blanche[view.seat]:
            yield f"The bot was dealt {' '.join(view.blanche_cards)}."
        if view.rules.target and view.standing:
            needs = [view.rules.target - total for total in view.standing[:2]]
            yield f"You need {needs[view.seat] - own} more, and he {needs[1 - view.seat] - his}."
