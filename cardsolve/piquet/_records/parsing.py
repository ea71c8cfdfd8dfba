"""Read one line of a record as clauses, in whatever plain way it is written.

A line is a deal's heading, a name and a value, a count, or else `sentences`. This also tells the
lines of a title from those of a deal.
"""

import functools
import re

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._formats.notation import DASH
from cardsolve.piquet._records.dialogue import is_speech
from cardsolve.piquet._records.entries import (
    BLANCHE_SHOWN,
    CARTE_BLANCHE,
    COUNT,
    DEAL,
    DISCARDS,
    DRAWS,
    HOLDS,
    IS,
    NO,
    PLAYERS,
    RESULT,
    SCORE,
    SEES,
    SO_FAR,
    TAKES,
    TURNED_UP,
    VERSION,
    Clause,
    NumberedLines,
    settings_of,
    switches_of,
)
from cardsolve.piquet._records.sentences import is_blank, read_sentences, starts_with_a_call
from cardsolve.piquet._records.subjects import (
    AUTHOR,
    SUBJECT,
    are_named_totals,
)
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import EXCHANGE, PLAY, TALON, TWO_HAND, Form
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._rules.standing import DEALS

SHEET_FORMS = (
    "a score sheet has a line with two names, as in 'Ann  Bob', and then one for each deal, as in "
    "'1  24  7' or 'Deal 1: Ann 24, Bob 7'"
)

_LONGEST_HAND = 500  # Characters.
_SYNONYMS = {"sequences": "sequence", "sets": "set", "discard": DISCARDS, "took": TAKES}
_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"
_NUMBERS = {word: number for number, word in enumerate(_ORDINALS, 1)}
_NUMBERS |= {"last": DEALS, "final": DEALS}

_FLAGS = re.IGNORECASE | re.VERBOSE
_CARD = r"(?:[AKQJT987]|10)[SHDC♠♥♦♣]"
_TWO_CARDS = re.compile(rf"\b{_CARD} \W+ {_CARD}", _FLAGS)
_BARE_HEADING = re.compile(r"deal \s*+ [:=]? \s* ([0-9]{1,9}) \s* :?", _FLAGS)
_HEADING = re.compile(r"deal \ ? (?:no\.?|number|[:=])? \ ? ([0-9]{1,9}) \b [\ .,:;]* (.*)", _FLAGS)
_DEAL = rf"""\b(?: deal \s*+ (?:no\.?|number|[:=])? \s* (?P<number>[0-9]{{1,9}})
        (?:\s*(?:of|/)\s*[68])?
    | (?:the\s+)? (?P<ordinal> [1-8](?:st|nd|rd|th) | {"|".join(_NUMBERS)} ) \s+ deal )\b"""
_SCORE_WORD = r"\b(?:scores?|totals?) \s*+ [:=]? \s*"
_NEXT_TOTAL = rf"(?: \s* (?:{DASH}|to|:) \s* [0-9]+ )"
_TWO_HAND_SCORE = re.compile(rf"score \s+ [0-9]+ {_NEXT_TOTAL}", _FLAGS)
_SCORE = re.compile(r"score\ (?=\D*[0-9]) (.+)", _FLAGS)
_RESULT = re.compile(
    r"(?:the\ deal\ is\ over:\ )? (?P<totals>.+?) (?P<so_far>\ so\ far)? \.?", _FLAGS
)
_TWO_HAND_RESULT = re.compile(r"elder\ [0-9]+ ,? \ younger\ [0-9]+", _FLAGS)
# Lines that need no colon, as they could not be a title. Each has a name and a value.
_UNMISTAKABLE = re.compile(
    rf"""(younger\ must\ discard) \s* (yes|no|)
    | (carte\ blanche) \W+ (elder|younger)
    | ((?:elder|younger) \s+ (?:takes|took)) \s+ ([0-9])
    | ([a-z'\u2019\ ]+?) (?<!\ ) \s++ ({_CARD} \W+ {_CARD} .*)""",
    _FLAGS,
)
_HAND = re.compile(
    rf"""(?P<name> {SUBJECT} (?:['\u2019]s)? (?:\ hand)? | (?P<talon>{TALON}) ) (?:\ ha(?:s|ve|d))?
    \s* (?P<colon>[:=])? (?P<cards>.*)""",
    _FLAGS,
)
_OTHER_NAME = re.compile("|".join([DISCARDS, TAKES, DRAWS, SEES, *CLASSES]))
_ASIDE = re.compile(r"^(?:(?:re)?pique|capot)!\  | \b and\ calls? \b \ ?", _FLAGS)
# Words that the reader knows, but that are likelier to be a title's where more than two play.
_TITLE_WORDS = re.compile(
    r"\b (?:s?he|his|her|the\ bot|(?:my|the)\ opponent) \b | ^ (?:the\ )? (?:talon|turned|tricks)",
    _FLAGS,
)
_SUBHEADING = re.compile(r"(?:the\ )? (?:calls|declarations|hands) :?", _FLAGS)
_COLUMN_HEADS = re.compile(r"\W* deals? \b [^0-9:=]+", _FLAGS)
_EDGE_MARKS = re.compile(r"^\W+ | \b\W+$", _FLAGS)


