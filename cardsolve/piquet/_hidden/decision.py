"""Solve the play at one card, for every hand that the mover may hold."""

import math
import time
from typing import NamedTuple

import numpy as np

from cardsolve._core.errors import InputError
from cardsolve._engine import updates
from cardsolve._engine.arrays import Floats
from cardsolve._engine.loop import Certified, Stop, converge, converge_quietly
from cardsolve.piquet._hidden.cfr import Entry, Regrets
from cardsolve.piquet._hidden.choices import plausibility
from cardsolve.piquet._hidden.game import legal_cards
from cardsolve.piquet._hidden.model import Model
from cardsolve.piquet._hidden.ranges import NO_PROMISE, State, by_seat
from cardsolve.piquet._hidden.sample import SET_ASIDE
from cardsolve.piquet._model.inference import Hands, holding_each
from cardsolve.piquet._rules.cards import SEATS, cards_in

_ALGORITHM = updates.named("dcfr")
_TIE_BREAK = 1e-30  # A weight that counts only where all others are 0.
# A search's own error, as the benchmark `piquet-errors` finds it against exact solves: a least one
# in points, and a share of what hidden cards add to a card's open-hand value.
LEAST_ERROR, _SHARE_IN_DOUBT = 0.1, 1 / 3


class Outlook(NamedTuple):
    """What one card is worth to one hand, which plays its best afterwards.

    Attributes:
        value: The mover's payoff.
        stderr: Its standard error, from opposing hands that were drawn by lot and from the search.
        worst: What he expects against the opposing hand that suits the card least.
        most: And against the one that suits it most.
        probability: How often the hand plays it.
    """

    value: float
    stderr: float
    worst: float
    most: float
    probability: float


def _solved(engine: Regrets, stop: Stop, job: str | None) -> Certified:
    if job is None:
        return converge_quietly(engine, _ALGORITHM, stop)
    policy, result = converge(engine, _ALGORITHM, stop, job, time.perf_counter())
    return Certified(policy, result.value, result.lower, result.upper)


