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

_LIKELY = 3e-4


def _cells(spot: Spot) -> list[tuple[str, float, str, str]]:
    """For each hand: its cards, its reach against the likeliest's, a CSS gradient and its mix."""
    top, cells = max(reach for reach, _ in spot.hands.values()) or 1, []
    for hand, (reach, mix) in spot.hands.items():
        stops, end = [], 0.0
        for share, colour in zip(by_kind(hand, mix), COLOURS.values(), strict=True):
            if share:
                stops.append(f"{colour} {end:.0%} {(end := end + share):.0%}")
        text = ", ".join(
            f"{action} {chance:.0%}" for action, chance in mix.items() if chance >= 0.005
        )
        cells.append((hand or "no cards", round(reach / top, 3), ",".join(stops), text))
    return cells


def _explorer(solution: Solution) -> dict[str, object]:
    return {
        history: spot
        and {
            "seat": spot.seat,
            "reach": round(spot.reach, 6),
            "actions": [
                (action, round(share, 4))
                for action, share in sorted(spot.frequencies().items(), key=lambda a: EDGES[a[0]])
                if share >= 5e-4
            ],
            "hands": _cells(spot),
        }
        for history, spot in likely_spots(solution, _LIKELY).items()
    }


def report_page(solution: Solution) -> str:
    """The whole report."""
    return render(
        __package__,
        "truc.html",
        title=title(solution),
        solution=solution,
        order=" ".join(respelt(RANKS, solution.rules.sixes)),
        colours=COLOURS,
        chances=win_chances(solution),
        first_trick={history: _cells(spot) for history, spot in first_trick(solution).items()},
        betting=betting(solution),
        sheet=cheat_sheet(solution),
        lines=_explorer(solution),
        likely=_LIKELY,
    )


def sheet_page(sheet: CheatSheet | RulesOfThumb) -> str:
    """The cheat sheet alone, or a list of rules."""
    if isinstance(sheet, RulesOfThumb):
        parts = {"title": sheet.title, "parts": sheet._parts(), "notes": sheet.notes}
        return render(__package__, "rules_page.html", **parts)
    return render(__package__, "sheet_page.html", title=sheet.title, sheet=sheet)
