"""Read an OpenSpiel game into sequence form, and an OpenSpiel policy into a table."""

import functools
import logging
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from cardsolve._cfr.general.game import Chance, Decision, End, Turn, outcomes_of
from cardsolve._cfr.general.reader import (
    Builder,
    GameTree,
    Visitor,
    check_known_size,
    pack_terminal,
)
from cardsolve._cfr.general.sequence_form import GivenPolicy, LabelledGame, checked_distribution
from cardsolve._cfr.general.size import MAX_DEPTH, SizeGuard, too_deep
from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.library import ERRORS, load_game, pyspiel, refusal, without_echo

_TYPE = pyspiel.GameType
_TRIAL_MOVES = 50
_TERMINAL, _CHANCE = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)

_log = logging.getLogger("cardsolve")


def _simultaneous_state(state: Any) -> Any:
    """The original game's state behind a state of its turn-based form, or else the state itself.

    OpenSpiel only lends it: to use it once `state` is freed crashes the process.
    """
    return state.simultaneous_game_state() if hasattr(state, "simultaneous_game_state") else state


def _has_perfect_information(game: Any) -> bool:
    kind = game.get_type()
    if kind.short_name == "turn_based_simultaneous_game":  # It hides the move that is being made.
        start = game.new_initial_state()
        kind = _simultaneous_state(start).get_game().get_type()
    return bool(kind.information == _TYPE.Information.PERFECT_INFORMATION)


def information_in(game: Any) -> Callable[[Any, int], str]:
    """The function that tells what a player knows in a state of a game.

    A game without information-state strings hides nothing, so he knows its history.
    """
    if game.get_type().provides_information_state_string:
        return lambda state, player: state.information_state_string(player)
    return lambda state, _: _simultaneous_state(state).history_str()


def _tabular_key(state: Any, player: int) -> Any:
    """What OpenSpiel's `TabularPolicy` calls a state."""
    kind = state.get_game().get_type()
    if kind.provides_information_state_string:
        return state.information_state_string(player)
    return state.observation_string(player) if kind.provides_observation_string else str(state)


def _why_unsolvable(game: Any) -> str | None:
    kind = game.get_type()
    if (count := game.num_players()) != 2:
        players = "1 player" if count == 1 else f"{count} players"
        return f"it has {players}, and cardsolve needs two players"
    if kind.utility not in (_TYPE.Utility.ZERO_SUM, _TYPE.Utility.CONSTANT_SUM):
        return "it is general-sum, and cardsolve needs a zero-sum game"
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        return "it samples its chance moves, and does not list their probabilities"
    if not kind.provides_information_state_string and not _has_perfect_information(game):
        return "it hides information, and has no information-state strings to tell who knows what"
    return None


