"""The rules of a round of Le Truc, in plain Python. Every kernel is tested against them.

`Rules` holds the options, and `Situation` is the state machine of a round, without the hands.
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from cardsolve._core.checks import (
    instance_of,
    items_of,
    native,
    quoted,
    true_or_false,
    whole_number,
)
from cardsolve._core.errors import InputError
from cardsolve._core.public import public

RANKS = ("7", "8", "A", "K", "Q", "J", "T", "9")  # High to low.
RANKS_WITH_SIXES = ("7", "6", *RANKS[2:])
# The place in `RANKS` of a card of either pack.
PLACES = {card: place for ranks in (RANKS, RANKS_WITH_SIXES) for place, card in enumerate(ranks)}
NON_DEALER, DEALER = 0, 1
SEATS = ("non-dealer", "dealer")
HAND_SIZE = 3
MOST_COPIES = 16
HIGHEST_TARGET = 100

# The options of `Rules` that are on or off, each in a sentence. Flags, records and the names of
# cached files all follow from this table.
SWITCH_HELP = {
    "alternate_raises": "Nobody may bet twice running.",
    "doubling": "A raise doubles the stake.",
    "spoiler_leads": "Whoever spoils a trick leads to the next.",
    "non_dealer_wins_ties": "Three spoilt tricks go to the non-dealer.",
    "sixes": "The pack has sixes in place of eights.",
}
SWITCHES = tuple(SWITCH_HELP)
# All but the first are written only where they are on. Files and cache names for the usual game are
# therefore the same in every release.
HOUSE_OPTIONS = SWITCHES[1:]

Hand = tuple[str, ...]
Score = tuple[int, int]
Play = tuple[str, ...]  # A history of cards and bets, without the proposal of a redeal.


@public
@dataclass(frozen=True)
class Rules:
    """The rule options. The defaults are the real game, and smaller packs solve faster.

    Attributes:
        ranks: How many ranks the pack has, from the top: 4 is 7 8 A K.
        copies: The cards of each rank.
        target: The points that win a game.
        alternate_raises: Whether a player who has bet must wait for a bet from his opponent.
        doubling: Whether a raise doubles the stake, to 2, 4, 8 and so on, and not 2, 4, 6.
        spoiler_leads: Whether the player who spoils a trick leads to the next.
        non_dealer_wins_ties: Whether three spoilt tricks give the round to the non-dealer.
        sixes: Whether the pack has sixes in place of eights. It is the same game, and shares its
            solution, but cards are typed and shown as 7 6 A K Q J T 9.

    Raises:
        InputError: If an option is out of range, or the pack has fewer than six cards.

    Examples:
        >>> from cardsolve import truc
        >>> truc.Rules(ranks=3, copies=2).pack
        ('7', '7', '8', '8', 'A', 'A')
        >>> truc.Rules(ranks=3, copies=2, sixes=True).pack
        ('7', '7', '6', '6', 'A', 'A')
    """

    ranks: int = 8
    copies: int = 4
    target: int = 12
    alternate_raises: bool = False
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False
    sixes: bool = False

    def __post_init__(self) -> None:
        limits = {"ranks": (2, len(RANKS)), "copies": (1, MOST_COPIES)}
        for name, limit in (limits | {"target": (1, HIGHEST_TARGET)}).items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), *limit))
        for name in SWITCHES:
            object.__setattr__(self, name, true_or_false(name, getattr(self, name)))
        if len(self.pack) < 2 * HAND_SIZE:
            raise InputError(
                f"a pack of {len(self.pack)} cards (ranks={self.ranks}, copies={self.copies}) "
                f"is too small: a deal takes {2 * HAND_SIZE}"
            )

    @property
    def pack(self) -> Hand:
        """Every card, high to low."""
        return _pack(ranks_in(self), self.copies)

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in options_of(self).items())
        return f"Rules({options})"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An old pickle lacks the house options.
        vars(self).update(vars(_REAL_GAME) | state)


@functools.cache
def _pack(ranks: Hand, copies: int) -> Hand:
    return tuple(rank for rank in ranks for _ in range(copies))


def ranks_in(rules: Rules) -> Hand:
    """The ranks that the pack has, high to low."""
    return (RANKS_WITH_SIXES if rules.sixes else RANKS)[: rules.ranks]


def options_of(rules: Rules) -> dict[str, Any]:
    """The options as files hold them, from which `Rules` makes the same rules again."""
    return {
        name: value for name, value in vars(rules).items() if value or name not in HOUSE_OPTIONS
    }


def checked_rules(rules: Rules | None) -> Rules:
    """The rules that a caller passed, or the real game's."""
    return _REAL_GAME if rules is None else instance_of(Rules, rules, "rules must be a truc.Rules")


