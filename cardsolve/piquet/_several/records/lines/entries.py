"""Read one line of a record as entries: who, what, and its value.

A line is cut into clauses, each with one subject. The two-hand game's reader then reads each as if
it were said of Elder, so both notations have the same verbs and spellings.
"""

import itertools
import re
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve.piquet._records.lines import entries as two_hand
from cardsolve.piquet._records.lines.counted import COUNT_ITEM
from cardsolve.piquet._records.lines.entries import VERSION
from cardsolve.piquet._records.lines.names import CARTE_BLANCHE, COUNTED
from cardsolve.piquet._records.lines.sentences import HOLDS, IS, SAYS, is_speech
from cardsolve.piquet._records.lines.tricks import is_play
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY, TALON
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._several.records.lines.dialogue import calls_in
from cardsolve.piquet._several.records.lines.subjects import SEAT, SUBJECT, are_named_totals
from cardsolve.piquet._several.rules.form import Form

BLANCHE_SHOWN, PLAYERS = "carte blanche shown", "players"
DEAL, SCORE, COUNT, SO_FAR = "deal", "score", "count", "count so far"
DISCARDS, TAKES, DRAWS = "discards", "takes", "draws"
PARTNER = "partner"  # As the value of `IS`, its subject is not the author but his partner.
SETTINGS = VERSION, BLANCHE_SHOWN, PLAYERS

_OF_A_SEAT = HOLDS, CARTE_BLANCHE, DISCARDS, TAKES, DRAWS, SAYS, *CLASSES
_OF_NO_SEAT = *SETTINGS, DEAL, SCORE, COUNT, TALON, CARTE_BLANCHE, EXCHANGE, PLAY
_SYNONYMS = {"blanche shown": BLANCHE_SHOWN, "totals": SCORE, "scores": SCORE, "tricks": PLAY}
_LONGEST_LINE = 2000  # Characters.

_FLAGS = re.IGNORECASE
_HEADING = re.compile(r"deal ?(?:no\.?|number|[:=])? ?([0-9]{1,9})\b[ .,:;]*(.*)", _FLAGS)
_BARE_SCORE = re.compile(r"score (.+)", _FLAGS)
_RESULT = re.compile(r"(?:the deal is over: )?(?P<totals>.+?)(?P<so_far> so far)?\.?", _FLAGS)
_AUTHOR_IS = rf"\b(?:i am|i was|i['\u2019]m|you are|you were) (?P<author>{SEAT})\b"
_CLAUSE_START = re.compile(rf"{_AUTHOR_IS}|{SUBJECT}", _FLAGS)
_HAND = re.compile(
    r"(?:['\u2019]s)?(?P<named> hand)?(?: has| have| had)? ?[:=]?(?P<cards>.*)", _FLAGS
)
_BLANCHE = re.compile(
    r"(?:['\u2019]s| (?:announce|call|declare|show)(?:s|e?d)?| ha(?:s|ve|d))? carte blanche\b"
    r"[ :=,]*(?P<value>.*)",
    _FLAGS,
)
_WON_BY = re.compile(rf"\bwon by ({SUBJECT})", _FLAGS)
# Words that add nothing to the rest of their line.
_ASIDES = re.compile(r"^(?:(?:re)?pique|capot)! |^the lengths tie\W*|\band calls?\b", _FLAGS)
_PARTNER_IS = re.compile(rf"(?:my|your) partner is (?P<partner>{SEAT})\.?", _FLAGS)
_UNNAMED = re.compile(r"\b(?:he|she|his|her|the bot|my opponent)\b", _FLAGS)
_SUBHEADING = re.compile(r"(?:the )?(?:calls|declarations|hands):?", _FLAGS)
_FORMS = (
    "write a name, a colon and a value, as in 'dealer point: good'; a sentence, as in 'Elder calls "
    "point of five'; or a trick, as in '1. AS 7S 9S'"
)


class Written(NamedTuple):
    """An entry, with its subject as the record words it. One of no seat has the subject ""."""

    subject: str
    name: str
    value: str


def _without_its_stop(value: str) -> str:
    """Several dots may part the suits of a hand."""
    value = value.strip()
    return value.removesuffix(".") if value.count(".") == 1 else value


def _not_understood(form: Form, text: str) -> InputError:
    name, *value = re.split("[:=]", text, maxsplit=1)
    if is_speech(text) or name.strip().lower().removesuffix("s") in CLASSES:
        return InputError(f"say which seat says {quoted(text)}, as in 'Dealer says good'")
    if unnamed := _UNNAMED.search(text):
        return InputError(f"{unnamed[0]!r} may be any of the others; name the seat")
    if not value:
        return InputError(f"{quoted(text)} is not understood; {_FORMS}")
    seats = [seat.lower() for seat in form.seat_names]
    known = [*_OF_NO_SEAT, *seats, *map(" ".join, itertools.product(seats, _OF_A_SEAT))]
    hint = suggestion(name.strip().lower(), known) or f"; {_FORMS}"
    return InputError(f"a record of {form.title} has no line named {quoted(name.strip())}{hint}")


def _clauses(text: str) -> list[tuple[re.Match[str] | None, str]]:
    """Each subject with the words up to the next. Any words before the first have none."""
    text = _WON_BY.sub(r"\1 wins", text)
    subjects = [*_CLAUSE_START.finditer(text)]
    ends = [*(subject.start() for subject in subjects), len(text)]
    rests = (text[subject.end() : end] for subject, end in zip(subjects, ends[1:], strict=True))
    return [(None, text[: ends[0]]), *zip(subjects, rests, strict=True)]


