"""Past a limit comes one quick message, even with little memory."""

import re
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet
import pytest

from cardsolve import CardsolveError, FileError
from cardsolve._core import memory
from cardsolve._formats import tables

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps a process as Linux does")

# It runs each command in its arguments, and prints its status and the last line of its errors.
CAPPED = """
import contextlib, io, resource, sys, psutil
import numba, pyarrow.compute, pyarrow.parquet, scipy.optimize
from cardsolve._cli import main
cap = psutil.Process().memory_info().vms + 600_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for command in sys.argv[1:]:
    try:
        with contextlib.redirect_stderr(errors := io.StringIO()):
            main(command.split())
    except SystemExit as stop:
        print(stop.code, errors.getvalue().splitlines()[-1])
"""
REFUSALS = {
    "truc review huge": "too large for a record",
    "piquet score huge": "too large for a record",
    "truc grade huge --points --ranks 2": "over the limit of 4,000,000,000 bytes",
    "piquet table --out a.csv --blueprint bomb": "unpacks to over",
    "truc solve --copies 1000000": "from 1 to 16",
    "truc odds --target 1000000": "from 1 to 100",
    "piquet solve --effort 10": "solving Piquet needs about",
}


def test_a_job_past_a_limit_is_refused(python, tmp_path):
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(5_000_000_000)
    with zipfile.ZipFile(tmp_path / "bomb", "w") as archive:
        archive.writestr("header.json", "{}")
        archive.writestr("worth.npy", "")
        archive.getinfo("worth.npy").file_size = 3_000_000_000
    lines = python("-c", CAPPED, *REFUSALS, cwd=tmp_path).out.splitlines()
    for line, message in zip(lines, REFUSALS.values(), strict=True):
        assert line.startswith("2 ") and message in line


@pytest.mark.slow
def test_a_tree_past_the_default_limit_is_counted_in_little_memory(python):
    pytest.importorskip("pyspiel")
    line = python("-c", CAPPED, "solve goofspiel(num_cards=13,imp_info=True)").out
    assert line.startswith("2 ") and "more than 5,000,000 nodes" in line


def test_a_table_is_sized_before_it_is_read(tmp_path, monkeypatch):
    pyarrow.parquet.write_table(pa.table({"hand": pa.nulls(1_000_000)}), tmp_path / "a.parquet")
    monkeypatch.setattr(memory, "free_bytes", lambda: 1e8)
    with pytest.raises(CardsolveError, match="needs about 350 MB of memory, and 100 MB is free"):
        tables.read_columns(tmp_path / "a.parquet", ["hand"])
    monkeypatch.setattr(tables, "MOST_ROWS", 999_999)
    with pytest.raises(FileError, match="999,999 rows"):
        tables.read_columns(tmp_path / "a.parquet", ["hand"])


@pytest.mark.parametrize(
    ("limit", "command"),
    [
        ("-v 120000", "truc advise --hand 7A9"),
        ("-v 300000", "truc solve"),
        pytest.param("-v 450000", "truc table --out a.csv", marks=pytest.mark.slow),
        pytest.param("-v 450000", "truc grade a.csv", marks=pytest.mark.slow),
        pytest.param("-d 150000", "truc solve", marks=pytest.mark.slow),
    ],
)
def test_a_library_that_would_not_fit_is_not_loaded(tmp_path, empty_cache, limit, command):
    (tmp_path / "a.csv").write_text("hand,history,action,probability\n7 A 9,,7,1\n")
    shell = f'ulimit {limit}; ulimit -t 60; exec "$0" -m cardsolve {command} --score 10-10'
    done = subprocess.run(
        ["sh", "-c", shell, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 2, done.stderr
    assert re.fullmatch(r"error: .* needs about \d+ MB .*\(ulimit\)", done.stderr.splitlines()[-1])


def test_a_thread_that_cannot_start_is_one_error(python):
    program = """
import resource, threading, psutil
from cardsolve import CardsolveError
from cardsolve._core.workers import Workers
threading.stack_size(200_000_000)
cap = psutil.Process().memory_info().vms + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    with Workers(2) as workers:
        workers.map(abs, [1, 2])
except CardsolveError as error:
    print(error)"""
    assert "has run out of memory or of threads" in python("-c", program).out
