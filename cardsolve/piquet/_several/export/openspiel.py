"""The way in to the OpenSpiel games. OpenSpiel is an extra, so it is imported only on use."""

from typing import Any

from cardsolve._core.public import public
from cardsolve.piquet._several.rules.form import Rules, checked_rules, form_named


@public
def openspiel_game(form: str, rules: Rules | None = None) -> Any:
    """Make a deal of Normand or Voleur, for points, into an OpenSpiel game.

    This also registers the names `piquet_normand` and `piquet_voleur`.

    Args:
        form: "normand" or "voleur".
        rules: The rule options.

    Returns:
        A `pyspiel.Game`, in which Elder is player 0. Each player is paid his side's points, less
        the mean of the other sides'.

    Raises:
        InputError: If there is no such form.
        CardsolveError: If OpenSpiel, the extra `openspiel`, is not installed.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.openspiel_game("normand").num_players()
        3
    """
    name, rules = form_named(form).name, checked_rules(rules)
    from cardsolve.piquet._several.export.games import game_of

    return game_of(name, rules)
