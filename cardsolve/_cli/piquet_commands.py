"""Piquet's commands for advice, counts, tables and the blueprint."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

import cardsolve
from cardsolve._answers import piquet as answers
from cardsolve._cli import options
from cardsolve._cli.output import (
    print_json,
    print_written,
    progress_bars,
    save_result,
    show,
    working,
)
from cardsolve._cli.piquet_options import (
    TOTALS_TWICE,
    BlancheShown,
    BlueprintFile,
    DealsLeft,
    MustDiscard,
    NoSmallCards,
    RecordFile,
    RuleFlags,
    Target,
    Totals,
    library_for,
    load_blueprint,
    load_record,
)
from cardsolve._core.display import printable
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.forms import TWO_HAND, Form, checked_totals

if TYPE_CHECKING:
    from cardsolve.piquet import several
    from cardsolve.piquet._records.record import Game, Record, Recorded

Seat = Annotated[str, Option(help="elder or younger.")]
ElderTook = Annotated[
    int | None, Option(help="For Younger, the cards that Elder took.", show_default="5")
]


# Advice


def discard(
    *,
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ..." or AKQ87.K97.J8.Q7.')],
    seat: Seat = "elder",
    elder_took: ElderTook = None,
    compare: Annotated[
        list[str] | None,
        Option(metavar="CARDS", help="Price your own discard; repeat for more."),
    ] = None,
    keep: Annotated[list[str] | None, Option(metavar="CARDS", help="Never throw these.")] = None,
    opponent_blanche: Annotated[
        bool, Option("--opponent-blanche", help="He has announced carte blanche.")
    ] = False,
    opponent_shows: Annotated[
        str | None, Option(metavar="CARDS", help="The carte blanche that he has shown.")
    ] = None,
    score: Annotated[
        str | None, Option(help="In a partie or au cent, the totals, Elder's first.")
    ] = None,
    me: options.Me = None,
    opponent: options.Opponent = None,
    deals_left: DealsLeft = None,
    target: Target = None,
    no_small_cards: NoSmallCards = False,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
    search: options.Search,
    as_json: options.Json = False,
) -> None:
    """Weigh every discard from a hand, and list the best few."""
    from cardsolve.piquet._rules.pack import read_cards

    partie = _partie_arguments(score, me, opponent, deals_left, target)
    with working():
        advice = cardsolve.piquet.advise_discard(
            hand,
            seat,
            elder_took=elder_took,
            compare=[[cards] for cards in compare] if compare else None,
            keep=[card for cards in keep or () for card in read_cards(cards, "cards to keep")],
            opponent_blanche=opponent_blanche,
            opponent_shows=opponent_shows,
            rules=RuleFlags(target, no_small_cards, younger_must_discard=must_discard).rules(),
            blueprint=load_blueprint(blueprint),
            **search._asdict(),
            **partie,
        )
    show(advice, as_json, answers.of_discard)


def _partie_arguments(
    score: str | None,
    me: int | None,
    opponent: int | None,
    deals_left: int | None,
    target: int | None,
) -> dict[str, Any]:
    """The arguments that tell `advise_discard` the totals, however the flags gave them."""
    from cardsolve._formats.notation import parse_score

    if me is not None or opponent is not None:
        if score is not None:
            raise InputError(TOTALS_TWICE)
    elif score is not None and (deals_left is not None or target is not None):
        return {"standing": (*parse_score(score, "Elder's total"), deals_left)}
    elif target is None and (score is not None or deals_left is not None):
        raise InputError("a partie needs both --score and --deals-left; au cent, give --target")
    return {"me": me, "opponent": opponent, "deals_left": deals_left}


def advise(
    *,
    form: Form,
    file: RecordFile,
    totals: Totals,
    target: Target = None,
    blanche_shown: BlancheShown = False,
    blueprint: BlueprintFile = None,
    search: options.Search,
    method: Annotated[
        str, Option(help="For cards: search, or averaging, which is weaker and faster.")
    ] = "search",
    as_json: options.Json = False,
) -> None:
    """Advise the next step in a record of a deal in progress."""
    view: Any = load_record(form, file, blanche_shown).last_view()
    standing, arguments = totals.by_side(form, view.seat), search._asdict()
    if form is TWO_HAND:  # Its advice takes the totals beside the view.
        arguments.update(deals_left=totals.deals_left, target=target, method=method)
        if standing:
            arguments.update(me=standing[view.seat], opponent=standing[1 - view.seat])
    elif standing:
        view = _at_standing(view, checked_totals(form, standing))
    with working():
        advice = library_for(form, blueprint).advise(view, **arguments)
    show(advice, as_json, answers.of_advice)


def _at_standing(view: "several.View", standing: tuple[int, ...]) -> "several.View":
    """The view in a game with these totals, which must not have ended earlier in the deal."""
    from cardsolve.piquet._records.commentary import counted_aloud

    if view.standing is not None:
        raise InputError("the record has its own score, so give no --score, --me or --opponent")
    view = replace(view, standing=standing)
    count = cast("several.Count", counted_aloud(view))
    if count.winner is not None:
        name = view._form.side_names[count.winner]
        raise InputError(f"at that score {name} has already counted out, so the game is over")
    return view


def open_hand(
    leader: Annotated[str, Option(help="The cards of the player on lead.")],
    other: Annotated[str, Option(help="His opponent's.")],
    leader_tricks: Annotated[
        int | None, Option(help="The tricks that the leader has won. Needed below 11 cards.")
    ] = None,
    counted: Annotated[
        int | None, Option(help="For a pique: Elder's count, if Younger has counted nothing.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Solve a position exactly, with both hands face up."""
    with working():
        solved = cardsolve.piquet.open_hand(leader, other, leader_tricks, counted=counted)
    show(solved, as_json, answers.of_open_hand)


