"""The public names for playing Normand and Voleur: what every form shares, over their search."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._play.levels import (
    BEGINNER,
    CASUAL,
    EXPERT,
    LEVELS,
    STRONG,
    level_of,
    quantal_response,
)
from cardsolve._play.matches import (
    Leg,
    MirroredMatch,
    Payoffs,
    checked_players,
    estimate,
    margin_of,
)
from cardsolve.piquet._advice.losses import Loss
from cardsolve.piquet._advice.settings import checked_effort
from cardsolve.piquet._play.bots import BOT_EFFORT, BaseBot, named_player
from cardsolve.piquet._play.match import MOST_SHUFFLES, POINTS_A_DEAL, deal_payoffs, run_match
from cardsolve.piquet._play.review import Review as TwoHandReview, Verdict, judged
from cardsolve.piquet._records.record import Record, read_record
from cardsolve.piquet._rules.forms import EXCHANGE, FORMS, PLAY, Form, form_named
from cardsolve.piquet._rules.several import Deal, Rules, View, checked_rules
from cardsolve.piquet.several._advice import UNITS, weigh
from cardsolve.piquet.several._records import forms_for

Player = Callable[[View], str]

PLAYERS = "bot", "rules", "random", *LEVELS
# The points that a discard or a card must lose to be e times rarer. These are a choice.
_TEMPERATURES = {BEGINNER: 3.0, CASUAL: 1.0, STRONG: 0.3}


@public
class Bot(BaseBot):
    """A player of Normand and Voleur who follows the advice. Call it with a `View`.

    It declares everything. It plays for the deal's points, and counts out if there is a standing.

    Args:
        level: "beginner", "casual", "strong" or "expert". Below that, it errs in its discards and
            cards, by small losses more often than large.
        effort: As for `advise`.
        seed: With the same seed, the same view always gets the same action.

    Raises:
        InputError: If there is no such level, or the effort or the seed cannot be used.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> deal, bot = several.Deal.shuffled("voleur", random.Random(1)), several.Bot(seed=1)
        >>> while not deal.over:
        ...     deal = deal.after(bot(deal.view()))
        >>> len(deal.played)
        32
    """

    _VIEW = View

    def __init__(
        self, *, level: str = EXPERT, effort: float = BOT_EFFORT, seed: int | None = None
    ) -> None:
        super().__init__(level, effort, seed)

    def _mix(self, view: View) -> dict[str, float]:
        if view.phase not in (EXCHANGE, PLAY):
            return {view.actions[0]: 1.0}
        with Workers(1) as workers:
            values = weigh(view, self._effort, self._rng(view).getrandbits(63), workers).means
        if self._level == EXPERT:
            return {next(iter(values)): 1.0}
        return quantal_response(values, _TEMPERATURES[self._level])


@public
def player(name: str, *, seed: int | None = None, effort: float = BOT_EFFORT) -> Player:
    """Make a player of Normand and Voleur, to measure others against.

    Args:
        name: "bot"; "rules", who follows rules of thumb; "random"; or a level of `Bot`.
        seed: As for `Bot`.
        effort: As for `Bot`.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve.piquet import several
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> several.player("rules")(several.Deal.of("voleur", hands).after("pass").view())
        'AC QC JC TC'
    """
    name = one_of("player", name, PLAYERS)
    return named_player(name, Bot(level=level_of(name), effort=effort, seed=seed))


@public
@shown
class Match(NamedTuple):
    """How the first player did in a match of Normand or Voleur.

    Attributes:
        form: "normand" or "voleur".
        mean: His mean lead: his side's points, less the mean of the other sides'.
        lower: The bottom of its 95% interval.
        upper: The top.
        deals: How many shuffles were played, each from every side.
        unit: "points a deal".
        seats: What each seat is worth, or in Voleur each side: its mean lead, whoever sat there.
        seat_errors: Half the width of the 95% interval of each.

    Examples:
        >>> from cardsolve.piquet import several
        >>> found = several.match("normand", "rules", "random", deals=20)
        >>> found.lower > 0, list(found.seats)
        (True, ['Elder', 'Middle', 'Dealer'])
    """

    form: str
    mean: float
    lower: float
    upper: float
    deals: int
    unit: str
    seats: dict[str, float]
    seat_errors: dict[str, float]

    def _sentence(self, who: str = "The first player", whom: str = "the second") -> str:
        places = "by each side" if FORMS[self.form].has_partners else "from every seat"
        return (
            f"{who} gains {self.mean:z.2f} {self.unit} on {whom} (95% interval {self.lower:z.2f} "
            f"to {self.upper:z.2f}; {self.deals:,} shuffles, each played {places})."
        )

    def _blocks(self) -> "list[Block]":
        rows = [
            [seat, f"{worth:z.2f} ± {self.seat_errors[seat]:.2f}"]
            for seat, worth in self.seats.items()
        ]
        return [Prose(self._sentence()), Table(["Seat", f"Worth, in {self.unit}"], rows)]


@public
def match(
    form: str,
    first: Player | str,
    second: Player | str,
    *,
    deals: int = 200,
    seed: int = 0,
    rules: Rules | None = None,
    threads: int | None = 1,
) -> Match:
    """Measure one player against another. Each shuffle is played from every seat.

    In Voleur each player takes both seats of a side, and then of the other. In Normand the first
    takes each seat in turn, against two of the second.

    Args:
        form: "normand" or "voleur".
        first: Any function from a `View` to an action, or a name that `player` takes.
        second: Another.
        deals: How many shuffles.
        seed: For the shuffles, and for players that are given by name.
        rules: The rule options.
        threads: More than 1, or None for one a core, needs players that threads can share.

    Returns:
        The first player's mean gain with its 95% interval, and what each seat is worth.

    Raises:
        InputError: If a player is neither, or gives an illegal action.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.match("voleur", "rules", "random", deals=20).lower > 0
        True
    """
    chosen, seed = form_named(form), whole_number("seed", seed, 0)
    players = checked_players(first, second, player, seed)
    deals, rules = whole_number("deals", deals, 2, MOST_SHUFFLES), checked_rules(rules)

    def play(by_side: Sequence[Player], leg: Leg) -> Payoffs:
        rng = seeded(f"{seed} {leg.shuffle}")
        return deal_payoffs(Deal._shuffled(chosen, rng, rules), by_side)

    played = MirroredMatch(players, play, deals, len(chosen.side_names), noun="shuffles")
    run_match(played, threads, lambda: _result(chosen, played)._sentence())
    return _result(chosen, played)


def _result(form: Form, played: MirroredMatch) -> Match:
    shuffles = played.finished()
    leads = {
        name: [statistics.fmean(payoffs[side] for payoffs in legs) for legs in shuffles]
        for side, name in enumerate(form.side_names)
    }
    return Match(
        form.name,
        *estimate(played.gains()),
        deals=len(shuffles),
        unit=POINTS_A_DEAL,
        seats={name: statistics.fmean(each) for name, each in leads.items()},
        seat_errors={name: margin_of(each) for name, each in leads.items()},
    )


@public
class Review(TwoHandReview):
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
        by_seat = {each.seat.title(): self._who(each) for each in self}
        return [by_seat[seat] for seat in form_named(self.form).seat_names if seat in by_seat]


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
    return review_of(read_record(path, forms_for(form)), player, effort, seed, threads)


def review_of(
    record: Record, player: str | None, effort: float, seed: int, threads: int | None
) -> Review:
    """`review`, for a record that has been read."""
    effort, seed = checked_effort(effort), whole_number("seed", seed, 0)
    with Workers(threads) as workers:
        verdicts = judged(
            record, player, lambda view, action: _loss_of(view, action, effort, seed, workers)
        )
    return Review(record.form.name, verdicts, in_game=record.game is not None)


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


@public
def openspiel_game(form: str, rules: Rules | None = None) -> Any:
    """Make a deal of Normand or Voleur, for points, into an OpenSpiel game.

    This also registers the names `piquet_normand` and `piquet_voleur`.

    Args:
        form: "normand" or "voleur".
        rules: The rule options.

    Returns:
        A `pyspiel.Game`, in which Elder is player 0. Each player is paid his side's points, less
        the mean of the other sides'.

    Raises:
        InputError: If there is no such form.
        CardsolveError: If OpenSpiel, the extra `openspiel`, is not installed.

    Examples:
        >>> from cardsolve.piquet import several
        >>> several.openspiel_game("normand").num_players()
        3
    """
    chosen, rules = form_named(form), checked_rules(rules)
    from cardsolve.piquet._export.openspiel import game_of  # OpenSpiel is an extra.

    return game_of(rules, chosen)
