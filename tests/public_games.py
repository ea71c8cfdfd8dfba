"""Games that are given by their public trees, and the same games written deal by deal."""

import runpy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from small_games import Written

from cardsolve import Chance, Decision, End

EXAMPLES = Path(__file__).parents[1] / "examples"
Leduc = runpy.run_path(str(EXAMPLES / "leduc.py"))["Leduc"]


@dataclass
class Public(Written):
    """A public tree written out: the turn after each string of moves."""

    hands: object
    weights: object


def higher_wins(count):
    return np.sign(np.subtract.outer(range(count), range(count)))


def public_kuhn(times=1, plus=0):
    """Kuhn poker, whose value is -1/18. p passes and b bets."""
    turns = {line: Decision(len(line) % 2, line, "pb") for line in ("", "p", "b", "pb")}
    turns |= {"bp": End(times + plus), "pbp": End(-times + plus)}
    for line, stake in ("pp", 1), ("bb", 2), ("pbb", 2):
        turns[line] = End(stake, higher_wins(3) * times + plus / stake)
    return Public(turns, (list("JQK"), list("JQK")), 1 - np.eye(3))


def von_neumann(count):
    """Each antes 1. Player 0 may bet 2, and player 1 then calls or folds. It is worth 1/9."""
    showdown = higher_wins(count).astype(np.int8)
    turns = {"": Decision(0, "", "pb"), "b": Decision(1, "b", "pb"), "bp": End(1)}
    turns |= {"p": End(1, showdown), "bb": End(3, showdown)}
    return Public(turns, (range(count), range(count)), 1)


class LiarsDice:
    """One die each, with sixes wild. Bid 6q + f claims q + 1 dice of face f + 1, and 12 calls."""

    hands, weights = (range(6), range(6)), np.ones((6, 6))

    def start(self):
        return ()

    def turn(self, bids):
        if bids[-1:] != (12,):
            return Decision(
                len(bids) % 2, str(bids), range(bids[-1] + 1, 13) if bids else range(12)
            )
        more, face = divmod(bids[-2], 6)
        shows = np.array([die in (face, 5) for die in range(6)], int)
        return End((-1) ** len(bids), np.where(shows[:, None] + shows > more, 1, -1))

    def after(self, bids, bid):
        return (*bids, bid)


def random_public_game(seed, depth=4, most_hands=4, masked=0.5):
    """Weights and chances rule out some deals, actions need some hands, and a few are secret."""
    rng, turns, offered = np.random.default_rng(seed), {}, {}
    shape = tuple(rng.integers(1, most_hands + 1, 2))
    shapes = shape, shape, (shape[0], 1), (1, shape[1])
    shared = [None, rng.normal(size=shape), rng.integers(-2, 3, shape)]

    def chances():
        size = rng.integers(1, 4), *rng.choice([*map(np.array, shapes)]) * rng.integers(0, 2)
        odds = rng.random(np.maximum(size, 1)) * (rng.random(np.maximum(size, 1)) < 0.7)
        odds[0] += odds.sum(axis=0) == 0
        odds /= odds.sum(axis=0)
        return dict(zip("xyz", odds if all(size) else odds.ravel().tolist(), strict=False))

    def actions(player):
        names = "abc"[: rng.integers(1, 4)]
        is_open = rng.random((len(names), shape[player])) < 0.6
        is_open[-1] |= ~is_open.any(axis=0)
        return dict(zip(names, is_open, strict=True)) if rng.random() < masked else names

    def grow(state, known):
        if len(state) == depth or (len(state) > 1 and rng.random() < 0.15):
            array = rng.choice(
                np.array([*shared, rng.normal(size=shapes[rng.integers(4)])], object)
            )
            turns[state] = End(int(rng.integers(-3, 4)), array)
            return
        mover = int(rng.integers(3))
        if mover == 2:
            turns[state] = Chance(moves := chances())
        else:
            moves = offered.setdefault((mover, known[mover]), actions(mover))
            turns[state] = Decision(mover, known[mover], moves)
        is_secret = rng.random() < 0.2
        for move in moves:
            heard = [
                move.upper() if each == mover else "?" if is_secret else move for each in (0, 1)
            ]
            grow(state + move, [own + more for own, more in zip(known, heard, strict=True)])

    grow("", ["", ""])
    weights = 7 * rng.random(shape) * (rng.random(shape) < 0.7)
    weights[0, 0] += not weights.any()
    return Public(turns, [[f"h{hand}" for hand in range(count)] for count in shape], weights)


class DealByDeal:
    """The same game as an ordinary one. An information set is known as "hand/information"."""

    def __init__(self, game):
        self.game, self.shape = game, tuple(map(len, game.hands))

    def start(self):
        return None

    def after(self, state, move):
        if state is None:
            return move, self.game.start()
        return state[0], self.game.after(state[1], move)

    def turn(self, state):
        if state is None:
            weights = np.broadcast_to(self.game.weights, self.shape)
            return Chance(dict(np.ndenumerate(weights / weights.sum())))
        deal, turn = state[0], self.game.turn(state[1])
        if isinstance(turn, Chance):
            return Chance({move: self.at(each, deal) for move, each in turn.outcomes.items()})
        if isinstance(turn, End):
            return End(turn.payoff * (1 if turn.array is None else self.at(turn.array, deal)))
        hand, actions = deal[turn.player], turn.actions
        if isinstance(actions, dict):
            actions = [action for action in actions if actions[action][hand]]
        name = self.game.hands[turn.player][hand]
        return Decision(turn.player, f"{name}/{turn.information}", actions)

    def at(self, array, deal):
        return float(np.broadcast_to(array, self.shape)[deal])


def as_dealt(policy):
    """A public game's policy, or a lock, under the names that `DealByDeal` gives."""
    return [{f"{hand}/{text}": mix for (text, hand), mix in own.items()} for own in policy]
