"""The opponent's range, inferred from one seat's view.

Some views leave out *dead cards*, which are out of play but which the opponent cannot tell from the
seat's own. In a deal that is given without its exchange, they are the seat's discards. For a
Younger who took nothing, they are the last three cards of the talon. They must be allowed for, or
the opponent would know the seat's hand as the only cards that he has not seen.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsolve._cfr.arrays import Floats, Ints
from cardsolve._cfr.jit import kernel
from cardsolve._core.errors import InputError
from cardsolve._core.memo import memoise
from cardsolve.piquet._blueprint.abstraction import (
    ALL,
    HISTORIES,
    LESS,
    SINKING_BUCKET_NAMES,
    SINKING_TRAITS,
    Habits,
    observations_in,
)
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._blueprint.declarations import STRENGTH, Pair, declarations_of
from cardsolve.piquet._blueprint.equity import is_last_deal
from cardsolve.piquet._blueprint.exchange import feature_sum
from cardsolve.piquet._blueprint.likelihood import (
    NO_CONSTRAINT,
    Constraint,
    Knowledge,
    constraint_at,
    list_hands,
)
from cardsolve.piquet._masks import (
    COURTS,
    PACK_MASK,
    PER_CARD,
    POINT_AT,
    SET_AT,
    card_matrix,
    count_declarations,
    declaration_of,
    declarations_in,
    first_subset,
    new_rng,
    next_subset,
    size,
)
from cardsolve.piquet._open.position import OpenPosition, after_trick_won_by, before_first_lead
from cardsolve.piquet._rules.counts import BLANCHE_POINTS
from cardsolve.piquet._rules.declarations import CLASSES, EQUAL, GOOD, NOT_GOOD, Call
from cardsolve.piquet._rules.forms import (
    BONUS_AT,
    ELDER,
    ELDERS_SHARE,
    REPIQUE_POINTS,
    SEATS,
    TALON_SIZE,
    TWO_HAND,
    YOUNGER,
)
from cardsolve.piquet._rules.pack import BIT, PACK, Cards, mask_of, of_suit
from cardsolve.piquet._rules.standing import Standing
from cardsolve.piquet._rules.tricks import finished_tricks
from cardsolve.piquet._rules.two_hand import View

_MOST_HANDS = 125_970  # Twelve cards from twenty.


class Range(NamedTuple):
    """The hands that a player may hold, with chances that sum to 1."""

    masks: Ints
    chances: Floats

    def sampled(self, most: int) -> tuple[Ints, Floats]:
        """The places of at most so many hands, and weights by which they stand for all."""
        if len(self.masks) <= most:
            return np.arange(len(self.masks)), self.chances
        places, hits = np.unique(self._systematic_sample(most), return_counts=True)
        return places, hits / most

    def _systematic_sample(self, count: int) -> Ints:
        """The places of evenly spaced draws, in which a likely hand comes more than once."""
        # The list is in the order of the cards, so a fixed shuffle keeps its period out of step.
        order = np.random.default_rng(0).permutation(len(self.masks))
        steps = (np.arange(count) + 0.5) / count
        return order[np.searchsorted(np.cumsum(self.chances[order])[:-1], steps)]


def sampling_error(drawn: Floats, deviations: Floats) -> Floats:
    """The standard error of a mean over a sample, from each row's weight and its deviation.

    A row that was sure to be in the sample has no weight here.
    """
    return np.asarray(np.sqrt(((drawn * deviations) ** 2).sum(axis=0)))


def blanche_of(view: View) -> Pair:
    """Each seat's points for carte blanche. One who has not yet spoken has none."""
    points = [BLANCHE_POINTS if announced else 0 for announced in view.blanche]
    elder, younger = (*points, 0, 0)[:2]
    return elder, younger


def _consistent_strength(opponent: int, kind: int, call: Call, own: int) -> int:
    """Any strength of the opponent's that would have led to this call, against one's `own`."""
    if opponent == ELDER:
        return call.size * PER_CARD + (call.height or 0)
    if kind == POINT_AT and call.height is None:
        return (call.size + 1) * PER_CARD if call.answer == NOT_GOOD else 0
    return {GOOD: own - 1, EQUAL: own, NOT_GOOD: own + 1}.get(call.answer or "", 0)


