import pytest

from cardsolve import InputError, truc

LEVELS = "beginner", "casual", "strong", "expert"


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


def test_an_unknown_level_or_habit_is_refused():
    with pytest.raises(InputError, match="did you mean 'strong'"):
        truc.Bot(level="stronk")
    with pytest.raises(InputError, match="whistles"):
        truc.Bot(habits="always whistles")


def test_the_command_measures_a_level_and_a_habit(cli):
    asked = "truc", "match", "--ranks", 4, "--copies", 2, "--target", 3, "--json"
    asked += "--games", 600, "--against"
    assert cli(*asked, "beginner").json["lower"] > 0.5
    assert cli(*asked, "always concedes to any bet", "--against", "strong").json["lower"] > 0.5
