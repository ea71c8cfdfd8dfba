import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from small_games import PENNIES, Written, random_game

import cardsolve
from cardsolve import Chance, Decision, End

THIRD = np.float32(1 / 3)


def lottery(chances, payoffs=(1, 2, 4)):
    turns = {"": Chance(dict(zip("abc", chances, strict=True)))}
    return Written(turns | dict(zip("abc", map(End, payoffs), strict=True)))


class Choice:
    """Player 0 picks one of some actions, and the last is the best."""

    def __init__(self, information, actions):
        self.decision = Decision(0, information, actions)

    def start(self):
        return None

    def turn(self, state):
        return self.decision if state is None else End(state)

    def after(self, state, move):
        return self.decision.actions.index(move)


GAMES = {
    "softmax": lottery(np.exp([0.1, 1.7, -9]) / np.exp([0.1, 1.7, -9]).sum()),
    "float32": lottery([THIRD] * 3, np.float32([0.1, 0.2, 1e-7])),
    "rounded": lottery([0.333333] * 3),
    "a rare outcome": lottery([1e-12, 0.5, 0.5 - 1e-12], [1e12, 0, 0]),
    "tiny payoffs": lottery([0.5, 0.25, 0.25], [1e-10, -3e-10, 7e-11]),
    "huge payoffs": lottery([0.5, 0.25, 0.25], [1e20, 3e9 + 0.5, -1e15]),
    "other numbers": lottery([Fraction(1, 2), 0.25, 0.25], [Fraction(1, 3), True, Decimal("0.1")]),
    "control characters": Choice("a\0b\x1b\n", ["\0", "\x01", "\n", "", "\ud800"]),
    "alike as text": Choice('"\\', [1, "1", 'a"', "a'", "a b", "a  b"]),
    "beyond ASCII": Choice("né\xa0\u0301 ♠\x7f", ["é", "e", "e\u0301", "♠", "が", "か", "😀"]),
    "one name for both players": Written(PENNIES),
} | {f"random {seed}": random_game(seed) for seed in range(6)}


@pytest.fixture(params=["ours", "OpenSpiel's"])
def reread(request, tmp_path):
    def through_a_file(game):
        cardsolve.write_efg(game, tmp_path / "game.efg")
        if request.param == "ours":
            return tmp_path / "game.efg"
        return pytest.importorskip("pyspiel").load_efg_game((tmp_path / "game.efg").read_text())

    return through_a_file


@pytest.mark.parametrize("name", GAMES)
def test_a_game_reads_back_the_same(name, reread):
    games = GAMES[name], reread(GAMES[name])
    rounding = 1e-14 if "random" in name else 0
    for options in {"algorithm": "lp"}, {"algorithm": "cfr", "iterations": 1}:
        first, again = (cardsolve.solve(game, **options) for game in games)
        assert again.value == pytest.approx(first.value, rel=1e-9, abs=rounding)
        assert len(again.table()) == len(first.table())
    assert (again.lower, again.upper) == pytest.approx((first.lower, first.upper), rel=1e-9)


@pytest.mark.parametrize("name", ["softmax", "float32", "rounded", "a rare outcome"])
def test_chances_sum_to_exactly_one_as_gambit_demands(name, tmp_path):
    cardsolve.write_efg(GAMES[name], tmp_path / "game.efg")
    listed = (tmp_path / "game.efg").read_text().splitlines()[1].partition("{")[2].split()
    assert sum(map(Fraction, listed[1:6:2])) == 1


@pytest.mark.parametrize("name", ["control characters", "alike as text", "beyond ASCII"])
def test_labels_are_printable_ascii_with_single_spaces_as_gambit_demands(name, tmp_path):
    cardsolve.write_efg(GAMES[name], tmp_path / "game.efg")
    labels = re.findall('"([^"]+)"', (tmp_path / "game.efg").read_text().replace('""', ""))
    assert len(labels) > 8
    assert [label for label in labels if not re.fullmatch("[!-~]+( [!-~]+)*", label)] == []


def test_a_title_and_labels_beyond_ascii_stay_legible(tmp_path):
    text = 'NFG 1 R "Écarté" { "" "" } { { "cœur" "à ♠" } { "égal" } } 1 -1 2 -2'
    (tmp_path / "a.nfg").write_text(text, "utf-8")
    cardsolve.write_efg(tmp_path / "a.nfg", tmp_path / "a.efg")
    assert (tmp_path / "a.efg").read_text("ascii").startswith('EFG 2 R "Ecarte"')
    actions = cardsolve.solve(tmp_path / "a.efg", algorithm="lp").table()["action"].to_pylist()
    assert actions == ["c/u0153ur", "a /u2660", "egal"]


def test_a_constant_sum_stays(tmp_path):
    (tmp_path / "a.nfg").write_text('NFG 1 R "" { "" "" } { 2 1 } 1 9 1e-30 9.' + "9" * 30)
    cardsolve.write_efg(tmp_path / "a.nfg", tmp_path / "a.efg")
    assert cardsolve.solve(tmp_path / "a.efg", algorithm="lp").table()["value"].to_pylist()[2] == 9
