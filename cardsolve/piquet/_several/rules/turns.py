"""Whose turn it is, from what has been done."""

from collections.abc import Sequence, Sized

from cardsolve.piquet._rules.cards import Cards
from cardsolve.piquet._rules.rules import OVER, PLAY
from cardsolve.piquet._several.rules.form import Form, Turn
from cardsolve.piquet._several.rules.tricks import next_to_play


def steps_taken(blanche: Sized, exchanged: bool, contests: Sequence[Sized], played: Cards) -> int:
    """How many actions a deal has had. `contests` has the picks, or the calls, of each class."""
    return len(blanche) + exchanged + sum(map(len, contests)) + len(played)


def turn_after(form: Form, steps: int, played: Cards) -> Turn:
    """The next turn, unless somebody has counted out."""
    if steps < len(form.opening):
        return form.opening[steps]
    phase = PLAY if len(played) < form.seats * form.hand_size else OVER
    return Turn(phase, next_to_play(form, played))
