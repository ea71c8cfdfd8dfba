"""`cardsolve truc play`, `review` and `match`."""

import functools
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import cardsolve
from cardsolve._answers import truc as answers
from cardsolve._cli import options
from cardsolve._cli.output import print_json, progress_bars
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
from cardsolve._cli.truc.ahead import SolvingAhead, likely_scores
from cardsolve._cli.truc.rounds import Resolve, if_given, with_rules
from cardsolve._core.errors import InputError
from cardsolve._sitting.setup import Setup

if TYPE_CHECKING:
    from cardsolve import truc
    from cardsolve._sitting.truc import Start

PolicyFile = Annotated[
    Path | None, Option("--policy", help="A whole game's policy, from truc solve --all --out.")
]
_AGAINST = (
    "beginner, casual, strong, expert (or bot), random, never-bluff, always-raise, or a habit such "
    'as "never calls mon reste". Repeat it for more habits.'
)


def _whole_policy(policy: Path | None, rules: "truc.Rules") -> "truc.GamePolicy | None":
    from cardsolve.truc._rules.sixes import same_game

    whole = None if policy is None else cardsolve.truc.GamePolicy(policy)
    if whole and not same_game(whole.rules, rules):
        raise InputError(f"{policy} is for {whole.rules}, not {rules}; give the same rule options")
    return whole


def _opponent(
    against: Sequence[str],
    rules: "truc.Rules",
    policy: "truc.GamePolicy | None",
    seed: int,
    resolve: bool = True,
) -> "Callable[[truc.View], str]":
    """A player by name, or a bot with habits and perhaps a level. A name is one word.

    As with any flag that is given twice, the later of two names counts.
    """
    from cardsolve._play.levels import EXPERT
    from cardsolve.truc._study.habits import habit_texts, parse_habit

    against = habit_texts(against, "--against must be text")
    names = [each.strip().lower() for each in against if len(each.split()) < 2]
    habits = [each for each in against if len(each.split()) > 1]
    name = names[-1] if names else EXPERT
    if not habits:
        return cardsolve.truc.player(name, policy=policy, seed=seed, resolve=resolve)
    for habit in habits:  # The bot would find a card of the other pack only when its turn came.
        parse_habit(habit, rules)
    return cardsolve.truc.Bot(policy, seed, name, habits, resolve=resolve)


def _chosen_start(
    rules: "truc.Rules", setup: Setup, me: int | None, opponent: int | None, deal: str | None
) -> "Start":
    from cardsolve._sitting.truc import Start
    from cardsolve.truc._rules.notation import words
    from cardsolve.truc._rules.rules import HAND_SIZE, checked_points
    from cardsolve.truc._rules.sixes import check_pack

    def read(text: str) -> Sequence[str]:
        check_pack(cards := words(text, "hand"), rules)
        return cards

    points = checked_points("me", me or 0, rules), checked_points("opponent", opponent or 0, rules)
    game = cardsolve.truc.Game(rules, (points[setup.seat], points[1 - setup.seat]))
    if deal is None:
        return Start(game, [])
    parts = {"your hand": HAND_SIZE, "his hand": HAND_SIZE}
    hands = dealt_from(deal, parts, rules.pack, read, setup.shuffler())
    return Start(game, [(hands[setup.seat], hands[1 - setup.seat])])


@with_rules
def play(
    rules: "truc.Rules",
    rubber: Annotated[bool, Option("--rubber", help="Play the best of three games.")] = False,
    hints: options.Hints = False,
    seed: options.AnySeed = None,
    record: Annotated[
        Path | None, Option(help="A new file for the record.", show_default="truc-1.txt, ...")
    ] = None,
    policy: PolicyFile = None,
    resume: Resume = None,
    against: Annotated[list[str] | None, Option(help=_AGAINST, show_default="expert")] = None,
    seat: Annotated[
        str | None,
        Option(help="Yours in the first round: non-dealer or dealer.", show_default="non-dealer"),
    ] = None,
    me: options.Me = None,
    opponent: options.Opponent = None,
    deal: Annotated[
        str | None, Option(help='The first deal: "your hand | his". Cards left out are random.')
    ] = None,
) -> None:
    """Play against the solution. The record is saved after every step."""
    from cardsolve._sitting.truc import TrucTable, recorded_start
    from cardsolve.truc._rules.rules import checked_seat

    check_fresh(resume, me=me, opponent=opponent, deal=deal)
    setup = setup_for(
        resume,
        seed=seed,
        against=tuple(against) if against else None,
        seat=None if seat is None else checked_seat(seat),
        rubber=rubber or None,
        policy=whole_path(policy),
    )
    if resume:
        start, setup = recorded_start(resume, if_given(rules), setup, starred=seat is None)
    else:
        start = _chosen_start(rules, setup, me, opponent, deal)
    whole = _whole_policy(opponents_file("--policy", policy, setup.policy), start.game.rules)
    other = functools.partial(_opponent, setup.against, start.game.rules, whole)
    other(0)  # Any fault in --against is reported before the game starts.
    with closing(SolvingAhead(start.game.rules)) as ahead:

        def thinking(view: "truc.View", stake: int) -> None:
            if whole is None:
                ahead.expect(likely_scores(view, stake))

        table = TrucTable(setup, start, other, thinking)
        play_saved(table, table.states(), setup, Files("truc", resume, record), hints)


@with_rules
def review(
    rules: "truc.Rules",
    file: Annotated[Path, Argument(help="A record, saved by truc play or typed.")],
    resolve: Resolve = True,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record by the win chance that it lost."""
    with progress_bars():
        found = cardsolve.truc.review(file, rules=if_given(rules), resolve=resolve)
    if as_json:
        print_json(answers.of_review(found))
    else:
        print(found)


@with_rules
def match(
    rules: "truc.Rules",
    against: Annotated[list[str], Option(help=_AGAINST)],
    games: Annotated[int, Option(help="How many games, in mirrored pairs.")] = 1000,
    seed: options.Seed = 0,
    policy: PolicyFile = None,
    as_json: options.Json = False,
) -> None:
    """Measure the solution's win rate against another player."""
    whole = _whole_policy(policy, rules)
    bot = cardsolve.truc.Bot(whole, seed, resolve=False)
    other = _opponent(against, rules, whole, seed + 1, resolve=False)
    with progress_bars():
        found = cardsolve.truc.match(bot, other, games=games, seed=seed, rules=rules)
    if as_json:
        print_json(found._asdict() | {"unit": found.unit})
    else:
        print(found._sentence("The solution"))
