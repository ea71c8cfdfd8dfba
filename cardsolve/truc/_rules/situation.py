"""The state machine of a round, in plain Python. Every kernel is tested against it."""

import functools
from typing import NamedTuple, Self

from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    NON_DEALER,
    RANKS,
    SEATS,
    TREE_CARDS,
    WHOLE_GAME,
    Hand,
    Rules,
    Score,
    ladder,
    le_truc_ladder,
)

DOWN = "down"  # A card played face down, as the opponent sees it. Its player says "down-4".
ELEVEN = "eleven"  # What a player alone on 11 answers, as if the rules had raised.


def face_down(card: str) -> str:
    """The action that plays a card face down."""
    return f"{DOWN}-{card}"


def is_down(action: str) -> bool:
    """Whether an action plays a card face down, named or not."""
    return action.partition("-")[0] == DOWN


def card_of(action: str) -> str:
    """The card that an action plays, face up or down. Any other action stays as it is."""
    return action.removeprefix(f"{DOWN}-")


class Scheme(NamedTuple):
    """What a round takes from its `Rules` and score, beyond Le Truc's switches."""

    cards: Hand = RANKS
    stakes: tuple[int, ...] = ()  # As far as bets can go at this score. Le Truc has none.
    bets: tuple[str, ...] = ()
    reraises: bool = False
    face_down: bool = False
    first_trick_decides: bool = True


@functools.cache
def _winner_by(tricks: tuple[int | None, ...], first_decides: bool, ties_won: bool) -> int | None:
    """Two tricks win a round. With a spoilt trick, either the first won decides, or the most."""
    if ties_won and tricks.count(None) == HAND_SIZE:
        return NON_DEALER
    won = [seat for seat in tricks if seat is not None]
    if won and None in tricks and first_decides:
        return won[0]
    if len(tricks) == HAND_SIZE and len(won) == 1:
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
    lead: str | None = None  # A card, or DOWN.
    stake: int = 1
    offer: str | None = None  # A proposal, a bet or ELEVEN, if it awaits its answer.
    has_bet: bool = False  # The player whose card is due has used his bet for that card.
    barred: int | None = None  # The player who must wait for his opponent to bet.
    conceder: int | None = None
    # The rest come last, since old pickles hold the fields above as a plain tuple.
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False
    scheme: Scheme = Scheme()
    countered: bool = False  # The offer is made to the player whose card is due, not by him.
    hidden: tuple[int, int] = (0, 0)  # By seat, the cards played face down.

    @staticmethod
    def opening(rules: Rules, score: Score | None) -> "Situation":
        """The start of a round at a score, or for points."""
        return _opening(rules, score)

    def as_tuple(self) -> tuple[object, ...]:
        """Plain tuples for a pickle, which names no private class."""
        return tuple(tuple(each) if each is self.scheme else each for each in self)

    @classmethod
    def of_tuple(cls, fields: tuple[object, ...]) -> Self:
        """The reverse of `as_tuple`, for a pickle of any release."""
        found = cls(*fields)  # type: ignore[arg-type]
        return found._replace(scheme=Scheme(*found.scheme))

    @property
    def cards(self) -> Hand:
        """The name of each strength, high to low."""
        return self.scheme.cards

    @property
    def due(self) -> int:
        """The seat that plays the next card."""
        return self.leader if self.lead is None else 1 - self.leader

    @property
    def seat(self) -> int:
        """The seat that acts next."""
        return 1 - self.due if self.offer and not self.countered else self.due

    @property
    def winner(self) -> int | None:
        """The seat that has won the round, if either has."""
        if self.conceder is not None:
            return 1 - self.conceder
        return _winner_by(self.tricks, self.scheme.first_trick_decides, self.non_dealer_wins_ties)

    @property
    def over(self) -> bool:
        """Whether the round is won or void."""
        return self.winner is not None or len(self.tricks) == HAND_SIZE

    @property
    def for_the_game(self) -> bool:
        """Whether whoever wins the round wins the game."""
        return self.ceiling is not None and self.stake >= self.ceiling

    @property
    def offered(self) -> int:
        """The stake if the waiting bet, or else a raise, is accepted."""
        if self.offer == "reste" and self.ceiling is not None:
            return self.ceiling
        stakes = self.scheme.stakes or le_truc_ladder(self.doubling)
        return next((stake for stake in stakes if stake > self.stake), self.stake)

    def held(self, seat: int) -> int:
        """How many cards a seat still holds."""
        before_this_trick = HAND_SIZE - len(self.tricks)
        return before_this_trick - 1 if self.lead and seat == self.leader else before_this_trick

    def unseen(self, seat: int) -> int:
        """How many of a seat's cards its opponent has not seen."""
        return self.held(seat) + self.hidden[seat]

    def plays_card(self, action: str) -> bool:
        """Whether an action plays a card, face up or down."""
        return action in self.cards or is_down(action)

    def bets(self) -> tuple[str, ...]:
        """The bets open to the player who acts next."""
        if self.offer:
            return self._raise_from(self.offered) if self.scheme.reraises else ()
        if self.has_bet or self.for_the_game or self.barred == self.due:
            return ()
        if self.scheme.stakes:
            return self._raise_from(self.stake)
        return ("raise",) if self.ceiling is None else ("raise", "reste")

    def _raise_from(self, stake: int) -> tuple[str, ...]:
        """The name of the raise from a stake, unless that is the last."""
        at = self.scheme.stakes.index(stake)
        return self.scheme.bets[at : at + 1]

    def actions(self, cards: Hand) -> tuple[str, ...]:
        """What a player holding `cards` may do, leaving out an unprompted `concede`."""
        if self.over:
            return ()
        if self.offer == "propose":
            return "agree", "refuse"
        if self.offer:
            return "accept", "concede", *self.bets()
        actions = tuple(dict.fromkeys(cards))
        if self.scheme.face_down and self.tricks:
            actions += tuple(map(face_down, actions))
        actions += self.bets()
        return (*actions, "propose") if self.may_propose else actions

    def spelt(self, action: str) -> str:
        """An action as a history has it. "raise" is the next bet, whatever that is called."""
        if action == "raise" and self.scheme.stakes and (bets := self.bets()):
            return bets[0]
        return "accept" if action == self.offer == "reste" else action

    def allows(self, action: str, cards: Hand) -> bool:
        """Whether `action` is legal, counting other spellings and an unprompted `concede`."""
        if action == "concede":
            return not self.over and self.offer != "propose"
        return self.spelt(action) in self.actions(cards)

    def after(self, action: str) -> Self:
        """The situation after a legal action."""
        action = self.spelt(action)
        if action == "concede":
            return self._replace(conceder=self.seat, offer=None, countered=False, may_propose=False)
        if self.offer == "propose":
            return self._replace(offer=None)
        if self.offer and action == "accept":
            return self._accepted()
        if self.offer:  # A raise in reply accepts the one before.
            return self._replace(stake=self.offered, offer=action, countered=not self.countered)
        if self.plays_card(action):
            return self._replace(may_propose=False, has_bet=False)._after_card(action)
        return self._replace(offer=action, may_propose=False)

    def _accepted(self) -> Self:
        barred = 1 - self.seat if self.alternate_raises else None
        return self._replace(
            stake=self.offered, offer=None, countered=False, has_bet=True, barred=barred
        )

    def _after_card(self, card: str) -> Self:
        now = self
        if is_down(card):
            first, second = self.hidden
            hidden = (first + 1, second) if self.due == NON_DEALER else (first, second + 1)
            now, card = self._replace(hidden=hidden), DOWN
        if self.lead is None:
            return now._replace(lead=card)
        if card == self.lead:
            leader = self.due if self.spoiler_leads else self.leader
            return now._replace(tricks=(*self.tricks, None), leader=leader, lead=None)
        order = (*self.cards, DOWN)
        winner = self.due if order.index(card) < order.index(self.lead) else self.leader
        return now._replace(tricks=(*self.tricks, winner), leader=winner, lead=None)

    def for_a_tree(self) -> Self:
        """The same situation, with the cards and raises under the names that every tree uses."""
        scheme = self.scheme._replace(
            cards=TREE_CARDS[: len(self.cards)], bets=("raise",) * len(self.scheme.bets)
        )
        lead = scheme.cards[self.cards.index(self.lead)] if self.lead in self.cards else self.lead
        offer = "raise" if self.offer in self.scheme.bets else self.offer
        return self._replace(scheme=scheme, lead=lead, offer=offer, may_propose=False)


