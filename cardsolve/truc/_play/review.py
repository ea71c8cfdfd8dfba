"""What each decision in a record cost."""

from collections.abc import Iterator
from typing import NamedTuple

from cardsolve._core.files import FilePath
from cardsolve.truc._game.rounds import solution_at
from cardsolve.truc._rules.record import RecordedRound, read_record
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Rules, Score, Situation, checked_rules


class Verdict(NamedTuple):
    """One decision. `loss` is the win chance given up, against following the advice."""

    line: int
    score: Score
    seat: str
    hand: str
    history: str
    action: str
    probability: float  # How often the advice takes that action.
    best: str
    loss: float
    on_path: bool


def review(path: FilePath, *, rules: Rules | None = None) -> list[Verdict]:
    """Judge every choice in a record, by what its player could see. The costliest come first.

    Args:
        path: The record.
        rules: The rule options, where the record gives none.
    """
    rules, rounds = read_record(path, checked_rules(rules))
    by_score = sorted(rounds, key=lambda recorded: sorted(recorded.score))
    verdicts = [verdict for recorded in by_score for verdict in _judge(recorded, rules)]
    return sorted(verdicts, key=lambda verdict: (-verdict.loss, verdict.line, len(verdict.history)))


def _judge(recorded: RecordedRound, rules: Rules) -> Iterator[Verdict]:
    line, score, deals, history, reviewed = recorded
    solution, situation = solution_at(score, rules=rules), Situation.opening(rules, score)
    for done, action in enumerate(history):
        seat, dealt = situation.seat, deals[situation.seat]["agree" in history[:done]]
        if seat in reviewed and len(dealt) == HAND_SIZE:
            advice = solution.advise(dealt, history[:done])
            payoffs, mix = solution._payoffs, advice.probabilities
            given_up = payoffs.of(1 - seat, situation.stake)
            values = {"concede": payoffs.for_seat(seat, given_up)} | advice.values
            if len(mix) > 1 or action not in mix:
                loss = max(0.0, sum(mix[each] * values[each] for each in mix) - values[action])
                where = SEATS[seat], " ".join(advice._position.hand), " ".join(history[:done])
                chance = mix.get(action, 0.0)
                yield Verdict(
                    line, score, *where, action, chance, advice.best, loss, advice.on_path
                )
        situation = situation.after(action)
