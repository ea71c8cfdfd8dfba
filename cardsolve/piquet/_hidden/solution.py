"""One public state, solved: what each hand plays, what its cards are worth, and the next state.

Cards are given by their bits. In the subgame a hand is its bucket and a card is its representative,
and `Solution` translates both ways.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from cardsolve._cfr import updates
from cardsolve._cfr.arrays import Floats
from cardsolve._cfr.gadget import Gadget
from cardsolve._cfr.loop import Certified, Stop, converge, converge_quietly
from cardsolve._core.errors import InputError
from cardsolve.piquet._blueprint.beliefs import Range, sampling_error
from cardsolve.piquet._hidden.abstraction import Abstraction
from cardsolve.piquet._hidden.cfr import SubgameCFR
from cardsolve.piquet._hidden.pruning import plausibility
from cardsolve.piquet._hidden.ranges import LEFT_OUT, NO_OPT_OUT, PublicRange, PublicState, by_seat
from cardsolve.piquet._hidden.subgame import legal_cards
from cardsolve.piquet._masks import card_matrix
from cardsolve.piquet._rules.forms import SEATS
from cardsolve.piquet._rules.pack import cards_in

_ALGORITHM = updates.named("dcfr")
_TIE_BREAK = 1e-30  # A weight that counts only where all others are 0.
# A search's own error, as the benchmark `piquet-errors` finds it against exact solves: a least one
# in points, and a share of what hidden cards add to a card's open-hand value.
LEAST_ERROR, _SHARE_IN_DOUBT = 0.1, 1 / 3


class CardValue(NamedTuple):
    """What one card is worth to one hand, which plays its best afterwards.

    Attributes:
        value: The mover's payoff.
        stderr: Its standard error, from the sample of opposing hands and from the lines left out.
        worst: What he expects against the opposing hand that suits the card least.
        most: And against the one that suits it most.
        probability: How often the hand plays it.
    """

    value: float
    stderr: float
    worst: float
    most: float
    probability: float


def _gadget(opposing: PublicRange, weight: float) -> Gadget:
    """The believed range always enters. A hand that has an opt-out value may add to its weight."""
    may_opt = opposing.opt_out != NO_OPT_OUT
    extra = np.where(may_opt, opposing.prior, 0) * weight / opposing.reach
    return Gadget.adding(opposing.chances, extra, np.where(may_opt, opposing.opt_out, 0))


def _solved(engine: SubgameCFR, stop: Stop, job: str | None) -> Certified:
    if job is None:
        return converge_quietly(engine, _ALGORITHM, stop)
    policy, result = converge(engine, _ALGORITHM, stop, job, time.perf_counter())
    return Certified(policy, result.value, result.lower, result.upper)


class Solution:
    """An abstraction, solved. With a `job`, the solve shows its progress under that name.

    Attributes:
        state: What was solved.
        exact: Whether the subgame has every hand and every card.
        certified: The bounds of the solve, for Elder.
    """

    def __init__(self, abstraction: Abstraction, job: str | None = None) -> None:
        self.state, self.exact = abstraction.state, abstraction.exact
        self._game, self._tuning = game, tuning = abstraction.game, abstraction.tuning
        self._representatives = abstraction.representatives
        self._preference = abstraction.preference
        self._seat = seat = self.state.root.seat
        self._own, self._other = abstraction.buckets[seat], abstraction.buckets[1 - seat]

        gadget = _gadget(self._other.range, tuning.gadget_weight)
        self._engine = engine = SubgameCFR(game, seat, self._own.range.chances, gadget)
        self.certified = _solved(engine, tuning.stop(game.size), job)

        # The mix of the first card, by bucket and card. Rare cards go from the average too.
        first, average = game.first_sequences, engine.average(seat)
        mix = np.where(first > 0, average[first], 0)
        mix[mix < tuning.threshold * mix.sum(axis=1, keepdims=True)] = 0
        self._mix = mix / mix.sum(axis=1, keepdims=True)
        average[first[first > 0]] = self._mix[first > 0]

        # The opponent's range as it leaves the gadget, and by sequence the best response to it.
        self._opposing = engine.entering() / engine.entering().sum()
        plan = engine.plan(1 - seat, self._opposing, engine.average(1 - seat))
        self._best = engine.values(seat, plan, slice(None), best=True)

    @property
    def exploitability(self) -> float | None:
        """That of the solve, if it was of the whole game."""
        return max(0.0, self.certified.exploitability) if self.exact else None

    def place_of(self, hand: int) -> int:
        """Where a hand is in the mover's range."""
        return int(np.flatnonzero(self.state.ranges[self._seat].masks == hand)[0])

    def _bucket_of(self, hand: int) -> int:
        return int(self._own.places[self.place_of(hand)])

    def covers(self, hand: int) -> bool:
        """Whether a hand of the mover's was solved for, and not left out of the sample."""
        return self._bucket_of(hand) != LEFT_OUT

    @property
    def opposing(self) -> Range:
        """The opponent's whole range, with the weight that the gadget has added to some hands."""
        masks, chances = self.state.ranges[1 - self._seat].hands
        raised = self._opposing / self._other.range.chances
        chances = chances * self._other.spread(raised, 1.0)
        return Range(masks, chances / chances.sum())

    @property
    def opposing_sample(self) -> tuple[Range, Floats]:
        """A real hand for each opposing bucket, and the chances of those sampled at random."""
        buckets, first = np.unique(self._other.places, return_index=True)
        masks = self.state.ranges[1 - self._seat].masks[first[buckets != LEFT_OUT]]
        return Range(masks, self._opposing), self._other.drawn

    def probabilities(self, hand: int) -> dict[int, float]:
        """How often a hand plays each legal card, by its bit."""
        bits = np.flatnonzero(card_matrix(legal_cards(np.array([hand]), self.state.led)))
        played, preference = self._representatives[bits], self._preference[bits]
        shares = preference / np.bincount(played, preference)[played]  # Among touching cards.
        shares[shares < self._tuning.threshold] = 0
        shares /= np.bincount(played, shares)[played]
        chances = self._mix[self._bucket_of(hand), played] * shares
        return dict(zip(bits.tolist(), chances.tolist(), strict=True))

    def values(self, hand: int) -> Floats:
        """By the bit of each legal card, what a hand gets by playing it and its best afterwards."""
        bucket = self._bucket_of(hand)
        values = self._best[self._game.first_sequences[bucket]] + self._refunds(bucket)
        return np.asarray(values[self._representatives])

    def _refunds(self, bucket: int) -> Floats:
        """By card, how much of its penalty is added back to its value.

        The penalty is no part of the deal's payoff, but to refund it all could put a card that is
        never played above those that are. A search overrates a card that loses with open hands, so
        its shortfall is put at a weighted mean of that loss and the one that the search finds.
        """
        mix, penalty = self._mix[bucket], self._tuning.penalty
        charged, paid = self._best[self._game.first_sequences[bucket]], self._game.penalties[bucket]
        short = (mix * charged).sum() - charged
        return np.asarray(np.minimum(paid, paid[mix > 0].min() + short * penalty / (1 + penalty)))

    def against_each(self, hand: int, bit: int) -> Floats:
        """What a hand expects from a card against each of the `opposing_sample`."""
        engine, game, seat = self._engine, self._game, self._seat
        bucket, played = self._bucket_of(hand), int(self._representatives[bit])
        strategy = engine.best_strategy(seat, self._best, game.first_sequences[bucket, played])
        alone = np.zeros(len(self._mix))
        alone[bucket] = 1
        plan = engine.plan(seat, alone, strategy)
        his = engine.values(1 - seat, plan, game.spans[played], best=False)[: len(self._opposing)]
        return np.asarray(self._refunds(bucket)[played] - his)

    def search_error(self, hand: int, bit: int) -> float:
        """The standard error of a card's value that comes from the lines and hands left out."""
        if self.exact:
            return 0.0
        game, value = self._game, self.values(hand)[bit]
        place = self._bucket_of(hand), self._representatives[bit]
        found = self._best[game.first_sequences[place]] + game.penalties[place]
        added = abs(value - game.open_means[place]) + abs(found - value)
        return math.hypot(LEAST_ERROR * self._tuning.point, _SHARE_IN_DOUBT * added)

    def card_values(self, hand: int) -> dict[int, CardValue]:
        """What each legal card is worth to a hand, by its bit."""
        bucket, values, by_bit = self._bucket_of(hand), self.values(hand).tolist(), {}
        # A value keeps the part of its penalty that is not refunded. Its worst and most keep none.
        unrefunded = self._game.penalties[bucket] - self._refunds(bucket)
        for bit, chance in self.probabilities(hand).items():
            against = self.against_each(hand, bit)
            found = against + unrefunded[self._representatives[bit]]
            # Neither that nor rounding must leave the value outside them.
            worst, most = (float(pick(found, initial=values[bit])) for pick in (np.min, np.max))
            sampling = float(sampling_error(self._other.drawn, against - values[bit]))
            stderr = math.hypot(sampling, self.search_error(hand, bit))
            by_bit[bit] = CardValue(values[bit], stderr, worst + 0.0, most + 0.0, chance)
        return by_bit

    def _trembling(self, played: int) -> Floats:
        """By bucket, the chance of a card in a slip. A card that loses little is likelier."""
        first = self._game.first_sequences
        values = np.where(first > 0, self._best[first], -np.inf)
        losses = values.max(axis=1, keepdims=True) - values
        shares = plausibility(losses, self._tuning.point) ** 2
        return np.asarray(shares[:, played] / shares.sum(axis=1))

    def likelihoods(self, bit: int, tremble: float) -> Floats:
        """How likely each hand of the mover's range is to play a card, if it may.

        A share `tremble` of his cards are slips. A hand that was left out of the sample is taken to
        play as the others do on average.
        """
        own, played = self._own, self._representatives[bit]
        holders = self._game.first_sequences[:, played] > 0
        touching = np.flatnonzero(self._representatives == played)
        held = card_matrix(self.state.ranges[self._seat].masks)[:, touching]
        evenly = 1 / np.maximum(held.sum(axis=1), 1)
        if not holders.any():
            return np.asarray(tremble * evenly)

        def by_hand(by_bucket: Floats) -> Floats:
            mean = np.average(by_bucket[holders], weights=own.range.chances[holders])
            return own.spread(by_bucket, mean)

        total = np.einsum("hc,c->h", held, self._preference[touching])
        solved = by_hand(self._mix[:, played]) * self._preference[bit] / np.where(total, total, 1)
        slips = tremble * by_hand(self._trembling(played)) * evenly
        return np.asarray((1 - tremble) * solved + slips)

    def _opponents_opt_outs(self, bit: int) -> Floats:
        """By opposing hand, its best-response value against the hands that play a card."""
        engine, game, seat, tremble = self._engine, self._game, self._seat, self._tuning.tremble
        played = int(self._representatives[bit])
        if played not in game.spans or not self._preference[bit]:  # It is not in the subgame.
            return np.full(len(self._other.places), NO_OPT_OUT)
        chances = (1 - tremble) * self._mix[:, played] + tremble * self._trembling(played)
        chances *= self._own.range.chances

        # A hand that comes only by a slip has no average strategy there, and plays its best.
        first = game.first_sequences
        best = engine.best_strategy(seat, self._best, first[first[:, played] > 0, played])
        strategy = engine.average(seat).copy()
        strategy[first[first > 0]] = 0
        plan = engine.plan(seat, chances / chances.sum(), strategy + _TIE_BREAK * best)
        most = engine.values(1 - seat, plan, game.spans[played], best=True)
        return self._other.spread(most[: len(self._opposing)], NO_OPT_OUT)

    def after(self, bit: int) -> PublicState:
        """The state once a card has been played, with new ranges and opt-out values."""
        seat, card, led, tuning = self._seat, 1 << bit, self.state.led, self._tuning
        own, other = self.state.ranges[seat], self.state.ranges[1 - seat]
        if not own.can_play(card, led).any():
            raise InputError(
                f"no hand of {SEATS[seat]}'s can play {cards_in(card)[0]}, after all that he has "
                "called, shown and played"
            )
        slack = tuning.slack * tuning.point
        # A hand of the mover's that has no opt-out value yet gets the most that it could have here.
        most = self._own.spread(self._best[: len(self._mix)] + slack, NO_OPT_OUT)
        own = own._replace(opt_out=np.where(own.opt_out == NO_OPT_OUT, most, own.opt_out))
        own = own.after_card(card, led, self.likelihoods(bit, tuning.tremble), tuning.least_reach)
        other = other._replace(opt_out=self._opponents_opt_outs(bit) + slack, reach=1.0)
        return self.state.after(card, by_seat(seat, own, other))._replace(searched=not self.exact)
