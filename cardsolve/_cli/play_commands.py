"""`play`, `review` and `match`, for Le Truc's family and for each form of Piquet.

Each function declares its options and passes them on. `play` makes its game's `Table` from them,
and `terminal` does the rest.
"""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsolve
from cardsolve._answers import piquet as piquet_answers, truc as truc_answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars, show, working
from cardsolve._cli.piquet_options import (
    BlancheShown,
    BlueprintFile,
    RecordFile,
    RuleFlags,
    Totals,
    library_for,
    load_record,
)
from cardsolve._cli.truc_options import Resolve, group_of, if_given
from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.forms import ELDER, Form, read_seat

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve._play.saved_games import Setup
    from cardsolve.piquet._play.table import Start as PiquetStart
    from cardsolve.piquet._rules.games import BaseGame
    from cardsolve.truc._play.table import Start as TrucStart

Resume = Annotated[Path | None, Option(help="Go on with the game in this record.")]
PolicyFile = Annotated[
    Path | None, Option("--policy", help="A whole game's policy, from truc solve --all --out.")
]
_LEVELS = "beginner, casual, strong, expert (or bot)"
PLAIN_PLAYERS = f"{_LEVELS}, random, never-bluff, always-raise"
_TRUC_PLAYERS = (
    f'{PLAIN_PLAYERS}, or a habit such as "never calls mon reste". Repeat it for more habits.'
)
_PIQUET_PLAYERS = f"{_LEVELS}, rules or random; for two, also averaging, points or honest."


def _record_option(stem: str) -> Any:
    return Option(help="A new file for the record.", show_default=f"{stem}-1.txt, ...")


def _seat_option(unit: str, seats: str) -> Any:
    first = seats.replace(",", " ").split()[0]
    return Option(help=f"Yours in the first {unit}: {seats}.", show_default=first)


def _deal_option(parts: str) -> Any:
    return Option(help=f'The first deal: "{parts}". Cards left out are random.')


# Le Truc and its relatives


def truc_play(
    *,
    rules: "truc.Rules",
    rubber: Annotated[bool, Option("--rubber", help="Play the best of three games.")] = False,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[Path | None, _record_option("truc")] = None,
    policy: PolicyFile = None,
    resume: Resume = None,
    against: Annotated[list[str] | None, Option(help=_TRUC_PLAYERS, show_default="expert")] = None,
    seat: Annotated[str | None, _seat_option("round", "non-dealer or dealer")] = None,
    me: options.Me = None,
    opponent: options.Opponent = None,
    deal: Annotated[str | None, _deal_option("your hand | his")] = None,
) -> None:
    """Play against the solution. The record is saved after every step."""
    from cardsolve._cli import terminal
    from cardsolve.truc._play.prefetch import Prefetcher
    from cardsolve.truc._play.table import Start, TrucTable
    from cardsolve.truc._rules.rules import SEATS, checked_seat

    terminal.check_fresh(resume, me=me, opponent=opponent, deal=deal, vira=rules.vira)
    recorded = Start.recorded(resume, if_given(rules)) if resume else None
    starred_seat = recorded.starred_seat if recorded else None
    setup = terminal.setup_for(
        resume,
        len(SEATS),
        seed=seed,
        against=tuple(against) if against else None,
        seat=starred_seat if seat is None else checked_seat(seat),
        rubber=rubber or None,
        policy=policy,
    )
    start = recorded or _truc_start(rules, setup, me, opponent, deal)
    rules = start.game.rules
    whole = _whole_policy(terminal.opponents_file("--policy", policy, setup.policy), rules)
    table = TrucTable(setup, start, whole)
    with closing(Prefetcher()) as prefetcher:

        def prefetch(_: "truc.Round") -> None:
            if whole is None:  # A whole game's policy needs no round to be solved.
                prefetcher.expect(table.likely_rounds())

        terminal.play(table, group_of(rules), resume, record, hints, on_users_turn=prefetch)


