"""The lists of rules that come with the package, for the real game's round at 0-0. To write them:

    python -m cardsolve.truc._study.fitting.shipped_lists

Only their words are stored. What they cost is worked out each time.
"""

import json

from cardsolve._core.files import write_text
from cardsolve.truc._game.rounds import solution_at
from cardsolve.truc._game.shipped import VALUES
from cardsolve.truc._study.fitting.whole_round import fitted_lists

SIZES = 5, 12, 25
SCORE = 0, 0
_PATH = VALUES.with_name("rules-of-thumb.json")


def shipped_lists() -> dict[int, list[str]]:
    """The rules, by the most that each list may have."""
    return {int(size): rules for size, rules in json.loads(_PATH.read_text("utf-8")).items()}


if __name__ == "__main__":
    lists = dict(zip(SIZES, fitted_lists(solution_at(SCORE)._analyst, SIZES), strict=True))
    write_text(_PATH, json.dumps(lists, indent=1) + "\n")
    print(f"Wrote {_PATH}.")
