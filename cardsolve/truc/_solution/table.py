"""A solved round as a table, with one row for each position and action."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cardsolve._core import progress
from cardsolve._core.files import checking_contents
from cardsolve._formats.table_input import parquet_metadata
from cardsolve.truc._rules.hands import dealable, names
from cardsolve.truc._rules.notation import read_score
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Rules, Score
from cardsolve.truc._solution.adviser import Adviser
from cardsolve.truc._tree.graph import LAST, WORDS, Graph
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
    }
)


def schema(adviser: Adviser) -> pa.Schema:
    """The columns, with the round and the unit of its values as metadata."""
    payoffs = adviser.payoffs
    score = "points" if payoffs.score is None else "{}-{}".format(*payoffs.score)
    rules = json.dumps(vars(payoffs.rules))
    return _COLUMNS.with_metadata({"unit": payoffs.unit, "score": score, "rules": rules})


class Provenance(NamedTuple):
    """The round that a table was exported from."""

    score: Score | None
    rules: Rules | None  # None if the table does not give them.


def provenance(source: Any) -> Provenance | None:
    """What a table's metadata says of its round. Only Parquet and pyarrow keep any."""
    metadata = parquet_metadata(source)
    if not metadata.keys() >= {"unit", "score"}:
        return None
    with checking_contents(source if isinstance(source, str | os.PathLike) else "the table"):
        score = None if metadata["score"] == "points" else read_score(metadata["score"])
        rules = Rules(**json.loads(metadata["rules"])) if "rules" in metadata else None
    return Provenance(score, rules)


class _Labels(NamedTuple):
    """The rows of both seats in a shape, in the order of their nodes."""

    order: NDArray[np.int64]  # Into the two seats' rows, laid end to end.
    node: NDArray[np.int32]
    sets: NDArray[np.int64]  # Where each information set starts.
    columns: pa.RecordBatch  # The first five, with histories from the shape's root.


def _labels(graph: Graph, shape: Shape) -> _Labels:
    node, hand, edge = (
        np.concatenate([getattr(side, name) for side in shape.sides])
        for name in ("node", "hand", "edge")
    )
    order = np.argsort(node, kind="stable")[np.count_nonzero(node < 0) :]
    node, hand, edge = node[order], hand[order], edge[order]
    state = shape.state[node]
    seat = graph.tables.actor[state]
    every_hand = [" ".join(h) for size in range(HAND_SIZE + 1) for h in names(graph.ranks, size)]
    smaller = np.cumsum(graph.tables.hand_count) - graph.tables.hand_count
    columns = [
        pa.array(SEATS).take(seat),
        pa.array(every_hand).take(smaller[graph.tables.held[state, seat]] + hand),
        pa.array([" ".join(path) for path in paths(graph, shape.state)]).take(node),
        pa.array([situation.stake for situation in graph.situations], pa.int32()).take(state),
        pa.array(WORDS).take(np.where(edge == LAST, hand, edge)),
    ]
    sets = np.flatnonzero((np.diff(node, prepend=-1) != 0) | (np.diff(hand, prepend=-1) != 0))
    return _Labels(order, node, sets, pa.record_batch(columns, _COLUMNS.names[: len(columns)]))


def _opening_batch(adviser: Adviser, min_reach: float) -> pa.RecordBatch:
    """The first position and the answer to a proposal, where a redeal is among the actions."""
    rules, score = adviser.payoffs.rules, adviser.payoffs.score
    rows = []
    for history in "", "propose":
        for hand in dealable(rules):
            advice = adviser.advise(read_position(hand, history, rules, score))
            if advice.reach >= min_reach:
                position = advice.seat, " ".join(hand), history, 1
                rows += [
                    (*position, action, advice.reach, probability, advice.values[action])
                    for action, probability in advice.probabilities.items()
                ]
    records = [dict(zip(_COLUMNS.names, row, strict=True)) for row in rows]
    return pa.RecordBatch.from_pylist(records, schema(adviser))


def batches(adviser: Adviser, min_reach: float) -> Iterator[pa.RecordBatch]:
    """Every possible position with at least that reach, earlier cards first."""
    forest, columns = adviser.forest, schema(adviser)
    yield _opening_batch(adviser, min_reach)
    labels = _labels(forest.graph, forest.blocks[0].shape)
    for number, block in enumerate(forest.blocks):
        if number and block.shape is not forest.blocks[number - 1].shape:
            labels = _labels(forest.graph, block.shape)
        if not len(labels.order):
            continue
        sides = (adviser.analysis(seat)[number] for seat in (0, 1))
        weights, value, reach = (np.concatenate(a)[labels.order] for a in zip(*sides, strict=True))
        totals = np.add.reduceat(weights, labels.sets, dtype=np.float64)
        totals = np.repeat(totals, np.diff(labels.sets, append=len(weights)), axis=0)
        kept = (reach >= min_reach) & ~np.isnan(value)
        if number == 0:
            kept[labels.node == 0] = False
        for lane, piece in enumerate(block.pieces):
            rows = np.flatnonzero(kept[:, lane])
            found: list[Any] = labels.columns.take(rows).columns
            history = pc.binary_join_element_wise(" ".join(piece.history), found[2], " ")
            found[2] = pc.ascii_trim_whitespace(history)
            found += reach[rows, lane], weights[rows, lane] / totals[rows, lane], value[rows, lane]
            yield pa.record_batch(found, schema=columns)
        progress.report("Table", block.rows[1].stop / forest.row_count, "")
