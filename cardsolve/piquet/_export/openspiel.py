"""A deal of Piquet as the OpenSpiel game `piquet`. Importing this module registers it.

Chance deals one card at a time. A discard or a pick is spelt out a card at a time and ended with
"done", so that the actions stay few.
"""

import functools
import random
from collections.abc import Callable, Sequence
from typing import Any, Self

from cardsolve._core.errors import InputError
from cardsolve._interop.openspiel.hosting import Observed, game_type, observed
from cardsolve._interop.openspiel.library import pyspiel
from cardsolve.piquet._rules.cards import HAND_SIZE, PACK, TALON_SIZE
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    EXCHANGE,
    LEAVE,
    PASS,
    TURN_UP,
    Rules,
    options_of,
)
from cardsolve.piquet._rules.view import View

_DONE = "done"
# Action 0 is never the only legal one, which OpenSpiel's PolicyBot would take for no action.
_ACTIONS = (ANNOUNCE, PASS, TURN_UP, LEAVE, "+", _DONE, *PACK)
_MOST_POINTS = 200.0
_LONGEST = 3 + (TALON_SIZE + 2) + 6 * (HAND_SIZE + 4) + 2 * HAND_SIZE
_DEFAULTS = {"younger_must_discard": False, "blanche_shown": False}
# The parts of a view that differ from seat to seat, and the words that a seat has spelt so far.
_PRIVATE = "seat", "to_act", "hand", "dealt", "discards", "drawn", "seen", "picks", "spelt"
_TYPE = game_type("piquet", "Piquet, one deal", _DEFAULTS, tensors=False)


def _parameters(rules: Rules) -> dict[str, Any]:
    if rules.target:
        raise InputError("the OpenSpiel game is one deal for points, so it cannot have a target")
    return options_of(rules)


class Piquet(pyspiel.Game):  # type: ignore[misc]
    """The game. Elder is player 0, and each is paid his points less the other's."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        self.rules = Rules(**_DEFAULTS | (params or {}))
        info = pyspiel.GameInfo(
            num_distinct_actions=len(_ACTIONS),
            max_chance_outcomes=len(PACK),
            num_players=2,
            min_utility=-_MOST_POINTS,
            max_utility=_MOST_POINTS,
            utility_sum=0.0,
            max_game_length=_LONGEST,
        )
        super().__init__(_TYPE, info, _parameters(self.rules))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without this, a game written in Python loses its attributes when pickled."""
        return game_of, (self.rules,)

    def new_initial_state(self) -> "PiquetState":
        """The state before the deal."""
        return PiquetState(self)

    def max_chance_nodes_in_history(self) -> int:
        """One for each card."""
        return len(PACK)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        """All that a player knows, or its public or its private part."""
        return _Observer(observed(_TYPE.short_name, iig_obs_type, params))


def _spelling(action: str) -> tuple[str, ...]:
    return *action.replace(NOTHING, "").split(), _DONE


class _Frozen:
    """A deal, and the cards dealt or words spelt towards the next step. Clones share it."""

    def __init__(self, deal: Deal | None, words: tuple[str, ...] = ()) -> None:
        self.deal, self.words = deal, words

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frozen, (self.deal, self.words)

    @property
    def spelt(self) -> bool:
        return self.deal is not None and self.deal.phase in (EXCHANGE, *CLASSES)

    @functools.cached_property
    def next_words(self) -> set[str]:
        assert self.deal is not None
        actions, at = self.deal.view().actions, len(self.words)
        if not self.spelt:
            return set(actions)
        return {words[at] for words in map(_spelling, actions) if words[:at] == self.words}


