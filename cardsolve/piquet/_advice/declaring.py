"""Advice on a declaration, or on turning up the talon, by rollouts with hidden cards.

The solved table's choice stands, unless another does clearly better on the same deals.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import helper, kernel
from cardsolve.piquet._advice.options import Option, by_value, sampled_option, standard_errors
from cardsolve.piquet._advice.settings import Settings
from cardsolve.piquet._blueprint.abstraction import ALL, LESS, NONE, Habits
from cardsolve.piquet._blueprint.beliefs import (
    blanche_of,
    declarations_heard,
    habits_at,
    knowledge_of,
    opposing_range,
    rule_hints,
    seen_by_the_other,
)
from cardsolve.piquet._blueprint.declarations import (
    InfoSet,
    Pair,
    World,
    declaration_at,
    declare,
    info_set_at,
    option_declaration,
    put_declaration,
)
from cardsolve.piquet._blueprint.equity import Counts, counting_stakes, stakes_under
from cardsolve.piquet._blueprint.likelihood import constraint_at, fits
from cardsolve.piquet._blueprint.rollouts import Workspace, new_workspace, roll_out
from cardsolve.piquet._masks import (
    PACK_MASK,
    Declaration,
    Rng,
    declaration_in,
    declaration_made,
    declaration_of,
    draw_cards,
    new_rng,
)
from cardsolve.piquet._open.position import payoff
from cardsolve.piquet._open.stakes import Stakes
from cardsolve.piquet._open.tablebase import Tablebase, tablebase
from cardsolve.piquet._rules.actions import LEAVE, TURN_UP
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    POINT,
    Pick,
    everything,
    legal_picks,
    pick_text,
)
from cardsolve.piquet._rules.forms import ELDER, ELDERS_SHARE, YOUNGER
from cardsolve.piquet._rules.pack import SUITS, cards_in, mask_of, of_suit
from cardsolve.piquet._rules.two_hand import View

_ROLLOUTS = 400  # For each action, at an effort of 1.
_CLEAR = 2.5  # The standard errors by which an action must beat the usual one to displace it.
_BATCH = 50  # Deals in one thread's job.

_MOST_PICKS = 10


@kernel
def _look_up(
    declarations: Ints, seat: int, kind: int, hand: int, opposing: int
) -> tuple[InfoSet, int]:
    info_set = info_set_at(declarations, seat, kind, hand, opposing)
    return info_set, option_declaration(kind, LESS, hand, info_set.best).cards


def _info_set(view: View) -> tuple[InfoSet, int]:
    """The seat's information set in the abstraction, and the cards of its option "less"."""
    knowledge = knowledge_of(view)
    hand, opposing = mask_of(view.hand), knowledge.unseen | knowledge.known
    return _look_up(declarations_heard(view), view.seat, len(view.picks), hand, opposing)


def table_mix(view: View, habits: Habits) -> dict[str, float]:
    """How often the solved table takes each pick, the likeliest first."""
    info_set, less = _info_set(view)
    picks = everything(view.phase, view.hand), everything(view.phase, cards_in(less)), ()
    row = habits.sinking[view.seat, info_set.bucket, info_set.history]
    chances = [1.0] if info_set.has_sunk else row.tolist()
    mix: dict[str, float] = {}
    for pick, chance in zip(picks, chances, strict=False):
        if chance:
            mix[pick_text(pick)] = mix.get(pick_text(pick), 0.0) + chance
    return dict(sorted(mix.items(), key=lambda item: -item[1]))


def picks_to_try(view: View) -> list[Pick]:
    """Everything, nothing, and the sinkings that give up least."""
    kind, full = len(view.picks), everything(view.phase, view.hand)
    if _info_set(view)[0].is_beaten:
        return [full]
    if view.phase == POINT:  # The top of a suit, or the best suit without its top card.
        suits = [of_suit(view.hand, suit) for suit in SUITS]
        tops = [(cards[:size],) for cards in suits for size in range(3, len(cards) + 1)]
        picks: list[Pick] = [*tops, (full[0][1:],)]
    else:
        picks = legal_picks(view.phase, view.hand)
    made = {pick: declaration_of(kind, pick) for pick in picks}
    picks.sort(key=lambda pick: (-made[pick].points, -made[pick].strength))
    return list(dict.fromkeys([full, (), *picks]))[:_MOST_PICKS]


class _Seat(NamedTuple):
    """What the adviser knows, beside the declarations."""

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


def _seat_in(view: View) -> _Seat:
    knowledge, glimpsed = knowledge_of(view), 0
    if view.seat == YOUNGER and view.took[ELDER] and not view.turned_up:
        glimpsed = max(0, ELDERS_SHARE - sum(view.took))
    return _Seat(
        seat=view.seat,
        hand=mask_of(view.hand),
        known=knowledge.known,
        unseen=knowledge.unseen,
        exposed=mask_of(seen_by_the_other(view)),
        public=mask_of(view.turned_up),
        glimpsed=glimpsed,
        took=(view.took[ELDER], view.took[YOUNGER]),
        blanche=blanche_of(view),
        made=2 * len(view.picks) + view.seat if view.phase in CLASSES else -1,
        other_dealt=rule_hints(view, 1 - view.seat).dealt,
    )


