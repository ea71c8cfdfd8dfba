"""The ways in which players spell cards and actions, in Le Truc and in its relatives."""

import functools
import re

from cardsolve._core.errors import InputError
from cardsolve._formats.notation import SUIT_SYMBOLS
from cardsolve.truc._rules.deck import EVERY_RANK, SUITS
from cardsolve.truc._rules.rules import GAMES, RANKS, WHOLE_GAME, Rules, is_le_truc
from cardsolve.truc._rules.situation import DOWN, face_down

_WORD = re.compile(r"[^\s,\[\]]+")
_RESTE = re.compile(r"\b(?:mon[\s_-]+reste|my[\s_-]+remainder)\b", re.IGNORECASE)
_ANSWERS = {"accept": "accept", "call": "accept", "concede": "concede", "fold": "concede"}
REDEAL_WORDS = "propose", "agree", "refuse"
BETS = frozenset(("raise", "reste", *(bet for game in GAMES.values() for bet in game.bets)))


def standard_words(text: str, name: str, rules: Rules) -> tuple[str, ...]:
    """The cards and actions in `text`, which errors call `name`. An unknown word stays as typed."""
    text = _RESTE.sub("reste", text)
    return _le_truc_words(text, name) if is_le_truc(rules) else _family_words(text, rules)


def looks_like_a_card(word: str, rules: Rules) -> bool:
    """Whether a word in standard spelling is a card, though perhaps not one of this pack."""
    return word in _FRENCH_PACK if is_le_truc(rules) else bool(_CARD.fullmatch(word))


# Le Truc has no use for suits, and its cards have French names too.

_FRENCH_PACK = (*RANKS, "6")
_MEANINGS = {
    **{word.lower(): word for word in (*_FRENCH_PACK, *REDEAL_WORDS, "raise", "reste")},
    **_ANSWERS,
    "10": "T",
    "r": "K",  # Roi, dame and valet.
    "d": "Q",
    "v": "J",
}
_RANK = f"10|[{''.join(_FRENCH_PACK).lower()}rdv]"
_SURE_SUIT = f"[shc{''.join(SUIT_SYMBOLS)}]"
# One card of several that are run together, if a D after a rank is a dame, and if it is a diamond.
_BARE_CARD, _SUITED_CARD = re.compile(f"({_RANK})"), re.compile(f"({_RANK})(?:{_SURE_SUIT}|d)?")
_CARDS = re.compile(f"(?:(?:{_RANK}){_SURE_SUIT}?)+")


def _le_truc_words(text: str, name: str) -> tuple[str, ...]:
    typed, found, card = _WORD.findall(text), list[str](), None
    for word in typed:
        lowered = word.lower()
        if lowered in _MEANINGS:
            found.append(_MEANINGS[lowered])
        elif _CARDS.fullmatch(lowered):
            card = card or (_SUITED_CARD if _d_is_diamonds(typed, name) else _BARE_CARD)
            found += (_MEANINGS[rank] for rank in card.findall(lowered))
        elif word not in SUIT_SYMBOLS:
            found.append(word)
    return tuple(found)


def _d_is_diamonds(typed: list[str], name: str) -> bool:
    """Whether a D after a rank is its suit or a French queen, as far as the other cards tell."""
    runs = [word.lower() for word in typed if _CARDS.fullmatch(word.lower())]
    letters, doubtful = "".join(runs), [run for run in runs if "d" in run[1:]]
    if not doubtful or re.search(_SURE_SUIT, letters):
        return True
    suited = all(re.fullmatch(f"(?:(?:{_RANK})d)+", run) for run in runs)
    if suited and len(runs) > 1 and all(len(run) <= 3 for run in runs):
        return True
    english, french = (bool({*letters} & {*ranks}) for ranks in ("kqj", "rv"))
    if english != french and suited == english:
        return english
    raise InputError(
        f"{doubtful[0].upper()!r} in the {name} is ambiguous: D may be diamonds or a dame; leave "
        "out the suits, or put a space between cards"
    )


# In the other games a suit may make a card a manilha, and a card may be played face down.

_CARD = re.compile(f"([{''.join(EVERY_RANK)}])([{SUITS}]?)")
_RUN_OF_CARDS = re.compile(f"(?:{_CARD.pattern})+")
_LONE_SUIT = re.compile(rf"(?<=\w) (?=[{''.join(SUIT_SYMBOLS)}](?!\w))")  # As in "Q ♣".
_SUIT_LETTERS = str.maketrans(SUIT_SYMBOLS)
_FACE_DOWN = re.compile(f"{DOWN}[-_:](.+)", re.IGNORECASE)
_MANILHA_PLACES = {"zap": 0, "copas": 1, "espadilha": 2, "ouros": 3, "pica-fumo": 3, "picafumo": 3}
_OTHER_ANSWERS = {"see": "accept", "aceito": "accept", "corro": "concede"}


@functools.lru_cache(maxsize=64)
def _meanings(rules: Rules) -> dict[str, str]:
    """The standard spelling of each word that is not a rank with or without a suit."""
    meanings = {word: word for word in (*BETS, *REDEAL_WORDS, DOWN)} | _ANSWERS | _OTHER_ANSWERS
    manilhas = [card for card in rules.cards if len(card) > 1]
    meanings |= {name: manilhas[at] for name, at in _MANILHA_PLACES.items() if at < len(manilhas)}
    if WHOLE_GAME in rules.stakes and rules.bets:
        meanings["reste"] = rules.bets[-1]
    return meanings | {bet: bet for bet in rules.bets}


def _family_words(text: str, rules: Rules) -> tuple[str, ...]:
    found = []
    for word in _WORD.findall(_LONE_SUIT.sub("", text)):
        hidden = _FACE_DOWN.fullmatch(word)
        if hidden and len(cards := _read_word(hidden[1], rules)) == 1:
            found.append(face_down(cards[0]))
        else:
            found += _read_word(word, rules)
    return tuple(found)


def _read_word(word: str, rules: Rules) -> list[str]:
    """An action, or one or more cards. A suit is dropped where it makes no difference."""
    if meaning := _meanings(rules).get(word.lower()):
        return [meaning]
    letters = word.upper().replace("10", "T").translate(_SUIT_LETTERS)
    if not _RUN_OF_CARDS.fullmatch(letters):
        return [word]
    cards = rules.cards
    return [
        rank if rank in cards and rank + suit not in cards else rank + suit
        for rank, suit in _CARD.findall(letters)
    ]
