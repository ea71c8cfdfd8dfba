"""Advice on one position, looked up in a policy and its analysis."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.once import lock_for
from cardsolve._core.solution import Result
from cardsolve.truc._analysis import Analysis, analyse
from cardsolve.truc._graph import EDGES, LAST, RAISE, WORDS, winner_of
from cardsolve.truc._hands import deal_chance, names
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._policy import Policy
from cardsolve.truc._position import Position, describe
from cardsolve.truc._rules import DEALER, HAND_SIZE, SEATS, Hand, Score, in_order

ON_PATH = 1e-9  # The reach above which a position is on the equilibrium path.

_WHY_REFUSE = (
    "Always refuse, even if agreeing shows more for this hand: a dealer who agrees with bad hands "
    "gives away the good ones. Then play as if nothing had been said."
)
_OFF_PATH = (
    "The solution (almost) never comes here, so values rest on a guess at the opponent's hand. "
    "Where the mix passes over a higher value, it does so to stay unexploitable."
)


class RandomSource(Protocol):
    """A `random.Random` or a `numpy.random.Generator`."""

    def random(self) -> float:
        """A number from 0 up to 1."""


@dataclass(frozen=True)
class Advice:
    """What to do in a position.

    Attributes:
        probabilities: How often to take each legal action.
        values: What the player to act expects after each action, if both then keep to the policy.
        unit: The unit of the values: "win chance" or "points".
        exploitability: That of the round's policy, in the same unit.
        reach: The chance of the position, counting the deal and both players.
    """

    probabilities: dict[str, float]
    values: dict[str, float]
    unit: str
    exploitability: float
    reach: float
    _position: Position = field(repr=False)
    _score: Score | None = field(repr=False)

    @property
    def best(self) -> str:
        """The likeliest action. Always taking it is very exploitable: use `sample` to play."""
        return max(
            self.values, key=lambda action: (self.probabilities[action], self.values[action])
        )

    @property
    def on_path(self) -> bool:
        """Whether two players who keep to the solution come here with a chance above 1e-9."""
        return self.reach > ON_PATH

    @property
    def seat(self) -> str:
        """Who is to act: "non-dealer" or "dealer"."""
        return SEATS[self._position.situation.seat]

    @property
    def description(self) -> str:
        """The position in words."""
        return describe(self._position, self._score)

    @property
    def note(self) -> str:
        """What a reader should know before trusting the values; often nothing."""
        if self._position.situation.offer == "propose":
            return _WHY_REFUSE
        return "" if self.on_path else _OFF_PATH

    def sample(self, rng: RandomSource) -> str:
        """Draw an action with the advised probabilities."""
        if isinstance(rng, type) or not callable(getattr(rng, "random", None)):
            raise InputError(f"rng must be a random.Random or a numpy Generator, not {quoted(rng)}")
        left = rng.random()
        for action, probability in self.probabilities.items():
            left -= probability
            if left < 0:
                return action
        return self.best


class Place(NamedTuple):
    """Where a public history lies in the forest."""

    block: int
    lane: int
    node: int
    state: int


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
        self._skip = self.forest.graph.tables.skip.tolist()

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

    def chance_of(self, place: Place, hand: Hand, action: str) -> float:
        """How often the stored policy takes an action."""
        seat = self.forest.graph.tables.actor.item(place.state)
        actions, rows = self.rows(place, seat, hand)
        weights = self._policy[self.forest.blocks[place.block].rows[seat]][
            rows, place.lane
        ].tolist()
        return float(weights[actions.index(action)] / max(1, sum(weights)))

    def advise(self, position: Position) -> Advice:
        """Advice for the player to act."""
        situation = position.situation
        if situation.offer == "propose":
            choice = self._answer_proposal(position.hand)
        else:
            places = self.places(position.play)
            if self.forest.graph.moves[places[-1].state]:
                choice = self._look_up(places[-1], situation.seat, position.hand)
            else:
                choice = self._show_down(position, places)
        probabilities, values, reach = choice
        if situation.may_propose:  # It will be refused, and the round goes on as it would have.
            values["propose"] = sum(probabilities[action] * values[action] for action in values)
            probabilities["propose"] = 0.0
        elif position.history[0] == "propose":
            reach = 0.0
        exploitability = (self._result.upper - self._result.lower) / 2
        unit, score = self.payoffs.unit, self.payoffs.score
        return Advice(probabilities, values, unit, exploitability, reach, position, score)

    def places(self, play: tuple[str, ...]) -> list[Place]:
        """The place before each action, and after the last."""
        forest = self.forest
        block, lane, node, state = 0, 0, 0, forest.graph.root
        places = [Place(block, lane, node, state)]
        for done, word in enumerate(play, 1):
            node += self._skip[state][EDGES[word]]
            state = forest.graph.moves[state][EDGES[word]]
            if node in forest.blocks[block].shape.exits:
                (block, lane), node = forest.entrances[play[:done]], 0
            places.append(Place(block, lane, node, state))
        return places

    def rows(self, place: Place, seat: int, hand: Hand) -> tuple[list[str], slice]:
        """The actions of an information set, and its rows in the block."""
        tables = self.forest.graph.tables
        slots = tables.slot[tables.menu[place.state], names(self.forest.ranks, len(hand))[hand]]
        edges = [edge for edge, slot in enumerate(slots.tolist()) if slot >= 0]
        first = self.forest.blocks[place.block].shape.first_row.item(place.node, seat)
        first += slots.item(edges[0])
        actions = [hand[0] if edge == LAST else WORDS[edge] for edge in edges]
        return actions, slice(first, first + len(edges))

    def _look_up(self, place: Place, seat: int, hand: Hand) -> _Choice:
        actions, rows = self.rows(place, seat, hand)
        analysis = self.analysis(seat)[place.block]
        weights = analysis.weights[rows, place.lane].tolist()
        total = sum(weights)
        return _Choice(
            {action: weight / total for action, weight in zip(actions, weights, strict=True)},
            dict(zip(actions, analysis.value[rows, place.lane].tolist(), strict=True)),
            analysis.reach.item(rows.start, place.lane),
        )

    def _answer_proposal(self, hand: Hand) -> _Choice:
        entry_row = names(self.forest.ranks, HAND_SIZE)[hand]
        values = {
            "agree": self.payoffs.for_seat(DEALER, self._result.value),
            "refuse": self.analysis(DEALER)[0].value.item(entry_row, 0),
        }
        return _Choice({"agree": 0.0, "refuse": 1.0}, values, 0.0)

    def _show_down(self, position: Position, places: list[Place]) -> _Choice:
        """The sixth card with no bet to be had. It has no row, but both hands are known."""
        (card,), situation = position.hand, position.situation
        held = [list(cards) for cards in position.played]
        held[situation.seat].append(card)
        chances = [deal_chance(self.payoffs.rules, in_order(held[0]), in_order(held[1]))]
        for place, word in zip(places, position.play, strict=False):
            seat = self.forest.graph.tables.actor.item(place.state)
            chances.append(self.chance_of(place, in_order(held[seat]), word))
            if EDGES[word] < RAISE:
                held[seat].remove(word)
        stake = self.forest.graph.situations[places[-1].state].stake
        paid = self.payoffs.of(winner_of(situation.after(card)), stake)
        value = self.payoffs.for_seat(situation.seat, paid)
        return _Choice({card: 1.0}, {card: value}, math.prod(chances))
