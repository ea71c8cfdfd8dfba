"""The phrases of a habit, as patterns over standard words, and what each of them means."""

import re
from collections.abc import Callable
from typing import NamedTuple

from cardsolve.truc._study.habits.habit import FACTS, Condition, Unreadable
from cardsolve.truc._study.habits.holdings import CARDS, CARDS_HELD, RANK, holds, lead_is
from cardsolve.truc._study.habits.spelling import HOW_OFTEN, OTHER


class Phrase(NamedTuple):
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
_CARD = f"(?:highest|middle|lowest)(?: card)?|high(?: card)?|low(?: card)?|{RANK}s?"
_CARD_VERBS = {"high": "highest", "low": "lowest"}

_LEADER, _FOLLOWER = Condition("role", ("leader",)), Condition("role", ("follower",))
_FIRST_TRICK = Condition("trick", ("1",))


def _when(*conditions: Condition) -> Phrase:
    return Phrase(None, conditions)


def _any_of(fact: str, listed: str) -> Condition:
    """The condition that a fact has any of the answers among some words."""
    said = (_NUMBERS.get(word, word) for word in listed.split())
    return Condition(fact, tuple(dict.fromkeys(word for word in said if word in FACTS[fact])))


def _fact(fact: str, answer: str | None = None) -> Callable[..., Phrase]:
    """The meaning of a phrase that gives one answer, or else lists them in its only group."""
    if answer:
        return lambda: _when(Condition(fact, (answer,)))
    return lambda listed: _when(_any_of(fact, listed))


def _verb(verb: str) -> Callable[[], Phrase]:
    return lambda: Phrase(verb)


def _answer(verb: str, bets: str | None) -> Phrase:
    return Phrase(verb, (_any_of("facing", bets),) if bets else ())


def _card_play(how: str, card: str, first: str | None) -> Phrase:
    name = card.split()[0].removesuffix("s")
    implied = {"lead": [_LEADER], "follow": [_FOLLOWER], "open": [_LEADER, _FIRST_TRICK]}
    conditions = implied.get(how, []) + [_FIRST_TRICK] * bool(first)
    return Phrase(_CARD_VERBS.get(name, name), tuple(conditions))


def _lacks(cards: str) -> Phrase:
    if re.search(r"\band\b", cards):
        raise Unreadable(
            "is ambiguous: he may lack both holdings, or either; write 'without a 7 or an 8' for "
            "both, and 'unless he holds a 7 and an 8' for either"
        )
    return _when(holds(re.sub(f"({RANK})s", r"\1", cards), negated=True))


# The first pattern that matches is taken. Its groups are the arguments of its meaning.
_MEANINGS: dict[str, Callable[..., Phrase]] = {
    # Actions.
    "bet raise or reste|raise or reste|reste or raise": _verb("bet"),
    f"(bet|raise|reste|bluff){_IF_ABLE}": Phrase,
    f"(accept|concede)(?:(?: {HOW_OFTEN})? {_BETS})?": _answer,
    f"play (?:(?:lowest|cheapest) (?:won card|winner)|cheapest card)|win{_TRICK} cheaply"
    f"|win{_TRICK} with (?:lowest|cheapest) (?:possible card|card can)": _verb("cheapest"),
    f"(win|spoil|lose) ({_ORDINALS}) trick{_IF_ABLE}": (
        lambda verb, tricks: Phrase(verb, (_any_of("trick", tricks),))
    ),
    f"(win|spoil|lose){_TRICK}{_IF_ABLE}": Phrase,
    f"(play|lead|follow|open)(?: with)? ({_CARD})( first(?! trick| or| and))?": _card_play,
    # The bet that he faces.
    f"(?:to|{_WHEN}facing|when faced with) {_BETS}": _fact("facing"),
    f"when {OTHER} ({_BET_LIST})": _fact("facing"),
    f"{_WHEN}raised": _fact("facing", "raise"),
    # The lead.
    f"{_WHEN}(?:lead|card led) is ({CARDS})": lambda cards: _when(lead_is(cards)),
    f"(?:(?:to|{_WHEN}facing)(?: lead of)?|when {OTHER} (?:lead|hold led|led))"
    f" ({CARDS})(?: lead)?": (lambda cards: _when(_FOLLOWER, lead_is(cards))),
    f"(?:after|when hold|hold) led ({CARDS})": lambda cards: _when(_LEADER, lead_is(cards)),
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
    f"(?:without|(?:with|{_WHEN}hold) (?:no|nothing)|{_WHEN}lack(?:s|ing)?) ({CARDS})": _lacks,
    f"(?:with|{_WHEN}hold) ({CARDS_HELD})(?: hand)?": lambda cards: _when(holds(cards)),
}
_PATTERNS = {re.compile(f"(?:{form})(?: |$)"): meaning for form, meaning in _MEANINGS.items()}


def first_phrase(said: str) -> tuple[Phrase, str] | None:
    """The phrase that some standard words start with, and the words after it."""
    for pattern, meaning in _PATTERNS.items():
        if match := pattern.match(said):
            return meaning(*match.groups()), said[match.end() :]
    return None
