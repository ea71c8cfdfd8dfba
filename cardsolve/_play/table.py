"""A game between the user and a bot, which the terminal and the browser both play.

The deals and the bot's mixing follow from one seed and from the actions so far. So a game is only
a list of states: undoing drops some, and resuming takes the recorded actions again.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from cardsolve._play.protocol import DealT, Game
from cardsolve._play.saved_games import Setup

GameT = TypeVar("GameT", bound=Game | None)  # None is for a single deal, played for points.


class State(NamedTuple, Generic[DealT, GameT]):
    """How a game stands after some action.

    Attributes:
        deals: Those that are over, and then the one in hand.
        seats: The user's seat in each.
        game: The score after the deals that are over.
    """

    deals: tuple[DealT, ...]
    seats: tuple[int, ...]
    game: GameT

    @property
    def deal(self) -> DealT:
        """The deal in hand. It is over only if the whole game is."""
        return self.deals[-1]

    @property
    def seat(self) -> int:
        """The user's seat in that deal."""
        return self.seats[-1]

    @property
    def is_users_turn(self) -> bool:
        return self.deal.seat == self.seat and not self.deal.over

    @property
    def is_forced(self) -> bool:
        """Whether the seat to act has only one legal action."""
        return len(self.deal.actions()) == 1


class Prompt(NamedTuple):
    """A turn of the user's, in words: the position, what he may do, and how to type it."""

    position: str
    choices: str
    help: str


class Table(ABC, Generic[DealT, GameT]):
    """One game, in which a bot plays every seat but the user's.

    Each game's subclass deals the cards, makes the bot and finds the words.

    Attributes:
        setup: The seed, the opponent and the user's first seat.
        user: His number among the players of the game.
        states: The first, and one for each action since.
    """

    def __init__(self, setup: Setup, game: GameT) -> None:
        self.setup = setup
        self.user = setup.seat if game is None else game.player(setup.seat)
        self.states = [self._with_next_deal(State((), (), game))]

    @property
    def now(self) -> State[DealT, GameT]:
        return self.states[-1]

    @property
    def over(self) -> bool:
        return self.now.deal.over

    def take(self, action: str) -> None:
        """Take an action for the seat to act. When a deal ends, it is scored and the next dealt."""
        deal = self._after_chance(self.now.deal.after(action))
        state = self.now._replace(deals=(*self.now.deals[:-1], deal))
        if deal.over and state.game is not None:
            game: Any = state.game.after(deal)
            state = state._replace(game=game)
            if not game.over:
                state = self._with_next_deal(state)
        self.states.append(state)

    def undo(self) -> bool:
        """Go back to the last turn at which the user had a choice. Return whether there was one."""
        for at in reversed(range(len(self.states) - 1)):
            if self.states[at].is_users_turn and not self.states[at].is_forced:
                del self.states[at + 1 :]
                return True
        return False

    def saved_text(self, note: str = "") -> str:
        """The text of the saved game: its record, any comment lines in `note`, and its setup."""
        return self.record() + note + self.setup.comment()

    def _with_next_deal(self, state: State[DealT, GameT]) -> State[DealT, GameT]:
        deals, seats, game = state
        seat = self.setup.seat
        if game is not None:
            seat = next(seat for seat in itertools.count() if game.player(seat) == self.user)
        return State((*deals, self._next_deal(deals, game)), (*seats, seat), game)

    # Hooks that a subclass may override.

    def read(self, typed: str) -> str:
        """The legal action that the user means by some text. Raises InputError if there is none."""
        return self.now.deal.after(typed).history[-1]

    def is_formality(self, state: State[DealT, GameT]) -> bool:
        """Whether a turn is so empty that the user is never asked to take it."""
        return False

    def _after_chance(self, deal: DealT) -> DealT:
        """The deal in hand, with any cards that are due in the middle of it."""
        return deal

    # Those that it must.

    @abstractmethod
    def _next_deal(self, earlier: tuple[DealT, ...], game: GameT) -> DealT:
        """The deal that follows some others. It is always the same for the same seed."""

    @abstractmethod
    def bot_action(self) -> str:
        """What the bot does now. It is always the same in the same state."""

    @abstractmethod
    def prompt(self) -> Prompt:
        """How to ask the user for his action."""

    @abstractmethod
    def hint(self) -> str:
        """The advice for the user's turn."""

    @abstractmethod
    def greeting(self) -> str:
        """What he is told on sitting down, or after an undo."""

    @abstractmethod
    def news(self, before: State[DealT, GameT], after: State[DealT, GameT]) -> Iterable[str]:
        """What he is told of one action."""

    @abstractmethod
    def record(self) -> str:
        """The game so far, with every hand."""
