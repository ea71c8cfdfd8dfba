"""Whatever a public function is given, it works or raises a CardsolveError of one line."""

import dataclasses
import functools
import inspect
import random
import traceback

import numpy as np
import pytest
from hypothesis import given, strategies as st
from odd_calls import (
    HAND,
    TOY,
    Coin,
    general_calls,
    odd_values,
    piquet_calls,
    scorer_calls,
    several_calls,
    truc_calls,
)
from piquet_oracle import ending, random_deal
from public_names import methods_of

import cardsolve
from cardsolve import CardsolveError, InputError, piquet, truc
from cardsolve._core import progress
from cardsolve.piquet._rules.two_hand import checked_view
from cardsolve.piquet._training import solve as training

CALLS = {cardsolve: general_calls, truc: truc_calls, piquet: piquet_calls}
CALLS[piquet.several] = several_calls
CALLS |= {form: functools.partial(scorer_calls, form) for form in (piquet.normand, piquet.voleur)}
# Other classes are results, which only cardsolve makes, or plain data that is checked in use.
MADE_BY_USERS = {"Bot", "Game", "GamePolicy", "Partie", "Rubber", "Rules", "Sheet", "View"}
LONG_AT_FULL_SIZE = "explain", "match", "solve_all", "write_policy", "write_table"


class Started(BaseException):
    """A long job has passed its checks, which is all that matters here."""


def stop_a_long_job(update):
    if update.job.startswith(("Elder's", "Round at", "Round for")) and stop_a_long_job.armed:
        raise Started


def outcome(name, function, arguments):
    """Nothing if the call behaves, and else what it raised."""
    real_game = arguments.get("rules", TOY) is None and name.startswith("truc.")
    if real_game and name.split(".")[1] in LONG_AT_FULL_SIZE:
        return None  # A sound call, and a long one.
    if type(effort := arguments.get("effort")) in (int, float) and effort in (0.5, 1, 2):
        return None  # Likewise. NumPy's numbers are still tried.
    stop_a_long_job.armed = real_game or name == "piquet.solve"
    try:
        with progress.listening(stop_a_long_job):
            function(**arguments)
    except Started:
        return None
    except CardsolveError as error:
        return "an error of several lines" if "\n" in str(error).replace("a\nb", "") else None
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{error!r} at {place.filename}:{place.lineno}"
    return None


