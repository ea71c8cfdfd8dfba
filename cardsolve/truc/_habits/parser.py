"""The parser of habits. It accounts for every word, or says why it cannot.

`spelling.py` first reduces the text to standard words. Those are cut into phrases by the patterns
in `_MEANINGS`, and the phrases are then assembled into one action with its conditions.
"""

import contextlib
import difflib
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from cardsolve._core.checks import items_of, quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import DASH, plain
from cardsolve.truc._habits.habit import (
    ALWAYS,
    ANSWERS,
    AS_LEADER,
    BETTER,
    FACTS,
    NEVER,
    PAIR,
    THREE_OF_A_KIND,
    Condition,
    Habit,
    Holding,
    Unreadable,
    as_advice,
    in_standard_order,
    ranks_from,
)
from cardsolve.truc._habits.spelling import (
    HOW_OFTEN,
    KNOWN_WORDS,
    OTHER,
    as_typed,
    standard_words,
    take_frequencies,
)
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    RANKS,
    Rules,
    check_le_truc,
    of_the_other_pack,
    respelt_prose,
)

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


def parse_habit(text: str, rules: Rules | None = None) -> Habit:
    """Read one habit. It holds a six as an eight, and without `rules` either may be typed."""
    if rules is not None:
        check_le_truc(rules, "Habits are")
    try:
        return _habit(_bare(text), rules)
    except Unreadable as cause:
        forms = respelt_prose(_FORMS, rules is not None and rules.sixes)
        raise InputError(f"the rule {quoted(text)} {cause}. {forms}") from None


def parse_habits(texts: object, expected: str, rules: Rules) -> list[tuple[str, Habit]]:
    """Read one habit or a list, and keep each with its text. `expected` starts any error."""
    if not (listed := habit_texts(texts, expected)):
        raise InputError(f"{expected}, not {quoted(texts)}")
    return [(text, parse_habit(text, rules)) for text in listed]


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


# Cards within a condition, in standard words: "7 or 8", "pair of K", "Q or better".

_RANK = f"[{''.join(RANKS)}]"
_COUNTS = {"one": 1, "two": 2, "both": 2, "2": 2, "three": 3, "3": 3}
_COUNT = f"(?:{'|'.join(_COUNTS)})"
_SEVERAL = f"(?:{_RANK}s?|as)"  # After a number, "as" is aces.
_SPAN = "or (?:better|worse)"

_ITEM = (
    "(?:atleast )?(?:"
    f"pair of {_SEVERAL}(?: {_SPAN})?|pair|three of kind|trips"
    f"|{_COUNT} (?:card )?(?:of )?{_SEVERAL}(?: {_SPAN})?"
    f"|{_RANK}s?(?: {_RANK}s?)*(?: {_SPAN})?"
    f")|(?:card )?(?:better|worse)(?: than)? {_RANK}"
)
# Patterns for a list of holdings, which must be followed by the end of a word. The second is for
# after "with", which may then be repeated.
_CARDS = rf"(?:{_ITEM})(?: (?:or|and) (?:{_ITEM})(?= |$))*"
_CARDS_HELD = rf"(?:{_ITEM})(?: (?:or with|or|and) (?:{_ITEM})(?= |$))*"


def _holds(cards: str, negated: bool = False) -> Condition:
    """The condition that he has any of the holdings in a match of `_CARDS`."""
    return Condition("holds", _holdings(cards), negated)


def _lead_is(cards: str) -> Condition:
    """The condition that the card led is any of these."""
    ranks: set[str] = set()
    for holding in _holdings(re.sub(f"({_RANK})s", r"\1", cards)):
        if len(holding.cards) > 1:
            raise Unreadable("names several cards together as the lead, which is one card")
        ranks.update(ranks_from(holding.cards[0], holding.span) if holding.span else holding.cards)
    return Condition("lead", tuple(sorted(ranks, key=RANKS.index)))


def _holdings(cards: str) -> tuple[Holding, ...]:
    alternatives = re.split(" or (?!(?:better|worse)(?! than))", cards.replace("with ", ""))
    found: list[Holding] = []
    for alternative in alternatives:
        items = alternative.split(" and ")
        found += _together(items) if len(items) > 1 else _item(alternative)
    return tuple(dict.fromkeys(found))


