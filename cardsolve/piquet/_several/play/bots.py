"""Players of Normand and Voleur, who take a view and give an action."""

import random
from collections.abc import Callable

from cardsolve._core.chance import seeded
from cardsolve._core.checks import one_of, whole_number
from cardsolve._core.public import public
from cardsolve._core.workers import Workers
from cardsolve._play.levels import (
    BEGINNER,
    CASUAL,
    EXPERT,
    LEVELS,
    STRONG,
    checked_level,
    erring_mix,
)
from cardsolve.piquet._advice.settings import checked_effort
from cardsolve.piquet._rules.rules import EXCHANGE, PLAY
from cardsolve.piquet._several.advice.weighing import weigh
from cardsolve.piquet._several.play.rule_player import by_rule
from cardsolve.piquet._several.rules.view import View, checked_turn

Player = Callable[[View], str]

PLAYERS = "bot", "rules", "random", *LEVELS
BOT_EFFORT = 0.25
# The points that a discard or a card must lose to be e times rarer. These are a choice.
_BLURS = {BEGINNER: 3.0, CASUAL: 1.0, STRONG: 0.3}


def _rng(seed: int, view: View) -> random.Random:
    """One stream for each decision, so that a player has no state and threads can share it."""
    return random.Random(f"{seed} {view.dealt} {view.phase} {len(view.played)}")


def _seed(seed: int | None) -> int:
    return seeded(None).getrandbits(63) if seed is None else whole_number("seed", seed, 0)


@public
class Bot:
    """A player of Normand and Voleur who follows the advice. Call it with a `View`.

    It declares everything. It plays for the deal's points, and counts out if there is a standing.

    Args:
        level: "beginner", "casual", "strong" or "expert". Below that, it errs in its discards and
            cards, by small losses more often than large.
        effort: As for `advise`.
        seed: With the same seed, the same view always gets the same action.

    Raises:
        InputError: If there is no such level, or the effort or the seed cannot be used.

    Examples:
        >>> import random
        >>> from cardsolve.piquet import several
        >>> deal, bot = several.Deal.shuffled("voleur", random.Random(1)), several.Bot(seed=1)
        >>> while not deal.over:
        ...     deal = deal.after(bot(deal.view()))
        >>> len(deal.played)
        32
    """

    def __init__(
        self, *, level: str = EXPERT, effort: float = BOT_EFFORT, seed: int | None = None
    ) -> None:
        self._level, self._effort = checked_level(level), checked_effort(effort)
        self._seed = _seed(seed)

    def probabilities(self, view: View) -> dict[str, float]:
        """Find the mix that it samples from. An expert does not mix.

        Args:
            view: That of the seat to act.

        Returns:
            How often it takes each action that it may take.

        Raises:
            InputError: If it is not that seat's turn, or no hands fit the view.
        """
        view = checked_turn(view)
        if view.phase not in (EXCHANGE, PLAY) or len(view.actions) == 1:
            return {view.actions[0]: 1.0}
        with Workers(1) as workers:
            seed = _rng(self._seed, view).getrandbits(63)
            values = weigh(view, self._effort, seed, workers).means
        if self._level == EXPERT:
            return {next(iter(values)): 1.0}
        return erring_mix(values, _BLURS[self._level])

    def __call__(self, view: View) -> str:
        """The action for the seat whose view this is."""
        view = checked_turn(view)
        mix = self.probabilities(view)
        return _rng(self._seed, view).choices(list(mix), list(mix.values()))[0]


@public
def player(name: str, *, seed: int | None = None, effort: float = BOT_EFFORT) -> Player:
    """Make a player of Normand and Voleur, to measure others against.

    Args:
        name: "bot"; "rules", who follows rules of thumb; "random"; or a level of `Bot`.
        seed: As for `Bot`.
        effort: As for `Bot`.

    Returns:
        A function from a `View` to an action.

    Raises:
        InputError: If no player has that name.

    Examples:
        >>> from cardsolve.piquet import several
        >>> hands = "A.A.AQ.AQJT", "KQJT..JT98.", ".KQJ.K7.K98", "987.T987..7"
        >>> several.player("rules")(several.Deal.of("voleur", hands).after("pass").view())
        'AC QC JC TC'
    """
    name = one_of("player", name, PLAYERS)
    luck = _seed(seed)
    bot = Bot(level=name if name in LEVELS else EXPERT, effort=effort, seed=luck)

    def at_random(view: View) -> str:
        view = checked_turn(view)
        return _rng(luck, view).choice(view.actions)

    others: dict[str, Player] = {
        "rules": lambda view: by_rule(checked_turn(view)),
        "random": at_random,
    }
    return others.get(name, bot)