@pytest.fixture(params=CALLS, ids=lambda module: module.__name__)
def module(request, tmp_path, monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    return request.param


def test_every_public_function_and_argument_has_a_call(module):
    calls, wanted = CALLS[module](), {}
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isfunction(value) or (name in MADE_BY_USERS and module is not cardsolve):
            wanted[name] = value
        if inspect.isclass(value) and value is not cardsolve.Game:
            wanted |= {f"{name}.{member}": each for member, each in methods_of(value).items()}
    for name, function in wanted.items():
        if parameters := inspect.signature(function).parameters.keys() - {"self"}:
            assert calls[name][1].keys() == parameters, name


@pytest.mark.slow
def test_odd_arguments_raise_nothing_but_our_errors(module, monkeypatch):
    # Piquet's solve is stopped after its first job. Make that tiny, and let it never resume.
    monkeypatch.setattr(training, "_FIT_ROUNDS", [training._Sample(deals=2, in_a_job=1)])
    monkeypatch.setattr(training, "SOLVER_VERSION", -1)
    monkeypatch.setattr(training.Stages, "save", lambda _: None)
    rng, faults = random.Random(0), []
    for name, (function, sound) in CALLS[module]().items():
        if (module, name) != (piquet, "solve"):
            function(**sound)
        singles = [{parameter: value} for parameter in sound for value in odd_values()]
        pairs = [
            {parameter: rng.choice(odd_values()) for parameter in rng.choices([*sound], k=2)}
            for _ in range(20)
        ]
        for odd in singles + pairs:
            label = f"{module.__name__.removeprefix('cardsolve.')}.{name}"
            if fault := outcome(label, function, sound | odd):
                faults.append(f"{name}({odd!r:.70}): {fault:.200}")
    assert not faults, "\n".join(faults)


def test_numpy_numbers_and_lists_work_as_pythons_do(tmp_path):
    def results(number, row, pair):
        solved = truc.solve(row([1, 0]), rules=truc.Rules(*row([2, 3, 2])), iterations=number(30))
        solved.save(tmp_path / "round.zip")
        game = Coin(
            pair([("h", 0.5), ("t", 0.5)]), number(0), actions=row([3, 4]), payoff=number(2)
        )
        cardsolve.solve(game, iterations=number(3)).save(tmp_path / "coin.zip")
        cardsolve.write_efg(game, tmp_path / "coin.efg")
        state = truc.Game(TOY, row([1, 0]), number(1)).deal(random.Random(0))
        view = state.view()._replace(score=row([1, 0]), hand=row(state.hands[0]), history=row([]))
        bot, deal = truc.Bot(solved, number(5)), ending(3, 4, standing=row([10, 20, 3]))
        seen = {
            name: pair(value) if type(value) is tuple else value
            for name, value in vars(deal.view()).items()
        }
        return [
            cardsolve.load(tmp_path / "round.zip")._result[:5],
            cardsolve.load(tmp_path / "coin.zip").policy(),
            (tmp_path / "coin.efg").read_text(),
            [bot(view) for _ in range(9)],
            truc.player("random", seed=number(5))(view),
            state.after(row(state.hands[0])[0]),
            solved.advise_many(row([("7 7 8", "")])),
            truc.match("random", "random", pairs=number(10), seed=number(1), rules=TOY),
            piquet.Partie(totals=row([10, 20]), deals=number(1)),
            piquet.advise(piquet.View(**seen), seed=number(1)),
            piquet.Bot(seed=number(1))(piquet.View(**seen)),
            piquet.match("random", "rules", pairs=number(2), seed=number(1)),
        ]

    def as_lists(value):
        return [as_lists(each) for each in value] if isinstance(value, tuple | list) else value

    plain = repr(results(int, tuple, tuple))
    assert repr(results(np.int64, np.array, as_lists)) == plain
    assert repr(results(np.uint8, list, as_lists)) == plain


def test_a_numpy_generator_can_deal():
    for deal in truc.Round.shuffled, piquet.Deal.shuffled:
        first, again, other = (deal(np.random.default_rng(seed)) for seed in (1, 1, 2))
        assert first == again != other


def test_chance_takes_openspiels_list_of_pairs():
    guess = cardsolve.solve(
        Coin([(0, 0.25), (1, 0.75)], payoff=3), algorithm="lp", iterations=10**30
    )
    assert guess.value == pytest.approx(3)


def test_a_match_takes_the_names_of_players():
    level = truc.match("random", "random", pairs=100)
    assert level.lower < 0.5 < level.upper
    assert truc.match("bot", "random", pairs=200, rules=truc.Rules(4, 2, 3)).lower > 0.5
    assert piquet.match("rules", "random", pairs=10).lower > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: truc.Game(dealer=2), "dealer must be a whole number from 0 to 1"),
        (lambda: truc.solution_at(rules=TOY).export(None), "None is not the path of a file"),
        (lambda: truc.match(truc.Bot, "random"), r"such as Bot\(\)"),
        (lambda: truc.as_game(rules=TOY, redeal="no"), "redeal must be True or False"),
        (lambda: piquet.match("rules", "rules", parties="no"), "parties must be True or False"),
        (lambda: piquet.advise_discard(HAND, opponent_blanche="no"), "must be True or False"),
        (
            lambda: truc.exploit(
                truc.solution_at(rules=TOY), "never bets", seat="dealer", adapts="no"
            ),
            "adapts must be True or False, not 'no'",
        ),
        (
            lambda: piquet.advise(dataclasses.replace(ending(0, 3).view(), took=(5, 5))),
            "no deal gives this view: its cards taken",
        ),
    ],
)
def test_a_plausible_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@given(st.integers(0, 10**6), st.integers(0, 36))
def test_every_view_of_a_real_deal_passes_the_check(seed, steps):
    deal = random_deal(seed, steps)
    for seat in 0, 1:
        assert checked_view(dataclasses.replace(deal.view(seat))) == deal.view(seat)
