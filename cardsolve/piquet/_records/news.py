"""A position in words, from one seat's view, so that it leaks nothing."""

import itertools

from cardsolve.piquet._rules.cards import ELDER, SEATS, Cards
from cardsolve.piquet._rules.count import tricks_of
from cardsolve.piquet._rules.declarations import CLASSES, Call, call_name
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY, TALON, Rules, Standing
from cardsolve.piquet._rules.view import View


def _by_suit(hand: Cards) -> str:
    suits = itertools.groupby(hand, key=lambda card: card[1])
    return "  ".join(" ".join(cards) for _, cards in suits)


def task_of(view: View) -> str:
    """What the seat to act has to do, and what it holds."""
    task = {
        BLANCHE: "to announce carte blanche or not",
        EXCHANGE: "to discard",
        TALON: "to turn up the last cards or not",
        PLAY: f"to play to {view.played[-1]}" if len(view.played) % 2 else "to lead",
    }.get(view.phase, f"to declare the {view.phase}")
    return f"{task}, holding {_by_suit(view.hand)}"


def _objective(standing: Standing | None, rules: Rules) -> str:
    if standing is None:
        return "The deal is played for points."
    elder, younger, left = standing
    totals = f"with Elder on {elder} and Younger on {younger}"
    if rules.target:
        small = " Small cards count nothing." * (not rules.small_cards_count)
        return f"The game is to {rules.target}, {totals} before this deal.{small}"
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


def _announced(seat: str, shown: Cards) -> str:
    showing = f", showing {' '.join(shown)}" if shown else ""
    return f"{seat} announced carte blanche{showing}."


def heard(view: View) -> list[str]:
    """All that a seat has heard in the deal, as sentences."""
    announced = itertools.compress(SEATS, view.blanche)
    sentences = [_announced(seat, view.blanche_cards) for seat in announced]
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
    return sentences


def describe(view: View) -> str:
    """The position of the seat to act, with all that it has heard."""
    turn = f"{SEATS[view.seat]} {task_of(view)}."
    return " ".join([turn, _objective(view.standing, view.rules), *heard(view)])


def describe_discard(
    seat: int,
    hand: Cards,
    elder_took: int,
    opponent_blanche: bool,
    standing: Standing | None,
    rules: Rules | None = None,
    shown: Cards = (),
) -> str:
    """As `describe`, for advice on a discard that is asked for without a view."""
    sentences = [
        f"{SEATS[seat]} to discard, holding {_by_suit(hand)}.",
        _objective(standing, rules or Rules()),
    ]
    if opponent_blanche:
        sentences.append(_announced(SEATS[1 - seat], shown))
    if seat != ELDER:
        sentences.append(f"Elder took {elder_took}.")
    return " ".join(sentences)
