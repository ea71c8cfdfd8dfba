"""`cardsolve piquet play`, `review` and `match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import cardsolve
from cardsolve._answers import piquet as answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import (
    BlancheShown,
    BlueprintFile,
    DealsLeft,
    Effort,
    MustDiscard,
    NoSmallCards,
    RecordFile,
    Target,
    loaded,
    rules_of,
)
from cardsolve._cli.saved_game import (
    Files,
    Resume,
    check_fresh,
    dealt_from,
    opponents_file,
    play_saved,
    setup_for,
    whole_path,
)
from cardsolve._cli.startup import without_blas
from cardsolve._core.errors import InputError
from cardsolve._sitting.setup import Setup

if TYPE_CHECKING:
    from cardsolve import piquet

_PLAYERS = "beginner, casual, strong, expert (or bot), averaging, points, honest, rules or random."
_RULE_FLAGS = "--younger-must-discard", "--blanche-shown", "--no-small-cards"


def _partie_at(
    rules: "piquet.Rules", seat: int, me: int | None, opponent: int | None, deals_left: int | None
) -> "piquet.Partie":
    """The partie in which the user has a seat in the next deal, and some totals."""
    from cardsolve._core.checks import whole_number
    from cardsolve.piquet._rules.rules import DEALS, standing_for

    if me is None and opponent is None:
        me = opponent = 0
        deals_left = DEALS if deals_left is None and not rules.target else deals_left
    standing = standing_for(seat, me, opponent, deals_left, rules.target)
    assert standing is not None
    if rules.target:
        return cardsolve.piquet.Partie(rules, standing[:2])
    done = DEALS - whole_number("the deals left", standing.deals_left, 1, DEALS)
    if not done and (me or opponent):
        raise InputError(f"with all {DEALS} deals left, both totals are 0")
    totals = (standing.younger, standing.elder) if done % 2 else standing[:2]
    return cardsolve.piquet.Partie(rules, totals, done)


def _chosen_deal(text: str, setup: Setup, partie: "piquet.Partie") -> "piquet.Deal":
    from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, TALON_SIZE, check_in_turn, read_cards

    parts = {"your hand": HAND_SIZE, "his hand": HAND_SIZE, "the talon": TALON_SIZE}
    *hands, talon = dealt_from(
        text, parts, PACK, lambda cards: read_cards(cards, "deal"), setup.shuffler()
    )
    for typed in text.split("|")[len(hands) :]:
        check_in_turn(typed.strip(" ?"), "talon")
    elder, younger = hands[setup.seat], hands[1 - setup.seat]
    return cardsolve.piquet.Deal.of(
        elder, younger, talon, rules=partie.rules, standing=partie.standing
    )


def _recorded(
    path: Path, target: int | None, flags: tuple[bool, bool, bool]
) -> tuple["piquet.Partie | None", "list[piquet.Deal]"]:
    """The partie before a record's first deal, and its deals. Any rule `flags` must agree."""
    from cardsolve.piquet._records.record import read_record, whole_deals
    from cardsolve.piquet._rules.rules import form_name

    recorded = read_record(path).deals
    deals = whole_deals(path, recorded)
    rules = deals[0].rules
    if target not in (None, rules.target):
        wanted = form_name(cardsolve.piquet.Rules(target=target))
        raise InputError(f"{path} is a record of {form_name(rules)}, not of {wanted}")
    recorded_flags = rules.younger_must_discard, rules.blanche_shown, not rules.small_cards_count
    for flag, is_given, is_played in zip(_RULE_FLAGS, flags, recorded_flags, strict=True):
        if is_given and not is_played:
            raise InputError(f"{path} is played without {flag}")
    return recorded[0].before, deals


def play(
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[
        Path | None, Option(help="A new file for the record.", show_default="piquet-1.txt, ...")
    ] = None,
    target: Target = None,
    no_small_cards: NoSmallCards = False,
    blanche_shown: BlancheShown = False,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
    resume: Resume = None,
    against: Annotated[str | None, Option(help=_PLAYERS, show_default="expert")] = None,
    seat: Annotated[
        str | None, Option(help="Yours in the first deal: elder or younger.", show_default="elder")
    ] = None,
    me: options.Me = None,
    opponent: options.Opponent = None,
    deals_left: DealsLeft = None,
    deal: Annotated[
        str | None,
        Option(help='The first deal: "your hand | his | the talon". Cards left out are random.'),
    ] = None,
) -> None:
    """Play a partie against the bot. The record is saved after every step."""
    from cardsolve._sitting.piquet import PiquetTable
    from cardsolve.piquet._records.record import PLAYERS
    from cardsolve.piquet._records.steps import start_of
    from cardsolve.piquet._rules.cards import read_seat

    check_fresh(resume, me=me, opponent=opponent, deals_left=deals_left, deal=deal)
    setup = setup_for(
        resume,
        seed=seed,
        against=None if against is None else (against,),
        seat=None if seat is None else read_seat(seat),
        blueprint=whole_path(blueprint),
    )
    if resume:
        partie, played = _recorded(resume, target, (must_discard, blanche_shown, no_small_cards))
        given = list(map(start_of, played))
    else:
        rules = rules_of(must_discard, blanche_shown, target, no_small_cards)
        partie = _partie_at(rules, setup.seat, me, opponent, deals_left)
        played, given = [], [] if deal is None else [_chosen_deal(deal, setup, partie)]
    solved = loaded(opponents_file("--blueprint", blueprint, setup.blueprint))
    table = PiquetTable(setup, partie, given, solved)
    files = Files("piquet", resume, record, f" --player {PLAYERS[table.user]}")
    play_saved(table, table.states(played), setup, files, hints)


def review(
    file: RecordFile,
    player: Annotated[
        str | None,
        Option(
            help="elder or younger; A or B, of whom A is Elder first; or a name in the record.",
            show_default="both",
        ),
    ] = None,
    blueprint: BlueprintFile = None,
    effort: Effort = 1.0,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    with progress_bars(), without_blas():
        found = cardsolve.piquet.review(
            file,
            player=player,
            blueprint=loaded(blueprint),
            effort=effort,
            seed=seed,
            threads=threads,
        )
    if as_json:
        print_json(answers.of_review(found))
    else:
        print(found)


def match(
    against: Annotated[str, Option(help=_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_PLAYERS}")] = "bot",
    pairs: Annotated[int, Option(help="How many shuffles; each is played from both sides.")] = 500,
    parties: Annotated[
        bool, Option("--parties", help="Play parties, not single deals or games.")
    ] = False,
    target: Target = None,
    no_small_cards: NoSmallCards = False,
    blanche_shown: BlancheShown = False,
    must_discard: MustDiscard = False,
    blueprint: BlueprintFile = None,
    effort: Effort = 0.25,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another over mirrored deals."""
    solved, rules = loaded(blueprint), rules_of(must_discard, blanche_shown, target, no_small_cards)
    first, second = (
        cardsolve.piquet.player(name, blueprint=solved, seed=seed, effort=effort)
        for name in (player, against)
    )
    with progress_bars():
        found = cardsolve.piquet.match(
            first, second, pairs=pairs, parties=parties, seed=seed, rules=rules, threads=threads
        )
    if as_json:
        print_json(found._asdict())
    else:
        print(found._sentence(player, against))
