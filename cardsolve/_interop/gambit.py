"""Gambit's text format for extensive-form games."""

from collections.abc import Iterator
from fractions import Fraction

from cardsolve._core.checks import native
from cardsolve._core.files import FilePath, replacing
from cardsolve._efg.protocol import Chance, Decision, Game
from cardsolve._efg.turns import outcomes_of

_MOST_DENOMINATOR = 10**9  # OpenSpiel's reader holds each part of a fraction in 32 bits.


def _exact(number: float | Fraction) -> Fraction:
    """A fraction as it is; for a float, the nearest simple one, which turns 0.333... into 1/3."""
    if isinstance(number, Fraction):
        return number
    number = native(number)
    return Fraction(number).limit_denominator(_MOST_DENOMINATOR // (1 + int(abs(number))) or 1)


def _quoted(name: object) -> str:
    """A label. Not every reader knows escapes, so it does without."""
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    return '"' + " ".join(text.replace('"', "'").replace("\\", "/").split()) + '"'


def _lines(game: Game, title: str) -> Iterator[str]:
    yield f'EFG 2 R {_quoted(title)} {{ "Player 0" "Player 1" }} ""'
    sets: tuple[dict[str, int], dict[str, int]] = {}, {}
    outcomes: dict[float | Fraction, int] = {}
    chance_moves = 0
    waiting = [game.start()]
    while waiting:
        state = waiting.pop()
        turn, moves = game.turn(state), []
        if isinstance(turn, Chance):
            chances = [(move, _exact(chance)) for move, chance in outcomes_of(turn)]
            total, moves = sum(chance for _, chance in chances), [move for move, _ in chances]
            chance_moves += 1
            listed = " ".join(f"{_quoted(move)} {chance / total}" for move, chance in chances)
            yield f'c "" {chance_moves} "" {{ {listed} }} 0'
        elif isinstance(turn, Decision):
            known, moves = sets[int(turn.player)], list(turn.actions)
            number = known.setdefault(turn.information, len(known) + 1)
            name, listed = _quoted(f"{number}: {turn.information}"), " ".join(map(_quoted, moves))
            yield f'p "" {int(turn.player) + 1} {number} {name} {{ {listed} }} 0'
        else:
            payoff = _exact(turn.payoff)
            number = outcomes.setdefault(native(turn.payoff), len(outcomes) + 1)
            yield f't "" {number} "outcome {number}" {{ {payoff} {-payoff} }}'
        waiting += [game.after(state, move) for move in reversed(moves)]


def write(game: Game, title: str, path: FilePath) -> None:
    """Write the game's whole tree. Gambit demands that chances sum to exactly 1, and they do."""
    with replacing(path) as stream:
        stream.writelines(f"{line}\n".encode(errors="replace") for line in _lines(game, title))
