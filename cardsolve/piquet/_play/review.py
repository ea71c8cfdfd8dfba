"""What each decision in a record cost."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import one_of
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import notice
from cardsolve._core.public import public
from cardsolve.piquet._advice.losses import loss_of
from cardsolve.piquet._advice.settings import checked_settings
from cardsolve.piquet._model.blueprint import Blueprint
from cardsolve.piquet._play.verdicts import Review, Verdict
from cardsolve.piquet._records.record import PLAYERS, read_record
from cardsolve.piquet._records.replay import Replay
from cardsolve.piquet._records.steps import steps_of
from cardsolve.piquet._rules.cards import ELDER, SEATS, YOUNGER
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._rules.view import View

_SEATS = tuple(seat.lower() for seat in SEATS)


class _Choice(NamedTuple):
    deal: int
    player: str
    view: View
    action: str


def _turns(path: FilePath, replay: Replay, seats: Container[int]) -> Iterator[tuple[View, str]]:
    """Every turn at which one of some seats had a choice, if the record gives its hand then."""
    for deal, action in steps_of(replay.deal):
        seat = deal.seat
        if seat not in seats or replay.seat not in (None, seat):
            continue
        if seat in replay.guessed and deal.phase in (BLANCHE, EXCHANGE):
            if deal.phase == EXCHANGE:
                why = "this discard is not judged, as the hand before it is not known"
                notice(path, replay.guessed[seat], f"{why}; add '{_SEATS[seat]} draws:' for that")
        elif len(deal.actions()) > 1:
            yield deal.view(), action


def _seats_of(player: str | None, names: tuple[str, str], done: int) -> tuple[int, ...]:
    """The seats to judge, after `done` deals of a partie."""
    if player is None:
        return ELDER, YOUNGER
    letters = {letter.lower(): at for at, letter in enumerate(PLAYERS)}
    players = letters | {name.lower(): at for at, name in enumerate(names)}
    seats = {name: (at + done) % 2 for name, at in players.items()}
    seats |= {name: seat for seat, name in enumerate(_SEATS)}
    return (seats[one_of("player", player.lower() if isinstance(player, str) else player, seats)],)


def _choices(path: FilePath, player: str | None) -> list[_Choice]:
    record = read_record(path)
    names, choices = record.players or PLAYERS, []
    for before, replay, _ in record.deals:
        done = before.deals if before else 0
        seats = _seats_of(player, names, done)
        for view, action in _turns(path, replay, seats) if replay else ():
            choices.append(_Choice(done + 1, names[(done + view.seat) % 2], view, action))
    if not choices and player is not None:
        raise InputError(f"{path} gives no decision of {player.title()}'s with his hand")
    if not choices:
        raise InputError(f"{path} has no decision to review; give a hand and what was done with it")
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
            in the odd deals, or a name in the record. By default, everybody whose hand is given.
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
    verdicts = []
    with checked_settings(blueprint, effort, seed, threads) as settings:
        choices = _choices(path, player)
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
    first = choices[0].view
    return Review(verdicts, first.standing is not None, au_cent=bool(first.rules.target))
