"""Fit the lists of rules of thumb for Le Truc that ship with the package.

python tools/write_truc_rules_of_thumb.py
"""

import json

from cardsolve import truc
from cardsolve._core.filesystem import write_text
from cardsolve.truc._study.rules_of_thumb import (
    SHIPPED_LISTS,
    SHIPPED_SCORE,
    SHIPPED_SIZES,
    fitted_lists,
)

if __name__ == "__main__":
    fitted = fitted_lists(truc.solution_at(SHIPPED_SCORE)._analysed, SHIPPED_SIZES)
    lists = dict(zip(SHIPPED_SIZES, fitted, strict=True))
    write_text(SHIPPED_LISTS, json.dumps(lists, indent=1) + "\n")
    print(f"Wrote {SHIPPED_LISTS}.")
