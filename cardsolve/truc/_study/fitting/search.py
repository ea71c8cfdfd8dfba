"""Local search for a short list of habits, guided by cutting planes.

A list is judged exactly, by what it earns against opponents who know it. That is slow, so each
judgement is also kept as a *cut*: how the earnings against that very opponent change with the
chance of each action. The worst of the recent cuts foretells what another list would earn. Only the
list that they like best is judged, and if it fails, its own cut says why.
"""

import functools
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsolve.truc._rules.rules import HAND_SIZE
from cardsolve.truc._study.fitting import vocabulary
from cardsolve.truc._study.fitting.slopes import Term
from cardsolve.truc._study.fitting.vocabulary import CHANCES, burden, habit_of, topic_of
from cardsolve.truc._study.habits.decisions import Decisions, Mask
from cardsolve.truc._study.habits.habit import ALWAYS, ANSWERS, NEVER, Habit
from cardsolve.truc._study.habits.limits import Limits, Numbers

Habits = tuple[Habit, ...]

_CUTS = 16
_BEAM = 4
_EDITS_A_TRIAL = 4


class Verdict(NamedTuple):
    """The exact judgement of a list."""

    terms: Sequence[Term]
    allowed: bool = True

    @property
    def value(self) -> float:
        """What the list earns in all."""
        return sum(term.value for term in self.terms)


class Background(NamedTuple):
    """How a player acts where a list is silent. The arrays are by slot and decision."""

    decisions: Decisions
    usual: Numbers  # As for `Limits.mix`.
    values: Numbers
    before: Habits = ()  # These come before every list,
    after: Habits = ()  # and these after it.

    def among(self, chosen: Mask) -> "Background":
        """The same for some of the decisions."""
        usual, values = self.usual[:, chosen], self.values[:, chosen]
        return self._replace(decisions=self.decisions.among(chosen), usual=usual, values=values)

    def table(self, habits: Habits) -> Numbers:
        """The chance of each action under a list."""
        limits = Limits.of(self.before + habits + self.after, self.decisions)
        return limits.mix(self.usual, self.values)


class _Cut(NamedTuple):
    slopes: Numbers  # (terms, slots, decisions)
    intercepts: Numbers  # (terms,)


class _Edit(NamedTuple):
    """A place for a new habit with some verb, among the habits that are kept."""

    before: Habits
    verb: str
    after: Habits
    like: Habit | None = None  # One that it replaces, whose conditions are worth trying.


class _Topic:
    """The decisions that habits on one topic can change."""

    def __init__(self, whole: Background, chosen: Mask, answers: bool) -> None:
        self.chosen, self._answers, self._background = chosen, answers, whole.among(chosen)
        decisions = self._background.decisions
        every = vocabulary.conditions_for(decisions.ranks)
        self.conditions = [c for c in every if 0 < decisions.meeting([c]).sum() < len(decisions)]
        met = [decisions.meeting([each]) for each in self.conditions]
        self.met = np.array(met, np.float32).reshape(len(met), len(decisions))
        self._table = functools.lru_cache(64)(self._background.table)

    def table(self, habits: Habits) -> Numbers:
        """The chance of each action here, under a list."""
        return self._table(tuple(h for h in habits if (h.verb in ANSWERS) == self._answers))

    def may_join(self, chosen: frozenset[int]) -> Iterator[int]:
        """The conditions that may be added to some: one of each kind."""
        kinds = {(self.conditions[at].fact, self.conditions[at].negated) for at in chosen}
        facts = {fact for fact, _ in kinds} - {"holds"}
        for at, each in enumerate(self.conditions):
            if each.fact not in facts and (each.fact, each.negated) not in kinds:
                yield at


