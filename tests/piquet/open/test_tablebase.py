import shutil
import subprocess
import sys

import numpy as np
import pytest

from cardsolve._core import cache, progress
from cardsolve.piquet._open import tablebase as _tablebase
from cardsolve.piquet._open.tablebase import NAME, layout, steps, tablebase

CARDS = 6  # The tests of building stop at so many a side, which takes a moment.
STEPS = [step for step in steps() if step[0] <= CARDS]
ENTRIES = layout()[-1][CARDS + 1]
VALUE = f"""
from cardsolve import piquet
from cardsolve.piquet._open import tablebase
tablebase.steps = lambda: {STEPS}
print(piquet.open_hand_value('QD', 'QC', 5))"""


@pytest.fixture
def built():
    """The shared table's values and file, from before a test changes the cache."""
    return tablebase().values, cache.folder() / NAME


def test_it_is_mapped_from_a_file_of_under_100_mb(built):
    values, path = built
    assert path.stat().st_size < 100e6
    assert not values.flags.owndata
    assert not values.flags.writeable


@pytest.mark.slow
def test_a_damaged_file_is_rebuilt_by_one_of_two_processes(built, empty_cache):
    empty_cache.mkdir()
    data = bytearray(built[1].read_bytes())
    data[5] ^= 1
    (empty_cache / NAME).write_bytes(data)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    both = [subprocess.Popen([sys.executable, "-c", VALUE], **pipes) for _ in range(2)]
    outputs = [process.communicate() for process in both]
    assert [out for out, _ in outputs] == ["2\n", "2\n"]
    assert "is damaged" in outputs[0][1] + outputs[1][1]
    values, done = _tablebase._read(empty_cache / NAME)
    assert done == len(STEPS)
    assert np.array_equal(values[:ENTRIES], built[0][:ENTRIES])


def test_an_interrupted_build_resumes(built, empty_cache, monkeypatch):
    monkeypatch.setattr(_tablebase, "steps", lambda: STEPS)
    empty_cache.mkdir()
    start, values = len(STEPS) - 16, built[0].copy()
    values[layout()[-1][CARDS] :] = 0  # What the last 16 steps fill in.
    _tablebase._write(empty_cache / NAME, values, start)

    def interrupt(update):
        if update.job == "Piquet tablebase":  # And not the compiling, if that comes first.
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        tablebase()
    assert _tablebase._read(empty_cache / NAME)[1] == start + 1
    assert np.array_equal(tablebase().values[:ENTRIES], built[0][:ENTRIES])


@pytest.mark.parametrize("keep", [0, 1000])
def test_a_cut_file_counts_as_missing(built, tmp_path, keep):
    with shutil.copy(built[1], tmp_path / NAME).open("r+b") as stream:
        stream.truncate(keep)
    assert cache.fetch(tmp_path / NAME, _tablebase._read) is None
