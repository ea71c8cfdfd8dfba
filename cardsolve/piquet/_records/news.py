"""What a player is told of a deal, as it goes on or as it stands.

It comes from his views, so it leaks nothing.
"""

import itertools
from collections.abc import Iterator

from cardsolve.piquet._rules.cards import ELDER, SEATS, Cards
from cardsolve.piquet._rules.count import tricks_of
from cardsolve.piquet._rules.declarations import CLASSES, POINT, Call, call_name
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY, TALON, Standing
from cardsolve.piquet._rules.view import View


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


def _by_suit(hand: Cards) -> str:
    suits = itertools.groupby(hand, key=lambda card: card[1])
    return "  ".join(" ".join(cards) for _, cards in suits)


def whose_turn(view: View) -> str:
    """What the seat to act has to do, and what it holds."""
    task = {
        BLANCHE: "to announce carte blanche or not",
        EXCHANGE: "to discard",
        TALON: "to turn up the last cards or not",
        PLAY: f"to play to {view.played[-1]}" if len(view.played) % 2 else "to lead",
    }.get(view.phase, f"to declare the {view.phase}")
    return f"{SEATS[view.seat]} {task}, holding {_by_suit(view.hand)}"


def _objective(standing: Standing | None) -> str:
    if standing is None:
        return "The deal is played for points."
    elder, younger, left = standing
    totals = f"with Elder on {elder} and Younger on {younger}"
    if left == 1:
        return f"It is the last deal of a partie, {totals}."
    return f"The partie has {left} deals to go, counting this one, {totals}."


def _contest(view: View, place: int, call: Call) -> str:
    """One class: what was called and answered, and what the opponent has shown."""
    clauses = [f"Elder called {call_name(CLASSES[place], call.size, call.height)}"]
    if call.answer:
        clauses.append(f"Younger said {call.answer}")
    shown = view.shown[1 - view.seat]
    if shown and shown[place]:
        cards = " and ".join(" ".join(combination) for combination in shown[place])
        clauses.append(f"{SEATS[1 - view.seat]} showed {cards}")
    return "; ".join(clauses) + "."


def describe(view: View) -> str:
    """The position of the seat to act, with all that it has heard."""
    sentences = [f"{whose_turn(view)}.", _objective(view.standing)]
    announced = itertools.compress(SEATS, view.blanche)
    sentences += [f"{seat} announced carte blanche." for seat in announced]
    if any(view.took):
        took = (f"{seat} took {count}" for seat, count in zip(SEATS, view.took, strict=False))
        sentences.append(" and ".join(took) + ".")
    elif view.took:
        sentences.append("The exchange is not known.")
    if view.turned_up:
        sentences.append(f"Turned up: {' '.join(view.turned_up)}.")
    sentences += [_contest(view, place, call) for place, call in enumerate(view.calls)]
    if tricks := tricks_of(view.played):
        won = sum(trick.winner == ELDER for trick in tricks)
        sentences.append(f"Tricks: Elder {won}, Younger {len(tricks) - won}.")
    return " ".join(sentences)


def describe_discard(
    seat: int, hand: Cards, elder_took: int, opponent_blanche: bool, standing: Standing | None
) -> str:
    """As `describe`, for advice on a discard that is asked for without a view."""
    sentences = [f"{SEATS[seat]} to discard, holding {_by_suit(hand)}.", _objective(standing)]
    if opponent_blanche:
        sentences.append(f"{SEATS[1 - seat]} announced carte blanche.")
    if seat != ELDER:
        sentences.append(f"Elder took {elder_took}.")
    return " ".join(sentences)
