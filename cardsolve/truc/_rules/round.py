"""A round with its cards, and what one seat sees of it."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from cardsolve._core.chance import checked_rng
from cardsolve._core.checks import items_of, quoted
from cardsolve._core.errors import InputError
from cardsolve._core.public import public
from cardsolve._formats import stored
from cardsolve._formats.notation import Text
from cardsolve.truc._rules.notation import (
    Position,
    check_cards,
    known_cards,
    read_action,
    read_hand,
    read_history,
    read_position,
    seen_by,
    words,
)
from cardsolve.truc._rules.rules import (
    DEALER,
    HAND_SIZE,
    NON_DEALER,
    SEATS,
    Hand,
    Rules,
    Score,
    checked_points,
    checked_rules,
    checked_score,
    checked_seat,
    in_order,
    options_of,
    round_rules,
)
from cardsolve.truc._rules.situation import ELEVEN, Situation, card_of, legal_here

_log = logging.getLogger("cardsolve")


@public
class Board(NamedTuple):
    """What both players can see of a round. `View.board` gives it.

    Attributes:
        played: The non-dealer's cards and the dealer's, each in the order played. One that is face
            down is as the view's history has it.
        tricks: The seat that won each whole trick, or None for a spoilt one.
        seat: The seat to act, or None if the round is over.
        stake: The points that the winner scores.
        for_the_game: Whether they are enough to put either player out.
        offer: "propose" or a bet, if one awaits its answer. It is "eleven" while a player alone on
            11 in Truco chooses whether to play.
        offered: The stake if that is accepted.
        winner: The seat that has won, or None if the round is void or still in play.

    Examples:
        >>> from cardsolve import truc
        >>> board = truc.View.of("K K Q", "A Q raise").board
        >>> board.played, board.tricks, board.offer, board.offered
        ((('A',), ('Q',)), (0,), 'raise', 2)
    """

    played: tuple[Hand, Hand]
    tricks: tuple[int | None, ...]
    seat: int | None
    stake: int
    for_the_game: bool
    offer: str | None
    offered: int
    winner: int | None


@public
class View(NamedTuple):
    """All that one seat may know. Bots and policies are given this, and never a `Round`.

    Attributes:
        rules: The rule options.
        score: Both players' points, the non-dealer's first. None in a round for points.
        seat: 0 for the non-dealer, and 1 for the dealer.
        hand: The cards that it still holds, from high to low.
        history: What both players have done. The other's face-down card is "down".
        actions: What it may do. There is nothing out of turn.

    Examples:
        >>> from cardsolve import truc
        >>> view = truc.Round.of(("7 A 9", "K K Q")).after("A").view()
        >>> view.seat, view.hand, view.actions
        (1, ('K', 'K', 'Q'), ('K', 'Q', 'raise', 'reste'))
        >>> truc.View.from_json(view.to_json()) == view
        True
    """

    rules: Rules
    score: Score | None  # The non-dealer's first; None in a round for points.
    seat: int  # 0 for the non-dealer, 1 for the dealer.
    hand: Hand  # The cards still held, high to low.
    history: tuple[str, ...]
    actions: tuple[str, ...]

    @classmethod
    def of(
        cls,
        hand: Text,
        history: Text = "",
        *,
        seat: int | str | None = None,
        me: int = 0,
        opponent: int = 0,
        rules: Rules | None = None,
        vira: str | None = None,
    ) -> "View":
        """Make a view from a position, as `advise` takes it.

        Args:
            hand: The seat's three cards as dealt, or those that it still holds.
            history: What both players have done.
            seat: Whose hand it is. By default, that of the seat to act.
            me: That player's points.
            opponent: The other's.
            rules: The rule options.
            vira: The card that was turned up, in Truco Paulista.

        Returns:
            What that seat knows.

        Raises:
            InputError: If the position cannot arise. The message names the word at fault.
        """
        rules, holder = round_rules(rules, vira), None if seat is None else checked_seat(seat)
        (held, done, situation, _), score = read_at_points(
            hand, history, rules, me, opponent, holder
        )
        own = situation.seat if holder is None else holder
        actions = situation.actions(held) if own == situation.seat else ()
        return cls(rules, score, own, held, done, actions)

    @property
    def vira(self) -> str | None:
        """The rank of the card that was turned up, in a game that turns one."""
        return self.rules.vira

    @property
    def to_act(self) -> bool:
        """Whether it is this seat's turn."""
        return bool(self.actions)

    @property
    def board(self) -> Board:
        """The cards played, the tricks and the stake."""
        view = checked_view(self)
        _, _, now, played = read_history(view.history, view.rules, view.score)
        return Board(
            played=played,
            tricks=now.tricks,
            seat=None if now.over else now.seat,
            stake=now.stake,
            for_the_game=now.for_the_game,
            offer=now.offer,
            offered=now.stake if now.offer in (None, "propose") else now.offered,
            winner=now.winner,
        )

    def to_json(self) -> str:
        """The view as JSON text, which `from_json` reads in this and every later release."""
        return stored.to_json("truc.View", **self._asdict() | {"rules": options_of(self.rules)})

    @classmethod
    def from_json(cls, text: str) -> "View":
        """Read what `to_json` wrote, in this or any earlier release.

        Args:
            text: The JSON, as text or already parsed.

        Returns:
            An object equal to the one that was stored.

        Raises:
            InputError: If it is of another kind, or breaks the rules.
        """
        with stored.from_json("truc.View", text) as fields:
            fields["rules"] = Rules(**fields["rules"])
            view = checked_view(cls(**fields))
            history = read_history(view.history, view.rules, view.score).history
            hand = in_order(read_hand(view.hand, view.rules), view.rules)
            actions = words(view.actions, "actions", view.rules)
            return view._replace(hand=hand, history=history, actions=actions)


