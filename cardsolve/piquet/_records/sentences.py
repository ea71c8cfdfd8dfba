"""Lines of a record that are sentences, as people write them and as the program prints them.

A line is cut before each subject, and each part is read as a clause: "Elder calls point of 5" and
"Younger says good". It gives the same entries as `name: value` lines do.
"""

import itertools
import re

from cardsolve.piquet._records.dialogue import calls_in, is_speech
from cardsolve.piquet._records.entries import (
    CARTE_BLANCHE,
    COUNTED,
    DISCARDS,
    DRAWS,
    HOLDS,
    IS,
    LENGTHS_TIE,
    SAYS,
    SEES,
    TAKES,
    TURNED_UP,
    Clause,
)
from cardsolve.piquet._records.remarks import is_play
from cardsolve.piquet._records.subjects import SEAT, SUBJECT
from cardsolve.piquet._rules.declarations import CLASSES, POINT
from cardsolve.piquet._rules.forms import PLAY, TALON, Form
from cardsolve.piquet._rules.speech import classes_called, read_call, trimmed
from cardsolve.piquet._rules.spelling import cards_spelt

_LONGEST_SENTENCES = 2000  # Characters.
_FLAGS = re.IGNORECASE | re.VERBOSE
_TO_BE = r"(?: am | are | is | was | were )"
_VERBS = {
    HOLDS: r"holds? | held | dealt | (?:is|was|are|were)\ dealt | to\ discard,\ holding",
    DISCARDS: r"discard(?:s|ed)? | (?:throws?|threw) (?:\ away|\ out)?",
    TAKES: "takes? | took | (?:ex)?change[sd]?",
    DRAWS: r"draws? | drew | pick(?:s|ed)?\ up | takes?\ in | took\ in",
    SEES: r"(?:also\ )? (?:sees?|saw)",
    TURNED_UP: r"turn(?:s|ed)?\ up",
    CARTE_BLANCHE: r"""(?: (?:announce|call|declare|show) (?:s|e?d)? \  | ha(?:s|ve|d) \  )?
        carte\ blanche""",
    SAYS: """call(?:s|ed)? | says? | said | answer(?:s|ed)? | declare[sd]? | show(?:s|ed)?
        | ha[sd] | have""",
}
_VERB = {name: re.compile(rf"(?:{forms})\b \ ?[:=]?", _FLAGS) for name, forms in _VERBS.items()}
_TIE = r"the\ lengths\ tie"
_IS = rf"(?P<subject>{SUBJECT}) (?:\ {_TO_BE}|['\u2019]m) \ (?P<seat>{SEAT}) \b"
_CLAUSE_START = re.compile(
    rf"{_TIE} | {_IS} | (?<!won\ by\ ) (?<!won\ by\ the\ ) {SUBJECT}", _FLAGS
)
_SPEAKER = re.compile(
    rf"(?P<subject>{SUBJECT}) (?:['\u2019]s)? (?P<hand>\ hand\b)? \ ?(?P<colon>[:=])? \ ?", _FLAGS
)
_IN_CLASS = re.compile(
    rf"(?:the\ )? (?P<kind> (?a:{'|'.join(CLASSES)}) ) s? \b (?!\ of\b) \ ?[:=]?", _FLAGS
)
_OF_THE_TALON = re.compile(rf"(?:the\ )? (?a:({TALON}|turned\ up)) \b \ ?[:=]?", _FLAGS)
_OF_THE_PLAY = re.compile(r"(?:the\ )? (?:play|tricks) \b \ ?[:=]? \ ? (?P<cards>.*)", _FLAGS)

# An item of a count, as `score` prints it and as `play` says it aloud.
_POINTS = "[0-9]{1,3}"
_PRINTED = re.compile(
    rf"""(?P<subject>{SUBJECT}) \ (?P<reason>.+)
    \ \+(?P<points>{_POINTS}) \ makes\ (?P<total>{_POINTS})""",
    _FLAGS,
)
_ALOUD = re.compile(
    rf"""(?:\w+!\ )? (?P<subject>{SUBJECT}) \ (?:
        counts?\ (?P<points>{_POINTS}) \ (?: more | for\ (?P<reason>.+) )
        | leads?\ (?P<led>[^,]+)
    ) ,\ making\ (?P<total>{_POINTS}) \.?""",
    _FLAGS,
)


def is_blank(text: str) -> bool:
    """Whether text has nothing but what joins two clauses."""
    return not re.sub(r"\band\b|[ .,;:!()]", "", text, flags=re.IGNORECASE)


def starts_with_a_call(text: str) -> bool:
    """Whether text is speech, which may go on through several classes, and is not cards."""
    return not cards_spelt(text) and is_speech(calls_in(text)[0])


