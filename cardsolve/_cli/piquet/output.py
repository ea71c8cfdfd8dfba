"""How Piquet's advice and counts are printed."""

import itertools
import math
from typing import TYPE_CHECKING

from cardsolve._cli.output import print_paragraph, print_table

if TYPE_CHECKING:
    from cardsolve import piquet


def print_discards(advice: "piquet.DiscardAdvice") -> None:
    """Print each discard's value and chances, and say which cannot be told apart."""
    from cardsolve.piquet._rules.view import discard_text

    print_paragraph(advice.description)
    print()
    if advice.announce is not None:
        print("Announce carte blanche.\n" if advice.announce else "Keep carte blanche quiet.\n")
    rows = [
        [
            f"{discard_text(each.discard)}{' (yours)' * (each is advice.compared)}",
            f"{each.value:.1f} ± {each.stderr:.1f}",
            f"{each.loss:.2f} ± {each.loss_stderr:.2f}" if each.loss_stderr else "",
            *(f"{chance:.0%}" for chance in each.chances.values()),
        ]
        for each in (*advice.options, advice.compared)
        if each
    ]
    print_table(["Discard", "Value", "Loss", *map(str.title, advice.options[0].chances)], rows)
    print()
    print_paragraph(
        f"Values are {advice.unit}, with standard errors, over {advice.deals:,} deals that had no "
        f"part in the choice. Each chance has an error of {0.5 / math.sqrt(advice.deals):.1%} at "
        "most; Pique includes repique."
    )
    listed = (each for each in (*advice.options, advice.compared) if each)
    if close := [each.discard for each in listed if each.close and each.discard != advice.best]:
        print("These cannot be told apart from the first:")
        print("\n".join(f"  {discard_text(cards)}" for cards in dict.fromkeys(close)))


def print_advice(advice: "piquet.Advice") -> None:
    """Print each action's value, and where the unseen cards lie."""
    mixed = advice.options[0].probability is not None
    rows = (
        [
            each.action,
            f"{each.value:.2f} ± {each.stderr:.2f}",
            f"{each.worst:.0f} to {each.most:.0f}",
        ]
        + [f"{each.probability or 0:.0%}"] * mixed
        for each in advice.options
    )
    print_table(["Action", "Value", "Range", *["Table"] * mixed], rows)
    if advice.opponent:
        print(f"\nThe chance that he holds each card, over {advice.hands:,} possible hands:")
        for _, cards in itertools.groupby(advice.opponent.items(), key=lambda each: each[0][1]):
            print("  ".join(f"{card} {chance:4.0%}" for card, chance in cards))
    print()
    print_paragraph(f"Values are {advice.unit}, with standard errors. {advice.note}")


def print_items(items: "tuple[piquet.Item, ...]") -> None:
    """Print a count as the players would say it."""
    from cardsolve.piquet._rules.cards import SEATS

    for item in items:
        print(f"{SEATS[item.seat]:8} {item.reason:36} {item.points:+3}  makes {item.total}")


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
