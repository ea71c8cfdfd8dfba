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
from cardsolve._play.protocol import play_deal
from cardsolve.truc import Game, Round, Rules, View
from cardsolve.truc._game.game_policy import fallback
from cardsolve.truc._play.match import redealt_if_due
from cardsolve.truc._rules.notation import read_position

LEVELS = "beginner", "casual", "strong", "expert"


@pytest.mark.slow
def test_self_play_through_the_rules_engine_agrees_with_the_solved_value(love_all):
    solution, rng = love_all, random.Random(3)
    bot, payoff = truc.Bot(solution, seed=4), oracle.payoff_rule(Rules(), (0, 0))
    paid = [payoff(play_deal(Round.shuffled(rng), (bot, bot))) for _ in range(2000)]
    error = statistics.stdev(paid) / math.sqrt(len(paid))
    assert statistics.fmean(paid) == pytest.approx(solution.value, abs=3 * error)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["random", "never-bluff", "always-raise"])
def test_the_bot_beats_plain_players(name):
    rules = Rules(target=2)
    result = truc.match("bot", truc.player(name, seed=2), pairs=250, rules=rules)
    assert 0.5 < result.lower < result.mean < result.upper


@pytest.mark.slow
def test_a_match_is_mirrored_seeded_and_visits_each_score_once():
    same, scores = truc.player("never-bluff"), []

    def watching(view):
        scores.append(sorted(view.score))
        return same(view)

    assert truc.match(watching, same, pairs=20).mean == 0.5
    assert scores == sorted(scores)
    first, second = (
        truc.match(truc.Bot(seed=1), truc.player("random", seed=2), pairs=10, rules=SMALL)
        for _ in range(2)
    )
    assert first == second


def test_a_bot_takes_only_a_view():
    state = Round.shuffled(random.Random(0), rules=SMALL)
    assert state.hands[1] not in state.view()
    with pytest.raises(InputError, match=r"round\.view\(\)"):
        truc.Bot()(state)


@pytest.mark.slow
def test_the_whole_games_file_is_certified_as_stored(cli, tmp_path):
    flags = "--ranks", 3, "--copies", 3, "--target", 2
    result = cli("truc", "solve", "--all", *flags, "--out", tmp_path / "game.zip", "--json").json
    whole = cardsolve.load(tmp_path / "game.zip")
    rules = whole.rules
    assert whole.exploitability == result["exploitability"] < 1e-3

    @functools.cache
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

        stored = functools.partial(policy, score)
        return oracle.best_response(rules, score, seat, stored, payoff, redeal=False)

    bounds = best((0, 0), 1, 1), best((0, 0), 0, 1)
    assert bounds == pytest.approx((whole.lower, whole.upper), abs=2e-6)


def test_a_version_1_policy_answers_soundly_everywhere_without_solving(empty_cache):
    whole = cardsolve.load(Path(__file__).parents[2] / "samples" / "truc-game-v1.zip")
    assert whole.lower < 0.4802 < whole.upper
    bot, rng = truc.Bot(whole), random.Random(0)
    for _ in range(300):
        state = Round.shuffled(rng, rules=SMALL)
        while not state.over:
            mix = bot.probabilities(state.view())
            assert (tuple(mix), sum(mix.values())) == (state.actions(), pytest.approx(1))
            if mix.get("concede"):
                others = oracle.lookalikes(state)
                assert not all(oracle.forces(o.after("accept"), state.seat) for o in others)
            state = redealt_if_due(state.after(rng.choice(state.actions())), rng)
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
    assert fallback(read_position(hand, history, Rules(), score), Rules(), score) == action


@pytest.mark.slow
def test_each_level_is_less_exploitable_than_the_last():
    solution = truc.solution_at((0, 0), rules=truc.Rules(3, 2, 2))
    grades = [
        truc.grade(truc.Bot(solution, level=level).probabilities, solution) for level in LEVELS
    ]
    found = [each.exploitability for each in grades]
    assert found == sorted(found, reverse=True) and found[-2] > 10 * found[-1]


def test_of_two_mistakes_the_smaller_is_likelier():
    view = truc.Round.of(("K Q 9", "7 A 9"), score=(10, 8)).after("K").view()
    values, mix = truc.advise(view).values, truc.Bot(level="casual").probabilities(view)
    assert values["raise"] > values["7"] > values["9"]
    assert mix["reste"] > mix["raise"] > mix["7"] > mix["9"] > 0


def test_a_bot_keeps_its_habits_at_any_level_and_score():
    for level in LEVELS:
        bot = truc.Bot(level=level, habits="never calls mon reste")
        view = truc.Round.of(("K Q 9", "7 7 8"), score=(10, 8)).after("reste").view()
        assert bot.probabilities(view)["accept"] == 0
        assert truc.Bot(level=level).probabilities(view)["accept"] > 0.9


def test_an_unknown_habit_is_refused():
    with pytest.raises(InputError, match="whistles"):
        truc.Bot(habits="always whistles")


@pytest.mark.parametrize(
    "against",
    [
        ["random"],
        pytest.param(["beginner"], marks=pytest.mark.slow),
        pytest.param(["always concedes to any bet", "strong"], marks=pytest.mark.slow),
    ],
)
def test_the_command_measures_a_player_a_level_and_a_habit(cli, against):
    asked = "truc", "match", "--ranks", 4, "--copies", 2, "--target", 3, "--games", 400, "--json"
    found = cli(*asked, *(f"--against={each}" for each in against)).json
    assert 0.5 < found["lower"] < found["win_rate"] and found["games"] == 400


def test_the_command_refuses_an_odd_number_of_games(cli):
    assert "5 must be even" in cli("truc", "match", "--against", "random", "--games", 5).err
