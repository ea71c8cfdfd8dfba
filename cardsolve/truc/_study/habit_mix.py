"""What a player with habits does at one position, as `exploit` supposes if he does not adapt."""

import functools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from cardsolve._core.errors import InputError
from cardsolve.truc._rules.hands import number_of
from cardsolve.truc._rules.position import Position
from cardsolve.truc._rules.round import View, position_of
from cardsolve.truc._rules.rules import PLACES, RANKS, Rules, Situation, ranks_in
from cardsolve.truc._study.habits.decisions import SLOT_OF, SLOTS, Decisions, Mask
from cardsolve.truc._study.habits.habit import Habit, Holding
from cardsolve.truc._study.habits.limits import Limits
from cardsolve.truc._study.habits.reading import parse_habit
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength


def check_habits(habits: Sequence[str], rules: Rules) -> None:
    """Raise InputError for a habit that cannot be read, or that needs a card outside the pack.

    Either a six or an eight will do, since one policy serves both packs.
    """
    absent = set(RANKS[rules.ranks :])
    for text in habits:
        if _needs_one_of(absent, parse_habit(text)):
            pack = " ".join(ranks_in(rules))
            raise InputError(f"the rule {text!r} never applies, since the pack has only {pack}")


def _needs_one_of(ranks: set[str], habit: Habit) -> bool:
    def needs(answer: str | Holding) -> bool:
        if isinstance(answer, Holding):
            return answer.span != "better" and not ranks.isdisjoint(answer.cards)
        return answer in ranks

    wanted = (each.answers for each in habit.conditions if not each.negated)
    return habit.verb in ranks or any(all(map(needs, answers)) for answers in wanted)


def habitual_mix(
    habits: Sequence[str],
    view: View,
    equilibrium_mix: Mapping[str, float],
    values: Callable[[], Mapping[str, float]] | None = None,
) -> dict[str, float]:
    """The chance of each legal action, for a player who keeps to the equilibrium but for habits.

    Where the habits leave him only actions that the equilibrium never takes, he picks the one of
    the highest value, as `exploit` supposes. `values` gives those of the advice. Without it, he
    goes by his cards there, and raises rather than say mon reste.
    """
    position = position_of(view)
    situation, hand, ranks = position.situation, position.hand, view.rules.ranks
    mix = {action: equilibrium_mix.get(action, 0.0) for action in situation.actions(hand)}
    if situation.offer == "propose":
        return mix

    decisions, limits, limited = _limits(tuple(habits), situation, view.rules)
    is_weak = _strength(view.rules, position) <= VALUE_ABOVE
    decision = number_of(ranks, hand) + is_weak * decisions.weak_offset
    if not limited[decision]:
        return mix

    actions = [action for action in mix if action != "propose"]
    slots = [hand.index(action) if action in PLACES else SLOT_OF[action] for action in actions]
    worth = values() if values else _rough_values(view.rules, position)
    usual, by_slot = np.zeros((2, SLOTS, 1))
    usual[slots, 0] = [mix[action] for action in actions]
    by_slot[slots, 0] = [worth[action] for action in actions]
    chances = limits.at([decision]).mix(usual, by_slot)[slots, 0]
    # A proposal only puts this decision off, so the habits share out what it leaves.
    chances *= 1 - mix.get("propose", 0.0)
    return mix | dict(zip(actions, chances.tolist(), strict=True))


_parsed = functools.lru_cache(maxsize=256)(parse_habit)


@functools.lru_cache(maxsize=2048)
def _limits(
    texts: tuple[str, ...], situation: Situation, rules: Rules
) -> tuple[Decisions, Limits, Mask]:
    """A situation's decisions, what the habits leave open, and where that is not everything."""
    decisions = Decisions([situation], rules.ranks)
    limits = Limits.of((_parsed(text, rules) for text in texts), decisions)
    return decisions, limits, limits.differ_from(Limits.of((), decisions))


def _strength(rules: Rules, position: Position) -> float:
    situation = position.situation
    return strength(rules, situation, situation.seat, position.hand, sum(position.played, ()))


def _rough_values(rules: Rules, position: Position) -> dict[str, float]:
    """An order of merit from the cards alone. Of cards that are as good, the lowest comes first."""
    situation, hand, played = position.situation, position.hand, sum(position.played, ())
    if situation.offer:
        return {"accept": _strength(rules, position), "concede": VALUE_ABOVE}
    found = {"raise": -1.0, "reste": -2.0}
    for at, card in enumerate(hand):
        kept, after = hand[:at] + hand[at + 1 :], situation.after(card)
        found[card] = strength(rules, after, situation.seat, kept, (*played, card)) + 1e-9 * at
    return found
