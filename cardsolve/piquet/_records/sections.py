"""Gather the lines of a record into its settings and its deals, with every seat and class named."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._formats.notation import at_line, name_title, notice, record_lines, without_title
from cardsolve.piquet._records.dialogue import TableDialogue, TwoHandDialogue
from cardsolve.piquet._records.entries import (
    COUNT,
    COUNTED,
    DEAL,
    HOLDS,
    IS,
    LENGTHS_TIE,
    RESULT,
    SAYS,
    SCORE,
    SO_FAR,
    Clause,
    Entry,
    NumberedLines,
    Section,
    settings_of,
)
from cardsolve.piquet._records.header import AU_CENT, RUBICON, Settings, check_game, split_game
from cardsolve.piquet._records.parsing import is_content, is_heading, read_line, with_hands_joined
from cardsolve.piquet._records.score_sheets import with_sheet_read
from cardsolve.piquet._records.sheet_grids import lines_without_grid
from cardsolve.piquet._records.subjects import (
    SUBJECT,
    check_one_player,
    is_relative,
    places_from_author,
    seat_meant,
)
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import FORMS, PLAY, TARGET, TWO_HAND, BaseRules, Form
from cardsolve.piquet._rules.several import classes_of
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._rules.two_hand import Rules

_NumberedClauses = list[tuple[int, Clause]]

_MOST_LINES = 1000  # Eight deals with every card on a line of its own are a third of this.
_MOST_LINES_TO_A_TARGET = 5000  # Twenty deals, with every card and count on a line, are under half.
_LONGEST_HAND = 500  # Characters.
_REPEATABLE = PLAY, COUNTED, RESULT, SO_FAR


class Sections(NamedTuple):
    """A record's settings, and its entries by deal."""

    form: Form  # With the options of `rules`.
    rules: BaseRules
    players: tuple[str, ...]  # In the order of play in deal 1. Empty unless they are named.
    deals: list[Section]


class _SectionReader:
    """Turns the clauses of one deal into its `section`, by settling whose each is."""

    def __init__(self, path: FilePath, form: Form, clauses: _NumberedClauses) -> None:
        self._form, self.section = form, Section(path, form, first_line=clauses[0][0])
        self._dialogue = TwoHandDialogue(form) if form.seats == 2 else TableDialogue(form)
        self._has_a_hand = any(clause.name == HOLDS for _, clause in clauses)
        self._has_said_his_seat = False
        self.section.author = self._author_at_first(clauses)
        for number, clause in clauses:
            with at_line(path, number):
                self._add(number, clause)

    def _author_at_first(self, clauses: _NumberedClauses) -> int | None:
        """The seat whose hand alone is given by name, or else the first that he says is his."""
        hands = [each for each in clauses if each[1].name == HOLDS]
        hands = [each for each in hands if not is_relative(each[1].subject)]
        seatings = [each for each in clauses if each[1].name == IS]
        for number, clause in hands if len(hands) == 1 else seatings:
            with at_line(self.section.path, number):
                if clause.name == IS:
                    return self._author_by(clause)
                return seat_meant(self._form, clause.subject)
        return None

    def _author_by(self, seating: Clause) -> int:
        """The author's seat, from "I am Elder", "he is Elder" or "my partner is Elder"."""
        form = self._form
        if not is_relative(seating.subject):
            raise InputError("write 'I am Elder', or whichever seat is yours")
        check_one_player(form, seating.subject)
        places = places_from_author(form, seating.subject)
        return (seat_meant(form, seating.text) - places) % form.seats

    def _seat(self, subject: str) -> int:
        """Until there is another hand, the first that is given is taken for the author's."""
        author = self.section.author
        if author is None and len(hands := self.section.named(HOLDS)) == 1:
            author = hands[0].seat
        return seat_meant(self._form, subject, author)

    def _player(self, subject: str) -> int:
        check_one_player(self._form, subject)
        return self._seat(subject)

    def _with_seats_named(self, text: str) -> str:
        def name(subject: re.Match[str]) -> str:
            return self._form.seat_names[self._player(subject[0])]

        return re.sub(SUBJECT, name, text, flags=re.IGNORECASE)

    def _take_seat(self, number: int, seating: Clause) -> None:
        earlier, self.section.author = self.section.author, self._author_by(seating)
        if self._has_said_his_seat and earlier not in (None, self.section.author):
            name = self._form.seat_names[self.section.author]
            notice(self.section.path, number, f"you change seats, so from here on you are {name}")
        self._has_said_his_seat = True

    def _add(self, number: int, clause: Clause) -> None:
        section, (subject, name, text) = self.section, clause
        if name == IS:
            self._take_seat(number, clause)
            return
        seat = None
        if subject:
            seat = self._seat(subject) if name == COUNTED else self._player(subject)
        if name in (SAYS, LENGTHS_TIE, *CLASSES):
            section.entries += [
                Entry(number, *said) for said in self._dialogue.hear(seat, name, text)
            ]
            return
        if name == PLAY:
            text = self._with_seats_named(text)
        elif name == RESULT and not self._has_a_hand:
            name = COUNT  # It stands for the deal's cards.
        if name not in _REPEATABLE and (earlier := section.find(name, seat)):
            raise InputError(
                f"{section.label(name, seat)!r} is on line {earlier.number} too; start a new deal "
                "with 'deal 2'"
            )
        section.entries.append(Entry(number, seat, name, text))


