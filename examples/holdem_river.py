"""A river of no-limit hold'em, given by its public tree. It needs `pip install treys matplotlib`.

The big blind has called the button's raise, and a bet on the flop. Both checked the turn. The big
blind is player 0, and acts first. Values are in big blinds, over half of the pot.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from treys import Card, Evaluator

import cardsolve
from cardsolve import Decision, End

RANKS = "AKQJT98765432"
BOARD = "Ks 9h 5d 7c 2s"
BIG_BLIND = (
    "TT:0.5 99:0.5 88 77 66 55 44:0.5 33:0.5 22:0.25 AKo:0.25 AQo:0.5 AJo:0.5 A9o A9s A5s A5o "
    "KQo KJo KTo K9o KTs K9s K8s K7s K6s K5s K4s K3s K2s QJs QTs Q9s Q5s QJo QTo Q9o "
    "JTs J9s JTo J9o T9s T9o 98s 97s 96s 98o 87s:0.5 86s 85s 76s 75s 65s 54s"
)
BUTTON = (
    "KK:0.25 QQ JJ TT 99:0.1 88 66 44 33 22 AQs AJs ATs A9s A8s A7s A5s A4s A3s A2s AQo AJo ATo "
    "A9o KTo:0.5 KTs:0.5 K8s K6s K4s K3s K2s:0.5 QJs:0.5 QTs:0.5 Q9s Q8s QJo:0.5 QTo:0.5 JTs:0.3 "
    "J9s JTo:0.3 T9s T9o 98s 87s 86s:0.2 76s 65s 54s"
)


def read_range(text: str | None, board: list[str]) -> dict[str, float]:
    """The weight of each pair of hole cards in a range such as "AA KQs:0.5". None is any two."""
    given = dict(each.partition(":")[::2] for each in (text or "").split())
    cards = [rank + suit for rank in RANKS for suit in "shdc" if rank + suit not in board]
    weights = {}
    for high, low in itertools.combinations(cards, 2):
        kind = "" if high[0] == low[0] else "s" if high[1] == low[1] else "o"
        name = high[0] + low[0] + kind
        if text is None or name in given:
            weights[high + low] = float(given.get(name) or 1)
    return weights


class Betting(NamedTuple):
    """The moves so far, and what each player has put in on the river."""

    moves: tuple[str, ...] = ()
    put_in: tuple[float, float] = (0, 0)


class River:
    """Each bet or raise is one of the `sizes`, as a share of the pot, up to the `stack`."""

    def __init__(
        self,
        board: str = BOARD,
        ranges: tuple[str | None, str | None] = (BIG_BLIND, BUTTON),
        pot: float = 10,
        stack: float = 95,
        sizes: Sequence[float] = (0.33, 0.75, 1.5),
        most_bets: int = 3,
    ) -> None:
        self.pot, self.stack, self.sizes, self.most_bets = pot, stack, sizes, most_bets
        first, second = (read_range(text, board.split()) for text in ranges)
        self.hands = list(first), list(second)

        evaluator, shared = Evaluator(), [Card.new(card) for card in board.split()]
        held = [np.array([[Card.new(h[:2]), Card.new(h[2:])] for h in own]) for own in self.hands]
        places = [np.array([evaluator.evaluate(h.tolist(), shared) for h in own]) for own in held]
        self.showdown = np.sign(places[1] - places[0][:, None])  # The best hand has place 1.
        clash = (held[0][:, None, :, None] == held[1][None, :, None, :]).any(axis=(2, 3))
        self.weights = np.outer([*first.values()], [*second.values()]) * ~clash

    def start(self) -> Betting:
        return Betting()

    def turn(self, state: Betting) -> Decision | End:
        moves, player = state.moves, len(state.moves) % 2
        stake, bet = self.pot / 2 + min(state.put_in), max(state.put_in)
        if moves[-1:] == ("fold",):
            return End(stake if player == 0 else -stake)
        if moves[-1:] == ("call",) or moves == ("check", "check"):
            return End(stake, self.showdown)

        actions = ["fold", "call"] if bet else ["check"]
        if bet < self.stack and len(moves) - moves.count("check") < self.most_bets:
            totals = {min(bet + size * (self.pot + 2 * bet), self.stack) for size in self.sizes}
            actions += [f"{'raise' if bet else 'bet'} {total:.1f}" for total in sorted(totals)]
        return Decision(player, ", ".join(moves), actions)

    def after(self, state: Betting, move: str) -> Betting:
        put_in, player = list(state.put_in), len(state.moves) % 2
        if move == "call":
            put_in[player] = max(put_in)
        elif move not in ("check", "fold"):
            put_in[player] = float(move.split()[1])
        return Betting((*state.moves, move), (put_in[0], put_in[1]))


if __name__ == "__main__":
    river = River()
    solution = cardsolve.solve(river, exploitability=river.pot / 1000)
    print(solution)
    solution.plot("", "river.png")
    print("The big blind's first move is drawn in river.png.")
