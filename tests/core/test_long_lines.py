"""A huge line is read or refused. A reader that took quadratic time would run out of it."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import cardsolve
from cardsolve import piquet
from cardsolve._formats.notation import normalized
from cardsolve._interop.matrices import read_matrix
from cardsolve._play.saved_games import stored_setup

LENGTH = 300_000
SAMPLES = Path(__file__).parents[1] / "samples"
SEAT = (SAMPLES / "piquet-seat-v1.txt").read_text()
NORMAND = (SAMPLES / "normand-stopped-v1.txt").read_text()
SETUP = '# play: {"seed": 4, "against": ["rules"], "seat": 1, "rubber": false}'
# For each reader, its texts: what comes before the run, its filler, what follows, and the outcome.
CASES = {
    piquet.read_view: [
        (SEAT + "younger", " ", "must", "is not understood"),
        (SEAT + "younger must discard", " ", "x", "is not understood"),
        (SEAT + "deal", " ", "x", "are not understood"),
        (SEAT + "deal 2 score", "\t", "x", "is not understood"),
        (SEAT + "deal ", "7", "", "is not understood"),
        (SEAT + "elder", "\u0301\u0316", "", "is not understood"),
        ("deal 1 score 0-0 a", "-", "z\n" + SEAT.replace("version: 1", ""), "read"),
        (SEAT.partition(" takes")[0], " ", "takes" + SEAT.partition(" takes:")[2], "read"),
    ],
    piquet.several.read_view: [
        (NORMAND + "dealer", " ", "x", "is not understood"),
        (NORMAND + "deal 2 ", "deal 2 ", "", "is not understood"),
        (NORMAND + "dealer: ", "good, ", "", "is on line"),
        (NORMAND + "carte blanche: ", "elder ", "", "is on line"),
    ],
    cardsolve.solve: [('NFG 1 R "', '\\"', "", "a quote that is never closed")],
    lambda path: read_matrix(path, path.read_text()): [("a,b", ",", "\n1,2" * 5000, "read")],
    stored_setup: [("", "\n", SETUP, "read")],
}


def read_each(folder):
    """Print each case's outcome. This runs in a process of its own, which is stopped in time."""
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    path = Path(folder) / "long.txt"
    for read, cases in CASES.items():
        for before, filler, after, _ in cases:
            path.write_text(before + filler * (LENGTH // len(filler)) + after, "utf-8")
            try:
                print(read(path) and "read")
            except cardsolve.InputError as error:
                print(error)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on processor time")
def test_a_huge_line_is_read_or_refused(tmp_path):
    command = [sys.executable, "-P", "-X", "utf8", __file__, tmp_path]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    outcomes = [outcome for cases in CASES.values() for *_, outcome in cases]
    for said, outcome in zip(done.stdout.splitlines(), outcomes, strict=True):
        assert outcome in said and len(said) < 1000


@given(st.text("e \u0301\u0316\u00e9\uff21\u1100\u1161", max_size=40), st.integers(1, 20))
def test_normalising_by_stretches_changes_nothing(word, times):
    text = f"{word} " * times
    for form in "NFC", "NFD", "NFKC":
        assert normalized(form, text) == unicodedata.normalize(form, text)


if __name__ == "__main__":
    read_each(sys.argv[1])