@functools.cache
def _names(form: Form) -> dict[str, tuple[str, str]]:
    """What may stand before a colon, each with the subject and the name of its clause."""
    plain = VERSION, DEAL, SCORE, COUNT, TALON, EXCHANGE, CARTE_BLANCHE, TURNED_UP, PLAY
    names = {name: ("", name) for name in (*plain, *switches_of(form))}
    for seat in map(str.lower, form.seat_names):
        names[seat] = seat, HOLDS
        names |= {f"{seat} {name}": (seat, name) for name in (DISCARDS, TAKES, DRAWS, *CLASSES)}
    if form.seats == 2:
        return names | {f"elder {SEES}": ("elder", SEES)}
    # In a two-hand record these belong to the score sheet.
    return names | {PLAYERS: ("", PLAYERS), "totals": ("", SCORE), "scores": ("", SCORE)}


def _spelt(name: str) -> str:
    """A name in its standard spelling."""
    words = re.sub(r"['\u2019]s\b|[_-]", " ", name.lower()).split()
    if words[-1:] != ["discard"] or "must" not in words:
        words = [_SYNONYMS.get(word, word) for word in words]
    return BLANCHE_SHOWN if words == ["carte", "blanche", "shown"] else " ".join(words)


def _split(text: str) -> tuple[str, str | None]:
    """The name before any colon or =, in its standard spelling, and the value after it."""
    name, *value = re.split("[:=]", text, maxsplit=1)
    return _spelt(name), value[0].strip() if value else None


@functools.cache
def _scored_headings(sides: int) -> list[re.Pattern[str]]:
    """A deal's number and the totals before it, on one line.

    Without the word "score", the totals must end the line, and must not look like a time of day.
    """
    totals = rf"(?P<score> [0-9]+ {_NEXT_TOTAL}{{{sides - 1}}} )\b"
    patterns = (
        rf"{_DEAL} \W* {_SCORE_WORD} {totals}",
        rf"^ {_DEAL} \W+ (?:at\s+)? (?![0-9]+:) {totals} \W* $",
        rf"^ {_SCORE_WORD} {totals} \W+ {_DEAL}",
    )
    return [re.compile(pattern, _FLAGS) for pattern in patterns]


def _scored_heading(form: Form, text: str) -> re.Match[str] | None:
    found = (pattern.search(text) for pattern in _scored_headings(len(form.side_names)))
    return next(filter(None, found), None)


def _deal_number(heading: re.Match[str]) -> str:
    ordinal = (heading["ordinal"] or "").lower()
    return heading["number"] or str(_NUMBERS.get(ordinal, ordinal[0]))


def _without_a_colon(form: Form, text: str) -> tuple[str, str] | None:
    """The name and the value of a line such as "younger takes 3"."""
    if not (match := _UNMISTAKABLE.fullmatch(text)):
        return None
    name, value = (group for group in match.groups() if group is not None)
    return (_spelt(name), value or "yes") if _spelt(name) in _names(form) else None


