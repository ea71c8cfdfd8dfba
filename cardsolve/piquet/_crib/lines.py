"""Every line that a crib may have: its words, and the holdings that they name in a hand.

A crib is stored as the words of its lines, so what is printed is what is applied. The fit chooses
among these lines, and only what a player can see at a glance belongs here.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from cardsolve.piquet._rules.declarations import POINT, SEQUENCE, SET, everything, points_for
from cardsolve.piquet._rules.forms import BONUS_AT, HAND_SIZE
from cardsolve.piquet._rules.pack import RANKS, SUITS, Cards, in_order, of_suit, rank_of

Layout = list[Cards]  # A hand's suits from left to right, each from its top card down.
Finder = Callable[[Layout], list[Cards]]  # Gives holdings, in the order in which they are tried.

HONOURS = "AKQJT"
_DOWNWARDS = RANKS[::-1]
_QUINTS = [_DOWNWARDS[top : top + 5] for top in range(4)]
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven"}
# How a line ends, by the cards more than usual that it may keep.
_ALLOWANCES = {
    0: "",
    1: ", even if you then keep one card too many",
    2: ", even if you then keep two cards too many",
    HAND_SIZE: ", however many cards you then keep",
}


class Line(NamedTuple):
    """One line of a crib."""

    words: str
    find: Finder
    extra: int = 0  # How many cards more than usual may be kept for one of its holdings.
    condition: Finder | None = None  # The line applies only to a hand in which this finds one.

    def holdings(self, layout: Layout) -> list[Cards]:
        """Those that it names in a hand."""
        return self.find(layout) if self.condition is None or self.condition(layout) else []


def laid_out(cards: Cards) -> Layout:
    """The longer suit first, then the one with the higher cards, then in the order of the pack."""
    suits = filter(None, (of_suit(in_order(cards), suit) for suit in SUITS))
    return sorted(suits, key=lambda suit: (-len(suit), [-rank_of(card) for card in suit]))


def _of_ranks(ranks: str, cards: Cards) -> Cards:
    return tuple(card for card in cards if card[0] in ranks)


def _runs(suit: Cards) -> list[Cards]:
    """A suit, split at its gaps."""
    runs: list[Cards] = []
    for card in suit:
        if runs and rank_of(runs[-1][-1]) == rank_of(card) + 1:
            runs[-1] += (card,)
        else:
            runs.append((card,))
    return runs


def _long_suits(least: int, heads: str, layout: Layout) -> list[Cards]:
    """Each suit that has so many cards, and whose highest rank is among `heads`."""
    return [suit for suit in layout if len(suit) >= least and suit[0][0] in heads]


def _tops(count: int, heads: str, layout: Layout) -> list[Cards]:
    return [suit[:count] for suit in _long_suits(count, heads, layout)]


def _strong_suits(least: int, layout: Layout) -> list[Cards]:
    return [suit for suit in layout if len(_of_ranks(HONOURS, suit)) >= least]


def _some_of(least: int, groups: list[str], layout: Layout) -> list[Cards]:
    """Each suit's cards from each group of ranks, where it has enough of them."""
    found = [_of_ranks(ranks, suit) for suit in layout for ranks in groups]
    return [cards for cards in found if len(cards) >= least]


def _honours_beside(rank: str, layout: Layout) -> list[Cards]:
    return [_of_ranks(HONOURS, suit) for suit in layout if _of_ranks(rank, suit)]


def _sequences(least: int, tops: str, layout: Layout) -> list[Cards]:
    runs = [run for suit in layout for run in _runs(suit)]
    return [run for run in runs if len(run) >= least and run[0][0] in tops]


def _by_rank(layout: Layout) -> list[Cards]:
    cards = tuple(card for suit in layout for card in suit)
    return [_of_ranks(rank, cards) for rank in _DOWNWARDS]


def _sets(size: int, ranks: str, layout: Layout) -> list[Cards]:
    return [cards for cards in _by_rank(layout) if len(cards) == size and cards[0][0] in ranks]


def _best_quatorze(layout: Layout) -> list[Cards]:
    return _sets(4, HONOURS, layout)[:1]


def _repique(layout: Layout) -> list[Cards]:
    """The longest suit with every sequence and set, if they would make a repique."""
    hand = in_order(card for suit in layout for card in suit)
    picks = {POINT: (layout[0],), SEQUENCE: everything(SEQUENCE, hand), SET: everything(SET, hand)}
    count = sum(points_for(kind, each) for kind, pick in picks.items() for each in pick)
    cards = {card for pick in picks.values() for each in pick for card in each}
    return [in_order(cards)] if count >= BONUS_AT else []


def _every_card(layout: Layout) -> list[Cards]:
    return [(card,) for cards in _by_rank(layout) for card in cards]


