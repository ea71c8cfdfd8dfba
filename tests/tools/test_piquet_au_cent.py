"""The script that works out the chances of a game au cent."""

import numpy as np
import piquet_au_cent
import pytest
from piquet_au_cent import Tally, fit_chances
from piquet_oracle import random_deal

from cardsolve._formats.archive import read_archive
from cardsolve.piquet._blueprint.equity import (
    CERTAIN,
    CHANCES_ARRAYS,
    SHIPPED_CHANCES,
    game_chances,
)
from cardsolve.piquet._rules.counts import counted_out


def test_the_tally_equals_counting_every_deal_out():
    deals = [random_deal(seed) for seed in range(12)]
    counts = [deal.count.items for deal in deals]
    tally = Tally()
    for items in counts:
        tally.add(items)
    chances = tally.chances(40)
    for needs in [(1, 1), (5, 3), (12, 12), (20, 9), (7, 40), (40, 40)]:
        wins = []
        for deal, items in zip(deals, counts, strict=True):
            winner = counted_out(([item] for item in items), [-n for n in needs], 0).winner
            left = needs[1] - deal.count.younger, needs[0] - deal.count.elder
            wins.append(1 - chances[left] if winner is None else winner == 0)
        assert chances[needs] == pytest.approx(np.mean(wins))


@pytest.mark.slow
def test_the_shipped_chances_agree_with_those_that_it_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(piquet_au_cent, "SHIPPED_CHANCES", tmp_path / "chances.zip")
    monkeypatch.setattr(
        piquet_au_cent, "fit_chances", lambda solved, _: fit_chances(solved, 1000, 1)
    )
    monkeypatch.setattr("sys.argv", ["piquet_au_cent.py"])
    piquet_au_cent.main()
    header, written = read_archive(tmp_path / "chances.zip")
    assert header == read_archive(SHIPPED_CHANCES)[0]
    for small_cards_count, name in CHANCES_ARRAYS.items():
        shipped = game_chances(small_cards_count)[1:, 1:]
        assert np.diff(shipped, axis=0).max() <= 0 <= np.diff(shipped, axis=1).min()
        assert abs(written[name][1:61, 1:61] / CERTAIN - shipped[:60, :60]).max() < 0.06
