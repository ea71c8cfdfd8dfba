"""Reduce a typed habit to a frequency and a few standard words, for `parser.py` to match.

Cards come out as their ranks. Words for the habit's own player are dropped, and those for his
opponent become OTHER. An unknown word stays as typed, so that an error can name it.
"""

import re
from collections.abc import Callable
from fractions import Fraction

from cardsolve.truc._habits.habit import NUMBER_NAMES, Unreadable
from cardsolve.truc._rules.notation import words
from cardsolve.truc._rules.rules import Rules

OTHER, HOW_OFTEN = "<other>", "<frequency>"

_RANK_NAMES = {
    "seven": "7",
    "eight": "8",
    "six": "6",
    "ace": "A",
    "king": "K",
    "queen": "Q",
    "jack": "J",
    "knave": "J",
    "ten": "T",
    "nine": "9",
}
# Each standard word, and the others that stand for it.
_SPELLINGS = {
    "bet": "bets betting",
    "raise": "raises raising",
    "reste": "restes shove shoves",
    "bluff": "bluffs bluffing",
    "accept": "accepts accepting call calls",
    "concede": "concedes conceding fold folds decline declines",
    "win": "wins take takes beat beats",
    "won": "winning taken taking took",
    "lose": "loses duck ducks",
    "lost": "losing",
    "spoil": "spoils tie ties match matches",
    "spoilt": "spoiled spoiling tied tying",
    "play": "plays throw throws",
    "lead": "leads",
    "led": "leading",
    "open": "opens",
    "follow": "follows",
    "hold": "holds holding has have having got",
    "is": "are am was",
    "when": "if whenever while once",
    "facing": "faces face against versus vs",
    "trick": "tricks",
    "card": "cards",
    "hand": "hands",
    "pair": "pairs",
    "first": "1st opening",
    "second": "2nd",
    "third": "3rd last final",
    "highest": "best top strongest biggest",
    "lowest": "worst bottom weakest smallest",
    "better": "higher above over stronger",
    "worse": "lower below under weaker",
    "strong": "good",
    "weak": "bad poor",
    "sure": "certain bound",
    "every": "all each",
    "no": "neither",
    "or": "nor",
    "nondealer": "elder",
    "": "an any in the say says during either please",
}
_STANDARD = {
    spelling: word for word, others in _SPELLINGS.items() for spelling in (word, *others.split())
}
_STANDARD |= _RANK_NAMES | {f"{name}s": f"{rank}s" for name, rank in _RANK_NAMES.items()}
_STANDARD |= {"sixes": "6s", "as": "as"}  # The last is no ace of spades.
KNOWN_WORDS = (*filter(None, _STANDARD), "always", "never", "only", "unless", "with", "without")

