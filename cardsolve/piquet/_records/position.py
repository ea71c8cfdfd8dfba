"""How things stand, in words: a position from one seat's view, and the totals of a partie."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from cardsolve.piquet._rules.declarations import CLASSES, Call, call_name
from cardsolve.piquet._rules.forms import (
    BLANCHE,
    ELDER,
    EXCHANGE,
    PLAY,
    SEATS,
    TALON,
    TWO_HAND,
    Form,
)
from cardsolve.piquet._rules.pack import Cards
from cardsolve.piquet._rules.partie import Partie, is_double
from cardsolve.piquet._rules.standing import RUBICON, Standing
from cardsolve.piquet._rules.tricks import finished_tricks, on_the_table, tricks_of
from cardsolve.piquet._rules.two_hand import Rules, View
from cardsolve.piquet._rules.views import BaseView

YOU, THE_BOT = "you", "the bot"

_TASKS = {
    BLANCHE: "to announce carte blanche or not",
    EXCHANGE: "to discard",
    TALON: "to turn up the last cards or not",
    PLAY: "to lead",
    **{kind: f"to declare the {kind}" for kind in CLASSES},
}


def by_suit(hand: Cards) -> str:
    """Cards in order, with a gap between the suits."""
    suits = itertools.groupby(hand, key=lambda card: card[1])
    return "  ".join(" ".join(cards) for _, cards in suits)


def tricks_by_side(form: Form, played: Cards) -> list[int]:
    """How many tricks each side has won."""
    winners = [form.sides[trick.winner] for trick in finished_tricks(form, played)]
    return [winners.count(side) for side in range(len(form.side_names))]


def task_of(view: BaseView) -> str:
    """What the seat to act has to do, and what it holds."""
    form, task = view._form, _TASKS[view.phase]
    if view.phase == PLAY and on_the_table(form, view.played):
        trick = tricks_of(form, view.played)[-1]
        plays = zip(trick.seats, trick.cards, strict=True)
        whose = ", ".join(f"{form.seat_names[seat]}'s {card}" for seat, card in plays)
        task = f"to play to {trick.cards[0] if form.seats == 2 else whose}"
    return f"{task}, holding {by_suit(view.hand)}"


def _objective(standing: Standing | None, rules: Rules) -> str:
    if standing is None:
        return "The deal is played for points."
    elder, younger, left = standing
    totals = f"with Elder on {elder} and Younger on {younger}"
    if rules.target:
        small = "" if rules.small_cards_count else " Small cards count nothing."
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
    """All that a seat has heard in a two-hand deal, as sentences."""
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
    if any(won := tricks_by_side(TWO_HAND, view.played)):
        sentences.append("Tricks: Elder {}, Younger {}.".format(*won))
    return sentences


def describe(view: View) -> str:
    """The position of the seat to act in a two-hand deal, with all that it has heard."""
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
        f"{SEATS[seat]} to discard, holding {by_suit(hand)}.",
        _objective(standing, rules or Rules()),
    ]
    if opponent_blanche:
        sentences.append(_announced(SEATS[1 - seat], shown))
    if seat != ELDER:
        sentences.append(f"Elder took {elder_took}.")
    return " ".join(sentences)


def _named(names: Sequence[str], figures: Sequence[int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in zip(names, figures, strict=True))


def game_won(before: Partie, after: Partie, names: Sequence[str]) -> list[str]:
    """A sentence on the game au cent that a deal has ended, if it has."""
    if not after.rules.target or after.finished == before.finished:
        return []
    totals = after.finished[-1]
    game = "A double game" if is_double(totals, after.rules.target) else "The game"
    winner = names[totals.index(max(totals))]
    return [f"{game} goes to {winner}, by {max(totals)} to {min(totals)}."]


def settlement(partie: Partie, names: Sequence[str]) -> str:
    """The totals of a partie, and what is paid if it is over."""
    totals = _named(names, partie.totals)
    if partie.rules.target:
        games = f"Games: {_named(names, partie.games)}."
        if partie.winner is not None:
            return f"{games} Winner of the partie: {names[partie.winner]}."
        return f"Totals: {totals}, in a game to {partie.rules.target}. {games}"
    if not partie.over:
        return f"Totals: {totals}. Deals left: {partie.deals_left}."
    if partie.winner is None:
        return f"Totals: {totals}. The partie is drawn."
    how = " with a Rubicon" if min(partie.totals) < RUBICON else ""
    return f"Totals: {totals}. Winner: {names[partie.winner]}, by {abs(partie.payment)}{how}."


def own_totals(partie: Partie, user: int) -> str:
    """The `settlement` for the player of this number against the bot, with his own total first."""
    if user == 1:
        finished = tuple(totals[::-1] for totals in partie.finished)
        partie = replace(partie, totals=partie.totals[::-1], finished=finished)
    return settlement(partie, (YOU, THE_BOT))
