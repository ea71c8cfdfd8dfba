"""A round as a `cardsolve.Game` on top of the plain rules, for general solvers and OpenSpiel."""

import functools
import itertools
import json
import math
import urllib.parse
from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from cardsolve._cfr.general.game import Chance, Decision, End, Turn
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.round import Round
from cardsolve.truc._rules.rules import (
    FAMILY_OPTIONS,
    GAMES,
    HAND_SIZE,
    SEATS,
    Hand,
    Rules,
    Score,
    options_of,
)
from cardsolve.truc._rules.situation import Situation
from cardsolve.truc._tree.graph import winner_of
from cardsolve.truc._tree.payoffs import Payoffs

# By its name in OpenSpiel, each game whose simpler options are parameters there.
OPENSPIEL_GAMES = {
    "le_truc": GAMES["truc"],
    "put": GAMES["put"],
    "truco_mineiro": GAMES["mineiro"],
    "truco_paulista": GAMES["paulista"],
}
ANY_VARIANT = "truc_variant"  # Its parameter `rules` holds all the options, as quoted JSON.


class RoundState(NamedTuple):
    """A state: every hand dealt so far, seat by seat, and the round once both are dealt."""

    hands: tuple[Hand, ...] = ()
    round: Round | None = None

    def seen_by(self, seat: int) -> str:
        """All that a seat knows."""
        own = " then ".join(" ".join(hand) for hand in self.hands[seat::2])
        history = self.round.view(seat).history if self.round else ()
        return f"{SEATS[seat]} [{own}] {' '.join(history)}".strip()


@functools.cache
def draws(rules: Rules, gone: Hand) -> dict[Hand, Fraction]:
    """The chance of each hand, from the pack less the cards that are gone."""
    left = Counter(rules.pack) - Counter(gone)
    ways = {
        hand: math.prod(math.comb(left[card], count) for card, count in Counter(hand).items())
        for hand in names(rules, HAND_SIZE)
    }
    total = math.comb(left.total(), HAND_SIZE)
    return {hand: Fraction(count, total) for hand, count in ways.items() if count}


class RoundGame:
    """One round. At a score it pays the non-dealer's win chance less a half."""

    def __init__(self, payoffs: Payoffs, redeal: bool) -> None:
        self._payoffs, self._redeal = payoffs, redeal

    def _has_more_nodes_than(self, most: int) -> bool:
        """Whether the tree has more than `most` nodes, even without the redeal.

        Memoising the size of each subtree makes this quick, so a large game is refused at once.
        """

        @functools.cache
        def nodes_from(situation: Situation, hands: tuple[Hand, Hand]) -> int:
            played = Round(rules, score, hands, (), situation)
            later = map(played.after, played.actions())
            return 1 + sum(nodes_from(each._situation, each.hands) for each in later)

        rules, score, *_ = self._payoffs
        opening = Situation.opening(rules, score)._replace(may_propose=False)
        deals = ((first, second) for first in draws(rules, ()) for second in draws(rules, first))
        counts = itertools.accumulate(nodes_from(opening, hands) for hands in deals)
        return any(count > most for count in counts)

    def start(self) -> RoundState:
        """The state before the deal."""
        return RoundState()

    def turn(self, state: RoundState) -> Turn:
        """What happens in a state."""
        hands, played = state
        if played is None or played.redeal_due:
            return Chance(draws(self._payoffs.rules, hands[-1] if len(hands) % 2 else ()))
        if played.over:
            paid = self._payoffs.of(winner_of(played._situation), played.stake)
            return End(paid if played.score is None else paid - 0.5)
        actions = [action for action in played.actions() if self._redeal or action != "propose"]
        return Decision(played.seat, state.seen_by(played.seat), actions)

    def after(self, state: RoundState, move: Hand | str) -> RoundState:
        """The state after a hand is dealt or an action is taken."""
        hands, played = state
        if isinstance(move, str):
            assert played is not None
            return RoundState(hands, played.after(move))
        if len(hands) % 2 == 0:
            return RoundState((*hands, move), played)
        both, (rules, score, *_) = (hands[-1], move), self._payoffs
        return RoundState(
            (*hands, move), played.redeal(both) if played else Round.of(both, score, rules)
        )


class RoundPolicy(NamedTuple):
    """A solved round as a policy for a `RoundGame`."""

    solution: Any

    def action_probabilities(self, state: RoundState) -> dict[str, float]:
        """The stored mix of the seat to act."""
        played = state.round
        assert played is not None
        view = played.view()
        advice = self.solution.advise(view.hand, view.history, resolve=False)
        return dict(advice.probabilities)


def openspiel_parameters(rules: Rules) -> dict[str, Any]:
    """The options that the `OPENSPIEL_GAMES` take.

    A vira is given a suit, since OpenSpiel would read a bare 7 as a number.
    """
    simple = {name: value for name, value in vars(rules).items() if name not in FAMILY_OPTIONS}
    if rules.turns_vira:
        simple["vira"] = f"{rules.vira}C" if rules.vira else "none"
    return simple


def _in_openspiel(rules: Rules) -> tuple[str, dict[str, Any]]:
    """The name and the parameters that give OpenSpiel these rules."""
    parameters = openspiel_parameters(rules)
    for name, game in OPENSPIEL_GAMES.items():
        is_simple = game.name == rules.name and isinstance(rules.copies, int)
        others = (option for option in FAMILY_OPTIONS if option != "vira")
        if is_simple and all(getattr(game, option) == getattr(rules, option) for option in others):
            return name, parameters
    return ANY_VARIANT, {"rules": urllib.parse.quote(json.dumps(options_of(rules)))}


def registered_game(score: Score | None, rules: Rules, redeal: bool) -> Any:
    """The same round as one of OpenSpiel's games, which is loaded by its name."""
    from cardsolve._interop.openspiel.library import load_game

    (game, settings), (first, second) = _in_openspiel(rules), score or (0, 0)
    settings |= {"non_dealer_score": first, "dealer_score": second}
    settings |= {"points": score is None, "redeal": redeal}
    return load_game(f"{game}({','.join(f'{name}={value}' for name, value in settings.items())})")
