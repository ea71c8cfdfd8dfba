"""A solved round as a table, with one row for each position and action."""

import functools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cardsolve._core import progress
from cardsolve.truc._rules.hands import dealable, names
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, options_of
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._solution.analysis import Analysis
from cardsolve.truc._solution.analyst import Analyst
from cardsolve.truc._solution.selection import Selection
from cardsolve.truc._tree.graph import LAST, WORDS, Graph
from cardsolve.truc._tree.needless import rows_as_reste, with_restes
from cardsolve.truc._tree.payoffs import Payoffs
from cardsolve.truc._tree.shape import Shape, paths

NOTATION = ("hand", "history")
_COLUMNS = pa.schema(
    {
        "seat": pa.string(),
        "hand": pa.string(),
        "history": pa.string(),
        "stake": pa.int32(),
        "action": pa.string(),
        "reach": pa.float32(),
        "probability": pa.float64(),
        "value": pa.float32(),
        "guess": pa.bool_(),
        "me": pa.int32(),
        "opponent": pa.int32(),
    }
)


def schema(payoffs: Payoffs, selection: Selection) -> pa.Schema:
    """The columns. Their metadata has the round, the unit of its values, and what is kept of it."""
    score = "points" if payoffs.score is None else "{}-{}".format(*payoffs.score)
    about = {"unit": payoffs.unit, "score": score, "rules": json.dumps(options_of(payoffs.rules))}
    kept = {name: json.dumps(figure) for name, figure in selection._asdict().items()}
    return _COLUMNS.with_metadata(about | kept)


def _points(payoffs: Payoffs) -> list[pa.Array]:
    """By the seat to act, the columns `me` and `opponent`. A round for points leaves them empty."""
    score = payoffs.score or (None, None)
    return [pa.array(points, pa.int32()) for points in (score, score[::-1])]


class _Labels(NamedTuple):
    """The rows of both seats in a shape, in the order of their nodes."""

    order: NDArray[np.int64]  # Into the two seats' rows, laid end to end.
    node: NDArray[np.int32]
    seat: NDArray[np.int64]
    sets: NDArray[np.int64]  # Where each information set starts.
    set_of: NDArray[np.int64]  # By row, its information set.
    as_reste: NDArray[np.int64]  # See `rows_as_reste`.
    columns: pa.RecordBatch  # The first five, with histories from the shape's root.


def _labels(graph: Graph, shape: Shape, sixes: bool) -> _Labels:
    node, hand, edge = (
        np.concatenate([getattr(side, name) for side in shape.sides])
        for name in ("node", "hand", "edge")
    )
    order = np.argsort(node, kind="stable")[np.count_nonzero(node < 0) :]
    node, hand, edge = node[order], hand[order], edge[order]
    state = shape.state[node]
    seat = graph.tables.actor[state]
    sizes = range(HAND_SIZE + 1)
    every_hand = [" ".join(cards) for size in sizes for cards in names(graph.ranks, size, sixes)]
    smaller = np.cumsum(graph.tables.hand_count) - graph.tables.hand_count
    columns = [
        pa.array(SEATS).take(seat),
        pa.array(every_hand).take(smaller[graph.tables.held[state, seat]] + hand),
        pa.array([" ".join(respelt(path, sixes)) for path in paths(graph, shape.state)]).take(node),
        pa.array([situation.stake for situation in graph.situations], pa.int32()).take(state),
        pa.array(respelt(WORDS, sixes)).take(np.where(edge == LAST, hand, edge)),
    ]
    sets = np.flatnonzero((np.diff(node, prepend=-1) != 0) | (np.diff(hand, prepend=-1) != 0))
    set_of = np.repeat(np.arange(len(sets)), np.diff(sets, append=len(node)))
    batch = pa.record_batch(columns, _COLUMNS.names[: len(columns)])
    return _Labels(order, node, seat, sets, set_of, rows_as_reste(graph, shape, node), batch)


