"""Where the cards of a recorded deal lie: the hands, carte blanche, the discards and the talon.

A record may give a seat's final hand, which is the one after its exchange. The hand as dealt is
worked out from that and the discards. Few players remember which of their cards they drew, so some
of the hand may have to stand in for the draws.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._formats.notation import notice
from cardsolve.piquet._records.entries import (
    BLANCHE_SHOWN,
    CARTE_BLANCHE,
    DISCARDS,
    DRAWS,
    HOLDS,
    NO,
    SEES,
    TAKES,
    TURNED_UP,
    Entry,
    Section,
)
from cardsolve.piquet._rules.actions import (
    ANNOUNCE,
    PASS,
    check_blanche,
    check_discard_size,
    court_cards,
    discard_sizes,
    is_blanche,
    read_discard,
)
from cardsolve.piquet._rules.declarations import NOTHING
from cardsolve.piquet._rules.forms import EXCHANGE, TALON, read_hand
from cardsolve.piquet._rules.pack import (
    PACK,
    UNKNOWN,
    Cards,
    check_apart,
    check_in_turn,
    in_order,
    read_cards,
    without,
)
from cardsolve.piquet._rules.speech import in_figures
from cardsolve.piquet._rules.spelling import cards_spelt

EXCHANGE_LINES = TALON, DISCARDS, TAKES, DRAWS, SEES, TURNED_UP

_NOT_ANNOUNCED = "no", "none", PASS
_ANNOUNCED = "", "and", "yes", ANNOUNCE
_SHOWING = re.compile(r"^(?:and )?show(?:s|ed|ing)[ :]+", re.IGNORECASE)
_PLAIN_CARDS = len(PACK) - len(court_cards(PACK))
_FORGOTTEN = "?", "unknown", "forgotten"
_SO_MANY_CARDS = re.compile(r"(?:all )?([0-9]{1,2}|no|a(?= card)|both)(?: cards?)?")
_NUMBERS = {"no": "0", "a": "1", "both": "2"}


def read_hands(section: Section) -> tuple[Cards, ...]:
    """Each seat's hand as the record gives it: all of them, or one, and the others are empty."""
    form, entries = section.form, section.named(HOLDS)
    hands: list[Cards] = [()] * form.seats
    for seat, name in enumerate(form.seat_names):
        if entry := section.find(HOLDS, seat):
            with section.at(entry):
                hands[seat] = read_hand(entry.text, f"hand of {name}", form)
    _check_hands_apart(section, hands)
    missing = [name for name, hand in zip(form.seat_names, hands, strict=True) if not hand]
    if len(missing) == 1 and not form.talon_size:
        return tuple(hand or without(PACK, *hands) for hand in hands)
    with section.at(entries[-1] if entries else None):
        if not entries:
            raise InputError("the deal needs a hand, as in 'elder: AS KS ...'")
        if missing and len(entries) > 1:
            raise InputError(
                f"the hand of {' and of '.join(missing)} is missing; give every hand, or only "
                "your own"
            )
    return tuple(hands)


def _check_hands_apart(section: Section, hands: Sequence[Cards]) -> None:
    """Refuse a card that is in two hands."""
    for seat, hand in enumerate(hands):
        with section.at(section.find(HOLDS, seat)):
            _check_in_no_hand(section, hand, hands[:seat])


def _check_in_no_hand(section: Section, cards: Cards, hands: Sequence[Cards]) -> None:
    """Refuse cards of which one is in these hands, which are in seat order."""
    for name, hand in zip(section.form.seat_names, hands, strict=False):
        check_apart(cards, hand, f"in {name}'s hand")


def _announcement(section: Section, seat: int) -> Entry | None:
    """The entry in which a seat announces carte blanche, if it does."""
    entry = section.find(CARTE_BLANCHE, seat)
    return entry if entry and entry.text.lower() not in _NOT_ANNOUNCED else None


