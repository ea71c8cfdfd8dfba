"""`cardsolve piquet crib`, `lookup` and `exceptions`: what a player can take to the table."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import BlueprintFile, loaded
from cardsolve._cli.startup import without_blas
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import piquet

ElderTook = Annotated[
    int | None, Option(help="For Younger, the cards that Elder took.", show_default="5")
]


def _working(found: "piquet.CribDiscard") -> dict[str, Any]:
    return vars(found) | {"steps": [step._asdict() for step in found.steps]}


def crib(
    hand: Annotated[str | None, Option(help="Follow it with these twelve cards.")] = None,
    seat: Annotated[str | None, Option(help="elder or younger.", show_default="elder")] = None,
    elder_took: ElderTook = None,
    as_json: options.Json = False,
) -> None:
    """Print a short list of what to keep in the exchange, or follow it with a hand."""
    from cardsolve.piquet._crib.crib import DIRECTIONS

    shipped, turn = cardsolve.piquet.crib(), options.given(seat=seat, elder_took=elder_took)
    if hand is not None:
        found = shipped.discard(hand, **turn)
        text, fields = str(found), _working(found)
    elif turn:
        raise InputError("--seat and --elder-took need --hand; without it both lists are printed")
    else:
        lists = {name.lower(): lines for name, lines in shipped._lists().items()}
        text, fields = str(shipped), {"directions": DIRECTIONS, **lists}
    if as_json:
        print_json(fields)
    else:
        print(text)


def lookup(
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ...".')],
    seat: Annotated[str, Option(help="elder or younger.")] = "elder",
    elder_took: ElderTook = None,
    blueprint: BlueprintFile = None,
    as_json: options.Json = False,
) -> None:
    """Show a hand's class in the table, its plans and their discards, and the crib's working."""
    with progress_bars(), without_blas():
        found = cardsolve.piquet.look_up(
            hand, seat, elder_took=elder_took, blueprint=loaded(blueprint)
        )
    if as_json:
        plans = [plan._asdict() for plan in found.plans]
        print_json(vars(found) | {"plans": plans, "crib": _working(found.crib)})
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
