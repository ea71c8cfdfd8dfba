"""A game that is given by its public tree has the answers of the same game, deal by deal."""

import dataclasses
import itertools
import logging
import pickle
import runpy
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from public_games import (
    EXAMPLES,
    DealByDeal,
    Leduc,
    LiarsDice,
    Public,
    as_dealt,
    higher_wins,
    public_kuhn,
    random_public_game,
    von_neumann,
)
from small_games import COLUMNS

import cardsolve
from cardsolve import Chance, Decision, End, InputError
from cardsolve._cfr import updates
from cardsolve._cfr.general.cfr import SequenceFormCFR
from cardsolve._cfr.general.public_reader import PublicGame
from cardsolve._cfr.general.public_tree import PublicTree
from cardsolve._core import progress

SAMPLES = Path(__file__).parents[2] / "samples"


def rows_of(solution):
    """The reach and value of each row of a table, by the names that `DealByDeal` gives."""
    rows = {}
    for row in solution.table().to_pylist():
        known = f"{row['hand']}/{row['information']}" if "hand" in row else row["information"]
        rows[row["player"], known, row["action"]] = row["reach"], row["value"]
    return rows


def random_policy(like, rng):
    """Many of its actions are never taken, so that some values rest on trembles."""
    policy = {}, {}
    for player, own in enumerate(like):
        for infoset, mix in own.items():
            odds = rng.random(len(mix)) * (rng.random(len(mix)) < 0.5)
            odds[0] += not odds.any()
            policy[player][infoset] = dict(zip(mix, odds / odds.sum(), strict=True))
    return policy


@pytest.mark.parametrize("seed", range(40))
def test_a_random_game_is_the_same_deal_by_deal(seed):
    game, rng = random_public_game(seed), np.random.default_rng(seed)
    dealt = DealByDeal(game)
    exact, expected = (cardsolve.solve(each, algorithm="lp") for each in (game, dealt))
    assert exact.value == pytest.approx(expected.value, abs=1e-8)
    found = cardsolve.solve(game, algorithm="dcfr", iterations=300)
    assert found.lower - 1e-9 <= expected.value <= found.upper + 1e-9
    assert found.exploitability < 0.01
    graded = cardsolve.grade(dealt, as_dealt(found.policy()))
    assert (found.value, found.lower, found.upper) == pytest.approx(graded[:3], abs=1e-10)

    policy = random_policy(exact.policy(), rng)
    assert cardsolve.grade(game, policy) == pytest.approx(cardsolve.grade(dealt, as_dealt(policy)))
    answered = cardsolve.best_response(game, policy, player=0)
    assert cardsolve.grade(game, answered).value == pytest.approx(
        cardsolve.grade(game, policy).upper
    )

    rows = rows_of(cardsolve.solve(game, lock=policy))
    expected_rows = rows_of(cardsolve.solve(dealt, lock=as_dealt(policy)))
    assert rows.keys() == expected_rows.keys()
    for row, figures in rows.items():
        assert figures == pytest.approx(expected_rows[row], abs=1e-9), row

    lock = [{key: mix for key, mix in own.items() if rng.random() < 0.4} for own in policy]
    value = cardsolve.solve(dealt, algorithm="lp", lock=as_dealt(lock)).value
    assert cardsolve.solve(game, algorithm="lp", lock=lock).value == pytest.approx(value, abs=1e-8)
    locked = cardsolve.solve(game, algorithm="dcfr", iterations=300, lock=lock)
    assert locked.lower - 1e-9 <= value <= locked.upper + 1e-9 and locked.exploitability < 0.01


@pytest.mark.parametrize("seed", range(4))
def test_the_kernel_multiplies_as_scipy_does_across_several_tiles(seed):
    game = random_public_game(seed, depth=3, most_hands=100)
    matrix, rng = PublicGame(game).read(10**6).form.payoffs, np.random.default_rng(seed)
    rows, columns = (rng.random(size) * (rng.random(size) < 0.5) for size in matrix.shape)
    assert matrix @ columns == pytest.approx(matrix.tocsr() @ columns, abs=1e-14)
    assert rows @ matrix == pytest.approx(rows @ matrix.tocsr(), abs=1e-14)
    assert matrix.nnz >= matrix.tocsr().count_nonzero()


