"""A habit as data: how often a player takes an action, and on what conditions.

This module also writes a habit out, in words that `parser.py` reads back as the same habit.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, cast

from cardsolve.truc._rules.rules import RANKS, SEATS, respelt_prose

ALWAYS, NEVER = Fraction(1), Fraction(0)

BETS = "bet", "raise", "reste", "bluff"
ANSWERS = "accept", "concede"
# These say which card to play, and leave it open whether to bet first. A rank names that card.
PLAYS = "win", "spoil", "lose", "cheapest", "highest", "middle", "lowest", *RANKS

BETTER, WORSE = "better", "worse"


class Holding(NamedTuple):
    """Some cards that a hand may hold together."""

    cards: tuple[str, ...]
    span: str = ""  # With BETTER or WORSE the cards are of one rank, and any beyond it will do.


SOME_RANK = "?"
PAIR, THREE_OF_A_KIND = Holding((SOME_RANK,) * 2), Holding((SOME_RANK,) * 3)

# What a condition may ask about, with the answers that it may ask for. Habits are written out
# in this order.
FACTS: dict[str, tuple[str, ...]] = {
    "facing": ("bet", "raise", "reste"),
    "seat": SEATS,
    "role": ("leader", "follower"),
    "trick": ("1", "2", "3"),
    "first trick": ("won", "lost", "spoilt"),
    "stake": ("single", "raised"),
    "lead": RANKS,
    "reply": ("can win", "cannot win"),
    "outlook": ("sure to win", "sure to lose"),
    "strength": ("strong", "weak"),
    "holds": (),  # Its answers are `Holding`s.
}


class Condition(NamedTuple):
    """It is met if one of the `FACTS` has any of these answers, or if `negated`, none of them."""

    fact: str
    answers: tuple[str, ...] | tuple[Holding, ...]
    negated: bool = False

    def opposite(self) -> "Condition":
        """The condition that is met just where this one is not."""
        return self._replace(negated=not self.negated)


class Habit(NamedTuple):
    """Where all the conditions are met and he has the choice, he takes the action this often."""

    chance: Fraction
    verb: str
    conditions: tuple[Condition, ...] = ()


def in_standard_order(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Each condition once, as a habit holds them: in the order of `FACTS`, with exceptions last."""
    order = list(FACTS)
    distinct = dict.fromkeys(conditions)
    return tuple(sorted(distinct, key=lambda each: (each.negated, order.index(each.fact))))


def ranks_from(rank: str, span: str) -> tuple[str, ...]:
    """A rank and all that are BETTER, or all that are WORSE."""
    at = RANKS.index(rank)
    return RANKS[: at + 1] if span == BETTER else RANKS[at:]


class Unreadable(Exception):
    """Why some words are no habit. `parse_habit` adds the text and the accepted forms."""


NUMBER_NAMES = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905

# Each action as it is said of him, and as it is said to you.
_ACTIONS = {
    "bet": ("bets (a raise or mon reste)", "bet"),
    "raise": ("raises", "raise"),
    "reste": ("says mon reste", "say mon reste"),
    "bluff": ("bluffs", "bluff"),
    "accept": ("accepts", "accept"),
    "concede": ("concedes", "concede"),
    "win": ("wins the trick", "win the trick"),
    "spoil": ("spoils the trick", "spoil the trick"),
    "lose": ("loses the trick", "lose the trick"),
    "cheapest": ("plays his lowest winning card", "win the trick as cheaply as you can"),
}
_BETS = {"bet": "any bet", "raise": "a raise", "reste": "mon reste"}
_RESULTS = {"won": "winning", "lost": "losing", "spoilt": "spoiling"}
_CLAUSES = {
    "single": "at a stake of 1",
    "raised": "once the stake is raised",
    "can win": "when {he} can beat the lead",
    "cannot win": "when {he} cannot beat the lead",
    "sure to win": "when {he_is} sure to win",
    "sure to lose": "when {he_is} sure to lose",
    "strong": "with a strong hand",
    "weak": "with a weak hand",
}
_SETTING = "seat", "role", "trick", "first trick", "stake"
_EXCEPTING = "unless", "except"
AS_LEADER = Condition("role", ("leader",))


def restated(habit: Habit, sixes: bool = False) -> str:
    """A habit in full words, so that its author can see how it was read."""
    action, clauses = _action_and_clauses(habit, to_you=False, sixes=sixes)
    if habit.chance in (ALWAYS, NEVER):
        return " ".join(["He", "always" if habit.chance else "never", action, *clauses])
    how_often = _frequency_name(habit.chance, as_percent=True)
    if habit.verb not in ANSWERS:  # He can always give either answer.
        how_often += " that he can"
    return " ".join(["He", action, how_often, *clauses])


def as_advice(habit: Habit, sixes: bool = False) -> str:
    """A habit as an instruction, such as "In trick 1, raise half the time with a 7."."""
    setting = [each for each in habit.conditions if each.fact in _SETTING and not each.negated]
    if habit.verb not in _ACTIONS and AS_LEADER in setting:
        setting.remove(AS_LEADER)  # The verb says so.
    others = [each for each in habit.conditions if each not in setting]
    if habit.verb in ANSWERS and all(each.fact != "facing" for each in others):
        others.insert(0, Condition("facing", ("bet",)))
    rest = habit._replace(conditions=tuple(others))
    action, clauses = _action_and_clauses(rest, to_you=True, sixes=sixes)
    if habit.chance == NEVER or (
        habit.chance == ALWAYS and not habit.conditions and " " not in action
    ):
        action = f"{'always' if habit.chance else 'never'} {action}"
    elif habit.chance != ALWAYS:
        action = f"{action} {_frequency_name(habit.chance, as_percent=False)}"
    sentence = " ".join([action, *clauses])
    if setting:
        sentence = f"{' '.join(_clause(each, to_you=True) for each in setting)}, {sentence}"
    return f"{sentence[0].upper()}{sentence[1:]}."


