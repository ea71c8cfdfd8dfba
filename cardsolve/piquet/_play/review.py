"""What each decision in a record of Piquet cost, in any form."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import one_of
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.errors import InputError
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._play.reviews import Verdicts, total_loss
from cardsolve.piquet._advice.losses import Loss, loss_of
from cardsolve.piquet._advice.settings import checked_settings
from cardsolve.piquet._blueprint.blueprint import Blueprint
from cardsolve.piquet._records.record import LETTERS, Record, read_record
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING, everything, pick_text
from cardsolve.piquet._rules.forms import BLANCHE, EXCHANGE, PLAY, TALON
from cardsolve.piquet._rules.views import BaseView

_LEAST_SHOWN = 0.005  # A loss that would be printed as 0.00.


@public
class Verdict(NamedTuple):
    """One decision in a record, as `review` judges it.

    Attributes:
        deal: The deal's number in its partie, or 1.
        player: His name in the record, or else "A" or "B". A is Elder in the odd deals.
        seat: "elder" or "younger".
        phase: As in a `View`.
        trick: In the play, its number. Else None.
        hand: The cards that he held.
        action: What he did.
        best: The advised action, or the likeliest of a mix.
        loss: What he gave up, in the review's unit. It is 0 for any action in the advised mix.
        stderr: Its standard error, from the deals or hands that were drawn by lot, and any search.

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "elder discards: 8S 7S"
        >>> lines += "elder draws: TS AH", "elder sees: AD 9C KD"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> (verdict,) = piquet.review("seat.txt")
        >>> verdict.deal, verdict.seat, verdict.action
        (1, 'elder', '8S 7S')
    """

    deal: int
    player: str
    seat: str
    phase: str
    trick: int | None
    hand: str
    action: str
    best: str
    loss: float
    stderr: float


@public
@shown
class Review(Verdicts[Verdict]):
    """A list of verdicts, in the order of play. `print` shows it as the command does.

    Attributes:
        unit: Of the losses: "points", in a partie "final payment", or au cent "percentage points of
            the chance of the game".

    Examples:
        >>> import pathlib
        >>> from cardsolve import piquet
        >>> lines = "elder: AS KS QS 8S 7S KH 9H 7H JD 8D QC 7C", "elder discards: 8S 7S"
        >>> lines += "elder draws: TS AH", "elder sees: AD 9C KD"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> found = piquet.review("seat.txt")
        >>> found.phases == {"exchange": found.loss}, found.unit
        (True, 'points')
    """

    _PHASES = BLANCHE, EXCHANGE, TALON, *CLASSES, PLAY

    def __init__(
        self, verdicts: Iterable[Verdict] = (), in_partie: bool = False, au_cent: bool = False
    ) -> None:
        super().__init__(verdicts)
        self._in_partie, self.unit = in_partie, "final payment" if in_partie else "points"
        if au_cent:
            self.unit = "percentage points of the chance of the game"

    def _who(self, verdict: Verdict) -> str:
        """A player's name. Without one he goes by his seat, or in a partie by his letter."""
        is_by_seat = verdict.player in LETTERS and not self._in_partie
        return verdict.seat.title() if is_by_seat else verdict.player

    def _players(self) -> list[str]:
        """Who was judged, as the columns of the totals have them."""
        return sorted({self._who(each) for each in self})

    def _row(self, verdict: Verdict) -> list[str]:
        seat, who = verdict.seat.title(), self._who(verdict)
        return [
            str(verdict.deal),
            seat if who == seat else f"{seat} ({who})",
            _step(verdict),
            _short(verdict.action, verdict),
            "" if verdict.best == verdict.action else _short(verdict.best, verdict),
            _total([verdict]) if verdict.loss >= _LEAST_SHOWN else "",
        ]

    def _totals(self) -> Table:
        players = self._players()
        rows = [
            [phase, *(_total([v for v in group if self._who(v) == who]) for who in players)]
            for phase, group in (self._by_phase() | {"in all": list(self)}).items()
        ]
        return Table(["Phase", *(f"{who} lost" for who in players)], rows)

    def _blocks(self) -> "list[Block]":
        key = (
            f"Losses are in {self.unit}, with standard errors, by what each seat could see. Where "
            "nothing is shown as lost, the action was as good as the advice."
        )
        worst = max(self, key=lambda verdict: verdict.loss, default=None)
        if worst and worst.loss >= _LEAST_SHOWN:
            key += (
                f" The costliest was {self._who(worst)}'s {worst.action} in deal {worst.deal} "
                f"({_step(worst)}), holding {worst.hand}; the advice was {worst.best}."
            )
        header = ["Deal", "Seat", "Decision", "Played", "Advised", "Lost"]
        return [Table(header, [self._row(verdict) for verdict in self]), self._totals(), Prose(key)]


