"""A round of Le Truc as the OpenSpiel game `le_truc`. Importing this module registers it."""

import dataclasses
import functools
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from cardsolve._cfr.general.game import Chance, End, Game
from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel import hosting
from cardsolve._interop.openspiel.library import pyspiel
from cardsolve._interop.openspiel.policies import Policy
from cardsolve._old_pickles import finder
from cardsolve.truc._advice.solution import Solution
from cardsolve.truc._game.rounds import as_game
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.notation import SPOKEN
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    RANKS,
    Hand,
    Rules,
    checked_score,
    ladder,
    respelt,
)
from cardsolve.truc._tree.as_game import RoundPolicy, RoundState, draws

_ACTIONS = (*SPOKEN, *RANKS)
_MOST_DECISIONS = 2 + 2 * HAND_SIZE * 3  # A redeal, then a bet, its answer and a card, six times.
_MOST_HANDS = 4  # Two, dealt twice.
_DEFAULTS: dict[str, Any] = dataclasses.asdict(Rules()) | {
    "non_dealer_score": 0,
    "dealer_score": 0,
    "points": False,
    "redeal": False,
}


class RoundNode(hosting.Node):
    """A state of the round as a `cardsolve.Game`."""

    def __init__(self, game: Game, deal: RoundState) -> None:
        self.deal, self.turn = deal, game.turn(deal)

    def __str__(self) -> str:
        return f"{self.deal.seen_by(0)}\n{self.deal.seen_by(1)}"


class LeTruc(hosting.Game):
    """Chance deals a whole hand at a time."""

    name, title, defaults = "le_truc", "Le Truc, one round", _DEFAULTS
    # The seat, the count of each rank in each hand that it was dealt, and each action, one-hot.
    tensor_shapes = {  # noqa: RUF012
        "seat": (2,),
        "hands": (2, len(RANKS)),
        "history": (_MOST_DECISIONS, len(_ACTIONS)),
    }

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.settings = given = _DEFAULTS | (params or {})
        self.rules = rules = Rules(*(given[field.name] for field in dataclasses.fields(Rules)))
        score = checked_score((given["non_dealer_score"], given["dealer_score"]), rules)
        self.score = None if given["points"] else score
        most = float(ladder(rules.doubling)[-1]) if given["points"] else 0.5
        super().__init__(
            given,
            actions=respelt(_ACTIONS, rules.sixes),
            outcomes=tuple(names(rules, HAND_SIZE)),
            limits=hosting.Limits(most, _MOST_DECISIONS, _MOST_HANDS),
            reload=functools.partial(_registered, given),
        )

    @functools.cached_property
    def round_game(self) -> Game:
        """The rules. Under other rule options, the first use solves the later scores."""
        return as_game(self.score, rules=self.rules, redeal=self.settings["redeal"])

    def policy_of(self, solution: Solution) -> Policy:
        """A solution's advice as a policy. It serves the game with or without the redeal."""
        return Policy(self, self.reload, functools.partial(_advised_mix, solution))

    def root(self) -> RoundNode:
        return RoundNode(self.round_game, RoundState())

    def after(self, node: RoundNode, move: Hand | str) -> RoundNode:
        if isinstance(node.turn, Chance) and move not in node.turn.outcomes:
            raise InputError(f"the pack cannot deal {' '.join(move)} here")
        return RoundNode(self.round_game, self.round_game.after(node.deal, move))

    def payoffs(self, node: RoundNode) -> list[float]:
        assert isinstance(node.turn, End)
        return [float(node.turn.payoff), -float(node.turn.payoff)]

    def resampled(self, state: hosting.State, player: int, rng: random.Random) -> Iterator[Any]:
        """The other's hands are drawn as the pack deals them, given the cards that he played."""
        hands, steps = state.now.deal.hands, state.full_history()
        his_actions = (self.actions[step.action] for step in steps if step.player == 1 - player)
        played = Counter(action for action in his_actions if action not in SPOKEN)

        def drawn(place: int) -> Hand:
            own = place - place % 2 + player  # The player's hand in the same deal.
            chances = draws(self.rules, hands[own] if own < len(hands) else ())
            is_thrown_in = place < len(hands) - 2  # For a redeal, so none of it was played.
            fitting = [hand for hand in chances if is_thrown_in or played <= Counter(hand)]
            return rng.choices(fitting, [float(chances[hand]) for hand in fitting])[0]

        dealt = (hand if at % 2 == player else drawn(at) for at, hand in enumerate(hands))
        for step in steps:
            is_chance = step.player == pyspiel.PlayerId.CHANCE
            yield next(dealt) if is_chance else self.actions[step.action]

    @staticmethod
    def observation(node: RoundNode, player: int, parts: hosting.Observed) -> str:
        hands, played = node.deal
        played = played if parts.public else None
        if parts.private:
            return RoundState(hands, played).seen_by(player)
        return " ".join(played.history) if played else ""

    @staticmethod
    def encode(
        node: RoundNode, player: int, parts: hosting.Observed, tensors: dict[str, Any]
    ) -> None:
        hands, played = node.deal
        if parts.private:
            tensors["seat"][player] = 1
            for number, hand in enumerate(hands[player::2]):
                cards = respelt(hand, sixes=False)
                tensors["hands"][number] = [cards.count(rank) for rank in RANKS]
        if parts.public and played:
            for step, action in enumerate(respelt(played.history, sixes=False)):
                tensors["history"][step, _ACTIONS.index(action)] = 1


def _advised_mix(solution: Solution, state: hosting.State) -> dict[int, float]:
    mix = RoundPolicy(solution).action_probabilities(state.now.deal)
    actions = state.get_game().actions
    return {action: mix[actions[action]] for action in state.legal_actions()}


def _registered(settings: dict[str, Any]) -> Any:
    return pyspiel.load_game(LeTruc.name, settings)


LeTruc.register()


__getattr__ = finder(__name__)  # Old pickles name classes that were here.
