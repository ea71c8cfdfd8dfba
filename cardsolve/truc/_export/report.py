"""A solved round as an HTML page. `figures.py` draws the same charts with matplotlib."""

import heapq

from cardsolve._core.filesystem import FilePath, check_writable, write_text
from cardsolve._core.public import public
from cardsolve._formats.templating import render
from cardsolve.truc._advice.explanation import RangeAdvice, range_advice
from cardsolve.truc._advice.solution import Solution, checked_solution
from cardsolve.truc._game.odds import odds
from cardsolve.truc._rules.notation import house_name, read_history, round_name
from cardsolve.truc._rules.rules import DEALER, NON_DEALER, RANKS, SEATS, respelt
from cardsolve.truc._study.betting import betting
from cardsolve.truc._study.rules_of_thumb import RulesOfThumb
from cardsolve.truc._study.sheet import CheatSheet, cheat_sheet
from cardsolve.truc._tree.graph import EDGES

# Cards are in blues. Each kind has a grey of its own, for print. components.css has the same.
COLOURS = {
    "highest card": "#1f4f8f",
    "middle card": "#5c91cb",
    "lowest card": "#eaf3fd",
    "raise": "#eea032",
    "reste": "#611410",
    "accept": "#387f54",
    "concede": "#cdcdcd",
}

_COVERED = 0.99  # The share of rounds that the explorer follows to their end.
_SELDOM = 0.01  # Of the reach of the likeliest hand.
_LEAST_SHOWN = 0.005  # A share that would be printed as 0%.
_KINDS = {name.split()[0]: name for name in COLOURS}  # By their classes in components.css.


@public
def report(solution: Solution, path: FilePath) -> None:
    """Write one HTML page that needs no network: charts, the cheat sheet and an explorer.

    Args:
        solution: A solved round.
        path: The file to write.

    Raises:
        InputError: If `solution` is not a solved round.
        FileError: If the file cannot be written.

    Examples:
        >>> from cardsolve import truc
        >>> truc.report(truc.solve_points(rules=truc.Rules(ranks=4, copies=2)), "report.html")
    """

    check_writable(path)
    write_text(path, _report_page(checked_solution(solution)))


def by_kind(hand: str, mix: dict[str, float]) -> list[float]:
    """A mix as shares of the kinds of action in `COLOURS`."""
    cards, shares = hand.split(), dict.fromkeys(COLOURS, 0.0)
    for action, chance in mix.items():
        if action in PLACES:
            place = (
                "highest" if action == cards[0] else "lowest" if action == cards[-1] else "middle"
            )
            action = f"{place} card"
        if chance:  # A redeal is never proposed, and has no colour.
            shares[action] += chance
    return list(shares.values())


def first_trick_advice(solution: Solution) -> dict[str, RangeAdvice]:
    """The opening, and then the dealer's answer to each lead."""
    return {
        history: _advice_after(solution, history) for history in ("", *solution.rules.cards)
    }


def win_chances(solution: Solution) -> dict[str, list[list[float]]]:
    """Each seat's own, by his points and his opponent's. A round for points has none."""
    if solution.score is None:
        return {}
    scores, span = odds(rules=solution.rules).scores, range(solution.rules.target)
    return {
        SEATS[NON_DEALER]: [[scores[mine, his].value for his in span] for mine in span],
        SEATS[DEALER]: [[1 - scores[his, mine].value for his in span] for mine in span],
    }


def title(solution: Solution) -> str:
    """Which round this is."""
    return f"Le Truc {round_name(solution.score)}{house_name(solution.rules)}"


def _advice_after(solution: Solution, history: str) -> RangeAdvice:
    return range_advice(solution._adviser, read_history(history, solution.rules, solution.score))


def _likely_histories(solution: Solution, covered: float) -> tuple[dict[str, RangeAdvice], float]:
    """The likeliest histories, until a share of rounds can be followed to the end; and that share.

    A history that ends the round needs no advice, and has none.
    """
    found, ended, waiting = dict[str, RangeAdvice](), 0.0, [(-1.0, "")]
    while waiting and ended < covered:
        _, history = heapq.heappop(waiting)
        found[history] = here = _advice_after(solution, history)
        for action, share in here.frequencies().items():
            if here.situation.after(action).over:
                ended += share * here.reach
            elif share:
                heapq.heappush(waiting, (-share * here.reach, f"{history} {action}".strip()))
    return found, ended


def _cells(advice: RangeAdvice) -> list[tuple[str, list[tuple[str, float]], str]]:
    """For each hand: its cards, the share of each kind of action, and its mix in figures."""
    cells = []
    for hand, (_, mix) in advice.hands.items():
        shown = {action: chance for action, chance in mix.items() if chance >= _LEAST_SHOWN}
        parts = [part for part in zip(_KINDS, by_kind(hand, shown), strict=True) if part[1]]
        figures = "\n".join(f"{action}: {chance:.0%}" for action, chance in shown.items())
        cells.append((hand, parts, figures))
    return cells


def _explorer_entry(advice: RangeAdvice) -> list[object]:
    """One history for the page's explorer. There are thousands, so each is short.

    It has the seat, the reach, each action with its frequency and whether it ends the round, and
    the hands. Those are one text: each hand, a "?" if it is rare, and a percent for each action.
    """
    situation, frequencies = advice.situation, advice.frequencies()
    taken = sorted(
        (action for action, share in frequencies.items() if share), key=EDGES.__getitem__
    )
    actions = [(a, round(frequencies[a], 4), int(situation.after(a).over)) for a in taken]
    seldom, hands = _SELDOM * max(reach for reach, _ in advice.hands.values()), []
    for hand, (reach, mix) in advice.hands.items():
        if reach:
            percents = (str(round(100 * mix.get(action, 0)) or "") for action in taken)
            name = f"{hand}?" if reach < seldom else hand
            hands.append(",".join([name, *percents]).rstrip(","))
    return [situation.seat, round(advice.reach, 5), actions, ";".join(hands)]


def _report_page(solution: Solution) -> str:
    """The whole report."""
    by_history, covered = _likely_histories(solution, _COVERED)
    return render(
        __package__,
        "truc.html",
        title=title(solution),
        solution=solution,
        order=" ".join(respelt(RANKS, solution.rules.sixes)),
        kinds=dict([*_KINDS.items()][:5]),  # Nobody answers a bet in those charts.
        chances=win_chances(solution),
        first_trick={
            history: _cells(advice) for history, advice in first_trick_advice(solution).items()
        },
        betting=betting(solution),
        sheet=cheat_sheet(solution),
        lines={history: _explorer_entry(advice) for history, advice in by_history.items()},
        covered=covered,
    )


def sheet_page(sheet: CheatSheet | RulesOfThumb) -> str:
    """The cheat sheet alone, or a list of rules."""
    if isinstance(sheet, RulesOfThumb):
        parts = {"title": sheet.title, "parts": sheet._parts(), "notes": sheet.notes}
        return render(__package__, "rules_page.html", **parts)
    return render(__package__, "sheet_page.html", title=sheet.title, sheet=sheet)