class OpenSpielGame(GameTree):
    """An OpenSpiel game. Simultaneous moves are taken in turn, unseen."""

    _has_warned = False

    def __init__(self, game: Any) -> None:
        self.openspiel_name = str(game)
        game = load_game(game) if isinstance(game, str) else game
        if reason := _why_unsolvable(game):
            raise InputError(f"cannot solve {game.get_type().short_name}: {reason}")
        if game.get_type().dynamics == _TYPE.Dynamics.SIMULTANEOUS:
            game = pyspiel.convert_to_turn_based(game)
        self.openspiel_game, self.title, self.total = game, str(game), game.utility_sum() or 0.0
        self._information = information_in(game)
        if type(game).__module__ == pyspiel.__name__:
            self._try_a_few_moves()

    def _try_a_few_moves(self) -> None:
        """Bad parameters mostly fail in the first moves. Fail here, where C++ can be kept quiet."""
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
            # C++ has no frame, so its errors seem to come from this file. Others are the user's.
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
        return Decision(player, self._information(state, player), state.legal_actions())

    def after(self, state: Any, move: int) -> Any:
        """The state after an action or an outcome of chance."""
        return state.child(move)

    def names(self, state: Any, turn: Decision) -> Sequence[str]:
        """What OpenSpiel calls each action."""
        return [state.action_to_string(turn.player, action) for action in turn.actions]

    def _ask(self, policy: Any, state: Any, turn: Decision) -> Any:
        """What a policy does in a state, or None if it does not know the state.

        Where moves are simultaneous, it may be for the game itself or for its turn-based form.
        """
        game = getattr(policy, "__dict__", {}).get("game")
        with suppress(KeyError):
            if not game or game.get_type().dynamics != _TYPE.Dynamics.SIMULTANEOUS:
                return policy.action_probabilities(state)
            if hasattr(state, "simultaneous_game_state"):
                mix = policy.action_probabilities(state.simultaneous_game_state(), turn.player)
                return self._scaled_to_one(mix, turn)
        return None

    def _look_up(self, tables: GivenPolicy, state: Any, turn: Decision) -> Any:
        """The mix that a mapping has for a decision, under our key or a `TabularPolicy`'s.

        Where moves are simultaneous, that may be for the game itself or for its turn-based form.
        """
        table = tables[turn.player]
        if turn.information in table:
            return table[turn.information]
        if (key := _tabular_key(state, turn.player)) in table:
            return table[key]
        if (key := _tabular_key(_simultaneous_state(state), turn.player)) not in table:
            return None
        row = checked_distribution(table[key], turn.player, key)
        return self._scaled_to_one({action: row.get(action, 0) for action in turn.actions}, turn)

    def _scaled_to_one(self, mix: dict[Any, float], turn: Decision) -> dict[Any, float]:
        """Normalise a simultaneous move's mix, as OpenSpiel's own best response does."""
        total = sum(mix.values())
        if not 0 < total < 1 - 1e-6:
            return mix
        if not self._has_warned:
            _log.warning(
                "Player %d's legal actions have only %.3g of the probability at %r, so such mixes "
                "are scaled up. A TabularPolicy keeps one row for players whose information reads "
                "alike; make it for pyspiel.convert_to_turn_based(game) instead.",
                *(turn.player, total, turn.information),
            )
            self._has_warned = True
        return {action: chance / total for action, chance in mix.items()}

    def moves(self, state: Any) -> Sequence[Any]:
        """The outcomes or actions at a state, without the cost of its information string."""
        return super().moves(state) if state.is_chance_node() else state.legal_actions()

    def read(self, max_nodes: int, visit: Visitor | None = None) -> LabelledGame:
        """As for any game, but Le Truc knows its size through OpenSpiel too."""
        check_known_size(getattr(self.openspiel_game, "round_game", None), max_nodes)
        return super().read(max_nodes, visit)

    def read_with_table(
        self, max_nodes: int, table: GivenPolicy
    ) -> tuple[LabelledGame, GivenPolicy]:
        """As for any game, but the table may be keyed as a `TabularPolicy` is."""
        return self._read_tabulating(max_nodes, functools.partial(self._look_up, table))

    def read_with_policy(self, max_nodes: int, policy: Any) -> tuple[LabelledGame, GivenPolicy]:
        """As for any game, but the policy may be for simultaneous moves."""
        return self._read_tabulating(max_nodes, functools.partial(self._ask, policy))

    def _payoff(self, first: float, second: float) -> float:
        if abs(first + second - self.total) > 1e-6 * (1 + abs(first)):
            raise InputError(f"the game is general-sum: one ending pays {first} and {second}")
        return first

    def _walk(self, builder: Builder, guard: SizeGuard) -> int:
        """`GameTree._walk`, in under half its time.

        It makes no `Turn` objects, and never puts a terminal state on the stack. It also saves one
        copy of each state, by applying the first move in place once the others have their copies.
        """
        start = self.start()
        if start.is_terminal():
            return super()._walk(builder, guard)
        infosets, add_terminal, total = builder.infosets, builder.terminals.extend, self.total
        information_of = self._information
        stack = [(start, start.current_player(), 0, 0, 1.0, 1)]
        nodes, next_check = 1, guard.check(0)
        while stack:
            state, player, last_0, last_1, chance_above, depth = stack.pop()
            if depth > MAX_DEPTH:
                raise too_deep()
            if player == _CHANCE:
                moves, chances = zip(*outcomes_of(Chance(state.chance_outcomes())), strict=True)
            else:
                information = information_of(state, player)
                moves = tuple(state.legal_actions())
                infoset, parent = infosets[player].get(information), last_1 if player else last_0
                if infoset is None or infoset.parent != parent or infoset.actions != moves:
                    turn = Decision(player, information, moves)  # A new set, or a fault to name.
                    infoset = builder.infoset_at(state, turn, parent)
                first_sequence, chance = infoset.first, chance_above
            at = len(moves)
            nodes += at
            if nodes >= next_check:
                next_check = guard.check(nodes)

            while at:  # Backwards, so that the first move is the next to be followed.
                at -= 1
                if player == 0:
                    last_0 = first_sequence + at
                elif player == 1:
                    last_1 = first_sequence + at
                else:
                    chance = chance_above * chances[at]
                if at:
                    child = state.child(moves[at])
                else:
                    child = state
                    child.apply_action(moves[at])
                if (mover := child.current_player()) != _TERMINAL:
                    stack.append((child, mover, last_0, last_1, chance, depth + 1))
                    continue
                first, second = child.returns()
                payoff = first if first + second == total else self._payoff(first, second)
                add_terminal(pack_terminal(last_0, last_1, chance, payoff))
        return nodes
