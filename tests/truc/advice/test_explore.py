"""A view from a position, its board, and what every hand does next."""

import itertools
from collections import Counter

import pytest
import truc_oracle as oracle
from hypothesis import given, strategies as st

from cardsolve import InputError, truc


@given(oracle.positions(truc.Rules(doubling=True), (3, 7)), st.integers(0, 1))
def test_a_view_and_its_board_are_those_of_the_engine(state, seat):
    for now in state, *map(state.after, state.actions()):
        if now.redeal_due:
            continue
        points = {"me": now.score[seat], "opponent": now.score[1 - seat]}
        view = truc.View.of(now.hand(seat), now.history, seat=seat, rules=now.rules, **points)
        assert view == now.view(seat)
        board = view.board
        assert (board.stake, board.winner) == (now.stake, now.winner)
        assert board.seat == (None if now.over else now.seat)
        assert [3 - len(cards) for cards in board.played] == [*map(len, now.hands)]
        if board.offer in ("raise", "reste") and not now.over:
            assert board.offered == now.after("accept").stake


@pytest.mark.parametrize("history", ["", "A", "raise", "A 9", "A raise"])
@pytest.mark.parametrize("seat", [0, 1])
def test_the_range_and_the_next_action_follow_from_bayes_rule(history, seat):
    own, weights, actions = ("7", "A", "9"), Counter(), Counter()
    unseen = (Counter(truc.Rules().pack) - Counter(own)).elements()
    for other, weight in Counter(itertools.combinations(unseen, 3)).items():
        state = truc.Round.of((other, own) if seat else (own, other))
        for action in history.split():
            if action not in state.actions():
                break
            if state.seat != seat:
                weight *= truc.advise(state.view()).probabilities[action]
            state = state.after(action)
        else:
            weights[" ".join(state.hand(1 - seat))] += weight
            for action, chance in truc.advise(state.view()).probabilities.items():
                actions[action] += weight * chance
    found = truc.explore(truc.View.of(own, history, seat=seat))
    assert found.actions.keys() == actions.keys()
    for shown, counted in (found.opponent, weights), (found.actions, actions):
        for key in shown.keys() | counted.keys():
            assert shown.get(key, 0) == pytest.approx(counted[key] / weights.total(), abs=1e-3)


@pytest.mark.slow
def test_every_legal_line_can_be_explored_to_its_end():
    rules, waiting, ends = truc.Rules(3, 2, 2), [()], 0
    while waiting:
        view = truc.View.of("7 8 A", history := waiting.pop(), seat="dealer", rules=rules)
        if view.board.seat is None:
            ends += 1
            continue
        found = truc.explore(view)
        assert sum(found.actions.values()) == pytest.approx(1) == sum(found.opponent.values())
        waiting += [(*history, action) for action in found.actions]
    assert ends > 300
    with pytest.raises(InputError, match="the round is over"):
        truc.explore(truc.View.of("7 8 A", "concede", seat=0))
