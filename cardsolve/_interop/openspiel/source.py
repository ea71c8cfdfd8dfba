"""An OpenSpiel game, and a policy for it, as ours."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from cardsolve._core.errors import InputError
from cardsolve._efg.builder import Builder
from cardsolve._efg.form import WholeGame
from cardsolve._efg.protocol import Chance, Decision, End, Turn
from cardsolve._efg.size import MAX_DEPTH, Meter, too_deep
from cardsolve._efg.source import Source, Visitor, check_known_size
from cardsolve._efg.turns import outcomes_of
from cardsolve._interop.openspiel.library import ERRORS, load_game, pyspiel, refusal, without_echo

_TYPE = pyspiel.GameType
_TRIAL_MOVES = 50
_TERMINAL, _CHANCE = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)

_log = logging.getLogger("cardsolve")


def _objection(game: Any) -> str | None:
    kind = game.get_type()
    if game.num_players() != 2:
        count = game.num_players()
        return f"it has {count} player{'s' * (count != 1)}, and cardsolve needs two players"
    if kind.utility not in (_TYPE.Utility.ZERO_SUM, _TYPE.Utility.CONSTANT_SUM):
        return "it is general-sum, and cardsolve needs a zero-sum game"
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        return "it samples its chance moves, and does not list their probabilities"
    if not kind.provides_information_state_string:
        return "it has no information-state strings, which tell what each player knows"
    return None


class OpenSpielGame(Source):
    """An OpenSpiel game. Simultaneous moves are taken in turn, unseen."""

    _has_scaled = False

    def __init__(self, game: Any) -> None:
        self.openspiel_name = str(game)
        game = load_game(game) if isinstance(game, str) else game
        if objection := _objection(game):
            raise InputError(f"cannot solve {game.get_type().short_name}: {objection}")
        if game.get_type().dynamics == _TYPE.Dynamics.SIMULTANEOUS:
            game = pyspiel.convert_to_turn_based(game)
        self.openspiel_game, self.title, self.total = game, str(game), game.utility_sum() or 0.0
        if type(game).__module__ == pyspiel.__name__:
            self._try_a_few_moves()

    def _try_a_few_moves(self) -> None:
        """Most parameters that fail in play do so at once, where the echo can be held back."""
        with self.playing(), without_echo():
            state = self.start()
            for _ in range(_TRIAL_MOVES):
                if moves := state.legal_actions():
                    state = self.after(state, moves[0])

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Name the game in OpenSpiel's errors, since some parameters fail only in play."""
        try:
            yield
        except ERRORS as error:
            *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
            if isinstance(error, InputError) or raiser.f_globals is not globals():
                raise
            raise refusal(f"play {self.openspiel_game}", error) from None

    def start(self) -> Any:
        """The first state."""
        return self.openspiel_game.new_initial_state()

    def turn(self, state: Any) -> Turn:
        """What happens in a state."""
        player = state.current_player()
        if player == _TERMINAL:
            return End(self._payoff(*state.returns()))
        if player == _CHANCE:
            return Chance(state.chance_outcomes())
        return Decision(player, state.information_state_string(player), state.legal_actions())

    def after(self, state: Any, move: int) -> Any:
        """The state after an action or an outcome of chance."""
        return state.child(move)

    def names(self, state: Any, turn: Decision) -> Sequence[str]:
        """What OpenSpiel calls each action."""
        return [state.action_to_string(turn.player, action) for action in turn.actions]

    def ask(self, policy: Any, state: Any, turn: Decision) -> Any:
        """What a policy does in a state, or None if it does not know the state.

        Where moves are simultaneous, it may be for the game itself or for the form in turns.
        """
        game = getattr(policy, "__dict__", {}).get("game")
        with suppress(KeyError):
            if not game or game.get_type().dynamics != _TYPE.Dynamics.SIMULTANEOUS:
                return policy.action_probabilities(state)
            if hasattr(state, "simultaneous_game_state"):
                mix = policy.action_probabilities(state.simultaneous_game_state(), turn.player)
                return self._scaled_to_one(mix, turn)
        return None

    def _scaled_to_one(self, mix: dict[int, float], turn: Decision) -> dict[int, float]:
        """A mix at a simultaneous move, as OpenSpiel's own best response takes it."""
        total = sum(mix.values())
        if not 0 < total < 1 - 1e-6:
            return mix
        if not self._has_scaled:
            _log.warning(
                "Player %d's legal actions have only %.3g of the probability at %r, so such mixes "
                "are scaled up. A TabularPolicy keeps one row for players whose information reads "
                "alike; make it for pyspiel.convert_to_turn_based(game) instead.",
                *(turn.player, total, turn.information),
            )
            self._has_scaled = True
        return {action: chance / total for action, chance in mix.items()}

    def moves(self, state: Any) -> Sequence[Any]:
        """What leads on from a state. This spares making its information."""
        return super().moves(state) if state.is_chance_node() else state.legal_actions()

    def read(self, max_nodes: int, visit: Visitor | None = None) -> WholeGame:
        """Enumerate the game."""
        check_known_size(getattr(self.openspiel_game, "round_game", None), max_nodes)
        return super().read(max_nodes, visit)

    def _payoff(self, first: float, second: float) -> float:
        if abs(first + second - self.total) > 1e-6 * (1 + abs(first)):
            raise InputError(f"the game is general-sum: one ending pays {first} and {second}")
        return first

    def _walk(self, builder: Builder, meter: Meter) -> int:
        """The general walk makes a `Turn` and a copy of each state, which takes most of its time.

        Here a state is changed in place by its last move. That is safe because the walk is depth
        first, so by then the other moves have had their copies.
        """
        sets, add_end, total = builder.sets, builder.ends.extend, self.total
        nodes, due = 0, meter.check(0)
        # Each: a state, its move, whether that is its last, both rows, the chance and the depth.
        waiting: list[tuple[Any, int, bool, int, int, Any, int]] = []
        wait, state, row_0, row_1, chance, depth = waiting.append, self.start(), 0, 0, 1.0, 0
        while True:
            nodes += 1
            if nodes >= due:
                due = meter.check(nodes)
            player = state.current_player()
            if player == _TERMINAL:
                first, second = state.returns()
                payoff = first if first + second == total else self._payoff(first, second)
                add_end((row_0, row_1, chance, payoff))
            elif (depth := depth + 1) > MAX_DEPTH:
                raise too_deep()
            elif player == _CHANCE:
                is_last = True
                for outcome, share in reversed(outcomes_of(Chance(state.chance_outcomes()))):
                    wait((state, outcome, is_last, row_0, row_1, chance * share, depth))
                    is_last = False
            else:
                information, actions = state.information_state_string(player), state.legal_actions()
                known, parent = sets[player].get(information), row_1 if player else row_0
                if known is None or known.parent != parent or known.actions != tuple(actions):
                    known = builder.set_at(state, Decision(player, information, actions), parent)
                row, is_last = known.first + len(actions), True
                for action in reversed(actions):
                    row -= 1
                    if player:
                        wait((state, action, is_last, row_0, row, chance, depth))
                    else:
                        wait((state, action, is_last, row, row_1, chance, depth))
                    is_last = False

            if not waiting:
                return nodes
            state, move, is_last, row_0, row_1, chance, depth = waiting.pop()
            if is_last:
                state.apply_action(move)
            else:
                state = state.child(move)
