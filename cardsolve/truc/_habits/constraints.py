"""What habits mean: how they constrain each decision, and the mix of a player who keeps to them.

A *decision* stands for all the information sets that habits cannot tell apart: a situation, the
hand of the player to act, and whether that hand is weak. Arrays have room for five actions at each:
his cards from high to low, and then raise and reste, or else accept and concede.

A decision is taken in two steps. First comes the *move*: to play a card, to raise or to say mon
reste; or else to accept or concede. Then comes the card. A habit bears on one step.

A step has three options, which start as one *group* with a probability of 1. A habit splits each
group that has both options that it names and others. The named part gets the habit's share of the
group's probability, and the rest gets what is left. A group that it cannot split stays as it is, so
an earlier habit wins, and none forbids the last legal action. Within a group the player is free.
"""

import copy
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import InputError
from cardsolve.truc._habits.habit import (
    ALWAYS,
    ANSWERS,
    NEVER,
    PLAYS,
    SOME_RANK,
    Condition,
    Habit,
    Holding,
    ranks_from,
)
from cardsolve.truc._habits.parser import parse_habit
from cardsolve.truc._rules.hands import VALUE_ABOVE, cards_only, hands, number_of, wins_face_up
from cardsolve.truc._rules.notation import Position
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, SEATS, Rules, check_le_truc
from cardsolve.truc._rules.situation import Situation

Mask = NDArray[np.bool_]

ACTIONS = HAND_SIZE + 2
ACTION_INDEX = {"raise": 3, "reste": 4, "accept": 3, "concede": 4}
_NO_CARD = len(RANKS)


def _facts(situation: Situation) -> dict[str, str | None]:
    """The facts that do not concern the hand."""
    seat, tricks = situation.seat, situation.tricks
    return {
        "facing": situation.offer,
        "seat": SEATS[seat],
        "role": "leader" if seat == situation.leader else "follower",
        "trick": str(len(tricks) + 1),
        "first trick": {seat: "won", 1 - seat: "lost", None: "spoilt"}[tricks[0]]
        if tricks
        else None,
        "stake": "single" if situation.stake == 1 else "raised",
        "lead": cards_only(situation).lead,
    }


def _wins_whatever_is_held(situation: Situation, winner: int) -> Mask:
    """By the hand of the player to act, whether `winner` forces the round against any other."""
    forced = wins_face_up(situation, winner)
    return np.asarray(forced.all(axis=1 - situation.seat))


