"""A round of Le Truc as the OpenSpiel game `le_truc`. Importing this module registers it."""

import dataclasses
import functools
import random
from collections import Counter
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from cardsolve._core.errors import InputError
from cardsolve._efg.protocol import Chance, Decision, End, Game
from cardsolve._efg.turns import outcomes_of
from cardsolve._interop.openspiel.hosting import Observed, game_type, observed
from cardsolve._interop.openspiel.library import pyspiel
from cardsolve._interop.openspiel.solved import Policy
from cardsolve.truc._game.rounds import as_game
from cardsolve.truc._rules.hands import names
from cardsolve.truc._rules.notation import SPOKEN
from cardsolve.truc._rules.rules import HAND_SIZE, RANKS, Rules, checked_score, ladder
from cardsolve.truc._rules.sixes import respelt
from cardsolve.truc._solution.solution import Solution
from cardsolve.truc._tree.as_game import RoundPolicy, RoundState, draws

# Action 0 is never the only legal one, which OpenSpiel's PolicyBot would take for no action.
_ACTIONS = (*SPOKEN, *RANKS)
_LONGEST = 2 + 2 * HAND_SIZE * 3  # A redeal, then a bet, its answer and a card, six times.
_DEFAULTS: dict[str, Any] = dataclasses.asdict(Rules()) | {
    "non_dealer_score": 0,
    "dealer_score": 0,
    "points": False,
    "redeal": False,
}

_TYPE = game_type("le_truc", "Le Truc, one round", _DEFAULTS, tensors=True)


class LeTruc(pyspiel.Game):  # type: ignore[misc]
    """The game. A chance outcome is the number of a hand, and an action one of `actions`."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.settings = given = _DEFAULTS | (params or {})
        self.rules = Rules(*(given[field.name] for field in dataclasses.fields(Rules)))
        score = checked_score((given["non_dealer_score"], given["dealer_score"]), self.rules)
        self.score = None if given["points"] else score
        self.actions = respelt(_ACTIONS, self.rules.sixes)
        self.hand_numbers = names(self.rules.ranks, HAND_SIZE, self.rules.sixes)
        self.hands = tuple(self.hand_numbers)
        most = float(ladder(self.rules.doubling)[-1]) if given["points"] else 0.5
        info = pyspiel.GameInfo(
            num_distinct_actions=len(_ACTIONS),
            max_chance_outcomes=len(self.hands),
            num_players=2,
            min_utility=-most,
            max_utility=most,
            utility_sum=0.0,
            max_game_length=_LONGEST,
        )
        super().__init__(_TYPE, info, given)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without this, a game written in Python loses its attributes when pickled."""
        return _registered, (self.settings,)

    @functools.cached_property
    def round_game(self) -> Game:
        """The rules. Under other rule options, the first use solves the later scores."""
        return as_game(self.score, rules=self.rules, redeal=self.settings["redeal"])

    def policy_of(self, solution: Solution) -> Policy:
        """A solution's advice as a policy. It serves the game with or without the redeal."""
        find_game = functools.partial(_registered, self.settings)
        return Policy(self, find_game, functools.partial(_advised_mix, solution))

    def new_initial_state(self) -> "LeTrucState":
        """The state before the deal."""
        return LeTrucState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Two hands, dealt twice at most."""
        return 4

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        """All that a player knows, or its public or its private part."""
        return _Observer(observed(_TYPE.short_name, iig_obs_type, params))


class _Frozen:
    """A state that never changes, so that OpenSpiel's clones can share it."""

    def __init__(self, game: Game, deal: RoundState) -> None:
        self.deal, self.turn = deal, game.turn(deal)

    def __deepcopy__(self, _: object) -> Self:
        return self


