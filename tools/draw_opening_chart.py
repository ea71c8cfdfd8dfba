"""Draw the manual's chart of the openings at 0-0: python tools/draw_opening_chart.py"""

from pathlib import Path

from cardsolve import truc

path = Path(__file__).parents[1] / "docs" / "opening.png"
truc.figures(truc.solution_at((0, 0)))["opening"].savefig(path, dpi=100)
print(f"Wrote {path}.")
