"""A round as a `cardsolve.Game`, on top of the plain rules engine."""

import functools
import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from cardsolve._efg.protocol import Chance, Decision, End, Turn
from cardsolve.truc._graph import winner_of
from cardsolve.truc._hands import names
from cardsolve.truc._payoffs import Payoffs
from cardsolve.truc._rules import HAND_SIZE, SEATS, Hand, Round, Rules


class Deal(NamedTuple):
    """A state: every hand dealt so far, seat by seat, and the round once both are dealt."""

    hands: tuple[Hand, ...] = ()
    round: Round | None = None

    def seen_by(self, seat: int) -> str:
        """All that a seat knows."""
        own = " then ".join(" ".join(hand) for hand in self.hands[seat::2])
        return f"{SEATS[seat]} [{own}] {' '.join(self.round.history if self.round else ())}".strip()


@functools.cache
def _draws(rules: Rules, gone: Hand) -> dict[Hand, Fraction]:
    """The chance of each hand, from the pack less the cards that are gone."""
    left = Counter(rules.pack) - Counter(gone)
    ways = {
        hand: math.prod(math.comb(left[card], count) for card, count in Counter(hand).items())
        for hand in names(rules.ranks, HAND_SIZE)
    }
    total = math.comb(left.total(), HAND_SIZE)
    return {hand: Fraction(count, total) for hand, count in ways.items() if count}


class RoundGame:
    """One round. At a score it pays the non-dealer's win chance less a half."""

    def __init__(self, payoffs: Payoffs, redeal: bool) -> None:
        self._payoffs, self._redeal = payoffs, redeal

    def start(self) -> Deal:
        """The state before the deal."""
        return Deal()

    def turn(self, state: Deal) -> Turn:
        """What happens in a state."""
        hands, played = state
        if played is None or played.redeal_due:
            return Chance(_draws(self._payoffs.rules, hands[-1] if len(hands) % 2 else ()))
        if played.over:
            paid = self._payoffs.of(winner_of(played._situation), played.stake)
            return End(paid if played.score is None else paid - 0.5)
        actions = [action for action in played.actions() if self._redeal or action != "propose"]
        return Decision(played.seat, state.seen_by(played.seat), actions)

    def after(self, state: Deal, move: Hand | str) -> Deal:
        """The state after a hand is dealt or an action is taken."""
        hands, played = state
        if isinstance(move, str):
            assert played is not None
            return Deal(hands, played.play(move))
        if len(hands) % 2 == 0:
            return Deal((*hands, move), played)
        both, (rules, score, *_) = (hands[-1], move), self._payoffs
        return Deal((*hands, move), played.redeal(both) if played else Round.of(both, score, rules))
