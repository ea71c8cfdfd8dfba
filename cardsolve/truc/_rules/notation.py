"""Read what users type: cards, actions, scores and positions.

This is where such text is checked. What comes out, above all a `Position`, is trusted from then on.
"""

import functools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from cardsolve._core.checks import native, quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._formats.notation import Text, parse_score, plain
from cardsolve.truc._rules.hands import strength
from cardsolve.truc._rules.rules import (
    HAND_SIZE,
    NON_DEALER,
    SEATS,
    SWITCHES,
    Hand,
    Play,
    Rules,
    Score,
    check_pack,
    deck_of,
    in_order,
    is_le_truc,
    of_the_other_pack,
    usual_rules,
)
from cardsolve.truc._rules.situation import (
    DOWN,
    ELEVEN,
    Situation,
    card_of,
    face_down,
    is_down,
    legal_here,
)
from cardsolve.truc._rules.spelling import BETS, REDEAL_WORDS, looks_like_a_card, standard_words

SPOKEN = ("raise", "reste", "accept", "concede", *REDEAL_WORDS)  # Le Truc's actions but cards.

_NUMERALS = range(2, 11)  # The cards that are numbers.
_SHORT = 200  # Characters. No longer text is remembered.


def words(text: Text, name: str, rules: Rules) -> tuple[str, ...]:
    """The cards and actions in `text`, in standard spelling. An unknown word stays as typed."""
    typed = plain(_from_a_data_frame(text) if name == "history" else text, name, "7 A 9")
    return (_remembered_words if len(typed) <= _SHORT else standard_words)(typed, name, rules)


_remembered_words = functools.lru_cache(1 << 15)(standard_words)


def _from_a_data_frame(cell: Any) -> Any:
    """What was typed in a cell. pandas reads an empty one as missing, and "7" as a number."""
    if isinstance(cell, str | tuple):
        return cell
    if cell is None or type(cell).__name__ == "NAType":
        return ""
    if isinstance(number := native(cell), float) and math.isnan(number):
        return ""
    return str(int(number)) if isinstance(number, int | float) and number in _NUMERALS else cell


def read_action(text: str, rules: Rules) -> str:
    """One card or action in standard spelling, whether or not it is legal."""
    said = words(text, "action", rules)
    if len(said) == 2 and said[0] == DOWN:  # In a history, "down 4" would be two players' cards.
        return face_down(said[1])
    if len(said) != 1:
        raise InputError(f"give one action at a time, such as 'K' or 'raise', not {quoted(text)}")
    return said[0]


def round_name(score: Score | None) -> str:
    """Which round is meant: "at 8-10" or "for points"."""
    return "for points" if score is None else "at {}-{}".format(*score)


def house_name(rules: Rules) -> str:
    """The options that are on, to follow a title: ", with doubling and sixes". Often nothing."""
    usual = usual_rules(rules)
    options = [name for name in SWITCHES if getattr(rules, name) and not getattr(usual, name)]
    if not options:
        return ""
    *others, last = options
    return f", with {', '.join(others)} and {last}" if others else f", with {last}"


def form_name(rules: Rules) -> str:
    """Which form of the game is meant, such as "Le Truc with doubling"."""
    return f"{rules.name} {house_name(rules).removeprefix(', ') or 'by the usual rules'}"


def read_score(text: str) -> Score:
    """Read a score such as 8-10."""
    return parse_score(text, "the non-dealer's")


_ORDINALS = ("first", "second", "third")


class Position(NamedTuple):
    """A legal position. `hand` is held by the player to act, unless another seat was named."""

    hand: Hand
    history: tuple[str, ...]
    situation: Situation
    played: tuple[Hand, Hand]  # By seat, in the order played, and spelt as in the history.

    @property
    def has_proposal(self) -> bool:
        """Whether the round began with the proposal of a redeal."""
        return self.history[:1] == ("propose",)

    @property
    def play(self) -> Play:
        """The history without a proposal and its answer."""
        return self.history[2:] if self.has_proposal else self.history

    @property
    def cards_played(self) -> Hand:
        """The cards that are known to be out of both hands, face up or down."""
        return known_cards(self.played[0] + self.played[1])

    def strength(self, rules: Rules) -> float:
        """The `hands.strength` of the player to act."""
        return strength(rules, self.situation, self.situation.seat, self.hand, self.cards_played)

    def strength_after(self, action: str, rules: Rules) -> float:
        """His strength once he has played one of his cards."""
        card, kept, after = card_of(action), list(self.hand), self.situation.after(action)
        kept.remove(card)
        return strength(rules, after, self.situation.seat, tuple(kept), (*self.cards_played, card))


