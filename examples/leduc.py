"""Leduc poker for any number of ranks, given by its public tree. With 3 its value is -0.0856."""

import numpy as np

import cardsolve
from cardsolve import Chance, Decision, End

State = tuple[str, ...]  # The first round's moves; then the board card and the second round's too.


class Leduc:
    """Each player antes 1. A round has up to two bets: of 2, and of 4 once the board is turned."""

    def __init__(self, ranks: int = 3) -> None:
        cards = [f"{rank}{suit}" for rank in range(1, ranks + 1) for suit in "hs"]
        self.hands = cards, cards
        self.weights = 1 - np.eye(len(cards))  # They cannot hold the same card.
        self.boards, self.showdowns = {}, {}
        rank = np.arange(len(cards)) // 2
        for at, board in enumerate(cards):
            not_held = np.arange(len(cards)) != at
            self.boards[board] = np.outer(not_held, not_held) / (len(cards) - 2)
            strength = np.where(rank == rank[at], ranks, rank)  # A pair beats any rank.
            self.showdowns[board] = np.sign(strength[:, None] - strength)

    def start(self) -> State:
        return ("",)

    def turn(self, state: State) -> Chance | Decision | End:
        moves = state[-1]  # Of this round: f folds, c checks or calls, and r bets or raises.
        player, bets = len(moves) % 2, moves.count("r")
        bet, before = (2, 1) if len(state) == 1 else (4, 1 + 2 * state[0].count("r"))
        if moves.endswith("f"):
            lost = before + bet * (bets - 1)
            return End(lost if player == 0 else -lost)
        if len(moves) < 2 or moves.endswith("r"):
            return Decision(player, " ".join(state).strip(), ["cr", "fcr", "fc"][bets])
        if len(state) == 1:
            return Chance(self.boards)
        return End(before + bet * bets, self.showdowns[state[1]])

    def after(self, state: State, move: str) -> State:
        return (*state, move, "") if move in self.boards else (*state[:-1], state[-1] + move)


if __name__ == "__main__":
    solution = cardsolve.solve(Leduc(ranks=13))
    print(solution)
    for card in "1h", "7h", "13h":
        print(f"Open with a bet {solution.policy()[0]['', card]['r']:.0%} of the time with {card}.")
