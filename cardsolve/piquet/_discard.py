"""Advice on the exchange, for the very hand."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsolve._core.checks import positive, true_or_false, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.workers import Workers
from cardsolve.piquet._bits import COURTS, Floats
from cardsolve.piquet._blueprint import Blueprint, chosen
from cardsolve.piquet._cards import (
    ELDER,
    HAND_SIZE,
    Cards,
    cards_in,
    mask_of,
    read_cards,
    read_hand,
    read_seat,
    without,
)
from cardsolve.piquet._count import BLANCHE_POINTS
from cardsolve.piquet._draws import CHANCES, Turn
from cardsolve.piquet._halving import FIGURE_DEALS, Trial
from cardsolve.piquet._news import describe_discard
from cardsolve.piquet._options import standard_errors
from cardsolve.piquet._stakes import stakes_at, unit_of
from cardsolve.piquet._view import (
    ELDERS_SHARE,
    Rules,
    Standing,
    checked_rules,
    checked_standing,
    discard_sizes,
    is_blanche,
    read_discard,
)

MOST_EFFORT = 100
_NO_COURTS = 20


class Discard(NamedTuple):
    """One discard, measured on deals that had no part in choosing it.

    Attributes:
        discard: The cards to throw.
        value: The player's, for the whole deal.
        stderr: Its standard error.
        loss: How far it falls below the advised discard, on the same deals.
        loss_stderr: The standard error of that, which is much smaller.
        chances: Of scoring the "point", "sequence" and "set", of winning the "cards", and of a
            "pique" or repique. Each has a standard error of at most 0.5 / sqrt(deals).
    """

    discard: Cards
    value: float
    stderr: float
    loss: float
    loss_stderr: float
    chances: dict[str, float]

    @property
    def close(self) -> bool:
        """Whether it cannot be shown to be worse than the advised discard, at 95%."""
        return self.loss <= 1.96 * self.loss_stderr


@dataclass(frozen=True)
class DiscardAdvice:
    """What to throw.

    Attributes:
        options: The best few discards, the advised one first.
        compared: The discard asked about, if one was.
        announce: With carte blanche, whether to announce it; the values assume so. Else None.
        unit: Of the values.
        deals: How many deals the figures are from.
        description: The position in words, as it was understood.
    """

    options: tuple[Discard, ...]
    compared: Discard | None
    announce: bool | None
    unit: str
    deals: int
    description: str = ""

    @property
    def best(self) -> Cards:
        """The advised discard."""
        return self.options[0].discard


def checked_effort(effort: object) -> float:
    """An effort that can be used."""
    return positive("effort", effort, MOST_EFFORT)


class Search:
    """The search for one hand's discard."""

    def __init__(
        self,
        turn: Turn,
        rules: Rules,
        standing: Standing | None,
        blueprint: Blueprint,
        effort: float,
        seed: int,
        workers: Workers,
        kept: Cards = (),
    ) -> None:
        if turn.other_blanche and (turn.hand & ~COURTS).bit_count() > _NO_COURTS - HAND_SIZE:
            raise InputError(
                "the opponent cannot have carte blanche: this hand leaves him too few cards that "
                "are not kings, queens or jacks"
            )
        stakes = stakes_at(standing, blueprint)
        self.trial = Trial(blueprint._exchange, stakes, turn, seed, workers)
        sizes = discard_sizes(min(turn.elder_took, 1), turn.elder_took, rules)
        if HAND_SIZE - len(kept) < sizes[0]:
            raise InputError("a card must be thrown, so not all twelve can be kept")
        self.discards = self.trial.best(sizes, effort, mask_of(kept))
        self.deals = max(2, math.ceil(FIGURE_DEALS * effort))

    def values(self, count: int) -> Floats:
        """The payoffs of the first few discards, in new deals."""
        return self.trial.values(self.discards[:count], self.deals)[0]


def advise_discard(
    hand: Text,
    seat: str = "elder",
    *,
    elder_took: int | None = None,
    compare: Text | None = None,
    keep: Text = (),
    opponent_blanche: bool = False,
    standing: tuple[int, int, int] | None = None,
    rules: Rules | None = None,
    blueprint: Blueprint | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
) -> DiscardAdvice:
    """Weigh every legal discard against the blueprint, on shared deals with open-hand play.

    Args:
        hand: Twelve cards, as dealt.
        seat: "elder" or "younger".
        elder_took: For Younger, how many cards Elder took. By default 5.
        compare: A discard of your own, to be priced beside the best.
        keep: Cards that must not be thrown.
        opponent_blanche: Whether the opponent has announced carte blanche.
        standing: In a partie: Elder's total, Younger's, and the deals left with this one.
        rules: The rule options.
        blueprint: The opponent. By default, the shipped one.
        effort: Scales the number of deals. Four times the effort halves the errors.
        seed: For the deals.
        threads: By default, one a core. The result does not depend on it.
    """
    cards, own, rules = read_hand(hand), read_seat(seat), checked_rules(rules)
    if own == ELDER and elder_took is not None:
        raise InputError("how many cards Elder took is for Younger's advice, not for Elder's own")
    given = ELDERS_SHARE if elder_took is None else elder_took
    took = own * whole_number("the cards that Elder took", given, 1, ELDERS_SHARE)
    ideas = (
        []
        if compare is None
        else [read_discard(compare, own, cards, discard_sizes(own, took, rules))]
    )
    kept = read_cards(keep, "cards to keep")
    if lacking := without(kept, cards):
        raise InputError(f"{lacking[0]} is not in the hand, so it cannot be kept")
    at = checked_standing(standing)
    how = rules, at, chosen(blueprint), checked_effort(effort), whole_number("seed", seed, 0)
    opponent_blanche = true_or_false("opponent_blanche", opponent_blanche)
    turn = Turn(mask_of(cards), took, 0, BLANCHE_POINTS * opponent_blanche)

    with Workers(threads) as workers:
        search, announce = Search(turn, *how, workers, kept), None
        if is_blanche(cards):
            announcing = Search(turn._replace(own_blanche=BLANCHE_POINTS), *how, workers, kept)
            announce = bool(announcing.values(1).mean() >= search.values(1).mean())
            search = announcing if announce else search
        masks = np.array([*search.discards, *map(mask_of, ideas)], np.int64)
        values, chances = search.trial.values(masks, search.deals, chances=True)

    losses = values[:, :1] - values
    columns = values.mean(0), standard_errors(values), losses.mean(0), standard_errors(losses)
    found = [
        Discard(
            cards_in(int(mask)), value, error, loss, doubt, dict(zip(CHANCES, odds, strict=True))
        )
        for mask, value, error, loss, doubt, odds in zip(
            masks, *(column.tolist() for column in (*columns, chances)), strict=True
        )
    ]
    compared = found.pop() if ideas else None
    options = found[0], *sorted(found[1:], key=lambda option: option.loss)
    description = describe_discard(own, cards, took, opponent_blanche, at)
    return DiscardAdvice(options, compared, announce, unit_of(at), search.deals, description)