# Phrases that are replaced whole, in this order.
_PHRASES = {
    r"\b(?:mon[\s_-]+reste|my[\s_-]+remainder)\b": "reste",
    r"\b(?:go(?:es)? )?all[ -]in\b(?! (?:the )?(?:trick|first|second|third|last))": "reste",
    r"\bnon[ -]?dealer\b": "nondealer",
    r"\b(?:can't|can not|cant)\b": "cannot",
    r"\b(?:does|do)(?:n'?t| not) (?:have|hold)\b": "holds no",
    r"\b(?:(?:does|do|wo)n'?t|(?:does|do|will) not|will never|refuses? to)(?: ever)?\b": "never",
    r"\bwill (?=always|only)|\bever\b|\bat all\b": "",
    r"\b(?:(?:gives?) (?:up|in)|backs? down)\b": "concede",
    r"\b(?:refuses?)(?= (?:a |any |every |all |my )?(?:raise|bet|reste))": "concede",
    r"\b(?:every|each) time\b": "when",
    r"\b(?:face|court|picture) cards?\b": "K or Q or J",
    r"\b(calls?|accepts?|(?:folds?|concedes?) to) (?:everything|anything)$": r"\1 any bet",
    r"\bonly bets? for value\b|\bbets? only for value\b": "never bluffs",
    r"\b(?:always )?(?:saves?|keeps?) (.{1,30}?) (?:for|until|till) (?:the )?"
    r"(?:last(?: trick)?|end)\b": r"never plays \1",
    r"\bfirst (?:two|2) tricks\b|\bbefore the (?:last|third) trick\b": "trick 1 or 2",
    r"\blast (?:two|2) tricks\b": "trick 2 or 3",
    r"\ba (?=trick\b(?! [123]))": "the ",
    r"\bwith less than (?:an? )?(\w+)": r"without \1 or better",
    r"\bat least\b": "atleast",
    r"\bat (?=(?:a |the )?(?:stake|trick|first|second|third|last))": "",
    r"\bas cheaply as (?:possible|(?:he|she|they|you|i) can)\b": "cheaply",
    r"\b(?:card|one) that (?:wins|will win)(?: the trick)?\b": "winning card",
    r"\b(?:his|her|their|your) opponent(?:'s)?\b": OTHER,
    r"\b(he|she|you|they|i)'(?:s|re|m)\b(?! got)": r"\1 is",
    r"'s\b": "s",
}
_SUBJECT = re.compile(r"(?:my |the |this )?(?:opponent|player)\b(?!')", re.IGNORECASE)
_PERSONS = dict.fromkeys(["he", "she", "they", "him", "his", "her", "their"], "he")
_PERSONS |= dict.fromkeys(["you", "your"], "you") | dict.fromkeys(["i", "me", "my"], "i")
_THIRD_PERSON = re.compile(
    r"\b(?:does|goes|gives|says|bets|raises|bluffs|calls|accepts|folds|concedes|wins|takes|spoils"
    r"|ties|ducks|plays|leads|opens|follows)",
    re.IGNORECASE,
)
# Before these, a small "a" is the ace.
_AFTER_AN_ACE = {"to", "as", "trick", "with", "without", "an", "any", "in", "says", "say", "the"}
_AFTER_AN_ACE |= {"or", "and", "when", "if", "unless", "except", "only", "facing", "after", ""}
# Before these, even a capital "A" is the article.
_AFTER_AN_ARTICLE = {"pair", "raise", "bet", "reste", "weak", "strong", "stake", "lead", "spoilt"}
_SETTLED = ";"  # It marks a word that is no run of cards. Any that was typed has gone by then.
_PUNCTUATION = re.compile(r"[,;:!()\[\]\"]|\.$")


def standard_words(typed: str, whole_text: str) -> list[str]:
    """The words of a habit whose frequency has been taken out of `whole_text`."""
    if subject := _SUBJECT.match(typed):
        typed = f"he {typed[subject.end() :]}"
    for phrase, standard in _PHRASES.items():
        typed = re.sub(phrase, standard, typed, flags=re.IGNORECASE)
    said = _PUNCTUATION.sub(" ", " ".join(_without_articles(typed.split()))).lower().split()
    said = _without_persons(said, is_about_him=bool(_THIRD_PERSON.search(whole_text)))
    # The notation reads all the other words at once, since the cards together show what a D is.
    marked = [_SETTLED + _STANDARD[word] if word in _STANDARD else word for word in said]
    found = (word.removeprefix(_SETTLED) for word in words(" ".join(marked), "rule", Rules()))
    return [word for word in found if word]


def as_typed(word: str, text: str) -> str:
    """The first word of a text that a standard word may have come from."""
    typed = _PUNCTUATION.sub(" ", text).split()
    found = (each for each in typed if _STANDARD.get(each.lower(), each.lower()) == word.lower())
    return next(found, {"atleast": "at least"}.get(word, word))


def _without_articles(typed: list[str]) -> list[str]:
    """A small "a" before another card is the article; the ace is "A"."""

    def is_article(word: str, following: str) -> bool:
        if word.lstrip("(") == "a":
            return following not in _AFTER_AN_ACE
        return word == "A" and following.rstrip(".,") in _AFTER_AN_ARTICLE

    pairs = zip(typed, [*typed[1:], ""], strict=False)
    return [word for word, following in pairs if not is_article(word, following.lower())]


def _without_persons(said: list[str], is_about_him: bool) -> list[str]:
    """Tell the habit's player from his opponent. With no subject, the verb shows who is meant."""
    persons = [_PERSONS[word] for word in said if word in _PERSONS]
    if said and said[0] in _PERSONS:
        subject = persons[0]
    elif is_about_him or ("your" not in said and "you" not in said):
        subject = "he"
    else:
        subject = "you"
    if subject == "he" and said and said[0] not in _PERSONS:
        _check_who_is_meant(said)
    return [OTHER if word in _PERSONS else word for word in said if _PERSONS.get(word) != subject]


