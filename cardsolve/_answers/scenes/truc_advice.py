"""Advice and verdicts on Le Truc and its family, in a player's words.

Somebody is waiting for them, so they come from the same solve as the bot's play. That is the one
behind `truc.advise`, but for Truco's largest rounds, where it is coarser.
"""

import math

from cardsolve import truc
from cardsolve._answers.scenes import (
    FAR,
    LEAST_SHARE,
    Address,
    Advice,
    Cell,
    Option,
    Range,
    Verdict,
    grade_of,
    headline_of,
    near_first,
)
from cardsolve._answers.scenes.truc import (
    cards_in_words,
    faces_of,
    points_after,
    points_in,
    view_with,
    words_for,
)
from cardsolve._core.errors import InputError
from cardsolve.truc._advice.adviser import Adviser, Question
from cardsolve.truc._advice.explanation import explanation_of, exploration_of
from cardsolve.truc._game.advisers import adviser_at
from cardsolve.truc._game.rounds import round_solution
from cardsolve.truc._rules.notation import known_cards, read_position
from cardsolve.truc._rules.round import checked_turn, position_of
from cardsolve.truc._rules.rules import SEATS, game_rules
from cardsolve.truc._rules.situation import DOWN, card_of, face_down, is_down

_SELDOM = 0.01  # Of the reach of the likeliest hand.
_HANDS_LISTED = 8
_KINDS = {"accept": "accept", "agree": "accept", "concede": "concede", "refuse": "concede"}
_KINDS["reste"] = "reste"  # Any other bet is coloured as a raise.
_BY_LOT = "Where the best play is a mix, choose by lot: a player who never varies is easy to read."


def _adviser(view: truc.View) -> Adviser:
    return adviser_at(view.rules, near_first(points_in(view), view.seat), in_play=True)


def _advise(view: truc.View) -> truc.Advice:
    return _adviser(view).advise(position_of(checked_turn(view)))


def _explain(view: truc.View) -> truc.Explanation:
    return explanation_of(_adviser(view), Question(position_of(view), resolve=True, against=None))


def _explore(view: truc.View) -> truc.Exploration:
    position = read_position(view.hand, view.history, view.rules, view.score, view.seat)
    if position.situation.over:
        raise InputError("the round is over, so there is nothing to advise")
    return exploration_of(_adviser(view), position, view.seat)


def prepare(view: truc.View) -> None:
    """Solve a view's round, unless that has been done."""
    round_solution(view.rules, near_first(points_in(view), view.seat), in_play=True)


def _kind(action: str, hand: list[str], rules: truc.Rules) -> str:
    """The colour of an action, by its class in the style sheets."""
    if is_down(action):
        return DOWN
    if action not in rules.cards:
        return _KINDS.get(action, "raise")
    if action == hand[0]:
        return "highest"
    return "lowest" if action == hand[-1] else "middle"


def _expected(advice: truc.Advice) -> float:
    return math.fsum(share * advice.values[each] for each, share in advice.probabilities.items())


def _chance_after_the_round(view: truc.View) -> float:
    """The players change seats for the next."""
    (own, other), rules = points_after(view), game_rules(view.rules)
    if max(own, other) >= rules.target:
        return float(own > other)
    if SEATS[view.seat] == "dealer":
        return truc.win_chance((own, other), rules=rules)
    return 1 - truc.win_chance((other, own), rules=rules)


def _outlook(view: truc.View) -> tuple[float, truc.Advice | None]:
    """The seat's chance of the game at anybody's turn, and the advice that it chiefly rests on.

    That is the advice for the turn that he has just taken, or else for his likeliest next one.
    """
    if view.board.seat is None:
        return _chance_after_the_round(view), None
    if view.to_act:
        advice = _advise(view)
        return _expected(advice), advice
    if view.history and (before := view_with(view, view.history[:-1])).to_act:
        advice = _advise(before)
        if view.history[-1] in advice.values:
            return advice.values[view.history[-1]], advice
    likely = {each: p for each, p in _explore(view).actions.items() if p >= LEAST_SHARE}
    after = {each: _outlook(view_with(view, (*view.history, each))) for each in likely}
    chance = math.fsum(likely[each] * after[each][0] for each in likely) / sum(likely.values())
    return chance, after[max(likely, key=likely.__getitem__)][1]


def _caption(view: truc.View, advice: truc.Advice | None) -> str:
    """What the other's range rests on. A slip of the seat's own changes nothing in it."""
    if advice and any(word in advice.note for word in ("assumes", "supposes", "guess")):
        return advice.note
    if SEATS[view.seat] == "dealer" and "propose" in view.history and "agree" not in view.history:
        return "Best play never proposes new cards, so this assumes that he does so with any hand."
    return "This follows from the cards that you have seen and from his play, if he plays well."


