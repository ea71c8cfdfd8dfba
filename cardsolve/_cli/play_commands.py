"""`play`, `review` and `match`, for Le Truc and for each form of Piquet.

Each function declares its options and passes them on. `play` makes its game's `Table` from them,
and `terminal` does the rest.
"""

import functools
from collections.abc import Callable, Sequence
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
    SeveralRecordFile,
    Standing,
    Totals,
    load_blueprint,
    load_record,
)
from cardsolve._cli.truc_options import Resolve, if_given
from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import piquet, truc
    from cardsolve._play.saved_games import Setup
    from cardsolve.piquet._play.table import Start as PiquetStart
    from cardsolve.piquet._rules.forms import Form
    from cardsolve.piquet._rules.games import BaseGame
    from cardsolve.truc._play.table import Start as TrucStart

Resume = Annotated[Path | None, Option(help="Go on with the game in this record.")]
PolicyFile = Annotated[
    Path | None, Option("--policy", help="A whole game's policy, from truc solve --all --out.")
]
_LEVELS = "beginner, casual, strong, expert (or bot)"
_TRUC_PLAYERS = (
    f'{_LEVELS}, random, never-bluff, always-raise, or a habit such as "never calls mon reste". '
    "Repeat it for more habits."
)
_PIQUET_PLAYERS = f"{_LEVELS}, averaging, points, honest, rules or random."
_SEVERAL_PLAYERS = f"{_LEVELS}, rules or random."


def _record_option(stem: str) -> Any:
    return Option(help="A new file for the record.", show_default=f"{stem}-1.txt, ...")


def _seat_option(unit: str, seats: str) -> Any:
    first = seats.replace(",", " ").split()[0]
    return Option(help=f"Yours in the first {unit}: {seats}.", show_default=first)


def _deal_option(parts: str) -> Any:
    return Option(help=f'The first deal: "{parts}". Cards left out are random.')


# Le Truc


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
    from cardsolve.truc._play.prefetch import Prefetcher, likely_scores
    from cardsolve.truc._play.table import Start, TrucTable
    from cardsolve.truc._rules.rules import SEATS, checked_seat

    terminal.check_fresh(resume, me=me, opponent=opponent, deal=deal)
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
    with closing(Prefetcher(rules)) as prefetcher:

        def prefetch(state: "truc.Round") -> None:
            if whole is None:  # A whole game's policy needs no round to be solved.
                prefetcher.expect(likely_scores(state.view(), state.stake))

        terminal.play(table, "truc", resume, record, hints, on_users_turn=prefetch)


def _truc_start(
    rules: "truc.Rules", setup: "Setup", me: int | None, opponent: int | None, deal: str | None
) -> "TrucStart":
    """A new game, with any points and first deal that the flags give."""
    from cardsolve._cli.terminal import dealt_from
    from cardsolve.truc._play.table import Start
    from cardsolve.truc._rules.notation import words
    from cardsolve.truc._rules.rules import HAND_SIZE, check_pack, checked_points

    def read(text: str) -> Sequence[str]:
        check_pack(cards := words(text, "hand"), rules)
        return cards

    points = checked_points("me", me or 0, rules), checked_points("opponent", opponent or 0, rules)
    game = cardsolve.truc.Game(rules, (points[setup.seat], points[1 - setup.seat]))
    if deal is None:
        return Start(game)
    parts = {"your hand": HAND_SIZE, "his hand": HAND_SIZE}
    hands = dealt_from(deal, parts, rules.pack, read, setup.rng())
    return Start(game, [(hands[setup.seat], hands[1 - setup.seat])])


def _whole_policy(path: Path | None, rules: "truc.Rules") -> "truc.GamePolicy | None":
    from cardsolve.truc._rules.rules import same_game

    whole = None if path is None else cardsolve.truc.GamePolicy(path)
    if whole and not same_game(whole.rules, rules):
        raise InputError(f"{path} is for {whole.rules}, not {rules}; give the same rule options")
    return whole


