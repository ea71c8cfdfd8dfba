"""What comes with the package, for the real pack: each score's value, and its first trick."""

import functools
from pathlib import Path

from cardsolve._core.files import checking_contents, read_archive
from cardsolve._core.once import remember
from cardsolve._engine.solution import check_format
from cardsolve.truc._advice.first_trick import ARRAYS, FORMAT, FORMAT_VERSION, FirstTrick
from cardsolve.truc._game.scores import ScoreTable
from cardsolve.truc._rules.rules import Rules, Score
from cardsolve.truc._tree.graph import Graph
from cardsolve.truc._tree.payoffs import Needs, Payoffs, needs_at

VALUES = Path(__file__).parents[1] / "data" / "values.json"
FIRST_TRICKS = VALUES.with_name("first-tricks.zip")


@functools.cache
def shipped_values() -> ScoreTable:
    """The value of each score."""
    return ScoreTable.read(VALUES)


def is_shipped(rules: Rules, score: Score) -> bool:
    """Whether a round is one of the real game's, perhaps in a game to another target."""
    table = shipped_values()
    return ScoreTable.empty(rules).name == table.name and needs_at(score, rules) in table.entries


def member(needs: Needs, array: str) -> str:
    """The name of one of a round's arrays in the file of first tricks."""
    return f"{needs[0]}-{needs[1]}/{array}"


def shipped_first_trick(payoffs: Payoffs) -> FirstTrick | None:
    """The first trick of a round of the whole game's solution, if it is shipped."""
    if payoffs.score is None or not is_shipped(payoffs.rules, payoffs.score):
        return None
    return _read_first_trick(payoffs.graph, needs_at(payoffs.score, payoffs.rules))


@remember(144)  # Every score's, which come to some 40 MB.
def _read_first_trick(graph: Graph, needs: Needs) -> FirstTrick:
    members = {name: member(needs, name) for name in ARRAYS}
    header, arrays = read_archive(FIRST_TRICKS, only=members.values())
    check_format(FIRST_TRICKS, header, FORMAT, FORMAT_VERSION)
    with checking_contents(FIRST_TRICKS):
        return FirstTrick.of_arrays(graph, {name: arrays[each] for name, each in members.items()})
