"""The picture of a public state's strategy shows the policy."""

import numpy as np
import pytest
from public_games import Public, public_kuhn
from small_games import kuhn

import cardsolve
from cardsolve import Decision, End, InputError


def locked(hands, weights, mixes, actions=("check", "bet")):
    """The solution of one decision, at which each hand bets as often as it is told to."""
    turns = {"": Decision(0, "$river^$", actions)} | dict.fromkeys(actions, End(0))
    lock = {
        ("$river^$", hand): dict(zip(actions, (1 - bets, bets), strict=True))
        for hand, bets in zip(hands, mixes, strict=True)
    }
    return cardsolve.solve(Public(turns, (hands, ["any"]), np.array([weights]).T), lock=lock)


def legend_of(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_each_hand_has_a_column_under_its_share_of_the_range(tmp_path):
    solution = locked(["$_$", "b", "c"], [1, 1, 2], [0, 0.5, 1], ("_pass", "$^$"))
    figure = solution.plot("$river^$", tmp_path / "a.svg")
    shares, mixes = figure.axes
    assert shares.patches[0].get_data().values == pytest.approx([25, 25, 50])
    assert mixes.patches[0].get_data().values == pytest.approx([100, 50, 0])
    assert legend_of(figure) == ["_pass: 37.5%", r"\$^\$: 62.5%"]
    assert (tmp_path / "a.svg").read_text().startswith("<?xml")


def test_hole_cards_go_on_the_grid_of_holdem():
    solution = locked(["AsKs", "KhAh", "AsKd", "2c2d"], [3, 1, 1, 2], [1, 0, 0.5, 0])
    checks, bets = solution.plot("$river^$").axes[0].containers
    # Suited ace-king is to the right of the aces, and the offsuit hand is below them.
    assert [(bar.get_x(), bar.get_y()) for bar in checks] == [(1, 1), (0, 2), (12, 13)]
    assert [bar.get_width() for bar in bets] == pytest.approx([0.75, 0.5, 0])
    assert [-bar.get_height() for bar in checks] == pytest.approx([1, 0.5, 1])


def test_a_state_that_play_never_reaches_says_so():
    lock = {"": {"p": 1}, ("b", "J"): {"p": 1}, ("b", "K"): {"b": 1}}
    figure = cardsolve.solve(public_kuhn(), algorithm="lp", lock=lock).plot("b")
    assert "never comes here" in figure.get_suptitle()
    assert figure.axes[1].patches[0].get_data().values[[0, 2]] == pytest.approx([100, 0])


def test_the_state_must_be_one_players_in_a_game_with_hands():
    turns = {"": Decision(0, "coin", "ht")} | dict.fromkeys("ht", Decision(1, "coin", "ht"))
    turns |= {a + b: End(int(a == b)) for a in "ht" for b in "ht"}
    solution = cardsolve.solve(Public(turns, ([1], [2]), 1))
    assert solution.plot("coin", player=1).get_suptitle() == "Player 1: coin"
    with pytest.raises(InputError, match="both players decide at 'coin'"):
        solution.plot("coin")
    with pytest.raises(InputError, match=r"no decision at 'coins' \(did you mean 'coin'"):
        solution.plot("coins")
    with pytest.raises(InputError, match="only a game with `hands` and `weights`"):
        cardsolve.solve(kuhn()).plot("J")