@functools.lru_cache(maxsize=1 << 14)
def known_cards(played: Hand) -> Hand:
    """The cards that some actions played, leaving out any that is face down and not named."""
    return tuple(card_of(word) for word in played if word != DOWN)


def seen_by(seat: int, history: Play, opening: Situation) -> Play:
    """A legal history, without the names of the cards that a seat's opponent played face down."""
    if not opening.scheme.face_down:
        return history
    seen, situation = [], opening
    for word in history:
        seen.append(DOWN if is_down(word) and situation.seat != seat else word)
        situation = _step(situation, word)[1] or situation
    return tuple(seen)


def read_position(
    hand: Text, history: Text, rules: Rules, score: Score | None, holder: int | None = None
) -> Position:
    """Check a hand, as dealt or as still held, against a history. The score may be in any order.

    The hand is that of the seat to act. Or it is the `holder`'s, and then the round may be over.
    """
    cards, said = read_hand(hand, rules), words(history, "history", rules)
    opening = Situation.opening(rules, score)
    _, actions, situation, played = public = _replay_without_hands(said, opening, rules)
    if situation.over and holder is None:
        raise _fault(said, len(said) - 1, "ends the round, so nothing is legal after it")
    seat = situation.seat if holder is None else holder
    if any(situation.hidden):
        _check_face_down(seat, public)
    left = _still_held(cards, seat, played, rules)
    if left is None:
        raise InputError(_why_hand_does_not_fit(cards, holder, said, public, opening, rules))
    return Position(left, actions, situation, played)


def _check_face_down(seat: int, public: Position) -> None:
    """Refuse a history that does not name a seat's own face-down cards, or names the other's."""
    whose = f"and the position is the {SEATS[seat]}'s"
    for word in public.played[1 - seat]:
        if is_down(word) and word != DOWN:
            raise InputError(
                f"{word!r} in the history names the {SEATS[1 - seat]}'s face-down card, {whose}, "
                f"who has not seen it; write {DOWN!r}"
            )
    if DOWN in public.played[seat]:
        raise InputError(
            f"{DOWN!r} in the history is the {SEATS[seat]}'s face-down card, {whose}; name your "
            f"own, as in {face_down(public.situation.cards[-1])!r}"
        )


def _why_hand_does_not_fit(
    cards: Hand,
    holder: int | None,
    said: tuple[str, ...],
    public: Position,
    opening: Situation,
    rules: Rules,
) -> str:
    """The error message for a hand that cannot go with a legal history."""
    seat, played = public.situation.seat if holder is None else holder, public.played
    typed, other = repr(" ".join(cards)), SEATS[1 - seat]
    fits_the_other = holder is None and _still_held(cards, 1 - seat, played, rules) is not None
    if fits_the_other and len(cards) == HAND_SIZE and not {*known_cards(played[seat])} <= {*cards}:
        return (
            f"it is your opponent's turn: the {SEATS[seat]} is to act, and has played "
            f"{' '.join(played[seat])}, so the hand {typed} can only be the {other}'s; add your "
            "opponent's next action to the history"
        )
    held = HAND_SIZE - len(played[seat])
    count = "1 card" if len(cards) == 1 else f"{len(cards)} cards"
    still = f", or the {held} still held" if played[seat] else ""
    whose = f"{SEATS[seat]}, who is to act" if holder is None else SEATS[seat]
    fault = f"the hand {typed} has {count}; give the {HAND_SIZE} dealt{still} by the {whose}"
    if len(cards) in (held, HAND_SIZE):
        try:  # With the hand known, this finds the word at fault.
            _replay(said, opening, rules, _Known(seat, cards, as_dealt=len(cards) == HAND_SIZE))
        except InputError as error:
            fault = str(error)
    if fits_the_other:
        fault += f"; or, if you are the {other}, it is your opponent's turn"
    return fault


def _still_held(cards: Hand, seat: int, played: tuple[Hand, Hand], rules: Rules) -> Hand | None:
    """What a seat has left of a hand as dealt or as still held, or None if it cannot be his."""
    own = known_cards(played[seat])
    dealt = cards if len(cards) == HAND_SIZE else cards + own
    left, seen = list(dealt), dealt + known_cards(played[1 - seat])
    pack = rules.pack
    if len(dealt) != HAND_SIZE or any(seen.count(card) > pack.count(card) for card in seen):
        return None
    for card in own:
        if card not in left:
            return None
        left.remove(card)
    return in_order(left, rules)


