"""Replay one deal of a record through the rules.

A record with one hand is that seat's knowledge. It is replayed as a `Deal` too, with the other
hands empty and stand-ins for the picks that were only heard. That seat's view of it is exact.
"""

from collections.abc import Iterator
from dataclasses import replace

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.notation import notice
from cardsolve.piquet._records.lines.names import CARTE_BLANCHE, COUNTED
from cardsolve.piquet._records.lines.sentences import HOLDS
from cardsolve.piquet._records.lines.tricks import read_play
from cardsolve.piquet._rules.cards import ELDER, UNKNOWN, without
from cardsolve.piquet._rules.declarations import CLASSES, pick_text
from cardsolve.piquet._rules.rules import (
    ANNOUNCE,
    BLANCHE,
    EXCHANGE,
    PASS,
    PLAY,
    TALON,
    discard_text,
    is_blanche,
)
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._several.records.commentary import counted_aloud
from cardsolve.piquet._several.rules.count import Count
from cardsolve.piquet._several.records.dealing import EXCHANGE_NAMES, read_dealt, read_exchange
from cardsolve.piquet._several.records.declaring import Declared, Doubt, note_listed
from cardsolve.piquet._several.records.lines.entries import DISCARDS, DRAWS
from cardsolve.piquet._several.records.lines.sections import Entry, Section
from cardsolve.piquet._several.records.remarks import check_counted, check_remark
from cardsolve.piquet._several.records.unseen import Unseen
from cardsolve.piquet._several.rules.deal import Deal, read_hand
from cardsolve.piquet._several.rules.form import Rules, Turn

_NO = "no", "none", "nobody", PASS
_YES = "", "yes", ANNOUNCE


