"""The policy for every score of a game: solving it, storing it, and answering from it.

It is a header, and for each score an array of 8-bit weights for each seat. These are stored either
in one archive, or as a *bundle*: a folder with the header as its index, and a file for each score.
"""

import functools
import itertools
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.loop import Stop
from cardsolve._core import cache, progress
from cardsolve._core.errors import FileError, InputError
from cardsolve._core.filesystem import FilePath, check_writable, checked_path, reading
from cardsolve._core.memo import memoise
from cardsolve._core.public import public
from cardsolve._core.workers import Jobs
from cardsolve._formats.archive import (
    Arrays,
    Header,
    array_layouts,
    check_bounds,
    check_format,
    checking_contents,
    parse_json,
    read_archive,
    write_archive,
)
from cardsolve.truc._advice.advice import Mix
from cardsolve.truc._advice.adviser import as_mix
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game.values import mirrored_pairs, scores_of
from cardsolve.truc._game.whole_game import threads_each, whole_tables
from cardsolve.truc._rules.hands import VALUE_ABOVE
from cardsolve.truc._rules.notation import Position, round_name
from cardsolve.truc._rules.round import View, checked_view, position_of
from cardsolve.truc._rules.rules import (
    SEATS,
    Rules,
    Score,
    check_le_truc,
    checked_rules,
    options_of,
    respelt,
    same_game,
)
from cardsolve.truc._solver.settings import SOLVER_VERSION, Policy
from cardsolve.truc._tree.graph import NOBODY, action_name, index_of
from cardsolve.truc._tree.payoffs import Payoffs, away_score

FORMAT = "cardsolve Le Truc game policy"
FORMAT_VERSION = 1
INDEX = "policy.json"  # A bundle's header.

Weights = Sequence[NDArray[np.uint8]]  # One round's, by seat, in the order of a `RowIndex`.
Fingerprint = dict[str, int]


class StoredPolicy(NamedTuple):
    """What a whole game's file or bundle is written from."""

    rules: Rules
    lower: float
    upper: float
    weights_at: Callable[[Score], Weights]

    def header(self) -> Header:
        """All but the weights."""
        about = {"rules": options_of(self.rules), "lower": self.lower, "upper": self.upper}
        return {"format": FORMAT, "version": FORMAT_VERSION} | about


def _member(score: Score, seat: int) -> str:
    """The name of one seat's array for a round, in an archive."""
    return f"{score[0]}-{score[1]}/{SEATS[seat]}"


def score_file(score: Score) -> str:
    """The name of a round's file in a bundle. A host might serve a .gz already inflated."""
    return f"{score[0]}-{score[1]}.bin"


def fingerprint(data: bytes) -> Fingerprint:
    """What a bundle's index says of a score's file, to tell it from a cut one or another bundle's.

    The checksum ends every zlib stream, and inflating verifies it. So a reader computes none.
    """
    return {"size": len(data), "adler32": int.from_bytes(data[-4:], "big")}


def deflated(weights: Weights) -> bytes:
    """A score's file: one zlib stream of the non-dealer's weights and then the dealer's."""
    # These settings save 7% on the defaults. Level 9 takes twice as long again, for under 1%.
    packer = zlib.compressobj(level=8, strategy=zlib.Z_FILTERED)
    return packer.compress(np.concatenate(weights).tobytes()) + packer.flush()


def _inflated(path: Path, expected: Fingerprint, sizes: Sequence[int]) -> Weights:
    """Read what `deflated` gave. `sizes` are the numbers of weights that the seats must have."""
    with reading(path) as stream:
        data = stream.read()
    if fingerprint(data) != expected:
        raise FileError(f"{path} does not match {INDEX}: it is cut short, or from another bundle")
    try:
        weights = zlib.decompressobj().decompress(data, sum(sizes) + 1)
    except zlib.error as error:
        raise FileError(f"{path} is damaged ({error})") from error
    return np.split(np.frombuffer(weights, np.uint8), sizes[:1])


def is_bundle(path: FilePath) -> bool:
    """Whether a path is a folder with a bundle's index."""
    return os.path.isfile(checked_path(path) / INDEX)  # noqa: PTH113 - Path's raises if forbidden.


