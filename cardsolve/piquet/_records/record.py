"""Read a whole record: one deal, or the deals of a game with its totals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, write_text
from cardsolve._core.public import public
from cardsolve.piquet._records.entries import COUNT, COUNTED, DEAL, RESULT, SCORE, SO_FAR, Section
from cardsolve.piquet._records.replay import Replay
from cardsolve.piquet._records.sections import read_sections
from cardsolve.piquet._records.subjects import read_totals
from cardsolve.piquet._records.writing import checked_deals, dashed, text_of
from cardsolve.piquet._rules.counts import Item, totals_text
from cardsolve.piquet._rules.deals import AnyDeal
from cardsolve.piquet._rules.forms import TWO_HAND, BaseRules, Form
from cardsolve.piquet._rules.games import BaseGame
from cardsolve.piquet._rules.several import classes_of
from cardsolve.piquet._rules.standing import DEALS, EXTRA_DEALS, MOST_TOTAL
from cardsolve.piquet._rules.two_hand import Deal, View
from cardsolve.piquet._rules.views import BaseView

Game = BaseGame[Any]

LETTERS = "A", "B", "C", "D"  # For players with no names. A is Elder in deal 1.

_MOST_IN_A_COUNT = 255  # Anything more is a slip.
_MOST_DEALS_TO_A_TARGET = 999


class Recorded(NamedTuple):
    """One deal of a record."""

    before: Game | None  # None for a deal played for points.
    replay: Replay | None  # None if only the count is given.
    points: tuple[int, ...] | None  # By side, once the deal is over.

    @property
    def totals(self) -> tuple[int, ...]:
        """Each side's points so far."""
        return self.replay.count.totals if self.replay else self.points or ()

    @property
    def items(self) -> tuple[Item, ...]:
        """What they are for, if the cards are given."""
        return self.replay.count.items if self.replay else ()

    @property
    def remarks(self) -> list[str]:
        """Sentences on what the count so far leaves out, or has ahead of time."""
        if self.replay and self.replay.is_waiting:
            return ["The combinations are counted once all that scores has been shown."]
        if self.replay and self.replay.counts_ahead:
            return ["That includes what is still to be declared in the first trick."]
        return []


class Record(NamedTuple):
    """All that a record tells."""

    path: FilePath
    form: Form  # With the options of `rules`.
    rules: BaseRules
    players: tuple[str, ...]  # Their names or letters, in the order of play in deal 1.
    is_named: bool  # Whether they are names.
    deals: list[Recorded]
    game: Game | None  # After the last deal that is over.

    def last_view(self) -> BaseView:
        """The view of the seat whose hand is given, or else of the seat to act, at the end."""
        replay = self.deals[-1].replay
        if replay is None:
            raise InputError(f"the last deal of {self.path} has only a count, and no cards")
        view = replay.at_a_decision().view(replay.seat)
        # A deal's own views go unchecked, but this deal may have been given stand-ins.
        return view._checked(replace(cast(Any, view)))

    def whole_deals(self) -> list[AnyDeal]:
        """The deals, if the record gives every hand of each."""
        replays = [each.replay for each in self.deals if each.replay and each.replay.seat is None]
        if len(replays) < len(self.deals):
            raise InputError(f"{self.path} does not give every hand of every deal")
        for replay in replays:
            replay.tell_of_stand_ins()
        return [replay.deal for replay in replays]


def game_at(form: Form, rules: BaseRules, standing: Iterable[int], deals: int = 0) -> Game:
    """The game in which the sides have these totals, Elder's first, after so many deals."""
    target = form.under(rules).target
    name, most = (
        (f"in a game to {target}, a total", target - 1) if target else ("a total", MOST_TOTAL)
    )
    by_side = [whole_number(name, total, 0, most) for total in standing]
    totals = [by_side[(place - deals) % len(by_side)] for place in range(len(by_side))]
    return classes_of(form).game._of(form, rules, totals, deals)


def _deals_before(section: Section, so_far: Game | None) -> int:
    """How many deals of its game come before this one, by its heading."""
    heading, target = section.find(DEAL), section.form.target
    with section.at(heading):
        if heading is None:
            if not target:  # Only the number tells how many deals are left.
                raise InputError("in a partie each deal starts with its number, as in 'deal 6'")
            return 0
        typed = int(heading.text) if re.fullmatch("[0-9]{1,9}", heading.text) else heading.text
        most = _MOST_DEALS_TO_A_TARGET if target else DEALS + EXTRA_DEALS
        number = whole_number("the deal's number", typed, 1, most)
        if so_far and so_far.over:
            raise InputError(f"deal {number} cannot follow: the {so_far._NOUN} is over")
        if so_far and number != so_far.deals + 1:
            raise InputError(f"deal {number} cannot follow: deal {so_far.deals + 1} comes next")
        if not so_far and number > 1 and not section.find(SCORE):
            example = dashed([70, 82, 15][: len(section.form.side_names)])
            raise InputError(
                f"give the totals before deal {number}, Elder's first: 'score: {example}'"
            )
    return number - 1


