"""`cardsolve piquet`: advice, counts and open-hand values."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsolve
from cardsolve._answers import piquet as answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.startup import without_blas
from cardsolve._core.display import printable
from cardsolve._core.errors import InputError
from cardsolve._sitting.settlement import game_won, settlement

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
BlancheShown = Annotated[
    bool, Option("--blanche-shown", help="A carte blanche is shown when it is announced.")
]
Target = Annotated[int | None, Option(help="Play au cent, to 100, 101 or 150.")]
NoSmallCards = Annotated[
    bool, Option("--no-small-cards", help="Au cent, sevens to nines count nothing in play.")
]
DealsLeft = Annotated[int | None, Option(help="In a partie, counting this one.")]
RecordFile = Annotated[Path, Argument(help="A record, typed or saved by piquet play.")]


def loaded(path: Path | None) -> "piquet.Blueprint":
    """The blueprint in a file, or else the shipped one."""
    from cardsolve.piquet._model.blueprint import blueprint, read_blueprint

    return blueprint() if path is None else read_blueprint(path)


def rules_of(
    must_discard: bool, blanche_shown: bool, target: int | None, no_small_cards: bool
) -> "piquet.Rules":
    """The rule options that some flags give."""
    if no_small_cards and target is None:
        raise InputError("--no-small-cards is an option of au cent, so give a --target too")
    return cardsolve.piquet.Rules(must_discard, blanche_shown, target, not no_small_cards)


def discard(
    hand: Annotated[str, Option(help='Your twelve cards: "AS KS 9S ..." or AKQ87.K97.J8.Q7.')],
    seat: Annotated[str, Option(help="elder or younger.")] = "elder",
    elder_took: Annotated[
        int | None, Option(help="For Younger, the cards that Elder took.", show_default="5")
    ] = None,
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
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Weigh every discard from a hand, and list the best few."""
    from cardsolve._core.notation import parse_score
    from cardsolve.piquet._rules.cards import read_cards

    partie: dict[str, Any] = {"me": me, "opponent": opponent, "deals_left": deals_left}
    if me is not None or opponent is not None:
        if score is not None:
            raise InputError("give the totals as either --score, or --me and --opponent")
    elif score is not None and (deals_left is not None or target is not None):
        partie = {"standing": (*parse_score(score, "Elder's total"), deals_left)}
    elif target is None and (score is not None or deals_left is not None):
        raise InputError("a partie needs both --score and --deals-left; au cent, give --target")
    with progress_bars(), without_blas():
        advice = cardsolve.piquet.advise_discard(
            hand,
            seat,
            elder_took=elder_took,
            compare=[[cards] for cards in compare] if compare else None,
            keep=[card for cards in keep or () for card in read_cards(cards, "cards to keep")],
            opponent_blanche=opponent_blanche,
            opponent_shows=opponent_shows,
            rules=rules_of(must_discard, False, target, no_small_cards),
            blueprint=loaded(blueprint),
            effort=effort,
            seed=seed,
            threads=threads,
            **partie,
        )
    if as_json:
        print_json(answers.of_discard(advice))
    else:
        print(advice)


def advise(
    file: RecordFile,
    me: options.Me = None,
    opponent: options.Opponent = None,
    deals_left: DealsLeft = None,
    target: Target = None,
    blueprint: BlueprintFile = None,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    method: Annotated[
        str, Option(help="For cards: search, or averaging, which is weaker and faster.")
    ] = "search",
    as_json: options.Json = False,
) -> None:
    """Advise the next step in a record of a deal in progress."""
    view = cardsolve.piquet.read_view(file)
    with progress_bars(), without_blas():
        advice = cardsolve.piquet.advise(
            view,
            me=me,
            opponent=opponent,
            deals_left=deals_left,
            target=target,
            blueprint=loaded(blueprint),
            effort=effort,
            seed=seed,
            threads=threads,
            method=method,
        )
    if as_json:
        print_json(answers.of_advice(advice))
    else:
        print(advice)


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
    with progress_bars(), without_blas():
        solved = cardsolve.piquet.open_hand(leader, other, leader_tricks, counted=counted)
    if as_json:
        from cardsolve.piquet._open.values import UNIT

        print_json(vars(solved) | {"unit": UNIT})
    else:
        print(solved)


def _print_counts(file: Path) -> None:
    from cardsolve.piquet._records.record import PLAYERS, read_record
    from cardsolve.piquet._rules.count import spoken

    deals, partie, named = read_record(file)
    players = named or PLAYERS
    names = printable(players[0]), printable(players[1])
    for deal in deals:
        before, replay, given = deal
        elder, younger, items = deal.counted()
        won = game_won(before, before._counted(*given), names) if before and given else []
        if before and named and not replay:
            first, second = (younger, elder) if before.elder else (elder, younger)
            print(f"Deal {before.deals + 1}: {names[0]} {first}, {names[1]} {second}.", *won)
            continue
        if before:
            print(f"Deal {before.deals + 1}: {names[before.elder]} is Elder.")
        for item in items:
            print(spoken(item))
        print(f"Elder {elder}, Younger {younger}{'' if given else ' so far'}.", *won)
        print(end="\n" * bool(partie))
    if partie:
        print(settlement(partie, names))


def score(file: RecordFile, as_json: options.Json = False) -> None:
    """Count a deal line by line, settle a partie, or keep a chouette's sheet or one à écrire."""
    if as_json:
        print_json(answers.of_score(file))
    elif answers.is_sheet(file):
        print(cardsolve.piquet.read_sheet(file))
    else:
        _print_counts(file)