def fallback(position: Position, rules: Rules, score: Score | None) -> str:
    """A sound action from the cards alone, for a line that the file leaves out. It never bets."""
    situation = position.situation
    if not situation.offer:
        # Rounding lets the higher of two equally good cards be chosen, whatever the float error.
        return max(position.hand, key=lambda card: round(position.strength_after(card, rules), 9))
    fatal = score is not None and score[1 - situation.seat] + situation.stake >= rules.target
    return "accept" if fatal or position.strength(rules) > VALUE_ABOVE else "concede"


def _check_arrays(path: FilePath, rules: Rules) -> None:
    """Raise ValueError unless the file has an array for each score and seat, of the right size.

    Scores that allow the same bets have arrays of one size. Working a size out takes a while, so
    here that is done for the first score and the last, and for the others when they are played.
    """
    layouts = array_layouts(path)
    shapes: dict[tuple[int, int], tuple[int, ...]] = {}  # By the lower score and the seat.
    for lower in 0, rules.target - 1:
        sizes = index_of(rules, (lower, lower)).sizes
        shapes |= {(lower, seat): (sizes[seat],) for seat in (0, 1)}
    for (mine, theirs), seat in itertools.product(scores_of(rules), (0, 1)):
        shape, kind = layouts.pop(_member((mine, theirs), seat))
        if kind != np.uint8 or shapes.setdefault((min(mine, theirs), seat), shape) != shape:
            raise ValueError(f"its round at {mine}-{theirs} does not fit its rules")
    if layouts:
        raise ValueError(f"its rules have no place for {next(iter(layouts))!r}")


@public
class GamePolicy:
    """The policy for a whole game, which answers from its file without solving anything.

    Args:
        path: A file that `write_policy` wrote, or a folder that `write_bundle` did. It is read a
            round at a time, so it must stay there.

    Attributes:
        rules: The rule options.
        lower: What it guarantees the first non-dealer, as stored, over the whole game.
        upper: The most that a perfect first non-dealer gets against it.
        exploitability: Half their distance, as a chance of winning the game.

    Raises:
        FileError: If the file is missing, damaged or of another kind.

    Examples:
        >>> from cardsolve import truc
        >>> rules = truc.Rules(ranks=4, copies=2, target=2)
        >>> _ = truc.write_policy("game.zip", rules=rules)
        >>> view = truc.Round.of(("A K K", "7 7 8"), rules=rules).after("reste").view()
        >>> truc.GamePolicy("game.zip").probabilities(view)
        {'accept': 1.0, 'concede': 0.0}
    """

    _fingerprints: dict[Score, Fingerprint] | None = None  # Only a bundle has them.

    def __init__(self, path: FilePath) -> None:
        self._path = checked_path(path).absolute()
        if is_bundle(path):
            index = Path(path) / INDEX
            with reading(index) as stream, checking_contents(index):
                header = parse_json(stream.read())
                self._read_header(index, header)
                self._fingerprints = {
                    score: header["files"][score_file(score)] for score in scores_of(self.rules)
                }
        else:
            with checking_contents(path):
                self._read_header(path, read_archive(path, only=())[0])
                _check_arrays(path, self.rules)

    def _read_header(self, path: FilePath, header: Header) -> None:
        check_format(path, header, FORMAT, FORMAT_VERSION)
        self.rules = Rules(**header["rules"])
        check_le_truc(self.rules, "A whole game's policy is")
        check_bounds(0, header["lower"], header["upper"], 1)
        self.lower, self.upper = float(header["lower"]), float(header["upper"])
        self.exploitability = (self.upper - self.lower) / 2

    def _read_round(self, score: Score) -> Weights:
        sizes = index_of(self.rules, score).sizes
        if self._fingerprints is None:
            names = [_member(score, seat) for seat in (0, 1)]
            arrays = read_archive(self._path, only=names)[1]
            weights: Weights = [arrays[name] for name in names if name in arrays]
        else:
            weights = _inflated(self._path / score_file(score), self._fingerprints[score], sizes)
        if [each.shape for each in weights] != [(size,) for size in sizes]:
            raise FileError(f"{self._path} is damaged: it lacks the round at {score}")
        return weights

    def probabilities(self, view: View) -> dict[str, float]:
        """Look up a position.

        Args:
            view: That of the seat to act.

        Returns:
            How often to take each legal action.

        Raises:
            InputError: If the view is of a game under other rules.
            FileError: If the file has been damaged.
        """
        view = checked_view(view)
        if not same_game(view.rules, self.rules) or view.score is None:
            raise InputError(
                f"this policy is for a game under {self.rules}, not for that round "
                f"{round_name(view.score)} under {view.rules}"
            )
        return self._mix(position_of(view), view.rules, view.score)

    def _mix(self, position: Position, rules: Rules, score: Score) -> Mix:
        """`probabilities`, for a position in a game with either pack."""
        situation = position.situation
        never = dict.fromkeys(situation.actions(position.hand), 0.0)
        if situation.offer == "propose":
            return never | {"refuse": 1.0}
        index = index_of(self.rules, score)
        state, seat, start = index.locate(respelt(position.play, sixes=False))
        if seat != NOBODY:
            cards = tuple(map(rules.cards.index, position.hand))
            _, edges, rows = index.information_set(state, cards)
            actions = [action_name(situation, edge, position.hand) for edge in edges]
            if any(weights := _recent_round(self, score)[seat][start:][rows].tolist()):
                return never | as_mix(actions, weights)
        return never | {fallback(position, rules, score): 1.0}