def read_history(history: Text, rules: Rules, score: Score | None) -> Position:
    """Check a history alone. The position has no hand, and the round may be over.

    Either seat's face-down cards may be named or not.
    """
    said = words(history, "history", rules)
    return _replay_without_hands(said, Situation.opening(rules, score), rules)


def read_hand(hand: Text, rules: Rules) -> Hand:
    """Cards that the pack has, in the order typed."""
    cards, pack = words(hand, "hand", rules), rules.pack
    for card in cards:
        if card not in pack:
            check_cards([card], rules)
            known = " ".join(rules.cards)
            raise InputError(f"{card!r} in the hand is not a card; the cards are {known}")
    for card in cards[:HAND_SIZE]:
        if cards.count(card) > pack.count(card):
            raise InputError(
                f"the hand holds {cards.count(card)} of {card!r}, "
                f"but the pack has only {_how_many(card, rules)}"
            )
    return cards


def check_cards(said: Iterable[str], rules: Rules) -> None:
    """Raise InputError for a card of Le Truc's other pack, or a manilha without its suit."""
    for word in said:
        check_pack([word], rules)
        if reason := _lacks_its_suit(card_of(word), rules):
            raise InputError(f"{word!r} {reason}")


def _lacks_its_suit(word: str, rules: Rules) -> str | None:
    """For a rank whose cards are all manilhas, the end of an error message. Else None."""
    manilhas = [card for card in rules.cards if card[0] == word]
    if not manilhas or word in manilhas:
        return None
    return f"is a manilha, so it needs its suit: {' or '.join(manilhas)}"


def _how_many(card: str, rules: Rules) -> str:
    """How many of a card can be dealt, to follow "the pack has"."""
    if len(set(deck_of(rules).copies)) == 1:
        return f"{rules.pack.count(card)} of each rank"
    return f"{rules.pack.count(card)}{' beside the vira' if card == rules.vira else ''}"


class _Known(NamedTuple):
    """The cards that the user holds, or held at the deal."""

    seat: int | None = None
    cards: Hand = ()
    as_dealt: bool = False


def _replay(said: tuple[str, ...], situation: Situation, rules: Rules, known: _Known) -> Position:
    """Follow a history, checking each word. The position that it leads to has no hand."""
    unseen = dict(zip(*deck_of(rules), strict=True))
    own = dict.fromkeys(unseen, 0)
    for card in known.cards:
        unseen[card] -= 1
        own[card] += 1
    played: tuple[list[str], list[str]] = ([], [])
    actions = []
    for at, word in enumerate(said):
        seat, following = _step(situation, word)
        source = own if known.as_dealt and seat == known.seat else unseen
        card = card_of(word)
        if following is None or source.get(card) == 0:
            cards = tuple(card for card, count in source.items() if count)
            reason = _why_not(word, situation, rules, source is own)
            raise _fault(said, at, f"{reason}; {legal_here(situation, cards)}")
        if card in source:
            source[card] -= 1
        if situation.plays_card(word):
            played[seat].append(word)
        actions.append(situation.spelt(word))
        situation = following
    return Position((), tuple(actions), situation, (tuple(played[0]), tuple(played[1])))


@functools.lru_cache(maxsize=1 << 15)
def _replay_without_hands(said: tuple[str, ...], situation: Situation, rules: Rules) -> Position:
    return _replay(said, situation, rules, _Known())


@functools.lru_cache(maxsize=1 << 16)
def _step(situation: Situation, word: str) -> tuple[int, Situation | None]:
    """Who acts, and where `word` leads if it is legal for a player with the right cards."""
    named = face_down(situation.cards[0]) if word == DOWN else word
    is_legal = situation.allows(named, situation.cards)
    return situation.seat, situation.after(word) if is_legal else None


def _fault(said: tuple[str, ...], at: int, reason: str) -> InputError:
    return InputError(f"word {at + 1} of the history, {said[at]!r}, {reason}")


