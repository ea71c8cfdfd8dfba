"""Walk a game once, check it, and put it in sequence form."""

from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._core import progress
from cardsolve._core.errors import InputError, check_probabilities
from cardsolve._core.treeplex import Treeplex
from cardsolve._efg.protocol import Action, Chance, Decision, End, Game
from cardsolve._efg.size import MAX_DEPTH, check_size, too_deep, too_large

# One player's information sets, in the order of their rows, with the actions of each.
Labels = dict[str, tuple[Action, ...]]


class SequenceForm(NamedTuple):
    """A game as two treeplexes and a matrix. Row 0 of each player is the empty sequence."""

    trees: tuple[Treeplex, Treeplex]
    labels: tuple[Labels, Labels]
    payoffs: Any  # A CSR array: player 0's payoff times chance, by both players' rows.


class _Player:
    """The information sets that one player has been seen in so far."""

    def __init__(self) -> None:
        self.sets: dict[str, tuple[int, int, tuple[Action, ...]]] = {}
        self.rows = 1

    def first_row(self, turn: Decision, parent: int) -> int:
        player, information, actions = turn
        if not isinstance(information, str) or information not in self.sets:
            _check_decision(turn)
            self.sets[information] = self.rows, parent, tuple(actions)
            self.rows += len(actions)
        first, known_parent, known_actions = self.sets[information]
        if parent != known_parent:
            raise InputError(
                f"the game has imperfect recall, so CFR promises nothing: player {player} reaches "
                f"{information!r} after different decisions of his own"
            )
        if tuple(actions) != known_actions:
            raise InputError(
                f"player {player} has the actions {known_actions} and {tuple(actions)} in two "
                f"states that look alike to him, {information!r}"
            )
        return first

    def tree(self) -> Treeplex:
        parents = [parent for _, parent, _ in self.sets.values()]
        firsts = [*(first for first, _, _ in self.sets.values()), self.rows]
        return Treeplex(np.array(parents, np.uint32), np.array(firsts, np.uint32))

    def labels(self) -> Labels:
        return {information: actions for information, (_, _, actions) in self.sets.items()}


def _check_decision(turn: Decision) -> None:
    _, information, actions = turn
    if not isinstance(information, str):
        raise InputError(f"a Decision's information must be a str, not {information!r}")
    distinct = all(isinstance(a, int | str) for a in actions) and len({*actions}) == len(actions)
    if not actions or not distinct:
        raise InputError(
            f"the actions at {information!r} must be one or more different ints or strs, "
            f"not {actions!r}"
        )


def sequence_form(
    game: Game, max_nodes: int, on_new_set: Callable[[Any, Decision], None] | None = None
) -> SequenceForm:
    """Enumerate `game`. `on_new_set` is given one state of each information set."""
    check_size(game, max_nodes)
    players = _Player(), _Player()
    rows, payoffs = array("q"), array("d")
    turn_of, after = game.turn, game.after
    waiting = [(game.start(), 0, 0, 1.0, 0)]
    nodes = 0
    while waiting:
        state, row_0, row_1, chance, depth = waiting.pop()
        nodes += 1
        if nodes > max_nodes:
            raise too_large(max_nodes)
        if not nodes % 50_000:
            progress.report("Reading the game", nodes / (max_nodes + 1), f"{nodes:,} nodes")
        turn = turn_of(state)
        if isinstance(turn, End):
            rows.extend((row_0, row_1))
            try:
                payoffs.append(chance * turn.payoff)
            except TypeError:
                raise InputError(f"an End's payoff must be one number, not {turn!r}") from None
            continue

        depth += 1
        if depth > MAX_DEPTH:
            raise too_deep()
        if isinstance(turn, Decision):
            if turn.player not in (0, 1):
                raise InputError(f"only players 0 and 1 may move, not player {turn.player!r}")
            player = players[turn.player]
            known = player.rows
            first = player.first_row(turn, row_1 if turn.player else row_0)
            if on_new_set and first == known:
                on_new_set(state, turn)
            for row, action in enumerate(turn.actions, first):
                if turn.player:
                    waiting.append((after(state, action), row_0, row, chance, depth))
                else:
                    waiting.append((after(state, action), row, row_1, chance, depth))
        elif isinstance(turn, Chance):
            check_probabilities(list(turn.outcomes.values()), "of a chance move")
            for outcome, share in turn.outcomes.items():
                if share:
                    waiting.append((after(state, outcome), row_0, row_1, chance * share, depth))
        else:
            raise InputError(f"a game's turn must give a Chance, a Decision or an End: {turn!r}")
    if nodes >= 50_000:
        progress.report("Reading the game", 1.0, f"{nodes:,} nodes")

    if not np.isfinite(payoffs).all():
        raise InputError("every payoff must be finite")
    places = np.array(rows).reshape(-1, 2).T
    matrix = scipy.sparse.csr_array((payoffs, tuple(places)), (players[0].rows, players[1].rows))
    matrix.eliminate_zeros()
    trees = players[0].tree(), players[1].tree()
    return SequenceForm(trees, (players[0].labels(), players[1].labels()), matrix)