def _check_length(path: FilePath, form: Form, lines: NumberedLines) -> None:
    if len(lines) > (most := _MOST_LINES_TO_A_TARGET if form.target else _MOST_LINES):
        raise InputError(f"{path} has over {most:,} lines, far more than a game needs")


def _open_two_hand(path: FilePath, blanche_shown: bool) -> tuple[Form, Settings, NumberedLines]:
    """A two-hand record need not name its game, and may start with a score sheet."""
    game, lines = split_game(path, lines_without_grid(path), may_be_a_title=True)
    check_game(path, game or RUBICON, (RUBICON, AU_CENT))
    rules = Rules(blanche_shown=blanche_shown, target=TARGET if game == AU_CENT else None)
    _check_length(path, TWO_HAND.under(rules), lines)
    settings = Settings(path, TWO_HAND, rules)
    lines = with_hands_joined(TWO_HAND, settings.take_au_cent(lines))
    settings.players, lines = with_sheet_read(path, lines, au_cent=game == AU_CENT)
    return TWO_HAND, settings, lines


def _is_of_two_hands(lines: NumberedLines) -> bool:
    texts = [text[:_LONGEST_HAND] for _, text in lines]
    hands = (re.match(r"elder\s*:(.*)", text, re.IGNORECASE) for text in texts)
    return any(re.match(r"younger\b", text, re.IGNORECASE) for text in texts) or any(
        hand and cards_spelt(hand[1]) == TWO_HAND.hand_size for hand in hands
    )


def _open_one_of(
    path: FilePath, forms: Sequence[Form], blanche_shown: bool
) -> tuple[Form, Settings, NumberedLines]:
    """A record for more than two names its game, unless the caller accepts only one."""
    game, lines = split_game(path, record_lines(path))
    if game is None and _is_of_two_hands(lines):
        game = RUBICON
    if game is None and len(forms) > 1:
        choices = " or ".join(f"'game: {form.name}'" for form in forms)
        raise InputError(f"{path} does not name its form; start it with {choices}")
    check_game(path, game := game or forms[0].name, [form.name for form in forms])
    _check_length(path, form := FORMS[game], lines)
    rules = classes_of(form).rules(**{"blanche_shown": blanche_shown})
    return form, Settings(path, form, rules), with_hands_joined(form, lines)


def _clauses(path: FilePath, form: Form, lines: NumberedLines) -> Iterator[tuple[int, Clause]]:
    in_partie = any(is_heading(text) for _, text in lines)
    for number, text in without_title(path, lines, lambda text: is_content(form, text, in_partie)):
        with at_line(path, number):
            clauses, title = read_line(form, text)
        if title:
            name_title(path, number, title)
        yield from ((number, clause) for clause in clauses)


def _says_it_again(clause: Clause, deal: _NumberedClauses) -> bool:
    """Whether a deal's number or score is repeated before its cards, as under a title."""
    if any(each.name not in (DEAL, SCORE, IS) for _, each in deal):
        return False
    said = ((each.name, re.findall("[0-9]+", each.text)) for _, each in deal if each.name != IS)
    return (clause.name, re.findall("[0-9]+", clause.text)) in said


def read_sections(path: FilePath, forms: Sequence[Form], blanche_shown: bool) -> Sections:
    """Read a record as far as its entries. The arguments are those of `read_record`."""
    if forms[0].name == TWO_HAND.name:
        form, settings, lines = _open_two_hand(path, blanche_shown)
    else:
        form, settings, lines = _open_one_of(path, forms, blanche_shown)
    deals: list[_NumberedClauses] = [[]]
    for number, clause in _clauses(path, form, lines):
        if clause.name in settings_of(form):
            settings.take(number, clause.name, clause.text)
        elif not (clause.name in (DEAL, SCORE) and _says_it_again(clause, deals[-1])):
            if clause.name == DEAL and any(each.name not in (SCORE, IS) for _, each in deals[-1]):
                deals.append([])
            deals[-1].append((number, clause))
    if not deals[0]:
        raise InputError(f"{path} holds no deal; start with a hand, as in 'elder: AS KS ...'")
    form = form.under(settings.rules)
    sections = [_SectionReader(path, form, clauses).section for clauses in deals]
    return Sections(form, settings.rules, settings.players, sections)