def read_at_points(
    hand: Text, history: Text, rules: Rules, me: int, opponent: int, holder: int | None = None
) -> tuple[Position, Score]:
    """Read a position that is given with its player's points first. The score is by seat."""
    points = checked_points("me", me, rules), checked_points("opponent", opponent, rules)
    position = read_position(hand, history, rules, points[::-1] if holder else points, holder)
    if holder is None and position.situation.offer == ELEVEN:  # No history tells the seats apart.
        if points[0] < points[1]:
            raise InputError(
                f"it is your opponent's turn: on {points[1]} he first chooses whether to play the "
                "round; begin the history with his accept"
            )
        _log.warning(
            "This takes you for the non-dealer. If you dealt, give the score by seat: with "
            "--score, or with truc.View.of and its seat."
        )
    seat = position.situation.seat if holder is None else holder
    return position, points[::-1] if seat == DEALER else points


def checked_view(view: object) -> View:
    """A view that a caller passed, with tuples where he may have put lists.

    Its hand and history are checked when they are read as a position.
    """
    if not isinstance(view, View):
        raise InputError("a bot takes only what its seat can see: pass it round.view()")
    rules = round_rules(view.rules)
    score = None if view.score is None else checked_score(view.score, rules)
    actions = items_of(view.actions, "a view's actions must be a list")
    return View(rules, score, checked_seat(view.seat), view.hand, view.history, actions)


def checked_turn(view: object) -> View:
    """`checked_view`, for the seat that is to act."""
    view = checked_view(view)
    if not view.to_act:
        situation = read_history(view.history, view.rules, view.score).situation
        if not situation.over and situation.seat != view.seat:
            raise InputError(f"it is the {SEATS[situation.seat]}'s turn, and this is not his view")
    return view


def position_of(view: View) -> Position:
    """The position in a view that `checked_turn` has passed."""
    return read_position(view.hand, view.history, view.rules, view.score)


def read_turn(view: View, history: Text) -> tuple[View, Position]:
    """Check a view that was passed in place of a hand, and so must come with no `history`."""
    view = checked_turn(view)
    if words(history, "history", view.rules):
        raise InputError("a view holds its own history, so give no other")
    return view, position_of(view)


