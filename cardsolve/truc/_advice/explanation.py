"""The reasons behind a piece of advice, and what every hand does at one node."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cardsolve._core.display import Block, Lines, Prose, Table, shown
from cardsolve._core.public import public
from cardsolve.truc._advice.advice import Mix
from cardsolve.truc._advice.adviser import Adviser, Lookup, Question
from cardsolve.truc._advice.pointless import first_best
from cardsolve.truc._advice.strategy import ROUND_CHANCE
from cardsolve.truc._rules.hands import VALUE_ABOVE, dealable, strength
from cardsolve.truc._rules.notation import Position
from cardsolve.truc._rules.rules import Hand
from cardsolve.truc._rules.situation import DOWN, ELEVEN, Situation, face_down, is_down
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
        if self.bluff_chance is None:  # A player on eleven answers no bet of his opponent's.
            return lines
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


def explanation_of(adviser: Adviser, question: Question) -> Explanation:
    """The reasons behind the answer to a question."""
    position, payoffs = question.position, adviser.payoffs
    situation, seat = position.situation, position.situation.seat
    own_strength, lookup = position.strength(payoffs.rules), None
    if adviser.in_tree(position):
        lookup = adviser.look_up(*question)
        opposing = adviser.opposing_range(position, seat, lookup.active.strategy)
        mix, values = adviser.mix_and_values(position, lookup)
        round_chance = _round_chance(adviser, position, lookup)
    else:
        opposing, prospects = adviser.off_the_tree(question)
        values = {action: each.value for action, each in prospects.items()}
        mix = first_best(values)
        taken = "accept" if situation.offer else max(mix, key=mix.__getitem__)
        round_chance = prospects[taken].round_chance
    found = Explanation(
        opponent={" ".join(hand): chance for hand, chance in opposing.items()},
        round_chance=round_chance,
        strength=own_strength,
        bet=("value" if own_strength > VALUE_ABOVE else "bluff") if situation.bets() else None,
        ranks={
            rank: math.fsum(chance for hand, chance in opposing.items() if rank in hand)
            for rank in payoffs.rules.cards
        },
        note=adviser.note(position, lookup),
    )
    if situation.offer in (None, "propose"):
        return found

    won, lost = (payoffs.to(seat, winner, situation.offered) for winner in (seat, 1 - seat))
    conceded, call_chance = payoffs.to(seat, 1 - seat, situation.stake), found.round_chance
    with_bets = call_chance - (values["accept"] - values["concede"]) / (won - lost)
    bluffs = (
        chance
        for hand, chance in opposing.items()
        if strength(payoffs.rules, situation, 1 - seat, hand, position.cards_played) <= VALUE_ABOVE
    )
    return replace(
        found,
        round_chance=mix["accept"] * call_chance + _raising(position, lookup, mix),
        call_chance=call_chance,
        break_even=(conceded - lost) / (won - lost),
        break_even_with_bets=min(max(with_bets, 0.0), 1.0),
        bluff_chance=None if situation.offer == ELEVEN else math.fsum(bluffs),
    )


def _raising(position: Position, lookup: Lookup | None, mix: Mix) -> float:
    """The chance of raising in reply to a bet, and then taking the round."""
    often = sum(mix.get(bet, 0.0) for bet in position.situation.bets())
    if not often or lookup is None:
        return 0.0
    strategy, node = lookup.active.strategy, lookup.node
    rows = strategy.index.information_set(node.state, lookup.cards).rows
    return often * strategy.valued_rows(node, ROUND_CHANCE).values[rows].item(-1)


def _round_chance(adviser: Adviser, position: Position, lookup: Lookup) -> float:
    """The chance of taking the round. Facing a bet, it is the chance after accepting."""
    situation = position.situation
    if situation.offer == "propose":  # It will be refused.
        return adviser.dealers_value(lookup.hand, ROUND_CHANCE)
    if lookup.node.seat == NOBODY:
        return 1.0 if situation.after(position.hand[0]).winner == situation.seat else 0.0
    return lookup.active.strategy.round_chances(lookup.node).item(lookup.hand)


class RangeAdvice(NamedTuple):
    """The advice for every hand that the player to act could hold at one node."""

    situation: Situation
    reach: float
    hands: dict[str, tuple[float, Mix]]  # Each hand's reach and mix.

    def frequencies(self) -> Mix:
        """How often each action is taken, over all hands."""
        found: Mix = {}
        for reach, mix in self.hands.values():
            for action, chance in mix.items():
                found[action] = found.get(action, 0) + reach * chance / (self.reach or 1)
        return found


def _label(cards: Hand, held: int) -> str:
    """A hand, of which only the first cards are still held: "K down-4"."""
    return " ".join([*cards[:held], *map(face_down, cards[held:])])


def range_advice(adviser: Adviser, position: Position) -> RangeAdvice:
    """The advice for each hand in place of the position's. The round must not be over."""
    rules, situation, seat = adviser.payoffs.rules, position.situation, position.situation.seat
    shown = [each for each in position.played[0] + position.played[1] if not is_down(each)]
    hides = situation.hidden[seat] and adviser.in_tree(position)
    found = {}
    for cards in dealable(
        rules, situation.unseen(seat) if hides else situation.held(seat), tuple(shown)
    ):
        held, played = cards[: situation.held(seat)], list(position.played)
        hidden = face_down(cards[-1]) if hides else DOWN
        for each in (0, 1):  # The player knows his own hidden card, and not his opponent's.
            own = hidden if each == seat else DOWN
            played[each] = tuple(own if is_down(word) else word for word in played[each])
        as_held = Position(held, position.history, situation, (played[0], played[1]))
        found[_label(cards, len(held))] = adviser.reach_and_mix(as_held)
    return RangeAdvice(situation, sum(reach for reach, _ in found.values()), found)


