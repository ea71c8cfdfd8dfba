"""The text of a record, as the program writes it.

Two-hand records and the others spell a few lines differently. Either spelling is read.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.entries import (
    BLANCHE_SHOWN,
    CARTE_BLANCHE,
    DEAL,
    DISCARDS,
    SCORE,
    SMALL_CARDS,
    TURNED_UP,
    VERSION,
    switches_of,
)
from cardsolve.piquet._records.header import AU_CENT, FORMAT_VERSION, GAME, TARGET
from cardsolve.piquet._rules.actions import is_blanche
from cardsolve.piquet._rules.deals import AnyDeal, steps_of
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY, TALON, Form
from cardsolve.piquet._rules.standing import DEALS, Standing
from cardsolve.piquet._rules.tricks import tricks_of

SomeDeal = TypeVar("SomeDeal")

_TRICKS_A_LINE = 5  # With more than two cards in each.


def dashed(totals: Iterable[int]) -> str:
    """A score, as in 40-95-12."""
    return "-".join(map(str, totals))


def _yes_or_no(answer: object) -> str:
    return "yes" if answer else "no"


def _header(form: Form) -> Iterator[str]:
    """The game, the version, and the options that are not the usual ones."""
    yield "# Piquet" if form.seats == 2 else f"{GAME}: {form.name}"
    yield f"{VERSION}: {FORMAT_VERSION}"
    if form.seats == 2 and form.target:
        yield from (f"{GAME}: {AU_CENT}", f"{TARGET}: {form.target}")
    if not form.small_cards_count:
        yield f"{SMALL_CARDS}: no"
    for name, switch in switches_of(form).items():
        if (value := getattr(form, switch.name)) != switch.default:
            is_spelt_out = name == BLANCHE_SHOWN and form.seats > 2
            yield f"{f'carte {name}' if is_spelt_out else name}: {_yes_or_no(value)}"


def _blanche_lines(deal: AnyDeal, seat: int, is_last_turn: bool) -> Iterator[str]:
    names, announced = [name.lower() for name in deal._form.seat_names], deal.blanche[seat]
    if deal._form.seats > 2:
        # A forced pass goes without saying, unless it is where the deal stands.
        if is_blanche(deal.dealt[seat]) or is_last_turn:
            yield f"{names[seat]} {CARTE_BLANCHE}: {_yes_or_no(announced)}"
    elif announced:
        yield f"{CARTE_BLANCHE}: {names[seat]}"
    elif seat == deal._form.dealer and not any(deal.blanche):
        yield f"{CARTE_BLANCHE}: no"


def _lines(deal: AnyDeal) -> Iterator[str]:
    form, turns = deal._form, [(state._turn, action) for state, action in steps_of(deal)]
    names = [name.lower() for name in form.seat_names]
    yield from (f"{name}: {' '.join(hand)}" for name, hand in zip(names, deal.dealt, strict=True))
    if form.talon_size:
        yield f"{TALON}: {' '.join(deal.talon)}" if deal.talon else f"{EXCHANGE}: done"
    for taken, ((phase, seat), action) in enumerate(turns, 1):
        if phase == BLANCHE:
            yield from _blanche_lines(deal, seat, is_last_turn=taken == len(turns))
        elif phase == TALON:
            yield f"{TURNED_UP}: {_yes_or_no(deal.turned_up)}"
        elif phase != PLAY:
            yield f"{names[seat]} {DISCARDS if phase == EXCHANGE else phase}: {action}"
    tricks = [" ".join(trick.cards) for trick in tricks_of(form, deal.played)]
    a_line = form.hand_size if form.seats == 2 else _TRICKS_A_LINE
    for start in range(0, len(tricks), a_line):
        yield f"{PLAY}: {', '.join(tricks[start : start + a_line])}"


def text_of(deals: Sequence[AnyDeal], first_number: int | None = None) -> str:
    """The record of one deal, or of those of a game in order.

    By default the first is deal 1, unless its standing tells how many are left of a partie.
    """
    form, standing = deals[0]._form, deals[0].standing
    if first_number is None:
        deals_left = standing.deals_left if isinstance(standing, Standing) else None
        first_number = DEALS + 1 - deals_left if deals_left else 1
    lines = [*_header(form)]
    for number, deal in enumerate(deals, first_number):
        if deal.standing is not None:
            totals = deal.standing[: len(form.side_names)]
            lines += ["", f"{DEAL} {number}", f"{SCORE}: {dashed(totals)}"]
        lines += _lines(deal)
    return "\n".join(lines) + "\n"


def checked_deals(deals: object, kind: type[SomeDeal], expected: str) -> tuple[SomeDeal, ...]:
    """The deals that a caller passed to be written: one or more, of one class."""
    listed = items_of(deals, expected)
    if not listed or not all(isinstance(deal, kind) for deal in listed):
        raise InputError(expected)
    return listed
