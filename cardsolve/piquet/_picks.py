"""What the solved table declares in a view, and which other picks are worth trying."""

from cardsolve._core.jit import kernel
from cardsolve.piquet._beliefs import Habits
from cardsolve.piquet._bits import Ints
from cardsolve.piquet._cards import ELDER, SUITS, YOUNGER, cards_in, mask_of, of_suit
from cardsolve.piquet._declarations import (
    POINT,
    Pick,
    everything,
    legal_picks,
    pick_text,
)
from cardsolve.piquet._inference import claims_heard, evidence_of
from cardsolve.piquet._showdown import claim_of, claims_in
from cardsolve.piquet._sinking import (
    BIG_AND_GOOD,
    GOOD,
    LESS,
    class_of,
    deciding_node,
    next_node,
    note_on,
    option_claim,
)
from cardsolve.piquet._view import View

_MOST_PICKS = 10


@kernel
def _look_up(
    hand: int, opposing: int, seat: int, kind: int, claims: Ints
) -> tuple[int, int, int, int, bool]:
    full, node, note, sunk = claims_in(hand), 0, 0, False
    for each in range(kind + 1):
        own = claims[YOUNGER, each, 0] if seat == ELDER else full[each].key
        note = note_on(seat, each, claims[ELDER, each, 0], own)
        if each < kind:
            node, sunk = next_node(node, note), sunk or claims[seat, each, 1] < full[each].points
    less = option_claim(kind, LESS, hand, full[kind]).cards
    return class_of(hand, full, opposing), deciding_node(seat, node, note), note, less, sunk


def _place(view: View) -> tuple[int, int, int, int, bool]:
    """A seat's class, node and note, the cards of its option "less", and whether it has sunk."""
    evidence = evidence_of(view)
    cards = mask_of(view.hand), evidence.unseen | evidence.known
    return _look_up(*cards, view.seat, len(view.picks), claims_heard(view))


def _is_beaten(view: View) -> bool:
    """Whether Younger can only say "good", whatever he picks."""
    return view.seat == YOUNGER and _place(view)[2] in (GOOD, BIG_AND_GOOD)


def table_mix(view: View, habits: Habits) -> dict[str, float]:
    """How often the solved table takes each pick, the likeliest first."""
    hand_class, node, _, less, sunk = _place(view)
    picks = everything(view.phase, view.hand), everything(view.phase, cards_in(less)), ()
    chances = [1.0] if sunk else habits.sinking[view.seat, hand_class, node].tolist()
    mix: dict[str, float] = {}
    for pick, chance in zip(picks, chances, strict=False):
        if chance:
            mix[pick_text(pick)] = mix.get(pick_text(pick), 0.0) + chance
    return dict(sorted(mix.items(), key=lambda item: -item[1]))


def picks_to_try(view: View) -> list[Pick]:
    """Everything, nothing, and the sinkings that give up least."""
    kind, full = len(view.picks), everything(view.phase, view.hand)
    if _is_beaten(view):
        return [full]
    if view.phase == POINT:  # The top of a suit, or the best suit without its top card.
        suits = [of_suit(view.hand, suit) for suit in SUITS]
        tops = [(cards[:size],) for cards in suits for size in range(3, len(cards) + 1)]
        picks: list[Pick] = [*tops, (full[0][1:],)]
    else:
        picks = legal_picks(view.phase, view.hand)
    picks.sort(key=lambda pick: (-claim_of(kind, pick).points, -claim_of(kind, pick).key))
    return list(dict.fromkeys([full, (), *picks]))[:_MOST_PICKS]