_REAL_GAME = Rules()


def checked_score(score: object, rules: Rules) -> Score:
    """A score at which a round can be played."""
    first, second = items_of(score, "a score is two numbers, the non-dealer's first", 2)
    return checked_points("a score", first, rules), checked_points("a score", second, rules)


def checked_points(name: str, points: object, rules: Rules) -> int:
    """One player's score in a game that is not over."""
    if type(points) is int and 0 <= points < rules.target:
        return points
    points = native(points)
    if isinstance(points, int) and points >= rules.target:
        raise InputError(
            f"{name} is {points}, but the game ends at {rules.target} points; "
            f"legal scores are 0 to {rules.target - 1}"
        )
    return whole_number(name, points, 0, rules.target - 1)


def checked_seat(seat: object) -> int:
    """The number of a seat that is given by name or by number."""
    seat = seat.strip().lower() if isinstance(seat, str) else native(seat)
    if not isinstance(seat, str | int | float) or seat not in (*SEATS, NON_DEALER, DEALER):
        raise InputError(f"seat must be {SEATS[0]!r} or {SEATS[1]!r}, not {quoted(seat)}")
    return DEALER if seat in (SEATS[DEALER], DEALER) else NON_DEALER


def in_order(cards: Hand | list[str]) -> Hand:
    """The cards from high to low."""
    return tuple(sorted(cards, key=PLACES.__getitem__))


# The pack with sixes in place of eights is the same game under other names. Rounds, views and
# positions hold cards as their own pack names them. Trees, policies and habits know only the eight,
# so cards are respelt on the way in and out.

_AN_EIGHT = re.compile(r"\b(?:(a)n )?8(?=s?\b)")


def with_eights(rules: Rules) -> Rules:
    """The same game with the usual pack. One solution serves all rules that agree in this."""
    return replace(rules, sixes=False) if rules.sixes else rules


def same_game(first: Rules, second: Rules) -> bool:
    """Whether two sets of rules differ in nothing but the names of the cards."""
    return with_eights(first) == with_eights(second)


def respelt(words: tuple[str, ...], sixes: bool) -> tuple[str, ...]:
    """Turn each 8 into a 6 if the pack has `sixes`, and each 6 into an 8 if not."""
    other, own = ("8", "6") if sixes else ("6", "8")
    return tuple(own if word == other else word for word in words) if other in words else words


def respelt_prose(text: str, sixes: bool) -> str:
    """Turn each 8 of a sentence into a 6, if the pack has `sixes`. Every 8 must be a card."""
    return _AN_EIGHT.sub(lambda match: "a 6" if match[1] else "6", text) if sixes else text


def of_the_other_pack(word: object, rules: Rules) -> str | None:
    """For a 6 in the pack with eights, or the reverse, the end of an error message. Else None."""
    if str(word) != ("8" if rules.sixes else "6"):
        return None
    if rules.sixes:
        return "is not in this pack, which has 6 in its place under the option sixes (--sixes)"
    return "is not in this pack: one that has 6 in place of 8 needs the option sixes (--sixes)"


def check_pack(words: Iterable[object], rules: Rules) -> None:
    """Raise InputError for a card of the other pack."""
    for word in words:
        if reason := of_the_other_pack(word, rules):
            raise InputError(f"{word!r} {reason}")


def raised(stake: int, doubling: bool) -> int:
    """The stake after a raise: 1, 2, 4, 6 and so on, or with `doubling` 1, 2, 4, 8."""
    return 2 * stake if doubling or stake == 1 else stake + 2


@functools.cache
def ladder(doubling: bool) -> tuple[int, ...]:
    """The stake after each number of raises. There can be one before each card."""
    stakes = [1]
    for _ in range(2 * HAND_SIZE):
        stakes.append(raised(stakes[-1], doubling))
    return tuple(stakes)


@functools.cache
def _winner_by(tricks: tuple[int | None, ...], non_dealer_wins_ties: bool) -> int | None:
    """Two tricks win a round. Once a trick is spoilt, the first that was won decides it."""
    if non_dealer_wins_ties and tricks.count(None) == HAND_SIZE:
        return NON_DEALER
    won = [seat for seat in tricks if seat is not None]
    if won and None in tricks:
        return won[0]
    return next((seat for seat in won if won.count(seat) == 2), None)


