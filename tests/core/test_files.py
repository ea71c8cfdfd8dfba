import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from truc_oracle import SMALL

import cardsolve
from cardsolve import FileError, truc
from cardsolve._core.files import decoded, replacing
from cardsolve.truc._game.rounds import _cached_solution

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def saved(tmp_path):
    truc.solve_points(rules=truc.Rules(2, 4)).save(tmp_path / "solution.zip")
    return tmp_path / "solution.zip"


def test_a_solution_survives_saving(tmp_path):
    solution = truc.solve((1, 0), rules=SMALL)
    solution.save(tmp_path / "solution")
    loaded = cardsolve.load(tmp_path / "solution")
    assert (loaded._result, loaded.rules, loaded.score) == (solution._result, SMALL, (1, 0))
    assert loaded.table(0) == solution.table(0)


def test_a_version_1_file_opens():
    solution = cardsolve.load(SAMPLES / "truc-v1.zip")
    assert (solution.rules, solution.score) == (SMALL, (1, 0))
    assert solution.lower <= 0.628509 <= solution.upper
    for line in json.loads((SAMPLES / "truc-v1-advice.json").read_text()):
        advice = solution.advise(line["hand"], line["history"])
        assert advice.probabilities == pytest.approx(line["probabilities"])
        assert advice.values == pytest.approx(line["values"])


def test_a_cut_or_altered_file_is_refused_or_unharmed(saved):
    data, rng, original = saved.read_bytes(), random.Random(1), cardsolve.load(saved)
    refused = 0
    for _ in range(400):
        at = rng.randrange(len(data))
        altered = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        saved.write_bytes(rng.choice([data[:at], altered]))
        try:
            loaded = cardsolve.load(saved)
        except FileError:
            refused += 1
        else:  # Zip has fields, such as dates, that mean nothing.
            assert loaded._result == original._result
            assert np.array_equal(loaded._policy, original._policy)
    assert refused > 350


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "format version 99.*upgrade cardsolve"),
        ({"kind": "whist"}, "unknown kind of game"),
        ({"format": "cardsolve checkpoint"}, "not a saved solution"),
        ({"game": {}}, "damaged"),
    ],
)
def test_a_foreign_header_is_refused(saved, change, message):
    with zipfile.ZipFile(saved) as archive:
        header = json.loads(archive.read("header.json")) | change
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
    with pytest.raises(FileError, match=message):
        cardsolve.load(saved)


def test_a_missing_file_or_folder_is_named(saved, tmp_path):
    with pytest.raises(FileError, match=r"cannot read .*nothing"):
        cardsolve.load(tmp_path / "nothing")
    with pytest.raises(FileError, match="there is no folder"):
        cardsolve.load(saved).save(tmp_path / "nowhere" / "solution")


def test_a_failed_write_leaves_the_old_file_whole(saved):
    before = saved.read_bytes()
    with pytest.raises(FileError, match="No space left"), replacing(saved) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_round_is_solved_once_and_again_if_the_cache_is_damaged(empty_cache, caplog):
    def first_use():
        _cached_solution.cache_clear()
        return truc.solution_at((11, 11))

    first = first_use()
    assert first_use().seconds == first.seconds
    (entry,) = empty_cache.glob("*.zip")
    entry.write_bytes(entry.read_bytes()[:100])
    assert first_use().value == first.value == cardsolve.load(entry).value
    assert "Ignoring a cache entry" in caplog.text


def test_advice_works_without_a_writable_cache(empty_cache, caplog):
    empty_cache.write_text("a file where the folder should be")
    assert truc.advise("7 7 7", "7 9", me=11, opponent=11).values["7"] == 1
    assert "Not cached" in caplog.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("3,\N{MINUS SIGN}1\n", "utf-8"),
        ("€\n3,-1,1e9\n", "utf-8"),
        ("elder: A♠ K♠ Q♠ 8♠ 7♠ K♥", "utf-8-sig"),
        ("elder: A♠ K♠ Q♠ 8♠ 7♠ K♥", "utf-16"),
        ("Zoë\n5\n", "cp1252"),
        ("Zoë\n5\n", "utf-16-le"),
        ("1,2\n" * 50_000 + "é", "cp1252"),
        ("", "utf-8"),
    ],
    ids=range(8),
)
def test_text_that_is_unlike_prose_is_decoded(text, encoding):
    assert decoded("a.txt", text.encode(encoding)) == text


def test_bytes_in_no_known_encoding_are_refused():
    with pytest.raises(FileError, match=r"a\.txt is not text in UTF-8, UTF-16 or Windows-1252"):
        decoded("a.txt", "\N{IDEOGRAPHIC COMMA}".encode("shift_jis"))
