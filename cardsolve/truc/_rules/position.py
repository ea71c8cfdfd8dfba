"""A position as the player to act sees it: read from a hand and a history, and checked."""

import functools
from typing import NamedTuple

from cardsolve._core.errors import InputError, suggestion
from cardsolve._core.notation import Text
from cardsolve.truc._rules.notation import SPOKEN, words
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    NON_DEALER,
    PLACES,
    SEATS,
    Hand,
    Rules,
    Score,
    Situation,
    in_order,
    legal_here,
    ranks_in,
)
from cardsolve.truc._rules.sixes import check_pack, of_the_other_pack

_REDEAL_WORDS = ("propose", "agree", "refuse")
_ORDINALS = ("first", "second", "third")


class Position(NamedTuple):
    """A legal position. `hand` is held by the player to act, unless another seat was named."""

    hand: Hand
    history: tuple[str, ...]
    situation: Situation
    played: tuple[Hand, Hand]  # By seat, in the order played.

    @property
    def play(self) -> tuple[str, ...]:
        """The history without any talk of a redeal."""
        return self.history[2:] if self.history[:1] == ("propose",) else self.history


def read_position(
    hand: Text, history: Text, rules: Rules, score: Score | None, holder: int | None = None
) -> Position:
    """Check a hand, as dealt or as still held, against a history. The score may be in any order.

    The hand is that of the seat to act. Or it is the `holder`'s, and then the round may be over.
    """
    cards = read_hand(hand, rules)
    said = words(history, "history")
    opening = Situation.opening(rules, score)
    situation, actions, played = _replay_unseen(said, opening, rules)
    if situation.over and holder is None:
        raise _fault(said, len(said) - 1, "ends the round, so nothing is legal after it")

    seat = situation.seat if holder is None else holder
    left = _still_held(cards, seat, played, rules)
    if left is not None:
        return Position(left, actions, situation, played)
    typed, other = repr(" ".join(cards)), SEATS[1 - seat]
    fits_the_other = holder is None and _still_held(cards, 1 - seat, played, rules) is not None
    if fits_the_other and len(cards) == HAND_SIZE and not {*played[seat]} <= {*cards}:
        raise InputError(
            f"it is your opponent's turn: the {SEATS[seat]} is to act, and has played "
            f"{' '.join(played[seat])}, so the hand {typed} can only be the {other}'s; add your "
            "opponent's next action to the history"
        )
    held = HAND_SIZE - len(played[seat])
    choices = f"the {HAND_SIZE} dealt" + (f", or the {held} still held" * (held < HAND_SIZE))
    fault = (
        f"the hand {typed} has {len(cards)} card{'s' * (len(cards) != 1)}; "
        f"give {choices} by the {SEATS[seat]}{', who is to act' * (holder is None)}"
    )
    if len(cards) in (held, HAND_SIZE):
        try:  # With the hand known, this finds the word at fault.
            _replay(said, opening, rules, _Known(seat, cards, as_dealt=len(cards) == HAND_SIZE))
        except InputError as error:
            fault = str(error)
    if fits_the_other:
        fault += f"; or, if you are the {other}, it is your opponent's turn"
    raise InputError(fault)


def _still_held(cards: Hand, seat: int, played: tuple[Hand, Hand], rules: Rules) -> Hand | None:
    """What a seat has left of a hand as dealt or as still held, or None if it cannot be his."""
    dealt = cards if len(cards) == HAND_SIZE else cards + played[seat]
    left, seen = list(dealt), dealt + played[1 - seat]
    if len(dealt) != HAND_SIZE or any(seen.count(card) > rules.copies for card in seen):
        return None
    for card in played[seat]:
        if card not in left:
            return None
        left.remove(card)
    return in_order(left)


def read_history(history: Text, rules: Rules, score: Score | None) -> Position:
    """Check a history alone. The position has no hand, and the round may be over."""
    said, opening = words(history, "history"), Situation.opening(rules, score)
    situation, actions, played = _replay_unseen(said, opening, rules)
    return Position((), actions, situation, played)


def read_hand(hand: Text, rules: Rules) -> Hand:
    """Cards that the pack has, in the order typed."""
    cards, ranks = words(hand, "hand"), ranks_in(rules)
    for card in cards:
        if card not in ranks:
            check_pack([card], rules)
            raise InputError(f"{card!r} in the hand is not a card; the cards are {' '.join(ranks)}")
    for card in cards[:HAND_SIZE]:
        if cards.count(card) > rules.copies:
            raise InputError(
                f"the hand holds {cards.count(card)} of {card!r}, "
                f"but the pack has only {rules.copies} of each rank"
            )
    return cards


class _Known(NamedTuple):
    """The cards that the user holds, or held at the deal."""

    seat: int | None = None
    cards: Hand = ()
    as_dealt: bool = False


