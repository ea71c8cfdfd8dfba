"""How often a habit is followed, as people say it: "30% of the time", "one time in four"."""

import re
from collections.abc import Callable
from fractions import Fraction

from cardsolve.truc._study.habits.habit import Unreadable

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_VALUES = {word: value for value, word in enumerate(_NUMBERS)}
_VALUES |= {"a": 1, "once": 1, "twice": 2, "twenty": 20}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}

_WHOLE = rf"(?:\d{{1,9}}|{'|'.join(_NUMBERS)}|twenty)"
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


_FORMS: dict[str, Callable[..., Fraction]] = {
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


def take_frequencies(text: str, mark: str) -> tuple[str, list[Fraction]]:
    """The text with `mark` in place of each frequency, and those frequencies."""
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
    for form, read in _FORMS.items():
        pattern = rf"{_START}{_ROUGHLY}(?:{form})(?: that (?:he|you) can)?{_END}"
        for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
            found.append(read(*match.groups()))
            if found[-1] > 1:
                raise Unreadable(f"says {match[0]!r}, which is more often than always")
        text = re.sub(pattern, mark, text, flags=re.IGNORECASE | re.ASCII)
    return text, found


def frequency_name(chance: Fraction, as_percent: bool) -> str:
    """A frequency in words that give it exactly. Few people can count out a percentage."""
    times, out_of = chance.numerator, chance.denominator
    is_small = out_of < len(_NUMBERS)
    if 10**11 % out_of == 0 and (as_percent or not is_small):
        return f"{float(100 * chance):.9f}".rstrip("0").rstrip(".") + "% of the time"
    if chance == Fraction(1, 2):
        return "half the time"
    count, total = (_NUMBERS[times], _NUMBERS[out_of]) if is_small else (times, out_of)
    return f"{count} time{'s' * (times > 1)} in {total}"