def _suit_lines() -> list[Line]:
    lines = [
        Line(
            "Four or five of A K Q J T, or of K Q J T 9, in a suit",
            partial(_some_of, 4, _QUINTS[:2]),
        ),
        Line("Four or five of the cards of any one quint", partial(_some_of, 4, _QUINTS)),
        Line("An ace, with any cards in sequence below it", partial(_sequences, 1, "A")),
        Line("An ace", partial(_some_of, 1, ["A"])),
        Line("A king", partial(_some_of, 1, ["K"])),
        Line("The ace and king of a suit", partial(_some_of, 2, ["AK"])),
        Line("The king and queen of a suit", partial(_some_of, 2, ["KQ"])),
        Line("Two or three of A K Q in a suit", partial(_some_of, 2, ["AKQ"])),
        Line("Three or four of A K Q J in a suit", partial(_some_of, 3, ["AKQJ"])),
        Line("The honours of a suit in which you have the ace", partial(_honours_beside, "A")),
        Line("The honours of a suit in which you have the king", partial(_honours_beside, "K")),
        Line("The top two cards of a suit headed by the king", partial(_tops, 2, "K")),
        Line("The top three cards of a suit headed by the queen", partial(_tops, 3, "Q")),
        Line("A whole sequence to the ace, king or queen", partial(_sequences, 3, "AKQ")),
        Line(
            "A whole sequence of four or more, to the jack or better",
            partial(_sequences, 4, "AKQJ"),
        ),
        Line("A whole suit of five or more, headed by the ace", partial(_long_suits, 5, "A")),
        Line("A whole suit of six or more, headed by the ace", partial(_long_suits, 6, "A")),
        Line("A whole sequence of five or more, to the ace or king", partial(_sequences, 5, "AK")),
        Line("A whole sequence of four or more, to the ace", partial(_sequences, 4, "A")),
        Line("A whole sequence", partial(_sequences, 3, RANKS)),
    ]
    for size, number in _NUMBERS.items():
        if size <= 4:
            lines += [
                Line(f"A whole suit with {number} or more honours", partial(_strong_suits, size)),
                Line(
                    f"{number.title()} or more honours in a suit",
                    partial(_some_of, size, [HONOURS]),
                ),
            ]
        if size >= 3:
            lines += [
                Line(f"A whole suit of {number} or more", partial(_long_suits, size, RANKS)),
                Line(
                    f"The top {number} cards of a suit of {number} or more",
                    partial(_tops, size, RANKS),
                ),
            ]
        if size >= 4:
            lines.append(
                Line(f"A whole sequence of {number} or more", partial(_sequences, size, RANKS))
            )
    return lines


def _set_lines() -> list[Line]:
    return [
        Line("A quatorze", partial(_sets, 4, HONOURS)),
        Line("A quatorze of aces or kings", partial(_sets, 4, "AK")),
        Line("A quatorze of aces, kings or queens", partial(_sets, 4, "AKQ")),
        Line("Your best quatorze", _best_quatorze),
        Line("A trio of aces", partial(_sets, 3, "A")),
        Line("A trio of aces or kings", partial(_sets, 3, "AK")),
        Line("A trio of aces, kings or queens", partial(_sets, 3, "AKQ")),
        Line("Any trio", partial(_sets, 3, HONOURS)),
        Line("Two aces, two kings or two queens", partial(_sets, 2, "AKQ")),
        Line("Two honours of one rank", partial(_sets, 2, HONOURS)),
        Line("Your longest suit, sequences and sets, if they count 30", _repique),
    ]


_PLAIN = {line.words: line for line in (*_suit_lines(), *_set_lines())}

# The holdings that may be worth taking fewer cards for.
_VALUABLE = (
    "Your longest suit, sequences and sets, if they count 30",
    "A quatorze",
    "Your best quatorze",
    "A quatorze of aces or kings",
    "A quatorze of aces, kings or queens",
    "A trio of aces",
    "A trio of aces or kings",
    "A trio of aces, kings or queens",
    "Any trio",
    "A whole sequence",
    "A whole sequence of four or more",
    "A whole sequence of five or more",
    "A whole sequence of six or more",
    "A whole sequence of five or more, to the ace or king",
    "A whole sequence of four or more, to the ace",
    "A whole suit of five or more",
    "A whole suit of six or more",
    "A whole suit of five or more, headed by the ace",
    "A whole suit of six or more, headed by the ace",
    "A whole suit with four or more honours",
    "Four or five of A K Q J T, or of K Q J T 9, in a suit",
    "Four or five of the cards of any one quint",
    "An ace",
    "The honours of a suit in which you have the king",
    "An ace, with any cards in sequence below it",
)
# What brings a repique or a capot near, so that other holdings are worth more beside it.
_CONDITIONS = {
    "a quatorze": "A quatorze",
    "a quint": "A whole sequence of five or more",
    "a sixième": "A whole sequence of six or more",
    "a septième": "A whole sequence of seven or more",
    "a suit of six": "A whole suit of six or more",
    "a suit of seven": "A whole suit of seven or more",
}


def _every_line() -> Iterator[Line]:
    yield from _PLAIN.values()
    for line in map(_PLAIN.__getitem__, _VALUABLE):
        for extra, ending in _ALLOWANCES.items():
            if extra:
                yield Line(line.words + ending, line.find, extra)
            for name, needed in _CONDITIONS.items():
                words = f"With {name}: {line.words[0].lower()}{line.words[1:]}{ending}"
                yield Line(words, line.find, extra, _PLAIN[needed].find)


LINES = {line.words: line for line in _every_line()}
# Every crib starts with these, so that no other line or plan can crowd them out.
FIRST_LINES = (
    LINES["A quatorze of aces or kings"],
    LINES["A whole sequence of five or more, however many cards you then keep"],
)
# Every crib ends with this, so that enough cards are always kept.
LAST_LINE = Line("Single cards, the highest rank first", _every_card)
