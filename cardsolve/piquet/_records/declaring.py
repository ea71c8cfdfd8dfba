"""The picks of a recorded deal, from what each seat said or showed.

The words of a seat whose hand is not given may fit several picks. So every way to give each seat
one of its picks, which is a *contest*, is put through the rules, and those that would be heard as
the record has it are kept. They must all sound alike. Then any one of them can stand in for the
truth, until its cards have to be shown.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._records.entries import Entry, Section
from cardsolve.piquet._records.unseen import Unseen
from cardsolve.piquet._rules.contest import (
    call_to_beat,
    calls_of,
    everything,
    has_the_pips,
    scored,
    shown,
)
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    EQUAL,
    GOOD,
    NOTHING,
    POINT,
    Call,
    Pick,
    call_name,
    combinations_in,
    pick_text,
    points_for,
    read_pick,
    strength,
)
from cardsolve.piquet._rules.forms import ELDER, YOUNGER
from cardsolve.piquet._rules.pack import PACK, Cards
from cardsolve.piquet._rules.speech import (
    ALL,
    Said,
    check_may_answer,
    own_pick,
    picks_named,
    read_said,
    some_of,
    together,
)

Contest = tuple[Pick, ...]  # A pick for each seat that has spoken, in seat order.


class _Speaker(NamedTuple):
    """One seat's part in a class."""

    entry: Entry | None  # His first line in it, or else the next line of the deal.
    said: Said | None
    hand: Cards | None  # None if the record does not give it.


def _names_cards(said: Said | None) -> bool:
    """Whether he makes a call or lists cards, and does not only answer."""
    return bool(said and (said.calls or said.listed))


def _is_plain_answer(said: Said | None) -> bool:
    return bool(said and said.answer and not (said.tied or _names_cards(said)))


def _is_plain_good(said: Said | None) -> bool:
    return bool(said and said.answer == GOOD and _is_plain_answer(said))


def _gives_pips(said: Said | None) -> bool:
    return bool(said and any(point.height for call in said.calls for point in call))


def _said_by(section: Section, seat: int, kind: str) -> Said | None:
    """All that a seat says in a class."""
    said: list[Said] = []
    for entry in section.named(kind):
        if entry.seat == seat:
            with section.at(entry):
                said = [together(kind, [*said, read_said(kind, entry.text)])]
    return said[0] if said else None


def note_listed(section: Section, unseen: Unseen, own_seat: int) -> None:
    """Note the cards that each other seat lists, since they narrow what the rest can hold."""
    for entry in section.named(*CLASSES):
        if entry.seat is not None and entry.seat != own_seat:
            with section.at(entry):
                for text in read_said(entry.name, entry.text).listed:
                    if text != ALL:
                        unseen.hold(entry.seat, sum(read_pick(entry.name, text, PACK), ()))


