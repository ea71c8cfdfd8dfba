"""Records: lines of `name: value`, for one deal or for the deals of a partie."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cardsolve._core.checks import items_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath, write_text
from cardsolve._core.notation import at_line, notice, parse_score
from cardsolve._core.public import public
from cardsolve.piquet._records.lines.entries import VERSION
from cardsolve.piquet._records.lines.names import HANDS, NAMES, Entries, Line
from cardsolve.piquet._records.lines.options import option_lines
from cardsolve.piquet._records.lines.sections import FORMAT_VERSION, read_sections
from cardsolve.piquet._records.replay import Replay
from cardsolve.piquet._rules.cards import SEATS
from cardsolve.piquet._rules.count import Item, tricks_of
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.partie import Partie
from cardsolve.piquet._rules.rules import (
    DEALS,
    EXTRA_DEALS,
    Rules,
    checked_standing,
    discard_text,
)
from cardsolve.piquet._rules.view import View

PLAYERS = "A", "B"  # Where a record names nobody. A is Elder in the odd deals.

_ME_AND_OPPONENT = re.compile(r"me\W+([0-9]{1,9})\W+opponent\W+([0-9]{1,9})", re.IGNORECASE)
_MOST_DEALS_AU_CENT = 999


class Recorded(NamedTuple):
    """One deal of a record."""

    before: Partie | None  # None for a deal played for points.
    replay: Replay | None  # None if only the count is given.
    points: tuple[int, int] | None  # Elder's and Younger's, once the deal is over.

    def counted(self) -> tuple[int, int, tuple[Item, ...]]:
        """Elder's points so far and Younger's, with their items if the cards are given."""
        if self.replay is None:
            return (*(self.points or (0, 0)), ())
        self.replay.check_shown()
        count = self.replay.deal.count
        return count.elder, count.younger, count.items


class Record(NamedTuple):
    """All that a record tells."""

    deals: list[Recorded]
    partie: Partie | None  # After the last deal that is over.
    players: tuple[str, str] | None  # Their names. The first is Elder in the odd deals.


def _number(name: str, text: str, least: int, most: int) -> int:
    return whole_number(name, int(text) if re.fullmatch("[0-9]{1,9}", text) else text, least, most)


def _score(text: str, entries: Entries) -> tuple[int, int]:
    """Both totals, Elder's first. A record with one hand may say "me 20, opponent 160"."""
    if not (own := _ME_AND_OPPONENT.fullmatch(text)):
        return parse_score(text, "Elder's total")
    if ("elder" in entries) == ("younger" in entries):
        raise InputError("'me' is the player whose hand alone is given; write Elder's total first")
    me, opponent = int(own[1]), int(own[2])
    return (me, opponent) if "elder" in entries else (opponent, me)


def _partie_at(
    path: FilePath, entries: Entries, rules: Rules, so_far: Partie | None, is_alone: bool
) -> Partie:
    """The partie before a deal, from its lines and the deals before it."""
    is_numbered = "deal" in entries
    if not is_numbered and not (rules.target and is_alone):
        with at_line(path, min(lines[0].number for lines in entries.values())):
            raise InputError("in a partie each deal starts with its number, as in 'deal 6'")
    heading = entries["deal"][0] if is_numbered else Line(0, "1")
    most = _MOST_DEALS_AU_CENT if rules.target else DEALS + EXTRA_DEALS
    with at_line(path, heading.number):
        number = _number("the deal's number", heading.text, 1, most)
        if so_far and (so_far.over or number != so_far.deals + 1):
            state = "the partie is over" if so_far.over else f"deal {so_far.deals + 1} comes next"
            raise InputError(f"deal {number} cannot follow: {state}")
        if not so_far and number > 1 and "score" not in entries:
            raise InputError(f"give the totals before deal {number}, Elder's first: 'score: 70-82'")
    partie = so_far or Partie(rules, deals=number - 1)
    for line in entries.get("score", []):
        with at_line(path, line.number):
            score = _score(line.text, entries)
            checked_standing(score if rules.target else (*score, 1), rules.target)
            if so_far and score != so_far.standing[:2]:
                raise InputError("the deals before make the score {}-{}".format(*so_far.standing))
            partie = replace(partie, totals=(score[partie.elder], score[1 - partie.elder]))
            if partie.over:
                raise InputError(f"there is a deal {number} only if the totals are level")
    return partie


def _check_one_is_out(count: tuple[int, int], totals: tuple[int, int], target: int) -> None:
    if min(total + points for total, points in zip(totals, count, strict=True)) >= target:
        raise InputError(
            f"this takes both players to {target}, and the first to count out wins; give only "
            "what was counted until then"
        )