def _check_who_is_meant(said: list[str]) -> None:
    """In an order such as "bluff when he is dealer", "he" may be either player."""
    for at, word in enumerate(said[:-1]):
        is_either = said[at + 1] in ("is", "leads", "follows", "deals", "lead")
        if _PERSONS.get(word) == "he" and is_either:
            rest = " ".join(said[:at] + said[at + 2 :])
            if not _THIRD_PERSON.search(rest):
                raise Unreadable(
                    f"is ambiguous: {word!r} may be either player; start it with 'he', or say "
                    "'you' and 'your opponent'"
                )


# How often a habit is followed, as people say it: "30% of the time", "one time in four".
_VALUES = {word: value for value, word in enumerate(NUMBER_NAMES)}
_VALUES |= {"a": 1, "once": 1, "twice": 2, "twenty": 20}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}

_WHOLE = rf"(?:\d{{1,9}}|{'|'.join(NUMBER_NAMES)}|twenty)"
_DECIMAL = r"(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})"
_OF_THE_TIME = r"(?:of )?the time"
_ARTICLE = r"(?<!an )a(?! half the)"  # In "with A half the time", it is the ace.
_ROUGHLY = r"(?:(?:only|just|about|around|roughly) )*"
_START, _END = r"(?<![\w.%/-])(?<!\d,)", r"(?![\w%/])"


def _whole(word: str) -> int:
    return int(word) if word.isdigit() else _VALUES[word.lower()]


def _ratio(times: str, out_of: str) -> Fraction:
    if not _whole(out_of):
        raise Unreadable("has a frequency out of 0")
    return Fraction(_whole(times), _whole(out_of))


def _decimal(number: str) -> Fraction:
    return Fraction(number.replace(",", "."))


def _parts(count: str | None, part: str) -> Fraction:
    return Fraction(_whole(count or "one"), _PARTS[part.lower()])


_FREQUENCY_FORMS: dict[str, Callable[..., Fraction]] = {
    rf"({_DECIMAL}) ?(?:%|per ?cent)(?: {_OF_THE_TIME})?": lambda number: _decimal(number) / 100,
    rf"(\d{{1,9}}) ?/ ?(\d{{1,9}})(?: {_OF_THE_TIME})?": _ratio,
    rf"({_WHOLE}) times? (?:in|out of) (?:every )?({_WHOLE})": _ratio,
    rf"(once|twice) (?:in|out of) (?:every )?({_WHOLE})(?: times)?": _ratio,
    # Larger numbers are cards, and "trick 1 in 2" is no frequency.
    rf"(?<!trick )([1-6]|one|two|three) (?:in|out of) (?:every )?({_WHOLE})(?: times)?": _ratio,
    rf"(?:({_ARTICLE}|one|two|three|four)[ -])?({'|'.join(_PARTS)})s? {_OF_THE_TIME}": _parts,
    rf"(0?\.\d{{1,9}}) {_OF_THE_TIME}": _decimal,
    r"with (?:a )?(?:probability|chance) (?:of )?(0?\.\d{1,9})": _decimal,
    r"every (?:other|second) time": lambda: Fraction(1, 2),
    rf"(?:every|each) time(?! (?:he|she|they|you|i)\b)|all {_OF_THE_TIME}": lambda: Fraction(1),
}
_VAGUE = re.compile(
    r"\b(?:sometimes|often|rarely|seldom|usually|mostly|occasionally|frequently|hardly|almost"
    r"|nearly|tends|likes|too (?:much|little)|a lot|most of the time|now and then)\b",
    re.IGNORECASE,
)
_SHARE_OF_ACTIONS = re.compile(
    r"(?:%|cent|half|third|quarter)s? of (?:his|her|their|your|my) (?:bets|raises)", re.IGNORECASE
)


def take_frequencies(text: str) -> tuple[str, list[Fraction]]:
    """The text with HOW_OFTEN in place of each frequency, and those frequencies."""
    if vague := _VAGUE.search(text):
        raise Unreadable(
            f"says {vague[0]!r}, which could be any frequency; give one, such as '30% of the time'"
        )
    if _SHARE_OF_ACTIONS.search(text):
        raise Unreadable(
            "gives a share of his bets, but a frequency is a share of the times that he could act "
            "so, as in 'bluffs 30% of the time'"
        )
    found = []
    for form, read in _FREQUENCY_FORMS.items():
        pattern = rf"{_START}{_ROUGHLY}(?:{form})(?: that (?:he|you) can)?{_END}"
        for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
            found.append(read(*match.groups()))
            if found[-1] > 1:
                raise Unreadable(f"says {match[0]!r}, which is more often than always")
        text = re.sub(pattern, HOW_OFTEN, text, flags=re.IGNORECASE | re.ASCII)
    return text, found
