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
OBVIOUS = ("Accept any bet when you are sure to win.", "Concede to any bet when you are sure to lose.")
PLAIN = (
    "Never bet.",
    "Concede to any bet.",
    "Lead your highest card.",
    "Win the trick as cheaply as you can.",
    "Play your lowest card.",
)
# A perfect opponent goes for the weakest point, so mending one of several gains nothing. The search
# starts from a list that neither bets nor accepts with a hand that he could punish.
_START = (
    "say mon reste in trick 1 with two cards of 8 or better",
    "accept as follower in trick 1 with two cards of 8 or better",
    "accept a raise in trick 1 with two cards of A or better",
    "lead your middle card with two cards of 8 or better",
    "say mon reste when you are sure to win",
)
# How often the opponent just keeps to the equilibrium. Without him, the fit is content with rules
# that merely deter a perfect one, and are poor play against anybody else.
_UNWITTING = 0.1
_TRIALS_A_RULE, _USUAL_SIZE = 30, 12  # A longer list gets fewer trials for each of its rules.
_PRICE = 8e-4  # Of each thing to remember, as a share of what turns on a round's first point.
_LEEWAY = 0.02  # The most that a step may lose at the start of a stage, in the same unit.


class _Judge:
    """Grades a complete list in each seat, unless that seat plays as it did under the last."""

    def __init__(self, analyst: Analyst, workers: Workers) -> None:
        self._graders = [Grader(analyst, seat, workers) for seat in (0, 1)]
        decisions = self._graders[0].rows.decisions
        legal = decisions.legal.astype(float)
        before, after = (tuple(map(parse_habit, texts)) for texts in (OBVIOUS, PLAIN))
        self.background = Background(decisions, legal, np.zeros_like(legal), before, after)
        advised = analyst.advised()
        self._usual = [Plans(analyst.forest, seat, advised) for seat in (0, 1)]
        self._last: dict[int, tuple[Numbers, Term]] = {}

    def __call__(self, habits: Habits) -> Verdict:
        table = self.background.table(habits).astype(np.float32)
        for seat, grader in enumerate(self._graders):
            own = table[:, grader.rows.own]
            if seat in self._last and np.array_equal(own, self._last[seat][0]):
                continue
            for number, block in enumerate(grader.rows.forest.blocks):
                grader.weights[block.rows[seat]] = table.take(grader.rows.places(number))[:, None]
            opponents = (1 - _UNWITTING, grader.perfect_reply()), (_UNWITTING, self._usual[1 - seat])
            self._last[seat] = own, grader.against(MixedPlans(opponents))
        return Verdict([self._last[seat][1] for seat in (0, 1)])


def fitted_lists(
    analyst: Analyst, sizes: Sequence[int]
) -> Iterator[list[str]]:
    """For each size in rising order, a list of at most so many habits. Each grows from the last."""
    payoffs = analyst.payoffs
    point = payoffs.won[1] - payoffs.lost[1]
    trials = [round(_TRIALS_A_RULE * (_USUAL_SIZE * size) ** 0.5) for size in sizes]
    with Workers() as workers:
        judge, best = _Judge(analyst, workers), tuple(map(parse_habit, _START))
        everywhere = np.ones(len(judge.background.decisions), bool)
        search = Search(judge, judge.background, everywhere, best[: sizes[0]], _PRICE * point)
        for stage, (size, count) in enumerate(zip(sizes, trials, strict=True)):
            best, most_merit = search.habits, search.merit
            for trial in range(count):
                search.try_any_edit(size, _LEEWAY * point * max(0.0, 1 - 1.5 * trial / count))
                if search.merit > most_merit:
                    best, most_merit = search.habits, search.merit
                done = (sum(trials[:stage]) + trial + 1) / sum(trials)
                progress.report("Fitting rules", done, f"up to {size} of them")
            search.restart(best)
            yield [as_advice(each) for each in sorted(best, key=lambda each: topic_of(each.verb))]
