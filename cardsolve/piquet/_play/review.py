"""What each decision in a record cost."""

from collections.abc import Iterator
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import one_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.public import public
from cardsolve.piquet._advice.losses import loss_of
from cardsolve.piquet._advice.settings import checked_settings
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._play.verdicts import Review, Verdict
from cardsolve.piquet._records.record import read_record
from cardsolve.piquet._records.steps import steps_of
from cardsolve.piquet._rules.cards import SEATS
from cardsolve.piquet._rules.rules import PLAY
from cardsolve.piquet._rules.view import View

_PLAYERS = "A", "B"  # A is Elder in the odd deals.
_SEATS = tuple(seat.lower() for seat in SEATS)


class _Choice(NamedTuple):
    deal: int
    player: str
    view: View
    action: str


def _choices(path: FilePath) -> Iterator[_Choice]:
    """Every turn at which a player whose hand is given had more than one legal action."""
    for recorded in read_record(path)[0]:
        if replay := recorded.replay:
            done = recorded.before.deals if recorded.before else 0
            for deal, action in steps_of(replay.deal):
                if replay.seat in (None, deal.seat) and len(deal.actions()) > 1:
                    yield _Choice(done + 1, _PLAYERS[(done + deal.seat) % 2], deal.view(), action)


def _choices_of(path: FilePath, player: str | None) -> list[_Choice]:
    choices = list(_choices(path))
    if not choices:
        raise InputError(f"{path} has no decision to review; give a hand and what was done with it")
    if player is None:
        return choices
    choices = [each for each in choices if player in (each.player, _SEATS[each.view.seat])]
    if not choices:
        raise InputError(f"{path} gives no decision of {player.title()}'s with his hand")
    return choices


@public
def review(
    path: FilePath,
    *,
    player: str | None = None,
    blueprint: Blueprint | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
) -> Review:
    """Judge every choice in a record, by what its player could see.

    Args:
        path: The record. It may give one hand or both, and need not be finished.
        player: Judge only "elder" or "younger"; or through a partie "A" or "B", of whom A is Elder
            in the odd deals. By default, everybody whose hand is given.
        blueprint: As for `advise`.
        effort: As for `advise`.
        seed: As for `advise`.
        threads: As for `advise`.

    Returns:
        A verdict on each decision, in the order of play.

    Raises:
        InputError: If a line cannot be read, or there is no decision to judge.
        FileError: If the file cannot be read.

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "elder discards: 8S 7S"
        >>> lines += "elder draws: TS AH", "elder sees: AD 9C KD"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> (verdict,) = piquet.review("seat.txt")
        >>> verdict.phase, verdict.best, verdict.loss > 10
        ('exchange', '9H 7H JD 8D 7C', True)
    """
    if player is not None:
        spellings = {name.lower(): name for name in (*_SEATS, *_PLAYERS)}
        typed = player.lower() if isinstance(player, str) else player
        player = spellings[one_of("player", typed, spellings)]
    verdicts = []
    with checked_settings(blueprint, effort, seed, threads) as settings:
        choices = _choices_of(path, player)
        for done, (deal, who, view, action) in enumerate(choices):
            progress.report("Reviewing", done / len(choices), f"{done} of {len(choices)} decisions")
            best, loss, stderr = loss_of(view, action, settings)
            verdicts.append(
                Verdict(
                    deal=deal,
                    player=who,
                    seat=_SEATS[view.seat],
                    phase=view.phase,
                    trick=len(view.played) // 2 + 1 if view.phase == PLAY else None,
                    hand=" ".join(view.hand),
                    action=action,
                    best=best,
                    loss=loss,
                    stderr=stderr,
                )
            )
    progress.report("Reviewing", 1.0, "done")
    return Review(verdicts, in_partie=choices[0].view.standing is not None)
