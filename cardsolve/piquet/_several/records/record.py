"""Records of Normand and Voleur: lines of `name: value`, for one deal or the deals of a game."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cardsolve._core.checks import whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, write_text
from cardsolve._core.public import public
from cardsolve.piquet._records.lines.sentences import IS
from cardsolve.piquet._rules.counting_out import TARGET
from cardsolve.piquet._several.records.lines.entries import COUNT, DEAL, SCORE, SO_FAR
from cardsolve.piquet._several.records.lines.sections import Section, read_sections
from cardsolve.piquet._several.records.lines.subjects import read_totals
from cardsolve.piquet._several.records.replay import Replay
from cardsolve.piquet._several.records.writing import dashed, text_of
from cardsolve.piquet._several.rules.count import totals_text
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import Form, Rules, checked_totals
from cardsolve.piquet._several.rules.game import Game
from cardsolve.piquet._several.rules.view import View, checked_view

LETTERS = "A", "B", "C", "D"  # For players with no names. A is Elder in deal 1.
MOST_POINTS = 250  # No side counts as many in one deal.

_MOST_DEALS = 999


class Recorded(NamedTuple):
    """One deal of a record."""

    before: Game | None  # None for a deal played for points.
    replay: Replay | None  # None if only the count is given.
    points: tuple[int, ...] | None  # By side, once the deal is over.


class Record(NamedTuple):
    """All that a record tells."""

    path: FilePath
    form: Form
    rules: Rules
    players: tuple[str, ...]  # Their names or letters, in the order of play in deal 1.
    deals: list[Recorded]
    game: Game | None  # After the last deal that is over.


def game_at(form: Form, rules: Rules, standing: Iterable[int], deals: int = 0) -> Game:
    """The game in which the next deal has a standing, after so many deals."""
    by_side = checked_totals(form, standing)
    totals = tuple(by_side[(at - deals) % len(by_side)] for at in range(len(by_side)))
    return Game(form.name, rules, totals, deals)


def _deals_before(section: Section, so_far: Game | None) -> int:
    """How many deals of its game come before this one, by its heading."""
    heading = section.find(DEAL)
    if heading is None:
        return 0
    with section.at(heading):
        typed = int(heading.text) if re.fullmatch("[0-9]{1,9}", heading.text) else heading.text
        number = whole_number("the deal's number", typed, 1, _MOST_DEALS)
        if so_far and (so_far.over or number != so_far.deals + 1):
            state = "the game is over" if so_far.over else f"deal {so_far.deals + 1} comes next"
            raise InputError(f"deal {number} cannot follow: {state}")
        if not so_far and number > 1 and not section.find(SCORE):
            raise InputError(f"give the totals before deal {number} after 'score:', Elder's first")
    return number - 1


def _game_before(section: Section, rules: Rules, so_far: Game | None) -> Game:
    """The game before a deal, from its lines and the deals before it."""
    form, deals = section.form, _deals_before(section, so_far)
    if (score := section.find(SCORE)) is None:
        return so_far or Game(form.name, rules)
    with section.at(score):
        standing = read_totals(form, score.text, section.author)
        if so_far and standing != so_far.standing:
            raise InputError(
                f"the deals before make the score {dashed(so_far.standing)}, with this deal's "
                "Elder first"
            )
        return game_at(form, rules, standing, deals)


def _recorded(section: Section, rules: Rules, game: Game | None) -> Recorded:
    """A deal's cards, or else its count alone. A count beside the cards must be theirs."""
    form, counts = section.form, section.named(COUNT, SO_FAR)
    if game and section.find(COUNT) and section.named(DEAL, SCORE, COUNT, IS) == section.entries:
        with section.at(counts[0]):
            points = read_totals(form, counts[0].text, section.author)
            if max(points) > MOST_POINTS:
                raise InputError(f"no deal gives a count of {dashed(points)}")
            if sum(sum(both) >= TARGET for both in zip(game.standing, points, strict=True)) > 1:
                raise InputError(
                    f"two would pass {TARGET}, and the first to do so wins; give the count as it "
                    "stood then, or the deal's cards"
                )
        return Recorded(game, None, points)
    replay = Replay(section, rules, game.standing if game else None)
    totals = replay.count.totals
    for entry in counts:
        with section.at(entry):
            if read_totals(form, entry.text, section.author) != totals:
                raise InputError(f"the cards give {totals_text(form, totals)}")
    return Recorded(game, replay, totals if replay.deal.over else None)


