"""Advice on any legal position of one solved round."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import true_or_false
from cardsolve._core.errors import InputError
from cardsolve.truc._advice.advice import (
    ANY_HAND,
    BLOCKED,
    COARSE,
    GIVEN_HANDS,
    GUESS,
    ON_PATH,
    OWN_SLIP,
    POINTLESS,
    SLIPPED,
    WHY_REFUSE,
    Advice,
    Mix,
)
from cardsolve.truc._advice.first_trick import Bounds, FirstTrick
from cardsolve.truc._advice.pointless import Prospect, first_best, prospects
from cardsolve.truc._advice.resolving import ActiveStrategy, Resolver, tolerance
from cardsolve.truc._advice.strategy import MEASURES, PAYOFF, PublicNode, Strategy
from cardsolve.truc._advice.valuation import TREMBLE
from cardsolve.truc._rules.hands import (
    RankNumbers,
    hands,
    names,
    numbered,
    orderings_with,
    possible_hands,
)
from cardsolve.truc._rules.notation import Position
from cardsolve.truc._rules.ranges import Against, read_against
from cardsolve.truc._rules.rules import DEALER, Hand, Play, Rules
from cardsolve.truc._rules.situation import card_of, face_down, is_down
from cardsolve.truc._solver.settings import Policy
from cardsolve.truc._tree.dominance import with_restes
from cardsolve.truc._tree.graph import (
    HIDE,
    NOBODY,
    WORDS,
    action_name,
    edge_of,
    tree_play,
    winner_of,
)
from cardsolve.truc._tree.payoffs import Payoffs


class Question(NamedTuple):
    """The checked arguments of `advise`."""

    position: Position
    resolve: bool
    against: tuple[float, ...] | None  # By each hand that the opponent may hold.


def checked_question(
    position: Position, rules: Rules, resolve: bool, against: Against | None
) -> Question:
    """Check the options that a caller passed with a position."""
    resolve = true_or_false("resolve", resolve)
    if against is None:
        return Question(position, resolve, None)
    if not resolve:
        raise InputError("against needs a subgame to be solved, so it cannot go with resolve=False")
    return Question(position, resolve, read_against(against, position, rules))


class Lookup(NamedTuple):
    """Where the answer to a question is to be read."""

    active: ActiveStrategy
    node: PublicNode  # In that strategy.
    cards: RankNumbers  # The hand as the tree has it, with any card that is hidden.
    hand: int  # Its number.
    reach: float  # Under the stored policy.
    pruned: bool  # Whether inferior actions are dropped, so that the mix agrees with the values.
    assumption: str  # What was assumed of the opponent, if that is not just the round's policy.


class Adviser:
    """Answers questions from one round's policy. It trusts its arguments to have been checked.

    Args:
        weights: As for a `Strategy`.
        first_trick: Its values, if they are stored.
        exploits: Whether the policy exploits a habit. It is then always given as it stands.
        compact: As for a `Strategy`.

    Attributes:
        stored: The policy as it stands.
        resolver: What each seat plays by, once subgames have been solved again.
        near_equilibrium: Whether advice follows the resolver.
    """

    def __init__(
        self,
        payoffs: Payoffs,
        bounds: Bounds,
        weights: Callable[[], Sequence[Policy]],
        first_trick: FirstTrick | None = None,
        exploits: bool = False,
        compact: bool = False,
    ) -> None:
        self.payoffs, self.bounds, self._exploits = payoffs, bounds, exploits
        self._first_trick = first_trick
        known = first_trick.nodes if first_trick else {}
        self.stored = Strategy(payoffs, weights, known, compact=compact)
        subgames = first_trick.subgames if first_trick else {}
        self.resolver = Resolver(self.stored, bounds.exploitability, subgames)
        # A rough policy, or one that exploits a habit, is not meant to agree with its values.
        self.near_equilibrium = not exploits and bounds.exploitability <= tolerance(payoffs)

    def advise(
        self, position: Position, resolve: bool = True, against: tuple[float, ...] | None = None
    ) -> Advice:
        """Advice for the player to act."""
        probabilities, values, note, reach, risk = self._answer(position, resolve, against)
        if position.situation.may_propose:  # It will be refused, and the round goes on as before.
            values["propose"] = sum(probabilities[action] * values[action] for action in values)
            probabilities["propose"] = 0.0
        return Advice(
            probabilities,
            values,
            self.payoffs.unit,
            self.bounds.exploitability,
            reach if self._is_as_played(position) else 0.0,
            position,
            self.payoffs.score,
            risk=None if against is None else risk,
            _note=note,
            _on_path=reach > ON_PATH and not note and not position.has_proposal,
            _rules=self.payoffs.rules if self.payoffs.rules.vira else None,
        )

    def _answer(
        self, position: Position, resolve: bool, against: tuple[float, ...] | None
    ) -> tuple[Mix, Mix, str, float, float]:
        """The mix and the values of every legal action, then the note, the reach and the risk."""
        if not self.in_tree(position):
            found = self.off_the_tree(Question(position, resolve, against))[1]
            values = {action: each.value for action, each in found.items()}
            return first_best(values), values, POINTLESS, 0.0, 0.0
        lookup = self.look_up(position, resolve, against)
        mix, values = self.mix_and_values(position, lookup)
        if self.payoffs.rules.stakes:
            legal = position.situation.actions(position.hand)
            values |= self._pointless_values(
                position, lookup, [a for a in legal if a not in mix], values
            )
            mix, values = {a: mix.get(a, 0.0) for a in legal}, {a: values[a] for a in legal}
        return mix, values, self.note(position, lookup), lookup.reach, lookup.active.gain

    def _is_as_played(self, position: Position) -> bool:
        """The policy never proposes a redeal, nor says raise for mon reste."""
        play = tree_play(self.payoffs.rules, self.payoffs.score, position.play)
        return not position.has_proposal and play is not None and play == self._play(position.play)

    def in_tree(self, position: Position) -> bool:
        """Whether the position has a node. Only Truco's can be without one: see `pointless.py`."""
        return tree_play(self.payoffs.rules, self.payoffs.score, position.play) is not None

    def look_up(
        self, position: Position, resolve: bool = True, against: tuple[float, ...] | None = None
    ) -> Lookup:
        """Find the strategy to answer from, and solve what that needs."""
        play, seat = self._play(position.play), position.situation.seat
        active, pruned = ActiveStrategy(self.stored), resolve and self.near_equilibrium
        assumption = ""
        if against is not None:
            if self.stored.node(play).seat != NOBODY:
                assumption = ANY_HAND if len(set(against)) == 1 else GIVEN_HANDS
                if position.situation.hidden[1 - seat]:
                    against = tuple(against[kept] for kept, _ in hands(len(against), 2))
                active, pruned = self.resolver.against(play, seat, against), True
        elif pruned:
            active = self.resolver.active(play, seat)
            if active.strategy is not self.stored:
                assumption = SLIPPED if active.slipped else COARSE
        strategy, cards = self._as_in_tree(active.strategy, play, position, seat)
        hand = self._number_of(cards)
        if strategy is not active.strategy:
            active, pruned, reach = active._replace(strategy=strategy), False, 0.0
        else:
            reach = self._reach(play, seat, hand)
        return Lookup(active, strategy.node(play), cards, hand, reach, pruned, assumption)

    def _number_of(self, cards: RankNumbers) -> int:
        return numbered(tuple(range(self.stored.graph.ranks)), len(cards))[cards]

    def _as_in_tree(
        self, strategy: Strategy, play: Play, position: Position, seat: int
    ) -> tuple[Strategy, RankNumbers]:
        """A seat's hand with any card that it has hidden, and the strategy that values it."""
        hidden = [card_of(action) for action in position.played[seat] if is_down(action)]
        cards = tuple(map(position.situation.cards.index, (*position.hand, *hidden)))
        if hidden and cards[0] > cards[1]:
            if strategy.has_own_pack:  # It is such a strategy already.
                return strategy, (cards[0], cards[0])
            return strategy.with_higher_hidden(play, seat, *cards), (cards[0], cards[0])
        return strategy, cards

    def mix_and_values(self, position: Position, lookup: Lookup) -> tuple[Mix, Mix]:
        """The probability and the value of each action that the tree has."""
        situation, strategy, node = position.situation, lookup.active.strategy, lookup.node
        if situation.offer == "propose":
            agreed = self.payoffs.for_seat(DEALER, self.bounds.value)
            refused = self.dealers_value(lookup.hand, PAYOFF)
            return {"agree": 0.0, "refuse": 1.0}, {"agree": agreed, "refuse": refused}
        if node.seat == NOBODY:  # The sixth card, with no bet to be had.
            (card,) = position.hand
            winner = winner_of(situation.after(card))
            return {card: 1.0}, {card: self.payoffs.to(situation.seat, winner, situation.stake)}
        _, edges, rows = strategy.index.information_set(node.state, lookup.cards)
        actions = [action_name(situation, edge, position.hand) for edge in edges]
        if lookup.pruned:
            weights, values, _ = self.resolver.pruned(strategy, node.play)
        else:
            weights, _, values = strategy.action_values(node.play)
        by_action = dict(zip(actions, values[rows].tolist(), strict=True))
        return as_mix(actions, weights[rows].tolist()), by_action

    def _pointless_values(
        self, position: Position, lookup: Lookup, actions: list[str], others: Mix
    ) -> Mix:
        """The values of actions that the tree leaves out, beside those of the `others`."""
        situation, strategy, seat = (
            position.situation,
            lookup.active.strategy,
            position.situation.seat,
        )
        found = {}
        for action in actions:
            if edge_of(situation, action) == HIDE:
                (higher, lower), play = lookup.cards, (*lookup.node.play, WORDS[HIDE])
                hiding = strategy.with_higher_hidden(play, seat, lower, higher)
                value = hiding.valuation(play, seat, PAYOFF).rows.values[
                    self._number_of((lower, lower))
                ]
                # It can show more only if the policy plays the better hand less well than it might.
                found[action] = min(float(value), others[face_down(position.hand[-1])])
            elif is_down(action):
                found[action] = self.payoffs.to(seat, 1 - seat, situation.stake)
            else:
                opposing = self.opposing_range(position, seat, strategy)
                found[action] = prospects(self.payoffs, situation, (), opposing, (action,))[
                    action
                ].value
        return found

    def off_the_tree(self, question: Question) -> tuple[dict[Hand, float], dict[str, Prospect]]:
        """What the opponent may hold, and the prospects of each action, after a pointless one."""
        (position, _, against), situation = question, question.position.situation
        opposing = self.opposing_range(position, situation.seat, against=against)
        actions = situation.actions(position.hand)
        return opposing, prospects(self.payoffs, situation, position.hand, opposing, actions)

    def mix(self, position: Position) -> Mix:
        """The stored mix. It needs no values, unless the player himself has slipped."""
        situation, seat = position.situation, position.situation.seat
        if self.in_tree(position) and situation.offer != "propose":
            node = self.stored.node(self._play(position.play))
            strategy, cards = self._as_in_tree(self.stored, node.play, position, seat)
            if node.seat != NOBODY and strategy is self.stored:
                hand, edges, rows = self.stored.index.information_set(node.state, cards)
                weights = self.stored.weights_at(node)[rows].tolist()
                if node.ranges[seat].item(0, hand) and any(weights):
                    actions = [action_name(situation, edge, position.hand) for edge in edges]
                    return dict.fromkeys(situation.actions(position.hand), 0.0) | as_mix(
                        actions, weights
                    )
        return self.advise(position, resolve=False).probabilities

    def reach_and_mix(self, position: Position) -> tuple[float, Mix]:
        """Those of the advice, without the work of valuing the pointless actions."""
        if not self.in_tree(position):
            return 0.0, self.advise(position).probabilities
        lookup, never = (
            self.look_up(position),
            dict.fromkeys(position.situation.actions(position.hand), 0.0),
        )
        reach = lookup.reach if self._is_as_played(position) else 0.0
        return reach, never | self.mix_and_values(position, lookup)[0]

    def note(self, position: Position, lookup: Lookup | None) -> str:
        """What was assumed, or else what to know before trusting the values."""
        if lookup is None:
            return POINTLESS
        strategy, node = lookup.active.strategy, lookup.node
        if position.situation.offer == "propose":
            return WHY_REFUSE
        if node.seat == NOBODY:  # The result is known.
            return ""
        opposing_reach = strategy.opposing_reach(node.play, node.seat).item(lookup.hand)
        if opposing_reach < strategy.blocked_below(node).item(lookup.hand):
            return BLOCKED if lookup.pruned else GUESS
        return lookup.assumption or (OWN_SLIP if lookup.reach <= ON_PATH else "")

    def opposing_range(
        self,
        position: Position,
        seat: int,
        strategy: Strategy | None = None,
        against: tuple[float, ...] | None = None,
    ) -> dict[Hand, float]:
        """What the opponent of the `seat` with the position's hand may hold, likeliest first."""
        found: dict[Hand, float] = {}
        for cards, chance in self.unseen_range(position, seat, strategy, against).items():
            held = cards[: position.situation.held(1 - seat)]
            found[held] = found.get(held, 0.0) + chance
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def unseen_range(
        self,
        position: Position,
        seat: int,
        strategy: Strategy | None = None,
        against: tuple[float, ...] | None = None,
    ) -> dict[Hand, float]:
        """The same, with any card that he has usefully hidden after the one that he holds.

        This is Bayes' rule, from the cards seen and what he does with each hand under a `strategy`.
        By default that is the one which the seat's advice follows. Off the tree he may hold any
        hand, or those that are given as `against`.
        """
        rules, situation = self.payoffs.rules, position.situation
        if self.in_tree(position):
            play, size = self._play(position.play), situation.unseen(1 - seat)
            if strategy is None:
                resolved = self.near_equilibrium
                strategy = self.resolver.active(play, seat).strategy if resolved else self.stored
            strategy, cards = self._as_in_tree(strategy, play, position, seat)
            node = strategy.node(play)
            with np.errstate(under="ignore"):
                plan = strategy.believed_plan(node, 1 - seat)
                weights = (strategy.chances(node, seat)[self._number_of(cards)] * plan).tolist()
        else:
            size, seen = situation.held(1 - seat), position.hand + position.cards_played
            weights = (possible_hands(rules, size, seen) * np.array(against or 1)).tolist()
        ranked = sorted(zip(names(rules, size), weights, strict=True), key=lambda item: -item[1])
        total = sum(weights)
        return {cards: weight / total for cards, weight in ranked if weight > 1e-12 * total}

    def dealers_value(self, hand: int, measure: int) -> float:
        """What the dealer expects with a hand, before any play."""
        if self._first_trick:
            return self._first_trick.dealers_values[measure].item(hand)
        return self.stored.dealers_values(measure).item(hand)

    def first_trick(self) -> FirstTrick:
        """Work out all that ordinary questions about the first trick need, to be stored."""
        dealers = [self.stored.dealers_values(measure) for measure in MEASURES]
        nodes = self.stored.first_trick(seats=(0, 1))
        return FirstTrick(self.bounds, dealers, nodes, self.resolver.ordinary_subgames())

    def _play(self, actions: Play) -> Play:
        """The line to look up. Only a habit can tell a raise for the whole game from mon reste."""
        play = tree_play(self.payoffs.rules, self.payoffs.score, actions)
        assert play is not None
        return play if self._exploits else with_restes(self.payoffs, play)

    def _reach(self, play: Play, seat: int, hand: int) -> float:
        """The chance of a position under the stored policy, as precisely as a table holds it."""
        node = self.stored.node(play)
        dealt = orderings_with(self.stored.graph.ranks, node.played[seat]).item(hand)
        opposing = self.stored.opposing_reach(play, seat).item(hand)
        reach = node.ranges[seat].item(0, hand) * dealt * opposing
        return float(np.float32(reach)) if reach > TREMBLE else 0.0


def as_mix(actions: Sequence[str], weights: Sequence[int]) -> Mix:
    """Probabilities in proportion to some weights."""
    total = sum(weights)
    return {action: weight / total for action, weight in zip(actions, weights, strict=True)}
