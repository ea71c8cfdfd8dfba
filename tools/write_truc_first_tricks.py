"""Write the first trick at every score of Le Truc, which ships with the package.

    python tools/write_truc_first_tricks.py

Run it after any change to the shipped values. Each round is cached, so an interrupted run resumes.
"""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from cardsolve._core import cache
from cardsolve._formats.archive import write_archive
from cardsolve.truc._advice.first_trick import FIRST_TRICKS_FORMAT, FIRST_TRICKS_VERSION
from cardsolve.truc._game.rounds import FIRST_TRICKS, fetch_or_solve, first_trick_member
from cardsolve.truc._game.values import every_score
from cardsolve.truc._rules.rules import Rules
from cardsolve.truc._tree.payoffs import away_score


def first_tricks(rules: Rules) -> Iterator[tuple[str, NDArray[Any]]]:
    """Solve the round at every score, and give each one's first trick as named arrays."""
    for away in sorted(every_score(rules), key=max):  # Those with one tree come together.
        adviser = fetch_or_solve(rules, away_score(away, rules), cache.folder())._adviser
        for name, array in adviser.first_trick().arrays(adviser.payoffs.graph).items():
            yield first_trick_member(away, name), array


if __name__ == "__main__":
    header = {"format": FIRST_TRICKS_FORMAT, "version": FIRST_TRICKS_VERSION}
    write_archive(FIRST_TRICKS, header, first_tricks(Rules()))
    print(f"Wrote {FIRST_TRICKS}: {FIRST_TRICKS.stat().st_size / 1e6:.1f} MB.")
