"""A game of Le Truc's family as data: a deck, a betting scheme, and how tricks decide.

`Rules` holds those, and `situation.py` plays by them.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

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
from cardsolve._formats.notation import SUIT_SYMBOLS
from cardsolve.truc._rules.deck import (
    EVERY_RANK,
    MOST_STRENGTHS,
    SUITS,
    Deck,
    after_turning,
    with_manilhas,
)

RANKS = ("7", "8", "A", "K", "Q", "J", "T", "9")  # Le Truc's, high to low.
# Trees and policies serve every deck with as many strengths, and know its cards by these names.
TREE_CARDS = (*RANKS, *(f"#{place}" for place in range(len(RANKS), MOST_STRENGTHS)))
NON_DEALER, DEALER = 0, 1
SEATS = ("non-dealer", "dealer")
HAND_SIZE = 3
MOST_COPIES = 16
HIGHEST_TARGET = 100
WHOLE_GAME = "game"  # As a stake.
_MOST_STAKES = 2 * HAND_SIZE + 1
_OTHER_WORDS = "reste", "accept", "concede", "propose", "agree", "refuse", "down", "fold", "call"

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
    """A game of Le Truc's family. The defaults are Le Truc, and smaller packs solve faster.

    `PUT`, `MINEIRO` and `PAULISTA` are its relatives. `dataclasses.replace` makes a variant of one.

    Attributes:
        ranks: How many ranks the pack has, from the top: 4 is 7 8 A K.
        copies: The cards of each rank, or a number for each rank.
        target: The points that win a game.
        alternate_raises: Whether a player who has bet must wait for a bet from his opponent.
        doubling: Whether a raise doubles the stake, to 2, 4, 8 and so on, and not 2, 4, 6.
        spoiler_leads: Whether the player who spoils a trick leads to the next.
        non_dealer_wins_ties: Whether three spoilt tricks give the round to the non-dealer.
        sixes: Whether the pack has sixes in place of eights. It is the same game, and shares its
            solution, but cards are typed and shown as 7 6 A K Q J T 9.
        name: What the game is called.
        order: The ranks from high to low, such as "3 2 A K".
        manilhas: Single cards that beat all others, from high to low, such as "4C 7H AS 7D".
        turns_vira: Whether a card is turned up in each round, to make the next rank the manilhas.
        vira: The rank of that card. Only the rules of one round have it.
        stakes: The stake at first and after each raise. The last may be "game". With none, the
            betting is Le Truc's, with its mon reste and its redeal.
        bets: What each of those raises is called. By default it is "raise".
        reraises: Whether a raise may be answered with the next.
        hand_of_eleven: Whether a player who alone needs just the first stake chooses, before any
            card, to concede it or to play for the second. There are then no bets.
        face_down: Whether a card may be played face down after the first trick.
        first_trick_decides: Whether the first trick won decides a round with a spoilt trick.
            Otherwise it goes to whoever wins more tricks.

    Raises:
        InputError: If an option is out of range, or the pack has fewer than six cards or more than
            16 strengths.

    Examples:
        >>> import dataclasses
        >>> from cardsolve import truc
        >>> truc.Rules(ranks=3, copies=2).pack
        ('7', '7', '8', '8', 'A', 'A')
        >>> truc.Rules(ranks=3, copies=2, sixes=True).pack
        ('7', '7', '6', '6', 'A', 'A')
        >>> dataclasses.replace(truc.PAULISTA, ranks=6, vira="K").cards
        ('AC', 'AH', 'AS', 'AD', '3', '2', 'K', 'J', 'Q')
    """

    ranks: int = 8
    copies: int | tuple[int, ...] = 4
    target: int = 12
    alternate_raises: bool = False
    doubling: bool = False
    spoiler_leads: bool = False
    non_dealer_wins_ties: bool = False
    sixes: bool = False
    _: KW_ONLY
    name: str = "Le Truc"
    order: str = " ".join(RANKS)
    manilhas: str = ""
    turns_vira: bool = False
    vira: str | None = None
    stakes: tuple[int | str, ...] = ()
    bets: tuple[str, ...] = ()
    reraises: bool = False
    hand_of_eleven: bool = False
    face_down: bool = False
    first_trick_decides: bool = True

    def __post_init__(self) -> None:
        given = vars(self)
        for name in *SWITCHES, *_FAMILY_SWITCHES:
            given[name] = true_or_false(name, given[name])
        given["target"] = whole_number("target", self.target, 1, HIGHEST_TARGET)
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w '-]{0,39}", self.name):
            raise InputError(f"a game's name must be a few words, not {quoted(self.name)}")
        given.update(_checked_cards(self))
        given.update(_checked_betting(self))
        _check_together(self)

    @property
    def cards(self) -> Hand:
        """The name of each strength, high to low. Until a vira is turned, those of the ranks."""
        return deck_of(self).cards

    @property
    def pack(self) -> Hand:
        """Every card that can be dealt, high to low."""
        return _pack(deck_of(self))

    # Each question looks its rules up in several caches, and a dataclass's own two are slow.

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.ranks, self.target, self.vira))

    def __repr__(self) -> str:
        options = options_of(self)
        if not (game := named_game(self.name)):
            return f"Rules({', '.join(f'{name}={value!r}' for name, value in options.items())})"
        changes = (f", {name}={v!r}" for name, v in vars(self).items() if v != getattr(game, name))
        constant, changed = self.name.split()[-1].upper(), "".join(changes)
        return f"replace({constant}{changed})" if changed else constant

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An old pickle lacks the later options.
        vars(self).update(_DEFAULTS | state)


_DEFAULTS = {field.name: field.default for field in fields(Rules)}
_ALWAYS_WRITTEN = "ranks", "copies", "target", "alternate_raises"
FAMILY_OPTIONS = tuple(field.name for field in fields(Rules) if field.kw_only)
_FAMILY_SWITCHES = tuple(name for name in FAMILY_OPTIONS if isinstance(_DEFAULTS[name], bool))


def _card_names(name: str, text: object) -> list[str]:
    """The words of an option, in capitals, with T for 10 and a letter for a suit's symbol."""
    if not isinstance(text, str):
        text = " ".join(map(str, items_of(text, f"{name} must be text, such as '3 2 A K'")))
    spelt = text.upper().replace("10", "T").translate(str.maketrans(SUIT_SYMBOLS))
    return spelt.replace(",", " ").split()


