"""The policy at several scores as one table, written a round at a time.

Each round's table is first written to a folder in the cache, so that a stopped run can resume and
only one round is ever in memory. Once all are there, they are streamed into the user's file, which
appears whole or not at all.
"""

import hashlib
import io
import itertools
import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, cast

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

import cardsolve
from cardsolve._core import cache, progress
from cardsolve._core.checks import amount, items_of
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, reading, write_text
from cardsolve._core.public import public
from cardsolve._formats.archive import checking_contents
from cardsolve._formats.tables import check_table_path, write_sections
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._advice.table import COLUMNS, NOTATION, Coverage, schema
from cardsolve.truc._game.rounds import fetch_or_solve, round_solution, shipped_first_trick
from cardsolve.truc._game.values import scores_of
from cardsolve.truc._rules.rules import (
    SEATS,
    Rules,
    Score,
    as_solved,
    checked_rules,
    checked_score,
    round_rules,
)
from cardsolve.truc._solver.settings import SOLVER_VERSION
from cardsolve.truc._tree.public_tree import unfold, whole_tree

_log = logging.getLogger("cardsolve")


class _Round(NamedTuple):
    """One of a table's rounds. Its rules have its vira, if the game turns one."""

    rules: Rules
    score: Score

    @property
    def file_name(self) -> str:
        vira = f"-{self.rules.vira}" if self.rules.vira else ""
        return "{}-{}{}.parquet".format(*self.score, vira)


class Summary(NamedTuple):
    """What a table holds. For several rounds, each figure but `rows` is the worst of any."""

    rows: int
    coverage: Coverage
    exploitability: float


@public
def write_table(
    path: FilePath,
    scores: Iterable[Score] | Literal["all"],
    *,
    rules: Rules | None = None,
    vira: str | None = None,
    min_reach: float | None = None,
) -> int:
    """Write the policy at several scores as one table, with the columns of `Solution.table`.

    It holds one round in memory at a time, and an interrupted run resumes. In Parquet, a filter on
    `me` and `opponent` reads only the rows that it selects.

    Args:
        path: A .parquet, .csv or .json file.
        scores: Pairs of points, the non-dealer's first, or "all" for every score of the game.
        rules: The rule options.
        vira: In Truco Paulista, the card that is turned up. By default the table has every one.
        min_reach: As for `Solution.table`, within each round.

    Returns:
        The number of rows.

    Raises:
        InputError: If the game is over at a score, or the path has another ending.
        FileError: If the file cannot be written.

    Examples:
        >>> import cardsolve
        >>> rules = cardsolve.truc.Rules(ranks=4, copies=2, target=2)
        >>> rows = cardsolve.truc.write_table("policy.parquet", "all", rules=rules)
        >>> table = cardsolve.load("policy.parquet")
        >>> len(table) == rows, table["me"].unique().to_pylist()
        (True, [0, 1])
    """
    rules = checked_rules(rules) if vira is None else round_rules(rules, vira)
    chosen = checked_scores(scores, rules)
    min_reach = None if min_reach is None else amount("min_reach", min_reach, 1)
    check_table_path(path)
    return write_rounds(path, rules, chosen, min_reach).rows


def checked_scores(scores: object, rules: Rules) -> list[Score]:
    """The scores that a caller asked for, in rising order and each once."""
    if isinstance(scores, str) and scores == "all":
        return scores_of(rules)
    listed = items_of(scores, "scores must be 'all', or a list such as [(8, 10), (0, 0)]")
    if not listed:
        raise InputError("give at least one score")
    return sorted({checked_score(score, rules) for score in listed})


def write_round(path: FilePath, solution: Solution, min_reach: float | None) -> Summary:
    """Write the table of one round."""
    coverage = solution._coverage(min_reach)
    return Summary(solution._export(path, coverage), coverage, solution._advised.exploitability())