def _is_blank(text: str) -> bool:
    return not re.sub(r"\band\b|[ .,;:!()]", "", text, flags=_FLAGS)


def _as_of_elder(subject: str, words: str) -> list[Written]:
    """A clause's entries, or none if the two-hand game's reader makes anything else of it."""
    try:
        entries, _ = two_hand.entries_in(f"elder{words}".strip())
    except InputError:
        return []
    written = []
    for name, value in entries:
        verb = name if name in (PLAY, COUNTED) else name.removeprefix("elder").strip() or HOLDS
        if verb not in (PLAY, COUNTED) and not (name.startswith("elder") and verb in _OF_A_SEAT):
            return []
        if verb == HOLDS and not cards_spelt(value) and is_speech(calls_in(value)[0]):
            verb = SAYS
        written.append(Written(subject, verb, _without_its_stop(value)))
    if any(each.name == COUNTED for each in written):  # It may not tell which partner declared.
        return [each for each in written if each.name != SAYS]
    return written


def _clause(form: Form, subject: re.Match[str] | None, words: str) -> list[Written] | None:
    """A clause's entries, or None if it is not understood."""
    if subject is None or subject["author"]:
        author = [Written(subject["author"], IS, "")] if subject else []
        if _is_blank(words):
            return author
        return [Written("", PLAY, words.strip())] if not subject and is_play(words) else None
    if COUNT_ITEM.fullmatch(item := f"elder{words}"):
        return [Written(subject[0], COUNTED, item)]
    if blanche := _BLANCHE.fullmatch(words):
        value = "" if _is_blank(blanche["value"]) else _without_its_stop(blanche["value"])
        return [Written(subject[0], CARTE_BLANCHE, value)]
    hand = _HAND.fullmatch(words)
    if hand and (hand["named"] or cards_spelt(hand["cards"]) == form.hand_size):
        return [Written(subject[0], HOLDS, hand["cards"])]
    return _as_of_elder(subject[0], words) or None


def _play(text: str) -> list[Written]:
    """The value of a line `play:`. A slip in it is named when it is replayed."""
    clauses = _clauses(text)
    return [Written(who[0] if who else "", PLAY, "elder" * bool(who) + w) for who, w in clauses]


def _named(name: str, value: str) -> list[Written]:
    """A line whose name has no subject."""
    if name == PLAY:
        return _play(value)
    if name != CARTE_BLANCHE or value.lower() in ("no", "none", "nobody"):
        return [Written("", name, value)]
    (_, before), *clauses = _clauses(value)
    if not (clauses and _is_blank(before)):
        raise InputError(f"carte blanche names those who announce it, or no, not {quoted(value)}")
    return [
        Written(subject[0], name, "" if _is_blank(words) else words.strip(" ,;:"))
        for subject, words in clauses
        if subject
    ]


def entries_in(form: Form, text: str) -> list[Written]:
    """The entries of one line."""
    if len(text) > _LONGEST_LINE:
        raise InputError(f"the line has over {_LONGEST_LINE:,} characters")
    text = " ".join(_ASIDES.sub(" ", " ".join(text.split())).split())
    if heading := _HEADING.fullmatch(text):
        return [Written("", DEAL, heading[1]), *entries_in(form, heading[2])]
    name, *value = re.split("[:=]", text, maxsplit=1)
    name = " ".join(re.sub("[_-]", " ", name.lower()).split())
    if value and (name := _SYNONYMS.get(name, name)) in _OF_NO_SEAT:
        return _named(name, _without_its_stop(value[0]))
    if score := _BARE_SCORE.fullmatch(text):
        return _named(SCORE, _without_its_stop(score[1]))
    if (result := _RESULT.fullmatch(text)) and are_named_totals(result["totals"]):
        return [Written("", SO_FAR if result["so_far"] else COUNT, result["totals"])]
    if partner := _PARTNER_IS.fullmatch(text):
        return [Written(partner["partner"], IS, PARTNER)]
    if _SUBHEADING.fullmatch(text):
        return []
    if name == "the play" or name == PLAY:
        return _play("".join(value))
    clauses = [_clause(form, subject, words) for subject, words in _clauses(text)]
    if None not in clauses:
        return [entry for entries in clauses for entry in entries or ()]
    first, *_ = re.sub(r"^(?:trick)? ?[0-9]{1,2}[.): ]", "", text, flags=_FLAGS).split() or [""]
    if cards_spelt(first) and not is_speech(text):
        return _play(text)
    raise _not_understood(form, text)


def is_content(form: Form, text: str) -> bool:
    """Whether a line is understood, or looks as if it were meant to be, as a title does not."""
    try:
        return bool(entries_in(form, text))
    except InputError:
        return two_hand.is_content(text, in_partie=False)


def with_hands_joined(form: Form, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines, with a hand on one of them if it is laid out over several."""
    joined: list[tuple[int, str]] = []
    for number, text in lines:
        start, above = joined[-1] if joined else (0, "")
        subject = re.match(SUBJECT, above, _FLAGS) if len(above + text) < _LONGEST_LINE else None
        hand = subject and _HAND.fullmatch(above, subject.end())
        if subject and hand and cards_spelt(hand["cards"]) < form.hand_size:
            cards = f"{hand['cards']} {text}"
            if ":" in above and 0 < cards_spelt(cards) <= form.hand_size:
                joined[-1] = start, f"{subject[0]}: {cards}"
                continue
        joined.append((number, text))
    return joined
