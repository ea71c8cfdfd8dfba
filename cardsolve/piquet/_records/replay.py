"""Replay one deal of a record through the rules.

A record with one hand is that seat's knowledge. It is replayed as a deal too, with the other hands
empty and stand-ins for the picks that were only heard. That seat's view of it is exact.
"""

import functools
import itertools
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from cardsolve._core.errors import InputError
from cardsolve._formats.notation import notice
from cardsolve.piquet._records.commentary import counted_aloud
from cardsolve.piquet._records.dealing import (
    EXCHANGE_LINES,
    RecordedExchange,
    doubt_unmentioned_blanche,
    read_blanches,
    read_hands,
)
from cardsolve.piquet._records.declaring import Declared, note_listed
from cardsolve.piquet._records.entries import (
    CARTE_BLANCHE,
    COUNTED,
    DISCARDS,
    DRAWS,
    SEES,
    TAKES,
    TURNED_UP,
    Entry,
    Section,
)
from cardsolve.piquet._records.remarks import check_counted, check_remark, read_play
from cardsolve.piquet._records.unseen import Unseen
from cardsolve.piquet._rules.actions import is_blanche
from cardsolve.piquet._rules.counts import BaseCount, count
from cardsolve.piquet._rules.deals import AnyDeal, steps_of
from cardsolve.piquet._rules.declarations import CLASSES
from cardsolve.piquet._rules.forms import (
    BLANCHE,
    ELDER,
    EXCHANGE,
    PLAY,
    TALON,
    YOUNGER,
    BaseRules,
    Form,
    Turn,
)
from cardsolve.piquet._rules.several import classes_of
from cardsolve.piquet._rules.spelling import cards_spelt
from cardsolve.piquet._rules.tricks import on_the_table

_PHASES = {CARTE_BLANCHE: BLANCHE, TURNED_UP: TALON} | {kind: kind for kind in CLASSES}
_PHASES |= dict.fromkeys([DISCARDS, TAKES, DRAWS, SEES], EXCHANGE)


def _turn_told(form: Form, entry: Entry) -> Turn | None:
    """The turn that an entry tells of, unless it is of the play or of none."""
    if entry.name == EXCHANGE and entry.text:
        return Turn(EXCHANGE, form.exchangers[0])
    if entry.name not in _PHASES:
        return None
    if entry.seat is not None:
        return Turn(_PHASES[entry.name], entry.seat)
    if entry.name == TURNED_UP:
        return Turn(TALON, form.dealer)
    # A bare "carte blanche: no" speaks for all who are asked before anything else is done.
    return [*itertools.takewhile(lambda turn: turn.phase == BLANCHE, form.opening)][-1]


class _Extent:
    """How far a deal's entries go through the turns of its form's `opening`.

    Any earlier turn that has no entry has been taken in the usual way.

    Attributes:
        turns: How many of those turns have been taken.
        early: The first entry for a turn that must wait for a card of Voleur's first trick.
        is_in_first_trick: Whether the record stops where a card of that trick is due, or after one.
    """

    def __init__(self, section: Section) -> None:
        opening, places, cards = section.form.opening, [], 0
        plays = [at for at, turn in enumerate(opening) if turn.phase == PLAY]
        due = [*plays, len(opening)]  # The place of each card, as far as the opening goes.
        for entry in section.entries:
            if turn := _turn_told(section.form, entry):
                places.append((opening.index(turn), entry))
            elif entry.name == PLAY and not plays:
                places.append((len(opening), entry))
            elif entry.name == PLAY:
                with section.at(entry):
                    cards += sum(isinstance(step, str) for step in read_play(entry.text))
                # With no card, it says only that Elder is to lead.
                places.append((due[min(cards, len(due)) - 1] if cards else due[0] - 1, entry))
        self._places = sorted(places, key=lambda place: (place[0], place[1].name == PLAY))

        told, next_card = max((at + 1 for at, _ in places), default=0), due[min(cards, len(plays))]
        is_unfinished = cards < len(plays)
        self.turns = min(told, next_card)
        self.early = self.entry_from(next_card) if is_unfinished else None
        self.is_in_first_trick = is_unfinished and told >= plays[0]

    def entry_from(self, place: int) -> Entry | None:
        """The first entry for a turn. If it has none, the next entry of the deal."""
        return next((entry for at, entry in self._places if at >= place), None)


