# ruff: noqa
# fmt: off
from cardsolve.truc._habits.constraints import check_habits  # FORWARD
from cardsolve.truc._habits.constraints import mix_with_habits
from cardsolve.truc._rules.round import position_of


def habitual_mix(habits, view, equilibrium_mix, values=None):  # FORWARD
    return mix_with_habits(habits, position_of(view), view.rules, equilibrium_mix, values)
