"""Lines of a record that are sentences, as people write them and as the program prints them.

A sentence gives the same entries as `name: value` lines do. Where it leaves the seat or the class
to be understood, so does the name, as in "author draws" or "younger says".
"""

import itertools
import re

from cardsolve.piquet._records.lines.counted import COUNT_ALOUD, COUNT_ITEM, COUNT_RESULT
from cardsolve.piquet._records.lines.names import (
    CARTE_BLANCHE,
    COUNTED,
    SUBJECT,
    TURNED_UP,
    Entry,
    subject_named,
)
from cardsolve.piquet._records.lines.tricks import is_play
from cardsolve.piquet._rules.cards import HAND_SIZE
from cardsolve.piquet._rules.declarations import CLASSES, POINT
from cardsolve.piquet._rules.rules import PLAY, TALON
from cardsolve.piquet._rules.speech import ANSWER, classes_called, read_call, trimmed
from cardsolve.piquet._rules.spelling import cards_spelt

HOLDS, IS, SAYS = "holds", "is", "says"

_LONGEST_SENTENCE = 1000  # Characters.
_FLAGS = re.IGNORECASE | re.VERBOSE
_CLASS = rf"(?P<kind> (?a:{'|'.join(CLASSES)}) ) s? \b (?! \ of \b)"
_VERBS = {
    HOLDS: r"holds? | held | dealt | (?:is|was|are|were)\ dealt | to\ discard,\ holding",
    "discards": r"discard(?:s|ed)? | (?:throws?|threw) (?:\ away|\ out)?",
    "takes": "takes? | took | (?:ex)?change[sd]?",
    "draws": r"draws? | drew | pick(?:s|ed)?\ up | takes?\ in | took\ in",
    "sees": r"(?:also\ )? (?:sees?|saw)",
    TURNED_UP: r"turn(?:s|ed)?\ up",
    IS: r"(?:am|are|is|was|were) (?=\ (?:elder|younger))",
    CARTE_BLANCHE: r"(?:announce[sd]?|calls?|called|declare[sd]?)\ carte\ blanche",
    SAYS: "call(?:s|ed)? | says? | said | answer(?:s|ed)? | declare[sd]? | show(?:s|ed)? | ha[sd] "
    "| have",
}
_VERB = {name: re.compile(rf"(?:{forms})\b \ ?[:=]?", _FLAGS) for name, forms in _VERBS.items()}
_SPEAKER = re.compile(rf"({SUBJECT}) (?:['\u2019]s)? (?:\ hand\b)? \ ?[:=]? \ ?", _FLAGS)
_IN_CLASS = re.compile(rf"(?:the\ )? {_CLASS} \ ?[:=]?", _FLAGS)
_NAMED = re.compile(rf"(?:the\ )? (?a:({TALON}|turned\ up)) \b \ ?[:=]?", _FLAGS)
_PLAY = re.compile(r"(?:the\ )? (?:play|tricks) \b \ ?[:=]? (?P<cards>.*)", _FLAGS)
_TIE = re.compile(r"the\ lengths\ tie", _FLAGS)
_CLAUSE_START = re.compile(rf"{_TIE.pattern} | {SUBJECT} (?:\ {_VERBS[IS]}\ \w+)?", _FLAGS)


def is_speech(text: str) -> bool:
    """Whether text starts with a call or an answer."""
    call = trimmed(ANSWER.split(text, maxsplit=1)[0])
    return bool(classes_called(call) if call else ANSWER.search(text))


def _value(text: str) -> str:
    return trimmed(re.sub(r" and ?$", "", text, flags=re.IGNORECASE))


def _declaration(speaker: str, text: str, has_a_verb: bool) -> Entry | None:
    """A call, an answer or cards that are shown, with or without the name of their class."""
    if (named := _IN_CLASS.match(text)) and (value := _value(text[named.end() :])):
        return f"{speaker} {named['kind'].lower()}".strip(), value
    if speaker and cards_spelt(text) == HAND_SIZE:
        return f"{speaker} {HOLDS}", text
    if has_a_verb or (is_speech(text) and not re.fullmatch(r"(?:[0-9]|1[0-2])\W*", text)):
        return f"{speaker} {SAYS}".strip(), text
    return None


def _with_a_subject(subject: str, text: str) -> Entry | None:
    verbs = [(match.end(), name) for name, verb in _VERB.items() if (match := verb.match(text))]
    end, verb = max(verbs, default=(0, ""))
    if verb in (SAYS, ""):
        return _declaration(subject, _value(text[end:]), has_a_verb=bool(verb))
    return f"{subject} {verb}", _value(text[end:])


def _clause(text: str) -> Entry | None:
    if _TIE.fullmatch(text.rstrip("., ")):
        return "younger point", "making?"
    if speaker := _SPEAKER.match(text):
        return _with_a_subject(subject_named(speaker[1]), text[speaker.end() :])
    if named := _NAMED.match(text):
        return named[1].lower(), _value(text[named.end() :])
    return _declaration("", _value(text), has_a_verb=False)


def _counted(text: str) -> list[Entry] | None:
    if aloud := COUNT_ALOUD.fullmatch(text):
        seat, reason, total = aloud["seat"], aloud["reason"] or "counts", aloud["total"]
        if aloud["led"]:
            return [
                (PLAY, f"{seat} leads {aloud['led']}"),
                (COUNTED, f"{seat} leads +1 makes {total}"),
            ]
        text = f"{seat} {reason} +{aloud['points']} makes {total}"
    if item := COUNT_ITEM.fullmatch(text):
        declared = f"{subject_named(item['seat'])} {SAYS}", f"{item['reason']} only"
        return [(COUNTED, text), *[declared] * bool(classes_called(item["reason"]))]
    return [(COUNTED, text)] if COUNT_RESULT.fullmatch(text) else None


def sentences_in(text: str) -> list[Entry] | None:
    """The entries of a line of sentences or of tricks. None if any part is not understood."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_SENTENCE:
        return None
    if counted := _counted(text):
        return counted
    # "3 QS" is a trick and not three queens, but "7 spades" is a point and not a card.
    if not (_CLAUSE_START.search(text) or read_call(POINT, text)) and is_play(text):
        return [(PLAY, text)]
    starts = sorted({0, len(text), *(match.start() for match in _CLAUSE_START.finditer(text))})
    clauses = [_clause(text[start:end]) for start, end in itertools.pairwise(starts)]
    if all(clauses):
        return [*filter(None, clauses)]
    if is_play(text):
        return [(PLAY, text)]
    headed = _PLAY.fullmatch(text)
    if headed and (not headed["cards"] or is_play(headed["cards"].strip())):
        return [(PLAY, headed["cards"].strip())]
    return None
