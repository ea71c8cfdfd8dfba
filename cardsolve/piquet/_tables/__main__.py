"""Write the shipped crib, and then the shipped examples, whose discards depend on it.

python -m cardsolve.piquet._tables crib
python -m cardsolve.piquet._tables examples
"""

import argparse
import sys

from cardsolve._core import progress
from cardsolve._core.files import write_text
from cardsolve.piquet._crib import crib
from cardsolve.piquet._model import examples
from cardsolve.piquet._model.blueprint import blueprint
from cardsolve.piquet._tables.choose import choose_examples
from cardsolve.piquet._tables.fit import fit_crib


def _show(update: progress.Update) -> None:
    end = "\n" if update.fraction >= 1 else "\r"
    print(f"{update.job}: {update.detail}", end=end, file=sys.stderr)


def main() -> None:
    """Write one of them into the package's folder of data."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["crib", "examples"])
    with progress.listening(_show):
        if parser.parse_args().what == "crib":
            write_text(crib.SHIPPED, crib.crib_text(fit_crib()))
            print(f"Wrote {crib.SHIPPED}.")
        else:
            shipped = blueprint()
            examples.write_examples(examples.SHIPPED, shipped._exchange, choose_examples(shipped))
            print(f"Wrote {examples.SHIPPED}.")


if __name__ == "__main__":
    main()
