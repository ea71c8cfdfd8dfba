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
from cardsolve.truc._advice.row_labels import Wording
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import SEATS, Rules, of_the_other_pack
from cardsolve.truc._tree.public_tree import Block

FREE = -1.0

Choices = NDArray[np.float64]
# It gives probabilities by action, one action, the actions to choose among, or None for no say.
PolicyFunction = Callable[[View], Mapping[str, float] | Collection[str] | str | None]


def is_function(policy: object) -> TypeGuard[PolicyFunction]:
    """Whether a caller's policy is one to call. A class, such as `Bot` for `Bot()`, is not."""
    return callable(policy) and not isinstance(policy, type)


def check_whole_tree(rules: Rules, study: str) -> None:
    """Refuse a `study` of a user's policy, such as "A grade", if the tree lacks some actions."""
    if rules.face_down or rules.reraises:
        raise InputError(
            f"{study} cannot be exact for {rules.name}: its tree leaves out the face-down cards "
            "and last raises that never pay against good play, and they may pay against yours"
        )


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


def _sets(wording: Wording, block: Block, seat: int) -> list[tuple[Any, ...]]:
    """For each information set: its parent row, first row, path, hand and actions."""
    sequences, routes = block.subtree.seats[seat], wording.paths(block)
    firsts, edges, found = sequences.treeplex.first.tolist(), sequences.edge.tolist(), []
    for parent, first, end in zip(
        sequences.treeplex.parent.tolist(), firsts, firsts[1:], strict=False
    ):
        state, hand = sequences.state.item(first), sequences.hand.item(first)
        rows = [wording.row(state, hand, edge) for edge in edges[first:end]]
        actions = tuple(row.action for row in rows)
        found.append((parent, first, routes[sequences.node.item(first)], rows[0].hand, actions))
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
    unreached, wording = np.zeros(len(flat), bool), Wording(analysed.payoffs)
    for number, block in enumerate(tree.blocks):
        if block.subtree is not subtree:
            subtree, sets = block.subtree, _sets(wording, block, seat)
        rows, impossible = block.rows[seat], np.isnan(analysed.analysis(seat)[number].value)
        for lane, branch in enumerate(block.branches):
            own = slice(rows.start * WIDTH + lane, rows.stop * WIDTH, WIDTH)
            choices, skip = flat[own].tolist(), impossible[:, lane].tolist()
            prefix = proposal + wording.history(branch.history)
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