def _checked_cards(rules: Rules) -> dict[str, Any]:
    """The options that make the deck, in their standard forms."""
    order, manilhas = _card_names("order", rules.order), _card_names("manilhas", rules.manilhas)
    if len(order) < 2 or len(order) != len({*order} & {*EVERY_RANK}):
        raise InputError(
            f"order must list different ranks, as in '3 2 A', not {quoted(rules.order)}"
        )
    singles = {rank + suit for rank in order for suit in SUITS}
    if len(manilhas) != len({*manilhas} & singles):
        raise InputError(
            f"manilhas must be different cards of the pack, each with its suit, as in '4C 7H', "
            f"not {quoted(rules.manilhas)}"
        )
    ranks, copies = whole_number("ranks", rules.ranks, 2, len(order)), native(rules.copies)
    if isinstance(copies, list | tuple):
        listed = items_of(
            copies, f"copies must be one number, or one for each of {ranks} ranks", ranks
        )
        copies = tuple(whole_number("copies", each, 1, MOST_COPIES) for each in listed)
        copies = copies if len(set(copies)) > 1 else copies[0]
    else:
        copies = whole_number("copies", copies, 1, MOST_COPIES)
    checked = {"ranks": ranks, "copies": copies, "order": " ".join(order)}
    return checked | {"manilhas": " ".join(manilhas), "vira": _checked_vira(rules, order[:ranks])}


def _checked_vira(rules: Rules, ranks: list[str]) -> str | None:
    if (vira := native(rules.vira)) is None:
        return None
    if not rules.turns_vira:
        raise InputError(f"{rules.name} turns no vira, so give none")
    card = re.fullmatch(f"(.)[{SUITS}]?", "".join(_card_names("vira", str(vira))).strip("\ufe0f"))
    if not card or card[1] not in ranks:
        raise InputError(f"the vira must be one of {' '.join(ranks)}, not {quoted(vira)}")
    return card[1]


