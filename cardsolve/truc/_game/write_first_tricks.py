"""Write the first tricks that ship with the package.

    python -m cardsolve.truc._game.write_first_tricks

It must be run after any change to the shipped values. Each round is cached, so it resumes.
"""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from cardsolve._core import cache
from cardsolve._core.files import FilePath, write_archive
from cardsolve.truc._advice.first_trick import FORMAT, FORMAT_VERSION
from cardsolve.truc._game.rounds import fetch_or_solve
from cardsolve.truc._game.shipped import FIRST_TRICKS, member
from cardsolve.truc._game.whole_game import every_score
from cardsolve.truc._rules.rules import Rules
from cardsolve.truc._tree.payoffs import needs_at


def write_first_tricks(path: FilePath, rules: Rules) -> None:
    """Solve the round at every score, and write each one's first trick."""

    def members() -> Iterator[tuple[str, NDArray[Any]]]:
        for needs in sorted(every_score(rules), key=max):  # Those with one tree come together.
            adviser = fetch_or_solve(rules, needs_at(needs, rules), cache.folder())._adviser
            arrays = adviser.first_trick().arrays(adviser.payoffs.graph)
            yield from ((member(needs, name), array) for name, array in arrays.items())

    write_archive(path, {"format": FORMAT, "version": FORMAT_VERSION}, members())


if __name__ == "__main__":
    write_first_tricks(FIRST_TRICKS, Rules())
    print(f"Wrote {FIRST_TRICKS}: {FIRST_TRICKS.stat().st_size / 1e6:.1f} MB.")
