"""The ways in which people write cards.

Text is cut into ranks, suits and marks. These are then read in one of three layouts: each suit
after its ranks, each suit before its ranks, or four holdings with dots between them.
"""

import itertools
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import DASH, SUIT_SYMBOLS, normalized

RANKS = "789TJQKA"  # Low to high.
SUITS = "SHDC"

_ENGLISH_RANKS = "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"
_FRENCH_RANKS = "sept", "huit", "neuf", "dix", "valet", "dame", "roi"  # "As" is also a card.
_ENGLISH_SUITS = "spade", "heart", "diamond", "club"
_FRENCH_SUITS = "pique", "coeur", "carreau", "trefle"

RANK_WORDS = {
    **dict(zip(_ENGLISH_RANKS, RANKS, strict=True)),
    **dict(zip(_FRENCH_RANKS, RANKS, strict=False)),
    "knave": "J",
}
RANK_LETTERS = {"kn": "J", "10": "T", "r": "K", "v": "J"} | {rank.lower(): rank for rank in RANKS}
SUIT_WORDS = {"carreaux": "D"} | {
    name + ending: suit
    for names in (_ENGLISH_SUITS, _FRENCH_SUITS)
    for name, suit in zip(names, SUITS, strict=True)
    for ending in ("s", "")
}
CARD_FORMS = (
    "write ranks (A K Q J T 9 8 7) and suits (S H D C) as in 'AS KS 9H', 'SA SK H9', 'S AK H 9' "
    "or 'AK.9.-.-'"
)

_STANDARD_CARD = re.compile(f"[{RANKS}][{SUITS}]")
_STANDARD_SPELLING = str.maketrans(SUIT_SYMBOLS | dict.fromkeys(",;[]'\"", " "))
_LOOSE_SUIT = re.compile(rf"\b([{RANKS}]) +([{SUITS}])\b")

