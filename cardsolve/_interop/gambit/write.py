"""Write an extensive game, so that it reads back the same in Gambit, in OpenSpiel and here."""

import decimal
import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from cardsolve._core.display import printable
from cardsolve._core.files import FilePath, replacing
from cardsolve._efg.protocol import Chance, Decision
from cardsolve._efg.source import Source
from cardsolve._efg.turns import outcomes_of, payoff_of
from cardsolve._interop.labels import distinct

_MOST_PART = 10**9  # OpenSpiel's reader holds each part of a fraction in 32 bits.
_EXACT = decimal.Context(prec=1000)  # Enough for a sum of any doubles.
_LATIN_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


@functools.lru_cache(1 << 12, typed=True)
def _exact(number: float | Fraction) -> Fraction | Decimal:
    """A simple fraction for a float such as 1/3, and for any other its shortest decimal."""
    if not isinstance(number, float):
        return Fraction(number)
    simple = Fraction(number).limit_denominator(_MOST_PART // (1 + int(abs(number))) or 1)
    return simple if float(simple) == number and abs(number) < _MOST_PART else Decimal(repr(number))


def _numeral(number: Fraction | Decimal) -> str:
    return f"{number:f}" if isinstance(number, Decimal) else str(number)


def _chances(shares: Sequence[float | Fraction]) -> list[str]:
    """Gambit demands a sum of exactly 1. Among decimals, the largest one's last digits give way."""
    exact = [_exact(share) for share in shares]
    if not all(isinstance(each, Fraction) for each in exact) or sum(exact) != 1:
        decimals = [Decimal(repr(float(share))) for share in shares]
        with decimal.localcontext(_EXACT):
            decimals[decimals.index(max(decimals))] += 1 - sum(decimals)
        return [_numeral(each) for each in decimals]
    return [_numeral(each) for each in exact]


@functools.lru_cache(1 << 12, typed=True)
def _payoffs(payoff: float | Fraction, total: float) -> str:
    """Both players'. They add up exactly, or the game would not be constant-sum."""
    first, both = _exact(payoff), Fraction(_exact(total))
    if isinstance(first, Decimal) and both.denominator == 1:
        return f"{_numeral(first)} {_numeral(_EXACT.subtract(int(both), first))}"
    return f"{_numeral(first)} {_numeral(both - Fraction(first))}"


def _plain(name: object) -> str:
    """A label's text: printable ASCII with single spaces, as Gambit demands, and no escapes.

    A Latin letter loses its accents, and any other character outside ASCII is spelt out.
    """
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    if not text.isascii():
        unaccented = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", unaccented)
    text = printable(" ".join(text.split())).encode("ascii", "backslashreplace").decode()
    return text.replace('"', "'").replace("\\", "/")


def _labels(moves: Sequence[object]) -> list[str]:
    return [f'"{label}"' for label in distinct([_plain(move) for move in moves])]


def _lines(game: Source) -> Iterator[str]:
    yield f'EFG 2 R "{_plain(game.title)}" {{ "Player 0" "Player 1" }} ""'
    sets: tuple[dict[str, str], dict[str, str]] = {}, {}  # The description of each.
    names: set[str] = set()
    outcomes: dict[str, int] = {}
    chance_moves = 0
    waiting = [game.start()]
    while waiting:
        state = waiting.pop()
        turn, moves = game.turn(state), []
        if isinstance(turn, Chance):
            moves, shares = map(list, zip(*outcomes_of(turn), strict=True))
            chance_moves += 1
            listed = " ".join(map("{} {}".format, _labels(moves), _chances(shares)))
            yield f'c "" {chance_moves} "" {{ {listed} }} 0'
        elif isinstance(turn, Decision):
            known, moves = sets[int(turn.player)], list(turn.actions)
            if turn.information not in known:
                name = _plain(f"{len(known) + 1}: {turn.information}")
                if name in names:  # For OpenSpiel, it must differ even from the other player's.
                    name += " (again)"
                names.add(name)
                listed = " ".join(_labels(moves))
                known[turn.information] = f'{len(known) + 1} "{name}" {{ {listed} }}'
            yield f'p "" {int(turn.player) + 1} {known[turn.information]} 0'
        else:
            payoff = turn.payoff if isinstance(turn.payoff, Fraction) else payoff_of(turn)
            both = _payoffs(payoff, game.total)
            number = outcomes.setdefault(both, len(outcomes) + 1)
            yield f't "" {number} "outcome {number}" {{ {both} }}'
        waiting += [game.after(state, move) for move in reversed(moves)]


def write_efg(game: Source, path: FilePath) -> None:
    """Write the game's whole tree."""
    with replacing(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in _lines(game))
