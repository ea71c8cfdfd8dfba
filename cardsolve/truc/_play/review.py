"""What each decision in a record cost."""

from collections.abc import Iterator

from cardsolve._core.checks import true_or_false
from cardsolve._core.files import FilePath
from cardsolve._core.public import public
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._play.verdicts import Review, Verdict
from cardsolve.truc._rules.position import read_position
from cardsolve.truc._rules.record import RecordedRound, read_record
from cardsolve.truc._rules.rules import HAND_SIZE, SEATS, Rules, Situation, checked_rules
from cardsolve.truc._tree.needless import raise_is_reste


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
    for number, recorded in sorted(enumerate(rounds, 1), key=lambda each: sorted(each[1].score)):
        for verdict in _judge(recorded, rules, resolve):
            verdict.round = number
            verdicts.append(verdict)
    verdicts.sort(key=lambda verdict: (-verdict.loss, verdict.line, len(verdict.history)))
    return Review(verdicts, resolve)


def _judge(recorded: RecordedRound, rules: Rules, resolve: bool) -> Iterator[Verdict]:
    line, score, deals, history, reviewed = recorded
    adviser, situation = adviser_at(rules, score), Situation.opening(rules, score)
    for done, action in enumerate(history):
        seat, dealt = situation.seat, deals[situation.seat]["agree" in history[:done]]
        if seat in reviewed and len(dealt) == HAND_SIZE:
            advice = adviser.advise(read_position(dealt, history[:done], rules, score), resolve)
            payoffs, mix = adviser.payoffs, advice.probabilities
            given_up = payoffs.of(1 - seat, situation.stake)
            values = {"concede": payoffs.for_seat(seat, given_up)} | advice.values
            if len(mix) > 1 or action not in mix:
                loss = max(0.0, sum(mix[each] * values[each] for each in mix) - values[action])
                where = SEATS[seat], " ".join(advice._position.hand), " ".join(history[:done])
                is_reste = action == "raise" and raise_is_reste(situation)
                chance = mix.get("reste" if is_reste else action, 0.0)
                yield Verdict(
                    line, score, *where, action, chance, advice.best, loss, advice.on_path
                )
        situation = situation.after(action)
