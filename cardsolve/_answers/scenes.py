"""What one seat sees of a table, as the JSON from which the study's pages draw it."""

from typing import Any

from cardsolve import piquet, truc
from cardsolve._answers import piquet as piquet_answers, truc as truc_answers
from cardsolve.piquet._play.table import PiquetTable
from cardsolve.piquet._records.commentary import commentary_for
from cardsolve.piquet._records.position import heard, own_totals
from cardsolve.piquet._rules.forms import EXCHANGE, PLAY
from cardsolve.piquet._rules.tricks import finished_tricks, on_the_table
from cardsolve.truc._play.table import TrucTable
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, SWITCH_HELP

HOUSE_RULES = SWITCH_HELP  # Le Truc's optional rules, each with the label of its checkbox.


def of_round(view: truc.View) -> dict[str, Any]:
    """A round of Le Truc. Each pair has the seat's own part first."""
    board, own, other = view.board, view.seat, 1 - view.seat

    def who(seat: int | None) -> str | None:
        return {own: "you", other: "opponent", None: None}[seat]

    earlier = (view._replace(history=view.history[:done]) for done in range(len(view.history)))
    seats = [each.board.seat for each in earlier]
    return {
        **board._asdict(),
        "seat": SEATS[own],
        "hand": view.hand,
        "other_holds": HAND_SIZE - len(board.played[other]),
        "played": (board.played[own], board.played[other]),
        "tricks": [who(seat) for seat in board.tricks],
        "line": [(who(seat), action) for seat, action in zip(seats, view.history, strict=True)],
        "to_act": who(board.seat),
        "winner": who(board.winner),
        "actions": view.actions,
        "position": truc_answers.of_view(view),
    }


def of_truc_table(table: TrucTable) -> dict[str, Any]:
    """The round in hand, with the score and how the last round ended."""
    rounds, seats, _ = table.now
    last = of_round(rounds[-2].view(seats[-2])) if len(rounds) > 1 else None
    about = {"number": len(rounds), "points": table.points(table.now), "last_round": last}
    return of_round(rounds[-1].view(seats[-1])) | about


def of_deal(deal: piquet.Deal, seat: int) -> dict[str, Any]:
    """A deal of Piquet for two. Each pair has the seat's own part first."""
    form, view = deal._form, deal.view(seat)
    tricks, led = finished_tricks(form, deal.played), on_the_table(form, deal.played)
    won = sum(trick.winner == seat for trick in tricks)
    sizes = view._discard_sizes if view.phase == EXCHANGE and view.to_act else None
    reminders = commentary_for(form, seat).reminder(deal) if view.phase == PLAY else ()
    return {
        "seat": form.seat_names[seat],
        "phase": view.phase,
        "hand": view.hand,
        "drawn": view.drawn,
        "other_holds": len(deal.hand(1 - seat)),
        "actions": () if sizes else view.actions,
        "discards": (sizes[0], sizes[-1]) if sizes else None,
        "led": led[0] if led else None,
        "last_trick": tricks[-1].cards if tricks else (),
        "won_last": tricks[-1].winner == seat if tricks else None,
        "tricks": (won, len(tricks) - won),
        "played": view.played,
        "heard": heard(view),
        "reminders": list(reminders),
        "position": piquet_answers.of_view(view),
    }


def of_piquet_table(table: PiquetTable) -> dict[str, Any]:
    """The deal in hand, with the totals."""
    deals, seats, partie = table.now
    assert isinstance(deals[-1], piquet.Deal) and isinstance(partie, piquet.Partie | None)
    totals = own_totals(partie, table.user) if partie else "One deal, played for points."
    about = {"number": len(deals), "totals": totals, "player": table.letter}
    return of_deal(deals[-1], seats[-1]) | about
