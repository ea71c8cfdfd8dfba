"""Every decision that habits can tell apart, in arrays, and which of them meet a condition.

A *decision* is a situation, the hand of the player to act, and whether that hand is weak. Its
actions lie in five *slots*: his cards from high to low, and then raise and reste, or else accept
and concede.
"""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cardsolve.truc._rules.hands import hands
from cardsolve.truc._rules.rules import HAND_SIZE, PLACES, RANKS, SEATS, Situation
from cardsolve.truc._study.habits.habit import SOME_RANK, Condition, Holding, ranks_from
from cardsolve.truc._tree.face_up import cards_only, forces

Mask = NDArray[np.bool_]

SLOTS = HAND_SIZE + 2
SLOT_OF = {"raise": 3, "reste": 4, "accept": 3, "concede": 4}
NO_CARD = len(RANKS)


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


def _wins_whatever_is_held(situation: Situation, ranks: int, winner: int) -> Mask:
    """By the hand of the player to act, whether `winner` forces the round against any other."""
    forced = forces(cards_only(situation), ranks, winner, False)
    return np.asarray(forced.all(axis=1 - situation.seat))


class Decisions:
    """The decisions in some situations. They lie along the last axis of every array.

    Attributes:
        starts: By situation, its first decision. One follows for each hand, all of them strong.
        weak_offset: How much later the same decision comes with a weak hand.
        cards: Shape (3, decisions): the place in `RANKS` of each card held, or NO_CARD.
        legal: Shape (5, decisions): whether a slot has an action. Equal cards use their first.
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
        padded = [(*hand, *[NO_CARD] * HAND_SIZE)[:HAND_SIZE] for each in held for hand in each]
        self.cards = np.tile(np.array(padded).T, 2)
        self.answering = self._by_kind([bool(each.offer) for each in self._kinds])
        self.lead = self._by_kind([self._lead_to_answer(each) for each in self._kinds])

        is_first = np.diff(self.cards, axis=0, prepend=-1) != 0
        plays = is_first & (self.cards != NO_CARD) & ~self.answering
        bets = [
            self.answering | self._by_kind([bet in each.bets() for each in self._kinds])
            for bet in ("raise", "reste")
        ]
        self.legal: Mask = np.vstack([plays, *bets])
        self._met: dict[Condition, Mask] = {}

    def __len__(self) -> int:
        return len(self.weak)

    def among(self, chosen: Mask) -> Self:
        """Just some of the decisions, to which `starts` and `weak_offset` no longer lead."""
        fewer = copy.copy(self)
        for name in "_kind", "_place", "weak", "cards", "answering", "lead", "legal":
            setattr(fewer, name, np.ascontiguousarray(getattr(self, name)[..., chosen]))
        fewer._met = {}
        return fewer

    @staticmethod
    def _lead_to_answer(situation: Situation) -> int:
        follows = situation.lead is not None and situation.seat != situation.leader
        return PLACES[str(situation.lead)] if follows else -1

    def _by_kind(self, values: Sequence[object]) -> NDArray[Any]:
        return np.array(values)[self._kind]

    def meeting(self, conditions: Sequence[Condition]) -> Mask:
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
            loses = answer == "sure to lose"
            sure = [_wins_whatever_is_held(s, self.ranks, s.seat ^ loses) for s in self._kinds]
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
        cards, held = self.cards, self.cards != NO_CARD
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
