"""Turn a seat's view into what the kernels take, and into beliefs about the other hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._core.errors import InputError
from cardsolve._engine.arrays import Floats, Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import COURTS, PACK_MASK
from cardsolve.piquet._bits.claims import PER_CARD, POINT_AT, claim_of, claims_in, declared
from cardsolve.piquet._bits.random import new_rng
from cardsolve.piquet._model.abstraction import Habits
from cardsolve.piquet._model.beliefs import NO_CLUE, Clue, Evidence, gather
from cardsolve.piquet._model.declaring import Pair, claims_of, clue_at
from cardsolve.piquet._model.missing import lacks_exchange, placings_of
from cardsolve.piquet._model.outlook import SINKING_AGAIN, is_last_deal
from cardsolve.piquet._open.open_position import NO_PIQUE, OpenPosition, pique_in
from cardsolve.piquet._rules.cards import BIT, ELDER, PACK, SEATS, YOUNGER, Cards, mask_of, of_suit
from cardsolve.piquet._rules.count import BLANCHE_POINTS, BONUS_AT, REPIQUE_POINTS, tricks_of
from cardsolve.piquet._rules.declarations import CLASSES, EQUAL, GOOD, NOT_GOOD, Call
from cardsolve.piquet._rules.rules import ELDERS_SHARE
from cardsolve.piquet._rules.view import View

_MOST_HANDS = 125_970  # Twelve cards from twenty.


class Hands(NamedTuple):
    """Hands that the opponent may have held after the exchange, with chances that sum to 1."""

    masks: Ints
    chances: Floats

    def thinned(self, most: int) -> tuple[Ints, Floats]:
        """The places of at most so many hands, and weights by which they stand for all."""
        if len(self.masks) <= most:
            return np.arange(len(self.masks)), self.chances
        places, hits = np.unique(self.spread(most), return_counts=True)
        return places, hits / most

    def spread(self, count: int) -> Ints:
        """The places of a systematic sample, in which a likely hand comes more than once."""
        # The list is in the order of the cards, so a fixed shuffle keeps its period out of step.
        order = np.random.default_rng(0).permutation(len(self.masks))
        steps = (np.arange(count) + 0.5) / count
        return order[np.searchsorted(np.cumsum(self.chances[order])[:-1], steps)]


def blanche_of(view: View) -> Pair:
    """Each seat's points for carte blanche."""
    first, second = (BLANCHE_POINTS * announced for announced in (*view.blanche, 0, 0)[:2])
    return first, second


def _stand_in(opponent: int, kind: int, call: Call, own: int) -> int:
    """A key that the opponent's pick may have, which leaves the same clue as the true one."""
    if opponent == ELDER:
        return call.size * PER_CARD + (call.height or 0)
    if kind == POINT_AT and call.height is None:
        return (call.size + 1) * PER_CARD if call.answer == NOT_GOOD else 0
    return {GOOD: own - 1, EQUAL: own, NOT_GOOD: own + 1}.get(call.answer or "", 0)


def claims_heard(view: View) -> Ints:
    """The array of claims so far. Those that the opponent has not shown are stand-ins."""
    claims, other = np.zeros((2, 3, 3), np.int64), 1 - view.seat
    for kind, pick in enumerate(view.picks):
        claims[view.seat, kind] = claim_of(kind, pick)
    for kind, call in enumerate(view.calls):
        claims[other, kind, 0] = _stand_in(other, kind, call, claims[view.seat, kind, 0])
    for kind, pick in enumerate(view.shown[other]):
        if pick:
            claims[other, kind] = claim_of(kind, pick)
    return claims


def evidence_of(view: View) -> Evidence:
    """What a seat knows of the other's hand, once both have exchanged."""
    other, own = 1 - view.seat, mask_of(view.dealt + view.drawn)
    unseen = PACK_MASK ^ own ^ mask_of(view.seen + view.turned_up)
    known = mask_of([*view.seen[: view.took[YOUNGER]], *_shown_by(view, other), *view.played])
    known &= ~own
    lacking = 0
    for trick in tricks_of(view.played):
        if trick.leader == view.seat and trick.reply[1] != trick.led[1]:
            lacking |= mask_of(of_suit(PACK, trick.led[1]))
    free = unseen & ~known & ~lacking
    return Evidence(other, known, free, unseen, view.took[other], _clues(view, other), _again(view))


def evidence_against(view: View) -> Evidence:
    """What the opponent knows of a seat's hand before the play, if he knows what it has seen."""
    seat, seen = view.seat, mask_of(seen_by_the_other(view))
    unseen, known = mask_of(view.dealt + view.drawn) ^ seen, seen | mask_of(_shown_by(view, seat))
    free = unseen & ~known
    return Evidence(seat, known, free, unseen, view.took[seat], _clues(view, seat), _again(view))


def seen_by_the_other(view: View) -> Cards:
    """The cards that Younger drew from among those which Elder left."""
    if view.seat == ELDER or not view.took[ELDER]:
        return ()
    return view.drawn[: ELDERS_SHARE - view.took[ELDER]]


def _shown_by(view: View, seat: int) -> list[str]:
    return [card for pick in view.shown[seat] for each in pick for card in each]


def _again(view: View) -> float:
    return SINKING_AGAIN if is_last_deal(view.standing) else 0.0


def _clues(view: View, seat: int) -> tuple[Clue, Clue, Clue]:
    """What the calls so far say of a seat's picks."""
    claims, clues = claims_heard(view), [NO_CLUE] * 3
    for kind in range(len(view.calls)):
        clues[kind] = Clue(*map(int, clue_at(claims, seat, kind, bool(view.shown[seat]))))
    return clues[0], clues[1], clues[2]


