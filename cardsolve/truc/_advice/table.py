"""A solved round as a table, with one row for each position and action."""

import functools
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._core import progress
from cardsolve.truc._advice.adviser import as_mix
from cardsolve.truc._advice.analysis import AnalysedPolicy, Analysis
from cardsolve.truc._advice.row_labels import Wording, bluffs, dealt_hands
from cardsolve.truc._rules.hands import dealable, names
from cardsolve.truc._rules.rules import (
    DEALER,
    HAND_SIZE,
    NON_DEALER,
    SEATS,
    Hand,
    Rules,
    Score,
    options_of,
)
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.dominance import rows_as_reste, with_restes
from cardsolve.truc._tree.graph import BETS, WORDS, Graph
from cardsolve.truc._tree.payoffs import POINTS, WIN_CHANCE, Payoffs
from cardsolve.truc._tree.public_tree import Block

# By default a table takes the first of these reaches that keeps so much of each trick.
_REACHES, _ENOUGH = (1e-5, 1e-6, 3e-7, 1e-7, 3e-8, 1e-8, 1e-9, 1e-12), 0.99

NOTATION = ("hand", "history", "dealt")
COLUMNS = pa.schema(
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
        "trick": pa.int32(),
        "dealt": pa.string(),
        "bluff": pa.bool_(),
    }
)


def _columns(rules: Rules) -> pa.Schema:
    """A game that turns a vira has one more."""
    return COLUMNS.append(pa.field("vira", pa.string())) if rules.turns_vira else COLUMNS


class Coverage(NamedTuple):
    """Which positions a table keeps, and how much of the play those are."""

    min_reach: float
    whole_first_trick: bool  # Whether it has that too, whatever its reach.
    # The least share that is kept of any trick's decisions, and of any trick's bets.
    share_of_play: float
    share_of_bets: float

    @classmethod
    def worst_of(cls, rounds: Sequence[Self]) -> Self:
        """What holds for every one of several rounds."""
        reaches, first_tricks, play, bets = zip(*rounds, strict=True)
        return cls(max(reaches), all(first_tricks), min(play), min(bets))


def coverage_of(analysed: AnalysedPolicy, min_reach: float | None) -> Coverage:
    """That of a table with the positions of at least `min_reach`. None is for the default."""
    reaches = _REACHES if min_reach is None else (min_reach,)
    shares = _shares_kept(analysed, reaches)
    if min_reach is None:
        shares[:, :, 0] = 1
    for reach, (play, bets) in zip(reaches, shares.min(axis=2).tolist(), strict=True):
        coverage = Coverage(reach, min_reach is None, play, bets)
        if min(play, bets) >= _ENOUGH:
            break
    return coverage


def _shares_kept(analysed: AnalysedPolicy, reaches: tuple[float, ...]) -> Floats:
    """Of shape (reaches, 2, tricks): the share that each keeps of the play, and of the bets."""
    floors = np.array([*reaches, 0], np.float32)
    totals = np.zeros((len(floors), 2, HAND_SIZE))  # By the highest floor that a position reaches.
    for seat in (0, 1):
        for (_, sequences, _), analysis in analysed.parts(seat):
            rows, lanes = np.nonzero(analysis.reach)
            reach = analysis.reach[rows, lanes]
            taken = reach * sequences.probabilities(analysis.weights)[rows, lanes]
            floor = np.searchsorted(-floors, -reach)
            trick = analysed.tree.graph.tricks[sequences.state[rows]]
            bets = np.where(np.isin(sequences.edge[rows], BETS), taken, 0)
            for kind, counted in enumerate((taken, bets)):
                np.add.at(totals[:, kind], (floor, trick), counted)
    kept = totals.cumsum(axis=0)
    shares: Floats = np.divide(kept, kept[-1], out=np.ones_like(kept), where=kept[-1] > 0)
    return shares[:-1]


def schema(rules: Rules, scores: Sequence[Score | None], coverage: Coverage) -> pa.Schema:
    """The columns. Their metadata has the rounds, the unit of their values, and what is kept."""
    rounds = ("points" if score is None else "{}-{}".format(*score) for score in scores)
    about = {
        "unit": POINTS if None in scores else WIN_CHANCE,
        "score": " ".join(rounds),
        "rules": json.dumps(options_of(rules)),
    }
    kept = {name: json.dumps(figure) for name, figure in coverage._asdict().items()}
    return _columns(rules).with_metadata(about | kept)