def declarations_heard(view: View) -> Ints:
    """The array of declarations so far. For any that is not shown, it has a strength that fits."""
    declarations, other = np.zeros((2, 3, 3), np.int64), 1 - view.seat
    for kind, pick in enumerate(view.picks):
        declarations[view.seat, kind] = declaration_of(kind, pick)
    for kind, call in enumerate(view.calls):
        declarations[other, kind, STRENGTH] = _consistent_strength(
            other, kind, call, declarations[view.seat, kind, STRENGTH]
        )
    for kind, pick in enumerate(view.shown[other]):
        if pick:
            declarations[other, kind] = declaration_of(kind, pick)
    return declarations


def position_of(view: View, declarations: Ints) -> tuple[OpenPosition, int, int]:
    """The position before this trick without the other hand, the cards gone, and the lead."""
    both = declarations_of(declarations, ELDER), declarations_of(declarations, YOUNGER)
    first, second = map(int, count_declarations(blanche_of(view), *both))
    hands = (mask_of(view.hand), 0) if view.seat == ELDER else (0, mask_of(view.hand))
    position = before_first_lead(*hands, (first, second))
    tricks = finished_tricks(TWO_HAND, view.played)
    for trick in tricks:
        position = after_trick_won_by(position, trick.winner)
    gone = 2 * len(tricks)
    return position, mask_of(view.played[:gone]), mask_of(view.played[gone:])


def knowledge_of(view: View) -> Knowledge:
    """What a seat knows of the other's hand, once both have exchanged."""
    other, own = 1 - view.seat, mask_of(view.dealt + view.drawn)
    unseen = PACK_MASK ^ own ^ mask_of(view.seen + view.turned_up)
    known = mask_of([*view.seen[: view.took[YOUNGER]], *_shown_by(view, other), *view.played])
    known &= ~own
    lacking = 0
    for trick in finished_tricks(TWO_HAND, view.played):
        suit_led, suit_played = (card[1] for card in trick.cards)
        if trick.leader == view.seat and suit_played != suit_led:
            lacking |= mask_of(of_suit(PACK, suit_led))
    free = unseen & ~known & ~lacking
    return Knowledge(
        other,
        known,
        free,
        unseen,
        view.took[other],
        _constraints(view, other),
        _sinking_again(view),
    )


def opponents_knowledge(view: View) -> Knowledge:
    """What the opponent knows of a seat's hand before the play, if he knows what it has seen."""
    seat, seen = view.seat, mask_of(seen_by_the_other(view))
    unseen, known = mask_of(view.dealt + view.drawn) ^ seen, seen | mask_of(_shown_by(view, seat))
    free = unseen & ~known
    return Knowledge(
        seat, known, free, unseen, view.took[seat], _constraints(view, seat), _sinking_again(view)
    )


def seen_by_the_other(view: View) -> Cards:
    """The cards that Younger drew from among those which Elder left."""
    if view.seat == ELDER or not view.took[ELDER]:
        return ()
    return view.drawn[: ELDERS_SHARE - view.took[ELDER]]


def _shown_by(view: View, seat: int) -> list[str]:
    return [card for pick in view.shown[seat] for each in pick for card in each]


def _sinking_again(view: View) -> float:
    return SINKING_AGAIN if is_last_deal(view.standing) else 0.0


def _constraints(view: View, seat: int) -> tuple[Constraint, Constraint, Constraint]:
    """What the calls so far say of a seat's picks."""
    declarations, constraints = declarations_heard(view), [NO_CONSTRAINT] * 3
    for kind in range(len(view.calls)):
        found = constraint_at(declarations, seat, kind, bool(view.shown[seat]))
        constraints[kind] = Constraint(*map(int, found))
    return constraints[0], constraints[1], constraints[2]


class RuleHints(NamedTuple):
    """What the rule options give away about a seat's hand, beyond the usual `Knowledge`.

    Attributes:
        dealt: The hand that it showed as carte blanche, or 0.
        unshown: Au cent, a bit for each class that it has won, or may have, and has not yet shown.
        too_many: The points in those that would have counted it out, and so ended the deal.
    """

    dealt: int = 0
    unshown: int = 0
    too_many: int = 0


