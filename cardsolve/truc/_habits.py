"""Habits written as short rules, such as "concedes to any raise without a 7 or an 8"."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import InputError, suggestion
from cardsolve.truc._bluffs import Bluffs
from cardsolve.truc._forest import Forest
from cardsolve.truc._graph import ACCEPT, CONCEDE, LAST, RAISE, RESTE
from cardsolve.truc._hands import counts
from cardsolve.truc._notation import words
from cardsolve.truc._rules import HAND_SIZE, RANKS, Situation
from cardsolve.truc._sets import over_sets

_EDGES = {
    "bet": (RAISE, RESTE),
    "raise": (RAISE,),
    "reste": (RESTE,),
    "accept": (ACCEPT,),
    "concede": (CONCEDE,),
}
_VERBS = (*_EDGES, "bluff", "spoil", "win")
_CONDITIONS = {
    "to": ("bet", "raise", "reste"),
    "as": ("leader", "follower"),
    "trick": ("1", "2", "3"),
    "with": RANKS,
    "without": RANKS,
}
_FILLERS = {"an", "any", "in", "or", "says", "say", "the"}
_FORM = "write [always|never] ACTION [to raise] [as leader] [in trick 1] [with 7 8] [without 7 8]"


class Habit(NamedTuple):
    """One rule. Each condition holds the words that may satisfy it."""

    always: bool
    verb: str
    conditions: dict[str, list[str]]

    def applies(self, situation: Situation) -> bool:
        """Whether the conditions that do not concern the hand are met."""
        facts = {
            "to": {situation.offer, "bet"} if situation.offer else set(),
            "as": {"leader" if situation.seat == situation.leader else "follower"},
            "trick": {str(len(situation.tricks) + 1)},
        }
        return all(
            facts[name] & {*self.conditions[name]} for name in facts.keys() & self.conditions
        )


def parse_habit(text: str) -> Habit:
    """Read a rule. A small "a" before another card is the article; the ace is "A"."""
    typed = text.split()
    following = [*typed[1:], ""]
    kept = [
        word.lower()
        for word, after in zip(typed, following, strict=False)
        if word.lower() not in _FILLERS
        and not (word == "a" and after and after.lower() not in {*_CONDITIONS, *_FILLERS})
    ]
    said: list[str] = []
    for part in re.split(r"\b(as)\b", " ".join(kept)):  # Here it is no ace of spades.
        said += [part] if part == "as" else words(part, "rule")
    always = said[:1] != ["never"]
    if said[:1] in (["always"], ["never"]):
        del said[0]
    verb = words(said.pop(0).removesuffix("s"), "rule")[0] if said and said[0] != "s" else ""
    if verb not in _VERBS:
        raise InputError(
            f"the rule {text!r} names no action{suggestion(verb, _VERBS)}; {_FORM}, "
            f"where ACTION is one of {', '.join(_VERBS)}"
        )
    conditions: dict[str, list[str]] = {}
    name = None
    for word in said:
        if word in _CONDITIONS and word not in conditions:
            conditions[name := word] = []
        elif name and word in _CONDITIONS[name]:
            conditions[name].append(word)
        else:
            raise InputError(f"{word!r} is out of place in the rule {text!r}; {_FORM}")
    for name, values in conditions.items():
        if not values:
            choices = ", ".join(_CONDITIONS[name])
            raise InputError(f"{name!r} in the rule {text!r} must be followed by one of {choices}")
    return Habit(always, verb, conditions)


def allowed_by(habit: Habit, forest: Forest, seat: int, allowed: NDArray[np.bool_]) -> int:
    """Narrow `allowed`, over the forest's rows, and return how many actions that forbids.

    A rule never forbids a position's last action.
    """
    graph, before = forest.graph, np.count_nonzero(allowed)
    applies = np.array([habit.applies(situation) for situation in graph.situations])
    leads = np.array([RANKS.index(s.lead) if s.lead else -1 for s in graph.situations])
    holds = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1], len(RANKS)), bool)
    for size, count in enumerate(graph.tables.hand_count):
        holds[size, :count, : graph.ranks] = counts(graph.ranks, size)
    suits = np.ones(holds.shape[:2], bool)
    for name in habit.conditions.keys() & {"with", "without"}:
        any_of = holds[:, :, [RANKS.index(card) for card in habit.conditions[name]]].any(axis=2)
        suits &= any_of == (name == "with")
    bluffs = Bluffs(forest, seat) if habit.verb == "bluff" else None

    for number, (shape, _, rows) in enumerate(forest.blocks):
        side, own = shape.sides[seat], allowed[rows[seat]]
        state = shape.state[side.node]
        here = (side.node >= 0) & applies[state] & suits[graph.tables.held[state, seat], side.hand]
        rivals = own  # The actions among which the rule chooses.
        if bluffs:
            named = bluffs.of(number)
        elif habit.verb in _EDGES:
            named = np.isin(side.edge, _EDGES[habit.verb])[:, None]
        else:  # A rule about cards says which one to play, and leaves the bets alone.
            lead = leads[state]
            named = (side.edge == lead if habit.verb == "spoil" else side.edge < lead)[:, None]
            rivals = own & (side.edge < LAST)[:, None]
        wanted = rivals & (named == habit.always)
        own &= ~(here[:, None] & rivals & ~wanted & over_sets(np.logical_or, side, wanted))
    return int(before - np.count_nonzero(allowed))
