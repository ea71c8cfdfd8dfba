"""Solve a whole game of Le Truc's family, and write the values that ship with the package.

    python tools/write_truc_values.py paulista --processes 2

A run that is stopped resumes from the scores in the cache.
"""

import argparse
import logging
import time
from concurrent.futures import ProcessPoolExecutor

from cardsolve import truc
from cardsolve.truc._game.values import values_file
from cardsolve.truc._rules.rules import GAMES


def main() -> None:
    """Solve the game that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")

    game, started = GAMES[arguments.game], time.perf_counter()
    with ProcessPoolExecutor(arguments.processes) as executor:
        odds = truc.solve_all(rules=game, executor=executor, values=values_file(game))
    print(f"{odds}\nThis run took {time.perf_counter() - started:,.0f} s.")


if __name__ == "__main__":
    main()