def write_rounds(
    path: FilePath, rules: Rules, scores: list[Score], min_reach: float | None
) -> Summary:
    """`write_table`, for arguments that have been checked."""
    packs = [rules]
    if rules.turns_vira and not rules.vira:
        packs = [round_rules(rules, vira) for vira in rules.cards]
    rounds = [_Round(pack, score) for score in scores for pack in packs]
    if len(rounds) == 1:
        return write_round(path, round_solution(*rounds[0]), min_reach)
    # The folder's name covers all that the rows depend on, so no other run's parts are in it.
    job = cardsolve.__version__, COLUMNS.names, rules, scores, min_reach
    key = hashlib.sha256(repr(job).encode()).hexdigest()
    with cache.scratch_folder(cache.folder() / f"truc-{SOLVER_VERSION}-table-{key[:16]}") as folder:
        parts = {each: folder / each.file_name for each in rounds}
        summaries = _write_missing_parts(parts, min_reach)
        coverage = Coverage.worst_of([summary.coverage for summary in summaries])
        sections = _by_round_and_seat(list(parts.values()))
        rows = write_sections(path, schema(rules, scores, coverage), sections, NOTATION)
    return Summary(rows, coverage, max(summary.exploitability for summary in summaries))


def _write_missing_parts(parts: dict[_Round, Path], min_reach: float | None) -> list[Summary]:
    """Write each round's part, unless an earlier run did, and return the summaries of all."""
    done = {
        each: summary
        for each, part in parts.items()
        if (summary := cache.fetch(_receipt_of(part), _read_receipt))
    }
    unit = "rounds" if any(each.rules.vira for each in parts) else "scores"
    if done:
        _log.info("Resuming: %d of the %d %s are already done.", len(done), len(parts), unit)
    missing = sorted((each for each in parts if each not in done), key=_lower_score)
    # Rounds with the same lower score share a tree, which no later round needs.
    for _, sharing in itertools.groupby(missing, key=_lower_score):
        for each in sharing:
            detail = f"{len(done)} of {len(parts)} {unit}"
            progress.report("Listing each round", len(done) / len(parts), detail)
            done[each] = _write_part(parts[each], *each, min_reach)
        whole_tree.cache_clear()
        unfold.cache_clear()
    progress.report("Listing each round", 1.0, f"{len(parts)} {unit}")
    return list(done.values())


def _lower_score(each: _Round) -> int:
    return min(each.score)


def _write_part(part: Path, rules: Rules, score: Score, min_reach: float | None) -> Summary:
    # `round_solution` would keep the last few rounds in memory, with all their analysis.
    solution = fetch_or_solve(as_solved(rules), score, cache.folder())
    solution._first_trick = shipped_first_trick(solution._payoffs)
    summary = write_round(part, solution._for_the_pack_of(rules), min_reach)
    write_text(_receipt_of(part), json.dumps([_digest_of(part), *summary]))
    return summary


def _receipt_of(part: Path) -> Path:
    """The file that marks a part as finished. It holds the part's digest and its summary."""
    return part.with_suffix(".json")


def _read_receipt(receipt: Path) -> Summary:
    part = receipt.with_suffix(".parquet")
    with reading(receipt) as stream, checking_contents(part):
        digest, rows, coverage, exploitability = json.load(stream)
        if digest != _digest_of(part):
            raise ValueError("it has changed since it was written")
        return Summary(rows, Coverage(*coverage), exploitability)


def _digest_of(part: Path) -> str:
    with reading(part) as stream:
        return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()


def _by_round_and_seat(parts: list[Path]) -> Iterator[Iterator[pa.RecordBatch]]:
    """The parts' rows, in sections that each have one value of `me` and one of `opponent`."""
    for done, part in enumerate(parts, 1):
        for seat in SEATS:
            yield _rows_of_seat(part, seat)
        progress.report("Writing the file", done / len(parts), "")


def _rows_of_seat(part: Path, seat: str) -> Iterator[pa.RecordBatch]:
    with pyarrow.parquet.ParquetFile(part) as file:
        for batch in file.iter_batches(use_threads=False):
            yield batch.filter(pc.equal(batch["seat"], seat))