def truc_review(
    *,
    rules: "truc.Rules",
    file: Annotated[Path, Argument(help="A record, saved by truc play or typed.")],
    resolve: Resolve = True,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record by the win chance that it lost."""
    with progress_bars():
        found = cardsolve.truc.review(file, rules=if_given(rules), resolve=resolve)
    show(found, as_json, truc_answers.of_review)


def truc_match(
    *,
    rules: "truc.Rules",
    against: Annotated[list[str], Option(help=_TRUC_PLAYERS)],
    games: Annotated[int, Option(help="How many games, in mirrored pairs.")] = 1000,
    seed: options.Seed = 0,
    policy: PolicyFile = None,
    as_json: options.Json = False,
) -> None:
    """Measure the solution's win rate against another player."""
    from cardsolve.truc._play.bots import opponent
    from cardsolve.truc._play.match import MOST_PAIRS

    whole = _whole_policy(policy, rules)
    bot = cardsolve.truc.Bot(whole, seed, resolve=False)
    other = opponent(against, rules, whole, seed + 1, resolve=False)
    if whole_number("games", games, 4, 2 * MOST_PAIRS) % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")
    with progress_bars():
        found = cardsolve.truc.match(bot, other, pairs=games // 2, seed=seed, rules=rules)
    if as_json:
        interval = {"lower": found.lower, "upper": found.upper}
        print_json({"win_rate": found.mean, **interval, "games": found.games, "unit": found.unit})
    else:
        print(found._sentence("The solution"))


# Piquet. The forms differ in their options, so each command is declared for two and for several.


def piquet_play(
    *,
    form: str,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[Path | None, _record_option("piquet")] = None,
    flags: RuleFlags,
    blueprint: BlueprintFile = None,
    resume: Resume = None,
    against: Annotated[str | None, Option(help=_PIQUET_PLAYERS, show_default="expert")] = None,
    seat: Annotated[str | None, _seat_option("deal", "elder or younger")] = None,
    standing: Standing,
    deal: Annotated[str | None, _deal_option("your hand | his | the talon")] = None,
) -> None:
    """Play a partie against the bot. The record is saved after every step."""
    from cardsolve._cli import terminal
    from cardsolve.piquet._play.table import PiquetTable

    terminal.check_fresh(resume, **standing._asdict(), deal=deal)
    setup, start = _piquet_setup(form, flags, resume, seed, against, seat, blueprint)
    start = start or _piquet_start(_partie_at(flags.rules(), setup.seat, standing), setup, deal)
    solved = load_blueprint(terminal.opponents_file("--blueprint", blueprint, setup.blueprint))
    player = functools.partial(cardsolve.piquet.player, blueprint=solved)
    advise = functools.partial(cardsolve.piquet.advise, blueprint=solved)
    table = PiquetTable(setup, start, player, advise)
    terminal.play(table, "piquet", resume, record, hints, review_player=table.letter)


def several_play(
    *,
    form: str,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[Path | None, _record_option("FORM")] = None,
    blanche_shown: BlancheShown = False,
    resume: Resume = None,
    against: Annotated[
        str | None, Option(help=f"Each other seat: {_SEVERAL_PLAYERS}", show_default="expert")
    ] = None,
    seat: Annotated[
        str | None, _seat_option("deal", "elder, dealer, and middle or else second or third")
    ] = None,
    totals: Totals,
    deal: Annotated[
        str | None, _deal_option("your hand | each hand to your left | any talon")
    ] = None,
) -> None:
    """Play a game to 100 against bots. The record is saved after every step."""
    from cardsolve._cli import terminal
    from cardsolve.piquet._play.table import PiquetTable

    several, (score, me, opponents) = cardsolve.piquet.several, totals
    terminal.check_fresh(resume, score=score, me=me, opponent=opponents or None, deal=deal)
    flags = RuleFlags(blanche_shown=blanche_shown)
    setup, start = _piquet_setup(form, flags, resume, seed, against, seat)
    if start is None:
        standing = totals.standing(form, setup.seat) or ()
        start = _piquet_start(
            several.Game(form, several.Rules(blanche_shown), standing), setup, deal
        )
    table = PiquetTable(setup, start, several.player, several.advise)
    terminal.play(table, f"piquet {form}", resume, record, hints, review_player=table.letter)


def _piquet_setup(
    form_name: str,
    flags: RuleFlags,
    resume: Path | None,
    seed: int | None,
    against: str | None,
    seat: str | None,
    blueprint: Path | None = None,
) -> "tuple[Setup, PiquetStart | None]":
    """The setup that some flags give, and the start of any record that is resumed."""
    from cardsolve._cli.terminal import setup_for
    from cardsolve.piquet._play.table import Start
    from cardsolve.piquet._rules.forms import ALL_FORMS, read_seat

    form, start = ALL_FORMS[form_name], None
    if resume:
        start = Start.recorded(resume, form)
        _check_rule_flags(flags, start.form, resume)
    setup = setup_for(
        resume,
        form.seats,
        seed=seed,
        against=None if against is None else (against,),
        seat=None if seat is None else read_seat(seat, form),
        blueprint=blueprint,
    )
    return setup, start


def _check_rule_flags(flags: RuleFlags, played: "Form", path: Path) -> None:
    """Refuse a rule option that a resumed record is not played by."""
    from cardsolve.piquet._rules.two_hand import Rules, form_name

    if flags.target not in (None, played.target):
        wanted = form_name(Rules(target=flags.target))
        raise InputError(f"{path} is a record of {form_name(played)}, not of {wanted}")
    for flag, is_given, is_played in (
        ("--younger-must-discard", flags.must_discard, played.younger_must_discard),
        ("--blanche-shown", flags.blanche_shown, played.blanche_shown),
        ("--no-small-cards", flags.no_small_cards, not played.small_cards_count),
    ):
        if is_given and not is_played:
            raise InputError(f"{path} is played without {flag}")


def _partie_at(rules: "piquet.Rules", seat: int, given: Standing) -> "piquet.Partie":
    """The partie in which the user has a seat in the next deal, and some totals."""
    from cardsolve.piquet._rules.standing import DEALS, standing_for

    me, opponent, deals_left = given
    if me is None and opponent is None:
        me = opponent = 0
        deals_left = DEALS if deals_left is None and not rules.target else deals_left
    standing = standing_for(seat, me, opponent, deals_left, rules.target)
    assert standing is not None
    if standing.deals_left is None:
        return cardsolve.piquet.Partie(rules, standing[:2])
    done = DEALS - standing.deals_left
    if not done and (me or opponent):
        raise InputError(f"with all {DEALS} deals left, both totals are 0")
    totals = (standing.younger, standing.elder) if done % 2 else standing[:2]
    return cardsolve.piquet.Partie(rules, totals, done)


def _piquet_start(game: "BaseGame[Any]", setup: "Setup", deal: str | None) -> "PiquetStart":
    """A new game, with any first deal that `--deal` gives: by hands from the user's, leftwards."""
    from cardsolve._cli.terminal import dealt_from
    from cardsolve.piquet._play.table import Start
    from cardsolve.piquet._rules.pack import PACK, check_in_turn, in_order, read_cards

    if deal is None:
        return Start(game)
    form = game._form
    seats = [(setup.seat + left) % form.seats for left in range(form.seats)]
    others = ["his hand"] if form.seats == 2 else [f"{form.seat_names[at]}'s" for at in seats[1:]]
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
    file: RecordFile,
    player: Annotated[
        str | None,
        Option(
            help="elder or younger; A or B, of whom A is Elder first; or a name in the record.",
            show_default="both",
        ),
    ] = None,
    blueprint: BlueprintFile = None,
    search: options.Search,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    with working():
        solved = load_blueprint(blueprint)
        found = cardsolve.piquet.review(file, player=player, blueprint=solved, **search._asdict())
    show(found, as_json, piquet_answers.of_review)


def several_review(
    *,
    form: str,
    file: SeveralRecordFile,
    player: Annotated[
        str | None,
        Option(
            help="A seat; A, B and so on, of whom A is Elder first; or a name in the record.",
            show_default="all",
        ),
    ] = None,
    blanche_shown: BlancheShown = False,
    search: options.Search,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record, with the best action and what it lost."""
    record = load_record(form, file, blanche_shown)
    with working():
        from cardsolve.piquet.several._play import review_of

        found = review_of(record, player, **search._asdict())
    show(found, as_json, piquet_answers.of_review)


def piquet_match(
    *,
    against: Annotated[str, Option(help=_PIQUET_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_PIQUET_PLAYERS}")] = "bot",
    pairs: Annotated[int, Option(help="How many shuffles; each is played from both sides.")] = 500,
    parties: Annotated[
        bool, Option("--parties", help="Play parties, not single deals or games.")
    ] = False,
    flags: RuleFlags,
    blueprint: BlueprintFile = None,
    search: options.MatchSearch,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another over mirrored deals."""
    named = functools.partial(cardsolve.piquet.player, blueprint=load_blueprint(blueprint))
    match = functools.partial(
        cardsolve.piquet.match, pairs=pairs, parties=parties, rules=flags.rules()
    )
    _show_match(match, named, player, against, search, as_json)


def several_match(
    *,
    form: str,
    against: Annotated[str, Option(help=_SEVERAL_PLAYERS)] = "rules",
    player: Annotated[str, Option(help=f"Who is measured: {_SEVERAL_PLAYERS}")] = "bot",
    deals: Annotated[int, Option(help="How many shuffles; each is played from every side.")] = 200,
    blanche_shown: BlancheShown = False,
    search: options.MatchSearch,
    as_json: options.Json = False,
) -> None:
    """Measure one player against another, over deals that are played from every seat."""
    several = cardsolve.piquet.several
    match = functools.partial(several.match, form, deals=deals, rules=several.Rules(blanche_shown))
    _show_match(match, several.player, player, against, search, as_json)


def _show_match(
    match: Callable[..., Any],
    named: Callable[..., Any],
    player: str,
    against: str,
    search: options.MatchSearch,
    as_json: bool,
) -> None:
    """Play a `match` of Piquet between two `named` players, and print its result."""
    players = [named(name, seed=search.seed, effort=search.effort) for name in (player, against)]
    with progress_bars():
        found = match(*players, seed=search.seed, threads=search.threads)
    if as_json:
        print_json(found._asdict())
    else:
        _, *tables = found._blocks()
        print(found._sentence(player, against), *(each.as_text() for each in tables), sep="\n\n")