@public
@dataclass(frozen=True)
class Exploration:
    """The next turn of a round, as one seat sees it. The turn may be either player's.

    Attributes:
        actions: How often each action comes next. On the seat's own turn this is its advice. On the
            other's it has all that he might legally do, over the hands that he may hold.
        opponent: The chance of each hand that the opponent may still hold, the likeliest first.
        mixes: The advice for each hand that the player to act could hold, if no hand were known.
            A card that he has hidden is named after those that he holds, as in "K down-4".
        reach: For each of those, the chance that a round comes here and he holds it.

    Examples:
        >>> from cardsolve import truc
        >>> found = truc.explore(truc.View.of("7 A 9", "A", seat="non-dealer"))
        >>> len(found.mixes), round(sum(found.actions.values()), 6)
        (120, 1.0)
    """

    actions: dict[str, float]
    opponent: dict[str, float]
    mixes: dict[str, dict[str, float]]
    reach: dict[str, float]

    def __repr__(self) -> str:
        return f"<Exploration of {len(self.mixes)} hands: {', '.join(self.actions)}>"


def exploration_of(adviser: Adviser, position: Position, seat: int) -> Exploration:
    """The next turn, as the `seat` with the position's hand sees it."""
    rules, by_hand = adviser.payoffs.rules, range_advice(adviser, position).hands
    mixes = {cards: mix for cards, (_, mix) in by_hand.items()}
    opposing = adviser.opposing_range(position, seat)
    opponent = {" ".join(cards): chance for cards, chance in opposing.items()}
    situation = position.situation
    if situation.seat == seat:
        actions = adviser.reach_and_mix(position)[1]
    else:
        unseen = tuple(
            card for (card,) in dealable(rules, 1, position.hand + position.cards_played)
        )
        actions = {DOWN if is_down(each) else each: 0.0 for each in situation.actions(unseen)}
        for cards, chance in adviser.unseen_range(position, seat).items():
            for action, often in mixes[_label(cards, situation.held(1 - seat))].items():
                actions[DOWN if is_down(action) else action] += chance * often
    reach = {cards: chance for cards, (chance, _) in by_hand.items()}
    return Exploration(actions, opponent, mixes, reach)
