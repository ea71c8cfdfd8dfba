"""The abstracted declarations as a game in sequence form, with payoffs from hidden-card play.

Each side has seven ways through a deal: two options in each class, or never sinking. A payoff is
what Elder gains over the same deal with everything declared, which changes no best response and
takes out most of the luck.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._core.jit import helper, kernel
from cardsolve._core.treeplex import Treeplex
from cardsolve._efg.tree import SequenceForm
from cardsolve.piquet._beliefs import Habits
from cardsolve.piquet._bits import Dice, Ints, dice_for
from cardsolve.piquet._cards import ELDER, YOUNGER
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._plans import Exchange
from cardsolve.piquet._playout import Pair, Room, Scene, class_in, new_room, play_out, put_claim
from cardsolve.piquet._position import payoff
from cardsolve.piquet._self_play import random_scene
from cardsolve.piquet._showdown import claims_in
from cardsolve.piquet._sinking import (
    ALL,
    BIG_AND_GOOD,
    CLASSES,
    GOOD,
    NODES,
    OPTIONS,
    Table,
    deciding_node,
    never_sinking,
    next_node,
    note_on,
    option_claim,
)
from cardsolve.piquet._stakes import Stakes, stakes_at
from cardsolve.piquet._tablebase import tablebase

_WAYS = 7  # Way 0 never sinks, and way 2 * class + option sinks there.
_ROWS = 1 + CLASSES * NODES * len(OPTIONS)
# The luck of a sample must not pass for a reason to sink. So the summed gain of a sinking is
# charged 5 points times the root of the deals that met it, which is of the order of its standard
# error, and a capot for where the deals are few.
_CHARGE_BY_ROOT, _LEAST_CHARGE = 5.0, 40.0
_RARE = 0.02  # A smaller probability is rounded to 0.


@helper
def _follow(scene: Scene, ways: Pair, claims: Ints, visited: Ints) -> Pair:
    """Fill in the claims and each seat's information sets, and return their last rows."""
    hands = scene.hands
    full = claims_in(hands[ELDER]), claims_in(hands[YOUNGER])
    nodes = (0, 0)
    for kind in range(3):
        for seat in range(2):
            best, sinks_in = full[seat][kind], (ways[seat] - 1) // 2
            note = note_on(seat, kind, claims[ELDER, kind, 0], best.key)
            option = ways[seat] - 2 * kind if kind == sinks_in else ALL
            beaten = seat == YOUNGER and (note == GOOD or note == BIG_AND_GOOD)  # noqa: SIM109
            claim = best if beaten else option_claim(kind, option, hands[seat], best)
            put_claim(claims, seat, kind, claim)
            at = class_in(scene, seat) * NODES + deciding_node(seat, nodes[seat], note)
            row = 1 + at * len(OPTIONS) + option
            visited[seat, kind] = visited[seat, kind - 1] if 0 <= sinks_in < kind else row
        called, answered = claims[ELDER, kind, 0], claims[YOUNGER, kind, 0]
        nodes = (
            next_node(nodes[ELDER], note_on(ELDER, kind, called, answered)),
            next_node(nodes[YOUNGER], note_on(YOUNGER, kind, called, full[YOUNGER][kind].key)),
        )
    return visited[ELDER, 2], visited[YOUNGER, 2]


@kernel
def _play_ways(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    room: Room,
    dice: Dice,
    spare: tuple[Ints, Ints],
    entries: Ints,
) -> None:
    """Fill `entries`, by deal and both ways, with both players' rows and Elder's payoff."""
    picks, visited = spare
    for deal in range(len(entries)):
        scene = random_scene(exchange, dice)
        state = dice[0]
        for both in range(_WAYS * _WAYS):
            rows = _follow(scene, (both // _WAYS, both % _WAYS), room.claims, visited)
            entries[deal, both, 0], entries[deal, both, 1] = rows
            for kind in range(3):
                picks[both, kind] = room.claims[ELDER, kind, 2] | room.claims[YOUNGER, kind, 2]
            same = 0  # The first pair of ways that declares the same cards.
            while (
                picks[same, 0] != picks[both, 0]
                or picks[same, 1] != picks[both, 1]
                or picks[same, 2] != picks[both, 2]
            ):
                same += 1
            if same < both:
                entries[deal, both, 2] = entries[deal, same, 2]
            else:
                dice[0] = state  # The same luck in play.
                count = play_out(table, stakes, habits, scene, room, dice)
                entries[deal, both, 2] = payoff(stakes, count)


def sampled_payoffs(
    exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]
) -> scipy.sparse.csr_array:
    """Elder's gains, summed over random deals, by both players' rows.

    Column 0 and row 0, which end no deal, count the deals that met each row of the other player.
    """
    entries = np.zeros((deals, _WAYS * _WAYS, 3), np.int64)
    spare = np.zeros((_WAYS * _WAYS, 3), np.int64), np.zeros((2, 3), np.int64)
    how = tablebase(), stakes_at(None), exchange, habits, new_room(), dice_for(*seeds)
    _play_ways(*how, spare, entries)
    entries[..., 2] -= entries[:, :1, 2]
    parts = [entries.reshape(-1, 3)]
    for seat in ELDER, YOUNGER:
        met = np.unique(np.arange(deals)[:, None] * _ROWS + entries[..., seat]) % _ROWS
        parts.append(np.stack([met * (seat == ELDER), met * (seat == YOUNGER), met > 0], axis=1))
    rows, columns, values = np.concatenate(parts).T
    return scipy.sparse.csr_array((values, (rows, columns)), (_ROWS, _ROWS))


def deals_met(sums: scipy.sparse.csr_array) -> Ints:
    """By seat, class and node: the deals in which he could sink there."""
    counts = np.stack([sums[:, [0]].toarray().ravel(), sums[[0]].toarray().ravel()])
    return np.asarray(counts[:, 1:].reshape(never_sinking().shape)[..., -1], np.int64)


def sequence_form(sums: scipy.sparse.csr_array, deals: int, charged: bool = True) -> SequenceForm:
    """The game, in points a deal."""
    met = deals_met(sums)[..., None]
    sinkings = charged * (met > 0) * (np.arange(len(OPTIONS)) != ALL)
    costs = sinkings * (_LEAST_CHARGE + _CHARGE_BY_ROOT * np.sqrt(met))
    first, second = (scipy.sparse.csr_array(each.reshape(1, -1)) for each in costs)
    blocks = [[None, second], [-first.T, sums[1:, 1:]]]
    payoffs = scipy.sparse.csr_array(scipy.sparse.bmat(blocks, dtype=np.float64) / deals)

    sets = np.arange(CLASSES * NODES)
    nodes, starts = sets % NODES, np.arange(1, _ROWS + 1, len(OPTIONS), dtype=np.uint32)
    above = sets - nodes + (nodes - 1) // 5
    parents = np.where(nodes, starts[np.maximum(above, 0)] + ALL, 0).astype(np.uint32)
    # Younger does not choose at node 0, so his first choices follow the empty sequence.
    trees = Treeplex(parents, starts), Treeplex(parents * (nodes > 5), starts)
    return SequenceForm(trees, ({}, {}), payoffs)


def table_of(sums: scipy.sparse.csr_array, policy: NDArray[np.float64]) -> Table:
    """A solved policy as `Habits.sinking`. Where no deal came, everything is declared."""
    table = policy.reshape(never_sinking().shape).copy()
    table[table < _RARE] = 0
    table[deals_met(sums) == 0] = np.eye(len(OPTIONS))[ALL]
    return np.asarray(table / table.sum(axis=-1, keepdims=True), np.float32)