def _truc_start(
    rules: "truc.Rules", setup: "Setup", me: int | None, opponent: int | None, deal: str | None
) -> "TrucStart":
    """A new game, with any points, first deal and first vira that the flags give."""
    from cardsolve._cli.terminal import dealt_from
    from cardsolve.truc._play.table import Dealt, Start
    from cardsolve.truc._rules.notation import check_cards, words
    from cardsolve.truc._rules.rules import HAND_SIZE, checked_points, round_rules

    def read(text: str) -> Sequence[str]:
        check_cards(cards := words(text, "hand", rules), rules)
        return cards

    points = checked_points("me", me or 0, rules), checked_points("opponent", opponent or 0, rules)
    game = cardsolve.truc.Game(rules, (points[setup.seat], points[1 - setup.seat]))
    if deal is None and not rules.vira:
        return Start(game)
    parts = {"your hand": HAND_SIZE, "his hand": HAND_SIZE}
    hands = dealt_from(deal or "", parts, round_rules(rules).pack, read, setup.rng())
    return Start(game, [Dealt((hands[setup.seat], hands[1 - setup.seat]), rules.vira)])


def _whole_policy(path: Path | None, rules: "truc.Rules") -> "truc.GamePolicy | None":
    from cardsolve.truc._rules.rules import check_le_truc, same_game

    if path is None:
        return None
    check_le_truc(rules, "A whole game's policy is")
    whole = cardsolve.truc.GamePolicy(path)
    if not same_game(whole.rules, rules):
        raise InputError(f"{path} is for {whole.rules}, not {rules}; give the same rule options")
    return whole


