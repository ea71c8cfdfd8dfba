"""`play` and `match`: the commands that take players."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
from cardsolve._cli.piquet.commands import Effort
from cardsolve._cli.piquet.several.options import (
    BlancheShown,
    Opponents,
    Score,
    form_of,
    standing_from,
)
from cardsolve._cli.saved_game import (
    Files,
    Resume,
    check_fresh,
    dealt_from,
    play_saved,
    setup_for,
)
from cardsolve._core.errors import InputError
from cardsolve._sitting.setup import Setup

if TYPE_CHECKING:
    from cardsolve.piquet import several
    from cardsolve.piquet._several.rules.form import Form

_PLAYERS = "beginner, casual, strong, expert (or bot), rules or random."


def _chosen_deal(form: "Form", text: str, setup: Setup, game: "several.Game") -> "several.Deal":
    from cardsolve.piquet._rules.cards import PACK, read_cards

    seats = [(setup.seat + left) % form.seats for left in range(form.seats)]
    names = ["your hand", *(f"{form.seat_names[seat]}'s" for seat in seats[1:])]
    parts = dict.fromkeys(names, form.hand_size)
    if form.talon_size:
        parts["the talon"] = form.talon_size
    dealt = dealt_from(text, parts, PACK, lambda cards: read_cards(cards, "deal"), setup.shuffler())
    hands = [dealt[seats.index(seat)] for seat in range(form.seats)]
    talon = dealt[-1] if form.talon_size else None
    return cardsolve.piquet.several.Deal.of(
        form.name, hands, talon, rules=game.rules, standing=game.standing
    )


def play(
    context: Context,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[
        Path | None, Option(help="A new file for the record.", show_default="FORM-1.txt, ...")
    ] = None,
    blanche_shown: BlancheShown = False,
    resume: Resume = None,
    against: Annotated[
        str | None, Option(help=f"Each other seat: {_PLAYERS}", show_default="expert")
    ] = None,
    seat: Annotated[
        str | None,
        Option(
            help="Yours in the first deal: elder, dealer, and middle or else second or third.",
            show_default="elder",
        ),
    ] = None,
    score: Score = None,
    me: options.Me = None,
    opponents: Opponents = None,
    deal: Annotated[
        str | None,
        Option(
            help='The first deal: "your hand | each hand to your left | any talon". Cards left out '
            "are random."
        ),
    ] = None,
) -> None:
    """Play a game to 100 against bots. The record is saved after every step."""
    from cardsolve._cli.piquet.several.table import SeveralTable
    from cardsolve.piquet._several.records.record import LETTERS, game_at, read_record, whole_deals
    from cardsolve.piquet._several.rules.form import Rules, read_seat

    form = form_of(context)
    check_fresh(resume, score=score, me=me, opponent=opponents or None, deal=deal)
    recorded = read_record(resume, form.name) if resume else None
    setup = setup_for(
        resume,
        seed=seed,
        against=None if against is None else (against,),
        seat=None if seat is None else read_seat(form, seat),
    )
    if recorded:
        if blanche_shown and not recorded.rules.blanche_shown:
            raise InputError(f"{resume} is played without --blanche-shown")
        game, given = recorded.deals[0].before, whole_deals(recorded)
    else:
        standing = standing_from(form, setup.seat, score, me, opponents)
        game = game_at(form, Rules(blanche_shown), standing or [0] * len(form.side_names))
        given = [] if deal is None else [_chosen_deal(form, deal, setup, game)]
    table = SeveralTable(form, setup, game, given)
    files = Files(f"piquet {form.name}", resume, record, f" --player {LETTERS[table.user]}")
    play_saved(table, table.states(), setup, files, hints)


def match(
    context: Context,
    against: Annotated[str, Option(help=_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_PLAYERS}")] = "bot",
    deals: Annotated[int, Option(help="How many shuffles; each is played from every side.")] = 200,
    blanche_shown: BlancheShown = False,
    effort: Effort = 0.25,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another, over deals that are played from every seat."""
    several, form = cardsolve.piquet.several, form_of(context).name
    first, second = (several.player(name, seed=seed, effort=effort) for name in (player, against))
    rules = several.Rules(blanche_shown)
    with progress_bars():
        found = several.match(
            form, first, second, deals=deals, seed=seed, rules=rules, threads=threads
        )
    if as_json:
        print_json(found._asdict())
    else:
        print(found._sentence(player, against), found._seat_table().as_text(), sep="\n\n")
