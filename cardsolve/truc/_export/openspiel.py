"""A round of Le Truc or a relative as an OpenSpiel game. Importing this module registers them."""

import dataclasses
import functools
import json
import random
import urllib.parse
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
    is_le_truc,
    ladder,
    respelt,
    round_rules,
)
from cardsolve.truc._rules.situation import DOWN, face_down, is_down
from cardsolve.truc._tree.as_game import (
    ANY_VARIANT,
    OPENSPIEL_GAMES,
    RoundPolicy,
    RoundState,
    draws,
    openspiel_parameters,
)

_MOST_DECISIONS = 2 + 2 * HAND_SIZE * 3  # A redeal, then a bet, its answer and a card, six times.
_MOST_HANDS = 4  # Two, dealt twice.
_ROUND = {"non_dealer_score": 0, "dealer_score": 0, "points": False, "redeal": False}


def _cards(rules: Rules) -> Hand:
    """The cards that have numbers. Every pack of Le Truc's is numbered as the whole one."""
    return respelt(RANKS, rules.sixes) if is_le_truc(rules) else rules.cards


def _actions(rules: Rules) -> tuple[str, ...]:
    """Every action, in the order of their numbers."""
    if not rules.stakes:
        return *SPOKEN, *_cards(rules)
    hidden = map(face_down, rules.cards) if rules.face_down else ()
    return "accept", "concede", *dict.fromkeys(rules.bets or ["raise"]), *rules.cards, *hidden


class RoundNode(hosting.Node):
    """A state of the round as a `cardsolve.Game`."""

    def __init__(self, game: Game, deal: RoundState) -> None:
        self.deal, self.turn = deal, game.turn(deal)

    def __str__(self) -> str:
        return f"{self.deal.seen_by(0)}\n{self.deal.seen_by(1)}"


class TrucGame(hosting.Game):
    """Chance deals a whole hand at a time. Each game of the family is registered as a subclass."""

    has_tensors = True

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.settings = given = self.defaults | (params or {})
        self.rules = rules = round_rules(_rules_of(self.name, given))
        score = checked_score((given["non_dealer_score"], given["dealer_score"]), rules)
        self.score = None if given["points"] else score
        most = float(ladder(rules)[-1]) if given["points"] else 0.5
        actions = _actions(rules)
        self._observed = (*actions, DOWN) if rules.face_down else actions
        super().__init__(
            given,
            actions=actions,
            outcomes=tuple(names(rules, HAND_SIZE)),
            limits=hosting.Limits(most, _MOST_DECISIONS, _MOST_HANDS),
            reload=functools.partial(_registered, given, self.name),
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
        """The other's hands are drawn as the pack deals them, given the cards that he showed.

        Those that he played face down are drawn again from the rest of his hand.
        """
        hands, steps = state.now.deal.hands, state.full_history()
        his_actions = (self.actions[step.action] for step in steps if step.player == 1 - player)
        played = Counter(action for action in his_actions if action in self.rules.cards)

        def drawn(place: int) -> Hand:
            own = place - place % 2 + player  # The player's hand in the same deal.
            chances = draws(self.rules, hands[own] if own < len(hands) else ())
            is_thrown_in = place < len(hands) - 2  # For a redeal, so none of it was played.
            fitting = [hand for hand in chances if is_thrown_in or played <= Counter(hand)]
            return rng.choices(fitting, [float(chances[hand]) for hand in fitting])[0]

        dealt = [hand if at % 2 == player else drawn(at) for at, hand in enumerate(hands)]
        unshown = (
            [*(Counter(dealt[1 - player]) - played).elements()] if state.now.deal.round else []
        )
        rng.shuffle(unshown)
        for step in steps:
            if step.player == pyspiel.PlayerId.CHANCE:
                yield dealt.pop(0)
            elif step.player != player and is_down(self.actions[step.action]):
                yield face_down(unshown.pop())
            else:
                yield self.actions[step.action]

    @staticmethod
    def observation(node: RoundNode, player: int, parts: hosting.Observed) -> str:
        hands, played = node.deal
        if parts.private:
            return RoundState(hands, played if parts.public else None).seen_by(player)
        return " ".join(_history(node, player, parts))

    def tensor_shapes(self) -> dict[str, tuple[int, ...]]:
        """The seat, the count of each card in each hand that it was dealt, and each action."""
        return {
            "seat": (2,),
            "hands": (2, len(_cards(self.rules))),
            "history": (_MOST_DECISIONS, len(self._observed)),
        }

    def encode(
        self, node: RoundNode, player: int, parts: hosting.Observed, tensors: dict[str, Any]
    ) -> None:
        if parts.private:
            tensors["seat"][player] = 1
            for number, hand in enumerate(node.deal.hands[player::2]):
                tensors["hands"][number] = [hand.count(card) for card in _cards(self.rules)]
        for step, action in enumerate(_history(node, player, parts)):
            tensors["history"][step, self._observed.index(action)] = 1


def _history(node: RoundNode, player: int, parts: hosting.Observed) -> tuple[str, ...]:
    """The actions that are observed. Which card was played face down is private."""
    played = node.deal.round
    if not played or not parts.public:
        return ()
    if parts.private:
        return played.view(player).history
    return tuple(DOWN if is_down(action) else action for action in played.history)


def _rules_of(name: str, settings: dict[str, Any]) -> Rules:
    """The rules of a registered game, with its parameters."""
    options = {option: value for option, value in settings.items() if option not in _ROUND}
    if name == ANY_VARIANT:
        return Rules(**json.loads(urllib.parse.unquote(options["rules"])))
    if options.get("vira") == "none":
        del options["vira"]
    return dataclasses.replace(OPENSPIEL_GAMES[name], **options)


def _advised_mix(solution: Solution, state: hosting.State) -> dict[int, float]:
    mix = RoundPolicy(solution).action_probabilities(state.now.deal)
    actions = state.get_game().actions
    return {action: mix[actions[action]] for action in state.legal_actions()}


def _registered(settings: dict[str, Any], name: str = "le_truc") -> Any:
    return pyspiel.load_game(name, settings)


def _register(name: str, title: str, options: dict[str, Any]) -> None:
    about = {"name": name, "title": f"{title}, one round", "defaults": options | _ROUND}
    game: Any = type(name, (TrucGame,), about)
    game.register()


for _name, _rules in OPENSPIEL_GAMES.items():
    _register(_name, _rules.name, openspiel_parameters(_rules))
_register(ANY_VARIANT, "Any game of Le Truc's family", {"rules": "{}"})

__getattr__ = finder(__name__)  # Old pickles name classes that were here.