def truc_review(
    *,
    game: "truc.Rules",
    file: Annotated[Path, Argument(help="A record, saved by play or typed.")],
    resolve: Resolve = True,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record by the win chance that it lost."""
    with progress_bars():
        found = cardsolve.truc.review(file, rules=if_given(game), resolve=resolve)
    show(found, as_json, truc_answers.of_review)


def truc_match(
    *,
    game: "truc.Rules",
    against: Annotated[list[str], Option(help=_TRUC_PLAYERS)],
    games: Annotated[int, Option(help="How many games, in mirrored pairs.")] = 1000,
    seed: options.Seed = 0,
    policy: PolicyFile = None,
    as_json: options.Json = False,
) -> None:
    """Measure the solution's win rate against another player."""
    from cardsolve.truc._play.bots import opponent
    from cardsolve.truc._play.match import MOST_PAIRS

    whole = _whole_policy(policy, game)
    bot = cardsolve.truc.Bot(whole, seed, resolve=False)
    other = opponent(against, game, whole, seed + 1, in_play=False)
    if whole_number("games", games, 4, 2 * MOST_PAIRS) % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")
    with progress_bars():
        found = cardsolve.truc.match(bot, other, pairs=games // 2, seed=seed, rules=game)
    if as_json:
        interval = {"lower": found.lower, "upper": found.upper}
        print_json({"win_rate": found.mean, **interval, "games": found.games, "unit": found.unit})
    else:
        print(found._sentence("The solution"))


# Piquet, in any form


def piquet_play(
    *,
    form: Form,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[Path | None, _record_option("FORM")] = None,
    flags: RuleFlags,
    blueprint: BlueprintFile = None,
    resume: Resume = None,
    against: Annotated[str | None, Option(help=_PIQUET_PLAYERS, show_default="expert")] = None,
    seat: Annotated[str | None, _seat_option("deal", "elder, or another seat by name")] = None,
    totals: Totals,
    deal: Annotated[
        str | None, _deal_option("your hand | each hand to your left | any talon")
    ] = None,
) -> None:
    """Play against a bot in each other seat. The record is saved after every step."""
    from cardsolve._cli import terminal
    from cardsolve.piquet._play.table import PiquetTable, Start

    score, me, opponents, deals_left = totals
    terminal.check_fresh(
        resume, score=score, me=me, opponent=opponents or None, deals_left=deals_left, deal=deal
    )
    start = None
    if resume:
        start = Start.recorded(resume, form)
        flags.check_played_by(start.form, resume)
    setup = terminal.setup_for(
        resume,
        form.seats,
        seed=seed,
        against=None if against is None else (against,),
        seat=None if seat is None else read_seat(seat, form),
        blueprint=blueprint,
    )
    start = start or _piquet_start(_piquet_game(form, flags, totals, setup.seat), setup, deal)
    library = library_for(form, terminal.opponents_file("--blueprint", blueprint, setup.blueprint))
    table = PiquetTable(setup, start, library.player, library.advise)
    terminal.play(table, form.title.lower(), resume, record, hints, review_player=table.letter)


def _piquet_game(form: Form, flags: RuleFlags, given: Totals, seat: int) -> "BaseGame[Any]":
    """The game that the flags give, in which the user has a seat in the next deal."""
    from cardsolve.piquet._records.record import game_at
    from cardsolve.piquet._rules.standing import DEALS, standing_for

    rules, totals = flags.rules(form), given.by_side(form, seat) or (0,) * len(form.side_names)
    target, done = form.under(rules).target, 0
    if given.deals_left is not None or (any(totals) and not target):
        standing_for(ELDER, totals[0], totals[1], given.deals_left, target)  # It checks them.
        done = DEALS - (given.deals_left or DEALS)
        if not done and any(totals):
            raise InputError(f"with all {DEALS} deals left, both totals are 0")
    return game_at(form, rules, totals, done)


def _piquet_start(game: "BaseGame[Any]", setup: "Setup", deal: str | None) -> "PiquetStart":
    """A new game, with any first deal that `--deal` gives: by hands from the user's, leftwards."""
    from cardsolve._cli.terminal import dealt_from
    from cardsolve.piquet._play.table import Start
    from cardsolve.piquet._rules.pack import PACK, check_in_turn, in_order, read_cards

    if deal is None:
        return Start(game)
    form = game._form
    seats = [(setup.seat + left) % form.seats for left in range(form.seats)]
    others = [f"{form.seat_names[seat]}'s" for seat in seats[1:]]
    parts = dict.fromkeys(["your hand", *others], form.hand_size)
    if form.talon_size:
        parts["the talon"] = form.talon_size
    dealt = dealt_from(deal, parts, PACK, lambda cards: read_cards(cards, "deal"), setup.rng())
    for typed in deal.split("|")[form.seats :]:
        check_in_turn(typed.strip(" ?"), "talon")
    hands = tuple(in_order(dealt[seats.index(seat)]) for seat in range(form.seats))
    talon = tuple(dealt[-1]) if form.talon_size else ()
    return Start(game, [game._DEAL._of(form, hands, talon, game.rules, game.standing)])


def piquet_review(
    *,
    form: Form,
    file: RecordFile,
    player: Annotated[
        str | None,
        Option(
            help="A seat; A, B and so on, of whom A is Elder first; or a name in the record.",
            show_default="all",
        ),
    ] = None,
    blanche_shown: BlancheShown = False,
    blueprint: BlueprintFile = None,
    search: options.Search,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    record = load_record(form, file, blanche_shown)
    with working():
        found = library_for(form, blueprint).review(record, player, **search._asdict())
    show(found, as_json, piquet_answers.of_review)


def piquet_match(
    *,
    form: Form,
    against: Annotated[str, Option(help=_PIQUET_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_PIQUET_PLAYERS}")] = "bot",
    shuffles: Annotated[
        int | None,
        Option(
            "--pairs",
            "--deals",
            help="How many shuffles; each is played from every side.",
            show_default="500 for two, else 200",
        ),
    ] = None,
    parties: Annotated[
        bool, Option("--parties", help="Play parties, not single deals or games.")
    ] = False,
    flags: RuleFlags,
    blueprint: BlueprintFile = None,
    search: options.MatchSearch,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another, over deals that are played from every side."""
    library, (effort, seed, threads) = library_for(form, blueprint), search
    players = [library.player(name, seed=seed, effort=effort) for name in (player, against)]
    length = options.given(**{library.shuffles_are: shuffles}, parties=parties or None)
    with progress_bars():
        found = library.match(
            *players, seed=seed, threads=threads, rules=flags.rules(form), **length
        )
    if as_json:
        print_json(found._asdict())
    else:
        _, *tables = found._blocks()
        print(found._sentence(player, against), *(each.as_text() for each in tables), sep="\n\n")
