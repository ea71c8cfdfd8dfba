"""How a count and a settlement are printed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardsolve import piquet


def print_items(items: "Iterable[piquet.Item]") -> None:
    """Print a count as the players would say it."""
    from cardsolve.piquet._rules.count import spoken

    for item in items:
        print(spoken(item))


def settlement(partie: "piquet.Partie", names: tuple[str, str]) -> str:
    """The totals of a partie, and what is paid if it is over."""
    from cardsolve.piquet._rules.count import RUBICON

    totals = ", ".join(f"{name} {total}" for name, total in zip(names, partie.totals, strict=True))
    if not partie.over:
        return f"Totals: {totals}. Deals left: {partie.deals_left}."
    if not partie.payment:
        return f"Totals: {totals}. The partie is drawn."
    how = " with a Rubicon" * (min(partie.totals) < RUBICON)
    return f"Totals: {totals}. Winner: {names[partie.payment < 0]}, by {abs(partie.payment)}{how}."
