"""Walk a game once, check it, and put it in sequence form."""

import math
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse

from cardsolve._core import progress
from cardsolve._core.checks import quoted, whole_number
from cardsolve._core.errors import InputError
from cardsolve._efg.protocol import Action, Chance, Decision, End, Game, Labels
from cardsolve._efg.size import MAX_DEPTH, check_size, too_deep, too_large
from cardsolve._efg.turns import actions_of, not_a_turn, outcomes_of
from cardsolve._engine.arrays import Treeplex

_MOST_PAYOFF = 1e200  # Regrets sum payoffs over all the iterations, and must not overflow.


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
        if information not in self.sets:
            self.sets[information] = self.rows, parent, actions_of(turn)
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


def sequence_form(
    game: Game, max_nodes: int, on_new_set: Callable[[Any, Decision], None] | None = None
) -> SequenceForm:
    """Enumerate `game`. `on_new_set` is given one state of each information set."""
    max_nodes = whole_number("max_nodes", max_nodes, 1)
    check_size(game, max_nodes)
    players = {0: _Player(), 1: _Player()}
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
                payoffs.append(chance * math.fsum((turn.payoff,)))  # A double, and never from text.
            except (OverflowError, TypeError):
                raise InputError(
                    f"an End's payoff must be one number, not {quoted(turn)}"
                ) from None
            continue

        depth += 1
        if depth > MAX_DEPTH:
            raise too_deep()
        if isinstance(turn, Decision):
            try:
                player = players[turn.player]
                known = player.rows
                first = player.first_row(turn, row_1 if turn.player else row_0)
            except (KeyError, TypeError):
                actions_of(turn)  # This names the fault.
                raise
            if on_new_set and first == known:
                on_new_set(state, turn)
            for row, action in enumerate(turn.actions, first):
                if turn.player:
                    waiting.append((after(state, action), row_0, row, chance, depth))
                else:
                    waiting.append((after(state, action), row, row_1, chance, depth))
        elif isinstance(turn, Chance):
            for outcome, share in outcomes_of(turn):
                waiting.append((after(state, outcome), row_0, row_1, chance * share, depth))
        else:
            raise not_a_turn(turn)
    if nodes >= 50_000:
        progress.report("Reading the game", 1.0, f"{nodes:,} nodes")

    if not (np.abs(payoffs) <= _MOST_PAYOFF).all():
        raise InputError(f"every payoff must be finite, and within {_MOST_PAYOFF:g} of zero")
    places = np.array(rows).reshape(-1, 2).T
    matrix = scipy.sparse.csr_array((payoffs, tuple(places)), (players[0].rows, players[1].rows))
    matrix.eliminate_zeros()
    trees = players[0].tree(), players[1].tree()
    return SequenceForm(trees, (players[0].labels(), players[1].labels()), matrix)
