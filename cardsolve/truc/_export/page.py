"""Le Truc's HTML pages."""

from cardsolve._formats.templating import render
from cardsolve.truc._export.charts import COLOURS, by_kind, first_trick, title, win_chances
from cardsolve.truc._rules.rules import RANKS
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._study.rules_of_thumb import RulesOfThumb
from cardsolve.truc._study.sheet import CheatSheet, cheat_sheet
from cardsolve.truc._study.summary import Spot, betting, likely_spots
from cardsolve.truc._tree.graph import EDGES

_COVERED = 0.99  # The share of rounds that the explorer follows to their end.
_SELDOM = 0.01  # Of the reach of the likeliest hand.
_LEAST_SHOWN = 0.005  # A share that would be printed as 0%.
_KINDS = {name.split()[0]: name for name in COLOURS}  # By their classes in components.css.


def _cells(spot: Spot) -> list[tuple[str, list[tuple[str, float]], str]]:
    """For each hand: its cards, the share of each kind of action, and its mix in figures."""
    cells = []
    for hand, (_, mix) in spot.hands.items():
        shown = {action: chance for action, chance in mix.items() if chance >= _LEAST_SHOWN}
        parts = [part for part in zip(_KINDS, by_kind(hand, shown), strict=True) if part[1]]
        figures = "\n".join(f"{action}: {chance:.0%}" for action, chance in shown.items())
        cells.append((hand, parts, figures))
    return cells


def _line(spot: Spot) -> list[object]:
    """One spot for the explorer. There are thousands, so each is short.

    It has the seat, the reach, each action with its frequency and whether it ends the round, and
    the hands. Those are one text: each hand, a "?" if it is rare, and a percent for each action.
    """
    situation, frequencies = spot.situation, spot.frequencies()
    taken = sorted(
        (action for action, share in frequencies.items() if share), key=EDGES.__getitem__
    )
    actions = [(a, round(frequencies[a], 4), int(situation.after(a).over)) for a in taken]
    seldom, hands = _SELDOM * max(reach for reach, _ in spot.hands.values()), []
    for hand, (reach, mix) in spot.hands.items():
        if reach:
            percents = (str(round(100 * mix.get(action, 0)) or "") for action in taken)
            hands.append(",".join([hand + "?" * (reach < seldom), *percents]).rstrip(","))
    return [situation.seat, round(spot.reach, 5), actions, ";".join(hands)]


def report_page(solution: Solution) -> str:
    """The whole report."""
    spots, covered = likely_spots(solution, _COVERED)
    return render(
        __package__,
        "truc.html",
        title=title(solution),
        solution=solution,
        order=" ".join(respelt(RANKS, solution.rules.sixes)),
        kinds=dict([*_KINDS.items()][:5]),  # Nobody answers a bet in those charts.
        chances=win_chances(solution),
        first_trick={history: _cells(spot) for history, spot in first_trick(solution).items()},
        betting=betting(solution),
        sheet=cheat_sheet(solution),
        lines={history: _line(spot) for history, spot in spots.items()},
        covered=covered,
    )


def sheet_page(sheet: CheatSheet | RulesOfThumb) -> str:
    """The cheat sheet alone, or a list of rules."""
    if isinstance(sheet, RulesOfThumb):
        parts = {"title": sheet.title, "parts": sheet._parts(), "notes": sheet.notes}
        return render(__package__, "rules_page.html", **parts)
    return render(__package__, "sheet_page.html", title=sheet.title, sheet=sheet)
