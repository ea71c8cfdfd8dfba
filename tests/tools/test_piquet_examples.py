"""The script that chooses the examples of the exchange's table."""

import random

import numpy as np
import piquet_examples
import pytest
from piquet_examples import _HANDS, checked_example

from cardsolve import piquet
from cardsolve._formats.archive import read_archive
from cardsolve.piquet._blueprint.exchange_table import (
    SHIPPED_EXAMPLES,
    Candidates,
    checked_examples,
    every_row,
)


@pytest.mark.slow
def test_the_shipped_examples_are_those_that_the_command_chooses():
    shipped = piquet.blueprint()
    rows, candidates = every_row(shipped._exchange), Candidates(shipped._exchange, _HANDS)
    stored = checked_examples(shipped._exchange, rows)
    doubtful = next(row for row in rows if stored[row].doubtful)
    for row in doubtful, *random.Random(0).sample(rows, 4):
        assert checked_example(row, candidates, shipped) == stored[row]


def test_it_writes_the_examples_as_they_are_shipped(tmp_path, monkeypatch):
    exchange = piquet.blueprint()._exchange
    stored = checked_examples(exchange, every_row(exchange))
    monkeypatch.setattr(piquet_examples, "SHIPPED_EXAMPLES", tmp_path / "examples.zip")
    monkeypatch.setattr(piquet_examples, "choose_examples", lambda _: stored)
    monkeypatch.setattr("sys.argv", ["piquet_examples.py"])
    piquet_examples.main()
    (header, written), (shipped_header, shipped) = map(
        read_archive, (tmp_path / "examples.zip", SHIPPED_EXAMPLES)
    )
    assert header == shipped_header
    assert all(np.array_equal(written[name], shipped[name]) for name in shipped)
