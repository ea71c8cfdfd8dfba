"""The one parser of habits. It accounts for every word, or says why it cannot."""

import contextlib
import difflib
import logging
import re
from fractions import Fraction

from cardsolve._core.checks import items_of, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.notation import DASH, plain
from cardsolve.truc._rules.rules import Rules
from cardsolve.truc._rules.sixes import of_the_other_pack, respelt_prose
from cardsolve.truc._study.habits.frequency import take_frequencies
from cardsolve.truc._study.habits.habit import (
    ALWAYS,
    ANSWERS,
    NEVER,
    Condition,
    Habit,
    Unreadable,
    in_standard_order,
)
from cardsolve.truc._study.habits.phrases import Phrase, first_phrase
from cardsolve.truc._study.habits.spelling import (
    HOW_OFTEN,
    KNOWN_WORDS,
    OTHER,
    as_typed,
    standard_words,
)
from cardsolve.truc._study.habits.wording import as_advice

_FORMS = (
    "A habit is [always|never|only] ACTION [30% of the time] [CONDITIONS]. The actions are bets, "
    "raises, says mon reste, bluffs, accepts, concedes, wins the trick, spoils the trick, and "
    "plays or leads his highest, middle or lowest card. Conditions are such as 'facing a raise', "
    "'as leader', 'in trick 1', 'after winning the first trick', 'with a 7 or an 8', "
    "'without a pair' and 'with a K or better'"
)
_MOST_CHARACTERS = 1000
# What starts an item in a list: a bullet, or a number such as "1.", "1)" or "(1)".
_LIST_MARK = re.compile(rf"^(?:{DASH}|[*•◦‣▪●·]|\(?\d{{1,2}}(?:\)|\.(?!\d))|\s)+")
_QUOTES = re.compile(r"""["`“”„«»\u2018]|(?<!\w)'|'(?!\w)""")
_AS_EIGHTS = {"6": "8", "6s": "8s"}
_FREQUENCIES = {"always": ALWAYS, "never": NEVER}
_LIMITS = "only", "except", "unless"
_CARDS_MUST_FOLLOW = "cards, such as 'a 7 or an 8', 'a pair' or 'a K or better'"
_MUST_FOLLOW = {
    "with": _CARDS_MUST_FOLLOW,
    "without": _CARDS_MUST_FOLLOW,
    "to": "'a raise', 'mon reste' or 'any bet'",
    "facing": "'a raise', 'mon reste' or 'any bet'",
    "as": "leader, follower, dealer or non-dealer",
    "trick": "1, 2 or 3",
    "play": "a card, such as 'his highest card' or 'a 7'",
    "lead": "a card, such as 'his highest card' or 'a 7'",
}
# What people may well write, and why it is not read.
_REASONS = {
    r"\b(?:redeals?|proposes?|agrees?|refuses?)\b": "is about the redeal, which habits leave out",
    r"\b(?:ahead|behind|score|points?)\b": (
        "is about the score, but a habit holds for a whole round; choose the round by its score"
    ),
    r"\b(?:can|cannot) (?:win|lose)\b": (
        "is ambiguous: it may mean the trick or the round; write 'when he can beat the lead', "
        "'when he is sure to win' or 'when he is sure to lose'"
    ),
    r"\bre-?raises?\b": (
        "is ambiguous: a bet is only accepted or conceded; for a later one, write 'raises once the "
        "stake is raised'"
    ),
    r"^or\b": "has an 'or' that joins no two things of a kind; write a habit for each side of it",
    OTHER: "says something of the other player that is not his bet or his lead",
}
# The first release let an "or" stand anywhere among the conditions. Such rules keep their sense.
_FIRST_CONDITIONS = "to", "as", "trick", "with", "without"
_IDLE_OR = re.compile(
    r"\b(to|with|without|or|as(?=(?: or)+ (?:leader|follower))|trick(?=(?: or)+ [123]))(?: or)+\b"
    r"|(?: or)+$"
)
_OR_IS_AND = "In the rule %r, 'or' between conditions is read as 'and'. For either, give two."

