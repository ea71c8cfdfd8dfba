"""A few rules that cover a whole round for both seats: fitting them, and what they cost."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from cardsolve._cfr.simd import aligned_zeros
from cardsolve._core import progress
from cardsolve._core.checks import native, whole_number
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._game.values import DATA
from cardsolve.truc._habits.constraints import Constraints, Numbers, check_habits
from cardsolve.truc._habits.habit import as_advice
from cardsolve.truc._habits.parser import for_the_pack, parse_habit, parse_habits
from cardsolve.truc._rules.notation import house_name, round_name
from cardsolve.truc._rules.rules import RANKS, SEATS, Rules, check_le_truc, respelt, same_game
from cardsolve.truc._study.fitting import (
    TOPICS,
    DefaultPlay,
    Earnings,
    Evaluation,
    Habits,
    Search,
    SeatEvaluator,
    topic_of,
)
from cardsolve.truc._study.habit_rows import HabitRows
from cardsolve.truc._tree.payoffs import POINTS
from cardsolve.truc._tree.sweeps import MixedPlan, RealisationPlan, guarantee

# Lists of these sizes come with the package, for the real game's round at this score. Only their
# words are stored. What they cost is worked out each time.
SHIPPED_SIZES, SHIPPED_SCORE = (5, 12, 25), (0, 0)
SHIPPED_LISTS = DATA / "rules-of-thumb.json"

# What any player knows. A list is followed between these two, and neither counts towards its size.
_OBVIOUS = (
    "Accept any bet when you are sure to win.",
    "Concede to any bet when you are sure to lose.",
    "In trick 2, win the trick as cheaply as you can.",
)
_PLAIN = (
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
_AT_EQUILIBRIUM = 0.25
_TRIALS_A_RULE = 18
# These two are shares of what turns on a round's first point.
_PRICE = 5e-3  # Of each thing to remember, divided by the list's size.
_LEEWAY = 0.01  # The most that a step may lose at the start of a stage.

_MOST_RULES, _WIDTH = 50, 80
_HEADINGS = "Before your card", "Facing a bet", "Which card"
_KEY = (
    "Go down each part in order. For each action, only the first rule that fits counts, and if its "
    "chance does not come up you do not take that action. The cards are those that you still hold, "
    "in the order {}. The lead is the card led to this trick, yours or his. Never "
    "propose a redeal, and always refuse one."
)
# The players whom a list is set beside, as habits.
_YARDSTICKS = {
    "No rules, just the unnumbered lines": (*_OBVIOUS, *_PLAIN),
    "Never bluffing: raising and accepting when strong": (
        *_OBVIOUS,
        "raise with a strong hand",
        "accept with a strong hand",
        *_PLAIN,
    ),
    "Never bluffing: otherwise the solution": ("never bluff",),
}


@public
@shown
@dataclass(frozen=True)
class RulesOfThumb:
    """A short list of rules for a whole round, in either seat. `print` shows it with its cost.

    Attributes:
        title: Which round it is for.
        rules: The rules, as habits.
        habits: The same, between the obvious ones and those of plain play, which do not count as
            rules. `Bot(habits=..., resolve=False)` plays just so.
        cost: By seat, what following them gives a perfect opponent who knows them.
        compared: The same for other sizes of list, no rules, and two players who never bluff.
        error: The most that any of those costs is out by, since the round's value is not exact.
        unit: The unit of the costs.

    Examples:
        >>> from cardsolve import truc
        >>> found = truc.rules_of_thumb(truc.solution_at((10, 10)), ["bets with a pair of 7s"])
        >>> found.rules
        ['Bet with a pair of 7s.']
    """

    title: str
    rules: list[str] = field(repr=False)
    habits: list[str] = field(repr=False)
    cost: dict[str, float]
    compared: dict[str, dict[str, float]] = field(repr=False)
    error: float
    unit: str
    _order: str = field(default=" ".join(RANKS), repr=False)

    @property
    def notes(self) -> list[str]:
        """How to read it, and what it costs."""
        first, second = (f"{self._figure(cost)} as {seat}" for seat, cost in self.cost.items())
        unit = "points" if self.unit == POINTS else "shares of a game"
        cost = (
            f"Against a perfect opponent, following them for this round costs {first} and "
            f"{second}. Costs are in {unit}, to within {self._figure(self.error, digits=3)}."
        )
        return [_KEY.format(self._order), cost]

    def _figure(self, cost: float, digits: int = 2) -> str:
        return f"{cost:.{digits + 1}f}" if self.unit == POINTS else f"{cost:.{digits}%}"

    def _parts(self) -> dict[str, list[str]]:
        """The lines under each heading. Only the rules are numbered."""
        parts: list[list[str]] = [[] for _ in TOPICS]
        for text in _OBVIOUS:
            parts[_topic(text)].append(f"    {text}")
        for number, text in enumerate(sorted(self.rules, key=_topic), 1):
            parts[_topic(text)].append(f"{number:2}. {text}")
        for topic, lines in enumerate(parts):
            plain = (text[0].lower() + text[1:-1] for text in _PLAIN if _topic(text) == topic)
            lines.append(f"    Otherwise {', or else '.join(plain)}.")
        return dict(zip(_HEADINGS, parts, strict=True))

    def _blocks(self) -> list[Block]:
        wrapped = textwrap.TextWrapper(_WIDTH, subsequent_indent=" " * 6).fill
        parts = [Lines([title, *map(wrapped, lines)]) for title, lines in self._parts().items()]
        costs = {f"This list of {_count(self.rules)}": self.cost} | self.compared
        ranked = sorted(costs.items(), key=lambda each: -sum(each[1].values()))
        rows = [[name, *map(self._figure, cost.values())] for name, cost in ranked]
        table = Table(["Cost", *SEATS], rows)
        return [Prose(self.title), *parts, *map(Prose, self.notes), table]


def _topic(text: str) -> int:
    return topic_of(parse_habit(text).verb)


def _count(rules: Sequence[str]) -> str:
    return "1 rule" if len(rules) == 1 else f"{len(rules)} rules"


@public
def rules_of_thumb(solution: Solution, rules: int | str | Sequence[str] = 12) -> RulesOfThumb:
    """Give a few rules for a whole round, and their exact cost against a perfect opponent.

    Args:
        solution: The round.
        rules: The most rules that the list may have. Lists of 5, 12 and 25 for the real game at 0-0
            come with the package. Any other is fitted, which can take minutes. Or give a list of
            habits, to learn what that costs.

    Returns:
        The rules, with their cost beside that of other lists and of never bluffing.

    Raises:
        InputError: If `solution` is not a solved round of Le Truc itself, or a rule cannot be read.

    Examples:
        >>> from cardsolve import truc
        >>> dozen = truc.rules_of_thumb(truc.solution_at((0, 0)))
        >>> len(dozen.rules), round(dozen.cost["dealer"], 3)
        (12, 0.029)
    """
    check_le_truc(checked_solution(solution).rules, "Rules of thumb are")
    sixes = solution.rules.sixes
    if isinstance(native(rules), int | float):
        lists = _fitted(solution, whole_number("rules", rules, 1, _MOST_RULES))
        chosen, *others = ([for_the_pack(text, solution.rules) for text in each] for each in lists)
    else:
        habits = parse_habits(rules, "rules must be a number, or a list of habits", solution.rules)
        chosen, others = [as_advice(habit, sixes) for _, habit in habits], []
        check_habits(chosen, solution.rules)
    players = {_count(each): (*_OBVIOUS, *each, *_PLAIN) for each in others if each != chosen}
    whole = [*_OBVIOUS, *chosen, *_PLAIN]
    cost, *costs = _costs(solution, [whole, *players.values(), *_YARDSTICKS.values()])
    is_level = solution.score is None or len(set(solution.score)) == 1
    where = round_name(solution.score) + ("" if is_level else ", the non-dealer's score first")
    return RulesOfThumb(
        f"Le Truc in {_count(chosen)}, {where}{house_name(solution.rules)}",
        chosen,
        whole,
        cost,
        dict(zip([*players, *_YARDSTICKS], costs, strict=True)),
        max(solution.upper - solution.value, solution.value - solution.lower),
        solution.unit,
        " ".join(respelt(RANKS, sixes)),
    )


def _fitted(solution: Solution, size: int) -> list[list[str]]:
    """The list of a size, and then any others that come with it."""
    if (
        size in SHIPPED_SIZES
        and solution.score == SHIPPED_SCORE
        and same_game(solution.rules, Rules())
    ):
        lists = shipped_lists()
    else:
        sizes = [*(each for each in SHIPPED_SIZES if each < size), size]
        with np.errstate(under="ignore"):
            lists = dict(zip(sizes, fitted_lists(solution._analysed, sizes), strict=True))
    return [lists.pop(size), *lists.values()]


def _costs(solution: Solution, players: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """For each list of habits and each seat, the round's value less what the habits guarantee."""
    analysed, payoffs = solution._analysed, solution._payoffs
    weights, found = aligned_zeros(analysed.tree.row_count), [dict[str, float]() for _ in players]
    with Workers() as workers, np.errstate(under="ignore"):
        for seat, name in enumerate(SEATS):
            rows, value = HabitRows(analysed.tree, seat), payoffs.for_seat(seat, solution.value)
            for texts, costs in zip(players, found, strict=True):
                rows.write_strategy(
                    Constraints.of(map(parse_habit, texts), rows.decisions), analysed, weights
                )
                held = payoffs.for_seat(seat, guarantee(payoffs, seat, weights, workers))
                costs[name] = max(value - held, 0.0)
    return found


