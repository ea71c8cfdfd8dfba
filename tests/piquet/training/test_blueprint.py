import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest

import cardsolve
from cardsolve import piquet
from cardsolve._cfr.general.lp import solve_exactly
from cardsolve._cfr.loop import Stop
from cardsolve._core import cache, progress
from cardsolve._formats.archive import read_archive
from cardsolve.piquet._blueprint.blueprint import SHIPPED
from cardsolve.piquet._training import games, solve as _solve

EFFORT = 0.001


def stored(blueprint, path):
    blueprint.save(path)
    header, arrays = read_archive(path)
    return header, {name: array.tobytes() for name, array in arrays.items()}


@pytest.mark.slow
def test_a_solve_is_the_same_when_interrupted_and_on_other_processes(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(_solve, "SOLVER_VERSION", 0)  # So that no real solve takes up its stages.

    def forget():
        for path in cache.folder().glob(f"piquet-0-solve-{EFFORT}-*.zip"):
            path.unlink()

    forget()
    outcome = cli("piquet", "solve", "--effort", EFFORT, "--out", tmp_path / "a.zip", "--json")
    assert outcome.json["exchange"]["deals"] == 1500
    whole = stored(cardsolve.load(tmp_path / "a.zip"), tmp_path / "b.zip")
    forget()
    jobs = []

    def interrupt(update):
        jobs.append(update.job)
        if update.job == "The declarations, round 3" and jobs.count(update.job) == 1:
            raise KeyboardInterrupt

    with progress.listening(interrupt):
        with pytest.raises(KeyboardInterrupt):
            piquet.solve(effort=EFFORT, threads=1)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            resumed = piquet.solve(effort=EFFORT, executor=pool)
    assert stored(resumed, tmp_path / "c.zip") == whole
    assert jobs.count("The exchange") == jobs.count("The declarations, round 2") == 1


@pytest.mark.slow
def test_cfr_agrees_with_a_linear_program_on_both_abstractions():
    shipped = piquet.blueprint()
    sums = games.sinking_payoffs(shipped._exchange, shipped._habits, 60, (0,))
    for game in (
        games.exchange_game(games.exchange_payoffs(shipped._exchange, 300, (0,)) / 300),
        games.sinking_game(sums, 60, charged=False),
    ):
        _, lower, upper = _solve._graded(game, _solve._equilibrium(game))
        assert upper - lower < 1e-3
        assert lower - 1e-6 <= solve_exactly(game, Stop(0))[0].value <= upper + 1e-6


@pytest.mark.slow
def test_the_shipped_blueprint_is_full_size_and_holds_on_new_deals():
    shipped, deals = piquet.blueprint(), 12_000
    assert SHIPPED.stat().st_size < 500_000
    assert [each.deals for each in shipped.bounds.values()] == [1_500_000, 160_000, 160_000]
    assert max(each.exploitability for each in shipped.bounds.values()) <= 0.05
    sums = games.exchange_payoffs(shipped._exchange, deals, (1,))
    value = _solve._graded(games.exchange_game(sums / deals), shipped._exchange.mix)[0]
    assert value == pytest.approx(shipped.bounds["exchange"].value, abs=4 * 40 / np.sqrt(deals))
    for mixes in shipped._exchange.mix, shipped._habits.sinking:
        assert np.allclose(mixes.sum(axis=-1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("part", "position"),
    [
        ("exchange", "seat elder_took point run set aces spare"),
        ("declarations", "seat point run set pique aces notes"),
    ],
)
def test_a_table_has_a_distribution_for_each_position(cli, tmp_path, part, position):
    tables = []
    for suffix, read in ("parquet", pd.read_parquet), ("csv", pd.read_csv), ("json", pd.read_json):
        path = tmp_path / f"table.{suffix}"
        rows = cli("piquet", "table", "--part", part, "--out", path, "--json").json["rows"]
        tables.append(read(path))
        assert len(tables[-1]) == rows > 1000
    assert np.allclose(tables[0].groupby(position.split()).probability.sum(), 1, atol=1e-3)
    assert np.allclose(tables[1].probability, tables[2].probability)
    assert "[3-4]" in {*tables[1].point}
