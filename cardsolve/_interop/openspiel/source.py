"""An OpenSpiel game, and a policy for it, as ours."""

import logging
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from cardsolve._core.errors import InputError
from cardsolve._efg.builder import Builder, pack_end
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
        """As the general walk, in under half its time.

        It makes no `Turn` of a state, and notes each end as soon as it is made. Once a state's
        other moves have had their copies of it, its first move is made in place.
        """
        start = self.start()
        if start.is_terminal():
            return super()._walk(builder, meter)
        sets, add_end, total = builder.sets, builder.ends.extend, self.total
        waiting = [(start, start.current_player(), 0, 0, 1.0, 1)]
        nodes, due = 1, meter.check(0)
        while waiting:
            state, player, row_0, row_1, before, depth = waiting.pop()
            if depth > MAX_DEPTH:
                raise too_deep()
            if player == _CHANCE:
                moves, shares = zip(*outcomes_of(Chance(state.chance_outcomes())), strict=True)
            else:
                information = state.information_state_string(player)
                moves = tuple(state.legal_actions())
                known, parent = sets[player].get(information), row_1 if player else row_0
                if known is None or known.parent != parent or known.actions != moves:
                    known = builder.set_at(state, Decision(player, information, moves), parent)
                first_row, chance = known.first, before
            at = len(moves)
            nodes += at
            if nodes >= due:
                due = meter.check(nodes)

            while at:  # Backwards, so that the first move is the next to be followed.
                at -= 1
                if player == 0:
                    row_0 = first_row + at
                elif player == 1:
                    row_1 = first_row + at
                else:
                    chance = before * shares[at]
                if at:
                    child = state.child(moves[at])
                else:
                    child = state
                    child.apply_action(moves[at])
                if (mover := child.current_player()) != _TERMINAL:
                    waiting.append((child, mover, row_0, row_1, chance, depth + 1))
                    continue
                first, second = child.returns()
                payoff = first if first + second == total else self._payoff(first, second)
                add_end(pack_end(row_0, row_1, chance, payoff))
        return nodes