def _game_before(section: Section, rules: BaseRules, so_far: Game | None) -> Game:
    """The game before a deal, from its lines and the deals before it."""
    form, deals = section.form, _deals_before(section, so_far)
    if (score := section.find(SCORE)) is None:
        return so_far or classes_of(form).game._of(form, rules)
    with section.at(score):
        standing = read_totals(form, score.text, section.author)
        if so_far and standing != so_far._totals_by_side:
            raise InputError(
                f"the deals before make the score {dashed(so_far._totals_by_side)}, with this "
                "deal's Elder first"
            )
        if (game := so_far or game_at(form, rules, standing, deals)).over:
            raise InputError(f"there is a deal {deals + 1} only if the totals are level")
    return game


def _has_only_a_count(section: Section) -> bool:
    others = section.named(DEAL, SCORE, COUNT, COUNTED, SO_FAR)
    return bool(section.find(COUNT)) and others == section.entries


def _given_count(section: Section, game: Game) -> tuple[int, ...]:
    """The count that stands for a deal's cards."""
    entry, target = section.named(COUNT)[0], section.form.target
    with section.at(entry):
        points = read_totals(section.form, entry.text, section.author)
        if max(points) > _MOST_IN_A_COUNT:
            raise InputError(f"no deal gives a count of {dashed(points)}")
        totals = map(sum, zip(game._totals_by_side, points, strict=True))
        if target and sum(total >= target for total in totals) > 1:
            raise InputError(
                f"this takes two sides to {target}, and the first to count out wins; give only "
                "what was counted until then"
            )
    return points


def _recorded(section: Section, rules: BaseRules, game: Game | None) -> Recorded:
    """A deal's cards, or else its count alone. A count beside the cards must be theirs."""
    if game and _has_only_a_count(section):
        return Recorded(game, None, _given_count(section, game))
    replay = Replay(section, rules, game.standing if game else None)
    for entry in section.named(COUNT, RESULT, SO_FAR):
        with section.at(entry):
            if read_totals(section.form, entry.text, section.author) != replay.totals:
                raise InputError(f"the cards give {totals_text(section.form, replay.totals)}")
    return Recorded(game, replay, replay.totals if replay.deal.over else None)


def read_record(
    path: FilePath, forms: Sequence[Form] = (TWO_HAND,), blanche_shown: bool = False
) -> Record:
    """Read a record, and replay each of its deals.

    Args:
        path: The record.
        forms: Those that it may be of: the two-hand form, or else any of the others.
        blanche_shown: Whether that option holds although the record may not mention it.
    """
    form, rules, names, sections = read_sections(path, forms, blanche_shown)
    first, is_au_cent = sections[0], form.seats == 2 and form.target
    in_a_game = sections[1:] or first.named(DEAL, SCORE) or _has_only_a_count(first) or is_au_cent
    game, deals = None, list[Recorded]()
    for section in sections:
        if deals and deals[-1].points is None:
            short = deals[-1].replay and deals[-1].replay.short_play()
            unfinished = section.find(DEAL), "the deal before this one is not played to its end"
            entry, fault = short or unfinished
            with section.at(entry):
                raise InputError(fault)
        game = _game_before(section, rules, game) if in_a_game else None
        deals.append(_recorded(section, rules, game))
        if game and (points := deals[-1].points):
            game = game._counted(points)
    return Record(path, form, rules, names or LETTERS[: form.seats], bool(names), deals, game)


@public
def read_view(path: FilePath) -> View:
    """Read the position at the end of a record.

    Args:
        path: The record.

    Returns:
        The view of the seat whose hand it gives. If it gives both, that of the seat to act.

    Raises:
        InputError: If a line cannot be read, or breaks a rule. The message gives its number.
        FileError: If the file cannot be read.

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> _ = pathlib.Path("seat.txt").write_text("elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C")
        >>> piquet.read_view("seat.txt").phase
        'exchange'
    """
    return cast(View, read_record(path).last_view())


@public
def read_deals(path: FilePath) -> list[Deal]:
    """Read a record that gives both hands of each deal.

    Args:
        path: The record.

    Returns:
        Its deals, each as far as it was played.

    Raises:
        InputError: If a line cannot be read, or a hand is missing.
        FileError: If the file cannot be read.

    Examples:
        >>> import random
        >>> from cardsolve import piquet
        >>> piquet.write_deals("deal.txt", [piquet.Deal.shuffled(random.Random(1))])
        >>> [deal.phase for deal in piquet.read_deals("deal.txt")]
        ['exchange']
    """
    return cast("list[Deal]", read_record(path).whole_deals())


@public
def write_deals(path: FilePath, deals: Iterable[Deal]) -> None:
    """Write a record, which people can read and edit.

    Args:
        path: The file to write.
        deals: One deal, or those of a partie in order. The last need not be over.

    Raises:
        InputError: If there are none, or several that are not of a partie.
        FileError: If the file cannot be written.

    Examples:
        >>> import random
        >>> from cardsolve import piquet
        >>> deal = piquet.Deal.shuffled(random.Random(1)).after("pass").after("pass")
        >>> piquet.write_deals("deal.txt", [deal])
        >>> piquet.read_deals("deal.txt") == [deal]
        True
    """
    listed = checked_deals(deals, Deal, "a record takes a list of one or more Deals")
    if len({deal.rules.target for deal in listed}) > 1:
        raise InputError("a record holds deals of one form of the game, with one target")
    if len(listed) > 1 and not all(deal.standing for deal in listed):
        raise InputError("a record holds one deal played for points, or deals with a standing")
    write_text(path, text_of(listed))
