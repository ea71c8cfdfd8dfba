"""Weigh a declaration, or turning up the talon, by playing the deal out with hidden cards."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.workers import Workers
from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import helper, kernel
from cardsolve.piquet._advice.declarations.picks import picks_to_try, table_mix
from cardsolve.piquet._advice.options import Option, sampled_option, standard_errors
from cardsolve.piquet._bits.bits import PACK_MASK
from cardsolve.piquet._bits.claims import Claim, claim_in, claim_of
from cardsolve.piquet._bits.random import Rng, draw_cards, new_rng
from cardsolve.piquet._model.abstraction import ALL, NONE, Habits
from cardsolve.piquet._model.beliefs import fits
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._model.declaring import Pair, Scene, claim_at, clue_at, declare, put_claim
from cardsolve.piquet._model.inference import (
    Hands,
    blanche_of,
    claims_heard,
    evidence_of,
    seen_by_the_other,
    signs_of,
)
from cardsolve.piquet._model.outlook import habits_at, stakes_under
from cardsolve.piquet._model.partie_chances import Counts, counting_stakes
from cardsolve.piquet._model.playout import Workspace, new_workspace, play_out
from cardsolve.piquet._model.sinking import option_claim
from cardsolve.piquet._open.index import Tablebase
from cardsolve.piquet._open.open_position import payoff
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import tablebase
from cardsolve.piquet._rules.cards import ELDER, YOUNGER, mask_of
from cardsolve.piquet._rules.declarations import CLASSES, pick_text, read_pick
from cardsolve.piquet._rules.rules import ELDERS_SHARE, LEAVE, TURN_UP
from cardsolve.piquet._rules.view import View

_PLAYOUTS = 400  # For each action, at an effort of 1.
CLEAR = 2.5  # The standard errors by which an action must beat the usual one to displace it.
_BATCH = 50


class _Seat(NamedTuple):
    """What the adviser knows, beside the claims."""

    seat: int
    hand: int
    known: int
    unseen: int
    exposed: int  # His cards that the other has seen.
    public: int  # Cards turned up.
    glimpsed: int  # How many cards of the talon the other alone has seen.
    took: Pair
    blanche: Pair
    made: int  # Picks so far, or -1 if the choice is whether to turn up.
    other_dealt: int  # The hand that the other showed as carte blanche, or 0.


@helper
def _scene(me: _Seat, other: int, turning_up: bool, rng: Rng) -> Scene:
    """A whole deal in which the opponent holds `other`."""
    thrown = draw_cards(me.unseen & ~other, me.took[1 - me.seat], rng)
    thrown = me.other_dealt & ~other if me.other_dealt else thrown
    left = me.unseen & ~other & ~thrown
    glimpsed = draw_cards(left, me.glimpsed, rng)
    public = me.public | (left * turning_up)
    mine, his = me.unseen & ~public, PACK_MASK & ~(other | thrown | glimpsed | public | me.exposed)
    if me.seat == ELDER:
        return Scene((me.hand, other), (me.known, me.exposed), (mine, his), me.took, me.blanche)
    return Scene((other, me.hand), (me.exposed, me.known), (his, mine), me.took, me.blanche)


@kernel
def _roll_out(
    table: Tablebase,
    stakes: Stakes,
    counting: Stakes,
    habits: Habits,
    me: _Seat,
    heard: Ints,
    choices: Ints,
    others: Ints,
    workspace: Workspace,
    rng: Rng,
    out: Floats,
) -> None:
    """Fill `out` with `counting` payoffs, by opposing hand and choice. Choices share luck."""
    claims, opponent = workspace.claims, 1 - me.seat
    for row in range(len(others)):
        state = rng[0]
        for column in range(len(choices)):
            rng[0] = state
            scene = _scene(me, others[row], me.made < 0 and column == 1, rng)
            for kind in range(3):
                for seat in range(2):
                    put_claim(claims, seat, kind, claim_at(heard, seat, kind))
                # What was only heard becomes the fullest pick of this hand that sounds the same.
                clue, full = clue_at(heard, opponent, kind, False), claim_in(kind, others[row])
                for option in range(NONE, ALL - 1, -1):
                    claim = option_claim(kind, option, others[row], full)
                    if fits(clue, claim):
                        put_claim(claims, opponent, kind, claim)
            if me.made >= 0:
                pick = Claim(choices[column, 0], choices[column, 1], choices[column, 2])
                put_claim(claims, me.seat, me.made // 2, pick)
            declare(habits, scene, me.made + 1, rng, claims)
            out[row, column] = payoff(
                counting, play_out(table, stakes, habits, scene, workspace, rng)
            )


def playouts_at(effort: float) -> int:
    """How many deals each action is tried on."""
    return max(2, math.ceil(_PLAYOUTS * effort))


def _clearly_beaten(values: Floats) -> NDArray[np.bool_]:
    """By an action and another, whether the other is clearly better on the same deals."""
    gains = values[:, None, :] - values[:, :, None]
    return np.asarray(gains.mean(axis=0) > CLEAR * standard_errors(gains))


def _without(mix: dict[str, float], dropped: set[str]) -> dict[str, float]:
    """A mix without some of its actions, unless that would leave none."""
    left = sum(chance for action, chance in mix.items() if action not in dropped)
    return {action: (action not in dropped) * mix[action] / left for action in mix} if left else mix


class Rollouts:
    """Plays out the choices of one seat in one position.

    Attributes:
        counts: By action, the deals that were last played out, under the `counting_stakes`.
    """

    def __init__(self, view: View, blueprint: Blueprint, hands: Hands, workers: Workers) -> None:
        self._view, self._hands, self._workers = view, hands, workers
        self.counts: dict[str, Floats] = {}
        self._habits = habits_at(view.standing, blueprint)
        self._stakes = stakes_under(view.rules, view.standing, blueprint)
        evidence = evidence_of(view)
        seen = (ELDERS_SHARE - view.took[ELDER]) * (view.seat == YOUNGER and view.took[ELDER] > 0)
        self._me = _Seat(
            seat=view.seat,
            hand=mask_of(view.hand),
            known=evidence.known,
            unseen=evidence.unseen,
            exposed=mask_of(seen_by_the_other(view)),
            public=mask_of(view.turned_up),
            glimpsed=0 if view.turned_up else max(0, seen - view.took[YOUNGER]),
            took=(view.took[ELDER], view.took[YOUNGER]),
            blanche=blanche_of(view),
            made=2 * len(view.picks) + view.seat if view.phase in CLASSES else -1,
            other_dealt=signs_of(view, 1 - view.seat).dealt,
        )

    def values(self, actions: list[str], deals: int, seed: int) -> Floats:
        """The seat's payoffs, by deal and action. To turn up, the actions are the view's own."""
        view, choices = self._view, np.zeros((len(actions), 3), np.int64)
        if view.phase in CLASSES:
            picks = (read_pick(view.phase, action, view.hand) for action in actions)
            choices[:] = [claim_of(len(view.picks), pick) for pick in picks]
        others = np.random.default_rng(seed).choice(self._hands.masks, deals, p=self._hands.chances)
        out, table, heard = np.zeros((deals, len(actions))), tablebase(), claims_heard(view)
        game = table, self._stakes, counting_stakes(), self._habits

        def run(start: int) -> None:
            hands, payoffs = others[start : start + _BATCH], out[start : start + _BATCH]
            workspace, rng = new_workspace(), new_rng(seed, start)
            _roll_out(*game, self._me, heard, choices, hands, workspace, rng, payoffs)

        self._workers.map(run, range(0, deals, _BATCH))
        self.counts = dict(zip(actions, out.T, strict=True))
        paid = self._stakes.payoffs[Counts.unpacked(out)].astype(np.float64)
        return paid if view.seat == ELDER else 0.0 - paid

    def options(self, effort: float, seed: int) -> list[Option]:
        """The actions worth trying. The usual one comes first, unless another is clearly better.

        A pick that is clearly beaten is dropped from the table's mix, if any other is left in it.
        """
        view, mix = self._view, None
        actions = [LEAVE, TURN_UP]
        if view.phase in CLASSES:
            mix = table_mix(view, self._habits)
            actions = list(dict.fromkeys([*mix, *map(pick_text, picks_to_try(view))]))
        values = self.values(actions, playouts_at(effort), seed)
        beaten = _clearly_beaten(values)
        if mix is not None:
            mix = _without(mix, {actions[at] for at in np.flatnonzero(beaten.any(axis=1))})
        best = actions.index(max(mix, key=mix.__getitem__)) if mix else 0
        if beaten[best].any():
            best = int(np.argmax(np.where(beaten[best], values.mean(axis=0), -np.inf)))
        options = [
            sampled_option(action, column, None if mix is None else mix.get(action, 0.0))
            for action, column in zip(actions, values.T, strict=True)
        ]
        return [options.pop(best), *sorted(options, key=lambda option: -option.value)]
