"""The picks of a recorded deal, from what each seat said or showed.

The words of a seat whose hand is not given may fit several picks. So every mix of the seats' picks
in a class is put through the rules, and those that would be heard as the record has it are kept.
They must all sound alike, and then one of them stands in.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve.piquet._rules.cards import PACK, Cards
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
    read_pick,
    strength,
)
from cardsolve.piquet._rules.picks import own_pick, picks_named, some_of
from cardsolve.piquet._rules.speech import ALL, Said, read_said, together
from cardsolve.piquet._several.records.lines.sections import Doubt, Entry, Section
from cardsolve.piquet._several.records.unseen import Unseen
from cardsolve.piquet._several.rules import contest

Mix = tuple[Pick, ...]  # A pick for each seat so far.


class _Voice(NamedTuple):
    """One seat's part in a class."""

    entry: Entry | None  # His first line in it, or else the next line of the deal.
    said: Said | None
    hand: Cards | None  # None if the record does not give it.


def _is_named(said: Said | None) -> bool:
    return bool(said and (said.calls or said.listed))


def _is_plain_good(said: Said | None) -> bool:
    return bool(said and said.answer == GOOD and not (said.tied or _is_named(said)))


def said_by(section: Section, seat: int, kind: str) -> Said | None:
    """All that a seat says in a class."""
    said: list[Said] = []
    for entry in section.named(kind):
        if entry.seat == seat:
            with section.at(entry):
                said = [together(kind, [*said, read_said(kind, entry.text)])]
    return said[0] if said else None


