"""Answer a question about any legal position of one solved round."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import true_or_false
from cardsolve._core.errors import InputError
from cardsolve.truc._advice import notes
from cardsolve.truc._advice.advice import ON_PATH, Advice
from cardsolve.truc._advice.against import Against, read_against
from cardsolve.truc._advice.beliefs import SLIP
from cardsolve.truc._advice.first_trick import Bounds, FirstTrick, Play
from cardsolve.truc._advice.options import tolerance
from cardsolve.truc._advice.slips import Line, Lines
from cardsolve.truc._advice.strategy import Spot, Strategy
from cardsolve.truc._rules.hands import names, number_of, orderings_with
from cardsolve.truc._rules.position import Position
from cardsolve.truc._rules.rules import DEALER, Hand
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.graph import NOBODY, winner_of
from cardsolve.truc._tree.needless import with_restes
from cardsolve.truc._tree.payoffs import Payoffs

Mix = dict[str, float]


class Basis(NamedTuple):
    """What an answer rests on."""

    line: Line
    spot: Spot  # In the line's strategy.
    hand: int
    reach: float  # Under the stored policy.
    checked: bool  # Whether the mix is made to agree with the values.
    assumed: str  # What was assumed of the opponent, if that is not just the round's policy.


class Adviser:
    """Advice from one round's policy. `Strategy` explains the first arguments.

    A policy that `exploits` a habit is always given as it stands.

    Attributes:
        stored: The policy as it stands.
        lines: What each seat plays by, once subgames have been solved again.
        near_equilibrium: Whether advice follows those lines.
    """

    def __init__(
        self,
        payoffs: Payoffs,
        bounds: Bounds,
        weights: Callable[[], Sequence[Policy]],
        first_trick: FirstTrick | None = None,
        exploits: bool = False,
    ) -> None:
        self.payoffs, self.bounds, self._exploits = payoffs, bounds, exploits
        self._first_trick = first_trick
        self.stored = Strategy(payoffs, weights, first_trick.nodes if first_trick else {})
        subgames = first_trick.subgames if first_trick else {}
        self.lines = Lines(self.stored, bounds.exploitability, subgames)
        # A rough policy, or one that exploits a habit, is not meant to agree with its values.
        self.near_equilibrium = not exploits and bounds.exploitability <= tolerance(payoffs)

    def basis(
        self, position: Position, resolve: bool = True, against: Against | None = None
    ) -> Basis:
        """Find the strategy to answer from, and solve what that needs."""
        resolve, seat = true_or_false("resolve", resolve), position.situation.seat
        if against is not None and not resolve:
            raise InputError(
                "against needs a subgame to be solved, so it cannot go with resolve=False"
            )
        play, checked = self._play(position), resolve and self.near_equilibrium
        line, assumed = Line(self.stored), ""
        if against is not None:
            weights = read_against(against, position, self.payoffs.rules)
            if self.stored.spot(play).seat != NOBODY:
                line, checked = self.lines.against(play, seat, weights), True
                assumed = notes.ANY_HAND if len(set(weights)) == 1 else notes.GIVEN_HANDS
        elif checked:
            line = self.lines.at(play, seat)
            if line.strategy is not self.stored:
                assumed = notes.SLIPPED if line.slipped else notes.COARSE
        hand = number_of(self.payoffs.rules.ranks, position.hand)
        return Basis(
            line, line.strategy.spot(play), hand, self._reach(play, seat, hand), checked, assumed
        )

    def advise(
        self, position: Position, resolve: bool = True, against: Against | None = None
    ) -> Advice:
        """Advice for the player to act."""
        basis, situation = self.basis(position, resolve, against), position.situation
        probabilities, values = self.choice(position, basis)
        if situation.may_propose:  # It will be refused, and the round goes on as it would have.
            values["propose"] = sum(probabilities[action] * values[action] for action in values)
            probabilities["propose"] = 0.0

        reach, note = basis.reach, self.note(position, basis)
        talked = position.history[:1] == ("propose",)
        as_played = basis.spot.play == respelt(position.play, sixes=False)
        return Advice(
            probabilities,
            values,
            self.payoffs.unit,
            self.bounds.exploitability,
            0.0 if talked or not as_played else reach,
            position,
            self.payoffs.score,
            risk=None if against is None else basis.line.gain,
            _note=note,
            _on_path=reach > ON_PATH and not note and not talked,
        )

    def opposing_range(
        self, position: Position, seat: int, line: Line | None = None
    ) -> dict[Hand, float]:
        """What the opponent of the `seat` with the position's hand may hold, the likeliest first.

        This is Bayes' rule, from the cards seen and what he does with each hand in a `line`. By
        default that is the line which the seat's advice follows.
        """
        play, rules = self._play(position), self.payoffs.rules
        if line is None:
            line = self.lines.at(play, seat) if self.near_equilibrium else Line(self.stored)
        spot, hand = line.strategy.spot(play), number_of(rules.ranks, position.hand)
        with np.errstate(under="ignore"):
            plan = line.strategy.plan(spot, 1 - seat, believed=True)
            weights = (line.strategy.chances(spot, seat)[hand] * plan).tolist()
        hands = names(rules.ranks, position.situation.held(1 - seat), rules.sixes)
        ranked = sorted(zip(hands, weights, strict=True), key=lambda item: -item[1])
        total = sum(weights)
        return {hand: weight / total for hand, weight in ranked if weight > 1e-12 * total}

    def dealers_outlook(self, hand: int, round_only: bool) -> float:
        """His value before any play, or else his chance of taking the round."""
        if self._first_trick:
            return self._first_trick.outlook[round_only].item(hand)
        return self.stored.dealers_outlook(round_only).item(hand)

    def first_trick(self) -> FirstTrick:
        """Work out all that ordinary questions about the first trick need, to be stored."""
        outlook = [self.stored.dealers_outlook(round_only) for round_only in (False, True)]
        nodes = self.stored.first_trick(seats=(0, 1))
        return FirstTrick(self.bounds, outlook, nodes, self.lines.ordinary_subgames())

    def _play(self, position: Position) -> Play:
        """The line to look up. Only a habit can tell a raise for the whole game from mon reste."""
        play = respelt(position.play, sixes=False)
        return play if self._exploits else with_restes(self.payoffs, play)

    def _reach(self, play: Play, seat: int, hand: int) -> float:
        spot = self.stored.spot(play)
        dealt = orderings_with(self.payoffs.rules.ranks, spot.played[seat]).item(hand)
        reach = spot.shares[seat].item(0, hand) * dealt * self.stored.masses(play, seat).item(hand)
        return float(np.float32(reach)) if reach > SLIP else 0.0

    def note(self, position: Position, basis: Basis) -> str:
        """What was assumed, or else what to know before trusting the values."""
        if position.situation.offer == "propose":
            return notes.WHY_REFUSE
        if basis.spot.seat == NOBODY:  # Both hands are known.
            return ""
        strategy, spot = basis.line.strategy, basis.spot
        if strategy.masses(spot.play, spot.seat).item(basis.hand) < strategy.least_mass(spot):
            return notes.BLOCKED if basis.checked else notes.GUESS
        return basis.assumed or (notes.OWN_SLIP if basis.reach <= ON_PATH else "")

    def mix(self, position: Position) -> Mix:
        """The stored mix. It needs no values, unless the player himself has slipped."""
        spot, situation = self.stored.spot(self._play(position)), position.situation
        if spot.seat != NOBODY and situation.offer != "propose":
            hand, actions, first = self.stored.index.choice(spot.state, position.hand)
            weights = self.stored.stored(spot)[first : first + len(actions)].tolist()
            if spot.shares[spot.seat].item(0, hand) and (total := sum(weights)):
                mix = {
                    action: weight / total for action, weight in zip(actions, weights, strict=True)
                }
                return mix | {"propose": 0.0} if situation.may_propose else mix
        return self.advise(position, resolve=False).probabilities

    def choice(self, position: Position, basis: Basis) -> tuple[Mix, Mix]:
        """The probability and the value of each action, but for proposing a redeal."""
        situation, strategy, spot = position.situation, basis.line.strategy, basis.spot
        if situation.offer == "propose":
            agreed = self.payoffs.for_seat(DEALER, self.bounds.value)
            refused = self.dealers_outlook(basis.hand, round_only=False)
            return {"agree": 0.0, "refuse": 1.0}, {"agree": agreed, "refuse": refused}
        if spot.seat == NOBODY:  # The sixth card, with no bet to be had.
            (card,) = position.hand
            paid = self.payoffs.of(winner_of(situation.after(card)), situation.stake)
            return {card: 1.0}, {card: self.payoffs.for_seat(situation.seat, paid)}
        _, actions, first = strategy.index.choice(spot.state, position.hand)
        if basis.checked:
            by_row, worths, _ = self.lines.options(strategy, spot.play)
        else:
            by_row, _, worths = strategy.figures(spot.play)
        rows = slice(first, first + len(actions))
        weights, values = by_row[rows].tolist(), worths[rows].tolist()
        mix = [weight / sum(weights) for weight in weights]
        return dict(zip(actions, mix, strict=True)), dict(zip(actions, values, strict=True))
