"""The totals and the count of a view, as advice needs them to tell who counts out au cent."""

from dataclasses import replace

from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.counts import Item, count, counted_out
from cardsolve.piquet._rules.declarations import CLASSES, GOOD, NOT_GOOD, Pick
from cardsolve.piquet._rules.forms import ELDER, SEATS, YOUNGER
from cardsolve.piquet._rules.standing import checked_standing, standing_for
from cardsolve.piquet._rules.two_hand import View, form_name


def items_seen(view: View) -> list[Item]:
    """What a seat knows to have been counted. From the first lead on, that is everything."""
    picks: list[list[Pick]] = [[] for _ in CLASSES]
    for kind, call in enumerate(view.calls):
        both = [shown[kind] if shown else () for shown in view.shown]
        if call.answer in ((GOOD,) if view.seat == ELDER else (NOT_GOOD, "")):
            both[view.seat] = view.picks[kind]
        elif not view.played and call.answer != GOOD:  # Elder may have shown one that ties.
            both[ELDER] = ()
        picks[kind] = both
    items = count(view._form, view.blanche, picks, view.played).items
    # Cards that are still to be shown may stop a repique.
    return [item for item in items if view.played or item.part != "bonus"]


def points_in_play(view: View) -> tuple[int, int]:
    """What each seat has counted since the declarations."""
    items = [item for item in items_seen(view) if item.part == "play" or item.reason == "pique"]
    elder, younger = (sum(i.points for i in items if i.seat == seat) for seat in (ELDER, YOUNGER))
    return elder, younger


def view_at(
    view: View, me: int | None, opponent: int | None, deals_left: int | None, target: int | None
) -> View:
    """A view with the totals and the target that a caller gave in place of its own."""
    rules = view.rules if target is None else replace(view.rules, target=target)
    standing = standing_for(view.seat, me, opponent, deals_left, rules.target)
    if standing is None and rules == view.rules:
        return view
    if standing is None and view.standing and not view.rules.target:
        raise InputError(
            f"the position is in a partie of {form_name(view.rules)}; for {form_name(rules)}, "
            "give me and opponent too"
        )
    standing = standing or checked_standing(view.standing, rules.target)
    view = replace(view, rules=rules, standing=standing)
    if rules.target and standing:
        moments = ([item] for item in items_seen(view))
        if (winner := counted_out(moments, standing[:2], rules.target).winner) is not None:
            raise InputError(
                f"from these totals {SEATS[winner]} has already counted out, so there is nothing "
                "to advise"
            )
    return view
