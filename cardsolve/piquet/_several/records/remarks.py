"""What a record says of the play and the count. The cards decide both, and this is checked."""

from cardsolve._core.errors import InputError
from cardsolve.piquet._records.lines.counted import COUNT_ITEM
from cardsolve.piquet._records.lines.tricks import Remark
from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._several.rules.count import Count
from cardsolve.piquet._several.rules.form import Form
from cardsolve.piquet._several.rules.tricks import next_to_play, on_the_table, tricks_of


def check_remark(form: Form, remark: Remark, seat: int | None, played: Cards) -> None:
    """Refuse a trick's number, or a word on what `seat` does, that the cards do not bear out."""
    unfinished, current = on_the_table(form, played), len(played) // form.seats + 1
    number, who = remark["trick"] or remark["number"], remark["player"] or remark["winner"]
    if not number and (seat is None or who != "elder"):
        raise InputError(f"{remark[0]!r} does not say which seat is meant; name one")
    if remark["player"]:
        if seat != (turn := next_to_play(form, played)):
            task = "play to" if unfinished else "lead to"
            raise InputError(f"it is {form.seat_names[turn]}'s turn to {task} trick {current}")
    elif unfinished:
        raise InputError(
            f"trick {current} has only {' '.join(unfinished)}, and needs {form.seats} cards"
        )
    elif number:
        if int(number) != current:
            raise InputError(f"trick {current} comes next, not trick {number}")
    elif not played:
        raise InputError("no trick has been played, so none is won")
    elif seat != (last := tricks_of(form, played)[-1]).winner:
        raise InputError(f"{form.seat_names[last.winner]} wins the trick {' '.join(last.cards)}")


def check_counted(form: Form, seat: int, text: str, count: Count) -> None:
    """Refuse a line of a count that the deal does not give."""
    side, said = form.sides[seat], COUNT_ITEM.fullmatch(text)
    if said is None:
        raise InputError("a line of a count is like 'Elder leads AS +1 makes 5'")
    points, total = int(said["points"]), int(said["total"])
    if not any(
        (item.seat, item.points, item.total) == (side, points, total) for item in count.items
    ):
        raise InputError(
            f"by the cards, {form.side_names[side]} never counts {points} to make {total}"
        )