def _total(verdicts: Sequence[Verdict]) -> str:
    """What some decisions lost, with its standard error."""
    loss, stderr = total_loss(verdicts), math.hypot(*(each.stderr for each in verdicts))
    return f"{loss:.2f} ± {stderr:.2f}" if stderr >= _LEAST_SHOWN else f"{loss:.2f}"


def _short(action: str, verdict: Verdict) -> str:
    """An action for a narrow column."""
    if verdict.phase not in CLASSES or action == NOTHING:
        return action
    whole = everything(verdict.phase, tuple(verdict.hand.split()))
    return "all" if action == pick_text(whole) else action


def _step(verdict: Verdict) -> str:
    return f"trick {verdict.trick}" if verdict.trick else verdict.phase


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
    return review_of(read_record(path), player, effort, seed, threads, blueprint)


def review_of(
    record: Record,
    player: str | None,
    effort: float,
    seed: int,
    threads: int | None,
    blueprint: Blueprint | None,
) -> Review:
    """`review`, for a record that has been read."""
    with checked_settings(blueprint, effort, seed, threads) as settings:
        verdicts = judged(record, player, lambda view, action: loss_of(view, action, settings))
    return Review(verdicts, record.game is not None, au_cent=bool(record.form.target))


def judged(record: Record, player: str | None, loss: Callable[[Any, str], Loss]) -> list[Verdict]:
    """A verdict on each choice of one player's, or of all. `loss` takes a view and an action."""
    form, choices, verdicts = record.form, list(_choices(record, player)), []
    if not choices and player is not None:
        raise InputError(f"{record.path} gives no decision of {player.title()}'s with his hand")
    if not choices:
        raise InputError(
            f"{record.path} has no decision to review; give a hand and what was done with it"
        )
    for done, (deals_before, view, action) in enumerate(choices):
        progress.report("Reviewing", done / len(choices), f"{done} of {len(choices)} decisions")
        verdict = Verdict(
            deal=deals_before + 1,
            player=record.players[(deals_before + view.seat) % form.seats],
            seat=form.seat_names[view.seat].lower(),
            phase=view.phase,
            trick=len(view.played) // form.seats + 1 if view.phase == PLAY else None,
            hand=" ".join(view.hand),
            action=action,
            **loss(view, action)._asdict(),
        )
        verdicts.append(verdict)
    progress.report("Reviewing", 1.0, "done")
    return verdicts


def _choices(record: Record, player: object) -> Iterator[tuple[int, BaseView, str]]:
    """For each choice that can be judged: how many deals came before, the view, and the action."""
    for recorded in record.deals:
        deals_before = recorded.before.deals if recorded.before else 0
        seats = _seats_of(record, player, deals_before)
        if recorded.replay:
            for deal, action in recorded.replay.decisions(seats):
                yield deals_before, deal.view(), action


def _seats_of(record: Record, player: object, deals_before: int) -> Sequence[int]:
    """The seats to judge in one deal. A player is given by a letter, a name or a seat."""
    form = record.form
    if player is None:
        return range(form.seats)
    players = [*enumerate(LETTERS[: form.seats]), *enumerate(record.players)]
    seats = {name.lower(): (number - deals_before) % form.seats for number, name in players}
    seats |= {name.lower(): seat for seat, name in enumerate(form.seat_names)}
    return [seats[one_of("player", player.lower() if isinstance(player, str) else player, seats)]]
