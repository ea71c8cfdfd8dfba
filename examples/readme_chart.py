"""Draw the README's chart: python examples/readme_chart.py docs/opening.png"""

import sys

from cardsolve import truc

path = sys.argv[1] if len(sys.argv) > 1 else "opening.png"
truc.figures(truc.solution_at((0, 0)))["opening"].savefig(path, dpi=100)
print(f"Wrote {path}.")
