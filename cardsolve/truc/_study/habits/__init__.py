"""The language of habits, such as "concedes to any raise without a 7". It needs no Numba."""

from cardsolve.truc._study.habits.reading import parse_habit
from cardsolve.truc._study.habits.wording import restated

__all__ = ["parse_habit", "restated"]
