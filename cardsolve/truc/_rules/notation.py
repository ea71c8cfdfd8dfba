"""Read what users type: cards, actions, scores, positions and the opponent's range.

This is where such text is checked. What comes out, above all a `Position`, is trusted from then on.
"""

import functools
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from cardsolve._core.checks import amount, native, quoted
from cardsolve._core.errors import InputError, suggestion
from cardsolve._formats.notation import SUIT_SYMBOLS, Text, parse_score, plain
from cardsolve.truc._rules.hands import names, possible_hands, strength
from cardsolve.truc._rules.rules import HAND_SIZE, NON_DEALER, SEATS, SWITCHES, Hand, Play, Rules, Score, check_pack, in_order, of_the_other_pack
from cardsolve.truc._rules.situation import Situation, legal_here

SPOKEN = ("raise", "reste", "accept", "concede", "propose", "agree", "refuse")

_STANDARD = frozenset((*PLACES, *SPOKEN))
_MEANINGS = {word.lower(): word for word in (*PLACES, *SPOKEN)} | {
    "10": "T",
    "r": "K",  # Roi, dame and valet.
    "d": "Q",
    "v": "J",
    "fold": "concede",
    "call": "accept",
}
_RESTE = re.compile(r"\b(?:mon[\s_-]+reste|my[\s_-]+remainder)\b", re.IGNORECASE)
_NUMERALS = 6, 7, 8, 9, 10  # The cards that are numbers.
_SHORT = 200  # Characters. No longer text is remembered.
_WORD = re.compile(r"[^\s,\[\]]+")
_RANK = f"10|[{''.join(PLACES).lower()}rdv]"
_SURE_SUIT = f"[shc{''.join(SUIT_SYMBOLS)}]"
# One card of several that are run together, if a D after a rank is a dame, and if it is a diamond.
_BARE_CARD, _SUITED_CARD = re.compile(f"({_RANK})"), re.compile(f"({_RANK})(?:{_SURE_SUIT}|d)?")
_CARDS = re.compile(f"(?:(?:{_RANK}){_SURE_SUIT}?)+")


def words(text: Text, name: str) -> tuple[str, ...]:
    """The cards and actions in `text`, in standard spelling. An unknown word stays as typed."""
    if type(text) is tuple and all(type(word) is str and word in _STANDARD for word in text):
        return text  # As the rules engine spells it.
    if type(text) is str and len(text) <= _SHORT:
        return _remembered_words(text, name)
    return _words(_from_a_data_frame(text) if name == "history" else text, name)


def _from_a_data_frame(cell: Any) -> Any:
    """What was typed in a cell. pandas reads an empty one as missing, and "7" as a number."""
    if cell is None or type(cell).__name__ == "NAType":
        return ""
    if isinstance(number := native(cell), float) and math.isnan(number):
        return ""
    return str(int(number)) if isinstance(number, int | float) and number in _NUMERALS else cell


def _words(text: Text, name: str) -> tuple[str, ...]:
    typed = _WORD.findall(_RESTE.sub("reste", plain(text, name, "7 A 9")))
    found, card = [], None
    for word in typed:
        lowered = word.lower()
        if lowered in _MEANINGS:
            found.append(_MEANINGS[lowered])
        elif _CARDS.fullmatch(lowered):
            card = card or (_SUITED_CARD if _d_is_diamonds(typed, name) else _BARE_CARD)
            found += (_MEANINGS[rank] for rank in card.findall(lowered))
        elif word not in SUIT_SYMBOLS:
            found.append(word)
    return tuple(found)


_remembered_words = functools.lru_cache(1 << 15)(_words)


def _d_is_diamonds(typed: list[str], name: str) -> bool:
    """Whether a D after a rank is its suit or a French queen, as far as the other cards tell."""
    runs = [word.lower() for word in typed if _CARDS.fullmatch(word.lower())]
    letters, doubtful = "".join(runs), [run for run in runs if "d" in run[1:]]
    if not doubtful or re.search(_SURE_SUIT, letters):
        return True
    suited = all(re.fullmatch(f"(?:(?:{_RANK})d)+", run) for run in runs)
    if suited and len(runs) > 1 and all(len(run) <= 3 for run in runs):
        return True
    english, french = (bool({*letters} & {*ranks}) for ranks in ("kqj", "rv"))
    if english != french and suited == english:
        return english
    raise InputError(
        f"{doubtful[0].upper()!r} in the {name} is ambiguous: D may be diamonds or a dame; leave "
        "out the suits, or put a space between cards"
    )


