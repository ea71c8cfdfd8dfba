"""Read an exported table, perhaps edited, and find the row of the tree for each of its lines."""

import json
import logging
import os
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.archive import checking_contents
from cardsolve._formats.grid import float_in
from cardsolve._formats.tables import parquet_metadata, read_columns
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._rules.hands import names, number_of
from cardsolve.truc._rules.notation import (
    read_history,
    read_position,
    read_score,
    round_name,
    words,
)
from cardsolve.truc._rules.rules import (
    DEALER,
    HAND_SIZE,
    Rules,
    Score,
    check_pack,
    checked_points,
    in_order,
    same_game,
)
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.graph import EDGES, LAST, NOBODY, RAISE, RERAISE, WORDS, tree_play

# How a history may start, once any proposal of a redeal has been answered.
PROPOSALS = (), ("propose", "refuse"), ("propose", "agree")
_COLUMNS = "hand", "history", "action", "probability"
_SCORE_COLUMNS = "me", "opponent"
_TOLERANCE = 1e-3  # A spreadsheet may have rounded the probabilities.

# Beyond the edges of the graph.
_PROPOSE, _AGREE, _REFUSE, _UNKNOWN = range(len(WORDS), len(WORDS) + 4)
_CODES = {word: EDGES[word] for word in ("raise", "reste", "accept", "concede")}
_OF_A_REDEAL = {"propose": _PROPOSE, "agree": _AGREE, "refuse": _REFUSE}

_log = logging.getLogger("cardsolve")


def _by_value(column: Any, read: Any) -> NDArray[Any]:
    """`read` of each row's text, called once for each different text."""
    coded = pc.dictionary_encode(column).combine_chunks()
    known: NDArray[Any] = np.array([read(text) for text in coded.dictionary.to_pylist()])
    return known[coded.indices.to_numpy()]  # type: ignore[no-any-return]


class TableRows(NamedTuple):
    """A table as text, and what it says of its round."""

    cells: pa.Table  # The _COLUMNS, and the _SCORE_COLUMNS if it has them.
    numbers: NDArray[np.int64]  # Each row's number, as its author sees it.
    metadata: dict[str, str]  # Only Parquet and pyarrow keep any.
    name: FilePath  # For messages.

    @classmethod
    def read(cls, source: Any) -> Self:
        """Read a file, a pyarrow table or a pandas frame."""
        cells, numbers = read_columns(source, _COLUMNS, _SCORE_COLUMNS)
        if not len(cells):
            raise InputError("the table has no rows")
        if len(cells.column_names) == len(_COLUMNS) + 1:
            raise InputError("the table must have both the columns me and opponent, or neither")
        name = source if isinstance(source, str | os.PathLike) else "the table"
        return cls(cells, numbers, parquet_metadata(source), name)

    @property
    def has_points(self) -> bool:
        """Whether it has the columns `me` and `opponent`."""
        return _SCORE_COLUMNS[0] in self.cells.column_names

    def rules(self) -> Rules | None:
        """Those of its metadata, if that has any."""
        if not self.metadata.keys() >= {"unit", "rules"}:
            return None
        with checking_contents(self.name):
            return Rules(**json.loads(self.metadata["rules"]))

    def score(self, rules: Rules, otherwise: Score | None) -> Score | None:
        """That of its first row with one, or else of its metadata. None is a round for points."""
        if self.has_points:
            return self._score_of_rows(rules)
        if not self.metadata.keys() >= {"unit", "score"}:
            return otherwise
        with checking_contents(self.name):
            text = self.metadata["score"]
            return None if text == "points" else read_score(text)

    def rows_with_points(self) -> NDArray[np.bool_]:
        """By row, whether `me` or `opponent` is filled in."""
        filled = [pc.not_equal(self.cells[name], "").to_numpy() for name in _SCORE_COLUMNS]
        return np.asarray(np.any(filled, axis=0))

    def _score_of_rows(self, rules: Rules) -> Score | None:
        if not (filled := self.rows_with_points()).any():
            return None
        row = int(filled.argmax())
        try:
            me, opponent = (
                _points(name, self.cells[name][row].as_py(), rules) for name in _SCORE_COLUMNS
            )
            position = read_history(self.cells["history"][row].as_py(), rules, (me, opponent))
        except InputError as error:
            raise InputError(f"row {self.numbers[row]} of the table: {error}") from None
        return (opponent, me) if position.situation.seat == DEALER else (me, opponent)

    def check_round(self, rules: Rules, score: Score | None) -> None:
        """Refuse to grade its rows as those of a round at another score."""
        own, made_under = self.score(rules, otherwise=score), self.rules()
        if own != score and self.has_points:
            raise InputError(
                f"by its columns me and opponent the table is of the round {round_name(own)}, not "
                f"{round_name(score)}; give no other score, or take those columns out"
            )
        if own != score:
            rounds = round_name(own), round_name(score)
            _log.warning("The table is of the round %s, but is graded as the round %s.", *rounds)
        if made_under and not same_game(made_under, rules):
            _log.warning("The table is for %s, but is graded under %s.", made_under, rules)


