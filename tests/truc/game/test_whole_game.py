import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

from cardsolve import truc
from cardsolve.truc import Game, Rules
from cardsolve.truc._game import values, whole_game
from cardsolve.truc._game.values import ScoreTable
from cardsolve.truc._tree.payoffs import away_score

SMALL_PACK = {
    (2, 2): 0.428571,
    (1, 2): 0.304082,
    (2, 1): 0.684184,
    (1, 1): 0.46819,
    (0, 2): 0.200765,
    (2, 0): 0.768659,
    (0, 1): 0.360086,
    (1, 0): 0.628509,
}
FULL_PACK = {
    (11, 11): 0.4395,
    (10, 11): 0.3598,
    (11, 10): 0.6356,
    (10, 10): 0.4718,
    (9, 9): 0.483,
    (8, 10): 0.3146,
    (6, 6): 0.4921,
    (0, 0): 0.4949,
}


@pytest.mark.parametrize(
    ("rules", "reference", "tolerance"), [(SMALL, SMALL_PACK, 1e-5), (Rules(), FULL_PACK, 4e-4)]
)
def test_win_chances_match_the_reference(rules, reference, tolerance):
    ours = {score: truc.win_chance(score, rules=rules) for score in reference}
    assert ours == pytest.approx(reference, abs=tolerance)


def test_the_shipped_values_solve_the_game_to_a_tenth_of_a_percent():
    odds, table = truc.odds(), ScoreTable.read(values.VALUES)
    assert len(odds.scores) == len(table.entries) == 144
    assert 0 < odds.exploitability <= 1e-3
    assert all(entry.exploitability <= 5e-5 for entry in table.entries.values())
    assert odds.rubber.lower < odds.rubber.value < odds.rubber.upper < 0.5
    for (mine, theirs), chance in odds.scores.items():
        assert chance.lower <= chance.value <= chance.upper
        assert mine == 11 or chance.value < odds.scores[mine + 1, theirs].value
        assert theirs == 11 or chance.value > odds.scores[mine, theirs + 1].value


@pytest.mark.slow
def test_late_scores_solved_again_equal_the_shipped_values(tmp_path):
    again = truc.solve_all(rules=Rules(target=2), values=tmp_path / "values.json")
    shipped = truc.odds().scores
    for (mine, theirs), chance in again.scores.items():
        assert chance == pytest.approx(shipped[mine + 10, theirs + 10], abs=1e-9)
    assert len(ScoreTable.read(tmp_path / "values.json").entries) == 4


@pytest.mark.parametrize("score", [(10, 8), (0, 0)])
def test_first_use_finds_the_very_strategy_that_was_certified(score):
    solution = truc.solution_at(score)
    entry = ScoreTable.read(values.VALUES).entries[away_score(score, Rules())]
    assert solution.iterations == entry.iterations
    assert solution.exploitability == pytest.approx(entry.exploitability, abs=1e-12)


@pytest.mark.slow
def test_the_game_bounds_equal_a_brute_force_best_response_over_the_whole_game():
    rules = Rules(3, 3, target=2)
    odds = truc.odds(rules=rules).scores
    solutions = {score: truc.solution_at(score, rules=rules) for score in odds}
    # Keyed by the score and the seat of the player who best responds.
    bounds = {(score, seat): odds[score][2 - seat] for score in odds for seat in (0, 1)}
    for (score, seat), bound in bounds.items():

        def payoff(end, score=score, seat=seat):
            game = Game(rules, score).after(end)
            return 1 - bounds[game.score, 1 - seat] if game.winner is None else game.winner == 0

        def policy(hand, history, solution=solutions[score]):
            return solution.advise(hand, history, resolve=False).probabilities

        exact = oracle.best_response(rules, score, seat, policy, payoff)
        assert bound == pytest.approx(exact, abs=2e-7)


def test_an_interrupted_run_resumes_and_warns_first(empty_cache, monkeypatch, caplog):
    rules, solve_pair, solved = Rules(2, 4, target=3), whole_game.solve_pair, []

    def interrupted_once(rules, table, pair, threads):
        assert "may take" in caplog.text
        solved.append(pair)
        if len(solved) == 4:
            raise KeyboardInterrupt
        return solve_pair(rules, table, pair, threads)

    monkeypatch.setattr(whole_game, "solve_pair", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        truc.solve_all(rules=rules)
    resumed = truc.solve_all(rules=rules)
    assert len(solved) == len(set(solved)) + 1 == 7

    monkeypatch.setenv("CARDSOLVE_CACHE", str(empty_cache / "other"))
    assert truc.solve_all(rules=rules) == resumed


def test_a_shorter_game_needs_no_solving(empty_cache):
    assert truc.win_chance((0, 2), rules=Rules(target=4)) == truc.win_chance((8, 10))
    assert not empty_cache.exists()