class PiquetState(pyspiel.State):  # type: ignore[misc]
    """A state, with the methods that OpenSpiel asks for."""

    def __init__(self, game: Piquet) -> None:
        super().__init__(game)
        self.now = _Frozen(None)

    def current_player(self) -> Any:
        if self.now.deal is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.now.deal.over else self.now.deal.seat

    def is_terminal(self) -> bool:
        return self.now.deal is not None and self.now.deal.over

    def returns(self) -> list[float]:
        count = self.now.deal.count if self.now.deal and self.now.deal.over else None
        lead = float(count.elder - count.younger) if count else 0.0
        return [lead, -lead]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        left = [number for number, card in enumerate(PACK) if card not in self.now.words]
        return [(number, 1 / len(left)) for number in left]

    def _legal_actions(self, _player: int) -> list[int]:
        return sorted(map(_ACTIONS.index, self.now.next_words))

    def _apply_action(self, action: int) -> None:
        deal, words = self.now.deal, self.now.words
        if not 0 <= action < len(PACK if deal is None else _ACTIONS):
            raise InputError(f"there is no {'card' if deal is None else 'action'} {action}")
        if deal is None:
            if PACK[action] in words:
                raise InputError(f"{PACK[action]} is already dealt, and the pack has one of each")
            words += (PACK[action],)
            if len(words) == len(PACK):
                deal, words = self._deal_of(words), ()
        elif (word := _ACTIONS[action]) not in self.now.next_words:
            raise InputError(f"{word!r} is not a legal action here")
        elif self.now.spelt and word != _DONE:
            words += (word,)
        else:
            deal, words = deal.after(words if self.now.spelt else word), ()
        self.now = _Frozen(deal, words)

    def _deal_of(self, pack: tuple[str, ...]) -> Deal:
        parts = pack[:HAND_SIZE], pack[HAND_SIZE:-TALON_SIZE], pack[-TALON_SIZE:]
        return Deal.of(*parts, rules=self.get_game().rules)

    def _action_to_string(self, player: int, action: int) -> str:
        return (PACK if player == pyspiel.PlayerId.CHANCE else _ACTIONS)[action]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "PiquetState":
        """A state that looks the same to a player, with the hidden cards as he believes them."""
        from cardsolve.piquet._export.resampling import deal_like  # It needs Numba.

        rng, (deal, words) = random.Random(sampler()), (self.now.deal, self.now.words)
        state: PiquetState = self.get_game().new_initial_state()
        if deal is None:
            state._spell(rng.sample(PACK, len(words)))
            return state
        other = deal_like(deal.view(player), rng)
        state._spell([*other.dealt[0], *other.dealt[1], *other.talon])
        for action in other.history:
            state._spell(_spelling(action) if state.now.spelt else [action])
        state._spell(words if deal.seat == player else ())
        return state

    def _spell(self, words: Sequence[str]) -> None:
        for word in words:
            self.apply_action((PACK if self.now.deal is None else _ACTIONS).index(word))

    def __str__(self) -> str:
        return f"{self.now.deal} {' '.join(self.now.words)}"


class _Observer:
    """A seat's view, and what it has spelt so far, as text."""

    def __init__(self, parts: Observed) -> None:
        self.tensor, self.dict, self._parts = None, dict[str, Any](), parts

    def set_from(self, state: PiquetState, player: int) -> None:
        """There is no tensor."""

    def string_from(self, state: PiquetState, player: int) -> str:
        deal = state.now.deal
        if deal is None:
            return f"seat {player} waits for the deal" * self._parts.private
        spelt = " ".join(state.now.words) * (deal.seat == player)
        if all(self._parts):
            return f"{self._as_text(deal.view(player))} {spelt}"
        facts = vars(deal.view(player)) | {"spelt": spelt}
        return "; ".join(
            f"{name} {fact}"
            for name, fact in facts.items()
            if (self._parts.private if name in _PRIVATE else self._parts.public)
        )

    def _as_text(self, view: View) -> str:
        """A view's own text leaves out a carte blanche that was shown."""
        return f"{view}" + f" shown {' '.join(view.blanche_cards)};" * bool(view.blanche_cards)


pyspiel.register_game(_TYPE, Piquet)


def game_of(rules: Rules) -> Any:
    """The registered game."""
    return pyspiel.load_game(_TYPE.short_name, _parameters(rules))