# Counts


def score(
    form: Form, file: RecordFile, blanche_shown: BlancheShown = False, as_json: options.Json = False
) -> None:
    """Count a deal line by line, or total a game; for two, also a chouette or a game à écrire."""
    record = answers.read_for_score(file, form, blanche_shown)
    if isinstance(record, cardsolve.piquet.Sheet):
        show(record, as_json, answers.of_score)
    elif as_json:
        print_json(
            answers.of_score(record) if form is TWO_HAND else answers.of_several_score(record)
        )
    else:
        for deal in record.deals:
            print(*_deal_lines(record, deal), sep="\n")
        if record.game:
            print(_game_line(record, record.game))


def _deal_lines(record: "Record", deal: "Recorded") -> Iterator[str]:
    from cardsolve.piquet._records.position import game_won
    from cardsolve.piquet._rules.counts import spoken, totals_text

    form, names, game = record.form, record.players, deal.before
    won: list[str] = []  # A sentence on any game au cent that the deal ends.
    if isinstance(game, cardsolve.piquet.Partie) and deal.points:
        won = game_won(game, game._counted(deal.points), names)
        if record.is_named and not deal.replay:  # A row of a score sheet stays one line.
            first, second = deal.points[game.elder], deal.points[1 - game.elder]
            row = f"Deal {game.deals + 1}: {names[0]} {first}, {names[1]} {second}."
            yield " ".join([row, *won])
            return
    if game:
        yield f"Deal {game.deals + 1}: {names[game.elder]} is Elder."
    yield from (spoken(form, item) for item in deal.items)
    so_far = "" if deal.points else " so far"
    yield " ".join([f"{totals_text(form, deal.totals)}{so_far}.", *won])
    yield from deal.remarks
    if game:
        yield ""


def _game_line(record: "Record", game: "Game") -> str:
    from cardsolve.piquet._records.position import settlement

    if isinstance(game, cardsolve.piquet.Partie):
        return settlement(game, record.players)
    sides = len(game.totals)
    names = [" and ".join(record.players[side::sides]) for side in range(sides)]
    totals = ", ".join(f"{name} {total}" for name, total in zip(names, game.totals, strict=True))
    if game.winner is not None:
        return f"Totals: {totals}. {names[game.winner]} counted out, and won the game."
    when = "" if record.deals[-1].points else " before this deal"
    return f"Totals{when}: {totals}."


# What a player can take to the table


def crib(as_json: options.Json = False) -> None:
    """Print a short list of what each seat should keep in the exchange."""
    show(cardsolve.piquet.crib(), as_json, answers.of_crib)


def lookup(
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ...".')],
    seat: Seat = "elder",
    elder_took: ElderTook = None,
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Show a hand's class in the table, its plans and their discards, and the crib's working."""
    with working():
        solved = load_blueprint(blueprint)
        found = cardsolve.piquet.look_up(hand, seat, elder_took=elder_took, blueprint=solved)
    show(found, as_json)


def exceptions(blueprint: BlueprintFile = None, as_json: options.Json = False) -> None:
    """List the cases in which the blueprint does not declare everything."""
    from cardsolve.piquet._blueprint.tables import exceptions_text

    rows = load_blueprint(blueprint).table("exceptions").to_pylist()
    if as_json:
        print_json({"exceptions": rows})
    else:
        print(exceptions_text(rows))


# The blueprint


def solve(
    out: Annotated[Path | None, Option(help="Save the blueprint to this file.")] = None,
    effort: Annotated[float, Option(help="Scales every sample; the shipped one is at 1.")] = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Solve the exchange and the declarations with CFR. Resumes if stopped."""
    with progress_bars(), options.executor_for(scheduler) as executor:
        solved = cardsolve.piquet.solve(
            effort=effort, seed=seed, threads=threads, executor=executor
        )
    save_result(solved.save, out)
    show(solved, as_json, answers.of_blueprint)


def table(
    out: options.TableFile,
    part: Annotated[str, Option(help="exchange, declarations or exceptions.")] = "exchange",
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Export the blueprint, with one row for each bucket of hands and action."""
    from cardsolve.piquet._blueprint.tables import GAME_OF_PART

    solved = load_blueprint(blueprint)
    rows = solved.export(out, part)
    exploitability = solved.bounds[GAME_OF_PART[part]].exploitability
    if as_json:
        about = {"exploitability": exploitability, "unit": answers.BLUEPRINT_UNIT}
        print_json({"path": str(out), "rows": rows} | about)
        return
    print(f"Wrote {rows:,} rows to {printable(out)}.")
    print(f"Exploitability inside the abstraction: {exploitability:.4f} {answers.BLUEPRINT_UNIT}.")
    if part == "exchange":
        print("That is the blueprint's. A player who follows its plans within the crib loses more.")


def report(
    out: Annotated[Path, Option(help="The HTML file to write.")],
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Write a page of charts: scores, plans, the crib, sinking and the Rubicon."""
    cardsolve.piquet.report(out, load_blueprint(blueprint))
    print_written(out, as_json)
