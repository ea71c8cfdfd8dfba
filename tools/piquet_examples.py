"""Write cardsolve/piquet/data/examples.zip: `python tools/piquet_examples.py`.

Each row of the exchange's table gets a typical hand, which is checked against the advice.
"""

import argparse
import itertools

import numpy as np

from cardsolve._cli.output import progress_bars
from cardsolve._core import progress
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.archive import write_archive
from cardsolve.piquet._advice.discard import advise_discard
from cardsolve.piquet._blueprint.abstraction import Exchange
from cardsolve.piquet._blueprint.blueprint import Blueprint, blueprint
from cardsolve.piquet._blueprint.exchange_table import (
    SHIPPED_EXAMPLES,
    Candidates,
    Example,
    Row,
    digest_for_examples,
    every_row,
    players_discard,
)
from cardsolve.piquet._crib.crib import seat_name
from cardsolve.piquet._rules.pack import Cards, mask_of

_HANDS = 8_000_000  # So many that the rarest buckets have a choice.
_EFFORT = 0.2
_SMALL_LOSS = 0.3  # In points. The first candidate that loses no more is taken.
_TRIES = 12  # Failing that, the best of so many is.
_LARGE_LOSS = 2  # If even that loses more, the fault is in the plan, and the row is doubtful.


def _loss(row: Row, hand: Cards, blueprint: Blueprint) -> float:
    advice = advise_discard(
        hand,
        seat_name(row.elder_took),
        elder_took=row.elder_took or None,
        compare=players_discard(row, hand),
        blueprint=blueprint,
        effort=_EFFORT,
        threads=1,
    )
    assert advice.compared
    return advice.compared.loss


def checked_example(row: Row, candidates: Candidates, blueprint: Blueprint) -> Example:
    """A typical hand in which the row gives about as good a discard as the advice does."""
    losses = {}
    for hand in itertools.islice(candidates.of(row), _TRIES):
        losses[hand] = _loss(row, hand, blueprint)
        if losses[hand] <= _SMALL_LOSS:
            break
    best = min(losses, key=losses.__getitem__)
    return Example(best, doubtful=losses[best] > _LARGE_LOSS)


def choose_examples(blueprint: Blueprint) -> dict[Row, Example]:
    """Every row, with its example."""
    rows, candidates = every_row(blueprint._exchange), Candidates(blueprint._exchange, _HANDS)
    examples = {}
    for done, row in enumerate(rows, 1):
        examples[row] = checked_example(row, candidates, blueprint)
        progress.report("Checking examples", done / len(rows), f"{done} of {len(rows)}")
    return examples


def write_examples(path: FilePath, exchange: Exchange, examples: dict[Row, Example]) -> None:
    """Store a blueprint's examples, in arrays that have the shape of its mix."""
    hands, doubtful = np.zeros((2, *exchange.mix.shape), np.int64)
    for row, example in examples.items():
        hands[row.place], doubtful[row.place] = mask_of(example.hand), example.doubtful
    header = {"digest": digest_for_examples(exchange)}
    write_archive(path, header, {"hands": hands, "doubtful": doubtful})


def main() -> None:
    """Write the file."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    with progress_bars():
        write_examples(SHIPPED_EXAMPLES, blueprint()._exchange, choose_examples(blueprint()))
    print(f"Wrote {SHIPPED_EXAMPLES}.")


if __name__ == "__main__":
    main()
