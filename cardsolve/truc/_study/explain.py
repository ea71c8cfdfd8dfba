"""The reasons behind a piece of advice."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.checks import native, quoted
from cardsolve._core.display import Block, Lines, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.treeplex import follow
from cardsolve.truc._game.rounds import round_and_position
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.position import Position
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, Rules, in_order
from cardsolve.truc._solution.adviser import Adviser
from cardsolve.truc._solution.analysis import SLIP
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._tree.face_up import VALUE_ABOVE, possible_hands, strength
from cardsolve.truc._tree.graph import NOBODY
from cardsolve.truc._tree.sweep import Plans, sweep

_HANDS_SHOWN = 10


@public
@shown
@dataclass(frozen=True)
class Explanation:
    """What the player to act can infer. `print` shows it as `--why` does.

    Attributes:
        opponent: The chance of each hand that the opponent may still hold, likeliest first.
        round_chance: The chance of taking this round, if both keep to the policy.
        strength: The share of all hands that the unseen cards could make which his beats face up.
        bet: What a bet would be: "value" if `strength` is above a half, else "bluff". None if no
            bet is legal.

    Examples:
        >>> from cardsolve import truc
        >>> why = truc.explain("7 A 9", "K", me=8, opponent=10)
        >>> round(why.strength, 2), why.bet
        (1.0, 'value')
    """

    opponent: dict[str, float] = field(repr=False)
    round_chance: float
    strength: float
    bet: str | None

    def _blocks(self) -> list[Block]:
        bet = {"value": ", so a bet is for value", "bluff": ", so a bet is a bluff", None: ""}
        lines = [
            f"You take this round {self.round_chance:.1%} of the time.",
            f"Face up, your hand beats {self.strength:.1%} of all possible hands{bet[self.bet]}.",
        ]
        likeliest = list(self.opponent.items())[:_HANDS_SHOWN]
        rows = [[hand or "nothing", f"{chance:.1%}"] for hand, chance in likeliest]
        return [Lines(lines), Table(["Opponent holds", "Chance"], rows)]


@public
def explain(
    solution: Solution | Text | View | None = None,
    hand: Text | View | None = None,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
) -> Explanation:
    """Give the reasons behind the advice on a position.

    Call it just as `advise` is called. Or put a solved round first, to explain that policy instead.

    Args:
        solution: A solved round. Leave it out for the whole game's solution.
        hand: As for `advise`.
        history: As for `advise`.
        me: His points, if no solution is given.
        opponent: The other player's points, likewise.
        rules: The rule options, likewise.

    Returns:
        The opponent's likely hands, the chance of taking the round, and the hand's strength.

    Raises:
        InputError: If the position cannot arise.

    Examples:
        >>> from cardsolve import truc
        >>> why = truc.explain("7 A 9", "K", me=8, opponent=10)
        >>> round(why.round_chance, 2)
        1.0
        >>> truc.explain(truc.solution_at((10, 8)), "7 A 9", "K") == why
        True
    """
    if solution is not None and not isinstance(solution, Solution):
        # There is no solution, so the hand came first, and any history second.
        if hand is not None and words(history, "history"):
            raise InputError(f"expected a solved round before the hand, not {quoted(solution)}")
        solution, hand, history = None, solution, history if hand is None else hand
    if hand is None:
        raise InputError("give the hand to explain, as in truc.explain('7 A 9', 'K')")
    if solution is None:
        solution, position = round_and_position(hand, history, me, opponent, rules)
    elif rules is not None or (native(me), native(opponent)) != (0, 0):
        raise InputError("a solution holds its own score and rules, so give no others")
    else:
        position = solution._position(hand, history)
    adviser = solution._adviser
    situation, (first, second) = position.situation, position.played
    share = strength(solution.rules, situation, situation.seat, position.hand, first + second)
    bet = ("value" if share > VALUE_ABOVE else "bluff") if situation.bets() else None
    return Explanation(_beliefs(adviser, position), _round_chance(adviser, position), share, bet)


def _beliefs(adviser: Adviser, position: Position) -> dict[str, float]:
    """Bayes' rule, from the cards seen and what the opponent's policy does with each hand."""
    rules, other = adviser.payoffs.rules, 1 - position.situation.seat
    size, seen = position.situation.held(other), position.hand + sum(position.played, ())
    line = zip(adviser.index.places(position.play), position.play, strict=True)
    moves = [(place, word) for place, word in line if place.seat == other]
    weights = {}
    for hand, weight in zip(
        names(rules.ranks, size), possible_hands(rules, size, seen), strict=True
    ):
        held = list(in_order(hand + position.played[other]))
        for place, word in moves if weight else ():
            weight *= adviser.chance_of(place, tuple(held), word) + SLIP
            if word in RANKS:
                weight /= held.count(word)  # Any of these copies might have been the one seen.
                held.remove(word)
        weights[" ".join(hand)] = float(weight)
    total = sum(weights.values())
    ranked = sorted(weights.items(), key=lambda item: -item[1])
    return {hand: weight / total for hand, weight in ranked if weight > 1e-12 * total}


@remember(2)
def _round_chances(adviser: Adviser, seat: int) -> dict[int, NDArray[np.float32]]:
    """By block, the seat's chance of the round after each of its rows."""
    forest, advised, found = adviser.forest, adviser.analysis(seat), {}

    def back_up(block: int, layers: NDArray[np.float64]) -> None:
        for layer in layers:
            follow(forest.blocks[block].shape.sides[seat].tree, advised[block].weights, layer)
        with np.errstate(invalid="ignore", under="ignore"):
            found[block] = (layers[0] / layers[1]).astype(np.float32)

    wins = (forest.graph.winner == seat)[forest.cells].astype(float)
    with Workers() as workers:
        opponent = Plans(forest, 1 - seat, adviser._policy, SLIP)
        sweep(opponent, [wins, np.ones_like(wins)], back_up, workers)
    return found


def _round_chance(adviser: Adviser, position: Position) -> float:
    situation, hand = position.situation, position.hand
    seat, place = situation.seat, adviser.index.place(position.play)
    if place.seat == NOBODY:
        return float(situation.after(hand[0]).winner == seat)
    chances = _round_chances(adviser, seat)
    if situation.offer == "propose":  # It will be refused, so this is the hand's entry row.
        return float(chances[0][names(adviser.forest.ranks, HAND_SIZE)[hand], 0])
    _, block, lane, rows = adviser.information_set(place, hand)
    weights = adviser.analysis(seat)[block].weights[rows, lane]
    return float(np.average(chances[block][rows, lane], weights=weights.astype(float)))