_log = logging.getLogger("cardsolve")


def parse_habit(text: str, rules: Rules | None = None) -> Habit:
    """Read one habit. It holds a six as an eight, and without `rules` either may be typed."""
    try:
        return _habit(_bare(text), rules)
    except Unreadable as cause:
        forms = respelt_prose(_FORMS, rules is not None and rules.sixes)
        raise InputError(f"the rule {quoted(text)} {cause}. {forms}") from None


def parse_habits(texts: object, expected: str, rules: Rules) -> tuple[Habit, ...]:
    """Read one habit or a list of them. `expected` says what a caller should have passed."""
    if not (listed := habit_texts(texts, expected)):
        raise InputError(f"{expected}, not {quoted(texts)}")
    return tuple(parse_habit(text, rules) for text in listed)


def habit_texts(texts: object, expected: str) -> list[str]:
    """A text for each habit in a list, which may be one text with a habit on each line."""
    listed = [texts] if isinstance(texts, str) else items_of(texts, expected)
    if not all(isinstance(text, str) for text in listed):
        raise InputError(f"{expected}, not {quoted(texts)}")
    habits = [line for text in listed for line in _lines(text) if _bare(line)]
    return habits or list(listed[:1])  # Text that is all blank is left to be refused.


def _lines(text: str) -> list[str]:
    """The lines of a text, unless they are one habit that has been wrapped."""
    lines = [line.strip() for line in text.strip().splitlines()]
    if len(lines) > 1:
        with contextlib.suppress(InputError):
            parse_habit(text)
            return [" ".join(text.split())]
    return lines


def _bare(text: str) -> str:
    """A habit on one line, without quotes or the mark of a list."""
    unquoted = _QUOTES.sub(" ", plain(text, "rule", "never bluffs").replace("\u2019", "'"))
    return _LIST_MARK.sub("", " ".join(unquoted.split()))


def for_the_pack(advice: str, rules: Rules) -> str:
    """A habit that `as_advice` wrote for the usual pack, with its cards named as under `rules`."""
    return as_advice(parse_habit(advice), sixes=True) if rules.sixes else advice


def _habit(text: str, rules: Rules | None) -> Habit:
    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(f"is longer than {_MOST_CHARACTERS:,} characters")
    if "<" in text:  # No typed word may pass for one of the parser's own.
        raise Unreadable("has a '<', which is not understood")
    marked, chances = take_frequencies(text, HOW_OFTEN)
    said = standard_words(marked, text)
    with_eights = [_AS_EIGHTS.get(word, word) for word in said]
    try:
        habit = _from_words(_IDLE_OR.sub(r"\1", " ".join(with_eights)), chances, text)
    except Unreadable as cause:
        raise Unreadable(respelt_prose(str(cause), sixes=with_eights != said)) from None
    for card in (word.removesuffix("s") for word in said):
        if rules and (reason := of_the_other_pack(card, rules)):
            raise InputError(f"in the rule {quoted(text)}, {card!r} {reason}")
    return habit


def _from_words(said: str, chances: list[Fraction], text: str) -> Habit:
    """A habit from its standard words, and the frequencies that were taken out of its `text`."""
    parts: list[Phrase | str] = []
    while said:
        word, _, rest = said.partition(" ")
        if word in _FREQUENCIES:
            chances.append(_FREQUENCIES[word])
        elif word in _LIMITS:
            parts.append(word)
            rest = f"when {rest}" if word == "unless" and not _starts_with_condition(rest) else rest
        elif found := first_phrase(said):
            phrase, rest = found
            parts.append(phrase)
        elif word == "or" and parts and rest.partition(" ")[0] in _FIRST_CONDITIONS:
            _log.warning(_OR_IS_AND, text)
        elif word not in (HOW_OFTEN, "and", "but", "then") or (not rest and word != HOW_OFTEN):
            raise Unreadable(_why_stuck(said, text, has_action=any(map(_verb_of, parts))))
        said = rest
    if len(set(chances)) > 1:
        raise Unreadable("says how often in two ways; give one, such as '30% of the time'")
    return _assembled(parts, chances[0] if chances else None)


