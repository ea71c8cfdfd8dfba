import functools
import math
import random
import statistics
from pathlib import Path

import pytest
import truc_oracle as oracle
from truc_oracle import SMALL

import cardsolve
from cardsolve import InputError, truc
from cardsolve.truc import Game, Round, Rules, View
from cardsolve.truc._play import bots as _bots
from cardsolve.truc._play import match as _mirrored
from cardsolve.truc._rules.position import read_position


@pytest.mark.slow
def test_self_play_through_the_rules_engine_agrees_with_the_solved_value():
    solution, rng = truc.solution_at((0, 0)), random.Random(3)
    bot, payoff = truc.Bot(solution, seed=4), oracle.payoff_rule(Rules(), (0, 0))
    paid = [payoff(_mirrored.play_round(Game(), (bot, bot), rng)[-1]) for _ in range(8000)]
    error = statistics.stdev(paid) / math.sqrt(len(paid))
    assert statistics.fmean(paid) == pytest.approx(solution.value, abs=3 * error)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["random", "never-bluff", "always-raise"])
def test_the_bot_beats_simple_players(name):
    rules = Rules(target=3)
    result = truc.match("bot", truc.simple_player(name, 2), games=1000, rules=rules)
    assert 0.5 < result.lower < result.win_rate < result.upper


def test_a_match_is_mirrored_seeded_and_visits_each_score_once():
    same, scores = truc.simple_player("never-bluff"), []

    def watching(view):
        scores.append(sorted(view.score))
        return same(view)

    assert truc.match(watching, same, games=40).win_rate == 0.5
    assert scores == sorted(scores)
    first, second = (
        truc.match(truc.Bot(seed=1), truc.simple_player("random", 2), games=20, rules=SMALL)
        for _ in range(2)
    )
    assert first == second


def test_a_bot_takes_only_a_view():
    state = Round.deal(random.Random(0), rules=SMALL)
    assert state.hands[1] not in state.view()
    with pytest.raises(InputError, match=r"round\.view\(\)"):
        truc.Bot()(state)


@pytest.mark.slow
def test_the_whole_games_file_is_certified_as_stored(cli, tmp_path):
    flags = "--ranks", 4, "--copies", 2, "--target", 2
    result = cli("truc", "solve", "--all", *flags, "--out", tmp_path / "game.zip", "--json").json
    whole = cardsolve.load(tmp_path / "game.zip")
    rules = whole.rules
    assert whole.exploitability == result["exploitability"] < 1e-3

    def policy(score, hand, history):
        return whole.probabilities(View(rules, score, 0, hand, history, ()))

    @functools.cache
    def best(score, seat, voids=4):
        """Void rounds are rare, so after a few the rest of the game may be taken as solved."""

        def payoff(end):
            game = Game(rules, score).after(end)
            if game.winner is not None:
                return game.winner == 0
            if end.winner is None and not voids:
                return 1 - truc.win_chance(game.score, rules=rules)
            return 1 - best(game.score, 1 - seat, voids - 1 if end.winner is None else 1)

        stored = functools.cache(functools.partial(policy, score))
        return oracle.best_response(rules, score, seat, stored, payoff, redeal=False)

    bounds = best((0, 0), 1, 1), best((0, 0), 0, 1)
    assert bounds == pytest.approx((whole.lower, whole.upper), abs=2e-6)


def test_a_version_1_policy_answers_soundly_everywhere_without_solving(empty_cache):
    whole = cardsolve.load(Path(__file__).parents[2] / "samples" / "truc-game-v1.zip")
    assert whole.lower < 0.4802 < whole.upper
    bot, rng = truc.Bot(whole), random.Random(0)
    for _ in range(300):
        for state in _mirrored.play_round(
            Game(SMALL), (truc.simple_player("random", rng.random()),) * 2, rng
        ):
            if state.actions():
                mix = bot.probabilities(state.view())
                assert (tuple(mix), sum(mix.values())) == (state.actions(), pytest.approx(1))
                if mix.get("concede"):
                    others = oracle.lookalikes(state)
                    assert not all(oracle.forces(o.play("accept"), state.seat) for o in others)
    assert not empty_cache.exists()


@pytest.mark.parametrize(
    ("hand", "history", "score", "action"),
    [
        ("7 7 7", "reste", (0, 0), "accept"),
        ("9 9 9", "reste", (0, 0), "concede"),
        ("9 9 9", "reste", (11, 0), "accept"),
        ("7 8 9", "9 K A", (0, 0), "8"),
    ],
)
def test_the_fallback(hand, history, score, action):
    assert _bots.fallback(read_position(hand, history, Rules(), score), Rules(), score) == action