def read_action(text: str) -> str:
    """One card or action in standard spelling, whether or not it is legal."""
    if isinstance(text, str) and text in _STANDARD:
        return str(text)
    if len(said := words(text, "action")) != 1:
        raise InputError(f"give one action at a time, such as 'K' or 'raise', not {quoted(text)}")
    return said[0]


def round_name(score: Score | None) -> str:
    """Which round is meant: "at 8-10" or "for points"."""
    return "for points" if score is None else "at {}-{}".format(*score)


def house_name(rules: Rules) -> str:
    """The options that are on, to follow a title: ", with doubling and sixes". Often nothing."""
    if not (options := [name for name in SWITCHES if getattr(rules, name)]):
        return ""
    *others, last = options
    return f", with {', '.join(others)} and {last}" if others else f", with {last}"


def form_name(rules: Rules) -> str:
    """Which form of the game is meant, such as "Le Truc with doubling"."""
    return f"Le Truc {house_name(rules).removeprefix(', ') or 'by the usual rules'}"


def read_score(text: str) -> Score:
    """Read a score such as 8-10."""
    return parse_score(text, "the non-dealer's")


_REDEAL_WORDS = ("propose", "agree", "refuse")
_ORDINALS = ("first", "second", "third")


class Position(NamedTuple):
    """A legal position. `hand` is held by the player to act, unless another seat was named."""

    hand: Hand
    history: tuple[str, ...]
    situation: Situation
    played: tuple[Hand, Hand]  # By seat, in the order played.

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
        """The cards that both seats have played."""
        return self.played[0] + self.played[1]

    def strength(self, rules: Rules) -> float:
        """The `hands.strength` of the player to act."""
        return strength(rules, self.situation, self.situation.seat, self.hand, self.cards_played)

    def strength_after(self, card: str, rules: Rules) -> float:
        """His strength once he has played one of his cards."""
        kept, after = list(self.hand), self.situation.after(card)
        kept.remove(card)
        return strength(rules, after, self.situation.seat, tuple(kept), (*self.cards_played, card))


def read_position(
    hand: Text, history: Text, rules: Rules, score: Score | None, holder: int | None = None
) -> Position:
    """Check a hand, as dealt or as still held, against a history. The score may be in any order.

    The hand is that of the seat to act. Or it is the `holder`'s, and then the round may be over.
    """
    cards, said = read_hand(hand, rules), words(history, "history")
    opening = Situation.opening(rules, score)
    _, actions, situation, played = public = _replay_without_hands(said, opening, rules)
    if situation.over and holder is None:
        raise _fault(said, len(said) - 1, "ends the round, so nothing is legal after it")
    left = _still_held(cards, situation.seat if holder is None else holder, played, rules)
    if left is None:
        raise InputError(_why_hand_does_not_fit(cards, holder, said, public, opening, rules))
    return Position(left, actions, situation, played)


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
    if fits_the_other and len(cards) == HAND_SIZE and not {*played[seat]} <= {*cards}:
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
    return _replay_without_hands(words(history, "history"), Situation.opening(rules, score), rules)


def read_hand(hand: Text, rules: Rules) -> Hand:
    """Cards that the pack has, in the order typed."""
    cards, ranks = words(hand, "hand"), rules.cards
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


def _replay(said: tuple[str, ...], situation: Situation, rules: Rules, known: _Known) -> Position:
    """Follow a history, checking each word. The position that it leads to has no hand."""
    unseen = dict.fromkeys(rules.cards, rules.copies)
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
    return Position((), tuple(actions), situation, (tuple(played[0]), tuple(played[1])))