def _hand_announced(section: Section, seat: int, text: str, dealt: Cards) -> Cards:
    """The cards of a seat's carte blanche, if the record's author has seen them."""
    form, name = section.form, section.form.seat_names[seat]
    if denial := section.find(CARTE_BLANCHE):
        raise InputError(f"line {denial.number} says that nobody has carte blanche")
    if text.lower() in _ANNOUNCED:
        if form.blanche_shown and not dealt:
            line = f"{CARTE_BLANCHE}: {name.lower()} AS TS ..."
            raise InputError(f"it is shown, so give its cards too, as in {line!r}")
        check_blanche(dealt, name)
        return dealt
    text = _SHOWING.sub("", text)
    if not (cards_spelt(text) or cards_spelt(text.partition(" ")[0])):
        raise InputError(f"a seat's carte blanche is yes, no or the cards, not {quoted(text)}")
    if not (form.blanche_shown or dealt):
        raise InputError(f"it is shown only with the line '{BLANCHE_SHOWN}: yes'")
    check_blanche(cards := read_hand(text, "carte blanche", form), name)
    if dealt not in ((), cards):
        raise InputError(f"these are not the cards that {name} was dealt")
    return cards


def read_blanches(section: Section, dealt: Sequence[Cards]) -> dict[int, Cards]:
    """The seats that announce carte blanche, each with its cards if they are known."""
    announced: dict[int, Cards] = {}
    for seat, hand in enumerate(dealt):
        if entry := _announcement(section, seat):
            with section.at(entry):
                announced[seat] = _hand_announced(section, seat, entry.text, hand)
                if not hand:
                    _check_in_no_hand(section, announced[seat], dealt)
                if len(announced) * section.form.hand_size > _PLAIN_CARDS:
                    raise InputError("the pack has too few plain cards for another carte blanche")
    return announced


def doubt_unmentioned_blanche(section: Section, seat: int, hand: Cards) -> None:
    """Point out a carte blanche that has no line, since it is then not counted."""
    is_mentioned = section.find(CARTE_BLANCHE, seat) or section.find(CARTE_BLANCHE)
    if hand and is_blanche(hand) and not is_mentioned:
        name = section.form.seat_names[seat]
        section.doubt(
            section.find(HOLDS, seat) or section.entries[0],
            f"{name} holds carte blanche, which the record does not mention, so it is not "
            f"counted. If he announced it, add the line '{CARTE_BLANCHE}: {name.lower()}'",
        )


class _Span(NamedTuple):
    """The places in the talon that the line with a name and a seat tells of."""

    name: str
    seat: int | None
    places: range


def _check_lines(section: Section) -> None:
    """Refuse a line of the exchange that the form has no use for."""
    form = section.form
    seers = [exchange.seat for exchange in form.exchanges if exchange.sees_rest]
    for entry in section.named(EXCHANGE, *EXCHANGE_LINES):
        with section.at(entry):
            if not form.talon_size:
                raise InputError(f"{form.title} has no talon and no exchange")
            if entry.name == SEES and entry.seat not in seers:
                who = f"only {form.seat_names[seers[0]]}" if seers else "nobody"
                raise InputError(f"{who} sees cards of the talon that he does not draw")
            if entry.seat not in (None, *form.exchangers):
                names = " and ".join(form.seat_names[seat] for seat in form.exchangers)
                raise InputError(f"only {names} may exchange in {form.title}")
            if entry.name == TURNED_UP and TALON not in form.phases:
                raise InputError(f"no card of the talon is turned up in {form.title}")
            if entry.name == EXCHANGE and entry.text.lower() not in ("done", ""):
                raise InputError("write 'exchange: done' if the hands are those after it")


