"""What each decision in a record of Normand or Voleur cost."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve.piquet._advice.losses import Loss
from cardsolve.piquet._advice.settings import checked_effort
from cardsolve.piquet._play import verdicts as two_hand
from cardsolve.piquet._play.verdicts import Verdict
from cardsolve.piquet._rules.rules import BLANCHE, EXCHANGE, PLAY
from cardsolve.piquet._several.advice.advice import UNITS
from cardsolve.piquet._several.advice.weighing import weigh
from cardsolve.piquet._several.records.record import LETTERS, Record, read_record
from cardsolve.piquet._several.rules.form import form_named
from cardsolve.piquet._several.rules.view import View


@public
class Review(two_hand.Review):
    """The verdicts on a record of Normand or Voleur. `print` shows it as the command does.

    It is a `piquet.Review`: a list of `piquet.Verdict`, in the order of play. A verdict's `seat`
    is named as in this game, and its `player` is a name in the record, or else a letter from "A".

    Attributes:
        form: "normand" or "voleur".
        unit: Of the losses. It is that of the advice.

    Examples:
        >>> import pathlib
        >>> from cardsolve.piquet import several
        >>> lines = "game: voleur", "elder: A.A.AQ.AQJT", "elder point: all", "elder set: nothing"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> found = several.review("seat.txt")
        >>> list(found.phases), found.loss == found.phases["set"] > 10
        (['point', 'sequence', 'set'], True)
    """

    def __init__(self, form: str, verdicts: Iterable[Verdict] = (), in_game: bool = False) -> None:
        super().__init__(verdicts, in_game)
        self.form = form_named(form).name
        self.unit = UNITS[self.form]

    def _players(self) -> list[str]:
        if self._in_partie:
            return super()._players()
        return sorted(super()._players(), key=form_named(self.form).seat_names.index)


class _Choice(NamedTuple):
    deal: int
    player: str
    view: View
    action: str


def _seats_of(record: Record, player: object, done: int) -> range | list[int]:
    """The seats to judge, after `done` deals of a game."""
    form = record.form
    if player is None:
        return range(form.seats)
    players = [*enumerate(LETTERS[: form.seats]), *enumerate(record.players)]
    seats = {name.lower(): (at - done) % form.seats for at, name in players}
    seats |= {name.lower(): seat for seat, name in enumerate(form.seat_names)}
    return [seats[one_of("player", player.lower() if isinstance(player, str) else player, seats)]]


def _choices(record: Record, player: object) -> Iterator[_Choice]:
    """Every turn at which a player had a choice, if the record gives his hand then."""
    form = record.form
    for before, replay, _ in record.deals:
        done = before.deals if before else 0
        seats = _seats_of(record, player, done)
        for deal, action in replay.turns if replay else ():
            is_before_draw = deal.seat == form.dealer and deal.phase in (BLANCHE, EXCHANGE)
            if is_before_draw and replay and not replay.exchange_known:
                continue
            if deal.seat in seats and len(deal.actions()) > 1:
                who = record.players[(done + deal.seat) % form.seats]
                yield _Choice(done + 1, who, deal.view(), action)


def _loss_of(view: View, action: str, effort: float, seed: int, workers: Workers) -> Loss:
    """What an action loses beside the advice.

    The advised action was lucky in the deals that chose it, so the two are compared in others.
    """
    means = weigh(view, effort, seed, workers).means
    best = next(iter(means))
    if means[action] == means[best]:
        return Loss(action)
    again = weigh(view, effort, seed + 1, workers)
    advised, taken = (again.values[:, [again.actions.index(each)]] for each in (best, action))
    gaps = advised - taken
    return Loss(best, max(0.0, again.mean(gaps).item()), again.stderr(gaps).item())


def review_of(
    record: Record, player: str | None, effort: float, seed: int, threads: int | None
) -> Review:
    """`review`, for a record that has been read."""
    form, effort, seed = record.form, checked_effort(effort), whole_number("seed", seed, 0)
    choices, verdicts = [*_choices(record, player)], []
    if not choices and player is not None:
        raise InputError(f"{record.path} gives no decision of {player.title()}'s with his hand")
    if not choices:
        raise InputError(
            f"{record.path} has no decision to review; give a hand and what was done with it"
        )
    with Workers(threads) as workers:
        for done, (deal, who, view, action) in enumerate(choices):
            progress.report("Reviewing", done / len(choices), f"{done} of {len(choices)} decisions")
            verdict = Verdict(
                deal=deal,
                player=who,
                seat=form.seat_names[view.seat].lower(),
                phase=view.phase,
                trick=len(view.played) // form.seats + 1 if view.phase == PLAY else None,
                hand=" ".join(view.hand),
                action=action,
                **_loss_of(view, action, effort, seed, workers)._asdict(),
            )
            verdicts.append(verdict)
    progress.report("Reviewing", 1.0, "done")
    return Review(form.name, verdicts, in_game=record.game is not None)


@public
def review(
    path: FilePath,
    form: str | None = None,
    *,
    player: str | None = None,
    effort: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
) -> Review:
    """Judge every choice in a record of Normand or Voleur, by what its player could see.

    Args:
        path: The record. It may give one hand or all, and need not be finished.
        form: As for `read_view`.
        player: Judge only one seat, by its name; or through a game one player, by a name in the
            record or a letter. "A" is Elder in deal 1, and "B" is on his left.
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
        >>> from cardsolve.piquet import several
        >>> lines = "game: normand", "dealer: AK.AK.AKQ.A87", "I threw AS AH", "I drew 7S 7H"
        >>> _ = pathlib.Path("seat.txt").write_text("\\n".join(lines))
        >>> (verdict,) = several.review("seat.txt")
        >>> verdict.best, verdict.loss > 10
        ('8C 7C', True)
    """
    return review_of(read_record(path, form), player, effort, seed, threads)
