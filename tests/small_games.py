"""Small games for the general solver's tests, and plain recursions to check it against."""

import math
import random
from dataclasses import dataclass

from cardsolve import Chance, Decision, End

COLUMNS = ["player", "information", "action", "probability", "name", "reach", "value"]


@dataclass
class Written:
    """A game written out: the turn after each string of moves."""

    turns: dict

    def start(self):
        return ""

    def turn(self, state):
        return self.turns[state]

    def after(self, state, move):
        return state + move


# Matching pennies in which heads pays double: each plays heads 2/5 of the time, for a value of 1/5.
PENNIES = {"": Decision(0, "coin", "ht")} | dict.fromkeys("ht", Decision(1, "coin", "ht"))
PENNIES |= {"hh": End(2), "ht": End(-1), "th": End(-1), "tt": End(1)}


def kuhn(times=1, plus=0):
    """Kuhn poker, whose value is -1/18. A deal is one letter, and p passes and b bets."""
    deals = dict(zip("ABCDEF", ["JQ", "JK", "QJ", "QK", "KJ", "KQ"], strict=True))
    turns = {"": Chance(dict.fromkeys(deals, 1 / 6))}
    for deal, cards in deals.items():
        showdown = 1 if "JQK".index(cards[0]) > "JQK".index(cards[1]) else -1
        for line in "", "p", "b", "pb":
            turns[deal + line] = Decision(len(line) % 2, cards[len(line) % 2] + line, "pb")
        ends = {"pp": showdown, "bp": 1, "pbp": -1, "bb": 2 * showdown, "pbb": 2 * showdown}
        turns |= {deal + line: End(paid * times + plus) for line, paid in ends.items()}
    return Written(turns)


def random_game(seed, depth=5):
    """A game of perfect recall, in which each move is seen by its maker and perhaps the other."""
    rng, turns, widths = random.Random(seed), {}, {}

    def grow(state, known):
        if len(state) == depth or (len(state) > 1 and rng.random() < 0.15):
            turns[state] = End(rng.choice([rng.randint(-5, 5), rng.gauss(0, 3)]))
            return
        mover = rng.choice([0, 1, None])
        if mover is None:
            weights = [math.exp(rng.gauss(0, 1)) for _ in range(rng.randint(1, 3))]
            chances = dict(zip("xyz", (each / sum(weights) for each in weights), strict=False))
            turns[state], moves = Chance(chances), list(chances)
        else:
            moves = "abc"[: widths.setdefault((mover, known[mover]), rng.randint(1, 3))]
            turns[state] = Decision(mover, known[mover], moves)
        seen = [rng.random() < 0.4 for _ in range(2)]
        for move in moves:
            heard = [move.upper() if each == mover else move * seen[each] for each in (0, 1)]
            grow(state + move, [own + more for own, more in zip(known, heard, strict=True)])

    grow("", ["", ""])
    return Written(turns)


def mix_at(game, policy, state):
    turn = game.turn(state)
    return turn.outcomes if isinstance(turn, Chance) else policy[turn.player][turn.information]


def payoff_from(game, policy, state=""):
    """What player 0 expects."""
    if isinstance(turn := game.turn(state), End):
        return turn.payoff
    mix = mix_at(game, policy, state)
    return sum(chance * payoff_from(game, policy, state + move) for move, chance in mix.items())


def chance_of(game, policy, state, without=None):
    """That play comes to a state, perhaps leaving out one player's part in that."""
    steps = [(state[:at], move) for at, move in enumerate(state)]
    return math.prod(
        mix_at(game, policy, before)[move]
        for before, move in steps
        if getattr(game.turn(before), "player", "chance") != without
    )