class RecordedExchange:
    """What a deal's entries say of its exchange.

    Args:
        section: The entries.
        hands: As the record gives them.

    Attributes:
        hands: As they were dealt.
        guessed: The seats whose hand as dealt is a stand-in. Each has its line of discards, or
            None if the record tells nothing of its exchange.
    """

    def __init__(self, section: Section, hands: Sequence[Cards]) -> None:
        _check_lines(section)
        self._section, self._form, self.hands = section, section.form, [*hands]
        self.guessed: dict[int, Entry | None] = {}
        self._discards: dict[int, Cards] = {}  # `UNKNOWN` where only their number is known.
        self._draws: dict[int, Cards] = {}  # Of the seats whose final hand is given.
        done = section.find(EXCHANGE)
        # With no value, "exchange:" is only a heading.
        self._says_final = bool(done and done.text and section.named(*EXCHANGE_LINES))
        for seat in self._form.exchangers:
            if not self._lines_of(seat):
                self._check_may_be_untold(seat)
                break
            self._read_discards(seat)
        _check_hands_apart(section, self.hands)

    def _lines_of(self, seat: int) -> list[Entry]:
        found = (self._section.find(name, seat) for name in (DISCARDS, TAKES, DRAWS))
        return [entry for entry in found if entry]

    def _taken(self) -> int:
        return sum(map(len, self._discards.values()))

    def _label(self, entry: Entry) -> str:
        return self._section.label(entry.name, entry.seat)

    def _check_may_be_untold(self, seat: int) -> None:
        if self._says_final and self.hands[seat]:
            with self._section.at(self._section.find(HOLDS, seat)):
                raise InputError(
                    f"give '{self._section.label(DISCARDS, seat)}:' and the cards, or else no line "
                    "of the exchange but 'exchange: done'"
                )

    def _missing(self, seat: int) -> InputError:
        label = self._section.label(DISCARDS if self.hands[seat] else TAKES, seat)
        wanted = f"'{label}:' and the cards" if self.hands[seat] else f"'{label}:'"
        return InputError(f"{self._form.seat_names[seat]}'s exchange is missing; give {wanted}")

    def _cards_or_number(self, entry: Entry) -> Cards:
        """The cards of a line, which are `UNKNOWN` if it only says how many."""
        words, label = in_figures(entry.text).rstrip(". "), self._label(entry)
        if not cards_spelt(entry.text):
            if words in (NOTHING, PASS, *NO):
                return ()
            if number := _SO_MANY_CARDS.fullmatch(words):
                return (UNKNOWN,) * int(_NUMBERS.get(number[1], number[1]))
            if entry.name == TAKES and re.search(r"\w", words):
                raise InputError(
                    f"{label!r} is a number, as in 3 or three, not {quoted(entry.text)}"
                )
        return read_cards(entry.text, "discard" if entry.name == DISCARDS else f"line {label!r}")

    def _listed(self, name: str, seat: int | None = None) -> Cards:
        """The cards of a line, if it is there and is cards."""
        entry = self._section.find(name, seat)
        if not (entry and cards_spelt(entry.text)):
            return ()
        with self._section.at(entry):
            return read_cards(entry.text, f"line {self._label(entry)!r}")

    def _read_discards(self, seat: int) -> None:
        section, name = self._section, self._form.seat_names[seat]
        (first, *others), sizes = (
            self._lines_of(seat),
            discard_sizes(self._form, seat, self._taken()),
        )
        with section.at(first):
            cards = self._cards_or_number(first)
            are_listed = first.name == DISCARDS and cards and UNKNOWN not in cards
            if are_listed:
                read_discard(cards, name, cards, sizes)  # It names the card that is one too many.
            check_discard_size(name, len(cards), sizes)
            if self.hands[seat] and cards and not are_listed:
                raise self._missing(seat)
        for entry in others:
            with section.at(entry):
                if (count := len(self._cards_or_number(entry))) != len(cards):
                    raise InputError(f"{name} {first.name} {len(cards)}, and {entry.name} {count}")
        if self.hands[seat] and cards:
            self._work_back(seat, first, cards)
            with section.at(first):
                self._discards[seat] = read_discard(cards, name, self.hands[seat], sizes)
        else:
            self._discards[seat] = (UNKNOWN,) * len(cards)

    def _work_back(self, seat: int, line: Entry, thrown: Cards) -> None:
        """If a seat's hand is its final one, replace it by the hand as dealt."""
        section, hand, name = self._section, self.hands[seat], self._form.seat_names[seat]
        known = self._listed(DRAWS, seat) or self._listed(TALON)[self._taken() :][: len(thrown)]
        drawn = known or self._stand_ins(seat, len(thrown))
        looks_final = without(thrown, hand) == thrown and not without(drawn, hand)
        if not (self._says_final or looks_final):
            return
        with section.at(line):
            check_apart(thrown, hand, f"in {name}'s hand after the exchange")
            if lacking := without(drawn, hand):
                raise InputError(f"{name} drew {lacking[0]}, so it must be in his hand")
            if len(drawn) != len(thrown):
                raise InputError(f"{name} discards {len(thrown)}, and draws {len(drawn)}")
        self.hands[seat], self._draws[seat] = in_order(without(hand, drawn) + thrown), drawn
        if not known:
            self.guessed[seat] = line
            self._tell_of_stand_ins(seat, line, drawn)

    def _seen_before(self, seat: int) -> _Span | None:
        """The cards at the top of the talon that an earlier seat saw, and left for this one."""
        return next((s for s in self._spans() if s.name == SEES and s.seat != seat), None)

    def _stand_ins(self, seat: int, count: int) -> Cards:
        """Cards that the seat may have drawn. Only after carte blanche are they court cards."""
        seen, announced = self._seen_before(seat), bool(_announcement(self._section, seat))
        first = self._listed(SEES, seen.seat) if seen else ()
        others = without(self.hands[seat][::-1], first)
        return (*first, *sorted(others, key=lambda card: is_blanche((card,)) == announced))[:count]

    def _tell_of_stand_ins(self, seat: int, line: Entry, drawn: Cards) -> None:
        section, names, seen = self._section, self._form.seat_names, self._seen_before(seat)
        if not self._says_final:
            doubt = "holds none of these, so his hand is read as the one after the exchange"
            notice(section.path, line.number, f"{names[seat]} {doubt}. 'exchange: done' says so")
        # Another seat knows these cards, so it matters which they are.
        if seen and seen.seat is not None and seen.places and not self._listed(SEES, seen.seat):
            doubt = (
                f"{names[seat]} drew what {names[seen.seat]} left, and "
                f"{' '.join(drawn[: len(seen.places)])} is taken for that. If you remember, add "
                f"'{section.label(DRAWS, seat)}:' and the cards from the top"
            )
            notice(section.path, line.number, doubt)

    def discards_of(self, seat: int, next_line: Entry | None) -> Cards:
        """What a seat threw. `next_line` is the first that tells of its turn, or of a later one.

        If the record tells of no exchange at all, a seat that may keep its hand is taken to do so.
        """
        if seat in self._discards:
            return self._discards[seat]
        if self._discards or not self.hands[seat] or 0 not in discard_sizes(self._form, seat, 0):
            with self._section.at(next_line):
                raise self._missing(seat)
        self.guessed[seat] = None
        if not self._section.find(EXCHANGE):
            name, label = self._form.seat_names[seat], self._section.label
            self._section.doubt(
                next_line,
                f"no exchange is given, so {name}'s hand is taken as it was after it. Add "
                f"'{label(DISCARDS, seat)}:' and '{label(DRAWS, seat)}:', or 'exchange: done'",
            )
        return ()

    def is_turned_up(self) -> bool:
        """Whether the cards that nobody drew were turned up."""
        entry = self._section.find(TURNED_UP)
        return entry is not None and entry.text.lower() not in NO

    def _spans(self) -> Iterator[_Span]:
        """What each line that may give cards of the talon would cover, by the discards so far."""
        size, start = self._form.talon_size, 0
        yield _Span(TALON, None, range(size))
        for exchange in self._form.exchanges:
            if exchange.seat not in self._discards:
                return
            end = start + len(self._discards[exchange.seat])
            yield _Span(DRAWS, exchange.seat, range(start, end))
            if exchange.sees_rest:
                yield _Span(SEES, exchange.seat, range(end, start + exchange.most))
            start = end
        yield _Span(TURNED_UP, None, range(start, size))

    def _line_for(self, span: _Span) -> Entry | None:
        """A span's own line, or else the first of its seat's exchange."""
        own = self._section.find(span.name, span.seat)
        return own or (None if span.seat is None else self._lines_of(span.seat)[0])

    def _cards_for(self, span: _Span) -> Cards | None:
        """The cards that the record gives for a span, from the top."""
        if span.name == DRAWS and span.seat in self._draws and not self._listed(DRAWS, span.seat):
            return self._draws[span.seat]
        if not (entry := self._section.find(span.name, span.seat)):
            return None
        word, label = entry.text.lower(), f"line {self._label(entry)!r}"
        if (span.name == SEES and word in _FORGOTTEN) or (
            span.name == TURNED_UP and word in ("yes", *NO)
        ):
            return None
        if span.name == DRAWS:
            cards = self._cards_or_number(entry)
        else:
            cards = () if word in (NOTHING, *NO) else read_cards(entry.text, label)
        if UNKNOWN in cards:
            return None
        if cards and self._order_matters(span):
            check_in_turn(entry.text, label)
        if len(cards) != len(span.places):
            raise InputError(
                f"{self._label(entry)!r} has {len(cards)} cards, and must have {len(span.places)}"
            )
        return cards

    def _order_matters(self, span: _Span) -> bool:
        """It says who draws which card, and which of a seat's draws an earlier seat saw."""
        if span.name != DRAWS or span.seat is None:
            return span.name in (TALON, SEES)
        seen = self._seen_before(span.seat)
        return bool(seen and span.places.start in seen.places)

    def _is_needed(self, span: _Span, seat: int | None) -> bool:
        """A seat's record must give all that it has seen. A whole one needs only the draws."""
        entry = self._section.find(span.name, span.seat)
        if seat is None:
            return span.name == DRAWS and len(span.places) < self._form.talon_size
        if span.name == TURNED_UP:
            return self.is_turned_up()
        if span.name == SEES and span.seat == seat:
            return entry.text.lower() not in _FORGOTTEN if entry else seat not in self._draws
        return span.seat == seat

    def _check_unseen_discards(self, talon: Sequence[str]) -> None:
        """Cards that are listed as another seat's discards must not be known to lie elsewhere."""
        for seat in self._form.exchangers:
            if not self.hands[seat] and (thrown := self._listed(DISCARDS, seat)):
                with self._section.at(self._section.find(DISCARDS, seat)):
                    _check_in_no_hand(self._section, thrown, self.hands)
                    check_apart(thrown, tuple(talon), "in the talon")

    def talon(self, dealt: Sequence[Cards], seat: int | None) -> Cards:
        """The talon from the top, in a record of one `seat`, or of all if that is None."""
        section, talon = self._section, [UNKNOWN] * self._form.talon_size
        for span in self._spans():
            with section.at(self._line_for(span)):
                cards = self._cards_for(span) or ()
                _check_in_no_hand(section, cards, dealt)
                # Where the talon is given, the draws may be in any order.
                is_known = section.find(TALON) and {*cards} == {talon[at] for at in span.places}
                if not (span.name == DRAWS and is_known):
                    _place(talon, cards, span.places.start)
        self._check_unseen_discards(talon)
        for span in self._spans():
            if self._is_needed(span, seat) and any(talon[at] == UNKNOWN for at in span.places):
                label = section.label(span.name, span.seat)
                otherwise = ", or '?' if they are forgotten" if span.name == SEES else ""
                with section.at(self._line_for(span)):
                    raise InputError(
                        f"give the {len(span.places)} cards of '{label}:', from the top{otherwise}"
                    )
        if seat is not None:
            return tuple(talon)
        spare = iter(without(PACK, *dealt, talon))
        return tuple(next(spare) if card == UNKNOWN else card for card in talon)


def _place(talon: list[str], cards: Cards, start: int) -> None:
    for at, card in enumerate(cards, start):
        if talon[at] not in (UNKNOWN, card):
            raise InputError(f"{card} is drawn where the talon has {talon[at]}, from the top")
        check_apart([card], talon[:at] + talon[at + 1 :], "in the talon")
        talon[at] = card
