"""Work back to the hand as dealt, from the hand after the exchange and the discards.

Few players remember which of their cards they drew. Some of the hand then stand in for those.
"""

from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line, notice
from cardsolve.piquet._records.lines.names import (
    CARTE_BLANCHE,
    EXCHANGE_LINES,
    EXCHANGES,
    FORGOTTEN,
    HANDS,
    SEES,
    Entries,
    Line,
)
from cardsolve.piquet._rules.cards import (
    ELDER,
    SEATS,
    YOUNGER,
    Cards,
    check_apart,
    read_cards,
    read_hand,
    without,
)
from cardsolve.piquet._rules.rules import ELDERS_SHARE, EXCHANGE, TALON, is_blanche
from cardsolve.piquet._rules.spelling import cards_spelt


class FinalHands:
    """A deal's lines, with every hand as it was dealt.

    Attributes:
        entries: The lines.
        guessed: The seats for whose draws other cards stand in, each with its line of discards.
    """

    def __init__(self, path: FilePath, entries: Entries) -> None:
        self._path, self.entries = path, dict(entries)
        self.guessed: dict[int, int] = {}
        self._said_done = False
        if EXCHANGE in entries:
            (line,) = entries[EXCHANGE]
            if line.text.lower() not in ("done", ""):
                with at_line(path, line.number):
                    raise InputError("write 'exchange: done' if the hands are those after it")
            if not entries.keys() & EXCHANGE_LINES:
                return
            self._said_done = bool(line.text)  # With no value it is only a heading.
            del self.entries[EXCHANGE]
        for seat, name in enumerate(HANDS):
            if name in entries:
                self._work_back(seat)

    def _text(self, name: str) -> str:
        return self.entries[name][0].text if name in self.entries else ""

    def _cards(self, name: str) -> Cards:
        """The cards of a line. If it has a fault, the replay will name it."""
        if not cards_spelt(self._text(name)):
            return ()
        with at_line(self._path, self.entries[name][0].number):
            return read_cards(self._text(name), f"line {name!r}")

    def _elder_took(self) -> int:
        texts = [self._text(name) for name in EXCHANGES[ELDER][:2]]
        return max(int(text) if text in [*"12345"] else cards_spelt(text) for text in texts)

    def _known_draws(self, seat: int, count: int) -> Cards:
        start = self._elder_took() * seat
        return self._cards(EXCHANGES[seat][2]) or self._cards(TALON)[start : start + count]

    def _stand_ins(self, seat: int, hand: Cards, count: int) -> Cards:
        """Cards that the seat may have drawn. Only with carte blanche are they court cards."""
        announced = self._text(CARTE_BLANCHE).lower() == HANDS[seat]
        first = self._cards(SEES)[:count] if seat == YOUNGER else ()
        others = sorted(without(hand[::-1], first), key=lambda c: is_blanche((c,)) == announced)
        return (*first, *others)[:count]

    def _work_back(self, seat: int) -> None:
        (line,), (discards, takes, draws) = self.entries[HANDS[seat]], EXCHANGES[seat]
        with at_line(self._path, line.number):
            hand = read_hand(line.text, f"hand of {SEATS[seat]}")
            if self._said_done and not self.entries.keys() & {discards, takes}:
                raise InputError(
                    f"give '{discards}:' and the cards, or else no line of the exchange but "
                    "'exchange: done'"
                )
        if not (thrown := self._cards(discards)):
            return
        known = self._known_draws(seat, len(thrown))
        drawn = known or self._stand_ins(seat, hand, len(thrown))
        if not self._said_done and (without(thrown, hand) != thrown or without(drawn, hand)):
            return
        number = self.entries[discards][0].number
        with at_line(self._path, number):
            check_apart(thrown, hand, f"in {SEATS[seat]}'s hand after the exchange")
            if lacking := without(drawn, hand):
                raise InputError(f"{SEATS[seat]} drew {lacking[0]}, so it must be in his hand")
            if len(drawn) != len(thrown):
                raise InputError(f"{SEATS[seat]} discards {len(thrown)}, and draws {len(drawn)}")
        if not self._said_done and not known:
            doubt = "holds none of these, so his hand is read as the one after the exchange"
            notice(self._path, number, f"{SEATS[seat]} {doubt}. 'exchange: done' says so")
        self.entries[HANDS[seat]] = [Line(line.number, " ".join(without(hand, drawn) + thrown))]
        self.entries.setdefault(draws, [Line(number, " ".join(drawn))])
        if seat == ELDER:
            self.entries.setdefault(SEES, [Line(number, FORGOTTEN[0])])
        if not known:
            self.guessed[seat] = number
            self._doubt_what_elder_left(seat, drawn, number)

    def _doubt_what_elder_left(self, seat: int, drawn: Cards, number: int) -> None:
        """Younger's first draws are known to Elder, so it matters which they are."""
        left = drawn[: ELDERS_SHARE - self._elder_took()]
        if seat == YOUNGER and left and self._elder_took() and not self._cards(SEES):
            doubt = (
                f"Younger drew what Elder left, and {' '.join(left)} is taken for that. If you "
                "remember, add 'younger draws:' and the cards from the top"
            )
            notice(self._path, number, doubt)
