"""The blueprint as tables that a player can read."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from cardsolve._core.checks import one_of
from cardsolve._core.jit import kernel
from cardsolve.piquet import _plans, _sinking
from cardsolve.piquet._bits import PACK_MASK, Dice, Ints, dice_for, draw
from cardsolve.piquet._cards import ELDER, HAND_SIZE, SEATS, cards_in
from cardsolve.piquet._declarations import CLASSES
from cardsolve.piquet._plans import KEEPS, PLANS, Exchange, cards_taken, class_of, discard_for

if TYPE_CHECKING:
    from cardsolve.piquet._blueprint import Blueprint

# Columns that a spreadsheet would take for dates or sums.
NOTATION = {"point", "run", "aces", "spare"}

# What is left of a plan's name in a class that lacks a set or a run.
_WITHOUT = {
    "set": {"sets": "best cards", "point and sets": "point"},
    "run": {"runs and aces": "aces"},
}
KEEP_NAMES = (*KEEPS, "aces", "best cards")

_SAMPLED_HANDS = 400_000
_LEAST = 0.005  # A rarer action gets no row.


@kernel
def _sample_classes(dice: Dice, counts: Ints, examples: Ints) -> None:
    for _ in range(_SAMPLED_HANDS):
        hand = draw(PACK_MASK, HAND_SIZE, dice)
        counts[class_of(hand)] += 1
        examples[class_of(hand)] = hand


@kernel
def plan_discard(exchange: Exchange, plan: int, hand: int, elder_took: int) -> tuple[int, int]:
    """A hand's class, and the cards that a plan throws from it."""
    return class_of(hand), discard_for(exchange, plan, hand, elder_took)


def _exchange_rows(blueprint: "Blueprint") -> list[dict[str, Any]]:
    exchange, rows = blueprint._exchange, []
    counts, examples = np.zeros((2, _plans.CLASSES), np.int64)
    _sample_classes(dice_for(0), counts, examples)
    for took, hand_class, plan in np.argwhere(
        (exchange.mix >= _LEAST) & (counts > 0)[:, None]
    ).tolist():
        hand, mix = int(examples[hand_class]), exchange.mix[took, hand_class]
        traits = dict(zip(_plans.TRAITS, _plans.CLASS_NAMES[hand_class], strict=True))
        keep = KEEPS[PLANS[plan, 0]]
        for trait, names in _WITHOUT.items():
            keep = names.get(keep, keep) if traits[trait] == "none" else keep
        rows.append(
            {"seat": SEATS[min(took, 1)].lower(), "elder_took": took}
            | traits
            | {
                "share": counts[hand_class] / _SAMPLED_HANDS,
                "keep": keep,
                "take": int(cards_taken(plan, took)),
                "probability": round(float(mix[plan] / mix[mix >= _LEAST].sum()), 4),
                "example": " ".join(cards_in(hand)),
                "discard": " ".join(cards_in(plan_discard(exchange, plan, hand, took)[1])),
            }
        )
    return rows


def _declaration_rows(blueprint: "Blueprint") -> list[dict[str, Any]]:
    table, met, rows = blueprint._habits.sinking, blueprint._counts["met"], []
    for seat, hand_class, node, option in np.argwhere(table * met[..., None] > 0).tolist():
        notes = [_sinking.NOTES[note] for note in _sinking.notes_to(node)]
        rows.append(
            {"seat": SEATS[seat].lower()}
            | dict(zip(_sinking.TRAITS, _sinking.CLASS_NAMES[hand_class], strict=True))
            | {
                "declaring": CLASSES[len(notes) - (seat != ELDER)],
                "notes": ", ".join(notes),
                "deals": int(met[seat, hand_class, node]),
                "action": _sinking.OPTIONS[option],
                "probability": round(float(table[seat, hand_class, node, option]), 4),
            }
        )
    return rows


_PARTS = {"exchange": _exchange_rows, "declarations": _declaration_rows}


def policy_table(blueprint: "Blueprint", part: str) -> pa.Table:
    """One part of a blueprint."""
    return pa.Table.from_pylist(_PARTS[one_of("part", part, _PARTS)](blueprint))