_recent_round = memoise(4)(GamePolicy._read_round)


@public
def write_policy(
    path: FilePath,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> GamePolicy:
    """Solve the round at every score, and write them as one compact file for a `Bot`.

    An interrupted run resumes.

    Args:
        path: The file to write.
        rules: The rule options.
        threads: As for `solve_all`.
        executor: As for `solve_all`.

    Returns:
        The policy, with bounds that were found after it was compressed.

    Raises:
        FileError: If the file cannot be written.
        InputError: If the game is one of Le Truc's relatives.

    Examples:
        >>> from cardsolve import truc
        >>> policy = truc.write_policy("game.zip", rules=truc.Rules(ranks=4, copies=2, target=2))
        >>> policy.exploitability < 0.001
        True
    """
    rules = checked_rules(rules)
    check_le_truc(rules, "A whole game's policy file is")
    check_writable(path)
    with solved_policy(rules, threads, executor) as policy:
        write_archive(path, policy.header(), _members(policy))
    return GamePolicy(path)


def _members(policy: StoredPolicy) -> Iterator[tuple[str, NDArray[np.uint8]]]:
    """An archive's arrays, a round at a time."""
    scores = scores_of(policy.rules)
    for done, score in enumerate(scores, 1):
        for seat, weights in enumerate(policy.weights_at(score)):
            yield _member(score, seat), weights
        progress.report("Writing the file", done / len(scores), "")


@contextmanager
def solved_policy(
    rules: Rules, threads: int | None, executor: Executor | None
) -> Iterator[StoredPolicy]:
    """Solve every round. They stay in the cache until a `with` block succeeds, so work resumes."""
    from cardsolve.truc._game.induction import certify_game  # Only solving needs Numba.

    table = whole_tables([rules], threads, executor, shipped=True)[rules]
    threads = threads_each(threads, executor)
    place = cache.folder() / f"truc-{SOLVER_VERSION}-{table.name}-to-{rules.target}-advised"
    rounds = {
        away: table.payoffs(rules, away_score(away, rules))
        for pair in mirrored_pairs(rules)
        for away in pair
    }
    with cache.scratch_folder(place) as folder:
        files = {away: folder / "{}-{}.zip".format(*away) for away in rounds}
        missing = [away for away, file in files.items() if not cache.fetch(file, read_archive)]
        Jobs(
            "Solving each round",
            missing,
            call=lambda away: functools.partial(
                _solve_and_pack, table.accuracy, threads, rounds[away]
            ),
            take=lambda away, arrays: write_archive(files[away], {}, arrays),
        ).run(executor)

        def weights_at(score: Score) -> Weights:
            arrays = read_archive(files[away_score(score, rules)])[1]
            return [arrays[seat] for seat in SEATS]

        def as_stored(score: Score) -> Policy:
            return rounds[away_score(score, rules)].tree.from_file_order(weights_at(score))

        start = certify_game(rules, table, as_stored, threads)
        yield StoredPolicy(rules, start.lower, start.upper, weights_at)


def _solve_and_pack(accuracy: float, threads: int, payoffs: Payoffs) -> Arrays:
    """Solve a round, and give each seat's advised weights as the file holds them."""
    from cardsolve.truc._solver.cfr import solve_round
    from cardsolve.truc._solver.policy import in_eight_bits

    solved = Solution(payoffs, *solve_round(payoffs, Stop(accuracy), threads=threads))
    return dict(zip(SEATS, in_eight_bits(payoffs.tree, solved._advised.weights()), strict=True))
