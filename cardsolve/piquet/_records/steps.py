"""Go back through a deal, even one whose record gave a single hand."""

from collections.abc import Iterator
from dataclasses import replace

from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, TALON


def start_of(deal: Deal) -> Deal:
    """A deal before any action. One that was given after its exchange starts there."""
    start = replace(deal, turned_up=None, picks=(), played=())
    return replace(start, blanche=(), discards=()) if deal.talon else start


def steps_of(deal: Deal) -> Iterator[tuple[Deal, str]]:
    """Each earlier state of a deal, with the action that was taken in it.

    The actions are not taken again, since the rules would refuse those of an unknown hand.
    """
    now = start_of(deal)
    for action in deal.history:
        yield now, action
        if now.phase == BLANCHE:
            now = replace(now, blanche=deal.blanche[: len(now.blanche) + 1])
        elif now.phase == EXCHANGE:
            now = replace(now, discards=deal.discards[: len(now.discards) + 1])
        elif now.phase == TALON:
            now = replace(now, turned_up=deal.turned_up)
        elif now.phase in CLASSES:
            now = replace(now, picks=deal.picks[: len(now.picks) + 1])
        else:
            now = replace(now, played=(*now.played, action))