class Declared:
    """One class, as far as the record has it.

    Args:
        section: The deal's entries.
        kind: The class.
        speakers: For each seat that has spoken, the line to blame, and his hand if it is given.
        unseen: What is known of the hands that are not given.

    Attributes:
        picks: One for each speaker.
    """

    def __init__(
        self,
        section: Section,
        kind: str,
        speakers: Sequence[tuple[Entry | None, Cards | None]],
        unseen: Unseen | None,
    ) -> None:
        self._section, self._form, self._kind, self._unseen = section, section.form, kind, unseen
        self._speakers = [
            _Speaker(entry, _said_by(section, seat, kind), hand)
            for seat, (entry, hand) in enumerate(speakers)
        ]
        self._meant: list[list[Pick]] = []  # For each seat, all that his own words may mean.
        self._contests: list[Contest] = [()]
        for seat, speaker in enumerate(self._speakers):
            with section.at(speaker.entry):
                self._hear(seat, speaker)
            self._drop_untold_pips()
            with section.at(speaker.entry):
                self._check_alike(seat)
        # A stand-in must not count a seat out, unless every pick that fits would.
        self.picks = min(
            self._contests, key=lambda c: (len(self._vaguely_shown(c)), self._worth(c))
        )

    def _name(self, seat: int) -> str:
        return self._form.seat_names[seat]

    def _worth(self, contest: Contest) -> int:
        return sum(points_for(self._kind, each) for pick in contest for each in pick)

    def _heard(self, contest: Contest) -> tuple[Call, ...]:
        """What the table hears. In the two-hand game Younger only answers."""
        calls = calls_of(self._form, self._kind, contest)
        if len(calls) == self._form.seats == 2:
            return calls[ELDER], Call(0, None, calls[YOUNGER].answer)
        return calls

    def _to_beat(self, seat: int, contest: Contest) -> Call | None:
        return call_to_beat(self._form, seat, self._heard(contest))

    def _hear(self, seat: int, speaker: _Speaker) -> None:
        """Extend the contests by the picks that a seat's words may mean."""
        _, said, hand = speaker
        call = self._to_beat(seat, self._contests[0])
        if said:
            check_may_answer(self._kind, said, call)
        if hand is None:
            picks = self._from_the_unseen(seat, said, call)
        else:
            picks = [self._from_a_hand(seat, said, hand)]
        if picks and not (picks := [p for p in picks if has_the_pips(self._form, self._kind, p)]):
            raise InputError(
                f"{quoted(said and said.words)} is no point in {self._form.title}, where one needs "
                f"{self._form.least_pips} pips"
            )
        if not (contests := self._extended(said, picks)):
            raise self._impossible(seat, speaker, picks, call)
        self._meant.append(picks)
        self._contests = contests

    def _impossible(
        self, seat: int, speaker: _Speaker, picks: list[Pick], call: Call | None
    ) -> InputError:
        kind, words = self._kind, quoted(speaker.said and speaker.said.words)
        if call and picks and (speaker.hand or _names_cards(speaker.said)):
            held = f": his is {pick_text(picks[0][:1])}" if len(picks) == 1 else ""
            called = call_name(kind, call.size, call.height)
            return InputError(f"{words} cannot be {self._name(seat)}'s answer to a {called}{held}")
        return InputError(
            f"no {kind} among the unseen cards makes {words}, and nobody may claim what he does "
            "not hold"
        )

    def _extended(self, said: Said | None, picks: list[Pick]) -> list[Contest]:
        """The contests with one more seat. Picks of one strength sound alike, so one will do."""
        by_strength: dict[tuple[int, int], Pick] = {}
        for pick in picks:
            by_strength.setdefault(strength(self._kind, pick), pick)
        longer = ((*contest, pick) for contest in self._contests for pick in by_strength.values())
        return [contest for contest in longer if self._bears_out(said, contest)]

    def _bears_out(self, said: Said | None, contest: Contest) -> bool:
        """Whether the last pick of a contest gives the answer that its seat gave."""
        if said is None or not (said.answer or said.tied):
            return True
        if said.tied and self._kind == POINT:
            call = self._to_beat(len(contest) - 1, contest)
            if call is None or call.size != strength(POINT, contest[-1])[0]:
                return False
        return said.answer in (None, self._heard(contest)[-1].answer)

    def _from_a_hand(self, seat: int, said: Said | None, hand: Cards) -> Pick:
        """He declares what he names, or else everything, unless his answer shows that he sinks."""
        form, kind = self._form, self._kind
        if said and _names_cards(said) and said.listed != (ALL,):
            return own_pick(kind, said._replace(answer=None, tied=False), hand, None)
        best = everything(form, kind, hand)
        if said is None or _names_cards(said) or self._extended(said, [best]):
            return best
        if form.seats > 2 and not _is_plain_good(said):
            return best  # Among more than two he calls what he keeps, so a bare answer is refused.
        sinks = f"{self._name(seat)} holds {pick_text(best[:1])}, so by this answer he sinks it"
        self._section.doubt(self._speakers[seat].entry, sinks)
        if _is_plain_good(said):
            return ()
        (size, height), *others = {strength(kind, contest[ELDER]) for contest in self._contests}
        return own_pick(kind, said, hand, Call(size, None if others else height, None))

    def _from_the_unseen(self, seat: int, said: Said | None, call: Call | None) -> list[Pick]:
        assert self._unseen is not None
        if said is None:
            self._check_may_be_silent(seat, call)
            return [()]
        if ALL in said.listed:
            raise InputError(
                f"{self._name(seat)}'s hand is not known, so give what he said or showed"
            )
        possible = self._unseen.possible(seat)
        if _names_cards(said):
            return picks_named(self._kind, said, possible)
        singles: list[Pick] = [(each,) for each in combinations_in(self._kind, possible)]
        if call and self._kind == POINT and self._form.seats == 2:
            singles = self._of_the_length_implied(said, singles, call)
            if singles and _is_plain_good(said) and len(singles[0][0]) == call.size:
                return singles
        return [()] if _is_plain_good(said) else singles

    def _of_the_length_implied(self, said: Said, points: list[Pick], call: Call) -> list[Pick]:
        """Younger's plain "good" or "not good" is on length, unless Elder had to give his pips."""
        if not _is_plain_answer(said) or said.answer == EQUAL:
            return points
        elder, as_long = self._speakers[ELDER], [p for p in points if len(p[0]) == call.size]
        if not (_gives_pips(elder.said) and self._extended(said, as_long)):
            return [pick for pick in points if len(pick[0]) != call.size]
        self._section.doubt(
            elder.entry,
            "pips are given only when the lengths tie, so Younger's point is taken to be of "
            f"{call.size} cards too. If it was not, leave the pips out",
        )
        return as_long

    def _check_may_be_silent(self, seat: int, call: Call | None) -> None:
        """A seat with no line declares nothing, but where he must have spoken, it is asked for.

        Between two, every class is called and every call is answered. Among more, records often
        leave out who had nothing, and only a first point is sure to be called.
        """
        form, line = self._form, self._section.label(self._kind, seat)
        if form.seats == 2:
            must_speak = seat == ELDER or call is not None
        else:
            must_speak = self._kind == POINT and call is None and not form.least_pips
        if must_speak:
            wanted = "good, not good or equal" if call else "what he called"
            raise InputError(f"'{line}:' is missing; give {wanted}, or the cards that he showed")
        if form.seats > 2 and (call or self._kind == POINT):
            doubt = f"'{line}:' is missing, so it is taken to be '{GOOD if call else NOTHING}'"
            self._section.doubt(self._speakers[seat].entry, doubt)

    def _drop_untold_pips(self) -> None:
        """Drop the contests in which a seat would have told pips that the record does not give."""
        for seat, picks in enumerate(self._meant if self._kind == POINT else ()):
            entry, said, _ = self._speakers[seat]
            if not said or said.answer == EQUAL or len({strength(POINT, p) for p in picks}) == 1:
                continue
            kept = [each for each in self._contests if self._tells_no_pips(seat, said, each)]
            if not kept:
                is_answering = self._to_beat(seat, self._contests[0])
                otherwise = ", or else says 'good on pips'" if is_answering else ""
                with self._section.at(entry):
                    raise InputError(
                        f"the lengths tie, so {self._name(seat)} gives his pips too, as in 'point "
                        f"of 5, making 47'{otherwise}"
                    )
            self._contests = kept

    def _tells_no_pips(self, seat: int, said: Said, contest: Contest) -> bool:
        """Whether a seat neither tells his pips, nor loses on them without having said "good"."""
        size, pips, answer = self._heard(contest)[seat]
        loses_on_pips = answer == GOOD and size
        return pips is None and (said.answer == GOOD or not loses_on_pips)

    def _check_alike(self, seat: int) -> None:
        """Refuse a seat's words if they leave it open what the table heard."""
        said, sounds = self._speakers[seat].said, {self._heard(each) for each in self._contests}
        if said and len(sounds) > 1:
            lacking = "its length" if self._kind == POINT else "its size and its top rank"
            if not any(calls[seat].size for calls in sounds):
                lacking = "his answer"
            raise InputError(
                f"{quoted(said.words)} may be {some_of(self._may_be(seat))}; give {lacking} too, "
                "or the cards"
            )

    def _may_be(self, seat: int) -> list[Pick]:
        """The picks that fit a seat's words, and everybody else's."""
        left = {strength(self._kind, contest[seat]) for contest in self._contests}
        return [pick for pick in self._meant[seat] if strength(self._kind, pick) in left]

    def _shown(self, contest: Contest) -> Contest:
        return shown(self._form, self._kind, contest) if len(contest) == self._form.seats else ()

    def _vaguely_shown(self, contest: Contest) -> list[int]:
        """The seats that would show cards which the record does not name."""
        showing = (seat for seat, pick in enumerate(self._shown(contest)) if pick)
        return [seat for seat in showing if len(self._may_be(seat)) > 1]

    def show(self) -> None:
        """Note the cards that score or tie. No stand-in will do for them."""
        for seat in self._vaguely_shown(self.picks):
            with self._section.at(self._speakers[seat].entry):
                raise InputError(
                    f"{self._name(seat)}'s {self._kind} scores or ties, so it is shown; give its "
                    f"cards, which may be {some_of(self._may_be(seat))}"
                )
        for seat, pick in enumerate(self._shown(self.picks)):
            entry, _, hand = self._speakers[seat]
            if self._unseen and hand is None:
                with self._section.at(entry):
                    self._unseen.hold(seat, sum(pick, ()))

    def doubt_points(self) -> None:
        """Point out pips that nobody would have told, and a length that was read as a card."""
        form = self._form
        for seat, (entry, said, hand) in enumerate(self._speakers if self._kind == POINT else ()):
            is_untold = len(self.picks) == form.seats and not self._heard(self.picks)[seat].height
            # Between two, `_of_the_length_implied` has taken such pips as a sign of a tie.
            if _gives_pips(said) and is_untold and self._unseen and form.seats > 2:
                self._section.doubt(
                    entry,
                    "pips are told only when the lengths tie, so these are left out of what was "
                    "heard. If an opponent's point was as long, his answer is 'good on pips'",
                )
            cards = sum(self.picks[seat], ())
            if said and said.listed and len(cards) == 1 and (rank := cards[0][0]) in "78":
                how = f"write {rank} alone, or list them" if hand is None else "list them"
                doubt = f"{cards[0]} is read as that one card, a point of 1"
                self._section.doubt(entry, f"{doubt}. For a point of {rank} cards, {how}")

    def doubt_lone_calls(self) -> None:
        """Point out a call that scores, since it may leave lesser combinations unsaid."""
        kind = self._kind
        if kind == POINT or not self._shown(self.picks):
            return
        for seat, pick in enumerate(scored(self._form, kind, self.picks)):
            entry, said, hand = self._speakers[seat]
            is_lone_call = said and not (said.listed or said.only) and len(pick) == 1
            if hand is None and is_lone_call and len(self._may_be(seat)) == 1:
                self._section.doubt(
                    entry,
                    f"{self._name(seat)} is taken to show {pick_text(pick)} and no other {kind}. "
                    "Add any others that he counted, or the word 'only'",
                )
