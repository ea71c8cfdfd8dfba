"""Choose the table's examples by checking candidates against the advice."""

import itertools

from cardsolve._core import progress
from cardsolve.piquet._advice.exchange.discard import advise_discard
from cardsolve.piquet._crib.turn import seat_name
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.examples import Candidates, Example
from cardsolve.piquet._model.rows import Row, every_row, players_discard
from cardsolve.piquet._rules.cards import Cards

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