@pytest.mark.parametrize("seed", range(12))
def test_hands_in_lanes_learn_what_they_learn_one_at_a_time(seed):
    form = PublicGame(random_public_game(seed, most_hands=80, masked=0)).read(10**6).form
    assert form.payoffs.lanes
    algorithm, found = updates.named("pcfr+" if seed % 2 else "dcfr"), []
    for payoffs in form.payoffs, dataclasses.replace(form.payoffs, lanes=None):
        engine = SequenceFormCFR(form._replace(payoffs=payoffs), algorithm)
        engine.run(algorithm.schedule(0, 30))
        found.append([engine.certify().policy, *engine.current_plans()])
    assert all(map(np.array_equal, *found))


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_is_sized_by_the_nodes_that_the_reader_meets(seed):
    game = random_public_game(seed)
    tree = PublicTree(game).sampled()

    def nodes_from(state):
        return 1 + sum(nodes_from(tree.after(state, move)) for move in tree.moves(state))

    nodes = nodes_from(tree.start())
    PublicGame(game).read(nodes)
    with pytest.raises(InputError, match="too large"):
        PublicGame(game).read(nodes - 1)


def key_in_kuhn(state):
    history = state.history()
    return "".join("pb"[move] for move in history[2:]), "JQK"[history[state.current_player()]]


def key_in_leduc(state):
    cards, moves = [f"{rank}{suit}" for rank in "123" for suit in "hs"], state.full_history()
    told = (f" {cards[m.action]} " if m.player < 0 else "fcr"[m.action] for m in moves[2:])
    return "".join(told).strip(), cards[moves[state.current_player()].action]


def key_in_liars_dice(state):
    history = state.history()
    return str(tuple(history[2:])), history[state.current_player()]


PAIRS = list(itertools.permutations(range(6), 2))


@pytest.mark.parametrize(
    ("name", "game", "value", "key_at", "actions", "deals"),
    [
        ("kuhn_poker", public_kuhn(), -1 / 18, key_in_kuhn, "pb", [(0, 1), (1, 2), (2, 0)]),
        ("leduc_poker", Leduc(), -0.085606424, key_in_leduc, "fcr", PAIRS),
        pytest.param(
            *("liars_dice", LiarsDice(), -0.027131783, key_in_liars_dice, range(13)),
            [(die, die) for die in range(6)],
            marks=pytest.mark.slow,
        ),
    ],
    ids=["Kuhn", "Leduc", "Liar's dice"],
)
def test_openspiel_agrees_on_the_value_and_exploitability(
    name, game, value, key_at, actions, deals
):
    pyspiel = pytest.importorskip("pyspiel")
    solution, theirs, table = cardsolve.solve(game), pyspiel.load_game(name), {}
    assert solution.lower <= value <= solution.upper and solution.exploitability <= 1e-4
    policy = solution.policy()
    stack = [theirs.new_initial_state().child(first).child(second) for first, second in deals]
    while stack:
        state = stack.pop()
        stack += map(state.child, state.legal_actions())
        if state.is_player_node():
            mix = policy[state.current_player()][key_at(state)]
            table[state.information_state_string()] = [(actions.index(a), mix[a]) for a in mix]
    assert len(table) == len(policy[0]) + len(policy[1])
    tabular = pyspiel.TabularPolicy(table)
    assert pyspiel.exploitability(theirs, tabular) == pytest.approx(solution.exploitability)
    returns = pyspiel.expected_returns(theirs.new_initial_state(), tabular, -1, True)
    assert returns[0] == pytest.approx(solution.value)


def test_von_neumanns_poker_with_2000_hands_is_worth_a_ninth():
    solution = cardsolve.solve(von_neumann(2000))
    assert 1 / 9 - 0.001 < solution.lower <= solution.upper < 1 / 9 + 0.001
    bets = np.array([solution.policy()[0]["", hand]["b"] for hand in (100, 1000, 1900)])
    assert bets == pytest.approx([1, 0, 1], abs=0.01)  # He bluffs with his worst ninth.


