"""Replay one deal of a record through the rules.

A record with one hand is that seat's knowledge. It is replayed as a `Deal` too, with blanks for the
unseen cards and stand-ins for the picks that were only heard. The seat's view of it is exact.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, notice
from cardsolve.piquet._records.speech import answering, calling
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    PACK,
    SEATS,
    TALON_SIZE,
    YOUNGER,
    Cards,
    check_apart,
    read_cards,
    read_hand,
    without,
)
from cardsolve.piquet._rules.count import tricks_of
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    NOTHING,
    POINT,
    Pick,
    call_of,
    combinations_in,
    read_pick,
    shown_by,
)
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    LEAVE,
    PASS,
    PLAY,
    TALON,
    TURN_UP,
    Rules,
    Standing,
    check_apart_from_play,
    check_discard_size,
    discard_sizes,
    is_blanche,
    playable,
    read_discard,
    revoke,
)


class Line(NamedTuple):
    """A value in a record."""

    number: int
    text: str


Entries = dict[str, list[Line]]

_SEATS = [seat.lower() for seat in SEATS]
_BLANCHE, _TURNED_UP = "carte blanche", "turned up"
_EXCHANGES = [[f"{seat} {verb}" for verb in ("discards", "takes", "draws")] for seat in _SEATS]
_PICKS = [f"{seat} {kind}" for kind in CLASSES for seat in _SEATS]
# The lines that tell of each step of a deal, in order.
_STEPS = [[_BLANCHE], [*_EXCHANGES[ELDER], "elder sees"], _EXCHANGES[YOUNGER], [_TURNED_UP]]
_STEPS += [[name] for name in (*_PICKS, PLAY)]
NAMES = (*_SEATS, "talon", EXCHANGE, *(name for step in _STEPS for name in step))

_NO = ("no", "none", "nobody", "")
_BLANK = "??"
_A_CARD = re.compile(r"\b(?:[AKQJT987]|10) *[SHDC♠♥♦♣]", re.IGNORECASE)


class Replay:
    """A deal as far as its lines go.

    Attributes:
        deal: The deal. Only the view of `seat` is true, unless that is None.
        seat: The seat whose knowledge it is, or None if both hands are given.
    """

    def __init__(
        self, path: FilePath, entries: Entries, rules: Rules, standing: Standing | None
    ) -> None:
        self._path, self._entries = path, entries
        self._heard: dict[int, Line] = {}  # By place among the picks: those that are stand-ins.
        given = [at for at, step in enumerate(_STEPS) if entries.keys() & {*step}]
        self._last = max(given, default=-1)
        dealt = self._hands()
        self.seat = None if all(dealt) else int(not dealt[ELDER])
        self.deal = Deal(dealt, (), rules, standing)
        if EXCHANGE in entries or (
            given and not {0, 1, 2, 3} & {*given} and "talon" not in entries
        ):
            self._skip_exchange()
        else:
            self.deal = replace(self.deal, talon=self._talon())
        while self.deal.phase != PLAY and self._step():
            pass
        if PLAY in entries:
            self._play()
        for name, doubt in (*self._unsaid_blanche(), *self._lone_points(), *self._unseen_cards()):
            notice(path, entries[name][0].number, doubt)

    # These three give lines that are read in a way that their author may not expect, and why.

    def _unsaid_blanche(self) -> Iterator[tuple[str, str]]:
        if self.deal.talon and _BLANCHE not in self._entries:
            for seat in range(len(self.deal.blanche)):
                if self.deal.dealt[seat] and is_blanche(self.deal.dealt[seat]):
                    line = f"{_BLANCHE}: {_SEATS[seat]}"
                    doubt = (
                        f"{SEATS[seat]} holds carte blanche, which the record does not mention, "
                        f"so it is not counted. If he announced it, add the line {line!r}"
                    )
                    yield _SEATS[seat], doubt

    def _lone_points(self) -> Iterator[tuple[str, str]]:
        for seat, pick in enumerate(self.deal.picks[:2]):
            cards = sum(pick, ())
            if seat not in self._heard and len(cards) == 1 and (rank := cards[0][0]) in "78":
                only_heard = seat == ELDER and self.seat == YOUNGER
                how = f"write {rank} alone, or list them" if only_heard else "list them"
                doubt = f"{cards[0]} is read as that one card, a point of 1"
                yield _PICKS[seat], f"{doubt}. For a point of {rank} cards, {how}"

    def _unseen_cards(self) -> Iterator[tuple[str, str]]:
        if self.seat is not None:
            discards, _, draws = _EXCHANGES[1 - self.seat]
            doubt = f"only {SEATS[self.seat]}'s hand is given, so cards that he has not seen"
            for name in discards, draws, "talon", *["elder sees"] * (self.seat == YOUNGER):
                if name in self._entries and _A_CARD.search(self._entries[name][0].text):
                    yield name, f"{doubt} are left out of what he knows"

    @contextmanager
    def _at(self, name: str) -> Iterator[str]:
        """A line's value. If it is absent, errors name the next line of the deal."""
        line = self._entries.get(name, [None])[0]
        step = next((at for at, names in enumerate(_STEPS) if name in names), 0)
        later = [self._entries[n][0] for ns in _STEPS[step:] for n in ns if n in self._entries]
        with at_line(self._path, (line or (*later, *next(iter(self._entries.values())))[0]).number):
            yield line.text if line else ""

    def _hands(self) -> tuple[Cards, Cards]:
        hands: list[Cards] = [(), ()]
        for seat, name in enumerate(_SEATS):
            if name in self._entries:
                with self._at(name) as text:
                    hands[seat] = read_hand(text, f"hand of {SEATS[seat]}")
                    check_apart(hands[seat], hands[ELDER] * seat, "in Elder's hand")
        if not any(hands):
            with self._at("elder"):
                raise InputError("the deal needs a hand, as in 'elder: AS KS ...'")
        return hands[ELDER], hands[YOUNGER]

    def _skip_exchange(self) -> None:
        with self._at(EXCHANGE) as text:
            extra = self._entries.keys() & {"talon", *(n for step in _STEPS[:4] for n in step)}
            if extra or text.lower() not in ("done", ""):
                raise InputError("write 'exchange: done' only in place of the whole exchange")
        self.deal = replace(self.deal, blanche=(False, False), discards=((), ()))

    def _took(self, seat: int, elder_took: int) -> int | None:
        """How many cards a seat took, if the record says."""
        discards, takes, _ = _EXCHANGES[seat]
        sizes, took = discard_sizes(seat, elder_took, self.deal.rules), None
        for name in (each for each in (discards, takes) if each in self._entries):
            with self._at(name) as text:
                if re.fullmatch("[0-9]{1,2}", text):
                    count = int(text)
                    check_discard_size(seat, count, sizes)
                else:
                    hand = self.deal.dealt[seat] or without(PACK, *self.deal.dealt)
                    count = len(read_discard(text, seat, hand, sizes))
                if took not in (None, count):
                    raise InputError(f"{SEATS[seat]} takes as many cards as he discards, {took}")
                took = count
        return took

    def _talon(self) -> Cards:
        """The talon from the top, as far as it is known."""
        first = self._took(ELDER, 0)
        second = None if first is None else self._took(YOUNGER, first)
        spans = {"talon": (0, TALON_SIZE)}
        if first is not None:
            spans |= {"elder draws": (0, first), "elder sees": (first, ELDERS_SHARE)}
            if second is not None:
                end = first + second
                spans |= {"younger draws": (first, end), _TURNED_UP: (end, TALON_SIZE)}
        talon = [_BLANK] * TALON_SIZE
        for name, (start, end) in spans.items():
            with self._at(name) as text:
                wordy = name == _TURNED_UP and text.lower() in (*_NO, "yes")
                if name in self._entries and not wordy:
                    self._place(talon, name, text, start, end)
        # A seat's record must give all that the seat has seen. A whole one needs only the draws.
        for name, (start, end) in spans.items():
            with self._at(name) as text:
                needed = name.endswith("draws")
                if self.seat is not None:
                    needed = name.startswith(_SEATS[self.seat]) or text.lower() == "yes"
                if needed and _BLANK in talon[start:end]:
                    raise InputError(f"give the {end - start} cards of '{name}:', from the top")
        spare = iter(without(PACK, *self.deal.dealt, talon))
        return tuple(
            next(spare) if card == _BLANK and self.seat is None else card for card in talon
        )

    def _place(self, talon: list[str], name: str, text: str, start: int, end: int) -> None:
        cards = () if text.lower() in (NOTHING, *_NO) else read_cards(text, f"line {name!r}")
        if len(cards) != end - start:
            raise InputError(f"{name!r} has {len(cards)} cards, and must have {end - start}")
        for seat, hand in enumerate(self.deal.dealt):
            check_apart(cards, hand, f"in {SEATS[seat]}'s hand")
        for at, card in enumerate(cards, start):
            if talon[at] not in (_BLANK, card):
                raise InputError(f"{card} is drawn where the talon has {talon[at]}, from the top")
            check_apart([card], talon[:at] + talon[at + 1 :], "in the talon")
            talon[at] = card

    def _step(self) -> bool:
        """Take the next step before the play, if the record has it or has gone past it."""
        deal = self.deal
        seat, own = deal.seat, self.seat in (None, deal.seat)
        place = {BLANCHE: 0, EXCHANGE: 1 + seat, TALON: 3}.get(deal.phase, 4 + len(deal.picks))
        name = _STEPS[place][0]
        if place > self._last:  # Only what goes without saying is taken further.
            silent = deal.phase == BLANCHE and not (own and is_blanche(deal.dealt[seat]))
            uncalled = deal.phase in CLASSES and seat == YOUNGER and not deal.picks[-1]
            if not silent and (own or not (deal.phase == TALON or uncalled)):
                return False
        with self._at(name) as text:
            if deal.phase == BLANCHE:
                if text.lower() not in (*_SEATS, *_NO):
                    raise InputError(f"carte blanche is elder, younger or no, not {text!r}")
                said = text.lower() == _SEATS[seat]
                guess = replace(deal, blanche=(*deal.blanche, said))
                self.deal = deal.after(ANNOUNCE if said else PASS) if own else guess
            elif deal.phase == EXCHANGE:
                took = self._took(seat, len((*deal.discards, ())[0]))
                if took is None or (own and took and not text.strip("0123456789")):
                    wanted = f"'{name}:' and the cards" if own else f"'{_SEATS[seat]} takes:'"
                    raise InputError(f"{SEATS[seat]}'s exchange is missing; give {wanted}")
                guess = replace(deal, discards=(*deal.discards, (_BLANK,) * took))
                self.deal = deal.after(text) if own else guess
            elif deal.phase == TALON:
                self.deal = deal.after(LEAVE if text.lower() in _NO else TURN_UP)
            elif own:
                self.deal = deal.after(text if name in self._entries else "all")
            else:
                self.deal = replace(deal, picks=(*deal.picks, self._pick(name, text)))
        self._check_pips()
        return True

    def _possible(self) -> Cards:
        """The cards that the opponent may hold or have played."""
        view = self.deal.view(self.seat)
        left = view.seen[view.took[YOUNGER] :]
        return without(PACK, view.dealt, view.drawn, left, view.turned_up)

    def _pick(self, name: str, text: str) -> Pick:
        """The opponent's pick, or a stand-in if only his words are given."""
        kind, seat, possible = self.deal.phase, self.deal.seat, self._possible()
        if name not in self._entries:
            if seat == YOUNGER and not self.deal.picks[-1]:
                return ()
            wanted = "what he called" if seat == ELDER else "good, not good or equal"
            raise InputError(f"'{name}:' is missing; give {wanted}, or the cards that he showed")
        words = " ".join(text.lower().split())
        if words in ("all", "everything"):
            raise InputError(f"{SEATS[seat]}'s hand is not known, so give what he said or showed")
        sounds = (
            calling(kind, words) if seat == ELDER else answering(kind, words, self.deal.picks[-1])
        )
        if sounds is None:
            return read_pick(kind, text, possible)
        self._heard[len(self.deal.picks)] = self._entries[name][0]
        for pick in (), *((each,) for each in combinations_in(kind, possible)):
            if sounds(pick):
                return pick
        raise InputError(
            f"no {kind} among the unseen cards makes {text!r}, and nobody may claim what he does "
            "not hold"
        )

    def _check_pips(self) -> None:
        picks = self.deal.picks
        if len(picks) == 2 and 0 in self._heard and call_of(POINT, *picks).height:
            with self._at(_PICKS[0]) as text:
                if len(re.findall("[0-9]+", text)) < 2:
                    raise InputError("the lengths tie, so Elder gives his pips too, as in '5 47'")

    def check_shown(self) -> None:
        """Refuse a stand-in for cards that score or tie."""
        for place, line in self._heard.items():
            kind, both = CLASSES[place // 2], self.deal.picks[place - place % 2 :][:2]
            if len(both) == 2 and shown_by(place % 2, kind, *both):
                with at_line(self._path, line.number):
                    raise InputError(f"this {kind} scores or ties, so it is shown; give its cards")

    def _play(self) -> None:
        for line in self._entries[PLAY]:
            with at_line(self._path, line.number):
                cards = read_cards(line.text, "play")
            if cards or self.seat == YOUNGER:
                self.check_shown()
            with at_line(self._path, line.number):
                for card in cards:
                    if self.seat in (None, self.deal.seat) or self.deal.over:
                        self.deal = self.deal.after(card)
                    else:
                        self._check_opposing(card)
                        self.deal = replace(self.deal, played=(*self.deal.played, card))

    def _check_opposing(self, card: str) -> None:
        seat, played, possible = self.deal.seat, self.deal.played, self._possible()
        check_apart_from_play(card, played)
        if card not in possible:
            raise InputError(f"{card} cannot be in {SEATS[seat]}'s hand, and it is his turn")
        view = self.deal.view(self.seat)
        shown = [each for pick in view.shown[seat] for cards in pick for each in cards]
        known = {*view.seen, *shown, *played, card} & {*possible}
        if len(known) > HAND_SIZE:
            raise InputError(f"{card} would be {SEATS[seat]}'s thirteenth card, and a hand has 12")
        if card not in (legal := playable((*without(sorted(known), played),), played)):
            raise revoke(seat, card, played[-1], legal[0])
        for trick in tricks_of(played):
            if trick.leader != seat and trick.reply[1] != trick.led[1] == card[1]:
                raise revoke(seat, trick.reply, trick.led, card)