class Replay:
    """A deal as far as its lines go.

    Attributes:
        deal: The deal. Only the view of `seat` is true, unless that is None.
        seat: The seat whose knowledge it is, or None if every hand is given.
        counts_ahead: Whether `count` has the declarations of seats that are still to play to
            Voleur's first trick. It takes every hand to tell them.
    """

    def __init__(
        self, section: Section, rules: BaseRules, standing: tuple[Any, ...] | None
    ) -> None:
        self._section, self._form = section, section.form
        self._exchange = RecordedExchange(section, read_hands(section))
        hands = self._exchange.hands
        self.seat = None if all(hands) else next(seat for seat, hand in enumerate(hands) if hand)
        self._blanches = read_blanches(section, hands)
        dealt = tuple(self._blanches.get(seat, hand) for seat, hand in enumerate(hands))
        talon = self._exchange.talon(dealt, self.seat)
        self._extent = _Extent(section)
        self.deal = classes_of(self._form).deal._of(self._form, dealt, talon, rules, standing)
        if self._starts_after_the_exchange():
            self.deal = self.deal._without_exchange()
        self.counts_ahead = self.seat is None and self._extent.is_in_first_trick
        self._classes: dict[str, Declared] = {}
        self._replay()
        self._check_counted()
        self._tell_doubts()

    def _starts_after_the_exchange(self) -> bool:
        """Elder must discard, so a two-hand deal that tells of no exchange leaves it out."""
        section = self._section
        if self._form.seats > 2 or section.named(CARTE_BLANCHE, *EXCHANGE_LINES):
            return False
        return bool(self._extent.turns or section.find(EXCHANGE))

    def _is_known(self, seat: int) -> bool:
        return self.seat in (None, seat)

    @property
    def _all_have_declared(self) -> bool:
        return self.deal.over or self.deal._steps >= len(self._form.opening)

    @functools.cached_property
    def _unseen(self) -> Unseen | None:
        """What is known of the other hands. It is first asked for after the exchange."""
        if self.seat is None:
            return None
        unseen = Unseen(self.deal, self.seat)
        for other, cards in self._blanches.items():
            if other != self.seat:
                with self._section.at(self._section.find(CARTE_BLANCHE, other)):
                    unseen.announce(other, cards)
        if self._form.seats > 2:  # A lone opponent's cards narrow nobody else's.
            note_listed(self._section, unseen, self.seat)
        return unseen

    # Taking the turns.

    def _replay(self) -> None:
        cards = self._cards()
        self._check_not_early()
        while self.deal._steps < self._extent.turns and not self.deal.over:
            if self.deal.phase == PLAY:
                self._play(*next(cards))
            else:
                self.deal = self.deal._then(self._move())
        if self._form.seats == 2:  # Other records have a line for their last turn, even if forced.
            self.deal = self.at_a_decision()
        if self._has_seen_combinations():
            self._show()
        if self.deal.over:
            self._note_counted_out(self._extent.entry_from(self.deal._steps))
        else:
            self._play_on(cards)

    def _check_not_early(self) -> None:
        """In Voleur a seat speaks only after the cards of those before him."""
        if (early := self._extent.early) is None:
            return
        name = self._form.seat_names[self._form.opening[self._extent.turns].seat]
        complaint = f"this is said after {name}'s card to the first trick, which is not given"
        if self.seat is not None:
            with self._section.at(early):
                raise InputError(f"{complaint}; add it after 'play:'")
        self._section.doubt(early, f"{complaint}, so it changes nothing but the count")

    def _move(self) -> object:
        """The next move, which is not a card."""
        phase, seat = self.deal.phase, self.deal.seat
        if phase == BLANCHE:
            return seat in self._blanches
        if phase == EXCHANGE:
            return self._exchange.discards_of(seat, self._extent.entry_from(self.deal._steps))
        if phase == TALON:
            return self._exchange.is_turned_up()
        return self._declared(phase).picks[seat]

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

    def _has_seen_combinations(self) -> bool:
        """Whether the record must name the cards that score, even if no card is played.

        Between two, they are shown on the way to the first lead, and Younger's only after it.
        """
        if self._form.seats > 2:
            return self._all_have_declared
        return self.seat == YOUNGER and bool(self._section.named(PLAY)) and not self.deal.over

    def _show(self) -> None:
        for declared in self._classes.values():
            declared.show()

    def _cards(self) -> Iterator[tuple[Entry, str]]:
        """Each card of the play. The remarks before it are checked when it is asked for."""
        for entry in self._section.named(PLAY):
            with self._section.at(entry):
                steps = read_play(entry.text)
            for step in steps:
                if isinstance(step, str):
                    yield entry, step
                else:
                    with self._section.at(entry):
                        check_remark(self._form, step, self.deal.played)

    def _play(self, entry: Entry, card: str) -> None:
        deal, unseen = self.deal, self._unseen
        with self._section.at(entry):
            try:
                if unseen is None or deal.seat == self.seat or deal.over:
                    self.deal = deal.after(card)
                else:
                    unseen.play(card, deal.played)
                    self.deal = deal._then(card)
            except InputError as error:
                if not self._is_led_out_of_turn(card):
                    raise
                raise InputError(f"{error}; is a trick left out before it?") from None

    def _is_led_out_of_turn(self, card: str) -> bool:
        """Whether a later trick is to begin, and the card is known to be another seat's."""
        deal, others = self.deal, set(range(self._form.seats)) - {self.deal.seat}
        is_lead = bool(deal.played) and not on_the_table(self._form, deal.played)
        return is_lead and any(card in deal.hand(seat) for seat in others if self._is_known(seat))

    def _play_on(self, cards: Iterator[tuple[Entry, str]]) -> None:
        for entry, card in cards:
            if not self.deal.played:
                self._show()
            if self.deal.over and len(self.deal.played) < self._form.cards_in_play:
                self._note_counted_out(entry)
                return
            self._play(entry, card)

    def _note_counted_out(self, entry: Entry | None) -> None:
        """The players may not see at once that the game is won."""
        assert self.deal.winner is not None
        winner = self._form.side_names[self.deal.winner]
        self._section.doubt(entry, f"{winner} has counted out, so the rest of the deal is skipped")

    def at_a_decision(self) -> AnyDeal:
        """The deal, taken on from its last line through turns that nobody would write down."""
        deal = self.deal
        while (move := self._unspoken_move(deal)) is not None:
            deal = deal._then(move)
        return deal

    def _unspoken_move(self, deal: AnyDeal) -> bool | tuple[()] | None:
        """Not to announce, not to turn up or to declare nothing, where that goes without saying."""
        form, seat, is_known = self._form, deal.seat, self._is_known(deal.seat)
        if deal.phase == BLANCHE:
            return None if is_known and is_blanche(deal.dealt[seat]) else False
        if deal.phase == TALON:
            return None if is_known else False
        if deal.phase not in CLASSES:
            return None
        if form.seats == 2:  # Younger has no call to answer.
            called = deal._picks_by_class[CLASSES.index(deal.phase)]
            return () if called == ((),) and not is_known else None
        # When Normand's dealer has spoken, the others may have cards to show.
        may_end_the_calls = not form.counts_late and self.seat == form.dealer
        return () if is_known and len(deal.actions()) == 1 and not may_end_the_calls else None

    # After the last turn.

    def _check_counted(self) -> None:
        counted = self._count()
        for entry in self._section.named(COUNTED):
            with self._section.at(entry):
                check_counted(self._form, entry.seat or ELDER, entry.text, counted)

    def _tell_doubts(self) -> None:
        section = self._section
        asked = 0 if self.deal._lacks_exchange else len(self.deal.blanche)
        for seat, hand in enumerate(self._exchange.hands[: None if self.counts_ahead else asked]):
            doubt_unmentioned_blanche(section, seat, hand)
        for declared in self._classes.values():
            declared.doubt_points()
            if self._all_have_declared:
                declared.doubt_lone_calls()
        for entry in section.named(TALON, DISCARDS, DRAWS, SEES):
            if self.seat not in (None, entry.seat) and cards_spelt(entry.text):
                section.doubt(
                    entry,
                    f"only {self._form.seat_names[self.seat]}'s hand is given, so cards that he "
                    "has not seen are left out of what he knows",
                )
        section.tell_doubts()

    @property
    def _waits_to_count(self) -> bool:
        """Among more than two, one seat cannot tell what a call counts until it is shown."""
        return self.seat is not None and self._form.seats > 2

    def _count(self) -> BaseCount:
        deal, form = self.deal, self._form
        if self.counts_ahead:
            blanche = [seat in self._blanches for seat in range(form.seats)]
            picks = [self._declared(kind).picks for kind in CLASSES]
            return deal._COUNT._of(form, *count(form, blanche, picks, deal.played, deal.standing))
        return counted_aloud(deal.view(self.seat)) if self._waits_to_count else deal.count

    @property
    def totals(self) -> tuple[int, ...]:
        """Each side's points so far. A stand-in counts the least that it could."""
        return self._count().totals

    @property
    def count(self) -> BaseCount:
        """The points so far, item by item. No stand-in will do for a combination that counts."""
        if not self._waits_to_count:
            self._show()
        return self._count()

    @property
    def is_waiting(self) -> bool:
        """Whether `count` leaves out combinations that have been called."""
        is_counted = self._all_have_declared or self.counts_ahead
        is_late = self._form.counts_late or self._waits_to_count
        return is_late and any(self.deal._picks_by_class) and not is_counted

    def short_play(self) -> tuple[Entry, str] | None:
        """If the play stops between two tricks: its last line, and what it lacks, in words."""
        deal, form = self.deal, self._form
        if deal.over or not deal.played or on_the_table(form, deal.played):
            return None
        known = filter(self._is_known, range(form.seats))
        unplayed = " ".join(card for seat in known for card in deal.hand(seat))
        return self._section.named(PLAY)[-1], (
            f"the play stops after {len(deal.played) // form.seats} of the {form.hand_size} "
            f"tricks, without {unplayed}, so a trick may be left out"
        )

    def tell_of_stand_ins(self) -> None:
        """Give a notice for each seat whose draws were chosen for it."""
        for seat, entry in self._exchange.guessed.items():
            if entry:
                doubt = (
                    f"{self._form.seat_names[seat]}'s draws are not given, so "
                    f"{' '.join(self.deal.view(seat).drawn)} is taken for them. If you remember, "
                    f"add '{self._section.label(DRAWS, seat)}:' and the cards"
                )
                notice(self._section.path, entry.number, doubt)

    def decisions(self, seats: Container[int]) -> Iterator[tuple[AnyDeal, str]]:
        """Each turn at which one of some seats had a choice, if the record gives its hand then."""
        guessed = self._exchange.guessed
        for deal, action in steps_of(self.deal):
            if deal.seat not in seats or not self._is_known(deal.seat):
                continue
            if deal.seat not in guessed or deal.phase not in (BLANCHE, EXCHANGE):
                if len(deal.actions()) > 1:
                    yield deal, action
            elif deal.phase == EXCHANGE and (entry := guessed[deal.seat]):
                doubt = (
                    "this discard is not judged, as the hand before it is not known; add "
                    f"'{self._section.label(DRAWS, deal.seat)}:' for that"
                )
                notice(self._section.path, entry.number, doubt)
