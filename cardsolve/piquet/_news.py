"""What a player is told as a deal goes on. It comes from his views, so it leaks nothing."""

from collections.abc import Iterator

from cardsolve.piquet._cards import ELDER, SEATS
from cardsolve.piquet._count import tricks_of
from cardsolve.piquet._declarations import CLASSES, POINT, call_name
from cardsolve.piquet._view import View


def news(before: View, after: View) -> Iterator[str]:
    """What a seat has learnt between two of its views, one step apart."""
    other = 1 - after.seat
    if after.blanche != before.blanche and after.blanche[-1]:
        yield f"{SEATS[len(after.blanche) - 1]} announces carte blanche."
    if after.took != before.took:
        yield f"{SEATS[len(after.took) - 1]} takes {after.took[-1]}."
    for name, label in ("drawn", "You draw"), ("seen", "You also see"), ("turned_up", "Turned up:"):
        if getattr(after, name) != getattr(before, name):
            yield f"{label} {' '.join(getattr(after, name))}."
    if after.calls != before.calls:
        kind, (size, height, answer) = CLASSES[len(after.calls) - 1], after.calls[-1]
        if answer is None:
            yield f"Elder calls {call_name(kind, size, height)}."
        elif answer:
            tie = f"The lengths tie, and Elder's pips make {height}. " * bool(
                kind == POINT and height
            )
            yield f"{tie}Younger says {answer}."
    if len(after.played) > len(before.played) and not before.to_act:
        yield f"{SEATS[other]} {'leads' if len(after.played) % 2 else 'plays'} {after.played[-1]}."
    if after.shown[other] != before.shown[other]:
        for kind, pick in zip(CLASSES, after.shown[other], strict=True):
            yield from (f"{SEATS[other]} shows the {kind} {' '.join(each)}." for each in pick)
    if len(after.played) > len(before.played) and len(after.played) % 2 == 0:
        tricks = tricks_of(after.played)
        won = sum(trick.winner == ELDER for trick in tricks)
        so_far = f"Elder {won}, Younger {len(tricks) - won}"
        yield f"{SEATS[tricks[-1].winner]} wins it. Tricks: {so_far}."
