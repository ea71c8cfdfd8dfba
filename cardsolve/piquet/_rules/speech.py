"""The words of the declarations: calls such as "tierce to the knave", and answers such as "good".

`read_said` parses the words into a `Said`, with no knowledge of the hand. `own_pick` and
`picks_named` then find the cards that those words mean.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import DASH, SUIT_SYMBOLS
from cardsolve.piquet._rules.declarations import (
    ANSWERS,
    CLASSES,
    EQUAL,
    GOOD,
    NOT_GOOD,
    NOTHING,
    POINT,
    SEQUENCE,
    SET,
    Call,
    Pick,
    answer_to,
    best_first,
    call_name,
    combinations_in,
    everything,
    pick_text,
    read_pick,
    strength,
    whole_combinations,
)
from cardsolve.piquet._rules.pack import Cards, without
from cardsolve.piquet._rules.spelling import (
    RANK_LETTERS,
    RANK_WORDS,
    RANKS,
    SUIT_WORDS,
    SUITS,
    cards_spelt,
    cards_written,
    standard_cards,
    unaccented,
)

ALL = "all"

CALL_EXAMPLES = {
    POINT: "'point of five', '5 cards' or 'making 48'",
    SEQUENCE: "'tierce to the knave', 'quint minor' or 'three to a queen'",
    SET: "'fourteen aces', 'trio of kings' or '3 queens'",
}
CALL_FORMS = f"write a call such as {', or '.join(CALL_EXAMPLES.values())}"
_LONGEST_SPEECH = 300  # Characters.
_MOST_MARKS = 20  # Of punctuation in a call, any of which may be where its cards begin.
_MOST_COMBINATIONS = 4  # In a hand of twelve cards.
_MOST_QUOTED = 3

_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy"
_NUMBERS = {word: value for value, word in enumerate(f"zero {_UNITS} {_TEENS}".split())}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_NUMBER = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -]({_UNITS.replace(' ', '|')})|({'|'.join(_NUMBERS)}))\b"
)

_RUNS = {"tierce": 3, "quart": 4, "quarte": 4, "quatrieme": 4, "quint": 5, "quinte": 5}
_RUNS |= {"sixieme": 6, "septieme": 7, "huitieme": 8}
_SETS = {"trio": 3, "brelan": 3, "3": 3, "quatorze": 4, "14": 4, "4": 4}
_RANKS = RANK_WORDS | RANK_LETTERS | {"as": "A"}
_SUITS = SUIT_WORDS | SUIT_SYMBOLS

_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
# One combination of each class. Every word is followed by one space. A point's suit and pips need
# their small words, or else "seven of hearts, ten of hearts" would be a call.
_GRAMMAR = {
    POINT: rf"""(?: point\ (?:of\ )? )? (?: (?P<size>[1-8])\ (?:cards?\ )? )?
        (?: (?: in\ (?P<suit>{_SUIT}) | (?P<suit_alone>{"|".join(SUIT_WORDS)}) )\ (?![0-9]) )?
        (?: (?:(?:making|makes|worth|counting|to|of)\ )? (?P<pips>[0-9]{{1,2}})\ (?:pips\ )? )?
        (?: in\ (?P<last_suit>{_SUIT})\  )?""",
    SEQUENCE: rf"""(?: (?:sequence|run|point)\ of\ )?
        (?P<size>[3-8]|{"|".join(_RUNS)})\ (?:cards\ |in\ a\ row\ )?
        (?:
            (?: (?P<major>major|majeure) | (?P<minor>minor|mineure|basse) ) [ ]
            | (?:to\ (?:the\ |an?\ )?|au\ |a\ la?\ |making\ |of\ )? (?P<rank>{_RANK})\ (?:high\ )?
        )?
        (?: (?:in|of|a|de)\ (?P<suit>{_SUIT})\  )?""",
    SET: rf"""(?: (?:set|point)\ of\ )? (?P<size>{"|".join(_SETS)})\ (?:(?:of|by|de?|to|making)\ )?
        (?P<rank>{_RANK}) (?:\ ?s)? [ ]""",
}
_COMBINATION = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _GRAMMAR.items()}
_FILLER = re.compile(
    rf"\b(?:i (?:have|hold|call)|and|also|plus|et"
    rf"|(?:an?|the)(?= (?:point|sequence|run|set|trio|quatorze|{'|'.join(_RUNS)})\b))\b"
)
_PUNCTUATION = re.compile(rf"""[.,;:!?()+&'"\u2019\u201c\u201d]|{DASH}""")
_ONLY = re.compile(r"\b(?:only|alone)\b")
_LEAST_BARE_PIPS = 15  # Those of two cards. A smaller number is a length, or else a slip.

# An answer to a call. To ask for the pips is to say that the points are of one length.
ANSWER = re.compile(
    r"""\b (?P<answer> (?:not?\s+)? good | equal ) (?P<pips> \s+on\s+pips )? \b
    | \b (?: making \s* \? | (?: how\s+many | what\s+do(?:es\s+it|\s+they)\s+make ) \b \s* \?? )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


class Described(NamedTuple):
    """A combination, as far as some words describe it."""

    size: int | None
    height: int | None  # As in `strength`: a point's pips, or else the top rank.
    suit: str | None


class Said(NamedTuple):
    """All that one player says in one class."""

    words: str  # As typed, for messages.
    calls: tuple[tuple[Described, ...], ...] = ()  # Each call names one combination or more.
    only: bool = False  # Whether he declares no more than he names.
    listed: tuple[str, ...] = ()  # Cards, "all" or "nothing", as `read_pick` takes them.
    answer: str | None = None
    tied: bool = False  # Whether he lets it be known that the points are of one length.


def in_figures(text: str) -> str:
    """Text in lower case, with "forty-eight" as 48."""

    def figure(match: re.Match[str]) -> str:
        return str(sum(_NUMBERS[word] for word in match.groups() if word))

    return _NUMBER.sub(figure, text.lower())


def _words(text: str) -> str:
    """A call's words in one spelling, each followed by a space."""
    spelt = _PUNCTUATION.sub(" ", in_figures(unaccented(text)))
    return "".join(f"{word} " for word in _FILLER.sub(" ", " ".join(spelt.split())).split())


def _point(match: re.Match[str]) -> Described | None:
    size, pips = (int(match[part]) if match[part] else None for part in ("size", "pips"))
    suits = {_SUITS[word] for word in match.group("suit", "suit_alone", "last_suit") if word}
    if len(suits) > 1 or not (size or pips or suits):
        return None
    if not size and pips is not None and pips < _LEAST_BARE_PIPS and "mak" not in match[0]:
        return None
    return Described(size, pips, next(iter(suits), None))


def _sequence(match: re.Match[str]) -> Described:
    size = _RUNS.get(match["size"]) or int(match["size"])
    top = RANKS.index(_RANKS[match["rank"]]) if match["rank"] else None
    if match["major"] or match["minor"]:  # The highest run of its length, or the lowest.
        top = len(RANKS) - 1 if match["major"] else size - 1
    return Described(size, top, _SUITS.get(match["suit"]))


def _set(match: re.Match[str]) -> Described:
    return Described(_SETS[match["size"]], RANKS.index(_RANKS[match["rank"]]), None)


def read_call(kind: str, text: str) -> Said | None:
    """A call of this class, or None if the text is something else."""
    is_dotted_hand = text.count(".") >= len(SUITS) - 1 and cards_spelt(text)
    if len(text) > _LONGEST_SPEECH or standard_cards(text) or is_dotted_hand:
        return None
    words = _words(text)
    if words.strip() in (ALL, "everything"):
        return Said(text, listed=(ALL,))
    if words.strip() in (NOTHING, "none", "pass", f"no {kind}", f"no {kind}s"):
        return Said(text, listed=(NOTHING,))
    words, only = _words(_ONLY.sub(" ", text.lower())), bool(_ONLY.search(words))
    describe = {POINT: _point, SEQUENCE: _sequence, SET: _set}[kind]
    named = []
    while words:
        match = _COMBINATION[kind].match(words)
        if not match or not (described := describe(match)):
            return None
        named.append(described)
        words = words[match.end() :]
    if not named or (kind == POINT and len(named) > 1):
        return None
    return Said(text, calls=(tuple(named),), only=only)


def lists_cards(text: str) -> bool:
    """Whether text is the cards of one combination, or of several with a + between them."""
    counts = [cards_spelt(part) for part in text.split("+") if standard_cards(part) != []]
    return bool(counts) and all(counts)


def _call_and_cards(kind: str, text: str) -> Said | None:
    """As in "tierce major: AS KS QS"."""
    if len(text) > _LONGEST_SPEECH:
        return None
    for mark in itertools.islice(re.finditer(rf"[:(,]|{DASH}", text), _MOST_MARKS):
        call, cards = text[: mark.start()], text[mark.end() :]
        if (said := read_call(kind, call)) and lists_cards(cards):
            return said._replace(listed=(*said.listed, cards))
    return None


def classes_called(text: str) -> list[str]:
    """The classes in which the text is a call. "3 K" is one in two of them."""
    calls = {kind: read_call(kind, text) or _call_and_cards(kind, text) for kind in CLASSES}
    kinds = [kind for kind, said in calls.items() if said]
    return [POINT] if POINT in kinds and SET not in kinds else kinds


def _read_declaration(kind: str, text: str) -> Said:
    """A call, some cards, or both."""
    if said := read_call(kind, text):
        return said
    if lists_cards(text):
        return Said(text, listed=(text,))
    if said := _call_and_cards(kind, text):
        return said
    if re.fullmatch(rf"\s*{DASH}\s*", text) or standard_cards(text.replace("+", " ")) == []:
        return Said(text, listed=(NOTHING,))
    forms = f"write a call such as {CALL_EXAMPLES[kind]}, or the cards, 'all' or 'nothing'"
    if others := classes_called(text):
        raise InputError(f"{quoted(text)} is a call of a {others[0]}, not of a {kind}; {forms}")
    if any(cards_spelt(word) for word in re.split(r"[\s,;+]+", text[:_LONGEST_SPEECH])):
        for part in text.split("+"):
            cards_written(part, kind)  # It is cards with a slip in them, which this names.
    raise InputError(
        f"{quoted(text)} is neither a call of a {kind} nor cards; {forms}. Younger may answer "
        "'good', 'not good' or 'equal'"
    )


def trimmed(text: str) -> str:
    """Part of a line, without the marks that joined it to its neighbours.

    Dots and dashes stay, as they may stand for voids. Calls and cards are read past any others.
    """
    return text.strip(' ,;:!()"\u201c\u201d')


def turns_in(text: str) -> list[str]:
    """Text cut into its answers, and what is said before, between and after them."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_SPEECH or not ANSWER.search(text):
        return [text]
    turns, start = [], 0
    for answer in ANSWER.finditer(text):
        turns += [text[start : answer.start()], answer[0]]
        start = answer.end()
    return [trimmed(turn) for turn in (*turns, text[start:]) if _words(turn)]


def _read_turn(kind: str, text: str) -> Said:
    if not (match := ANSWER.fullmatch(text)):
        return _read_declaration(kind, text)
    if not match["answer"]:
        return Said(text, tied=True)
    answer = match["answer"].lower()
    return Said(text, answer=answer if answer in ANSWERS else NOT_GOOD, tied=bool(match["pips"]))


def read_said(kind: str, text: str) -> Said:
    """Read a call, some cards or an answer, or an answer with what backs it."""
    return together(kind, [_read_turn(kind, turn) for turn in turns_in(text)])


def together(kind: str, parts: Iterable[Said]) -> Said:
    """What a player says in all, if he speaks more than once in a class."""
    whole, *rest = parts
    for part in rest:
        # "Equal" may be said of two points' lengths, and then the pips settle it.
        lengths_only = kind == POINT and whole.answer == EQUAL and part.answer in (GOOD, NOT_GOOD)
        if whole.answer and part.answer not in (None, whole.answer) and not lengths_only:
            raise InputError(f"the answer cannot be both {whole.answer!r} and {part.answer!r}")
        whole = Said(
            words=f"{whole.words}, {part.words}",
            calls=whole.calls + part.calls,
            only=whole.only or part.only,
            listed=whole.listed + part.listed,
            answer=part.answer or whole.answer,
            tied=whole.tied or part.tied or lengths_only,
        )
    return whole


# From the words to the cards.


def _is_described(kind: str, combination: Cards, described: Described) -> bool:
    found = (*strength(kind, (combination,)), combination[0][1])
    return all(wanted in (None, fact) for wanted, fact in zip(described, found, strict=True))


def _joined(kind: str, combinations: Iterable[Cards]) -> Pick | None:
    """Combinations as one pick, if they can be declared together."""
    pick = best_first(kind, [*combinations])
    cards = sum(pick, ())
    most = 1 if kind == POINT else _MOST_COMBINATIONS
    return pick if len(pick) <= most and len({*cards}) == len(cards) else None


def _called(kind: str, call: tuple[Described, ...], cards: Cards) -> list[Pick]:
    """The picks that have one combination for each that a call names."""
    if len(call) > _MOST_COMBINATIONS:
        return []
    held = [*combinations_in(kind, cards)]
    choices = ([each for each in held if _is_described(kind, each, named)] for named in call)
    return [pick for chosen in itertools.product(*choices) if (pick := _joined(kind, chosen))]


def picks_named(kind: str, said: Said, cards: Cards) -> list[Pick]:
    """The smallest picks from `cards` that have every combination that is called or listed."""
    demands = [[read_pick(kind, text, cards)] for text in said.listed]
    demands += [_called(kind, call, cards) for call in said.calls]
    picks = demands[0]
    for choices in demands[1:]:
        unions = (_joined(kind, {*pick, *more}) for pick in picks for more in choices)
        picks = [*dict.fromkeys(union for union in unions if union is not None)]
    for word in {ALL, NOTHING} & {*said.listed}:
        picks = [pick for pick in picks if pick == read_pick(kind, word, cards)]
    fewest = min(map(len, picks), default=0)
    return [pick for pick in dict.fromkeys(picks) if len(pick) == fewest]


def some_of(picks: Sequence[Pick]) -> str:
    """The first few picks, for a message."""
    texts = [pick_text(pick) for pick in picks[:_MOST_QUOTED]]
    return " or ".join([*texts, "others"] if picks[_MOST_QUOTED:] else texts)


def _with_the_lesser(kind: str, pick: Pick, hand: Cards) -> Pick:
    """A call names only the best combination, and those that are no better count with it."""
    (best,) = pick
    lesser = [
        each
        for each in everything(kind, hand)
        if strength(kind, (each,)) <= strength(kind, pick) and without(each, best) == each
    ]
    return best_first(kind, [best, *lesser])


def _holding(kind: str, hand: Cards) -> str:
    best = everything(kind, hand)
    return f"the best {kind} held is {' '.join(best[0])}" if best else f"no {kind} is held"


def _pick_called(kind: str, said: Said, hand: Cards) -> Pick:
    """The one pick that a call means. It sinks no more than the words require."""
    picks = picks_named(kind, said, hand)
    if not picks and len(said.listed) + len(said.calls) > 1:
        raise InputError(f"no {kind} in the hand makes all of {quoted(said.words)}")
    if not picks:
        raise InputError(
            f"{quoted(said.words)} is not held, and nobody may claim what he does not hold; "
            f"{_holding(kind, hand)}"
        )
    if said.listed and len(picks) == 1:
        return picks[0]
    whole = whole_combinations(kind, hand)
    picks = [pick for pick in picks if {*pick} <= {*whole}] or picks
    if len(picks[0]) == 1 and (kind == POINT or not said.only):
        if everything(kind, hand)[:1] in picks:
            return everything(kind, hand)
        if kind != POINT:
            picks = [*dict.fromkeys(_with_the_lesser(kind, pick, hand) for pick in picks)]
    if len(picks) > 1:
        raise InputError(f"{quoted(said.words)} may be {some_of(picks)}; give the cards")
    return picks[0]


def _answer_with(kind: str, call: Call, pick: Pick) -> str | None:
    """The answer to a call from one who has this pick. None if that depends on untold pips."""
    size, height = strength(kind, pick)
    if call.height is None and size == call.size:
        return None
    return answer_to((call.size, call.height or 0), (size, height))


def gives_answer(kind: str, call: Call, pick: Pick, said: Said) -> bool:
    """Whether a player's pick agrees with his answer to a call."""
    if said.tied and kind == POINT and strength(kind, pick)[0] != call.size:
        return False
    # Until he hears the pips, "equal" is said of the lengths.
    return said.answer in (None, _answer_with(kind, call, pick) or EQUAL)


def _answered(kind: str, said: Said, hand: Cards, call: Call) -> Pick:
    """The pick that an answer alone means: everything, unless the answer shows that he sinks."""
    best = everything(kind, hand)
    if gives_answer(kind, call, best, said) or _answer_with(kind, call, best) is None:
        return best
    if said.answer == GOOD and not said.tied:
        return ()
    singles = ((each,) for each in combinations_in(kind, hand))
    picks = [pick for pick in singles if gives_answer(kind, call, pick, said)]
    if len({strength(kind, pick) for pick in picks}) > 1:
        raise InputError(f"{quoted(said.words)} may be {some_of(picks)}; give the cards")
    if not picks:
        return best
    sunk_to = Described(*strength(kind, picks[0]), suit=None)
    return _pick_called(kind, Said(said.words, calls=((sunk_to,),)), hand)


def check_may_answer(kind: str, said: Said, call: Call | None) -> None:
    """Refuse an answer when there is no call to answer, or a request for pips that do not exist."""
    if said.tied and not said.answer and kind != POINT:
        raise InputError(f"{quoted(said.words)} asks for pips, and only a point has them")
    if (said.answer or said.tied) and not (call and call.size):
        raise InputError(
            f"{quoted(said.words)} is an answer, and no opponent has called a {kind}; "
            "say 'all', 'nothing', a call or its cards"
        )


def own_pick(kind: str, said: Said, hand: Cards, call: Call | None) -> Pick:
    """The pick of a player whose hand is known. `call` is the one that he has to beat, if any."""
    check_may_answer(kind, said, call)
    if call is None or not (said.answer or said.tied):
        return _pick_called(kind, said, hand)
    named = said.calls or said.listed
    pick = _pick_called(kind, said, hand) if named else _answered(kind, said, hand, call)
    if gives_answer(kind, call, pick, said):
        return pick
    if _answer_with(kind, call, pick) is None:
        raise InputError(
            f"both points are of {call.size} cards, so the answer waits for the pips; say "
            "'equal' or 'all' to compare them, or 'nothing' to sink"
        )
    held = f"{pick_text(pick)} is declared" if named else _holding(kind, hand)
    called = call_name(kind, call.size, call.height)
    raise InputError(f"{quoted(said.words)} is not the answer to a {called}: {held}")