class Search:
    """A list of habits that is being improved.

    Args:
        judge: Gives the verdict on a list.
        background: The play where a list is silent.
        own: Which of its decisions the player can meet.
        start: The first list.
        opposed: Whether the judge's opponent answers each list. If not, older cuts say nothing.

    Attributes:
        habits, verdict: The list as it stands.
        price: What each thing to remember must earn. It may be set before any trial.
    """

    def __init__(
        self,
        judge: Callable[[Habits], Verdict],
        background: Background,
        own: Mask,
        start: Habits,
        opposed: bool = True,
    ) -> None:
        decisions, self._judge, self._opposed = background.decisions, judge, opposed
        self.price = 0.0
        self._own = own & ~decisions.weak & (decisions.legal.sum(axis=0) > 1)
        background = background.among(self._own)
        legal, answering = background.decisions.legal, background.decisions.answering
        betting, playing = legal[HAND_SIZE] & ~answering, legal[:HAND_SIZE].sum(axis=0) > 1
        self._topics = [
            _Topic(background, each, each is answering) for each in (betting, answering, playing)
        ]
        self._verbs = [verb for verb in CHANCES if self._topics[topic_of(verb)].chosen.any()]
        self._table = functools.lru_cache(64)(background.table)
        self._rng, self._cuts = random.Random(0), deque[_Cut](maxlen=_CUTS)
        self._tried: set[Habits] = set()
        self.restart(start)

    def restart(self, habits: Habits) -> None:
        """Go on from another list."""
        self.habits, self.verdict = habits, self._judged(habits)
        self._own_cut = self._cuts[-1]

    @property
    def merit(self) -> float:
        """What the list earns, less the price of remembering it."""
        return self.verdict.value - self.price * burden(self.habits)

    def _judged(self, habits: Habits) -> Verdict:
        verdict = self._judge(habits)
        slopes = np.array([term.slopes[:, self._own] for term in verdict.terms])
        values = np.array([term.value for term in verdict.terms])
        self._cuts.append(_Cut(slopes, values - (slopes * self._table(habits)).sum(axis=(1, 2))))
        self._tried.add(habits)
        return verdict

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
        values = np.array([term.value for term in self.verdict.terms])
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
        found = [each for edit in edits for each in self._candidates(edit, forecast)]
        for kept in (edit.before + edit.after for edit in edits):  # Perhaps no new habit is needed.
            saved = self.price * (burden(self.habits) - burden(kept))
            found.append((forecast.gain(self._table(kept)) + saved, kept))
        fresh = [(gain, habits) for gain, habits in found if habits not in self._tried]
        gain, habits = max(fresh, key=lambda each: each[0], default=(-np.inf, ()))
        if gain > max(least, 0):
            self.try_list(habits, least)

    def try_list(self, habits: Habits, least: float) -> None:
        """Judge a list, and go on from it if it earns `least` more than the present one."""
        verdict = self._judged(habits)
        if verdict.allowed and verdict.value - self.price * burden(habits) > self.merit + least:
            self.habits, self.verdict, self._own_cut = habits, verdict, self._cuts[-1]

    def _candidates(self, edit: _Edit, forecast: "_Forecast") -> Iterator[tuple[float, Habits]]:
        """The most promising lists that an edit gives, by a beam search over its conditions."""
        topic, kept = self._topics[topic_of(edit.verb)], edit.before + edit.after
        chances = CHANCES[edit.verb]
        never, always = (
            topic.table((*edit.before, Habit(chance, edit.verb), *edit.after)) - topic.table(kept)
            for chance in (NEVER, ALWAYS)
        )
        changes = np.array(
            [float(chance) * always + float(1 - chance) * never for chance in chances]
        )
        gains = forecast.where_met(self._table(kept), changes, topic.chosen)
        mixing = np.array([0 < chance < 1 for chance in chances])
        added = burden(kept) + 1 + mixing - burden(self.habits)

        known = [c for c in (edit.like.conditions if edit.like else ()) if c in topic.conditions]
        like = frozenset(map(topic.conditions.index, known))
        scores = {frozenset[int](): gains(np.ones((1, topic.met.shape[1]), np.float32))[0]}
        beam = [frozenset[int](), *(like - {at} for at in like if len(like) > 1)]
        beam += [like] * (0 < len(like) < vocabulary.MOST_CONDITIONS)
        while beam:
            grown = []
            for chosen in beam:
                joining = [at for at in topic.may_join(chosen) if chosen | {at} not in scores]
                met = topic.met[joining] * topic.met[sorted(chosen)].prod(axis=0)
                for at, gain in zip(joining, gains(met), strict=True):
                    scores[chosen | {at}] = gain - self.price * (len(chosen) + 1)
                    grown.append(chosen | {at})
            open_ended = (each for each in grown if len(each) < vocabulary.MOST_CONDITIONS)
            beam = sorted(open_ended, key=lambda each: -scores[each].max())[:_BEAM]

        sets, table = list(scores), np.array(list(scores.values())) - self.price * added
        for place in np.argsort(-table.ravel(), kind="stable")[:_BEAM].tolist():
            row, column = divmod(place, len(chances))
            conditions = tuple(topic.conditions[at] for at in sorted(sets[row]))
            habit = habit_of(chances[column], edit.verb, conditions)
            yield table.item(row, column), (*edit.before, habit, *edit.after)


class _Forecast:
    """What the cuts foretell that a table gains over the present one, whose terms are `values`.

    `caution` marks a change down by how much the cuts differ about it, decision by decision.
    """

    def __init__(self, cuts: list[_Cut], present: Numbers, values: Numbers, caution: float) -> None:
        self._slopes = np.array([cut.slopes for cut in cuts], np.float32)
        self._present, self._caution = present, caution
        foretold = np.array([cut.intercepts for cut in cuts]) + np.tensordot(self._slopes, present)
        self._slack = np.maximum(foretold - values, 0)  # No opponent is worse than the worst.

    def _by_cut(self, table: Numbers) -> Numbers:
        return np.asarray(
            self._slack + np.tensordot(self._slopes, (table - self._present).astype("f4"))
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
        slopes = np.compress(chosen, self._slopes, axis=-1)
        effects = np.einsum("ctsd,ksd->cktd", slopes, changes.astype(np.float32))
        doubt = effects.std(axis=0).sum(axis=1)
        flat = effects.reshape(-1, effects.shape[-1])

        def gains(met: Numbers) -> Numbers:
            by_cut = start[:, None] + (met @ flat.T).reshape(len(met), *effects.shape[:-1])
            return np.asarray(by_cut.min(axis=1).sum(axis=2) - self._caution * (met @ doubt.T))

        return gains