def _together(items: list[str]) -> list[Holding]:
    """Cards that are joined by "and"."""
    cards: list[str] = []
    for item in items:
        holdings = _item(item)
        if "or" in item.split() or any(h.span or h in (PAIR, THREE_OF_A_KIND) for h in holdings):
            raise Unreadable(
                "is ambiguous: one card might count on both sides of 'and'; join only named cards, "
                "as in 'with a 7 and a king', or write 'with two cards of K or better'"
            )
        cards += (card for holding in holdings for card in holding.cards)
    return [_exactly(cards)]


def _item(item: str) -> list[Holding]:
    """What one phrase allows. Only a run of different ranks, or of pairs, allows several."""
    at_least, item = item.startswith("atleast"), item.removeprefix("atleast ")
    if item in ("pair", "three of kind", "trips"):
        return [PAIR if item == "pair" else THREE_OF_A_KIND]
    said = item.split()
    ranks = [word[0].upper() for word in said if re.fullmatch(_SEVERAL, word)]
    span = next((word for word in said if word in ("better", "worse")), "")
    if said[0] == "pair":
        if at_least and not span:
            span = BETTER
        paired = ranks_from(ranks[0], span) if span else ranks
        return [Holding((rank, rank)) for rank in paired]
    if said[0] in _COUNTS:
        return [Holding((ranks[0],) * _COUNTS[said[0]], span)]
    if span and "or" not in said:
        return [Holding((_next_to(ranks[0], span),), span)]
    if any(re.fullmatch(f"{_RANK}s", word) for word in said):
        raise Unreadable(
            f"is ambiguous: its plural may mean one card or two; write 'with {ranks[0]}' or "
            f"'with a pair of {ranks[0]}s'"
        )
    if span or at_least:
        if len(ranks) > 1:
            raise Unreadable("has several cards where one rank is the limit, as in 'a K or better'")
        return [Holding((ranks[0],), span or BETTER)]
    if len(set(ranks)) == len(ranks):
        return [Holding((rank,)) for rank in ranks]
    return [_exactly(ranks)]


def _next_to(rank: str, span: str) -> str:
    """The rank that is just better, or just worse."""
    beyond = [each for each in ranks_from(rank, span) if each != rank]
    if not beyond:
        raise Unreadable(f"asks for a card {span} than {rank}, but the order is {' '.join(RANKS)}")
    return beyond[-1] if span == BETTER else beyond[0]


def _exactly(cards: list[str]) -> Holding:
    if len(cards) > HAND_SIZE:
        raise Unreadable(
            f"asks for all of {' '.join(cards)}, which no hand holds; "
            "put 'or' between holdings, as in 'with 7 7 or 8 8'"
        )
    return Holding(tuple(sorted(cards, key=RANKS.index)))


class _Phrase(NamedTuple):
    """What some words say: an action, conditions, or an action with the conditions it implies."""

    verb: str | None = None
    conditions: tuple[Condition, ...] = ()


def _list_of(item: str, repeated: str) -> str:
    """A pattern for items with "or", "and" or nothing between them. Each may repeat some words."""
    return rf"(?:{item})(?: (?:(?:or|and) (?:(?:{repeated}) )?)?(?:{item})(?= |$))*"


_WHEN = "(?:when )?(?:is )?"
_NUMBERS = {"one": "1", "two": "2", "three": "3", "first": "1", "second": "2", "third": "3"}
_BET_LIST = _list_of("bet|raise|reste", "to|facing")
_BETS = f"(?:every )?(?:of )?(?:{OTHER} )?({_BET_LIST})"
_ROLES = _list_of("leader|follower", "as")
_TRICKS = _list_of("[123]|one|two|three", "trick")
_ORDINALS = _list_of("first|second|third", "on")
_FIRST = "(?:first trick|trick (?:1|one))"
_RESULTS = _list_of("won|lost|spoilt", "after")
# As the object of a verb.
_TRICK = f"(?: (?:trick(?! (?:[123]|one|two|three)(?= |$))|lead|it|{OTHER} (?:card|lead)))?"
_IF_ABLE = "(?: when (?:can|possible)(?! (?:win|spoil)))?"
_CARD = f"(?:highest|middle|lowest)(?: card)?|high(?: card)?|low(?: card)?|{_RANK}s?"
_CARD_VERBS = {"high": "highest", "low": "lowest"}

_AS_FOLLOWER = Condition("role", ("follower",))
_FIRST_TRICK = Condition("trick", ("1",))


def _when(*conditions: Condition) -> _Phrase:
    return _Phrase(None, conditions)


def _any_of(fact: str, listed: str) -> Condition:
    """The condition that a fact has any of the answers among some words."""
    said = (_NUMBERS.get(word, word) for word in listed.split())
    return Condition(fact, tuple(dict.fromkeys(word for word in said if word in FACTS[fact])))


