"""Write the shipped crib, the examples, whose discards depend on it, or the chances au cent.

python -m cardsolve.piquet._tables crib
python -m cardsolve.piquet._tables examples
python -m cardsolve.piquet._tables au-cent
"""

import argparse
import sys

from cardsolve._core import progress
from cardsolve._core.files import write_text
from cardsolve.piquet._crib import crib
from cardsolve.piquet._model import examples, game_chances
from cardsolve.piquet._model.blueprint import blueprint
from cardsolve.piquet._tables.au_cent import fit_chances
from cardsolve.piquet._tables.choose import choose_examples
from cardsolve.piquet._tables.fit import fit_crib


def _show(update: progress.Update) -> None:
    end = "\n" if update.fraction >= 1 else "\r"
    print(f"{update.job}: {update.detail}", end=end, file=sys.stderr)


def main() -> None:
    """Write one of them into the package's folder of data."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["crib", "examples", "au-cent"])
    what = parser.parse_args().what
    with progress.listening(_show):
        if what == "crib":
            write_text(crib.SHIPPED, crib.crib_text(fit_crib()))
            print(f"Wrote {crib.SHIPPED}.")
        elif what == "au-cent":
            chances = fit_chances(blueprint(), game_chances.DEALS_SAMPLED)
            game_chances.write_chances(game_chances.SHIPPED, chances)
            print(f"Wrote {game_chances.SHIPPED}.")
        else:
            shipped = blueprint()
            examples.write_examples(examples.SHIPPED, shipped._exchange, choose_examples(shipped))
            print(f"Wrote {examples.SHIPPED}.")


if __name__ == "__main__":
    main()
