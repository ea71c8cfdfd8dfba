"""Replay one deal of a record through the rules.

A record with one hand is that seat's knowledge. It is replayed as a `Deal` too, with blanks for the
unseen cards and stand-ins for the picks that were only heard. The seat's view of it is exact.
"""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, notice
from cardsolve.piquet._records.declaring import Declaring
from cardsolve.piquet._records.final_hands import FinalHands
from cardsolve.piquet._records.lines.counted import check_counted
from cardsolve.piquet._records.lines.entries import BLANCHE_SHOWN
from cardsolve.piquet._records.lines.names import (
    BLANCHE_CARDS,
    CARTE_BLANCHE,
    COUNTED,
    EXCHANGE_LINES,
    EXCHANGES,
    FORGOTTEN,
    HANDS,
    PICKS,
    SEES,
    STEPS,
    TURNED_UP,
    Entries,
)
from cardsolve.piquet._records.lines.tricks import check_remark, read_play
from cardsolve.piquet._records.unseen import check_opposing
from cardsolve.piquet._rules.cards import (
    ELDER,
    HAND_SIZE,
    PACK,
    SEATS,
    TALON_SIZE,
    UNKNOWN,
    YOUNGER,
    Cards,
    check_apart,
    check_in_turn,
    read_cards,
    read_hand,
    without,
)
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import CLASSES, NOTHING
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    ELDERS_SHARE,
    EXCHANGE,
    LEAVE,
    OVER,
    PASS,
    PLAY,
    TALON,
    TURN_UP,
    Rules,
    Standing,
    check_blanche,
    check_discard_size,
    discard_sizes,
    is_blanche,
    read_discard,
)
from cardsolve.piquet._rules.spelling import cards_spelt, standard_cards

_NO = ("no", "none", "nobody", "")


def _may_be_a_discard(text: str) -> bool:
    passing = text.lower() in (NOTHING, "none", PASS) or standard_cards(text) == []
    return passing or bool(cards_spelt(text))


