"""Point, sequence and set: the combinations in a hand, their worth, and their names.

These are the three *classes* of the declarations; a parameter called `kind` is one of them. A
*pick* is what one player chooses to declare in one class. To *sink* is to declare less than one
holds. `contest.py` compares the picks of the seats.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve.piquet._rules.pack import (
    RANKS,
    SUIT_NAMES,
    SUITS,
    Cards,
    check_once,
    in_order,
    of_suit,
    rank_of,
    read_cards,
    without,
)

Pick = tuple[Cards, ...]  # The combinations that a player declares in one class, best first.

CLASSES = POINT, SEQUENCE, SET = "point", "sequence", "set"
ANSWERS = GOOD, NOT_GOOD, EQUAL = "good", "not good", "equal"
NOTHING = "nothing"
# From the rules in docs/rules.md: pips by rank from the seven, and points by a combination's size.
PIPS = (7, 8, 9, 10, 10, 10, 10, 11)
RUN_POINTS = {3: 3, 4: 4, 5: 15, 6: 16, 7: 17, 8: 18}
SET_POINTS = {3: 3, 4: 14}

_SET_RANKS = "AKQJT"
_RUN_NAMES = {3: "tierce", 4: "quart", 5: "quint", 6: "sixième", 7: "septième", 8: "huitième"}
_RANK_NAMES = ("seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_RULE = {
    POINT: "a point is cards of one suit",
    SEQUENCE: "a sequence is three or more cards in a row in one suit",
    SET: "a set is three or four tens, jacks, queens, kings or aces",
}


@public
class Call(NamedTuple):
    """What both players hear in one class of the declarations.

    At a larger table each seat has a call of its own, as `several.View` says.

    Attributes:
        size: The cards in Elder's best combination, or 0 if he calls nothing.
        height: Its top rank, from 0 for a seven. For a point, its pips, or None unless the lengths
            tie.
        answer: Younger's. It is None until he has picked, and "" if there was no call to answer.

    Examples:
        >>> from cardsolve import piquet
        >>> elder = "AS KS QS TS 8S 7S AH KH AD JD QC 9C"
        >>> younger = "JS 9S QH JH TH 8H QD TD 9D AC KC JC"
        >>> piquet.Deal.of(elder, younger).after("all").after("all").view().calls
        (Call(size=6, height=None, answer='good'),)
    """

    size: int
    height: int | None
    answer: str | None


def strength(kind: str, pick: Pick) -> tuple[int, int]:
    """What is compared: the size of the best combination, then its pips or its top rank."""
    if not pick:
        return 0, 0
    best = pick[0]
    return len(best), sum(PIPS[rank_of(c)] for c in best) if kind == POINT else rank_of(best[0])


def points_for(kind: str, combination: Cards) -> int:
    """What one combination scores for the winner of its class."""
    size = len(combination)
    return size if kind == POINT else (RUN_POINTS if kind == SEQUENCE else SET_POINTS)[size]


def answer_to(called: tuple[int, int], held: tuple[int, int]) -> str:
    """The answer to a call of one `strength`, from a player who declares another."""
    if called == held:
        return EQUAL
    return GOOD if called > held else NOT_GOOD


def best_first(kind: str, combinations: list[Cards]) -> Pick:
    """Combinations in the order of a pick."""
    return tuple(sorted(sorted(combinations), key=lambda c: strength(kind, (c,)), reverse=True))


def _groups(kind: str, cards: Cards) -> list[Cards]:
    """Split cards into the longest suits, runs or ranks that they make, however short."""
    cards = in_order(cards)
    if kind == SET:
        groups = [tuple(card for card in cards if card[0] == rank) for rank in RANKS]
    elif kind == POINT:
        groups = [of_suit(cards, suit) for suit in SUITS]
    else:  # Within a run, the rank falls by one as the place rises by one.
        runs = itertools.groupby(enumerate(cards), lambda at: (at[1][1], at[0] + rank_of(at[1])))
        groups = [tuple(card for _, card in run) for _, run in runs]
    return [group for group in groups if group]


def _is_combination(kind: str, group: Cards) -> bool:
    return kind == POINT or (len(group) >= 3 and (kind == SEQUENCE or group[0][0] in _SET_RANKS))


def is_pick(kind: str, pick: Pick) -> bool:
    """Whether each part of a pick is one combination of its class."""
    whole = all(len(_groups(kind, cards)) == 1 and _is_combination(kind, cards) for cards in pick)
    return whole and (kind != POINT or len(pick) <= 1)


def whole_combinations(kind: str, hand: Cards) -> Pick:
    """The combinations that are not part of a larger one."""
    return best_first(
        kind, [group for group in _groups(kind, hand) if _is_combination(kind, group)]
    )


def everything(kind: str, hand: Cards) -> Pick:
    """The pick that sinks nothing."""
    pick = whole_combinations(kind, hand)
    return pick[:1] if kind == POINT else pick


def combinations_in(kind: str, cards: Cards) -> Iterator[Cards]:
    """Every single combination that the cards hold."""
    for group in _groups(kind, cards):
        for size in range(len(group), 0, -1):
            if kind == SEQUENCE:
                parts = [group[top : top + size] for top in range(len(group) - size + 1)]
            else:
                parts = list(itertools.combinations(group, size))
            yield from (part for part in parts if _is_combination(kind, part))


def legal_picks(kind: str, hand: Cards) -> list[Pick]:
    """Every pick from a hand, with any sinking. The first is `everything`."""
    picks: list[list[Cards]] = [[]]
    for combination in combinations_in(kind, hand):
        extendable = picks[:1] if kind == POINT else picks
        free = [pick for pick in extendable if without(combination, *pick) == combination]
        picks += [[*pick, combination] for pick in free]
    return list(dict.fromkeys([everything(kind, hand), *(best_first(kind, p) for p in picks)]))


def pick_text(pick: Pick) -> str:
    """A pick as an action."""
    return " + ".join(" ".join(combination) for combination in pick) or NOTHING


def read_pick(kind: str, text: str, hand: Cards) -> Pick:
    """Read "all", "nothing" or cards. A + splits a long run into shorter ones."""
    word = text.strip().lower()
    if word in ("all", "everything"):
        return everything(kind, hand)
    if word in (NOTHING, "none", ""):
        return ()
    parts = [read_cards(part, kind) for part in text.split("+")]
    check_once(cards := sum(parts, ()), kind)
    if lacking := without(cards, hand):
        raise InputError(f"{lacking[0]} is not held, and nobody may claim what he does not hold")
    groups = [group for part in parts for group in _groups(kind, part)]
    for number, group in enumerate(groups):
        if not _is_combination(kind, group) or (kind == POINT and number):
            raise InputError(f"{' '.join(group)} is no part of a {kind}: {_RULE[kind]}")
    return best_first(kind, groups)


def call_name(kind: str, size: int, height: int | None) -> str:
    """A call as it is said: "point of 5", "quart major", "trio of jacks"."""
    if not size:
        return f"no {kind}"
    if kind == POINT or height is None:
        return f"point of {size}" + (f", making {height}" if height else "")
    if kind == SET:
        return f"{'quatorze' if size == 4 else 'trio'} of {_RANK_NAMES[height]}s"
    top = "major" if RANKS[height] == "A" else f"to the {_RANK_NAMES[height]}"
    return f"{_RUN_NAMES[size]} {top}"


def combination_name(kind: str, combination: Cards) -> str:
    """A combination as it is counted: its call, and its suit."""
    size, height = strength(kind, (combination,))
    name = call_name(kind, size, None if kind == POINT else height)
    return name if kind == SET else f"{name} in {SUIT_NAMES[combination[0][1]]}"