def _checked_betting(rules: Rules) -> dict[str, Any]:
    """The stakes, and the names of the bets."""
    listed = items_of(rules.stakes, "stakes must be a list, such as (1, 3, 6, 9, 12)")
    last = (WHOLE_GAME,) if len(listed) > 1 and str(listed[-1]) == WHOLE_GAME else ()
    points = [
        whole_number("a stake", each, 1, HIGHEST_TARGET)
        for each in listed[: len(listed) - len(last)]
    ]
    if len(listed) > _MOST_STAKES or any(a >= b for a, b in itertools.pairwise(points)):
        raise InputError(f"stakes must rise, and be {_MOST_STAKES} at most, not {quoted(listed)}")
    bets = items_of(rules.bets, "bets must be a list of words, such as ('truco', 'seis')")
    are_words = all(isinstance(bet, str) and re.fullmatch("[a-z]{3,12}", bet) for bet in bets)
    if bets and (not are_words or len(bets) != len(listed) - 1 or {*bets} & {*_OTHER_WORDS}):
        raise InputError(
            f"bets must have a word of its own, in small letters, for each stake after the first; "
            f"the stakes are {quoted(listed)}, and the bets {quoted(bets)}"
        )
    return {"stakes": (*points, *last), "bets": tuple(map(str, bets))}


def _check_together(rules: Rules) -> None:
    """Refuse options that are each in range, but do not make a game."""
    name, numbers = rules.name, [stake for stake in rules.stakes if stake != WHOLE_GAME]
    copies = _ranks(rules).copies
    faults = {
        f"{name} has stakes of its own, so it cannot have doubling": rules.stakes
        and rules.doubling,
        f"sixes is for Le Truc's pack, not {name}'s": rules.sixes
        and (rules.order != _DEFAULTS["order"] or rules.manilhas or rules.turns_vira),
        "reraises, face_down and turns_vira need stakes": not rules.stakes
        and (rules.reraises or rules.face_down or rules.turns_vira),
        "hand_of_eleven needs two stakes in points": rules.hand_of_eleven and len(numbers) < 2,
        "face_down needs first_trick_decides": rules.face_down and not rules.first_trick_decides,
        "a game that turns a vira has no fixed manilhas": rules.turns_vira and rules.manilhas,
        f"a game that turns a vira has 2 to {len(SUITS)} cards of each rank": rules.turns_vira
        and not 2 <= min(copies) <= max(copies) <= len(SUITS),
        f"every score in {name} is a multiple of {score_step(rules)}, so the target must be too": (
            rules.target % score_step(rules)
        ),
    }
    if fault := next((message for message, holds in faults.items() if holds), None):
        raise InputError(fault)
    ranks = _ranks(rules)
    for deck in [after_turning(ranks, v) for v in ranks.cards if rules.turns_vira] or [
        deck_of(rules)
    ]:
        if sum(deck.copies) < 2 * HAND_SIZE:
            raise InputError(
                f"a pack of {sum(deck.copies)} cards (ranks={rules.ranks}, copies={rules.copies}) "
                f"is too small: a deal takes {2 * HAND_SIZE}"
            )
        if len(deck.cards) > MOST_STRENGTHS:
            raise InputError(
                f"a pack has {MOST_STRENGTHS} strengths at most, not {len(deck.cards)}"
            )


def _ranks(rules: Rules) -> Deck:
    """The pack before any card is made a manilha."""
    cards = respelt(tuple(rules.order.split()), True) if rules.sixes else rules.order.split()
    copies = rules.copies if isinstance(rules.copies, tuple) else (rules.copies,) * rules.ranks
    return Deck(tuple(cards[: rules.ranks]), copies)


@functools.lru_cache(maxsize=256)
def deck_of(rules: Rules) -> Deck:
    """The cards that can be dealt."""
    if rules.vira:
        return after_turning(_ranks(rules), rules.vira)
    return with_manilhas(_ranks(rules), tuple(rules.manilhas.split()))


@functools.cache
def _pack(deck: Deck) -> Hand:
    return tuple(card for card, copies in zip(*deck, strict=True) for _ in range(copies))


def score_step(rules: Rules) -> int:
    """What every score is a multiple of."""
    return math.gcd(*(stake for stake in rules.stakes if isinstance(stake, int))) or 1