def _score_columns(payoffs: Payoffs, seats: Ints) -> list[pa.Array]:
    """`me` and `opponent`, from each row's seat. A round for points leaves them empty."""
    points = pa.array(payoffs.score or (None, None), pa.int32())
    return [points.take(seats), points.take(1 - seats)]


class _Labels(NamedTuple):
    """The rows of both seats in a subtree, in the order of their nodes."""

    order: NDArray[np.int64]  # Into the two seats' rows, laid end to end.
    node: NDArray[np.int32]
    seat: NDArray[np.int64]
    trick: NDArray[np.int64]  # From 1.
    sets: NDArray[np.int64]  # Where each information set starts.
    set_of: NDArray[np.int64]  # By row, its information set.
    as_reste: NDArray[np.int64]  # See `rows_as_reste`.
    columns: pa.RecordBatch  # The first five, with histories from the subtree's root.


def _labels(graph: Graph, block: Block, wording: Wording) -> _Labels:
    subtree = block.subtree
    node, hand, edge = (
        np.concatenate([getattr(sequences, name) for sequences in subtree.seats])
        for name in ("node", "hand", "edge")
    )
    order = np.argsort(node, kind="stable")[np.count_nonzero(node < 0) :]
    node, hand, edge = node[order], hand[order], edge[order]
    state = subtree.state[node]
    seat = graph.tables.actor[state]
    # Many rows share a name, and many a history, so each is put into words once.
    shape = len(graph.situations), graph.tables.hand_count[-1], len(WORDS)
    distinct, name_of = np.unique(
        np.ravel_multi_index((wording.alike[state], hand, edge), shape), return_inverse=True
    )
    named = [wording.row(*key) for key in np.transpose(np.unravel_index(distinct, shape)).tolist()]
    hides = np.array([name.hidden is not None for name in named], bool)[name_of]
    known = node * np.int64(shape[1]) + np.where(hides, hand, 0)
    _, firsts, history_of = np.unique(known, return_index=True, return_inverse=True)
    routes = wording.paths(block)
    histories = [named[name_of[row]].own(routes[node[row]]) for row in firsts]
    columns = [
        pa.array(SEATS).take(seat),
        pa.array([" ".join(name.hand) for name in named], pa.string()).take(name_of),
        pa.array(map(" ".join, histories), pa.string()).take(history_of),
        pa.array([situation.stake for situation in graph.situations], pa.int32()).take(state),
        pa.array([name.action for name in named], pa.string()).take(name_of),
    ]
    sets = np.flatnonzero((np.diff(node, prepend=-1) != 0) | (np.diff(hand, prepend=-1) != 0))
    set_of = np.repeat(np.arange(len(sets)), np.diff(sets, append=len(node)))
    batch = pa.record_batch(columns, COLUMNS.names[: len(columns)])
    trick, as_reste = graph.tricks[state] + 1, rows_as_reste(graph, subtree, node)
    return _Labels(order, node, seat, trick, sets, set_of, as_reste, batch)


def _opening_batch(analysed: AnalysedPolicy, round_value: float) -> pa.RecordBatch:
    """The first position and the answer to a proposal, where a redeal is among the actions."""
    payoffs, leading, dealing = analysed.payoffs, analysed.analysis(0)[0], analysed.analysis(1)[0]
    root, entries = analysed.tree.graph.root, analysed.tree.parts[0][0].sequences.entries
    score, is_bluff = payoffs.score or (None, None), next(bluffs(analysed.tree, NON_DEALER))

    def row(seat: int, hand: Hand, history: str, **cells: object) -> dict[str, object]:
        cards = " ".join(hand)
        position = {"seat": SEATS[seat], "hand": cards, "dealt": cards, "history": history}
        standing = {"me": score[seat], "opponent": score[1 - seat], "stake": 1, "trick": 1}
        return position | standing | {"guess": False, "bluff": False} | cells

    leads, answers = [], []
    wording = Wording(payoffs)
    for hand in dealable(payoffs.rules):
        cards = tuple(map(payoffs.rules.cards.index, hand))
        number, edges, rows = analysed.index.information_set(root, cards)
        actions = [wording.row(root, number, edge).action for edge in edges]
        weights, values, reach, bluffing = (
            each[entries:][rows, 0].tolist() for each in (*leading[:3], is_bluff)
        )
        mix = as_mix(actions, weights)
        lead = functools.partial(row, NON_DEALER, hand, "", reach=reach[0])
        for (action, chance), value, bluff in zip(mix.items(), values, bluffing, strict=True):
            leads.append(lead(action=action, probability=chance, value=value, bluff=bluff))
        refused = sum(p * value for p, value in zip(mix.values(), values, strict=True))
        leads.append(lead(action="propose", probability=0.0, value=refused))

        answer = functools.partial(row, DEALER, hand, "propose", reach=0.0)
        answers += [
            answer(action="agree", probability=0.0, value=payoffs.for_seat(DEALER, round_value)),
            answer(action="refuse", probability=1.0, value=dealing.value.item(number, 0)),
        ]
    return pa.RecordBatch.from_pylist(leads + answers, COLUMNS)


