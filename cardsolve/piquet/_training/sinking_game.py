"""The abstracted declarations as a game in sequence form, with payoffs from hidden-card play.

Each side has seven *ways* through a deal: one of two sinkings in one of three classes, or none.
A payoff is what Elder gains over the same deal with everything declared. That is a control variate:
it changes no best response, and takes out most of the luck.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cardsolve._efg.form import SequenceForm
from cardsolve._engine.arrays import Ints, Treeplex
from cardsolve._engine.jit import helper, kernel
from cardsolve.piquet._bits.random import Rng, new_rng
from cardsolve.piquet._model.abstraction import (
    ALL,
    OPTIONS,
    SINKING_BUCKETS,
    SINKING_NODES,
    Exchange,
    Habits,
    SinkingTable,
    never_sinking,
)
from cardsolve.piquet._model.declaring import Pair, Scene, choice_in, put_claim
from cardsolve.piquet._model.playout import Workspace, new_workspace, play_out
from cardsolve.piquet._model.sinking import option_claim
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.open_position import payoff
from cardsolve.piquet._open.stakes import Stakes, point_stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import ELDER, YOUNGER
from cardsolve.piquet._training.self_play import random_scene

_WAYS = 7  # Way 0 never sinks, and way 2 * class + option sinks there.
_ROWS = 1 + SINKING_BUCKETS * SINKING_NODES * len(OPTIONS)
# The luck of a sample must not pass for a reason to sink. So the summed gain of a sinking is
# charged 5 points times the root of the deals that met it, which is of the order of its standard
# error, and a capot for where the deals are few.
_CHARGE_BY_ROOT, _LEAST_CHARGE = 5.0, 40.0
_RARE = 0.02  # A smaller probability is rounded to 0.


@helper
def _follow(scene: Scene, ways: Pair, claims: Ints) -> Pair:
    """Fill in the claims that two ways make, and return each seat's last row."""
    rows = (0, 0)
    for kind in range(3):
        for seat in range(2):
            choice, sinks_in = choice_in(scene, claims, seat, kind), (ways[seat] - 1) // 2
            option = ways[seat] - 2 * kind if kind == sinks_in else ALL
            claim = option_claim(kind, option, scene.hands[seat], choice.best)
            put_claim(claims, seat, kind, choice.best if choice.is_beaten else claim)
            if not 0 <= sinks_in < kind:  # After a sinking he has no more choices.
                row = 1 + (choice.bucket * SINKING_NODES + choice.node) * len(OPTIONS) + option
                rows = (row, rows[YOUNGER]) if seat == ELDER else (rows[ELDER], row)
    return rows


@kernel
def _play_ways(
    table: Tablebase,
    stakes: Stakes,
    exchange: Exchange,
    habits: Habits,
    workspace: Workspace,
    rng: Rng,
    picks: Ints,
    entries: Ints,
) -> None:
    """Fill `entries`, by deal and both ways, with both players' rows and Elder's payoff.

    `picks` is working memory: by both ways and class, the cards declared.
    """
    for deal in range(len(entries)):
        scene = random_scene(exchange, rng)
        state = rng[0]
        for both in range(_WAYS * _WAYS):
            rows = _follow(scene, (both // _WAYS, both % _WAYS), workspace.claims)
            entries[deal, both, 0], entries[deal, both, 1] = rows
            for kind in range(3):
                picks[both, kind] = (
                    workspace.claims[ELDER, kind, 2] | workspace.claims[YOUNGER, kind, 2]
                )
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
                rng[0] = state  # The same luck in play.
                count = play_out(table, stakes, habits, scene, workspace, rng)
                entries[deal, both, 2] = payoff(stakes, count)


def sampled_payoffs(
    exchange: Exchange, habits: Habits, deals: int, seeds: tuple[int, ...]
) -> scipy.sparse.csr_array:
    """Elder's gains, summed over random deals, by both players' rows.

    Column 0 and row 0, which end no deal, count the deals that met each row of the other player.
    """
    entries = np.zeros((deals, _WAYS * _WAYS, 3), np.int64)
    picks, workspace, rng = np.zeros((_WAYS * _WAYS, 3), np.int64), new_workspace(), new_rng(*seeds)
    _play_ways(tablebase(), point_stakes(), exchange, habits, workspace, rng, picks, entries)
    entries[..., 2] -= entries[:, :1, 2]
    parts = [entries.reshape(-1, 3)]
    for seat in ELDER, YOUNGER:
        met = np.unique(np.arange(deals)[:, None] * _ROWS + entries[..., seat]) % _ROWS
        parts.append(np.stack([met * (seat == ELDER), met * (seat == YOUNGER), met > 0], axis=1))
    rows, columns, values = np.concatenate(parts).T
    return scipy.sparse.csr_array((values, (rows, columns)), (_ROWS, _ROWS))


def deals_met(sums: scipy.sparse.csr_array) -> Ints:
    """By seat, bucket and node: the deals in which he could sink there."""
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

    sets = np.arange(SINKING_BUCKETS * SINKING_NODES)
    nodes, starts = sets % SINKING_NODES, np.arange(1, _ROWS + 1, len(OPTIONS), dtype=np.uint32)
    above = sets - nodes + (nodes - 1) // 5
    parents = np.where(nodes, starts[np.maximum(above, 0)] + ALL, 0).astype(np.uint32)
    # Younger does not choose at node 0, so his first choices follow the empty sequence.
    trees = Treeplex(parents, starts), Treeplex(parents * (nodes > 5), starts)
    return SequenceForm(trees, payoffs)


def table_of(sums: scipy.sparse.csr_array, policy: NDArray[np.float64]) -> SinkingTable:
    """A solved policy as `Habits.sinking`. Where no deal came, everything is declared."""
    table = policy.reshape(never_sinking().shape).copy()
    table[table < _RARE] = 0
    table[deals_met(sums) == 0] = np.eye(len(OPTIONS))[ALL]
    return np.asarray(table / table.sum(axis=-1, keepdims=True), np.float32)
