"""Fit lists of rules that cover a whole round, for both seats, against a perfect opponent."""

from collections.abc import Iterator, Sequence

import numpy as np

from cardsolve._core import progress
from cardsolve._core.workers import Workers
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._study.fitting.search import Background, Habits, Search, Verdict
from cardsolve.truc._study.fitting.slopes import Grader, Term
from cardsolve.truc._study.fitting.vocabulary import topic_of
from cardsolve.truc._study.habits.limits import Numbers
from cardsolve.truc._study.habits.reading import parse_habit
from cardsolve.truc._study.habits.wording import as_advice
from cardsolve.truc._study.mixed_plans import MixedPlans
from cardsolve.truc._tree.sweep import Plans

# What any player knows. A list is followed between these two, and neither counts towards its size.
OBVIOUS = (
    "Accept any bet when you are sure to win.",
    "Concede to any bet when you are sure to lose.",
    "In trick 2, win the trick as cheaply as you can.",
)
PLAIN = (
    "Never bet.",
    "Concede to any bet.",
    "Lead your highest card.",
    "Win the trick as cheaply as you can.",
    "Spoil the trick.",
    "Play your lowest card.",
)
# A perfect opponent goes for the weakest point, so mending one of several gains nothing. The search
# starts from rules that neither bet nor accept with a hand that he could punish. The second list
# adds some that pay only together.
_START = (
    "as follower in trick 1, say mon reste with two cards of A or better",
    "say mon reste with two cards of 8 or better unless you are sure to lose",
    "as follower in trick 1, accept with two cards of 8 or better",
    "in trick 1, accept a raise with two cards of A or better",
    "lead your middle card with two cards of 8 or better",
)
_LONGER_START = (
    "never bet after losing the first trick",
    "in trick 1, never say mon reste when you cannot beat the lead without a 7",
    *_START,
    "say mon reste when you are sure to win",
    "say mon reste when you can beat the lead with two cards of K or better without a T or worse",
)
# How often the opponent just keeps to the equilibrium. Without him, the fit is content with rules
# that merely deter a perfect one, and are poor play against anybody else.
_UNWITTING = 0.25
_TRIALS_A_RULE = 18
# These two are shares of what turns on a round's first point.
_PRICE = 5e-3  # Of each thing to remember, divided by the list's size.
_LEEWAY = 0.01  # The most that a step may lose at the start of a stage.


class _Judge:
    """Grades a list in each seat, unless that seat plays as it did under the last.

    Attributes:
        safety: What the last list keeps against a perfect opponent, over both seats.
        floor: The least safety that is allowed.
    """

    def __init__(self, analyst: Analyst, workers: Workers) -> None:
        advised = analyst.weights()
        self._graders = [Grader(analyst, seat, workers) for seat in (0, 1)]
        self._usual = [Plans(analyst.forest, seat, advised) for seat in (0, 1)]
        self._last: dict[int, tuple[Numbers, float, Term]] = {}
        self.safety = self.floor = -np.inf

        decisions = self._graders[0].rows.decisions
        legal = decisions.legal.astype(float)
        before, after = (tuple(map(parse_habit, texts)) for texts in (OBVIOUS, PLAIN))
        self.background = Background(decisions, legal, np.zeros_like(legal), before, after)

    def __call__(self, habits: Habits) -> Verdict:
        table = self.background.table(habits).astype(np.float32)
        for seat, grader in enumerate(self._graders):
            own = table[:, grader.rows.own]
            if seat in self._last and np.array_equal(own, self._last[seat][0]):
                continue
            grader.rows.spread(table, grader.weights)
            conceded, perfect = grader.perfect_reply()
            opponents = (1 - _UNWITTING, perfect), (_UNWITTING, self._usual[1 - seat])
            self._last[seat] = own, -conceded, grader.against(MixedPlans(opponents))
        (_, first_kept, first), (_, second_kept, second) = self._last[0], self._last[1]
        self.safety = first_kept + second_kept
        return Verdict([first, second], allowed=self.safety >= self.floor)


def fitted_lists(analyst: Analyst, sizes: Sequence[int]) -> Iterator[list[str]]:
    """For each size in rising order, at most so many rules, which cost no more than the last."""
    point, done = analyst.payoffs.won[1] - analyst.payoffs.lost[1], 0
    with Workers() as workers:
        judge, best = _Judge(analyst, workers), tuple(map(parse_habit, _START[: sizes[0]]))
        everywhere = np.ones(len(judge.background.decisions), bool)
        search = Search(judge, judge.background, everywhere, best)
        for size in sizes:
            search.price, trials = _PRICE * point / size, _TRIALS_A_RULE * size
            if len(best) <= len(_START) < len(_LONGER_START) <= size:
                search.try_list(tuple(map(parse_habit, _LONGER_START)), 0.0)
            best, most_merit = search.habits, search.merit
            for trial in range(trials):
                search.try_any_edit(size, _LEEWAY * point * max(0.0, 1 - 1.5 * trial / trials))
                if search.merit > most_merit:
                    best, most_merit = search.habits, search.merit
                done += 1
                progress.report("Fitting rules", done / (_TRIALS_A_RULE * sum(sizes)), "")
            search.restart(best)
            judge.floor = judge.safety - 1e-9
            yield [as_advice(each) for each in sorted(best, key=lambda each: topic_of(each.verb))]
