"""The public functions for records of Normand and Voleur."""

from collections.abc import Iterable, Sequence
from typing import cast

from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath, write_text
from cardsolve._core.public import public
from cardsolve.piquet._records.record import read_record
from cardsolve.piquet._records.writing import checked_deals, text_of
from cardsolve.piquet._rules.forms import FORMS, Form, form_named
from cardsolve.piquet._rules.several import Deal, Game, View


def forms_for(name: object) -> list[Form]:
    """The form that a caller names, or all of them for None."""
    return [*FORMS.values()] if name is None else [form_named(name)]


def _check_one_game(deals: Sequence[Deal]) -> None:
    first = deals[0]
    if first.standing is None or any(deal.rules != first.rules for deal in deals):
        raise InputError("a record holds one deal played for points, or the deals of one game")
    game = Game(first.form, first.rules, first.standing)
    for number, deal in enumerate(deals[1:], 2):
        if not deals[number - 2].over:
            raise InputError(f"deal {number - 1} is not over, so deal {number} cannot follow")
        game = game.after(deals[number - 2])
        if game.over or (deal.form, deal.standing) != (game.form, game.standing):
            raise InputError(f"deal {number} is not the next of the game that comes before it")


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
    return cast(View, read_record(path, forms_for(form)).last_view())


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
    return cast("list[Deal]", read_record(path, forms_for(form)).whole_deals())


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
    expected = "a record takes a list of one or more of piquet.several.Deal"
    if len(listed := checked_deals(deals, Deal, expected)) > 1:
        _check_one_game(listed)
    write_text(path, text_of(listed))