def _named(form: Form, name: str, value: str) -> list[Clause]:
    """The clauses for a known name and its value. "Carte blanche" has its subjects in that."""
    if name != CARTE_BLANCHE or value.lower().removesuffix(".") in NO:
        return [Clause(*_names(form)[name], value)]
    before, *parts = re.split(f"({SUBJECT})", value, flags=re.IGNORECASE)
    if not (parts and is_blank(before)):
        raise InputError(f"carte blanche names those who announce it, or no, not {quoted(value)}")
    announced = zip(parts[::2], parts[1::2], strict=True)
    return [Clause(subject, name, cards.strip(" ,;:")) for subject, cards in announced]


def _is_all_value(form: Form, name: str, value: str) -> bool:
    """Whether all that follows a known name is its value, with no further clause in it."""
    subject, name = _names(form)[name]
    own, *later_clauses = re.split(SUBJECT, value, maxsplit=1, flags=re.IGNORECASE)
    if name == HOLDS:
        is_miscounted = form.seats < cards_spelt(own) != form.hand_size
        return is_miscounted or not (later_clauses or starts_with_a_call(own) or is_speech(own))
    # Between two, "younger point: not good, I have six" is all Younger's words.
    return not subject or form.seats == 2 or not later_clauses


def _result(form: Form, text: str) -> Clause | None:
    """Every side's count, as the program prints it."""
    result = _RESULT.fullmatch(text)
    if not (result and are_named_totals(result["totals"])):
        return None
    if form.seats == 2 and not _TWO_HAND_RESULT.fullmatch(result["totals"]):
        return None  # "I 48, he 47" is the pips of two points.
    return Clause("", SO_FAR if result["so_far"] else RESULT, result["totals"])


def _is_a_trick_with_a_slip(text: str) -> bool:
    first, *others = re.sub(r"^(?:trick)? ?[0-9]{1,2}[.): ]", "", text, flags=re.I).split() or [""]
    has_a_card = cards_spelt(first) or (others and text[0].isdigit() and cards_spelt(others[0]))
    return bool(has_a_card) and not is_speech(text)


def _not_understood(form: Form, text: str) -> InputError:
    (name, value), dealer = _split(text), form.seat_names[form.dealer]
    if name == PLAYERS:
        return InputError("the players' names go at the top of a record, above its first deal")
    if form.seats == 2 and _COLUMN_HEADS.fullmatch(text):
        return InputError(f"the columns under {quoted(text)} are not understood: {SHEET_FORMS}")
    if form.seats > 2 and (is_speech(text) or name in CLASSES):
        return InputError(f"say which seat says {quoted(text)}, as in '{dealer} says good'")
    forms = (
        f"write a name, a colon and a value, as in '{dealer.lower()} point: good'; a sentence, as "
        "in 'Elder calls point of five'; or a trick, as in "
        f"'1. {' '.join(['AS', '7S', '9S', 'TS'][: form.seats])}'"
    )
    if value is None:
        return InputError(f"{quoted(text)} is not understood; {forms}")
    hint = suggestion(name[:_LONGEST_HAND], _names(form)) or f"; {forms}"
    return InputError(f"a record of {form.title} has no line named {quoted(name)}{hint}")


def _clauses(form: Form, text: str) -> list[Clause]:
    """Those of a line, after any heading of a deal."""
    if is_blank(text) or _SUBHEADING.fullmatch(text):
        return []
    if result := _result(form, text):
        return [result]
    name, value = _split(text)
    named = None if value is None or name not in _names(form) else (name, value)
    if named and _is_all_value(form, *named):
        return _named(form, *named)
    if score := _SCORE.fullmatch(text):
        return [Clause("", SCORE, score[1])]
    if clauses := read_sentences(form, text):
        return clauses
    if named := named or _without_a_colon(form, text):
        return _named(form, *named)
    if _is_a_trick_with_a_slip(text):
        return [Clause("", PLAY, text)]  # The replay will name the slip.
    raise _not_understood(form, text)


def _without_its_stop(clause: Clause) -> Clause:
    """Several dots may part the suits of a hand, and the one in "3." may number a trick."""
    text = clause.text
    if text.count(".") != 1 or (clause.name == PLAY and text[:-1].isdigit()):
        return clause
    return clause._replace(text=text.removesuffix("."))


