"""A huge line is read or refused. A reader that took quadratic time would run out of it."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsolve._core.notation import normalized

LENGTH = 300_000
SEAT = (Path(__file__).parents[1] / "samples/piquet-seat-v1.txt").read_text()
SETUP = '# play: {"seed": 4, "against": ["rules"], "seat": 1, "rubber": false}'
# For each reader, its texts: what comes before the run, its filler, what follows, and the outcome.
CASES = {
    "piquet.read_view": [
        (SEAT + "younger", " ", "must", "is not understood"),
        (SEAT + "younger must discard", " ", "x", "is not understood"),
        (SEAT + "deal", " ", "x", "are not understood"),
        (SEAT + "deal 2 score", "\t", "x", "is not understood"),
        (SEAT + "deal ", "7", "", "is not understood"),
        (SEAT + "elder", "\u0301\u0316", "", "is not understood"),
        ("deal 1 score 0-0 a", "-", "z\n" + SEAT.replace("version: 1", ""), "read"),
        (SEAT.partition(" takes")[0], " ", "takes" + SEAT.partition(" takes:")[2], "read"),
    ],
    "cardsolve.solve": [('NFG 1 R "', '\\"', "", "a quote that is never closed")],
    "read_matrix": [("a,b", ",", "\n1,2" * 5000, "read")],
    "stored_setup": [("", "\n", SETUP, "read")],
}
READ = """
import resource, sys, cardsolve
from cardsolve import piquet
from cardsolve._interop.matrices import from_csv
from cardsolve._sitting.setup import stored_setup
read_matrix = lambda path: from_csv.read_matrix(path, open(path).read())
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        print({}(path) and "read")
    except cardsolve.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on processor time")
@pytest.mark.parametrize("reader", CASES)
def test_a_huge_line_is_read_or_refused(tmp_path, reader):
    paths = [tmp_path / f"{number}.txt" for number in range(len(CASES[reader]))]
    for path, (before, filler, after, _) in zip(paths, CASES[reader], strict=True):
        path.write_text(before + filler * (LENGTH // len(filler)) + after, "utf-8")
    command = [sys.executable, "-X", "utf8", "-c", READ.format(reader), *paths]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    for said, (*_, outcome) in zip(done.stdout.splitlines(), CASES[reader], strict=True):
        assert outcome in said and len(said) < 1000


@given(st.text("e \u0301\u0316\u00e9\uff21\u1100\u1161", max_size=40), st.integers(1, 20))
def test_normalising_by_stretches_changes_nothing(word, times):
    text = f"{word} " * times
    for form in "NFC", "NFD", "NFKC":
        assert normalized(form, text) == unicodedata.normalize(form, text)
