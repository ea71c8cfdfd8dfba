"""A habit as data: how often a player takes an action, and on what conditions."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from cardsolve.truc._rules.rules import RANKS, SEATS

ALWAYS, NEVER = Fraction(1), Fraction(0)

BETS = "bet", "raise", "reste", "bluff"
ANSWERS = "accept", "concede"
# These say which card to play, and leave it open whether to bet first. A rank names that card.
PLAYS = "win", "spoil", "lose", "cheapest", "highest", "middle", "lowest", *RANKS

BETTER, WORSE = "better", "worse"


class Holding(NamedTuple):
    """Some cards that a hand may hold together."""

    cards: tuple[str, ...]
    span: str = ""  # With BETTER or WORSE the cards are of one rank, and any beyond it will do.


SOME_RANK = "?"
PAIR, THREE_OF_A_KIND = Holding((SOME_RANK,) * 2), Holding((SOME_RANK,) * 3)

# What a condition may ask about, with the answers that it may ask for. Habits are written out
# in this order.
FACTS: dict[str, tuple[str, ...]] = {
    "facing": ("bet", "raise", "reste"),
    "seat": SEATS,
    "role": ("leader", "follower"),
    "trick": ("1", "2", "3"),
    "first trick": ("won", "lost", "spoilt"),
    "stake": ("single", "raised"),
    "lead": RANKS,
    "reply": ("can win", "cannot win"),
    "outlook": ("sure to win", "sure to lose"),
    "strength": ("strong", "weak"),
    "holds": (),  # Its answers are `Holding`s.
}


class Condition(NamedTuple):
    """It is met if one of the `FACTS` has any of these answers, or if `negated`, none of them."""

    fact: str
    answers: tuple[str, ...] | tuple[Holding, ...]
    negated: bool = False

    def opposite(self) -> "Condition":
        """The condition that is met just where this one is not."""
        return self._replace(negated=not self.negated)


class Habit(NamedTuple):
    """Where all the conditions are met and he has the choice, he takes the action this often."""

    chance: Fraction
    verb: str
    conditions: tuple[Condition, ...] = ()


def in_standard_order(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Each condition once, as a habit holds them: in the order of `FACTS`, with exceptions last."""
    order = list(FACTS)
    distinct = dict.fromkeys(conditions)
    return tuple(sorted(distinct, key=lambda each: (each.negated, order.index(each.fact))))


def ranks_from(rank: str, span: str) -> tuple[str, ...]:
    """A rank and all that are BETTER, or all that are WORSE."""
    at = RANKS.index(rank)
    return RANKS[: at + 1] if span == BETTER else RANKS[at:]


class Unreadable(Exception):
    """Why some words are no habit. `parse_habit` adds the text and the accepted forms."""