class Decision:
    """A solved model of one state. With a `job`, the solve shows its progress under that name.

    Attributes:
        state: What was solved.
        exact: Whether the model has every hand and every card.
        certified: The bounds of the solve, for Elder.
    """

    def __init__(self, model: Model, job: str | None = None) -> None:
        self.state, self.exact, self._model = model.state, model.exact, model
        self._seat = seat = model.state.spot.seat
        self._own, self._other = model.samples[seat], model.samples[1 - seat]
        game, care = model.game, model.care

        self._engine = engine = Regrets(game, seat, self._own.range.chances, self._entry())
        self.certified = _solved(engine, care.stop(game.size), job)

        rows, average = game.first_rows, engine.average(seat)
        mix = np.where(rows > 0, average[rows], 0)
        mix[mix < care.least * mix.sum(axis=1, keepdims=True)] = 0
        self._mix = mix / mix.sum(axis=1, keepdims=True)  # By hand and card.
        average[rows[rows > 0]] = self._mix[rows > 0]

        self._opposing = engine.entering() / engine.entering().sum()
        plan = engine.plan(1 - seat, self._opposing, engine.average(1 - seat))
        self._best = engine.values(seat, plan, slice(None), best=True)  # By row.

    def _entry(self) -> Entry:
        other = self._other.range
        bound = other.promised != NO_PROMISE
        promised = np.where(bound, other.promised, 0)
        extra = bound * other.unread * self._model.care.caution / other.trust
        return Entry(other.chances, extra, promised)

    @property
    def exploitability(self) -> float | None:
        """That of the solve, if it was of the whole game."""
        return max(0.0, self.certified.exploitability) if self.exact else None

    def place_of(self, hand: int) -> int:
        """Where a hand is in the mover's range."""
        return int(np.flatnonzero(self.state.ranges[self._seat].masks == hand)[0])

    def covers(self, hand: int) -> bool:
        """Whether a hand of the mover's was solved for, and not set aside."""
        return bool(self._own.places[self.place_of(hand)] != SET_ASIDE)

    @property
    def opposing(self) -> Hands:
        """The opponent's range as it was answered: with more weight for hands that would gain."""
        masks, chances = self.state.ranges[1 - self._seat].hands
        raised = self._opposing / self._other.range.chances
        chances = chances * self._other.spread(raised, 1.0)
        return Hands(masks, chances / chances.sum())

    def probabilities(self, hand: int) -> dict[int, float]:
        """How often a hand plays each legal card, by its bit."""
        stand_ins, favour = self._model.stand_ins, self._model.favour
        bits = np.flatnonzero(holding_each(legal_cards(np.array([hand]), self.state.led)))
        shares = favour[bits] / np.bincount(stand_ins[bits], favour[bits])[stand_ins[bits]]
        shares[shares < self._model.care.least] = 0
        shares /= np.bincount(stand_ins[bits], shares)[stand_ins[bits]]
        chances = self._mix[self._own.places[self.place_of(hand)], stand_ins[bits]] * shares
        return dict(zip(bits.tolist(), chances.tolist(), strict=True))

    def values(self, hand: int) -> Floats:
        """By the bit of each legal card, what a hand gets by playing it and its best afterwards."""
        place = self._own.places[self.place_of(hand)]
        values = self._best[self._model.game.first_rows[place]] + self._refunds(place)
        return np.asarray(values[self._model.stand_ins])

    def _refunds(self, place: int) -> Floats:
        """By card, what takes the surcharge out of a hand's values, and keeps their order.

        A card is then worth what the search finds, unless it loses more with open hands. The search
        overrates such a card, so its shortfall is a weighted mean of the two losses.
        """
        game, mix, surcharge = self._model.game, self._mix[place], self._model.care.surcharge
        charged, paid = self._best[game.first_rows[place]], game.surcharges[place]
        short = (mix * charged).sum() - charged
        return np.asarray(
            np.minimum(paid, paid[mix > 0].min() + short * surcharge / (1 + surcharge))
        )

    def search_error(self, hand: int, card_bit: int) -> float:
        """The standard error of a card's value that comes from the lines and hands left out."""
        if self.exact:
            return 0.0
        game, place = self._model.game, self._own.places[self.place_of(hand)]
        bit, value = self._model.stand_ins[card_bit], self.values(hand)[card_bit]
        found = self._best[game.first_rows[place, bit]] + game.surcharges[place, bit]
        added = abs(value - game.open_means[place, bit]) + abs(found - value)
        return math.hypot(LEAST_ERROR * self._model.care.point, _SHARE_IN_DOUBT * added)

    def outlooks(self, hand: int) -> dict[int, Outlook]:
        """What each legal card is worth to a hand, by its bit."""
        values, outlooks = self.values(hand).tolist(), {}
        place = self._own.places[self.place_of(hand)]
        # A value may lean to what its card loses with open hands. The range is the search's own.
        leanings = self._refunds(place) - self._model.game.surcharges[place]
        for bit, chance in self.probabilities(hand).items():
            against = self.against_each(hand, bit)
            found = against - leanings[self._model.stand_ins[bit]]
            # Neither that nor rounding must leave the value outside the range.
            worst, most = (float(pick(found, initial=values[bit])) for pick in (np.min, np.max))
            sampling = math.sqrt(((self._other.drawn * (against - values[bit])) ** 2).sum())
            stderr = math.hypot(sampling, self.search_error(hand, bit))
            outlooks[bit] = Outlook(values[bit], stderr, worst + 0.0, most + 0.0, chance)
        return outlooks

    @property
    def opposing_sample(self) -> tuple[Hands, Floats]:
        """A real hand for each opposing one in the game, and the chances of those drawn by lot."""
        places, first = np.unique(self._other.places, return_index=True)
        masks = self.state.ranges[1 - self._seat].masks[first[places != SET_ASIDE]]
        return Hands(masks, self._opposing), self._other.drawn

    def against_each(self, hand: int, card_bit: int) -> Floats:
        """What a hand expects from a card against each of the `opposing_sample`."""
        engine, game, seat = self._engine, self._model.game, self._seat
        place, bit = self._own.places[self.place_of(hand)], int(self._model.stand_ins[card_bit])
        strategy = engine.best_strategy(seat, self._best, game.first_rows[place, bit])
        plan = engine.plan(seat, 1.0 * (np.arange(len(self._mix)) == place), strategy)
        his = engine.values(1 - seat, plan, game.spans[bit], best=False)[: len(self._opposing)]
        return np.asarray(self._refunds(place)[bit] - his)

    def _carelessly(self, bit: int) -> Floats:
        """How often each of the game's hands plays a card without care.

        It may then play any, but one that loses little is likelier.
        """
        rows = self._model.game.first_rows
        values = np.where(rows > 0, self._best[rows], -np.inf)
        losses = values.max(axis=1, keepdims=True) - values
        shares = plausibility(losses, self._model.care.point) ** 2
        return np.asarray(shares[:, bit] / shares.sum(axis=1))

    def likelihoods(self, bit: int, floor: float) -> Floats:
        """How likely each hand of the mover's range is to play a card, if it may.

        A share `floor` of his cards are careless. A hand that was set aside is taken to play as the
        others do.
        """
        model, own = self._model, self._own
        played = model.stand_ins[bit]
        able = model.game.first_rows[:, played] > 0
        touching = np.flatnonzero(model.stand_ins == played)
        held = holding_each(self.state.ranges[self._seat].masks)[:, touching]
        evenly = 1 / np.maximum(held.sum(axis=1), 1)
        if not able.any():
            return np.asarray(floor * evenly)

        def spread(chances: Floats) -> Floats:
            return own.spread(chances, np.average(chances[able], weights=own.range.chances[able]))

        favours = np.einsum("hc,c->h", held, model.favour[touching])
        solved = spread(self._mix[:, played]) * model.favour[bit] / np.where(favours, favours, 1)
        return np.asarray((1 - floor) * solved + floor * spread(self._carelessly(played)) * evenly)

    def _promises_to_the_opponent(self, bit: int) -> Floats:
        """The most that each opposing hand can get after a card, against those that play it."""
        engine, model, seat = self._engine, self._model, self._seat
        played, floor = int(model.stand_ins[bit]), model.care.floor
        if played not in model.game.spans or not model.favour[bit]:  # It is not in the game.
            return np.full(len(self._other.places), NO_PROMISE)
        chances = (1 - floor) * self._mix[:, played] + floor * self._carelessly(played)
        chances *= self._own.range.chances

        # A hand that comes only by carelessness has no average strategy there, and plays its best.
        rows = model.game.first_rows
        best = engine.best_strategy(seat, self._best, rows[rows[:, played] > 0, played])
        strategy = engine.average(seat).copy()
        strategy[rows[rows > 0]] = 0
        plan = engine.plan(seat, chances / chances.sum(), strategy + _TIE_BREAK * best)
        most = engine.values(1 - seat, plan, model.game.spans[played], best=True)
        return self._other.spread(most[: len(self._opposing)], NO_PROMISE)

    def after(self, bit: int) -> State:
        """The state once a card has been played."""
        seat, card, care = self._seat, 1 << bit, self._model.care
        own, other = self.state.ranges[seat], self.state.ranges[1 - seat]
        if not own.able(card, self.state.led).any():
            raise InputError(
                f"no hand of {SEATS[seat]}'s can play {cards_in(card)[0]}, after all that he has "
                "called, shown and played"
            )
        slack = care.slack * care.point
        # A hand of the mover's that has no promise yet gets the most that it could have here.
        most = self._own.spread(self._best[: len(self._mix)] + slack, NO_PROMISE)
        own = own._replace(promised=np.where(own.promised == NO_PROMISE, most, own.promised))
        own = own.read(card, self.state.led, self.likelihoods(bit, care.floor), care.trust)
        other = other._replace(promised=self._promises_to_the_opponent(bit) + slack, trust=1.0)
        return self.state.after(card, by_seat(seat, own, other))._replace(searched=not self.exact)