def _action_and_clauses(habit: Habit, to_you: bool, sixes: bool) -> tuple[str, list[str]]:
    conditions = list(habit.conditions)
    if habit.verb in _ACTIONS:
        of_him, of_you = _ACTIONS[habit.verb]
        action = of_you if to_you else of_him
    else:
        leads = AS_LEADER in conditions
        if leads:
            conditions.remove(AS_LEADER)
        own = "your" if to_you else "his"
        card = _one(habit.verb) if habit.verb in RANKS else f"{own} {habit.verb} card"
        action = f"{'lead' if leads else 'play'}{'' if to_you else 's'} {card}"
    clauses = [_clause(condition, to_you) for condition in conditions]
    if to_you:  # In "when you can beat the lead with a 7", the 7 would seem to do the beating.
        clauses.sort(key=lambda clause: clause.startswith("when"))
    clauses.sort(key=lambda clause: clause.startswith(_EXCEPTING))  # They would govern any later.
    if to_you and habit.verb in ANSWERS and clauses and clauses[0].startswith("facing "):
        action += clauses.pop(0).replace("facing", "" if habit.verb == "accept" else " to")
    for at in range(1, len(clauses)):
        if clauses[at].split()[0] == clauses[at - 1].removeprefix("and ").split()[0]:
            clauses[at] = f"and {clauses[at]}"
    return respelt_prose(action, sixes), [respelt_prose(clause, sixes) for clause in clauses]


def _clause(condition: Condition, to_you: bool) -> str:
    if condition.fact == "holds":
        return _holds(cast(tuple[Holding, ...], condition.answers), condition.negated, to_you)
    answers = cast(tuple[str, ...], condition.answers)
    if condition.fact == "facing":
        clause = "facing " + " or ".join(_BETS[bet] for bet in answers)
    elif condition.fact in ("seat", "role"):
        clause = "as " + " or ".join(answers)
    elif condition.fact == "trick":
        clause = "in trick " + " or ".join(answers)
    elif condition.fact == "first trick":
        clause = f"after {' or '.join(_RESULTS[result] for result in answers)} the first trick"
    elif condition.fact == "lead":
        clause = f"when the lead is {_ranks(answers)}"
    else:
        he, he_is = ("you", "you are") if to_you else ("he", "he is")
        clause = _CLAUSES[answers[0]].format(he=he, he_is=he_is)
    if not condition.negated:
        return clause
    return clause.replace("when", "unless") if clause.startswith("when") else f"except {clause}"


def _holds(holdings: tuple[Holding, ...], negated: bool, to_you: bool) -> str:
    cards = " or ".join(map(_holding, holdings))
    if not to_you:
        return f"{'unless' if negated else 'when'} he holds {cards}"
    if not negated:
        return f"with {cards}"
    (first, *others), span = holdings[0]
    if len(holdings) == 1 and span and not others and first not in (RANKS[0], RANKS[-1]):
        limit = RANKS[RANKS.index(first) + (1 if span == BETTER else -1)]
        return f"with nothing {'above' if span == BETTER else 'below'} {_one(limit)}"
    return f"unless you hold {cards}" if " and " in cards else f"without {cards}"


def _holding(holding: Holding) -> str:
    if holding in (PAIR, THREE_OF_A_KIND):
        return "a pair" if holding == PAIR else "three of a kind"
    if holding.span:
        rank, count = holding.cards[0], len(holding.cards)
        cards = (_one(rank), f"two cards of {rank}", f"three cards of {rank}")[count - 1]
        return f"{cards} or {holding.span}"
    names = (
        (_one(card), f"a pair of {card}s", f"three {card}s")[count - 1]
        for card, count in Counter(holding.cards).items()
    )
    return " and ".join(names)


def _ranks(ranks: tuple[str, ...]) -> str:
    for limit, span in (ranks[-1], BETTER), (ranks[0], WORSE):
        if len(ranks) > 2 and ranks == ranks_from(limit, span):
            return f"{_one(limit)} or {span}"
    return " or ".join(map(_one, ranks))


def _one(card: str) -> str:
    return f"an {card}" if card in "8A" else f"a {card}"


def _frequency_name(chance: Fraction, as_percent: bool) -> str:
    """A frequency in words that give it exactly. Few people can count out a percentage."""
    times, out_of = chance.numerator, chance.denominator
    is_small = out_of < len(NUMBER_NAMES)
    if 10**11 % out_of == 0 and (as_percent or not is_small):
        return f"{float(100 * chance):.9f}".rstrip("0").rstrip(".") + "% of the time"
    if chance == Fraction(1, 2):
        return "half the time"
    count, total = (NUMBER_NAMES[times], NUMBER_NAMES[out_of]) if is_small else (times, out_of)
    return f"{count} times in {total}" if times > 1 else f"{count} time in {total}"
