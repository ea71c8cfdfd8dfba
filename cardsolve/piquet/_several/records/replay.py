"""Replay one deal of a record through the rules.

A record with one hand is that seat's knowledge. It is replayed as a `Deal` too, with the other
hands empty and stand-ins for the picks that were only heard. That seat's view of it is exact.
"""

from collections.abc import Iterator
from dataclasses import replace

from cardsolve._core.errors import InputError
from cardsolve._core.notation import notice
from cardsolve.piquet._records.lines.names import CARTE_BLANCHE, COUNTED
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
)
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._several.records.blanche import read_blanches, unmentioned_blanches
from cardsolve.piquet._several.records.commentary import counted_aloud
from cardsolve.piquet._several.records.dealing import read_dealt, read_exchange
from cardsolve.piquet._several.records.declaring import Declared, note_listed
from cardsolve.piquet._several.records.extent import Extent
from cardsolve.piquet._several.records.lines.entries import DISCARDS, DRAWS
from cardsolve.piquet._several.records.lines.sections import Doubt, Entry, Section
from cardsolve.piquet._several.records.remarks import check_counted, check_remark
from cardsolve.piquet._several.records.unseen import Unseen
from cardsolve.piquet._several.rules.count import Count, count
from cardsolve.piquet._several.rules.deal import Deal
from cardsolve.piquet._several.rules.form import Rules


class Replay:
    """A deal as far as its lines go.

    Attributes:
        deal: The deal. Only the view of `seat` is true, unless that is None.
        seat: The seat whose knowledge it is, or None if every hand is given.
        turns: Each earlier state in which a seat whose hand is given acted, with its action.
        exchange_known: False if the dealer's hand is given as it was after his exchange.
        counts_ahead: Whether `count` has the declarations of seats that are still to play to
            Voleur's first trick. It takes every hand to tell them.
    """

    def __init__(self, section: Section, rules: Rules, standing: tuple[int, ...] | None) -> None:
        self._section, self._form = section, section.form
        self._hands = hands = read_dealt(section)
        self.seat = None if all(hands) else next(seat for seat, hand in enumerate(hands) if hand)
        talon, self._discards = read_exchange(section, hands)
        self._blanches = read_blanches(section, hands, rules)
        dealt = tuple(self._blanches.get(seat, hand) for seat, hand in enumerate(hands))
        self.deal = Deal(self._form.name, dealt, talon, rules, standing)
        self.turns: list[tuple[Deal, str]] = []
        self.exchange_known = True
        self._extent = Extent(section)
        self.counts_ahead = self.seat is None and self._extent.is_in_first_trick
        self._unseen = None if self.seat is None else self._unseen_by(self.seat)
        self._classes: dict[str, Declared] = {}
        self._doubts: list[Doubt] = []
        self._replay()
        self._tell_doubts()

    @property
    def count(self) -> Count:
        """The points so far. One seat does not know what a combination counts until it is shown."""
        deal, form = self.deal, self._form
        if self.counts_ahead:
            blanche = [seat in self._blanches for seat in range(form.seats)]
            picks = [self._declared(kind).picks for kind in CLASSES]
            return count(form, blanche, picks, deal.played, deal.standing)
        return deal.count if self.seat is None else counted_aloud(deal.view(self.seat))

    @property
    def is_waiting(self) -> bool:
        """Whether `count` leaves out combinations that have been called."""
        is_counted_late = self._form.has_partners or self.seat is not None
        is_counted = self._is_shown or self.counts_ahead
        return is_counted_late and any(self.deal.picks) and not is_counted

    @property
    def _is_shown(self) -> bool:
        return self.deal.over or self.deal._steps >= len(self._form.opening)

    def _is_known(self, seat: int) -> bool:
        return self.seat in (None, seat)

    def _unseen_by(self, seat: int) -> Unseen:
        """What the record's lines tell of the other hands, before the play."""
        section, took = self._section, len(self._discards or ())
        drawn = without(self.deal.talon[:took], [UNKNOWN])
        unseen = Unseen(self._form, seat, self._hands[seat] + drawn)
        for other, cards in self._blanches.items():
            if other != seat:
                with section.at(section.find(CARTE_BLANCHE, other)):
                    unseen.announce(other, cards, took * (other == self._form.dealer))
        note_listed(section, unseen, seat)
        return unseen

    def _replay(self) -> None:
        form, section, extent, cards = self._form, self._section, self._extent, self._cards()
        self._check_not_early()
        for phase, seat in form.opening[: extent.turns]:
            if self.deal.over:
                break
            if phase == PLAY:
                self._play(*next(cards))
            elif phase in CLASSES:
                self._declare(phase, seat)
            elif phase == BLANCHE:
                self._blanche(seat)
            else:
                self._exchange(extent.entry_from(self.deal._steps))
        if self._is_shown:
            for declared in self._classes.values():
                declared.show()
        if self.deal._steps < extent.turns:
            self._note_counted_out(extent.entry_from(self.deal._steps))
        else:
            self._play_on(cards)
        counted = self.count
        for entry in section.named(COUNTED):
            with section.at(entry):
                check_counted(form, entry.seat or ELDER, entry.text, counted)

    def _check_not_early(self) -> None:
        """In Voleur a seat speaks only after the cards of those before him."""
        if (early := self._extent.early) is None:
            return
        name = self._form.seat_names[self._form.opening[self._extent.turns].seat]
        complaint = f"this is said after {name}'s card to the first trick, which is not given"
        if self.seat is not None:
            with self._section.at(early):
                raise InputError(f"{complaint}; add it after 'play:'")
        self._doubts.append((early, f"{complaint}, so it changes nothing but the count"))

    def _note_counted_out(self, entry: Entry | None) -> None:
        assert self.deal.count.winner is not None
        winner = self._form.side_names[self.deal.count.winner]
        self._doubts.append((entry, f"{winner} has counted out, so the rest does not count"))

    def _act(self, action: str) -> None:
        """Take an action of a seat whose hand is given."""
        before, self.deal = self.deal, self.deal.after(action)
        self.turns.append((before, action))

    def _blanche(self, seat: int) -> None:
        if self._is_known(seat):
            self._act(ANNOUNCE if seat in self._blanches else PASS)
        else:
            self.deal = replace(self.deal, blanche=(*self.deal.blanche, seat in self._blanches))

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

    def _declared(self, kind: str) -> Declared:
        """One class. It is read when its turn comes, since the deal may be over before that."""
        if kind not in self._classes:
            turns = self._form.opening[: None if self.counts_ahead else self._extent.turns]
            held = replace(self.deal, played=())
            speakers = [
                (self._extent.entry_from(step), held.hand(seat) if self._is_known(seat) else None)
                for step, (phase, seat) in enumerate(turns)
                if phase == kind
            ]
            self._classes[kind] = Declared(self._section, kind, speakers, self._unseen)
        return self._classes[kind]

    def _declare(self, kind: str, seat: int) -> None:
        deal, pick, picks = self.deal, self._declared(kind).picks[seat], [*self.deal.picks]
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

    def _play_on(self, cards: Iterator[tuple[Entry, str]]) -> None:
        for entry, card in cards:
            is_pack_out = len(self.deal.played) == self._form.seats * self._form.hand_size
            if self.deal.over and not is_pack_out:
                self._note_counted_out(entry)
                return
            self._play(entry, card)

    def _tell_doubts(self) -> None:
        asked = self._hands[: None if self.counts_ahead else len(self.deal.blanche)]
        doubts = [*unmentioned_blanches(self._section, asked), *self._doubts]
        doubts += [doubt for declared in self._classes.values() for doubt in declared.doubts()]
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