def read_record(path: FilePath) -> Record:
    """Read a record, and replay each of its deals."""
    rules, players, sections = read_sections(path)
    in_partie = len(sections) > 1 or bool({"deal", "score", "count"} & sections[0].keys())
    in_partie |= bool(rules.target)
    partie, deals = None, list[Recorded]()
    for entries in sections:
        if deals and deals[-1].points is None:
            with at_line(path, entries["deal"][0].number):
                raise InputError("the deal before this one is not played to its end")
        partie = _partie_at(path, entries, rules, partie, len(sections) == 1) if in_partie else None
        replay, count = None, None
        if "count" not in entries or entries.keys() & {*NAMES}:
            replay = Replay(path, entries, rules, partie.standing if partie else None)
            count = (
                (replay.deal.count.elder, replay.deal.count.younger) if replay.deal.over else None
            )
        for line in entries.get("count", []):
            with at_line(path, line.number):
                given = parse_score(line.text, "Elder's count")
                if max(given) > 255 or (replay and given != count):
                    why = "the cards do not give" if replay else "no deal gives"
                    raise InputError(f"{why} a count of {line.text}")
                if partie and rules.target:
                    _check_one_is_out(given, partie.standing[:2], rules.target)
                count = given
        deals.append(Recorded(partie, replay, count))
        if partie and count:
            partie = partie._counted(*count)
    return Record(deals, partie, players)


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
    replay = read_record(path).deals[-1].replay
    if replay is None:
        raise InputError(f"the last deal of {path} has only a count, and no cards")
    return replay.deal.view(replay.seat)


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
    return whole_deals(path, read_record(path).deals)


def whole_deals(path: FilePath, recorded: Iterable[Recorded]) -> list[Deal]:
    """The deals of a record, which must give both hands of each."""
    replays = [each.replay for each in recorded]
    if any(replay is None or replay.seat is not None for replay in replays):
        raise InputError(f"{path} does not give both hands of every deal")
    for replay in filter(None, replays):
        for seat, number in replay.guessed.items():
            doubt = (
                f"{SEATS[seat]}'s draws are not given, so {' '.join(replay.deal.view(seat).drawn)} "
                f"is taken for them. If you remember, add '{HANDS[seat]} draws:' and the cards"
            )
            notice(path, number, doubt)
    return [replay.deal for replay in replays if replay]


def _lines(deal: Deal) -> Iterable[str]:
    yield from (f"{seat}: {' '.join(hand)}" for seat, hand in zip(HANDS, deal.dealt, strict=True))
    if deal.talon:
        yield f"talon: {' '.join(deal.talon)}"
        if len(deal.blanche) == 2 or any(deal.blanche):
            yield f"carte blanche: {HANDS[deal.blanche.index(True)] if any(deal.blanche) else 'no'}"
        for seat, cards in zip(HANDS, deal.discards, strict=False):
            yield f"{seat} discards: {discard_text(cards)}"
    else:
        yield "exchange: done"
    if deal.turned_up is not None:
        yield f"turned up: {'yes' if deal.turned_up else 'no'}"
    for at, pick in enumerate(deal.picks):
        yield f"{HANDS[at % 2]} {CLASSES[at // 2]}: {pick_text(pick)}"
    if deal.played:
        tricks = [f"{trick.led} {trick.reply}" for trick in tricks_of(deal.played)]
        yield "play: " + ", ".join([*tricks, *deal.played[2 * len(tricks) :]])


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
    write_text(path, text_of(deals))


def text_of(deals: Iterable[Deal]) -> str:
    """What `write_deals` writes."""
    deals = items_of(deals, "a record takes a list of one or more Deals")
    if not deals or not all(isinstance(deal, Deal) for deal in deals):
        raise InputError("a record takes a list of one or more Deals")
    lines = ["# Piquet", f"{VERSION}: {FORMAT_VERSION}"]
    lines += option_lines(deals[0].rules)
    if len({deal.rules.target for deal in deals}) > 1:
        raise InputError("a record holds deals of one form of the game, with one target")
    if len(deals) > 1 and not all(deal.standing for deal in deals):
        raise InputError("a record holds one deal played for points, or deals with a standing")
    deals_left = deals[0].standing.deals_left if deals[0].standing else None
    first = DEALS + 1 - deals_left if deals_left else 1
    for number, deal in enumerate(deals, first):
        if deal.standing:
            lines += ["", f"deal {number}", "score: {}-{}".format(*deal.standing)]
        lines += _lines(deal)
    return "\n".join(lines) + "\n"