def rule_hints(view: View, seat: int) -> RuleHints:
    """The hints about either seat's hand. Both players have them."""
    dealt = mask_of(view.blanche_cards) if view.blanche[seat] else 0
    if not (view.rules.target and view.standing) or view.shown[seat]:
        return RuleHints(dealt)
    answers = [call.answer for call in view.calls if call.answer is not None]
    wins = (GOOD,), (NOT_GOOD, "")  # By seat.
    unshown = sum(1 << kind for kind, answer in enumerate(answers) if answer in wins[seat])
    needs = view.rules.target - view.standing[:2][seat]
    other_scored = view.blanche[1 - seat] or GOOD in answers
    if seat == YOUNGER and len(answers) == len(CLASSES) and not other_scored:
        needs = min(needs, max(BONUS_AT, needs - REPIQUE_POINTS))
    return RuleHints(dealt, unshown, needs - blanche_of(view)[seat])


@kernel
def _add_up_classes(hands: Ints, classes: int, out: Ints) -> None:
    for number in range(len(hands)):
        declarations = declarations_in(hands[number])
        for kind in range(3):
            out[number] += declarations[kind].points * ((classes >> kind) & 1)


def _not_yet_out(masks: Ints, hints: RuleHints) -> NDArray[np.bool_]:
    """Which hands would not have counted out already, or all if none.

    Nobody is expected to sink what wins the game.
    """
    points = np.zeros_like(masks)
    _add_up_classes(masks, hints.unshown, points)
    short = points < hints.too_many
    return short if short.any() else ~short


# Dead cards.

USUAL_EXCHANGE = ELDERS_SHARE, TALON_SIZE - ELDERS_SHARE  # The cards that each seat takes.


class DeadCardOdds(NamedTuple):
    """The two marginals of the joint odds of the dead cards and the opposing hand.

    Attributes:
        dead: Each set of cards that they may be, as a mask. Play does not change this list.
        of_dead: The weight of each.
        of_hands: The weight of each opposing hand.
    """

    dead: Ints
    of_dead: Floats
    of_hands: Floats


def lacks_exchange(view: View) -> bool:
    """Whether a deal is given without its exchange. Otherwise Elder has taken a card."""
    return not any(view.took)


def has_unknown_dead_cards(view: View) -> bool:
    """Whether the view of a seat that has exchanged leaves out dead cards."""
    return not (view.took[view.seat] or view.turned_up)


class _Known(NamedTuple):
    """What a seat knows of where the cards are."""

    seat: int
    own: int
    unseen: int
    other_took: int  # If the view says.
    other_dealt: int  # Every card that the opponent may have been dealt.


@kernel
def _add_dead_card_odds(
    keeping: NDArray[np.float32],
    known: _Known,
    hands: Ints,
    chances: Floats,
    odds: Floats,
    sums: DeadCardOdds,
) -> None:
    """Add up each way to place the cards, by the odds of both discards. `odds` is scratch."""
    seat, own, unseen, other_took, other_dealt = known
    dead = sums.dead
    for at in range(len(dead)):
        odds[at] = math.exp(feature_sum(keeping[seat], own | dead[at], dead[at]))
    for number in range(len(hands)):
        out = unseen ^ hands[number]
        cards = first_subset(out, USUAL_EXCHANGE[seat])
        while cards >= 0:
            place, thrown = np.searchsorted(dead, cards), out ^ cards
            if size(thrown & other_dealt) >= other_took:
                his = math.exp(feature_sum(keeping[1 - seat], hands[number] | thrown, thrown))
                weight = chances[number] * odds[place] * his
                sums.of_dead[place] += weight
                sums.of_hands[number] += weight
            cards = next_subset(cards, out)


def dead_card_odds(
    view: View, habits: Habits, unseen: int, hands: Ints, chances: Floats
) -> DeadCardOdds:
    """Weigh the dead cards and some opposing hands, by how likely both discards are."""
    cards = [1 << bit for bit in range(32) if (unseen >> bit) & 1]
    dead = np.sort([*map(sum, itertools.combinations(cards, USUAL_EXCHANGE[view.seat]))])
    sums = DeadCardOdds(dead, np.zeros(len(dead)), np.zeros(len(hands)))
    # Nobody chose the cards that Younger left in the talon.
    keeping = habits.keeping if lacks_exchange(view) else np.zeros_like(habits.keeping)
    other, dealt = 1 - view.seat, PACK_MASK
    if view.blanche[other]:
        dealt = mask_of(view.blanche_cards) or PACK_MASK ^ COURTS
    known = _Known(view.seat, mask_of(view.dealt), unseen, view.took[other], dealt)
    _add_dead_card_odds(keeping, known, hands, chances, np.empty(len(dead)), sums)
    return sums


# The range.