def read_line(form: Form, text: str) -> tuple[list[Clause], str]:
    """The clauses of a line, and any words beside a deal's heading that mean nothing."""
    text = _ASIDE.sub("", " ".join(text.split())).strip()
    if heading := _scored_heading(form, text):
        clauses = [Clause("", DEAL, _deal_number(heading)), Clause("", SCORE, heading["score"])]
        return clauses, _EDGE_MARKS.sub("", f"{text[: heading.start()]} {text[heading.end() :]}")
    if heading := _HEADING.fullmatch(text):
        clauses = [Clause("", DEAL, heading[1]), *_clauses(form, heading[2])]
    else:
        clauses = _clauses(form, text)
    return [*map(_without_its_stop, clauses)], ""


def with_hands_joined(form: Form, lines: NumberedLines) -> NumberedLines:
    """The lines, with a hand or a talon on one of them if it is laid out over several."""
    joined, at = [], 0
    while at < len(lines):
        (number, text), at = lines[at], at + 1
        if (hand := _HAND.fullmatch(text)) and not _OTHER_NAME.match(hand["cards"]):
            size, cards = form.talon_size if hand["talon"] else form.hand_size, hand["cards"]
            spelt = cards_spelt(cards)
            may_be_a_trick = spelt and not hand["colon"]
            below = lines[at : at + size] if spelt < size else []
            for taken, (_, more) in enumerate(below, at + 1):
                cards = f"{cards} {more}"
                spelt = cards_spelt(cards) if len(cards) <= _LONGEST_HAND else 0
                if spelt == size or (0 < spelt < size and not may_be_a_trick):
                    text, at = f"{hand['name']}: {cards}", taken
        joined.append((number, text))
    return joined


def is_heading(text: str) -> bool:
    """Whether a line gives a deal's number and nothing else."""
    return bool(_BARE_HEADING.fullmatch(text))


def heading_in(text: str) -> int | None:
    """The number of the two-hand deal that a line starts, with or without its score."""
    text = text[:_LONGEST_HAND]
    if heading := _BARE_HEADING.fullmatch(text):
        return int(heading[1])
    return int(_deal_number(heading)) if (heading := _scored_heading(TWO_HAND, text)) else None


def gives_a_score(text: str) -> bool:
    """Whether a line has the totals before a two-hand deal."""
    text = text[:_LONGEST_HAND]
    return bool(_scored_heading(TWO_HAND, text)) or text.lower().startswith(SCORE)


def is_setting(text: str) -> bool:
    """Whether a line sets the version or a rule of a two-hand record."""
    name, value = _split(text := text[:_LONGEST_HAND])
    if value is None:
        name, _ = _without_a_colon(TWO_HAND, text) or ("", "")
    return name in settings_of(TWO_HAND) and name in _names(TWO_HAND)


def _opens_a_deal(clause: Clause) -> bool:
    """Whether a clause gives a whole two-hand hand, or says that the author is Elder or Younger."""
    if clause.name == IS:
        return clause.subject.lower() in AUTHOR and clause.text.title() in TWO_HAND.seat_names
    return clause.name == HOLDS and cards_spelt(clause.text) == TWO_HAND.hand_size


def looks_like_content(text: str, in_partie: bool) -> bool:
    """Whether a line has cards or something like a known name, as a title does not."""
    names = _names(TWO_HAND)
    name, colon, _ = text.lower().partition(":")
    assigned = "=" in text and _spelt(text.partition("=")[0]) in names
    named = assigned or (colon and suggestion(name, names)) or _without_a_colon(TWO_HAND, text)
    # Above a deal that is not of a partie, "Score 28-14" is a title that gives its result.
    totals = _scored_heading(TWO_HAND, text) or (in_partie and _TWO_HAND_SCORE.fullmatch(text))
    if named or totals or is_heading(text) or _TWO_CARDS.search(text):
        return True
    return any(map(_opens_a_deal, read_sentences(TWO_HAND, text) or ()))


def is_content(form: Form, text: str, in_partie: bool) -> bool:
    """Whether a line near the top of a record ends its title.

    A two-hand record needs no line `game:`, so its title may be anything that only happens to read
    as a sentence, such as "He took three hours". In the others, most that is understood is meant.
    """
    if form.seats == 2:
        return looks_like_content(text, in_partie)
    if _TITLE_WORDS.search(text):
        return looks_like_content(text, in_partie=False)
    try:
        return bool(read_line(form, text)[0])
    except InputError:
        return looks_like_content(text, in_partie=False)