class Replay:
    """A deal as far as its lines go.

    Attributes:
        deal: The deal. Only the view of `seat` is true, unless that is None.
        seat: The seat whose knowledge it is, or None if both hands are given.
        guessed: The seats whose hand is given after the exchange without its draws, so that the
            hand as dealt is a stand-in. Each has the number of its line of discards.
    """

    def __init__(
        self, path: FilePath, entries: Entries, rules: Rules, standing: Standing | None
    ) -> None:
        as_dealt = FinalHands(path, entries)
        entries, self.guessed = as_dealt.entries, as_dealt.guessed
        self._path, self._entries = path, entries
        given = [at for at, step in enumerate(STEPS) if entries.keys() & {*step}]
        self._last = max(given, default=-1)
        dealt = self._hands()
        self.seat = None if all(dealt) else int(not dealt[ELDER])
        self.deal = Deal(self._with_blanche_shown(dealt, rules), (), rules, standing)
        self._declaring = Declaring(path, entries, self.seat)
        if (given or EXCHANGE in entries) and not entries.keys() & EXCHANGE_LINES:
            self.deal = replace(self.deal, blanche=(False, False), discards=((), ()))
        else:
            self.deal = replace(self.deal, talon=self._talon())
        self._too_late: int | None = None  # The first line that goes on after a game is won.
        while self.deal.phase not in (PLAY, OVER) and self._step():
            pass
        if self.deal.over:
            self._note_what_is_left()
        elif PLAY in entries:
            self._play()
        for line in entries.get(COUNTED, []):
            with at_line(path, line.number):
                check_counted(line.text, self.deal.count)
        doubts = self._unsaid_blanche(), self._lone_points(), self._unseen_cards()
        for name, doubt in itertools.chain(*doubts, self._declaring.doubts(self.deal)):
            notice(path, entries[name][0].number, doubt)
        if self._too_late and self.deal.winner is not None:
            doubt = f"{SEATS[self.deal.winner]} has counted out, so the rest of the deal is skipped"
            notice(path, self._too_late, doubt)

    def _note_what_is_left(self) -> None:
        """Au cent, the players may not see at once that a call has won the game."""
        taken = 4 + len(self.deal.picks) if self.deal.picks else 1
        names = self._entries.keys() & {*itertools.chain(*STEPS[taken:])}
        self._too_late = min((self._entries[name][0].number for name in names), default=None)

    # These three give lines that are read in a way that their author may not expect, and why.

    def _unsaid_blanche(self) -> Iterator[tuple[str, str]]:
        if self.deal.talon and CARTE_BLANCHE not in self._entries:
            for seat in range(len(self.deal.blanche)):
                if self.deal.dealt[seat] and is_blanche(self.deal.dealt[seat]):
                    line = f"{CARTE_BLANCHE}: {HANDS[seat]}"
                    doubt = (
                        f"{SEATS[seat]} holds carte blanche, which the record does not mention, "
                        f"so it is not counted. If he announced it, add the line {line!r}"
                    )
                    yield HANDS[seat], doubt

    def _lone_points(self) -> Iterator[tuple[str, str]]:
        for seat, pick in enumerate(self.deal.picks[:2]):
            cards = sum(pick, ())
            listed = seat not in self._declaring.heard and len(cards) == 1
            if listed and (rank := cards[0][0]) in "78":
                only_heard = seat == ELDER and self.seat == YOUNGER
                how = f"write {rank} alone, or list them" if only_heard else "list them"
                doubt = f"{cards[0]} is read as that one card, a point of 1"
                yield PICKS[seat], f"{doubt}. For a point of {rank} cards, {how}"

    def _unseen_cards(self) -> Iterator[tuple[str, str]]:
        if self.seat is not None:
            discards, _, draws = EXCHANGES[1 - self.seat]
            doubt = f"only {SEATS[self.seat]}'s hand is given, so cards that he has not seen"
            for name in discards, draws, "talon", *[SEES] * (self.seat == YOUNGER):
                if name in self._entries and cards_spelt(self._entries[name][0].text):
                    yield name, f"{doubt} are left out of what he knows"

    def _number(self, name: str) -> int:
        """A line's number. If it is absent, that of the next line of the deal."""
        step = next((at for at, names in enumerate(STEPS) if name in names), 0)
        later = itertools.chain([name], *STEPS[step:], self._entries)
        return next(self._entries[each][0].number for each in later if each in self._entries)

    @contextmanager
    def _at(self, name: str) -> Iterator[str]:
        """A line's value, which is empty if it is absent. Errors name the line."""
        with at_line(self._path, self._number(name)):
            yield self._entries[name][0].text if name in self._entries else ""

    def _hands(self) -> tuple[Cards, Cards]:
        hands: list[Cards] = [(), ()]
        for seat, name in enumerate(HANDS):
            if name in self._entries:
                with self._at(name) as text:
                    hands[seat] = read_hand(text, f"hand of {SEATS[seat]}")
                    check_apart(hands[seat], hands[ELDER] * seat, "in Elder's hand")
        if not any(hands):
            with self._at("elder"):
                raise InputError("the deal needs a hand, as in 'elder: AS KS ...'")
        return hands[ELDER], hands[YOUNGER]

    def _with_blanche_shown(self, dealt: tuple[Cards, Cards], rules: Rules) -> tuple[Cards, Cards]:
        """The hands as dealt, with the opponent's if he has shown it."""
        with self._at(CARTE_BLANCHE) as name:
            if name.lower() not in HANDS:
                return dealt
            seat, lines = HANDS.index(name.lower()), self._entries.get(BLANCHE_CARDS)
            if not lines:
                if rules.blanche_shown and not dealt[seat]:
                    example = f"{CARTE_BLANCHE}: {HANDS[seat]} AS TS ..."
                    raise InputError(f"it is shown, so give its cards too, as in {example!r}")
                return dealt
            if not rules.blanche_shown:
                raise InputError(f"it is shown only with the line '{BLANCHE_SHOWN}: yes'")
            cards = read_hand(lines[0].text, "carte blanche")
            check_blanche(cards, SEATS[seat])
            check_apart(cards, dealt[1 - seat], f"in {SEATS[1 - seat]}'s hand")
            if dealt[seat] not in ((), cards):
                raise InputError(f"these are not the cards that {SEATS[seat]} was dealt")
        return (cards, dealt[YOUNGER]) if seat == ELDER else (dealt[ELDER], cards)

    def _took(self, seat: int, elder_took: int) -> int | None:
        """How many cards a seat took, if the record says."""
        discards, takes, _ = EXCHANGES[seat]
        sizes, took = discard_sizes(seat, elder_took, self.deal.rules), None
        for name in (each for each in (discards, takes) if each in self._entries):
            with self._at(name) as text:
                if re.fullmatch("[0-9]{1,2}", text):
                    count = int(text)
                    check_discard_size(seat, count, sizes)
                elif name == takes and not _may_be_a_discard(text):
                    raise InputError(f"{name!r} is a number, as in 3 or three, not {quoted(text)}")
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
            spans |= {"elder draws": (0, first), SEES: (first, ELDERS_SHARE)}
            if second is not None:
                end = first + second
                spans |= {"younger draws": (first, end), TURNED_UP: (end, TALON_SIZE)}
        if SEES in self._entries and self._entries[SEES][0].text.lower() in FORGOTTEN:
            spans.pop(SEES, None)
        talon = [UNKNOWN] * TALON_SIZE
        for name, (start, end) in spans.items():
            with self._at(name) as text:
                wordy = name == TURNED_UP and text.lower() in (*_NO, "yes")
                if name in self._entries and not wordy:
                    self._place(talon, name, text, start, end)
        # A seat's record must give all that the seat has seen. A whole one needs only the draws.
        for name, (start, end) in spans.items():
            with self._at(name) as text:
                needed = name.endswith("draws")
                if self.seat is not None:
                    needed = name.startswith(HANDS[self.seat]) or text.lower() == "yes"
                if needed and UNKNOWN in talon[start:end]:
                    otherwise = ", or '?' if they are forgotten" * (name == SEES)
                    raise InputError(
                        f"give the {end - start} cards of '{name}:', from the top{otherwise}"
                    )
        spare = iter(without(PACK, *self.deal.dealt, talon))
        return tuple(
            next(spare) if card == UNKNOWN and self.seat is None else card for card in talon
        )

    def _place(self, talon: list[str], name: str, text: str, start: int, end: int) -> None:
        cards = () if text.lower() in (NOTHING, *_NO) else read_cards(text, f"line {name!r}")
        # Both players know Younger's first draws, if they are cards that Elder left.
        if cards and (name in (TALON, SEES) or (name == "younger draws" and start < ELDERS_SHARE)):
            check_in_turn(text, f"line {name!r}")
        if len(cards) != end - start:
            raise InputError(f"{name!r} has {len(cards)} cards, and must have {end - start}")
        for seat, hand in enumerate(self.deal.dealt):
            check_apart(cards, hand, f"in {SEATS[seat]}'s hand")
        for at, card in enumerate(cards, start):
            if talon[at] not in (UNKNOWN, card):
                raise InputError(f"{card} is drawn where the talon has {talon[at]}, from the top")
            check_apart([card], talon[:at] + talon[at + 1 :], "in the talon")
            talon[at] = card

    def _step(self) -> bool:
        """Take the next step before the play, if the record has it or has gone past it."""
        deal = self.deal
        seat, own = deal.seat, self.seat in (None, deal.seat)
        place = {BLANCHE: 0, EXCHANGE: 1 + seat, TALON: 3}.get(deal.phase, 4 + len(deal.picks))
        name = STEPS[place][0]
        if place > self._last:  # Only what goes without saying is taken further.
            silent = deal.phase == BLANCHE and not (own and is_blanche(deal.dealt[seat]))
            uncalled = deal.phase in CLASSES and seat == YOUNGER and not deal.picks[-1]
            if not silent and (own or not (deal.phase == TALON or uncalled)):
                return False
        if deal.phase in CLASSES:
            self.deal = self._declaring.after(deal, self._number(name))
            self._declaring.check_pips(self.deal)
            return True
        with self._at(name) as text:
            if deal.phase == BLANCHE:
                if text.lower() not in (*HANDS, *_NO):
                    raise InputError(f"carte blanche is elder, younger or no, not {text!r}")
                said = text.lower() == HANDS[seat]
                guess = replace(deal, blanche=(*deal.blanche, said))
                self.deal = deal.after(ANNOUNCE if said else PASS) if own else guess
            elif deal.phase == EXCHANGE:
                took = self._took(seat, len((*deal.discards, ())[0]))
                if took is None or (own and took and not text.strip("0123456789")):
                    wanted = f"'{name}:' and the cards" if own else f"'{HANDS[seat]} takes:'"
                    raise InputError(f"{SEATS[seat]}'s exchange is missing; give {wanted}")
                guess = replace(deal, discards=(*deal.discards, (UNKNOWN,) * took))
                self.deal = deal.after(text) if own else guess
            else:
                self.deal = deal.after(LEAVE if text.lower() in _NO else TURN_UP)
        return True

    def check_shown(self) -> None:
        """Refuse a stand-in for cards that score or tie."""
        self._declaring.check_shown(self.deal)

    def _play(self) -> None:
        for line in self._entries[PLAY]:
            with at_line(self._path, line.number):
                steps = read_play(line.text)
            if steps or self.seat == YOUNGER:
                self.check_shown()
            with at_line(self._path, line.number):
                for step in steps:
                    if self._too_late or (isinstance(step, str) and self._is_cut_short()):
                        self._too_late = self._too_late or line.number
                    elif isinstance(step, str):
                        self._play_card(step)
                    else:
                        check_remark(step, self.deal.played)

    def _is_cut_short(self) -> bool:
        return self.deal.winner is not None and len(self.deal.played) < 2 * HAND_SIZE

    def _play_card(self, card: str) -> None:
        deal = self.deal
        if self.seat in (None, deal.seat) or deal.over:
            self.deal = deal.after(card)
        else:
            check_opposing(card, deal.view(self.seat))
            self.deal = replace(deal, played=(*deal.played, card))
