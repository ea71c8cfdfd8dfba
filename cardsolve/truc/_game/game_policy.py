"""One compact file that holds the policy for every score, and answers without solving."""

import itertools

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import FileError, InputError
from cardsolve._core.files import (
    FilePath,
    array_layouts,
    checked_path,
    checking_contents,
    read_archive,
)
from cardsolve._core.once import remember
from cardsolve._core.public import public
from cardsolve._engine.solution import check_bounds, check_format
from cardsolve.truc._rules.notation import round_name
from cardsolve.truc._rules.position import Position, read_position
from cardsolve.truc._rules.round import View, checked_view
from cardsolve.truc._rules.rules import SEATS, Rules, Score
from cardsolve.truc._rules.sixes import same_game
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength
from cardsolve.truc._tree.graph import NOBODY
from cardsolve.truc._tree.row_index import index_of

FORMAT = "cardsolve Le Truc game policy"
FORMAT_VERSION = 1


def member(score: Score, seat: int) -> str:
    """The name of one seat's array for a round."""
    return f"{score[0]}-{score[1]}/{SEATS[seat]}"


def fallback(position: Position, rules: Rules, score: Score | None) -> str:
    """A sound action from the cards alone, for a line that the file leaves out. It never bets."""
    situation, hand = position.situation, position.hand
    seat, played = situation.seat, sum(position.played, ())
    if situation.offer:
        fatal = score is not None and score[1 - seat] + situation.stake >= rules.target
        strong = strength(rules, situation, seat, hand, played) > VALUE_ABOVE
        return "accept" if fatal or strong else "concede"

    def after(at: int) -> float:
        kept = hand[:at] + hand[at + 1 :]
        return strength(rules, situation.after(hand[at]), seat, kept, (*played, hand[at]))

    return hand[max(range(len(hand)), key=after)]


def _check_arrays(path: FilePath, rules: Rules) -> None:
    """Raise ValueError unless the file has an array for each score and seat, of the right size.

    Scores that allow the same bets have arrays of one size. Working a size out takes a while, so
    here that is done for the first score and the last, and for the others when they are played.
    """
    layouts = array_layouts(path)
    shapes: dict[tuple[int, int], tuple[int, ...]] = {}  # By the lower score and the seat.
    for lower in 0, rules.target - 1:
        sizes = index_of(rules, (lower, lower)).sizes
        shapes |= {(lower, seat): (sizes[seat],) for seat in (0, 1)}
    span = range(rules.target)
    for mine, theirs, seat in itertools.product(span, span, (0, 1)):
        shape, kind = layouts.pop(member((mine, theirs), seat))
        if kind != np.uint8 or shapes.setdefault((min(mine, theirs), seat), shape) != shape:
            raise ValueError(f"its round at {mine}-{theirs} does not fit its rules")
    if layouts:
        raise ValueError(f"its rules have no place for {next(iter(layouts))!r}")


@public
class GamePolicy:
    """The policy for a whole game, which answers from its file without solving anything.

    Args:
        path: A file that `write_policy` wrote. It is read a round at a time, so it must stay there.

    Attributes:
        rules: The rule options.
        lower: What it guarantees the first non-dealer, as stored, over the whole game.
        upper: The most that a perfect first non-dealer gets against it.
        exploitability: Half their distance, as a chance of winning the game.

    Raises:
        FileError: If the file is missing, damaged or of another kind.

    Examples:
        >>> from cardsolve import truc
        >>> rules = truc.Rules(ranks=4, copies=2, target=2)
        >>> _ = truc.write_policy("game.zip", rules=rules)
        >>> view = truc.Round.of(("A K K", "7 7 8"), rules=rules).after("reste").view()
        >>> truc.GamePolicy("game.zip").probabilities(view)
        {'accept': 1.0, 'concede': 0.0}
    """

    def __init__(self, path: FilePath) -> None:
        self._path = checked_path(path).absolute()
        header, _ = read_archive(path, only=())
        check_format(path, header, FORMAT, FORMAT_VERSION)
        with checking_contents(path):
            self.rules = Rules(**header["rules"])
            check_bounds(0, header["lower"], header["upper"], 1)
            self.lower, self.upper = float(header["lower"]), float(header["upper"])
            _check_arrays(path, self.rules)
        self.exploitability = (self.upper - self.lower) / 2

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up a position.

        Args:
            view: That of the seat to act.

        Returns:
            How often to take each legal action.

        Raises:
            InputError: If the view is of a game under other rules.
            FileError: If the file has been damaged.
        """
        view = checked_view(view)
        if not same_game(view.rules, self.rules) or view.score is None:
            raise InputError(
                f"this policy is for a game under {self.rules}, not for that round "
                f"{round_name(view.score)} under {view.rules}"
            )
        score = view.score
        position = read_position(view.hand, view.history, view.rules, score)
        situation = position.situation
        mix = dict.fromkeys(situation.actions(position.hand), 0.0)
        if situation.offer == "propose":
            return mix | {"refuse": 1.0}
        index, stored = index_of(self.rules, score), _weights(self, member(score, situation.seat))
        if stored.shape != (index.sizes[situation.seat],):
            raise FileError(f"{self._path} is damaged: it lacks the round at {score}")
        weights = {}
        if (place := index.place(position.play)).seat != NOBODY:
            actions, first = index.rows(place, position.hand)
            weights = {action: stored.item(row) for row, action in enumerate(actions, first)}
        if total := sum(weights.values()):
            return mix | {action: weight / total for action, weight in weights.items()}
        return mix | {fallback(position, view.rules, score): 1.0}


@remember(8)
def _weights(policy: GamePolicy, name: str) -> NDArray[np.uint8]:
    arrays = read_archive(policy._path, only=[name])[1]
    return arrays.get(name, np.zeros((0, 0), np.uint8))
