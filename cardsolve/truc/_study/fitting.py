"""Fit a short list of habits by local search, guided by cutting planes (Kelley 1960).

A list is evaluated exactly, by what it earns against opponents who know it. That is slow, so each
evaluation is also kept as a *cut*: the gradient of the earnings against that very opponent, in the
probability of each action. The worst of the recent cuts forecasts what another list would earn.
Only the list with the best forecast is evaluated, and if it fails, its own cut says why.
"""

import functools
import math
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cardsolve._cfr.arrays import WIDTH, BySequence, Floats, Treeplex
from cardsolve._cfr.jit import kernel
from cardsolve._cfr.simd import pointer
from cardsolve._cfr.treeplex import sequences_at, sweep_values
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._habits.constraints import Constraints, Decisions, Mask, Numbers
from cardsolve.truc._habits.habit import (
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
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS
from cardsolve.truc._study.habit_rows import HabitRows
from cardsolve.truc._tree.public_tree import Part
from cardsolve.truc._tree.sweeps import RealisationPlan, make_best_response, sweep

Habits = tuple[Habit, ...]

_CUTS = 16
_BEAM = 4
_EDITS_A_TRIAL = 4

# A fit uses only habits that a person can remember, and apply at a glance.
_MOST_CONDITIONS = 3
_USEFUL_RANKS = 4  # Below the 7. Nobody thinks of a hand as "a ten or better".

_HALF = Fraction(1, 2)
_MIXED = NEVER, *(Fraction(1, times) for times in (10, 6, 4, 3, 2)), Fraction(3, 4), ALWAYS
# Each verb, and how often it may be said to be done.
_CHANCES = {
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


def _habit_of(chance: Fraction, verb: str, conditions: tuple[Condition, ...]) -> Habit:
    """A habit as a person would put it."""
    if (chance, verb) == (NEVER, "accept"):
        chance, verb = ALWAYS, "concede"
    return Habit(chance, verb, in_standard_order(conditions))


def _complexity(habits: tuple[Habit, ...]) -> int:
    """How many things there are to remember."""
    frequencies = sum(0 < each.chance < 1 for each in habits)
    return len(habits) + sum(len(each.conditions) for each in habits) + frequencies


def _conditions_for(ranks: int) -> list[Condition]:
    """Every condition, for a pack with so many ranks. Of those that are as good, the first wins."""
    found = [Condition("facing", (bet,)) for bet in ("raise", "reste")]
    for fact in "trick", "role", "first trick", "outlook", "reply", "stake":
        found += [Condition(fact, (answer,)) for answer in FACTS[fact]]
    found += [Condition("trick", tricks) for tricks in (("1", "2"), ("2", "3"))]
    found += [Condition("outlook", (answer,), True) for answer in FACTS["outlook"]]

    top, *middle, bottom = RANKS[:ranks]
    good, low = middle[:_USEFUL_RANKS], middle[1:]
    best_cards = [Holding((top,)), *(Holding((rank,), BETTER) for rank in good)]
    held = [*best_cards, *(Holding((rank, rank), BETTER) for rank in good), PAIR]
    lacked = [*best_cards, *(Holding((rank,), WORSE) for rank in low)]
    found += [Condition("holds", (each,)) for each in held]
    found += [Condition("holds", (each,), negated=True) for each in lacked]
    found += [Condition("lead", ranks_from(rank, BETTER)) for rank in (top, *good)]
    return found + [Condition("lead", ranks_from(rank, WORSE)) for rank in (*low, bottom)]


class Earnings(NamedTuple):
    """What a strategy earns against one opponent."""

    value: float
    gradient: Numbers  # By action and decision: the value's derivative in that probability.


@kernel
def _weigh_by_own_reach(treeplex: Treeplex, own_plan: BySequence, earned: BySequence) -> None:
    """Multiply each action's value by the chance that the seat's own play gives it the choice."""
    plan, values = pointer(own_plan), pointer(earned)
    for at in range(len(treeplex.parent)):
        first, count = sequences_at(treeplex, at)
        for row in range(first, first + count):
            values[row] *= plan[treeplex.parent[at]]


class SeatEvaluator:
    """Evaluates one seat's strategies exactly, one after another.

    Attributes:
        rows: The seat's rows, as decisions.
        weights: A caller writes the strategy in the seat's rows. The other seat's hold the last
            best response, which stays as it was wherever a change would gain nothing.
    """

    def __init__(self, analysed: AnalysedPolicy, seat: int, workers: Workers) -> None:
        self._tree, self._seat, self._workers = analysed.tree, seat, workers
        self._paid = [analysed.payoffs.by_outcome(each)[self._tree.outcomes] for each in (0, 1)]
        self.rows = HabitRows(self._tree, seat)
        self.weights = analysed.weights().astype(np.float32)

    def plan(self) -> RealisationPlan:
        """The seat's plan."""
        return RealisationPlan(self._tree, self._seat, self.weights)

    def best_response(self) -> tuple[float, RealisationPlan]:
        """The most that an opponent earns who knows the strategy, and the plan that earns it."""
        other = 1 - self._seat
        earned = make_best_response(self.plan(), self._paid[other], self.weights, self._workers)
        return earned, RealisationPlan(self._tree, other, self.weights)

    def against(self, opponent: RealisationPlan) -> Earnings:
        """What the strategy earns against a plan."""
        own, by_block = self.plan(), [np.empty(0)] * len(self._tree.blocks)

        def back_up(part: Part, values: Floats) -> None:
            sweep_values(part.treeplex, self.weights[part.rows], values)
            _weigh_by_own_reach(part.treeplex, own.of(part.block), values)
            by_block[part.block] = values @ np.ones(WIDTH)

        earned = sweep(opponent, [self._paid[self._seat]], back_up, self._workers)
        return Earnings(math.fsum(earned[0]), self.rows.totals(by_block))


class Evaluation(NamedTuple):
    """The exact evaluation of a list. It is not `allowed` if it breaks a limit on risk."""

    terms: Sequence[Earnings]  # One for each seat or opponent that counts.
    allowed: bool = True

    @property
    def value(self) -> float:
        """What the list earns in all."""
        return sum(term.value for term in self.terms)


class DefaultPlay(NamedTuple):
    """How a player acts where a list is silent. The arrays are by action and decision."""

    decisions: Decisions
    usual: Numbers  # As for `Constraints.mix`.
    values: Numbers
    before: Habits = ()  # These come before every list,
    after: Habits = ()  # and these after it.

    def among(self, chosen: Mask) -> "DefaultPlay":
        """The same for some of the decisions."""
        usual, values = self.usual[:, chosen], self.values[:, chosen]
        return self._replace(decisions=self.decisions.among(chosen), usual=usual, values=values)

    def table(self, habits: Habits) -> Numbers:
        """The chance of each action under a list."""
        constraints = Constraints.of(self.before + habits + self.after, self.decisions)
        return constraints.mix(self.usual, self.values)


class _Cut(NamedTuple):
    """A linear estimate of what any table of probabilities earns, exact at one list."""

    gradient: Numbers  # (terms, actions, decisions)
    intercepts: Numbers  # (terms,)


class _Edit(NamedTuple):
    """A place for a new habit with some verb, among the habits that are kept."""

    before: Habits
    verb: str
    after: Habits
    like: Habit | None = None  # One that it replaces, whose conditions are worth trying.


class _Topic:
    """The decisions that habits on one topic can change.

    Attributes:
        conditions: Those that hold at some of these decisions, but not at all.
        met: By condition and decision, 1 where it holds.
    """

    def __init__(self, whole: DefaultPlay, chosen: Mask, answers: bool) -> None:
        self.chosen, self._answers, self._default = chosen, answers, whole.among(chosen)
        decisions = self._default.decisions
        every = _conditions_for(decisions.ranks)
        self.conditions = [c for c in every if 0 < decisions.matching([c]).sum() < len(decisions)]
        met = [decisions.matching([each]) for each in self.conditions]
        self.met = np.array(met, np.float32).reshape(len(met), len(decisions))
        self._table = functools.lru_cache(64)(self._default.table)

    def table(self, habits: Habits) -> Numbers:
        """The chance of each action here, under a list."""
        return self._table(tuple(h for h in habits if (h.verb in ANSWERS) == self._answers))

    def may_join(self, chosen: frozenset[int]) -> Iterator[int]:
        """The conditions that may be added to those `chosen`. A habit has one of each kind."""
        kinds = {(self.conditions[at].fact, self.conditions[at].negated) for at in chosen}
        facts = {fact for fact, _ in kinds} - {"holds"}
        for at, each in enumerate(self.conditions):
            if each.fact not in facts and (each.fact, each.negated) not in kinds:
                yield at


class Search:
    """A list of habits that is being improved.

    Args:
        evaluate: It evaluates a list exactly.
        default: The play where a list is silent.
        own: Which of its decisions the player can meet.
        start: The first list.
        opposed: Whether the opponent best responds to each list. If not, older cuts say nothing.

    Attributes:
        habits, evaluation: The list as it stands.
        price: What each thing to remember must earn. It may be set before any trial.
    """

    def __init__(
        self,
        evaluate: Callable[[Habits], Evaluation],
        default: DefaultPlay,
        own: Mask,
        start: Habits,
        opposed: bool = True,
    ) -> None:
        decisions, self._evaluate, self._opposed = default.decisions, evaluate, opposed
        self.price = 0.0
        self._own = own & ~decisions.weak & (decisions.legal.sum(axis=0) > 1)
        default = default.among(self._own)
        legal, answering = default.decisions.legal, default.decisions.answering
        betting, playing = legal[HAND_SIZE] & ~answering, legal[:HAND_SIZE].sum(axis=0) > 1
        self._topics = [
            _Topic(default, each, each is answering) for each in (betting, answering, playing)
        ]
        self._verbs = [verb for verb in _CHANCES if self._topics[topic_of(verb)].chosen.any()]
        self._table = functools.lru_cache(64)(default.table)
        self._rng, self._cuts = random.Random(0), deque[_Cut](maxlen=_CUTS)
        self._tried: set[Habits] = set()
        self.restart(start)

    def restart(self, habits: Habits) -> None:
        """Go on from another list."""
        self.habits, self.evaluation = habits, self._evaluated(habits)
        self._own_cut = self._cuts[-1]

    @property
    def merit(self) -> float:
        """What the list earns, less the price of remembering it."""
        return self.evaluation.value - self.price * _complexity(self.habits)

    def _evaluated(self, habits: Habits) -> Evaluation:
        evaluation = self._evaluate(habits)
        gradient = np.array([term.gradient[:, self._own] for term in evaluation.terms])
        values = np.array([term.value for term in evaluation.terms])
        intercepts = values - (gradient * self._table(habits)).sum(axis=(1, 2))
        self._cuts.append(_Cut(gradient, intercepts))
        self._tried.add(habits)
        return evaluation

    def try_any_edit(self, most: int, leeway: float) -> None:
        """Try a habit added, changed or replaced. Keep it if it loses less than `leeway`."""
        forecast = self._forecast(caution=self._rng.random() ** 2)
        edits = [self._random_edit(most, forecast) for _ in range(_EDITS_A_TRIAL)]
        self._try(edits, forecast, -leeway * self._rng.random())

    def try_one_more(self) -> None:
        """Try a habit at either end, and keep it if it earns its price."""
        edits = [_Edit(self.habits, verb, ()) for verb in self._verbs]
        edits += [_Edit((), verb, self.habits) for verb in self._verbs if self.habits]
        self._try(edits, self._forecast(caution=0.0), 0.0)

    def _forecast(self, caution: float) -> "_Forecast":
        values = np.array([term.value for term in self.evaluation.terms])
        cuts = [self._own_cut, *self._cuts] if self._opposed else [self._own_cut]
        return _Forecast(cuts, self._table(self.habits), values, caution)

    def _random_edit(self, most: int, forecast: "_Forecast") -> _Edit:
        rng, habits = self._rng, self.habits
        has_room = len(habits) < most
        if habits and rng.random() < (0.3 if has_room else 0.6):
            at = rng.randrange(len(habits))
            old, is_same_verb = habits[at], rng.random() < 0.7
            kindred = [verb for verb in self._verbs if topic_of(verb) == topic_of(old.verb)]
            verb = (
                old.verb
                if is_same_verb and old.verb in kindred
                else rng.choice(kindred or self._verbs)
            )
            return _Edit(habits[:at], verb, habits[at + 1 :], old)
        if not has_room:  # Of three habits, drop the one that would be missed least.
            places = rng.sample(range(len(habits)), min(3, len(habits)))
            shorter = [habits[:at] + habits[at + 1 :] for at in places]
            habits = max(shorter, key=lambda kept: forecast.gain(self._table(kept)))
        topic = rng.choice(sorted({topic_of(verb) for verb in self._verbs}))
        verb = rng.choice([verb for verb in self._verbs if topic_of(verb) == topic])
        return _Edit((), verb, habits) if rng.random() < 0.5 else _Edit(habits, verb, ())

    def _try(self, edits: list[_Edit], forecast: "_Forecast", least: float) -> None:
        """Evaluate the untried list with the best forecast, of those that the edits give."""
        found = [each for edit in edits for each in self._candidates(edit, forecast)]
        for kept in (edit.before + edit.after for edit in edits):  # Perhaps no new habit is needed.
            saved = self.price * (_complexity(self.habits) - _complexity(kept))
            found.append((forecast.gain(self._table(kept)) + saved, kept))
        fresh = [(gain, habits) for gain, habits in found if habits not in self._tried]
        gain, habits = max(fresh, key=lambda each: each[0], default=(-np.inf, ()))
        if gain > max(least, 0):
            self.try_list(habits, least)

    def try_list(self, habits: Habits, least: float) -> None:
        """Evaluate a list, and go on from it if it earns `least` more than the present one."""
        evaluation = self._evaluated(habits)
        merit = evaluation.value - self.price * _complexity(habits)
        if evaluation.allowed and merit > self.merit + least:
            self.habits, self.evaluation, self._own_cut = habits, evaluation, self._cuts[-1]

    def _candidates(self, edit: _Edit, forecast: "_Forecast") -> Iterator[tuple[float, Habits]]:
        """The most promising lists that an edit gives, by a beam search over its conditions."""
        topic, kept = self._topics[topic_of(edit.verb)], edit.before + edit.after
        chances = _CHANCES[edit.verb]
        never, always = (
            topic.table((*edit.before, Habit(chance, edit.verb), *edit.after)) - topic.table(kept)
            for chance in (NEVER, ALWAYS)
        )
        changes = np.array(
            [float(chance) * always + float(1 - chance) * never for chance in chances]
        )
        gains = forecast.where_met(self._table(kept), changes, topic.chosen)
        added = np.array([_complexity((*kept, Habit(chance, edit.verb))) for chance in chances])
        added -= _complexity(self.habits)

        known = [c for c in (edit.like.conditions if edit.like else ()) if c in topic.conditions]
        like = frozenset(map(topic.conditions.index, known))
        scores = {frozenset[int](): gains(np.ones((1, topic.met.shape[1]), np.float32))[0]}
        beam = [frozenset[int](), *(like - {at} for at in like if len(like) > 1)]
        if 0 < len(like) < _MOST_CONDITIONS:
            beam.append(like)
        while beam:
            grown = []
            for chosen in beam:
                joining = [at for at in topic.may_join(chosen) if chosen | {at} not in scores]
                met = topic.met[joining] * topic.met[sorted(chosen)].prod(axis=0)
                for at, gain in zip(joining, gains(met), strict=True):
                    scores[chosen | {at}] = gain - self.price * (len(chosen) + 1)
                    grown.append(chosen | {at})
            open_ended = (each for each in grown if len(each) < _MOST_CONDITIONS)
            beam = sorted(open_ended, key=lambda each: -scores[each].max())[:_BEAM]

        sets, table = list(scores), np.array(list(scores.values())) - self.price * added
        for place in np.argsort(-table.ravel(), kind="stable")[:_BEAM].tolist():
            row, column = divmod(place, len(chances))
            conditions = tuple(topic.conditions[at] for at in sorted(sets[row]))
            habit = _habit_of(chances[column], edit.verb, conditions)
            yield table.item(row, column), (*edit.before, habit, *edit.after)


class _Forecast:
    """What the cuts predict that a table of probabilities gains over the `present` one.

    `values` are the present table's exact earnings, against each opponent.

    `caution` marks a change down by how much the cuts differ about it, decision by decision.
    """

    def __init__(self, cuts: list[_Cut], present: Numbers, values: Numbers, caution: float) -> None:
        self._gradients = np.array([cut.gradient for cut in cuts], np.float32)
        self._present, self._caution = present, caution
        intercepts = np.array([cut.intercepts for cut in cuts])
        forecast = intercepts + np.tensordot(self._gradients, present)
        self._slack = np.maximum(forecast - values, 0)  # No cut lies below the exact value.

    def _by_cut(self, table: Numbers) -> Numbers:
        return np.asarray(
            self._slack + np.tensordot(self._gradients, (table - self._present).astype("f4"))
        )

    def gain(self, table: Numbers) -> float:
        """The gain of a whole table."""
        return float(self._by_cut(table).min(axis=0).sum())

    def where_met(
        self, table: Numbers, changes: Numbers, chosen: Mask
    ) -> Callable[[Numbers], Numbers]:
        """A function that gives the gains of a table with each of some changes made in part.

        The changes are to the `chosen` decisions. The function takes rows of 1 where a change is
        made and 0 elsewhere, and gives a row with a gain for each change.
        """
        start = self._by_cut(table)
        gradient = np.compress(chosen, self._gradients, axis=-1)
        effects = np.einsum("ctsd,ksd->cktd", gradient, changes.astype(np.float32))
        doubt = effects.std(axis=0).sum(axis=1)
        flat = effects.reshape(-1, effects.shape[-1])

        def gains(met: Numbers) -> Numbers:
            by_cut = start[:, None] + (met @ flat.T).reshape(len(met), *effects.shape[:-1])
            return np.asarray(by_cut.min(axis=1).sum(axis=2) - self._caution * (met @ doubt.T))

        return gains
