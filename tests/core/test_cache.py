import os

import pytest

import cardsolve
from cardsolve import FileError, truc
from cardsolve._core import cache
from cardsolve.truc._game.rounds import _cached_solution
from cardsolve.truc._game.values import VALUES, ScoreTable


def entry(number, size=400_000):
    path = cache.folder() / f"checkpoint-1-{number:016x}.zip"
    cache.keep(path, lambda at: at.write_bytes(bytes(size)))
    os.utime(path, (number, number))
    return path


def test_the_cap_removes_what_has_gone_unused_longest(empty_cache, monkeypatch):
    monkeypatch.setenv("CARDSOLVE_CACHE_MB", "1")
    small, first, second = entry(1, size=10), entry(2), entry(3)
    assert cache.fetch(first, os.path.getsize) == 400_000
    third = entry(4)
    assert [path.exists() for path in (small, first, second, third)] == [True, True, False, True]
    huge = entry(5, size=2_000_000)
    assert [each.path for each in cache.entries()] == [huge]


def test_clearing_spares_other_files_and_what_is_being_made(empty_cache, cli):
    truc.solution_at((0, 0), rules=truc.Rules(2, 3, 1))
    busy, own = (
        entry(1),
        [empty_cache / name for name in ("truc-8-10.zip", "piquet-1.txt", "a.lock")],
    )
    for path in own:
        path.write_text("mine")
    before = cli("cache", "--json").json
    assert (before["path"], before["entries"]) == (str(empty_cache), 3)
    with cache.exclusive(busy):
        after = cli("cache", "--clear", "--json").json
    assert (after["bytes"], after["freed"]) == (400_000, before["bytes"] - 400_000)
    assert "0.0 MB in 0 entries" in cli("cache", "--clear").out
    assert sorted(empty_cache.iterdir()) == sorted(own)


def test_a_cache_that_is_absent_or_wrongly_capped(empty_cache, cli, monkeypatch):
    assert cli("cache", "--clear", "--json").json["bytes"] == 0
    monkeypatch.setenv("CARDSOLVE_CACHE_MB", "2GB")
    assert "whole number of megabytes" in cli("cache").err
    assert entry(1).exists()


def test_an_altered_digit_in_a_table_of_values_is_caught(tmp_path):
    (tmp_path / "values.json").write_text(
        VALUES.read_text().replace('"void": 0.5', '"void": 0.4', 1)
    )
    with pytest.raises(FileError, match="checksum"):
        ScoreTable.read(tmp_path / "values.json")


def test_keys_tell_rules_apart(empty_cache):
    options = [truc.Rules(2, 3, 2), truc.Rules(2, 4, 2), truc.Rules(2, 3, 2, alternate_raises=True)]
    assert [truc.solution_at((1, 1), rules=rules).rules for rules in options] == options
    assert len(cache.entries()) == 6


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