def batches(
    analysed: AnalysedPolicy, round_value: float, coverage: Coverage
) -> Iterator[pa.RecordBatch]:
    """Every possible position that is covered, earlier cards first."""
    tree, (rules, score, *_) = analysed.tree, analysed.payoffs
    if may_propose := Situation.opening(rules, score).may_propose:
        opening = _opening_batch(analysed, round_value)
        yield opening.filter(opening["reach"].to_numpy().astype(float) >= coverage.min_reach)
    wording = Wording(analysed.payoffs)
    labels = _labels(tree.graph, tree.blocks[0], wording)

    @functools.lru_cache(2)
    def analysis_of(block: int) -> Analysis:
        """Of both seats' rows, in the order of the labels."""
        by_seat = (analysed.analysis(seat)[block] for seat in (0, 1))
        fields = zip(*by_seat, strict=True)
        return Analysis(*(np.concatenate(both).take(labels.order, axis=0) for both in fields))

    whole_hands = pa.array([" ".join(hand) for hand in names(rules, HAND_SIZE)])
    dealt_by_seat = zip(dealt_hands(tree, 0), dealt_hands(tree, 1), strict=True)
    bluffs_by_seat = zip(bluffs(tree, 0), bluffs(tree, 1), strict=True)
    for number, block in enumerate(tree.blocks):
        dealt, is_bluff = np.concatenate(next(dealt_by_seat)), np.concatenate(next(bluffs_by_seat))
        if number and block.subtree is not tree.blocks[number - 1].subtree:
            labels = _labels(tree.graph, block, wording)
        if not len(labels.order):
            continue
        own = analysis_of(number)
        kept = ~np.isnan(own.value)
        if not (coverage.whole_first_trick and number in tree.trunk):
            kept &= own.reach >= coverage.min_reach
        if may_propose and number == 0:  # The first position is in the opening batch.
            kept[labels.node == 0] = False
        for lane, branch in enumerate(block.branches):
            if not len(rows := np.flatnonzero(kept[:, lane])):
                continue
            found: list[Any] = labels.columns.take(rows).columns
            prefix = " ".join(wording.history(branch.history))
            history = pc.binary_join_element_wise(prefix, found[2], " ")
            found[2] = pc.ascii_trim_whitespace(history)
            # After a raise that is a reste, all but the reach is as after the reste.
            to_block, to_lane = tree.lane_of[with_restes(analysed.payoffs, branch.history)]
            source, places = analysis_of(to_block), (labels.as_reste[rows], to_lane)
            totals = np.add.reduceat(source.weights[:, to_lane].astype(np.float64), labels.sets)
            chances = source.weights[places] / totals[labels.set_of[places[0]]]
            found += own.reach[rows, lane], chances, source.value[places], source.guess[places]
            found += _score_columns(analysed.payoffs, labels.seat[rows])
            in_block = labels.order[rows], lane
            found += labels.trick[rows], whole_hands.take(dealt[in_block]), is_bluff[in_block]
            if rules.vira:
                found.append(pa.repeat(rules.vira, len(rows)))
            yield pa.record_batch(found, schema=_columns(rules))
        progress.report("Listing the positions", block.rows[1].stop / tree.row_count, "")