@pytest.mark.parametrize("algorithm", updates.ALGORITHMS)
def test_each_algorithm_takes_the_steps_that_it_takes_deal_by_deal(algorithm):
    game, how = random_public_game(3), {"algorithm": algorithm, "iterations": 20}
    found, expected = (
        cardsolve.solve(each, exploitability=0, **how) for each in (game, DealByDeal(game))
    )
    assert found.history[0].exploitability > 0.01
    assert [at.exploitability for at in found.history] == pytest.approx(
        [at.exploitability for at in expected.history]
    )


@pytest.mark.parametrize(("times", "plus"), [(1e-40, 0), (1e6, 0), (1, 1e9)])
@pytest.mark.parametrize("algorithm", [None, "lp"])
def test_payoffs_of_any_size_are_solved_as_well(times, plus, algorithm):
    solution = cardsolve.solve(public_kuhn(times, plus), algorithm=algorithm)
    assert (solution.value - plus) / times == pytest.approx(-1 / 18, abs=1e-3)
    assert solution.exploitability / times <= 1e-3


def test_threads_and_interruptions_change_nothing(tmp_path):
    game, how = von_neumann(300), {"algorithm": "dcfr", "exploitability": 1e-4}
    whole = cardsolve.solve(game, threads=1, **how)
    assert cardsolve.solve(game, threads=3, **how).policy() == whole.policy()

    def interrupt(at):
        if at.iteration > 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cardsolve.solve(game, callback=interrupt, **how)
    resumed = cardsolve.solve(game, **how)
    assert resumed.history[0].iteration > 10 and resumed.policy() == whole.policy()

    checkpoint = tmp_path / "checkpoint.zip"
    cardsolve.solve(game, iterations=10, checkpoint=checkpoint, **how)
    game.turns["bb"] = End(3, -game.turns["bb"].array)
    with pytest.raises(cardsolve.FileError, match="not a checkpoint of this solve"):
        cardsolve.solve(game, checkpoint=checkpoint, **how)


def test_a_public_text_alone_stands_for_every_hand():
    game = public_kuhn()
    lock = {"b": {"b": 1}, ("b", "J"): {"p": 1}}
    calls = cardsolve.solve(game, algorithm="lp", lock=lock).policy()[1]
    assert [calls["b", hand]["b"] for hand in "JQK"] == [0, 1, 1]
    always_bets = {line: {"b": 1} for line in ("", "p", "b", "pb")}
    assert cardsolve.grade(game, always_bets).value == pytest.approx(0)
    with pytest.raises(InputError, match=r"no information set \('b', 'A'\)"):
        cardsolve.solve(game, lock={("b", "A"): {"b": 1}})
    with pytest.raises(InputError, match="did you mean 'pb'"):
        cardsolve.solve(game, lock={"pbb": {"b": 1}})


@pytest.mark.parametrize("hands", [["J", "=Q", " K"], [1, 2, 3]])
def test_a_solution_is_saved_and_exported_with_its_hands(hands, tmp_path):
    game = public_kuhn()
    game.hands = hands, hands
    solution = cardsolve.solve(game)
    solution.save(tmp_path / "kuhn.zip")
    for copy in cardsolve.load(tmp_path / "kuhn.zip"), pickle.loads(pickle.dumps(solution)):
        assert (copy.policy(), copy.table()) == (solution.policy(), solution.table())
        assert cardsolve.grade(game, copy).upper == pytest.approx(solution.upper)
    assert solution.table().column_names == [*COLUMNS[:2], "hand", *COLUMNS[2:]]
    assert "Information  Hand" in str(solution)
    for suffix in "csv", "json", "parquet":
        assert solution.export(tmp_path / f"kuhn.{suffix}") == 24
        assert cardsolve.load(tmp_path / f"kuhn.{suffix}") == solution.table()


def test_a_stored_solution_of_version_1_opens():
    solution = cardsolve.load(SAMPLES / "kuhn-public-v1.zip")
    assert solution.policy()[1]["b", "K"] == {"p": 0, "b": 1}
    assert cardsolve.grade(public_kuhn(), solution).value == pytest.approx(-1 / 18)