class Signs(NamedTuple):
    """What the rule options tell of a seat's hand, beside the `Evidence`.

    Attributes:
        dealt: The hand that it showed as carte blanche, or 0.
        unshown: Au cent, a bit for each class that it has won, or may have, and has not yet shown.
        too_many: The points in those that would have counted it out, and so ended the deal.
    """

    dealt: int = 0
    unshown: int = 0
    too_many: int = 0


NO_SIGNS = Signs()


def signs_of(view: View, seat: int) -> Signs:
    """Those of either seat. They are public."""
    dealt = mask_of(view.blanche_cards) if view.blanche[seat] else 0
    if not (view.rules.target and view.standing) or view.shown[seat]:
        return Signs(dealt)
    answers = [call.answer for call in view.calls if call.answer is not None]
    wins = (GOOD,), (NOT_GOOD, "")  # By seat.
    unshown = sum(1 << kind for kind, answer in enumerate(answers) if answer in wins[seat])
    needs = view.rules.target - view.standing[:2][seat]
    other_scored = view.blanche[1 - seat] or GOOD in answers
    if seat == YOUNGER and len(answers) == len(CLASSES) and not other_scored:
        needs = min(needs, max(BONUS_AT, needs - REPIQUE_POINTS))
    return Signs(dealt, unshown, needs - blanche_of(view)[seat])


@kernel
def _add_up_classes(hands: Ints, classes: int, out: Ints) -> None:
    for number in range(len(hands)):
        claims = claims_in(hands[number])
        for kind in range(3):
            out[number] += claims[kind].points * ((classes >> kind) & 1)


def _not_yet_out(masks: Ints, signs: Signs) -> NDArray[np.bool_]:
    """Nobody is expected to sink what wins the game, unless no other hand fits."""
    points = np.zeros_like(masks)
    _add_up_classes(masks, signs.unshown, points)
    short = points < signs.too_many
    return short if short.any() else ~short


def fitting_the_calls(view: View, habits: Habits) -> Hands:
    """Every hand that fits what a seat knows. Only an exchange that is given adds to its weight."""
    other = 1 - view.seat
    return hands_that_fit(evidence_of(view), view.blanche[other], habits, signs_of(view, other))


def believed(view: View, habits: Habits) -> Hands:
    """Every hand that fits what a seat knows. An exchange that is not given was a usual one."""
    hands = fitting_the_calls(view, habits)
    if not lacks_exchange(view):
        return hands
    weights = placings_of(view, habits, evidence_of(view).unseen, *hands).of_hands
    return Hands(hands.masks, weights / weights.sum())


def hands_that_fit(
    evidence: Evidence, blanche: bool, habits: Habits, signs: Signs = NO_SIGNS
) -> Hands:
    """Every hand that fits the evidence, and any carte blanche that its holder announced."""
    masks, weights = np.empty(_MOST_HANDS, np.int64), np.empty(_MOST_HANDS)
    count = gather(habits, evidence, new_rng(0), masks, weights)
    masks, weights = masks[:count], weights[:count]
    if signs.dealt:  # He holds all that he showed, but for as many as he took.
        possible = np.bitwise_count(masks & ~signs.dealt) == evidence.took
        masks, weights = masks[possible], weights[possible]
    elif blanche:  # He drew every court card that he holds, and threw none.
        drawn = np.bitwise_count(masks & (COURTS | ~evidence.unseen)) <= evidence.took
        possible = drawn & (np.bitwise_count(evidence.unseen & ~masks & ~COURTS) >= evidence.took)
        masks, weights = masks[possible], weights[possible]
    if signs.unshown:
        possible = _not_yet_out(masks, signs)
        masks, weights = masks[possible], weights[possible]
    if not len(masks):
        raise InputError(
            f"no hand of {SEATS[evidence.opponent]}'s fits all that he has called, shown and played"
        )
    return Hands(masks, weights / weights.sum())


def holding_each(masks: Ints) -> NDArray[np.bool_]:
    """By hand and a card's bit, whether the one holds the other."""
    as_bytes = masks.astype("<u4")[:, None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").view(np.bool_)


def whereabouts(hands: Hands, played: Cards) -> dict[str, float]:
    """For each card that the opponent may still hold, the chance that he does."""
    chances = np.minimum(np.einsum("h,hc->c", hands.chances, holding_each(hands.masks)), 1)
    held = {card: float(chances[BIT[card]]) for card in PACK if card not in played}
    return {card: chance for card, chance in held.items() if chance}


def position_of(view: View, claims: Ints) -> tuple[OpenPosition, int, int]:
    """The position before this trick without the other hand, the cards gone, and the lead."""
    count = declared(blanche_of(view), claims_of(claims, ELDER), claims_of(claims, YOUNGER))
    first, second = map(int, count)
    tricks, pique = tricks_of(view.played), pique_in(first, second)
    for trick in tricks:
        if pique > 0:
            pique = pique - 1 if trick.winner == ELDER else NO_PIQUE
    hand = mask_of(view.hand)
    position = OpenPosition(
        *((hand, 0) if view.seat == ELDER else (0, hand)),
        tricks[-1].winner if tricks else ELDER,
        sum(trick.winner == ELDER for trick in tricks),
        sum(trick.winner != trick.leader for trick in tricks),
        *(pique, first, second),
    )
    return (
        position,
        mask_of(view.played[: 2 * len(tricks)]),
        mask_of(view.played[2 * len(tricks) :]),
    )