def ladder(rules: Rules) -> tuple[int, ...]:
    """The stake in points after each number of raises. Le Truc can have one before each card."""
    if rules.stakes:
        return tuple(stake for stake in rules.stakes if isinstance(stake, int))
    return le_truc_ladder(rules.doubling)


@functools.cache
def le_truc_ladder(doubling: bool) -> tuple[int, ...]:
    """1, 2, 4, 6 and so on, or with `doubling` 1, 2, 4, 8."""
    return (1, *(2**raises if doubling else 2 * raises for raises in range(1, _MOST_STAKES)))


def named_game(name: str) -> Rules | None:
    """The usual rules of the relative of Le Truc that has a name, if one has."""
    return next((game for game in _RELATIVES if game.name == name), None)


def usual_rules(rules: Rules) -> Rules:
    """The game of which some rules are a variant, as it is usually played."""
    return named_game(rules.name) or _REAL_GAME


@functools.lru_cache(maxsize=256)
def is_le_truc(rules: Rules) -> bool:
    """Whether the game is Le Truc, with any of its packs and house rules."""
    usual = all(getattr(rules, name) == _DEFAULTS[name] for name in FAMILY_OPTIONS)
    return usual and isinstance(rules.copies, int)


def check_le_truc(rules: Rules, feature: str) -> None:
    """Refuse a `feature`, such as "Habits are", to any other game."""
    if not is_le_truc(rules):
        other = "a game of other cards or bets" if rules.name == _DEFAULTS["name"] else rules.name
        raise InputError(f"{feature} for Le Truc alone, not for {other}")


def options_of(rules: Rules) -> dict[str, Any]:
    """The options as files hold them, from which `Rules` makes the same rules again."""
    return {
        name: value
        for name, value in vars(rules).items()
        if name in _ALWAYS_WRITTEN or value != _DEFAULTS[name]
    }


def round_rules(rules: Rules | None, vira: object = None) -> Rules:
    """The rules of one round that a caller asked for, with its vira if the game turns one."""
    rules = checked_rules(rules)
    if vira is not None:
        rules = _with_vira(rules, str(native(vira)))
    if rules.turns_vira and not rules.vira:
        raise InputError(
            f"a round of {rules.name} needs its vira, the card that was turned up: one of "
            f"{' '.join(rules.cards)}"
        )
    return rules


def game_rules(rules: Rules) -> Rules:
    """The rules of the whole game, from those of one of its rounds."""
    return _with_vira(rules, None) if rules.vira else rules


@functools.lru_cache(maxsize=256)
def _with_vira(rules: Rules, vira: str | None) -> Rules:
    return replace(rules, vira=vira)


@functools.lru_cache(maxsize=64)
def packs_of(rules: Rules) -> dict[Rules, float]:
    """The chance of each different round that a deal can start, as it is solved."""
    if not rules.turns_vira:
        return {as_solved(rules): 1.0}
    ranks, chances = _ranks(rules), dict[Rules, float]()
    for vira, copies in zip(*ranks, strict=True):
        pack = as_solved(replace(rules, vira=vira))
        chances[pack] = chances.get(pack, 0) + copies / sum(ranks.copies)
    return chances


def checked_rules(rules: Rules | None) -> Rules:
    """The rules that a caller passed, or the real game's."""
    return _REAL_GAME if rules is None else instance_of(Rules, rules, "rules must be a truc.Rules")


def checked_score(score: object, rules: Rules) -> Score:
    """A score at which a round can be played."""
    first, second = items_of(score, "a score is two numbers, the non-dealer's first", 2)
    return checked_points("a score", first, rules), checked_points("a score", second, rules)


def checked_points(name: str, points: object, rules: Rules) -> int:
    """One player's score in a game that is not over."""
    if type(points) is int and 0 <= points < rules.target and not rules.stakes:
        return points
    points = native(points)
    if isinstance(points, int) and points >= rules.target:
        raise InputError(
            f"{name} is {points}, but the game ends at {rules.target} points; "
            f"legal scores are 0 to {rules.target - score_step(rules)}"
        )
    checked = whole_number(name, points, 0, rules.target - 1)
    if checked % (step := score_step(rules)):
        raise InputError(
            f"{name} is {checked}, but a score in {rules.name} is a multiple of {step}"
        )
    return checked


