"""What a game must offer to be played.

A game is a list of states, none of which ever changes. Its deals and the opponent's luck follow
from one seed and from the actions so far. So undoing drops states, and resuming takes the recorded
actions again.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State")


class Question(NamedTuple):
    """A turn of the user's.

    Attributes:
        position: In words.
        choices: What he may do, for the prompt.
        only: His action, if just one is legal.
        read: Makes an action of what he types, or raises InputError.
        hint: Gives the advice.
        help: How to type an action here.
        formality: Whether a turn with one action is skipped even when input is not a terminal.
    """

    position: str
    choices: str
    only: str | None
    read: Callable[[str], str]
    hint: Callable[[], str]
    help: str
    formality: bool = False


class Table(Protocol[State]):
    """One game between the user and an opponent, who may play several seats."""

    def is_over(self, state: State) -> bool:
        """Whether there is no more to play."""

    def question(self, state: State) -> Question | None:
        """The user's turn, or None if it is the opponent's."""

    def answer(self, state: State) -> str:
        """The opponent's action, which is always the same in the same state."""

    def after(self, state: State, action: str) -> State:
        """The next state. When a deal ends, the next is dealt."""

    def greeting(self, state: State) -> str:
        """What the user is told on sitting down."""

    def news(self, before: State, after: State) -> Iterable[str]:
        """What he is told of one action."""

    def text(self, state: State) -> str:
        """The record."""
