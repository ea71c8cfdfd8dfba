"""The text of a record, as the program writes it."""

from collections.abc import Iterable, Iterator, Sequence

from cardsolve._core.checks import items_of
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.forms import GAME
from cardsolve.piquet._records.lines.entries import VERSION
from cardsolve.piquet._records.lines.names import CARTE_BLANCHE
from cardsolve.piquet._rules.rules import ANNOUNCE, BLANCHE, EXCHANGE, PLAY, TALON, is_blanche
from cardsolve.piquet._several.records.lines.entries import BLANCHE_SHOWN, DEAL, DISCARDS, SCORE
from cardsolve.piquet._several.records.lines.sections import FORMAT_VERSION
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import FORMS
from cardsolve.piquet._several.rules.game import Game
from cardsolve.piquet._several.rules.tricks import tricks_of

_TRICKS_A_LINE = 5


def dashed(totals: Iterable[int]) -> str:
    """A score, as in 40-95-12."""
    return "-".join(map(str, totals))


def _lines(deal: Deal) -> Iterator[str]:
    form, history = FORMS[deal.form], deal.history
    names = [name.lower() for name in form.seat_names]
    yield from (f"{name}: {' '.join(hand)}" for name, hand in zip(names, deal.dealt, strict=True))
    if deal.talon:
        yield f"{TALON}: {' '.join(deal.talon)}"
    for taken, ((phase, seat), action) in enumerate(zip(form.opening, history, strict=False), 1):
        if phase == BLANCHE:
            # A forced pass goes without saying, unless it is where the deal stands.
            if is_blanche(deal.dealt[seat]) or taken == len(history):
                yield f"{names[seat]} {CARTE_BLANCHE}: {'yes' if action == ANNOUNCE else 'no'}"
        elif phase != PLAY:
            yield f"{names[seat]} {DISCARDS if phase == EXCHANGE else phase}: {action}"
    tricks = [" ".join(trick.cards) for trick in tricks_of(form, deal.played)]
    for start in range(0, len(tricks), _TRICKS_A_LINE):
        yield f"{PLAY}: {', '.join(tricks[start : start + _TRICKS_A_LINE])}"


def _check_one_game(deals: Sequence[Deal]) -> None:
    first = deals[0]
    if first.standing is None or any(deal.rules != first.rules for deal in deals):
        raise InputError("a record holds one deal played for points, or the deals of one game")
    game = Game(first.form, first.rules, first.standing)
    for number, deal in enumerate(deals[1:], 2):
        if not deals[number - 2].over:
            raise InputError(f"deal {number - 1} is not over, so deal {number} cannot follow")
        game = game.after(deals[number - 2])
        if game.over or (deal.form, deal.standing) != (game.form, game.standing):
            raise InputError(f"deal {number} is not the next of the game that comes before it")


def text_of(deals: Iterable[Deal], first_number: int = 1) -> str:
    """What `write_deals` writes."""
    expected = "a record takes a list of one or more of piquet.several.Deal"
    listed = items_of(deals, expected)
    if not listed or not all(isinstance(deal, Deal) for deal in listed):
        raise InputError(expected)
    if len(listed) > 1:
        _check_one_game(listed)
    lines = [f"{GAME}: {listed[0].form}", f"{VERSION}: {FORMAT_VERSION}"]
    lines += [f"{BLANCHE_SHOWN}: yes"] * listed[0].rules.blanche_shown
    for number, deal in enumerate(listed, first_number):
        if deal.standing is not None:
            lines += ["", f"{DEAL} {number}", f"{SCORE}: {dashed(deal.standing)}"]
        lines += _lines(deal)
    return "\n".join(lines) + "\n"