class Replay:
    """A deal as far as its lines go.

    Attributes:
        deal: The deal. Only the view of `seat` is true, unless that is None.
        seat: The seat whose knowledge it is, or None if every hand is given.
        turns: Each earlier state in which a seat whose hand is given acted, with its action.
        exchange_known: False if the dealer's hand is given as it was after his exchange.
    """

    def __init__(self, section: Section, rules: Rules, standing: tuple[int, ...] | None) -> None:
        self._section, self._form = section, section.form
        dealt = read_dealt(section)
        self.seat = None if all(dealt) else next(seat for seat, hand in enumerate(dealt) if hand)
        talon, self._discards = read_exchange(section, dealt)
        self.deal = Deal(self._form.name, dealt, talon, rules, standing)
        self.turns: list[tuple[Deal, str]] = []
        self.exchange_known = True
        self._unseen = None
        if self.seat is not None:
            drawn = without(talon[: len(self._discards or ())], [UNKNOWN])
            self._unseen = Unseen(self._form, self.seat, dealt[self.seat] + drawn)
        self._classes: dict[str, Declared] = {}
        self._doubts: list[Doubt] = []
        self._steps = self._steps_of_the_entries()
        self._end = max((step + 1 for step, _ in self._steps), default=0)
        self._replay()
        self._tell_doubts()

    @property
    def count(self) -> Count:
        """The points so far. One seat does not know what a combination counts until it is shown."""
        return self.deal.count if self.seat is None else counted_aloud(self.deal.view(self.seat))

    @property
    def is_waiting(self) -> bool:
        """Whether `count` leaves out combinations that have been called."""
        is_counted_late = self._form.has_partners or self.seat is not None
        return is_counted_late and any(self.deal.picks) and not self._is_shown

    @property
    def _is_shown(self) -> bool:
        return self.deal.over or self._end >= len(self._form.opening)

    def _steps_of_the_entries(self) -> list[tuple[int, Entry]]:
        """The place in the deal of each entry that tells of a turn before the later tricks."""
        form, opening, steps, cards = self._form, self._form.opening, [], 0
        leads = [at for at, turn in enumerate(opening) if turn.phase == PLAY] + [len(opening)]
        for entry in self._section.entries:
            if entry.name == PLAY:
                with self._section.at(entry):
                    cards += sum(isinstance(step, str) for step in read_play(entry.text))
                # With no card, it says only that Elder is to lead.
                steps.append((leads[min(cards, len(leads)) - 1] if cards else leads[0] - 1, entry))
            elif entry.name in EXCHANGE_NAMES:
                steps.append((opening.index(Turn(EXCHANGE, form.dealer)), entry))
            elif entry.name in (CARTE_BLANCHE, *CLASSES):
                # A bare "carte blanche: no" speaks for all who are asked before any call.
                asked = ELDER if form.has_partners else form.dealer
                phase = BLANCHE if entry.name == CARTE_BLANCHE else entry.name
                turn = Turn(phase, asked if entry.seat is None else entry.seat)
                steps.append((opening.index(turn), entry))
        return sorted(steps, key=lambda step: (step[0], step[1].name == PLAY))

    def _blamed(self, step: int) -> Entry | None:
        """The entry for a turn. If it has none, the next entry of the deal."""
        return next((entry for at, entry in self._steps if at >= step), None)

    def _is_known(self, seat: int) -> bool:
        return self.seat in (None, seat)

    def _act(self, action: str) -> None:
        """Take an action of a seat whose hand is given."""
        before, self.deal = self.deal, self.deal.after(action)
        self.turns.append((before, action))

    def _replay(self) -> None:
        form, section = self._form, self._section
        if self._unseen and self.seat is not None:
            self._note_blanches(self._unseen)
            note_listed(section, self._unseen, self.seat)
        cards = self._cards()
        for phase, seat in form.opening[: self._end]:
            if self.deal.over:
                break
            if phase == PLAY:
                self._play(*next(cards))
            elif phase in CLASSES:
                self._declare(phase, seat)
            elif phase == BLANCHE:
                self._blanche(seat)
            else:
                self._exchange(self._blamed(self.deal._steps))
        if self._is_shown:
            for declared in self._classes.values():
                declared.show()
        if self.deal._steps < min(self._end, len(form.opening)):
            self._note_counted_out(self._blamed(self.deal._steps))
        else:
            self._play_on(cards)
        for entry in section.named(COUNTED):
            with section.at(entry):
                check_counted(form, entry.seat or ELDER, entry.text, self.count)

    def _play_on(self, cards: Iterator[tuple[Entry, str]]) -> None:
        for entry, card in cards:
            if self.deal.count.winner is not None:
                self._note_counted_out(entry)
                return
            self._play(entry, card)

    def _note_counted_out(self, entry: Entry | None) -> None:
        assert self.deal.count.winner is not None
        winner = self._form.side_names[self.deal.count.winner]
        self._doubts.append((entry, f"{winner} has counted out, so the rest does not count"))

    def _announces(self, seat: int) -> bool:
        """Whether a seat announces carte blanche. Any cards on his line are his hand."""
        entry = self._section.find(CARTE_BLANCHE, seat)
        announces = entry is not None and entry.text.lower() not in _NO
        if announces and (denial := self._section.find(CARTE_BLANCHE)):
            with self._section.at(entry):
                raise InputError(f"line {denial.number} says that nobody has carte blanche")
        return announces

    def _note_blanches(self, unseen: Unseen) -> None:
        """Note each carte blanche of another seat, and his cards if the rules have them shown."""
        form = self._form
        for seat in range(form.seats):
            if self._is_known(seat) or not self._announces(seat):
                continue
            entry = self._section.find(CARTE_BLANCHE, seat)
            assert entry is not None
            unseen.spare[seat] = len(self._discards or ()) * (seat == form.dealer)
            with self._section.at(entry):
                name, is_listed = form.seat_names[seat], entry.text.lower() not in _YES
                if self.deal.rules.blanche_shown and not is_listed:
                    line = f"{name.lower()} {CARTE_BLANCHE}: AS TS 9S ..."
                    raise InputError(f"a carte blanche is shown, so give its cards: {line!r}")
                if not is_listed:
                    continue
                if not is_blanche(hand := read_hand(form, seat, entry.text)):
                    raise InputError("carte blanche has no king, queen or jack")
                if not self.deal.rules.blanche_shown:
                    raise InputError(
                        f"{name}'s cards are seen only if the record starts with "
                        "'carte blanche shown: yes'"
                    )
                unseen.place(seat, hand)
            unseen.blanche[seat], dealt = hand, [*self.deal.dealt]
            dealt[seat] = hand
            self.deal = replace(self.deal, dealt=tuple(dealt))

    def _blanche(self, seat: int) -> None:
        deal, section, name = self.deal, self._section, self._form.seat_names[seat]
        announces, entry = self._announces(seat), section.find(CARTE_BLANCHE, seat)
        if not self._is_known(seat):
            self.deal = replace(deal, blanche=(*deal.blanche, announces))
            return
        with section.at(entry):
            is_listed = entry is not None and entry.text.lower() not in (*_NO, *_YES)
            if entry and is_listed and read_hand(self._form, seat, entry.text) != deal.dealt[seat]:
                raise InputError(f"{quoted(entry.text)} is not the hand that {name} was dealt")
            self._act(ANNOUNCE if announces else PASS)
        if is_blanche(deal.dealt[seat]) and not (entry or section.find(CARTE_BLANCHE)):
            doubt = (
                f"{name} holds carte blanche, which the record does not mention, so it is not "
                f"counted. If he announced it, add the line '{CARTE_BLANCHE}: {name.lower()}'"
            )
            self._doubts.append((section.find(HOLDS, seat), doubt))

    def _exchange(self, entry: Entry | None) -> None:
        section, discards = self._section, self._discards
        with section.at(section.find(DISCARDS, self._form.dealer) or entry):
            if self._is_known(self._form.dealer):
                self._act(discard_text(discards or ()))
            elif discards is None:
                raise InputError("Dealer's exchange is missing; give 'dealer takes:' 0, 1 or 2")
            else:
                self.deal = replace(self.deal, discards=discards)
        self.exchange_known = discards is not None
        if discards is None and not section.find(EXCHANGE):
            doubt = (
                "no exchange is given, so Dealer's hand is taken as it was after it. Add "
                "'dealer discards:' and 'dealer draws:', or 'exchange: done'"
            )
            self._doubts.append((entry, doubt))

    def _declare(self, kind: str, seat: int) -> None:
        deal, opening = self.deal, self._form.opening[: self._end]
        if kind not in self._classes:  # No seat has played before it declares.
            speakers = [
                (self._blamed(step), deal.hand(turn.seat) if self._is_known(turn.seat) else None)
                for step, turn in enumerate(opening)
                if turn.phase == kind
            ]
            self._classes[kind] = Declared(self._section, kind, speakers, self._unseen)
        pick, picks = self._classes[kind].picks[seat], [*deal.picks]
        picks[CLASSES.index(kind)] += (pick,)
        self.deal = replace(deal, picks=tuple(picks))
        if self._is_known(seat):
            self.turns.append((deal, pick_text(pick)))

    def _cards(self) -> Iterator[tuple[Entry, str]]:
        """Each card of the play. The remarks before it are checked when it is asked for."""
        for entry in self._section.named(PLAY):
            for step in read_play(entry.text):
                if isinstance(step, str):
                    yield entry, step
                else:
                    with self._section.at(entry):
                        check_remark(self._form, step, entry.seat, self.deal.played)

    def _play(self, entry: Entry, card: str) -> None:
        deal = self.deal
        with self._section.at(entry):
            if self._unseen is None or self._is_known(deal.seat) or deal.over:
                self._act(card)
            else:
                self._unseen.play(card, deal.played)
                self.deal = replace(deal, played=(*deal.played, card))

    def _tell_doubts(self) -> None:
        doubts = self._doubts + [each for kind in self._classes.values() for each in kind.doubts()]
        if self.seat is not None:
            hidden = (TALON,) if self.seat == self._form.dealer else (TALON, DISCARDS, DRAWS)
            name = self._form.seat_names[self.seat]
            doubt = f"only {name}'s hand is given, so cards that he has not seen are left out"
            lines = self._section.named(*hidden)
            doubts += [(entry, doubt) for entry in lines if cards_spelt(entry.text)]
        for number, doubt in sorted((entry.number, why) for entry, why in doubts if entry):
            notice(self._section.path, number, doubt)

    def at_a_decision(self) -> Deal:
        """The deal, taken on through the turns before the play that go without saying."""
        deal, form = self.deal, self._form
        # When Normand's dealer has spoken, the others may have cards to show.
        may_declare = form.has_partners or self.seat != form.dealer
        while deal.phase == BLANCHE or (deal.phase in CLASSES and may_declare):
            if self._is_known(deal.seat) and len(deal.actions()) == 1:
                deal = deal.after(deal.actions()[0])
            elif deal.phase == BLANCHE and not self._is_known(deal.seat):
                deal = replace(deal, blanche=(*deal.blanche, False))
            else:
                break
        return deal
