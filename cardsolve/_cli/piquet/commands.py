"""`cardsolve piquet`: advice, counts and open-hand values."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, print_paragraph, print_table, progress_bars
from cardsolve._cli.piquet.output import print_advice, print_discards, print_items, settlement
from cardsolve._cli.startup import without_blas
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import piquet

BlueprintFile = Annotated[
    Path | None,
    Option("--blueprint", help="One from piquet solve --out.", show_default="the shipped one"),
]
Effort = Annotated[float, Option(help="Scales the number of deals or hands tried.")]
MustDiscard = Annotated[
    bool, Option("--younger-must-discard", help="Younger may not pass (Law 22).")
]
RecordFile = Annotated[Path, Argument(help="A record, typed or saved by piquet play.")]

_PLAYERS = "A", "B"  # A is Elder in the odd deals.


def loaded(path: Path | None) -> "piquet.Blueprint":
    """The blueprint in a file, or else the shipped one."""
    from cardsolve.piquet._model.blueprint import blueprint, read_blueprint

    return blueprint() if path is None else read_blueprint(path)


def discard(
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ...".')],
    seat: Annotated[str, Option(help="elder or younger.")] = "elder",
    elder_took: Annotated[
        int | None, Option(help="For Younger, the cards that Elder took.", show_default="5")
    ] = None,
    compare: Annotated[str | None, Option(metavar="CARDS", help="Price your own discard.")] = None,
    keep: Annotated[str, Option(metavar="CARDS", help="Never throw these.")] = "",
    opponent_blanche: Annotated[
        bool, Option("--opponent-blanche", help="He has announced carte blanche.")
    ] = False,
    score: Annotated[str | None, Option(help="In a partie, the totals, Elder's first.")] = None,
    deals_left: Annotated[int | None, Option(help="With --score, counting this one.")] = None,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Weigh every discard from a hand, and list the best few."""
    from cardsolve._core.notation import parse_score

    standing = None
    if score is not None and deals_left is not None:
        standing = (*parse_score(score, "Elder's total"), deals_left)
    elif score is not None or deals_left is not None:
        raise InputError("a partie needs both --score and --deals-left")
    with progress_bars(), without_blas():
        advice = cardsolve.piquet.advise_discard(
            hand,
            seat,
            elder_took=elder_took,
            compare=compare,
            keep=keep,
            opponent_blanche=opponent_blanche,
            standing=standing,
            rules=cardsolve.piquet.Rules(must_discard),
            blueprint=loaded(blueprint),
            effort=effort,
            seed=seed,
            threads=threads,
        )
    if not as_json:
        print_discards(advice)
        return
    *listed, compared = (
        each and each._asdict() | {"close": each.close}
        for each in (*advice.options, advice.compared)
    )
    print_json(vars(advice) | {"best": advice.best, "options": listed, "compared": compared})


def advise(
    file: RecordFile,
    blueprint: BlueprintFile = None,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Advise the next step in a record of a deal in progress."""
    view = cardsolve.piquet.read_view(file)
    with progress_bars(), without_blas():
        advice = cardsolve.piquet.advise(
            view, blueprint=loaded(blueprint), effort=effort, seed=seed, threads=threads
        )
    if as_json:
        listed = [option._asdict() for option in advice.options]
        print_json({"best": advice.best} | vars(advice) | {"options": listed})
        return
    print_paragraph(advice.description)
    print()
    print_advice(advice)


def open_hand(
    leader: Annotated[str, Option(help="The cards of the player on lead.")],
    other: Annotated[str, Option(help="His opponent's.")],
    leader_tricks: Annotated[int, Option(help="The tricks that the leader has won.")] = 0,
    counted: Annotated[
        int | None, Option(help="For a pique: Elder's count, if Younger has counted nothing.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Solve a position exactly, with both hands face up."""
    with progress_bars(), without_blas():
        solved = cardsolve.piquet.open_hand(leader, other, leader_tricks, counted=counted)
    unit = "the leader's points from here less the other's"
    if as_json:
        print_json(vars(solved) | {"unit": unit})
        return
    print(f"Value: {solved.value} ({unit}; exact)\n")
    leads = sorted(solved.values.items(), key=lambda lead: -lead[1])
    print_table(["Lead", "Value"], ([card, str(value)] for card, value in leads))
    print()
    print_paragraph(f"A best line: {', '.join('-'.join(trick) for trick in solved.line)}")


def score(file: RecordFile, as_json: options.Json = False) -> None:
    """Count a deal line by line, or count and settle a partie."""
    from cardsolve.piquet._records.record import read_record

    deals, partie = read_record(file)
    results: list[dict[str, Any]] = []
    for before, replay, given in deals:
        if replay:
            replay.check_shown()
        count = replay.deal.count if replay else None
        elder, younger = (count.elder, count.younger) if count else given or (0, 0)
        items = [item._asdict() for item in count.items] if count else []
        results.append({"elder": elder, "younger": younger, "over": bool(given), "items": items})
        if not as_json:
            if before:
                print(f"Deal {before.deals + 1}: {_PLAYERS[before.elder]} is Elder.")
            if count:
                print_items(count.items)
            print(f"Elder {elder}, Younger {younger}{'' if given else ' so far'}.")
            print(end="\n" * bool(partie))
    if as_json:
        standing = partie and dataclasses.asdict(partie) | {"over": partie.over}
        payment = partie.payment if partie and partie.over else None
        print_json({"deals": results, "partie": standing, "payment": payment, "unit": "points"})
    elif partie:
        print(settlement(partie, _PLAYERS))
