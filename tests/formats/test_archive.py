"""A saved file opens again, and one that is cut, altered or foreign is refused."""

import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from truc_oracle import SMALL

import cardsolve
from cardsolve import FileError, truc

SAMPLES = Path(__file__).parents[1] / "samples"
NAN = float("nan")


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
    for _ in range(160):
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
    assert refused > 140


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


def altered(source, target, place, value):
    """Copy a file with one change: to the header at "a/b/c", or by a function to an array."""
    with zipfile.ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if place.endswith(".npy"):
        np.save(stream := io.BytesIO(), value(np.load(io.BytesIO(members[place]))))
        members[place] = stream.getvalue()
    else:
        part = header = json.loads(members["header.json"])
        *outer, last = place.split("/")
        for key in outer:
            part = part[key]
        assert part[last] != value
        part[last] = value
        members["header.json"] = json.dumps(header)
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return target


@pytest.mark.parametrize(
    ("sample", "place", "value"),
    [
        ("truc", "result/value", NAN),
        ("truc", "result/value", 0.9),
        ("truc", "result/upper", 7),
        ("truc", "result/lower", "0.5"),
        ("truc", "result/iterations", None),
        ("truc", "game/void", NAN),
        ("truc", "game/won", {"1": 0.7}),
        ("truc", "game/score", [0, 1]),
        ("truc", "game/score", [0, 0]),
        ("truc", "game/score", None),
        ("truc", "game/rules/ranks", 3),
        ("truc", "game/rules/target", 4),
        ("truc", "game/rules/alternate_raises", True),
        ("truc", "dealer.npy", lambda array: array[1:]),
        ("truc", "dealer.npy", lambda array: array * NAN),
        ("truc", "dealer.npy", lambda array: array * 0),
        ("kuhn", "result/lower", float("-inf")),
        ("kuhn", "game/openspiel", 3),
        ("kuhn", "probabilities.npy", lambda array: array * NAN),
        ("kuhn", "probabilities.npy", lambda array: array * 2),
        ("kuhn", "probabilities.npy", lambda array: array.astype(str)),
        ("kuhn", "sets.npy", lambda array: array[:-1]),
        ("truc-game", "lower", NAN),
        ("truc-game", "upper", 0.1),
        ("truc-game", "rules/target", 2),
        ("truc-game", "rules/target", 4),
        ("truc-game", "rules/ranks", 5),
        ("truc-game", "2-1/dealer.npy", lambda array: array[1:]),
        ("truc-game", "2-2/dealer.npy", lambda array: array[1:]),
        ("truc-game", "1-1/dealer.npy", lambda array: array * NAN),
        ("piquet-blueprint", "bounds/exchange/value", NAN),
        ("piquet-blueprint", "bounds/exchange/upper", "high"),
        ("piquet-blueprint", "scores.npy", lambda array: array * NAN),
        ("piquet-blueprint", "scores.npy", lambda array: array * 0),
        ("piquet-blueprint", "mix.npy", lambda array: -array),
        ("piquet-blueprint", "sinking.npy", lambda array: array / 2),
        ("piquet-blueprint", "worth.npy", lambda array: array.astype(float) * 1e300),
    ],
)
def test_a_header_that_disagrees_with_its_arrays_or_a_nan_is_refused(
    tmp_path, sample, place, value
):
    path = altered(SAMPLES / f"{sample}-v1.zip", tmp_path / "altered.zip", place, value)
    with pytest.raises(FileError, match="is damaged"):
        cardsolve.load(path)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("course/done", "five"),
        ("course", {}),
        ("regrets.npy", lambda array: array[:1]),
        ("sums.npy", lambda array: array * NAN),
    ],
)
def test_an_altered_checkpoint_is_refused(tmp_path, place, value):
    options = {"rules": truc.Rules(2, 4), "checkpoint": tmp_path / "running"}
    truc.solve_points(iterations=5, **options)
    altered(tmp_path / "running", tmp_path / "running", place, value)
    with pytest.raises(FileError, match="is damaged"):
        truc.solve_points(**options)
