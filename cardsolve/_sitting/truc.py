"""A game or a rubber between the user and a bot."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardsolve import truc
from cardsolve._answers.truc import of_view
from cardsolve._core.chance import seeded
from cardsolve._core.display import Prose
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line
from cardsolve._sitting.house_rules import SWITCH_HELP
from cardsolve._sitting.setup import Setup
from cardsolve._sitting.table import Question
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.position import describe, read_position
from cardsolve.truc._rules.record import RecordedRound, heading, line_of, read_record
from cardsolve.truc._rules.round import shuffled_hands
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS
from cardsolve.truc._rules.sixes import check_pack, respelt_prose

Hands = Sequence[Sequence[str]]  # The non-dealer's and the dealer's.

_HELP = (
    "Type a card to play it; they rank 7 8 A K Q J T 9. Before it you may raise the stake, or say "
    "reste to stake the whole game. Answer a bet with accept or concede. You may also concede at "
    "any turn. Before the first card the non-dealer may propose new hands, and the dealer may "
    "agree or refuse."
)


def scene_of(view: truc.View) -> dict[str, Any]:
    """What one seat sees of a round, for a page to draw. Pairs have his own part first."""
    board, own, other = view.board, view.seat, 1 - view.seat

    def who(seat: int | None) -> str | None:
        return None if seat is None else "you" if seat == own else "opponent"

    earlier = (view._replace(history=view.history[:done]) for done in range(len(view.history)))
    seats = [each.board.seat for each in earlier]
    return {
        **board._asdict(),
        "seat": SEATS[own],
        "hand": view.hand,
        "other_holds": HAND_SIZE - len(board.played[other]),
        "played": (board.played[own], board.played[other]),
        "tricks": [who(seat) for seat in board.tricks],
        "line": [(who(seat), action) for seat, action in zip(seats, view.history, strict=True)],
        "to_act": who(board.seat),
        "winner": who(board.winner),
        "actions": view.actions,
        "position": of_view(view),
    }


class State(NamedTuple):
    """The games that are over and the one in hand; by round, its states and the user's seat."""

    rubber: truc.Rubber
    game: truc.Game
    rounds: tuple[tuple[truc.Round, ...], ...] = ()
    seats: tuple[int, ...] = ()

    @property
    def now(self) -> truc.Round:
        """The round in hand."""
        return self.rounds[-1][-1]


class Start(NamedTuple):
    """How a sitting begins.

    Attributes:
        game: Before the first round.
        deals: The first deals, redeals too. Later ones are shuffled.
        played: The rounds of a record that is resumed.
        path: That record.
    """

    game: truc.Game
    deals: Sequence[Hands]
    played: Sequence[RecordedRound] = ()
    path: Path = Path()


def recorded_start(
    path: Path, asked: truc.Rules | None, setup: Setup, starred: bool
) -> tuple[Start, Setup]:
    """The start of a record, and a setup that agrees with it.

    With `starred`, a star in its first round gives the user's seat.
    """
    rules, rounds = read_record(path, asked)
    deals: list[Hands] = []
    for each in rounds:
        deals += zip(*each.deals, strict=True)
        if any(len(hand) < HAND_SIZE for hands in each.deals for hand in hands):
            with at_line(path, each.line):
                raise InputError("a game can be resumed only if every hand is given whole")
    if starred and len(rounds[0].reviewed) == 1:
        setup = setup._replace(seat=rounds[0].reviewed[0])
    return Start(truc.Game(rules, rounds[0].score), deals, rounds, path), setup


def rules_of_record(path: FilePath, asked: truc.Rules | None) -> truc.Rules:
    """The rules that a record is read by."""
    return read_record(path, asked)[0]


def _help(rules: truc.Rules) -> str:
    """How to type an action, and any house rules."""
    in_force = (sentence for name, sentence in SWITCH_HELP.items() if getattr(rules, name))
    return " ".join([respelt_prose(_HELP, rules.sixes), *in_force])


def _hint(view: truc.View) -> str:
    advice = truc.advise(view)
    blocks = advice._table(), Prose(advice.note)
    return "\n".join(block.as_text() for block in blocks).rstrip()