def checked_seat(seat: object) -> int:
    """The number of a seat that is given by name or by number."""
    seat = seat.strip().lower() if isinstance(seat, str) else native(seat)
    if not isinstance(seat, str | int | float) or seat not in (*SEATS, NON_DEALER, DEALER):
        raise InputError(f"seat must be {SEATS[0]!r} or {SEATS[1]!r}, not {quoted(seat)}")
    return DEALER if seat in (SEATS[DEALER], DEALER) else NON_DEALER


def in_order(cards: Iterable[str], rules: Rules) -> Hand:
    """The cards from high to low."""
    return tuple(sorted(cards, key=rules.cards.index))


@functools.lru_cache(maxsize=256)
def as_solved(rules: Rules) -> Rules:
    """One of all the rules that differ only in the names of the cards, and so share a solution.

    Sixes are eights under another name, and a vira of 3 leaves the same strengths as one of 2.
    """
    if not rules.vira:
        return replace(rules, sixes=False) if rules.sixes else rules
    alike = (replace(rules, vira=vira) for vira in _ranks(rules).cards)
    return next(each for each in alike if deck_of(each).copies == deck_of(rules).copies)


def same_game(first: Rules, second: Rules) -> bool:
    """Whether two sets of rules differ in nothing but the names of the cards."""
    return as_solved(first) == as_solved(second)


# Habits know only Le Truc's usual pack, so sixes are respelt on the way in and out.

_AN_EIGHT = re.compile(r"\b(?:(a)n )?8(?=s?\b)")


def respelt(words: tuple[str, ...], sixes: bool) -> tuple[str, ...]:
    """Turn each 8 into a 6 if the pack has `sixes`, and each 6 into an 8 if not."""
    other, own = ("8", "6") if sixes else ("6", "8")
    return tuple(own if word == other else word for word in words) if other in words else words


def respelt_prose(text: str, sixes: bool) -> str:
    """Turn each 8 of a sentence into a 6, if the pack has `sixes`. Every 8 must be a card."""
    return _AN_EIGHT.sub(lambda match: "a 6" if match[1] else "6", text) if sixes else text


def of_the_other_pack(word: object, rules: Rules) -> str | None:
    """For a 6 in the pack with eights, or the reverse, the end of an error message. Else None."""
    if str(word) != ("8" if rules.sixes else "6") or not is_le_truc(rules):
        return None
    if rules.sixes:
        return "is not in this pack, which has 6 in its place under the option sixes (--sixes)"
    return "is not in this pack: one that has 6 in place of 8 needs the option sixes (--sixes)"


def check_pack(words: Iterable[object], rules: Rules) -> None:
    """Raise InputError for a card of the other pack."""
    for word in words:
        if reason := of_the_other_pack(word, rules):
            raise InputError(f"{word!r} {reason}")


_REAL_GAME = Rules()

PUT = Rules(
    ranks=13,
    target=5,
    name="Put",
    order="3 2 A K Q J T 9 8 7 6 5 4",
    stakes=(1, WHOLE_GAME),
    bets=("put",),
    first_trick_decides=False,
)
PAULISTA = Rules(
    ranks=10,
    alternate_raises=True,
    non_dealer_wins_ties=True,
    name="Truco Paulista",
    order="3 2 A K J Q 7 6 5 4",
    turns_vira=True,
    stakes=(1, 3, 6, 9, 12),
    bets=("truco", "seis", "nove", "doze"),
    reraises=True,
    hand_of_eleven=True,
    face_down=True,
)
MINEIRO = replace(
    PAULISTA,
    non_dealer_wins_ties=False,
    name="Truco Mineiro",
    manilhas="4C 7H AS 7D",
    turns_vira=False,
    stakes=(2, 4, 6, 10, 12),
    bets=("truco", "seis", "dez", "doze"),
)
_RELATIVES = PUT, MINEIRO, PAULISTA
GAMES = {"truc": _REAL_GAME, "put": PUT, "paulista": PAULISTA, "mineiro": MINEIRO}