@helper
def _world(me: _Seat, other: int, turning_up: bool, rng: Rng) -> World:
    """A whole deal in which the opponent holds `other`."""
    thrown = draw_cards(me.unseen & ~other, me.took[1 - me.seat], rng)
    thrown = me.other_dealt & ~other if me.other_dealt else thrown
    left = me.unseen & ~other & ~thrown
    glimpsed = draw_cards(left, me.glimpsed, rng)
    public = me.public | (left * turning_up)
    mine, his = me.unseen & ~public, PACK_MASK & ~(other | thrown | glimpsed | public | me.exposed)
    if me.seat == ELDER:
        return World((me.hand, other), (me.known, me.exposed), (mine, his), me.took, me.blanche)
    return World((other, me.hand), (me.exposed, me.known), (his, mine), me.took, me.blanche)


@kernel
def _roll_out_choices(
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
    """Fill `out` with `counting` payoffs, by opposing hand and choice, on common random numbers."""
    declarations, opponent = workspace.declarations, 1 - me.seat
    for row in range(len(others)):
        state = rng[0]
        for column in range(len(choices)):
            rng[0] = state
            world = _world(me, others[row], me.made < 0 and column == 1, rng)
            for kind in range(3):
                for seat in range(2):
                    put_declaration(declarations, seat, kind, declaration_at(heard, seat, kind))
                # What was only heard becomes the fullest pick of this hand that sounds the same.
                constraint = constraint_at(heard, opponent, kind, False)
                full = declaration_in(kind, others[row])
                for option in range(NONE, ALL - 1, -1):
                    declaration = option_declaration(kind, option, others[row], full)
                    if fits(constraint, declaration):
                        put_declaration(declarations, opponent, kind, declaration)
            if me.made >= 0:
                pick = Declaration(choices[column, 0], choices[column, 1], choices[column, 2])
                put_declaration(declarations, me.seat, me.made // 2, pick)
            declare(habits, world, me.made + 1, rng, declarations)
            count = roll_out(table, stakes, habits, world, workspace, rng)
            out[row, column] = payoff(counting, count)


def _clearly_beaten(values: Floats) -> NDArray[np.bool_]:
    """By an action and another, whether the other is clearly better on the same deals."""
    gains = values[:, None, :] - values[:, :, None]
    return np.asarray(gains.mean(axis=0) > _CLEAR * standard_errors(gains))


def _without(mix: dict[str, float], dropped: set[str]) -> dict[str, float]:
    """A mix without some of its actions, unless that would leave none."""
    left = sum(chance for action, chance in mix.items() if action not in dropped)
    if not left:
        return mix
    return {action: 0.0 if action in dropped else chance / left for action, chance in mix.items()}


class Rollouts:
    """Plays out the choices of one seat in one position.

    Attributes:
        hands: The opponent's range.
        deals: How many deals each action is tried on.
        counts: By action, the deals that were last played out, under the `counting_stakes`.
    """

    def __init__(self, view: View, settings: Settings) -> None:
        self._view, self._settings, self._me = view, settings, _seat_in(view)
        self._habits = habits_at(view.standing, settings.blueprint)
        self._stakes = stakes_under(view.rules, view.standing, settings.blueprint)
        self.hands = opposing_range(view, self._habits)
        self.deals = max(2, math.ceil(_ROLLOUTS * settings.effort))
        self.counts: dict[str, Floats] = {}

    def values(self, actions: list[str], deals: int, seed: int) -> Floats:
        """The seat's payoffs, by deal and action. To turn up, the actions are the view's own."""
        view, choices = self._view, np.zeros((len(actions), 3), np.int64)
        if view.phase in CLASSES:
            choices[:] = [declaration_made(len(view.picks), action) for action in actions]
        others = np.random.default_rng(seed).choice(self.hands.masks, deals, p=self.hands.chances)
        out, table, heard = np.zeros((deals, len(actions))), tablebase(), declarations_heard(view)
        game = table, self._stakes, counting_stakes(), self._habits

        def run(start: int) -> None:
            hands, payoffs = others[start : start + _BATCH], out[start : start + _BATCH]
            workspace, rng = new_workspace(), new_rng(seed, start)
            _roll_out_choices(*game, self._me, heard, choices, hands, workspace, rng, payoffs)

        self._settings.workers.map(run, range(0, deals, _BATCH))
        self.counts = dict(zip(actions, out.T, strict=True))
        paid = self._stakes.payoffs[Counts.unpacked(out)].astype(np.float64)
        return paid if view.seat == ELDER else 0.0 - paid

    def options(self) -> list[Option]:
        """The actions worth trying. The usual one comes first, unless another is clearly better.

        A pick that is clearly beaten is dropped from the table's mix, if any other is left in it.
        """
        view, mix = self._view, None
        actions = [LEAVE, TURN_UP]
        if view.phase in CLASSES:
            mix = table_mix(view, self._habits)
            actions = list(dict.fromkeys([*mix, *map(pick_text, picks_to_try(view))]))
        values = self.values(actions, self.deals, self._settings.seed)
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
        return [options.pop(best), *by_value(options)]
