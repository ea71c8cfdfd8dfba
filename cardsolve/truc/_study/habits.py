"""Habits written as short rules, such as "concedes to any raise without a 7 or an 8"."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import InputError, suggestion
from cardsolve.truc._rules.hands import counts
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, Situation, in_order
from cardsolve.truc._tree.bluffs import Bluffs
from cardsolve.truc._tree.forest import Forest
from cardsolve.truc._tree.graph import ACCEPT, CONCEDE, LAST, RAISE, RESTE
from cardsolve.truc._tree.shape import over_sets

_EDGES = {
    "bet": (RAISE, RESTE),
    "raise": (RAISE,),
    "reste": (RESTE,),
    "accept": (ACCEPT,),
    "concede": (CONCEDE,),
}
_DOING = {
    "bet": "bets (a raise or mon reste)",
    "raise": "raises",
    "reste": "says mon reste",
    "accept": "accepts",
    "concede": "concedes",
    "bluff": "bluffs",
    "spoil": "spoils the trick",
    "win": "wins the trick",
}
_VERBS = tuple(_DOING)
_FACING = {"bet": "any bet", "raise": "a raise", "reste": "mon reste"}
_CONDITIONS = {
    "to": ("bet", "raise", "reste"),
    "as": ("leader", "follower"),
    "trick": ("1", "2", "3"),
    "with": RANKS,
    "without": RANKS,
}
_FILLERS = {"an", "any", "in", "says", "say", "the"}
_FORM = "write [always|never] ACTION [to raise] [as leader] [in trick 1] [with 7 8] [without 7 8]"


class Habit(NamedTuple):
    """One rule. Each condition holds the words that may satisfy it.

    Those for the cards held are *holdings*, such as "7" for at least one seven, or "7 7".
    """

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
        and not (word == "a" and after and after.lower() not in {*_CONDITIONS, *_FILLERS, "or"})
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
        elif name and (word == "or" or word in _CONDITIONS[name]):
            conditions[name].append(word)
        else:
            raise InputError(f"{word!r} is out of place in the rule {text!r}; {_FORM}")
    for name, listed in conditions.items():
        conditions[name] = _alternatives(listed, text)
        if not conditions[name]:
            choices = ", ".join(_CONDITIONS[name])
            raise InputError(f"{name!r} in the rule {text!r} must be followed by one of {choices}")
    return Habit(always, verb, conditions)


def _alternatives(listed: list[str], text: str) -> list[str]:
    """What may satisfy a condition: each word alone, but cards with a repeated rank together."""
    found = []
    for group in (part.split() for part in " ".join(listed).split("or")):
        if len(set(group)) == len(group) or group[0] not in RANKS:
            found += group
        elif len(group) <= HAND_SIZE:
            found.append(" ".join(in_order(group)))
        else:
            raise InputError(
                f"no hand holds all of {' '.join(group)}, in the rule {text!r}; "
                "put 'or' between holdings, as in 'with 7 7 or 8 8'"
            )
    return found


def restated(habit: Habit) -> str:
    """A rule in full words, so that its author can see how it was read."""
    sentence = [f"He {'always' if habit.always else 'never'} {_DOING[habit.verb]}"]
    conditions = habit.conditions
    if "to" in conditions:
        sentence.append("facing " + " or ".join(_FACING[bet] for bet in conditions["to"]))
    if "as" in conditions:
        sentence.append("as " + " or ".join(conditions["as"]))
    if "trick" in conditions:
        sentence.append("in trick " + " or ".join(conditions["trick"]))
    if "with" in conditions:
        sentence.append("when he holds " + " or ".join(map(_holding_name, conditions["with"])))
    if "without" in conditions:
        sentence.append("unless he holds " + " or ".join(map(_holding_name, conditions["without"])))
    return " ".join(sentence)


def _holding_name(holding: str) -> str:
    names = []
    for card, count in Counter(holding.split()).items():
        one = f"an {card}" if card in "8A" else f"a {card}"
        names.append((one, f"a pair of {card}s", f"three {card}s")[count - 1])
    return " and ".join(names)


def _holds_any(holds: NDArray[np.int64], holdings: list[str]) -> NDArray[np.bool_]:
    """Whether each hand has one of the holdings. The last axis of `holds` counts each rank."""
    wanted = [[holding.split().count(rank) for rank in RANKS] for holding in holdings]
    return np.asarray(np.any([(holds >= cards).all(axis=-1) for cards in wanted], axis=0))


def allowed_by(habit: Habit, forest: Forest, seat: int, allowed: NDArray[np.bool_]) -> int:
    """Narrow `allowed`, over the forest's rows, and return how many actions that forbids.

    A rule never forbids a position's last action.
    """
    graph, before = forest.graph, np.count_nonzero(allowed)
    applies = np.array([habit.applies(situation) for situation in graph.situations])
    leads = np.array([RANKS.index(s.lead) if s.lead else -1 for s in graph.situations])
    holds = np.zeros((HAND_SIZE + 1, graph.tables.hand_count[-1], len(RANKS)), np.int64)
    for size, count in enumerate(graph.tables.hand_count):
        holds[size, :count, : graph.ranks] = counts(graph.ranks, size)
    suits = np.ones(holds.shape[:2], bool)
    for name in habit.conditions.keys() & {"with", "without"}:
        suits &= _holds_any(holds, habit.conditions[name]) == (name == "with")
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
