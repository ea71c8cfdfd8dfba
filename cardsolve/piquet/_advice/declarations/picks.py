"""What the solved table declares in a view, and which other picks are worth trying."""

from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.claims import claim_of
from cardsolve.piquet._model.abstraction import LESS, Habits
from cardsolve.piquet._model.declaring import Choice, choice_at
from cardsolve.piquet._model.inference import claims_heard, evidence_of
from cardsolve.piquet._model.sinking import (
    option_claim,
)
from cardsolve.piquet._rules.cards import SUITS, cards_in, mask_of, of_suit
from cardsolve.piquet._rules.declarations import POINT, Pick, everything, legal_picks, pick_text
from cardsolve.piquet._rules.view import View

_MOST_PICKS = 10


@kernel
def _look_up(claims: Ints, seat: int, kind: int, hand: int, opposing: int) -> tuple[Choice, int]:
    choice = choice_at(claims, seat, kind, hand, opposing)
    return choice, option_claim(kind, LESS, hand, choice.best).cards


def _choice(view: View) -> tuple[Choice, int]:
    """The seat's choice as the abstraction sees it, and the cards of its option "less"."""
    evidence = evidence_of(view)
    hand, opposing = mask_of(view.hand), evidence.unseen | evidence.known
    return _look_up(claims_heard(view), view.seat, len(view.picks), hand, opposing)


def table_mix(view: View, habits: Habits) -> dict[str, float]:
    """How often the solved table takes each pick, the likeliest first."""
    choice, less = _choice(view)
    picks = everything(view.phase, view.hand), everything(view.phase, cards_in(less)), ()
    row = habits.sinking[view.seat, choice.bucket, choice.node]
    chances = [1.0] if choice.has_sunk else row.tolist()
    mix: dict[str, float] = {}
    for pick, chance in zip(picks, chances, strict=False):
        if chance:
            mix[pick_text(pick)] = mix.get(pick_text(pick), 0.0) + chance
    return dict(sorted(mix.items(), key=lambda item: -item[1]))


def picks_to_try(view: View) -> list[Pick]:
    """Everything, nothing, and the sinkings that give up least."""
    kind, full = len(view.picks), everything(view.phase, view.hand)
    if _choice(view)[0].is_beaten:
        return [full]
    if view.phase == POINT:  # The top of a suit, or the best suit without its top card.
        suits = [of_suit(view.hand, suit) for suit in SUITS]
        tops = [(cards[:size],) for cards in suits for size in range(3, len(cards) + 1)]
        picks: list[Pick] = [*tops, (full[0][1:],)]
    else:
        picks = legal_picks(view.phase, view.hand)
    picks.sort(key=lambda pick: (-claim_of(kind, pick).points, -claim_of(kind, pick).key))
    return list(dict.fromkeys([full, (), *picks]))[:_MOST_PICKS]