def _opening_batch(analyst: Analyst, round_value: float, selection: Selection) -> pa.RecordBatch:
    """The first position and the answer to a proposal, where a redeal is among the actions."""
    payoffs, leading, dealing = analyst.payoffs, analyst.analysis(0)[0], analyst.analysis(1)[0]
    root, entries = analyst.forest.graph.root, analyst.forest.blocks[0].shape.sides[0].entries
    score = payoffs.score or (None, None)
    leads, answers = [], []
    for hand in dealable(payoffs.rules):
        number, actions, first = analyst.index.choice(root, hand)
        rows, cards = slice(entries + first, entries + first + len(actions)), " ".join(hand)
        weights, values = leading.weights[rows, 0].tolist(), leading.value[rows, 0].tolist()
        mix, reach = (
            [weight / sum(weights) for weight in weights],
            leading.reach.item(rows.start, 0),
        )
        proposing = (
            "propose",
            0.0,
            sum(chance * value for chance, value in zip(mix, values, strict=True)),
        )
        for action, chance, value in *zip(actions, mix, values, strict=True), proposing:
            leads.append((SEATS[0], cards, "", 1, action, reach, chance, value, False, *score))
        agreeing = "agree", 0.0, payoffs.for_seat(1, round_value)
        for action, chance, value in agreeing, ("refuse", 1.0, dealing.value.item(number, 0)):
            position = SEATS[1], cards, "propose", 1
            answers.append((*position, action, 0.0, chance, value, False, *score[::-1]))
    records = [dict(zip(_COLUMNS.names, row, strict=True)) for row in leads + answers]
    kept = [record for record in records if record["reach"] >= selection.min_reach]
    return pa.RecordBatch.from_pylist(kept, schema(payoffs, selection))


def batches(analyst: Analyst, round_value: float, selection: Selection) -> Iterator[pa.RecordBatch]:
    """Every possible position of the selection, earlier cards first."""
    forest, columns = analyst.forest, schema(analyst.payoffs, selection)
    yield _opening_batch(analyst, round_value, selection)
    sixes, points = analyst.payoffs.rules.sixes, _points(analyst.payoffs)
    labels = _labels(forest.graph, forest.blocks[0].shape, sixes)

    @functools.lru_cache(2)
    def analysis_of(block: int) -> Analysis:
        """Of both seats' rows, in the order of the labels."""
        sides = (analyst.analysis(seat)[block] for seat in (0, 1))
        return Analysis(*(np.concatenate(both)[labels.order] for both in zip(*sides, strict=True)))

    for number, block in enumerate(forest.blocks):
        if number and block.shape is not forest.blocks[number - 1].shape:
            labels = _labels(forest.graph, block.shape, sixes)
        if not len(labels.order):
            continue
        own = analysis_of(number)
        kept = ~np.isnan(own.value)
        if not (selection.whole_first_trick and number in forest.trunk):
            kept &= own.reach >= selection.min_reach
        if number == 0:
            kept[labels.node == 0] = False
        for lane, piece in enumerate(block.pieces):
            rows = np.flatnonzero(kept[:, lane])
            found: list[Any] = labels.columns.take(rows).columns
            before = " ".join(respelt(piece.history, sixes))
            history = pc.binary_join_element_wise(before, found[2], " ")
            found[2] = pc.ascii_trim_whitespace(history)
            # After a raise that is a reste, all but the reach is as after the reste.
            twin, twin_lane = forest.entrances[with_restes(analyst.payoffs, piece.history)]
            source, places = analysis_of(twin), (labels.as_reste[rows], twin_lane)
            totals = np.add.reduceat(source.weights[:, twin_lane], labels.sets, dtype=np.float64)
            chances = source.weights[places] / totals[labels.set_of[places[0]]]
            found += own.reach[rows, lane], chances, source.value[places], source.guess[places]
            found += (column.take(labels.seat[rows]) for column in points)
            yield pa.record_batch(found, schema=columns)
        progress.report("Listing the positions", block.rows[1].stop / forest.row_count, "")