def _fact(fact: str, answer: str | None = None) -> Callable[..., _Phrase]:
    """The meaning of a phrase that gives one answer, or else lists them in its only group."""
    if answer:
        return lambda: _when(Condition(fact, (answer,)))
    return lambda listed: _when(_any_of(fact, listed))


def _verb(verb: str) -> Callable[[], _Phrase]:
    return lambda: _Phrase(verb)


def _answer(verb: str, bets: str | None) -> _Phrase:
    return _Phrase(verb, (_any_of("facing", bets),) if bets else ())


def _card_play(how: str, card: str, first: str | None) -> _Phrase:
    name = card.split()[0].removesuffix("s")
    implied = {"lead": [AS_LEADER], "follow": [_AS_FOLLOWER], "open": [AS_LEADER, _FIRST_TRICK]}
    conditions = implied.get(how, [])
    if first:
        conditions.append(_FIRST_TRICK)
    return _Phrase(_CARD_VERBS.get(name, name), tuple(conditions))


def _lacks(cards: str) -> _Phrase:
    if re.search(r"\band\b", cards):
        raise Unreadable(
            "is ambiguous: he may lack both holdings, or either; write 'without a 7 or an 8' for "
            "both, and 'unless he holds a 7 and an 8' for either"
        )
    return _when(_holds(re.sub(f"({_RANK})s", r"\1", cards), negated=True))


# The first pattern that matches is taken. Its groups are the arguments of its meaning.
_MEANINGS: dict[str, Callable[..., _Phrase]] = {
    # Actions.
    "bet raise or reste|raise or reste|reste or raise": _verb("bet"),
    f"(bet|raise|reste|bluff){_IF_ABLE}": _Phrase,
    f"(accept|concede)(?:(?: {HOW_OFTEN})? {_BETS})?": _answer,
    f"play (?:(?:lowest|cheapest) (?:won card|winner)|cheapest card)|win{_TRICK} cheaply"
    f"|win{_TRICK} with (?:lowest|cheapest) (?:possible card|card can)": _verb("cheapest"),
    f"(win|spoil|lose) ({_ORDINALS}) trick{_IF_ABLE}": (
        lambda verb, tricks: _Phrase(verb, (_any_of("trick", tricks),))
    ),
    f"(win|spoil|lose){_TRICK}{_IF_ABLE}": _Phrase,
    f"(play|lead|follow|open)(?: with)? ({_CARD})( first(?! trick| or| and))?": _card_play,
    # The bet that he faces.
    f"(?:to|{_WHEN}facing|when faced with) {_BETS}": _fact("facing"),
    f"when {OTHER} ({_BET_LIST})": _fact("facing"),
    f"{_WHEN}raised": _fact("facing", "raise"),
    # The lead.
    f"{_WHEN}(?:lead|card led) is ({_CARDS})": lambda cards: _when(_lead_is(cards)),
    f"(?:(?:to|{_WHEN}facing)(?: lead of)?|when {OTHER} (?:lead|hold led|led))"
    f" ({_CARDS})(?: lead)?": (lambda cards: _when(_AS_FOLLOWER, _lead_is(cards))),
    f"(?:after|when hold|hold) led ({_CARDS})": lambda cards: _when(AS_LEADER, _lead_is(cards)),
    # His place.
    f"(?:as |{_WHEN})({_ROLES})": _fact("role"),
    f"{_WHEN}on lead|when (?:is )?(?:lead|led)": _fact("role", "leader"),
    f"when (?:is )?(?:follow|following)|(?:when|on) {OTHER} lead": _fact("role", "follower"),
    f"(?:as |{_WHEN})dealer|when (?:deals?|dealing)": _fact("seat", "dealer"),
    f"(?:as |{_WHEN})nondealer": _fact("seat", "non-dealer"),
    f"(?:after |when (?:hold )?|hold )({_RESULTS}) {_FIRST}": _fact("first trick"),
    f"(?:after|when) {_FIRST} (?:is |hold been )?(spoilt)": _fact("first trick"),
    f"(?:on |to )?trick ({_TRICKS})": _fact("trick"),
    f"(?:on |to )?({_ORDINALS}) trick": _fact("trick"),
    f"after {_FIRST}": lambda: _when(Condition("trick", ("2", "3"))),
    f"(?:{_WHEN})?stake (?:of|is)(?: still)? (?:1|one)|before bet": _fact("stake", "single"),
    "when stake (?:is|hold been) raised": _fact("stake", "raised"),
    # His prospects.
    f"{_WHEN}sure (?:to win|of won)(?: round)?": _fact("outlook", "sure to win"),
    f"{_WHEN}sure (?:to lose|of lost)(?: round)?": _fact("outlook", "sure to lose"),
    f"{_WHEN}(can win|cannot win) (?:trick|lead)": lambda able: _when(Condition("reply", (able,))),
    f"(?:with |{_WHEN}hold )?(?:every )?(strong|weak) (?:hand|card)": _fact("strength"),
    "when (?:hand|card) is (strong|weak)": _fact("strength"),
    # His cards.
    f"(?:without|(?:with|{_WHEN}hold) (?:no|nothing)|{_WHEN}lack(?:s|ing)?) ({_CARDS})": _lacks,
    f"(?:with|{_WHEN}hold) ({_CARDS_HELD})(?: hand)?": lambda cards: _when(_holds(cards)),
}
_PATTERNS = {re.compile(f"(?:{form})(?: |$)"): meaning for form, meaning in _MEANINGS.items()}