def _points(name: str, text: str, rules: Rules) -> int:
    number = float_in(text)
    return checked_points(name, int(number) if number.is_integer() else text, rules)


class EditedTable:
    """The rows of a table, checked against the round.

    Attributes:
        choices: For each of PROPOSALS, places in a flattened strategy, and their probabilities.
        proposes, agrees: By hand, the chance of doing so.
    """

    def __init__(self, rows: TableRows, analysed: AnalysedPolicy) -> None:
        self._analysed, self._rules, self._score = analysed, *analysed.payoffs[:2]
        self._histories: dict[tuple[str, ...], int] = {}  # A number for each that is met.
        rows.check_round(self._rules, self._score)
        self._table, self._numbers = rows.cells.select(_COLUMNS), rows.numbers
        tables, count = analysed.tree.graph.tables, len(names(self._rules, HAND_SIZE))

        size, hand = _by_value(self._table["hand"], self._hand).T
        seat, held, proposal, state, start, place = _by_value(
            self._table["history"], self._history
        ).T
        edge = _by_value(self._table["action"], self._action)
        chance = _by_value(self._table["probability"], float_in)
        asked = proposal == len(PROPOSALS)  # The dealer, after a proposal.
        if rows.has_points and self._score:  # First, as another round has other legal histories.
            self._check_points(rows, self._score, seat, legal=state >= 0)
        self._check((state < 0) | (size != held))
        edge = np.where((edge == RAISE) & (tables.child[state, RERAISE] >= 0), RERAISE, edge)

        # The sixth card has one edge whichever it is, and no row at all if no bet is to be had.
        sixth = (tables.child[state, LAST] >= 0) | (tables.actor[state] == NOBODY)
        edge = np.where(sixth & (edge == hand) & (edge < LAST), LAST, edge)
        row_of = np.pad(tables.row_of, ((0, 0), (0, 0), (0, 4)), constant_values=-1)
        row_in_node = np.where(asked, -1, row_of[tables.menu[state], hand, edge])
        proposes = (edge == _PROPOSE) & (state == analysed.tree.graph.root) & (proposal == 0)
        answers = asked & np.isin(edge, (_AGREE, _REFUSE))
        self._check((row_in_node < 0) & ~proposes & ~answers & ~(sixth & (edge == LAST)))
        self._check(~((chance >= 0) & (chance <= 1 + _TOLERANCE)), "is not a probability")

        # Number the positions, to find repeated actions and to sum each one's probabilities.
        position = (place * (len(PROPOSALS) + 1) + proposal) * count + hand
        _, which = np.unique(position, return_inverse=True)
        _, once = np.unique(which * (_UNKNOWN + 1) + edge, return_index=True)
        self._check(np.bincount(once, minlength=len(edge)) == 0, "repeats an earlier row's action")
        total = np.bincount(which, chance)[which]
        self._check(abs(total - 1) > _TOLERANCE, "is in a position whose chances do not sum to 1")
        chance /= total

        self.proposes, self.agrees = np.zeros((2, count))
        self.proposes[hand[proposes]] = chance[proposes]
        self.agrees[hand[edge == _AGREE]] = chance[edge == _AGREE]
        self.choices = [
            ((start + row_in_node * WIDTH)[kept], chance[kept])
            for kept in (
                (row_in_node >= 0) & (proposal == number) for number in range(len(PROPOSALS))
            )
        ]

    def _hand(self, text: str) -> tuple[int, int]:
        """A hand's size and number. The size is -1 if it is no hand."""
        cards = words(text, "hand", self._rules)
        if len(cards) > HAND_SIZE or not set(cards) <= set(self._rules.cards):
            return -1, 0
        return len(cards), number_of(self._rules, in_order(cards, self._rules))

    def _action(self, text: str) -> int:
        word = " ".join(words(text, "action", self._rules))
        if word in self._rules.cards:
            return self._rules.cards.index(word)
        if word in _OF_A_REDEAL and Situation.opening(self._rules, self._score).may_propose:
            return _OF_A_REDEAL[word]
        return RAISE if word in self._rules.bets else _CODES.get(word, _UNKNOWN)

    def _history(self, text: str) -> tuple[int, ...]:
        """Read a history. The state is -1 if it is illegal, or ends the round.

        Returns:
            The seat to act; how many cards it holds; which of PROPOSALS starts the history; the
            state; where the node's rows start in a flattened array; and a number for its play.
        """
        try:
            position = read_history(text, self._rules, self._score)
        except InputError:
            return 0, 0, 0, -1, 0, 0
        play = tree_play(self._rules, self._score, position.play)
        if position.situation.over or play is None:
            return 0, 0, 0, -1, 0, 0
        said = position.history[: len(position.history) - len(position.play)]
        place, start = self._analysed.index.locate(play), 0
        if place.seat != NOBODY:
            block, lane, row = self._analysed.tree.locate(place.seat, place.start)
            start = (self._analysed.tree.blocks[block].rows[place.seat].start + row) * WIDTH + lane
        proposal = PROPOSALS.index(said) if said in PROPOSALS else len(PROPOSALS)
        number = self._histories.setdefault(position.play, len(self._histories))
        seat = position.situation.seat
        return seat, position.situation.held(seat), proposal, place.state, start, number

    def _check_points(
        self, rows: TableRows, score: Score, seat: NDArray[np.int64], legal: NDArray[np.bool_]
    ) -> None:
        points = [_by_value(rows.cells[name], float_in) for name in _SCORE_COLUMNS]
        differs = (points[0] != np.take(score, seat)) | (points[1] != np.take(score, 1 - seat))
        reason = (
            f"is not, by its columns me and opponent, of the round {round_name(score)} as earlier "
            "rows are; grade one round at a time"
        )
        self._check(differs & legal & rows.rows_with_points(), reason)

    def _check(self, faulty: NDArray[np.bool_], reason: str | None = None) -> None:
        """Refuse the first faulty row. With no `reason`, it is read again slowly to find one."""
        if faulty.any():
            self._refuse(int(faulty.argmax()), reason)

    def _refuse(self, row: int, reason: str | None) -> NoReturn:
        hand, history, action, chance = (column[row].as_py() for column in self._table.columns)
        where = f"row {self._numbers[row]} of the table"
        if reason:
            raise InputError(f"{where} ({hand!r}, {history!r}, {action!r}, {chance!r}) {reason}")
        try:
            position = read_position(hand, history, self._rules, self._score)
            check_pack(words(action, "action", self._rules), self._rules)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if len(position.hand) != len(words(hand, "hand", self._rules)):
            raise InputError(f"{where}: give only the cards still held, {' '.join(position.hand)}")
        legal = ", ".join(position.situation.actions(position.hand))
        raise InputError(f"{where}: {action!r} is not legal with {hand!r} there; legal: {legal}")