class TrucTable:
    """See `table.Table`. Player 1 deals first, so the user's first seat is his number too.

    Args:
        setup: The seed, the user's first seat, and whether it is a rubber.
        start: The score, and any cards and actions that are given.
        opponent: Makes the other player from a seed.
        thinking: Is told each position that the user is asked about, and its stake.
    """

    def __init__(
        self,
        setup: Setup,
        start: Start,
        opponent: Callable[[int], Callable[[truc.View], str]],
        thinking: Callable[[truc.View, int], None],
    ) -> None:
        self._setup, self._start = setup, start
        self._opponent, self._thinking, self._user = opponent, thinking, setup.seat

    def _hands(self, rounds: Sequence[Sequence[truc.Round]]) -> Hands:
        """Those of the next deal, or redeal, after some rounds."""
        place = sum(1 + ("agree" in states[-1].history) for states in rounds)
        place -= bool(rounds) and rounds[-1][-1].redeal_due
        if place < len(self._start.deals):
            return self._start.deals[place]
        rng = self._setup.shuffler()
        rng.getrandbits(64)  # A seed's first draw is not for the cards.
        return [shuffled_hands(rng, self._start.game.rules) for _ in range(place + 1)][-1]

    def _dealt(self, state: State) -> State:
        dealt = truc.Round.of(self._hands(state.rounds), state.game.score, state.game.rules)
        seat = int(state.game.dealer == self._user)
        return state._replace(rounds=(*state.rounds, (dealt,)), seats=(*state.seats, seat))

    def states(self) -> list[State]:
        """The first state, and those after each recorded action."""
        game, _, played, path = self._start
        states = [self._dealt(State(truc.Rubber(game.rules), game))]
        for number, recorded in enumerate(played, 1):
            with at_line(path, recorded.line):
                self._check_next(states[-1], number, recorded)
                for action in recorded.history:
                    states.append(self.after(states[-1], action))
        return states

    def _check_next(self, state: State, number: int, recorded: RecordedRound) -> None:
        if self.is_over(state):
            more = "" if self._setup.rubber else "; for a rubber, add --rubber"
            raise InputError(f"the game is over before this round{more}")
        if len(state.rounds) != number:
            raise InputError("the round before this one is not played to its end")
        if recorded.score != state.game.score:
            raise InputError("the rounds before make the score {}-{}".format(*state.game.score))

    def is_over(self, state: State) -> bool:
        return state.now.over

    def question(self, state: State) -> Question | None:
        if state.now.seat != state.seats[-1]:
            return None
        view = state.now.view()
        position = read_position(view.hand, view.history, view.rules, view.score)
        self._thinking(view, state.now.stake)

        def read(typed: str) -> str:
            action = " ".join(words(typed, "action"))
            if not position.situation.allows(action, view.hand):
                check_pack([action], view.rules)
                raise InputError(f"{typed!r} is not legal here")
            return action

        return Question(
            position=Prose(describe(position, view.score)).as_text(),
            choices=", ".join(view.actions),
            only=view.actions[0] if len(view.actions) == 1 else None,
            read=read,
            hint=functools.partial(_hint, view),
            help=_help(view.rules),
        )

    def answer(self, state: State) -> str:
        luck = seeded(f"{self._setup.seed} {len(state.rounds)} {len(state.now.history)}")
        return self._opponent(luck.getrandbits(63))(state.now.view())

    def after(self, state: State, action: str) -> State:
        def with_next(state: State, now: truc.Round) -> State:
            return state._replace(rounds=(*state.rounds[:-1], (*state.rounds[-1], now)))

        state = with_next(state, state.now.after(action))
        if state.now.redeal_due:
            return with_next(state, state.now.redeal(self._hands(state.rounds)))
        if not state.now.over:
            return state
        rubber, game = state.rubber, state.game.after(state.now)
        if game.over:
            rubber = rubber.after(game)
            if rubber.over or not self._setup.rubber:
                return state._replace(rubber=rubber, game=game)
            game = rubber.next_game()
        return self._dealt(state._replace(rubber=rubber, game=game))

    def _own_first(self, both: tuple[int, int]) -> tuple[int, int]:
        return both[self._user], both[1 - self._user]

    def _wins(self, winner: int | None) -> str:
        return "You win" if winner == self._user else "Your opponent wins"

    def greeting(self, state: State) -> str:
        points = "You have {} and your opponent {}.".format(*self._own_first(state.game.points))
        return f"\nRound {len(state.rounds)}. {points}"

    def news(self, before: State, after: State) -> Iterator[str]:
        seat, now = before.seats[-1], after.rounds[len(before.rounds) - 1][-1]
        action = now.history[-1]
        if before.now.seat != seat:
            yield f"Your opponent {'plays' if len(action) == 1 else 'says'} {action}."
        elif len(before.now.actions()) == 1 and action != "concede":
            yield f"You play {action}."
        if not now.over:
            return
        taker = "You take" if now.winner == seat else "Your opponent takes"
        yield "The round is void." if now.winner is None else f"{taker} the round."
        if after.rubber != before.rubber:
            yield f"\n{self._wins(before.game.after(now).winner)} the game."
            if after.rubber.over:
                yield f"{self._wins(after.rubber.winner)} the rubber."
            elif self._setup.rubber:
                yield "Games: you {}, your opponent {}.".format(
                    *self._own_first(after.rubber.games)
                )
        if not self.is_over(after):
            yield self.greeting(after)

    def scene(self, state: State) -> dict[str, Any]:
        """What the user sees, for a page to draw: the round in hand, and how the last one ended."""
        rounds = zip(state.rounds[-2:], state.seats[-2:], strict=True)
        *last, now = (scene_of(states[-1].view(seat)) for states, seat in rounds)
        about = {"number": len(state.rounds), "points": self._own_first(state.game.points)}
        return now | about | {"last_round": last[0] if last else None}

    def text(self, state: State) -> str:
        lines = (
            line_of(list(states), seat)
            for states, seat in zip(state.rounds, state.seats, strict=True)
        )
        return heading(state.game.rules) + "".join(lines)
