"""Where a game comes from, and the walk that reads any game once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from cardsolve._efg.builder import Builder, pack_end
from cardsolve._efg.form import WholeGame
from cardsolve._efg.policies import Mixes
from cardsolve._efg.protocol import Chance, Decision, End, Game, Turn
from cardsolve._efg.size import MAX_DEPTH, Meter, refusal_of, too_deep
from cardsolve._efg.turns import actions_of, moves_of, not_a_turn, outcomes_of, payoff_of

Visitor = Callable[[Any, Decision], None]


class Source(ABC):
    """A `cardsolve.Game` that can be read into sequence form. Some kinds know a quicker way.

    Attributes:
        title: What to call it in a file.
        total: What the two players' payoffs add up to.
        openspiel_game: The `pyspiel.Game`, if it is one, with its moves in turn.
        openspiel_name: What may load that again. A game's own text does not always.
    """

    title: str
    total: float = 0.0
    openspiel_game: Any = None
    openspiel_name: str | None = None

    @abstractmethod
    def start(self) -> Any:
        """As in a `Game`."""

    @abstractmethod
    def turn(self, state: Any) -> Turn:
        """As in a `Game`."""

    @abstractmethod
    def after(self, state: Any, move: Any) -> Any:
        """As in a `Game`."""

    def moves(self, state: Any) -> Sequence[Any]:
        """The outcomes or actions that lead on from a state."""
        return moves_of(self.turn(state))

    def names(self, state: Any, turn: Decision) -> Sequence[str]:
        """What the game calls the actions of a decision."""
        return [str(action) for action in actions_of(turn)]

    def ask(self, policy: Any, state: Any, turn: Decision) -> Any:
        """The mix that an object like OpenSpiel's policies gives in a state."""
        return policy.action_probabilities(state)

    def read(self, max_nodes: int, visit: Visitor | None = None) -> WholeGame:
        """Enumerate the game. `visit` is given one state of each information set."""

        def on_new_set(state: Any, turn: Decision) -> Sequence[str]:
            if visit:
                visit(state, turn)
            return self.names(state, turn)

        builder, meter = Builder(on_new_set), Meter(self, max_nodes)
        nodes = self._walk(builder, meter)
        whole = builder.finish(self.total)
        meter.finish(nodes)
        return whole

    def read_with(self, mixes: Mixes, max_nodes: int) -> tuple[WholeGame, Mixes]:
        """The game, and a user's mixes under the keys of its information sets."""
        return self.read(max_nodes), mixes

    def _walk(self, builder: Builder, meter: Meter) -> int:
        """Tell the builder of every decision and every end, and return the number of nodes."""
        turn_of, after, add_end = self.turn, self.after, builder.ends.extend
        waiting = [(self.start(), 0, 0, 1.0, 0)]
        nodes, due = 0, meter.check(0)
        while waiting:
            state, row_0, row_1, chance, depth = waiting.pop()
            nodes += 1
            if nodes >= due:
                due = meter.check(nodes)
            turn = turn_of(state)
            if isinstance(turn, End):
                add_end(pack_end(row_0, row_1, chance, payoff_of(turn)))
                continue

            depth += 1
            if depth > MAX_DEPTH:
                raise too_deep()
            if isinstance(turn, Decision):
                try:
                    parent = {0: row_0, 1: row_1}[turn.player]
                    first = builder.set_at(state, turn, parent).first
                except (KeyError, TypeError):
                    actions_of(turn)  # This names the fault.
                    raise
                rows = enumerate(turn.actions, first)
                if turn.player:
                    steps = [(after(state, move), row_0, row, chance, depth) for row, move in rows]
                else:
                    steps = [(after(state, move), row, row_1, chance, depth) for row, move in rows]
            elif isinstance(turn, Chance):
                steps = [
                    (after(state, outcome), row_0, row_1, chance * share, depth)
                    for outcome, share in outcomes_of(turn)
                ]
            else:
                raise not_a_turn(turn)
            waiting += reversed(steps)
        return nodes


class OwnGame(Source):
    """A game that a user wrote, or a round of Le Truc."""

    def __init__(self, game: Game) -> None:
        self._game, self.title = game, type(game).__name__

    def start(self) -> Any:
        return self._game.start()

    def turn(self, state: Any) -> Turn:
        return self._game.turn(state)

    def after(self, state: Any, move: Any) -> Any:
        return self._game.after(state, move)

    def read(self, max_nodes: int, visit: Visitor | None = None) -> WholeGame:
        check_known_size(self._game, max_nodes)
        return super().read(max_nodes, visit)


def check_known_size(game: Any, max_nodes: int) -> None:
    """Refuse one of our own games that can count its nodes much sooner than a walk would."""
    has_more = getattr(game, "_has_more_nodes_than", None)
    if has_more and has_more(max_nodes):
        raise refusal_of(OwnGame(game), max_nodes)