@pytest.mark.parametrize("seed", range(5))
def test_a_gambit_file_has_the_game_deal_by_deal(seed, tmp_path):
    game = random_public_game(seed)
    cardsolve.write_efg(game, tmp_path / "game.efg")
    written, public = (cardsolve.solve(g, algorithm="lp") for g in (tmp_path / "game.efg", game))
    assert written.value == pytest.approx(public.value, abs=1e-8)
    assert list(map(len, written.policy())) == list(map(len, public.policy()))


def test_no_move_is_made_that_no_hands_could_come_to():
    turns = {"": Chance({"x": np.eye(2), "y": 1 - np.eye(2)}), "ya": End(1), "yb": End(2)}
    turns["y"] = Decision(0, "y", {"a": True, "b": [False, True], "c": False})
    solution = cardsolve.solve(Public(turns, ([1, 2], [1, 2]), 1 - np.eye(2)), algorithm="lp")
    assert solution.policy()[0] == {("y", 1): {"a": 1}, ("y", 2): {"a": 0, "b": 1}}
    assert solution.value == pytest.approx(1.5)


def test_a_masked_weight_is_a_deal_that_cannot_be():
    game = public_kuhn()
    game.weights = np.ma.masked_array(np.ones((3, 3)), mask=np.eye(3))
    assert cardsolve.solve(game, algorithm="lp").value == pytest.approx(-1 / 18)


def test_rounded_chances_are_scaled_to_sum_to_1():
    thirds = {move: np.full((1, 2), 0.333333) for move in "xyz"}
    turns = {"": Chance(thirds), "x": End(3), "y": End(0), "z": End(0)}
    assert cardsolve.solve(Public(turns, ([1], [1, 2]), 1)).value == pytest.approx(1, abs=1e-12)


class Claims:
    """Player 0 names one of 100 stakes. Each End's array is made anew, or put in one buffer."""

    def __init__(self, array_for, count=200):
        self.hands, self.weights, self.array_for = (range(count), range(count)), 1, array_for

    def start(self):
        return None

    def turn(self, stake):
        if stake is None:
            return Decision(0, "", range(100))
        return End(stake, self.array_for(stake))

    def after(self, _, stake):
        return stake


def test_equal_arrays_are_stored_once():
    game = Claims(lambda _: higher_wins(200))
    cardsolve.solve(public_kuhn())  # Loading the kernels takes memory too.
    tracemalloc.start()
    PublicGame(game).read(1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25 * higher_wins(200).nbytes


def test_a_buffer_that_the_game_writes_over_is_read_rightly():
    buffer = np.zeros((3, 3))
    game = Claims(lambda stake: np.multiply(higher_wins(3), stake == 7, out=buffer), 3)
    assert cardsolve.solve(game, algorithm="lp").value == pytest.approx(7 * 2 / 9)


def test_reading_estimates_its_memory_and_shows_progress(caplog):
    updates, game = [], Claims(lambda _: None, 3000)
    with progress.listening(updates.append), caplog.at_level(logging.DEBUG, "cardsolve"):
        PublicGame(game).read(1000)
    assert "MB of memory is needed for reading about 100 nodes" in caplog.text
    fractions = [update.fraction for update in updates if update.job == "Reading the game"]
    assert len(fractions) > 10 and fractions == sorted(fractions) and fractions[-1] == 1


def test_the_example_of_leduc_is_short():
    assert len((EXAMPLES / "leduc.py").read_text().splitlines()) < 60


def test_the_example_river_knows_the_hands_of_holdem():
    river = runpy.run_path(str(EXAMPLES / "holdem_river.py"))["River"](ranges=(None, None))
    at = {hand: number for number, hand in enumerate(river.hands[0])}
    assert len(at) == 1081 and (np.count_nonzero(river.weights, axis=1) == 990).all()
    in_order = [at[hand] for hand in ("8s6s", "KhKd", "AsAh", "AdKd", "AcQc")]
    assert (river.showdown[np.ix_(in_order, in_order)] == -higher_wins(5)).all()
