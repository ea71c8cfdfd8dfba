"""The blueprint as tables that a player can read."""

from typing import Any

import numpy as np
import pyarrow as pa

from cardsolve._core.checks import one_of
from cardsolve._engine.arrays import Ints
from cardsolve._engine.jit import kernel
from cardsolve.piquet._bits.bits import PACK_MASK
from cardsolve.piquet._bits.random import Rng, draw_cards, new_rng
from cardsolve.piquet._model.abstraction import (
    EXCHANGE_BUCKET_NAMES,
    EXCHANGE_BUCKETS,
    EXCHANGE_TRAITS,
    KEEPS,
    NOTES,
    OPTIONS,
    PLANS,
    SINKING_BUCKET_NAMES,
    SINKING_TRAITS,
    Exchange,
    Habits,
    SinkingTable,
    notes_to,
)
from cardsolve.piquet._model.plans import cards_taken, discard_for, exchange_bucket
from cardsolve.piquet._rules.cards import ELDER, HAND_SIZE, SEATS, cards_in
from cardsolve.piquet._rules.declarations import CLASSES

# Columns that a spreadsheet would take for dates or sums.
NOTATION = {"point", "run", "aces", "spare"}

# What is left of a plan's name in a bucket that lacks a set or a run.
_WITHOUT = {
    "set": {"sets": "best cards", "point and sets": "point"},
    "run": {"runs and aces": "aces"},
}
KEEP_NAMES = (*KEEPS, "aces", "best cards")

_SAMPLED_HANDS = 400_000
_LEAST = 0.005  # A rarer action gets no row.


@kernel
def _sample_buckets(rng: Rng, counts: Ints, examples: Ints) -> None:
    for _ in range(_SAMPLED_HANDS):
        hand = draw_cards(PACK_MASK, HAND_SIZE, rng)
        counts[exchange_bucket(hand)] += 1
        examples[exchange_bucket(hand)] = hand


@kernel
def plan_discard(exchange: Exchange, plan: int, hand: int, elder_took: int) -> tuple[int, int]:
    """A hand's bucket, and the cards that a plan throws from it."""
    return exchange_bucket(hand), discard_for(exchange, plan, hand, elder_took)


def _exchange_rows(exchange: Exchange) -> list[dict[str, Any]]:
    rows = []
    counts, examples = np.zeros((2, EXCHANGE_BUCKETS), np.int64)
    _sample_buckets(new_rng(0), counts, examples)
    for took, bucket, plan in np.argwhere(
        (exchange.mix >= _LEAST) & (counts > 0)[:, None]
    ).tolist():
        hand, mix = int(examples[bucket]), exchange.mix[took, bucket]
        traits = dict(zip(EXCHANGE_TRAITS, EXCHANGE_BUCKET_NAMES[bucket], strict=True))
        keep = KEEPS[PLANS[plan, 0]]
        for trait, names in _WITHOUT.items():
            keep = names.get(keep, keep) if traits[trait] == "none" else keep
        rows.append(
            {"seat": SEATS[min(took, 1)].lower(), "elder_took": took}
            | traits
            | {
                "share": counts[bucket] / _SAMPLED_HANDS,
                "keep": keep,
                "take": int(cards_taken(plan, took)),
                "probability": round(float(mix[plan] / mix[mix >= _LEAST].sum()), 4),
                "example": " ".join(cards_in(hand)),
                "discard": " ".join(cards_in(plan_discard(exchange, plan, hand, took)[1])),
            }
        )
    return rows


def _declaration_rows(table: SinkingTable, met: Ints) -> list[dict[str, Any]]:
    rows = []
    for seat, bucket, node, option in np.argwhere(table * met[..., None] > 0).tolist():
        notes = [NOTES[note] for note in notes_to(node)]
        rows.append(
            {"seat": SEATS[seat].lower()}
            | dict(zip(SINKING_TRAITS, SINKING_BUCKET_NAMES[bucket], strict=True))
            | {
                "declaring": CLASSES[len(notes) - (seat != ELDER)],
                "notes": ", ".join(notes),
                "deals": int(met[seat, bucket, node]),
                "action": OPTIONS[option],
                "probability": round(float(table[seat, bucket, node, option]), 4),
            }
        )
    return rows


def policy_table(part: str, exchange: Exchange, habits: Habits, met: Ints) -> pa.Table:
    """One part of a blueprint. `met` counts the deals that met each choice in the declarations."""
    if one_of("part", part, ("exchange", "declarations")) == "exchange":
        return pa.Table.from_pylist(_exchange_rows(exchange))
    return pa.Table.from_pylist(_declaration_rows(habits.sinking, met))
