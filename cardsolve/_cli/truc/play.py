"""`cardsolve truc play`, `review` and `match`."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import cardsolve
from cardsolve._cli import options
from cardsolve._cli.output import (
    print_json,
    printable,
    progress_bars,
)
from cardsolve._cli.sitting import Quit, ask, new_record
from cardsolve._cli.truc.ahead import SolvingAhead, likely_scores
from cardsolve._cli.truc.rounds import Resolve, with_rules
from cardsolve._core.display import Prose, Table
from cardsolve._core.errors import InputError

if TYPE_CHECKING:
    from cardsolve import truc

PolicyFile = Annotated[
    Path | None, Option("--policy", help="A whole game's policy, from truc solve --all --out.")
]
_YOU = 0
_SOLVED_AGAIN = (
    "? marks a position off the equilibrium path. Where the opponent had slipped, it was solved "
    "again, assuming that he may hold anything, but most of all the hands that could gain by it."
)
_GUESSED = "? marks a position off the equilibrium path, where the loss is an estimate."


class _Table:
    """A sitting between the user, who is player 0, and a bot."""

    def __init__(
        self, bot: "truc.Bot", rng: random.Random, hints: bool, record: Path, ahead: SolvingAhead
    ) -> None:
        self._bot, self._rng, self._hints = bot, rng, hints
        self._record, self._lines, self._ahead = record, "", ahead

    def _ask(self, view: "truc.View") -> str:
        from cardsolve.truc._rules.notation import words
        from cardsolve.truc._rules.position import describe, read_position

        position = read_position(view.hand, view.history, view.rules, view.score)
        if self._bot._policy is None:
            self._ahead.expect(likely_scores(view, position.situation.stake))
        print(Prose(describe(position, view.score)).as_text())

        def read(typed: str) -> str:
            action = " ".join(words(typed, "action"))
            if not position.situation.allows(action, view.hand):
                raise InputError(f"{typed!r} is not legal here")
            return action

        def hint() -> None:
            advice = cardsolve.truc.advise(view)
            print(advice._table().as_text())
            if advice.note:
                print(Prose(advice.note).as_text())

        return ask(", ".join(view.actions), read, hint, self._hints)

    def _answer(self, view: "truc.View") -> str:
        with progress_bars():
            action = self._bot(view)
        print(f"Your opponent {'plays' if len(action) == 1 else 'says'} {action}.")
        return action

    def _play_round(self, game: "truc.Game", seat: int) -> "truc.Round":
        """Play a round to its end. Once the user has acted, the record is saved at every step."""
        from cardsolve._core.files import write_text
        from cardsolve.truc._play.match import states_of
        from cardsolve.truc._rules.record import heading, line_of

        states: list[truc.Round] = []
        for state in states_of(game, (self._ask, self._answer), self._rng):
            has_acted = any(earlier.seat == seat for earlier in states)
            states.append(state)
            if (has_acted or state.over) and not state.redeal_due:
                write_text(self._record, heading(game.rules) + self._lines + line_of(states, seat))
        self._lines += line_of(states, seat)
        return states[-1]

    def play(self, game: "truc.Game") -> "truc.Game":
        """Play a game to its end."""
        while game.winner is None:
            print("\nA new deal. You have {} and your opponent {}.".format(*game.points))
            seat = int(game.dealer == _YOU)
            end = self._play_round(game, seat)
            taker = "You take" if end.winner == seat else "Your opponent takes"
            print("The round is void." if end.winner is None else f"{taker} the round.")
            game = game.after(end)
        print(f"\n{'You win' if game.winner == _YOU else 'Your opponent wins'} the game.")
        return game


def _bot(policy: Path | None, rules: "truc.Rules", seed: int | None) -> "truc.Bot":
    whole = None if policy is None else cardsolve.truc.GamePolicy(policy)
    if whole and whole.rules != rules:
        raise InputError(f"{policy} is for {whole.rules}; give the same rule options")
    return cardsolve.truc.Bot(whole, seed)


def _play_games(table: _Table, rules: "truc.Rules", rubber: bool) -> None:
    games = cardsolve.truc.Rubber(rules)
    games = games.after(table.play(games.next_game()))
    while rubber and games.winner is None:
        print("Games: you {}, your opponent {}.".format(*games.games))
        games = games.after(table.play(games.next_game()))
    if rubber:
        print(f"{'You win' if games.winner == _YOU else 'Your opponent wins'} the rubber.")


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
) -> None:
    """Play against the solution. The record is saved after every step."""
    rng = random.Random(seed)
    bot = _bot(policy, rules, rng.getrandbits(64))
    with new_record(record, "truc") as path, SolvingAhead(rules) as ahead:
        try:
            _play_games(_Table(bot, rng, hints, path, ahead), rules, rubber)
        except Quit:
            print()
        finally:
            if path.exists() and path.stat().st_size:
                print(f"To see what each decision cost: cardsolve truc review {printable(path)}")


@with_rules
def review(
    rules: "truc.Rules",
    file: Annotated[Path, Argument(help="A record, saved by truc play or typed.")],
    resolve: Resolve = True,
    as_json: options.Json = False,
) -> None:
    """List each decision in a record by the win chance that it lost."""
    with progress_bars():
        verdicts = cardsolve.truc.review(file, rules=rules, resolve=resolve)
    total = sum(verdict.loss for verdict in verdicts)
    if as_json:
        decisions = [verdict._asdict() for verdict in verdicts]
        print_json({"loss": total, "unit": "win chance", "decisions": decisions})
        return
    table = Table(
        ["Lost", "Score", "Seat", "Hand", "History", "Played", "Advised", "Likeliest"],
        [
            [
                f"{v.loss:.2%}{'?' * (not v.on_path)}",
                "{}-{}".format(*v.score),
                *(v.seat, v.hand, v.history, v.action, f"{v.probability:.0%}", v.best),
            ]
            for v in verdicts
        ],
    )
    print(table.as_text())
    print(f"\n{len(verdicts)} decisions lost {total:.2%} of a game in all.")
    if not all(verdict.on_path for verdict in verdicts):
        print(Prose(_SOLVED_AGAIN if resolve else _GUESSED).as_text())


@with_rules
def match(
    rules: "truc.Rules",
    against: Annotated[str, Option(help="random, never-bluff, always-raise or bot.")],
    games: Annotated[int, Option(help="How many games, in mirrored pairs.")] = 1000,
    seed: options.Seed = 0,
    policy: PolicyFile = None,
    as_json: options.Json = False,
) -> None:
    """Measure the solution's win rate against another player."""
    bot = _bot(policy, rules, seed)
    other = cardsolve.truc.player(against, policy=bot._policy, seed=seed + 1)
    with progress_bars():
        found = cardsolve.truc.match(bot, other, games=games, seed=seed, rules=rules)
    if as_json:
        print_json(found._asdict() | {"unit": found.unit})
    else:
        print(found._sentence("The solution"))
