"""Which cards a player declares by what he says."""

import itertools
from collections.abc import Iterable, Sequence

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import Cards, without
from cardsolve.piquet._rules.declarations import (
    EQUAL,
    GOOD,
    NOT_GOOD,
    NOTHING,
    POINT,
    Call,
    Pick,
    best_first,
    call_name,
    combinations_in,
    everything,
    pick_text,
    read_pick,
    strength,
    whole_combinations,
)
from cardsolve.piquet._rules.speech import ALL, Described, Said

_MOST_COMBINATIONS = 4  # In a hand of twelve cards.
_MOST_QUOTED = 3


def _is_described(kind: str, combination: Cards, described: Described) -> bool:
    found = (*strength(kind, (combination,)), combination[0][1])
    return all(wanted in (None, fact) for wanted, fact in zip(described, found, strict=True))


def _joined(kind: str, combinations: Iterable[Cards]) -> Pick | None:
    """Combinations as one pick, if they can be declared together."""
    pick = best_first(kind, [*combinations])
    cards = sum(pick, ())
    most = 1 if kind == POINT else _MOST_COMBINATIONS
    return pick if len(pick) <= most and len({*cards}) == len(cards) else None


def _called(kind: str, call: tuple[Described, ...], cards: Cards) -> list[Pick]:
    """The picks that have one combination for each that a call names."""
    if len(call) > _MOST_COMBINATIONS:
        return []
    held = [*combinations_in(kind, cards)]
    choices = ([each for each in held if _is_described(kind, each, named)] for named in call)
    return [pick for chosen in itertools.product(*choices) if (pick := _joined(kind, chosen))]


def picks_named(kind: str, said: Said, cards: Cards) -> list[Pick]:
    """The smallest picks from `cards` that have every combination that is called or listed."""
    demands = [[read_pick(kind, text, cards)] for text in said.listed]
    demands += [_called(kind, call, cards) for call in said.calls]
    picks = demands[0]
    for choices in demands[1:]:
        unions = (_joined(kind, {*pick, *more}) for pick in picks for more in choices)
        picks = [*dict.fromkeys(union for union in unions if union is not None)]
    for word in {ALL, NOTHING} & {*said.listed}:
        picks = [pick for pick in picks if pick == read_pick(kind, word, cards)]
    fewest = min(map(len, picks), default=0)
    return [pick for pick in dict.fromkeys(picks) if len(pick) == fewest]


def some_of(picks: Sequence[Pick]) -> str:
    """The first few picks, for a message."""
    texts = [pick_text(pick) for pick in picks[:_MOST_QUOTED]]
    return " or ".join([*texts, "others"] if picks[_MOST_QUOTED:] else texts)


def _with_the_lesser(kind: str, pick: Pick, hand: Cards) -> Pick:
    """A call names only the best combination, and those that are no better count with it."""
    (best,) = pick
    lesser = [
        each
        for each in everything(kind, hand)
        if strength(kind, (each,)) <= strength(kind, pick) and without(each, best) == each
    ]
    return best_first(kind, [best, *lesser])


def _holding(kind: str, hand: Cards) -> str:
    best = everything(kind, hand)
    return f"the best {kind} held is {' '.join(best[0])}" if best else f"no {kind} is held"


def _declared(kind: str, said: Said, hand: Cards) -> Pick:
    """The one pick that a call means. It sinks no more than the words require."""
    picks = picks_named(kind, said, hand)
    if not picks and len(said.listed) + len(said.calls) > 1:
        raise InputError(f"no {kind} in the hand makes all of {quoted(said.words)}")
    if not picks:
        raise InputError(
            f"{quoted(said.words)} is not held, and nobody may claim what he does not hold; "
            f"{_holding(kind, hand)}"
        )
    if said.listed and len(picks) == 1:
        return picks[0]
    whole = whole_combinations(kind, hand)
    picks = [pick for pick in picks if {*pick} <= {*whole}] or picks
    if len(picks[0]) == 1 and (kind == POINT or not said.only):
        if everything(kind, hand)[:1] in picks:
            return everything(kind, hand)
        if kind != POINT:
            picks = [*dict.fromkeys(_with_the_lesser(kind, pick, hand) for pick in picks)]
    if len(picks) > 1:
        raise InputError(f"{quoted(said.words)} may be {some_of(picks)}; give the cards")
    return picks[0]


def _answer_to(kind: str, call: Call, pick: Pick) -> str | None:
    """Younger's answer with this pick. It is None if that waits for Elder's pips."""
    size, height = strength(kind, pick)
    if call.height is None and size == call.size:
        return None
    called = call.size, call.height or 0
    return EQUAL if called == (size, height) else GOOD if called > (size, height) else NOT_GOOD


def gives_answer(kind: str, call: Call, pick: Pick, said: Said) -> bool:
    """Whether Younger's pick bears out what he says of Elder's call."""
    if said.tied and kind == POINT and strength(kind, pick)[0] != call.size:
        return False
    # Until he hears the pips, "equal" is said of the lengths.
    return said.answer in (None, _answer_to(kind, call, pick) or EQUAL)


def _answered(kind: str, said: Said, hand: Cards, call: Call) -> Pick:
    """The pick that an answer alone means: everything, unless the answer shows that he sinks."""
    best = everything(kind, hand)
    if gives_answer(kind, call, best, said) or _answer_to(kind, call, best) is None:
        return best
    if said.answer == GOOD and not said.tied:
        return ()
    singles = ((each,) for each in combinations_in(kind, hand))
    picks = [pick for pick in singles if gives_answer(kind, call, pick, said)]
    if len({strength(kind, pick) for pick in picks}) > 1:
        raise InputError(f"{quoted(said.words)} may be {some_of(picks)}; give the cards")
    if not picks:
        return best
    sunk_to = Described(*strength(kind, picks[0]), suit=None)
    return _declared(kind, Said(said.words, calls=((sunk_to,),)), hand)


def check_may_answer(kind: str, said: Said, call: Call | None) -> None:
    """Refuse an answer from Elder, or one to no call."""
    if said.answer or said.tied:
        if not said.answer and kind != POINT:
            raise InputError(f"{quoted(said.words)} asks for pips, and only a point has them")
        if call is None:
            raise InputError(f"{quoted(said.words)} is Younger's answer, and Elder is to call")
        if not call.size:
            raise InputError(
                f"Elder called no {kind}, so there is no answer; give any {kind} that Younger "
                "declares, or 'nothing'"
            )


def own_pick(kind: str, said: Said, hand: Cards, call: Call | None) -> Pick:
    """The pick of a player whose hand is known. `call` is Elder's, if it is Younger who speaks."""
    check_may_answer(kind, said, call)
    if call is None or not (said.answer or said.tied):
        return _declared(kind, said, hand)
    named = said.calls or said.listed
    pick = _declared(kind, said, hand) if named else _answered(kind, said, hand, call)
    if gives_answer(kind, call, pick, said):
        return pick
    if _answer_to(kind, call, pick) is None:
        raise InputError(
            f"both points are of {call.size} cards, so the answer waits for the pips; say "
            "'equal' or 'all' to compare them, or 'nothing' to sink"
        )
    held = f"{pick_text(pick)} is declared" if named else _holding(kind, hand)
    called = call_name(kind, call.size, call.height)
    raise InputError(f"{quoted(said.words)} is not the answer to a {called}: {held}")