def _why_not(word: str, situation: Situation, rules: Rules, from_own_hand: bool) -> str:
    card = card_of(word)
    if reason := of_the_other_pack(word, rules) or _lacks_its_suit(card, rules):
        return reason
    spoken = (*rules.bets, "raise", "accept", "concede") if rules.stakes else SPOKEN
    others = () if is_le_truc(rules) else (*BETS, *REDEAL_WORDS, DOWN)
    is_card = looks_like_a_card(word if is_le_truc(rules) else card, rules)
    if not is_card and word not in (*spoken, *others):
        return f"is not a card or an action{suggestion(word.lower(), spoken)}"
    if situation.over:
        return "comes too late"
    is_bet = word in BETS or word in rules.bets
    if is_bet and rules.stakes and (bets := situation.bets()):
        return f"is not the next bet, which is {bets[0]!r}"
    if situation.offer == ELEVEN:
        return "comes too soon: the player who is near game must first accept or concede the round"
    if situation.offer:
        return f"is no answer to {situation.offer!r}"
    if is_bet:
        return _why_no_bet(situation, rules)
    if is_down(word) and not rules.face_down:
        return f"is not for {rules.name}, where every card is played face up"
    if is_down(word) and not situation.tricks:
        return "is too early: the first trick is played face up"
    if is_card and card not in rules.cards:
        return "is not in this pack"
    if is_card and from_own_hand:
        return "is a card that your hand does not hold at that point"
    if is_card:
        return f"is one too many: the pack has {_how_many(card, rules)}"
    if word == "accept":
        return "answers no bet"
    if rules.stakes:
        return f"is not for {rules.name}, which has no redeal"
    return "is out of place: a redeal is proposed and answered once, before anything else"


def _why_no_bet(situation: Situation, rules: Rules) -> str:
    if rules.hand_of_eleven and not situation.scheme.bets:
        return "is a bet when a player is so near game that there are none"
    if situation.has_bet:
        return "is a second bet before one card"
    if situation.for_the_game:
        return "is a bet when the whole game is already at stake"
    if situation.barred == situation.seat:
        return "is a bet out of turn: raises alternate"
    if situation.stake in rules.stakes[-1:]:
        return "is a bet when the stake is already the highest"
    return "is not a bet in a round for points"


def describe(position: Position, score: Score | None, rules: Rules | None = None) -> str:
    """The position in words, addressed to the player to act. The `rules` give its vira."""
    situation = position.situation
    seat, tied = situation.seat, "tied" if situation.scheme.stakes else "spoilt"
    standing = "playing for points" if score is None else f"on {score[seat]} to {score[1 - seat]}"
    holding = f"holding {' '.join(position.hand)}" if position.hand else "with no card left to play"
    sentences = [f"You are the {SEATS[seat]}, {standing}, {holding}."]
    if rules and rules.vira:
        manilhas = " ".join(card for card in rules.cards if len(card) > 1)
        sentences.append(f"The vira is {rules.vira}, so the manilhas are {manilhas}.")
    for trick, winner in enumerate(situation.tricks):
        own, other = (card_in_words(position.played[each][trick]) for each in (seat, 1 - seat))
        result = {None: f"was {tied}", seat: "is yours", 1 - seat: "is your opponent's"}[winner]
        sentences.append(f"The {_ORDINALS[trick]} trick {result} (your {own} against {other}).")

    trick_name = f"the {_ORDINALS[len(situation.tricks)]} trick"
    leads = situation.leader == seat
    if situation.lead:
        leader = "You have" if leads else "Your opponent has"
        lead = card_in_words(position.played[situation.leader][-1])
        sentences.append(f"{leader} led {lead} to {trick_name}.")
    else:
        sentences.append(f"{'You are' if leads else 'Your opponent is'} on lead to {trick_name}.")
    if situation.non_dealer_wins_ties and situation.tricks == (None, None):
        taker = "yours" if seat == NON_DEALER else "your opponent's"
        sentences.append(f"If it is {tied} too, the round is {taker}.")
    return " ".join([*sentences, _stake_in_words(position)])


def card_in_words(action: str) -> str:
    """A card as it was played: "K", "K face down" or "a card face down"."""
    if not is_down(action):
        return action
    return f"{'a card' if action == DOWN else card_of(action)} face down"


def _stake_in_words(position: Position) -> str:
    """The stake, and the offer that the player to act must answer."""
    situation = position.situation
    offer, offered = situation.offer, situation.offered
    points = "1 point" if situation.stake == 1 else f"{situation.stake} points"
    if offer == ELEVEN:
        return f"You may concede {points}, or accept and play for {offered}, with no bets."
    stake = f"The stake is {'the whole game' if situation.for_the_game else points}."
    if not offer:
        return stake
    offers = {
        "propose": "proposes a redeal",
        "raise": f"raises it to {offered}",
        "reste": "says mon reste",
    }
    to = "the whole game" if situation._replace(stake=offered).for_the_game else offered
    said = offers.get(offer, f"says {offer}, to play for {to}")
    is_reraise = position.history[-2:-1] and position.history[-2] in situation.scheme.bets
    return f"{stake} Your opponent {'accepts your bet and ' if is_reraise else ''}{said}."
