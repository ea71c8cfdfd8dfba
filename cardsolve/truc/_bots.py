"""Players, and matches between them."""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from cardsolve._core import progress
from cardsolve._core.errors import InputError, suggestion, whole_number
from cardsolve.truc._api import solution_at
from cardsolve.truc._bluffs import VALUE_ABOVE
from cardsolve.truc._face_up import strength
from cardsolve.truc._game_policy import GamePolicy, fallback
from cardsolve.truc._match import Game
from cardsolve.truc._position import read_position
from cardsolve.truc._rules import Round, Rules, Score, View, checked_rules, shuffled_hands
from cardsolve.truc._solution import Solution

Player = Callable[[View], str]

MOST_GAMES = 10_000_000


class Bot:
    """A player who samples the solution's mix. Call it with a `View` to get an action.

    Args:
        policy: A whole game's policy, which answers at once, or one solved round. By default each
            score is solved on first use and cached.
        seed: For its own random generator.
    """

    def __init__(
        self, policy: GamePolicy | Solution | None = None, seed: int | None = None
    ) -> None:
        if policy is not None and not isinstance(policy, GamePolicy | Solution):
            raise InputError(f"a bot's policy must be a GamePolicy or a Solution, not {policy!r}")
        self._policy, self._rng = policy, random.Random(seed)

    def probabilities(self, view: View) -> dict[str, float]:
        """How often it takes each legal action."""
        if not isinstance(view, View):
            raise InputError("a bot takes only what its seat can see: pass it round.view()")
        policy = self._policy
        if isinstance(policy, GamePolicy):
            return policy.probabilities(view)
        if policy is None and view.score is not None:
            policy = solution_at(view.score, rules=view.rules)
        if policy is None or (policy.rules, policy.score) != (view.rules, view.score):
            raise InputError("this bot has no policy for that round; give it the round's solution")
        return policy.advise(view.hand, view.history).probabilities

    def __call__(self, view: View) -> str:
        mix = self.probabilities(view)
        return self._rng.choices(list(mix), list(mix.values()))[0]


def _by_the_cards(view: View, bets: Callable[[float], bool]) -> str:
    """Raise if `bets` says so of the hand's strength; otherwise play soundly by the cards."""
    if "refuse" in view.actions:
        return "refuse"
    position = read_position(view.hand, view.history, view.rules, view.score)
    played = sum(position.played, ())
    if "raise" in view.actions and bets(
        strength(view.rules, position.situation, view.seat, view.hand, played)
    ):
        return "raise"
    return fallback(position, view.rules, view.score or (0, 0))


def simple_player(name: str, seed: int | None = None) -> Player:
    """A yardstick: "random", "never-bluff" or "always-raise".

    The last two play the card that beats most hands face up, and accept with a hand that beats more
    than half. One raises only with such a hand, and the other whenever it may.
    """
    rng = random.Random(seed)
    players: dict[str, Player] = {
        "random": lambda view: rng.choice(view.actions),
        "never-bluff": lambda view: _by_the_cards(view, lambda share: share > VALUE_ABOVE),
        "always-raise": lambda view: _by_the_cards(view, lambda _: True),
    }
    if name not in players:
        raise InputError(
            f"no player is named {name!r}{suggestion(name, players)}; "
            f"choose from {', '.join(players)}"
        )
    return players[name]


def play_round(game: Game, players: tuple[Player, Player], rng: random.Random) -> list[Round]:
    """Every state of the game's next round. `rng` only deals."""
    states = [game.deal(rng)]
    while not (state := states[-1]).over:
        if state.redeal_due:
            states.append(state.redeal(shuffled_hands(rng, game.rules)))
        else:
            states.append(state.play(players[game.player(state.seat)](state.view())))
    return states


class MatchResult(NamedTuple):
    """The share of games that the first player won, with its 95% interval."""

    win_rate: float
    lower: float
    upper: float
    games: int


def match(
    first: Player, second: Player, *, games: int = 1000, seed: int = 0, rules: Rules | None = None
) -> MatchResult:
    """Play mirrored games: each run of deals is played twice, with the players' places changed.

    All games advance together, score by score, so a bot needs one round in memory at a time.
    """
    rules = checked_rules(rules)
    if whole_number("games", games, 4, MOST_GAMES) % 2:
        raise InputError(f"games come in mirrored pairs, so {games} must be even")
    waiting: dict[Score, list[tuple[int, int, Game]]] = defaultdict(list)
    waiting[0, 0] = [(number, 0, Game(rules, dealer=number % 2)) for number in range(games)]
    wins = [0.0] * (games // 2)
    while waiting:
        # Neither the lower score nor the higher ever falls, so no score comes up again later.
        score = min(waiting, key=sorted)
        progress.report("Match", min(score) / rules.target, "at {}-{}".format(*score))
        for number, deals, game in waiting.pop(score):
            rng = random.Random(f"{seed} {number // 2} {deals}")
            game = game.after(play_round(game, (first, second), rng)[-1])
            if game.winner is None:
                waiting[game.score].append((number, deals + 1, game))
            else:
                wins[number // 2] += (game.winner == 0) / 2
    progress.report("Match", 1.0, "")
    rate = statistics.fmean(wins)
    # A win and a loss are added to the spread, so that a clean sweep still has an interval.
    margin = 1.96 * statistics.stdev([*wins, 0, 1]) / math.sqrt(len(wins))
    return MatchResult(rate, max(0.0, rate - margin), min(1.0, rate + margin), games)
