"""Solve a game of your own, without OpenSpiel.

A bluffer is dealt a winning card one time in three. He may show it for the pot of 2, or bet 2 more,
which the caller calls or folds to. Theory says that he bluffs with a quarter of his losing cards,
and that the caller calls half the time.
"""

from fractions import Fraction

import cardsolve
from cardsolve import Chance, Decision, End


class Bluff:
    """A state is the tuple of moves so far, starting with the card."""

    def start(self) -> tuple[str, ...]:
        return ()

    def turn(self, state: tuple[str, ...]) -> Chance | Decision | End:
        match state:
            case ():
                return Chance({"winner": Fraction(1, 3), "loser": Fraction(2, 3)})
            case (card,):
                return Decision(0, f"holding a {card}", ["show", "bet"])
            case (_, "bet"):
                return Decision(1, "facing a bet", ["call", "fold"])  # He cannot see the card.
            case (_, "bet", "fold"):
                return End(1)
        stake = 3 if "call" in state else 1
        return End(stake if state[0] == "winner" else -stake)

    def after(self, state: tuple[str, ...], move: str) -> tuple[str, ...]:
        return (*state, move)


if __name__ == "__main__":
    solution = cardsolve.solve(Bluff(), algorithm="lp")
    bluffer, caller = solution.policy()
    print(solution)
    print(f"Bluff with {bluffer['holding a loser']['bet']:.0%} of losing cards.")
    print(f"Call {caller['facing a bet']['call']:.0%} of bets.")
