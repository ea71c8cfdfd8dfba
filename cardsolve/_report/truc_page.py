"""Le Truc's HTML pages."""

from cardsolve import truc
from cardsolve._report.templating import render
from cardsolve._report.truc_charts import COLOURS, by_kind, first_trick, title, win_chances
from cardsolve.truc._graph import WORDS
from cardsolve.truc._summary import Spot, likely_spots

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


def _explorer(solution: truc.Solution) -> dict[str, object]:
    return {
        history: spot
        and {
            "seat": spot.seat,
            "reach": round(spot.reach, 6),
            "actions": [
                (action, round(share, 4))
                for action, share in sorted(
                    spot.frequencies().items(), key=lambda a: WORDS.index(a[0])
                )
                if share >= 5e-4
            ],
            "hands": _cells(spot),
        }
        for history, spot in likely_spots(solution, _LIKELY).items()
    }


def report_page(solution: truc.Solution) -> str:
    """The whole report."""
    return render(
        "truc.html",
        title=title(solution),
        solution=solution,
        colours=COLOURS,
        chances=win_chances(solution),
        first_trick={history: _cells(spot) for history, spot in first_trick(solution).items()},
        betting=truc.betting(solution),
        sheet=truc.cheat_sheet(solution),
        lines=_explorer(solution),
        likely=_LIKELY,
    )


def sheet_page(sheet: truc.CheatSheet) -> str:
    """The cheat sheet alone."""
    return render("sheet_page.html", title=sheet.title, sheet=sheet)