def note_listed(section: Section, unseen: Unseen, own_seat: int) -> None:
    """Note the cards that the other seats' lines list, since they narrow what any call can mean."""
    for entry in section.named(*CLASSES):
        if entry.seat is not None and entry.seat != own_seat:
            with section.at(entry):
                for text in read_said(entry.name, entry.text).listed:
                    if text == ALL:
                        name = section.form.seat_names[entry.seat]
                        raise InputError(
                            f"{name}'s hand is not given, so give what he said or showed"
                        )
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
        self._voices = [
            _Voice(entry, said_by(section, seat, kind), hand)
            for seat, (entry, hand) in enumerate(speakers)
        ]
        self._doubts: list[Doubt] = []
        self._meant: list[list[Pick]] = []  # For each seat, all that his own words may mean.
        self._mixes: list[Mix] = [()]
        for seat, voice in enumerate(self._voices):
            with section.at(voice.entry):
                self._hear(seat, voice)
            self._settle_pips()
            self._check_alike()
        self.picks = min(self._mixes, key=lambda mix: len(self._vaguely_shown(mix)))

    def _name(self, seat: int) -> str:
        return self._form.seat_names[seat]

    def _calls(self, mix: Mix) -> tuple[Call, ...]:
        return contest.calls_of(self._form, self._kind, mix)

    def _to_beat(self, seat: int, mix: Mix) -> Call | None:
        return contest.call_to_beat(self._form, seat, self._calls(mix))

    def _from_a_hand(self, said: Said | None, hand: Cards) -> Pick:
        form, kind = self._form, self._kind
        if said is None or not _is_named(said) or said.listed == (ALL,):
            return contest.everything(form, kind, hand)
        return own_pick(kind, said._replace(answer=None, tied=False), hand, None)

    def _from_the_unseen(self, seat: int, said: Said | None) -> list[Pick]:
        if said is None or _is_plain_good(said):
            return [()]
        assert self._unseen is not None
        possible = self._unseen.possible(seat)
        if _is_named(said):
            return picks_named(self._kind, said, possible)
        return [(each,) for each in combinations_in(self._kind, possible)]

    def _picks_meant(self, seat: int, voice: _Voice) -> list[Pick]:
        form, kind, (_, said, hand) = self._form, self._kind, voice
        picks = (
            self._from_the_unseen(seat, said) if hand is None else [self._from_a_hand(said, hand)]
        )
        if legal := [pick for pick in picks if contest.has_the_pips(form, kind, pick)]:
            return legal
        words = quoted(said.words if said else "")
        if picks:
            raise InputError(
                f"{words} is no point in {form.title}, where one needs {form.least_pips} pips"
            )
        raise InputError(
            f"no {kind} among the cards that {self._name(seat)} may hold makes {words}, and "
            "nobody may claim what he does not hold"
        )

    def _bears_out(self, said: Said | None, mix: Mix) -> bool:
        """Whether the last pick of a mix gives the answer that its seat gave."""
        if said is None or not (said.answer or said.tied):
            return True
        call, size = self._to_beat(len(mix) - 1, mix), strength(self._kind, mix[-1])[0]
        is_as_long = call is not None and call.size == size
        return said.answer in (None, self._calls(mix)[-1].answer) and (is_as_long or not said.tied)

    def _with(self, said: Said | None, picks: list[Pick]) -> list[Mix]:
        """The mixes with one more seat. Picks of one strength sound alike, so one of each does."""
        unlike = {strength(self._kind, pick): pick for pick in reversed(picks)}.values()
        longer = ((*mix, pick) for mix in self._mixes for pick in unlike)
        return [mix for mix in longer if self._bears_out(said, mix)]

    def _hear(self, seat: int, voice: _Voice) -> None:
        kind, name, said = self._kind, self._name(seat), voice.said
        call = self._to_beat(seat, self._mixes[0])
        if said and (said.answer or said.tied) and call is None:
            raise InputError(
                f"{quoted(said.words)} is an answer, and no opponent has called a {kind}; give "
                f"any {kind} that {name} declares, or 'nothing'"
            )
        if said is None and voice.hand is None:
            self._take_silence(seat, call)
        picks = self._picks_meant(seat, voice)
        mixes = self._with(said, picks)
        if not mixes and _is_plain_good(said):
            doubt = f"{name} holds {pick_text(picks[0][:1])}, so by this answer he sinks it"
            self._doubts.append((voice.entry, doubt))
            picks, mixes = [()], self._with(said, [()])
        if not mixes:
            assert said is not None and call is not None
            held = f": his is {pick_text(picks[0][:1])}" if len(picks) == 1 else ""
            raise InputError(
                f"{quoted(said.words)} cannot be {name}'s answer to a "
                f"{call_name(kind, call.size, call.height)}{held}"
            )
        self._meant.append(picks)
        self._mixes = mixes

    def _take_silence(self, seat: int, call: Call | None) -> None:
        """A seat with no line has called nothing, which is hard to believe of a first point."""
        line = f"{self._name(seat).lower()} {self._kind}"
        if self._kind == POINT and call is None and not self._form.least_pips:
            raise InputError(f"'{line}:' is missing; give what he called or showed, or 'nothing'")
        if call or self._kind == POINT:
            doubt = f"'{line}:' is missing, so it is taken to be '{GOOD if call else NOTHING}'"
            self._doubts.append((self._voices[seat].entry, doubt))

    def _keep(self, seat: int, is_sound: Callable[[Mix], bool], complaint: str) -> None:
        self._mixes = [mix for mix in self._mixes if is_sound(mix)]
        if not self._mixes:
            with self._section.at(self._voices[seat].entry):
                raise InputError(complaint)

    def _settle_pips(self) -> None:
        """Drop the mixes in which a seat would have told pips that the record does not give."""
        for seat, picks in enumerate(self._meant if self._kind == POINT else ()):
            said = self._voices[seat].said
            if not said or said.answer == EQUAL or len({strength(POINT, p) for p in picks}) == 1:
                continue

            def is_sound(mix: Mix, seat: int = seat, said: Said = said) -> bool:
                _, pips, answer = self._calls(mix)[seat]
                to_beat = self._to_beat(seat, mix)
                lost_on_pips = answer == GOOD and to_beat and to_beat.size == len(mix[seat][0])
                return pips is None and (said.answer == GOOD or not lost_on_pips)

            complaint = (
                f"the lengths tie, so {self._name(seat)} gives his pips too, as in 'point of 5, "
                "making 47'"
            ) + ", or else says 'good on pips'" * bool(self._to_beat(seat, self._mixes[0]))
            self._keep(seat, is_sound, complaint)

    def _check_alike(self) -> None:
        """Refuse words that leave it open what the table heard."""
        sounds = {self._calls(mix) for mix in self._mixes}
        for seat, voice in enumerate(self._voices[: len(self._meant)]):
            if voice.said and len({calls[seat] for calls in sounds}) > 1:
                lacking = "its length" if self._kind == POINT else "its size and its top rank"
                with self._section.at(voice.entry):
                    raise InputError(
                        f"{quoted(voice.said.words)} may be {some_of(self._may_be(seat))}; give "
                        f"{self._name(seat)}'s call with {lacking}, or the cards"
                    )

    def _may_be(self, seat: int) -> list[Pick]:
        """The picks that fit a seat's words, and everybody else's."""
        left = {strength(self._kind, mix[seat]) for mix in self._mixes}
        return [pick for pick in self._meant[seat] if strength(self._kind, pick) in left]

    def _shown(self, mix: Mix) -> Mix:
        is_whole = len(mix) == self._form.seats
        return contest.shown(self._form, self._kind, mix) if is_whole else ()

    def _vaguely_shown(self, mix: Mix) -> list[int]:
        """The seats that would show cards which the record does not name."""
        return [
            seat for seat, pick in enumerate(self._shown(mix)) if pick and self._may_be(seat)[1:]
        ]

    def show(self) -> None:
        """Note the cards that score or tie. No stand-in will do for them."""
        kind = self._kind
        for seat in self._vaguely_shown(self.picks):
            with self._section.at(self._voices[seat].entry):
                raise InputError(
                    f"{self._name(seat)}'s {kind} scores or ties, so it is shown; give its cards, "
                    f"which may be {some_of(self._may_be(seat))}"
                )
        for seat, pick in enumerate(self._shown(self.picks)):
            entry, said, hand = self._voices[seat]
            if not (self._unseen and pick and said and hand is None):
                continue
            with self._section.at(entry):
                self._unseen.hold(seat, sum(pick, ()))
            scores = any(contest.scored(self._form, kind, self.picks))
            if kind != POINT and scores and len(pick) == 1 and not (said.listed or said.only):
                doubt = (
                    f"{self._name(seat)} is taken to show {pick_text(pick)} and no other {kind}. "
                    "Add any others that he counted, or the word 'only'"
                )
                self._doubts.append((entry, doubt))

    def doubts(self) -> Iterator[Doubt]:
        """Lines that are read in a way that their author may not expect, and why."""
        yield from self._doubts
        for seat, (entry, said, _) in enumerate(self._voices if self._kind == POINT else ()):
            pips = said and any(point.height for call in said.calls for point in call)
            told = self._calls(self.picks)[seat].height
            is_whole = len(self.picks) == self._form.seats
            if pips and is_whole and self._unseen and not told:
                doubt = (
                    "pips are told only when the lengths tie, so these are left out of what was "
                    "heard. If an opponent's point was as long, his answer is 'good on pips'"
                )
                yield entry, doubt
            cards = sum(self.picks[seat], ())
            if said and said.listed and len(cards) == 1 and (rank := cards[0][0]) in "78":
                doubt = f"{cards[0]} is read as that one card, a point of 1"
                yield entry, f"{doubt}. For a point of {rank} cards, write {rank} alone"
