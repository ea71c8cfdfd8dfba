"""How a partie of Piquet stands, in words."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardsolve import piquet


def _named(names: tuple[str, str], figures: tuple[int, int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in zip(names, figures, strict=True))


def game_won(before: "piquet.Partie", after: "piquet.Partie", names: tuple[str, str]) -> list[str]:
    """A sentence on the game au cent that a deal has ended, if it has."""
    from cardsolve.piquet._rules.partie import is_double

    if not after.rules.target or after.finished == before.finished:
        return []
    totals = after.finished[-1]
    game = "A double game" if is_double(totals, after.rules.target) else "The game"
    return [f"{game} goes to {names[totals[1] > totals[0]]}, by {max(totals)} to {min(totals)}."]


def settlement(partie: "piquet.Partie", names: tuple[str, str]) -> str:
    """The totals of a partie, and what is paid if it is over."""
    from cardsolve.piquet._rules.count import RUBICON

    totals = _named(names, partie.totals)
    if partie.rules.target:
        games = f"Games: {_named(names, partie.games)}."
        if partie.winner is not None:
            return f"{games} Winner of the partie: {names[partie.winner]}."
        return f"Totals: {totals}, in a game to {partie.rules.target}. {games}"
    if not partie.over:
        return f"Totals: {totals}. Deals left: {partie.deals_left}."
    if not partie.payment:
        return f"Totals: {totals}. The partie is drawn."
    how = " with a Rubicon" * (min(partie.totals) < RUBICON)
    return f"Totals: {totals}. Winner: {names[partie.payment < 0]}, by {abs(partie.payment)}{how}."
