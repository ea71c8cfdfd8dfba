"""What the commands of Normand and Voleur share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve.piquet._several.rules.form import Form

RecordFile = Annotated[Path, Argument(help="A record, typed or saved by play.")]
BlancheShown = Annotated[
    bool, Option("--blanche-shown", help="A carte blanche is shown when it is announced.")
]
Score = Annotated[
    str | None, Option(help="The totals before the deal, Elder's first: 40-95-12, or 40-95.")
]
Opponents = Annotated[
    list[int] | None,
    Option("--opponent", help="With --me, the other side's points. Normand takes two, left first."),
]


def form_of(context: Context) -> "Form":
    """The form whose group a command was found in."""
    from cardsolve.piquet._several.rules.form import form_named

    assert context.parent is not None
    return form_named(context.parent.command.name)


def standing_from(
    form: "Form", seat: int, score: str | None, me: int | None, opponents: list[int] | None
) -> tuple[int, ...] | None:
    """Each side's total, Elder's first, if the flags give them. `seat` is the user's."""
    from cardsolve._core.notation import plain
    from cardsolve.piquet._several.records.lines.subjects import read_totals
    from cardsolve.piquet._several.rules.form import checked_totals

    if me is None and not opponents:
        typed = None if score is None else plain(score, "score", "40-95")
        return None if typed is None else checked_totals(form, read_totals(form, typed, seat))
    if score is not None:
        raise InputError("give the totals as either --score, or --me and --opponent")
    totals, sides = [me, *(opponents or ())], len(form.side_names)
    if me is None or len(totals) != sides:
        how = "once" if form.has_partners else "twice: for the player on your left, then the other"
        raise InputError(f"{form.title} takes --me, and --opponent {how}")
    return checked_totals(form, [totals[(side - seat) % sides] for side in range(sides)])
