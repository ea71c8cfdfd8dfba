"""The reasons behind a piece of advice."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from cardsolve._core.checks import native, quoted
from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.notation import Text
from cardsolve._core.public import public
from cardsolve.truc._advice.adviser import Adviser, Basis
from cardsolve.truc._advice.against import Against
from cardsolve.truc._game.advisers import adviser_and_position
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.position import Position
from cardsolve.truc._rules.round import View
from cardsolve.truc._rules.rules import Rules, ranks_in
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._tree.face_up import VALUE_ABOVE, strength
from cardsolve.truc._tree.graph import NOBODY

_HANDS_SHOWN = 10


@public
@shown
@dataclass(frozen=True)
class Explanation:
    """What the player to act can infer. `print` shows it as `--why` does.

    Attributes:
        opponent: The chance of each hand that the opponent may still hold, likeliest first.
        round_chance: The chance of taking this round, if both keep to the policy.
        strength: The share of all hands that the unseen cards could make which his beats face up.
        bet: What a bet would be: "value" if `strength` is above a half, else "bluff". None if no
            bet is legal.
        ranks: The chance that the opponent still holds a card of each rank.
        call_chance: Facing a bet, the chance of taking the round if he accepts. This and the next
            three are otherwise None.
        break_even: The `call_chance` at which accepting is as good as conceding, if there is no
            more betting. It is 0 if to concede is to lose the game.
        break_even_with_bets: The same, allowing for what later bets win or cost. Accepting is the
            better just when `call_chance` is above it.
        bluff_chance: How often the opponent's bet is a bluff, in the sense of `bet`.
        note: What was assumed, as in the advice.

    Examples:
        >>> from cardsolve import truc
        >>> why = truc.explain("7 A 9", "K", me=8, opponent=10)
        >>> round(why.strength, 2), why.bet
        (1.0, 'value')
    """

    opponent: dict[str, float] = field(repr=False)
    round_chance: float
    strength: float
    bet: str | None
    ranks: dict[str, float] = field(default_factory=dict, repr=False)
    call_chance: float | None = None
    break_even: float | None = None
    break_even_with_bets: float | None = None
    bluff_chance: float | None = None
    note: str = field(default="", repr=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"ranks": {}} | state)  # An old pickle has none.

    def _chances(self) -> list[str]:
        if self.call_chance is None:
            return [f"You take this round {self.round_chance:.1%} of the time."]
        lines = [f"If you accept, you take this round {self.call_chance:.1%} of the time."]
        simple, needed = (f"{each:.1%}" for each in (self.break_even, self.break_even_with_bets))
        if self.break_even == 0:
            lines.append("To concede is to lose the game, so any chance will do.")
        elif simple == needed:
            lines.append(f"You need {simple} to break even.")
        else:
            lines.append(f"You need {needed} to break even, or {simple} if this were the last bet.")
        return [*lines, f"His bet is a bluff {self.bluff_chance:.1%} of the time."]

    def _reasons(self) -> list[Block]:
        bet = {"value": ", so a bet is for value", "bluff": ", so a bet is a bluff", None: ""}
        face_up = (
            f"Face up, your hand beats {self.strength:.1%} of all possible hands{bet[self.bet]}."
        )
        blocks: list[Block] = [Lines([*self._chances(), face_up])]
        if any(self.ranks.values()):
            chances = [f"{chance:.0%}" for chance in self.ranks.values()]
            blocks.append(Table(["Rank", *self.ranks], [["He holds one", *chances]]))
        likeliest = list(self.opponent.items())[:_HANDS_SHOWN]
        rows = [
            [hand or "nothing", f"{chance:.1%}"] for hand, chance in likeliest if chance >= 5e-4
        ]
        return [*blocks, Table(["Opponent holds", "Chance"], rows)]

    def _blocks(self) -> list[Block]:
        return [*self._reasons(), *([Prose(self.note)] if self.note else [])]


@public
def explain(
    solution: Solution | Text | View | None = None,
    hand: Text | View | None = None,
    history: Text = "",
    *,
    me: int = 0,
    opponent: int = 0,
    rules: Rules | None = None,
    resolve: bool = True,
    against: "Against | None" = None,
) -> Explanation:
    """Give the reasons behind the advice on a position.

    Call it just as `advise` is called. Or put a solved round first, to explain that policy instead.

    Args:
        solution: A solved round. Leave it out for the whole game's solution.
        hand: As for `advise`.
        history: As for `advise`.
        me: His points, if no solution is given.
        opponent: The other player's points, likewise.
        rules: The rule options, likewise.
        resolve: As for `advise`.
        against: As for `advise`.

    Returns:
        The opponent's likely hands, the chance of taking the round, and the hand's strength.

    Raises:
        InputError: If the position cannot arise.

    Examples:
        >>> from cardsolve import truc
        >>> why = truc.explain("7 A 9", "K", me=8, opponent=10)
        >>> round(why.round_chance, 2)
        1.0
        >>> truc.explain(truc.solution_at((10, 8)), "7 A 9", "K") == why
        True
    """
    if solution is not None and not isinstance(solution, Solution):
        # There is no solution, so the hand came first, and any history second.
        if hand is not None and words(history, "history"):
            raise InputError(f"expected a solved round before the hand, not {quoted(solution)}")
        solution, hand, history = None, solution, history if hand is None else hand
    if hand is None:
        raise InputError("give the hand to explain, as in truc.explain('7 A 9', 'K')")
    if solution is None:
        adviser, position = adviser_and_position(hand, history, me, opponent, rules)
    elif rules is not None or (native(me), native(opponent)) != (0, 0):
        raise InputError("a solution holds its own score and rules, so give no others")
    else:
        adviser, position = solution._adviser_and_position(hand, history)
    return _explanation(adviser, position, adviser.basis(position, resolve, against))


def _explanation(adviser: Adviser, position: Position, basis: Basis) -> Explanation:
    rules, situation, played = adviser.payoffs.rules, position.situation, sum(position.played, ())
    share = strength(rules, situation, situation.seat, position.hand, played)
    hands = adviser.opposing_range(position, situation.seat, basis.line)
    found = Explanation(
        opponent={" ".join(hand): chance for hand, chance in hands.items()},
        round_chance=_round_chance(adviser, position, basis),
        strength=share,
        bet=("value" if share > VALUE_ABOVE else "bluff") if situation.bets() else None,
        ranks={
            rank: math.fsum(chance for hand, chance in hands.items() if rank in hand)
            for rank in ranks_in(rules)
        },
        note=adviser.note(position, basis),
    )
    if situation.offer in (None, "propose"):
        return found
    mix, values = adviser.choice(position, basis)
    payoffs, seat, call_chance = adviser.payoffs, situation.seat, found.round_chance
    won, lost = (
        payoffs.for_seat(seat, payoffs.of(who, situation.offered)) for who in (seat, 1 - seat)
    )
    conceded = payoffs.for_seat(seat, payoffs.of(1 - seat, situation.stake))
    with_bets = call_chance - (values["accept"] - values["concede"]) / (won - lost)
    bluffs = (
        chance
        for hand, chance in hands.items()
        if strength(rules, situation, 1 - seat, hand, played) <= VALUE_ABOVE
    )
    return replace(
        found,
        round_chance=mix["accept"] * call_chance,
        call_chance=call_chance,
        break_even=(conceded - lost) / (won - lost),
        break_even_with_bets=min(max(with_bets, 0.0), 1.0),
        bluff_chance=math.fsum(bluffs),
    )


def _round_chance(adviser: Adviser, position: Position, basis: Basis) -> float:
    """The chance of taking the round. Facing a bet, it is the chance after accepting."""
    situation = position.situation
    if situation.offer == "propose":  # It will be refused.
        return adviser.dealers_outlook(basis.hand, round_only=True)
    if basis.spot.seat == NOBODY:
        return float(situation.after(position.hand[0]).winner == situation.seat)
    return basis.line.strategy.round_chances(basis.spot).item(basis.hand)
