"""What habits mean: how they limit each decision, and the mix of a player who keeps to them.

A decision is taken in two steps. First comes the *move*: to play a card, to raise or to say mon
reste; or else to accept or concede. Then comes the card. A habit bears on one step.

A step has three options, which start as one *group* with a share of 1. A habit splits each group
that has both options that it names and others. The named part gets the habit's chance of the share,
and the rest gets what is left. A group that it cannot split stays as it is, so an earlier habit
wins, and none forbids the last legal action. Within a group the player is free.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._study.habits.decisions import Decisions, Mask
from cardsolve.truc._study.habits.habit import ALWAYS, ANSWERS, NEVER, PLAYS, Habit

Numbers = NDArray[np.floating[Any]]

# Which of the three moves each verb names.
_MOVES = {
    "bet": (1, 2),
    "bluff": (1, 2),
    "raise": (1,),
    "reste": (2,),
    "accept": (1,),
    "concede": (2,),
}


class Step(NamedTuple):
    """The groups of one step. The first axes are its options, and the rest are decisions."""

    share: Numbers  # (3, ...) that of the option's group; 0 if it is forbidden or not legal
    together: Mask  # (3, 3, ...) whether two options are in one group, and that has a share

    @classmethod
    def free(cls, legal: Mask) -> "Step":
        """A free choice among the legal options."""
        return cls(legal.astype(float), legal[:, None] & legal)

    def at(self, decisions: Any) -> "Step":
        """The same for some of the decisions."""
        return Step(self.share[:, decisions], self.together[:, :, decisions])

    def split(self, named: Mask, chance: float, where: Mask) -> "Step":
        """The groups after a habit that applies `where`."""
        apart = self.together & (named[:, None] != named) & where
        share = np.where(apart.any(axis=1), np.where(named, chance, 1 - chance), 1) * self.share
        return Step(share, self.together & ~apart & (share > 0))

    def total(self, weights: Numbers) -> Numbers:
        """By option, the weight of its whole group."""
        return np.asarray((self.together * weights).sum(axis=1))

    def best(self, values: Numbers) -> Mask:
        """Which options have the highest value in their group."""
        beaten = (self.together & (values > values[:, None])).any(axis=1)
        return np.asarray((self.share > 0) & ~beaten)

    def mix(self, weights: Numbers, spare: NDArray[Any]) -> Numbers:
        """Each group's share, spread by `weights`, or by `spare` where they give it nothing."""
        weights = np.where(self.total(weights) > 0, weights, spare.astype(weights.dtype))
        return _ratio(self.share * weights, self.total(weights))

    def overlap(self, mix: Numbers) -> Numbers:
        """How much of a mix fits within the groups' shares."""
        total = self.total(mix)
        return np.asarray((np.minimum(total, self.share) * _ratio(mix, total)).sum(axis=0))


class Limits(NamedTuple):
    """What some habits leave open at each decision."""

    move: Step
    card: Step
    # The cards that a habit of always or never winning or spoiling rules out. The weight that the
    # equilibrium gave them goes to all other actions. That of any other card stays with the cards.
    struck: Mask

    @classmethod
    def of(cls, habits: Iterable[Habit], decisions: Decisions) -> "Limits":
        """The limits that habits set, taken in order."""
        cards, bets = decisions.legal[:HAND_SIZE], decisions.legal[HAND_SIZE:]
        moves = np.vstack([cards.any(axis=0), bets])
        limits = cls(Step.free(moves), Step.free(cards), np.zeros_like(cards))
        for habit in habits:
            limits = limits.after(habit, decisions)
        return limits

    def after(self, habit: Habit, decisions: Decisions) -> "Limits":
        """The limits with one more habit."""
        where, chance = decisions.meeting(habit.conditions), float(habit.chance)
        if habit.verb in PLAYS:
            card = self.card.split(decisions.cards_named(habit.verb), chance, where)
            strikes = habit.verb in ("win", "spoil") and habit.chance in (ALWAYS, NEVER)
            struck = self.struck | (strikes & (card.share == 0) & (self.card.share > 0))
            return Limits(self.move, card, struck)
        where &= decisions.answering == (habit.verb in ANSWERS)
        if habit.verb == "bluff":
            where &= decisions.weak
        named = np.isin(range(3), _MOVES[habit.verb])[:, None]
        return self._replace(move=self.move.split(named, chance, where))

    def at(self, decisions: Any) -> "Limits":
        """The same for some of the decisions, which may be an array of any shape."""
        return Limits(self.move.at(decisions), self.card.at(decisions), self.struck[:, decisions])

    def in_single_precision(self) -> "Limits":
        """The same, for work on a whole round's rows."""
        move, card = (
            step._replace(share=step.share.astype(np.float32)) for step in (self.move, self.card)
        )
        return Limits(move, card, self.struck)

    def leave_no_choice(self) -> bool:
        """Whether every action's chance is fixed, at every decision."""
        return all(step.together.sum(axis=1).max() <= 1 for step in (self.move, self.card))

    def differ_from(self, other: "Limits") -> Mask:
        """By decision, whether the two limit it differently."""
        moves, cards = self.move.share != other.move.share, self.card.share != other.card.share
        return np.asarray((moves | cards).any(axis=0))

    def mix(self, usual: Numbers, values: Numbers) -> Numbers:
        """By slot, the chances of a player who keeps as near to the `usual` ones as he may.

        Where they give a group nothing, he takes its action of the highest value.
        """
        usual_cards, card_values = usual[:HAND_SIZE] * ~self.struck, values[:HAND_SIZE]
        best_cards = self.card.best(card_values)
        cards = self.card.mix(usual_cards, best_cards)

        playing = np.where(best_cards, card_values, -np.inf).max(axis=0)
        spare = self.move.best(_moves(playing, values)).astype(usual.dtype)
        spare[0] *= best_cards.sum(axis=0)  # Equal actions share evenly, cards and bets alike.
        moves = self.move.mix(_moves(usual_cards.sum(axis=0), usual), spare)
        return np.concatenate([moves[0] * cards, moves[1:]])

    def change(self, usual: Numbers) -> Numbers:
        """By decision, how much of the `usual` chances the limits do not allow."""
        playing = usual[:HAND_SIZE].sum(axis=0)
        allowed = playing * self.card.overlap(_ratio(usual[:HAND_SIZE], playing))
        return np.asarray(usual.sum(axis=0) - self.move.overlap(_moves(allowed, usual)))


def _moves(playing: Numbers, by_slot: Numbers) -> Numbers:
    """A figure for each move, from that for playing a card and those of the last two slots."""
    return np.concatenate([playing[None], by_slot[HAND_SIZE:]])


def _ratio(part: Numbers, whole: Numbers) -> Numbers:
    return np.asarray(part / np.where(whole > 0, whole, 1))