def read_record(path: FilePath, form: object = None, blanche_shown: bool = False) -> Record:
    """Read a record, and replay each of its deals. The arguments are those of `read_sections`."""
    found, rules, players, sections = read_sections(path, form, blanche_shown)
    in_a_game = len(sections) > 1 or bool(sections[0].named(DEAL, SCORE))
    game, deals = None, list[Recorded]()
    for section in sections:
        if deals and deals[-1].points is None:
            with section.at(section.find(DEAL)):
                raise InputError("the deal before this one is not played to its end")
        game = _game_before(section, rules, game) if in_a_game else None
        deals.append(_recorded(section, rules, game))
        if game and (points := deals[-1].points):
            game = game._counted(points)
    return Record(path, found, rules, players or LETTERS[: found.seats], deals, game)


def last_view(record: Record) -> View:
    """What `read_view` gives."""
    replay = record.deals[-1].replay
    if replay is None:
        raise InputError(f"the last deal of {record.path} has only a count, and no cards")
    # The engine vouches for its own views, but here it may have been given stand-ins.
    return checked_view(replace(replay.at_a_decision().view(replay.seat)))


def whole_deals(record: Record) -> list[Deal]:
    """What `read_deals` gives."""
    replays = [each.replay for each in record.deals]
    if any(replay is None or replay.seat is not None for replay in replays):
        raise InputError(f"{record.path} does not give every hand of every deal")
    return [replay.deal for replay in replays if replay]


@public
def read_view(path: FilePath, form: str | None = None) -> View:
    """Read the position at the end of a record of Normand or Voleur.

    Turns before the play that go without saying, such as having no carte blanche, are passed over.

    Args:
        path: The record.
        form: "normand" or "voleur", to refuse any other. By default the record must name it.

    Returns:
        The view of the seat whose hand it gives. If it gives all, that of the seat to act.

    Raises:
        InputError: If a line cannot be read, or breaks a rule. The message gives its number.
        FileError: If the file cannot be read.

    Examples:
        >>> import pathlib
        >>> from cardsolve.piquet import several
        >>> _ = pathlib.Path("seat.txt").write_text("game: normand\\ndealer: AKQ8.K97.J8.7")
        >>> several.read_view("seat.txt").phase
        'exchange'
    """
    return last_view(read_record(path, form))


@public
def read_deals(path: FilePath, form: str | None = None) -> list[Deal]:
    """Read a record of Normand or Voleur that gives every hand of each deal.

    Args:
        path: The record.
        form: As for `read_view`.

    Returns:
        Its deals, each as far as it was played.

    Raises:
        InputError: If a line cannot be read, or a hand is missing.
        FileError: If the file cannot be read.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> several.write_deals("deal.txt", [several.Deal.shuffled("voleur", random.Random(1))])
        >>> [deal.form for deal in several.read_deals("deal.txt")]
        ['voleur']
    """
    return whole_deals(read_record(path, form))


@public
def write_deals(path: FilePath, deals: Iterable[Deal]) -> None:
    """Write a record of Normand or Voleur, which people can read and edit.

    Args:
        path: The file to write.
        deals: One deal, or those of a game in order. The last need not be over.

    Raises:
        InputError: If there are none, or several that do not follow each other in one game.
        FileError: If the file cannot be written.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> deal = several.Deal.shuffled("normand", random.Random(1)).after("pass")
        >>> several.write_deals("deal.txt", [deal])
        >>> several.read_deals("deal.txt") == [deal]
        True
    """
    write_text(path, text_of(deals))
