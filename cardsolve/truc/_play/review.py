"""What each decision in a record of Le Truc or a relative cost."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardsolve._core.checks import true_or_false
from cardsolve._core.display import Block, Prose, Table, shown
from cardsolve._core.filesystem import FilePath
from cardsolve._core.public import public
from cardsolve._play.reviews import Verdicts, total_loss
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._rules.notation import read_position, seen_by
from cardsolve.truc._rules.record import RecordedRound, read_record
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    SEATS,
    Rules,
    Score,
    as_solved,
    checked_rules,
    round_rules,
)
from cardsolve.truc._rules.situation import Situation, is_down
from cardsolve.truc._tree.dominance import raise_is_reste

_REDEAL, _TRICKS = "redeal", ("first trick", "second trick", "third trick")
_SOLVED_AGAIN = (
    "? marks a position off the equilibrium path. Where the opponent had slipped, it was solved "
    "again, assuming that he may hold anything, but most of all the hands that could gain by it."
)
_GUESSED = "? marks a position off the equilibrium path, where the loss is an estimate."


class VerdictItems(NamedTuple):
    """All that a verdict unpacks into. Programs rely on there being no more."""

    line: int
    score: Score
    seat: str
    hand: str
    history: str
    action: str
    probability: float
    best: str
    loss: float
    on_path: bool


VerdictItems.__module__ = "cardsolve.truc"  # So that `help` shows no private path.


@public
class Verdict(VerdictItems):
    """One decision in a record, as `review` judges it.

    Attributes:
        line: The line of the record.
        score: The round's, the non-dealer's first.
        seat: Who decided: "non-dealer" or "dealer".
        hand: The cards that he held.
        history: What he had seen done before.
        action: What he did.
        probability: How often the advice does that.
        best: The advice's likeliest action.
        loss: The win chance that he gave up, against following the advice.
        on_path: Whether the solution comes here. If not, the loss rests on what `advise`
            assumes of the opponent's hand.
        round: Which of the record's rounds it is, from 1. It is no item of the tuple.

    Examples:
        >>> import pathlib
        >>> from cardsolve import truc
        >>> _ = pathlib.Path("game.txt").write_text("10-8 | ? | 7 A 9 | K 9 concede")
        >>> (verdict,) = truc.review("game.txt")
        >>> verdict.round, verdict.action, verdict.best, round(verdict.loss, 3)
        (1, '9', 'reste', 0.091)
    """

    round: int | None = None

    @property
    def phase(self) -> str:
        """One of "redeal", "first trick", "second trick" and "third trick"."""
        if self.action in ("propose", "agree", "refuse"):
            return _REDEAL
        cards = [word for word in self.history.split() if is_down(word) or not word.islower()]
        return _TRICKS[len(cards) // 2]


@public
@shown
class Review(Verdicts[Verdict]):
    """A list of verdicts, the costliest first. `print` shows it as the command does.

    Attributes:
        unit: Of the losses: "win chance".

    Examples:
        >>> import pathlib
        >>> from cardsolve import truc
        >>> _ = pathlib.Path("game.txt").write_text("10-8 | ? | 7 A 9 | K 9 concede")
        >>> found = truc.review("game.txt")
        >>> found.phases == {"first trick": found.loss}
        True
    """

    unit = "win chance"
    _PHASES = (_REDEAL, *_TRICKS)

    def __init__(self, verdicts: Iterable[Verdict] = (), resolved: bool = True) -> None:
        super().__init__(verdicts)
        self._resolved = resolved

    def _blocks(self) -> "list[Block]":
        header = "Lost Round Score Seat Hand History Played Advised Likeliest"
        totals = [
            [phase, str(len(group)), f"{total_loss(group):.2%}"]
            for phase, group in self._by_phase().items()
        ]
        decisions = "1 decision" if len(self) == 1 else f"{len(self)} decisions"
        blocks: list[Block] = [
            Table(header.split(), [_row(verdict) for verdict in self]),
            Table(["Phase", "Decisions", "Lost"], totals),
            Prose(f"{decisions} lost {self.loss:.2%} of a game in all."),
        ]
        if not all(verdict.on_path for verdict in self):
            blocks.append(Prose(_SOLVED_AGAIN if self._resolved else _GUESSED))
        return blocks


def _row(verdict: Verdict) -> list[str]:
    return [
        f"{verdict.loss:.2%}" if verdict.on_path else f"{verdict.loss:.2%}?",
        str(verdict.round),
        "{}-{}".format(*verdict.score),
        verdict.seat,
        verdict.hand,
        verdict.history,
        verdict.action,
        f"{verdict.probability:.0%}",
        verdict.best,
    ]


@public
def review(path: FilePath, *, rules: Rules | None = None, resolve: bool = True) -> Review:
    """Judge every choice in a record, by what its player could see.

    Args:
        path: The record, with a line for each round.
        rules: The rule options, where the record gives none. A warning names any that it overrides.
        resolve: As for `advise`.

    Returns:
        A verdict on each decision, the costliest first.

    Raises:
        InputError: If a line cannot be read. The message gives its number.
        FileError: If the file cannot be read.

    Examples:
        >>> import pathlib
        >>> from cardsolve import truc
        >>> _ = pathlib.Path("game.txt").write_text("10-8 | ? | 7 A 9 | K 9 concede")
        >>> [(verdict.hand, verdict.action) for verdict in truc.review("game.txt")]
        [('7 A 9', '9')]
    """
    resolve = true_or_false("resolve", resolve)
    rules, rounds = read_record(path, None if rules is None else checked_rules(rules))
    verdicts = []

    def solution_needed(numbered: tuple[int, RecordedRound]) -> tuple[list[int], str]:
        _, recorded = numbered
        return sorted(recorded.score), as_solved(round_rules(rules, recorded.vira)).vira or ""

    # Rounds that share a solution are judged together, so that each is loaded or solved once.
    for number, recorded in sorted(enumerate(rounds, 1), key=solution_needed):
        for verdict in _judge(recorded, round_rules(rules, recorded.vira), resolve):
            verdict.round = number
            verdicts.append(verdict)
    verdicts.sort(key=lambda verdict: (-verdict.loss, verdict.line, len(verdict.history)))
    return Review(verdicts, resolve)


def _judge(recorded: RecordedRound, rules: Rules, resolve: bool) -> Iterator[Verdict]:
    """A verdict on each choice in a round. Only the chooser's hand need be known."""
    line, score, deals, history, reviewed, _ = recorded
    adviser, opening = adviser_at(rules, score), Situation.opening(rules, score)
    situation = opening
    for done, action in enumerate(history):
        seat = situation.seat
        before = seen_by(seat, history[:done], opening)
        dealt = deals[seat][1] if "agree" in before else deals[seat][0]
        if seat in reviewed and len(dealt) == HAND_SIZE:
            position = read_position(dealt, before, rules, score)
            advice, payoffs = adviser.advise(position, resolve), adviser.payoffs
            # A player may concede at any turn, though advice lists that only in answer to a bet.
            conceded = payoffs.for_seat(seat, payoffs.of(1 - seat, situation.stake))
            values, mix = {"concede": conceded} | advice.values, advice.probabilities
            if len(mix) > 1 or action not in mix:
                advised = sum(mix[each] * values[each] for each in mix)
                is_reste = action == "raise" and "reste" in mix and raise_is_reste(situation)
                yield Verdict(
                    line=line,
                    score=score,
                    seat=SEATS[seat],
                    hand=" ".join(position.hand),
                    history=" ".join(before),
                    action=action,
                    probability=mix.get("reste" if is_reste else action, 0.0),
                    best=advice.best,
                    loss=max(0.0, advised - values[action]),
                    on_path=advice.on_path,
                )
        situation = situation.after(action)
