"""The hands of a game that is given by its public tree, and the checks of its arrays by them."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.general.game import Action, Decision, Hand
from cardsolve._core.checks import items_of, native, quoted
from cardsolve._core.errors import InputError

Hands = tuple[tuple[Hand, ...], tuple[Hand, ...]]
Mask = NDArray[np.bool_]

_TWO_LISTS = "a game's hands must be two lists, of what each player may hold"


def checked_hands(given: object) -> Hands:
    """A game's `hands`, as Python's own ints and strs."""
    both = items_of(given, _TWO_LISTS, 2)
    if any(isinstance(own, set | frozenset) for own in both):
        raise InputError(f"{_TWO_LISTS}, in the order of its arrays; a set has no order")
    first, second = (tuple(map(native, items_of(own, _TWO_LISTS))) for own in both)
    for player, own in enumerate((first, second)):
        if not own:
            raise InputError(f"player {player} has no hands; if he holds nothing, give him one")
        if odd := [hand for hand in own if not isinstance(hand, int | str)]:
            raise InputError(f"a hand must be an int or a str, not {quoted(odd[0])}")
        text, count = Counter(map(str, own)).most_common(1)[0]  # A table has them as text.
        if count > 1:
            raise InputError(f"player {player} has the hand {text!r} twice")
    return first, second


def first_pair(hands: Hands, where: Mask) -> tuple[tuple[int, int], str]:
    """The first pair of hands at which an array is true: its place, and words that name it."""
    first, second = map(int, np.unravel_index(where.argmax(), where.shape))
    return (first, second), f"the hands {hands[0][first]!r} and {hands[1][second]!r}"


def open_actions(turn: Decision, actions: tuple[Action, ...], hands: int) -> Mask:
    """By action and by the mover's hand, whether that hand may take it."""
    is_open = np.ones((len(actions), hands), bool)
    if isinstance(turn.actions, Mapping):
        for number, given in enumerate(turn.actions.values()):
            mask = _as_array(given)
            if mask.dtype != bool or mask.shape not in ((), (hands,)):
                raise InputError(
                    f"the action {actions[number]!r} needs True or False for each of player "
                    f"{turn.player}'s {hands:,} hands, not {_described(given)}"
                )
            is_open[number] = mask
    return is_open


def _as_array(given: Any) -> NDArray[Any]:
    """An array, which is of numbers if they can all be taken for such. A masked entry is 0."""
    try:
        array = np.asarray(np.ma.filled(given, 0))
    except ValueError:  # Its rows differ in length.
        return np.array(None)
    if array.dtype == object and not any(each is None for each in array.flat):
        with suppress(OverflowError, TypeError, ValueError):
            return array.astype(np.float64)  # It may hold fractions.
    return array


def _described(given: object) -> str:
    array = _as_array(given)
    return (
        f"an array of {array.dtype} with the shape {array.shape}" if array.ndim else quoted(given)
    )


class SharedArrays:
    """The arrays by both hands that a game has given. Equal ones get one number, and one copy.

    An array is known by its contents, since a game may make it anew each time, or write many arrays
    into one buffer.

    Attributes:
        shape: The number of each player's hands.
    """

    def __init__(self, hands: Hands) -> None:
        self._hands, self.shape = hands, (len(hands[0]), len(hands[1]))
        self._copies: list[NDArray[Any]] = []
        self._by_digest: dict[object, int] = {}
        self._by_id: dict[int, int] = {}  # Only a hint. To compare is quicker than to hash.

    def __getitem__(self, number: int) -> NDArray[Any]:
        return np.broadcast_to(self._copies[number], self.shape)

    def number_of(self, given: object, what: str) -> int:
        """Check and keep an array. `what` names it in an error."""
        array, number = self.checked(given, what), self._by_id.get(id(given))
        if number is not None and np.array_equal(array, self._copies[number]):
            return number
        key = array.dtype, array.shape, hashlib.sha256(np.ascontiguousarray(array).data).digest()
        if key not in self._by_digest:
            self._check_finite(array, what)
            self._by_digest[key] = len(self._copies)
            self._copies.append(array.copy())
        self._by_id[id(given)] = self._by_digest[key]
        return self._by_digest[key]

    def checked(self, given: object, what: str) -> NDArray[Any]:
        """An array of a right shape. One of one dimension could be by either player's hand."""
        array, (first, second) = _as_array(given), self.shape
        shapes = (first, second), (first, 1), (1, second), ()
        if array.dtype.kind not in "biuf" or array.shape not in shapes:
            raise InputError(
                f"{what} must be numbers by both players' hands, with the shape {shapes[0]}, or "
                f"else {shapes[1]} or {shapes[2]}; not {_described(given)}"
            )
        return array

    def _check_finite(self, array: NDArray[Any], what: str) -> None:
        if not np.isfinite(array).all():
            whole = np.broadcast_to(array, self.shape)
            at, pair = first_pair(self._hands, ~np.isfinite(whole))
            raise InputError(f"{what} must be finite, not {whole[at]} for {pair}")
