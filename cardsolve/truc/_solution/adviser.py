"""Look up advice in a solved round's policy and its analysis."""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._core.once import lock_for
from cardsolve._engine.solution import Result
from cardsolve.truc._rules.hands import deal_chance, names
from cardsolve.truc._rules.position import Position
from cardsolve.truc._rules.rules import DEALER, HAND_SIZE, RANKS, Hand, in_order
from cardsolve.truc._solution.advice import Advice
from cardsolve.truc._solution.analysis import Analysis, analyse
from cardsolve.truc._solver.policy import Policy
from cardsolve.truc._tree.graph import NOBODY, winner_of
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.row_index import Place, index_of


class InformationSet(NamedTuple):
    """Where a hand's actions after a history lie in the forest."""

    actions: list[str]
    block: int
    lane: int
    rows: slice  # Among the acting seat's rows in the block.


class _Choice(NamedTuple):
    probabilities: dict[str, float]
    values: dict[str, float]
    reach: float


class Adviser:
    """Answers for any legal position of one solved round. Each seat is analysed on first need."""

    def __init__(self, payoffs: Payoffs, policy: Policy, result: Result) -> None:
        self.payoffs, self.forest = payoffs, payoffs.forest
        self._policy, self._result = policy, result
        self._analyses: dict[int, list[Analysis]] = {}
        self.index = index_of(payoffs.rules, payoffs.score)

    def analysis(self, seat: int) -> list[Analysis]:
        """By block, the analysis of the seat's rows."""
        if seat not in self._analyses:
            with lock_for(self, seat):
                if seat not in self._analyses:  # Another thread may just have made it.
                    self._analyses[seat] = analyse(self.payoffs, self._policy, seat)
        return self._analyses[seat]

    def advised(self) -> Policy:
        """The policy as advice gives it, with the best action after a seat's own slip."""
        policy = np.zeros_like(self._policy)
        for seat in (0, 1):
            for block, analysis in zip(self.forest.blocks, self.analysis(seat), strict=True):
                policy[block.rows[seat]] = analysis.weights
        return policy

    def information_set(self, place: Place, hand: Hand) -> InformationSet:
        """The acting seat's, when it holds `hand`."""
        actions, first = self.index.rows(place, hand)
        block, lane, row = self.forest.locate(place.seat, first)
        return InformationSet(actions, block, lane, slice(row, row + len(actions)))

    def chance_of(self, place: Place, hand: Hand, action: str) -> float:
        """How often the stored policy takes an action."""
        actions, block, lane, rows = self.information_set(place, hand)
        in_block = self._policy[self.forest.blocks[block].rows[place.seat]]
        weights = in_block[rows, lane].tolist()
        return float(weights[actions.index(action)] / max(1, sum(weights)))

    def advise(self, position: Position) -> Advice:
        """Advice for the player to act."""
        situation = position.situation
        if situation.offer == "propose":
            choice = self._answer_proposal(position.hand)
        elif (place := self.index.place(position.play)).seat == NOBODY:
            choice = self._show_down(position, place)
        else:
            choice = self._look_up(place, position.hand)
        probabilities, values, reach = choice
        if situation.may_propose:  # It will be refused, and the round goes on as it would have.
            values["propose"] = sum(probabilities[action] * values[action] for action in values)
            probabilities["propose"] = 0.0
        elif position.history[0] == "propose":
            reach = 0.0
        exploitability = (self._result.upper - self._result.lower) / 2
        unit, score = self.payoffs.unit, self.payoffs.score
        return Advice(probabilities, values, unit, exploitability, reach, position, score)

    def _look_up(self, place: Place, hand: Hand) -> _Choice:
        actions, block, lane, rows = self.information_set(place, hand)
        analysis = self.analysis(place.seat)[block]
        weights = analysis.weights[rows, lane].tolist()
        total = sum(weights)
        return _Choice(
            {action: weight / total for action, weight in zip(actions, weights, strict=True)},
            dict(zip(actions, analysis.value[rows, lane].tolist(), strict=True)),
            analysis.reach.item(rows.start, lane),
        )

    def _answer_proposal(self, hand: Hand) -> _Choice:
        entry_row = names(self.forest.ranks, HAND_SIZE)[hand]
        values = {
            "agree": self.payoffs.for_seat(DEALER, self._result.value),
            "refuse": self.analysis(DEALER)[0].value.item(entry_row, 0),
        }
        return _Choice({"agree": 0.0, "refuse": 1.0}, values, 0.0)

    def _show_down(self, position: Position, last: Place) -> _Choice:
        """The sixth card with no bet to be had. It has no row, but both hands are known."""
        (card,), situation = position.hand, position.situation
        held = [list(cards) for cards in position.played]
        held[situation.seat].append(card)
        chances = [deal_chance(self.payoffs.rules, in_order(held[0]), in_order(held[1]))]
        for place, word in zip(self.index.places(position.play), position.play, strict=True):
            chances.append(self.chance_of(place, in_order(held[place.seat]), word))
            if word in RANKS:
                held[place.seat].remove(word)
        stake = self.forest.graph.situations[last.state].stake
        paid = self.payoffs.of(winner_of(situation.after(card)), stake)
        value = self.payoffs.for_seat(situation.seat, paid)
        return _Choice({card: 1.0}, {card: value}, math.prod(chances))