# How often the bot declares less, and nothing, in a last deal: the benchmarks' part
# `piquet-last-sinking` counts it. By seat, for a point, sequences, a set that cannot be beaten, and
# a trio that can.
_LAST_DEAL_SINKING = np.array(
    [
        [(0.04, 0.01), (0.03, 0.03), (0.02, 0.03), (0.07, 0.28)],
        [(0.02, 0.05), (0.02, 0.04), (0.02, 0.02), (0.04, 0.09)],
    ]
)
SINKING_AGAIN = 0.13  # The mean of those two, once it has sunk an earlier class.


@memoise(4)
def _wary_habits(blueprint: Blueprint) -> Habits:
    """The blueprint's habits, with every sinking expected at least as often as in a last deal."""
    habits = blueprint._habits
    set_trait = list(SINKING_TRAITS).index("set")
    is_beatable = np.array([name[set_trait] == "trio" for name in SINKING_BUCKET_NAMES])
    observations = np.array([len(observations_in(history)) for history in range(HISTORIES)])
    expected = habits.expected.copy()
    for seat in ELDER, YOUNGER:  # Younger chooses after one more observation than Elder.
        kinds = np.clip(observations - seat, POINT_AT, SET_AT)  # The class, by history.
        is_weak_trio = is_beatable[:, None] & (kinds == SET_AT)  # By bucket and history.
        rows = np.where(is_weak_trio, SET_AT + 1, kinds)
        sinkings = np.maximum(expected[seat, ..., LESS:], _LAST_DEAL_SINKING[seat, rows])
        sinkings /= np.maximum(sinkings.sum(axis=-1, keepdims=True), 1)
        expected[seat, ..., LESS:], expected[seat, ..., ALL] = sinkings, 1 - sinkings.sum(axis=-1)
    return habits._replace(expected=expected)


def habits_at(standing: Standing | None, blueprint: Blueprint) -> Habits:
    """What a player expects of his opponent. In a last deal, that he may sink for the Rubicon."""
    return _wary_habits(blueprint) if is_last_deal(standing) else blueprint._habits


def range_from_calls(view: View, habits: Habits) -> Range:
    """The opponent's range. His discard counts towards it only if the view has an exchange."""
    other, knowledge = 1 - view.seat, knowledge_of(view)
    return consistent_range(knowledge, view.blanche[other], habits, rule_hints(view, other))


def opposing_range(view: View, habits: Habits) -> Range:
    """The opponent's range. An exchange that the view does not give is taken to be a usual one."""
    hands = range_from_calls(view, habits)
    if not lacks_exchange(view):
        return hands
    weights = dead_card_odds(view, habits, knowledge_of(view).unseen, *hands).of_hands
    return Range(hands.masks, weights / weights.sum())


def consistent_range(
    knowledge: Knowledge, blanche: bool, habits: Habits, hints: RuleHints
) -> Range:
    """Every hand that fits what is known, and any carte blanche that its holder announced."""
    masks, weights = np.empty(_MOST_HANDS, np.int64), np.empty(_MOST_HANDS)
    count = list_hands(habits, knowledge, new_rng(0), masks, weights)
    masks, weights = masks[:count], weights[:count]
    if hints.dealt:  # He holds all that he showed, but for as many as he took.
        possible = np.bitwise_count(masks & ~hints.dealt) == knowledge.took
        masks, weights = masks[possible], weights[possible]
    elif blanche:  # He drew every court card that he holds, and threw none.
        drawn = np.bitwise_count(masks & (COURTS | ~knowledge.unseen)) <= knowledge.took
        possible = drawn & (np.bitwise_count(knowledge.unseen & ~masks & ~COURTS) >= knowledge.took)
        masks, weights = masks[possible], weights[possible]
    if hints.unshown:
        possible = _not_yet_out(masks, hints)
        masks, weights = masks[possible], weights[possible]
    if not len(masks):
        name = SEATS[knowledge.opponent]
        raise InputError(f"no hand of {name}'s fits all that he has called, shown and played")
    return Range(masks, weights / weights.sum())


def holding_chances(hands: Range, played: Cards) -> dict[str, float]:
    """For each card that the opponent may still hold, the chance that he does."""
    chances = np.minimum(np.einsum("h,hc->c", hands.chances, card_matrix(hands.masks)), 1)
    held = {card: float(chances[BIT[card]]) for card in PACK if card not in played}
    return {card: chance for card, chance in held.items() if chance}