class Situation(NamedTuple):
    """How a round stands: all that the rules need to know, apart from the hands."""

    # The stake at which either player would win the game. None in a round for points.
    ceiling: int | None
    alternate_raises: bool
    may_propose: bool = True
    tricks: tuple[int | None, ...] = ()  # The winner of each; None for a spoilt one.
    leader: int = NON_DEALER
    lead: str | None = None
    stake: int = 1
    offer: str | None = None  # A proposal or a bet that awaits its answer.
    has_bet: bool = False  # The player whose card is due has used his bet for that card.
    barred: int | None = None  # The player who must wait for his opponent to bet.
    conceder: int | None = None
    # Switches of `Rules`. They come last, since old pickles hold the fields above as a plain tuple.
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False

    @staticmethod
    def opening(rules: Rules, score: Score | None) -> "Situation":
        """The start of a round at a score, or for points."""
        return _opening(rules, None if score is None else rules.target - min(score))

    @property
    def due(self) -> int:
        """The seat that plays the next card."""
        return self.leader if self.lead is None else 1 - self.leader

    @property
    def seat(self) -> int:
        """The seat that acts next."""
        return 1 - self.due if self.offer else self.due

    @property
    def winner(self) -> int | None:
        """The seat that has won the round, if either has."""
        if self.conceder is not None:
            return 1 - self.conceder
        return _winner_by(self.tricks, self.non_dealer_wins_ties)

    @property
    def over(self) -> bool:
        """Whether the round is won or void."""
        return self.winner is not None or len(self.tricks) == HAND_SIZE

    @property
    def for_the_game(self) -> bool:
        """Whether whoever wins the round wins the game."""
        return self.ceiling is not None and self.stake >= self.ceiling

    def held(self, seat: int) -> int:
        """How many cards a seat still holds."""
        before_this_trick = HAND_SIZE - len(self.tricks)
        return before_this_trick - 1 if self.lead and seat == self.leader else before_this_trick

    def bets(self) -> tuple[str, ...]:
        """The bets open to the player who acts next."""
        if self.offer or self.has_bet or self.for_the_game or self.barred == self.due:
            return ()
        return ("raise",) if self.ceiling is None else ("raise", "reste")

    def actions(self, cards: Hand) -> tuple[str, ...]:
        """What a player holding `cards` may do, leaving out an unprompted `concede`."""
        if self.over:
            return ()
        if self.offer:
            return ("agree", "refuse") if self.offer == "propose" else ("accept", "concede")
        actions = (*dict.fromkeys(cards), *self.bets())
        return (*actions, "propose") if self.may_propose else actions

    def allows(self, action: str, cards: Hand) -> bool:
        """Whether `action` is legal, counting the two that `actions` does not list."""
        if action == "concede":
            return not self.over and self.offer != "propose"
        return action in self.actions(cards) or (action == self.offer == "reste" and not self.over)

    def after(self, action: str) -> Self:
        """The situation after a legal action."""
        if action == "concede":
            return self._replace(conceder=self.seat, offer=None, may_propose=False)
        if self.offer == "propose":
            return self._replace(offer=None)
        if self.offer:
            barred = self.due if self.alternate_raises else None
            return self._replace(stake=self.offered, offer=None, has_bet=True, barred=barred)
        if action in PLACES:
            return self._replace(may_propose=False, has_bet=False)._after_card(action)
        return self._replace(offer=action, may_propose=False)

    @property
    def offered(self) -> int:
        """The stake if the waiting bet is accepted."""
        if self.offer == "reste" and self.ceiling is not None:
            return self.ceiling
        return raised(self.stake, self.doubling)

    def _after_card(self, card: str) -> Self:
        if self.lead is None:
            return self._replace(lead=card)
        if PLACES[card] == PLACES[self.lead]:
            leader = self.due if self.spoiler_leads else self.leader
            return self._replace(tricks=(*self.tricks, None), leader=leader, lead=None)
        winner = self.due if PLACES[card] < PLACES[self.lead] else self.leader
        return self._replace(tricks=(*self.tricks, winner), leader=winner, lead=None)


@functools.lru_cache(maxsize=256)
def _opening(rules: Rules, ceiling: int | None) -> Situation:
    switches = {name: getattr(rules, name) for name in SWITCHES if name in Situation._fields}
    return Situation(ceiling, **switches)


def legal_here(situation: Situation, cards: Hand) -> str:
    """The end of an error message: who was to act, and what he could do."""
    if situation.over:
        return "the round was over, so nothing was legal"
    return f"legal for the {SEATS[situation.seat]}: {', '.join(situation.actions(cards))}"