def stakes_at(rules: Rules, need: int | None) -> tuple[int, ...]:
    """The stakes that raises can reach, if the player who is behind needs so many points.

    They end with the first that is enough for him. A round for points has no such limit.
    """
    stakes = ladder(rules)
    if need is None:
        return stakes
    if WHOLE_GAME in rules.stakes:
        stakes += (need,)
    enough = next((at for at, stake in enumerate(stakes) if stake >= need), len(stakes))
    return stakes[: enough + 1]


@functools.lru_cache(maxsize=2048)
def _opening(rules: Rules, score: Score | None) -> Situation:
    ceiling = None if score is None else rules.target - min(score)
    scheme = Scheme(rules.cards, (), (), rules.reraises, rules.face_down, rules.first_trick_decides)
    start = Situation(
        ceiling,
        rules.alternate_raises,
        doubling=rules.doubling,
        spoiler_leads=rules.spoiler_leads,
        non_dealer_wins_ties=rules.non_dealer_wins_ties,
        scheme=scheme,
    )
    if not rules.stakes:
        return start

    stakes = stakes_at(rules, ceiling)
    bets = (rules.bets or ("raise",) * len(stakes))[: len(stakes) - 1]
    on_eleven = [rules.target - points <= stakes[0] for points in score or ()]
    if rules.hand_of_eleven and sum(on_eleven) == 1:
        stakes, bets = stakes[:2], ()
        start = start._replace(offer=ELEVEN, countered=on_eleven[NON_DEALER])
    if ceiling is not None:  # Scores that allow the same bets then have the same opening.
        ceiling = stakes[-1] if stakes[-1] >= ceiling else rules.target
    scheme = scheme._replace(stakes=stakes, bets=bets)
    return start._replace(ceiling=ceiling, may_propose=False, stake=stakes[0], scheme=scheme)


def legal_here(situation: Situation, cards: Hand) -> str:
    """The end of an error message: who was to act, and what he could do."""
    if situation.over:
        return "the round was over, so nothing was legal"
    return f"legal for the {SEATS[situation.seat]}: {', '.join(situation.actions(cards))}"