def shipped_lists() -> dict[int, list[str]]:
    """The rules, by the most that each list may have."""
    return {
        int(size): rules for size, rules in json.loads(SHIPPED_LISTS.read_text("utf-8")).items()
    }


class _ListEvaluator:
    """Evaluates a list in both seats. A seat that plays as under the last list is not redone.

    Attributes:
        safety: What the last list keeps against a perfect opponent, over both seats.
        floor: The least safety that is allowed.
    """

    def __init__(self, analysed: AnalysedPolicy, workers: Workers) -> None:
        advised = analysed.weights()
        self._evaluators = [SeatEvaluator(analysed, seat, workers) for seat in (0, 1)]
        self._usual = [RealisationPlan(analysed.tree, seat, advised) for seat in (0, 1)]
        self._last: dict[int, tuple[Numbers, float, Earnings]] = {}
        self.safety = self.floor = -np.inf

        decisions = self._evaluators[0].rows.decisions
        legal = decisions.legal.astype(float)
        before, after = (tuple(map(parse_habit, texts)) for texts in (_OBVIOUS, _PLAIN))
        self.default = DefaultPlay(decisions, legal, np.zeros_like(legal), before, after)

    def __call__(self, habits: Habits) -> Evaluation:
        table = self.default.table(habits).astype(np.float32)
        for seat, evaluator in enumerate(self._evaluators):
            own = table[:, evaluator.rows.own]
            if seat in self._last and np.array_equal(own, self._last[seat][0]):
                continue
            evaluator.rows.write_table(table, evaluator.weights)
            conceded, perfect = evaluator.best_response()
            opponents = (1 - _AT_EQUILIBRIUM, perfect), (_AT_EQUILIBRIUM, self._usual[1 - seat])
            self._last[seat] = own, -conceded, evaluator.against(MixedPlan(opponents))
        (_, first_kept, first), (_, second_kept, second) = self._last[0], self._last[1]
        self.safety = first_kept + second_kept
        return Evaluation([first, second], allowed=self.safety >= self.floor)


def fitted_lists(analysed: AnalysedPolicy, sizes: Sequence[int]) -> Iterator[list[str]]:
    """For each size in rising order, at most so many rules, which cost no more than the last."""
    point, done = analysed.payoffs.won[1] - analysed.payoffs.lost[1], 0
    with Workers() as workers:
        evaluate, best = (
            _ListEvaluator(analysed, workers),
            tuple(map(parse_habit, _START[: sizes[0]])),
        )
        everywhere = np.ones(len(evaluate.default.decisions), bool)
        search = Search(evaluate, evaluate.default, everywhere, best)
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
            evaluate.floor = evaluate.safety - 1e-9
            yield [as_advice(each) for each in sorted(best, key=lambda each: topic_of(each.verb))]
