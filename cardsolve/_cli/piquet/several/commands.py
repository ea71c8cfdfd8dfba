"""`score`, `advise` and `review`: the commands that read a record."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import Effort
from cardsolve._cli.piquet.several.options import (
    BlancheShown,
    Opponents,
    RecordFile,
    Score,
    form_of,
    standing_from,
)
from cardsolve._cli.startup import without_blas
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from cardsolve.piquet import several
    from cardsolve.piquet._several.records.record import Record, Recorded


def _points(deal: "Recorded") -> tuple[int, ...]:
    return deal.replay.count.totals if deal.replay else deal.points or ()


def _deal_lines(record: "Record", deal: "Recorded") -> "Iterator[str]":
    from cardsolve.piquet._several.rules.count import spoken, totals_text

    if deal.before:
        yield f"Deal {deal.before.deals + 1}: {record.players[deal.before.elder]} is Elder."
    if deal.replay:
        yield from (spoken(record.form, item) for item in deal.replay.count.items)
    yield f"{totals_text(record.form, _points(deal))}{'' if deal.points else ' so far'}."
    if deal.replay and deal.replay.is_waiting:
        yield "The combinations are counted once all that scores has been shown."
    if deal.replay and deal.replay.counts_ahead:
        yield "That includes what is still to be declared in the first trick."


def _totals_line(record: "Record", game: "several.Game") -> str:
    sides = len(game.totals)
    names = [" and ".join(record.players[side::sides]) for side in range(sides)]
    totals = ", ".join(f"{name} {total}" for name, total in zip(names, game.totals, strict=True))
    if game.winner is not None:
        return f"Totals: {totals}. {names[game.winner]} counted out, and won the game."
    return f"Totals{'' if record.deals[-1].points else ' before this deal'}: {totals}."


def _as_json(record: "Record") -> dict[str, Any]:
    deals = [
        {
            "totals": _points(deal),
            "over": bool(deal.points),
            "items": [item._asdict() for item in deal.replay.count.items] if deal.replay else [],
        }
        for deal in record.deals
    ]
    parts = "totals", "deals", "over", "winner"
    return {
        "form": record.form.name,
        "sides": record.form.side_names,
        "deals": deals,
        "game": record.game and {part: getattr(record.game, part) for part in parts},
        "players": record.players,
        "unit": "points",
    }


def score(
    context: Context,
    file: RecordFile,
    blanche_shown: BlancheShown = False,
    as_json: options.Json = False,
) -> None:
    """Count a deal line by line, or the deals of a game with its totals."""
    from cardsolve.piquet._several.records.record import read_record

    record = read_record(file, form_of(context).name, blanche_shown)
    if as_json:
        print_json(_as_json(record))
        return
    blocks = ["\n".join(_deal_lines(record, deal)) for deal in record.deals]
    if record.game:
        blocks.append(_totals_line(record, record.game))
    print("\n\n".join(blocks))


def _at_standing(view: "several.View", standing: tuple[int, ...]) -> "several.View":
    from cardsolve.piquet._several.records.commentary import counted_aloud
    from cardsolve.piquet._several.rules.form import FORMS

    if view.standing is not None:
        raise InputError("the record has its own score, so give no --score, --me or --opponent")
    view = replace(view, standing=standing)
    if (winner := counted_aloud(view).winner) is not None:
        name = FORMS[view.form].side_names[winner]
        raise InputError(f"at that score {name} has already counted out, so the game is over")
    return view


def advise(
    context: Context,
    file: RecordFile,
    score: Score = None,
    me: options.Me = None,
    opponents: Opponents = None,
    blanche_shown: BlancheShown = False,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Advise the next step in a record of a deal in progress."""
    from cardsolve.piquet._several.records.record import last_view, read_record
    from cardsolve.piquet._several.rules.view import checked_turn

    form = form_of(context)
    view = checked_turn(last_view(read_record(file, form.name, blanche_shown)))
    if standing := standing_from(form, view.seat, score, me, opponents):
        view = _at_standing(view, standing)
    with progress_bars(), without_blas():
        advice = cardsolve.piquet.several.advise(view, effort=effort, seed=seed, threads=threads)
    if as_json:
        listed = [option._asdict() for option in advice.options]
        parts = {"options": listed, "values": advice.values, "errors": advice.errors}
        print_json({"best": advice.best} | vars(advice) | parts)
    else:
        print(advice)


def review(
    context: Context,
    file: RecordFile,
    player: Annotated[
        str | None,
        Option(
            help="A seat; A, B and so on, of whom A is Elder first; or a name in the record.",
            show_default="all",
        ),
    ] = None,
    blanche_shown: BlancheShown = False,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    from cardsolve.piquet._several.records.record import read_record

    record = read_record(file, form_of(context).name, blanche_shown)
    with progress_bars(), without_blas():
        from cardsolve.piquet._several.play.review import review_of

        found = review_of(record, player, effort, seed, threads)
    if as_json:
        totals = {"loss": found.loss, "unit": found.unit, "phases": found.phases}
        print_json(totals | {"decisions": [verdict._asdict() for verdict in found]})
    else:
        print(found)
