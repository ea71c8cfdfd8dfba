"""The language of habits, such as "concedes to any raise without a 7". It needs no Numba."""

from cardsolve.truc._study.habits.reading import habit_texts, parse_habit
from cardsolve.truc._study.habits.wording import restated

__all__ = ["habit_texts", "parse_habit", "restated"]
