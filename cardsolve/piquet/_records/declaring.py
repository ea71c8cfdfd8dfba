"""The picks of a recorded deal, from what each player said or showed."""

from collections.abc import Iterator
from dataclasses import replace

from cardsolve._core.checks import quoted
from cardsolve._core.errors import InputError
from cardsolve._core.files import FilePath
from cardsolve._core.notation import at_line
from cardsolve.piquet._records.lines.names import PICKS, Entries
from cardsolve.piquet._records.unseen import possible_cards
from cardsolve.piquet._rules.cards import ELDER, SEATS
from cardsolve.piquet._rules.deal import Deal
from cardsolve.piquet._rules.declarations import (
    CLASSES,
    EQUAL,
    POINT,
    Call,
    Pick,
    call_of,
    combinations_in,
    everything,
    pick_text,
    points_for,
    shown_by,
    strength,
    winner_of,
)
from cardsolve.piquet._rules.picks import (
    check_may_answer,
    gives_answer,
    own_pick,
    picks_named,
    some_of,
)
from cardsolve.piquet._rules.speech import ALL, Said, read_said, together


class Declaring:
    """Makes each pick in turn. Where the opponent's words fit several, one of them stands in.

    Attributes:
        heard: By place among the picks, all that each stand-in may be.
    """

    def __init__(self, path: FilePath, entries: Entries, seat: int | None) -> None:
        self._path, self._entries, self._seat = path, entries, seat
        self.heard: dict[int, list[Pick]] = {}
        self._doubts: list[tuple[str, str]] = []
        self._best_alone: list[int] = []  # The places of calls that may leave lesser ones unsaid.

    def _said(self, place: int) -> Said | None:
        kind, said = CLASSES[place // 2], list[Said]()
        for line in self._entries.get(PICKS[place], []):
            with at_line(self._path, line.number):
                said = [together(kind, [*said, read_said(kind, line.text)])]
        return said[0] if said else None

    def after(self, deal: Deal, number: int) -> Deal:
        """The deal after its next pick. A fault in that is laid to the line of this number."""
        said = self._said(len(deal.picks))
        gave_pips = len(deal.picks) == 1 and self._gives_pips(self._said(0))
        with at_line(self._path, number):
            if self._seat in (None, deal.seat):
                pick = self._own(deal, said)
            else:
                pick = self._opposing(deal, said, gave_pips)
        return replace(deal, picks=(*deal.picks, pick))

    @staticmethod
    def _gives_pips(said: Said | None) -> bool:
        return bool(said and any(point.height for call in said.calls for point in call))

    def _call(self, deal: Deal) -> Call | None:
        """The call that is to be answered, with its pips if the record tells them."""
        if deal.seat == ELDER:
            return None
        picks = self.heard.get(len(deal.picks) - 1, deal.picks[-1:])
        (size, height), *others = {strength(deal.phase, pick) for pick in picks}
        return Call(size, None if others else height, None)

    def _own(self, deal: Deal, said: Said | None) -> Pick:
        kind, hand, call = deal.phase, deal.hand(deal.seat), self._call(deal)
        best = everything(kind, hand)
        if said is None:
            return best
        only_answers = not (said.calls or said.listed)
        if only_answers and call and call[:2] == (strength(kind, best)[0], None):
            return best  # The lengths tie, and `check_pips` will ask for Elder's.
        pick = own_pick(kind, said, hand, call)
        if only_answers and pick != best:
            doubt = f"Younger holds {pick_text(best[:1])}, so by this answer he sinks it"
            self._doubts.append((PICKS[len(deal.picks)], doubt))
        return pick

    def _opposing(self, deal: Deal, said: Said | None, gave_pips: bool) -> Pick:
        kind, place, call = deal.phase, len(deal.picks), self._call(deal)
        if said is None:
            if call and not call.size:
                return ()
            wanted = "good, not good or equal" if call else "what he called"
            raise InputError(
                f"'{PICKS[place]}:' is missing; give {wanted}, or the cards that he showed"
            )
        if ALL in said.listed:
            raise InputError(
                f"{SEATS[deal.seat]}'s hand is not known, so give what he said or showed"
            )
        check_may_answer(kind, said, call)
        possible, named = possible_cards(deal.view(self._seat)), said.calls or said.listed
        singles = ((each,) for each in combinations_in(kind, possible))
        picks = picks_named(kind, said, possible) if named else [(), *singles]
        if call:
            picks = [pick for pick in picks if gives_answer(kind, call, pick, said)]
        if call and kind == POINT and not (named or said.tied or said.answer == EQUAL):
            picks = self._by_length(picks, call, gave_pips)
        if not picks:
            raise InputError(
                f"no {kind} among the unseen cards makes {quoted(said.words)}, and nobody may "
                "claim what he does not hold"
            )
        sounds = {call_of(kind, deal.picks[-1], p) if call else call_of(kind, p) for p in picks}
        if len(sounds) > 1:
            lacking = "his answer" if call else "its length" if kind == POINT else "its top rank"
            raise InputError(
                f"{quoted(said.words)} may be {some_of(picks)}; give {lacking} too, or the cards"
            )
        if len(picks) > 1 or not (named or said.answer == EQUAL):
            self.heard[place] = picks
        elif kind != POINT and not (said.listed or said.only) and len(picks[0]) == 1:
            self._best_alone.append(place)
        if deal.rules.target:  # A stand-in must not count him out unless every such pick would.
            return min(picks, key=lambda pick: sum(points_for(kind, each) for each in pick))
        return picks[0]

    def _by_length(self, picks: list[Pick], call: Call, gave_pips: bool) -> list[Pick]:
        """A plain answer to a point is on its length, unless Elder had to give his pips."""
        tied = [pick for pick in picks if strength(POINT, pick)[0] == call.size]
        if not (gave_pips and tied):
            return [pick for pick in picks if pick not in tied]
        doubt = (
            "pips are given only when the lengths tie, so Younger's point is taken to be of "
            f"{call.size} cards too. If it was not, leave the pips out"
        )
        self._doubts.append((PICKS[0], doubt))
        return tied

    def doubts(self, deal: Deal) -> Iterator[tuple[str, str]]:
        """Lines that are read in a way that their author may not expect, and why."""
        yield from self._doubts
        for place in self._best_alone if deal.phase not in CLASSES else ():
            kind, seat = CLASSES[place // 2], place % 2
            if winner_of(kind, *deal.picks[place - seat :][:2]) == seat:
                doubt = (
                    f"{SEATS[seat]} is taken to show {pick_text(deal.picks[place])} and no other "
                    f"{kind}. Add any others that he counted, or the word 'only'"
                )
                yield PICKS[place], doubt

    def check_pips(self, deal: Deal) -> None:
        """Refuse a tie in the points' lengths if Elder's pips are not known."""
        pips = {strength(POINT, pick) for pick in self.heard.get(0, [])}
        if len(deal.picks) == 2 and len(pips) > 1 and call_of(POINT, *deal.picks).height:
            with at_line(self._path, self._entries[PICKS[0]][0].number):
                raise InputError(
                    "the lengths tie, so Elder gives his pips too, as in 'point of 5, making 47'"
                )

    def check_shown(self, deal: Deal) -> None:
        """Refuse a stand-in for cards that score or tie."""
        for place, picks in self.heard.items():
            kind, both = CLASSES[place // 2], deal.picks[place - place % 2 :][:2]
            if len(both) == 2 and shown_by(place % 2, kind, *both):
                with at_line(self._path, self._entries[PICKS[place]][0].number):
                    raise InputError(
                        f"this {kind} scores or ties, so it is shown; give its cards, which may "
                        f"be {some_of(picks)}"
                    )