class Decisions:
    """The decisions in some situations. They lie along the last axis of every array.

    Attributes:
        starts: By situation, its first decision. One follows for each hand, all of them strong.
        weak_offset: How much later the same decision comes with a weak hand.
        cards: Shape (3, decisions): the place in `RANKS` of each card held, or one past the last.
        legal: Shape (5, decisions): whether there is such an action. Equal cards use their first.
        lead: The place of the card that he has yet to answer, or -1.
    """

    def __init__(self, situations: Sequence[Situation], ranks: int) -> None:
        # Situations that differ only in the size of a raised stake share their decisions.
        kinds: dict[tuple[object, ...], int] = {}
        self._kinds: list[Situation] = []
        numbers = []
        for situation in situations:
            key = cards_only(situation), situation.offer, situation.bets(), situation.stake > 1
            if key not in kinds:
                kinds[key] = len(self._kinds)
                self._kinds.append(situation)
            numbers.append(kinds[key])

        held = [hands(ranks, each.held(each.seat)) for each in self._kinds]
        sizes = np.array([len(each) for each in held])
        self.ranks, self.weak_offset = ranks, int(sizes.sum())
        self.starts = (np.cumsum(sizes) - sizes)[numbers]
        self._kind = np.tile(np.repeat(np.arange(len(sizes)), sizes), 2)
        self._place = np.tile(np.arange(self.weak_offset), 2)
        self.weak = np.repeat([False, True], self.weak_offset)
        padded = [(*hand, *[_NO_CARD] * HAND_SIZE)[:HAND_SIZE] for each in held for hand in each]
        self.cards = np.tile(np.array(padded).T, 2)
        self.answering = self._by_kind([bool(each.offer) for each in self._kinds])
        self.lead = self._by_kind([self._lead_to_answer(each) for each in self._kinds])

        is_first = np.diff(self.cards, axis=0, prepend=-1) != 0
        plays = is_first & (self.cards != _NO_CARD) & ~self.answering
        bets = [
            self.answering | self._by_kind([bet in each.bets() for each in self._kinds])
            for bet in ("raise", "reste")
        ]
        self.legal: Mask = np.vstack([plays, *bets])
        self._met: dict[Condition, Mask] = {}

    def __len__(self) -> int:
        return len(self.weak)

    def among(self, chosen: Mask) -> Self:
        """A copy with just some of the decisions. Its `starts` and `weak_offset` are of no use."""
        fewer = copy.copy(self)
        for name in "_kind", "_place", "weak", "cards", "answering", "lead", "legal":
            setattr(fewer, name, np.ascontiguousarray(getattr(self, name)[..., chosen]))
        fewer._met = {}
        return fewer

    @staticmethod
    def _lead_to_answer(situation: Situation) -> int:
        follows = situation.lead is not None and situation.seat != situation.leader
        return situation.cards.index(situation.lead) if follows else -1

    def _by_kind(self, values: Sequence[object]) -> NDArray[Any]:
        return np.array(values)[self._kind]

    def matching(self, conditions: Sequence[Condition]) -> Mask:
        """Which decisions meet all the conditions."""
        met = np.ones(len(self), bool)
        for condition in conditions:
            if condition not in self._met:
                found = [self._has(condition.fact, answer) for answer in condition.answers]
                self._met[condition] = np.any(found, axis=0) != condition.negated
            met &= self._met[condition]
        return met

    def _has(self, fact: str, answer: str | Holding) -> Mask:
        if isinstance(answer, Holding):
            return self._holds(answer)
        if fact == "strength":
            return np.asarray(self.weak == (answer == "weak"))
        if fact == "reply":
            can_win = self.cards[0] < self.lead
            return np.asarray((self.lead >= 0) & (can_win == (answer == "can win")))
        if fact == "outlook":
            sure = [
                _wins_whatever_is_held(s, s.seat if answer == "sure to win" else 1 - s.seat)
                for s in self._kinds
            ]
            return np.concatenate(sure)[self._place]
        if answer == "bet":
            return self.answering
        return self._by_kind([_facts(each)[fact] == answer for each in self._kinds])

    def _holds(self, holding: Holding) -> Mask:
        def count(*ranks: str) -> NDArray[np.int64]:
            held = np.isin(self.cards, [RANKS.index(rank) for rank in ranks])
            return np.asarray(held.sum(axis=0))

        cards = holding.cards
        if holding.span:
            return count(*ranks_from(cards[0], holding.span)) >= len(cards)
        if SOME_RANK in cards:
            return np.asarray(np.any([count(rank) >= len(cards) for rank in RANKS], axis=0))
        return np.asarray(np.all([count(rank) >= cards.count(rank) for rank in cards], axis=0))

    def cards_named(self, verb: str) -> Mask:
        """Shape (3, decisions): which cards a verb of play names."""
        cards, held = self.cards, self.cards != _NO_CARD
        if verb in RANKS:
            return np.asarray(cards == RANKS.index(verb))
        winners = cards < self.lead
        named: dict[str, Callable[[], Mask]] = {
            "win": lambda: winners,
            "spoil": lambda: cards == self.lead,
            "lose": lambda: (cards > self.lead) & (self.lead >= 0),
            "cheapest": lambda: cards == np.where(winners, cards, -1).max(axis=0),
            "highest": lambda: cards == cards[0],
            "middle": lambda: (cards == cards[1]) & held[-1],
            "lowest": lambda: cards == np.where(held, cards, -1).max(axis=0),
        }
        return named[verb]()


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


