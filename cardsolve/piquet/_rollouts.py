"""Weigh a declaration, or turning up the talon, by playing the deal out with hidden cards."""

import math
from typing import NamedTuple

import numpy as np

from cardsolve._core.jit import helper, kernel
from cardsolve._core.workers import Workers
from cardsolve.piquet._beliefs import Habits, fits
from cardsolve.piquet._bits import PACK_MASK, Dice, Floats, Ints, dice_for, draw
from cardsolve.piquet._blueprint import Blueprint
from cardsolve.piquet._cards import ELDER, YOUNGER, mask_of
from cardsolve.piquet._declarations import (
    CLASSES,
    pick_text,
    read_pick,
)
from cardsolve.piquet._index import Tablebase
from cardsolve.piquet._inference import Hands, blanche_of, claims_heard, evidence_of
from cardsolve.piquet._options import Option, sampled_option, standard_errors
from cardsolve.piquet._picks import picks_to_try, table_mix
from cardsolve.piquet._playout import (
    Pair,
    Room,
    Scene,
    claim_at,
    clue_at,
    declare,
    new_room,
    play_out,
    put_claim,
)
from cardsolve.piquet._position import payoff
from cardsolve.piquet._showdown import Claim, claim_in, claim_of
from cardsolve.piquet._sinking import (
    ALL,
    NONE,
    option_claim,
)
from cardsolve.piquet._stakes import Stakes, stakes_at
from cardsolve.piquet._tablebase import tablebase
from cardsolve.piquet._view import ELDERS_SHARE, LEAVE, TURN_UP, View

DEALS = 400  # For each action, at an effort of 1.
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


@helper
def _scene(me: _Seat, other: int, turning_up: bool, dice: Dice) -> Scene:
    """A whole deal in which the opponent holds `other`."""
    thrown = draw(me.unseen & ~other, me.took[1 - me.seat], dice)
    left = me.unseen & ~other & ~thrown
    glimpsed = draw(left, me.glimpsed, dice)
    public = me.public | left * turning_up
    mine, his = me.unseen & ~public, PACK_MASK & ~(other | thrown | glimpsed | public | me.exposed)
    if me.seat == ELDER:
        return Scene((me.hand, other), (me.known, me.exposed), (mine, his), me.took, me.blanche)
    return Scene((other, me.hand), (me.exposed, me.known), (his, mine), me.took, me.blanche)


@kernel
def _roll_out(
    table: Tablebase,
    stakes: Stakes,
    habits: Habits,
    me: _Seat,
    heard: Ints,
    choices: Ints,
    others: Ints,
    room: Room,
    dice: Dice,
    out: Floats,
) -> None:
    """Fill `out` with Elder's payoff, by opposing hand and choice. Choices share their luck."""
    claims, opponent = room.claims, 1 - me.seat
    for row in range(len(others)):
        state = dice[0]
        for column in range(len(choices)):
            dice[0] = state
            scene = _scene(me, others[row], me.made < 0 and column == 1, dice)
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
            declare(habits, scene, me.made + 1, dice, claims)
            out[row, column] = payoff(stakes, play_out(table, stakes, habits, scene, room, dice))


class Rollouts:
    """Plays out the choices of one seat in one position."""

    def __init__(self, view: View, blueprint: Blueprint, hands: Hands, workers: Workers) -> None:
        self._view, self._hands, self._workers = view, hands, workers
        self._habits, self._stakes = blueprint._habits, stakes_at(view.standing, blueprint)
        evidence = evidence_of(view)
        seen = (ELDERS_SHARE - view.took[ELDER]) * (view.seat == YOUNGER and view.took[ELDER] > 0)
        self._me = _Seat(
            *(view.seat, mask_of(view.hand), evidence.known, evidence.unseen),
            *(mask_of(view.drawn[:seen]), mask_of(view.turned_up)),
            0 if view.turned_up else max(0, seen - view.took[YOUNGER]),
            *((view.took[ELDER], view.took[YOUNGER]), blanche_of(view)),
            2 * len(view.picks) + view.seat if view.phase in CLASSES else -1,
        )

    def values(self, actions: list[str], deals: int, seed: int) -> Floats:
        """The seat's payoffs, by deal and action. To turn up, the actions are the view's own."""
        view, choices = self._view, np.zeros((len(actions), 3), np.int64)
        if view.phase in CLASSES:
            picks = (read_pick(view.phase, action, view.hand) for action in actions)
            choices[:] = [claim_of(len(view.picks), pick) for pick in picks]
        rng = np.random.default_rng(seed)
        others = rng.choice(self._hands.masks, deals, p=self._hands.chances)
        out = np.zeros((deals, len(actions)))
        about = tablebase(), self._stakes, self._habits, self._me, claims_heard(view)

        def run(start: int) -> None:
            part, dice = slice(start, start + _BATCH), dice_for(seed, start)
            _roll_out(*about, choices, others[part], new_room(), dice, out[part])

        self._workers.map(run, range(0, deals, _BATCH))
        return out if view.seat == ELDER else 0.0 - out

    def options(self, effort: float, seed: int) -> list[Option]:
        """The actions worth trying. The usual one comes first, unless another is clearly better."""
        view, mix = self._view, None
        actions = [LEAVE, TURN_UP]
        if view.phase in CLASSES:
            mix = table_mix(view, self._habits)
            actions = list(dict.fromkeys([*mix, *map(pick_text, picks_to_try(view))]))
        values = self.values(actions, max(2, math.ceil(DEALS * effort)), seed)
        gains = values - values[:, :1]
        margins = gains.mean(axis=0) - CLEAR * standard_errors(gains)
        best = int(np.argmax(np.where(margins > 0, gains.mean(axis=0), 0)))
        options = [
            sampled_option(action, column, None if mix is None else mix.get(action, 0.0))
            for action, column in zip(actions, values.T, strict=True)
        ]
        return [options.pop(best), *sorted(options, key=lambda option: -option.value)]
