"""The protocol for a game in progress, which Le Truc and every form of Piquet meet.

A `Game` is a series of deals, and keeps the score. A `Deal` (in Le Truc, a round) holds the hidden
cards, and shows each seat a view of its own. Neither ever changes: `after` returns the next state.

A *seat* is a place in the order of play of one deal. A *player* keeps his number through a game,
and changes seat as the deal passes.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, TypeVar

Player = Callable[[Any], str]  # From a seat's view to its action.


class Deal(Protocol):
    """The whole state of one deal."""

    @property
    def seat(self) -> int:
        """The seat to act."""

    @property
    def over(self) -> bool:
        """Whether it has been played to its end."""

    @property
    def history(self) -> tuple[str, ...]:
        """Every action so far."""

    def actions(self) -> tuple[str, ...]:
        """The legal actions of the seat to act."""

    def view(self, seat: int | None = None) -> Any:
        """All that a seat knows. By default it is the seat to act."""

    def after(self, action: str) -> Self:
        """The next state. Raises InputError if the action is not legal."""


class Game(Protocol):
    """The score between two deals."""

    @property
    def over(self) -> bool:
        """Whether no more deals follow."""

    def player(self, seat: int) -> int:
        """The player who has a seat in the next deal."""

    def deal(self, rng: random.Random) -> Any:
        """The next `Deal`, from a shuffled pack."""

    def after(self, played: Any) -> Self:
        """The score after that deal is over."""


DealT = TypeVar("DealT", bound=Deal)
GameT = TypeVar("GameT", bound=Game)


def play_deal(
    deal: DealT, players: Sequence[Player], chance: Callable[[DealT], DealT] | None = None
) -> DealT:
    """Play a deal to its end. `players` are by seat, and each is given only his own view.

    If cards may be dealt in the middle, as for a redeal, `chance` deals any that are due.
    """
    while not deal.over:
        deal = deal.after(players[deal.seat](deal.view()))
        if chance:
            deal = chance(deal)
    return deal


def play_next_deal(
    game: GameT,
    players: Sequence[Player],
    rng: random.Random,
    chance: Callable[[Any], Any] | None = None,
) -> GameT:
    """Shuffle, play and score a game's next deal. `players` are by their numbers in the game."""
    by_seat = [players[game.player(seat)] for seat in range(len(players))]
    return game.after(play_deal(game.deal(rng), by_seat, chance))