def _starts_with_condition(said: str) -> bool:
    """Whether some words start with a condition, and not with an action."""
    found = first_phrase(said)
    return bool(found and not found[0].verb)


def _verb_of(part: Phrase | str) -> str | None:
    return part.verb if isinstance(part, Phrase) else None


def _why_stuck(said: str, text: str, has_action: bool) -> str:
    """Why no phrase starts with these words."""
    for pattern, reason in _REASONS.items():
        if re.search(pattern, said):
            return reason
    word, *later = said.split()
    if word == "when" and later:
        word, *later = later
    typed = quoted(as_typed(word, text))
    if word in _MUST_FOLLOW:
        hint = _respelt(later[0]) if later else ""
        return f"has {typed}, which must be followed by {_MUST_FOLLOW[word]}{hint}"
    if not has_action:
        return f"names no action where it has {typed}{_respelt(word)}"
    return f"cannot be read: {typed} is out of place{_respelt(word)}"


def _respelt(word: str) -> str:
    """A hint for a slip of the pen. Among so many words, a looser match would be absurd."""
    longer = [each for each in KNOWN_WORDS if len(each) > 3]
    near = difflib.get_close_matches(word, longer, n=1, cutoff=0.85)
    return f" (did you mean {near[0]!r}?)" if near and word not in KNOWN_WORDS else ""


def _assembled(parts: list[Phrase | str], chance: Fraction | None) -> Habit:
    """A habit from its phrases, among which are the words that limit the next condition."""
    verbs = [verb for verb in map(_verb_of, parts) if verb]
    if not verbs:
        raise Unreadable("names no action")
    if len(verbs) > 1:
        raise Unreadable("names more than one action; give each as a habit of its own")
    if "only" in parts:
        if chance is not None or sum(part in _LIMITS for part in parts) > 1:
            raise Unreadable(
                "is ambiguous: 'only' goes with no frequency and no other exception; "
                "write two habits, as in 'only raises with a 7' and 'raises half the time'"
            )
        chance = NEVER
    conditions = in_standard_order(_conditions(parts))
    asked = [each.fact for each in conditions if not each.negated and each.fact != "holds"]
    if repeated := next((fact for fact in asked if asked.count(fact) > 1), None):
        raise Unreadable(
            f"has two conditions on the {repeated}; join them with 'or', as in 'in trick 1 or 2'"
        )
    return Habit(ALWAYS if chance is None else chance, verbs[0], conditions)


def _conditions(parts: list[Phrase | str]) -> list[Condition]:
    """The conditions. "Only raises with a 7" is "never raises except with a 7"."""
    found: list[Condition] = []
    waiting = limit = None  # A limit that awaits its condition, and the last that got one.
    for at, part in enumerate(parts):
        if isinstance(part, str):
            if waiting:
                raise Unreadable(f"has {waiting!r} with no condition after it")
            waiting = part
        elif part.verb:
            is_object = waiting == "only" and at == len(parts) - 1 and part.verb in ANSWERS
            if is_object and part.conditions:  # As in "only calls a raise".
                found.append(part.conditions[0].opposite())
                waiting = None
            elif waiting in (None, "only"):
                found += part.conditions
            else:
                raise Unreadable(f"has {waiting!r} with no condition after it")
            limit = None
        elif waiting:
            *scope, limited = part.conditions
            if scope:
                raise Unreadable(
                    f"is ambiguous: {waiting!r} may limit who led, or what; write it as in "
                    f"'as follower, {waiting} when the lead is a 7'"
                )
            found.append(limited.opposite())
            waiting, limit = None, waiting
        elif limit:
            raise Unreadable(
                f"is ambiguous: {limit!r} may govern one condition or more; put the others before "
                "it, as in 'in the first trick, only raises with a 7', or write a habit for each"
            )
        else:
            found += part.conditions
    if waiting:
        raise Unreadable(f"has {waiting!r} with no condition after it")
    return found