def _replay(
    said: tuple[str, ...], situation: Situation, rules: Rules, known: _Known
) -> tuple[Situation, tuple[str, ...], tuple[Hand, Hand]]:
    """Follow a history. Return where it leads, its standard spelling and each seat's cards."""
    unseen = dict.fromkeys(ranks_in(rules), rules.copies)
    own = dict.fromkeys(unseen, 0)
    for card in known.cards:
        unseen[card] -= 1
        own[card] += 1
    played: tuple[list[str], list[str]] = ([], [])
    actions = []
    for at, word in enumerate(said):
        seat, following = _step(situation, word)
        source = own if known.as_dealt and seat == known.seat else unseen
        if following is None or (word in PLACES and not source.get(word)):
            cards = tuple(card for card, count in source.items() if count)
            reason = _why_not(word, situation, rules, source is own)
            raise _fault(said, at, f"{reason}; {legal_here(situation, cards)}")
        if word in source:
            source[word] -= 1
            played[seat].append(word)
        actions.append("accept" if word == situation.offer else word)
        situation = following
    return situation, tuple(actions), (tuple(played[0]), tuple(played[1]))


@functools.lru_cache(maxsize=1 << 15)
def _replay_unseen(
    said: tuple[str, ...], situation: Situation, rules: Rules
) -> tuple[Situation, tuple[str, ...], tuple[Hand, Hand]]:
    """`_replay` with no hand known."""
    return _replay(said, situation, rules, _Known())


@functools.lru_cache(maxsize=1 << 16)
def _step(situation: Situation, word: str) -> tuple[int, Situation | None]:
    """Who acts, and where `word` leads if it is legal for a player with the right cards."""
    return situation.seat, situation.after(word) if situation.allows(word, (*PLACES,)) else None


def _fault(said: tuple[str, ...], at: int, reason: str) -> InputError:
    return InputError(f"word {at + 1} of the history, {said[at]!r}, {reason}")


def _why_not(word: str, situation: Situation, rules: Rules, from_own_hand: bool) -> str:
    if reason := of_the_other_pack(word, rules):
        return reason
    if word not in PLACES and word not in SPOKEN:
        return f"is not a card or an action{suggestion(word.lower(), SPOKEN)}"
    if situation.over:
        return "comes too late"
    if situation.offer:
        return f"is no answer to {situation.offer!r}"
    if word in PLACES and word not in ranks_in(rules):
        return "is not in this pack"
    if word in PLACES and from_own_hand:
        return "is a card that your hand does not hold at that point"
    if word in PLACES:
        return f"is one too many: the pack has {rules.copies} of each rank"
    if word == "accept":
        return "answers no bet"
    if word in _REDEAL_WORDS:
        return "is out of place: a redeal is proposed and answered once, before anything else"
    if situation.has_bet:
        return "is a second bet before one card"
    if situation.for_the_game:
        return "is a bet when the whole game is already at stake"
    if situation.barred == situation.seat:
        return "is a bet out of turn: raises alternate"
    return "is not a bet in a round for points"


def describe(position: Position, score: Score | None) -> str:
    """The position in words, addressed to the player to act."""
    situation = position.situation
    seat = situation.seat
    standing = "playing for points" if score is None else f"on {score[seat]} to {score[1 - seat]}"
    holding = f"holding {' '.join(position.hand)}" if position.hand else "with no card left to play"
    sentences = [f"You are the {SEATS[seat]}, {standing}, {holding}."]
    for trick, winner in enumerate(situation.tricks):
        cards = f"your {position.played[seat][trick]} against {position.played[1 - seat][trick]}"
        result = {None: "was spoilt", seat: "is yours", 1 - seat: "is your opponent's"}[winner]
        sentences.append(f"The {_ORDINALS[trick]} trick {result} ({cards}).")

    trick_name = f"the {_ORDINALS[len(situation.tricks)]} trick"
    leads = situation.leader == seat
    if situation.lead:
        leader = "You have" if leads else "Your opponent has"
        sentences.append(f"{leader} led {situation.lead} to {trick_name}.")
    else:
        sentences.append(f"{'You are' if leads else 'Your opponent is'} on lead to {trick_name}.")
    if situation.non_dealer_wins_ties and situation.tricks == (None, None):
        taker = "yours" if seat == NON_DEALER else "your opponent's"
        sentences.append(f"If it is spoilt too, the round is {taker}.")

    points = f"{situation.stake} point{'s' * (situation.stake > 1)}"
    sentences.append(f"The stake is {'the whole game' if situation.for_the_game else points}.")
    if situation.offer:
        offers = {
            "propose": "proposes a redeal",
            "raise": f"raises it to {situation.offered}",
            "reste": "says mon reste",
        }
        sentences.append(f"Your opponent {offers[situation.offer]}.")
    return " ".join(sentences)
