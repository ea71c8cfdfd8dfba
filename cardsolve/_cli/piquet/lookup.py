"""`cardsolve piquet crib`, `lookup` and `exceptions`: what a player can take to the table."""

from typing import Annotated

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import BlueprintFile, loaded
from cardsolve._cli.startup import without_blas


def crib(as_json: options.Json = False) -> None:
    """Print a short list of what each seat should keep in the exchange."""
    from cardsolve.piquet._crib.crib import DIRECTIONS

    shipped = cardsolve.piquet.crib()
    if as_json:
        lists = {seat.lower(): lines for seat, lines in shipped._lists().items()}
        print_json({"directions": DIRECTIONS, **lists})
    else:
        print(shipped)


def lookup(
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ...".')],
    seat: Annotated[str, Option(help="elder or younger.")] = "elder",
    elder_took: Annotated[
        int | None, Option(help="For Younger, the cards that Elder took.", show_default="5")
    ] = None,
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Show a hand's class in the table, its plans and their discards, and the crib's working."""
    with progress_bars(), without_blas():
        found = cardsolve.piquet.look_up(
            hand, seat, elder_took=elder_took, blueprint=loaded(blueprint)
        )
    if as_json:
        print_json(vars(found) | {"plans": [plan._asdict() for plan in found.plans]})
    else:
        print(found)


def exceptions(blueprint: BlueprintFile = None, as_json: options.Json = False) -> None:
    """List the cases in which the blueprint does not declare everything."""
    from cardsolve.piquet._tables.exceptions import in_words

    rows = loaded(blueprint).table("exceptions").to_pylist()
    if as_json:
        print_json({"exceptions": rows})
    else:
        print(in_words(rows))