def _range(view: truc.View, opponent: dict[str, float], advice: truc.Advice | None) -> Range | None:
    hands = {hand: chance for hand, chance in opponent.items() if hand}
    if not hands:
        return None
    cards = [
        (
            faces_of([card], view.rules, FAR)[0],
            math.fsum(chance for hand, chance in hands.items() if card in hand.split()),
        )
        for card in view.rules.cards
    ]
    likeliest = [(cards_in_words(hand.split()), chance) for hand, chance in hands.items()]
    return Range(_caption(view, advice), [cards], likeliest[:_HANDS_LISTED])


def _taking(view: truc.View, label: list[str]) -> Address:
    """The change of address that takes a hand of the seat to act, such as "K down-4"."""
    rules, (me, opponent), changes = view.rules, points_in(view), Address()
    seat = view.seat if view.to_act else 1 - view.seat
    if not view.to_act:
        changes = {"seat": SEATS[seat], "me": opponent, "opponent": me}
    played = view.board.played[seat]
    if hidden := {each for each in played if is_down(each)}:
        # A hidden card that the label leaves out cannot matter, and may as well be the lowest.
        named = next(filter(is_down, label), face_down(rules.cards[-1]))
        played = tuple(named if each in hidden else each for each in played)
        changes["history"] = " ".join(named if each in hidden else each for each in view.history)
    held = (each for each in label if not is_down(each))
    return changes | {"hand": " ".join([*known_cards(played), *held])}


def _grid(view: truc.View, found: truc.Exploration) -> list[Cell]:
    """Each hand that the seat to act may hold. A card that he has hidden is in brackets."""
    rules, most, cells = view.rules, max(found.reach.values()), []
    for hand, mix in found.mixes.items():
        label = hand.split()
        held = [each for each in label if not is_down(each)]
        taken = [
            Option(action, words_for(action, rules), share, kind=_kind(action, held, rules))
            for action, share in mix.items()
            if share >= LEAST_SHARE
        ]
        words = cards_in_words([f"({card_of(each)})" if is_down(each) else each for each in label])
        is_own = view.to_act and tuple(held) == view.hand
        is_own = is_own and {*label} <= {*held, *view.board.played[view.seat]}
        is_rare = found.reach[hand] < _SELDOM * most
        cells.append(Cell(words or "No cards", taken, is_rare, is_own, _taking(view, label)))
    return cells


def _reasons(why: truc.Explanation) -> list[str]:
    face_up = f"Face up, your hand beats {why.strength:.0%} of those that he could be dealt"
    if why.call_chance is None:
        bet = {"value": ", so a bet is an honest one", "bluff": ", so a bet is a bluff", None: ""}
        taken = f"You go on to take this round {why.round_chance:.0%} of the time."
        return [taken, f"{face_up}{bet[why.bet]}."]
    needed = f"Accepting pays if that is above {why.break_even_with_bets:.1%}."
    if why.break_even == 0:
        needed = "To concede is to lose the game, so any chance will do."
    bluffs = (
        []
        if why.bluff_chance is None
        else [f"His bet is a bluff {why.bluff_chance:.0%} of the time."]
    )
    taken = f"If you accept, you take this round {why.call_chance:.1%} of the time."
    return [taken, needed, *bluffs, f"{face_up}."]


def advice_on(view: truc.View) -> Advice:
    """The best play at the seat's own turn, or what the other does at his."""
    found, rules = _explore(view), view.rules
    chance, advice = _outlook(view)
    hand = [*view.hand] if view.to_act else [each for each in found.actions if each in rules.cards]
    options = [
        Option(action, words_for(action, rules), share, kind=_kind(action, hand, rules))
        for action, share in found.actions.items()
    ]
    told = Advice(
        headline="What he does next, over all the hands that he may hold.",
        options=options,
        chance=chance,
        method=["You can follow any of his actions, even one that he never takes."],
        range=_range(view, found.opponent, advice),
        grid=_grid(view, found),
    )
    if advice and view.to_act:
        for option in options:
            option.value = f"{advice.values[option.action]:.2%}"
        told.headline, told.measure = headline_of(options), "Win chance"
        told.warning, told.reasons = advice.note, _reasons(_explain(view))
        told.method = [
            _BY_LOT,
            "Chances are for best play from here on, which no opponent can beat by more than "
            f"{advice.exploitability:.3%} of a game in this round.",
        ]
    return told


def verdict_on(view: truc.View, action: str) -> Verdict:
    """What an action gives up against following the advice."""
    advice = _advise(view)
    if action in advice.values:
        value = advice.values[action]
    elif action == "concede":  # It is legal at any turn, though advice lists it only after a bet.
        value = _chance_after_the_round(view_with(view, (*view.history, action)))
    else:
        raise InputError(f"that is not legal here; choose from {', '.join(view.actions)}")
    expected = _expected(advice)
    cost = 100 * max(0.0, expected - value)
    return Verdict(
        words=words_for(action, view.rules),
        best=words_for(advice.best, view.rules),
        cost=cost,
        unit="% of a game",
        grade=grade_of(cost),
        chances=(expected, value),
    )