class LeTrucState(pyspiel.State):  # type: ignore[misc]
    """A state, with the methods that OpenSpiel asks for."""

    def __init__(self, game: LeTruc) -> None:
        super().__init__(game)
        self.now = _Frozen(game.round_game, RoundState())

    def current_player(self) -> Any:
        turn = self.now.turn
        if isinstance(turn, Decision):
            return turn.player
        return pyspiel.PlayerId.CHANCE if isinstance(turn, Chance) else pyspiel.PlayerId.TERMINAL

    def is_terminal(self) -> bool:
        return isinstance(self.now.turn, End)

    def returns(self) -> list[float]:
        payoff = float(self.now.turn.payoff) if isinstance(self.now.turn, End) else 0.0
        return [payoff, -payoff]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        assert isinstance(self.now.turn, Chance)
        numbers = self.get_game().hand_numbers
        return [(numbers[hand], float(chance)) for hand, chance in outcomes_of(self.now.turn)]

    def _legal_actions(self, _player: int) -> list[int]:
        assert isinstance(self.now.turn, Decision)
        return sorted(map(self.get_game().actions.index, self.now.turn.actions))

    def _apply_action(self, action: int) -> None:
        game = self.get_game()
        moves = game.hands if isinstance(self.now.turn, Chance) else game.actions
        if not 0 <= action < len(moves):
            raise InputError(f"there is no action {action} here")
        move = moves[action]
        if isinstance(self.now.turn, Chance) and move not in self.now.turn.outcomes:
            raise InputError(f"the pack cannot deal {' '.join(move)} here")
        self.now = _Frozen(game.round_game, game.round_game.after(self.now.deal, move))

    def _action_to_string(self, player: int, action: int) -> str:
        game, dealing = self.get_game(), player == pyspiel.PlayerId.CHANCE
        return " ".join(game.hands[action]) if dealing else str(game.actions[action])

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "LeTrucState":
        """A state that looks the same to a player, with the other's cards dealt afresh."""
        game, rng, hands = self.get_game(), random.Random(sampler()), self.now.deal.hands
        steps = [(step.player, step.action) for step in self.full_history()]
        said = (game.actions[action] for mover, action in steps if mover == 1 - player)
        shown = Counter(action for action in said if action not in SPOKEN)
        state: LeTrucState = game.new_initial_state()
        for mover, action in steps:
            dealt = len(state.now.deal.hands)
            if mover == pyspiel.PlayerId.CHANCE and dealt % 2 != player:
                own = dealt - dealt % 2 + player  # The player's hand in the same deal.
                chances = draws(game.rules, hands[own] if own < len(hands) else ())
                is_played = dealt >= len(hands) - 2  # And was not thrown in for a redeal.
                fitting = [hand for hand in chances if not is_played or shown <= Counter(hand)]
                (hand,) = rng.choices(fitting, [float(chances[each]) for each in fitting])
                action = game.hand_numbers[hand]
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        return f"{self.now.deal.seen_by(0)}\n{self.now.deal.seen_by(1)}"


def _advised_mix(solution: Solution, state: LeTrucState) -> dict[int, float]:
    mix, actions = (
        RoundPolicy(solution).action_probabilities(state.now.deal),
        state.get_game().actions,
    )
    return {action: mix[actions[action]] for action in state.legal_actions()}


class _Observer:
    """The seat, the count of each rank in each hand dealt to it, and each action, one-hot."""

    def __init__(self, parts: Observed) -> None:
        self._parts = parts
        shapes = {"seat": (2,), "hands": (2, len(RANKS)), "history": (_LONGEST, len(_ACTIONS))}
        ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        pieces = zip(shapes.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: part.reshape(shape) for (name, shape), part in pieces}

    def set_from(self, state: LeTrucState, player: int) -> None:
        hands, played = state.now.deal
        self.tensor[:] = 0
        self.dict["seat"][player] = self._parts.private
        for number, hand in enumerate(hands[player::2] if self._parts.private else ()):
            self.dict["hands"][number] = [respelt(hand, sixes=False).count(rank) for rank in RANKS]
        history = played.history if played and self._parts.public else ()
        for step, action in enumerate(respelt(history, sixes=False)):
            self.dict["history"][step, _ACTIONS.index(action)] = 1

    def string_from(self, state: LeTrucState, player: int) -> str:
        hands, played = state.now.deal
        played = played if self._parts.public else None
        if self._parts.private:
            return RoundState(hands, played).seen_by(player)
        return " ".join(played.history) if played else ""


pyspiel.register_game(_TYPE, LeTruc)


def _registered(settings: dict[str, Any]) -> Any:
    return pyspiel.load_game(_TYPE.short_name, settings)