@public
@dataclass(frozen=True)
class Round(stored.Storable):
    """One round, with both hands. Seat 0 is the non-dealer and seat 1 the dealer.

    Start one with `of` or `shuffled`. A round never changes: `after` returns the next state.

    Attributes:
        rules: The rule options.
        score: Both players' points before the round, or None in a round for points.
        hands: The cards that each seat still holds. Both are empty while a redeal is due.
        history: Every action so far. A face-down card is named, as in "down-4".

    Examples:
        >>> from cardsolve import truc
        >>> state = truc.Round.of(("7 A 9", "K K Q"))
        >>> for action in "A", "raise", "call", "Q", "7", "K":
        ...     state = state.after(action)
        >>> state.over, state.winner, state.stake
        (True, 0, 2)
    """

    rules: Rules
    score: Score | None
    hands: tuple[Hand, Hand]
    history: tuple[str, ...]
    _situation: "Situation" = field(repr=False)

    _NAME, _RULES = "truc.Round", Rules

    @classmethod
    def of(
        cls,
        hands: Sequence[Text],
        score: Score | None = (0, 0),
        rules: Rules | None = None,
        *,
        vira: str | None = None,
    ) -> Self:
        """Start a round with the given hands.

        Args:
            hands: The non-dealer's and the dealer's, such as `("7 A 9", "K K Q")`.
            score: Both players' points, the non-dealer's first. None plays the round for points.
            rules: The rule options.
            vira: The card that was turned up, in Truco Paulista.

        Returns:
            The round before any action.

        Raises:
            InputError: If the pack cannot deal those hands, or the game is over at that score.
        """
        return cls._undealt(score, round_rules(rules, vira)).redeal(hands)

    @classmethod
    def shuffled(
        cls, rng: random.Random, score: Score | None = (0, 0), rules: Rules | None = None
    ) -> Self:
        """Start a round from a shuffled pack, and turn a vira if the game has one.

        Args:
            rng: A `random.Random` or a NumPy generator.
            score: As for `of`.
            rules: The rule options.

        Returns:
            The round before any action.

        Raises:
            InputError: If the game is over at that score.
        """
        rng = checked_rng(rng)
        start = cls._undealt(score, with_vira_turned(rng, checked_rules(rules)))
        return replace(start, hands=shuffled_hands(rng, start.rules))

    @classmethod
    def _undealt(cls, score: Score | None, rules: Rules) -> Self:
        score = None if score is None else checked_score(score, rules)
        return cls(rules, score, ((), ()), (), Situation.opening(rules, score))

    @property
    def vira(self) -> str | None:
        """The rank of the card that was turned up, in a game that turns one."""
        return self.rules.vira

    @property
    def seat(self) -> int:
        """The seat that acts next."""
        return self._situation.seat

    @property
    def stake(self) -> int:
        """The points that the winner scores. After a reste, enough to put either player out."""
        return self._situation.stake

    @property
    def over(self) -> bool:
        """Whether the round is won or void."""
        return self._situation.over

    @property
    def winner(self) -> int | None:
        """The seat that has won, or None if the round is void or still in play."""
        return self._situation.winner

    @property
    def redeal_due(self) -> bool:
        """Whether the dealer has agreed to a redeal, and `redeal` must come next."""
        return not self.over and not any(self.hands)

    def actions(self) -> tuple[str, ...]:
        """The legal actions. `after` also takes an unprompted `concede`, and `reste` to a reste."""
        return () if self.redeal_due else self._situation.actions(self.hands[self.seat])

    def hand(self, seat: int | str) -> Hand:
        """Look at one hand.

        Args:
            seat: 0 or "non-dealer"; 1 or "dealer".

        Returns:
            The cards that it holds now, from high to low.

        Raises:
            InputError: If there is no such seat.
        """
        return self.hands[checked_seat(seat)]

    def view(self, seat: int | str | None = None) -> View:
        """Hide what a seat cannot see.

        Args:
            seat: As for `hand`. By default, the seat to act.

        Returns:
            What that seat knows, which is what a bot takes.

        Raises:
            InputError: If there is no such seat.
        """
        own = self.seat if seat is None else checked_seat(seat)
        actions = self.actions() if own == self.seat else ()
        history = self.history
        if self._situation.hidden[1 - own]:
            history = seen_by(own, history, Situation.opening(self.rules, self.score))
        return View(self.rules, self.score, own, self.hands[own], history, actions)

    def after(self, action: str) -> Self:
        """Take the next player's action.

        Args:
            action: A card or a word, in any spelling that the manual's notation allows.

        Returns:
            The next state. This one is left as it was.

        Raises:
            InputError: If the action is not legal. The message lists those that are.
        """
        action = read_action(action, self.rules)
        cards = self.hands[self.seat]
        if self.redeal_due:
            raise InputError(f"{action!r} is not legal before the agreed redeal")
        if not self._situation.allows(action, cards):
            check_cards([action], self.rules)
            raise InputError(f"{action!r} is not legal here; {legal_here(self._situation, cards)}")
        hands, action = self.hands, self._situation.spelt(action)
        if action == "agree":
            hands = ((), ())
        elif self._situation.plays_card(action):
            at = cards.index(card_of(action))
            kept = cards[:at] + cards[at + 1 :]
            hands = (kept, hands[DEALER]) if self.seat == NON_DEALER else (hands[NON_DEALER], kept)
        history, situation = (*self.history, action), self._situation.after(action)
        return type(self)(self.rules, self.score, hands, history, situation)

    def redeal(self, hands: Sequence[Text]) -> Self:
        """Give both players new hands, when `redeal_due`.

        Args:
            hands: As for `of`. They come from the whole pack.

        Returns:
            The next state.

        Raises:
            InputError: If no redeal has been agreed, or the pack cannot deal those hands.
        """
        if not self.redeal_due:
            raise InputError("no redeal has been agreed")
        expected = f"a deal is two hands of {HAND_SIZE} cards, such as ('7 A 9', 'K K Q')"
        first, second = (words(hand, "hand", self.rules) for hand in items_of(hands, expected, 2))
        if len(first) != HAND_SIZE or len(second) != HAND_SIZE:
            raise InputError(f"{expected}, not {quoted(hands)}")
        check_cards(first + second, self.rules)
        for card, count in Counter(first + second).items():
            if count > (copies := self.rules.pack.count(card)):
                raise InputError(f"the deal holds {count} of {card!r}, but the pack has {copies}")
        return replace(self, hands=(in_order(first, self.rules), in_order(second, self.rules)))

    def _stored(self) -> dict[str, Any]:
        """The hands as dealt and the history, so that reading them checks every action."""
        played = read_history(self.history, self.rules, self.score).played
        dealt = [
            in_order(self.hands[seat] + known_cards(played[seat]), self.rules)
            for seat in (NON_DEALER, DEALER)
        ]
        return {
            "rules": options_of(self.rules),
            "score": self.score,
            "dealt": None if self.redeal_due else dealt,
            "history": self.history,
        }

    @classmethod
    def _restored(cls, members: dict[str, Any]) -> Self:
        rules, dealt = members["rules"], members["dealt"]
        history = words(members["history"], "history", rules)
        if dealt is None and history != ("propose", "agree"):
            raise InputError("it has no hands, though no redeal is due")
        # The hands before a redeal are not kept, and any will do to get past it.
        state = cls.of(dealt or (rules.pack[:3], rules.pack[3:6]), members["score"], rules)
        for action in history:
            state = state.after(action)
            if state.redeal_due and dealt:
                state = state.redeal(dealt)
        return state

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds plain tuples, and no private class."""
        return vars(self) | {"_situation": self._situation.as_tuple()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An old pickle has no scheme, and so does not say whether its pack has sixes.
        scheme = Situation.opening(state["rules"], state["score"]).scheme
        situation = Situation.of_tuple(state["_situation"])._replace(scheme=scheme)
        vars(self).update(state, _situation=situation)


def with_vira_turned(rng: random.Random, rules: Rules) -> Rules:
    """The rules of a new round. Where a vira is needed, it is the first draw from `rng`."""
    if rules.turns_vira and not rules.vira:
        return round_rules(rules, rng.choice(rules.pack))
    return rules


def shuffled_hands(rng: random.Random, rules: Rules) -> tuple[Hand, Hand]:
    """Two hands from a freshly shuffled pack."""
    cards = rng.sample(rules.pack, 2 * HAND_SIZE)
    return in_order(cards[:HAND_SIZE], rules), in_order(cards[HAND_SIZE:], rules)