class Groups(NamedTuple):
    """The groups of one step. The first axes are its options, and the rest are decisions."""

    share: Numbers  # (3, ...) that of the option's group; 0 if it is forbidden or not legal
    together: Mask  # (3, 3, ...) whether two options are in one group, and that has a share

    @classmethod
    def free(cls, legal: Mask) -> "Groups":
        """A free choice among the legal options."""
        return cls(legal.astype(float), legal[:, None] & legal)

    def at(self, decisions: Any) -> "Groups":
        """The same for some of the decisions."""
        return Groups(self.share[:, decisions], self.together[:, :, decisions])

    def split(self, named: Mask, chance: float, where: Mask) -> "Groups":
        """The groups after a habit that applies `where`."""
        apart = self.together & (named[:, None] != named) & where
        share = np.where(apart.any(axis=1), np.where(named, chance, 1 - chance), 1) * self.share
        return Groups(share, self.together & ~apart & (share > 0))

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


class Constraints(NamedTuple):
    """What some habits leave open at each decision."""

    move: Groups
    card: Groups
    # The cards that a habit of always or never winning or spoiling rules out. The weight that the
    # equilibrium gave them goes to all other actions. That of any other card stays with the cards.
    struck: Mask

    @classmethod
    def of(cls, habits: Iterable[Habit], decisions: Decisions) -> "Constraints":
        """The constraints that habits set, taken in order."""
        cards, bets = decisions.legal[:HAND_SIZE], decisions.legal[HAND_SIZE:]
        moves = np.vstack([cards.any(axis=0), bets])
        constraints = cls(Groups.free(moves), Groups.free(cards), np.zeros_like(cards))
        for habit in habits:
            constraints = constraints.after(habit, decisions)
        return constraints

    def after(self, habit: Habit, decisions: Decisions) -> "Constraints":
        """The constraints with one more habit."""
        where, chance = decisions.matching(habit.conditions), float(habit.chance)
        if habit.verb in PLAYS:
            card = self.card.split(decisions.cards_named(habit.verb), chance, where)
            strikes = habit.verb in ("win", "spoil") and habit.chance in (ALWAYS, NEVER)
            struck = self.struck | (strikes & (card.share == 0) & (self.card.share > 0))
            return Constraints(self.move, card, struck)
        where &= decisions.answering == (habit.verb in ANSWERS)
        if habit.verb == "bluff":
            where &= decisions.weak
        named = np.isin(range(3), _MOVES[habit.verb])[:, None]
        return self._replace(move=self.move.split(named, chance, where))

    def at(self, decisions: Any) -> "Constraints":
        """The same for some of the decisions, which may be an array of any shape."""
        return Constraints(
            self.move.at(decisions), self.card.at(decisions), self.struck[:, decisions]
        )

    def in_single_precision(self) -> "Constraints":
        """The same, for work on a whole round's rows."""
        move, card = (
            step._replace(share=step.share.astype(np.float32)) for step in (self.move, self.card)
        )
        return Constraints(move, card, self.struck)

    def leave_no_choice(self) -> bool:
        """Whether every action's chance is fixed, at every decision."""
        return all(step.together.sum(axis=1).max() <= 1 for step in (self.move, self.card))

    def differ_from(self, other: "Constraints") -> Mask:
        """By decision, whether the two constrain it differently."""
        moves, cards = self.move.share != other.move.share, self.card.share != other.card.share
        return np.asarray((moves | cards).any(axis=0))

    def mix(self, usual: Numbers, values: Numbers) -> Numbers:
        """By action, the chances of a player who keeps as near to the `usual` ones as he may.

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
        """By decision, how much of the `usual` chances the constraints do not allow."""
        playing = usual[:HAND_SIZE].sum(axis=0)
        allowed = playing * self.card.overlap(_ratio(usual[:HAND_SIZE], playing))
        return np.asarray(usual.sum(axis=0) - self.move.overlap(_moves(allowed, usual)))


def _moves(playing: Numbers, by_action: Numbers) -> Numbers:
    """A figure for each move, from that for playing a card and those of the last two actions."""
    return np.concatenate([playing[None], by_action[HAND_SIZE:]])


def _ratio(part: Numbers, whole: Numbers) -> Numbers:
    return np.asarray(part / np.where(whole > 0, whole, 1))


def check_habits(habits: Sequence[str], rules: Rules) -> None:
    """Raise InputError for a habit that cannot be read, or that needs a card outside the pack.

    Either a six or an eight will do, since one policy serves both packs.
    """
    absent = set(RANKS[rules.ranks :])
    if habits:
        check_le_truc(rules, "Habits are")
    for text in habits:
        if _needs_one_of(absent, parse_habit(text)):
            pack = " ".join(rules.cards)
            raise InputError(f"the rule {text!r} never applies, since the pack has only {pack}")


def _needs_one_of(ranks: set[str], habit: Habit) -> bool:
    def needs(answer: str | Holding) -> bool:
        if isinstance(answer, Holding):
            return answer.span != "better" and not ranks.isdisjoint(answer.cards)
        return answer in ranks

    wanted = (each.answers for each in habit.conditions if not each.negated)
    return habit.verb in ranks or any(all(map(needs, answers)) for answers in wanted)


def mix_with_habits(
    habits: Sequence[str],
    position: Position,
    rules: Rules,
    equilibrium_mix: Mapping[str, float],
    values: Callable[[], Mapping[str, float]] | None = None,
) -> dict[str, float]:
    """The chance of each legal action, for a player who keeps to the equilibrium but for habits.

    Where the habits leave him only actions that the equilibrium never takes, he picks the one of
    the highest value, as `exploit` supposes. `values` gives those of the advice. Without it, he
    goes by his cards there, and raises rather than say mon reste.
    """
    situation, hand = position.situation, position.hand
    mix = {action: equilibrium_mix.get(action, 0.0) for action in situation.actions(hand)}
    if situation.offer == "propose":
        return mix

    decisions, constraints, constrained = _constraints_at(tuple(habits), situation, rules)
    decision = number_of(rules, hand)
    if position.strength(rules) <= VALUE_ABOVE:
        decision += decisions.weak_offset
    if not constrained[decision]:
        return mix

    actions = [action for action in mix if action != "propose"]
    places = [hand.index(each) if each in hand else ACTION_INDEX[each] for each in actions]
    worth = values() if values else _rough_values(rules, position)
    usual, by_action = np.zeros((2, ACTIONS, 1))
    usual[places, 0] = [mix[action] for action in actions]
    by_action[places, 0] = [worth[action] for action in actions]
    chances = constraints.at([decision]).mix(usual, by_action)[places, 0]
    # A proposal only puts this decision off, so the habits share out what it leaves.
    chances *= 1 - mix.get("propose", 0.0)
    return mix | dict(zip(actions, chances.tolist(), strict=True))


_parsed = functools.lru_cache(maxsize=256)(parse_habit)


@functools.lru_cache(maxsize=2048)
def _constraints_at(
    texts: tuple[str, ...], situation: Situation, rules: Rules
) -> tuple[Decisions, Constraints, Mask]:
    """A situation's decisions, what the habits leave open, and where that is not everything."""
    decisions = Decisions([situation], rules.ranks)
    constraints = Constraints.of((_parsed(text, rules) for text in texts), decisions)
    return decisions, constraints, constraints.differ_from(Constraints.of((), decisions))


def _rough_values(rules: Rules, position: Position) -> dict[str, float]:
    """An order of merit from the cards alone. Of cards that are as good, the lowest comes first."""
    if position.situation.offer:
        return {"accept": position.strength(rules), "concede": VALUE_ABOVE}
    found = {"raise": -1.0, "reste": -2.0}
    for at, card in enumerate(position.hand):
        found[card] = position.strength_after(card, rules) + 1e-9 * at
    return found