def _value(text: str) -> str:
    return trimmed(re.sub(r" and ?$", "", text, flags=re.IGNORECASE))


def _counted(form: Form, text: str) -> list[Clause] | None:
    """An item of a count, with the lead or the combination that it tells of."""
    if not (item := _ALOUD.fullmatch(text) or _PRINTED.fullmatch(text)):
        return None
    subject, reason = item["subject"], item["reason"] or ""
    counted = Clause(subject, COUNTED, f"{item['points'] or 1} {item['total']}")
    if not item["points"]:
        return [Clause("", PLAY, f"{subject} leads {item['led']}"), counted]
    # At a larger table a count is a side's, and may not tell which player declared.
    if form.seats == 2 and classes_called(reason):
        return [counted, Clause(subject, SAYS, f"{reason} only")]
    return [counted]


def _declaration(form: Form, subject: str, text: str, has_a_verb: bool) -> Clause | None:
    """A call, an answer or cards that are shown, with or without the name of their class."""
    if (named := _IN_CLASS.match(text)) and (value := _value(text[named.end() :])):
        return Clause(subject, named["kind"].lower(), value)
    if subject and cards_spelt(text) == form.hand_size:
        return Clause(subject, HOLDS, text)
    could_number_a_trick = re.fullmatch(r"(?:[0-9]|1[0-2])\W*", text)
    if has_a_verb or (is_speech(text) and not could_number_a_trick):
        return Clause(subject, SAYS, text)
    return None


def _with_a_subject(form: Form, speaker: re.Match[str], text: str) -> Clause | None:
    """A clause, from what follows its subject. The longest verb that fits is taken."""
    verbs = [(match.end(), name) for name, verb in _VERB.items() if (match := verb.match(text))]
    end, name = max(verbs, default=(0, ""))
    subject, value = speaker["subject"], _value(text[end:])
    if name in (SAYS, "") and (said := _declaration(form, subject, value, has_a_verb=bool(name))):
        return said
    # "Elder: ..." and "Elder holds ..." bring in his calls as well as his hand.
    if (name == HOLDS or (not name and speaker["colon"])) and starts_with_a_call(value):
        return Clause(subject, SAYS, value)
    if name == TURNED_UP:
        return Clause("", name, value)
    return Clause(subject, name or HOLDS, value) if name or speaker["hand"] else None


def _clauses_of(form: Form, part: str) -> list[Clause] | None:
    """What one part of a line says, unless it is of the play or is not understood."""
    if is_blank(part):
        return []
    if re.fullmatch(rf"{_TIE} \W*", part, _FLAGS):
        return [Clause("", LENGTHS_TIE, "")]
    if (seated := re.match(_IS, part, _FLAGS)) and is_blank(part[seated.end() :]):
        return [Clause(seated["subject"], IS, seated["seat"])]
    if counted := _counted(form, part.strip()):
        return counted
    clause = None
    if speaker := _SPEAKER.match(part):
        clause = _with_a_subject(form, speaker, part[speaker.end() :])
    elif named := _OF_THE_TALON.match(part):
        clause = Clause("", named[1].lower(), _value(part[named.end() :]))
    elif form.seats == 2:  # Only between two is it plain who says what.
        clause = _declaration(form, "", _value(part), has_a_verb=False)
    return [clause] if clause else None


def _played(text: str) -> list[Clause] | None:
    return [Clause("", PLAY, text.strip())] if is_play(text) else None


def _joined(parts: list[list[Clause] | None]) -> list[Clause] | None:
    return None if None in parts else [clause for part in parts for clause in part or ()]


def read_sentences(form: Form, text: str) -> list[Clause] | None:
    """The clauses of a line of sentences or of tricks. None if any part is not understood."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_SENTENCES:
        return None
    starts = [match.start() for match in _CLAUSE_START.finditer(text)]
    # "3 QS" is a trick and not three queens, but "7 spades" may be a point and not a card.
    may_be_a_point = form.seats == 2 and read_call(POINT, text)
    if not (starts or may_be_a_point) and is_play(text):
        return _played(text)
    parts = [text[start:end] for start, end in itertools.pairwise([0, *starts, len(text)])]
    read = [_clauses_of(form, part) for part in parts]
    if clauses := _joined(read) or _counted(form, text) or _played(text):
        return clauses
    if headed := _OF_THE_PLAY.fullmatch(text):
        return _played(headed["cards"]) if headed["cards"] else [Clause("", PLAY, "")]
    return _joined(
        [_played(part) if each is None else each for part, each in zip(parts, read, strict=True)]
    )