_RANK, _SUIT, _DOT, _VOID = "rank", "suit", "dot", "void"
_PIECE = re.compile(
    rf"""(?<![a-z]) (?:
            (?P<rank> {"|".join(RANK_WORDS)} ) | (?P<suit> {"|".join(SUIT_WORDS)} )
            | (?P<void> void | none ) | the | of | and | de | et | l[ae]?
        ) (?![a-z])
    | (?P<rank_letter> {"|".join(RANK_LETTERS)} ) | (?P<suit_letter> [{SUITS}] )
    | (?P<symbol> [{"".join(SUIT_SYMBOLS)}] ) | (?P<dot> [./] ) | (?P<dash> {DASH} )
    | [\s,;:()\[\]'"\u2019|&]+ | (?P<unknown> . )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)
_FRENCH_WORD = re.compile(rf"\b(?:{'|'.join(_FRENCH_RANKS + _FRENCH_SUITS)})[sx]?\b", re.IGNORECASE)
_FRENCH_ACE = re.compile(r"\bas\b", re.IGNORECASE)
_MIXED = "put every suit before its ranks, or every suit after them"
_MOST_PIECES = 200  # The whole pack, with a suit and a mark for each card, is half of this.
_MOST_DS = len(RANKS) + len(SUITS)  # Every diamond, and every queen.


class _Piece(NamedTuple):
    """A rank, a suit or a mark."""

    kind: str
    value: str  # The standard letter of a rank or a suit.
    typed: str  # In lower case.
    start: int

    @property
    def is_suit_letter(self) -> bool:
        return self.kind == _SUIT and self.typed.upper() == self.value

    def touches(self, following: "_Piece") -> bool:
        return self.start + len(self.typed) == following.start


class _Holding(NamedTuple):
    """Ranks that are written with one mention of their suit."""

    suit: str
    ranks: str


class _Unreadable(Exception):
    """Text that fits no layout. It has the place of the fault, and any words on its cause."""

    def __init__(self, start: int, cause: str = "") -> None:
        self.start, self.cause = start, cause


def unaccented(text: str) -> str:
    """Text as a keyboard without accents would give it."""
    letters = normalized("NFD", text.replace("œ", "oe").replace("Œ", "OE"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def standard_cards(text: str) -> list[str] | None:
    """The cards, if each is a rank and then a suit, as the program writes them."""
    spelt = text.translate(_STANDARD_SPELLING).upper().replace("10", "T")
    words = _LOOSE_SUIT.sub(r"\1\2", spelt).split()
    if any(_STANDARD_CARD.sub("", word) for word in words):
        return None
    return _STANDARD_CARD.findall("".join(words))


def _pieces(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    for match in _PIECE.finditer(text):
        typed, start = match[0].lower(), match.start()
        if match["unknown"] or len(pieces) > _MOST_PIECES:
            raise _Unreadable(start)
        if match["rank"] or match["rank_letter"]:
            pieces.append(_Piece(_RANK, RANK_WORDS.get(typed) or RANK_LETTERS[typed], typed, start))
        elif match["suit"] or match["symbol"] or match["suit_letter"]:
            suit = SUIT_WORDS.get(typed) or SUIT_SYMBOLS.get(typed) or typed.upper()
            pieces.append(_Piece(_SUIT, suit, typed, start))
        elif match.lastgroup:
            pieces.append(_Piece(_DOT if match["dot"] else _VOID, "", typed, start))
    return pieces


def _ranks(pieces: list[_Piece]) -> str:
    return "".join(piece.value for piece in pieces if piece.kind == _RANK)


def _dotted(pieces: list[_Piece]) -> list[_Holding]:
    """As in AKQ87.K97.J8.Q7."""
    parts: list[list[_Piece]] = [[]]
    for piece in pieces:
        if piece.kind == _DOT:
            parts.append([])
        else:
            parts[-1].append(piece)
    if parts[len(SUITS) :] == [[]]:  # A full stop.
        parts.pop()
    if len(parts) != len(SUITS):
        dots = f"dots must part four suits, not {len(parts)}"
        raise _Unreadable(pieces[0].start, dots if len(parts) > 1 else "it has no suit")
    return [_Holding(suit, _ranks(part)) for suit, part in zip(SUITS, parts, strict=True)]


def _suits_first(pieces: list[_Piece]) -> list[_Holding]:
    """As in "SA SK H9" or "spades A K, hearts 9"."""
    starts = [at for at, piece in enumerate(pieces) if piece.kind == _SUIT]
    holdings = []
    for start, end in itertools.pairwise([*starts, len(pieces)]):
        suit, *rest = pieces[start:end]
        # In "♠A K♥ 9" the king is a heart as surely as the ace is a spade.
        ends_a_card = start and pieces[start - 1].kind == _RANK and pieces[start - 1].touches(suit)
        if ends_a_card and not (rest and suit.touches(rest[0])):
            raise _Unreadable(suit.start, f"the first suit has no rank before it, so {_MIXED}")
        if all(piece.kind == _DOT for piece in rest):
            raise _Unreadable(suit.start, "a suit has no rank after it, nor a dash for a void")
        for dot, rank in itertools.pairwise(rest):
            if (dot.kind, rank.kind) == (_DOT, _RANK):
                raise _Unreadable(rank.start, "a dot ends a suit, and no other is named")
        holdings.append(_Holding(suit.value, _ranks(rest)))
    return holdings


def _suits_last(pieces: list[_Piece]) -> list[_Holding]:
    """As in "AS KS 9H" or "ace, king of spades"."""
    holdings, ranks = [], list[_Piece]()
    for piece in pieces:
        if piece.kind == _RANK:
            ranks.append(piece)
        elif piece.kind == _SUIT:
            if not ranks:
                raise _Unreadable(piece.start, f"a suit has no rank before it, so {_MIXED}")
            # In "AS K 9H" the king has lost its suit. It must not be taken for a heart.
            in_one_word = all(a.touches(b) for a, b in itertools.pairwise(ranks))
            shared = not piece.is_suit_letter and (in_one_word or not ranks[-1].touches(piece))
            if len(ranks) > 1 and not shared:
                break
            holdings.append(_Holding(piece.value, _ranks(ranks)))
            ranks = []
    if ranks:
        raise _Unreadable(ranks[0].start, "a rank has no suit of its own")
    return holdings


def _laid_out(pieces: list[_Piece]) -> list[_Holding]:
    kinds = [piece.kind for piece in pieces]
    if kinds == [_VOID]:
        return []
    if _RANK not in kinds:
        raise _Unreadable(0, "it has no rank")
    if _SUIT not in kinds:
        return _dotted(pieces)
    suit_first = kinds.index(_SUIT) < kinds.index(_RANK)
    return _suits_first(pieces) if suit_first else _suits_last(pieces)


def _with_queens(pieces: list[_Piece], queens: tuple[_Piece, ...]) -> list[_Piece]:
    return [piece._replace(kind=_RANK, value="Q") if piece in queens else piece for piece in pieces]


def _is_by_suit(holdings: list[_Holding]) -> bool:
    """Whether cards are sorted into their suits, with each suit named once."""
    once = len({holding.suit for holding in holdings}) == len(holdings)
    return once and any(len(holding.ranks) > 1 for holding in holdings)


def _is_tidy(holdings: list[_Holding]) -> bool:
    """Whether the cards come one at a time, or else by suit and from high to low."""
    if all(len(holding.ranks) == 1 for holding in holdings):
        return True
    pairs = (pair for holding in holdings for pair in itertools.pairwise(holding.ranks))
    return _is_by_suit(holdings) and all(RANKS.index(a) > RANKS.index(b) for a, b in pairs)


def _possible_queens(pieces: list[_Piece], ds: tuple[_Piece, ...]) -> list[tuple[_Piece, ...]]:
    """Which Ds could be queens in a tidy hand.

    Cards that come one at a time have a rank in every other place. Cards that are sorted into
    suits name diamonds once at most.
    """
    named = [piece for piece in pieces if piece.kind in (_RANK, _SUIT)]
    in_turn = [tuple(piece for piece in named[first::2] if piece in ds) for first in (0, 1)]
    all_but_one = [ds[:at] + ds[at + 1 :] for at in range(len(ds))]
    return [queens for queens in (*in_turn, *all_but_one, ds) if len(queens) <= len(SUITS)]


def _in_either_language(pieces: list[_Piece]) -> list[_Holding]:
    """Read each D as diamonds or as the French queen, the dame, where only one can be meant."""
    ds = tuple(piece for piece in pieces if piece.typed == "d")
    letters = {piece.typed for piece in pieces}
    if not ds or letters & {"k", "q", "j", "kn"} or len(ds) > _MOST_DS:
        return _laid_out(pieces)
    other_suits = [piece for piece in pieces if piece.kind == _SUIT and piece not in ds]
    if other_suits and not any(piece.is_suit_letter for piece in other_suits):
        return _laid_out(_with_queens(pieces, ds))
    if not letters & {"r", "v"}:
        with suppress(_Unreadable):
            return _laid_out(pieces)
    readings = {}
    for queens in _possible_queens(pieces, ds):
        with suppress(_Unreadable):
            if _is_tidy(holdings := _laid_out(_with_queens(pieces, queens))):
                readings[tuple(holdings)] = {*queens}
    if len(readings) == 1:
        return [*next(iter(readings))]
    if not readings and not letters & {"r", "v"}:
        return _laid_out(pieces)  # For its complaint.
    doubtful = (d for d in ds if len({d in queens for queens in readings.values()}) > 1)
    cause = "D may be diamonds or the queen, so use Q, or symbols for the suits"
    raise _Unreadable(next(doubtful, ds[0]).start, cause)


def _holdings_in(text: str, name: str) -> list[_Holding]:
    """Cards that are not in the standard spelling, in the groups in which they are written."""
    text = unaccented(text)
    if _FRENCH_WORD.search(text):
        text = _FRENCH_ACE.sub("ace", text)
    try:
        return _in_either_language(_pieces(text))
    except _Unreadable as fault:
        words = (word for word in re.finditer(r"[^\s,;]+", text) if word.end() > fault.start)
        word = next((word[0] for word in words), text)
        cause = f": {fault.cause}" if fault.cause else ""
        raise InputError(
            f"{quoted(word)} in the {name} is not a card{cause}; {CARD_FORMS}"
        ) from None


def cards_written(text: str, name: str) -> list[str]:
    """The cards of `text`, in the order written. An error calls it by `name`."""
    if (cards := standard_cards(text)) is not None:
        return cards
    return [rank + suit for suit, ranks in _holdings_in(text, name) for rank in ranks]


def is_grouped(text: str, name: str) -> bool:
    """Whether the cards of `text` are sorted into their suits."""
    return standard_cards(text) is None and _is_by_suit(_holdings_in(text, name))


def cards_spelt(text: str) -> int:
    """How many cards `text` holds. It is 0 if that is anything but cards."""
    try:
        return len(cards_written(text, "text"))
    except InputError:
        return 0
