import os
import signal

import numpy as np
import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import FileError, InputError, truc
from cardsolve._core import progress
from cardsolve.truc import Rules
from cardsolve.truc._solver.cfr import RoundCFR


def test_small_pack_for_points_matches_the_reference():
    solution = truc.solve_points(rules=SMALL, exploitability=5e-6)
    assert solution.value == pytest.approx(-0.2237067, abs=1e-5)
    assert solution.lower <= -0.2237067 <= solution.upper
    assert solution.unit == "points"


@pytest.mark.slow
def test_full_pack_for_points_matches_the_reference():
    solution = truc.solve_points()
    assert solution.converged
    assert solution.exploitability <= 1e-3
    assert solution.value == pytest.approx(-0.2674, abs=4e-4)


@pytest.mark.parametrize(
    ("pack", "score", "redeal", "alternate"),
    [
        ((2, 4), None, True, True),
        pytest.param((2, 4), None, True, False, marks=pytest.mark.slow),
        pytest.param((2, 5), (0, 0), True, True, marks=pytest.mark.slow),
        pytest.param((2, 5), (3, 0), True, False, marks=pytest.mark.slow),
        pytest.param((3, 2), (2, 3), True, False, marks=pytest.mark.slow),
        # The redeal would make these programs some hundred times larger.
        pytest.param((3, 3), (2, 3), False, False, marks=pytest.mark.slow),
        pytest.param((3, 3), None, False, True, marks=pytest.mark.slow),
    ],
)
def test_values_match_a_linear_program_with_every_bet(pack, score, redeal, alternate):
    rules = Rules(*pack, target=4, alternate_raises=alternate)
    exact = oracle.linear_program_value(rules, score, redeal)
    if score is None:
        solution = truc.solve_points(rules=rules, exploitability=5e-6)
    else:
        solution = truc.solution_at(score, rules=rules)
        assert truc.win_chance(score, rules=rules) == pytest.approx(exact, abs=1e-5)
    assert solution.value == pytest.approx(exact, abs=1e-5)
    assert solution.lower - 1e-6 <= exact <= solution.upper + 1e-6


@pytest.mark.parametrize("algorithm", ["cfr", "cfr+", "dcfr", "pcfr+"])
def test_every_algorithm_converges(algorithm):
    solution = truc.solve_points(rules=SMALL, algorithm=algorithm, exploitability=5e-3)
    assert (solution.converged, solution.algorithm) == (True, algorithm)
    assert solution.lower <= -0.2237067 <= solution.upper <= solution.lower + 1e-2


def test_the_thread_count_changes_no_bit():
    first, *others = (
        truc.solve_points(rules=Rules(6, 3), iterations=30, threads=threads)
        for threads in (1, 2, 5)
    )
    for other in others:
        assert np.array_equal(first._policy, other._policy)
        assert (first.value, first.lower, first.upper) == (other.value, other.lower, other.upper)


@pytest.mark.parametrize(("limit", "done"), [({"iterations": 7}, 7), ({"seconds": 0}, 1)])
def test_a_limit_stops_a_solve_and_it_says_so(limit, done, caplog):
    solution = truc.solve_points(rules=SMALL, **limit)
    assert (solution.iterations, solution.converged) == (done, False)
    assert solution.lower <= -0.2237067 <= solution.upper
    assert "Fell short" in caplog.text


def test_progress_shows_exploitability_falling():
    updates = []
    with progress.listening(updates.append):
        truc.solve_points(rules=SMALL)
    figures = [float(update.detail.split()[1]) for update in updates if update.job != "Compiling"]
    assert figures[0] > 10 * figures[-1]
    assert updates[-1].fraction == 1


@pytest.mark.parametrize("algorithm", ["dcfr", "pcfr+"])
def test_a_checkpoint_resumes_exactly(algorithm, tmp_path):
    path, options = tmp_path / "running", {"rules": SMALL, "algorithm": algorithm}
    truc.solve_points(**options, iterations=50, checkpoint=path)
    with pytest.raises(FileError, match="not a checkpoint of this solve"):
        truc.solve_points(rules=Rules(4, 3), checkpoint=path)
    resumed, straight = truc.solve_points(**options, checkpoint=path), truc.solve_points(**options)
    assert np.array_equal(resumed._policy, straight._policy)
    assert not path.exists()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("batch", [1, 2])
def test_ctrl_c_in_an_iteration_loses_nothing(tmp_path, monkeypatch, empty_cache, named, batch):
    run, starts = RoundCFR.run, []

    def interrupted(engine, schedule):
        starts.extend(schedule[:1, 0])
        if len(schedule) and len(starts) == batch:
            signal.raise_signal(signal.SIGINT)
        run(engine, schedule)

    straight = truc.solve_points(rules=SMALL)
    monkeypatch.setattr(RoundCFR, "run", interrupted)
    options = {"rules": SMALL, "checkpoint": tmp_path / "running" if named else None}
    with pytest.raises(KeyboardInterrupt):
        truc.solve_points(**options)
    assert (tmp_path / "running").exists() == (named and batch > 1)
    resumed = truc.solve_points(**options)
    assert (starts[batch] > starts[batch - 1]) == (batch > 1)
    assert np.array_equal(resumed._policy, straight._policy)
    assert not [*tmp_path.glob("running"), *empty_cache.glob("checkpoint*")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": (12, 0)}, "legal scores are 0 to 11"),
        ({"score": (-1, 0)}, "from 0 to 11"),
        ({"score": "8-10"}, "two numbers"),
        ({"algorithm": "dfcr"}, "did you mean 'dcfr'"),
        ({"exploitability": 1e-9}, "finer than"),
        ({"exploitability": float("nan")}, "exploitability must be a number"),
        ({"iterations": 0}, "iterations must be"),
        ({"seconds": -1}, "seconds must be"),
        ({"threads": 0}, "threads must be"),
        ({"rules": {"ranks": 4}}, "must be a truc.Rules"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        truc.solve(**options)


@pytest.mark.slow
def test_a_second_process_uses_the_compiled_kernels(python):
    program = (
        "import logging; logging.basicConfig(level='INFO'); from cardsolve import truc;"
        "print(truc.solve_points(rules=truc.Rules(4, 2)).value)"
    )
    expected = truc.solve_points(rules=Rules(4, 2)).value
    warm = python("-c", program)
    assert float(warm.out) == expected
    assert "Compiling" not in warm.err
