"""Records of play: one line a round, as `score | non-dealer's hand | dealer's hand | history`.

In a game that turns a vira, the score is followed by `| vira 7`.
"""

import dataclasses
import itertools
import json
import re
from collections import Counter
from typing import Any, NamedTuple

from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import DASH, at_line, notice, record_lines, without_title
from cardsolve.truc._rules.notation import (
    check_cards,
    form_name,
    known_cards,
    read_history,
    read_score,
    words,
)
from cardsolve.truc._rules.round import Round
from cardsolve.truc._rules.rules import (
    FAMILY_OPTIONS,
    GAMES,
    HAND_SIZE,
    HOUSE_OPTIONS,
    SEATS,
    SWITCHES,
    Hand,
    Rules,
    Score,
    checked_rules,
    checked_score,
    game_rules,
    is_le_truc,
    options_of,
    round_rules,
    usual_rules,
)
from cardsolve.truc._rules.situation import DOWN

FORMAT_VERSION = 1
_FORM = "score | non-dealer's hand | dealer's hand | history"
_SETTINGS = "version", "ranks", "copies", "target", "alternate_raises"
_SWITCH = {"yes": True, "true": True, "no": False, "false": False}
_SWITCH_NAME = "|".join(SWITCHES).replace("_", "[_ -]")
_SETTING = re.compile(
    rf"""(?:--)?(?:
        (?P<name>version|ranks|copies|target|{_SWITCH_NAME}) \s*[:=]\s* (?P<value>[^\s,;]+)
      | (?P<counted>ranks|copies|target) \s+ (?P<count>[0-9]+)
      | (?:game|played) \s+to\s+ (?P<target>[0-9]+)
      | (?P<switched>{_SWITCH_NAME}) (?:\s+(?P<switch>yes|no))?
    )(?:\s+points)?(?:[\s,;]+|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# A line that names the game, or gives all the rules of one that has no name, as JSON.
_GAME = re.compile(
    r"""game \s*[:=]\s* (?:le\s+)? (?P<truc>truc)
      | (?:game \s*[:=]\s*)? (?:truco\s+)? (?P<relative>put|paulista|mineiro)
      | rules \s*:\s* (?P<options>\{.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_VIRA = re.compile(r"[|;,]?\s*\bvira\b[\s:=]*([^\s|;,]*)", re.IGNORECASE)
# What may number a round, before its score: "Round 1:", "Game 2, round 3 |" or "1.".
_LABEL = re.compile(
    rf"""(?: (?: (?:game|round|deal|hand|r)\s*[0-9]+\b | [0-9]+(?=\s*[.):|;]) ) \W* )* (?:score\W*)?
    (?= [0-9]+ \s* (?:{DASH}|:|to) \s* [0-9]+ \s* [|;] )""",
    re.IGNORECASE | re.VERBOSE,
)
_STARTS_WITH_A_SCORE = re.compile(r"\W*[0-9]+\s*[^\w\s]\s*[0-9]+\b(?![-/.])")  # But not a date.
# A card between two separators, or a field of three cards run together with another field after it.
_HAS_A_HAND = re.compile(
    r"[|;](?=[^|;]*\b[789AKQJT]\b)[^|;]*[|;]|[|;][\s*]*(?i:[6-9AKQJT]|10){3}\s*[|;][^|;]*[|;]"
)

_FIELDS = re.compile(r"(?:[^|;]*[|;]){3,}[^|;]*")
_OF_PIQUET = re.compile(r"(?:elder|younger|talon)\b[\w ]*:", re.IGNORECASE)
_FORM_OF_PIQUET = re.compile(
    r"game\s*:\s*(?:piquet\s+)?(rubicon|au cent|chouette|. .crire|normand|voleur)", re.IGNORECASE
)


class RecordedRound(NamedTuple):
    """A round as far as it is known."""

    line: int
    score: Score
    deals: tuple[tuple[Hand, ...], ...]  # By seat: the cards known of each hand dealt to it.
    history: tuple[str, ...]
    reviewed: tuple[int, ...]  # The seats whose play is to be reviewed.
    vira: str | None = None


def _form(rules: Rules) -> str:
    return _FORM.replace("score |", "score | vira |") if rules.turns_vira else _FORM


def heading(rules: Rules) -> str:
    """The lines that start a record."""
    options, usual = options_of(rules), usual_rules(rules)
    settings: dict[str, Any] = {"version": FORMAT_VERSION}
    is_named = all(getattr(rules, name) == getattr(usual, name) for name in FAMILY_OPTIONS)
    if is_named and isinstance(rules.copies, int):
        if not is_le_truc(rules):
            settings["game"] = rules.name
        settings |= {name: value for name, value in options.items() if name not in FAMILY_OPTIONS}
        settings |= {name: "yes" if options[name] else "no" for name in SWITCHES if name in options}
    else:
        settings["rules"] = json.dumps(options)
    lines = [f"{name}: {value}" for name, value in settings.items()]
    return "\n".join([f"# {rules.name}: {_form(rules)}", *lines]) + "\n"


def line_of(states: list[Round], own_seat: int) -> str:
    """The line for a round, from all its states. A star marks the user's hand."""
    dealt = [states[0], *(after for state, after in itertools.pairwise(states) if state.redeal_due)]
    hands = [" > ".join(" ".join(state.hands[seat]) for state in dealt) for seat in (0, 1)]
    hands[own_seat] = f"*{hands[own_seat]}"
    score = "-".join(map(str, states[0].score or ()))
    vira = [f"vira {states[0].vira}"] if states[0].vira else []
    return " | ".join([score, *vira, *hands, " ".join(states[-1].history)]) + "\n"


def read_record(path: FilePath, rules: Rules | None) -> tuple[Rules, list[RecordedRound]]:
    """Read a record. Any rule option that it gives replaces that of `rules`, with a notice.

    The rules that come back are the whole game's, with no vira.
    """
    lines = record_lines(path)
    _refuse_piquet(path, [text for _, text in lines])
    lines = without_title(path, lines, _is_content)
    top = list(itertools.takewhile(lambda line: _is_setting(line[1]), lines))
    rules, rounds = _recorded_rules(path, top, rules), []
    for number, text in lines[len(top) :]:
        with at_line(path, number):
            if _is_setting(text):
                raise InputError("settings must come before the first round")
            rounds.append(_read_round(number, text, rules))
    if not rounds:
        raise InputError(f"{path} holds no round; write each as {_form(rules)}")
    return rules, rounds


def _refuse_piquet(path: FilePath, texts: list[str]) -> None:
    """Raise InputError for a record that has Piquet's lines, and none like a round of Le Truc."""
    forms = [named[1] for named in map(_FORM_OF_PIQUET.match, texts) if named]
    if (forms or any(map(_OF_PIQUET.match, texts))) and not any(map(_FIELDS.fullmatch, texts)):
        game = f"Piquet ({forms[0]})" if forms else "Piquet"
        raise InputError(f"{path} is a record of {game}, not of Le Truc; see `cardsolve piquet`")


def _recorded_rules(path: FilePath, lines: list[tuple[int, str]], asked: Rules | None) -> Rules:
    """Apply a record's settings to the rules that were asked for, and warn of any overridden."""
    rules, named = _recorded_game(path, lines, game_rules(checked_rules(asked))), set[str]()
    usual = vars(usual_rules(rules))
    if asked and asked == usual_rules(asked) and not is_le_truc(asked):
        asked = None  # It chose no option, and only said which game to expect.
    chosen = {
        name: value
        for name, value in vars(rules).items()
        if value != usual[name] and name not in HOUSE_OPTIONS
    }
    for number, text in lines:
        for name, spelling in _settings_in(text):
            with at_line(path, number):
                rules = _with_setting(rules, name, spelling)
            value = vars(rules).get(name)
            if chosen.get(name, value) != value:
                notice(path, number, f"{name} is {value} here, which overrides {chosen[name]}")
            chosen[name] = value
            named.add(name)
    if named.issuperset(_SETTINGS):  # A whole `heading`, which names every house option that is on.
        unnamed: dict[str, Any] = {name: False for name in HOUSE_OPTIONS if name not in named}
        rules = dataclasses.replace(rules, **unnamed)
    compared = "name", *HOUSE_OPTIONS
    if asked and any(getattr(rules, name) != getattr(asked, name) for name in compared):
        forms = f"{form_name(rules)}, so it is not read as {form_name(asked)}"
        notice(path, lines[0][0], f"the record is of {forms}")
    return rules


def _recorded_game(path: FilePath, lines: list[tuple[int, str]], asked: Rules) -> Rules:
    """The rules to which a record's settings apply: those asked for, unless it has another game."""
    games = [(number, match) for number, text in lines if (match := _GAME.fullmatch(text))]
    if not games:  # A whole `heading` names every game but Le Truc.
        is_whole = {name for _, text in lines for name, _ in _settings_in(text)} >= {*_SETTINGS}
        return Rules() if is_whole and not is_le_truc(asked) else asked
    number, match = games[-1]
    with at_line(path, number):
        if len(games) > 1:
            raise InputError("the record names its game twice")
        if match["options"]:
            return game_rules(_rules_in_json(match["options"]))
    last_word = (match["truc"] or match["relative"]).lower()
    game = next(game for game in GAMES.values() if game.name.lower().endswith(last_word))
    return asked if asked.name == game.name else game


def _rules_in_json(text: str) -> Rules:
    try:
        return Rules(**json.loads(text))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the rules must be the options of truc.Rules, as JSON: {error}") from None


def _is_setting(text: str) -> bool:
    return bool(_GAME.fullmatch(text) or _settings_in(text))


def _settings_in(text: str) -> list[tuple[str, str]]:
    """The name and value of each setting, if a line has settings and nothing else."""
    matches = list(_SETTING.finditer(text))
    if "".join(match[0] for match in matches) != text:
        return []
    settings = []
    for match in matches:
        name = match["name"] or match["counted"] or match["switched"] or "target"
        value = match["value"] or match["count"] or match["target"] or match["switch"] or "yes"
        settings.append((re.sub("[ -]", "_", name.lower()), value))
    return settings


def _without_label(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def _without_vira(text: str) -> tuple[str, str | None]:
    """A line without its "vira 7", wherever that stands, and the card."""
    if not (found := _VIRA.search(text)):
        return text, None
    return (text[: found.start()] + text[found.end() :]).lstrip(" \t|;,"), found[1]


def _nearest_setting(text: str) -> str:
    name, *value = re.split("[:=]", text.lower(), maxsplit=1)
    if not value:
        return ""
    # A title such as "Dublin: 2024" is no slip for "doubling".
    known = _SETTINGS + (HOUSE_OPTIONS if value[0].strip() in _SWITCH else ())
    return suggestion(name.strip(), known)


def _is_content(text: str) -> bool:
    """Whether a line looks like a round or a setting, and so cannot be skipped as a title."""
    text, _ = _without_vira(text)
    if _LABEL.match(text) or _STARTS_WITH_A_SCORE.match(text) or _HAS_A_HAND.search(text):
        return True
    return _is_setting(text) or bool(_nearest_setting(text))


def _with_setting(rules: Rules, name: str, text: str) -> Rules:
    value: Any = int(text) if re.fullmatch("[0-9]{1,9}", text) else _SWITCH.get(text.lower(), text)
    if name in SWITCHES and not isinstance(value, bool):
        raise InputError(f"{name} is yes or no, not {text!r}")
    if name != "version":
        return dataclasses.replace(rules, **{name: value})
    if value != FORMAT_VERSION:
        raise InputError(f"this cardsolve reads records of version {FORMAT_VERSION}, not {text!r}")
    return rules


def _read_round(number: int, text: str, rules: Rules) -> RecordedRound:
    rest, vira = _without_vira(text)
    fields = re.split("[|;]", _without_label(rest))
    if rules.turns_vira and vira is None and len(fields) == 5:
        vira = fields.pop(1).strip()
    if len(fields) != 4:
        near = _nearest_setting(text)
        raise InputError(f"a round is written as {_form(rules)}, and a comment starts with #{near}")
    rules, score = round_rules(rules, vira), checked_score(read_score(fields[0]), rules)
    position = read_history(fields[3], rules, score)
    count = 2 if "agree" in position.history else 1  # Of deals.
    deals = []
    for field in fields[1:3]:
        hands = [words(re.sub("[*?]", " ", part), "hand", rules) for part in field.split(">")]
        for hand in hands:
            check_cards(hand, rules)
            if len(hand) > HAND_SIZE or not set(hand) <= set(rules.cards):
                raise InputError(f"{' '.join(hand)!r} is not a hand of up to {HAND_SIZE} cards")
        if len(hands) > count:
            raise InputError(f"{field.strip()!r} is more hands than the history deals")
        deals.append((*[()] * (count - len(hands)), *hands))  # One hand alone is the one played.

    for deal in range(count):
        known = [Counter(deals[seat][deal]) for seat in (0, 1)]
        if deal == count - 1:
            known = [known[seat] | Counter(known_cards(position.played[seat])) for seat in (0, 1)]
        for seat, cards in enumerate(known):
            if cards.total() > HAND_SIZE:
                card = next(iter(cards - Counter(deals[seat][deal])))
                raise InputError(f"the {SEATS[seat]} plays {card!r}, which his hand does not hold")
        for card, copies in (known[0] + known[1]).items():
            if copies > (most := rules.pack.count(card)):
                raise InputError(f"the round has {copies} of {card!r}; the pack, {most}")

    whole = tuple(seat for seat in (0, 1) if len(deals[seat][-1]) == HAND_SIZE)
    starred = tuple(seat for seat in (0, 1) if "*" in fields[1 + seat])
    if not whole or not set(starred) <= set(whole):
        raise InputError(f"the hand to review must have all its {HAND_SIZE} cards")
    named = tuple(seat for seat in whole if DOWN not in position.played[seat])
    if not named or not set(starred) <= set(named):
        raise InputError("the hand to review must name its face-down cards, as in down-4")
    return RecordedRound(
        number, score, tuple(deals), position.history, starred or named, rules.vira
    )
