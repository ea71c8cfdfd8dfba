"""Threads, workers, several processes, kills, full disks and read-only folders."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cardsolve
from cardsolve import truc

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")

HAND = "AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C"
BOTH_GAMES = f"""
from cardsolve import piquet, truc
def work(_):
    best = piquet.advise_discard({HAND!r}, effort=0.02, threads=2).options[0]
    return truc.solve_points(rules=truc.Rules(4, 2), threads=2).value, best.value
"""
exec(BOTH_GAMES)


def test_threads_get_the_same_results():
    with ThreadPoolExecutor(4) as pool:
        assert len({*pool.map(globals()["work"], range(4))}) == 1


@pytest.mark.slow
def test_forked_and_spawned_workers_get_the_same_results_from_a_warm_cache(python, tmp_path):
    expected = globals()["work"](0)
    (tmp_path / "job.py").write_text(f"""{BOTH_GAMES}
if __name__ == "__main__":
    import logging, multiprocessing
    logging.basicConfig(level="INFO")
    results = {{work(0)}}
    for method in sorted({{"fork", "spawn"}} & {{*multiprocessing.get_all_start_methods()}}):
        with multiprocessing.get_context(method).Pool(1) as pool:
            results.update(pool.map(work, range(2)))
    print(results)
""")
    outcome = python(tmp_path / "job.py")
    assert outcome.out == f"{ {expected} }\n"
    assert "Compiling" not in outcome.err


@pytest.mark.slow
def test_two_processes_that_want_one_solve_both_get_it(empty_cache):
    truc.solve_points(rules=truc.Rules(2, 4))  # Compiles.
    flags = "truc advise --hand 78A --ranks 3 --copies 2 --target 2"
    command = [sys.executable, "-m", "cardsolve", *flags.split()]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (process.communicate()[0] for process in both)
    assert "Win chance" in first
    assert first == second


@posix
@pytest.mark.parametrize(
    "disaster",
    [
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))",
    ],
)
def test_a_kill_or_a_full_disk_leaves_the_old_file_whole(tmp_path, disaster):
    (tmp_path / "deal.txt").write_text("the old file")
    program = f"""import os, random, resource, signal
from cardsolve import piquet
{disaster}
piquet.write_deals("deal.txt", [piquet.Deal.shuffled(random.Random(0))])"""
    done = subprocess.run([sys.executable, "-B", "-c", program], cwd=tmp_path, capture_output=True)
    assert done.returncode == -9 or b"cannot write deal.txt" in done.stderr
    assert (tmp_path / "deal.txt").read_text() == "the old file"


@pytest.mark.slow
def test_solving_needs_no_writable_folder(python, tmp_path):
    """Files stand where each folder would go, which stops even root."""
    pytest.importorskip("pyspiel")
    package = shutil.copytree(
        Path(cardsolve.__file__).parent,
        tmp_path / "cardsolve",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for path in (
        tmp_path / "home",
        *(init.with_name("__pycache__") for init in package.rglob("__init__.py")),
    ):
        path.touch()
    homes = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR"], str(tmp_path / "home")
    )
    before = {*tmp_path.rglob("*")}
    command = "-m", "cardsolve", "solve", "kuhn_poker", "--json"
    outcome = python(*command, cwd=tmp_path, CARDSOLVE_CACHE="", **homes)
    assert outcome.json["value"] == pytest.approx(-1 / 18, abs=1e-3)
    assert "Compiling" in outcome.err
    assert {*tmp_path.rglob("*")} == before


def test_the_rules_of_piquet_compile_nothing(python):
    program = (
        "import sys; from cardsolve import piquet;"
        "print(piquet.settle(130, 100), 'numba' in sys.modules)"
    )
    assert python("-c", program).out == "130 False\n"
