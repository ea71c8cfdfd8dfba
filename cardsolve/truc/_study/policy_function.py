"""Turn a user's policy function into weights over a round's rows.

The function is first read into a *choice* for each row: FREE where it has no say, 0 where it
forbids the action, and otherwise the action's probability.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import WIDTH
from cardsolve._core import progress
from cardsolve._core.checks import check_probabilities, native, quoted
from cardsolve._core.errors import InputError
from cardsolve.truc._advice.analysis import AnalysedPolicy
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Hand, of_the_other_pack, respelt
from cardsolve.truc._tree.graph import action_name
from cardsolve.truc._tree.public_tree import Subtree, paths

FREE = -1.0

Choices = NDArray[np.float64]
# It gives probabilities by action, one action, the actions to choose among, or None for no say.
PolicyFunction = Callable[[View], Mapping[str, float] | Collection[str] | str | None]


def is_function(policy: object) -> TypeGuard[PolicyFunction]:
    """Whether a caller's policy is one to call. A class, such as `Bot` for `Bot()`, is not."""
    return callable(policy) and not isinstance(policy, type)


def no_choices(analysed: AnalysedPolicy) -> Choices:
    """FREE everywhere."""
    return np.full((analysed.tree.row_count, WIDTH), FREE)


def ask(function: PolicyFunction, view: View) -> list[float] | None:
    """The function's choice for each legal action, checked."""
    answer = native(function(view))
    if answer is None:
        return None
    answer = {answer: 1.0} if isinstance(answer, str) else answer
    exact = isinstance(answer, Mapping)
    if exact:
        mix = [answer.get(action, 0.0) for action in view.actions]
        plain = all(isinstance(chance, float | int) and 0 <= chance <= 1 for chance in mix)
        if plain and abs(sum(mix) - 1) < 1e-9 and answer.keys() <= {*view.actions}:
            return mix

    where = f"for the {SEATS[view.seat]} holding {' '.join(view.hand)!r} "
    where += f"after {' '.join(view.history)!r}"
    if not isinstance(answer, Collection) or not answer:
        raise InputError(
            f"the policy gives {quoted(answer)} {where}; give an action, some, a mix or None"
        )
    for action in answer:
        if native(action) not in view.actions and not (
            isinstance(answer, Mapping) and not answer[action]
        ):
            if reason := of_the_other_pack(action, view.rules):
                raise InputError(f"the policy gives {action!r} {where}, but that {reason}")
            raise InputError(
                f"the policy gives {action!r} {where}; legal: {', '.join(view.actions)}"
            )
    if not exact:
        return [FREE if action in answer else 0.0 for action in view.actions]
    check_probabilities(mix, where)
    return list(map(float, mix))


def _sets(analysed: AnalysedPolicy, subtree: Subtree, seat: int) -> list[tuple[Any, ...]]:
    """For each information set: its parent row, first row, path, hand and actions."""
    graph, sequences = analysed.tree.graph, subtree.seats[seat]
    sixes, held = analysed.payoffs.rules.sixes, graph.tables.held[subtree.state, seat].tolist()
    routes = [respelt(path, sixes) for path in paths(graph, subtree.state)]
    every_hand = [list(names(graph.ranks, size, sixes)) for size in range(HAND_SIZE + 1)]
    firsts, edges, found = sequences.treeplex.first.tolist(), sequences.edge.tolist(), []
    for parent, first, end in zip(
        sequences.treeplex.parent.tolist(), firsts, firsts[1:], strict=False
    ):
        node = sequences.node.item(first)
        hand: Hand = every_hand[held[node]][sequences.hand.item(first)]
        actions = tuple(action_name(edge, hand) for edge in edges[first:end])
        found.append((parent, first, routes[node], hand, actions))
    return found


def consult(
    function: PolicyFunction,
    analysed: AnalysedPolicy,
    seat: int,
    proposal: tuple[str, ...],
    out: Choices,
) -> None:
    """Ask about each possible position that the function's own choices lead to.

    `proposal` is put before each history: nothing, or `propose` and its answer. The first position
    is shown without `propose` among its actions, so a caller who needs that must ask apart.
    """
    tree, (rules, score, *_) = analysed.tree, analysed.payoffs
    flat, sets, subtree = out.reshape(-1), [], None
    unreached = np.zeros(len(flat), bool)
    for number, block in enumerate(tree.blocks):
        if block.subtree is not subtree:
            subtree, sets = block.subtree, _sets(analysed, block.subtree, seat)
        rows, impossible = block.rows[seat], np.isnan(analysed.analysis(seat)[number].value)
        for lane, branch in enumerate(block.branches):
            own = slice(rows.start * WIDTH + lane, rows.stop * WIDTH, WIDTH)
            choices, skip = flat[own].tolist(), impossible[:, lane].tolist()
            prefix = proposal + respelt(branch.history, rules.sixes)
            if number:
                skip[: len(branch.links[seat])] = unreached[branch.links[seat]].tolist()
            for parent, first, path, hand, actions in sets:
                end = first + len(actions)
                if skip[parent] or skip[first]:
                    skip[first:end] = [True] * len(actions)
                elif end - first > 1:
                    mix = ask(function, View(rules, score, seat, hand, prefix + path, actions))
                    if mix is not None:
                        choices[first:end], skip[first:end] = mix, [not chance for chance in mix]
            flat[own], unreached[own] = choices, skip
        progress.report(f"Asking the {SEATS[seat]}", block.rows[1].stop / tree.row_count, "")


def filled(choices: Choices, analysed: AnalysedPolicy) -> Choices:
    """Weights that follow the choices, and the advice where those leave any freedom.

    Where all that is advised is forbidden, the allowed action of highest value is taken.
    """
    weights = np.empty_like(choices)
    for seat in (0, 1):
        for (_, sequences, rows), analysis in analysed.parts(seat):
            free = choices[rows] == FREE
            mix = np.where(free, analysis.weights, choices[rows])
            if (choices[rows] == 0).any():
                value = np.where(free, np.nan_to_num(analysis.value), -np.inf)
                best = free & (value == sequences.over_sets(np.maximum, value))
                mix[best & (sequences.over_sets(np.add, mix) == 0)] = 1
            weights[rows] = mix
    return weights
