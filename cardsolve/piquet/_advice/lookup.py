"""`look_up`: what the exchange's table and the crib say of one hand, with no search."""

from dataclasses import dataclass
from typing import NamedTuple

from cardsolve._core.display import Block, Lines, Prose, Table, facts, shown
from cardsolve._core.public import public
from cardsolve._formats.notation import Text
from cardsolve.piquet._blueprint.blueprint import Blueprint, checked_blueprint
from cardsolve.piquet._blueprint.exchange_table import (
    blueprints_discard,
    bucket_shares,
    checked_examples,
    named_cards,
    players_discard,
    rows_of_hand,
    traits_of,
)
from cardsolve.piquet._crib.crib import crib, read_turn, seat_name
from cardsolve.piquet._records.position import describe_discard
from cardsolve.piquet._rules.actions import discard_text
from cardsolve.piquet._rules.forms import read_hand, read_seat
from cardsolve.piquet._rules.pack import Cards

_MEANINGS = {
    "point": "the length of its longest suit",
    "run": "the length of its longest sequence",
    "set": "its best set",
    "aces": "how many it has",
    "spare": "sevens, eights and nines outside the point",
}
_PLANS = (
    "A plan is one more line of the crib, after the last that lets you keep more cards than usual: "
    "keep the cards that it names, if there is room."
)
_DOUBT = " A doubtful one did badly when it was checked: ask `piquet discard` instead."
_RARE = 0.0001


@public
class Plan(NamedTuple):
    """A row of the exchange's table, applied to one hand.

    Attributes:
        keep: What it keeps by name, or "crib" if it leaves everything to the crib.
        take: How many cards it takes. That is fewer than its row says if the crib keeps more.
        probability: How often to follow it.
        named: The cards that `keep` stands for in this hand.
        discard: What a player throws, who follows the crib with this plan as one more line.
        solved: What the blueprint throws, as the opponent that advice expects. It is no advice: it
            keeps to the row even where that breaks up a great holding.
        doubtful: Whether it lost over 2 points to the advice in every hand that it was checked in.
            Only the shipped blueprint's plans are checked.

    Examples:
        >>> from cardsolve import piquet
        >>> plan = piquet.look_up("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C").plans[0]
        >>> plan.keep, plan.discard
        ('crib', ('9H', '7H', 'JD', '8D', '7C'))
    """

    keep: str
    take: int
    probability: float
    named: Cards
    discard: Cards
    solved: Cards
    doubtful: bool


@public
@shown
@dataclass(frozen=True)
class Lookup:
    """What the table and the crib say of one hand. `print` shows it as the command does.

    Attributes:
        seat: Who discards: "elder" or "younger".
        elder_took: For Younger, how many cards Elder took. It is 0 for Elder, as in the table.
        traits: The hand's class, or bucket, as the table's columns give it.
        share: Of dealt hands, those in that class.
        plans: Its plans, the likeliest first.
        crib: What the crib alone throws.
        working: How it comes to that, in lines of text.
        description: The position in words, as it was understood.

    Examples:
        >>> from cardsolve import piquet
        >>> piquet.look_up("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
        <Lookup: point 5, run 3, set none, aces 0-1, spare 4+>
    """

    seat: str
    elder_took: int
    traits: dict[str, str]
    share: float
    plans: tuple[Plan, ...]
    crib: Cards
    working: tuple[str, ...]
    description: str

    def __repr__(self) -> str:
        return f"<Lookup: {', '.join(map(' '.join, self.traits.items()))}>"

    def _blocks(self) -> list[Block]:
        share = f"{self.share:.2%}" if self.share >= _RARE else f"under {_RARE:.2%}"
        traits = [(f"{trait} {value}", _MEANINGS[trait]) for trait, value in self.traits.items()]
        rows = [
            [
                f"{plan.keep} (doubtful)" if plan.doubtful else plan.keep,
                str(plan.take),
                f"{plan.probability:.0%}",
                discard_text(plan.discard),
            ]
            for plan in self.plans
        ]
        return [
            Prose(f"{self.description} The hand shares its class with {share} of all hands:"),
            facts(traits),
            Table(["Keep", "Take", "How often", "Throw"], rows),
            Prose(_PLANS + _DOUBT if any(plan.doubtful for plan in self.plans) else _PLANS),
            Lines(self.working),
        ]


@public
def look_up(
    hand: Text,
    seat: str = "elder",
    *,
    elder_took: int | None = None,
    blueprint: Blueprint | None = None,
) -> Lookup:
    """Find a hand's class in the exchange's table, its plans and their discards.

    This makes no search. `advise_discard` weighs the very hand, and does better.

    Args:
        hand: Twelve cards, as dealt.
        seat: "elder" or "younger".
        elder_took: For Younger, how many cards Elder took. By default 5.
        blueprint: Whose table. By default, the shipped one's.

    Returns:
        Those, and the crib's working for the hand.

    Raises:
        InputError: If the hand is not twelve cards, or Elder cannot have taken so many.

    Examples:
        >>> from cardsolve import piquet
        >>> found = piquet.look_up("AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "younger")
        >>> found.traits["point"], found.crib
        ('5', ('7H', '8D', '7C'))
    """
    cards, own = read_hand(hand), read_seat(seat)
    took = read_turn(own, elder_took)
    exchange = checked_blueprint(blueprint)._exchange
    rows = sorted(rows_of_hand(exchange, took, cards), key=lambda row: -row.probability)
    checked = checked_examples(exchange, rows)
    discards = [players_discard(row, cards) for row in rows]
    plans = tuple(
        Plan(
            keep=row.keep,
            take=len(thrown),
            probability=row.probability,
            named=named_cards(row, cards),
            discard=thrown,
            solved=blueprints_discard(exchange, row, cards),
            doubtful=row in checked and checked[row].doubtful,
        )
        for row, thrown in zip(rows, discards, strict=True)
    )
    return Lookup(
        seat=seat_name(took),
        elder_took=took,
        traits=traits_of(rows[0].bucket),
        share=float(bucket_shares()[rows[0].bucket]),
        plans=plans,
        crib=crib()._discard(cards, took),
        working=crib()._working(cards, took),
        description=describe_discard(own, cards, took, False, None),
    )