@functools.lru_cache(maxsize=1 << 15)
def _replay_without_hands(said: tuple[str, ...], situation: Situation, rules: Rules) -> Position:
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
    if word in PLACES and word not in rules.cards:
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

    points = "1 point" if situation.stake == 1 else f"{situation.stake} points"
    sentences.append(f"The stake is {'the whole game' if situation.for_the_game else points}.")
    if situation.offer:
        offers = {
            "propose": "proposes a redeal",
            "raise": f"raises it to {situation.offered}",
            "reste": "says mon reste",
        }
        sentences.append(f"Your opponent {offers[situation.offer]}.")
    return " ".join(sentences)


# The opponent's range as a user gives it: "any", or hands with weights.
Against = str | Mapping[str, float]

_RANGE_EXPECTED = (
    """against must be 'any', or hands with weights such as {"7 7 A": 1, "9 9 T": 2}"""
)


def _typed_weight(hand: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"the weight of {hand!r} must be a number, not {text!r}") from None


def _hands_and_weights(against: object) -> list[tuple[Any, Any]]:
    """Hands and weights from a mapping, or from text such as `7 7 8: 1, 9 9 T: 2`."""
    if isinstance(against, Mapping) and against:
        return list(against.items())
    if not isinstance(against, str) or not (text := re.sub("[{}\"']", "", against).strip()):
        raise InputError(f"{_RANGE_EXPECTED}, not {quoted(against)}")
    parts = [re.split("[:=]", part, maxsplit=1) for part in re.split("[,;]", text) if part.strip()]
    return [
        (hand.strip(), _typed_weight(hand.strip(), weight[0].strip()) if weight else 1.0)
        for hand, *weight in parts
    ]


def _opposing_hand(text: Text, shown: Hand, rules: Rules) -> Hand:
    """The opponent's hand, given as dealt or as he still holds it."""
    try:
        cards = list(read_hand(text, rules))
    except InputError as error:
        raise InputError(f"{_RANGE_EXPECTED}; in {quoted(text)}, {error}") from None
    if len(cards) == HAND_SIZE:
        for card in shown:
            if card not in cards:
                raise InputError(
                    f"against has {quoted(text)}, but the opponent has played {' '.join(shown)}"
                )
            cards.remove(card)
    if len(cards) != HAND_SIZE - len(shown):
        still = f", or the {HAND_SIZE - len(shown)} that he still holds" if shown else ""
        raise InputError(
            f"against has {quoted(text)}; give the opponent's {HAND_SIZE} cards{still}, with "
            "spaces between cards and commas between hands"
        )
    return in_order(cards)


def _check_commas(text: str, held: int, rules: Rules) -> None:
    """Refuse one hand that has commas between its cards, if it cannot be a list of hands."""
    cards = [part.strip().upper() for part in text.split(",")]
    are_hands = held == 1 and len(set(cards)) == len(cards)
    if 1 < len(cards) <= HAND_SIZE and not are_hands and set(cards) <= {*rules.cards, "10"}:
        raise InputError(
            f"in against a comma parts one hand from the next, so {quoted(text)} is "
            f"{len(cards)} hands of one card; write {quoted(' '.join(cards))}, with spaces between "
            "cards and commas between hands"
        )


def read_against(against: Against, position: Position, rules: Rules) -> tuple[float, ...]:
    """By each hand that the opponent may still hold, how often he plays this way with it."""
    if position.situation.offer == "propose":
        raise InputError("against is for the play of a round; a proposal is always refused")
    shown = position.played[1 - position.situation.seat]
    hands = names(rules, HAND_SIZE - len(shown))
    if isinstance(against, str) and against.strip().lower() == "any":
        return (1.0,) * len(hands)
    if isinstance(against, str):
        _check_commas(against, HAND_SIZE - len(shown), rules)
    given: dict[Hand, float] = {}
    for text, weight in _hands_and_weights(against):
        if (hand := _opposing_hand(text, shown, rules)) in given:
            raise InputError(f"against gives the hand {quoted(text)} twice")
        given[hand] = amount(f"the weight of {quoted(text)}", weight, 1e300)
    most = max(given.values(), default=0)
    weights = tuple(given.get(hand, 0.0) / (most or 1) for hand in hands)
    seen = position.hand + position.cards_played
    if not possible_hands(rules, HAND_SIZE - len(shown), seen) @ weights > 1e-12:
        raise InputError("against gives no weight to any hand that the unseen cards could make")
    return weights
