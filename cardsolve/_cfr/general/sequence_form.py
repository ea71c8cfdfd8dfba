"""A game in sequence form, and the three ways in which a policy for it is held.

A game is a treeplex for each player, and a sparse matrix A by their sequences. If x and y are their
realisation plans, player 0 expects x A y. Sequence 0 of each player is the empty one.

- *By player*: a `Pair` of arrays by sequence, each the probability of the sequence's last action.
- *Flat*: both arrays end to end, without the empty sequences. Solutions and their files hold this.
- *Labelled*: for each player a `Strategy`, by information set and action. Users give and get this.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from cardsolve._cfr.arrays import Floats, Treeplex
from cardsolve._cfr.general.game import Action, Hand
from cardsolve._core.checks import check_probabilities, quoted
from cardsolve._core.errors import InputError

Pair = tuple[Floats, Floats]  # For each player, an array by sequence.
# An information set is known by its text, or in a public tree by that and the player's hand.
Key = str | tuple[str, Hand]
# One player's information sets, in the order of their sequences, with the actions of each.
Labels = dict[Any, tuple[Action, ...]]
Strategy = dict[Any, dict[Action, float]]
# What a user gave as a `Strategy` for each player. It may be partial, and is not yet checked.
GivenPolicy = tuple[Mapping[Any, Any], Mapping[Any, Any]]

MOST_PAYOFF = 1e200  # Regrets sum payoffs over all the iterations, and must not overflow.

# Payoffs are of an ordinary size unless their span is under the first, or a typical one reaches
# the second.
_SMALL, _LARGE = 1, 100
_FAR_FROM_ZERO = 1000  # Times their typical size.


class SequenceForm(NamedTuple):
    """All that a solver needs of a game.

    Attributes:
        trees: Each player's treeplex.
        payoffs: A CSR array by both players' sequences: player 0's payoff times chance's reach,
            summed over the terminal states at which the two sequences end. For a game that is given
            by its public tree, it is a `BlockMatrix`.
        offset: What was first taken off every payoff, so that their differences keep their digits.
    """

    trees: tuple[Treeplex, Treeplex]
    payoffs: Any
    offset: float = 0.0

    def payoffs_to(self, player: int) -> Any:
        """The matrix of one player's own payoffs. Its rows are still player 0's sequences."""
        return self.payoffs if player == 0 else -self.payoffs

    def sparse(self) -> "SequenceForm":
        """The same game, with a CSR array for its matrix in any case."""
        return self._replace(payoffs=self.payoffs.tocsr())


class Spread(NamedTuple):
    """How large a game's payoffs are. A few extreme ones move only the `span`."""

    middle: float  # Their median.
    typical: float  # The median distance from the middle, among payoffs that differ from it.
    span: float  # From the least to the greatest.

    @classmethod
    def of(cls, payoffs: Floats) -> "Spread":
        """The spread of the payoffs at all of a game's terminal states."""
        places = [(len(payoffs) - 1) // 2, len(payoffs) // 2]
        middle = float(min(np.partition(payoffs, places)[places], key=abs))
        distances = np.abs(payoffs[payoffs != middle] - middle)
        typical = np.quantile(distances, 0.5, method="lower") if len(distances) else 0
        return cls(middle, float(typical), float(np.ptp(payoffs)))

    @property
    def offset(self) -> float:
        """What to take off every payoff. Usually nothing, which keeps the matrix sparse."""
        return self.middle if abs(self.middle) > _FAR_FROM_ZERO * self.typical else 0.0

    @property
    def magnitude(self) -> int:
        """The payoffs' size as a power of ten, which is 0 for all of an ordinary size."""
        if 0 < self.span < _SMALL:
            return math.floor(math.log10(self.span))
        return math.floor(math.log10(self.typical)) if self.typical >= _LARGE else 0


class LabelledGame(NamedTuple):
    """A user's game: its sequence form, with what is needed to report on it in his own terms."""

    form: SequenceForm
    labels: tuple[Labels, Labels]
    names: list[str]  # What the game calls each action, in the order of a flat policy.
    chances: Any  # Like `form.payoffs`, for a payoff of 1 at every terminal state.
    spread: Spread
    total: float  # What the two players' payoffs add up to.


def checked_payoffs(payoffs: Floats) -> Floats:
    """Payoffs that a solver can work with."""
    if not (np.abs(payoffs) <= MOST_PAYOFF).all():
        raise InputError(f"every payoff must be finite, and within {MOST_PAYOFF:g} of zero")
    return payoffs


def for_each_action(tree: Treeplex, by_infoset: Any, empty: Any) -> Any:
    """An array by sequence, which repeats each information set's item, after one for `empty`."""
    return np.insert(np.repeat(by_infoset, np.diff(tree.first)), 0, empty)


def flatten(pair: Pair) -> Floats:
    """A policy by player, as a flat one."""
    return np.concatenate([pair[0][1:], pair[1][1:]])


def by_player(game: SequenceForm, flat: Floats) -> Pair:
    """The reverse of `flatten`, with a 1 for each empty sequence."""
    first, second = np.split(flat.astype(np.float64), [game.payoffs.shape[0] - 1])
    return np.insert(first, 0, 1.0), np.insert(second, 0, 1.0)


def labelled(labels: tuple[Labels, Labels], flat: Floats) -> tuple[Strategy, Strategy]:
    """A flat policy, as a labelled one."""
    remaining = iter(flat.tolist())
    first, second = (
        {infoset: {action: next(remaining) for action in own[infoset]} for infoset in own}
        for own in labels
    )
    return first, second


# Checking a user's policy


def given_policy(given: Any, expected: str) -> GivenPolicy:
    """A mapping for each player, from such a pair or from one mapping that serves both."""
    match given:
        case Mapping():
            return given, given
        case [Mapping() as first, Mapping() as second]:
            return first, second
    raise InputError(f"{expected}, not {quoted(given)}")


def key_in(given: Mapping[Any, Any], infoset: Key) -> Key:
    """Where a user's policy has an information set. A public text alone stands for every hand."""
    return infoset[0] if isinstance(infoset, tuple) and infoset not in given else infoset


def checked_distribution(given: Any, player: int, information: Key) -> Mapping[Any, Any]:
    """Probabilities by action, from a mapping or from a list of pairs, as OpenSpiel keeps them."""
    where = f"of player {player} at {information!r}"
    if isinstance(given, list | tuple):
        pairs = given
        with suppress(TypeError, ValueError):
            given = dict(pairs)
        if len(given) < len(pairs):
            raise InputError(f"an action is listed twice {where}: {quoted(pairs)}")
    if not isinstance(given, Mapping):
        raise InputError(f"the policy gives no probabilities by action {where}")
    check_probabilities(list(given.values()), where)
    return given


def action_probabilities(
    given: Any, player: int, information: Key, actions: tuple[Action, ...]
) -> list[float]:
    """A user's distribution, in the order of a set's actions. One that is left out gets 0."""
    distribution = checked_distribution(given, player, information)
    if illegal := [action for action in distribution.keys() - actions if distribution[action]]:
        raise InputError(
            f"{illegal[0]!r} is not among the actions of player {player} at {information!r}, "
            f"{quoted([*actions])}"
        )
    total = math.fsum(distribution.values())
    return [float(distribution.get(action, 0)) / total for action in actions]


def behaviour_strategy(game: LabelledGame, given: GivenPolicy, player: int) -> Floats:
    """One player's half of a user's policy, by sequence. It must cover every information set."""
    strategy = [1.0]
    for infoset, actions in game.labels[player].items():
        distribution = given[player].get(key_in(given[player], infoset))
        strategy += action_probabilities(distribution, player, infoset, actions)
    return np.array(strategy)