def _first_phrase(said: str) -> tuple[_Phrase, str] | None:
    """The phrase that some standard words start with, and the words after it."""
    for pattern, meaning in _PATTERNS.items():
        if match := pattern.match(said):
            return meaning(*match.groups()), said[match.end() :]
    return None


def _habit(text: str, rules: Rules | None) -> Habit:
    if len(text) > _MOST_CHARACTERS:
        raise Unreadable(f"is longer than {_MOST_CHARACTERS:,} characters")
    if "<" in text:  # No typed word may pass for one of the parser's own.
        raise Unreadable("has a '<', which is not understood")
    marked, chances = take_frequencies(text)
    said = standard_words(marked, text)
    with_eights = [_AS_EIGHTS.get(word, word) for word in said]
    try:
        habit = _from_words(" ".join(with_eights), chances, text)
    except Unreadable as cause:
        raise Unreadable(respelt_prose(str(cause), sixes=with_eights != said)) from None
    for card in (word.removesuffix("s") for word in said):
        if rules and (reason := of_the_other_pack(card, rules)):
            raise InputError(f"in the rule {quoted(text)}, {card!r} {reason}")
    return habit


def _from_words(said: str, chances: list[Fraction], text: str) -> Habit:
    """A habit from its standard words, and the frequencies that were taken out of its `text`."""
    parts: list[_Phrase | str] = []
    while said:
        word, _, rest = said.partition(" ")
        if word in _FREQUENCIES:
            chances.append(_FREQUENCIES[word])
        elif word in _LIMITS:
            parts.append(word)
            rest = f"when {rest}" if word == "unless" and not _starts_with_condition(rest) else rest
        elif found := _first_phrase(said):
            phrase, rest = found
            parts.append(phrase)
        elif word not in (HOW_OFTEN, "and", "but", "then") or (not rest and word != HOW_OFTEN):
            raise Unreadable(_why_stuck(said, text, has_action=any(map(_verb_of, parts))))
        said = rest
    if len(set(chances)) > 1:
        raise Unreadable("says how often in two ways; give one, such as '30% of the time'")
    return _assembled(parts, chances[0] if chances else None)


def _starts_with_condition(said: str) -> bool:
    """Whether some words start with a condition, and not with an action."""
    found = _first_phrase(said)
    return bool(found and not found[0].verb)


def _verb_of(part: _Phrase | str) -> str | None:
    return part.verb if isinstance(part, _Phrase) else None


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
        hint = _spelling_hint(later[0]) if later else ""
        return f"has {typed}, which must be followed by {_MUST_FOLLOW[word]}{hint}"
    if not has_action:
        return f"names no action where it has {typed}{_spelling_hint(word)}"
    return f"cannot be read: {typed} is out of place{_spelling_hint(word)}"


def _spelling_hint(word: str) -> str:
    """A hint for a slip of the pen. Among so many words, a looser match would be absurd."""
    longer = [each for each in KNOWN_WORDS if len(each) > 3]
    near = difflib.get_close_matches(word, longer, n=1, cutoff=0.85)
    return f" (did you mean {near[0]!r}?)" if near and word not in KNOWN_WORDS else ""


def _assembled(parts: list[_Phrase | str], chance: Fraction | None) -> Habit:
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


def _conditions(parts: list[_Phrase | str]) -> list[Condition]:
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
