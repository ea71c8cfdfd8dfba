"""The habits that a fit may use: those that a person can remember, and apply at a glance."""

from fractions import Fraction

from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._study.habits.habit import (
    ALWAYS,
    ANSWERS,
    BETS,
    BETTER,
    FACTS,
    NEVER,
    PAIR,
    WORSE,
    Condition,
    Habit,
    Holding,
    in_standard_order,
    ranks_from,
)

MOST_CONDITIONS = 3
_USEFUL_RANKS = 4  # Below the 7. Nobody thinks of a hand as "a ten or better".

_HALF = Fraction(1, 2)
_MIXED = NEVER, *(Fraction(1, times) for times in (10, 6, 4, 3, 2)), Fraction(3, 4), ALWAYS
# Each verb, and how often it may be said to be done.
CHANCES = {
    "raise": _MIXED,
    "reste": _MIXED,
    "bet": (NEVER,),
    "accept": _MIXED,
    "highest": (_HALF, ALWAYS),
    "middle": (_HALF, ALWAYS),
    "lowest": (_HALF, ALWAYS),
    "spoil": (NEVER, _HALF, ALWAYS),
}
BETTING, ANSWERING, PLAYING = TOPICS = range(3)


def topic_of(verb: str) -> int:
    """What a habit is about. The order of two habits matters only if they share a topic."""
    return BETTING if verb in BETS else ANSWERING if verb in ANSWERS else PLAYING


def habit_of(chance: Fraction, verb: str, conditions: tuple[Condition, ...]) -> Habit:
    """A habit as a person would put it."""
    if (chance, verb) == (NEVER, "accept"):
        chance, verb = ALWAYS, "concede"
    return Habit(chance, verb, in_standard_order(conditions))


def burden(habits: tuple[Habit, ...]) -> int:
    """How many things there are to remember."""
    return sum(1 + len(each.conditions) + (0 < each.chance < 1) for each in habits)


def conditions_for(ranks: int) -> list[Condition]:
    """Every condition, for a pack with so many ranks. Of those that are as good, the first wins."""
    found = [Condition("facing", (bet,)) for bet in ("raise", "reste")]
    for fact in "trick", "role", "first trick", "outlook", "reply", "stake":
        found += [Condition(fact, (answer,)) for answer in FACTS[fact]]
    found += [Condition("trick", tricks) for tricks in (("1", "2"), ("2", "3"))]
    found += [Condition("outlook", (answer,), True) for answer in FACTS["outlook"]]

    top, *middle, bottom = RANKS[:ranks]
    good, poor = middle[:_USEFUL_RANKS], middle[1:]
    best_cards = [Holding((top,)), *(Holding((rank,), BETTER) for rank in good)]
    held = [*best_cards, *(Holding((rank, rank), BETTER) for rank in good), PAIR]
    lacked = [*best_cards, *(Holding((rank,), WORSE) for rank in poor)]
    found += [Condition("holds", (each,)) for each in held]
    found += [Condition("holds", (each,), negated=True) for each in lacked]
    found += [Condition("lead", ranks_from(rank, BETTER)) for rank in (top, *good)]
    return found + [Condition("lead", ranks_from(rank, WORSE)) for rank in (*poor, bottom)]
