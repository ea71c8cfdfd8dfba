"""A few rules that cover a whole round, and what following them costs."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cardsolve._core.checks import native, whole_number
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._engine.lanes import zero_rows
from cardsolve.truc._rules.notation import house_name, round_name
from cardsolve.truc._rules.rules import RANKS, SEATS, Rules
from cardsolve.truc._rules.sixes import respelt, same_game
from cardsolve.truc._solution.solution import Solution, checked_solution
from cardsolve.truc._solver.policy import guarantee
from cardsolve.truc._study.fitting.shipped_lists import SCORE, SIZES, shipped_lists
from cardsolve.truc._study.fitting.vocabulary import TOPICS, topic_of
from cardsolve.truc._study.fitting.whole_round import OBVIOUS, PLAIN, fitted_lists
from cardsolve.truc._study.habit_mix import check_habits
from cardsolve.truc._study.habit_rows import HabitRows
from cardsolve.truc._study.habits.limits import Limits
from cardsolve.truc._study.habits.reading import for_the_pack, parse_habit, parse_habits
from cardsolve.truc._study.habits.wording import as_advice
from cardsolve.truc._tree.payoffs import POINTS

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
    "No rules, just the unnumbered lines": (*OBVIOUS, *PLAIN),
    "Never bluffing: raising and accepting when strong": (
        *OBVIOUS,
        "raise with a strong hand",
        "accept with a strong hand",
        *PLAIN,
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
        for text in OBVIOUS:
            parts[_topic(text)].append(f"    {text}")
        for number, text in enumerate(sorted(self.rules, key=_topic), 1):
            parts[_topic(text)].append(f"{number:2}. {text}")
        for topic, lines in enumerate(parts):
            plain = (text[0].lower() + text[1:-1] for text in PLAIN if _topic(text) == topic)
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
    return f"{len(rules)} rule{'s' * (len(rules) != 1)}"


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
        InputError: If `solution` is not a solved round, or a rule cannot be read.

    Examples:
        >>> from cardsolve import truc
        >>> dozen = truc.rules_of_thumb(truc.solution_at((0, 0)))
        >>> len(dozen.rules), round(dozen.cost["dealer"], 3)
        (12, 0.029)
    """
    sixes = checked_solution(solution).rules.sixes
    if isinstance(native(rules), int | float):
        lists = _fitted(solution, whole_number("rules", rules, 1, _MOST_RULES))
        chosen, *others = ([for_the_pack(text, solution.rules) for text in each] for each in lists)
    else:
        habits = parse_habits(rules, "rules must be a number, or a list of habits", solution.rules)
        chosen, others = [as_advice(habit, sixes) for habit in habits], []
        check_habits(chosen, solution.rules)
    players = {_count(each): (*OBVIOUS, *each, *PLAIN) for each in others if each != chosen}
    whole = [*OBVIOUS, *chosen, *PLAIN]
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
    if size in SIZES and solution.score == SCORE and same_game(solution.rules, Rules()):
        lists = shipped_lists()
    else:
        sizes = [*(each for each in SIZES if each < size), size]
        with np.errstate(under="ignore"):
            lists = dict(zip(sizes, fitted_lists(solution._analyst, sizes), strict=True))
    return [lists.pop(size), *lists.values()]


def _costs(solution: Solution, players: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """For each list of habits and each seat, the round's value less what the habits guarantee."""
    analyst, payoffs = solution._analyst, solution._payoffs
    weights, found = zero_rows(analyst.forest.row_count), [dict[str, float]() for _ in players]
    with Workers() as workers, np.errstate(under="ignore"):
        for seat, name in enumerate(SEATS):
            rows, value = HabitRows(analyst.forest, seat), payoffs.for_seat(seat, solution.value)
            for texts, costs in zip(players, found, strict=True):
                rows.followed(Limits.of(map(parse_habit, texts), rows.decisions), analyst, weights)
                held = payoffs.for_seat(seat, guarantee(payoffs, seat, weights, workers))
                costs[name] = max(value - held, 0.0)
    return found
